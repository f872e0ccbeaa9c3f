/* tickstone load: makes the accounts, finds the players their homes, runs them, and reports. */
#include "clients/cli/load/crowd.h"
#include "clients/cli/output.h"
#include "tickstone/v1/admin.pb-c.h"

#include <math.h>
#include <signal.h>
#include <sys/resource.h>

enum {
    ACCOUNTS_AT_ONCE = 1000,
    SPARE_FILES = 700,
    LATE_TICKS_TIMEOUT_MS = 2000,
};

typedef struct {
    int64_t players, seconds, world, seed;
    const char *encoding, *prefix;
    bool compact;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, players, "players", "100", 1, 50000, "How many play at once"),
    SETTING_INTEGER(options, seconds, "seconds", "30", 1, 86400,
                    "How long to measure, once all are in place"),
    SETTING_CHOICE(options, encoding, "encoding", "proto|json", "proto", "The WebSocket's encoding"),
    SETTING_SWITCH(options, compact, "compact", "Ask for updates without the unchanged parts of `self`"),
    SETTING_INTEGER(options, world, "world", "0", 0, UINT32_MAX, "The world to enter; 0 for the usual one"),
    SETTING_TEXT(options, prefix, "name-prefix", "TEXT", "load_", "Accounts are this and a number"),
    SETTING_INTEGER(options, seed, "seed", "1", 0, INT64_MAX, "Seeds the players' choices"),
};

typedef struct {
    const char *npc;
    int32_t x, z;
} haunt;

typedef struct {
    const options *options;
    stack *stack;
    region *memory;
    VECTOR(haunt) haunts;
    double late_ticks_before; /* NAN if the tick did not say */
} run;

static void add_haunts(run *r, const json_t *spawns)
{
    for (size_t i = 0; i < json_array_size(spawns); i++) {
        const json_t *spawn = json_array_get(spawns, i), *place = json_object_get(spawn, "position");
        const char *npc = json_string_value(json_object_get(spawn, "id"));
        if (npc)
            *vector_push(&r->haunts) = (haunt){region_copy_text(r->memory, npc),
                                               (int32_t)json_number_value(json_object_get(place, "x")),
                                               (int32_t)json_number_value(json_object_get(place, "z"))};
    }
}

/* Players live where the content spawns mobs, so they spread over any world as its mobs do. */
static bool find_haunts(run *r, problem *why)
{
    json_t *content = stack_call_json(r->stack, "GET", "/v1/content", NULL, why);
    if (!content)
        return false;
    const json_t *areas = json_object_get(content, "areas");
    for (size_t i = 0; i < json_array_size(areas); i++)
        add_haunts(r, json_object_get(json_array_get(areas, i), "mobSpawns"));
    json_decref(content);
    return r->haunts.count > 0 ||
           problem_set(why, "the content has no mob spawns for the players to hunt at");
}

static bool make_accounts(run *r, recruit *recruits, size_t count, problem *why)
{
    const char *names[ACCOUNTS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        names[i] = recruits[i].bot.view.name;
    Pb__CreateAccountsRequest request = PB__CREATE_ACCOUNTS_REQUEST__INIT;
    request.names = names;
    request.n_names = count;
    request.reuse = true;
    const Pb__CreateAccountsResponse *made =
        stack_call(r->stack, "POST", "/v1/admin/accounts", &request.base,
                   &pb__create_accounts_response__descriptor, r->memory, why);
    if (made && made->n_tokens != count)
        return problem_set(why, "asked for %zu accounts and got %zu", count, made->n_tokens);
    for (size_t i = 0; made && i < count; i++)
        recruits[i].token = made->tokens[i];
    return made != NULL;
}

static recruit *recruit_players(run *r, problem *why)
{
    size_t count = (size_t)r->options->players;
    recruit *recruits = region_new(r->memory, count, sizeof(recruit));
    for (size_t i = 0; i < count; i++) {
        const haunt *home = &r->haunts.items[i * r->haunts.count / count];
        bot *b = &recruits[i].bot;
        *b = (bot){.number = (uint32_t)i, .home_x = home->x, .home_z = home->z, .view.prey = home->npc};
        snprintf(b->view.name, sizeof(b->view.name), "%s%u", r->options->prefix, b->number + 1);
    }
    for (size_t done = 0; done < count; done += ACCOUNTS_AT_ONCE)
        if (!make_accounts(r, recruits + done, LESSER(count - done, (size_t)ACCOUNTS_AT_ONCE), why))
            return NULL;
    return recruits;
}

static double read_late_ticks(run *r)
{
    const char *path =
        region_printf(r->memory, "/v1/admin/inspect?service=tick&world=%u", (uint32_t)r->options->world);
    stack_set_timeout(r->stack, LATE_TICKS_TIMEOUT_MS);
    json_t *state = stack_call_json(r->stack, "GET", path, NULL, NULL);
    const json_t *late = json_object_get(json_object_get(json_object_get(state, "service"), "metrics"),
                                         "tickstone_ticks_late_total");
    double count = late ? json_number_value(late) : NAN;
    json_decref(state);
    return count;
}

static void starting(void *context)
{
    run *r = context;
    r->late_ticks_before = read_late_ticks(r);
}

/* A tick process that has restarted counts from 0 again. */
static json_t *late_ticks(run *r)
{
    double after = read_late_ticks(r),
           late = after < r->late_ticks_before ? after : after - r->late_ticks_before;
    return isnan(late) ? json_null() : json_integer((json_int_t)late);
}

static double latency_ms(const crowd_tally *t, double share)
{
    uint64_t wanted = (uint64_t)ceil((double)t->updates * share), seen = 0;
    size_t step = 0;
    while (step < LATENCY_STEPS - 1 && (seen += t->latencies[step]) < wanted)
        step++;
    return (double)(step + 1) / LATENCY_STEPS_PER_MS;
}

static json_t *describe(run *r, const crowd_tally *t)
{
    static const char *const DEED_NAMES[DEED_COUNT] = {[DEED_STEPS] = "steps",
                                                       [DEED_MELEE] = "meleeAttacks",
                                                       [DEED_RANGED] = "rangedAttacks",
                                                       [DEED_MAGIC] = "magicAttacks",
                                                       [DEED_KILLS] = "kills",
                                                       [DEED_MEALS] = "meals",
                                                       [DEED_LOOTS] = "loots",
                                                       [DEED_DEATHS] = "deaths",
                                                       [DEED_CHATS] = "chats",
                                                       [DEED_COMMANDS] = "commands",
                                                       [DEED_REFUSALS] = "refusedCommands"};
    json_t *played = json_object();
    for (deed d = 0; d < DEED_COUNT; d++)
        json_object_set_new(played, DEED_NAMES[d], json_integer((json_int_t)t->deeds[d]));
    json_object_set_new(played, "operatorActions", json_integer((json_int_t)t->admin_calls));
    uint64_t updates = GREATER(t->updates, 1);
    // clang-format off
    return json_pack("{s:I, s:I, s:s, s:f, s:I, s:o, s:I, s:I, s:{s:f, s:f, s:f}, s:{s:I, s:I}, s:I, s:I, s:I, s:I, s:o}",
        "players", (json_int_t)r->options->players, "connected", (json_int_t)t->connected,
        "encoding", r->options->encoding, "seconds", t->seconds,
        "ticks", (json_int_t)t->ticks, "lateTicks", late_ticks(r),
        "updates", (json_int_t)t->updates, "lateUpdates", (json_int_t)t->late_updates,
        "latencyMs", "p50", latency_ms(t, 0.5), "p99", latency_ms(t, 0.99), "max", latency_ms(t, 1),
        "bytesPerUpdate", "mean", (json_int_t)(t->bytes / updates), "max", (json_int_t)t->largest_update,
        "entitiesInView", (json_int_t)((t->entities_seen + updates / 2) / updates),
        "reconnects", (json_int_t)t->reconnects, "longestReconnectMs", (json_int_t)t->longest_reconnect_ms,
        "longestOutageMs", (json_int_t)t->longest_outage_ms, "played", played);
    // clang-format on
}

static void add_rows(table *t, const char *group, json_t *report)
{
    const char *key;
    json_t *value;
    json_object_foreach(report, key, value)
    {
        const char *dot = *group ? "." : "";
        if (json_is_object(value))
            add_rows(t, key, value);
        else if (json_is_number(value))
            table_row(t, "%s%s%s\t%.*f", group, dot, key, json_is_real(value), json_number_value(value));
        else
            table_row(t, "%s%s%s\t%s", group, dot, key,
                      json_is_null(value) ? "unknown" : json_string_value(value));
    }
}

static void report(run *r, const crowd_tally *tally, bool as_json)
{
    json_t *figures = describe(r, tally);
    if (as_json) {
        output_json(figures);
    } else {
        table t = {0};
        table_row(&t, "MEASURE\tVALUE");
        add_rows(&t, "", figures);
        table_print(&t);
    }
    json_decref(figures);
}

static bool allow_sockets(rlim_t count, problem *why)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    signal(SIGPIPE, SIG_IGN);
    return files.rlim_max >= count + SPARE_FILES ||
           problem_set(why, "this needs %llu open files, and the limit (ulimit -Hn) is %llu",
                       (unsigned long long)count + SPARE_FILES, (unsigned long long)files.rlim_max);
}

static int play(run *r, recruit *recruits, bool as_json)
{
    const options *o = r->options;
    crowd_plan plan = {.stack = r->stack,
                       .recruits = recruits,
                       .count = (size_t)o->players,
                       .seconds = (uint32_t)o->seconds,
                       .world = (uint32_t)o->world,
                       .seed = (uint64_t)o->seed,
                       .binary = strcmp(o->encoding, "proto") == 0,
                       .compact = o->compact,
                       .starting = starting,
                       .context = r};
    crowd_tally *tally = region_new(r->memory, 1, sizeof(*tally));
    problem why;
    bool ran = crowd_run(&plan, tally, &why);
    for (size_t i = 0; i < plan.count; i++)
        vector_free(&recruits[i].bot.view.entities);
    if (!ran)
        return cli_fail("%s", why.text);
    report(r, tally, as_json);
    if (tally->connected < plan.count)
        return cli_fail("%zu players were not connected at the end", plan.count - tally->connected);
    return 0;
}

static int run_load(const cli_call *call)
{
    const options *o = call->options;
    problem why;
    if (!text_check_account_name(region_printf(call->memory, "%s%u", o->prefix, (uint32_t)o->players), &why))
        return cli_wrong_usage("--name-prefix: %s", why.text);
    run r = {.options = o, .memory = call->memory};
    if (!allow_sockets((rlim_t)o->players, &why) || !(r.stack = stack_open(&call->stack, &why)))
        return cli_fail("%s", why.text);
    recruit *recruits = find_haunts(&r, &why) ? recruit_players(&r, &why) : NULL;
    int status = recruits ? play(&r, recruits, call->json) : cli_fail("%s", why.text);
    vector_free(&r.haunts);
    stack_close(r.stack);
    return status;
}

CLI_COMMAND(
    load, .name = "load", .summary = "Play many WebSocket players against a stack, and measure it",
    .details =
        "The players walk, fight with all three kinds of attack, eat, loot, die and chat. Their accounts\n"
        "are made, or taken over if they exist, as the operator, who also moves them to the content's mob\n"
        "spawns and restocks them. Latency runs from a tick's start to its update's arrival, so it needs\n"
        "the server's clock. Ctrl-C ends the run early, with its report.",
    CLI_SETTINGS(options, SETTINGS), .has_json = true, .uses_stack = true, .run = run_load);
