#include "content/document_syntax.h"

#include <string.h>

static const struct {
    const char *language; /* NULL for both */
    const char *sign;
    bool starts_line; /* after any spaces; otherwise it may be anywhere on the line or the one before */
    const char *mend;
} SLIPS[] = {
    {NULL, "```", true, "remove the Markdown fence"},
    {"YAML", "\t", true, "indent with spaces, not tabs"},
    {"JSON", "//", true, "JSON has no comments, but a key that starts with '_' is one"},
    {NULL, "\u00A0", false, "look for a no-break space (U+00A0) here or on the line before"},
    {"JSON", "\u201C", false, "use straight quotes"},
};

static size_t line_start(const char *text, size_t size, size_t line)
{
    size_t at = 0;
    for (; line > 1 && at < size; at++)
        line -= text[at] == '\n';
    return at;
}

static const char *find_mend(const char *text, size_t size, syntax_fault fault)
{
    size_t before = line_start(text, size, fault.line > 1 ? fault.line - 1 : 1);
    size_t first = line_start(text, size, fault.line);
    size_t end = line_start(text, size, fault.line + 1);
    while (first < end && text[first] == ' ')
        first++;
    for (size_t i = 0; i < COUNT_OF(SLIPS); i++) {
        if (SLIPS[i].language && strcmp(SLIPS[i].language, fault.language) != 0)
            continue;
        size_t from = SLIPS[i].starts_line ? first : before;
        const char *found = memmem(text + from, end - from, SLIPS[i].sign, strlen(SLIPS[i].sign));
        if (found && (!SLIPS[i].starts_line || found == text + first))
            return SLIPS[i].mend;
    }
    return NULL;
}

bool document_explain_syntax(const char *text, size_t size, syntax_fault fault, problem *why)
{
    const char *mend = find_mend(text, size, fault);
    return problem_set(why, "line %zu, column %zu: not valid %s: %s%s%s", fault.line, fault.column,
                       fault.language, fault.cause, mend ? "; " : "", mend ? mend : "");
}
