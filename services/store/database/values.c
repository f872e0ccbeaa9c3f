#include "services/store/database/database.h"

#include "service/message_json.h"

#include <assert.h>
#include <endian.h>

int64_t cell_integer(const PGresult *rows, int row, int column)
{
    const uint8_t *bytes = (const uint8_t *)PQgetvalue(rows, row, column);
    int size = PQgetlength(rows, row, column);
    assert(size <= 8);
    uint64_t value = size > 0 && bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return (int64_t)value;
}

double cell_real(const PGresult *rows, int row, int column)
{
    int64_t bits = cell_integer(rows, row, column);
    double value;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

const char *cell_text(const PGresult *rows, int row, int column)
{
    return PQgetvalue(rows, row, column);
}

void *cell_message(const PGresult *rows, int row, int column, const ProtobufCMessageDescriptor *type,
                   region *memory, problem *why)
{
    return message_from_json(type, cell_text(rows, row, column), (size_t)PQgetlength(rows, row, column),
                             memory, why);
}

enum {
    HEADER_WORDS = 5,
    HEADER_BYTES = HEADER_WORDS * 4
};

/* The sizes are of one element, and the numbers are those of pg_type. */
static const struct {
    size_t size;
    uint32_t number;
} TYPES[] = {['b'] = {1, 16}, ['i'] = {4, 23}, ['l'] = {8, 20}, ['t'] = {0, 25}, ['y'] = {0, 17}};

static void leave_room_for_header(buffer *column)
{
    if (column->size > 0)
        return;
    buffer_reserve(column, HEADER_BYTES);
    column->size = HEADER_BYTES;
}

void rows_bytes(row_set *r, const void *bytes, size_t size)
{
    buffer *column = &r->columns[r->next_column];
    uint32_t length = htobe32((uint32_t)size);
    leave_room_for_header(column);
    buffer_append(column, &length, sizeof(length));
    buffer_append(column, bytes, size);
    if (r->types[++r->next_column] == '\0') {
        r->next_column = 0;
        r->count++;
    }
}

void rows_integer(row_set *r, int64_t value)
{
    size_t size = TYPES[(uint8_t)r->types[r->next_column]].size;
    assert(size > 0);
    uint64_t bits = htobe64((uint64_t)value);
    rows_bytes(r, (const uint8_t *)&bits + sizeof(bits) - size, size);
}

void rows_text(row_set *r, const char *text)
{
    rows_bytes(r, text, strlen(text));
}

void rows_list_begin(row_set *r)
{
    buffer_clear(&r->scratch);
    buffer_append(&r->scratch, "{", 1);
}

void rows_list_integer(row_set *r, uint64_t value)
{
    char digits[24];
    char *first = digits + sizeof(digits);
    *--first = ',';
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    buffer_append(&r->scratch, first, (size_t)(digits + sizeof(digits) - first));
}

void rows_list_null(row_set *r)
{
    buffer_append(&r->scratch, "NULL,", 5);
}

void rows_list_text(row_set *r, const char *text)
{
    if (!text) {
        rows_list_null(r);
        return;
    }
    uint8_t *start = buffer_reserve(&r->scratch, strlen(text) * 2 + 3);
    uint8_t *out = start;
    *out++ = '"';
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            *out++ = '\\';
        *out++ = (uint8_t)*text;
    }
    *out++ = '"';
    *out++ = ',';
    r->scratch.size += (size_t)(out - start);
}

void rows_list_end(row_set *r)
{
    r->scratch.size -= r->scratch.size > 1; /* the last comma */
    buffer_append(&r->scratch, "}", 1);
    rows_bytes(r, r->scratch.data, r->scratch.size);
}

void pipeline_rows(pipeline *s, row_set *r)
{
    assert(r->next_column == 0);
    for (size_t i = 0; r->types[i]; i++) {
        buffer *column = &r->columns[i];
        /* One dimension, no NULLs, the type, the length and the first index. */
        uint32_t header[HEADER_WORDS] = {htobe32(1), 0, htobe32(TYPES[(uint8_t)r->types[i]].number),
                                         htobe32((uint32_t)r->count), htobe32(1)};
        leave_room_for_header(column);
        memcpy(column->data, header, HEADER_BYTES);
        pipeline_bytes(s, column->data, column->size);
    }
    rows_free(r);
}

void pipeline_texts(pipeline *s, const char *const *texts, size_t count)
{
    row_set rows = {.types = "t"};
    for (size_t i = 0; i < count; i++)
        rows_text(&rows, texts[i]);
    pipeline_rows(s, &rows);
}

void rows_free(row_set *r)
{
    for (size_t i = 0; r->types[i]; i++)
        buffer_free(&r->columns[i]);
    buffer_free(&r->scratch);
}
