#include "tests/unit/ladder/sheet.h"

#include "base/file.h"
#include "tests/unit/support/suite.h"

enum {
    FILE_BYTES_MAX = 4 << 20
};

sheet sheet_read(const char *name)
{
    sheet s = {0};
    buffer file = {0};
    problem why;
    ck_assert_msg(file_read(suite_data_path(name), FILE_BYTES_MAX, &file, &why), "%s", why.text);
    char *text = region_copy(&s.memory, file.data, file.size);
    buffer_free(&file);
    for (char *line; (line = strsep(&text, "\r\n"));) {
        while (line && *line)
            *vector_push(&s.cells) = strsep(&line, ",");
        s.columns = s.columns ? s.columns : s.cells.count;
    }
    ck_assert(s.columns > 0 && s.cells.count % s.columns == 0);
    s.rows = s.cells.count / s.columns - 1;
    return s;
}

void sheet_free(sheet *s)
{
    vector_free(&s->cells);
    region_free(&s->memory);
}

const char *sheet_text(const sheet *s, size_t row, const char *column)
{
    size_t i = 0;
    while (i < s->columns && strcmp(s->cells.items[i], column) != 0)
        i++;
    if (i == s->columns || row >= s->rows)
        ck_abort_msg("there is no %s in row %zu", column, row);
    return s->cells.items[(row + 1) * s->columns + i];
}

int32_t sheet_number(const sheet *s, size_t row, const char *column)
{
    return (int32_t)strtol(sheet_text(s, row, column), NULL, 10);
}
