/* Building a script's statements and parameters. */
#include "services/store/database.h"

#include <assert.h>
#include <inttypes.h>
#include <limits.h>

script *script_new(void)
{
    return memory_new(1, sizeof(script));
}

size_t script_add(script *s, const char *sql)
{
    vector_push(&s->steps)->sql = sql;
    return s->steps.count - 1;
}

static void add_parameter(script *s, const char *value, size_t size, bool binary)
{
    assert(s->steps.count > 0 && size <= INT_MAX);
    step *last = &s->steps.items[s->steps.count - 1];
    assert(last->count < STEP_PARAMETERS_MAX);
    last->values[last->count] = value;
    last->sizes[last->count] = (int)size;
    last->formats[last->count++] = binary;
}

void script_text(script *s, const char *text)
{
    add_parameter(s, text ? region_copy_text(&s->memory, text) : NULL, 0, false);
}

void script_integer(script *s, int64_t value)
{
    add_parameter(s, region_printf(&s->memory, "%" PRId64, value), 0, false);
}

void script_real(script *s, double value)
{
    add_parameter(s, region_printf(&s->memory, "%.17g", value), 0, false);
}

void script_bytes(script *s, const void *bytes, size_t size)
{
    add_parameter(s, region_copy(&s->memory, size ? bytes : "", size), size, true);
}

const PGresult *script_result(const script *s, size_t index)
{
    assert(s->outcome == STORAGE_DONE && index < s->steps.count);
    return s->steps.items[index].result;
}

void script_free(script *s)
{
    vector_each (each, &s->steps)
        PQclear(each->result);
    vector_free(&s->steps);
    region_free(&s->memory);
    free(s);
}
