/* Memory that is handed out piece by piece and released all at once. A zeroed region is empty. */
#pragma once

#include "base/memory.h"

typedef struct {
    struct region_block *blocks;
} region;

/* Zeroed, aligned for any type, and valid until the region is reset or freed. */
void *region_new(region *r, size_t count, size_t size) __attribute__((returns_nonnull));
void *region_copy(region *r, const void *bytes, size_t size)
    __attribute__((returns_nonnull)); /* adds a NUL */
char *region_copy_text(region *r, const char *text) __attribute__((returns_nonnull));
char *region_printf(region *r, const char *format, ...) PRINTF_LIKE(2, 3);
/* Releases every piece but keeps the largest block, so that steady work allocates nothing. */
void region_reset(region *r);
void region_free(region *r);
