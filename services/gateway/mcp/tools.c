#include "services/gateway/mcp/tools.h"

#include "service/message_json.h"
#include "services/gateway/mcp/arguments.h"
#include "services/gateway/upstream/upstream.h"
#include "text_view/text_view.h"

#include <assert.h>

enum {
    /* Below the timeouts of common clients and proxies. */
    WAIT_MAX_SECONDS = 25,
    WAIT_MAX_TICKS = 100,
    LEADERBOARD_ROWS = 10,
    LEADERBOARD_MAX_ROWS = 50,
};

typedef bool argument_reader(json_t *arguments, region *memory, mcp_job *job, problem *why);

static bool take_after(json_t *arguments, mcp_job *job, problem *why)
{
    job->has_after = json_object_get(arguments, "after") != NULL;
    return arguments_take_number(arguments, "after", 0, UINT32_MAX, &job->after, why);
}

/* Takes the reference to `value`. */
static bool read_command(json_t *value, region *memory, mcp_job *job, problem *why)
{
    arguments_normalize_flags(value, &pb__command__descriptor);
    job->command = message_from_json_value(&pb__command__descriptor, value, memory, why);
    json_decref(value);
    client_error error;
    return job->command &&
           (command_check_playable(job->command, &error) || problem_set(why, "%s", error.why.text));
}

static bool read_observe(json_t *arguments, UNUSED region *memory, mcp_job *job, problem *why)
{
    return take_after(arguments, job, why);
}

static bool read_list(json_t *first, json_t *rest, region *memory, mcp_job *job, problem *why)
{
    if (!json_is_array(rest))
        return problem_set(why, "then must be a list of commands");
    json_t *list = json_pack("{s:[O]}", "commands", first);
    json_array_extend(json_object_get(list, "commands"), rest);
    arguments_normalize_flags(list, &pb__command_list__descriptor);
    job->list = message_from_json_value(&pb__command_list__descriptor, list, memory, why);
    json_decref(list);
    client_error error;
    return job->list && (command_list_check(job->list, &error) || problem_set(why, "%s", error.why.text));
}

static bool read_act(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    json_t *command = json_object_get(arguments, "command"), *rest = json_object_get(arguments, "then");
    if (json_is_string(command) && json_array_size(rest) == 0)
        return arguments_take_text(arguments, "command", memory, &job->command_text, why);
    if (!json_is_object(command))
        return problem_set(why, "command must be an object such as {\"move\":{\"x\":1,\"z\":2}}");
    return rest ? read_list(command, rest, memory, job, why)
                : read_command(json_incref(command), memory, job, why);
}

static bool read_join(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    job->ensure_plan = true;
    return arguments_take_flag(arguments, "autopilot", &job->ensure_plan, why) &&
           read_command(json_pack("{s:O}", "joinQueue", arguments), memory, job, why);
}

static bool read_plan(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    bool off = false;
    return arguments_take_flag(arguments, "off", &off, why) &&
           read_command(json_pack("{s:{s:O*}}", "setPlan", "plan", off ? NULL : arguments), memory, job, why);
}

static bool read_wait(json_t *arguments, UNUSED region *memory, mcp_job *job, problem *why)
{
    static const char *const NAMES[] = {
        [WAIT_TICKS] = "ticks", [WAIT_FIGHT] = "fight", [WAIT_RESULT] = "result"};
    const json_t *until = json_object_get(arguments, "until");
    job->until = until ? WAIT_NONE : WAIT_TICKS;
    for (mcp_wait each = WAIT_TICKS; json_is_string(until) && each <= WAIT_RESULT; each++)
        if (strcmp(json_string_value(until), NAMES[each]) == 0)
            job->until = each;
    if (job->until == WAIT_NONE)
        return problem_set(why, "until must be \"ticks\", \"fight\" or \"result\"");
    json_object_del(arguments, "until");
    job->ticks = 1;
    return arguments_take_number(arguments, "ticks", 1, WAIT_MAX_TICKS, &job->ticks, why) &&
           arguments_take_number(arguments, "seconds", 1, WAIT_MAX_SECONDS, &job->seconds, why) &&
           take_after(arguments, job, why);
}

static bool read_leaderboard(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    uint32_t limit = LEADERBOARD_ROWS;
    if (!arguments_take_number(arguments, "limit", 1, LEADERBOARD_MAX_ROWS, &limit, why))
        return false;
    job->leaderboard = message_from_json_value(&pb__leaderboard_request__descriptor, arguments, memory, why);
    if (job->leaderboard)
        job->leaderboard->limit = limit;
    return job->leaderboard != NULL;
}

static bool read_rules(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    job->kit_set = "";
    if (!arguments_take_text(arguments, "kitSet", memory, &job->kit_set, why) ||
        !arguments_take_flag(arguments, "myDuel", &job->with_rules, why))
        return false;
    if (job->with_rules)
        job->kind = JOB_WORLD;
    return true;
}

/* The arguments are the fields of that member of MatchCall. */
static bool read_match_call(const char *member, json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(&pb__match_call__descriptor, member);
    void *request = message_from_json_value(field->descriptor, arguments, memory, why);
    job->match_call = message_new(&pb__match_call__descriptor, memory);
    job->match_call->call_case = (Pb__MatchCall__CallCase)field->id;
    memcpy((char *)job->match_call + field->offset, &request, sizeof(request));
    return request != NULL;
}

static bool take_match(json_t *arguments, mcp_job *job, problem *why)
{
    return arguments_take_number(arguments, "match", 1, UINT32_MAX, &job->match, why) &&
           (job->match || problem_set(why, "match must be a match's id, from start_match or list_matches"));
}

static bool read_start(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    job->with_rules = true;
    return arguments_take_flag(arguments, "rules", &job->with_rules, why) &&
           read_match_call("create", arguments, memory, job, why);
}

static bool read_matches(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    return read_match_call("list", arguments, memory, job, why);
}

static bool read_invitation(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    bool accepts = true;
    job->with_rules = true;
    if (!take_match(arguments, job, why) || !arguments_take_flag(arguments, "accept", &accepts, why) ||
        !arguments_take_flag(arguments, "rules", &job->with_rules, why))
        return false;
    if (!accepts)
        json_object_clear(arguments);
    json_object_set_new(arguments, "id", json_integer(job->match));
    return read_match_call(accepts ? "accept" : "decline", arguments, memory, job, why);
}

static bool read_observe_match(json_t *arguments, UNUSED region *memory, mcp_job *job, problem *why)
{
    return take_match(arguments, job, why) &&
           arguments_take_number(arguments, "seconds", 0, WAIT_MAX_SECONDS, &job->seconds, why);
}

/* The text view parses both words and JSON, so either is passed to it as text. No commands become "[]". */
static const char *commands_as_text(json_t *commands, region *memory)
{
    const char *words = json_string_value(commands);
    if (!commands || (words && !*words))
        return "[]";
    json_t *value = words ? json_loads(words, JSON_REJECT_DUPLICATES, NULL) : json_incref(commands);
    if (!value)
        return region_copy_text(memory, words);
    arguments_normalize_flags(value, &pb__command__descriptor);
    buffer text = {0};
    json_append_value(&text, value);
    json_decref(value);
    const char *copy = region_copy_text(memory, buffer_text(&text));
    buffer_free(&text);
    return copy;
}

static bool read_turn(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    job->command_text = commands_as_text(json_object_get(arguments, "commands"), memory);
    job->has_turn = json_object_get(arguments, "turn") != NULL;
    job->nonce = "";
    return take_match(arguments, job, why) &&
           arguments_take_number(arguments, "turn", 0, UINT32_MAX, &job->turn, why) &&
           arguments_take_number(arguments, "ticks", 1, TEXT_ANSWER_TICKS_MAX, &job->ticks, why) &&
           arguments_take_number(arguments, "seconds", 1, WAIT_MAX_SECONDS, &job->seconds, why) &&
           arguments_take_text(arguments, "nonce", memory, &job->nonce, why);
}

/* Schemas are written with ' for ". */
#define AFTER_SCHEMA                                                                                         \
    "'after':{'type':'integer','minimum':0,'description':'The tick of your last result: also report events " \
    "since'}"

#define MATCH_SCHEMA "'match':{'type':'integer','minimum':1,'description':'The id of the match'}"
#define MODEL_SCHEMA "'model':{'type':'string','description':'The name of your model, for the leaderboard'}"
#define RULES_SCHEMA "'rules':{'type':'boolean','default':true,'description':'Also give the rules'}"
#define SECONDS_SCHEMA(least)                       \
    "'seconds':{'type':'integer','minimum':" #least \
    ",'maximum':25,'default':25,'description':'The longest wait'}"

typedef enum {
    READ_ONLY = 1,
    /* The arguments fill a protobuf message, whose parser checks their names. */
    FILLS_MESSAGE = 2,
} tool_trait;

typedef struct {
    const char *name, *title;
    mcp_job_kind kind;
    unsigned traits;
    argument_reader *read;
    const char *description, *properties, *required;
} tool;

static const tool TOOLS[] = {
    {"observe", "Look around", JOB_WORLD, READ_ONLY, read_observe,
     "Your character, what is nearest, your duel, and the commands that are legal now. Enters the world if "
     "need be. East is +x and north is +z. Values that are zero, false or empty are left out.",
     "{" AFTER_SCHEMA "}", NULL},
    {"act", "Give a command", JOB_WORLD, 0, read_act,
     "Runs one command in the next tick, and returns what you then see. move and attack carry on until you "
     "give another. A target is an entity's id; an item is an id such as \"shrimp\". In a fight, command may "
     "also be words, as in take_turn.",
     "{'command':{'type':'object'},'then':{'type':'array','items':{'type':'object'},'maxItems':31,"
     "'description':'More commands for the same tick, in order, such as a switch of gear'}}",
     "['command']"},
    {"join_duel", "Queue for a duel", JOB_WORLD, FILLS_MESSAGE, read_join,
     "Queues for one rated duel with a loaned kit; nothing of yours is at risk. Unless autopilot is false, a "
     "standing plan fights for you between your calls. Next, call wait with until \"fight\".",
     "{'role':{'type':'string','description':'Your preferred role, such as melee, ranged or mage'},"
     "'kitSet':{'type':'string','description':'Your preferred kit set'}," MODEL_SCHEMA ","
     "'autopilot':{'type':'boolean','default':true}}",
     NULL},
    {"wait", "Let time pass", JOB_WORLD, READ_ONLY, read_wait,
     "Waits for some ticks, for your duel's fight to begin, or for its result; then returns what you see and "
     "what happened. If the time runs out first, the result has \"timedOut\": call it again.",
     "{'until':{'type':'string','enum':['ticks','fight','result'],'default':'ticks'},"
     "'ticks':{'type':'integer','minimum':1,'maximum':100,"
     "'default':1}," SECONDS_SCHEMA(1) "," AFTER_SCHEMA "}",
     NULL},
    {"set_plan", "Set the standing plan", JOB_WORLD, FILLS_MESSAGE, read_plan,
     "Replaces the plan by which the house tactics fight your duels while you think: they attack, move, eat "
     "and pray every tick. What you leave out is theirs to choose. You can still act yourself.",
     "{'approach':{'type':'string','enum':['balanced','aggressive','defensive','outlast'],"
     "'description':'outlast keeps as far away as the weapon allows'},"
     "'style':{'type':'string',"
     "'enum':['accurate','aggressive','defensive','controlled','rapid','longrange']},"
     "'prayer':{'type':'string','description':'The id of a prayer, or none'},"
     "'eatBelowPercent':{'type':'integer','minimum':15,'maximum':65},"
     "'off':{'type':'boolean','description':'End the plan: only your own commands will count'}}",
     NULL},
    {"leaderboard", "Read the leaderboard", JOB_LEADERBOARD, READ_ONLY | FILLS_MESSAGE, read_leaderboard,
     "The best agents and models, by Glicko-2 rating. A model that is not verified is only its players' "
     "claim.",
     "{'limit':{'type':'integer','minimum':1,'maximum':50,'default':10},"
     "'kitSet':{'type':'string'},'clock':{'type':'string','enum':['realtime','lockstep']}}",
     NULL},
    {"rules", "Read the rules", JOB_RULES, READ_ONLY, read_rules,
     "The rules of a fight, with the weapons, supplies, spells, prayers and commands of one kit set. Also "
     "lists the kit sets, their roles and the bots.",
     "{'kitSet':{'type':'string'},"
     "'myDuel':{'type':'boolean','description':'Instead, the rules of the duel that you are fighting in the "
     "world'}}",
     NULL},
    {"start_match", "Start a match", JOB_MATCH, FILLS_MESSAGE, read_start,
     "Starts a fight with loaned kits against a bot, or invites an account to one. Gives the match's id, "
     "your first turn and the rules. Then call take_turn until it is over. Time beyond turnMs comes out of "
     "bankMs, and with none left you lose.",
     "{'opponent':{'type':'string',"
     "'description':'bot:random, bot:house, bot:ladder1 to bot:ladder6, bot:champion, or an account'},"
     "'kitSet':{'type':'string','description':'Such as novice or pvp; drawn if left out'},"
     "'roles':{'type':'array','items':{'type':'string'},'maxItems':2,'description':'Yours, then the other; "
     "drawn if left out'},"
     "'clock':{'type':'string','enum':['lockstep','realtime'],'default':'lockstep','description':'lockstep "
     "waits for you'},"
     "'turnMs':{'type':'integer','minimum':1,'default':30000},"
     "'bankMs':{'type':'integer','minimum':0,'default':120000},"
     "'seed':{'type':'integer','minimum':0,'description':'Fixes kits and dice, and makes the match unrated'},"
     "'label':{'type':'string'}," MODEL_SCHEMA "," RULES_SCHEMA "}",
     "['opponent']"},
    {"take_turn", "Take a turn", JOB_MATCH, 0, read_turn,
     "Sends your commands for one turn of a match, and gives your next turn or the result. Sending a turn "
     "again does not run it twice.",
     "{" MATCH_SCHEMA
     ",'turn':{'type':'integer','minimum':0,'description':'The number of the turn that you answer'},"
     "'commands':{'type':'string','description':'In order, such as: eat shark, attack'},"
     "'ticks':{'type':'integer','minimum':1,'maximum':10000,'description':'Your next turn comes after so "
     "many ticks, not 1'},"
     "'nonce':{'type':'string','description':'With turn 0: any text, which goes into the "
     "dice'}," SECONDS_SCHEMA(1) "}",
     "['match','turn']"},
    {"observe_match", "Wait for a turn", JOB_MATCH, READ_ONLY, read_observe_match,
     "Gives your turn in a match, or its result. Waits for it while the opponent thinks or has yet to "
     "accept.",
     "{" MATCH_SCHEMA "," SECONDS_SCHEMA(0) "}", "['match']"},
    {"list_matches", "List your matches", JOB_MATCH, READ_ONLY, read_matches,
     "Your running matches and invitations, with their terms.", "{}", NULL},
    {"answer_invitation", "Answer an invitation", JOB_MATCH, 0, read_invitation,
     "Accepts an invitation to a match, and gives your first turn and the rules. With accept false, it "
     "declines one or withdraws your own.",
     "{" MATCH_SCHEMA ",'accept':{'type':'boolean','default':true}," MODEL_SCHEMA "," RULES_SCHEMA "}",
     "['match']"},
};

/* "move{x,z} attack{target} …", which costs a model far fewer tokens than a schema would. */
static json_t *list_commands(void)
{
    buffer text = {0};
    buffer_append_text(&text, "One command, such as {\"attack\":{\"target\":44}}. All, with their fields:");
    for (unsigned i = 0; i < pb__command__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *action = &pb__command__descriptor.fields[i];
        if (action->type != PROTOBUF_C_TYPE_MESSAGE || action->id == PB__COMMAND__ACTION_HELLO ||
            action->id == PB__COMMAND__ACTION_WATCH)
            continue;
        const ProtobufCMessageDescriptor *type = action->descriptor;
        char name[JSON_NAME_BYTES];
        message_json_name(action, name);
        buffer_printf(&text, " %s{", name);
        for (unsigned f = 0; f < type->n_fields; f++) {
            message_json_name(&type->fields[f], name);
            buffer_printf(&text, "%s%s", f ? "," : "", name);
        }
        buffer_append_text(&text, "}");
    }
    json_t *description = json_string(buffer_text(&text));
    buffer_free(&text);
    return description;
}

static json_t *parse_quoted(const char *quoted)
{
    char *text = memory_copy_text(quoted);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *value = json_loads(text, 0, NULL);
    free(text);
    assert(value);
    return value;
}

static json_t *input_schema(const tool *t)
{
    json_t *properties = parse_quoted(t->properties);
    json_t *command = json_object_get(properties, "command");
    if (command)
        json_object_set_new(command, "description", list_commands());
    return json_pack("{s:s, s:o, s:o*, s:b}", "type", "object", "properties", properties, "required",
                     t->required ? parse_quoted(t->required) : NULL, "additionalProperties", false);
}

json_t *mcp_tools_describe(bool with_world)
{
    json_t *list = json_array();
    for (const tool *t = TOOLS; t < TOOLS + COUNT_OF(TOOLS); t++)
        if (with_world || t->kind != JOB_WORLD)
            json_array_append_new(
                list, json_pack("{s:s, s:s, s:s, s:o, s:{s:b, s:b}}", "name", t->name, "title", t->title,
                                "description", t->description, "inputSchema", input_schema(t), "annotations",
                                "readOnlyHint", (t->traits & READ_ONLY) != 0, "openWorldHint", false));
    return list;
}

static const tool *tool_named(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(TOOLS); i++)
        if (strcmp(TOOLS[i].name, name) == 0)
            return &TOOLS[i];
    return NULL;
}

bool mcp_tools_has(const char *name)
{
    return tool_named(name) != NULL;
}

bool mcp_tools_read(const char *name, const json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    const tool *t = tool_named(name);
    *job = (mcp_job){.kind = t->kind, .seconds = WAIT_MAX_SECONDS};
    if (arguments && !json_is_null(arguments) && !json_is_object(arguments))
        return problem_set(why, "the arguments must be an object");
    json_t *properties = parse_quoted(t->properties), *given = arguments_normalize(arguments, properties);
    bool is_valid = (t->traits & FILLS_MESSAGE || arguments_check_names(given, properties, why)) &&
                    t->read(given, memory, job, why);
    json_decref(given);
    json_decref(properties);
    return is_valid;
}
