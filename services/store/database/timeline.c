/* Timelines. The schema's functions decide; this remembers what the database itself may lose. */
#include "services/store/database/pool.h"

size_t timeline_follow(pipeline *s, const database_server *server)
{
    size_t index = pipeline_add(s, "SELECT follow_timeline($1, $2)");
    pipeline_integer(s, server->timeline);
    pipeline_integer(s, server->wanted_timeline);
    return index;
}

uint32_t timeline_take(database_server *server, const PGresult *followed)
{
    server->timeline = (uint32_t)cell_integer(followed, 0, 0);
    server->wanted_timeline = GREATER(server->wanted_timeline, server->timeline);
    return server->timeline;
}

void timeline_end(database_server *server, uint32_t timeline)
{
    server->wanted_timeline = GREATER(server->wanted_timeline, timeline + 1);
}
