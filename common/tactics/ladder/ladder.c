/* A ladder bot's tick, and its movement. */
#include "grid/sight.h"
#include "tactics/ladder/turn.h"

/* The cost of standing on a tile. Most important is to be inside or outside the opponent's melee reach, as
 * wanted. Next is to be near enough to step in and attack, and last the number of steps. */
static int32_t cost_of_place(const fight_view *view, tile at, int32_t reach, bool wants_in_reach)
{
    enum {
        WRONG_SIDE = 1000,
        TILE_TOO_FAR = 10
    };
    const fighter_look *opponent = &view->opponent;
    if (tile_equals(at, opponent->at))
        return INT32_MAX;
    bool in_reach = reach_spans(rect_of_tile(opponent->at), rect_of_tile(at), reach, true);
    int32_t too_far = GREATER(tile_distance(at, opponent->at) - reach - 1, 0);
    return (in_reach != wants_in_reach) * WRONG_SIDE + too_far * TILE_TOO_FAR +
           tile_distance(at, view->self.at);
}

tile choose_place(const fight_view *view, const content *c, int32_t reach, bool wants_in_reach)
{
    tile best = view->self.at;
    int32_t least = cost_of_place(view, best, reach, wants_in_reach);
    rect steps = rect_intersection(rect_grown(rect_of_tile(best), c->rules.movement.run_steps), view->floor);
    rect_each (to, steps) {
        int32_t cost = cost_of_place(view, to, reach, wants_in_reach);
        if (cost < least) {
            best = to;
            least = cost;
        }
    }
    return best;
}

/* Stays outside a frozen opponent's melee reach in each tick in which it can attack. One tick earlier the bot
 * steps inside as a feint, so that an opponent who switches to melee wastes the tick. A move cancels an
 * attack, so this runs only during the cooldown. Returns whether the bot moves. */
static bool keep_distance(turn *t)
{
    const fight_view *view = &t->view;
    if (view->opponent.frozen_ticks == 0 || view->self.frozen_ticks > 0 || view->terms.no_movement)
        return false;
    bool feints = view->fight_ticks + 1 == t->notes->opponent_ready_tick && view->ticks_until_attack > 1 &&
                  view->opponent.frozen_ticks > 1;
    tile best = choose_place(view, t->content, t->notes->opponent_reaches[ATTACK_MELEE], feints);
    if (tile_equals(best, view->self.at))
        return false;
    order(&t->orders, (command){.kind = COMMAND_MOVE, .to = best});
    t->view.self.at = best;
    return true;
}

static void attack(turn *t, const attack_choice *chosen)
{
    order_attack(t, chosen);
    order_prayers_for(t, chosen->type);
    order_armour(t, chosen->gear);
}

static void wait_for_cooldown(turn *t)
{
    if (knows(t, KNOWS_DISTANCE) && keep_distance(t))
        read_opponent(t);
    order_prayers_for(t, t->view.self.attack);
    symbol gear[SLOT_COUNT];
    memcpy(gear, t->view.self.gear, sizeof gear);
    choose_armour(t, BONUS_COUNT, gear);
    order_armour(t, gear);
}

uint32_t ladder_decide(const ladder_player *who, ladder_notes *notes, random_stream *r,
                       const fight_view *view, const content *c, const duel_plan *plan,
                       command out[TACTICS_COMMANDS_MAX])
{
    static const duel_plan no_plan;
    notes_take(notes, view, &view->self, &view->opponent, c);
    turn t = {.who = who,
              .notes = notes,
              .random = r,
              .content = c,
              .plan = plan ? plan : &no_plan,
              .view = *view,
              .orders = {out, 0, TACTICS_COMMANDS_MAX, view->self.id}};
    t.rolls = view_rolls(view, c);
    read_opponent(&t);

    /* The most urgent come first, since a turn can run out of room. */
    order_food_and_potions(&t);
    if (knows(&t, KNOWS_FINISHES))
        order_self_spells(&t);
    attack_choice chosen = choose_attack(&t);
    if (chosen.worth > 0)
        attack(&t, &chosen);
    else
        wait_for_cooldown(&t);
    order_run_without_retaliation(&t.orders, view);
    return t.orders.count;
}
