#include "base/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *block, size_t count, size_t size)
{
    if (!block) {
        fprintf(stderr, "out of memory: no room for %zu blocks of %zu bytes\n", count, size);
        abort();
    }
    return block;
}

void *memory_new(size_t count, size_t size)
{
    return checked(calloc(GREATER(count, 1), GREATER(size, 1)), count, size);
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, GREATER(count, 1), GREATER(size, 1)), count, size);
}

void *memory_copy(const void *bytes, size_t size)
{
    char *copy = memory_resize(NULL, size + 1, 1);
    if (size > 0)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *memory_copy_text(const char *text)
{
    return memory_copy(text, strlen(text));
}

void memory_give_back(void)
{
#ifdef __GLIBC__
    /* The large pad leaves the end of the main heap alone, which the tick has reserved on purpose. */
    malloc_trim(SIZE_MAX / 4);
#endif
}
