/* Rewrites what other projects write in another shape than ours, before an entry is checked. A key that only
 * has another name needs nothing here: it is an alias in its field's table. */
#include "content/loader/loader.h"

#include "base/text.h"

static bool is_named(const json_t *value, const char *name)
{
    return json_is_string(value) && term_same(json_string_value(value), name);
}

static json_t *member_named(json_t *object, const char *name)
{
    return member_for(object, &(field){.name = name});
}

/* NPCs */

/* Takes the reference to `value`, which may be NULL. */
static void add_to_combat(loader *l, json_t *combat, const char *key, json_t *value)
{
    if (value && member_named(combat, key)) {
        loader_fault_in(l, "combat", "%s is given twice, in two places", key);
        json_decref(value);
    } else if (value) {
        json_object_set_new(combat, key, value);
    }
}

/* aggression: {type: level_gated, maxLevel: 10} */
static void flatten_aggression(loader *l, json_t *combat)
{
    if (!json_is_object(member_named(combat, "aggression")))
        return;
    json_t *written = take_member(combat, "aggression");
    if (!member_named(written, "type"))
        loader_fault_in(l, "combat.aggression.type", "missing; expected a kind of aggression");
    const char *key;
    json_t *member;
    json_object_foreach (written, key, member)
        add_to_combat(l, combat, term_same(key, "type") ? "aggression" : key, json_incref(member));
    json_decref(written);
}

/* A predator hunts anyone who comes within its aggro range. */
static void apply_plugin(loader *l, json_t *combat)
{
    json_t *plugin = take_member(combat, "plugin_id");
    if (!plugin || json_is_null(plugin))
        return;
    json_t *stated = member_named(combat, "aggression");
    if (!is_named(plugin, "predator_fsm"))
        loader_fault_in(l, "plugin_id", "expected predator_fsm, the only one that this game has");
    else if (stated ? is_named(stated, "passive") : json_is_false(member_named(combat, "aggressive")))
        loader_note(l, "is a predator_fsm, but also says that it is not aggressive, so it does not hunt");
    else if (!stated)
        json_object_set_new(combat, "aggression", json_string("always_aggressive"));
    json_decref(plugin);
}

static void respell_npc(loader *l, json_t *npc)
{
    json_t *written = member_named(npc, "combat");
    if (written && !json_is_object(written) && !json_is_null(written))
        return;
    json_t *combat = json_is_object(written) ? json_copy(written) : json_object();
    json_decref(take_member(npc, "combat"));
    char key[SYMBOL_NAME_MAX];
    for (const char *keys = "aggression plugin_id aggro_radius_m leash_radius_m"; words_next(&keys, key);)
        add_to_combat(l, combat, key, take_member(npc, key));
    flatten_aggression(l, combat);
    apply_plugin(l, combat);
    if (json_object_size(combat))
        json_object_set(npc, "combat", combat);
    json_decref(combat);
}

/* ElizaOS characters */

/* Sets `key` to as many whole lines as a field of prose holds. */
static void join_lines(loader *l, json_t *agent, const char *key, json_t *lines, const char *separator)
{
    buffer text = {0};
    size_t count = json_array_size(lines);
    for (size_t i = 0; i < count; i++) {
        const char *line = json_string_value(json_array_get(lines, i));
        if (!line) {
            loader_fault_in(l, key, "expected a list of texts, but item %zu is not one", i + 1);
            break;
        }
        size_t characters = text_count_characters(buffer_text(&text)) + text_count_characters(line);
        if (i && characters + strlen(separator) > PROSE_MAX_CHARACTERS) {
            loader_note(l, "%s: only the first %zu of its %zu lines fit in %d characters", key, i, count,
                        PROSE_MAX_CHARACTERS);
            break;
        }
        buffer_printf(&text, "%s%s", i ? separator : "", line);
    }
    json_t *joined = json_string(buffer_text(&text));
    json_decref(take_member(agent, key));
    json_object_set_new(agent, key, joined);
    buffer_free(&text);
}

static void list_unused(buffer *list, const char *prefix, const char *key)
{
    buffer_printf(list, "%s%s%s", list->size ? ", " : "", prefix, key);
}

/* A character's bio may be one text, and it may have no style. It is then known by its other keys. */
static bool is_character(json_t *agent)
{
    static const field OWN_KEYS = {.name = "plugins",
                                   .aliases =
                                       "adjectives clients knowledge lore messageExamples modelProvider "
                                       "postExamples secrets settings system topics username"};
    return json_is_array(member_named(agent, "bio")) || json_is_object(member_named(agent, "style")) ||
           member_for(agent, &OWN_KEYS);
}

/* A character has many more keys than an agent, and they differ from one ElizaOS release to the next. Some
 * hold secrets, which must not reach the public bundle. */
static void respell_character(loader *l, json_t *agent)
{
    if (!is_character(agent))
        return;
    json_t *bio = member_named(agent, "bio");
    json_t *style = member_named(agent, "style");
    if (json_is_array(bio))
        join_lines(l, agent, "bio", bio, " ");

    buffer unused = {0};
    const char *key;
    json_t *member;
    if (json_is_object(style)) {
        json_object_foreach (style, key, member)
            if (!term_same(key, "all"))
                list_unused(&unused, "style.", key);
        json_t *all = member_named(style, "all");
        if (all && !json_is_array(all))
            loader_fault_in(l, "style.all", "expected a list of texts");
        join_lines(l, agent, "style", all, "; ");
    }
    void *next;
    json_object_foreach_safe (agent, next, key, member) {
        if (key_is_comment(key) || field_called(agent_fields, key))
            continue;
        list_unused(&unused, "", key);
        json_object_del(agent, key);
    }
    if (unused.size)
        loader_note(l, "an ElizaOS character, of which these are not used: %s", buffer_text(&unused));
    buffer_free(&unused);
}

/* Hyperscape's later manifests */

static void respell_slot(loader *l, json_t *item)
{
    if (!is_named(member_named(item, "equipSlot"), TWO_HANDED_SLOT))
        return;
    json_decref(take_member(item, "equipSlot"));
    json_object_set_new(item, "equipSlot", json_string("weapon"));
    const json_t *stated = member_for(item, field_called(item_fields, "twoHanded"));
    if (!stated || json_is_null(stated))
        json_object_set_new(item, "twoHanded", json_true());
    else if (json_is_false(stated))
        loader_note(l, "equipSlot: " TWO_HANDED_SLOT " has no effect beside twoHanded: false");
}

static bool has_member(json_t *object, const char *name)
{
    const json_t *member = member_named(object, name);
    return member && !json_is_null(member);
}

/* In schema 2 an arena has the edges of its floor, so 340 to 360 is 20 tiles. */
static void respell_arena(loader *l, json_t *arena)
{
    json_t *written = take_member(arena, "bounds");
    if (!written || json_is_null(written))
        return;
    size_t mark = path_enter(l, "bounds");
    json_t *edges = normalize(l, &(field){BOUNDS}, written);
    rect floor = bounds_in(edges);
    floor.max_x--;
    floor.max_z--;
    tile centre = rect_centre(floor);
    if (json_is_object(edges) && json_object_size(edges) < 4)
        loader_fault(l, "expected minX, minZ, maxX and maxZ");
    if (has_member(arena, "size"))
        loader_note(l, "have no effect beside size");
    else
        json_object_set_new(arena, "size",
                            json_pack("[ii]", floor.max_x - floor.min_x + 1, floor.max_z - floor.min_z + 1));
    json_t *stated =
        has_member(arena, "center") ? normalize(l, &(field){POSITION}, member_named(arena, "center")) : NULL;
    json_t *middle = json_pack("{si si}", "x", centre.x, "z", centre.z);
    if (!stated)
        json_object_set(arena, "center", middle);
    else if (!json_equal(stated, middle))
        loader_note(l, "give only the size, since their middle, (%d, %d), is not the center", centre.x,
                    centre.z);
    path_leave(l, mark);
    json_decref(middle);
    json_decref(stated);
    json_decref(edges);
    json_decref(written);
}

void respell_entry(loader *l, json_t *written)
{
    if (l->section == SECTION_NPCS)
        respell_npc(l, written);
    else if (l->section == SECTION_AGENTS)
        respell_character(l, written);
    else if (l->section == SECTION_ITEMS)
        respell_slot(l, written);
    else if (l->section == SECTION_ARENAS)
        respell_arena(l, written);
}

/* Two keys for one thing */

static bool is_given(const json_t *object, const char *key)
{
    return json_object_get(object, key) != NULL;
}

void note_contradictions(loader *l, const json_t *entry)
{
    if (l->section != SECTION_NPCS)
        return;
    const json_t *combat = json_object_get(entry, "combat");
    const json_t *aggressive = json_object_get(combat, "aggressive");
    const char *aggression = text_at(combat, "aggression");
    if (json_is_boolean(aggressive) && *aggression &&
        json_is_true(aggressive) == (strcmp(aggression, "passive") == 0))
        loader_note(l, "combat.aggressive: has no effect beside aggression: %s; remove one of them",
                    aggression);
    if (is_given(combat, "maxLevel") && *aggression && strcmp(aggression, "level_gated") != 0)
        loader_note(l, "combat.maxLevel: has no effect unless aggression is level_gated");
    if (is_given(combat, "respawnTicks") && is_given(combat, "respawnTime"))
        loader_note(l, "combat.respawnTicks: has no effect beside respawnTime; remove one of them");

    const json_t *movement = json_object_get(entry, "movement");
    if (strcmp(text_at(movement, "type"), "stationary") == 0 &&
        json_integer_value(json_object_get(movement, "wanderRadius")) > 0)
        loader_note(l, "movement.wanderRadius: has no effect beside type: stationary");
}
