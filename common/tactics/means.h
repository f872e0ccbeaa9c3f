/* What a fighter could do with what it has, as far as its view tells. The game has the last word. */
#pragma once

#include "game/rolls/rolls.h"
#include "tactics/view.h"

/* The rule set of its fight. */
static inline const roll_rules *view_rolls(const fight_view *view, const content *c)
{
    return rolls_of_kit_set(c, content_kit_set(c, view->kit_set));
}

bool view_can_wear(const fight_view *view, const item_definition *item, worn_slot slot);
/* Whether the inventory has room for what taking up this weapon, or for SYMBOL_NONE bare hands, puts away. */
bool view_has_room_to_wield(const fight_view *view, const content *c, symbol weapon);
/* By its kit set, its current levels and its runes, with that weapon in hand. */
bool view_can_cast(const fight_view *view, const content *c, const spell_definition *spell,
                   const weapon_definition *weapon);
/* By its kit set and its level. */
bool view_can_pray(const fight_view *view, const content *c, const prayer_definition *prayer);

/* The fighter's own level, health or prayer points: now, and after an effect on it. */
int32_t view_stat(const fight_view *view, skill_type skill);
int32_t view_stat_after(const fight_view *view, const effect_definition *e, skill_type skill);
/* Changes the levels and prayer points as drinking it would. */
void view_drink(fight_view *view, const item_definition *potion);
/* Takes the runes that casting it would, with the weapon that is held. */
void view_spend_runes(fight_view *view, const content *c, const spell_definition *spell);

/* A loadout with what it points to, so it must not be copied. */
typedef struct {
    loadout loadout;
    int32_t levels[SKILL_COUNT];
    item_amount equipment[SLOT_COUNT];
} dressed;

/* One of the view's two fighters in `gear`, with its boosts and prayers. The opponent's base levels cannot be
 * seen, so it is taken to have the viewer's own. */
void view_dress(dressed *out, const fight_view *view, const fighter_look *who, const symbol gear[SLOT_COUNT]);
