/* The worlds that store knows of, a link to each one's tick process, and which of them holds a character. */
#include "services/gateway/upstream/private.h"

#include "tickstone/bus/v1/store.pb-c.h"

#include <stdlib.h>

enum {
    LIST_EVERY_MS = 1000,
    LIST_WHILE_WAITING_MS = 100,
    SIGHTING_SLOTS = 16384,
    SIGHTING_FRESH_MS = 2000,
};

/* Where a character was last found. It spares store a query for each HTTP call, and stands in for it while it
 * is away. A wrong one is harmless: the world refuses a character that another holds. */
typedef struct {
    uint32_t account;
    world *world;
    uint64_t at_ms;
} sighting;

struct worlds {
    runtime *runtime;
    upstream *upstream;
    world *list;
    timer *list_timer;
    uint64_t list_request;
    sighting sightings[SIGHTING_SLOTS];
};

static world *by_id(const worlds *all, uint32_t id)
{
    world *w = all->list;
    while (w && w->id != id)
        w = w->next;
    return w;
}

world *worlds_by_link(const worlds *all, bus_peer link)
{
    world *w = all->list;
    while (w && w->link != link)
        w = w->next;
    return w;
}

static world *add_world(worlds *all, uint32_t id)
{
    world **place = &all->list;
    while (*place && (*place)->id < id)
        place = &(*place)->next;
    world *w = memory_new(1, sizeof(*w));
    *w = (world){.id = id, .down_since_ms = clock_monotonic_ms(), .next = *place};
    *place = w;
    if (all->upstream->world_added)
        all->upstream->world_added(all->upstream->world_added_context, w);
    return w;
}

static void follow(worlds *all, const Bus__WorldAddress *listed)
{
    runtime *r = all->runtime;
    world *w = by_id(all, listed->world);
    if (!w)
        w = add_world(all, listed->world);
    w->alive = listed->alive;
    if (!listed->alive || (w->address && strcmp(w->address, listed->address) == 0))
        return;
    if (w->link != BUS_NO_PEER)
        bus_disconnect(r->bus, w->link);
    if (!w->down_since_ms)
        w->down_since_ms = clock_monotonic_ms();
    free(w->address);
    w->address = memory_copy_text(listed->address);
    problem why;
    w->link = bus_connect(r->bus, w->address, &why);
    if (w->link == BUS_NO_PEER)
        log_error(r->log, "cannot reach world %u: %s", w->id, why.text);
}

static void listed(void *context, const bus_message *answer)
{
    worlds *all = context;
    const Bus__WorldList *list = answer->body;
    all->list_request = 0;
    for (size_t i = 0; list && i < list->n_worlds; i++)
        follow(all, list->worlds[i]);
    timer_start(all->list_timer, worlds_any_ready(all) ? LIST_EVERY_MS : LIST_WHILE_WAITING_MS, 0);
}

static void ask_for_list(void *context)
{
    worlds *all = context;
    runtime *r = all->runtime;
    if (all->list_request || !bus_is_up(r->bus, all->upstream->store))
        return;
    Bus__ListWorlds request = BUS__LIST_WORLDS__INIT;
    bus_call call = {.answer_type = &bus__world_list__descriptor, .done = listed, .context = all};
    all->list_request = bus_request(r->bus, all->upstream->store, &request.base, &call);
}

static void link_up(void *context, bus_peer peer, UNUSED const Bus__PeerInfo *info)
{
    worlds *all = context;
    world *w = worlds_by_link(all, peer);
    if (w) {
        w->down_since_ms = 0;
        sessions_link_up(all->upstream->sessions, w);
    } else if (peer == all->upstream->store) {
        ask_for_list(all);
    }
}

static void link_down(void *context, bus_peer peer, UNUSED const Bus__PeerInfo *info)
{
    world *w = worlds_by_link(context, peer);
    if (w)
        w->down_since_ms = clock_monotonic_ms();
}

worlds *worlds_new(upstream *u)
{
    runtime *r = u->runtime;
    worlds *all = memory_new(1, sizeof(*all));
    all->runtime = r;
    all->upstream = u;
    all->list_timer = timer_new(r->loop, ask_for_list, all);
    bus_watch(r->bus, &(bus_watcher){.up = link_up, .down = link_down, .context = all});
    return all;
}

void worlds_free(worlds *all)
{
    while (all->list) {
        world *w = all->list;
        all->list = w->next;
        free(w->address);
        free(w);
    }
    timer_free(all->list_timer);
    free(all);
}

world *worlds_choose(const worlds *all, uint32_t id, client_error *error)
{
    if (!all->list) {
        error_set(error, "unavailable", "no world has started yet");
        return NULL;
    }
    if (id != 0) {
        world *w = by_id(all, id);
        if (!w)
            error_set(error, "not_found", "there is no world %u; GET /v1/worlds lists them", id);
        return w;
    }
    for (world *w = all->list; w; w = w->next)
        if (!w->down_since_ms)
            return w;
    return all->list;
}

bool worlds_any_ready(const worlds *all)
{
    for (const world *w = all->list; w; w = w->next)
        if (!w->down_since_ms && bus_is_ready(all->runtime->bus, w->link))
            return true;
    return false;
}

json_t *worlds_inspect(const worlds *all)
{
    json_t *list = json_array();
    for (const world *w = all->list; w; w = w->next)
        json_array_append_new(list, json_pack("{s:I, s:s?, s:b, s:b, s:I, s:I}", "id", (json_int_t)w->id,
                                              "address", w->address, "alive", w->alive, "linked",
                                              !w->down_since_ms, "sessions", (json_int_t)sessions_count(w),
                                              "frames", (json_int_t)w->sequence));
    return list;
}

static sighting *sighting_of(worlds *all, uint32_t account)
{
    return &all->sightings[account % SIGHTING_SLOTS];
}

static world *last_seen(worlds *all, uint32_t account, uint64_t within_ms)
{
    const sighting *s = sighting_of(all, account);
    return account && s->account == account && clock_monotonic_ms() - s->at_ms <= within_ms ? s->world : NULL;
}

static void end_search(world_search *search, uint32_t id)
{
    client_error error;
    world *w = worlds_choose(search->worlds, id, &error);
    if (w && search->account)
        *sighting_of(search->worlds, search->account) = (sighting){search->account, w, clock_monotonic_ms()};
    search->found(search->context, w, &error);
}

static void located(void *context, const bus_message *answer)
{
    world_search *search = context;
    const Bus__CharacterLocated *place = answer->body;
    search->request_id = 0;
    world *holder = place ? by_id(search->worlds, place->world ? place->world : place->last_world)
                          : last_seen(search->worlds, search->account, UINT64_MAX);
    end_search(search, holder && holder->alive ? holder->id : 0);
}

void worlds_search(worlds *all, world_search *search)
{
    search->worlds = all;
    if (search->wanted || (!search->account && !search->name) || !all->list || !all->list->next) {
        end_search(search, search->wanted);
        return;
    }
    world *recent = search->may_guess ? last_seen(all, search->account, SIGHTING_FRESH_MS) : NULL;
    if (recent) {
        search->found(search->context, recent, NULL);
        return;
    }
    Bus__LocateCharacter request = BUS__LOCATE_CHARACTER__INIT;
    request.account = search->account;
    request.name = search->name ? search->name : "";
    bus_call call = {.answer_type = &bus__character_located__descriptor, .done = located, .context = search};
    search->request_id = bus_request(all->runtime->bus, all->upstream->store, &request.base, &call);
}

void worlds_cancel_search(world_search *search)
{
    if (search->request_id)
        bus_cancel(search->worlds->runtime->bus, search->request_id);
    search->request_id = 0;
}
