/* Checks that each effect has the keys that its type takes, and can work where it is named. */
#include "content/loader/loader.h"

/* Of each of its groups, an effect must have at least one key. */
static const char *const NEEDS[EFFECT_TYPE_COUNT][2] = {
    [EFFECT_ROLL] = {"amount percent accuracy damage against alwaysHits least most ammoLevelBonus"},
    [EFFECT_HITS] = {"count"},
    [EFFECT_AREA] = {"radius", "targets"},
    [EFFECT_BOOST] = {"stats", "amount percent"},
    [EFFECT_DRAIN] = {"stats", "amount percent"},
    [EFFECT_RESTORE] = {"stats", "amount percent"},
    [EFFECT_HEAL] = {"amount percent"},
    [EFFECT_FREEZE] = {"ticks"},
    [EFFECT_POISON] = {"amount"},
    [EFFECT_REFLECT] = {"amount percent"},
    [EFFECT_PROTECT] = {"from", "percent npcPercent"},
    [EFFECT_UNPROTECT] = {"ticks"},
};

static bool has_any(const json_t *object, const char *keys)
{
    char key[SYMBOL_NAME_MAX];
    while (words_next(&keys, key))
        if (json_object_get(object, key))
            return true;
    return false;
}

/* "a b c" as "a, b, c". */
static const char *listed(loader *l, const char *words)
{
    buffer text = {0};
    char word[SYMBOL_NAME_MAX];
    while (words_next(&words, word))
        buffer_printf(&text, "%s%s", text.size ? ", " : "", word);
    const char *kept = region_copy_text(&l->own->memory, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static void check_keys(loader *l, const effect_definition *e, const json_t *written)
{
    const char *type = effect_type_names[e->type];
    for (const field *f = effect_fields; f->name; f++)
        if (f->only_for && !words_have(f->only_for, type) && json_object_get(written, f->name))
            loader_fault_in(l, f->name, "a %s effect has no use for it; it is for: %s", type,
                            listed(l, f->only_for));
    for (size_t i = 0; i < COUNT_OF(NEEDS[0]) && NEEDS[e->type][i]; i++) {
        const char *keys = NEEDS[e->type][i];
        if (!has_any(written, keys))
            loader_fault(l, "a %s effect needs %s%s", type, strchr(keys, ' ') ? "one of: " : "",
                         listed(l, keys));
    }
}

/* NULL if it can work there. */
static const char *misuse_of(const effect_definition *e, uint32_t place)
{
    bool lasts = e->type == EFFECT_REFLECT || e->type == EFFECT_PROTECT;
    bool stands = lasts && place & EFFECTS_HELD && e->ticks == 0;
    bool is_chancy = e->chance != CHANCE_CERTAIN;
    if (place == EFFECTS_CONSUMED &&
        (effect_shapes_attack(e) || e->of == BASIS_DAMAGE || e->to == TO_OPPONENT))
        return "it needs an attack, and this acts only on its user";
    if (e->when == WHEN_STRUCK && !(place & EFFECTS_HELD))
        return "only gear, a prayer or an NPC can answer when it is struck";
    if (e->health_pct && e->when != WHEN_STRUCK)
        return "healthPct needs when: struck";
    if ((e->ammo || e->except_ammo) && (!(place & EFFECTS_OF_WEAPON) || stands || e->when == WHEN_STRUCK))
        return "ammo and exceptAmmo are only for the attacks of a weapon";
    if (stands && (is_chancy || e->when == WHEN_STRUCK || e->to != TO_USUAL))
        return "without ticks it always holds, so it takes no chance, when or to";
    if (is_chancy && effect_shapes_attack(e) && (e->type != EFFECT_ROLL || !(place & EFFECTS_OF_ATTACK)))
        return "of roll, hits and area, only the roll of a weapon, ammunition, spell or NPC can have a "
               "chance";
    if (e->type == EFFECT_ROLL && e->percent && e->of < BASIS_SKILL)
        return "a roll's percent needs a skill in `of`";
    if (e->most && e->least > e->most)
        return "least is above most";
    if ((words_have(NEEDS[e->type][0], "stats") && !e->stats) || (e->type == EFFECT_PROTECT && !e->from))
        return "its list needs at least one entry";
    if (e->type == EFFECT_PROTECT && e->percent > 100)
        return "it cannot stop more than 100 percent";
    if (!stands && e->ticks == 0 &&
        (e->type == EFFECT_PROTECT || e->type == EFFECT_FREEZE || e->type == EFFECT_UNPROTECT))
        return "it needs ticks, of at least 1";
    if (e->type == EFFECT_BOOST && e->stats >> SKILL_PRAYER & 1U)
        return "prayer points cannot go above the level; use restore";
    return NULL;
}

void check_effects(loader *l, const char *path, effect_list effects, const json_t *written, uint32_t place)
{
    if (loader_entry_is_faulty(l))
        return;
    size_t outside = path_enter(l, path);
    uint32_t chancy_rolls = 0;
    for (uint32_t i = 0; i < effects.count; i++) {
        const effect_definition *e = &effects.items[i];
        size_t mark = path_enter_index(l, i);
        check_keys(l, e, json_array_get(written, i));
        const char *misuse = misuse_of(e, place);
        if (misuse && !loader_entry_is_faulty(l))
            loader_fault(l, "%s", misuse);
        if (e->type == EFFECT_ROLL && e->chance != CHANCE_CERTAIN && ++chancy_rolls > 1)
            loader_fault(l, "a list can have only one roll with a chance");
        path_leave(l, mark);
    }
    path_leave(l, outside);
}

static uint32_t place_of_item(const item_definition *item)
{
    if (item->slot == SLOT_WEAPON)
        return EFFECTS_HELD | EFFECTS_OF_ATTACK | EFFECTS_OF_WEAPON;
    if (item->slot == SLOT_ARROWS)
        return EFFECTS_OF_ATTACK;
    return item->slot == SLOT_NONE ? EFFECTS_CONSUMED : EFFECTS_HELD;
}

void check_item_effects(loader *l, const item_definition *item, const json_t *written)
{
    const json_t *special = json_object_get(written, "special");
    check_effects(l, "effects", item->effects, json_object_get(written, "effects"), place_of_item(item));
    check_effects(l, "special.effects", item->weapon.special.effects, json_object_get(special, "effects"),
                  EFFECTS_OF_ATTACK | EFFECTS_OF_WEAPON);
    if (loader_entry_is_faulty(l))
        return;
    if (special && item->slot != SLOT_WEAPON)
        loader_fault_in(l, "special", "only a weapon can have one");
    else if (special && !item->weapon.special.energy)
        loader_fault_in(l, "special.energy", "missing; a special attack needs its cost");
    if (item->effects.count && item->heal > 0 && item->slot != SLOT_NONE)
        loader_fault_in(l, "effects", "it is both food and gear, so nothing says when they act");
    if (item->combo_food && item->heal <= 0)
        loader_fault_in(l, "comboFood", "only food can be that; give it a healAmount");
    if (item->leaves && !item_is_potion(item))
        loader_fault_in(l, "leaves",
                        "only a potion can leave something: it has effects, and is neither food nor gear");
    else if (item->leaves && (item->stackable || content_item(l->content, item->leaves)->stackable))
        loader_fault_in(l, "leaves", "what is left takes the potion's slot, so neither may be stackable");
}

void check_spell_effects(loader *l, const spell_definition *spell, const json_t *written)
{
    check_effects(l, "effects", spell->effects, json_object_get(written, "effects"),
                  spell->on_self ? EFFECTS_CONSUMED : EFFECTS_OF_ATTACK);
    if (!spell->on_self && !json_object_get(written, "baseMaxHit"))
        loader_fault_in(l, "baseMaxHit", "missing; a spell needs one unless it is onSelf");
    if (!spell->on_self && spell->cooldown_ticks)
        loader_fault_in(l, "cooldownTicks", "only an onSelf spell has one; an attack has attackSpeed");
}
