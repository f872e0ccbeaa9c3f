/* The size of a GLB (binary glTF 2.0) model, at rest: the extremes that its meshes declare for their
 * positions, placed by the nodes of its scene. Of the binary chunk, only one matrix for each skin is read. */
#pragma once

#include "base/problem.h"

enum {
    GLB_HEADER_BYTES = 20, /* the file's header and the first chunk's */
    GLB_JSON_MAX_BYTES = 16 << 20,
    GLB_NODE_DEPTH_MAX = 256,
};

typedef struct {
    double min[3]; /* x, y, z */
    double max[3];
} glb_bounds;

typedef enum {
    GLB_MEASURED,
    GLB_SKIPPED, /* nothing to measure: a model without a mesh, or a Git LFS pointer */
    GLB_REFUSED, /* damaged or unreadable */
} glb_outcome;

/* `bytes` is the start of a file of `file_size` bytes, at least up to the end of its JSON chunk. A skinned
 * model is sized rightly only from the whole file. Unless the model is measured, `why` gives the reason. */
glb_outcome glb_measure(const uint8_t *bytes, size_t size, uint64_t file_size, glb_bounds *out, problem *why);
glb_outcome glb_measure_file(const char *path, glb_bounds *out, problem *why);
