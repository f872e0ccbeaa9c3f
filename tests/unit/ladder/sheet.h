/* A CSV file of outside test data, whose cells have no quotes or commas. */
#pragma once

#include "base/region.h"
#include "base/vector.h"

typedef struct {
    size_t columns, rows;
    VECTOR(char *) cells; /* the header's first */
    region memory;
} sheet;

sheet sheet_read(const char *name);
void sheet_free(sheet *s);
/* `row` counts from 0, below the header. */
const char *sheet_text(const sheet *s, size_t row, const char *column);
int32_t sheet_number(const sheet *s, size_t row, const char *column);
