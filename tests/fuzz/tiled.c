/* Any bytes as a Tiled map in XML or JSON. What follows a form feed is every tileset and template that it
 * names. */
#include "content/tiled/tiled.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool open_rest(void *context, UNUSED const char *path, buffer *bytes, UNUSED problem *why)
{
    const tiled_file *rest = context;
    buffer_append(bytes, rest->bytes, rest->size);
    return true;
}

static void measure_path(void *total, const char *path)
{
    *(size_t *)total += strlen(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *split = size ? memchr(data, '\f', size) : NULL;
    tiled_file file = {size && *data == '{' ? "maps/a.tmj" : "maps/a.tmx", data,
                       split ? (size_t)(split - data) : size};
    tiled_file rest = {"", split ? split + 1 : data, split ? size - file.size - 1 : 0};
    size_t total = 0;
    tiled_list_files(file, measure_path, &total);

    tiled_reader reader = {.open = open_rest, .context = &rest};
    tiled_map map;
    problem why = {""};
    bool is_read = tiled_read(&reader, file, &map, &why);
    if (is_read ? tiled_flags_at(&map, (tile){map.bounds.max_x, map.bounds.max_z}) & ~(uint32_t)FLAGS_TERRAIN
                : !*why.text)
        abort();
    tiled_map_free(&map);
    tiled_reader_free(&reader);
    return 0;
}
