/* Notes on the keys that a field table accepts and drops. Release 0.1.0 took them in silence, so they can
 * never gain a meaning: where the game has since learnt the thing, the note names the key for it. */
#include "content/loader/loader.h"

/* Heights, and what `tickstone bounds` writes for other programs. */
static const char HARMLESS[] = "y minY maxY id bounds footprint generatedAt tileSize schemaVersion";

/* Whoever writes one of these expects another fight, so each use has a note of its own. */
static const struct {
    const char *key, *advice;
} ADVICE[] = {
    {"poisonous", "write combat.effects: [{type: poison, amount: 10}]"},
    {"immuneToPoison", "no NPC is immune to poison"},
    {"magicDamage", "write magicDamagePct"},
    {"rareDropTable", "there is no shared table; list each item in drops with its chance"},
    {"rareDropTableChance", "there is no shared table; list each item in drops with its chance"},
    {"behavior", "write combat.aggression and movement"},
    {"respawnTime", "write combat.respawnTime on the NPC"},
};

/* False, 0 and empty values ask for what the game does anyway. */
static bool says_something(const json_t *value)
{
    return json_is_true(value) || json_number_value(value) != 0 || json_string_length(value) ||
           json_array_size(value) || json_object_size(value);
}

/* Hyperscape repeats the highest of the skills' levels there. */
static void note_level(loader *l, json_t *requirements, const json_t *level)
{
    double highest = 1;
    const char *skill;
    json_t *needed;
    json_object_foreach (member_for(requirements, &(field){.name = "skills"}), skill, needed)
        highest = fmax(highest, json_number_value(needed));
    if (!json_is_number(level) || json_number_value(level) > highest)
        loader_note(l, "has no effect; name the skill, as in requirements: {skills: {attack: %.10g}}",
                    fmax(json_number_value(level), 1));
}

static const char *advice_on(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(ADVICE); i++)
        if (term_same(ADVICE[i].key, key))
            return ADVICE[i].advice;
    return NULL;
}

void note_unused_key(loader *l, json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!says_something(value) || words_have(HARMLESS, key))
        return;
    size_t mark = path_enter(l, key);
    if (term_same(key, "level"))
        note_level(l, object, value);
    else if (advice_on(key))
        loader_note(l, "has no effect; %s", advice_on(key));
    else if (l->unused_keys)
        json_object_set_new(l->unused_keys, key, json_true());
    path_leave(l, mark);
}

void note_unused_keys_of_file(loader *l)
{
    buffer keys = {0};
    const char *key;
    json_t *value;
    json_object_foreach (l->unused_keys, key, value)
        buffer_printf(&keys, "%s%s", keys.size ? ", " : "", key);
    l->section = SECTION_NONE;
    if (keys.size)
        loader_note(l, "these keys have no effect in this game: %s", buffer_text(&keys));
    buffer_free(&keys);
    json_object_clear(l->unused_keys);
}
