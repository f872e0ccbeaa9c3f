/* Which effects are in force on a fighter, and their arithmetic. */
#include "game/rolls/rolls.h"

#include <assert.h>

void armament_plain(armament *out, bool is_player, const combat_profile *profile)
{
    out->is_player = is_player;
    out->profile = *profile;
    out->count = 0;
}

void armament_add(armament *a, effect_source source)
{
    assert(a->count < COUNT_OF(a->sources));
    if (source.effects.count > 0)
        a->sources[a->count++] = source;
}

static void add_spell_and_arrow(armament *a, const content *c)
{
    const spell_definition *spell = content_spell(c, a->profile.spell);
    const item_definition *arrow = content_item(c, a->profile.arrow);
    if (spell)
        armament_add(a, (effect_source){spell->effects, spell->id, .fires = true});
    if (arrow->slot == SLOT_ARROWS)
        armament_add(a, (effect_source){arrow->effects, arrow->id, .fires = true});
}

void armament_of_loadout(armament *out, const content *c, const loadout *gear, const combat_profile *profile)
{
    armament_plain(out, true, profile);
    memcpy(out->levels, gear->levels, sizeof out->levels);
    bool casts = profile->type == ATTACK_MAGIC;
    symbol weapon = gear->equipment[SLOT_WEAPON].item;
    if (gear->special && !casts)
        armament_add(out, (effect_source){content_weapon(c, weapon)->special.effects, weapon, .fires = true});
    add_spell_and_arrow(out, c);
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++) {
        const item_definition *item = content_item(c, gear->equipment[slot].item);
        if (slot != SLOT_ARROWS && item->slot == slot)
            armament_add(out, (effect_source){item->effects, item->id, true, slot != SLOT_WEAPON || !casts});
    }
    for (prayer_set rest = gear->prayers; rest; rest &= rest - 1) {
        const prayer_definition *prayer = prayers_first(c, rest);
        armament_add(out, (effect_source){prayer->effects, prayer->id, true, true});
    }
}

void armament_of_npc(armament *out, const content *c, const npc_definition *definition,
                     const combat_profile *profile)
{
    armament_plain(out, false, profile);
    memcpy(out->levels, definition->levels, sizeof out->levels);
    add_spell_and_arrow(out, c);
    armament_add(out, (effect_source){definition->effects, definition->id, true, true});
}

bool effect_fires(const armament *a, const effect_source *source, const effect_definition *e)
{
    symbol shot = a->profile.arrow;
    return source->fires && e->when == WHEN_HIT && !effect_stands(source, e) &&
           (!e->ammo || e->ammo == shot) && (!e->except_ammo || e->except_ammo != shot);
}

int32_t effect_protection_pct(const effect_definition *e, attack_type type, bool from_player)
{
    if (e->type != EFFECT_PROTECT || !(e->from >> type & 1U))
        return 0;
    return from_player ? e->percent : e->npc_percent;
}

int32_t armament_protection_pct(const armament *a, attack_type type, bool from_player)
{
    int32_t best = 0;
    for (const effect_source *source = a->sources; source < a->sources + a->count; source++)
        vector_each (e, &source->effects)
            if (effect_stands(source, e))
                best = GREATER(best, effect_protection_pct(e, type, from_player));
    return best;
}

int32_t effect_size(const effect_definition *e, int32_t basis)
{
    return e->amount + basis * e->percent / PERCENT;
}

int32_t effect_stat_after(effect_type type, int32_t size, int32_t current, int32_t base, int32_t lowest)
{
    if (type == EFFECT_DRAIN)
        return LESSER(current, GREATER(current - size, lowest));
    int32_t ceiling = type == EFFECT_BOOST ? base + size : base;
    return GREATER(current, LESSER(current + size, ceiling));
}
