/* Values in PostgreSQL's binary form: cells of a result, and arrays that carry many rows as one parameter. */
#pragma once

#include "services/store/database.h"

/* A NULL cell gives 0, false or "". Integers are of any width, and a boolean is one. */
int64_t cell_integer(const PGresult *rows, int row, int column);
double cell_real(const PGresult *rows, int row, int column);
/* For text and json, but not jsonb. The result owns it. */
const char *cell_text(const PGresult *rows, int row, int column);
/* A message from a cell that holds its JSON, in `memory`. */
void *cell_message(const PGresult *rows, int row, int column, const ProtobufCMessageDescriptor *type,
                   region *memory, problem *why);

/* Rows for unnest(), gathered as one array for each column. */
typedef struct {
    const char *types; /* a letter a column: i integer, l bigint, b boolean, t text, y bytea */
    buffer columns[STEP_PARAMETERS_MAX];
    size_t next_column;
    size_t count;
    buffer scratch;
} row_set;

/* Each fills the next column; after the last, a new row begins. Start from `(row_set){.types = "it"}`. */
void rows_integer(row_set *r, int64_t value);
void rows_text(row_set *r, const char *text);
void rows_bytes(row_set *r, const void *bytes, size_t size);

/* An array within a row goes in a text column as a literal, which the statement casts. Elements go between
 * begin and end, and a NULL text or a `rows_list_null` is NULL. */
void rows_list_begin(row_set *r);
void rows_list_integer(row_set *r, uint64_t value);
void rows_list_text(row_set *r, const char *text);
void rows_list_null(row_set *r);
void rows_list_end(row_set *r);

/* Makes the columns the next parameters of the script's last statement, and frees the rows. */
void script_rows(script *s, row_set *r);
