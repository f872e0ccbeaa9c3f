/* The one table of HTTP routes. Dispatch and the OpenAPI description both read it. */
#pragma once

#include "services/gateway/http/http.h"

route_table gateway_routes(void);
