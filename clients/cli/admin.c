/* tickstone admin: the operator's actions on accounts, players and objects. */
#include "base/text.h"
#include "clients/cli/duration.h"
#include "clients/cli/output.h"
#include "clients/cli/stack.h"
#include "content/vocabulary.h"
#include "service/message_json.h"
#include "service/service.h"
#include "tickstone/v1/admin.pb-c.h"
#include "tickstone/v1/records.pb-c.h"

#include <inttypes.h>

typedef struct {
    int64_t world;
} object_options;

static const setting OBJECT_SETTINGS[] = {
    SETTING_INTEGER(object_options, world, "world", "1", 1, 1000, "The world to change"),
};

typedef struct {
    const char *duration;
} duration_options;

static const setting DURATION_SETTINGS[] = {
    SETTING_TEXT(duration_options, duration, "for", "TIME", NULL,
                 "How long, such as 90s, 30m, 12h, 7d or 2w; without it, for good"),
};

static const char *field_text(const char *field, const char *argument)
{
    int skill = strcmp(field, "skill") == 0 ? term_find(skill_names, argument) : -1;
    return skill >= 0 ? skill_names[skill] : argument;
}

/* Names the arguments by the words of `fields`. The JSON mapping then checks each against the schema. */
static json_t *name_arguments(const cli_call *call, const char *fields, json_t *request)
{
    char *rest = region_copy_text(call->memory, fields);
    for (size_t i = 0; i < call->argument_count; i++) {
        const char *field = strsep(&rest, " ");
        json_t *text = json_string(field_text(field, call->arguments[i]));
        /* What is not UTF-8 becomes a value of the wrong type, which the mapping refuses. */
        json_object_set_new(request, field, text ? text : json_array());
    }
    return request;
}

/* Takes `preset`, which holds the fields that no argument gives. It is NULL after wrong usage. */
static int act(const cli_call *call, const char *route, const ProtobufCMessageDescriptor *type,
               const char *fields, json_t *preset)
{
    if (!preset)
        return EXIT_USAGE;
    problem why;
    const ProtobufCMessage *request =
        message_from_json_value(type, name_arguments(call, fields, preset), call->memory, &why);
    json_decref(preset);
    if (!request)
        return cli_wrong_usage("%s", why.text);
    const Pb__ActionResponse *done = stack_ask(call, route, request, &pb__action_response__descriptor);
    if (!done)
        return EXIT_FAILURE;
    if (call->json)
        output_message(&done->base);
    else if (done->id)
        printf("%" PRIu32 "\n", done->id);
    else if (done->tick)
        fprintf(stderr, "Done, in tick %" PRIu32 " of world %" PRIu32 ".\n", done->tick, done->world);
    else
        fputs("Done.\n", stderr);
    return EXIT_SUCCESS;
}

static json_t *lift_fields(void)
{
    return json_pack("{sb}", "lift", true);
}

static json_t *duration_fields(const cli_call *call)
{
    const char *duration = ((const duration_options *)call->options)->duration;
    uint32_t seconds;
    if (!duration)
        return json_object();
    return duration_read(duration, &seconds) ? json_pack("{sI}", "seconds", (json_int_t)seconds) : NULL;
}

static json_t *object_fields(const cli_call *call, const char *action)
{
    return json_pack("{ss sI}", "action", action, "world",
                     (json_int_t)((const object_options *)call->options)->world);
}

#define ACTION(id, ...) NAMED_ACTION(id, #id, __VA_ARGS__)
#define NAMED_ACTION(id, word, route, type, fields, preset, least, most, ...)                    \
    static int run_##id(const cli_call *call)                                                    \
    {                                                                                            \
        return act(call, "/v1/admin/" route, &pb__##type##_request__descriptor, fields, preset); \
    }                                                                                            \
    CLI_COMMAND(id, .name = "admin " word, .least_arguments = (least), .most_arguments = (most), \
                .has_json = true, .uses_stack = true, .run = run_##id, __VA_ARGS__)

// clang-format off
ACTION(give, "give", give, "name item quantity", json_pack("{si}", "quantity", 1), 2, 3,
       .usage = "NAME ITEM [N]", .summary = "Give items to a player, online or not");
ACTION(level, "level", level, "name skill level", json_object(), 3, 3,
       .usage = "NAME SKILL N", .summary = "Set a player's level, online or not");
ACTION(teleport, "teleport", teleport, "name x z", json_object(), 3, 3,
       .usage = "NAME X Z", .summary = "Move a player, online or not");
ACTION(damage, "damage", damage, "name amount", json_object(), 2, 2,
       .usage = "NAME N", .summary = "Hurt a player who is in the world");
ACTION(kick, "kick", kick, "name reason", json_object(), 1, 2,
       .usage = "NAME [REASON]", .summary = "Disconnect a player, who may come back");
ACTION(ban, "ban", ban, "name reason", duration_fields(call), 1, 2,
       .usage = "NAME [REASON]", .summary = "Keep an account out",
       CLI_SETTINGS(duration_options, DURATION_SETTINGS));
ACTION(unban, "ban", ban, "name", lift_fields(), 1, 1,
       .usage = "NAME", .summary = "Lift a ban");
NAMED_ACTION(ban_address, "ban-address", "ban-address", ban_address, "address reason",
       duration_fields(call), 1, 2,
       .usage = "ADDRESS[/BITS] [REASON]", .summary = "Keep an IP address or a range out",
       CLI_SETTINGS(duration_options, DURATION_SETTINGS));
NAMED_ACTION(unban_address, "unban-address", "ban-address", ban_address, "address", lift_fields(), 1, 1,
       .usage = "ADDRESS[/BITS]", .summary = "Lift the ban of an address or a range");
ACTION(mute, "mute", mute, "name reason", duration_fields(call), 1, 2,
       .usage = "NAME [REASON]", .summary = "Stop an account's chat",
       CLI_SETTINGS(duration_options, DURATION_SETTINGS));
ACTION(unmute, "mute", mute, "name", lift_fields(), 1, 1,
       .usage = "NAME", .summary = "Let an account chat again");
ACTION(revoke, "revoke", revoke, "name", json_object(), 1, 1,
       .usage = "NAME", .summary = "End every token of an account");
ACTION(vouch, "vouch", vouch, "name model reason", json_object(), 2, 3,
       .usage = "NAME MODEL [REASON]", .summary = "Vouch that an account runs a model, which makes it verified");
ACTION(unvouch, "vouch", vouch, "name model reason", lift_fields(), 2, 3,
       .usage = "NAME MODEL [REASON]", .summary = "Stop vouching that an account runs a model");
ACTION(place, "objects", object, "object x z", object_fields(call, "place"), 3, 3,
       .usage = "OBJECT X Z", .summary = "Put an object in the world, and print its id",
       CLI_SETTINGS(object_options, OBJECT_SETTINGS));
ACTION(deplete, "objects", object, "id", object_fields(call, "deplete"), 1, 1,
       .usage = "ID", .summary = "Deplete an object, as felling does a tree",
       CLI_SETTINGS(object_options, OBJECT_SETTINGS));
ACTION(remove, "objects", object, "id", object_fields(call, "remove"), 1, 1,
       .usage = "ID", .summary = "Take an object out of the world",
       CLI_SETTINGS(object_options, OBJECT_SETTINGS));
// clang-format on

typedef struct {
    bool reuse;
} account_options;

static const setting ACCOUNT_SETTINGS[] = {
    SETTING_SWITCH(account_options, reuse, "reuse", "If the account exists, print a new token for it"),
};

static int run_account(const cli_call *call)
{
    problem why;
    const char *name = call->arguments[0];
    if (!text_check_account_name(name, &why))
        return cli_wrong_usage("%s", why.text);
    Pb__CreateAccountsRequest request = PB__CREATE_ACCOUNTS_REQUEST__INIT;
    request.names = &name;
    request.n_names = 1;
    request.reuse = ((const account_options *)call->options)->reuse;
    const Pb__CreateAccountsResponse *made =
        stack_ask(call, "/v1/admin/accounts", &request.base, &pb__create_accounts_response__descriptor);
    if (!made)
        return EXIT_FAILURE;
    if (made->n_tokens != 1)
        return cli_fail("the answer has no token");
    puts(made->tokens[0]);
    return EXIT_SUCCESS;
}

CLI_COMMAND(account, .name = "admin account", .usage = "NAME",
            .summary = "Create an account, and print its token", .least_arguments = 1, .most_arguments = 1,
            CLI_SETTINGS(account_options, ACCOUNT_SETTINGS), .uses_stack = true, .run = run_account);
