#include "services/gateway/upstream/private.h"

enum {
    TURN_MS = 2
};

upstream *upstream_new(runtime *r, bus_peer store, bus_peer world_service)
{
    upstream *u = memory_new(1, sizeof(*u));
    *u = (upstream){.runtime = r, .store = store, .world_service = world_service};
    /* A tick's frame must not wait behind the answers to many queries. */
    bus_limit_turns(r->bus, TURN_MS);
    u->sessions = sessions_new(u);
    u->worlds = worlds_new(u);
    u->match_hosts = match_hosts_new(u);
    return u;
}

void upstream_free(upstream *u)
{
    sessions_free(u->sessions);
    worlds_free(u->worlds);
    match_hosts_free(u->match_hosts);
    free(u);
}
