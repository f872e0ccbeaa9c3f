#include "content/glb.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    VERSION_AT = 4,
    LENGTH_AT = 8,
    JSON_LENGTH_AT = 12,
    JSON_TYPE_AT = 16,
    CHUNK_HEADER_BYTES = 8,
    AXES = 3,
    CORNERS = 8,
    MATRIX_NUMBERS = 16,
};

/* Column by column, as glTF writes one. */
typedef struct {
    double at[4][4];
} matrix;

static const matrix IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
static const glb_bounds NOTHING = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

typedef struct {
    const uint8_t *bytes; /* the start of the file */
    size_t size;
    int file; /* has the rest; -1 if there is no more */
    const json_t *json;
} glb_source;

typedef struct {
    bool shown;
    matrix place; /* in the scene */
} placed_node;

/* Far beyond any world, and small enough that no difference of two overflows. */
static const double COORDINATE_LIMIT = 1e9;

static uint32_t word_at(const uint8_t *bytes, size_t offset)
{
    uint32_t word;
    memcpy(&word, bytes + offset, sizeof(word));
    return le32toh(word);
}

static bool starts_with(const uint8_t *bytes, size_t size, const char *text)
{
    return size >= strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
}

static bool check_header(const uint8_t *bytes, size_t size, uint64_t file_size, problem *why)
{
    if (size == 0)
        return problem_set(why, "the file is empty");
    if (memcmp(bytes, "glTF", LESSER(size, 4)) != 0)
        return problem_set(why, "not a GLB file: it does not start with \"glTF\"");
    if (size < GLB_HEADER_BYTES)
        return problem_set(why, "truncated: it ends inside its header");
    if (word_at(bytes, VERSION_AT) != 2)
        return problem_set(why, "glTF version %u; only version 2 is read", word_at(bytes, VERSION_AT));
    uint32_t length = word_at(bytes, LENGTH_AT);
    if (length > file_size)
        return problem_set(why, "truncated: it has %llu of its %u bytes", (unsigned long long)file_size,
                           length);
    if (memcmp(bytes + JSON_TYPE_AT, "JSON", 4) != 0)
        return problem_set(why, "its first chunk is not JSON");
    uint64_t json_length = word_at(bytes, JSON_LENGTH_AT);
    if (json_length > GLB_JSON_MAX_BYTES)
        return problem_set(why, "its JSON chunk is over the limit of %d bytes", GLB_JSON_MAX_BYTES);
    if (GLB_HEADER_BYTES + json_length > LESSER(length, size))
        return problem_set(why, "truncated: it ends inside its JSON chunk");
    return true;
}

/* Quantised meshes declare their extremes as integers, which stand for fractions of this. */
static double unit_of(const json_t *accessor)
{
    static const struct {
        json_int_t component_type;
        double unit;
    } units[] = {{5120, INT8_MAX}, {5121, UINT8_MAX}, {5122, INT16_MAX}, {5123, UINT16_MAX}};
    json_int_t type = json_integer_value(json_object_get(accessor, "componentType"));
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i].component_type == type && json_is_true(json_object_get(accessor, "normalized")))
            return units[i].unit;
    return 1;
}

/* The entry of one of the model's lists that `index` names, or NULL. */
static const json_t *entry_of(const json_t *model, const char *list, const json_t *index)
{
    json_int_t at = json_is_integer(index) ? json_integer_value(index) : -1;
    return at >= 0 ? json_array_get(json_object_get(model, list), (size_t)at) : NULL;
}

static bool is_empty(const glb_bounds *bounds)
{
    return bounds->min[0] > bounds->max[0];
}

static bool widen(glb_bounds *bounds, const json_t *model, const json_t *index, problem *why)
{
    const json_t *accessor = entry_of(model, "accessors", index);
    if (!accessor)
        return problem_set(why, "a mesh's POSITION names no accessor");
    json_int_t at = json_integer_value(index);
    double unit = unit_of(accessor);
    for (size_t axis = 0; axis < AXES; axis++) {
        const json_t *min = json_array_get(json_object_get(accessor, "min"), axis);
        const json_t *max = json_array_get(json_object_get(accessor, "max"), axis);
        if (!json_is_number(min) || !json_is_number(max))
            return problem_set(why, "accessor %lld needs three numbers in each of min and max", at);
        double low = json_number_value(min) / unit;
        double high = json_number_value(max) / unit;
        if (low > high || low < -COORDINATE_LIMIT || high > COORDINATE_LIMIT)
            return problem_set(why, "accessor %lld runs from %g to %g, which cannot be", at, low, high);
        bounds->min[axis] = LESSER(bounds->min[axis], low);
        bounds->max[axis] = GREATER(bounds->max[axis], high);
    }
    return true;
}

static bool measure_mesh(const json_t *model, const json_t *mesh, glb_bounds *out, problem *why)
{
    *out = NOTHING;
    const json_t *primitives = json_object_get(mesh, "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *attributes = json_object_get(json_array_get(primitives, i), "attributes");
        const json_t *position = json_object_get(attributes, "POSITION");
        if (position && !widen(out, model, position, why))
            return false;
    }
    return true;
}

static matrix product(const matrix *outer, const matrix *inner)
{
    matrix result = {0};
    for (size_t column = 0; column < 4; column++)
        for (size_t row = 0; row < 4; row++)
            for (size_t i = 0; i < 4; i++)
                result.at[column][row] += outer->at[i][row] * inner->at[column][i];
    return result;
}

static double number_at(const json_t *node, const char *key, size_t index, double fallback)
{
    const json_t *number = json_array_get(json_object_get(node, key), index);
    return json_is_number(number) ? json_number_value(number) : fallback;
}

/* A node has a matrix, or else a scale, a rotation and a translation, which apply in that order. */
static matrix transform_of(const json_t *node)
{
    double x = number_at(node, "rotation", 0, 0);
    double y = number_at(node, "rotation", 1, 0);
    double z = number_at(node, "rotation", 2, 0);
    double w = number_at(node, "rotation", 3, 1);
    matrix result = {{{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0},
                      {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0},
                      {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0},
                      {0, 0, 0, 1}}};
    for (size_t axis = 0; axis < AXES; axis++) {
        for (size_t row = 0; row < AXES; row++)
            result.at[axis][row] *= number_at(node, "scale", axis, 1);
        result.at[3][axis] = number_at(node, "translation", axis, 0);
    }
    for (size_t i = 0; i < MATRIX_NUMBERS; i++)
        result.at[i / 4][i % 4] = number_at(node, "matrix", i, result.at[i / 4][i % 4]);
    return result;
}

/* Places the nodes that `indices` lists, and all below them. */
static bool place_nodes(const json_t *model, const json_t *indices, const matrix *parent, size_t depth,
                        placed_node *nodes, problem *why)
{
    for (size_t i = 0; i < json_array_size(indices); i++) {
        const json_t *node = entry_of(model, "nodes", json_array_get(indices, i));
        if (!node)
            return problem_set(why, "its scene names a node that it does not have");
        if (depth == GLB_NODE_DEPTH_MAX)
            return problem_set(why, "its nodes are nested more than %d deep", GLB_NODE_DEPTH_MAX);
        json_int_t at = json_integer_value(json_array_get(indices, i));
        if (nodes[at].shown)
            return problem_set(why, "node %lld is in its scene twice", at);
        matrix own = transform_of(node);
        nodes[at] = (placed_node){true, product(parent, &own)};
        if (!place_nodes(model, json_object_get(node, "children"), &nodes[at].place, depth + 1, nodes, why))
            return false;
    }
    return true;
}

/* Reads the first matrix of an accessor from the binary chunk. */
static bool read_matrix(const glb_source *source, const json_t *accessor, matrix *out)
{
    const json_t *view = entry_of(source->json, "bufferViews", json_object_get(accessor, "bufferView"));
    const json_t *data = entry_of(source->json, "buffers", json_object_get(view, "buffer"));
    if (!data || json_object_get(data, "uri") || json_integer_value(json_object_get(view, "buffer")) != 0)
        return false;
    uint64_t offset = (uint64_t)GLB_HEADER_BYTES + word_at(source->bytes, JSON_LENGTH_AT) +
                      CHUNK_HEADER_BYTES + (uint32_t)json_integer_value(json_object_get(view, "byteOffset")) +
                      (uint32_t)json_integer_value(json_object_get(accessor, "byteOffset"));
    uint8_t bytes[MATRIX_NUMBERS * sizeof(float)];
    if (offset + sizeof bytes <= source->size)
        memcpy(bytes, source->bytes + offset, sizeof bytes);
    else if (source->file < 0 || pread(source->file, bytes, sizeof bytes, (off_t)offset) != sizeof bytes)
        return false;
    for (size_t i = 0; i < MATRIX_NUMBERS; i++) {
        uint32_t word = word_at(bytes, i * sizeof(float));
        float number;
        memcpy(&number, &word, sizeof number);
        out->at[i / 4][i % 4] = number;
    }
    return true;
}

/* glTF ignores the transform of a skinned mesh's own node: its joints place it. At rest they all agree, so
 * the first is enough. Without its inverse bind matrix, the mesh is taken as it is. */
static matrix place_of_skin(const glb_source *source, const json_t *skin, const placed_node *nodes)
{
    const json_t *joint = json_array_get(json_object_get(skin, "joints"), 0);
    if (!entry_of(source->json, "nodes", joint) || !nodes[json_integer_value(joint)].shown)
        return IDENTITY;
    const json_t *accessor =
        entry_of(source->json, "accessors", json_object_get(skin, "inverseBindMatrices"));
    matrix inverse_bind = IDENTITY;
    if (accessor && !read_matrix(source, accessor, &inverse_bind))
        return IDENTITY;
    return product(&nodes[json_integer_value(joint)].place, &inverse_bind);
}

static bool cover(glb_bounds *bounds, const glb_bounds *box, const matrix *place, problem *why)
{
    for (size_t corner = 0; corner < CORNERS && !is_empty(box); corner++)
        for (size_t axis = 0; axis < AXES; axis++) {
            double value = place->at[3][axis];
            for (size_t i = 0; i < AXES; i++)
                value += place->at[i][axis] * (corner >> i & 1 ? box->max[i] : box->min[i]);
            if (isnan(value) || fabs(value) > COORDINATE_LIMIT)
                return problem_set(why, "a node puts its mesh at %g, which cannot be", value);
            bounds->min[axis] = LESSER(bounds->min[axis], value);
            bounds->max[axis] = GREATER(bounds->max[axis], value);
        }
    return true;
}

static bool cover_scene(const glb_source *source, const json_t *scene, const glb_bounds *boxes,
                        glb_bounds *out, problem *why)
{
    const json_t *list = json_object_get(source->json, "nodes");
    placed_node *nodes = memory_new(json_array_size(list) + 1, sizeof *nodes);
    bool sound = place_nodes(source->json, json_object_get(scene, "nodes"), &IDENTITY, 0, nodes, why);
    for (size_t i = 0; sound && i < json_array_size(list); i++) {
        const json_t *node = json_array_get(list, i);
        const json_t *mesh = json_object_get(node, "mesh");
        if (!nodes[i].shown || !entry_of(source->json, "meshes", mesh))
            continue;
        const json_t *skin = entry_of(source->json, "skins", json_object_get(node, "skin"));
        matrix place = skin ? place_of_skin(source, skin, nodes) : nodes[i].place;
        sound = cover(out, &boxes[json_integer_value(mesh)], &place, why);
    }
    free(nodes);
    return sound;
}

/* A file without a scene is a library of meshes, which count as they are. */
static glb_outcome measure_model(const glb_source *source, glb_bounds *out, problem *why)
{
    const json_t *scene = entry_of(source->json, "scenes", json_object_get(source->json, "scene"));
    if (!scene)
        scene = json_array_get(json_object_get(source->json, "scenes"), 0);
    const json_t *meshes = json_object_get(source->json, "meshes");
    glb_bounds *boxes = memory_new(json_array_size(meshes) + 1, sizeof *boxes);
    *out = NOTHING;
    bool sound = true;
    for (size_t i = 0; sound && i < json_array_size(meshes); i++)
        sound = measure_mesh(source->json, json_array_get(meshes, i), &boxes[i], why) &&
                (scene || cover(out, &boxes[i], &IDENTITY, why));
    sound = sound && (!scene || cover_scene(source, scene, boxes, out, why));
    free(boxes);
    if (!sound)
        return GLB_REFUSED;
    if (!is_empty(out))
        return GLB_MEASURED;
    problem_set(why, "it has no mesh");
    return GLB_SKIPPED;
}

static glb_outcome measure(glb_source *source, uint64_t file_size, glb_bounds *out, problem *why)
{
    if (starts_with(source->bytes, source->size, "version https://git")) {
        problem_set(why, "it is a Git LFS pointer, not a model; `git lfs pull` fetches the model");
        return GLB_SKIPPED;
    }
    if (!check_header(source->bytes, source->size, file_size, why))
        return GLB_REFUSED;
    const char *text = (const char *)source->bytes + GLB_HEADER_BYTES;
    /* The padding should be spaces, but some exporters write zeros. */
    size_t length = strnlen(text, word_at(source->bytes, JSON_LENGTH_AT));
    json_error_t error;
    json_t *model = json_loadb(text, length, JSON_ALLOW_NUL, &error);
    source->json = model;
    glb_outcome outcome = GLB_REFUSED;
    if (json_is_object(model))
        outcome = measure_model(source, out, why);
    else
        problem_set(why, "its JSON chunk is damaged: %s", model ? "expected an object" : error.text);
    json_decref(model);
    return outcome;
}

glb_outcome glb_measure(const uint8_t *bytes, size_t size, uint64_t file_size, glb_bounds *out, problem *why)
{
    return measure(&(glb_source){.bytes = bytes, .size = size, .file = -1}, file_size, out, why);
}

static glb_outcome measure_open_file(int file, uint64_t file_size, glb_bounds *out, problem *why)
{
    uint8_t header[GLB_HEADER_BYTES] = {0};
    ssize_t size = pread(file, header, sizeof(header), 0);
    size_t wanted = GLB_HEADER_BYTES + LESSER(word_at(header, JSON_LENGTH_AT), (size_t)GLB_JSON_MAX_BYTES);
    uint8_t *bytes = memory_new(wanted, 1);
    if (size >= 0)
        size = pread(file, bytes, wanted, 0);
    glb_outcome outcome = GLB_REFUSED;
    if (size >= 0)
        outcome =
            measure(&(glb_source){.bytes = bytes, .size = (size_t)size, .file = file}, file_size, out, why);
    else
        problem_set(why, "cannot read it: %s", strerror(errno));
    free(bytes);
    return outcome;
}

glb_outcome glb_measure_file(const char *path, glb_bounds *out, problem *why)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        problem_set(why, "cannot open it: %s", strerror(errno));
        return GLB_REFUSED;
    }
    struct stat status;
    glb_outcome outcome = GLB_REFUSED;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode))
        outcome = measure_open_file(file, (uint64_t)status.st_size, out, why);
    else
        problem_set(why, "not a regular file");
    close(file);
    return outcome;
}
