#include "services/duel/duel.h"

#include "tickstone/bus/v1/store.pb-c.h"

enum {
    RETRY_MS = 250
};

struct duel_service {
    service *service;
    bus *bus;
    const duel_settings *settings;
    bus_peer store, tick;
    char *tick_address;
    timer *retry;
    bool finding_tick;
    replica *content;
    const content *reserving; /* the version whose names store is being asked for */
    bool names_reserved;
    uint32_t epoch, asked_epoch; /* of the last report, now and when store was asked */
    mind_shared minds;
    fighter_sessions *fighters;
    schedule *schedule;
    idle_agents idle;
    match_host *matches;
};

static void on_worlds(void *context, const bus_message *message)
{
    duel_service *d = context;
    const Bus__WorldList *list = message->body;
    d->finding_tick = false;
    for (size_t i = 0; list && i < list->n_worlds; i++) {
        const Bus__WorldAddress *world = list->worlds[i];
        if (world->world != service_world(d->service) ||
            (d->tick && strcmp(d->tick_address, world->address) == 0))
            continue;
        if (d->tick)
            bus_disconnect(d->bus, d->tick);
        free(d->tick_address);
        d->tick_address = memory_copy_text(world->address);
        problem why = {0};
        d->tick = bus_connect(d->bus, world->address, &why);
        if (!d->tick)
            log_warning(service_log(d->service), "cannot reach the tick process: %s", why.text);
    }
}

static void on_house_accounts(void *context, const bus_message *message)
{
    duel_service *d = context;
    const Bus__HouseAccounts *answer = message->body;
    const content *c = d->reserving;
    if (answer && c == replica_content(d->content) && d->asked_epoch == d->epoch) {
        d->names_reserved = true;
        fighters_dismiss_house_agents(d->fighters);
        for (size_t i = 0; i < LESSER(answer->n_accounts, c->agents.count); i++) {
            const agent_definition *agent = &c->agents.items[i];
            if (!answer->accounts[i])
                log_warning(service_log(d->service), "the house agent %s stays away: a player has that name",
                            agent->name);
            else if (i < (size_t)d->settings->house_agents)
                fighters_keep_house_agent(d->fighters, answer->accounts[i], agent);
        }
    }
    content_release(c);
    d->reserving = NULL;
}

static void reserve_names(duel_service *d)
{
    const content *c = d->reserving = content_retain(replica_content(d->content));
    Bus__ReserveHouseAccounts request = BUS__RESERVE_HOUSE_ACCOUNTS__INIT;
    d->asked_epoch = d->epoch;
    request.names = memory_new(c->agents.count, sizeof *request.names);
    vector_each (agent, &c->agents)
        request.names[request.n_names++] = agent->name;
    bus_request(d->bus, d->store, &request.base,
                &(bus_call){.answer_type = &bus__house_accounts__descriptor,
                            .done = on_house_accounts,
                            .context = d});
    free(request.names);
}

static void on_retry(void *context)
{
    duel_service *d = context;
    if (!bus_is_ready(d->bus, d->store))
        return;
    if (!d->names_reserved && !d->reserving && replica_content(d->content))
        reserve_names(d);
    /* Look whenever the tick process is not ready, since one that has lost its world may stay connected. */
    if (!d->finding_tick && !bus_is_ready(d->bus, d->tick)) {
        d->finding_tick = true;
        bus_request(
            d->bus, d->store, &((Bus__ListWorlds)BUS__LIST_WORLDS__INIT).base,
            &(bus_call){.answer_type = &bus__world_list__descriptor, .done = on_worlds, .context = d});
    }
}

static void on_content(void *context, const content *next, uint32_t version)
{
    duel_service *d = context;
    d->names_reserved = false;
    match_host_use_content(d->matches, next, version);
}

static void on_up(void *context, bus_peer peer, const Bus__PeerInfo *info UNUSED)
{
    duel_service *d = context;
    if (peer == d->tick)
        fighters_connect(d->fighters, peer);
}

static void on_report(void *context, const bus_message *message)
{
    duel_service *d = context;
    const content *c = replica_content(d->content);
    if (!c || message->origin.peer != d->tick)
        return;
    const Bus__ArenaReport *report = message->body;
    /* A new epoch may follow a failover that lost the house accounts. A duel of theirs could not be stored.
     */
    if (report->epoch != d->epoch)
        d->names_reserved = false;
    d->epoch = report->epoch;
    fighters_follow(d->fighters, report);
    vector_clear(&d->idle);
    if (d->names_reserved)
        fighters_list_idle(d->fighters, &d->idle);
    fighters_call_doubles(d->fighters, schedule_follow(d->schedule, d->tick, report, c, &d->idle));
}

static metric *taunt_counter(service *s, const char *labels)
{
    return metrics_counter(service_metrics(s), "tickstone_taunts_total", labels,
                           "Taunts said, by who wrote them");
}

duel_service *duel_service_new(service *s, const duel_settings *settings, problem *why)
{
    static const bus_handler handlers[] = {{.type = &bus__arena_report__descriptor, .handle = on_report}};
    llm *models = llm_new(s, &settings->llm, why);
    if (!models)
        return NULL;
    duel_service *d = memory_new(1, sizeof *d);
    *d = (duel_service){
        .service = s, .bus = service_bus(s), .settings = settings, .store = service_connect(s, "store")};
    d->matches = match_host_new(s, d->store, &settings->matches);
    d->content = replica_new(s, settings->matches.capacity == 0, on_content, d);
    d->minds = (mind_shared){.models = models,
                             .content = d->content,
                             .plan_timeout_ms = (uint32_t)settings->plan_timeout_ms,
                             .scripted_taunts = taunt_counter(s, "source=\"script\""),
                             .model_taunts = taunt_counter(s, "source=\"model\"")};
    d->fighters = fighters_new(s, &d->minds);
    d->schedule = schedule_new(s, d->store, &settings->schedule);
    bus_handle(d->bus, handlers, COUNT_OF(handlers), d);
    bus_watch(d->bus, &(bus_watcher){.up = on_up, .context = d});
    d->retry = timer_new(service_loop(s), on_retry, d);
    if (service_world(s))
        timer_start(d->retry, 0, RETRY_MS);
    return d;
}

void duel_service_free(duel_service *d)
{
    timer_free(d->retry);
    llm_free(d->minds.models);
    schedule_free(d->schedule);
    fighters_free(d->fighters);
    match_host_free(d->matches);
    replica_free(d->content);
    vector_free(&d->idle);
    free(d->tick_address);
    free(d);
}

const char *duel_service_waiting_for(void *context)
{
    const duel_service *d = context;
    if (!replica_content(d->content))
        return "content from world";
    if (!service_world(d->service))
        return match_host_is_listed(d->matches) ? NULL : "store";
    if (!d->tick || (!d->names_reserved && !bus_is_ready(d->bus, d->store)))
        return bus_is_ready(d->bus, d->store) ? "tick" : "store";
    return bus_is_ready(d->bus, d->tick) ? NULL : "tick";
}

json_t *duel_service_inspect(void *context)
{
    const duel_service *d = context;
    json_t *state =
        json_pack("{s:o, s:o}", "agents", fighters_inspect(d->fighters), "llm", llm_inspect(d->minds.models));
    json_object_set_new(state, "matches", match_host_inspect(d->matches));
    schedule_inspect(d->schedule, state);
    return state;
}

void duel_service_measure(void *context)
{
    match_host_measure(((duel_service *)context)->matches);
}

void duel_service_drain(void *context)
{
    match_host_drain(((duel_service *)context)->matches);
}
