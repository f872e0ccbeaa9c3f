/* The whole tick under load: reading commands, the game's step, the commit batch and every player's update.
 * Times are CPU time on one thread. Each scenario runs in a process of its own, so that memory is its own.
 *
 *     bench-tick [TICKS [SCENARIO...]]
 */
#include "content/load.h"
#include "services/tick/heap.h"
#include "tests/bench/cpu_clock.h"
#include "tests/bench/tick/allocations.h"
#include "tests/bench/tick/trial.h"

#include <sodium.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    DEFAULT_TICKS = 300,
    PUBLISH_EVERY_TICKS = 50
};

/* The first six have the same density. */
static const scenario SCENARIOS[] = {
    {"1000", SCRIPT_PLAY, 1000, 2000, 316, false},
    {"2500", SCRIPT_PLAY, 2500, 5000, 500, false},
    {"5000", SCRIPT_PLAY, 5000, 10000, 707, false},
    {"10000", SCRIPT_PLAY, 10000, 20000, 1000, false},
    {"compact", SCRIPT_PLAY, 10000, 20000, 1000, true},
    {"walking", SCRIPT_WALK, 10000, 20000, 1000, false},
    {"crowd", SCRIPT_CROWD, 2000, 0, 100, false},
    {"unreachable", SCRIPT_UNREACHABLE, 10000, 20000, 1000, false},
    {"publish", SCRIPT_PUBLISH, 10000, 20000, 1000, false},
};

typedef struct {
    VECTOR(double) milliseconds;
    uint64_t worst_ns[PHASES_MAX];
    double commands_ms, phases_ms[PHASES_MAX];
    uint64_t events[EVENT_KIND_LIMIT], attacks[ATTACK_TYPE_COUNT];
    uint64_t commands, steps, player_deaths, items_taken, saves, allocations;
    uint32_t route_backlog_ticks, longest_route_backlog_ticks;
} tally;

static uint64_t cpu_ns(UNUSED void *context)
{
    return (uint64_t)(cpu_us() * 1e3);
}

/* As the bus does, it keeps a large body until that has been sent: here, until the peer's next. */
static bool take_frame(void *context, bus_peer to, UNUSED const ProtobufCMessageDescriptor *type,
                       buffer *body)
{
    trial *t = context;
    t->frame_bytes += body->size;
    if (body->size < BUS_HAND_OVER_BYTES) {
        buffer_clear(&t->sink);
        buffer_append(&t->sink, body->data, body->size);
        return true;
    }
    buffer_exchange(&t->in_flight[to], body);
    buffer_clear(body);
    return true;
}

static bool take_batch(void *context, const void *bytes, size_t size)
{
    trial *t = context;
    buffer_clear(&t->sink);
    buffer_append(&t->sink, bytes, size);
    t->batch_bytes += size;
    return true;
}

static void take_reply(UNUSED void *context, UNUSED bus_origin origin,
                       UNUSED const ProtobufCMessageDescriptor *type, UNUSED const void *bytes,
                       UNUSED size_t size)
{
}

static void take_failure(UNUSED void *context, UNUSED bus_origin origin, UNUSED const char *code,
                         const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void take_question(void *context, uint64_t ticket, UNUSED const ProtobufCMessage *request,
                          UNUSED trace_id trace)
{
    *vector_push(&((trial *)context)->tickets) = ticket;
}

static void draw_bytes(void *context, uint8_t *bytes, size_t size)
{
    random_fill(&((trial *)context)->random, bytes, size);
}

static void open_world(trial *t, const content *shipped)
{
    core_options options = core_default_options();
    t->map = trial_content(t, shipped);
    t->core = core_new(&options, &(core_ports){t, take_frame, take_reply, take_failure, take_batch,
                                               take_question, draw_bytes, cpu_ns});
    core_set_content(t->core, t->map, 1);
    core_store_up(t->core, t->now);
    Bus__IdRange ids = BUS__ID_RANGE__INIT;
    Bus__WorldOpened opened = BUS__WORLD_OPENED__INIT;
    ids.first = opened.epoch = 1;
    ids.count = 1000000;
    opened.duel_ids = &ids;
    core_store_answer(t->core, t->now, t->tickets.items[--t->tickets.count], &opened.base, NULL, NULL);
    for (bus_peer id = 1; id <= TRIAL_DUEL_SERVICE; id++)
        core_peer_up(t->core, id, id == TRIAL_DUEL_SERVICE);
}

static void log_in(trial *t, const bot *b)
{
    char name[ACCOUNT_NAME_MAX + 1];
    snprintf(name, sizeof name, "player%u", b->account);
    Bus__Identity who = BUS__IDENTITY__INIT;
    Bus__OpenSession request = BUS__OPEN_SESSION__INIT;
    Bus__CharacterLoaded loaded = BUS__CHARACTER_LOADED__INIT;
    request.session = who.account = b->account;
    loaded.name = who.name = name;
    request.role = BUS__SESSION_ROLE__SESSION_ROLE_PLAYER;
    request.identity = &who;
    request.compact = t->scenario->compact;
    core_receive(t->core, t->now, (bus_origin){.peer = 1 + b->account % TRIAL_GATEWAYS}, &request.base);
    core_store_answer(t->core, t->now, t->tickets.items[--t->tickets.count], &loaded.base, NULL, NULL);
}

static void deliver_commands(trial *t)
{
    wire_reader sent = wire_read(t->inbox.data, t->inbox.size);
    wire_field packed;
    while (wire_next(&sent, &packed)) {
        region_reset(&t->memory);
        core_receive(
            t->core, t->now, (bus_origin){.peer = packed.number},
            message_unpack(&bus__session_command__descriptor, packed.bytes, packed.size, &t->memory, NULL));
    }
}

static void step(trial *t)
{
    t->now.monotonic_ms += t->core->ctx.options.tick_ms;
    t->now.unix_ms += t->core->ctx.options.tick_ms;
    core_tick(t->core, t->now);
    Bus__Committed committed = BUS__COMMITTED__INIT;
    committed.epoch = 1;
    committed.durable_tick = core_current_tick(t->core);
    core_receive(t->core, t->now, (bus_origin){0}, &committed.base);
}

static void count_output(const trial *t, tally *sum)
{
    const game_output *out = t->core->ctx.output;
    sum->commands += out->results.count;
    sum->saves += out->saves.count;
    vector_each (e, &out->events) {
        sum->events[e->kind]++;
        if (e->kind == EVENT_ATTACK && game_player(t->core->ctx.game, e->subject))
            sum->attacks[e->attack.type]++;
        sum->player_deaths += e->kind == EVENT_ENTITY_DEATH && e->death.kind == KIND_PLAYER;
    }
    vector_each (change, &out->changes) {
        const entity *e = change->entity;
        sum->steps += e->kind == KIND_PLAYER && !tile_equals(change->was_at, e->at);
        sum->items_taken +=
            e->kind == KIND_ITEM && !e->present && as_ground_item(e)->record.expires_tick > out->tick;
    }
    sum->route_backlog_ticks =
        game_route_figures(t->core->ctx.game).waiting ? sum->route_backlog_ticks + 1 : 0;
    sum->longest_route_backlog_ticks = GREATER(sum->longest_route_backlog_ticks, sum->route_backlog_ticks);
    if (t->core->ctx.measures.last_ns[PHASE_TOTAL] > sum->worst_ns[PHASE_TOTAL])
        memcpy(sum->worst_ns, t->core->ctx.measures.last_ns, sizeof sum->worst_ns);
    for (size_t i = 0; i < PHASES_MAX; i++)
        sum->phases_ms[i] += (double)t->core->ctx.measures.last_ns[i] / 1e6;
}

static void play(trial *t, uint32_t ticks, tally *sum)
{
    *sum = (tally){0};
    t->frame_bytes = t->batch_bytes = 0;
    for (uint32_t i = 0; i < ticks; i++) {
        bots_think(t);
        if (t->scenario->script == SCRIPT_PUBLISH && i % PUBLISH_EVERY_TICKS == 0)
            core_set_content(t->core, t->map, t->core->ctx.content_version + 1);
        uint64_t allocations = allocations_so_far();
        uint64_t began_ns = cpu_ns(NULL);
        deliver_commands(t);
        uint64_t delivered_ns = cpu_ns(NULL);
        step(t);
        double took_ms = (double)(cpu_ns(NULL) - began_ns) / 1e6;
        sum->allocations += allocations_so_far() - allocations;
        sum->commands_ms += (double)(delivered_ns - began_ns) / 1e6;
        *vector_push(&sum->milliseconds) = took_ms;
        count_output(t, sum);
    }
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(const trial *t, tally *sum)
{
    uint32_t count = sum->milliseconds.count;
    double *ms = sum->milliseconds.items;
    double n = count;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    qsort(ms, count, sizeof *ms, compare_times);
    printf("%s: %u players, %u NPCs, %d x %d tiles, %u ticks\n", t->scenario->name,
           game_count(t->core->ctx.game, KIND_PLAYER), game_count(t->core->ctx.game, KIND_NPC),
           t->scenario->side, t->scenario->side, count);
    printf("  tick ms     p50 %.2f  p99 %.2f  worst %.2f\n", ms[count / 2], ms[(count * 99 - 1) / 100],
           ms[count - 1]);
    printf("  mean ms     reading %.2f", sum->commands_ms / n);
    for (size_t i = 0; measures_phase_name(i); i++)
        if (i != PHASE_TOTAL)
            printf("  %s %.2f", measures_phase_name(i), sum->phases_ms[i] / n);
    printf("\n  worst tick");
    for (size_t i = 0; measures_phase_name(i); i++)
        if (i != PHASE_TOTAL)
            printf("  %s %.2f", measures_phase_name(i), (double)sum->worst_ns[i] / 1e6);
    printf("\n  each tick   %.0f commands, %.0f players moved, %.0f melee, %.0f ranged and %.0f magic "
           "attacks by players, "
           "%.1f meals,\n              %.1f items picked up, %.1f graves emptied, %.1f players and %.1f NPCs "
           "died, %.1f chats, %.0f saves\n",
           (double)sum->commands / n, (double)sum->steps / n, (double)sum->attacks[ATTACK_MELEE] / n,
           (double)sum->attacks[ATTACK_RANGED] / n, (double)sum->attacks[ATTACK_MAGIC] / n,
           (double)sum->events[EVENT_ATE] / n, (double)sum->items_taken / n,
           (double)sum->events[EVENT_CORPSE_EMPTY] / n, (double)sum->player_deaths / n,
           (double)(sum->events[EVENT_ENTITY_DEATH] - sum->player_deaths) / n,
           (double)sum->events[EVENT_CHAT] / n, (double)sum->saves / n);
    printf("  output      %.0f KiB of frames and %.0f KiB of batch a tick\n",
           (double)t->frame_bytes / n / 1024, (double)t->batch_bytes / n / 1024);
    printf("  memory      %ld MiB at most, %.1f allocations a tick\n", usage.ru_maxrss / 1024,
           (double)sum->allocations / n);
    printf("  routes      searches waited for at most %u ticks in a row\n", sum->longest_route_backlog_ticks);
}

static void run(const scenario *s, uint32_t ticks)
{
    heap_prefer_huge_pages();
    content_report faults = {0};
    trial t = {.scenario = s, .now = {1, 1}};
    tally sum;
    random_seed(&t.random, 1);
    const content *shipped = content_load_shipped(symbols_new(), NULL, 0, &faults);
    if (!shipped) {
        fprintf(stderr, "%s\n", faults.findings.items[0].message);
        _exit(EXIT_FAILURE);
    }
    open_world(&t, shipped);
    vector_each (b, &t.bots)
        log_in(&t, b);
    step(&t);
    /* As long again to warm up, so that graves and drops have begun to pile up. */
    play(&t, ticks, &sum);
    vector_free(&sum.milliseconds);
    play(&t, ticks, &sum);
    report(&t, &sum);
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    int64_t ticks = DEFAULT_TICKS;
    if (sodium_init() < 0 || (argc > 1 && !text_to_integer(argv[1], 1, 100000, &ticks))) {
        fprintf(stderr, "usage: %s [TICKS [SCENARIO...]]\n", argv[0]);
        return 2;
    }
    for (size_t i = 0; i < COUNT_OF(SCENARIOS); i++) {
        bool chosen = argc <= 2;
        for (int word = 2; word < argc; word++)
            chosen |= strcmp(argv[word], SCENARIOS[i].name) == 0;
        if (!chosen)
            continue;
        int status = 1;
        pid_t child = fork();
        if (child == 0)
            run(&SCENARIOS[i], (uint32_t)ticks);
        if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
