#include "services/gateway/http/featured.h"

#include "service/message_json.h"
#include "services/gateway/upstream/upstream.h"
#include "tickstone/v1/http.pb-c.h"

#include <uthash.h>

typedef struct seen_player {
    uint32_t id;
    UT_hash_handle hh;
    size_t size;
    uint8_t packed[];
} seen_player;

static seen_player *find(const featured *view, uint32_t id)
{
    seen_player *p;
    HASH_FIND(hh, view->players, &id, sizeof(id), p);
    return p;
}

static void forget(featured *view, uint32_t id)
{
    seen_player *p = find(view, id);
    if (p)
        HASH_DEL(view->players, p);
    free(p);
}

static void remember(featured *view, const Pb__Entity *entity)
{
    forget(view, entity->id);
    seen_player *p = memory_new(1, sizeof(*p) + pb__entity__get_packed_size(entity));
    p->id = entity->id;
    p->size = pb__entity__pack(entity, p->packed);
    HASH_ADD(hh, view->players, id, sizeof(p->id), p);
}

void featured_free(featured *view)
{
    seen_player *p = view->players;
    HASH_CLEAR(hh, view->players);
    while (p) {
        seen_player *next = p->hh.next;
        free(p);
        p = next;
    }
}

static bool belongs_to(const Pb__Duel *duel, const Pb__Event *event)
{
    if (event->kind_case == PB__EVENT__KIND_DUEL)
        return event->duel->id == duel->id;
    uint32_t subject = event_subject(event);
    for (size_t i = 0; subject && i < duel->n_fighters; i++)
        if (duel->fighters[i]->id == subject)
            return true;
    return false;
}

static void add_fight(const featured *view, const Pb__Update *update, Pb__StreamState *state, region *memory)
{
    const Pb__Duel *duel = update->duel;
    state->entities = region_new(memory, duel->n_fighters, sizeof(Pb__Entity *));
    for (size_t i = 0; i < duel->n_fighters; i++) {
        const seen_player *p = find(view, duel->fighters[i]->id);
        if (p)
            state->entities[state->n_entities++] =
                message_unpack(&pb__entity__descriptor, p->packed, p->size, memory, NULL);
    }
    state->events = region_new(memory, update->n_events, sizeof(Pb__Event *));
    for (size_t i = 0; i < update->n_events; i++)
        if (belongs_to(duel, update->events[i]))
            state->events[state->n_events++] = update->events[i];
}

void featured_advance(featured *view, const Pb__Update *update, buffer *out)
{
    if (update->snapshot)
        featured_free(view);
    for (size_t i = 0; i < update->n_removed; i++)
        forget(view, update->removed[i]);
    for (size_t i = 0; i < update->n_entities; i++)
        if (update->entities[i]->kind == PB__KIND__KIND_PLAYER)
            remember(view, update->entities[i]);

    Pb__StreamState state = PB__STREAM_STATE__INIT;
    state.world = update->world;
    state.epoch = update->epoch;
    state.tick = update->tick;
    state.tick_ms = update->tick_ms;
    state.content_version = update->content_version;
    state.duel = update->duel;
    region memory = {0};
    if (update->duel)
        add_fight(view, update, &state, &memory);
    message_to_json(&state.base, out);
    region_free(&memory);
}
