/* The OpenAPI 3.1 description, made from the route table and the messages' descriptors. */
#pragma once

#include <jansson.h>

/* A new object. */
json_t *openapi_describe(void);
