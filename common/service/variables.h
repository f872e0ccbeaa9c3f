/* Notices TICKSTONE_* variables that nothing reads, which are usually misspelt settings. The known names are
 * those of every program and of compose: make/variables.mk gathers them from the sources. */
#pragma once

#include "base/problem.h"

/* `entry` is "NAME=value". False, with a warning and perhaps a suggestion, if it is such a variable. */
bool variables_check(const char *entry, problem *why);
/* Calls `warn` for each such variable of this process, and removes it, so that no child warns of it again. */
void variables_warn_of_unknown(void (*warn)(void *context, const char *message), void *context);
