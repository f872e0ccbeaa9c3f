#include "content/document_syntax.h"

#include <string.h>

static const struct {
    const char *language; /* NULL for both */
    const char *sign;
    bool starts_line; /* after any spaces; otherwise it may be anywhere on the line or the one before */
    const char *advice;
} MISTAKES[] = {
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

static const char *find_advice(const char *text, size_t size, syntax_fault fault)
{
    size_t before = line_start(text, size, fault.line > 1 ? fault.line - 1 : 1);
    size_t first = line_start(text, size, fault.line);
    size_t end = line_start(text, size, fault.line + 1);
    while (first < end && text[first] == ' ')
        first++;
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        if (MISTAKES[i].language && strcmp(MISTAKES[i].language, fault.language) != 0)
            continue;
        size_t from = MISTAKES[i].starts_line ? first : before;
        const char *found = memmem(text + from, end - from, MISTAKES[i].sign, strlen(MISTAKES[i].sign));
        if (found && (!MISTAKES[i].starts_line || found == text + first))
            return MISTAKES[i].advice;
    }
    if (strstr(fault.cause, "mapping values are not allowed"))
        return "check the indentation, and quote text that has a colon";
    return NULL;
}

bool document_explain_syntax(const char *text, size_t size, syntax_fault fault, problem *why)
{
    const char *advice = find_advice(text, size, fault);
    return problem_set(why, "line %zu, column %zu: not valid %s: %s%s%s", fault.line, fault.column,
                       fault.language, fault.cause, advice ? "; " : "", advice ? advice : "");
}
