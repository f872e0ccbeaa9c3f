/* From an HTTP request to its route: limits, the token, and the request as a message. These are the HTTP
 * server's callbacks, and `context` is the gateway. */
#pragma once

#include "service/http.h"

void dispatch_request(void *context, http_request *request);
bool dispatch_upgrade(void *context, http_request *request);
size_t dispatch_body_limit(void *context, http_request *request);
