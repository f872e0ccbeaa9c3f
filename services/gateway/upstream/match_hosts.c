/* The hosts of matches that store knows of, a link to each, and where recent matches were found. */
#include "services/gateway/upstream/private.h"

#include "base/vector.h"
#include "tickstone/bus/v1/matches.pb-c.h"

enum {
    LIST_EVERY_MS = 1000,
    LIST_WHILE_WAITING_MS = 100,
    /* Ids come in order, so the matches of one time seldom share a slot. */
    PLACE_SLOTS = 65536,
    /* A host that store no longer lists may still be serving: store may only just have started. */
    UNLISTED_KEPT_MS = 30000,
    LOOKUP_SLOTS = 4096,
    LOOKUPS_PER_ACCOUNT = 64,
};

typedef struct {
    char *address;
    bus_peer link;
    int64_t room; /* as last listed, less the matches sent there since */
    uint64_t listed_ms;
} match_host;

/* A wrong one is harmless: a host refuses a match that it does not have. */
typedef struct {
    uint32_t id;
    bus_peer host;
} match_place;

struct match_hosts {
    upstream *upstream;
    bus *bus;
    VECTOR(match_host) hosts;
    timer *list_timer;
    match_place places[PLACE_SLOTS];
    uint8_t lookups[LOOKUP_SLOTS]; /* by account */
};

static match_host *by_address(const match_hosts *all, const char *address)
{
    vector_each (host, &all->hosts)
        if (strcmp(host->address, address) == 0)
            return host;
    return NULL;
}

static void follow(match_hosts *all, const Bus__MatchHost *listed, uint64_t now_ms)
{
    match_host *host = by_address(all, listed->address);
    if (!host) {
        problem why;
        host = vector_push(&all->hosts);
        host->address = memory_copy_text(listed->address);
        host->link = bus_connect(all->bus, listed->address, &why);
        if (host->link == BUS_NO_PEER)
            log_error(all->upstream->runtime->log, "cannot reach a host of matches: %s", why.text);
    }
    host->room = listed->room;
    host->listed_ms = now_ms;
}

static void forget_unlisted(match_hosts *all, uint64_t now_ms)
{
    for (uint32_t i = all->hosts.count; i-- > 0;) {
        match_host *host = &all->hosts.items[i];
        if (host->listed_ms == now_ms)
            continue;
        host->room = 0;
        if (bus_is_up(all->bus, host->link) && now_ms - host->listed_ms < UNLISTED_KEPT_MS)
            continue;
        if (host->link != BUS_NO_PEER)
            bus_disconnect(all->bus, host->link);
        free(host->address);
        vector_remove(&all->hosts, i);
    }
}

static void listed(void *context, const bus_message *answer)
{
    match_hosts *all = context;
    const Bus__MatchHosts *list = answer->body;
    uint64_t now_ms = clock_monotonic_ms();
    for (size_t i = 0; list && i < list->n_hosts; i++)
        follow(all, list->hosts[i], now_ms);
    if (list)
        forget_unlisted(all, now_ms);
    timer_start(all->list_timer, all->hosts.count > 0 ? LIST_EVERY_MS : LIST_WHILE_WAITING_MS, 0);
}

static void ask_for_list(void *context)
{
    match_hosts *all = context;
    Bus__ListMatchHosts request = BUS__LIST_MATCH_HOSTS__INIT;
    bus_call call = {.answer_type = &bus__match_hosts__descriptor, .done = listed, .context = all};
    if (bus_is_up(all->bus, all->upstream->store))
        bus_request(all->bus, all->upstream->store, &request.base, &call);
    else
        timer_start(all->list_timer, LIST_WHILE_WAITING_MS, 0);
}

match_hosts *match_hosts_new(upstream *u)
{
    match_hosts *all = memory_new(1, sizeof(*all));
    all->upstream = u;
    all->bus = u->runtime->bus;
    all->list_timer = timer_new(u->runtime->loop, ask_for_list, all);
    timer_start(all->list_timer, 0, 0);
    return all;
}

void match_hosts_free(match_hosts *all)
{
    vector_each (host, &all->hosts)
        free(host->address);
    vector_free(&all->hosts);
    timer_free(all->list_timer);
    free(all);
}

bus_peer match_hosts_choose(match_hosts *all)
{
    match_host *best = NULL;
    vector_each (host, &all->hosts) {
        const Bus__PeerInfo *info = bus_peer_info(all->bus, host->link);
        if (info && strcmp(info->waiting_for, "shutdown") != 0 && (!best || host->room > best->room))
            best = host;
    }
    if (!best)
        return BUS_NO_PEER;
    best->room--;
    return best->link;
}

bus_peer match_hosts_at(const match_hosts *all, const char *address)
{
    const match_host *host = by_address(all, address);
    return host && bus_is_up(all->bus, host->link) ? host->link : BUS_NO_PEER;
}

bus_peer match_hosts_guess(const match_hosts *all, uint32_t id)
{
    const match_place *place = &all->places[id % PLACE_SLOTS];
    bus_peer link = place->id == id         ? place->host
                    : all->hosts.count == 1 ? all->hosts.items->link
                                            : BUS_NO_PEER;
    return bus_is_up(all->bus, link) ? link : BUS_NO_PEER;
}

void match_hosts_remember(match_hosts *all, uint32_t id, bus_peer host)
{
    all->places[id % PLACE_SLOTS] = (match_place){id, host};
}

bool match_hosts_begin_lookup(match_hosts *all, uint32_t account)
{
    uint8_t *count = &all->lookups[account % LOOKUP_SLOTS];
    if (*count == LOOKUPS_PER_ACCOUNT)
        return false;
    ++*count;
    return true;
}

void match_hosts_end_lookup(match_hosts *all, uint32_t account)
{
    all->lookups[account % LOOKUP_SLOTS]--;
}

json_t *match_hosts_inspect(const match_hosts *all)
{
    json_t *list = json_array();
    vector_each (host, &all->hosts)
        json_array_append_new(list,
                              json_pack("{s:s, s:b, s:I}", "address", host->address, "linked",
                                        bus_is_up(all->bus, host->link), "room", (json_int_t)host->room));
    return list;
}
