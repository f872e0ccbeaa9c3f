/* The gateway as a service: it puts the folders together, and reports on them and drains them. */
#pragma once

#include "services/gateway/runtime/runtime.h"

typedef struct gateway gateway;

/* NULL, with the cause, if a setting is wrong or the port is taken. `options` must outlive the result. */
gateway *gateway_new(service *s, const gateway_options *options, problem *why);
service_hooks gateway_hooks(gateway *g);
void gateway_free(gateway *g);
