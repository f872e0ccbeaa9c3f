/* Reads and checks one Model Context Protocol message. No version needs state here: in 2026-07-28 each
 * request stands alone, and the handshake of the 2025 versions stores nothing. */
#pragma once

#include "base/problem.h"

#include <jansson.h>

enum {
    MCP_PARSE_ERROR = -32700,
    MCP_INVALID_REQUEST = -32600,
    MCP_METHOD_NOT_FOUND = -32601,
    MCP_INVALID_PARAMS = -32602,
    MCP_HEADER_MISMATCH = -32020,
    MCP_UNSUPPORTED_VERSION = -32022,
};

/* MCP-Protocol-Version, Mcp-Method and Mcp-Name. Any may be NULL. */
typedef struct {
    const char *version, *method, *name;
} mcp_headers;

typedef struct {
    json_t *root;         /* the caller releases it, whatever the result; the rest point into it */
    json_t *id;           /* NULL for a message that needs no answer */
    const char *method;   /* NULL for a response from the client */
    const json_t *params; /* an object, or NULL */
    bool modern;          /* 2026-07-28 */
} mcp_message;

/* NULL if the message is valid; otherwise a new JSON-RPC error object. */
json_t *mcp_read(const void *body, size_t size, const mcp_headers *headers, mcp_message *out);
json_t *mcp_error(int code, const char *format, ...) PRINTF_LIKE(2, 3);

/* A new array, newest first. */
json_t *mcp_versions(void);
/* What `initialize` answers to a client that asks for `wanted`, which may be NULL. */
const char *mcp_negotiate(const char *wanted);
