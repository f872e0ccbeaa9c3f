/* Joins the core to the real world: the bus, the clock and the system's random source. */
#pragma once

#include "service/service.h"
#include "services/tick/core.h"

typedef struct host host;

/* Fills in the options that the service knows: the world, the address, the log and the metrics. */
host *host_new(service *s, core_options options);
service_hooks host_hooks(host *h);
/* After service_run(). */
void host_free(host *h);
