/* A ladder bot's tick, and its footwork. */
#include "tactics/ladder/turn.h"

/* Of a frozen opponent: out of reach of its melee, and near enough to step in for one's own. */
static bool is_good_place(const turn *t, tile at)
{
    fighter_look self = t->view.self;
    self.at = at;
    const fighter_look *opponent = &t->view.opponent;
    int32_t reach = t->opponent.type == ATTACK_MELEE ? t->opponent.reach : 1;
    return rect_contains(t->view.floor, at) && !tile_equals(at, opponent->at) &&
           !can_close_in(t, opponent, &self, ATTACK_MELEE, reach);
}

/* A move cancels the attack, so ground is given only while the cooldown runs. */
static void keep_distance(turn *t)
{
    const fight_view *view = &t->view;
    if (view->opponent.frozen_ticks == 0 || view->self.frozen_ticks > 0 || view->terms.no_movement ||
        is_good_place(t, view->self.at))
        return;
    for (int32_t steps = 1; steps <= t->content->rules.movement.run_steps; steps++) {
        direction first = (direction)random_below(t->random, DIRECTION_COUNT);
        for (direction turned = 0; turned < DIRECTION_COUNT; turned++) {
            tile to = view->self.at;
            for (int32_t step = 0; step < steps; step++)
                to = tile_step(to, (direction)((first + turned) % DIRECTION_COUNT));
            if (is_good_place(t, to)) {
                order(&t->orders, (command){.kind = COMMAND_MOVE, .to = to});
                return;
            }
        }
    }
}

static void attack(turn *t, const attack_choice *chosen)
{
    order_attack(t, chosen);
    order_prayers_for(t, chosen->type);
    order_armour(t, chosen->gear);
}

static void wait_for_cooldown(turn *t)
{
    if (knows(t, KNOWS_DISTANCE))
        keep_distance(t);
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
    notes_take(notes, view, c);
    turn t = {.who = who,
              .notes = notes,
              .random = r,
              .content = c,
              .plan = plan ? plan : &no_plan,
              .view = *view,
              .orders = {out, 0, TACTICS_COMMANDS_MAX, view->self.id}};
    t.rolls = rolls_of_kit_set(c, content_kit_set(c, view->kit_set));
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
    if (!view->running && !view->terms.no_movement)
        order(&t.orders, (command){.kind = COMMAND_SET_RUN, .on = true});
    /* Answering a blow would walk it back to the opponent. */
    if (view->auto_retaliate)
        order(&t.orders, (command){.kind = COMMAND_SET_AUTO_RETALIATE, .on = false});
    return t.orders.count;
}
