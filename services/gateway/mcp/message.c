#include "services/gateway/mcp/message.h"

#include "base/text.h"

#include <sodium.h>
#include <string.h>

#define META_VERSION "io.modelcontextprotocol/protocolVersion"
#define META_CAPABILITIES "io.modelcontextprotocol/clientCapabilities"

static const char MODERN_VERSION[] = "2026-07-28";
static const char *const HANDSHAKE_VERSIONS[] = {"2025-11-25", "2025-06-18", "2025-03-26"};

static bool same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static bool has_handshake(const char *version)
{
    for (size_t i = 0; i < COUNT_OF(HANDSHAKE_VERSIONS); i++)
        if (same(version, HANDSHAKE_VERSIONS[i]))
            return true;
    return false;
}

const char *mcp_negotiate(const char *wanted)
{
    return has_handshake(wanted) ? wanted : HANDSHAKE_VERSIONS[0];
}

json_t *mcp_versions(void)
{
    json_t *list = json_pack("[s]", MODERN_VERSION);
    for (size_t i = 0; i < COUNT_OF(HANDSHAKE_VERSIONS); i++)
        json_array_append_new(list, json_string(HANDSHAKE_VERSIONS[i]));
    return list;
}

json_t *mcp_error(int code, const char *format, ...)
{
    char text[sizeof(problem)];
    TEXT_FORMAT_ARGUMENTS(text, format);
    return json_pack("{s:i, s:s}", "code", code, "message", text);
}

static json_t *unsupported(const char *version)
{
    char requested[64];
    text_copy(requested, sizeof(requested), version);
    json_t *error = mcp_error(MCP_UNSUPPORTED_VERSION, "unsupported protocol version %s", requested);
    json_object_set_new(error, "data",
                        json_pack("{s:o, s:s}", "supported", mcp_versions(), "requested", requested));
    return error;
}

/* A header's value may come as =?base64?…?= */
static bool header_equals(const char *header, const char *text)
{
    static const char OPENING[] = "=?base64?";
    size_t length = header ? strlen(header) : 0, opening = strlen(OPENING);
    if (length < opening + 2 || strncmp(header, OPENING, opening) != 0 || !same(header + length - 2, "?="))
        return same(header, text);
    unsigned char decoded[256];
    size_t size;
    return sodium_base642bin(decoded, sizeof(decoded), header + opening, length - opening - 2, NULL, &size,
                             NULL, sodium_base64_VARIANT_ORIGINAL) == 0 &&
           size == strlen(text) && memcmp(decoded, text, size) == 0;
}

static json_t *check_modern(const mcp_message *m, const mcp_headers *headers)
{
    const json_t *meta = json_object_get(m->params, "_meta");
    const char *version = json_string_value(json_object_get(meta, META_VERSION));
    const char *name = json_string_value(json_object_get(m->params, "name"));
    if (!version && headers->version && !same(headers->version, MODERN_VERSION))
        return unsupported(headers->version);
    if (!version || !json_is_object(json_object_get(meta, META_CAPABILITIES)))
        return mcp_error(MCP_INVALID_PARAMS, "params._meta needs " META_VERSION " and " META_CAPABILITIES);
    if (!same(headers->version, version))
        return mcp_error(MCP_HEADER_MISMATCH, "the MCP-Protocol-Version header must match params._meta");
    if (!same(headers->method, m->method))
        return mcp_error(MCP_HEADER_MISMATCH, "the Mcp-Method header must match the method");
    if (name && same(m->method, "tools/call") && !header_equals(headers->name, name))
        return mcp_error(MCP_HEADER_MISMATCH, "the Mcp-Name header must match the tool's name");
    return same(version, MODERN_VERSION) ? NULL : unsupported(version);
}

static json_t *check_version(mcp_message *m, const mcp_headers *headers)
{
    bool has_meta = json_object_get(json_object_get(m->params, "_meta"), META_VERSION) != NULL;
    if (!has_meta && (same(m->method, "initialize") || !headers->version))
        return NULL;
    if (has_handshake(headers->version))
        return NULL;
    m->modern = true;
    return check_modern(m, headers);
}

json_t *mcp_read(const void *body, size_t size, const mcp_headers *headers, mcp_message *out)
{
    json_error_t error;
    *out = (mcp_message){.root = json_loadb(body, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error)};
    if (!out->root)
        return mcp_error(MCP_PARSE_ERROR, "the body is not JSON: %s", error.text);
    if (!json_is_object(out->root))
        return mcp_error(MCP_INVALID_REQUEST, "send one JSON-RPC message, as an object");
    json_t *id = json_object_get(out->root, "id");
    if (id && !json_is_string(id) && !json_is_integer(id))
        return mcp_error(MCP_INVALID_REQUEST, "id must be a string or a whole number");
    out->id = id;
    if (!same(json_string_value(json_object_get(out->root, "jsonrpc")), "2.0"))
        return mcp_error(MCP_INVALID_REQUEST, "jsonrpc must be \"2.0\"");
    out->method = json_string_value(json_object_get(out->root, "method"));
    if (!out->method) {
        if (!json_object_get(out->root, "result") && !json_object_get(out->root, "error"))
            return mcp_error(MCP_INVALID_REQUEST, "method must be a string");
        out->id = NULL;
    }
    const json_t *params = json_object_get(out->root, "params");
    if (params && !json_is_object(params) && !json_is_null(params))
        return mcp_error(MCP_INVALID_PARAMS, "params must be an object");
    out->params = json_is_object(params) ? params : NULL;
    return out->id ? check_version(out, headers) : NULL;
}
