/* Operator actions for simulated players (a teleport home, more arrows), many at once and without waiting. */
#pragma once

#include "clients/cli/stack.h"

#include <uv.h>

typedef struct admin_calls admin_calls;

/* `s` must outlive the result. */
admin_calls *admin_calls_new(uv_loop_t *loop, const stack *s);
/* Drops those that are under way. */
void admin_calls_free(admin_calls *all);
/* False if too many are under way. The text is copied. */
bool admin_calls_start(admin_calls *all, const char *path, const char *body);
