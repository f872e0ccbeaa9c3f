/* Finds the files that ship with the programs, from where the running one lies: in a checkout, or in
 * PREFIX/share/tickstone. TICKSTONE_SHARE_DIR overrides the search. */
#pragma once

#include "base/problem.h"

#include <limits.h>

/* `name` is "content" or "clients/web". Gives an absolute path that exists. */
bool share_find(const char *name, char out[PATH_MAX], problem *why);
/* The folder of the running program, where the other programs lie too. */
bool share_program_folder(char out[PATH_MAX], problem *why);
