#include "base/vector.h"

#include <assert.h>

void *vector_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    assert(wanted <= UINT32_MAX / 2);
    size_t doubled = (size_t)*capacity * 2;
    *capacity = (uint32_t)GREATER(GREATER(doubled, wanted), 4);
    return memory_resize(items, *capacity, item_size);
}
