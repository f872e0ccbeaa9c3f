/* Building a pipeline's statements and parameters. */
#include "services/store/database/database.h"

#include <assert.h>
#include <inttypes.h>
#include <limits.h>

pipeline *pipeline_new(void)
{
    return memory_new(1, sizeof(pipeline));
}

size_t pipeline_add(pipeline *s, const char *sql)
{
    vector_push(&s->statements)->sql = sql;
    return s->statements.count - 1;
}

static void add_parameter(pipeline *s, const char *value, size_t size, bool binary)
{
    assert(s->statements.count > 0 && size <= INT_MAX);
    statement *last = &s->statements.items[s->statements.count - 1];
    assert(last->count < STATEMENT_PARAMETERS_MAX);
    last->values[last->count] = value;
    last->sizes[last->count] = (int)size;
    last->formats[last->count++] = binary;
}

void pipeline_text(pipeline *s, const char *text)
{
    add_parameter(s, text ? region_copy_text(&s->memory, text) : NULL, 0, false);
}

void pipeline_integer(pipeline *s, int64_t value)
{
    add_parameter(s, region_printf(&s->memory, "%" PRId64, value), 0, false);
}

void pipeline_real(pipeline *s, double value)
{
    add_parameter(s, region_printf(&s->memory, "%.17g", value), 0, false);
}

void pipeline_bytes(pipeline *s, const void *bytes, size_t size)
{
    add_parameter(s, region_copy(&s->memory, size ? bytes : "", size), size, true);
}

const PGresult *pipeline_result(const pipeline *s, size_t index)
{
    assert(s->outcome == DATABASE_DONE && index < s->statements.count);
    return s->statements.items[index].result;
}

const PGresult *pipeline_last_result(const pipeline *s)
{
    return pipeline_result(s, s->statements.count - 1);
}

void pipeline_free(pipeline *s)
{
    vector_each (each, &s->statements)
        PQclear(each->result);
    vector_free(&s->statements);
    region_free(&s->memory);
    free(s);
}
