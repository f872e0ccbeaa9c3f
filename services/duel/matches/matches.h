/* The host of matches: duels with loaned kits that need no world. It holds nothing durable, and any number of
 * hosts run side by side. Store gives each match its id and keeps its result; gateways bring the turns. */
#pragma once

#include "content/content.h"
#include "service/service.h"

typedef struct match_host match_host;

typedef struct {
    int64_t capacity;
    int64_t tick_ms;
    int64_t max_turn_ms, max_bank_ms;
    int64_t invitation_ms;
    int64_t drain_ms;
} match_host_settings;

/* `settings` must outlive it. */
match_host *match_host_new(service *s, bus_peer store, const match_host_settings *settings);
/* After service_run(). */
void match_host_free(match_host *host);

/* New matches use this content, which it retains. Running ones keep theirs. */
void match_host_use_content(match_host *host, const content *c, uint32_t version);
/* Whether store has heard of it, so that gateways can find it. */
bool match_host_is_listed(const match_host *host);
/* Takes no more matches, cancels those that outlast `drain_ms`, and then stops the service. */
void match_host_drain(match_host *host);
/* A new object. */
json_t *match_host_inspect(const match_host *host);
void match_host_measure(match_host *host);
