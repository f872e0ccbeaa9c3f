/* Notes on sound content that will not do what it seems to say. Each of these loaded in release 0.1.0, so
 * none may be a fault or change its meaning. */
#include "content/loader/loader.h"

#include "base/text.h"

static const char *name_of(const loader *l, symbol id)
{
    return symbols_name(l->content->symbols, id);
}

/* Points findings at the entry, and gives it as it was written. */
static const json_t *visit(loader *l, section_id which, symbol id)
{
    loader_visit(l, which, name_of(l, id));
    return json_object_get(l->own->source.of[which], l->id);
}

static void note_each_given(loader *l, const json_t *written, const char *keys, const char *message)
{
    char key[SYMBOL_NAME_MAX];
    while (words_next(&keys, key)) {
        const json_t *value = json_object_get(written, key);
        if (value && !json_is_false(value) && !(json_is_number(value) && json_number_value(value) == 0))
            loader_note_in(l, key, "%s", message);
    }
}

static void lint_reach(loader *l, const char *name, attack_type attack, int32_t reach)
{
    int32_t most = l->content->rules.attacks[attack].max_reach;
    if (reach > most)
        loader_note_in(l, name, "is %d in play, not %d: that is attacks.%s.maxReach in the rules", most,
                       reach, attack_type_names[attack]);
}

static void lint_weapon(loader *l, const item_definition *item, const json_t *written)
{
    if (strcmp(text_at(written, "attackType"), "magic") == 0)
        loader_note_in(
            l, "attackType",
            "magic has no effect%s: without a spell it is a %s weapon with an attackRange of %d. A spell "
            "makes an attack magic, at the spell's attackRange",
            json_object_get(written, "attackRange") ? ", nor has the attackRange beside it" : "",
            attack_type_names[item->weapon.attack], item->weapon.reach);
    lint_reach(l, "attackRange", item->weapon.attack, item->weapon.reach);
}

static bool is_known_tier(const loader *l, const char *tier)
{
    const char *kind;
    json_t *tiers;
    json_object_foreach (json_object_get(l->own->source.of[SECTION_TIERS], ""), kind, tiers) {
        if (json_object_get(tiers, tier))
            return true;
    }
    return false;
}

static void lint_item(loader *l, const item_definition *item)
{
    const json_t *written = visit(l, SECTION_ITEMS, item->id);
    const char *tier = text_at(written, "tier");
    if (item->slot == SLOT_WEAPON)
        lint_weapon(l, item, written);
    else
        note_each_given(
            l, written, "attackSpeed attackRange minRange aggroModifier twoHanded providesInfinite",
            "has no effect, since the item is no weapon; a weapon has a weaponType or equipSlot: weapon");
    if (item->slot == SLOT_NONE && memcmp(&item->bonuses, &(bonus_set){0}, sizeof item->bonuses) != 0)
        loader_note_in(l, "bonuses", "have no effect, since the item has no equipSlot");
    if (item->slot < SLOT_ARROWS && *tier && !json_object_get(written, "requirements") &&
        !is_known_tier(l, tier))
        loader_note_in(l, "tier", "tier-requirements has no %s, so anyone can wear it", tier);
    if (item->heal > l->content->rules.food.max_heal)
        loader_note_in(l, "healAmount", "is %d in play: that is food.maxHeal in the rules",
                       l->content->rules.food.max_heal);
}

static void lint_prayer(loader *l, const prayer_definition *prayer)
{
    const json_t *conflicts = json_object_get(visit(l, SECTION_PRAYERS, prayer->id), "conflicts");
    buffer unknown = {0};
    for (size_t i = 0; i < json_array_size(conflicts); i++) {
        const char *other = json_string_value(json_array_get(conflicts, i));
        if (!json_object_get(l->own->source.of[SECTION_PRAYERS], other))
            buffer_printf(&unknown, "%s%s", unknown.size ? ", " : "", other);
    }
    if (unknown.size)
        loader_note_in(l, "conflicts", "these are no prayers, and have no effect: %s", buffer_text(&unknown));
    buffer_free(&unknown);
}

static void lint_store(loader *l, const shop_definition *store)
{
    const json_t *wares = json_object_get(visit(l, SECTION_STORES, store->id), "items");
    for (size_t i = 0; i < json_array_size(wares); i++) {
        const json_t *ware = json_array_get(wares, i);
        if (json_object_get(ware, "restockTicks") && json_object_get(ware, "restockTime"))
            loader_note_in(l, "items", "the restockTicks of %s have no effect beside restockTime",
                           text_at(ware, "itemId"));
    }
}

static void lint_services(loader *l, const json_t *services)
{
    const json_t *types = json_object_get(services, "types");
    for (size_t i = 0; i < json_array_size(types) && !json_is_false(json_object_get(services, "enabled"));
         i++) {
        const char *type = json_string_value(json_array_get(types, i));
        if (strcmp(type, "teleport") == 0)
            loader_note_in(l, "services",
                           "teleport has no effect; give a response in its dialogue teleport: [x, z]");
        else if (!words_have("bank store", type))
            loader_note_in(l, "services", "%s has no effect; only bank and store have one", type);
    }
}

static void lint_npc(loader *l, const npc_definition *npc)
{
    const json_t *written = visit(l, SECTION_NPCS, npc->id);
    text_suggestion near = {.wanted = text_at(written, "category")};
    text_suggest(&near, "boss");
    if (near.best && strcmp(near.wanted, near.best) != 0)
        loader_note_in(l, "category", "only boss has an effect, and this is \"%s\"", near.wanted);
    lint_services(l, json_object_get(written, "services"));
    vector_each (drop, &npc->drops)
        if (!drop->chance)
            loader_note_in(l, "drops", "%s never drops: its chance is 0, to the nearest millionth",
                           name_of(l, drop->item));
    if (npc->spell && npc->attack != ATTACK_MAGIC)
        loader_note_in(l, "combat.spellId", "has no effect without attackType: magic");
    if (npc->arrow && npc->attack != ATTACK_RANGED)
        loader_note_in(l, "combat.arrowId", "has no effect without attackType: ranged");
}

static bool is_reached(const content *c, rect bounds)
{
    rect_each (t, bounds)
        if (flood_has(&c->from_spawn, t))
            return true;
    return false;
}

static bool has_footing(const content *c, rect bounds)
{
    rect_each (t, bounds)
        if (grid_is_walkable(c->grid, t) && !content_arena_at(c, t))
            return true;
    return false;
}

static void lint_land(loader *l, section_id which, const char *id, const json_t *entry)
{
    rect bounds = bounds_in(json_object_get(entry, "bounds"));
    loader_visit(l, which, id);
    if (!is_reached(l->content, bounds) && has_footing(l->content, bounds))
        loader_note(l, "is an island: no route, portal or teleport leads there from the starter's spawn");
}

/* Fighters are put down there after a duel, from wherever they were. */
static void lint_hall(loader *l, section_id which, const tile *spawns, size_t count)
{
    const content *c = l->content;
    loader_visit(l, which, "");
    for (size_t i = 0; i < count; i++)
        if (!flood_has(&c->to_spawn, spawns[i])) {
            loader_note(
                l,
                "is an island: fighters who arrive at (%d, %d) are stranded, with no route, portal or "
                "teleport to the starter's spawn. Join it to the world with an area, or move it",
                spawns[i].x, spawns[i].z);
            return;
        }
}

void lint(loader *l)
{
    const content *c = l->content;
    vector_each (item, &c->items)
        lint_item(l, item);
    vector_each (spell, &c->spells) {
        visit(l, SECTION_SPELLS, spell->id);
        lint_reach(l, "attackRange", ATTACK_MAGIC, spell->reach);
    }
    vector_each (prayer, &c->prayers)
        lint_prayer(l, prayer);
    vector_each (store, &c->stores)
        lint_store(l, store);
    vector_each (npc, &c->npcs)
        lint_npc(l, npc);
    for (section_id which = SECTION_MAPS; which <= SECTION_AREAS; which++) {
        const char *id;
        json_t *entry;
        json_object_foreach (l->resolved.of[which], id, entry)
            lint_land(l, which, id, entry);
    }
    lint_hall(l, SECTION_LOBBY, (tile[]){c->lobby.spawn, c->lobby.winner_spawn, c->lobby.loser_spawn}, 3);
    lint_hall(l, SECTION_HOSPITAL, &c->hospital.spawn, 1);
}
