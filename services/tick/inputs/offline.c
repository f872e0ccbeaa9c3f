/* An operator's actions on players who are offline. The character is loaded as for a login, so it has one
 * holder at a time and the usual rules apply. It leaves again before the step, so that nothing can see or
 * attack it. A login that comes meanwhile simply keeps it in the world. */
#include "services/tick/inputs/inputs.h"
#include "tickstone/bus/v1/accounts.pb-c.h"

static void act(input_state *inputs, bus_origin origin, const void *message)
{
    const Bus__OfflineAction *request = message;
    if (request->action_case == BUS__OFFLINE_ACTION__ACTION_GIVE)
        operator_give(inputs, origin, request->give);
    else if (request->action_case == BUS__OFFLINE_ACTION__ACTION_LEVEL)
        operator_level(inputs, origin, request->level);
    else if (request->action_case == BUS__OFFLINE_ACTION__ACTION_TELEPORT)
        operator_teleport(inputs, origin, request->teleport);
    else
        context_fail(inputs->ctx, origin, (client_error){"bad_request", "There is no such action."});
}

void offline_take_action(input_state *inputs, bus_origin origin, const void *message)
{
    const Bus__OfflineAction *request = message;
    presence *p = presence_admit_operator(inputs->sessions, origin, request->identity);
    if (!p)
        return;
    if (p->player) {
        act(inputs, origin, request);
        return;
    }
    waiter w = {.origin = origin, .arrived_ms = inputs->ctx->now.monotonic_ms};
    message_pack(&request->base, &w.command);
    *vector_push(&p->operator_actions) = w;
}

static void run_waiting(input_state *inputs, presence *p)
{
    vector_each (w, &p->operator_actions) {
        requests_handle(inputs, w->origin, act,
                        message_unpack(&bus__offline_action__descriptor, w->command.data, w->command.size,
                                       &inputs->texts, NULL));
        buffer_free(&w->command);
    }
    vector_clear(&p->operator_actions);
    /* An unfinished death runs its course, as at any login. */
    if (!p->connected && !p->waiters.count && !p->player->locked)
        game_evict(inputs->ctx->game, p->player->body.id);
}

void offline_run_waiting(input_state *inputs)
{
    vector_each (p, &inputs->sessions->entered)
        if ((*p)->operator_actions.count)
            run_waiting(inputs, *p);
}

void offline_forget_account(input_state *inputs, UNUSED bus_origin origin, const void *message)
{
    game_expire_belongings(inputs->ctx->game, ((const Bus__ForgetAccount *)message)->account);
}
