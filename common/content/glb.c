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
    AXES = 3,
};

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

static bool widen(glb_bounds *bounds, const json_t *accessors, const json_t *index, problem *why)
{
    json_int_t at = json_is_integer(index) ? json_integer_value(index) : -1;
    const json_t *accessor = at >= 0 ? json_array_get(accessors, (size_t)at) : NULL;
    if (!accessor)
        return problem_set(why, "a mesh's POSITION names no accessor");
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

static glb_outcome measure_meshes(const json_t *model, glb_bounds *out, problem *why)
{
    *out = (glb_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    const json_t *meshes = json_object_get(model, "meshes");
    for (size_t m = 0; m < json_array_size(meshes); m++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, m), "primitives");
        for (size_t p = 0; p < json_array_size(primitives); p++) {
            const json_t *attributes = json_object_get(json_array_get(primitives, p), "attributes");
            const json_t *position = json_object_get(attributes, "POSITION");
            if (position && !widen(out, json_object_get(model, "accessors"), position, why))
                return GLB_REFUSED;
        }
    }
    if (out->min[0] <= out->max[0])
        return GLB_MEASURED;
    problem_set(why, "it has no mesh");
    return GLB_SKIPPED;
}

glb_outcome glb_measure(const uint8_t *bytes, size_t size, uint64_t file_size, glb_bounds *out, problem *why)
{
    if (starts_with(bytes, size, "version https://git")) {
        problem_set(why, "it is a Git LFS pointer, not a model; `git lfs pull` fetches the model");
        return GLB_SKIPPED;
    }
    if (!check_header(bytes, size, file_size, why))
        return GLB_REFUSED;
    const char *text = (const char *)bytes + GLB_HEADER_BYTES;
    /* The padding should be spaces, but some exporters write zeros. */
    size_t length = strnlen(text, word_at(bytes, JSON_LENGTH_AT));
    json_error_t error;
    json_t *model = json_loadb(text, length, JSON_ALLOW_NUL, &error);
    glb_outcome outcome = GLB_REFUSED;
    if (json_is_object(model))
        outcome = measure_meshes(model, out, why);
    else
        problem_set(why, "its JSON chunk is damaged: %s", model ? "expected an object" : error.text);
    json_decref(model);
    return outcome;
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
        outcome = glb_measure(bytes, (size_t)size, file_size, out, why);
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
