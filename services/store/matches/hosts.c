/* The hosts of matches: their leases, their reports, and cancelling what a dead one leaves behind. */
#include "services/store/matches/private.h"

/* A host leaves a match out of its report only if the answer that gave it the id was lost. The 30 s are
 * longer than a host waits for that answer. */
static const char DISOWN_UNREPORTED[] = "UPDATE matches SET host = 0 WHERE host = $1 AND state <> 'lapsed' "
                                        "AND opened_at < now() - interval '30 s'"
                                        " AND id NOT IN (SELECT unnest($2::bigint[]))";

static const char READ_NEWS[] =
    "SELECT json_build_object("
    " 'lostIds', ARRAY(SELECT unnest($2::bigint[]) EXCEPT SELECT id FROM matches WHERE host = $1),"
    " 'standings', ARRAY(SELECT json_build_object('account', id, 'barred', banned,"
    "   'muted', muted) FROM accounts WHERE standing_version IS NOT NULL AND id IN"
    "   (SELECT unnest(ARRAY[first_account, second_account]) FROM matches WHERE host = $1)))";

static const char FORGET_OLD[] =
    "WITH counts AS (DELETE FROM match_counts WHERE minute <= now() - interval '1 hour')"
    " DELETE FROM matches WHERE state = 'lapsed' AND opened_at < now() - interval '2 hours'";

static const char LAPSE_ORPHANS[] =
    "UPDATE matches SET state = 'lapsed' WHERE state = 'invited' AND host <> ALL ($1::bigint[])";

static const char READ_ORPHANS[] =
    "SELECT " MATCH_ROW " FROM matches m WHERE state = 'running' AND host <> ALL ($1::bigint[])"
    " ORDER BY id LIMIT 1000";

enum {
    SWEEPS_PER_FORGETTING = 120,
};

static void drop_host(match_directory *d, uint32_t index, const char *cause)
{
    log_info(d->options.responder->log, "the host of matches at %s %s; any that it had are cancelled",
             d->hosts.items[index].address, cause);
    free(d->hosts.items[index].address);
    vector_remove(&d->hosts, index);
}

const known_host *hosts_find(const match_directory *d, uint64_t incarnation)
{
    vector_each (host, &d->hosts)
        if (host->incarnation == incarnation)
            return host;
    return NULL;
}

known_host *hosts_hear(match_directory *d, const bus_message *message)
{
    const Bus__PeerInfo *info = bus_peer_info(d->bus, message->origin.peer);
    known_host *host = (known_host *)hosts_find(d, info->incarnation);
    if (!host) {
        for (uint32_t i = d->hosts.count; i-- > 0;)
            if (strcmp(d->hosts.items[i].address, info->address) == 0)
                drop_host(d, i, "has started again");
        host = vector_push(&d->hosts);
        *host = (known_host){.incarnation = info->incarnation, .address = memory_copy_text(info->address)};
    }
    host->silent_sweeps = 0;
    return host;
}

static void add_with_report(pipeline *s, const char *sql, const known_host *host,
                            const Bus__MatchHostReport *report)
{
    row_set ids = {.types = "l"};
    for (size_t i = 0; i < report->n_ids; i++)
        rows_integer(&ids, report->ids[i]);
    pipeline_add(s, sql);
    pipeline_integer(s, (int64_t)host->incarnation);
    pipeline_rows(s, &ids);
}

static void on_report(void *context, const bus_message *message)
{
    match_directory *d = context;
    const Bus__MatchHostReport *report = message->body;
    known_host *host = hosts_hear(d, message);
    host->room = report->room;
    /* A host that still waits for the news of its last report only renews its lease. */
    if (!message->origin.request_id)
        return;
    pipeline *s = pipeline_new();
    add_with_report(s, DISOWN_UNREPORTED, host, report);
    add_with_report(s, READ_NEWS, host, report);
    request_ask(d->options.responder, message, d->changes, s, &bus__match_host_news__descriptor);
}

/* From memory, so that gateways still find the hosts while the database is away. */
static void on_list_hosts(void *context, const bus_message *message)
{
    match_directory *d = context;
    region memory = {0};
    Bus__MatchHosts answer = BUS__MATCH_HOSTS__INIT;
    answer.hosts = region_new(&memory, d->hosts.count, sizeof(Bus__MatchHost *));
    vector_each (host, &d->hosts) {
        Bus__MatchHost *listed = answer.hosts[answer.n_hosts++] =
            message_new(&bus__match_host__descriptor, &memory);
        listed->address = host->address;
        listed->room = host->room;
    }
    bus_reply(d->bus, message->origin, &answer.base);
    region_free(&memory);
}

static void cancel_orphan(match_directory *d, const PGresult *rows, int row, region *memory)
{
    /* Its host may have been heard from for the first time since the query was made. */
    if (hosts_find(d, (uint64_t)cell_integer(rows, row, COLUMN_HOST)))
        return;
    problem why;
    uint32_t accounts[] = {(uint32_t)cell_integer(rows, row, COLUMN_ACCOUNTS),
                           (uint32_t)cell_integer(rows, row, COLUMN_ACCOUNTS + 1)};
    Bus__FinishedDuel cancelled = BUS__FINISHED_DUEL__INIT;
    cancelled.duel = match_row_record(rows, row, memory, &why);
    cancelled.accounts = accounts;
    cancelled.n_accounts = COUNT_OF(accounts);
    if (cancelled.duel)
        match_results_add(d->options.results, (bus_origin){0}, &cancelled);
    else
        log_error(d->options.responder->log, "a row of `matches` cannot be read: %s", why.text);
}

static void on_swept(void *context, const pipeline *s)
{
    match_directory *d = context;
    d->sweeping = false;
    if (s->outcome != DATABASE_DONE || d->options.responder->stopping)
        return;
    const PGresult *rows = pipeline_last_result(s);
    region memory = {0};
    for (int row = 0; row < PQntuples(rows); row++)
        cancel_orphan(d, rows, row, &memory);
    region_free(&memory);
}

static void add_with_living_hosts(const match_directory *d, pipeline *s, const char *sql)
{
    row_set living = {.types = "l"};
    vector_each (host, &d->hosts)
        rows_integer(&living, (int64_t)host->incarnation);
    pipeline_add(s, sql);
    pipeline_rows(s, &living);
}

void hosts_sweep(void *context)
{
    match_directory *d = context;
    uint64_t lease_sweeps = (uint64_t)d->options.settings.lease_ms / SWEEP_EVERY_MS;
    for (uint32_t i = d->hosts.count; i-- > 0;)
        if (++d->hosts.items[i].silent_sweeps > lease_sweeps)
            drop_host(d, i, "has gone");
    /* After store's own start, each host has a whole lease in which to be heard. */
    if (++d->sweeps <= lease_sweeps || d->sweeping || !d->options.responder->database_up ||
        database_is_full(d->changes))
        return;
    pipeline *s = pipeline_new();
    if (d->sweeps % SWEEPS_PER_FORGETTING == 0)
        pipeline_add(s, FORGET_OLD);
    add_with_living_hosts(d, s, LAPSE_ORPHANS);
    add_with_living_hosts(d, s, READ_ORPHANS);
    d->sweeping = true;
    database_run(d->changes, s, on_swept, d);
}

void hosts_serve(match_directory *d)
{
    static const bus_handler HANDLERS[] = {
        {&bus__match_host_report__descriptor, on_report, false},
        {&bus__list_match_hosts__descriptor, on_list_hosts, false},
    };
    bus_handle(d->bus, HANDLERS, COUNT_OF(HANDLERS), d);
}
