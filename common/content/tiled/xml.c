/* Turns Tiled's XML into the tree that its JSON has. Elements that say nothing about collision or objects,
 * such as images and animations, are passed over. */
#include "content/document.h"
#include "content/format/field.h"
#include "content/tiled/private.h"

#include <expat.h>

typedef enum {
    JOIN_LIST,   /* the element is added to a list of its parent */
    JOIN_MEMBER, /* it is a member of its parent */
    JOIN_MERGED, /* its attributes and children are its parent's */
} joining;

static const struct {
    const char *element, *parents;
    joining how;
    const char *key, *type;
} ELEMENTS[] = {
    {"tileset", "map", JOIN_LIST, "tilesets", NULL},
    {"tile", "tileset", JOIN_LIST, "tiles", NULL},
    {"layer", "map group", JOIN_LIST, "layers", "tilelayer"},
    {"objectgroup", "map group", JOIN_LIST, "layers", "objectgroup"},
    {"imagelayer", "map group", JOIN_LIST, "layers", "imagelayer"},
    {"group", "map group", JOIN_LIST, "layers", "group"},
    {"data", "layer", JOIN_MERGED, NULL, NULL},
    {"chunk", "data", JOIN_LIST, "chunks", NULL},
    {"objectgroup", "tile", JOIN_MEMBER, "objectgroup", NULL},
    {"object", "objectgroup", JOIN_LIST, "objects", NULL},
    {"object", "template", JOIN_MEMBER, "object", NULL},
    {"ellipse", "object", JOIN_MEMBER, "ellipse", NULL},
    {"polygon", "object", JOIN_MEMBER, "polygon", NULL},
    {"polyline", "object", JOIN_MEMBER, "polyline", NULL},
    {"properties", "map tileset tile layer objectgroup imagelayer group object", JOIN_MERGED, NULL, NULL},
    {"property", "properties", JOIN_LIST, "properties", NULL},
};

static const char NUMBERS[] =
    "id gid firstgid x y width height tilewidth tileheight offsetx offsety rotation infinite";

typedef struct {
    const char *element; /* "" for one that is passed over */
    json_t *value;
    bool has_cells, has_text;
} open_element;

typedef struct {
    XML_Parser parser;
    json_t *root;
    open_element open[DOCUMENT_MAX_DEPTH];
    size_t depth, elements;
    buffer text; /* of the innermost element that has any use for it */
    bool refused;
    problem *why;
} converter;

static void refuse(converter *c, const char *cause, int limit)
{
    problem_set(c->why, limit ? "line %lu: %s %d" : "line %lu: %s", XML_GetCurrentLineNumber(c->parser),
                cause, limit);
    c->refused = true;
    XML_StopParser(c->parser, XML_FALSE);
}

/* Text that is no number stays text, and is refused where it is used. */
static json_t *number_or_text(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    return end > text && !*end && isfinite(number) ? json_real(number) : json_string(text);
}

static void add_attributes(json_t *object, const XML_Char **attributes)
{
    for (; *attributes; attributes += 2)
        json_object_set_new(object, attributes[0],
                            words_have(NUMBERS, attributes[0]) ? number_or_text(attributes[1])
                                                               : json_string(attributes[1]));
}

static bool is_one_of(const open_element *e, const char *names)
{
    return *e->element && words_have(names, e->element);
}

static open_element join(const open_element *parent, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(ELEMENTS); i++) {
        if (strcmp(ELEMENTS[i].element, name) != 0 || !is_one_of(parent, ELEMENTS[i].parents))
            continue;
        if (ELEMENTS[i].how == JOIN_MERGED)
            return (open_element){.element = ELEMENTS[i].element, .value = parent->value};
        json_t *value = json_pack("{ss*}", "type", ELEMENTS[i].type);
        if (ELEMENTS[i].how == JOIN_LIST && !json_is_array(json_object_get(parent->value, ELEMENTS[i].key)))
            json_object_set_new(parent->value, ELEMENTS[i].key, json_array());
        if (ELEMENTS[i].how == JOIN_LIST)
            json_array_append(json_object_get(parent->value, ELEMENTS[i].key), value);
        else
            json_object_set(parent->value, ELEMENTS[i].key, value);
        json_decref(value);
        return (open_element){.element = ELEMENTS[i].element, .value = value};
    }
    return (open_element){.element = ""};
}

/* The oldest encoding has an element for each cell. It becomes CSV. */
static void add_cell(converter *c, const XML_Char **attributes)
{
    const char *number = "0";
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], "gid") == 0)
            number = attributes[1];
    buffer_printf(&c->text, "%s,", number);
}

static open_element begin_root(converter *c, const char *name)
{
    static const char *const ROOTS[] = {"map", "tileset", "template"};
    c->root = json_pack("{ss}", "type", name);
    for (size_t i = 0; i < COUNT_OF(ROOTS); i++)
        if (strcmp(ROOTS[i], name) == 0)
            return (open_element){.element = ROOTS[i], .value = c->root};
    return (open_element){.element = ""};
}

static void on_start(void *context, const XML_Char *name, const XML_Char **attributes)
{
    converter *c = context;
    if (c->refused)
        return;
    if (c->depth == COUNT_OF(c->open)) {
        refuse(c, "nested deeper than", DOCUMENT_MAX_DEPTH);
        return;
    }
    const open_element *parent = c->depth ? &c->open[c->depth - 1] : NULL;
    open_element *e = &c->open[c->depth++];
    if (parent && parent->has_cells && strcmp(name, "tile") == 0) {
        *e = (open_element){.element = ""};
        add_cell(c, attributes);
    } else if (++c->elements > TILED_ELEMENTS_MAX) {
        refuse(c, "more elements than", TILED_ELEMENTS_MAX);
    } else {
        *e = parent ? join(parent, name) : begin_root(c, name);
        if (e->value)
            add_attributes(e->value, attributes);
        e->has_cells = is_one_of(e, "data chunk");
        e->has_text = e->has_cells || is_one_of(e, "property");
        if (e->has_text)
            buffer_clear(&c->text);
    }
}

static void finish_property(converter *c, json_t *property)
{
    if (!json_object_get(property, "value"))
        json_object_set_new(property, "value", json_string(buffer_text(&c->text)));
    const char *type = tiled_text(property, "type");
    const char *value = tiled_text(property, "value");
    if (words_have("int float object", type))
        json_object_set_new(property, "value", number_or_text(value));
    else if (strcmp(type, "bool") == 0 && words_have("true false", value))
        json_object_set_new(property, "value", json_boolean(term_same(value, "true")));
}

static void on_end(void *context, const XML_Char *name UNUSED)
{
    converter *c = context;
    if (c->refused)
        return;
    const open_element *e = &c->open[--c->depth];
    if (e->has_cells)
        json_object_set_new(e->value, "data", json_string(buffer_text(&c->text)));
    else if (e->has_text)
        finish_property(c, e->value);
    if (e->has_text)
        buffer_clear(&c->text);
}

static void on_text(void *context, const XML_Char *text, int size)
{
    converter *c = context;
    if (!c->refused && c->depth && c->open[c->depth - 1].has_text)
        buffer_append(&c->text, text, (size_t)size);
}

/* Early releases of Tiled name an outside DTD, which is never read. None writes declarations of its own, and
 * without them nothing can expand. */
static void on_doctype(void *context, const XML_Char *name UNUSED, const XML_Char *system_id UNUSED,
                       const XML_Char *public_id UNUSED, int has_declarations)
{
    if (has_declarations)
        refuse(context, "its DOCTYPE has declarations, such as of entities, which Tiled never writes", 0);
}

static void on_unknown_entity(void *context, const XML_Char *name UNUSED, int is_parameter UNUSED)
{
    refuse(context, "an entity that is not one of XML's own", 0);
}

json_t *tiled_parse_xml(const uint8_t *bytes, size_t size, problem *why)
{
    converter c = {.parser = XML_ParserCreate(NULL), .why = why};
    if (!c.parser)
        abort();
    XML_SetUserData(c.parser, &c);
    XML_SetElementHandler(c.parser, on_start, on_end);
    XML_SetCharacterDataHandler(c.parser, on_text);
    XML_SetStartDoctypeDeclHandler(c.parser, on_doctype);
    XML_SetSkippedEntityHandler(c.parser, on_unknown_entity);
    if (XML_Parse(c.parser, (const char *)bytes, (int)size, XML_TRUE) != XML_STATUS_OK) {
        if (!c.refused)
            problem_set(why, "line %lu: bad XML: %s", XML_GetCurrentLineNumber(c.parser),
                        XML_ErrorString(XML_GetErrorCode(c.parser)));
        json_decref(c.root);
        c.root = NULL;
    }
    XML_ParserFree(c.parser);
    buffer_free(&c.text);
    return c.root;
}
