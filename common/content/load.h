/* Content from folders and from bundles, and bundles from content. A bundle is one canonical JSON document
 * that holds a whole version: it loads back to the same content, and its SHA-256 is the content's hash.
 *
 * Loading adds ids to `table`, which must outlive the content. The caller releases the result. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"
#include "content/content.h"
#include "content/files.h"
#include "content/report.h"

enum {
    CONTENT_BUNDLE_FORMAT = 1,
    CONTENT_BUNDLE_MAX_BYTES = 32 << 20
};

/* Lays each layer over those before it. `over` may be NULL. NULL if there is a fault; `report` then holds
 * every one. */
const content *content_load(symbols *table, const content_files *base, const content_files *over,
                            content_report *report);

/* The shipped content, with `folders` laid over it. */
const content *content_load_shipped(symbols *table, const char *const *folders, size_t count,
                                    content_report *report);
/* The same, with folders that may be lenient (see content_file). */
const content *content_load_folders(symbols *table, const char *const *folders, size_t count, bool lenient,
                                    content_report *report);

/* `base` with one JSON or YAML document laid over it. The document has a bundle's sections, all optional:
 *     {rules: {ruleSet: osrs}, npcs: [{id: dummy, extends: goblin, stats: {health: 99}}]} */
const content *content_overlay(const content *base, const char *text, content_report *report);

/* Loads a whole bundle or an excerpt, from any source. NULL, with the first fault in `why`, if it is bad. */
const content *content_from_bundle(symbols *table, const void *bytes, size_t size, problem *why);

/* The same, with every fault. */
const content *content_check_bundle(symbols *table, const void *bytes, size_t size, content_report *report);

/* The bundle, which the content owns. It is also a C string. */
const char *content_bundle(const content *c, size_t *size);

/* Appends the bundle without its maps' tiles, for clients. */
void content_write_public(const content *c, buffer *out);

/* Appends a bundle with only the rules, one arena, and the items, spells and prayers that `ids` name, with
 * the runes that those spells need. Order, repeats and unknown ids make no difference. Prayers are
 * renumbered. */
void content_write_excerpt(const content *c, int32_t arena_id, const symbol *ids, size_t count, buffer *out);

/* Appends a line such as "items: 2 added, 1 changed" for each section in which `next` differs. */
void content_write_changes(const content *previous, const content *next, buffer *out);

/* Notes each difference between `unedited` and `current` that `next` does not keep. */
void content_note_undone(const content *unedited, const content *current, const content *next,
                         content_report *report);

/* The hash as 64 hexadecimal digits. */
void content_hash_text(const content *c, char out[CONTENT_HASH_BYTES * 2 + 1]);
