#include "base/problem.h"

#include "base/text.h"

bool problem_set(problem *p, const char *format, ...)
{
    if (p)
        TEXT_FORMAT_ARGUMENTS(p->text, format);
    return false;
}
