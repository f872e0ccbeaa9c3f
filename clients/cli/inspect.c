/* tickstone inspect: one service's state, or one thing in a world. */
#include "clients/cli/output.h"
#include "clients/cli/roster.h"
#include "clients/cli/url.h"

typedef struct {
    int64_t world;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, world, "world", NULL, 0, 1000, "The world to look in; without it, each in turn"),
};

/* The tick service answers these, so they need no service's name. So does "duel" with an id after it. */
static const char *const WORLD_THINGS[] = {"player", "players", "npc", "zone", "map", "timings"};

static bool is_world_thing(const cli_call *call)
{
    for (size_t i = 0; i < COUNT_OF(WORLD_THINGS); i++)
        if (strcmp(call->arguments[0], WORLD_THINGS[i]) == 0)
            return true;
    return strcmp(call->arguments[0], "duel") == 0 && call->argument_count == 2 &&
           !call->arguments[1][strspn(call->arguments[1], "0123456789")];
}

/* NULL unless the player exists and is in no world. */
static json_t *inspect_offline_player(stack *s, const char *name)
{
    buffer path = {0};
    buffer_append_text(&path, "/v1/admin/player");
    url_append_query(&path, "name", name);
    problem why;
    json_t *saved = stack_call_json(s, "GET", buffer_text(&path), NULL, &why);
    buffer_free(&path);
    if (json_is_false(json_object_get(saved, "online")))
        return saved;
    json_decref(saved);
    return NULL;
}

static json_t *inspect(stack *s, const cli_call *call, problem *why)
{
    const options *o = call->options;
    size_t first = is_world_thing(call) ? 0 : 1;
    const char *wanted = first ? call->arguments[0] : "tick";
    const char *what = first < call->argument_count ? call->arguments[first] : NULL;
    const char *key = NULL;
    for (size_t i = first + 1; i < call->argument_count; i++)
        key = key ? region_printf(call->memory, "%s,%s", key, call->arguments[i]) : call->arguments[i];

    const Pb__ServicesResponse *list = roster_list(s, &call->stack, call->memory, why);
    if (!list)
        return NULL;
    const char *known = NULL;
    bool has_asked = false;
    for (size_t i = 0; i < list->n_services; i++) {
        const Pb__ServiceStatus *service = list->services[i];
        if (strcmp(service->name, "postgres") == 0)
            continue;
        known = known ? region_printf(call->memory, "%s, %s", known, service->instance) : service->instance;
        if ((strcmp(service->name, wanted) != 0 && strcmp(service->instance, wanted) != 0) ||
            (o->world && service->world && o->world != service->world))
            continue;
        has_asked = true;
        json_t *state = roster_inspect(s, service, what, key, why);
        if (state)
            return state;
    }
    if (!has_asked)
        problem_set(why, "there is no service \"%s\" to inspect%s; there are %s", wanted,
                    o->world ? " in that world" : "", known ? known : "none");
    return !first && key && strcmp(what, "player") == 0 ? inspect_offline_player(s, key) : NULL;
}

static int run(const cli_call *call)
{
    problem why;
    stack *s = stack_open(&call->stack, &why);
    json_t *state = s ? inspect(s, call, &why) : NULL;
    stack_close(s);
    if (!state)
        return cli_fail("%s", why.text);
    output_json(state);
    json_decref(state);
    return EXIT_SUCCESS;
}

CLI_COMMAND(
    inspect, .name = "inspect",
    .usage = "SERVICE | player NAME | npc ID | zone X Z | duel ID | players | map | timings",
    .summary = "Show one service's state, or one player, NPC, zone or duel",
    .details =
        "SERVICE is tick, world, store, duel or gateway, or one instance such as tick-2. The output is\n"
        "JSON. `map` lists the entities around 0,0, or within MIN_X MIN_Z MAX_X MAX_Z.\n"
        "`timings` shows where recent ticks spent their time.\n"
        "A player who is offline is shown as last saved.",
    .least_arguments = 1, .most_arguments = 5, CLI_SETTINGS(options, SETTINGS), .has_json = true,
    .uses_stack = true, .run = run);
