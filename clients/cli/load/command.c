/* tickstone load: makes the accounts, runs players in a world or matches, and reports. */
#include "clients/cli/load/crowd.h"
#include "clients/cli/load/duellists.h"
#include "clients/cli/load/stored_matches.h"
#include "clients/cli/output.h"
#include "protocol/hello.h"
#include "tickstone/v1/admin.pb-c.h"

#include <math.h>
#include <signal.h>
#include <sodium.h>
#include <sys/resource.h>

enum {
    ACCOUNTS_AT_ONCE = 1000,
    SPARE_FILES = 700,
    LATE_TICKS_TIMEOUT_MS = 2000,
    CHECK_TIMEOUT_MS = 60000,
};

typedef struct {
    int64_t players, seconds, world, seed, crowd;
    const char *encoding, *prefix;
    bool compact, deltas, brief_events;
    int64_t matches, per_hour, verify;
    const char *clock, *transport, *opponent, *kit_set;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, players, "players", "100", 1, 50000, "How many play at once"),
    SETTING_INTEGER(options, seconds, "seconds", "30", 1, 86400,
                    "How long to measure, once all are in place"),
    SETTING_CHOICE(options, encoding, "encoding", "proto|json", "proto", "The WebSocket's encoding"),
    SETTING_SWITCH(options, compact, "compact", "Ask for updates without the unchanged parts of `self`"),
    SETTING_SWITCH(options, deltas, "deltas", "Ask for updates with only what has changed"),
    SETTING_SWITCH(options, brief_events, "brief-events", "Ask only for chat and each player's own events"),
    SETTING_INTEGER(options, crowd, "crowd", "0", 0, CROWD_MAX,
                    "Ask to see so many players, the nearest first; 0 for the usual view"),
    SETTING_INTEGER(options, world, "world", "0", 0, UINT32_MAX, "The world to enter; 0 for the usual one"),
    SETTING_TEXT(options, prefix, "name-prefix", "TEXT", "load_", "Accounts are this and a number"),
    SETTING_INTEGER(options, seed, "seed", "1", 0, INT64_MAX, "Seeds the players' choices"),
    SETTING_INTEGER(options, matches, "matches", "0", 0, 50000,
                    "Play so many matches at once, in place of players"),
    SETTING_CHOICE(options, clock, "clock", "lockstep|realtime", "lockstep", "The matches' clock"),
    SETTING_CHOICE(options, transport, "transport", "websocket|http", "websocket",
                   "How turns are sent; HTTP is in JSON"),
    SETTING_TEXT(options, opponent, "opponent", "BOT", "bot:house", "The matches' opponent"),
    SETTING_TEXT(options, kit_set, "kit-set", "ID", "", "The matches' kit set, if it is not to be drawn"),
    SETTING_INTEGER(options, per_hour, "per-hour", "0", 0, 100000000,
                    "Begin matches at this rate; 0 for as fast as they end"),
    SETTING_INTEGER(options, verify, "verify", "50", 0, 100000, "How many of the matches' replays to verify"),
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

static const char *account_name(run *r, size_t index)
{
    return region_printf(r->memory, "%s%zu", r->options->prefix, index + 1);
}

/* Gives their tokens. */
static const char **make_accounts(run *r, size_t count, problem *why)
{
    const char **tokens = (const char **)region_new(r->memory, count, sizeof(*tokens));
    for (size_t done = 0; done < count; done += ACCOUNTS_AT_ONCE) {
        const char *names[ACCOUNTS_AT_ONCE];
        Pb__CreateAccountsRequest request = PB__CREATE_ACCOUNTS_REQUEST__INIT;
        request.names = names;
        request.n_names = LESSER(count - done, (size_t)ACCOUNTS_AT_ONCE);
        request.reuse = true;
        for (size_t i = 0; i < request.n_names; i++)
            names[i] = account_name(r, done + i);
        const Pb__CreateAccountsResponse *made =
            stack_call(r->stack, "POST", "/v1/admin/accounts", &request.base,
                       &pb__create_accounts_response__descriptor, r->memory, why);
        if (!made ||
            (made->n_tokens != request.n_names &&
             !problem_set(why, "asked for %zu accounts and got %zu", request.n_names, made->n_tokens)))
            return NULL;
        for (size_t i = 0; i < made->n_tokens; i++)
            tokens[done + i] = made->tokens[i];
    }
    return tokens;
}

static recruit *recruit_players(run *r, problem *why)
{
    size_t count = (size_t)r->options->players;
    const char **tokens = make_accounts(r, count, why);
    if (!tokens)
        return NULL;
    recruit *recruits = region_new(r->memory, count, sizeof(recruit));
    for (size_t i = 0; i < count; i++) {
        const haunt *home = &r->haunts.items[i * r->haunts.count / count];
        bot *b = &recruits[i].bot;
        *b = (bot){.number = (uint32_t)i, .home_x = home->x, .home_z = home->z, .view.prey = home->npc};
        text_copy(b->view.name, sizeof(b->view.name), account_name(r, i));
        recruits[i].token = tokens[i];
    }
    return recruits;
}

/* NAN if the service does not say. */
static double read_counter(run *r, const char *query, const char *name)
{
    const char *path = region_printf(r->memory, "/v1/admin/inspect?%s", query);
    stack_set_timeout(r->stack, LATE_TICKS_TIMEOUT_MS);
    json_t *state = stack_call_json(r->stack, "GET", path, NULL, NULL);
    const json_t *value =
        json_object_get(json_object_get(json_object_get(state, "service"), "metrics"), name);
    double count = value ? json_number_value(value) : NAN;
    json_decref(state);
    return count;
}

static double read_late_ticks(run *r)
{
    return read_counter(r, region_printf(r->memory, "service=tick&world=%u", (uint32_t)r->options->world),
                        "tickstone_ticks_late_total");
}

/* Of every host. */
static double read_late_match_ticks(run *r)
{
    const Pb__ServicesResponse *all = stack_call(r->stack, "GET", "/v1/admin/services", NULL,
                                                 &pb__services_response__descriptor, r->memory, NULL);
    double count = all ? 0 : NAN;
    for (size_t i = 0; all && i < all->n_services; i++)
        if (strcmp(all->services[i]->name, "duel") == 0)
            count += read_counter(r, region_printf(r->memory, "instance=%s", all->services[i]->instance),
                                  "tickstone_match_ticks_late_total");
    return count;
}

static void starting(void *context)
{
    run *r = context;
    r->late_ticks_before = read_late_ticks(r);
}

/* A process that has restarted counts from 0 again. */
static json_t *growth(double before, double after)
{
    double grown = after < before ? after : after - before;
    return isnan(grown) ? json_null() : json_integer((json_int_t)grown);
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
    return json_pack("{s:I, s:I, s:s, s:b, s:b, s:f, s:I, s:o, s:I, s:I, s:o, s:{s:I, s:I}, s:I, s:I, s:O, s:I, s:I, s:o}",
        "players", (json_int_t)r->options->players, "connected", (json_int_t)t->connected,
        "encoding", r->options->encoding, "deltas", r->options->deltas, "briefEvents", r->options->brief_events,
        "seconds", t->seconds,
        "ticks", (json_int_t)t->ticks, "lateTicks", growth(r->late_ticks_before, read_late_ticks(r)),
        "updates", (json_int_t)t->updates, "lateUpdates", (json_int_t)t->late_updates,
        "latencyMs", latencies_describe(&t->latencies),
        "bytesPerUpdate", "mean", (json_int_t)(t->bytes / updates), "max", (json_int_t)t->largest_update,
        "entitiesInView", (json_int_t)((t->entities_seen + updates / 2) / updates),
        "reconnects", (json_int_t)t->reconnects, "lostBecause", t->losses,
        "longestReconnectMs", (json_int_t)t->longest_reconnect_ms,
        "longestOutageMs", (json_int_t)t->longest_outage_ms, "played", played);
    // clang-format on
}

static void add_rows(table *t, const char *group, json_t *report)
{
    const char *key;
    json_t *value;
    json_object_foreach (report, key, value) {
        const char *dot = *group ? "." : "";
        if (json_is_object(value))
            add_rows(t, key, value);
        else if (json_is_number(value))
            table_row(t, "%s%s%s\t%.*f", group, dot, key, json_is_real(value), json_number_value(value));
        else if (json_is_boolean(value))
            table_row(t, "%s%s%s\t%s", group, dot, key, json_is_true(value) ? "yes" : "no");
        else
            table_row(t, "%s%s%s\t%s", group, dot, key,
                      json_is_null(value) ? "unknown" : json_string_value(value));
    }
}

/* Takes the reference to `figures`. */
static void report(json_t *figures, bool as_json)
{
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
                       .deltas = o->deltas,
                       .brief_events = o->brief_events,
                       .players_shown = (uint32_t)o->crowd,
                       .starting = starting,
                       .context = r};
    crowd_tally *tally = region_new(r->memory, 1, sizeof(*tally));
    problem why;
    bool ran = crowd_run(&plan, tally, &why);
    for (size_t i = 0; i < plan.count; i++)
        vector_free(&recruits[i].bot.view.entities);
    if (ran)
        report(describe(r, tally), as_json);
    json_decref(tally->losses);
    if (!ran)
        return cli_fail("%s", why.text);
    if (tally->connected < plan.count)
        return cli_fail("%zu players were not connected at the end", plan.count - tally->connected);
    return 0;
}

static json_t *describe_matches(const duellists_plan *plan, const duellists_tally *t)
{
    // clang-format off
    return json_pack("{s:I, s:s, s:s, s:s, s:s, s:f, s:I, s:I, s:I, s:I, s:I, s:I, s:o, s:I, s:I, s:O}",
        "matchesAtOnce", (json_int_t)plan->count, "clock", plan->terms->clock,
        "transport", plan->over_http ? "http" : "websocket", "encoding", plan->binary ? "proto" : "json",
        "label", plan->terms->label, "seconds", t->seconds,
        "fought", (json_int_t)t->fought, "foughtPerHour", (json_int_t)((double)t->fought * 3600 / t->seconds),
        "cancelled", (json_int_t)t->cancelled, "turns", (json_int_t)t->turns,
        "turnsPerSecond", (json_int_t)((double)t->turns / t->seconds), "missedTurns", (json_int_t)t->missed_turns,
        "turnMs", latencies_describe(&t->turn_times), "bytesPerTurn", (json_int_t)(t->bytes / GREATER(t->turns, 1)),
        "reconnects", (json_int_t)t->reconnects, "errors", t->errors);
    // clang-format on
}

/* The counters are read outside the run, since a call that blocks would make turns late. */
static int play_matches(run *r, bool as_json)
{
    const options *o = r->options;
    Pb__CreateMatchRequest terms = PB__CREATE_MATCH_REQUEST__INIT;
    terms.opponent = o->opponent;
    terms.kit_set = o->kit_set;
    terms.clock = o->clock;
    terms.label = region_printf(r->memory, "load-%08x", randombytes_random());
    bool over_http = strcmp(o->transport, "http") == 0;
    duellists_plan plan = {.stack = r->stack,
                           .terms = &terms,
                           .count = (size_t)o->matches,
                           .account_count = duellists_accounts_for((size_t)o->matches),
                           .seconds = (uint32_t)o->seconds,
                           .per_hour = (uint32_t)o->per_hour,
                           .over_http = over_http,
                           .binary = !over_http && strcmp(o->encoding, "proto") == 0};
    problem why;
    if (!(plan.tokens = make_accounts(r, plan.account_count, &why)))
        return cli_fail("%s", why.text);
    double late_before = read_late_ticks(r), late_in_matches_before = read_late_match_ticks(r);
    duellists_tally *tally = region_new(r->memory, 1, sizeof(*tally));
    bool is_sound = duellists_run(&plan, tally, &why);
    if (is_sound) {
        json_t *figures = describe_matches(&plan, tally);
        json_object_set_new(figures, "lateTicks", growth(late_before, read_late_ticks(r)));
        json_object_set_new(figures, "lateMatchTicks",
                            growth(late_in_matches_before, read_late_match_ticks(r)));
        stack_set_timeout(r->stack, CHECK_TIMEOUT_MS);
        is_sound =
            stored_matches_check(r->stack, terms.label, &tally->ended, (size_t)o->verify, figures, &why);
        report(figures, as_json);
    }
    duellists_tally_free(tally);
    return is_sound ? 0 : cli_fail("%s", why.text);
}

static int play_world(run *r, bool as_json)
{
    problem why;
    recruit *recruits = find_haunts(r, &why) ? recruit_players(r, &why) : NULL;
    return recruits ? play(r, recruits, as_json) : cli_fail("%s", why.text);
}

static int run_load(const cli_call *call)
{
    const options *o = call->options;
    int64_t count = o->matches ? o->matches : o->players;
    problem why;
    if (!text_check_account_name(region_printf(call->memory, "%s%u", o->prefix, (uint32_t)count), &why))
        return cli_wrong_usage("--name-prefix: %s", why.text);
    run r = {.options = o, .memory = call->memory};
    if (!allow_sockets((rlim_t)count, &why) || !(r.stack = stack_open(&call->stack, &why)))
        return cli_fail("%s", why.text);
    int status = (o->matches ? play_matches : play_world)(&r, call->json);
    vector_free(&r.haunts);
    stack_close(r.stack);
    return status;
}

CLI_COMMAND(
    load, .name = "load", .summary = "Play many players or matches against a stack, and measure it",
    .details =
        "The players walk, fight with all three kinds of attack, eat, loot, die and chat. Their accounts\n"
        "are made, or taken over if they exist, as the operator, who also moves them to the content's mob\n"
        "spawns and restocks them. Latency runs from a tick's start to its update's arrival, so it needs\n"
        "the server's clock. Ctrl-C ends the run early, with its report.\n\n"
        "With --matches, it plays matches against a bot in their place, with one turn every tick. It then\n"
        "checks that each is stored once, and verifies a sample of the replays.",
    CLI_SETTINGS(options, SETTINGS), .has_json = true, .uses_stack = true, .run = run_load);
