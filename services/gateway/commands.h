/* What every transport checks in a command before it goes to a world. */
#pragma once

#include "base/region.h"
#include "services/gateway/errors.h"
#include "tickstone/v1/command.pb-c.h"

/* The result lives in `memory`. NULL, with the cause, if it is malformed or has no known action. `id` is set
 * even then, if one can be made out, so that the refusal can name it. */
Pb__Command *command_read(const void *bytes, size_t size, bool binary, region *memory, uint32_t *id,
                          refusal *no);
/* The name of its action in the schema. */
const char *command_name(const Pb__Command *command);
/* False for one with no action, and for a hello, which only opens a WebSocket. */
bool command_check_playable(const Pb__Command *command, refusal *no);
