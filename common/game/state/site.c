#include "game/state/site.h"

static int compare_kinds(const site *a, const site *b)
{
    return a->id != b->id ? a->id - b->id : memcmp(&a->where, &b->where, sizeof(rect));
}

static int by_entry(const void *a, const void *b)
{
    uint32_t first = ((const site *)a)->entry;
    uint32_t second = ((const site *)b)->entry;
    return (first > second) - (first < second);
}

static int by_kind(const void *a, const void *b)
{
    int order = compare_kinds(a, b);
    return order ? order : by_entry(a, b);
}

static int by_place(const void *a, const void *b)
{
    uint32_t first = tile_map_order(rect_centre(((const site *)a)->where));
    uint32_t second = tile_map_order(rect_centre(((const site *)b)->where));
    return first != second ? (first > second) - (first < second) : by_entry(a, b);
}

void sites_sort(site_list *sites)
{
    if (sites->count > 0)
        qsort(sites->items, sites->count, sizeof(site), by_kind);
}

void sites_sort_by_place(site_list *sites)
{
    if (sites->count > 0)
        qsort(sites->items, sites->count, sizeof(site), by_place);
}

int32_t sites_claim(site_list *sites, symbol id, rect where)
{
    const site wanted = {.id = id, .where = where};
    uint32_t low = 0;
    for (uint32_t high = sites->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_kinds(&sites->items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < sites->count && compare_kinds(&sites->items[low], &wanted) == 0; low++) {
        if (sites->items[low].room > 0) {
            sites->items[low].room--;
            return (int32_t)sites->items[low].entry;
        }
    }
    return SITE_NONE;
}
