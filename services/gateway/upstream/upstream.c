#include "services/gateway/upstream/private.h"

upstream *upstream_new(runtime *r, bus_peer store, bus_peer world_service)
{
    upstream *u = memory_new(1, sizeof(*u));
    *u = (upstream){.runtime = r, .store = store, .world_service = world_service};
    u->sessions = sessions_new(u);
    u->worlds = worlds_new(u);
    return u;
}

void upstream_free(upstream *u)
{
    sessions_free(u->sessions);
    worlds_free(u->worlds);
    free(u);
}
