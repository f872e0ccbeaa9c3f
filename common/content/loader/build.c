/* Binds the rules and the definitions, links them, and checks what takes more than one field to see. */
#include "content/loader/loader.h"

#include "base/text.h"

#include <strings.h>

#define ASSIGN_LIST(list, bound) ((list).items = (bound).items, (list).count = (bound).count)

/* Grows the table by doubling. Lookups work on the sections that are already built. */
static content_meaning *meaning_for(loader *l, symbol id)
{
    content *c = l->content;
    if (id == SYMBOL_NONE)
        return region_new(&l->own->memory, 1, sizeof(content_meaning));
    if (id >= c->meanings.count) {
        content_meaning *grown = region_new(&l->own->memory, 2 * (size_t)id, sizeof *grown);
        memcpy(grown, c->meanings.items, c->meanings.count * sizeof *grown);
        c->meanings.items = grown;
        c->meanings.count = 2U * id;
    }
    return (content_meaning *)&c->meanings.items[id];
}

static void check_order(loader *l, const char *name, int32_t least, int32_t most)
{
    if (most < least)
        loader_fault_in(l, name, "expected at least %d, the minimum beside it, but found %d", least, most);
}

static void check_styles(loader *l, attack_type attack, bonus_type bonus, uint32_t styles, combat_style usual)
{
    static const uint32_t POSSIBLE[ATTACK_TYPE_COUNT] = {
        [ATTACK_MELEE] =
            1U << STYLE_ACCURATE | 1U << STYLE_AGGRESSIVE | 1U << STYLE_DEFENSIVE | 1U << STYLE_CONTROLLED,
        [ATTACK_RANGED] = 1U << STYLE_ACCURATE | 1U << STYLE_RAPID | 1U << STYLE_LONGRANGE,
    };
    if (loader_entry_is_faulty(l))
        return;
    if (attack == ATTACK_MAGIC)
        loader_fault_in(l, "attackType", "expected melee or ranged: only a spell makes an attack magic");
    else if (styles & ~POSSIBLE[attack])
        loader_fault_in(l, "styles", "has one that %s weapons lack", attack_type_names[attack]);
    else if (!(styles & 1U << usual))
        loader_fault_in(l, "defaultStyle", "%s is not among its styles", combat_style_names[usual]);
    else if (attack == ATTACK_RANGED ? bonus != BONUS_RANGED : bonus > BONUS_CRUSH)
        loader_fault_in(l, "attackStyle", "%s does not suit a %s weapon", bonus_type_names[bonus],
                        attack_type_names[attack]);
}

static void build_rules(loader *l)
{
    content *c = l->content;
    game_rules *r = &c->rules;
    json_t *tree = bind_single(l, SECTION_RULES, r);
    r->rolls = r->sets[r->set];
    c->coins = symbols_add(c->symbols, text_at(json_object_get(tree, "items"), "currency"));
    check_order(l, "npcs.wanderPauseMaxTicks", r->npcs.wander_pause_min_ticks,
                r->npcs.wander_pause_max_ticks);
    check_order(l, "talk.ambientMaxTicks", r->talk.ambient_min_ticks, r->talk.ambient_max_ticks);
    check_order(l, "talk.planMaxEatPct", r->talk.plan_min_eat_pct, r->talk.plan_max_eat_pct);
    for (uint32_t i = 0; i < r->skills.level_xp.count && !loader_entry_is_faulty(l); i++) {
        const int32_t *xp = &r->skills.level_xp.items[i];
        if (i == 0 ? *xp != 0 : *xp <= xp[-1] || *xp > r->skills.max_xp)
            loader_fault_in(l, "skills.levelXp",
                            "must start at 0, rise, and stay within maxXp; level %u does not", i + 1);
    }
    for (size_t i = 0; tree && i < WEAPON_TYPE_COUNT && !l->unreadable[SECTION_RULES]; i++) {
        size_t mark = path_enter(l, "weapons");
        path_enter(l, weapon_type_names[i]);
        check_styles(l, r->weapons[i].attack, r->weapons[i].bonus, r->weapons[i].styles,
                     r->weapons[i].default_style);
        path_leave(l, mark);
    }
    /* Without sound rules, every default that comes from them would look like a fault of its own. */
    l->unreadable[SECTION_RULES] |= loader_entry_is_faulty(l);

    const weapon_rules *hands = &r->weapons[WEAPON_UNARMED];
    c->unknown_item = (item_definition){.name = "Unknown item", .stackable = true, .slot = SLOT_NONE};
    c->bare_hands = (item_definition){
        .name = "Bare hands",
        .slot = SLOT_WEAPON,
        .weapon = {.attack = hands->attack,
                   .bonus = hands->bonus,
                   .styles = hands->styles,
                   .default_style = hands->default_style,
                   .speed_ticks = hands->speed_ticks,
                   .reach = hands->reach,
                   .aggro_modifier_pct = 100},
    };
}

static void build_items(loader *l)
{
    bound_section bound = bind_section(l, SECTION_ITEMS, sizeof(item_definition), 0);
    ASSIGN_LIST(l->content->items, bound);
    for (uint32_t i = 0; i < bound.count; i++) {
        const item_definition *item = &l->content->items.items[i];
        const weapon_definition *weapon = &item->weapon;
        meaning_for(l, item->id)->item = item;
        loader_visit(l, SECTION_ITEMS, bound.ids[i]);
        if (item->id == l->content->coins && !item->stackable)
            loader_fault_in(l, "stackable", "expected true, since it is the currency");
        if (item->slot != SLOT_WEAPON || l->unreadable[SECTION_RULES])
            continue;
        check_styles(l, weapon->attack, weapon->bonus, weapon->styles, weapon->default_style);
        if (weapon->min_range > weapon->reach && !loader_entry_is_faulty(l))
            loader_fault_in(l, "minRange", "expected at most its attackRange, %d, but found %d",
                            weapon->reach, weapon->min_range);
    }
    for (uint32_t i = 0; i < bound.count; i++) {
        loader_visit(l, SECTION_ITEMS, bound.ids[i]);
        check_item_effects(l, &l->content->items.items[i], bound.entries[i]);
    }
}

static void build_spells(loader *l)
{
    bound_section bound = bind_section(l, SECTION_SPELLS, sizeof(spell_definition), 0);
    ASSIGN_LIST(l->content->spells, bound);
    for (uint32_t i = 0; i < bound.count; i++) {
        const spell_definition *spell = &l->content->spells.items[i];
        meaning_for(l, spell->id)->spell = spell;
        loader_visit(l, SECTION_SPELLS, bound.ids[i]);
        check_spell_effects(l, spell, bound.entries[i]);
        vector_each (rune, &spell->runes)
            for (const item_amount *earlier = spell->runes.items; earlier < rune; earlier++)
                if (rune->item && earlier->item == rune->item)
                    loader_fault_in(l, "runes", "lists %s twice",
                                    symbols_name(l->content->symbols, rune->item));
    }
}

/* The game needs no struct for one, since the weapons and spells that name it take its figures. */
static void build_abilities(loader *l)
{
    json_t *used = json_object();
    for (section_id which = SECTION_ITEMS; which <= SECTION_SPELLS; which++) {
        const char *id;
        json_t *user;
        json_object_foreach (l->resolved.of[which], id, user)
            if (json_object_get(user, "attackRange"))
                json_object_set_new(used, text_at(user, "ability"), json_true());
    }
    bound_section bound = bind_section(l, SECTION_ABILITIES, 1, 0);
    for (uint32_t i = 0; i < bound.count; i++) {
        loader_visit(l, SECTION_ABILITIES, bound.ids[i]);
        if (!json_object_get(used, bound.ids[i]))
            loader_note(l, "has no effect until a weapon or a spell says ability: %s", bound.ids[i]);
    }
    json_decref(used);
}

static bool names_conflict(const json_t *prayer, const char *id)
{
    const json_t *conflicts = json_object_get(prayer, "conflicts");
    for (size_t i = 0; i < json_array_size(conflicts); i++) {
        const char *named = json_string_value(json_array_get(conflicts, i));
        if (named && strcmp(named, id) == 0)
            return true;
    }
    return false;
}

static void build_prayers(loader *l)
{
    bound_section bound = bind_section(l, SECTION_PRAYERS, sizeof(prayer_definition), 0);
    prayer_definition *prayers = bound.items;
    ASSIGN_LIST(l->content->prayers, bound);
    for (uint32_t i = 0; i < bound.count; i++) {
        prayers[i].index = i;
        meaning_for(l, prayers[i].id)->prayer = &prayers[i];
        for (prayer_boost boost = 0; boost < BOOST_COUNT; boost++)
            if (prayers[i].multiplier_pct[boost] > 100)
                l->content->prayers_raising[boost] |= PRAYER_BIT(i);
        loader_visit(l, SECTION_PRAYERS, bound.ids[i]);
        check_effects(l, "effects", prayers[i].effects, json_object_get(bound.entries[i], "effects"),
                      EFFECTS_HELD);
        for (uint32_t other = 0; other < bound.count; other++) {
            bool both_overhead = prayers[i].overhead && prayers[other].overhead;
            if (other != i && (both_overhead || names_conflict(bound.entries[i], bound.ids[other]))) {
                prayers[i].conflicts |= PRAYER_BIT(other);
                prayers[other].conflicts |= PRAYER_BIT(i);
            }
        }
    }
}

static void build_stores(loader *l)
{
    content *c = l->content;
    bound_section bound = bind_section(l, SECTION_STORES, sizeof(shop_definition), 0);
    ASSIGN_LIST(c->stores, bound);
    int64_t best_pct = 0;
    vector_each (store, &c->stores)
        best_pct = GREATER(best_pct, store->buys ? store->buy_pct : 0);
    for (uint32_t i = 0; i < bound.count; i++) {
        const shop_definition *store = &c->stores.items[i];
        meaning_for(l, store->id)->store = store;
        loader_visit(l, SECTION_STORES, bound.ids[i]);
        vector_each (offer, &store->offers) {
            const char *name = symbols_name(c->symbols, offer->item);
            int64_t paid = content_item(c, offer->item)->value * best_pct / 100;
            if (paid > offer->price && !loader_entry_is_faulty(l))
                loader_note(
                    l, "sells %s for %d, and a store buys it for %d: players can make coins from nothing",
                    name, offer->price, (int)paid);
            for (const shop_ware *earlier = store->offers.items; earlier < offer; earlier++)
                if (offer->item && earlier->item == offer->item)
                    loader_fault_in(l, "items", "lists %s twice", name);
        }
    }
}

static int32_t find_node(loader *l, const npc_definition *npc, const char *name, const char *id)
{
    if (!*id)
        return -1;
    for (uint32_t i = 0; i < npc->dialogue.count; i++)
        if (strcmp(npc->dialogue.items[i].id, id) == 0)
            return (int32_t)i;
    text_suggestion near = {.wanted = id};
    if (loader_may_suggest(l, npc->dialogue.count))
        vector_each (node, &npc->dialogue)
            text_suggest(&near, node->id);
    if (near.best)
        loader_fault_in(l, name, "no node has the id \"%s\"; did you mean \"%s\"?", id, near.best);
    else
        loader_fault_in(l, name, "no node has the id \"%s\"", id);
    return -1;
}

static void link_dialogue(loader *l, npc_definition *npc, const json_t *dialogue)
{
    int32_t entry = find_node(l, npc, "dialogue.entryNodeId", text_at(dialogue, "entryNodeId"));
    npc->dialogue_entry = GREATER(entry, 0);
    for (uint32_t i = 0; i < npc->dialogue.count; i++) {
        const dialogue_node *node = &npc->dialogue.items[i];
        json_t *responses =
            json_object_get(json_array_get(json_object_get(dialogue, "nodes"), i), "responses");
        size_t outside = path_enter(l, "dialogue.nodes");
        path_enter_index(l, i);
        if (*node->id && find_node(l, npc, "id", node->id) != (int32_t)i)
            loader_fault_in(l, "id", "an earlier node is also called \"%s\"", node->id);
        path_enter(l, "responses");
        for (uint32_t j = 0; j < node->responses.count; j++) {
            size_t mark = path_enter_index(l, j);
            ((dialogue_response *)node->responses.items)[j].next =
                find_node(l, npc, "nextNodeId", text_at(json_array_get(responses, j), "nextNodeId"));
            build_response(l, (dialogue_response *)&node->responses.items[j], json_array_get(responses, j));
            path_leave(l, mark);
        }
        path_leave(l, outside);
    }
}

static void check_npc_combat(loader *l, const npc_definition *npc, const json_t *combat)
{
    if (npc->attack == ATTACK_MAGIC && !json_object_get(combat, "spellId"))
        loader_fault_in(l, "combat.spellId", "missing; a magic NPC needs a spell");
    if (npc->attack == ATTACK_RANGED && !json_object_get(combat, "arrowId"))
        loader_fault_in(l, "combat.arrowId", "missing; a ranged NPC needs an arrow");
    if (content_has_item(l->content, npc->arrow) && content_item(l->content, npc->arrow)->slot != SLOT_ARROWS)
        loader_fault_in(l, "combat.arrowId", "expected ammunition, but found %s", text_at(combat, "arrowId"));
    if (npc->aggression == AGGRESSION_LEVEL_GATED && !json_object_get(combat, "maxLevel"))
        loader_fault_in(l, "combat.maxLevel", "missing; a level_gated NPC needs one");
    if (npc->attack == ATTACK_MELEE && npc->bonus > BONUS_CRUSH)
        loader_fault_in(l, "combat.attackStyle", "expected stab, slash or crush for a melee NPC");
    if (content_spell(l->content, npc->spell) && content_spell(l->content, npc->spell)->on_self)
        loader_fault_in(l, "combat.spellId", "expected an attack, but %s is onSelf",
                        text_at(combat, "spellId"));
    check_effects(l, "combat.effects", npc->effects, json_object_get(combat, "effects"),
                  EFFECTS_HELD | EFFECTS_OF_ATTACK);
}

static void build_npcs(loader *l)
{
    bound_section bound = bind_section(l, SECTION_NPCS, sizeof(npc_definition), 0);
    npc_definition *npcs = bound.items;
    ASSIGN_LIST(l->content->npcs, bound);
    for (uint32_t i = 0; i < bound.count; i++) {
        meaning_for(l, npcs[i].id)->npc = &npcs[i];
        loader_visit(l, SECTION_NPCS, bound.ids[i]);
        npcs[i].services &= SERVICE_BANK | SERVICE_STORE;
        check_npc_combat(l, &npcs[i], json_object_get(bound.entries[i], "combat"));
        link_dialogue(l, &npcs[i], json_object_get(bound.entries[i], "dialogue"));
    }
}

static void build_objects(loader *l)
{
    bound_section resources = bind_section(l, SECTION_RESOURCES, sizeof(object_definition), 0);
    bound_section stations = bind_section(l, SECTION_STATIONS, sizeof(object_definition), resources.count);
    object_definition *objects = stations.items;
    for (uint32_t i = 0; i < resources.count; i++) {
        objects[stations.count] = ((object_definition *)resources.items)[i];
        objects[stations.count++].use = OBJECT_RESOURCE;
        loader_visit(l, SECTION_RESOURCES, resources.ids[i]);
        if (json_object_get(l->own->source.of[SECTION_STATIONS], resources.ids[i]))
            loader_fault_in(l, "id", "a station has the same id");
    }
    ASSIGN_LIST(l->content->objects, stations);
    vector_each (object, &l->content->objects)
        meaning_for(l, object->id)->object = object;
}

static void build_agents(loader *l)
{
    content *c = l->content;
    bind_single(l, SECTION_TAUNTS, c->taunts);
    bound_section bound = bind_section(l, SECTION_AGENTS, sizeof(agent_definition), 0);
    agent_definition *agents = bound.items;
    ASSIGN_LIST(c->agents, bound);
    for (uint32_t i = 0; i < bound.count; i++) {
        meaning_for(l, agents[i].id)->agent = &agents[i];
        loader_visit(l, SECTION_AGENTS, bound.ids[i]);
        for (size_t pool = 0; pool < TAUNT_POOL_COUNT; pool++)
            if (!agents[i].taunts[pool].count)
                agents[i].taunts[pool] = c->taunts[pool];
        problem why;
        if (*agents[i].name && !text_check_account_name(agents[i].name, &why))
            loader_fault_in(l, "name", "%s", why.text);
        for (uint32_t other = 0; *agents[i].name && other < i; other++)
            if (strcasecmp(agents[other].name, agents[i].name) == 0)
                loader_fault_in(l, "name", "agent %s has the same name", bound.ids[other]);
    }
}

static void build_kit_sets(loader *l)
{
    bound_section bound = bind_section(l, SECTION_KIT_SETS, sizeof(kit_set_definition), 0);
    kit_set_definition *sets = bound.items;
    ASSIGN_LIST(l->content->kit_sets, bound);
    for (uint32_t i = 0; i < bound.count; i++) {
        meaning_for(l, sets[i].id)->kit_set = &sets[i];
        sets[i].names_prayers = json_object_get(bound.entries[i], "prayers") != NULL;
        sets[i].names_spells = json_object_get(bound.entries[i], "spells") != NULL;
        vector_each (role, &sets[i].roles)
            vector_each (kit, &role->kits)
                ((kit_definition *)kit)->set = sets[i].id;
    }
}

void build_definitions(loader *l)
{
    content *c = l->content;
    c->meanings.items = region_new(&l->own->memory, 1, sizeof(content_meaning));
    c->meanings.count = 1;
    build_rules(l);
    build_items(l);
    build_spells(l);
    build_abilities(l);
    build_prayers(l);
    build_stores(l);
    build_npcs(l);
    build_objects(l);
    build_agents(l);
    build_kit_sets(l);
    bind_single(l, SECTION_STARTER, &c->starter);
    if (!json_object_size(bind_single(l, SECTION_GAME, c)))
        json_object_clear(l->resolved.of[SECTION_GAME]);
}
