/* The host as a whole: its report to store each second, its figures, and its stop. */
#include "services/duel/matches/private.h"

enum {
    SWEEP_EVERY_MS = 1000,
    SWEEP_WHILE_DRAINING_MS = 25,
};

static const char *const STAGE_NAMES[HOSTED_STAGE_COUNT] = {"opening",  "invited", "starting",
                                                            "fighting", "storing", "over"};

static int by_account(const void *a, const void *b)
{
    uint32_t first = (*(Bus__MatchStanding *const *)a)->account,
             second = (*(Bus__MatchStanding *const *)b)->account;
    return (first > second) - (first < second);
}

static void apply_standings(match_host *host, Bus__MatchStanding **standings, size_t count)
{
    qsort((void *)standings, count, sizeof(Bus__MatchStanding *), by_account);
    for (hosted *h = host->by_id; h; h = h->hh.next) {
        for (int side = 0; side < DUEL_SIDES; side++) {
            Bus__MatchStanding wanted = {.account = h->bout.match.sides[side].account}, *key = &wanted;
            Bus__MatchStanding *const *found = (Bus__MatchStanding *const *)bsearch(
                (const void *)&key, (const void *)standings, count, sizeof(Bus__MatchStanding *), by_account);
            if (found)
                hosted_take_standing(h, *found);
        }
    }
}

static void on_news(void *context, const bus_message *answer)
{
    match_host *host = context;
    const Bus__MatchHostNews *news = answer->body;
    host->awaits_news = false;
    if (!news)
        return;
    host->is_listed = true;
    if (news->n_standings > 0)
        apply_standings(host, news->standings, news->n_standings);
    for (size_t i = 0; i < news->n_lost_ids; i++) {
        hosted *h = match_host_find(host, news->lost_ids[i]);
        if (h)
            hosted_cancel(h);
    }
}

static void report(match_host *host)
{
    if (!host->content || host->settings->capacity == 0 || !bus_is_up(host->bus, host->store))
        return;
    Bus__MatchHostReport message = BUS__MATCH_HOST_REPORT__INIT;
    message.room = match_host_room(host);
    /* A slow database must neither cost the lease nor pile reports up. */
    if (host->awaits_news) {
        bus_send(host->bus, host->store, &message.base, 0);
        return;
    }
    region_reset(&host->scratch);
    message.ids = region_new(&host->scratch, HASH_COUNT(host->by_id), sizeof(*message.ids));
    for (const hosted *h = host->by_id; h; h = h->hh.next)
        if (h->stage != HOSTED_OVER)
            message.ids[message.n_ids++] = h->bout.match.id;
    host->awaits_news = true;
    bus_request(
        host->bus, host->store, &message.base,
        &(bus_call){&bus__match_host_news__descriptor, on_news, host, .timeout_ms = STORE_TIMEOUT_MS});
}

static uint32_t unfinished_count(const match_host *host)
{
    return HASH_COUNT(host->by_id) + host->counts[HOSTED_OPENING] - host->counts[HOSTED_OVER];
}

static void sweep(void *context)
{
    match_host *host = context;
    uint64_t now_ms = clock_monotonic_ms();
    bool must_end = host->drain_ends_ms && now_ms >= host->drain_ends_ms;
    hosted *h, *following;
    HASH_ITER(hh, host->by_id, h, following)
    {
        if (must_end)
            hosted_cancel(h);
        hosted_sweep(h, now_ms);
    }
    /* Without store, nothing more can be saved. It cancels what is left when it is back. */
    if (host->drain_ends_ms &&
        (unfinished_count(host) == 0 || (must_end && !bus_is_ready(host->bus, host->store))))
        service_stop(host->service);
    else
        report(host);
}

static void on_store_news(void *context, bus_peer peer, UNUSED const Bus__PeerInfo *info)
{
    match_host *host = context;
    if (peer == host->store)
        report(host);
}

static metric *ended_counter(service *s, const char *labels)
{
    return metrics_counter(service_metrics(s), "tickstone_matches_ended_total", labels,
                           "Matches and invitations whose end is stored");
}

match_host *match_host_new(service *s, bus_peer store, const match_host_settings *settings)
{
    static const bus_handler HANDLERS[] = {{&bus__match_request__descriptor, calls_take, false}};
    metrics *registry = service_metrics(s);
    match_host *host = memory_new(1, sizeof(*host));
    *host = (match_host){
        .service = s,
        .bus = service_bus(s),
        .store = store,
        .settings = settings,
        .router = router_new(),
        .bot_ratings = bot_ratings_new(service_loop(s)),
        .sweep_timer = timer_new(service_loop(s), sweep, host),
        .turns =
            metrics_counter(registry, "tickstone_match_turns_total", NULL, "Turns taken, repeats included"),
        .ticks = metrics_counter(registry, "tickstone_match_ticks_total", NULL, "Ticks of matches"),
        .late_ticks = metrics_counter(registry, "tickstone_match_ticks_late_total", NULL,
                                      "Ticks of real-time matches that ended after the next was due"),
        .tick_delay =
            metrics_histogram(registry, "tickstone_match_tick_delay_seconds", NULL,
                              "From when a real-time match's tick was due until it had run", NULL, 0),
        .finished = ended_counter(s, "outcome=\"finished\""),
        .cancelled = ended_counter(s, "outcome=\"cancelled\""),
    };
    bus_handle(host->bus, HANDLERS, COUNT_OF(HANDLERS), host);
    bus_watch(host->bus, &(bus_watcher){.up = on_store_news, .changed = on_store_news, .context = host});
    timer_start(host->sweep_timer, SWEEP_EVERY_MS, SWEEP_EVERY_MS);
    return host;
}

void match_host_free(match_host *host)
{
    while (host->by_id)
        hosted_free(host->by_id);
    timer_free(host->sweep_timer);
    router_free(host->router);
    bot_ratings_free(host->bot_ratings);
    content_release(host->content);
    region_free(&host->scratch);
    buffer_free(&host->reply);
    free(host);
}

void match_host_use_content(match_host *host, const content *c, uint32_t version)
{
    content_release(host->content);
    host->content = content_retain(c);
    host->content_version = version;
    report(host);
}

bool match_host_is_listed(const match_host *host)
{
    return host->is_listed || host->settings->capacity == 0;
}

void match_host_drain(match_host *host)
{
    host->drain_ends_ms = clock_monotonic_ms() + (uint64_t)host->settings->drain_ms;
    timer_start(host->sweep_timer, 0, host->settings->drain_ms ? SWEEP_EVERY_MS : SWEEP_WHILE_DRAINING_MS);
}

json_t *match_host_inspect(const match_host *host)
{
    json_t *state = json_pack("{s:I}", "room", (json_int_t)match_host_room(host));
    for (hosted_stage stage = 0; stage < HOSTED_STAGE_COUNT; stage++)
        json_object_set_new(state, STAGE_NAMES[stage], json_integer(host->counts[stage]));
    return state;
}

void match_host_measure(match_host *host)
{
    for (hosted_stage stage = 0; stage < HOSTED_STAGE_COUNT; stage++) {
        char labels[32];
        snprintf(labels, sizeof(labels), "stage=\"%s\"", STAGE_NAMES[stage]);
        metric_set(metrics_gauge(service_metrics(host->service), "tickstone_matches", labels,
                                 "Matches on this host"),
                   host->counts[stage]);
    }
}
