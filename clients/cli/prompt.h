/* Questions for the person at the terminal. They go to stderr. */
#pragma once

#include "base/region.h"

/* One line of stdin, without its end, in `memory`. On a terminal it is asked for, and with `hidden` not
 * shown. NULL, having said why, if there is none. */
const char *prompt_line(const char *question, bool hidden, region *memory);
/* A new password. On a terminal it is asked for twice. NULL, having said why, if the two differ. */
const char *prompt_new_password(region *memory);
/* On a terminal, has the account's name typed again. False, having said so, if it is not. */
bool prompt_confirm_erasure(const char *name, region *memory);
