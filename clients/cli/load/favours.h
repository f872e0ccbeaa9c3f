/* Operator actions for simulated players (a teleport home, more arrows), many at once and without waiting. */
#pragma once

#include "clients/cli/stack.h"

#include <uv.h>

typedef struct favours favours;

/* `s` must outlive the result. */
favours *favours_new(uv_loop_t *loop, const stack *s);
/* Drops those that are under way. */
void favours_free(favours *f);
/* False if too many are under way. The text is copied. */
bool favours_ask(favours *f, const char *path, const char *body);
