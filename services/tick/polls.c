#include "protocol/entities.h"
#include "services/tick/state.h"

enum {
    JOURNAL_BYTES_MAX = 256 << 10
};

/* NULL if the call has been refused. */
static presence *admit_call(core *c, bus_origin origin, const Bus__Identity *who)
{
    denial why = c->stop_wanted || c->state == CORE_FENCED ? core_standstill(c) : (denial){0};
    presence *p = why.code ? NULL : presence_admit(c, who, false, origin.trace, &why);
    if (!p) {
        core_deny(c, origin, why);
        return NULL;
    }
    p->polled_until_ms = c->now.monotonic_ms + c->options.presence_ms;
    p->polled_generation = GREATER(p->polled_generation, who->token_generation);
    p->caller_generation = who->token_generation;
    if (p->player && !p->journal)
        p->journal = journal_new(game_tick(c->game));
    return p;
}

static void answer(core *c, presence *p, const waiter *w)
{
    buffer *out = &c->reply;
    rect view = view_of_player(c, p->player);
    buffer_clear(out);
    view_write_header(c, out);
    view_write_snapshot_mark(c, out);
    view_write_self(c, p, false, out);
    mirror_write_entities(c->mirror, view, out);
    view_gather_extras(c, p, view);
    vector_each (e, &c->extras)
        entity_write(out, UPDATE_ENTITIES, c->game, *e);
    view_write_duel(c, UPDATE_DUEL, p->player->duel.duel, p->player->body.id, out);
    if (w->zones)
        view_write_zones(c, view, MIRROR_NOWHERE, 0, out);
    if (w->has_after) {
        const uint8_t *events;
        size_t size;
        wire_uint(out, UPDATE_GAP, !journal_since(p->journal, w->after, &events, &size));
        buffer_append(out, events, size);
    }
    c->ports.reply(c->ports.context, w->origin, &pb__update__descriptor, out->data, out->size);
}

static bool is_ready(const core *c, const waiter *w)
{
    return !w->has_after || w->after < game_tick(c->game) ||
           c->now.monotonic_ms - w->arrived_ms >= LONG_POLL_MS;
}

void polls_take_observe(core *c, bus_origin origin, const void *message)
{
    const Bus__Observe *request = message;
    presence *p = admit_call(c, origin, request->identity);
    if (!p)
        return;
    waiter w = {.origin = origin,
                .token_generation = request->identity->token_generation,
                .arrived_ms = c->now.monotonic_ms,
                .observes = true,
                .has_after = request->since_case == BUS__OBSERVE__SINCE_AFTER,
                .after = request->after,
                .zones = request->zones};
    if (p->player && is_ready(c, &w))
        answer(c, p, &w);
    else if (p->waiters.count >= WAITERS_MAX)
        core_deny(c, origin, (denial){"too_many_commands", "Too many of this account's calls are waiting."});
    else
        *vector_push(&p->waiters) = w;
    if (p->stage == STAGE_LOADED)
        presence_enforce(c, p);
}

void polls_take_command(core *c, bus_origin origin, const void *message)
{
    static const Pb__Command NOTHING = PB__COMMAND__INIT;
    const Bus__RunCommand *request = message;
    presence *p = admit_call(c, origin, request->identity);
    if (!p)
        return;
    orders_submit(c, p, NULL, origin, request->command ? request->command : &NOTHING);
    if (p->stage == STAGE_LOADED)
        presence_enforce(c, p);
}

static void serve(core *c, presence *p)
{
    if (!p->journal)
        p->journal = journal_new(game_tick(c->game) - (c->output != NULL));
    if (c->output) {
        rect view = view_of_player(c, p->player);
        mirror_write_events(c->mirror, view, &p->journal->bytes);
        view_write_own_events(c, p, view, &p->journal->bytes);
        journal_seal(p->journal, JOURNAL_BYTES_MAX);
    }
    uint32_t kept = 0;
    vector_each (w, &p->waiters) {
        if (is_ready(c, w))
            answer(c, p, w);
        else
            p->waiters.items[kept++] = *w;
    }
    p->waiters.count = kept;
}

void polls_serve(core *c)
{
    vector_each (p, &c->pollers)
        if ((*p)->player && (*p)->polled_until_ms)
            serve(c, *p);
}
