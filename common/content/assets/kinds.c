/* The kinds of file that are served, and whether one is sound. None of them can hold a script, which is why
 * SVG is not among them. The pages check a model again as they load it (clients/web/src/render3d/gltf.js),
 * against the same limits. */
#include "content/assets.h"

#include "content/document.h"
#include "content/glb.h"

#include <fnmatch.h>
#include <math.h>
#include <strings.h>

enum {
    MODEL_NODES_MAX = 2048,
    MODEL_VERTICES_MAX = 500000,
    MODEL_CORNERS_PER_VERTEX = 6,
    MODEL_VALUES_MAX = 32 << 20,
    IMAGE_SIDE_MAX = 8192,
    GLB_FIRST_CHUNK_AT = 12,
    CHUNK_HEADER_BYTES = 8,
    RIFF_HEADER_BYTES = 8,
};

typedef struct {
    const uint8_t *bytes;
    size_t size;
} span;

static bool has_at(span file, size_t offset, const char *text)
{
    return file.size >= offset + strlen(text) && memcmp(file.bytes + offset, text, strlen(text)) == 0;
}

/* 0 beyond the end of the file. */
static uint32_t number_at(span file, size_t offset, size_t bytes, bool big_endian)
{
    uint32_t number = 0;
    for (size_t i = 0; i < bytes && offset + bytes <= file.size; i++)
        number = number << 8 | file.bytes[offset + (big_endian ? i : bytes - 1 - i)];
    return number;
}

static size_t length_at(span file, size_t offset)
{
    return number_at(file, offset, sizeof(uint32_t), false);
}

/* Segments are a marker and a length. The markers 0xC0 to 0xC2 begin the frames that browsers decode. */
static uint32_t longer_side_of_jpeg(span file)
{
    for (size_t at = 2; number_at(file, at, 1, true) == 0xff;) {
        uint32_t marker = number_at(file, at + 1, 1, true);
        if (marker >= 0xc0 && marker <= 0xc2)
            return GREATER(number_at(file, at + 5, 2, true), number_at(file, at + 7, 2, true));
        at += marker == 0xff ? 1 : 2 + number_at(file, at + 2, 2, true);
    }
    return 0;
}

static uint32_t longer_side_of_webp(span file)
{
    if (has_at(file, 12, "VP8X"))
        return 1 + GREATER(number_at(file, 24, 3, false), number_at(file, 27, 3, false));
    if (has_at(file, 12, "VP8L"))
        return 1 +
               GREATER(number_at(file, 21, 4, false) & 0x3fff, number_at(file, 21, 4, false) >> 14 & 0x3fff);
    return GREATER(number_at(file, 26, 2, false) & 0x3fff, number_at(file, 28, 2, false) & 0x3fff);
}

/* Browsers tell these three apart by their first bytes, whatever the name says. */
static bool check_image(span file, problem *why)
{
    bool is_whole;
    uint32_t side;
    if (has_at(file, 0, "\x89PNG\r\n\x1a\n")) {
        is_whole = memmem(file.bytes, file.size, "IEND", 4);
        side = GREATER(number_at(file, 16, 4, true), number_at(file, 20, 4, true));
    } else if (has_at(file, 0, "\xff\xd8\xff")) {
        is_whole = memmem(file.bytes, file.size, "\xff\xd9", 2);
        side = longer_side_of_jpeg(file);
    } else if (has_at(file, 0, "RIFF") && has_at(file, RIFF_HEADER_BYTES, "WEBP")) {
        is_whole = length_at(file, 4) <= file.size - RIFF_HEADER_BYTES;
        side = longer_side_of_webp(file);
    } else {
        return problem_set(why, "not a PNG, JPEG or WebP image");
    }
    /* A small file can decode to gigabytes in every viewer's page. */
    if (side > IMAGE_SIDE_MAX)
        return problem_set(why, "a side of %u pixels is over the limit of %d", side, IMAGE_SIDE_MAX);
    return is_whole || problem_set(why, "truncated: the image has no end");
}

static double number_of(const json_t *object, const char *key)
{
    return fabs(json_number_value(json_object_get(object, key)));
}

/* The entry of one of the model's lists that a member of `object` gives the index of, or NULL. */
static const json_t *follow(const json_t *model, const char *list, const json_t *object, const char *key)
{
    const json_t *index = json_object_get(object, key);
    return json_is_integer(index)
               ? json_array_get(json_object_get(model, list), (size_t)json_integer_value(index))
               : NULL;
}

static bool check_self_contained(const json_t *model, const char *list, problem *why)
{
    const json_t *entries = json_object_get(model, list);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *uri = json_object_get(json_array_get(entries, i), "uri");
        const char *text = json_is_string(uri) ? json_string_value(uri) : "?";
        if (uri && strncmp(text, "data:", strlen("data:")) != 0)
            return problem_set(why, "it refers to another file, \"%.100s\"; export it as one GLB file", text);
    }
    return true;
}

static bool check_extensions(const json_t *model, problem *why)
{
    static const char *const KNOWN[] = {"KHR_materials_?*", "KHR_mesh_quantization", "KHR_texture_transform",
                                        "KHR_lights_punctual", "VRM*"};
    const json_t *required = json_object_get(model, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        bool is_known = false;
        for (size_t k = 0; name && k < COUNT_OF(KNOWN); k++)
            is_known |= fnmatch(KNOWN[k], name, 0) == 0;
        if (!is_known)
            return problem_set(why, "it needs the extension %.100s; export it without", name ? name : "?");
    }
    return true;
}

static bool check_extent(const json_t *model, problem *why)
{
    const json_t *nodes = json_object_get(model, "nodes");
    const json_t *accessors = json_object_get(model, "accessors");
    if (json_array_size(nodes) > MODEL_NODES_MAX)
        return problem_set(why, "it has over %d nodes", MODEL_NODES_MAX);
    double values = 0;
    for (size_t i = 0; i < json_array_size(accessors); i++)
        values += number_of(json_array_get(accessors, i), "count");
    if (values > MODEL_VALUES_MAX)
        return problem_set(why, "its accessors have over %d elements", MODEL_VALUES_MAX);
    double vertices = 0;
    double corners = 0;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *parts =
            json_object_get(follow(model, "meshes", json_array_get(nodes, i), "mesh"), "primitives");
        for (size_t p = 0; p < json_array_size(parts); p++) {
            const json_t *part = json_array_get(parts, p);
            vertices += number_of(follow(model, "accessors", json_object_get(part, "attributes"), "POSITION"),
                                  "count");
            corners += number_of(follow(model, "accessors", part, "indices"), "count");
        }
        if (GREATER(vertices, corners / MODEL_CORNERS_PER_VERTEX) > MODEL_VERTICES_MAX)
            return problem_set(why, "it has over %d vertices, or twice as many triangles",
                               MODEL_VERTICES_MAX);
    }
    return true;
}

/* The bytes of a view into the binary chunk. A view of a `data:` buffer leaves `out` without any. */
static bool find_view(const json_t *model, const json_t *view, span binary, span *out)
{
    const json_t *data = follow(model, "buffers", view, "buffer");
    *out = (span){0};
    if (json_object_get(data, "uri"))
        return true;
    double offset = number_of(view, "byteOffset");
    double length = number_of(view, "byteLength");
    if (!data || !binary.bytes || offset + length > (double)binary.size)
        return false;
    *out = (span){binary.bytes + (size_t)offset, (size_t)length};
    return true;
}

static bool check_views(const json_t *model, span binary, problem *why)
{
    span bytes;
    const json_t *views = json_object_get(model, "bufferViews");
    for (size_t i = 0; i < json_array_size(views); i++)
        if (!find_view(model, json_array_get(views, i), binary, &bytes))
            return problem_set(why, "buffer view %zu lies outside its data", i);
    const json_t *images = json_object_get(model, "images");
    for (size_t i = 0; i < json_array_size(images); i++) {
        const json_t *image = json_array_get(images, i);
        const json_t *view = follow(model, "bufferViews", image, "bufferView");
        const char *type = json_string_value(json_object_get(image, "mimeType"));
        /* Images of other types belong to extensions that the pages pass over. */
        bool is_drawn = !type || strcmp(type, "image/png") == 0 || strcmp(type, "image/jpeg") == 0;
        problem cause;
        if (view && is_drawn && find_view(model, view, binary, &bytes) && bytes.bytes &&
            !check_image(bytes, &cause))
            return problem_set(why, "its image %zu cannot be used: %s", i, cause.text);
    }
    return true;
}

static bool check_model(span json, span binary, problem *why)
{
    const char *text = (const char *)json.bytes;
    size_t length = strnlen(text, json.size); /* some exporters pad it with zeros */
    if (!document_check_json_extent(text, length, why))
        return false;
    json_error_t error;
    json_t *model = json_loadb(text, length, JSON_ALLOW_NUL, &error);
    if (!model)
        return problem_set(why, "its JSON is damaged: %s", error.text);
    const char *version = json_string_value(json_object_get(json_object_get(model, "asset"), "version"));
    bool is_sound = ((version && version[0] == '2') || problem_set(why, "not a glTF 2 model")) &&
                    check_self_contained(model, "buffers", why) &&
                    check_self_contained(model, "images", why) && check_extensions(model, why) &&
                    check_extent(model, why) && check_views(model, binary, why);
    json_decref(model);
    return is_sound;
}

static bool check_gltf(span file, problem *why)
{
    size_t mark = has_at(file, 0, "\xef\xbb\xbf") ? 3 : 0; /* browsers pass over a byte-order mark */
    return check_model((span){file.bytes + mark, file.size - mark}, (span){0}, why);
}

static bool check_glb(span file, problem *why)
{
    glb_bounds bounds;
    /* A file without a mesh is of use for its clips. */
    if (glb_measure(file.bytes, file.size, file.size, &bounds, why) == GLB_REFUSED)
        return false;
    span json = {0};
    span binary = {0};
    for (size_t at = GLB_FIRST_CHUNK_AT; at < file.size;) {
        if (file.size - at < CHUNK_HEADER_BYTES || length_at(file, at) > file.size - at - CHUNK_HEADER_BYTES)
            return problem_set(why, "truncated: it ends inside a chunk");
        span chunk = {file.bytes + at + CHUNK_HEADER_BYTES, length_at(file, at)};
        /* A browser's loader would take the last, and so escape the checks of the first. */
        if (has_at(file, at + 4, "JSON") && json.bytes)
            return problem_set(why, "it has two JSON chunks");
        if (has_at(file, at + 4, "JSON"))
            json = chunk;
        else if (has_at(file, at + 4, "BIN"))
            binary = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    return json.bytes ? check_model(json, binary, why) : problem_set(why, "it has no JSON chunk");
}

typedef struct {
    const char *ending, *media_type;
    bool (*check)(span file, problem *why);
} asset_kind;

static const asset_kind KINDS[] = {
    {".glb", "model/gltf-binary", check_glb}, {".vrm", "model/gltf-binary", check_glb},
    {".gltf", "model/gltf+json", check_gltf}, {".png", "image/png", check_image},
    {".jpg", "image/jpeg", check_image},      {".jpeg", "image/jpeg", check_image},
    {".webp", "image/webp", check_image},
};

static const asset_kind *kind_of(const char *path)
{
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(KINDS); i++)
        if (strcasecmp(ending, KINDS[i].ending) == 0)
            return &KINDS[i];
    return NULL;
}

const char *asset_media_type(const char *path)
{
    const asset_kind *kind = kind_of(path);
    return kind ? kind->media_type : NULL;
}

bool asset_check(const char *path, const uint8_t *bytes, size_t size, problem *why)
{
    const asset_kind *kind = kind_of(path);
    span file = {bytes, size};
    if (!kind)
        return problem_set(why, "not a kind of file that is served");
    if (size == 0)
        return problem_set(why, "the file is empty");
    if (has_at(file, 0, "version https://git"))
        return problem_set(why, "it is a Git LFS pointer; `git lfs pull` fetches the file");
    return kind->check(file, why);
}
