/* The HTTP status that goes with each error code, whichever service gave it. */
#include "services/gateway/runtime/runtime.h"

#include "base/text.h"

#include <string.h>

static const struct {
    const char *code;
    unsigned status;
} STATUSES[] = {
    {"bad_credentials", 401},
    {"bad_token", 401},
    {"banned", 403},
    {"forbidden", 403},
    {"muted", 403},
    {"not_found", 404},
    {"method_not_allowed", 405},
    {"too_large", 413},
    {"upgrade_required", 426},
    {"rate_limited", 429},
    {"too_many_attempts", 429},
    {"too_many_calls", 429},
    {"too_many_commands", 429},
    {"too_many_connections", 429},
    {"too_many_matches", 429},
    {"too_many_spectators", 429},
    {"bad_message", 500},
    {"damaged_character", 500},
    {"internal", 500},
    {"busy", 503},
    {"character_locked", 503},
    {"database_unavailable", 503},
    {"maintenance", 503},
    {"paused", 503},
    {"reconnect", 503},
    {"shutting_down", 503},
    {"unavailable", 503},
    {"world_full", 503},
    {"timeout", 504},
};

unsigned error_status(const char *code)
{
    for (size_t i = 0; i < COUNT_OF(STATUSES); i++)
        if (strcmp(STATUSES[i].code, code) == 0)
            return STATUSES[i].status;
    return strncmp(code, "bad_", 4) == 0 || strncmp(code, "unknown_", 8) == 0 ? 400 : 409;
}

bool error_set(client_error *error, const char *code, const char *format, ...)
{
    TEXT_FORMAT_ARGUMENTS(error->why.text, format);
    error->code = code;
    error->retry_after_s = 0;
    return false;
}
