/* Which weapon, arrows and spell to fight with, judged by the game's own rolls. */
#include "base/vector.h"
#include "game/game.h"
#include "game/rolls/rolls.h"
#include "tactics/choices.h"

enum {
    WORTH_UNITS = 10000, /* to a point of damage */
    SWAP_GAIN_PCT = 110, /* a swap must beat this share of what is held, or it would swap back and forth */
};

typedef struct {
    const situation *s;
    combat_profile opponent;
    arms best;
    int64_t best_worth;
} search;

static bool can_cast(const situation *s, const spell_definition *spell, const weapon_definition *weapon)
{
    return spell_is_attack(spell) && view_can_cast(s->view, s->content, spell, weapon);
}

static bool can_shoot(const situation *s, symbol arrows, const weapon_definition *bow)
{
    return arrows && weapon_shoots(bow, content_item(s->content, arrows));
}

static bool can_attack(const situation *s, const arms *a)
{
    const weapon_definition *weapon = content_weapon(s->content, a->weapon);
    if (s->view->terms.no_attack[a->type] || s->view->distance < a->min_range)
        return false;
    if (a->type == ATTACK_MAGIC)
        return can_cast(s, content_spell(s->content, a->spell), weapon);
    return a->type == ATTACK_MELEE || can_shoot(s, a->arrows, weapon);
}

static combat_profile profile_of(const situation *s, const fighter_look *look, symbol spell,
                                 combat_style style)
{
    dressed fighter;
    view_dress(&fighter, s->view, look, look->gear);
    fighter.loadout.style = style;
    fighter.loadout.autocast = spell;
    return profile_of_loadout(s->content, view_rolls(s->view, s->content), &fighter.loadout);
}

static void consider(search *found, arms a, int32_t weight_pct)
{
    const situation *s = found->s;
    fighter_look look = s->view->self;
    look.gear[SLOT_WEAPON] = a.weapon;
    look.gear[SLOT_SHIELD] = a.shield;
    look.gear[SLOT_ARROWS] = a.arrows;
    bool shoots = content_weapon(s->content, a.weapon)->attack == ATTACK_RANGED;
    combat_profile own = profile_of(s, &look, a.spell, shoots ? STYLE_RAPID : STYLE_AGGRESSIVE);
    a.type = own.type;
    a.reach = own.reach;
    a.min_range = own.min_range;
    if (!can_attack(s, &a))
        return;

    chance odds = rolls_hit_chance(view_rolls(s->view, s->content), own.attack_roll,
                                   found->opponent.defense_rolls[own.bonus]);
    int64_t worth = (int64_t)(odds.numerator * WORTH_UNITS / odds.denominator) * own.max_hit;
    /* For a finishing hit, only its damage counts, and not the attack speed. */
    if (s->phase != TACTICS_FINISHING)
        worth /= GREATER(own.speed_ticks, 1);
    if (s->view->distance > own.reach + s->content->rules.movement.run_steps)
        worth /= 2;
    worth = (worth + 1) * weight_pct;
    if (worth > found->best_worth) {
        found->best = a;
        found->best_worth = worth;
    }
}

/* What is worn there, or else the first that it carries and can wear. */
static symbol usable_shield(const situation *s)
{
    if (s->view->self.gear[SLOT_SHIELD])
        return s->view->self.gear[SLOT_SHIELD];
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++)
        if (view_can_wear(s->view, content_item(s->content, s->view->inventory[slot].item), SLOT_SHIELD))
            return s->view->inventory[slot].item;
    return SYMBOL_NONE;
}

static void consider_weapon(search *found, symbol id)
{
    const situation *s = found->s;
    const symbol *gear = s->view->self.gear;
    const weapon_definition *weapon = content_weapon(s->content, id);
    if (!view_has_room_to_wield(s->view, s->content, id))
        return;
    arms a = {.weapon = id,
              .arrows = gear[SLOT_ARROWS],
              .shield = weapon->two_handed ? SYMBOL_NONE : usable_shield(s)};
    consider(found, a, PERCENT);
    vector_each (spell, &s->content->spells)
        if (can_cast(s, spell, weapon)) {
            arms casting = a;
            casting.spell = spell->id;
            consider(found, casting, PERCENT);
        }
    for (size_t slot = 0; weapon->attack == ATTACK_RANGED && slot < INVENTORY_SLOTS_MAX; slot++) {
        a.arrows = s->view->inventory[slot].item;
        if (view_can_wear(s->view, content_item(s->content, a.arrows), SLOT_ARROWS))
            consider(found, a, PERCENT);
    }
}

static bool carries_arms(const situation *s)
{
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++) {
        symbol item = s->view->inventory[slot].item;
        if (item && content_item(s->content, item)->slot != SLOT_NONE)
            return true;
    }
    return false;
}

arms choose_arms(const situation *s)
{
    const fight_view *view = s->view;
    const symbol *gear = view->self.gear;
    arms held = {gear[SLOT_WEAPON], gear[SLOT_ARROWS], gear[SLOT_SHIELD], view->autocast,
                 view->self.attack, view->reach,       view->min_range};
    /* A swap never shortens the cooldown, so the time for one is the tick of the attack. */
    bool may_swap = s->habits->swaps_weapons && view->ticks_until_attack == 0 &&
                    (s->phase == TACTICS_OPENING || carries_arms(s));
    if (!may_swap && can_attack(s, &held))
        return held;

    search found = {s, profile_of(s, &view->opponent, SYMBOL_NONE, STYLE_ACCURATE), held, 0};
    consider(&found, held, SWAP_GAIN_PCT);
    consider_weapon(&found, held.weapon);
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++)
        if (view_can_wear(s->view, content_item(s->content, view->inventory[slot].item), SLOT_WEAPON))
            consider_weapon(&found, view->inventory[slot].item);
    if (found.best_worth == 0)
        consider_weapon(&found, SYMBOL_NONE);
    return found.best;
}
