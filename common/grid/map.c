#include "grid/map.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

enum {
    FAULTS_SHOWN = 20
};

typedef struct {
    map_fault_handler *on_fault;
    void *context;
    size_t fault_count;
} reader;

PRINTF_LIKE(3, 4) static bool fault(reader *r, const char *field, const char *format, ...)
{
    if (++r->fault_count > FAULTS_SHOWN)
        return false;
    char message[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    r->on_fault(r->context, field, message);
    return false;
}

static const json_t *member(const json_t *object, const char *wanted)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        if (strcasecmp(key, wanted) == 0)
            return value;
    }
    return NULL;
}

/* Editors and spreadsheets write 3 as 3.0. */
static bool whole_number(const json_t *value, int32_t low, int32_t high, int32_t *out)
{
    double number = json_number_value(value);
    if (!json_is_number(value) || number < low || number > high || number != floor(number))
        return false;
    *out = (int32_t)number;
    return true;
}

static bool read_bounds(reader *r, const json_t *object, rect *bounds)
{
    if (!json_is_object(object))
        return fault(r, "bounds", "expected an object with minX, minZ, maxX and maxZ");
    const struct {
        const char *key;
        const char *field;
        int32_t *value;
    } sides[] = {
        {"minX", "bounds.minX", &bounds->min_x},
        {"minZ", "bounds.minZ", &bounds->min_z},
        {"maxX", "bounds.maxX", &bounds->max_x},
        {"maxZ", "bounds.maxZ", &bounds->max_z},
    };
    bool whole = true;
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (!whole_number(member(object, sides[i].key), -TILE_LIMIT, TILE_LIMIT, sides[i].value))
            whole =
                fault(r, sides[i].field, "expected a whole number from %d to %d", -TILE_LIMIT, TILE_LIMIT);
    if (!whole)
        return false;
    if (rect_is_empty(*bounds))
        return fault(r, "bounds", "expected minX and minZ to be no greater than maxX and maxZ");
    if (rect_area(*bounds) > MAP_TILES_MAX)
        return fault(r, "bounds", "expected at most %d tiles, not %lld", MAP_TILES_MAX,
                     (long long)rect_area(*bounds));
    return true;
}

static bool read_entry(const json_t *entry, tile *t, int32_t *flags)
{
    return json_array_size(entry) == 3 &&
           whole_number(json_array_get(entry, 0), INT32_MIN, INT32_MAX, &t->x) &&
           whole_number(json_array_get(entry, 1), INT32_MIN, INT32_MAX, &t->z) &&
           whole_number(json_array_get(entry, 2), 0, INT32_MAX, flags);
}

/* `bounds` is NULL if they were at fault. */
static void check_tiles(reader *r, const json_t *tiles, const rect *bounds)
{
    if (!json_is_array(tiles))
        fault(r, "tiles", "expected a list of [x, z, flags]; [] for open ground");
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        tile t = {0};
        int32_t flags = 0;
        bool whole = read_entry(json_array_get(tiles, i), &t, &flags);
        uint32_t unknown = (uint32_t)flags & ~(uint32_t)(FLAGS_TERRAIN | FLAGS_OCCUPIED);
        if (whole && !unknown && (!bounds || rect_contains(*bounds, t)))
            continue;
        char field[32];
        snprintf(field, sizeof(field), "tiles[%zu]", i);
        if (!whole)
            fault(r, field, "expected three whole numbers: [x, z, flags]");
        else if (unknown)
            fault(r, field, "expected known flags, but bits 0x%x mean nothing", unknown);
        else
            fault(r, field, "expected a tile within the bounds, not (%d, %d)", t.x, t.z);
    }
}

bool map_read(grid *g, const json_t *document, rect *bounds, map_fault_handler *on_fault, void *context)
{
    reader r = {on_fault, context, 0};
    if (!json_is_object(document))
        return fault(&r, "", "expected an object with \"bounds\" and \"tiles\"");
    rect area = {0};
    bool bounded = read_bounds(&r, member(document, "bounds"), &area);
    const json_t *tiles = member(document, "tiles");
    check_tiles(&r, tiles, bounded ? &area : NULL);
    if (r.fault_count > FAULTS_SHOWN) {
        char message[64];
        snprintf(message, sizeof(message), "and %zu more faults", r.fault_count - FAULTS_SHOWN);
        on_fault(context, "tiles", message);
    }
    if (r.fault_count)
        return false;

    grid_open(g, area);
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        tile t = {0};
        int32_t flags = 0;
        read_entry(json_array_get(tiles, i), &t, &flags);
        /* A map that was saved from a live world may show who stood where; that is not terrain. */
        grid_add(g, t, (uint32_t)flags & FLAGS_TERRAIN);
    }
    if (bounds)
        *bounds = area;
    return true;
}
