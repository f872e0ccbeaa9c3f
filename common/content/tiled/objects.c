/* The objects of a map: their class and properties, with those of their template and tile, and their tiles.
 */
#include "content/tiled/private.h"

#include <math.h>

enum {
    PIXELS_MAX = 100000000
};

/* In pixels, with y downwards. An object turns about its (x, y). */
typedef struct {
    double x, y, width, height, degrees;
    double cell; /* not 0 for one that is drawn as a tile */
} placing;

static bool read_placing(const json_t *source, placing *p, problem *why)
{
    return tiled_number(source, "x", -PIXELS_MAX, PIXELS_MAX, &p->x, why) &&
           tiled_number(source, "y", -PIXELS_MAX, PIXELS_MAX, &p->y, why) &&
           tiled_number(source, "width", 0, PIXELS_MAX, &p->width, why) &&
           tiled_number(source, "height", 0, PIXELS_MAX, &p->height, why) &&
           tiled_number(source, "rotation", -PIXELS_MAX, PIXELS_MAX, &p->degrees, why) &&
           tiled_number(source, "gid", 0, UINT32_MAX, &p->cell, why);
}

/* From (x, y) to the centre, before any turn. A shape hangs from its top left corner, and a tile stands on
 * its bottom left unless its tileset says otherwise. */
static void find_centre(const placing *p, const json_t *tileset, double *right, double *down)
{
    const char *anchor = tiled_text(tileset, "objectalignment");
    if (!*anchor || strcmp(anchor, "unspecified") == 0)
        anchor = p->cell ? "bottomleft" : "topleft";
    *right = p->width / 2 * (strstr(anchor, "left") ? 1 : strstr(anchor, "right") ? -1 : 0);
    *down = p->height / 2 * (strstr(anchor, "top") ? 1 : strstr(anchor, "bottom") ? -1 : 0);
}

static bool has_shape(const json_t *source)
{
    const json_t *ellipse = json_object_get(source, "ellipse");
    return (ellipse && !json_is_false(ellipse)) || json_object_get(source, "polygon") ||
           json_object_get(source, "polyline");
}

/* Pixels are kept to a thousandth, so that a turn by a right angle cannot move an edge across a tile's. */
static double in_cells(double pixels, double cell_pixels)
{
    return round(pixels * 1000) / 1000 / cell_pixels;
}

static void place(const reading *r, placing p, const json_t *tileset, bool is_rectangle, tiled_object *out)
{
    if (p.cell && !p.width && !p.height) {
        p.width = r->cell_width;
        p.height = r->cell_height;
    }
    double right, down;
    find_centre(&p, tileset, &right, &down);
    double angle = p.degrees * M_PI / 180;
    double column = in_cells(p.x + right * cos(angle) - down * sin(angle), r->cell_width);
    double row = in_cells(p.y + right * sin(angle) + down * cos(angle), r->cell_height);
    /* A centre on the line between two rows goes north, as that of a footprint does. A point goes to the cell
     * that hangs from it, as Tiled shows. */
    out->at = tiled_tile_at(r, (int32_t)floor(column), (int32_t)(p.height ? ceil(row) - 1 : floor(row)));
    out->covered = RECT_EMPTY;
    if (!is_rectangle || fmod(p.degrees, 360) != 0)
        return;
    double half_width = p.width / 2 / r->cell_width, half_height = p.height / 2 / r->cell_height;
    tile south_west =
        tiled_tile_at(r, (int32_t)floor(column - half_width + 0.5), (int32_t)floor(row + half_height - 0.5));
    tile north_east =
        tiled_tile_at(r, (int32_t)floor(column + half_width - 0.5), (int32_t)floor(row - half_height + 0.5));
    out->covered = (rect){south_west.x, south_west.z, north_east.x, north_east.z};
}

/* Tiled 1.9 alone writes "class". */
static const char *class_of(const json_t *source)
{
    return *tiled_text(source, "class") ? tiled_text(source, "class") : tiled_text(source, "type");
}

static bool read_object(reading *r, const json_t *source, layer_setting setting, tiled_object *out)
{
    const json_t *template = NULL;
    if (*tiled_text(source, "template")) {
        const json_t *file = tiled_open(r, tiled_text(source, "template"), "template");
        if (!file)
            return false;
        template = json_object_get(file, "object");
    }
    placing p = {0};
    if (!read_placing(template, &p, r->why) || !read_placing(source, &p, r->why))
        return false;
    /* A template's tile is numbered within a tileset of its own. */
    bool has_own_tile = p.cell && json_object_get(source, "gid");
    const known_tile *drawn = has_own_tile ? tiled_find_tile(r, (uint32_t)p.cell) : NULL;
    const json_t *const owners[] = {drawn ? drawn->source : NULL, template, source};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        if (*class_of(owners[i]))
            out->class_name = region_copy_text(&r->map->memory, class_of(owners[i]));
        if (*tiled_text(owners[i], "name"))
            out->name = region_copy_text(&r->map->memory, tiled_text(owners[i], "name"));
        if (!tiled_add_properties(owners[i], out->properties, r->why))
            return false;
    }
    if (strlen(out->class_name) > TILED_NAME_MAX_BYTES || strlen(out->name) > TILED_NAME_MAX_BYTES)
        return problem_set(r->why, "its name or class is longer than %d bytes", TILED_NAME_MAX_BYTES);
    p.x += setting.offset_x;
    p.y += setting.offset_y;
    place(r, p, has_own_tile ? tiled_tileset_of(r, (uint32_t)p.cell) : NULL,
          !has_shape(source) && !has_shape(template), out);
    return true;
}

bool tiled_read_objects(reading *r, const json_t *layer, layer_setting setting)
{
    const json_t *objects = json_object_get(layer, "objects");
    if (r->map->objects.count + json_array_size(objects) > TILED_OBJECTS_MAX)
        return problem_set(r->why, "the map has more than %d objects", TILED_OBJECTS_MAX);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *source = json_array_get(objects, i);
        tiled_object *object = vector_push(&r->map->objects);
        *object = (tiled_object){.class_name = "", .name = "", .properties = json_object()};
        if (!tiled_whole(source, "id", 0, INT32_MAX, &object->id, r->why) ||
            !read_object(r, source, setting, object))
            return tiled_fail_in(r->why, "object %d", object->id);
    }
    return true;
}
