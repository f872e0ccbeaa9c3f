/* What to wear beside a weapon. Each slot is judged alone, by about what its bonuses add to damage dealt and
 * take from damage suffered. */
#include "tactics/ladder/turn.h"

/* In thousandths of an attack's damage, for one point of a bonus. */
static const double ACCURACY_WORTH = 4, STRENGTH_WORTH = 5, DEFENSE_WORTH = 3;
/* Magic defense starts from less, so a point of it counts for more. */
static const double MAGIC_DEFENSE_WORTH = 5;
/* An enchanted arrow beats any plain one, since its rare effect does not show in its strength bonus. */
static const double AMMO_EFFECT_WORTH = 100;

double armour_worth(const item_definition *item, bonus_type bonus, const double odds[ATTACK_TYPE_COUNT],
                    bonus_type melee)
{
    const bonus_set *b = &item->bonuses;
    double worth = DEFENSE_WORTH * (odds[ATTACK_MELEE] * b->defense[melee] +
                                    odds[ATTACK_RANGED] * b->defense[BONUS_RANGED]) +
                   MAGIC_DEFENSE_WORTH * odds[ATTACK_MAGIC] * b->defense[BONUS_MAGIC];
    if (bonus == BONUS_COUNT)
        return worth;
    worth += ACCURACY_WORTH * b->attack[bonus];
    if (bonus == BONUS_MAGIC)
        return worth + b->magic_damage_thousandths;
    if (bonus != BONUS_RANGED)
        return worth + STRENGTH_WORTH * b->strength;
    bool is_enchanted = item->slot == SLOT_ARROWS && item->effects.count > 0;
    return worth + STRENGTH_WORTH * b->ranged_strength + (is_enchanted ? AMMO_EFFECT_WORTH : 0);
}

static double worth_of(const turn *t, const item_definition *item, bonus_type bonus)
{
    return armour_worth(item, bonus, t->attack_odds,
                        t->opponent.type == ATTACK_MELEE ? t->opponent.bonus : BONUS_SLASH);
}

void choose_armour(const turn *t, bonus_type bonus, symbol gear[SLOT_COUNT])
{
    const content *c = t->content;
    const weapon_definition *weapon = content_weapon(c, gear[SLOT_WEAPON]);
    for (size_t place = 0; place < INVENTORY_SLOTS_MAX; place++) {
        const item_definition *item = content_item(c, t->view.inventory[place].item);
        worn_slot slot = item->slot;
        if (slot == SLOT_NONE || slot == SLOT_WEAPON || !view_can_wear(&t->view, item, slot))
            continue;
        const item_definition *worn = content_item(c, gear[slot]);
        bool is_better = knows(t, KNOWS_SWITCHES) && worth_of(t, item, bonus) > worth_of(t, worn, bonus);
        if (slot == SLOT_ARROWS)
            is_better = bonus == BONUS_RANGED && weapon_shoots(weapon, item) &&
                        (is_better || !gear[slot] || !weapon_shoots(weapon, worn));
        if (is_better)
            gear[slot] = item->id;
    }
    if (weapon->two_handed)
        gear[SLOT_SHIELD] = SYMBOL_NONE;
}

void order_armour(turn *t, const symbol gear[SLOT_COUNT])
{
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++)
        if (slot != SLOT_WEAPON && gear[slot] && gear[slot] != t->view.self.gear[slot])
            order(&t->orders, (command){.kind = COMMAND_EQUIP, .item = gear[slot]});
}
