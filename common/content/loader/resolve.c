/* Works out each default that depends on another field or on the rules, and drops the short forms that it
 * came from. Resolving a resolved entry changes nothing, which is why a bundle loads back to itself. */
#include "content/loader/loader.h"

#include <math.h>

static bool has(const json_t *object, const char *key)
{
    return json_object_get(object, key) != NULL;
}

static int32_t number_at(const json_t *object, const char *key)
{
    return (int32_t)json_integer_value(json_object_get(object, key));
}

static bool says(const json_t *object, const char *key, const char *text)
{
    return strcmp(text_at(object, key), text) == 0;
}

/* Sets a missing member to a copy of `value`, which may be NULL. */
static void fill(json_t *object, const char *key, const json_t *value)
{
    if (value && !has(object, key))
        json_object_set_new(object, key, json_deep_copy(value));
}

static void fill_new(json_t *object, const char *key, json_t *value)
{
    if (has(object, key))
        json_decref(value);
    else
        json_object_set_new(object, key, value);
}

static void fill_number(json_t *object, const char *key, int64_t number)
{
    fill_new(object, key, json_integer(number));
}

static void fill_all(json_t *object, json_t *defaults)
{
    const char *key;
    json_t *value;
    json_object_foreach (defaults, key, value)
        fill(object, key, value);
}

static json_t *object_at(json_t *object, const char *key)
{
    fill_new(object, key, json_object());
    return json_object_get(object, key);
}

static json_t *list_at(json_t *object, const char *key)
{
    fill_new(object, key, json_array());
    return json_object_get(object, key);
}

static json_t *source_of(const loader *l, section_id which, const char *id)
{
    return json_object_get(l->own->source.of[which], id);
}

static void resolve_time(const loader *l, json_t *object, const char *ms_key, const char *ticks_key)
{
    int32_t tick_ms = l->content->rules.tick_ms;
    if (has(object, ms_key))
        json_object_set_new(object, ticks_key,
                            json_integer((number_at(object, ms_key) + tick_ms - 1) / tick_ms));
    json_object_del(object, ms_key);
}

static void resolve_bonuses(json_t *bonuses)
{
    static const struct {
        const char *plain, *each;
    } FALLBACKS[] = {
        {"attack", "attackStab attackSlash attackCrush"},
        {"defense", "defenseStab defenseSlash defenseCrush defenseRanged"},
        {"ranged", "attackRanged"},
        {"magic", "attackMagic"},
    };
    for (size_t i = 0; i < COUNT_OF(FALLBACKS); i++) {
        int32_t plain = number_at(bonuses, FALLBACKS[i].plain);
        char key[SYMBOL_NAME_MAX];
        for (const char *keys = FALLBACKS[i].each; plain && words_next(&keys, key);)
            fill_number(bonuses, key, plain);
        json_object_del(bonuses, FALLBACKS[i].plain);
    }
}

static void require(json_t *item, const char *skill, const json_t *level)
{
    if (level)
        fill(object_at(object_at(item, "requirements"), "skills"), skill, level);
}

static void resolve_tier(const loader *l, json_t *item)
{
    if (has(item, "requirements") || !has(item, "equipSlot") || says(item, "equipSlot", "arrows"))
        return;
    json_t *tiers = source_of(l, SECTION_TIERS, "");
    const char *tier = text_at(item, "tier");
    bool is_weapon = says(item, "equipSlot", "weapon");
    json_t *metal =
        json_object_get(json_object_get(tiers, says(item, "type", "tool") ? "tools" : "melee"), tier);
    if (metal) {
        const char *skill = is_weapon ? "attack" : "defense";
        require(item, skill, json_object_get(metal, skill));
        return;
    }
    json_t *levels = json_object_get(json_object_get(tiers, "ranged"), tier);
    if (!levels)
        levels = json_object_get(json_object_get(tiers, "magic"), tier);
    const char *skill;
    json_t *level;
    json_object_foreach (levels, skill, level)
        require(item, skill, level);
}

/* The ability's figures win, so that a change to it reaches an entry that was resolved before. */
static void apply_ability(loader *l, json_t *user, const char *keys)
{
    json_t *ability = source_of(l, SECTION_ABILITIES, text_at(user, "ability"));
    char key[SYMBOL_NAME_MAX];
    while (words_next(&keys, key)) {
        json_t *figure = json_object_get(ability, key);
        if (figure && has(user, key) && !json_equal(figure, json_object_get(user, key)))
            loader_note(l, "%s: its ability's %g takes its place", key, json_number_value(figure));
        if (figure)
            json_object_set(user, key, figure);
    }
}

static void resolve_weapon(loader *l, json_t *item)
{
    const char *guess = says(item, "attackType", "ranged")  ? "bow"
                        : says(item, "attackType", "magic") ? "staff"
                                                            : "sword";
    fill_new(item, "weaponType", json_string(guess));
    /* A spell makes an attack magic; the staff itself only ever hits. */
    if (says(item, "attackType", "magic")) {
        json_object_del(item, "attackType");
        json_object_del(item, "attackRange");
    }
    if (has(item, "styles"))
        fill(item, "defaultStyle", json_array_get(json_object_get(item, "styles"), 0));
    apply_ability(l, item, "attackRange minRange aggroModifier");
    json_t *types = json_object_get(source_of(l, SECTION_RULES, ""), "weapons");
    fill_all(item, json_object_get(types, text_at(item, "weaponType")));
    fill_number(item, "aggroModifier", 1);
    fill(item, "providesInfinite", json_object_get(source_of(l, SECTION_STAVES, l->id), "providesInfinite"));
    json_t *levels = json_object_get(json_object_get(item, "requirements"), "skills");
    if (says(item, "attackType", "ranged"))
        fill_number(item, "bowTier", GREATER(number_at(levels, "ranged"), 1));
}

static void resolve_item(loader *l, json_t *item)
{
    json_t *arrow = source_of(l, SECTION_ARROWS, l->id);
    if (arrow || says(item, "type", "ammunition"))
        fill_new(item, "equipSlot", json_string("arrows"));
    if (has(item, "weaponType") && !says(item, "weaponType", "unarmed"))
        fill_new(item, "equipSlot", json_string("weapon"));
    if (says(item, "equipSlot", "arrows") || says(item, "type", "currency"))
        fill(item, "stackable", json_true());
    if (arrow) {
        fill(object_at(item, "bonuses"), "rangedStrength", json_object_get(arrow, "rangedStrength"));
        fill(item, "requiredBowTier", json_object_get(arrow, "requiredBowTier"));
        require(item, "ranged", json_object_get(arrow, "requiredRangedLevel"));
    }
    fill(item, "examine", json_object_get(item, "description"));
    resolve_bonuses(json_object_get(item, "bonuses"));
    resolve_tier(l, item);
    if (says(item, "equipSlot", "weapon"))
        resolve_weapon(l, item);
}

static void resolve_spell(loader *l, json_t *spell)
{
    apply_ability(l, spell, "attackRange aggroModifier");
    fill(spell, "tier", json_object_get(spell, "id"));
    fill_number(spell, "attackSpeed", l->content->rules.combat.spell_speed_ticks);
    fill_number(spell, "attackRange", l->content->rules.combat.spell_reach);
    if (number_at(source_of(l, SECTION_ABILITIES, text_at(spell, "ability")), "minRange"))
        loader_note(l, "ability: its minRange has no effect on a spell");
}

static void resolve_store(loader *l, json_t *store)
{
    size_t i;
    json_t *offer;
    json_array_foreach (json_object_get(store, "items"), i, offer) {
        fill_number(offer, "price",
                    number_at(source_of(l, SECTION_ITEMS, text_at(offer, "itemId")), "value"));
        resolve_time(l, offer, "restockTime", "restockTicks");
    }
}

static void resolve_npc_combat(loader *l, json_t *npc)
{
    const npc_rules *defaults = &l->content->rules.npcs;
    json_t *combat = object_at(npc, "combat");
    json_t *aggressive = json_object_get(combat, "aggressive");
    fill_new(combat, "aggression", json_string(json_is_true(aggressive) ? "aggressive" : "passive"));
    json_object_del(combat, "aggressive");

    fill_number(combat, "aggroRange",
                says(npc, "category", "boss")                     ? defaults->boss_aggro_range
                : says(combat, "aggression", "always_aggressive") ? defaults->always_aggro_range
                                                                  : defaults->aggro_range);
    fill_number(combat, "leashRange", defaults->leash_range);
    int32_t derived = GREATER(defaults->derived_leash_factor * number_at(combat, "aggroRange"),
                              defaults->derived_leash_min);
    if (number_at(combat, "leashRange") == 0)
        json_object_set_new(combat, "leashRange", json_integer(derived));
    if (number_at(combat, "combatRange") == 0)
        json_object_set_new(combat, "combatRange", json_integer(defaults->reach));

    fill_new(combat, "attackType", json_string("melee"));
    if (!says(combat, "attackType", "melee"))
        json_object_set(combat, "attackStyle", json_object_get(combat, "attackType"));
    fill_new(combat, "attackStyle", json_string("crush"));
    fill_number(combat, "attackSpeedTicks", defaults->speed_ticks);
    resolve_time(l, combat, "respawnTime", "respawnTicks");
    fill_number(combat, "respawnTicks", defaults->respawn_ticks);
}

static void add_drop(loader *l, json_t *table, json_t *drop)
{
    if (!has(drop, "itemId") || json_is_false(json_object_get(drop, "enabled")))
        return;
    json_object_del(drop, "enabled");
    fill_number(drop, "minQuantity", 1);
    fill(drop, "maxQuantity", json_object_get(drop, "minQuantity"));
    if (json_is_integer(json_object_get(drop, "maxQuantity")) &&
        number_at(drop, "maxQuantity") < number_at(drop, "minQuantity"))
        loader_fault_in(l, "drops", "the maxQuantity of %s is below its minQuantity",
                        text_at(drop, "itemId"));
    json_array_append(table, drop);
}

static void resolve_drops(loader *l, json_t *drops)
{
    json_t *table = json_array();
    add_drop(l, table, json_object_get(drops, "defaultDrop"));
    char name[SYMBOL_NAME_MAX];
    for (const char *names = "always table common uncommon rare veryRare"; words_next(&names, name);) {
        size_t i;
        json_t *drop;
        json_array_foreach (json_object_get(drops, name), i, drop)
            add_drop(l, table, drop);
    }
    json_object_clear(drops);
    json_object_set_new(drops, "table", table);
}

/* A gift that costs nothing would otherwise make items without end. */
static void resolve_gifts(json_t *npc)
{
    size_t i;
    json_t *node;
    json_array_foreach (json_object_get(json_object_get(npc, "dialogue"), "nodes"), i, node) {
        size_t j;
        json_t *response;
        json_array_foreach (json_object_get(node, "responses"), j, response) {
            if (json_array_size(json_object_get(response, "give")) &&
                !json_array_size(json_object_get(response, "take")) &&
                !json_is_true(json_object_get(response, "repeatable")))
                fill(response, "once", json_object_get(npc, "id"));
        }
    }
}

static void resolve_npc(loader *l, json_t *npc)
{
    json_t *stats = object_at(npc, "stats");
    json_t *range = json_object_get(npc, "levelRange");
    fill_number(stats, "level", GREATER((number_at(range, "min") + number_at(range, "max")) / 2, 1));
    if (number_at(stats, "defenseBonus"))
        fill_number(object_at(npc, "bonuses"), "defense", number_at(stats, "defenseBonus"));
    json_object_del(stats, "defenseBonus");
    resolve_bonuses(json_object_get(npc, "bonuses"));
    resolve_npc_combat(l, npc);
    resolve_drops(l, json_object_get(npc, "drops"));
    resolve_gifts(npc);

    json_t *movement = object_at(npc, "movement");
    if (says(movement, "type", "stationary"))
        json_object_set_new(movement, "wanderRadius", json_integer(0));
    fill_number(movement, "wanderRadius", l->content->rules.npcs.wander_radius);
    if (json_is_false(json_object_get(json_object_get(npc, "services"), "enabled")))
        json_object_del(npc, "services");
}

/* The names must be equal, or a folder's objects could change size from one release to the next. But
 * `tickstone bounds` calls a file asset://models/rock.glb, which content may call asset://rock.glb or
 * rock.glb. */
static json_t *find_model(loader *l, const char *path)
{
    static const char SCHEME[] = "asset://";
    json_t *model = source_of(l, SECTION_MODELS, path);
    if (model || !*path)
        return model;
    buffer full = {0};
    buffer_printf(&full, "%smodels/%s", SCHEME,
                  path + (strncmp(path, SCHEME, strlen(SCHEME)) ? 0 : strlen(SCHEME)));
    if (source_of(l, SECTION_MODELS, buffer_text(&full)))
        loader_note(l, "its footprint does not follow its model; for that, write the model as %s",
                    buffer_text(&full));
    buffer_free(&full);
    return NULL;
}

static void resolve_object(loader *l, json_t *object)
{
    json_t *extent = json_object_get(find_model(l, text_at(object, "modelPath")), "dimensions");
    double scale = has(object, "modelScale") ? json_number_value(json_object_get(object, "modelScale")) : 1;
    json_t *footprint = object_at(object, "footprint");
    fill_number(footprint, "width", footprint_tiles(json_number_value(json_object_get(extent, "x")), scale));
    fill_number(footprint, "depth", footprint_tiles(json_number_value(json_object_get(extent, "z")), scale));
    fill(object, "solid", json_boolean(!says(object, "type", "fishing_spot")));
    if (l->section == SECTION_STATIONS && (says(object, "id", "bank") || says(object, "id", "altar")))
        fill(object, "use", json_object_get(object, "id"));
}

static void pass_kit_down(json_t *outer, json_t *inners)
{
    size_t i;
    json_t *inner;
    char key[SYMBOL_NAME_MAX];
    json_array_foreach (inners, i, inner) {
        fill_all(object_at(inner, "levels"), json_object_get(outer, "levels"));
        fill(inner, "style", json_object_get(outer, "style"));
        fill(inner, "spell", json_object_get(outer, "spell"));
        for (const char *keys = "worn carried"; words_next(&keys, key);) {
            json_t *shared = json_deep_copy(json_object_get(outer, key));
            json_array_extend(list_at(inner, key), shared);
            json_decref(shared);
        }
    }
    for (const char *keys = "levels style spell worn carried"; words_next(&keys, key);)
        json_object_del(outer, key);
}

static void resolve_kit_style(const loader *l, json_t *kit)
{
    const weapon_definition *weapon = content_weapon(l->content, SYMBOL_NONE);
    size_t i;
    json_t *worn;
    json_array_foreach (json_object_get(kit, "worn"), i, worn) {
        const item_definition *item =
            content_item(l->content, symbols_find(l->content->symbols, text_at(worn, "item")));
        if (item->slot == SLOT_WEAPON)
            weapon = &item->weapon;
    }
    fill_new(kit, "style", json_string(combat_style_names[weapon->default_style]));
}

static void resolve_kit_set(loader *l, json_t *set)
{
    fill_all(object_at(set, "levels"),
             json_object_get(json_object_get(source_of(l, SECTION_RULES, ""), "skills"), "startLevels"));
    pass_kit_down(set, json_object_get(set, "roles"));
    size_t i;
    json_t *role;
    json_array_foreach (json_object_get(set, "roles"), i, role) {
        fill_new(role, "loadouts", json_pack("[{ss}]", "id", text_at(role, "id")));
        pass_kit_down(role, json_object_get(role, "loadouts"));
        size_t j;
        json_t *kit;
        json_array_foreach (json_object_get(role, "loadouts"), j, kit)
            resolve_kit_style(l, kit);
    }
}

static void resolve_agent(loader *l, json_t *agent)
{
    fill_all(object_at(agent, "tactics"), json_object_get(source_of(l, SECTION_RULES, ""), "tactics"));
}

static void resolve_area(loader *l UNUSED, json_t *area)
{
    char key[SYMBOL_NAME_MAX];
    for (const char *keys = "stations resources"; words_next(&keys, key);) {
        size_t i;
        json_t *placement;
        json_array_foreach (json_object_get(area, key), i, placement) {
            json_array_append(list_at(placement, "positions"), json_object_get(placement, "position"));
            json_object_del(placement, "position");
        }
    }
}

static json_t *beside(const json_t *position, int32_t east)
{
    return json_pack("{sisi}", "x", number_at(position, "x") + east, "z", number_at(position, "z"));
}

static void resolve_ground(loader *l, json_t *ground)
{
    json_t *size = json_object_get(ground, "size");
    json_t *centre = json_object_get(ground, "center");
    fill(size, "depth", json_object_get(size, "width"));
    if (l->section == SECTION_ARENAS) {
        int32_t distance = l->content->rules.duels.start_distance;
        fill_new(ground, "spawnPoints",
                 json_pack("[oo]", beside(centre, -distance / 2), beside(centre, distance - distance / 2)));
        return;
    }
    fill(ground, "spawnPoint", centre);
    fill_new(ground, "winnerSpawnPoint", beside(json_object_get(ground, "spawnPoint"), -1));
    fill_new(ground, "loserSpawnPoint", beside(json_object_get(ground, "spawnPoint"), 1));
}

/* It has had its effect, and the same content should have the same hash however it was put together. */
static void resolve_game(loader *l UNUSED, json_t *game)
{
    json_object_del(game, "shippedContent");
}

void resolve_entry(loader *l, section_id which, json_t *entry)
{
    static void (*const BY_SECTION[SECTION_COUNT])(loader *, json_t *) = {
        [SECTION_ITEMS] = resolve_item,       [SECTION_SPELLS] = resolve_spell,
        [SECTION_STORES] = resolve_store,     [SECTION_NPCS] = resolve_npc,
        [SECTION_STATIONS] = resolve_object,  [SECTION_RESOURCES] = resolve_object,
        [SECTION_KIT_SETS] = resolve_kit_set, [SECTION_AGENTS] = resolve_agent,
        [SECTION_AREAS] = resolve_area,       [SECTION_ARENAS] = resolve_ground,
        [SECTION_LOBBY] = resolve_ground,     [SECTION_HOSPITAL] = resolve_ground,
        [SECTION_GAME] = resolve_game,
    };
    if (BY_SECTION[which])
        BY_SECTION[which](l, entry);
}
