/* One seed's run: a storm of faults, then a calm in which everything must recover, then a clean stop. */
#include "tests/sim/sim.h"

enum {
    RECOVERY_TICKS = 150,
    LEASE_MS = 3000
};

static void take_content(sim *s, host *h)
{
    const content *next = s->editions->each[s->edition];
    if (core_game(h->core))
        rules_note_publish(s, core_game(h->core), next);
    h->content_version = s->content_version;
    core_set_content(h->core, next, h->content_version);
}

static void start_host(sim *s, host *h)
{
    *h = (host){.sim = s, .id = ++s->last_id, .world = h->world, .next_tick_ms = s->now_ms};
    core_options options = core_default_options();
    options.world = h->world;
    options.incarnation = h->id;
    options.address = "";
    options.tick_ms = TICK_MS;
    options.lease_ms = LEASE_MS;
    options.uncommitted_ticks = s->uncommitted_ticks;
    options.max_fights = s->max_fights;
    options.zone_crowd = s->zone_crowd;
    options.presence_ms = options.link_grace_ms = TICK_MS * 3;
    options.log = s->log;
    core_ports ports = network_core_ports(h);
    h->core = core_new(&options, &ports);
    take_content(s, h);
    for (size_t i = 0; i < GATEWAYS; i++)
        core_peer_up(h->core, h->gateways[i] = ++s->last_id, false);
    core_peer_up(h->core, h->duel_service = ++s->last_id, true);
    log_info(s->log, "process %u starts for world %u", h->id, h->world);
}

static void end_host(sim *s, host *h, const char *how)
{
    log_info(s->log, "process %u of world %u %s at tick %u", h->id, h->world, how,
             core_current_tick(h->core));
    core_free(h->core);
    h->core = NULL;
    /* Sometimes for long enough that its players go to the other world. */
    h->start_ms = s->now_ms + roll(s, roll(s, 4) ? TICK_MS : TICK_MS * 30);
}

static host *twin_of(sim *s, const host *h)
{
    return &s->hosts[(h - s->hosts) ^ 1];
}

static void trouble_host(sim *s, host *h)
{
    uint32_t kind = roll(s, 4);
    if (kind < 2) {
        note(s, TICK_CRASHES, 1);
        end_host(s, h, "crashes");
    } else if (kind == 2) {
        log_info(s->log, "process %u freezes", h->id);
        h->frozen_until_ms = s->now_ms + roll(s, LEASE_MS * 4);
        if (!twin_of(s, h)->core && roll(s, 3))
            start_host(s, twin_of(s, h));
    } else {
        core_stop(h->core, sim_time(s));
        check_tick(s, h);
    }
}

/* A link to a gateway or to store goes down and comes up again. */
static void blink(sim *s, host *h)
{
    uint32_t which = roll(s, GATEWAYS + 1);
    if (which < GATEWAYS) {
        core_peer_down(h->core, h->gateways[which]);
        core_peer_up(h->core, h->gateways[which] = ++s->last_id, false);
    } else if (h->linked) {
        h->linked = false;
        core_store_down(h->core);
    }
}

static void step_host(sim *s, host *h)
{
    if (h->linked != (s->coordinator != NULL) && roll(s, 3) == 0) {
        h->linked = !h->linked;
        if (h->linked)
            core_store_up(h->core, sim_time(s));
        else
            core_store_down(h->core);
    }
    /* For a while the worlds differ, and a player may go from one to the other. */
    if (h->content_version != s->content_version && roll(s, 12) == 0)
        take_content(s, h);
    if (s->now_ms >= h->next_tick_ms) {
        h->next_tick_ms = s->now_ms + TICK_MS;
        bots_act(s, h);
        core_tick(h->core, sim_time(s));
        reach_note_tick(s, h);
        check_tick(s, h);
    }
    core_state state = core_get_state(h->core);
    note(s, CLEAN_STOPS, state == CORE_STOPPED);
    note(s, FENCED_WAKERS, state == CORE_FENCED && h->frozen_until_ms);
    if (state == CORE_STOPPED || state == CORE_FENCED)
        end_host(s, h, state == CORE_STOPPED ? "stops" : "is fenced");
    else if (state == CORE_OPENING && twin_of(s, h)->core && host_is_awake(twin_of(s, h)) &&
             core_game(twin_of(s, h)->core) && (s->calm || happens(s, 200)))
        end_host(s, h, "is not needed");
    else if (happens(s, s->weather.tick_trouble))
        trouble_host(s, h);
    else if (happens(s, s->weather.blink))
        blink(s, h);
}

static void crash_store(sim *s)
{
    log_info(s->log, "store crashes");
    note(s, STORE_CRASHES, 1);
    database_lose_client(s);
    coordinator_free(s->coordinator);
    s->coordinator = NULL;
    s->store_start_ms = s->now_ms + roll(s, TICK_MS * 5);
}

static void step_standby(sim *s)
{
    fake_database *d = &s->database;
    if (!d->failover_ms && happens(s, s->weather.failover)) {
        log_info(s->log, "the standby falls behind");
        database_stop_replicating(s, s->now_ms + roll(s, roll(s, 2) ? TICK_MS : TICK_MS * 20));
    }
    if (!d->failover_ms || (s->now_ms < d->failover_ms && !s->calm))
        return;
    log_info(s->log, "the standby is promoted, with ticks %u and %u of %u and %u", d->standby.last_ticks[1],
             d->standby.last_ticks[2], d->primary.last_ticks[1], d->primary.last_ticks[2]);
    database_fail_over(s);
    d->down_until_ms = s->now_ms + roll(s, TICK_MS * 4);
    if (s->coordinator && roll(s, 4) == 0)
        crash_store(s);
}

static void publish(sim *s)
{
    s->edition = roll(s, EDITIONS);
    log_info(s->log, "edition %u is published as version %u", s->edition, s->content_version + 1);
    s->content_version++;
}

static void step_store(sim *s)
{
    if (!s->coordinator && s->now_ms >= s->store_start_ms) {
        coordinator_ports ports = network_coordinator_ports(s);
        s->coordinator = coordinator_new(&ports);
    }
    if (!store_is_awake(s))
        return;
    database_step(s);
    if (happens(s, s->weather.outage)) {
        bool rejecting = roll(s, 4) == 0;
        log_info(s->log, "the database %s", rejecting ? "rejects batches" : "goes down");
        *(rejecting ? &s->database.rejects_until_ms : &s->database.down_until_ms) =
            s->now_ms + roll(s, TICK_MS * 25);
    }
    if (!happens(s, s->weather.store_trouble))
        return;
    if (roll(s, 3) == 0) {
        log_info(s->log, "store freezes");
        s->store_frozen_until_ms = s->now_ms + roll(s, LEASE_MS * 3);
        return;
    }
    crash_store(s);
}

static void step(sim *s, bool restarts_hosts)
{
    s->now_ms += STEP_MS;
    region_reset(&s->scratch);
    network_step(s);
    step_standby(s);
    step_store(s);
    if (happens(s, s->weather.publish))
        publish(s);
    for (host *h = s->hosts; h < s->hosts + HOSTS; h++) {
        host *twin = twin_of(s, h);
        if (host_is_awake(h))
            step_host(s, h);
        else if (restarts_hosts && !h->core && !twin->core &&
                 s->now_ms >= GREATER(h->start_ms, twin->start_ms))
            start_host(s, h);
    }
}

/* Mostly low, and now and then the most. */
static uint32_t draw_chance(sim *s, uint32_t most)
{
    return most >> roll(s, 5);
}

/* NULL once all is well. */
static const char *unrecovered(sim *s)
{
    uint32_t running = 0;
    for (const host *h = s->hosts; h < s->hosts + HOSTS; h++) {
        if (h->core && core_durable_tick(h->core) > s->database.primary.last_ticks[h->world])
            return "a world goes on from a tick that the database has lost";
        if (h->core && (!host_is_awake(h) || core_get_state(h->core) != CORE_RUNNING ||
                        core_epoch(h->core) != s->database.primary.worlds[h->world].epoch ||
                        s->database.primary.worlds[h->world].state != WORLD_OPEN ||
                        core_current_tick(h->core) > core_durable_tick(h->core) + 2))
            return "a world has not caught up";
        running += h->core != NULL;
    }
    if (running != WORLDS)
        return "a world is not running";
    for (uint32_t account = 1; account <= ACCOUNTS; account++) {
        const account_rows *a = &s->database.primary.accounts[account];
        bot *b = &s->bots[account];
        if (!b->seen_alive)
            return region_printf(&s->scratch, "%s is stuck dead, or cannot enter world %u", b->name,
                                 b->world);
        if (a->epoch && a->world != b->world)
            return region_printf(&s->scratch, "world %u does not let go of %s", a->world, b->name);
    }
    return NULL;
}

static void calm_down(sim *s)
{
    log_info(s->log, "the calm begins");
    s->calm = true;
    s->weather = (weather){0};
    step_standby(s);
    /* Every connection ends, so that nobody lingers in a world that it has moved on from. */
    for (host *h = s->hosts; h < s->hosts + HOSTS; h++) {
        for (size_t i = 0; h->core && i < GATEWAYS; i++) {
            core_peer_down(h->core, h->gateways[i]);
            core_peer_up(h->core, h->gateways[i] = ++s->last_id, false);
        }
    }
    uint64_t deadline_ms = s->now_ms + (uint64_t)RECOVERY_TICKS * TICK_MS;
    for (const char *trouble; !s->failure.text[0] && (trouble = unrecovered(s)); step(s, true))
        if (s->now_ms > deadline_ms)
            fail(s, "%d ticks after the last fault, %s", RECOVERY_TICKS, trouble);
}

static void stop_cleanly(sim *s)
{
    for (host *h = s->hosts; h < s->hosts + HOSTS; h++) {
        if (h->core) {
            core_stop(h->core, sim_time(s));
            check_tick(s, h);
        }
    }
    for (uint32_t i = 0; i < RECOVERY_TICKS * TICK_MS / STEP_MS; i++)
        if (s->database.primary.worlds[1].state == WORLD_OPEN ||
            s->database.primary.worlds[2].state == WORLD_OPEN)
            step(s, false);
    check_rest(s);
}

static void close_run(sim *s)
{
    for (host *h = s->hosts; h < s->hosts + HOSTS; h++)
        if (h->core)
            core_free(h->core);
    coordinator_free(s->coordinator);
    database_close(s);
    bots_close(s);
    vector_each (each, &s->letters)
        buffer_free(&each->bytes);
    vector_each (each, &s->histories)
        free(*each);
    vector_free(&s->letters);
    vector_free(&s->histories);
    region_free(&s->scratch);
}

bool sim_run(sim *s, uint64_t seed, uint32_t ticks)
{
    random_seed(&s->random, seed);
    s->weather.loss = draw_chance(s, 1000);
    s->weather.repeat = draw_chance(s, 2000);
    s->weather.delay = draw_chance(s, 2000);
    s->weather.database_fault = draw_chance(s, 400);
    s->weather.tick_trouble = draw_chance(s, 64);
    s->weather.store_trouble = draw_chance(s, 48);
    s->weather.outage = draw_chance(s, 32);
    s->weather.blink = draw_chance(s, 64);
    s->weather.failover = draw_chance(s, 24);
    s->weather.publish = draw_chance(s, 160);
    s->max_fights = 1 + roll(s, 3) / 2;
    s->zone_crowd = roll(s, 4) ? 2 + roll(s, 2) : ACCOUNTS;
    s->content_version = 1;
    s->uncommitted_ticks = roll(s, 2) ? 100 : 4 + roll(s, 20);
    s->reads_updates = roll(s, 5) == 0;
    for (size_t i = 0; i < HOSTS; i++)
        s->hosts[i] = (host){.sim = s, .world = 1 + (uint32_t)(i / HOSTS_PER_WORLD)};
    database_open(s);
    bots_open(s);
    while (s->now_ms < (uint64_t)ticks * TICK_MS && !s->failure.text[0])
        step(s, true);
    if (!s->failure.text[0])
        calm_down(s);
    if (!s->failure.text[0])
        stop_cleanly(s);
    close_run(s);
    return !s->failure.text[0];
}
