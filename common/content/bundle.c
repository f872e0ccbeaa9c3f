/* Writes bundles: sections in a fixed order, entries by id, keys sorted, and no spaces. */
#include "content/loader/loader.h"

#include <sodium.h>
#include <stdio.h>

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char **section_ids(json_t *entries)
{
    const char **ids = (const char **)memory_new(json_object_size(entries) + 1, sizeof *ids);
    size_t count = 0;
    const char *id;
    json_t *entry;
    json_object_foreach(entries, id, entry) ids[count++] = id;
    qsort((void *)ids, count, sizeof *ids, by_text);
    return ids;
}

static int append_bytes(const char *bytes, size_t size, void *out)
{
    buffer_append(out, bytes, size);
    return 0;
}

static void write_entries(json_t *entries, bool with_tiles, buffer *out)
{
    const char **ids = section_ids(entries);
    for (size_t i = 0; ids[i]; i++) {
        json_t *entry = json_object_get(entries, ids[i]);
        entry = with_tiles ? json_incref(entry) : json_copy(entry);
        if (!with_tiles)
            json_object_del(entry, "tiles");
        buffer_append_text(out, i ? "," : "");
        json_dump_callback(entry, append_bytes, out, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
        json_decref(entry);
    }
    free((void *)ids);
}

static void write_sections(const section_trees *trees, bool excerpt, bool with_tiles, buffer *out)
{
    buffer_printf(out, "{\"format\":%d%s", CONTENT_BUNDLE_FORMAT, excerpt ? ",\"excerpt\":true" : "");
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++) {
        const section *s = &sections[which];
        if (s->folded || (!json_object_size(trees->of[which]) && (excerpt || !s->limit)))
            continue;
        buffer_printf(out, ",\"%s\":%s", s->name, s->limit ? "[" : "");
        write_entries(trees->of[which], with_tiles || which != SECTION_MAPS, out);
        buffer_append_text(out, s->limit ? "]" : "");
    }
    buffer_append_text(out, "}");
}

void bundle_write(const struct content_private *own, buffer *out)
{
    write_sections(&own->resolved, own->excerpt, true, out);
}

const char *content_bundle(const content *c, size_t *size)
{
    if (size)
        *size = c->private_part->bundle.size;
    return (const char *)c->private_part->bundle.data;
}

void content_write_public(const content *c, buffer *out)
{
    write_sections(&c->private_part->resolved, c->private_part->excerpt, false, out);
}

/* False if it was already there, or does not exist. */
static bool pick(const content *c, section_trees *picked, section_id which, const char *id)
{
    json_t *entry = json_object_get(c->private_part->resolved.of[which], id);
    if (!picked->of[which])
        picked->of[which] = json_object();
    return entry && !json_object_get(picked->of[which], id) &&
           json_object_set(picked->of[which], id, entry) == 0;
}

static void pick_item(const content *c, section_trees *picked, symbol first)
{
    VECTOR(symbol) waiting = {0};
    *vector_push(&waiting) = first;
    while (waiting.count) {
        symbol id = waiting.items[--waiting.count];
        if (pick(c, picked, SECTION_ITEMS, symbols_name(c->symbols, id)))
            vector_each (rune, &content_item(c, id)->weapon.supplies)
                *vector_push(&waiting) = *rune;
    }
    vector_free(&waiting);
}

void content_write_excerpt(const content *c, int32_t arena_id, const symbol *ids, size_t count, buffer *out)
{
    section_trees picked = {0};
    char arena[16];
    (void)snprintf(arena, sizeof arena, "%d", arena_id);
    pick(c, &picked, SECTION_RULES, "");
    pick(c, &picked, SECTION_ARENAS, arena);
    pick_item(c, &picked, c->coins); /* the rules name it */
    for (size_t i = 0; i < count; i++) {
        const char *name = symbols_name(c->symbols, ids[i]);
        pick_item(c, &picked, ids[i]);
        pick(c, &picked, SECTION_PRAYERS, name);
        if (pick(c, &picked, SECTION_SPELLS, name))
            vector_each (rune, &content_spell(c, ids[i])->runes)
                pick_item(c, &picked, rune->item);
    }
    write_sections(&picked, true, true, out);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        json_decref(picked.of[i]);
}

void content_hash_text(const content *c, char out[CONTENT_HASH_BYTES * 2 + 1])
{
    sodium_bin2hex(out, CONTENT_HASH_BYTES * 2 + 1, c->hash, CONTENT_HASH_BYTES);
}

void content_write_changes(const content *previous, const content *next, buffer *out)
{
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++) {
        json_t *before = previous->private_part->resolved.of[which];
        json_t *after = next->private_part->resolved.of[which];
        size_t kept = 0;
        size_t changed = 0;
        const char *id;
        json_t *entry;
        json_object_foreach(after, id, entry)
        {
            json_t *old = json_object_get(before, id);
            kept += old != NULL;
            changed += old && !json_equal(old, entry);
        }
        const size_t counts[] = {json_object_size(after) - kept, changed, json_object_size(before) - kept};
        const char *const verbs[] = {"added", "changed", "removed"};
        if (!counts[0] && !counts[1] && !counts[2])
            continue;
        buffer_printf(out, "%s:%s", sections[which].name, sections[which].limit ? "" : " changed");
        for (size_t i = 0, said = 0; sections[which].limit && i < COUNT_OF(counts); i++)
            if (counts[i])
                buffer_printf(out, "%s %zu %s", said++ ? "," : "", counts[i], verbs[i]);
        buffer_append_text(out, "\n");
    }
}
