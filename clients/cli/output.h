/* Results on stdout, as aligned tables or JSON, and a progress bar on stderr. */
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

/* Adds a row whose cells are parted by tabs in `format`. Control characters become '?'. Columns of numbers
 * are aligned to the right. */
void table_row(table *t, const char *format, ...) PRINTF_LIKE(2, 3);
/* Prints the table and frees what it holds. */
void table_print(table *t);

/* Indented on a terminal, otherwise on one line. */
void output_json(const json_t *value);
void output_message(const ProtobufCMessage *message);

/* Set `label` and `total` in a zeroed bar. It shows only on a terminal, and only once work has taken a
 * moment, so it is cheap to update often. */
typedef struct {
    const char *label;
    uint64_t total;
    uint64_t started_ms, drawn_ms;
} progress;

void progress_update(progress *p, uint64_t done);
/* Wipes the bar. */
void progress_finish(progress *p);
