/* POST /mcp: the Model Context Protocol over streamable HTTP. It has no sessions, so any gateway serves any
 * call. */
#pragma once

#include "services/gateway/http/http.h"

void mcp_handle(exchange *e);
