/* The OpenAPI 3.1 description, made from the route table and the messages' descriptors. */
#pragma once

#include "services/gateway/http/http.h"

/* A new object. */
json_t *openapi_describe(route_table routes);
