/* The house tactics: one tick's choices of food, weapon, style, movement and prayers. */
#include "base/vector.h"
#include "game/game.h"
#include "tactics/choices.h"

enum {
    PLAIN_COMMANDS_MAX = 8,
    PRAYER_COMMANDS_MAX = 2,
};

const char *const tactics_phase_names[] = {"opening", "trading", "finishing", "desperate", NULL};

static bool is_below(const fighter_look *fighter, int32_t pct)
{
    return (int64_t)fighter->hp * PERCENT < (int64_t)fighter->max_hp * pct;
}

tactics_phase tactics_phase_of(const fight_view *view, const tactics_rules *habits)
{
    if (is_below(&view->self, habits->desperate_pct))
        return TACTICS_DESPERATE;
    if (is_below(&view->opponent, habits->finishing_pct))
        return TACTICS_FINISHING;
    return view->fight_ticks < habits->opening_ticks ? TACTICS_OPENING : TACTICS_TRADING;
}

static bool is_hungry(const situation *s)
{
    const talk_rules *limits = &s->content->rules.talk;
    int32_t pct = s->habits->eat_pct;
    if (s->plan->eat_below_pct)
        pct = CLAMPED(s->plan->eat_below_pct, limits->plan_min_eat_pct, limits->plan_max_eat_pct);
    if (s->phase == TACTICS_DESPERATE)
        pct += s->habits->desperate_eat_pct;
    else if (s->phase == TACTICS_FINISHING)
        pct += s->habits->finishing_eat_pct;
    return is_below(&s->view->self, pct);
}

/* The food that heals most, and of those the one that wastes least. */
static symbol choose_food(const situation *s)
{
    if (s->view->terms.no_food || s->view->ticks_until_eat > 0 || !is_hungry(s))
        return SYMBOL_NONE;
    int32_t missing = s->view->self.max_hp - s->view->self.hp;
    const item_definition *best = &s->content->unknown_item;
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++) {
        const item_definition *food = content_item(s->content, s->view->inventory[slot].item);
        if (best->heal < missing ? food->heal > best->heal : food->heal >= missing && food->heal < best->heal)
            best = food;
    }
    return best->id;
}

static combat_style preferred_style(const situation *s, attack_type type)
{
    static const combat_style melee_by_phase[TACTICS_PHASE_COUNT] = {
        [TACTICS_OPENING] = STYLE_AGGRESSIVE,
        [TACTICS_TRADING] = STYLE_CONTROLLED,
        [TACTICS_FINISHING] = STYLE_AGGRESSIVE,
        [TACTICS_DESPERATE] = STYLE_DEFENSIVE,
    };
    duel_approach approach = s->plan->approach;
    if (type == ATTACK_RANGED)
        return STYLE_RAPID;
    if (approach == APPROACH_AGGRESSIVE)
        return STYLE_AGGRESSIVE;
    bool guarded = approach == APPROACH_DEFENSIVE || approach == APPROACH_OUTLAST;
    return guarded && s->phase != TACTICS_FINISHING ? STYLE_DEFENSIVE : melee_by_phase[s->phase];
}

combat_style first_style_of(const weapon_definition *weapon, const combat_style *wishes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((uint32_t)wishes[i] < STYLE_COUNT && weapon->styles & 1U << wishes[i])
            return wishes[i];
    return weapon->default_style;
}

static combat_style choose_style(const situation *s, const arms *a)
{
    const weapon_definition *weapon = content_weapon(s->content, a->weapon);
    combat_style wishes[] = {s->plan->has_style ? s->plan->style : STYLE_COUNT, preferred_style(s, a->type),
                             STYLE_AGGRESSIVE};
    return first_style_of(weapon, wishes, COUNT_OF(wishes));
}

static prayer_set best_prayer(const fight_view *view, const content *c, prayer_boost boost, prayer_set chosen)
{
    const prayer_definition *best = NULL;
    for (prayer_set rest = c->prayers_raising[boost]; rest; rest &= rest - 1) {
        const prayer_definition *prayer = prayers_first(c, rest);
        if ((!best || prayer->multiplier_pct[boost] > best->multiplier_pct[boost]) &&
            !(prayer->conflicts & chosen) && view_can_pray(view, c, prayer))
            best = prayer;
    }
    return best ? PRAYER_BIT(best->index) : 0;
}

prayer_set add_prayers_for(const fight_view *view, const content *c, attack_type type, prayer_set chosen)
{
    static const prayer_boost boosts[ATTACK_TYPE_COUNT][3] = {
        [ATTACK_MELEE] = {BOOST_STRENGTH, BOOST_ATTACK, BOOST_DEFENSE},
        [ATTACK_RANGED] = {BOOST_RANGED_STRENGTH, BOOST_RANGED_ATTACK, BOOST_DEFENSE},
        [ATTACK_MAGIC] = {BOOST_MAGIC_ATTACK, BOOST_DEFENSE, BOOST_MAGIC_DEFENSE},
    };
    for (size_t i = 0; i < COUNT_OF(boosts[type]); i++)
        chosen |= best_prayer(view, c, boosts[type][i], chosen);
    return chosen;
}

/* Those that should be on. */
static prayer_set choose_prayers(const situation *s, attack_type type)
{
    const fight_view *view = s->view;
    if (view->terms.no_prayer || view->prayer_points == 0)
        return 0;
    if (s->plan->has_prayer) {
        const prayer_definition *prayer = content_prayer(s->content, s->plan->prayer);
        if (!s->plan->prayer)
            return 0;
        if (prayer && view_can_pray(view, s->content, prayer))
            return PRAYER_BIT(prayer->index);
    }
    if ((int64_t)view->self.hp * PERCENT > (int64_t)view->self.max_hp * s->habits->prayer_pct)
        return 0;
    prayer_set chosen =
        s->plan->approach == APPROACH_DEFENSIVE ? best_prayer(view, s->content, BOOST_DEFENSE, 0) : 0;
    return add_prayers_for(view, s->content, type, chosen);
}

static int32_t room_around(rect floor, tile t)
{
    return LESSER(t.x - floor.min_x, floor.max_x - t.x) + LESSER(t.z - floor.min_z, floor.max_z - t.z);
}

tile choose_retreat_tile(const fight_view *view, const content *c, int32_t wanted)
{
    /* Distance comes first, and then room, which keeps it out of the corners. */
    int32_t tile_worth = view->floor.max_x - view->floor.min_x + view->floor.max_z - view->floor.min_z;
    int32_t best = view->distance * tile_worth + room_around(view->floor, view->self.at);
    tile to = view->self.at;
    for (direction d = 0; d < DIRECTION_COUNT; d++) {
        tile t = view->self.at;
        for (int32_t step = 0; step < c->rules.movement.run_steps; step++) {
            t = tile_step(t, d);
            if (!rect_contains(view->floor, t) || tile_equals(t, view->opponent.at))
                break;
            int32_t worth = LESSER(tile_distance(t, view->opponent.at), wanted) * tile_worth +
                            room_around(view->floor, t);
            if (worth > best) {
                best = worth;
                to = t;
            }
        }
    }
    return to;
}

static bool choose_retreat(const situation *s, const arms *held, tile *to)
{
    const fight_view *view = s->view;
    if (held->type == ATTACK_MELEE || view->terms.no_movement)
        return false;
    /* A move cancels the attack, so ground is given only while the attack is not ready, or cannot be made. */
    int32_t wanted = held->min_range;
    bool threatened = view->opponent.attack == ATTACK_MELEE && s->plan->approach != APPROACH_AGGRESSIVE;
    if (view->ticks_until_attack > 0 && s->plan->approach == APPROACH_OUTLAST)
        wanted = held->reach;
    else if (view->ticks_until_attack > 0 && threatened)
        wanted = CLAMPED(s->habits->keep_distance, held->min_range, held->reach);
    if (view->distance >= wanted)
        return false;

    *to = choose_retreat_tile(view, s->content, wanted);
    return !tile_equals(*to, view->self.at);
}

static void order_arms(orders *o, const situation *s, const arms *a)
{
    const symbol *gear = s->view->self.gear;
    bool swaps = order_weapon(o, s->view, a->weapon);
    if (a->shield && a->shield != gear[SLOT_SHIELD])
        order(o, (command){.kind = COMMAND_EQUIP, .item = a->shield});
    if (a->arrows != gear[SLOT_ARROWS])
        order(o, (command){.kind = COMMAND_EQUIP, .item = a->arrows});
    /* A swap clears the spell. */
    if (a->spell != (swaps ? SYMBOL_NONE : s->view->autocast))
        order(o, (command){.kind = COMMAND_SET_AUTOCAST, .spell = a->spell});
    if (a->type == ATTACK_MAGIC)
        return;
    combat_style style = choose_style(s, a);
    if (swaps || style != s->view->style)
        order(o, (command){.kind = COMMAND_SET_STYLE, .style = style});
}

static void order_prayers(orders *o, const situation *s, attack_type type)
{
    prayer_set wanted = choose_prayers(s, type);
    prayer_set changes = wanted ^ s->view->self.prayers;
    for (int sent = 0; changes && sent < PRAYER_COMMANDS_MAX; sent++, changes &= changes - 1) {
        uint32_t index = (uint32_t)__builtin_ctzll(changes);
        if (index < s->content->prayers.count)
            order(o, (command){.kind = COMMAND_SET_PRAYER,
                               .prayer = s->content->prayers.items[index].id,
                               .on = wanted >> index & 1});
    }
}

uint32_t tactics_decide(const fight_view *view, const content *c, const tactics_rules *habits,
                        const duel_plan *plan, command out[TACTICS_COMMANDS_MAX])
{
    static const duel_plan no_plan;
    if (view->phase != DUEL_PHASE_FIGHTING)
        return 0;
    situation s = {view, c, habits, plan ? plan : &no_plan, tactics_phase_of(view, habits)};
    orders o = {out, 0, PLAIN_COMMANDS_MAX, view->self.id};

    symbol food = choose_food(&s);
    if (food)
        order(&o, (command){.kind = COMMAND_EAT, .item = food});
    arms held = choose_arms(&s);
    order_arms(&o, &s, &held);

    tile to;
    if (choose_retreat(&s, &held, &to))
        order(&o, (command){.kind = COMMAND_MOVE, .to = to});
    else if (!view->self.attacking || view->fight_ticks % GREATER(habits->keep_alive_ticks, 1) == 0)
        order(&o, (command){.kind = COMMAND_ATTACK, .target = view->opponent.id});

    if (!view->running && !view->terms.no_movement)
        order(&o, (command){.kind = COMMAND_SET_RUN, .on = true});
    /* Answering a blow would stop a retreat, and put off the next shot. */
    if (view->auto_retaliate && held.type != ATTACK_MELEE)
        order(&o, (command){.kind = COMMAND_SET_AUTO_RETALIATE, .on = false});
    order_prayers(&o, &s, held.type);
    return o.count;
}

void tactics_play(fight *f, const tactics_rules *const habits[DUEL_SIDES])
{
    command commands[DUEL_SIDES][TACTICS_COMMANDS_MAX];
    uint32_t counts[DUEL_SIDES] = {0};
    for (int side = 0; side < DUEL_SIDES; side++) {
        if (!habits[side])
            continue;
        fight_view view;
        fight_view_of(f, side, &view);
        counts[side] = tactics_decide(&view, f->content, habits[side], NULL, commands[side]);
    }
    for (int side = 0; side < DUEL_SIDES; side++)
        for (uint32_t i = 0; i < counts[side]; i++)
            fight_command(f, side, &commands[side][i]);
}
