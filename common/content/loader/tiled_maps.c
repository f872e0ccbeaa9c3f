/* Lays a Tiled map as the entries that one would otherwise write: a map, and areas with their objects. */
#include "content/loader/loader.h"

#include "base/text.h"
#include "content/document.h"
#include "content/tiled/tiled.h"

#include <ctype.h>

enum {
    /* A bundle holds DOCUMENT_MAX_VALUES, and each such tile takes four. */
    FLAGGED_TILES_MAX = 950000,
    SKIPPED_OBJECTS_NAMED = 20,
};

typedef struct {
    rect bounds;
    json_t *entry;
} drawn_area;

typedef struct {
    loader *loader;
    const tiled_map *map;
    const char *id;
    VECTOR(drawn_area) areas;
    json_t *own_area; /* the whole map, once something needs it */
    uint32_t skipped;
    region *memory;
} map_job;

/* "Goblin chief" names goblin_chief. */
static const char *id_from(region *memory, const char *name, size_t length)
{
    char *id = region_copy(memory, name, length);
    for (char *letter = id; *letter; letter++)
        *letter = (char)(*letter == ' ' ? '_' : tolower((unsigned char)*letter));
    return id;
}

static const char *map_id_of(region *memory, const char *path)
{
    return id_from(memory, file_name_of(path), strcspn(file_name_of(path), "."));
}

static json_t *position_of(tile at)
{
    return json_pack("[ii]", at.x, at.z);
}

static json_t *bounds_of(rect bounds)
{
    return json_pack("[iiii]", bounds.min_x, bounds.min_z, bounds.max_x, bounds.max_z);
}

/* A new value. A property is text in Tiled unless one chooses otherwise, and a colour there starts with its
 * opacity. */
static json_t *value_for(const field *f, json_t *value)
{
    const char *text = json_string_value(value);
    if (text && f->pattern && *text == '#' && strlen(text) == strlen("#aarrggbb"))
        return json_sprintf("#%s", text + strlen("#aa"));
    bool is_plain = f->kind == FIELD_NUMBER || f->kind == FIELD_COORDINATE || f->kind == FIELD_BOOLEAN;
    json_t *parsed = text && is_plain ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return parsed ? parsed : json_incref(value);
}

/* Other names that a property may have, beside those of its field. */
static const struct {
    const char *property, *key;
} SHORT_NAMES[] = {
    {"npc", "mobId"},     {"npcId", "mobId"},  {"count", "maxCount"},      {"radius", "spawnRadius"},
    {"store", "storeId"}, {"station", "type"}, {"resource", "resourceId"}, {"safe", "safeZone"},
};

static bool is_plain_field(const field *f)
{
    return f->kind != FIELD_LIST && f->kind != FIELD_GROUP;
}

static void note_unused_property(loader *l, const field *fields, const char *name)
{
    text_suggestion near = {.wanted = name};
    for (const field *f = fields; f->name; f++)
        if (is_plain_field(f))
            text_suggest(&near, f->name);
    /* Tiled calls the second axis y. */
    const char *meant = term_same(name, "originY") ? "originZ" : term_same(name, "toY") ? "toZ" : near.best;
    if (meant)
        loader_note(l, "its property \"%s\" has no effect; did you mean \"%s\"?", name, meant);
    else
        loader_note(l, "its property \"%s\" has no effect", name);
}

/* Puts properties into an entry as its fields. Others are no fault, since a map may serve other engines. */
static void add_properties(loader *l, json_t *entry, const field *fields, json_t *properties)
{
    const char *name;
    json_t *value;
    json_object_foreach (properties, name, value) {
        const field *f = field_called(fields, name);
        for (size_t i = 0; !f && i < COUNT_OF(SHORT_NAMES); i++)
            if (term_same(SHORT_NAMES[i].property, name))
                f = field_called(fields, SHORT_NAMES[i].key);
        if (f && is_plain_field(f))
            json_object_set_new(entry, f->name, value_for(f, value));
        else if (*name != '_')
            note_unused_property(l, fields, name);
    }
}

/* Whether an area of this map has the id, or one of another file. A map that is laid again replaces its own.
 */
static bool is_taken(const map_job *job, const char *id)
{
    const loader *l = job->loader;
    vector_each (area, &job->areas)
        if (strcmp(text_at(area->entry, "id"), id) == 0)
            return true;
    return json_object_get(l->own->source.of[SECTION_AREAS], id) &&
           strcmp(file_name_of(text_at(l->origins.of[SECTION_AREAS], id)), file_name_of(l->file)) != 0;
}

/* Its name is only a label, so it must not replace another area and all that stands there. */
static const char *area_id_of(map_job *job, const tiled_object *object)
{
    const char *named = id_from(job->memory, object->name, strlen(object->name));
    const char *numbered = region_printf(job->memory, "%s_%d", job->id, object->id);
    char id[SYMBOL_NAME_MAX + 1];
    if (!lower_id(named, id) || member_for(object->properties, area_fields))
        return numbered;
    if (!is_taken(job, id))
        return named;
    loader_note(
        job->loader,
        "another area has the id %s, so this one is %s; to replace that area, give it the property id", id,
        numbered);
    return numbered;
}

static void add_area(map_job *job, const tiled_object *object)
{
    if (rect_is_empty(object->covered)) {
        loader_fault(job->loader, "an area must be an upright rectangle of at least one tile");
        return;
    }
    if (job->areas.count == sections[SECTION_AREAS].limit) {
        loader_fault(job->loader, "there may be at most %u areas", job->areas.count);
        return;
    }
    const char *id = area_id_of(job, object);
    json_t *entry = json_pack("{ss ss so}", "id", id, "name", *object->name ? object->name : job->id,
                              "bounds", bounds_of(object->covered));
    add_properties(job->loader, entry, area_fields, object->properties);
    *vector_push(&job->areas) = (drawn_area){object->covered, entry};
}

/* The smallest area says what kind of land a tile is, so this one must say the same as one that lies around
 * it. */
static json_t *own_area(map_job *job)
{
    if (job->own_area)
        return job->own_area;
    rect bounds = job->map->bounds;
    const char *own_id = region_printf(job->memory, "%s_map", job->id);
    job->own_area = json_pack("{ss ss so}", "id", own_id, "name", job->id, "bounds", bounds_of(bounds));
    const json_t *around = NULL;
    const char *id;
    json_t *area;
    json_object_foreach (job->loader->own->source.of[SECTION_AREAS], id, area) {
        rect other = bounds_in(json_object_get(area, "bounds"));
        if (strcmp(id, own_id) != 0 && rect_area(rect_intersection(other, bounds)) == rect_area(bounds) &&
            (!around || rect_area(other) < rect_area(bounds_in(json_object_get(around, "bounds")))))
            around = area;
    }
    char key[SYMBOL_NAME_MAX];
    for (const char *keys = "name safeZone pvpEnabled biomeType ground groundColor"; words_next(&keys, key);)
        json_object_set(job->own_area, key, json_object_get(around, key));
    return job->own_area;
}

static json_t *area_at(map_job *job, tile at)
{
    const drawn_area *smallest = NULL;
    vector_each (area, &job->areas)
        if (rect_contains(area->bounds, at) &&
            (!smallest || rect_area(area->bounds) < rect_area(smallest->bounds)))
            smallest = area;
    return smallest ? smallest->entry : own_area(job);
}

/* Adds the object to a list of its area. `id` is for the first field, if no property gives that. */
static json_t *add_thing(map_job *job, const tiled_object *object, const char *list, const char *id,
                         json_t *properties)
{
    const field *fields = field_called(area_fields, list)->element->fields;
    json_t *thing = json_pack("{so}", "position", position_of(object->at));
    if (*id)
        json_object_set_new(thing, fields->name, json_string(id));
    add_properties(job->loader, thing, fields, properties);
    if (!json_object_get(thing, fields->name))
        loader_fault(job->loader, "needs a name: the id of the %s that it places",
                     sections[fields->refers].noun);
    json_t *area = area_at(job, object->at);
    json_object_update_missing_new(area, json_pack("{s[]}", list));
    json_array_append_new(json_object_get(area, list), thing);
    return thing;
}

static bool is_defined(const map_job *job, section_id which, const char *id)
{
    return json_object_get(job->loader->own->source.of[which], id) != NULL;
}

static bool has_property(json_t *properties, const char *names)
{
    return member_for(properties, &(field){.name = "", .aliases = names}) != NULL;
}

static void add_spawn(map_job *job, const tiled_object *object, const char *id, json_t *properties)
{
    bool names_item = !is_defined(job, SECTION_NPCS, id) && is_defined(job, SECTION_ITEMS, id) &&
                      !has_property(properties, "npc npcId mobId");
    if (names_item || has_property(properties, "item itemId")) {
        add_thing(job, object, "itemSpawns", id, properties);
        return;
    }
    json_t *spawn = add_thing(job, object, "mobSpawns", id, properties);
    rect drawn = object->covered;
    int32_t radius = LESSER(drawn.max_x - drawn.min_x, drawn.max_z - drawn.min_z) / 2;
    if (radius > 0)
        json_object_update_missing_new(spawn, json_pack("{si}", "spawnRadius", radius));
}

static void add_object(map_job *job, const tiled_object *object, const char *id, json_t *properties)
{
    bool is_resource =
        has_property(properties, "resource resourceId") ||
        (is_defined(job, SECTION_RESOURCES, id) && !has_property(properties, "type station stationId"));
    add_thing(job, object, is_resource ? "resources" : "stations", id, properties);
}

/* A new position, or NULL. */
static json_t *take_destination(map_job *job, json_t *properties)
{
    static const field COORDINATE_FIELD = {COORDINATE};
    json_t *to = take_member(properties, "to");
    json_t *x = take_member(properties, "toX");
    json_t *z = take_member(properties, "toZ");
    const json_t *target = json_object_get(to, "object");
    json_t *position = NULL;
    vector_each (other, &job->map->objects)
        if (target && !position && other->id && other->id == json_number_value(target))
            position = position_of(other->at);
    if (json_is_string(to)) {
        const char *text = json_string_value(to);
        position = json_loads(*text == '[' ? text : region_printf(job->memory, "[%.60s]", text), 0, NULL);
    }
    if (!to && x && z)
        position = json_pack("[oo]", value_for(&COORDINATE_FIELD, x), value_for(&COORDINATE_FIELD, z));
    json_decref(to);
    json_decref(x);
    json_decref(z);
    return position;
}

static void add_portal(map_job *job, const tiled_object *object, const char *id, json_t *properties)
{
    json_t *to = take_destination(job, properties);
    if (!to)
        loader_fault(job->loader,
                     "a portal needs the properties toX and toZ, or `to` with another object or \"x, z\"");
    /* Its name may only describe it, as "Way down" does. */
    if (!is_defined(job, SECTION_STATIONS, id))
        id = is_defined(job, SECTION_STATIONS, "portal") ? "portal" : "ladder";
    json_object_set_new(add_thing(job, object, "portals", id, properties), "to", to);
}

static const struct {
    const char *class_name;
    void (*add)(map_job *job, const tiled_object *object, const char *id, json_t *properties);
} THINGS[] = {{"spawn", add_spawn}, {"object", add_object}, {"portal", add_portal}};

static void add_other(map_job *job, const tiled_object *object)
{
    for (size_t i = 0; i < COUNT_OF(THINGS); i++) {
        if (!term_same(THINGS[i].class_name, object->class_name))
            continue;
        json_t *properties = json_copy(object->properties);
        json_t *id = take_member(properties, "id");
        const char *name = json_is_string(id) ? json_string_value(id) : object->name;
        THINGS[i].add(job, object, id_from(job->memory, name, strnlen(name, TILED_NAME_MAX_BYTES)),
                      properties);
        json_decref(id);
        json_decref(properties);
        return;
    }
    if (job->skipped++ < SKIPPED_OBJECTS_NAMED)
        loader_note(job->loader, "skipped: its class is \"%s\", not spawn, object, area or portal",
                    object->class_name);
}

static void add_objects(map_job *job, bool areas)
{
    loader *l = job->loader;
    vector_each (object, &job->map->objects) {
        if (term_same(object->class_name, "area") != areas)
            continue;
        buffer_printf(&l->path, *object->name ? "object %d (%s)" : "object %d", object->id, object->name);
        (areas ? add_area : add_other)(job, object);
        buffer_clear(&l->path);
    }
}

/* A new list; NULL if the maps have too many. */
static json_t *list_tiles(const tiled_map *map, size_t *flagged_tiles)
{
    size_t count = 0;
    rect_each (t, map->bounds)
        count += tiled_flags_at(map, t) != 0;
    if (*flagged_tiles + count > FLAGGED_TILES_MAX)
        return NULL;
    *flagged_tiles += count;
    json_t *tiles = json_array();
    rect_each (t, map->bounds)
        if (tiled_flags_at(map, t))
            json_array_append_new(tiles, json_pack("[iii]", t.x, t.z, (int)tiled_flags_at(map, t)));
    return tiles;
}

static void lay_map(loader *l, const tiled_map *map, const char *id, size_t *flagged_tiles, region *memory)
{
    json_t *tiles = list_tiles(map, flagged_tiles);
    if (!tiles) {
        loader_fault(l, "too large: Tiled maps may have at most %d tiles that are not open ground",
                     FLAGGED_TILES_MAX);
        return;
    }
    vector_each (note, &map->notes)
        loader_note(l, "%s", *note);
    map_job job = {.loader = l, .map = map, .id = id, .memory = memory};
    json_t *given = json_object();
    add_properties(l, given, area_fields, map->properties);
    if (json_object_get(given, "safeZone") || json_object_get(given, "pvpEnabled")) {
        json_object_del(own_area(&job), "safeZone");
        json_object_del(own_area(&job), "pvpEnabled");
    }
    if (json_object_size(given))
        json_object_update(own_area(&job), given);
    json_decref(given);
    add_objects(&job, true);
    add_objects(&job, false);
    if (job.skipped > SKIPPED_OBJECTS_NAMED)
        loader_note(l, "%u more objects are skipped for their class", job.skipped - SKIPPED_OBJECTS_NAMED);

    json_t *areas = json_array();
    vector_each (area, &job.areas)
        json_array_append_new(areas, area->entry);
    json_array_append_new(areas, job.own_area);
    json_t *document = json_pack("{s[{ss so so}] so}", sections[SECTION_MAPS].name, "id", id, "bounds",
                                 bounds_of(map->bounds), "tiles", tiles, sections[SECTION_AREAS].name, areas);
    layer_add(l, NULL, NULL, document);
    json_decref(document);
    vector_free(&job.areas);
}

static bool open_sent(void *context, const char *path, buffer *bytes, problem *why)
{
    const tiled_folder *folder = context;
    for (const content_file *file = folder->first; file < folder->end; file++) {
        if (strcmp(file->path, path) != 0 || (!file->size && !file->failure))
            continue;
        buffer_append(bytes, file->bytes, file->size);
        return !file->failure || problem_set(why, "%s", file->failure);
    }
    return problem_set(why, "%s is missing, or is none of Tiled's files", path);
}

/* The file that already gives a map of this id, or NULL. Release 0.1.0 read only the JSON of such a pair. */
static const char *find_namesake(loader *l, const tiled_folder *folder, const content_file *file,
                                 const char *id, region *memory)
{
    document_format format;
    const char *earlier = text_at(l->origins.of[SECTION_MAPS], id);
    if (json_object_get(l->layer.of[SECTION_MAPS], id) ||
        (l->laying.later && document_format_of(earlier, &format)))
        return earlier;
    if (document_format_of(file->path, &format))
        return NULL;
    for (const content_file *other = folder->first; other < folder->end; other++)
        if (other->size && file_kind_of(other->path) == file_kind_of(file->path) &&
            document_format_of(other->path, &format) && strcmp(map_id_of(memory, other->path), id) == 0 &&
            !tiled_is_tileset_or_template((tiled_file){other->path, other->bytes, other->size}))
            return other->path;
    return NULL;
}

void lay_tiled_map(loader *l, tiled_folder *folder, const content_file *file)
{
    region memory = {0};
    const char *id = map_id_of(&memory, file->path);
    const char *namesake = find_namesake(l, folder, file, id, &memory);
    folder->reader.open = open_sent;
    folder->reader.context = folder;
    l->laying.whole = true;
    tiled_map map = {0};
    problem why;
    if (namesake) {
        loader_note(l, "skipped: %s has the same name, and wins", namesake);
    } else if (tiled_read(&folder->reader, (tiled_file){file->path, file->bytes, file->size}, &map, &why)) {
        lay_map(l, &map, id, &folder->flagged_tiles, &memory);
    } else {
        loader_fault(l, "%s", why.text);
        l->unreadable[SECTION_MAPS] = true;
    }
    tiled_map_free(&map);
    region_free(&memory);
}
