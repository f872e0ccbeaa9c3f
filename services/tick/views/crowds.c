/* A choice walks out from the centre in square rings, over zones whose players are sorted by tile. So it
 * costs about as much as the crowd is large, however many more stand near. */
#include "services/tick/views/crowds.h"

#include "protocol/event_run.h"
#include "services/tick/views/zones_state.h"
#include "tickstone/v1/update.fields.h"

enum {
    ZONE_TILES = ZONE_SIZE * ZONE_SIZE
};

#define NO_PLACE UINT32_MAX

/* A player in a zone that has been sorted in this round. */
typedef struct {
    entity_id id;
    tile at;
    uint32_t shown_in,
        chosen_in; /* the last choice for which it was shown before, and in which it was chosen */
} candidate;

typedef struct {
    uint32_t number;                 /* of the zone */
    uint32_t starts[ZONE_TILES + 1]; /* each tile's first candidate */
} sorted_zone;

typedef struct {
    uint32_t start, end;
} candidate_range;

/* The two tables of places are never cleared. An entry counts only if the item that it leads to agrees. */
struct crowd_finder {
    const zone_views *zones;
    const inboxes *player_events;
    uint32_t round, choice;
    VECTOR(candidate) candidates;
    VECTOR(uint32_t) candidate_places; /* by the slot in an id */
    VECTOR(sorted_zone) sorted;
    VECTOR(uint32_t) sorted_places; /* by the zone's number */
    VECTOR(const entity *) unsorted;
    VECTOR(chunk_number)
    numbers[FORM_COUNT]; /* two for each candidate: as a newcomer, and as one shown before */

    /* Of the current choice. */
    rect view, tiles;
    uint32_t size;
    VECTOR(uint32_t) view_zones; /* places among the sorted ones, row by row */
    VECTOR(candidate_range) ring;
    VECTOR(uint32_t) shown;  /* before this choice, and still in view */
    VECTOR(uint32_t) chosen; /* places among the candidates */
    id_list removed;
};

crowd_finder *crowd_finder_new(const zone_views *zones, const inboxes *player_events)
{
    crowd_finder *f = memory_new(1, sizeof *f);
    *f = (crowd_finder){.zones = zones, .player_events = player_events};
    return f;
}

void crowd_finder_free(crowd_finder *f)
{
    vector_free(&f->candidates);
    vector_free(&f->candidate_places);
    vector_free(&f->sorted);
    vector_free(&f->sorted_places);
    vector_free(&f->unsorted);
    vector_free(&f->view_zones);
    vector_free(&f->ring);
    for (update_form form = 0; form < FORM_COUNT; form++)
        vector_free(&f->numbers[form]);
    vector_free(&f->shown);
    vector_free(&f->chosen);
    vector_free(&f->removed);
    free(f);
}

/* Among the candidates; NO_PLACE unless it is in a sorted zone. */
static inline uint32_t place_of(const crowd_finder *f, entity_id id)
{
    uint32_t slot = id & ENTITY_SLOT_MASK;
    uint32_t place = slot < f->candidate_places.count ? f->candidate_places.items[slot] : NO_PLACE;
    return place < f->candidates.count && f->candidates.items[place].id == id ? place : NO_PLACE;
}

static size_t place_in_zone(tile at)
{
    return (size_t)(at.z & (ZONE_SIZE - 1)) * ZONE_SIZE + (size_t)(at.x & (ZONE_SIZE - 1));
}

static void gather_players(crowd_finder *f, const member *members, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (members[i].kind == KIND_PLAYER)
            *vector_push(&f->unsorted) = members[i].entity;
}

/* A counting sort. */
static void sort_zone(crowd_finder *f, const zone *z, sorted_zone *out)
{
    vector_clear(&f->unsorted);
    gather_players(f, z->shown.items, z->shown.count);
    gather_players(f, z->hidden.items, z->hidden.count);
    uint32_t *starts = out->starts;
    starts[0] = f->candidates.count;
    vector_each (e, &f->unsorted)
        starts[place_in_zone((*e)->at)]++;
    for (size_t i = 1; i <= ZONE_TILES; i++)
        starts[i] += starts[i - 1];
    vector_extend(&f->candidates, starts[ZONE_TILES]);
    for (uint32_t i = f->unsorted.count; i-- > 0;) {
        const entity *e = f->unsorted.items[i];
        uint32_t place = --starts[place_in_zone(e->at)];
        f->candidates.items[place] = (candidate){.id = e->id, .at = e->at};
        vector_extend(&f->candidate_places, (e->id & ENTITY_SLOT_MASK) + 1);
        f->candidate_places.items[e->id & ENTITY_SLOT_MASK] = place;
    }
}

/* Among the sorted zones; NO_PLACE if it has no player. */
static uint32_t sorted_place_at(crowd_finder *f, tile at)
{
    const page *p = page_find(f->zones, at);
    const zone *z = p ? &p->zones[place_in_page(at)] : NULL;
    if (!z || z->shown_counts[KIND_PLAYER] == 0)
        return NO_PLACE;
    uint32_t number = zone_number(p, place_in_page(at));
    uint32_t *place = &f->sorted_places.items[number];
    if (*place >= f->sorted.count || f->sorted.items[*place].number != number) {
        *place = f->sorted.count;
        vector_push(&f->sorted)->number = number;
        sort_zone(f, z, &f->sorted.items[*place]);
    }
    return *place;
}

static void begin_choice(crowd_finder *f, rect view, uint32_t size)
{
    if (f->round != f->zones->looks->round) {
        f->round = f->zones->looks->round;
        f->choice = 0;
        vector_clear(&f->candidates);
        vector_clear(&f->sorted);
        vector_extend(&f->sorted_places, zone_number_limit(f->zones));
    }
    f->choice++;
    f->size = size;
    f->view = view;
    f->tiles =
        rect_union(zone_tiles((tile){view.min_x, view.min_z}), zone_tiles((tile){view.max_x, view.max_z}));
    vector_clear(&f->shown);
    vector_clear(&f->chosen);
    vector_reserve(&f->chosen, size);
    vector_clear(&f->removed);
}

/* Fills `view_zones`, and counts their players. */
static uint32_t sort_view(crowd_finder *f)
{
    uint32_t count = 0;
    vector_clear(&f->view_zones);
    rect_each (at, f->view) {
        uint32_t place = sorted_place_at(f, at);
        *vector_push(&f->view_zones) = place;
        if (place != NO_PLACE)
            count += f->sorted.items[place].starts[ZONE_TILES] - f->sorted.items[place].starts[0];
    }
    return count;
}

static bool is_full(const crowd_finder *f)
{
    return f->chosen.count == f->size;
}

static inline void choose(crowd_finder *f, uint32_t place)
{
    candidate *who = &f->candidates.items[place];
    if (is_full(f) || who->chosen_in == f->choice)
        return;
    who->chosen_in = f->choice;
    f->chosen.items[f->chosen.count++] = place;
}

static void choose_range(crowd_finder *f, candidate_range range)
{
    for (uint32_t place = range.start; place < range.end && !is_full(f); place++)
        choose(f, place);
}

static void choose_everyone(crowd_finder *f)
{
    vector_each (place, &f->view_zones) {
        if (*place == NO_PLACE)
            continue;
        const uint32_t *starts = f->sorted.items[*place].starts;
        choose_range(f, (candidate_range){starts[0], starts[ZONE_TILES]});
    }
}

/* Adds to `ring` the players on that row from one tile to another, both included. */
static void gather_row(crowd_finder *f, int32_t z, int32_t from_x, int32_t to_x)
{
    if (z < f->tiles.min_z || z > f->tiles.max_z)
        return;
    to_x = LESSER(to_x, f->tiles.max_x);
    for (tile at = {GREATER(from_x, f->tiles.min_x), z}; at.x <= to_x;) {
        int32_t length = LESSER(at.x | (ZONE_SIZE - 1), to_x) - at.x + 1;
        tile in_view = {zone_of(at).x - f->view.min_x, zone_of(at).z - f->view.min_z};
        uint32_t place = f->view_zones.items[in_view.z * (f->view.max_x - f->view.min_x + 1) + in_view.x];
        if (place != NO_PLACE) {
            const uint32_t *starts = &f->sorted.items[place].starts[place_in_zone(at)];
            *vector_push(&f->ring) = (candidate_range){starts[0], starts[length]};
        }
        at.x += length;
    }
}

/* Fills `ring` with the players at that distance, and counts them. */
static uint32_t gather_ring(crowd_finder *f, tile centre, int32_t distance)
{
    rect edge = rect_grown(rect_of_tile(centre), distance);
    vector_clear(&f->ring);
    gather_row(f, edge.min_z, edge.min_x, edge.max_x);
    for (int32_t z = edge.min_z + 1; z < edge.max_z; z++) {
        gather_row(f, z, edge.min_x, edge.min_x);
        gather_row(f, z, edge.max_x, edge.max_x);
    }
    if (distance > 0)
        gather_row(f, edge.max_z, edge.min_x, edge.max_x);
    uint32_t count = 0;
    vector_each (range, &f->ring)
        count += range->end - range->start;
    return count;
}

/* Otherwise players at the edge would come and go for no reason. */
static void choose_those_shown(crowd_finder *f, tile centre, int32_t distance)
{
    vector_each (place, &f->shown) {
        candidate *who = &f->candidates.items[*place];
        if (tile_distance(who->at, centre) == distance)
            choose(f, *place);
    }
}

/* The view has more players than the crowd has room for. */
static void choose_nearest(crowd_finder *f, tile centre, entity_id viewer)
{
    if (place_of(f, viewer) != NO_PLACE)
        choose(f, place_of(f, viewer));
    for (int32_t distance = 0; !is_full(f); distance++) {
        if (f->chosen.count + gather_ring(f, centre, distance) > f->size)
            choose_those_shown(f, centre, distance);
        vector_each (range, &f->ring)
            choose_range(f, *range);
    }
}

static void find_shown(crowd_finder *f, const id_list *ids)
{
    vector_reserve(&f->shown, ids->count);
    vector_each (id, ids) {
        uint32_t place = place_of(f, *id);
        if (place == NO_PLACE || !rect_contains(f->tiles, f->candidates.items[place].at))
            continue;
        f->candidates.items[place].shown_in = f->choice;
        f->shown.items[f->shown.count++] = place;
    }
}

typedef struct {
    const game *game;
    entity_id id;
} chunk_owner;

/* Whoever is sent a player's chunk holds that player, but perhaps nobody else. */
static const entity *find_owner(const void *context, entity_id id)
{
    const chunk_owner *owner = context;
    const player *p = id == owner->id ? game_player(owner->game, id) : NULL;
    return p ? &player_avatar(p)->body : NULL;
}

static void write_deeds(const crowd_finder *f, entity_id id, update_form form, buffer *out)
{
    const zone_views *m = f->zones;
    if (!inbox_first(f->player_events, id))
        return;
    chunk_owner owner = {m->game, id};
    event_run run = {out,
                     game_content(m->game)->symbols,
                     m->output->tick,
                     form & FORM_DELTAS,
                     find_owner,
                     .context = &owner};
    inbox_each (posted, f->player_events, id)
        if (form_tells(form, posted->event))
            event_run_write(&run, posted->event);
}

static void list_player(crowd_finder *f, uint32_t place, update_form form, frame_chunks *c)
{
    const candidate *who = &f->candidates.items[place];
    const zone_views *m = f->zones;
    bool was_shown = who->shown_in == f->choice;
    chunk_number *number = &f->numbers[form].items[2 * place + was_shown];
    if (chunk_begin(c, number)) {
        if (was_shown)
            look_write_news(m->looks, who->id, form & FORM_DELTAS, c->frame);
        else
            look_write_whole(m->looks, who->id, c->frame);
        write_deeds(f, who->id, form, c->frame);
        chunk_end(c, number);
    }
    chunk_list(c, number);
}

void crowd_list_chunks(crowd_finder *f, const viewpoint *v, crowd_request wish, id_list *shown,
                       frame_chunks *c)
{
    begin_choice(f, v->now, wish.size);
    bool all_fit = sort_view(f) <= wish.size;
    find_shown(f, shown);
    if (all_fit)
        choose_everyone(f);
    else
        choose_nearest(f, wish.centre, wish.viewer);
    vector_each (id, shown)
        if (!crowd_has(f, *id))
            *vector_push(&f->removed) = *id;
    vector_extend(&f->numbers[v->form], 2 * f->candidates.count);
    vector_reserve(shown, f->chosen.count);
    shown->count = f->chosen.count;
    for (uint32_t i = 0; i < f->chosen.count; i++) {
        shown->items[i] = f->candidates.items[f->chosen.items[i]].id;
        list_player(f, f->chosen.items[i], v->form, c);
    }
}

void crowd_write_removals(const crowd_finder *f, buffer *out)
{
    wire_list removed = {out, UPDATE_REMOVED, 0};
    vector_each (id, &f->removed)
        wire_list_add(&removed, *id);
    wire_list_end(&removed);
}

bool crowd_has(const crowd_finder *f, entity_id id)
{
    uint32_t place = place_of(f, id);
    return place != NO_PLACE && f->candidates.items[place].chosen_in == f->choice;
}
