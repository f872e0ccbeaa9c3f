/* Any bytes as a GLB file: what is measured must be a real box. They are also checked as each kind of
 * asset. */
#include "content/glb.h"
#include "content/assets.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    glb_bounds bounds;
    problem why;
    asset_check("a.glb", data, size, &why);
    asset_check("a.gltf", data, size, &why);
    asset_check("a.png", data, size, &why);
    if (glb_measure(data, size, size, &bounds, &why) != GLB_MEASURED)
        return 0;
    for (size_t axis = 0; axis < COUNT_OF(bounds.min); axis++)
        if (bounds.min[axis] > bounds.max[axis] || !isfinite(bounds.max[axis] - bounds.min[axis]))
            abort();
    return 0;
}
