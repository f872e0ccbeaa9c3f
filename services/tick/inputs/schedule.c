/* What the duel service asks: that a scheduled duel start, or that a stuck one be cancelled. */
#include "protocol/commands.h"
#include "services/tick/inputs/inputs.h"

static refusal start_duel(input_state *inputs, const Bus__StartDuel *request, uint32_t *id)
{
    if (request->n_entrants != DUEL_SIDES)
        return REFUSAL_BAD_COMMAND;
    duel_entrant entrants[DUEL_SIDES];
    for (size_t side = 0; side < DUEL_SIDES; side++) {
        const Bus__Entrant *entrant = request->entrants[side];
        const presence *p = presence_find(inputs->sessions, entrant->account);
        if (!p || !p->player)
            return REFUSAL_NOT_IN_WORLD;
        entrants[side] =
            (duel_entrant){p->player->body.id,
                           command_find_id(game_content(inputs->ctx->game), entrant->role), entrant->model};
    }
    return duels_start(inputs->ctx->game, command_find_id(game_content(inputs->ctx->game), request->kit_set),
                       entrants, id);
}

static void conclude(input_state *inputs, bus_origin origin, refusal outcome, uint32_t id)
{
    Bus__DuelStarted answer = BUS__DUEL_STARTED__INIT;
    answer.id = id;
    if (outcome == ACCEPTED)
        context_reply(inputs->ctx, origin, &answer.base);
    else
        context_fail(inputs->ctx, origin, error_of(outcome));
}

void schedule_start_duel(input_state *inputs, bus_origin origin, const void *message)
{
    uint32_t id = 0;
    refusal outcome = start_duel(inputs, message, &id);
    log_traced(inputs->ctx->log, LOG_LEVEL_DEBUG, origin.trace, "starting duel %u: %s", id,
               outcome ? refusal_code(outcome) : "ok");
    conclude(inputs, origin, outcome, id);
}

void schedule_cancel_duel(input_state *inputs, bus_origin origin, const void *message)
{
    const Bus__CancelDuel *request = message;
    refusal outcome = duels_cancel(inputs->ctx->game, request->id);
    if (outcome == ACCEPTED) {
        log_traced(inputs->ctx->log, LOG_LEVEL_WARNING, origin.trace, "duel %u is cancelled: %s", request->id,
                   request->why);
        batch_audit(inputs->commit, "DUEL_CANCELLED", NULL, true,
                    json_pack("{s:I, s:s}", "duel", (json_int_t)request->id, "why", request->why));
    }
    conclude(inputs, origin, outcome, request->id);
}
