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
    json_object_foreach (entries, id, entry)
        ids[count++] = id;
    qsort((void *)ids, count, sizeof *ids, by_text);
    return ids;
}

static int append_bytes(const char *bytes, size_t size, void *out)
{
    buffer_append(out, bytes, size);
    return 0;
}

static void write_tree(const json_t *entry, buffer *out)
{
    json_dump_callback(entry, append_bytes, out, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
}

/* The same frame goes round the bundle, its public form and its excerpts. */

static void begin_bundle(bool excerpt, buffer *out)
{
    buffer_printf(out, "{\"format\":%d%s", CONTENT_BUNDLE_FORMAT, excerpt ? ",\"excerpt\":true" : "");
}

/* False if the section is left out. */
static bool begin_section(section_id which, size_t count, bool excerpt, buffer *out)
{
    const section *s = &sections[which];
    if (s->folded || (count == 0 && (excerpt || s->sparse || !s->limit)))
        return false;
    buffer_printf(out, ",\"%s\":%s", s->name, s->limit ? "[" : "");
    return true;
}

static void end_section(section_id which, buffer *out)
{
    buffer_append_text(out, sections[which].limit ? "]" : "");
}

static const char *without_tiles(json_t *map, region *memory)
{
    json_t *rest = json_copy(map);
    json_object_del(rest, "tiles");
    buffer text = {0};
    write_tree(rest, &text);
    const char *kept = region_copy(memory, text.data, text.size);
    buffer_free(&text);
    json_decref(rest);
    return kept;
}

static bundle_section write_trees(struct content_private *own, section_id which, json_t *entries)
{
    buffer *out = &own->bundle;
    const char **ids = section_ids(entries);
    bundle_entry *places = region_new(&own->memory, json_object_size(entries), sizeof *places);
    for (size_t i = 0; ids[i]; i++) {
        json_t *entry = json_object_get(entries, ids[i]);
        buffer_append_text(out, i ? "," : "");
        places[i] = (bundle_entry){.id = region_copy_text(&own->memory, ids[i]), .start = out->size};
        write_tree(entry, out);
        places[i].size = out->size - places[i].start;
        if (which == SECTION_MAPS)
            places[i].without_tiles = without_tiles(entry, &own->memory);
    }
    free((void *)ids);
    return (bundle_section){places, json_object_size(entries)};
}

void bundle_write(loader *l)
{
    struct content_private *own = l->own;
    begin_bundle(own->excerpt, &own->bundle);
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++) {
        if (!begin_section(which, json_object_size(l->resolved.of[which]), own->excerpt, &own->bundle))
            continue;
        own->entries[which] = write_trees(own, which, l->resolved.of[which]);
        end_section(which, &own->bundle);
    }
    buffer_append_text(&own->bundle, "}");
}

/* Makes another bundle from some of this one's entries, without the tiles of maps. */
static void copy_entries(const struct content_private *own, const bundle_section chosen[SECTION_COUNT],
                         bool excerpt, buffer *out)
{
    begin_bundle(excerpt, out);
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++) {
        if (!begin_section(which, chosen[which].count, excerpt, out))
            continue;
        for (size_t i = 0; i < chosen[which].count; i++) {
            const bundle_entry *entry = &chosen[which].items[i];
            buffer_append_text(out, i ? "," : "");
            if (entry->without_tiles)
                buffer_append_text(out, entry->without_tiles);
            else
                buffer_append(out, own->bundle.data + entry->start, entry->size);
        }
        end_section(which, out);
    }
    buffer_append_text(out, "}");
}

static int by_id(const void *a, const void *b)
{
    return strcmp(((const bundle_entry *)a)->id, ((const bundle_entry *)b)->id);
}

const bundle_entry *bundle_find(const content *c, section_id which, const char *id)
{
    const bundle_section *s = &c->private_part->entries[which];
    return s->count ? bsearch(&(bundle_entry){.id = id}, s->items, s->count, sizeof *s->items, by_id) : NULL;
}

bool bundle_entries_match(const content *a, const content *b, section_id which, const char *id)
{
    const bundle_entry *first = bundle_find(a, which, id);
    const bundle_entry *second = bundle_find(b, which, id);
    return first && second && first->size == second->size &&
           memcmp(content_bundle(a, NULL) + first->start, content_bundle(b, NULL) + second->start,
                  first->size) == 0;
}

const char *content_bundle(const content *c, size_t *size)
{
    if (size)
        *size = c->private_part->bundle.size;
    return (const char *)c->private_part->bundle.data;
}

void content_write_public(const content *c, buffer *out)
{
    copy_entries(c->private_part, c->private_part->entries, c->private_part->excerpt, out);
}

typedef struct {
    VECTOR(bundle_entry) of[SECTION_COUNT];
} picked_entries;

/* False if it was already there, or does not exist. */
static bool pick(const content *c, picked_entries *picked, section_id which, const char *id)
{
    const bundle_entry *entry = bundle_find(c, which, id);
    if (!entry)
        return false;
    vector_each (earlier, &picked->of[which])
        if (earlier->start == entry->start)
            return false;
    *vector_push(&picked->of[which]) = *entry;
    return true;
}

static void pick_item(const content *c, picked_entries *picked, symbol first)
{
    VECTOR(symbol) waiting = {0};
    *vector_push(&waiting) = first;
    while (waiting.count) {
        symbol id = waiting.items[--waiting.count];
        if (!pick(c, picked, SECTION_ITEMS, symbols_name(c->symbols, id)))
            continue;
        const item_definition *item = content_item(c, id);
        *vector_push(&waiting) = item->leaves;
        vector_each (rune, &item->weapon.supplies)
            *vector_push(&waiting) = *rune;
        const effect_list lists[] = {item->effects, item->weapon.special.effects};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            vector_each (effect, &lists[i]) {
                *vector_push(&waiting) = effect->ammo;
                *vector_push(&waiting) = effect->except_ammo;
            }
        }
    }
    vector_free(&waiting);
}

void content_write_excerpt(const content *c, int32_t arena_id, const symbol *ids, size_t count, buffer *out)
{
    picked_entries picked = {0};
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
    bundle_section chosen[SECTION_COUNT];
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        if (picked.of[i].count > 1)
            qsort(picked.of[i].items, picked.of[i].count, sizeof(bundle_entry), by_id);
        chosen[i] = (bundle_section){picked.of[i].items, picked.of[i].count};
    }
    copy_entries(c->private_part, chosen, true, out);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        vector_free(&picked.of[i]);
}

void content_hash_text(const content *c, char out[CONTENT_HASH_BYTES * 2 + 1])
{
    sodium_bin2hex(out, CONTENT_HASH_BYTES * 2 + 1, c->hash, CONTENT_HASH_BYTES);
}

void content_write_changes(const content *previous, const content *next, buffer *out)
{
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++) {
        const bundle_section *after = &next->private_part->entries[which];
        size_t kept = 0;
        size_t changed = 0;
        for (size_t i = 0; i < after->count; i++) {
            bool was_there = bundle_find(previous, which, after->items[i].id) != NULL;
            kept += was_there;
            changed += was_there && !bundle_entries_match(previous, next, which, after->items[i].id);
        }
        const size_t counts[] = {after->count - kept, changed,
                                 previous->private_part->entries[which].count - kept};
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
