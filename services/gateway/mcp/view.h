/* Messages cut down to what a language model needs, since it pays for each token. Each result is a new
 * reference. */
#pragma once

#include "tickstone/v1/update.pb-c.h"

#include <jansson.h>

/* A message's JSON without the values that are zero, false, empty or unspecified. */
json_t *mcp_brief(const ProtobufCMessage *message);
/* The player, its duel and the nearest entities. */
json_t *mcp_view(const Pb__Update *update);
json_t *mcp_view_duel(const Pb__Duel *duel);
/* Adds to `list` the update's events that matter to the player, and keeps only the latest. */
void mcp_view_add_events(json_t *list, const Pb__Update *update);
