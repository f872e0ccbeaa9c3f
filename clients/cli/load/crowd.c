#include "clients/cli/load/crowd.h"

#include "clients/cli/load/admin_calls.h"
#include "clients/cli/load/inbox.h"
#include "clients/cli/load/socket.h"
#include "clients/cli/load/transcode.h"
#include "clients/cli/progress.h"
#include "service/message_json.h"
#include "service/timer.h"
#include "tickstone/v1/update.pb-c.h"

enum {
    TEND_EVERY_MS = 50,
    HANDSHAKES_AT_ONCE = 100,
    ENTERING_AT_ONCE = 500,
    RETRY_LEAST_MS = 50,
    RETRY_MOST_MS = 400,
    SHORTEST_HELD_TICK_MS = 200,
    STALL_MS = 10000,
    NO_PROGRESS_MS = 20000,
};

typedef struct crowd crowd;

typedef struct {
    crowd *crowd;
    recruit *recruit;
    web_socket *socket;
    enum {
        AWAY,
        CONNECTING,
        ENTERING,
        PLAYING
    } state;
    size_t gateway;
    uint32_t silent_ms; /* counted in rounds of tend(), so that a stall of this tool is not the server's */
    uint32_t held;      /* its messages in the inbox */
    uint64_t retry_ms, heard_ms, updated_ms, lost_ms;
    char last_error[32]; /* its code, if the last message was one */
} member;

struct crowd {
    const crowd_plan *plan;
    crowd_tally *tally;
    uv_loop_t loop;
    member *members;
    size_t in_state[PLAYING + 1];
    socket_target *targets;
    size_t target_count;
    admin_calls *admin_calls;
    inbox *inbox;
    random_stream dice;
    region scratch;
    buffer incoming, outgoing;
    uint64_t newest_tick; /* with the epoch above it */
    uint32_t tick_ms;
    size_t best_progress;
    uint64_t progress_ms, ready_ms, started_ms;
    progress bar;
    char last_trouble[160];
};

static void set_state(member *m, unsigned state)
{
    m->crowd->in_state[m->state]--;
    m->crowd->in_state[m->state = state]++;
}

static void send_command(member *m, const Pb__Command *command)
{
    crowd *c = m->crowd;
    buffer_clear(&c->outgoing);
    (c->plan->binary ? message_pack : message_to_sparse_json)(&command->base, &c->outgoing);
    socket_send(m->socket, c->plan->binary, c->outgoing.data, c->outgoing.size);
}

static void opened(void *context)
{
    member *m = context;
    Pb__Hello hello = PB__HELLO__INIT;
    hello.token = m->recruit->token;
    hello.world = m->crowd->plan->world;
    hello.compact = m->crowd->plan->compact;
    hello.deltas = m->crowd->plan->deltas;
    hello.brief_events = m->crowd->plan->brief_events;
    hello.crowd = m->crowd->plan->players_shown;
    Pb__Command command = PB__COMMAND__INIT;
    command.action_case = PB__COMMAND__ACTION_HELLO;
    command.hello = &hello;
    set_state(m, ENTERING);
    send_command(m, &command);
}

static void count_loss(crowd_tally *t, const char *why)
{
    json_int_t before = json_integer_value(json_object_get(t->losses, why));
    json_object_set_new(t->losses, why, json_integer(before + 1));
}

static void note_loss(member *m, const char *why)
{
    crowd *c = m->crowd;
    uint64_t now_ms = clock_monotonic_ms();
    if (m->state == PLAYING) {
        m->lost_ms = now_ms;
        count_loss(c->tally, m->last_error[0] ? m->last_error : why);
    }
    m->last_error[0] = '\0';
    if (m->state == CONNECTING || !c->last_trouble[0])
        text_copy(c->last_trouble, sizeof(c->last_trouble), why);
    m->socket = NULL;
    m->gateway = (m->gateway + 1) % c->target_count;
    m->retry_ms = now_ms + (uint64_t)random_between(&c->dice, RETRY_LEAST_MS, RETRY_MOST_MS);
    set_state(m, AWAY);
}

static void note_outage(member *m, uint64_t now_ms)
{
    crowd_tally *t = m->crowd->tally;
    if (m->updated_ms)
        t->longest_outage_ms = GREATER(t->longest_outage_ms, now_ms - m->updated_ms);
    if (m->lost_ms)
        t->longest_reconnect_ms = GREATER(t->longest_reconnect_ms, now_ms - m->lost_ms);
}

static void measure(member *m, const news *n, const arrival *what)
{
    crowd *c = m->crowd;
    crowd_tally *t = c->tally;
    double latency_ms = what->unix_ms - n->started_at_ms;
    latencies_add(&t->latencies, latency_ms);
    t->late_updates += latency_ms > n->tick_ms;
    t->updates++;
    t->bytes += what->size;
    t->largest_update = GREATER(t->largest_update, what->size);
    t->entities_seen += m->recruit->bot.view.entities.count;
    uint64_t tick = (uint64_t)n->epoch << 32 | n->tick;
    t->ticks += tick > c->newest_tick;
    c->newest_tick = GREATER(c->newest_tick, tick);
    c->tick_ms = n->tick_ms;
    note_outage(m, m->heard_ms);
    t->reconnects += m->lost_ms != 0;
    m->updated_ms = m->heard_ms;
    m->lost_ms = 0;
}

static void play(member *m, uint32_t tick)
{
    crowd *c = m->crowd;
    region_reset(&c->scratch);
    wish w = bot_think(&m->recruit->bot, tick, &c->dice, &c->scratch, c->tally->deeds);
    if (w.admin_path)
        c->tally->admin_calls += admin_calls_start(c->admin_calls, w.admin_path, w.admin_body);
    if (w.command) {
        c->tally->deeds[DEED_COMMANDS]++;
        send_command(m, w.command);
    }
}

static void drop(member *m, const char *why)
{
    socket_close(m->socket);
    note_loss(m, why);
}

static void take_update(const arrival *what, const uint8_t *bytes)
{
    member *m = what->recipient;
    crowd *c = m->crowd;
    size_t size = what->size;
    m->held--;
    if (m->state < ENTERING)
        return;
    buffer_clear(&c->incoming);
    bool binary = c->plan->binary;
    news n;
    if ((!binary && !transcode(&pb__update__descriptor, bytes, size, &c->incoming)) ||
        !view_apply(&m->recruit->bot.view, binary ? bytes : c->incoming.data,
                    binary ? size : c->incoming.size, &n, c->tally->deeds)) {
        drop(m, "an update cannot be read");
        return;
    }
    text_copy(m->last_error, LESSER(sizeof(m->last_error), strcspn(n.error, ":") + 1), n.error);
    if (n.error[0])
        text_copy(c->last_trouble, sizeof(c->last_trouble), n.error);
    if (n.error[0] || !n.epoch)
        return;
    set_state(m, PLAYING);
    measure(m, &n, what);
    if (m->held == 0)
        play(m, n.tick);
}

/* Half a tick leaves a player's command the other half to reach the world, unless ticks are very short. */
static void received(void *context, const uint8_t *bytes, size_t size)
{
    member *m = context;
    m->heard_ms = clock_monotonic_ms();
    m->silent_ms = 0;
    m->held++;
    uint32_t tick_ms = m->crowd->tick_ms;
    inbox_add(m->crowd->inbox, m, bytes, size, tick_ms < SHORTEST_HELD_TICK_MS ? 0 : tick_ms / 2);
}

static void lost(void *context, const char *why)
{
    member *m = context;
    inbox_flush(m->crowd->inbox);
    if (m->state != AWAY)
        note_loss(m, why);
}

static const socket_events EVENTS = {.opened = opened, .received = received, .lost = lost};

static void tend_member(member *m, uint64_t now_ms)
{
    crowd *c = m->crowd;
    m->silent_ms += TEND_EVERY_MS;
    if (m->state != AWAY && m->silent_ms > STALL_MS + 2 * (uint64_t)c->tick_ms) {
        drop(m, "nothing came for 10 s");
    } else if (m->state == AWAY && now_ms >= m->retry_ms && c->in_state[CONNECTING] < HANDSHAKES_AT_ONCE &&
               (c->started_ms || c->in_state[ENTERING] < ENTERING_AT_ONCE)) {
        set_state(m, CONNECTING);
        m->silent_ms = 0;
        m->socket = socket_open(&c->loop, &c->targets[m->gateway], &EVENTS, m);
    }
}

static void start_clock(crowd *c)
{
    /* The updates that pile up during this call wait for the tool, not the server, so they go unmeasured. */
    if (!c->ready_ms) {
        c->plan->starting(c->plan->context);
        c->ready_ms = clock_monotonic_ms();
    }
    if (clock_monotonic_ms() - c->ready_ms < (uint64_t)2 * TEND_EVERY_MS)
        return;
    inbox_flush(c->inbox);
    json_t *losses = c->tally->losses;
    json_object_clear(losses);
    memset(c->tally, 0, sizeof(*c->tally));
    c->tally->losses = losses;
    c->started_ms = clock_monotonic_ms();
    progress_finish(&c->bar);
    c->bar = (progress){.label = "Playing", .total = (uint64_t)c->plan->seconds * 1000};
    fprintf(stderr, "%zu players are in; playing for %u s\n", c->plan->count, c->plan->seconds);
}

/* The clock starts when all are at home with their gear, or all are in and the rest get no further. */
static void follow_arrivals(crowd *c, uint64_t now_ms)
{
    size_t settled = 0, count = c->plan->count;
    for (size_t i = 0; i < count; i++)
        settled += c->plan->recruits[i].bot.settled;
    if (c->in_state[PLAYING] + settled > c->best_progress) {
        c->best_progress = c->in_state[PLAYING] + settled;
        c->progress_ms = now_ms;
    }
    progress_update(&c->bar, c->best_progress);
    bool stuck = now_ms - c->progress_ms > NO_PROGRESS_MS;
    if (c->in_state[PLAYING] == count && (settled == count || stuck))
        start_clock(c);
    else if (stuck)
        uv_stop(&c->loop);
}

static void tend(void *context)
{
    crowd *c = context;
    uint64_t now_ms = clock_monotonic_ms();
    for (size_t i = 0; i < c->plan->count; i++)
        tend_member(&c->members[i], now_ms);
    if (!c->started_ms)
        follow_arrivals(c, now_ms);
    else if (now_ms - c->started_ms >= c->bar.total)
        uv_stop(&c->loop);
    else
        progress_update(&c->bar, now_ms - c->started_ms);
}

static void run_loop(crowd *c)
{
    stop_signals signals;
    load_loop_open(&c->loop, &signals);
    c->admin_calls = admin_calls_new(&c->loop, c->plan->stack);
    c->inbox = inbox_new(&c->loop, take_update);
    timer *tend_timer = timer_new(&c->loop, tend, c);
    timer_start(tend_timer, 0, TEND_EVERY_MS);
    uv_run(&c->loop, UV_RUN_DEFAULT);
    inbox_flush(c->inbox);

    uint64_t now_ms = clock_monotonic_ms();
    progress_finish(&c->bar);
    c->tally->seconds = (double)(now_ms - c->started_ms) / 1000;
    c->tally->connected = c->in_state[PLAYING];
    for (member *m = c->members; m < c->members + c->plan->count; m++) {
        note_outage(m, now_ms);
        if (m->socket)
            socket_close(m->socket);
    }
    timer_free(tend_timer);
    inbox_free(c->inbox);
    admin_calls_free(c->admin_calls);
    load_loop_close(&c->loop, &signals);
}

bool crowd_run(const crowd_plan *plan, crowd_tally *tally, problem *why)
{
    region memory = {0};
    crowd c = {.plan = plan, .tally = tally, .target_count = stack_gateway_count(plan->stack)};
    c.targets = region_new(&memory, c.target_count, sizeof(socket_target));
    c.members = region_new(&memory, plan->count, sizeof(member));
    for (size_t i = 0; i < plan->count; i++)
        c.members[i] = (member){.crowd = &c, .recruit = &plan->recruits[i], .gateway = i % c.target_count};
    tally->losses = json_object();
    c.in_state[AWAY] = plan->count;
    c.progress_ms = clock_monotonic_ms();
    c.bar = (progress){.label = "Entering", .total = 2 * plan->count};
    random_seed(&c.dice, plan->seed);

    const char *subprotocol = plan->binary ? "tickstone.v1.proto" : "tickstone.v1.json";
    if (socket_targets_find(plan->stack, subprotocol, c.targets, &memory, why)) {
        run_loop(&c);
        if (!c.started_ms && tally->connected == plan->count)
            problem_set(why, "interrupted before measuring began, with all %zu players in", plan->count);
        else if (!c.started_ms)
            problem_set(why, "only %zu of %zu players entered (%s)", tally->connected, plan->count,
                        c.last_trouble[0] ? c.last_trouble : "interrupted");
    }
    for (size_t i = 0; i < c.target_count; i++)
        socket_target_free(&c.targets[i]);
    buffer_free(&c.incoming);
    buffer_free(&c.outgoing);
    region_free(&c.scratch);
    region_free(&memory);
    return c.started_ms != 0;
}
