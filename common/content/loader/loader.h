/* The steps from files to content, which all go on after a fault so that one run reports every one:
 *
 *   file, layer     parse documents, and lay their entries over `source` by id
 *   tiled_maps      turns a Tiled map into such entries
 *   spellings       rewrites the shapes that other projects use
 *   normalize       checks each value against its field, and gives keys and values one spelling
 *   verify          finds missing fields and unknown ids, once all layers are down
 *   resolve         copies `source` to `resolved`, with defaults worked out: this is the bundle
 *   bind            fills the structs from `resolved`
 *   build, terrain  link the definitions, lay the grid, and check what takes several fields to see
 *   effects, kits   check those, and passages the portals, teleports and item spawns
 *   lint            notes what is accepted, but will not do what it seems to say; so does unused_keys
 *
 * Some entries give way: a fault in one leaves it out with a note, and the steps run again (omissions.c).
 * choices.c says which those are, and which parts of the shipped content are laid at all.
 *
 * A value that has been reported stays in the trees as null, so that it is not reported again as missing. */
#pragma once

#include "content/format/field.h"
#include "content/load.h"
#include "content/tiled/tiled.h"

#include <jansson.h>
#include <stdatomic.h>

/* Each section is an object: its entries by id, or its single group under "". */
typedef struct {
    json_t *of[SECTION_COUNT];
} section_trees;

/* For each square cell, the areas that touch it, smallest first. */
typedef struct {
    rect bounds;
    int32_t shift, columns;
    const uint32_t *starts; /* into `places`; one more than there are cells */
    const uint16_t *places;
} area_index;

/* Where one entry's text lies in the bundle. */
typedef struct {
    const char *id;
    size_t start, size;
    const char *without_tiles; /* for a map; otherwise NULL */
} bundle_entry;

/* In the order of their ids. */
typedef struct {
    const bundle_entry *items;
    size_t count;
} bundle_section;

enum {
    /* Loading a bundle of this size takes about 30 MiB, which is worth giving back. */
    LARGE_BUNDLE_BYTES = 1 << 20
};

/* A tree takes over ten times the memory of its text, so loaded content keeps none that it can do without. */
struct content_private {
    atomic_uint references;
    region memory;
    section_trees source; /* for overlays; NULLs if it came from a bundle, which is its own source */
    bool excerpt;
    buffer bundle;
    bundle_section entries[SECTION_COUNT];
    grid *grid;
    area_index areas;
};

/* One entry as one file defines it, or with place 0 the file itself: the file's number from 1, times 2^32,
 * plus the entry's place. 0 stands for one that may not be left out. */
typedef int64_t definition_id;

/* What is left out. It lasts over the rounds of one load. */
typedef struct {
    json_t *definitions; /* a set of their ids */
    section_trees ids;   /* of the entries among them */
    content_report notes;
    /* Of the current round: the stage of its first omission, or 0; and, in groups, the definitions that can
     * cause a fault in another's entry, each with its place for the note. */
    int stage;
    json_t *suspects;
} omissions;

/* What the folders say about the load as a whole. */
typedef struct {
    bool has_folders, has_lenient_folder;
    bool is_declared;       /* a folder says `shippedContent`, so it was not written for release 0.1.0 */
    uint32_t shipped_parts; /* a bit for each of shipped_part_names */
    json_t *first_release;  /* the ids of FIRST_RELEASE_FILE by section; NULL without that file */
} load_choices;

/* The file that is being laid. */
typedef struct {
    uint32_t number, places;
    definition_id itself;
    bool shipped, lenient;
    bool later; /* release 0.1.0 skipped it, and its folder may be of that time */
    bool old;   /* it may be older than the shipped content */
    bool whole; /* its entries stand or fall together */
} laid_file;

typedef struct {
    content *content;
    struct content_private *own;
    content_report *report;
    uint32_t earlier_faults;
    size_t compared_ids; /* in search of "did you mean" */
    section_trees resolved;
    section_trees origins;          /* the file that each entry last came from */
    section_trees layer;            /* the same, for the current folder alone */
    section_trees faulty;           /* entries with a fault */
    bool unreadable[SECTION_COUNT]; /* a file of it is broken, so ids may be missing for that reason */

    omissions *omitted; /* NULL for a bundle or an overlay, of which nothing is left out */
    const load_choices *choices;
    laid_file laying;
    json_t *shipped_lists;     /* the separable ones, by their address */
    section_trees shadowed;    /* new shipped ids that an old folder has for entries of its own */
    json_t *unused_keys;       /* a set, for one note on that file */
    json_t *shipped_currency;  /* the one shipped item, where the others are not chosen */
    section_trees unchosen;    /* the shipped entries that `shippedContent` leaves out */
    section_trees definitions; /* the definition_id of each entry */
    enum {
        STAGE_LAYING = 1,
        STAGE_VERIFYING,
        STAGE_BUILDING
    } stage;

    /* Where the next finding is. */
    definition_id definition;
    const char *file;
    section_id section;
    char id[PATH_MAX_CHARACTERS * 4 + 1];
    buffer path;
} loader;

void loader_fault(loader *l, const char *format, ...) PRINTF_LIKE(2, 3);
void loader_note(loader *l, const char *format, ...) PRINTF_LIKE(2, 3);
/* These are about a field below the current path. */
void loader_fault_in(loader *l, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);
void loader_note_in(loader *l, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);
/* Reports that a section lacks the id, with the likely cause. */
void loader_fault_unknown_id(loader *l, section_id which, const char *id, bool must_be_earlier);
/* Whether `count` more names may be compared for a suggestion. Each fault could compare every id, so a load
 * has a budget, and its later faults go without. */
bool loader_may_suggest(loader *l, size_t count);
/* Points findings at an entry, in the file that it came from. */
void loader_visit(loader *l, section_id which, const char *id);
bool loader_entry_is_faulty(const loader *l);
/* These lengthen the path, and give a mark for path_leave(). */
size_t path_enter(loader *l, const char *name);
size_t path_enter_index(loader *l, size_t index);
void path_leave(loader *l, size_t mark);

/* The caller releases `first_release`. */
load_choices choices_read(const content_files *base, const content_files *over);
bool choices_take_shipped(const load_choices *choices, const file_kind *kind);
bool choices_take_all_shipped(const load_choices *choices);
bool choices_call_new(const load_choices *choices, section_id which, const char *id);

omissions omissions_new(void);
void omissions_free(omissions *omitted);
/* These make a file, or its current entry, the current definition. False if it is left out. */
bool omissions_begin_file(loader *l, bool gives_way);
bool omissions_begin_entry(loader *l);
/* Once the entry's id is known. */
void omissions_name_entry(loader *l);
bool omissions_have(const loader *l);
/* Leaves the current definition out of the next round, for this fault. */
void omissions_add(loader *l, content_finding fault);
/* Leaves out a group of suspects, for a fault elsewhere. */
void omissions_add_suspects(omissions *omitted, json_t *group, const content_report *faults);

/* The files of the folder that is being laid, and what Tiled maps have used so far, over all folders. */
typedef struct {
    const content_file *first, *end;
    bool is_edit;
    tiled_reader reader;
    size_t flagged_tiles;
} tiled_folder;

void lay_tiled_map(loader *l, tiled_folder *folder, const content_file *file);
void lay_files(loader *l, const content_files *files, bool shipped);
/* `kind` is NULL for a bundle or an overlay. `name` is the id of a file's one entry, if it has none. */
void layer_add(loader *l, const file_kind *kind, const char *name, json_t *document);

/* Changes `written`, but none of the values in it, which the document still holds. */
void respell_entry(loader *l, json_t *written);
/* For a normalized entry that sets one thing through two keys, of which one loses. */
void note_contradictions(loader *l, const json_t *entry);

/* A new value. */
json_t *normalize(loader *l, const field *f, json_t *value);
/* The member of `object` under the field's name or an alias, in any spelling. */
json_t *member_for(json_t *object, const field *f);
/* Takes the member of that name, in any spelling, out of `object`. The caller releases it. */
json_t *take_member(json_t *object, const char *name);
/* Gives the text in lower case. False if it is NULL, or no id. */
bool lower_id(const char *text, char out[SYMBOL_NAME_MAX + 1]);
/* NULL if none has that name or alias. */
const field *field_called(const field *fields, const char *key);
/* A new number: whole if it can be, so that 5 and 5.0 are the same in a bundle. */
json_t *canonical_number(double value);
/* Appends what the field takes, such as "a whole number from 1 to 99". */
void field_describe(const field *f, buffer *out);
/* False if the file is lenient, so that it is only a note. `nearest` is the key that was probably meant, and
 * `advice` is given in its place. Either may be NULL. */
bool fault_unknown_key(loader *l, const char *key, const char *nearest, const char *advice);

/* For a key of `object` that its field lists as unused. */
void note_unused_key(loader *l, json_t *object, const char *key);
void note_unused_keys_of_file(loader *l);

/* Once the shipped files are laid, and before any other. */
void remember_shipped_lists(loader *l);
void verify(loader *l);
/* For content that is built and has no fault. */
void lint(loader *l);

/* Resolves one entry in place. The rules are bound by then, and earlier sections resolved. */
void resolve_entry(loader *l, section_id which, json_t *entry);

/* Fills the struct at `base`, and writes into `value` the defaults that it used. `value` may be NULL. */
void bind_value(loader *l, const field *f, json_t *value, void *base);

typedef struct {
    void *items;
    uint32_t count;
    json_t **entries; /* resolved */
    const char **ids;
} bound_section;

/* Resolves and binds a section's entries, in the order of their ids, leaving room for `spare` more. */
bound_section bind_section(loader *l, section_id which, size_t size, size_t spare);
/* The same for a single group. Returns it, or NULL if content lacks it. */
json_t *bind_single(loader *l, section_id which, void *base);

/* Where a list of effects is named. */
enum {
    EFFECTS_CONSUMED = 0, /* food, a potion or a spell on oneself */
    EFFECTS_OF_ATTACK =
        1 << 0,            /* a weapon, its special, ammunition, a spell, or an NPC or one of its attacks */
    EFFECTS_HELD = 1 << 1, /* in force for as long as it is worn or on: gear, a prayer, an NPC's own */
    EFFECTS_OF_WEAPON = 1 << 2,
};

/* `written` is the list as resolved, `path` leads to it from the current one, and `place` is of EFFECTS_*. */
void check_effects(loader *l, const char *path, effect_list effects, const json_t *written, uint32_t place);
/* These take the whole entry. Every item must have been built. */
void check_item_effects(loader *l, const item_definition *item, const json_t *written);
void check_spell_effects(loader *l, const spell_definition *spell, const json_t *written);

void build_definitions(loader *l);
void build_kits(loader *l);
void build_places(loader *l);
void index_areas(content *c);

/* passages.c */

/* Completes what a response gives, takes and teleports to. Findings are at the current path. */
void build_response(loader *l, dialogue_response *response, const json_t *source);
/* Puts the portals and item spawns in order, and finds where players can get to. The grid must be laid. */
void build_passages(loader *l);
void check_passages(loader *l);

/* The ids of a section in order. The caller frees the array. */
const char **section_ids(json_t *entries);
/* Writes `resolved` as the bundle, and notes where each entry is. */
void bundle_write(loader *l);
/* NULL if the content has no such entry. */
const bundle_entry *bundle_find(const content *c, section_id which, const char *id);
/* Whether both have the entry, with the same text. */
bool bundle_entries_match(const content *a, const content *b, section_id which, const char *id);

/* From normalized bounds. A side that is missing is 0. */
rect bounds_in(const json_t *bounds);

static inline bool key_is_comment(const char *key)
{
    return *key == '_' || *key == '$';
}

/* "" where there is no such text. */
static inline const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
