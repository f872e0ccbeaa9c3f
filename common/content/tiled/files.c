/* Tells Tiled's files from others, and finds the tilesets and templates that a map names. */
#include "content/document.h"
#include "content/format/field.h"
#include "content/tiled/private.h"

static bool ends_in(const char *path, const char *endings)
{
    const char *dot = strrchr(file_name_of(path), '.');
    return dot && words_have(endings, dot + 1);
}

static bool holds(tiled_file file, const char *text)
{
    return file.size && memmem(file.bytes, file.size, text, strlen(text));
}

/* Tiled also saves JSON as .json, like our own maps, which all have bounds. */
static bool is_json_with(tiled_file file, const char *quoted_key)
{
    return ends_in(file.path, "json") && holds(file, quoted_key) && !holds(file, "\"bounds\"");
}

bool tiled_is_map(tiled_file file)
{
    return ends_in(file.path, "tmx tmj") ||
           (is_json_with(file, "\"tilewidth\"") && holds(file, "\"layers\""));
}

bool tiled_is_tileset_or_template(tiled_file file)
{
    return ends_in(file.path, "tsx tsj tx tj") || (ends_in(file.path, "xml") && holds(file, "<tileset")) ||
           (is_json_with(file, "\"tilecount\"") && holds(file, "\"tilewidth\"") &&
            !holds(file, "\"layers\""));
}

json_t *tiled_parse(tiled_file file, const char *type, problem *why)
{
    bool is_xml = file.size && file.size <= DOCUMENT_MAX_BYTES && ends_in(file.path, "tmx tsx tx xml");
    json_t *document = is_xml ? tiled_parse_xml(file.bytes, file.size, why)
                              : document_parse(file.bytes, file.size, DOCUMENT_JSON, why);
    const char *found = tiled_text(document, "type");
    if (!document || (json_is_object(document) && (!*found || strcmp(found, type) == 0)))
        return document;
    problem_set(why, "expected a Tiled %s, but found %s%.40s", type, *found ? "a " : "no object", found);
    json_decref(document);
    return NULL;
}

/* Gives one spelling for each file, so that it can be looked up among those that were sent. */
static const char *path_from(region *memory, const char *map_path, const char *name)
{
    int folder_length = *name == '/' ? 0 : (int)(file_name_of(map_path) - map_path);
    char *rest = region_printf(memory, "%.*s%s", folder_length, map_path, name);
    char *path = region_new(memory, strlen(rest) + 2, 1);
    size_t size = 0;
    if (*rest == '/')
        path[size++] = '/';
    size_t fixed = size; /* no ".." takes away what lies before this */
    for (const char *part; (part = strsep(&rest, "/\\"));) {
        bool climbs = strcmp(part, "..") == 0;
        if (climbs && size > fixed) {
            do
                size--;
            while (size > fixed && path[size - 1] != '/');
        } else if (*part && strcmp(part, ".") != 0) {
            size = (size_t)(stpcpy(path + size, part) - path);
            path[size++] = '/';
            fixed = climbs ? size : fixed;
        }
    }
    path[size ? size - 1 : 0] = '\0';
    return path;
}

static void list_templates(const json_t *layers, json_t *names)
{
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *objects = json_object_get(json_array_get(layers, i), "objects");
        for (size_t j = 0; j < json_array_size(objects); j++)
            json_object_set_new(names, tiled_text(json_array_get(objects, j), "template"), json_true());
        list_templates(json_object_get(json_array_get(layers, i), "layers"), names);
    }
}

void tiled_list_files(tiled_file map, void (*found)(void *context, const char *path), void *context)
{
    problem why;
    json_t *document = tiled_parse(map, "map", &why);
    json_t *names = json_object();
    const json_t *tilesets = json_object_get(document, "tilesets");
    for (size_t i = 0; i < json_array_size(tilesets); i++)
        json_object_set_new(names, tiled_text(json_array_get(tilesets, i), "source"), json_true());
    list_templates(json_object_get(document, "layers"), names);
    region memory = {0};
    const char *name;
    json_t *value;
    json_object_foreach (names, name, value)
        if (*name)
            found(context, path_from(&memory, map.path, name));
    region_free(&memory);
    json_decref(names);
    json_decref(document);
}

const json_t *tiled_open(reading *r, const char *name, const char *type)
{
    tiled_reader *reader = r->reader;
    const char *path = path_from(&r->map->memory, r->path, name);
    const char *key = region_printf(&r->map->memory, "%s %s", type, path);
    json_t *document = json_object_get(reader->opened, key);
    if (document)
        return document;
    buffer bytes = {0};
    if (reader->open(reader->context, path, &bytes, r->why))
        document = tiled_parse((tiled_file){path, bytes.data, bytes.size}, type, r->why);
    buffer_free(&bytes);
    if (!reader->opened)
        reader->opened = json_object();
    if (document)
        json_object_set_new_nocheck(reader->opened, key, document);
    else
        tiled_fail_in(r->why, "%s %.200s", type, name);
    return document;
}

void tiled_reader_free(tiled_reader *reader)
{
    json_decref(reader->opened);
    reader->opened = NULL;
}
