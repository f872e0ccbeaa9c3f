#include "services/tick/state.h"

#include <stdio.h>

static const double NS_PER_SECOND = 1e9;

static metrics *registry_of(const core *c)
{
    return c->options.metrics ? c->options.metrics : c->measures.own_registry;
}

const char *measures_phase_name(size_t which)
{
    static const char *const OWN[PHASE_OF_GAME] = {"inputs", "batch", "views", "frames", "total"};
    return which < PHASE_OF_GAME ? OWN[which] : game_phase_name(which - PHASE_OF_GAME);
}

void measures_open(core *c)
{
    measures *m = &c->measures;
    if (!c->options.metrics)
        m->own_registry = metrics_new();
    metrics *registry = registry_of(c);
    for (size_t i = 0; measures_phase_name(i); i++) {
        assert(i < PHASES_MAX);
        char labels[64];
        snprintf(labels, sizeof labels, "phase=\"%s\"", measures_phase_name(i));
        m->phases[i] =
            metrics_histogram(registry, "tickstone_tick_duration_seconds", labels,
                              "Time that each phase of a tick took; \"total\" is all of it", NULL, 0);
    }
    const struct {
        metric **place;
        const char *name, *labels, *help;
    } counters[] = {
        {&m->late_ticks, "tickstone_ticks_late_total", NULL, "Ticks that ended after the next was due"},
        {&m->commands_accepted, "tickstone_commands_total", "outcome=\"accepted\"", "Commands, by outcome"},
        {&m->commands_refused, "tickstone_commands_total", "outcome=\"refused\"", "Commands, by outcome"},
        {&m->commands_dropped, "tickstone_commands_total", "outcome=\"unanswered\"", "Commands, by outcome"},
        {&m->logins, "tickstone_logins_total", "outcome=\"entered\"",
         "Attempts to enter the world, by outcome"},
        {&m->logins_refused, "tickstone_logins_total", "outcome=\"refused\"",
         "Attempts to enter the world, by outcome"},
        {&m->batch_bytes, "tickstone_batch_bytes_total", NULL, "Bytes of the batches for store"},
        {&m->batch_resends, "tickstone_batches_resent_total", NULL,
         "Times that an overdue batch was sent again"},
        {&m->batches_rejected, "tickstone_batches_rejected_total", NULL,
         "Times that the database refused a batch for good"},
        {&m->frame_bytes, "tickstone_frame_bytes_total", NULL, "Bytes of the frames for gateways and duel"},
        {&m->frames_lost, "tickstone_frames_lost_total", NULL, "Frames that a peer's link would not take"},
    };
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        *counters[i].place =
            metrics_counter(registry, counters[i].name, counters[i].labels, counters[i].help);
}

static uint64_t read_clock(const core *c)
{
    return c->ports.measure_ns ? c->ports.measure_ns(c->ports.context) : 0;
}

void measures_begin(core *c)
{
    c->measures.began_ns = c->measures.lap_ns = read_clock(c);
}

void measures_lap(core *c, size_t which)
{
    uint64_t now_ns = read_clock(c);
    c->measures.last_ns[which] = now_ns - c->measures.lap_ns;
    c->measures.lap_ns = now_ns;
}

void measures_end(core *c)
{
    measures *m = &c->measures;
    if (!c->output)
        return;
    m->last_ns[PHASE_TOTAL] = m->lap_ns - m->began_ns;
    for (size_t i = 0; i < PHASES_MAX && m->phases[i]; i++)
        metric_observe(m->phases[i], (double)m->last_ns[i] / NS_PER_SECOND);
    m->recent[m->timed_ticks++ % TIMINGS_KEPT] = (timing){
        c->output->tick, (uint32_t)(m->last_ns[PHASE_TOTAL] / 1000), game_count(c->game, KIND_PLAYER)};
}

void core_count_late_tick(core *c)
{
    metric_add(c->measures.late_ticks, 1);
}

void core_measure(core *c)
{
    uint32_t duels = 0;
    uint32_t sessions = 0;
    if (c->game)
        duels_in_arenas(c->game, &duels);
    vector_each (p, &c->peers)
        sessions += HASH_COUNT((*p)->sessions);
    const struct {
        const char *name, *help;
        double value;
    } gauges[] = {
        {"tickstone_epoch", "This world's epoch", c->epoch},
        {"tickstone_tick", "The last tick that was run", core_current_tick(c)},
        {"tickstone_durable_tick", "The last tick that is in the database", c->commits.durable_tick},
        {"tickstone_uncommitted_ticks", "Ticks that store has not acknowledged", c->commits.pending.count},
        {"tickstone_uncommitted_bytes", "Bytes of their batches", (double)c->commits.pending_bytes},
        {"tickstone_paused", "1 while the world waits for the database", c->state == CORE_PAUSED},
        {"tickstone_batch_rejected", "1 while the database refuses a batch for good", *c->rejection != '\0'},
        {"tickstone_maintenance", "1 under maintenance", c->maintenance},
        {"tickstone_content_version", "The content version in force", c->content_version},
        {"tickstone_players", "Players in the world, house agents too",
         c->game ? game_count(c->game, KIND_PLAYER) : 0},
        {"tickstone_npcs", "NPCs, those that wait to respawn too",
         c->game ? game_count(c->game, KIND_NPC) : 0},
        {"tickstone_graves", "Graves in the world", c->game ? game_count(c->game, KIND_GRAVE) : 0},
        {"tickstone_ground_items", "Stacks on the ground", c->game ? game_count(c->game, KIND_ITEM) : 0},
        {"tickstone_sessions", "Open streams of updates", sessions},
        {"tickstone_spectators", "Those of them that are spectators'", c->spectators},
        {"tickstone_http_players", "Players whom HTTP calls keep present", c->pollers.count},
        {"tickstone_routes_waiting", "Players whose route search waits for a later tick",
         c->game ? game_route_figures(c->game).waiting : 0},
        {"tickstone_duels_running", "Duels in arenas", duels},
    };
    for (size_t i = 0; i < COUNT_OF(gauges); i++)
        metric_set(metrics_gauge(registry_of(c), gauges[i].name, NULL, gauges[i].help), gauges[i].value);
}
