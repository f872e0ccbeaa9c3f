/* The content format as tables. One description of each field drives reading, checking, filling the structs
 * and the published JSON Schemas. */
#pragma once

#include "content/content.h"

#include <math.h>

typedef enum {
    SECTION_NONE,
    SECTION_RULES,
    SECTION_TIERS,
    SECTION_MODELS,
    SECTION_ARROWS,
    SECTION_STAVES,
    SECTION_ABILITIES,
    SECTION_ITEMS,
    SECTION_SPELLS,
    SECTION_PRAYERS,
    SECTION_STORES,
    SECTION_NPCS,
    SECTION_STATIONS,
    SECTION_RESOURCES,
    SECTION_KIT_SETS,
    SECTION_TAUNTS,
    SECTION_AGENTS,
    SECTION_WORLD,
    SECTION_MAPS,
    SECTION_AREAS,
    SECTION_ARENAS,
    SECTION_LOBBY,
    SECTION_HOSPITAL,
    SECTION_STARTER,
    SECTION_GAME,
    SECTION_COUNT
} section_id;

/* Beside each kind, the C type that it fills. */
typedef enum {
    FIELD_NUMBER,     /* int32_t: the value times `scale`, rounded; with no scale it must be whole */
    FIELD_COORDINATE, /* int32_t: the tile under a position */
    FIELD_BOOLEAN,    /* bool */
    FIELD_TEXT,       /* const char *, of `low` to `high` characters */
    FIELD_WORD,       /* const char *, written like an id */
    FIELD_ID,         /* symbol */
    FIELD_CHOICE,     /* an enum: the place in `choices` */
    FIELD_CHOICES,    /* uint32_t: a bit for each of a list of choices */
    FIELD_GROUP,      /* the members of `fields`, at offsets from the group's own */
    FIELD_KEYED,      /* an array with one `element` for each of `choices` */
    FIELD_LIST,       /* a LIST of `low` to `high` of `element` */
    FIELD_MAP,        /* nothing: any ids as keys, each with an `element` */
    FIELD_TILES,      /* nothing: a map's tiles, which grid/map.h checks */
} field_kind;

/* A table of fields ends with one that has no name. */
typedef struct field {
    const char *name;
    const char *aliases; /* other names, separated by spaces */
    const char *help;
    field_kind kind;
    bool stored; /* at `offset`; otherwise it is only kept in the bundle, or used to work out other fields */
    bool required; /* of a KEYED field: every key is */
    bool partial;  /* nothing inside it is required */
    /* A GROUP may be written as a list of its first fields or as its first field alone, and a KEYED field as
     * one number for every key. CHOICES may be written as one choice. */
    bool brief;
    size_t offset;
    double low, high, fallback;
    int32_t scale;
    /* Of a distance in metres, which are tiles: floor or ceil, whichever keeps the meaning on whole tiles. */
    double (*to_tiles)(double metres);
    section_id refers;
    const char *const *choices;
    /* A TEXT must match `pattern`, if there is one. It is a regular expression that POSIX and JSON Schema
     * read alike, and `expected` says it in words. */
    const char *pattern, *expected;
    const struct field *fields, *element;
    size_t element_size;
    const char *unused; /* keys for systems that the game lacks, separated by spaces: accepted and dropped */
    const char *respelled; /* keys that loader/spellings.c rewrites, or whose objects it does */
    const char
        *only_for; /* the values of its group's `type` that take it, separated by spaces; NULL for all */
} field;

/* Such as a chance. It may be written as a fraction or a percentage. */
static inline bool field_is_share(const field *f)
{
    return f->kind == FIELD_NUMBER && f->scale && f->low == 0 && f->high == 1;
}

#define AT(type, member) .stored = true, .offset = offsetof(type, member)
/* For the element of a list, and a group whose members lie in the struct around it. */
#define HERE .stored = true
#define WHOLE(least, most) .kind = FIELD_NUMBER, .low = (least), .high = (most)
#define DECIMAL(least, most, times) WHOLE(least, most), .scale = (times)
#define WITHIN_METRES(least, most) WHOLE(least, most), .to_tiles = floor
#define BEYOND_METRES(least, most) WHOLE(least, most), .to_tiles = ceil
#define COORDINATE .kind = FIELD_COORDINATE, .low = -TILE_LIMIT, .high = TILE_LIMIT
#define BOOLEAN .kind = FIELD_BOOLEAN
#define TEXT(most) .kind = FIELD_TEXT, .high = (most)
#define WORD .kind = FIELD_WORD
#define ID .kind = FIELD_ID
#define ID_IN(section) .kind = FIELD_ID, .refers = (section)
#define CHOICE(names) .kind = FIELD_CHOICE, .choices = (names)
#define CHOICES(names) .kind = FIELD_CHOICES, .choices = (names)
#define GROUP(table) .kind = FIELD_GROUP, .fields = (table)
#define ELEMENT(...) .element = (&(const field){.name = "", HERE, __VA_ARGS__})
#define KEYED(names, type, ...) \
    .kind = FIELD_KEYED, .choices = (names), .element_size = sizeof(type), ELEMENT(__VA_ARGS__)
#define LIST_OF(most, type, ...) \
    .kind = FIELD_LIST, .high = (most), .element_size = sizeof(type), ELEMENT(__VA_ARGS__)
#define REQUIRED .required = true
#define BRIEF .brief = true

enum {
    TICKS_MAX = 1000000,
    NAME_MAX_CHARACTERS = 64,
    PROSE_MAX_CHARACTERS = 1000,
    PATH_MAX_CHARACTERS = 300
};

#define TICKS(least) WHOLE(least, TICKS_MAX)
#define LEVEL WHOLE(1, LEVEL_MAX)
#define NAME TEXT(NAME_MAX_CHARACTERS), .low = 1
#define PROSE TEXT(PROSE_MAX_CHARACTERS)
#define ASSET TEXT(PATH_MAX_CHARACTERS)
#define COLOUR TEXT(7), .pattern = "^#[0-9A-Fa-f]{6}$", .expected = "a colour such as \"#a8322e\", in quotes"
#define POSITION GROUP(position_fields), BRIEF, .unused = "y"
#define BOUNDS GROUP(bounds_fields), BRIEF, .unused = "minY maxY"
#define AMOUNTS(most) LIST_OF(most, item_amount, GROUP(amount_fields), BRIEF)
#define EFFECTS LIST_OF(EFFECTS_MAX, effect_definition, GROUP(effect_fields))
/* An equipSlot that stands for a weapon that is twoHanded. */
#define TWO_HANDED_SLOT "2h"
#define OTHER_SKILLS \
    "woodcutting mining fishing cooking firemaking smithing crafting fletching runecrafting agility"

/* A part of a bundle: a list of entries whose first field is their id, or else a single group. */
typedef struct {
    const char *name, *aliases;
    const char *noun;
    uint32_t limit; /* of entries; 0 for a single group, which later folders change field by field */
    bool folded;    /* into other sections, so that a bundle does not need it */
    bool sparse;    /* a bundle leaves it out when it is empty */
    field entry;
    /* Lists that can lose an element and still mean the same for the rest, separated by spaces. */
    const char *separable;
} section;

extern const section sections[SECTION_COUNT];

typedef enum {
    LAYOUT_SECTIONS, /* an object of sections, or just the list of the first, or one entry of it */
    LAYOUT_SINGLE,   /* the file is one group or entry */
    LAYOUT_GROUPED,  /* as LAYOUT_SECTIONS, but other keys hold groups of entries, at any depth */
} file_layout;

/* A file NAME.json, NAME.yaml or NAME.yml in a content folder, or any file in the folder NAME. */
typedef struct {
    const char *name;
    file_layout layout;
    section_id sections[3];
    const char *unused;
    const char *group_key; /* the field that an entry takes from the name of its group */
    bool later;            /* release 0.1.0 skipped it, so a folder of that time may have anything there */
} file_kind;

/* Ends with one that has no name. */
extern const file_kind file_kinds[];
/* By the first name of a path within a content folder; NULL if content has no use for it. */
const file_kind *file_kind_of(const char *path);
bool file_is_in_maps(const char *path);
/* The last name of a path. */
const char *file_name_of(const char *path);

/* An area as it is written, with all that it holds. */
typedef enum {
    TERRAIN_ROAD,
    TERRAIN_FLOOR,
    TERRAIN_SAND,
    TERRAIN_WATER,
    TERRAIN_ROCK,
    TERRAIN_SLOPE
} terrain_type;

typedef struct {
    terrain_type type;
    rect bounds;
} terrain_source;

typedef struct {
    rect bounds;
    LIST(tile) doors;
} building_source;

typedef struct {
    symbol object;
    LIST(tile) positions;
} placement_source;

typedef struct {
    symbol object;
    tile at, to;
    bool two_way;
} portal_source;

typedef LIST(placement_source) placement_sources;
typedef LIST(spawn_definition) spawn_sources;

typedef struct {
    area_definition area;
    bool safe, wilderness;
    LIST(terrain_source) terrain;
    LIST(building_source) buildings;
    placement_sources stations, resources;
    spawn_sources npcs, mobs;
    LIST(portal_source) portals;
    LIST(item_spawn_definition) item_spawns;
} area_source;

/* An arena, the lobby or the hospital, as it is written. */
typedef struct {
    int32_t id;
    tile centre;
    int32_t width, depth;
    LIST(tile) starts;
    hall_definition hall;
} ground_source;

extern const field ability_fields[];
extern const field position_fields[], bounds_fields[], amount_fields[], bonus_fields[], tactics_fields[];
extern const field effect_fields[], special_fields[];
extern const field rules_fields[], tier_fields[], model_fields[], arrow_fields[], staff_fields[],
    item_fields[], spell_fields[], prayer_fields[], store_fields[], npc_fields[], station_fields[],
    resource_fields[], kit_set_fields[], agent_fields[], world_fields[], map_fields[], area_fields[],
    arena_fields[], hall_fields[], starter_fields[], appearance_fields[];
extern const field game_fields[];
extern const char *const shipped_part_names[];
extern const char *const taunt_pool_names[];
extern const char *const item_look_names[];
extern const char *const object_look_names[];
extern const char *const ground_look_names[];
extern const char *const building_look_names[];

#define TAUNTS KEYED(taunt_pool_names, taunt_lines, LIST_OF(200, char *, TEXT(60), .low = 1), .low = 1)

/* Copies the next word of a list that is separated by spaces, and steps past it. False at its end, or for
 * NULL.
 */
bool words_next(const char **words, char out[SYMBOL_NAME_MAX]);
/* Whether one of the words is the same term as `name`. */
bool words_have(const char *words, const char *name);
