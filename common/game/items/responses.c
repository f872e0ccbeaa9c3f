/* Responses of a dialogue that give, take or teleport. Each does all that it says, or is refused. */
#include "game/items/items.h"
#include "game/state/state.h"

bool response_has_actions(const dialogue_response *response)
{
    return response->gives.count > 0 || response->takes.count > 0 || response->teleports || response->once;
}

refusal response_check(const game *g, const player *p, const dialogue_response *response)
{
    if (p->house && response->gives.count > 0)
        return REFUSAL_HOUSE_AGENT;
    vector_each (chosen, &p->character.chosen_once)
        if (*chosen == response->once)
            return REFUSAL_ALREADY_CHOSEN;
    refusal why = exchange_check(g, p, response->takes, response->gives);
    return why == ACCEPTED && response->teleports ? travel_check(g, p, response->teleport) : why;
}

void response_apply(game *g, player *p, const dialogue_response *response)
{
    exchange_apply(g, p, response->takes, response->gives);
    vector_each (stack, &response->takes) {
        ledger_count(g, stack->item, LEDGER_DIALOGUE, -(int64_t)stack->quantity);
        item_move_record(g, MOVE_DIALOGUE, p, NULL, stack->item, stack->quantity);
    }
    vector_each (stack, &response->gives) {
        ledger_count(g, stack->item, LEDGER_DIALOGUE, stack->quantity);
        item_move_record(g, MOVE_DIALOGUE, NULL, p, stack->item, stack->quantity);
    }
    /* It is saved in the row that holds the items, so no crash can keep a gift and forget it. */
    if (response->once) {
        *vector_push(&p->character.chosen_once) = response->once;
        player_changed(g, p, PART_PROGRESS);
        p->save_now = true;
    }
    if (response->teleports) {
        window_close(g, p, CLOSE_USER_ACTION);
        travel(g, p, response->teleport, false);
    }
}
