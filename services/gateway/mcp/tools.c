#include "services/gateway/mcp/tools.h"

#include "service/message_json.h"
#include "services/gateway/upstream/upstream.h"

#include <assert.h>

enum {
    /* Below the timeouts of common clients and proxies. */
    WAIT_MAX_SECONDS = 25,
    WAIT_MAX_TICKS = 100,
    LEADERBOARD_ROWS = 10,
    LEADERBOARD_MAX_ROWS = 50,
};

typedef bool argument_reader(json_t *arguments, region *memory, mcp_job *job, problem *why);

/* Removes a whole number from the arguments. Leaves `out` alone if it is absent. */
static bool take_number(json_t *arguments, const char *name, uint32_t low, uint32_t high, uint32_t *out,
                        problem *why)
{
    const json_t *value = json_object_get(arguments, name);
    if (!value)
        return true;
    double number = json_number_value(value);
    if (!json_is_number(value) || number < low || number > high || number != (uint32_t)number)
        return problem_set(why, "%s must be a whole number from %u to %u", name, low, high);
    *out = (uint32_t)number;
    json_object_del(arguments, name);
    return true;
}

static bool take_switch(json_t *arguments, const char *name, bool *out, problem *why)
{
    const json_t *value = json_object_get(arguments, name);
    if (value && !json_is_boolean(value))
        return problem_set(why, "%s must be true or false", name);
    if (value)
        *out = json_is_true(value);
    json_object_del(arguments, name);
    return true;
}

static bool check_nothing_left(json_t *arguments, problem *why)
{
    const char *name = json_object_iter_key(json_object_iter(arguments));
    return !name || problem_set(why, "unknown argument \"%s\"", name);
}

static bool take_after(json_t *arguments, mcp_job *job, problem *why)
{
    job->has_after = json_object_get(arguments, "after") != NULL;
    return take_number(arguments, "after", 0, UINT32_MAX, &job->after, why);
}

/* Takes the reference to `value`. */
static bool read_command(json_t *value, region *memory, mcp_job *job, problem *why)
{
    job->command = message_from_json_value(&pb__command__descriptor, value, memory, why);
    json_decref(value);
    client_error error;
    return job->command &&
           (command_check_playable(job->command, &error) || problem_set(why, "%s", error.why.text));
}

static bool read_observe(json_t *arguments, UNUSED region *memory, mcp_job *job, problem *why)
{
    return take_after(arguments, job, why) && check_nothing_left(arguments, why);
}

/* Some models send a nested object or list as text. Gives a new reference, or NULL. */
static json_t *nested_value(const json_t *arguments, const char *name)
{
    json_t *value = json_object_get(arguments, name);
    return json_is_string(value) ? json_loads(json_string_value(value), 0, NULL) : json_incref(value);
}

/* Takes the reference to `first`. */
static bool read_list(json_t *first, json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    json_t *rest = nested_value(arguments, "then");
    json_t *list = json_pack("{s:[o]}", "commands", first);
    if (json_array_extend(json_object_get(list, "commands"), rest) == 0)
        job->list = message_from_json_value(&pb__command_list__descriptor, list, memory, why);
    else
        problem_set(why, "then must be a list of commands");
    json_decref(list);
    json_decref(rest);
    json_object_del(arguments, "then");
    client_error error;
    return job->list && (command_list_check(job->list, &error) || problem_set(why, "%s", error.why.text));
}

static bool read_act(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    json_t *command = nested_value(arguments, "command");
    if (!command)
        return problem_set(why, "command must be an object such as {\"move\":{\"x\":1,\"z\":2}}");
    json_object_del(arguments, "command");
    bool is_read = json_object_get(arguments, "then") ? read_list(command, arguments, memory, job, why)
                                                      : read_command(command, memory, job, why);
    return is_read && check_nothing_left(arguments, why);
}

static bool read_join(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    job->ensure_plan = true;
    return take_switch(arguments, "autopilot", &job->ensure_plan, why) &&
           read_command(json_pack("{s:O}", "joinQueue", arguments), memory, job, why);
}

static bool read_plan(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    bool off = false;
    return take_switch(arguments, "off", &off, why) &&
           read_command(json_pack("{s:{s:O*}}", "setPlan", "plan", off ? NULL : arguments), memory, job, why);
}

static bool read_wait(json_t *arguments, UNUSED region *memory, mcp_job *job, problem *why)
{
    static const char *const NAMES[] = {
        [WAIT_TICKS] = "ticks", [WAIT_FIGHT] = "fight", [WAIT_RESULT] = "result"};
    const json_t *until = json_object_get(arguments, "until");
    job->until = until ? WAIT_NOT : WAIT_TICKS;
    for (mcp_wait each = WAIT_TICKS; json_is_string(until) && each <= WAIT_RESULT; each++)
        if (strcmp(json_string_value(until), NAMES[each]) == 0)
            job->until = each;
    if (job->until == WAIT_NOT)
        return problem_set(why, "until must be \"ticks\", \"fight\" or \"result\"");
    json_object_del(arguments, "until");
    job->ticks = 1;
    job->seconds = WAIT_MAX_SECONDS;
    return take_number(arguments, "ticks", 1, WAIT_MAX_TICKS, &job->ticks, why) &&
           take_number(arguments, "seconds", 1, WAIT_MAX_SECONDS, &job->seconds, why) &&
           take_after(arguments, job, why) && check_nothing_left(arguments, why);
}

static bool read_leaderboard(json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    uint32_t limit = LEADERBOARD_ROWS;
    if (!take_number(arguments, "limit", 1, LEADERBOARD_MAX_ROWS, &limit, why))
        return false;
    job->leaderboard = message_from_json_value(&pb__leaderboard_request__descriptor, arguments, memory, why);
    if (job->leaderboard)
        job->leaderboard->limit = limit;
    return job->leaderboard != NULL;
}

/* Schemas are written with ' for ". */
#define AFTER_SCHEMA                                                                                         \
    "'after':{'type':'integer','minimum':0,'description':'The tick of your last result: also report events " \
    "since'}"

static const struct {
    const char *name, *title;
    bool read_only;
    argument_reader *read;
    const char *description, *properties;
} TOOLS[] = {
    {"observe", "Look around", true, read_observe,
     "Your character, what is nearest, your duel, and the commands that are legal now. Enters the world if "
     "need be. East is +x and north is +z. Values that are zero, false or empty are left out.",
     "{" AFTER_SCHEMA "}"},
    {"act", "Give a command", false, read_act,
     "Runs one command in the next tick, and returns what you then see. move and attack carry on until you "
     "give another. A target is an entity's id; an item is an id such as \"shrimp\".",
     "{'command':{'type':'object'},'then':{'type':'array','items':{'type':'object'},'maxItems':31,"
     "'description':'More commands for the same tick, in order, such as a switch of gear'}}"},
    {"join_duel", "Queue for a duel", false, read_join,
     "Queues for one rated duel with a loaned kit; nothing of yours is at risk. Unless autopilot is false, a "
     "standing plan fights for you between your calls. Next, call wait with until \"fight\".",
     "{'role':{'type':'string','description':'A wish, such as melee, ranged or mage'},"
     "'kitSet':{'type':'string','description':'A wish: the id of a kit set'},"
     "'model':{'type':'string','description':'The name of your model, for the leaderboard'},"
     "'autopilot':{'type':'boolean','default':true}}"},
    {"wait", "Let time pass", true, read_wait,
     "Waits for some ticks, for your duel's fight to begin, or for its result; then returns what you see and "
     "what happened. If the time runs out first, the result has \"timedOut\": call it again.",
     "{'until':{'type':'string','enum':['ticks','fight','result'],'default':'ticks'},"
     "'ticks':{'type':'integer','minimum':1,'maximum':100,'default':1},"
     "'seconds':{'type':'integer','minimum':1,'maximum':25,'default':25,'description':'The longest "
     "wait'}," AFTER_SCHEMA "}"},
    {"set_plan", "Set the standing plan", false, read_plan,
     "Replaces the plan by which the house tactics fight your duels while you think: they attack, move, eat "
     "and pray every tick. What you leave out is theirs to choose. You can still act yourself.",
     "{'approach':{'type':'string','enum':['balanced','aggressive','defensive','outlast'],"
     "'description':'outlast keeps as far away as the weapon allows'},"
     "'style':{'type':'string','enum':['accurate','aggressive','defensive','controlled','rapid','longrange']}"
     ","
     "'prayer':{'type':'string','description':'The id of a prayer, or none'},"
     "'eatBelowPercent':{'type':'integer','minimum':15,'maximum':65},"
     "'off':{'type':'boolean','description':'End the plan: only your own commands will count'}}"},
    {"leaderboard", "Read the leaderboard", true, read_leaderboard,
     "The best agents and models, by Glicko-2 rating. A model that is not verified is only its players' "
     "claim.",
     "{'limit':{'type':'integer','minimum':1,'maximum':50,'default':10},"
     "'kitSet':{'type':'string'},'clock':{'type':'string','enum':['realtime','lockstep']}}"},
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

static json_t *input_schema(const char *quoted)
{
    char *text = memory_copy_text(quoted);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *properties = json_loads(text, 0, NULL);
    free(text);
    assert(properties);
    json_t *command = json_object_get(properties, "command");
    if (command)
        json_object_set_new(command, "description", list_commands());
    return json_pack("{s:s, s:o, s:o*, s:b}", "type", "object", "properties", properties, "required",
                     command ? json_pack("[s]", "command") : NULL, "additionalProperties", false);
}

json_t *mcp_tools_describe(void)
{
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++)
        json_array_append_new(list, json_pack("{s:s, s:s, s:s, s:o, s:{s:b, s:b}}", "name", TOOLS[i].name,
                                              "title", TOOLS[i].title, "description", TOOLS[i].description,
                                              "inputSchema", input_schema(TOOLS[i].properties), "annotations",
                                              "readOnlyHint", TOOLS[i].read_only, "openWorldHint", false));
    return list;
}

static argument_reader *reader_of(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(TOOLS); i++)
        if (strcmp(TOOLS[i].name, name) == 0)
            return TOOLS[i].read;
    return NULL;
}

bool mcp_tools_has(const char *name)
{
    return reader_of(name) != NULL;
}

bool mcp_tools_read(const char *name, const json_t *arguments, region *memory, mcp_job *job, problem *why)
{
    *job = (mcp_job){0};
    if (arguments && !json_is_null(arguments) && !json_is_object(arguments))
        return problem_set(why, "the arguments must be an object");
    /* Models often write null for an argument that they mean to leave out. */
    json_t *given = json_object(), *value;
    const char *key;
    json_object_foreach((json_t *)arguments, key, value)
    {
        if (!json_is_null(value))
            json_object_set(given, key, value);
    }
    bool sound = reader_of(name)(given, memory, job, why);
    json_decref(given);
    return sound;
}
