#include "services/store/matches/private.h"

match_directory *match_directory_new(uv_loop_t *loop, const match_directory_options *options)
{
    match_directory *d = memory_new(1, sizeof(*d));
    d->options = *options;
    d->bus = options->responder->bus;
    /* Name, connections, queue, time-out, unguarded. */
    d->admitting =
        database_new(options->server, &(database_options){"tickstone new matches", 1, 1, 15000, false});
    d->changes =
        database_new(options->server, &(database_options){"tickstone matches", 1, 1024, 15000, false});
    d->lookups =
        database_new(options->server, &(database_options){"tickstone match lookups", 1, 4096, 15000, false});
    d->sweep_timer = timer_new(loop, hosts_sweep, d);
    timer_start(d->sweep_timer, SWEEP_EVERY_MS, SWEEP_EVERY_MS);
    hosts_serve(d);
    admission_serve(d);
    lookups_serve(d);
    return d;
}

void match_directory_free(match_directory *d)
{
    timer_free(d->sweep_timer);
    database_free(d->admitting);
    vector_each (each, &d->admissions)
        request_free(each->request);
    vector_free(&d->admissions);
    database_free(d->changes);
    database_free(d->lookups);
    vector_each (host, &d->hosts)
        free(host->address);
    vector_free(&d->hosts);
    free(d);
}
