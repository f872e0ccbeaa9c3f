/* Allocation that cannot return NULL, and the small macros that every module uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define CLAMPED(value, low, high) LESSER(GREATER(value, low), high)
#define UNUSED __attribute__((unused))
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

/* These end the process when memory runs out: every input is bounded, and a restart loses nothing durable.
 * The caller releases the result with free(). */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull)); /* zeroed */
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *bytes, size_t size) __attribute__((returns_nonnull)); /* adds a NUL */
char *memory_copy_text(const char *text) __attribute__((returns_nonnull));

/* Returns free memory to the system. After a burst of small blocks the allocator would keep it, for each
 * thread that ever had such a burst. It takes a few milliseconds for each 100 MiB. */
void memory_give_back(void);
