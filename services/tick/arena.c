#include "protocol/commands.h"
#include "services/tick/state.h"

#include <sodium.h>

enum {
    REPORTED_QUEUE_MAX = 256,
    DUEL_IDS_LOW = 32, /* more are asked for with this many left */
};

void arena_take_ids(core *c, const Bus__IdRange *ids)
{
    /* A range that does not lie beyond the last one has come twice. */
    if (!ids || ids->count == 0 || ids->first == 0 || ids->first < c->duel_ids_end || !arena_wants_ids(c))
        return;
    c->next_duel_id = ids->first;
    c->duel_ids_end = ids->first + LESSER(ids->count, UINT32_MAX - ids->first);
}

bool arena_wants_ids(const core *c)
{
    return c->duel_ids_end - c->next_duel_id < DUEL_IDS_LOW;
}

void arena_supply_tickets(core *c)
{
    while (c->next_duel_id < c->duel_ids_end && duels_tickets_wanted(c->game)) {
        uint8_t secret[DUEL_SECRET_BYTES];
        c->ports.random_bytes(c->ports.context, secret, sizeof secret);
        duels_add_ticket(c->game, c->next_duel_id++, secret);
        sodium_memzero(secret, sizeof secret);
    }
}

static refusal start_duel(core *c, const Bus__StartDuel *request, uint32_t *id)
{
    if (request->n_entrants != DUEL_SIDES)
        return REFUSAL_BAD_COMMAND;
    duel_entrant entrants[DUEL_SIDES];
    for (size_t side = 0; side < DUEL_SIDES; side++) {
        const Bus__Entrant *entrant = request->entrants[side];
        const presence *p = presence_find(c, entrant->account);
        if (!p || !p->player)
            return REFUSAL_NOT_IN_WORLD;
        entrants[side] = (duel_entrant){
            p->player->body.id, command_find_id(game_content(c->game), entrant->role), entrant->model};
    }
    return duels_start(c->game, command_find_id(game_content(c->game), request->kit_set), entrants, id);
}

static void conclude(core *c, bus_origin origin, refusal outcome, uint32_t id)
{
    Bus__DuelStarted answer = BUS__DUEL_STARTED__INIT;
    answer.id = id;
    if (outcome == ACCEPTED)
        core_reply(c, origin, &answer.base);
    else
        core_deny(c, origin, denial_of(outcome));
}

void arena_start_duel(core *c, bus_origin origin, const void *message)
{
    uint32_t id = 0;
    refusal outcome = start_duel(c, message, &id);
    log_traced(c->log, LOG_LEVEL_DEBUG, origin.trace, "starting duel %u: %s", id,
               outcome ? refusal_code(outcome) : "ok");
    conclude(c, origin, outcome, id);
}

void arena_feature_duel(core *c, bus_origin origin, const void *message)
{
    const Bus__FeatureDuel *request = message;
    conclude(c, origin, duels_feature(c->game, request->id), request->id);
}

void arena_cancel_duel(core *c, bus_origin origin, const void *message)
{
    const Bus__CancelDuel *request = message;
    refusal outcome = duels_cancel(c->game, request->id);
    if (outcome == ACCEPTED) {
        log_traced(c->log, LOG_LEVEL_WARNING, origin.trace, "duel %u is cancelled: %s", request->id,
                   request->why);
        batch_audit(c, "DUEL_CANCELLED", NULL, true,
                    json_pack("{s:I, s:s}", "duel", (json_int_t)request->id, "why", request->why));
    }
    conclude(c, origin, outcome, request->id);
}

static void write_queue(const core *c, buffer *out)
{
    const player *queue[REPORTED_QUEUE_MAX];
    size_t count = duels_queue(c->game, queue, COUNT_OF(queue));
    for (size_t i = 0; i < count; i++) {
        const player *p = queue[i];
        size_t entry = wire_open(out, 4);
        wire_uint(out, 1, p->account);
        wire_text(out, 2, p->name);
        wire_uint(out, 3, game_tick(c->game) - p->duel.queued_tick);
        size_t wishes = wire_open(out, 4);
        wire_text(out, 1, symbols_name(core_symbols(c), p->duel.wished_role));
        wire_text(out, 2, symbols_name(core_symbols(c), p->duel.wished_kit_set));
        wire_text(out, 3, p->duel.model);
        wire_close(out, wishes);
        const presence *who = p->host;
        wire_uint(out, 5, who ? who->queue_trace : 0);
        wire_close(out, entry);
    }
}

static void write_piloted(const core *c, buffer *out)
{
    uint32_t count;
    const duel *const *duels = duels_in_arenas(c->game, &count);
    for (uint32_t i = 0; i < count * DUEL_SIDES; i++) {
        const player *p = duels[i / DUEL_SIDES]->fighters[i % DUEL_SIDES].player;
        if (!p || !p->duel.has_plan)
            continue;
        size_t mark = wire_open(out, 7);
        wire_uint(out, 1, p->account);
        wire_text(out, 2, p->name);
        wire_close(out, mark);
    }
}

static void write_report(core *c, buffer *out)
{
    wire_uint(out, 1, c->epoch);
    wire_uint(out, 2, game_tick(c->game));
    wire_uint(out, 3, c->options.tick_ms);
    write_queue(c, out);
    view_write_arena_duels(c, 5, out);
    wire_uint(out, 6, duels_free_arenas(c->game));
    write_piloted(c, out);
    wire_uint(out, 8, c->maintenance || core_standstill(c).code);
    wire_uint(out, 9, c->content_version);
}

void arena_report(core *c)
{
    if (!c->output && c->state != CORE_PAUSED)
        return;
    buffer_clear(&c->reply);
    vector_each (to, &c->peers) {
        if (!(*to)->is_duel_service)
            continue;
        if (c->reply.size == 0)
            write_report(c, &c->reply);
        c->ports.send(c->ports.context, (*to)->id, &bus__arena_report__descriptor, &c->reply);
    }
}
