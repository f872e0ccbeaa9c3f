/* Checks that each effect has the keys that its type takes, and can work where it is named. */
#include "content/loader/loader.h"

#define SIZE "amount percent of "
#define OCCASION "to when healthPct"

/* Of each group in `needs`, an effect must have at least one key. */
static const struct {
    const char *takes, *needs[2];
} KEYS[EFFECT_TYPE_COUNT] = {
    [EFFECT_ROLL] = {SIZE "accuracy damage against alwaysHits least most ammoLevelBonus",
                     {"amount percent accuracy damage against alwaysHits least most ammoLevelBonus"}},
    [EFFECT_HITS] = {"count cascade", {"count"}},
    [EFFECT_AREA] = {"radius targets", {"radius", "targets"}},
    [EFFECT_BOOST] = {SIZE "stats " OCCASION, {"stats", "amount percent"}},
    [EFFECT_DRAIN] = {SIZE "stats " OCCASION, {"stats", "amount percent"}},
    [EFFECT_RESTORE] = {SIZE "stats " OCCASION, {"stats", "amount percent"}},
    [EFFECT_HEAL] = {SIZE OCCASION, {"amount percent"}},
    [EFFECT_FREEZE] = {"ticks " OCCASION, {"ticks"}},
    [EFFECT_POISON] = {"amount " OCCASION, {"amount"}},
    [EFFECT_VENOM] = {OCCASION},
    [EFFECT_CURE] = {"ticks " OCCASION},
    [EFFECT_REFLECT] = {"amount percent ticks " OCCASION, {"amount percent"}},
    [EFFECT_PROTECT] = {"from percent npcPercent ticks " OCCASION, {"from", "percent npcPercent"}},
    [EFFECT_UNPROTECT] = {"ticks " OCCASION, {"ticks"}},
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

static void check_keys(loader *l, const effect_definition *e, json_t *written)
{
    const char *type = effect_type_names[e->type];
    const char *key;
    json_t *value;
    json_object_foreach(written, key, value)
    {
        if (!words_have("type chance ammo exceptAmmo", key) && !words_have(KEYS[e->type].takes, key))
            loader_fault_in(l, key, "a %s effect has no use for it; it takes: %s", type,
                            listed(l, KEYS[e->type].takes));
    }
    for (size_t i = 0; i < COUNT_OF(KEYS[0].needs) && KEYS[e->type].needs[i]; i++)
        if (!has_any(written, KEYS[e->type].needs[i]))
            loader_fault(l, "a %s effect needs %s%s", type,
                         strchr(KEYS[e->type].needs[i], ' ') ? "one of: " : "",
                         listed(l, KEYS[e->type].needs[i]));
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
    if ((words_have(KEYS[e->type].takes, "stats") && !e->stats) || (e->type == EFFECT_PROTECT && !e->from))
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
