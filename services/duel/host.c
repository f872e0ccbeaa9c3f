#include "services/duel/host.h"

#include "tickstone/bus/v1/store.pb-c.h"

enum {
    RETRY_MS = 250
};

struct host {
    service *kit;
    bus *link;
    const host_settings *settings;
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
    schedule *plan;
    idle_agents idle;
    match_host *matches;
};

static void on_worlds(void *context, const bus_message *message)
{
    host *h = context;
    const Bus__WorldList *list = message->body;
    h->finding_tick = false;
    for (size_t i = 0; list && i < list->n_worlds; i++) {
        const Bus__WorldAddress *world = list->worlds[i];
        if (world->world != service_world(h->kit) ||
            (h->tick && strcmp(h->tick_address, world->address) == 0))
            continue;
        if (h->tick)
            bus_disconnect(h->link, h->tick);
        free(h->tick_address);
        h->tick_address = memory_copy_text(world->address);
        problem why = {0};
        h->tick = bus_connect(h->link, world->address, &why);
        if (!h->tick)
            log_warning(service_log(h->kit), "cannot reach the tick process: %s", why.text);
    }
}

static void on_house_accounts(void *context, const bus_message *message)
{
    host *h = context;
    const Bus__HouseAccounts *answer = message->body;
    const content *c = h->reserving;
    if (answer && c == replica_content(h->content) && h->asked_epoch == h->epoch) {
        h->names_reserved = true;
        fighters_dismiss_house_agents(h->fighters);
        for (size_t i = 0; i < LESSER(answer->n_accounts, c->agents.count); i++) {
            const agent_definition *agent = &c->agents.items[i];
            if (!answer->accounts[i])
                log_warning(service_log(h->kit), "the house agent %s stays away: a player has that name",
                            agent->name);
            else if (i < (size_t)h->settings->house_agents)
                fighters_keep_house_agent(h->fighters, answer->accounts[i], agent);
        }
    }
    content_release(c);
    h->reserving = NULL;
}

static void reserve_names(host *h)
{
    const content *c = h->reserving = content_retain(replica_content(h->content));
    Bus__ReserveHouseAccounts request = BUS__RESERVE_HOUSE_ACCOUNTS__INIT;
    h->asked_epoch = h->epoch;
    request.names = memory_new(c->agents.count, sizeof *request.names);
    vector_each (agent, &c->agents)
        request.names[request.n_names++] = agent->name;
    bus_request(h->link, h->store, &request.base,
                &(bus_call){.answer_type = &bus__house_accounts__descriptor,
                            .done = on_house_accounts,
                            .context = h});
    free(request.names);
}

static void on_retry(void *context)
{
    host *h = context;
    if (!bus_is_ready(h->link, h->store))
        return;
    if (!h->names_reserved && !h->reserving && replica_content(h->content))
        reserve_names(h);
    /* Not only while it is down: a process that has lost its world may still hold the link. */
    if (!h->finding_tick && !bus_is_ready(h->link, h->tick)) {
        h->finding_tick = true;
        bus_request(
            h->link, h->store, &((Bus__ListWorlds)BUS__LIST_WORLDS__INIT).base,
            &(bus_call){.answer_type = &bus__world_list__descriptor, .done = on_worlds, .context = h});
    }
}

static void on_content(void *context, const content *next, uint32_t version)
{
    host *h = context;
    h->names_reserved = false;
    match_host_use_content(h->matches, next, version);
}

static void on_up(void *context, bus_peer peer, const Bus__PeerInfo *info UNUSED)
{
    host *h = context;
    if (peer == h->tick)
        fighters_connect(h->fighters, peer);
}

static void on_report(void *context, const bus_message *message)
{
    host *h = context;
    const content *c = replica_content(h->content);
    if (!c || message->origin.peer != h->tick)
        return;
    const Bus__ArenaReport *report = message->body;
    /* A new epoch may follow a failover that lost the house accounts. A duel of theirs could not be stored.
     */
    if (report->epoch != h->epoch)
        h->names_reserved = false;
    h->epoch = report->epoch;
    fighters_follow(h->fighters, report);
    vector_clear(&h->idle);
    if (h->names_reserved)
        fighters_list_idle(h->fighters, &h->idle);
    fighters_call_doubles(h->fighters, schedule_follow(h->plan, h->tick, report, c, &h->idle));
}

static metric *taunt_counter(service *s, const char *labels)
{
    return metrics_counter(service_metrics(s), "tickstone_taunts_total", labels,
                           "Taunts said, by who wrote them");
}

host *host_new(service *s, const host_settings *settings, problem *why)
{
    static const bus_handler handlers[] = {{.type = &bus__arena_report__descriptor, .handle = on_report}};
    llm *models = llm_new(s, &settings->llm, why);
    if (!models)
        return NULL;
    host *h = memory_new(1, sizeof *h);
    *h = (host){.kit = s, .link = service_bus(s), .settings = settings, .store = service_connect(s, "store")};
    h->matches = match_host_new(s, h->store, &settings->matches);
    h->content = replica_new(s, settings->matches.capacity == 0, on_content, h);
    h->minds = (mind_shared){.models = models,
                             .content = h->content,
                             .plan_timeout_ms = (uint32_t)settings->plan_timeout_ms,
                             .scripted_taunts = taunt_counter(s, "source=\"script\""),
                             .model_taunts = taunt_counter(s, "source=\"model\"")};
    h->fighters = fighters_new(s, &h->minds);
    h->plan = schedule_new(s, h->store, &settings->schedule);
    bus_handle(h->link, handlers, COUNT_OF(handlers), h);
    bus_watch(h->link, &(bus_watcher){.up = on_up, .context = h});
    h->retry = timer_new(service_loop(s), on_retry, h);
    if (service_world(s))
        timer_start(h->retry, 0, RETRY_MS);
    return h;
}

void host_free(host *h)
{
    timer_free(h->retry);
    llm_free(h->minds.models);
    schedule_free(h->plan);
    fighters_free(h->fighters);
    match_host_free(h->matches);
    replica_free(h->content);
    vector_free(&h->idle);
    free(h->tick_address);
    free(h);
}

const char *host_waiting_for(void *context)
{
    const host *h = context;
    if (!replica_content(h->content))
        return "content from world";
    if (!service_world(h->kit))
        return match_host_is_listed(h->matches) ? NULL : "store";
    if (!h->tick || (!h->names_reserved && !bus_is_ready(h->link, h->store)))
        return bus_is_ready(h->link, h->store) ? "tick" : "store";
    return bus_is_ready(h->link, h->tick) ? NULL : "tick";
}

json_t *host_inspect(void *context)
{
    const host *h = context;
    json_t *state =
        json_pack("{s:o, s:o}", "agents", fighters_inspect(h->fighters), "llm", llm_inspect(h->minds.models));
    json_object_set_new(state, "matches", match_host_inspect(h->matches));
    schedule_inspect(h->plan, state);
    return state;
}

void host_measure(void *context)
{
    match_host_measure(((host *)context)->matches);
}

void host_drain(void *context)
{
    match_host_drain(((host *)context)->matches);
}
