/* The service's counters, and the time that each phase of a tick takes. */
#include "services/tick/context/context.h"

#include <stdio.h>

static const double NS_PER_SECOND = 1e9;

metrics *measures_registry(const tick_context *ctx)
{
    return ctx->options.metrics ? ctx->options.metrics : ctx->measures.own_registry;
}

const char *measures_phase_name(size_t which)
{
    static const char *const OWN[PHASE_OF_GAME] = {"inputs", "batch", "views", "frames", "total"};
    return which < PHASE_OF_GAME ? OWN[which] : game_phase_name(which - PHASE_OF_GAME);
}

void measures_open(tick_context *ctx)
{
    measures *m = &ctx->measures;
    if (!ctx->options.metrics)
        m->own_registry = metrics_new();
    metrics *registry = measures_registry(ctx);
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

static uint64_t read_clock(const tick_context *ctx)
{
    return ctx->ports.measure_ns ? ctx->ports.measure_ns(ctx->ports.context) : 0;
}

void measures_begin(tick_context *ctx)
{
    ctx->measures.began_ns = ctx->measures.lap_ns = read_clock(ctx);
}

void measures_lap(tick_context *ctx, size_t which)
{
    uint64_t now_ns = read_clock(ctx);
    ctx->measures.last_ns[which] = now_ns - ctx->measures.lap_ns;
    ctx->measures.lap_ns = now_ns;
}

void measures_end(tick_context *ctx)
{
    measures *m = &ctx->measures;
    if (!ctx->output)
        return;
    m->last_ns[PHASE_TOTAL] = m->lap_ns - m->began_ns;
    for (size_t i = 0; i < PHASES_MAX && m->phases[i]; i++)
        metric_observe(m->phases[i], (double)m->last_ns[i] / NS_PER_SECOND);
    m->recent[m->timed_ticks++ % TIMINGS_KEPT] = (timing){
        ctx->output->tick, (uint32_t)(m->last_ns[PHASE_TOTAL] / 1000), game_count(ctx->game, KIND_PLAYER)};
}
