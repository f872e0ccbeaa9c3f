/* Results on stdout, as aligned tables or JSON, and text that cannot steer a terminal. */
#pragma once

#include "base/region.h"
#include "base/vector.h"

#include <jansson.h>
#include <protobuf-c/protobuf-c.h>

/* Start from a zeroed table. The first row is the heading. */
typedef struct {
    VECTOR(const char *) cells; /* NULL ends a row */
    region memory;
} table;

/* Adds a row whose cells are parted by tabs in `format`. Control characters become '?'; text that may
 * hold a tab belongs in the last cell. Columns of numbers are aligned to the right. */
void table_row(table *t, const char *format, ...) PRINTF_LIKE(2, 3);
/* Prints the table and frees what it holds. */
void table_print(table *t);

/* Control characters other than line breaks become '?'. */
void output_lines(const char *text, FILE *out);

/* Indented on a terminal, otherwise on one line. */
void output_json(const json_t *value);
void output_message(const ProtobufCMessage *message);
