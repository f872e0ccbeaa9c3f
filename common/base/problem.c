#include "base/problem.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

bool problem_set(problem *p, const char *format, ...)
{
    if (!p)
        return false;
    char text[sizeof p->text * 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_copy(p->text, sizeof p->text, text);
    return false;
}
