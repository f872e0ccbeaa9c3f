/* A running stack's services, and what each shows of itself: asked directly under `up`, else through a
 * gateway. */
#pragma once

#include "clients/cli/stack.h"
#include "tickstone/v1/admin.pb-c.h"

/* The answer lives in `memory`. */
Pb__ServicesResponse *roster_list(stack *s, const stack_options *options, region *memory, problem *why);
/* `what` and `key` may be NULL. Gives a new value, or NULL. */
json_t *roster_inspect(stack *s, const Pb__ServiceStatus *service, const char *what, const char *key,
                       problem *why);
