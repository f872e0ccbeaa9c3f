/* A game's state, and the operations on entities and output that all of its rules use. Private to
 * common/game and its tests. */
#pragma once

#include "game/game.h"
#include "game/pool.h"

#include <assert.h>

/* An attack between its launch and its landing. */
typedef struct {
    uint32_t lands_tick;
    entity_id attacker, target;
    uint32_t target_life;
    int32_t damage;
    int32_t aggro_modifier_pct;
    int32_t spell_xp_hundredths;
    uint32_t next_incoming; /* one more than the place of the next hit on the same player, or 0 */
    uint8_t type;           /* attack_type */
    uint8_t style;          /* combat_style */
    bool did_hit;
} hit;

/* A fighter whose hitpoints ran out in this tick, and the hit that did it. */
typedef struct {
    entity *victim;
    hit blow;
} fatality;

/* Graves and ground items, with their ends side by side so that looking for those due is quick. */
typedef struct {
    uint32_t expires_tick;
    entity *entity;
} perishable;

/* An offer whose stock is limited and not full. */
typedef struct {
    symbol store, item;
    int32_t stock;
    uint32_t restock_tick;
} shortage;

typedef struct {
    entity *entity; /* NULL while it is free */
    entity_id id;   /* of the entity in it, or of the last one */
    uint32_t next_free;
} entity_slot;

typedef VECTOR(entity *) entity_list;

struct game {
    const content *content;
    const game_rules *rules; /* the content's */
    /* The tick that is being run or, between steps, the coming one. Rules use only differences of ticks. */
    uint32_t now;
    uint32_t durable_tick;
    bool fight;
    duel_terms bans; /* what a fight forbids; zeroed in a world */
    /* The kinds of command that are not refused whatever their values: for the dead or not, house or not. */
    uint64_t open_commands[2][2];
    grid *grid;
    router *router;
    bool owns_router;
    game_output *out; /* what is gathered for the tick `now` */

    VECTOR(player *) players; /* they act in this order */
    entity_list awake_npcs;   /* those with a target, a combat timer or an attack emote */
    VECTOR(hit) hits;
    VECTOR(fatality) fatalities;
    VECTOR(perishable) perishables;
    VECTOR(shortage) shortages;
    VECTOR(symbol) changed_stores; /* in this tick */
    uint64_t next_key;

    VECTOR(entity_slot) slots;
    uint32_t first_free_slot, last_free_slot, free_slots;
    uint32_t counts[KIND_COUNT];
    pool pools[KIND_COUNT];
    entity_list gone, gone_before; /* in this tick and the last; outputs still point to them */
    entity **zones;
    uint32_t *zone_items;

    movement_state movement;
    struct npc_state *npcs; /* these three are NULL in a fight */
    struct object_state *objects;
    struct duel_state *duels;

    void (*phase_done)(void *context, size_t phase);
    void *context;
    game_output outputs[2];
    random_stream random;
};

static inline bool tick_reached(const game *g, uint32_t tick)
{
    return (int32_t)(g->now - tick) >= 0;
}

/* Entities. */

/* A zeroed 1x1 entity of `size` bytes, which must be the same for all of its kind. It has an id, but is not
 * in the world until entity_appear(). The game frees the memory, but nothing that it points to. */
entity *entity_create(game *g, entity_kind kind, size_t size);
/* Puts it into the world. A living player or NPC occupies its tiles. */
void entity_appear(game *g, entity *e, tile at);
/* Takes it out of the world, keeping its id. */
void entity_vanish(game *g, entity *e);
/* Takes it out for good. The pointer can be read until the step after next begins. */
void entity_destroy(game *g, entity *e);
/* Keeps the zones, the occupancy and `area` right. Makes no event. */
void entity_move(game *g, entity *e, tile to);
/* Moves it, stops all that it was doing, and makes the event. Hits on their way to it are dropped. */
void entity_teleport(game *g, entity *e, tile to, bool quiet);
/* Holds or releases the tiles of a player or NPC. */
void entity_occupy(game *g, entity *e, bool occupies);

/* In a world: it may also be a dead NPC that waits to respawn. */
static inline entity *entity_find_even_absent(const game *g, entity_id id)
{
    uint32_t slot = id & ENTITY_SLOT_MASK;
    return slot < g->slots.count && g->slots.items[slot].id == id ? g->slots.items[slot].entity : NULL;
}

/* NULL unless it is in the world. */
static inline entity *entity_find(const game *g, entity_id id)
{
    if (g->fight) {
        for (uint32_t i = 0; i < g->players.count; i++)
            if (g->players.items[i]->body.id == id)
                return &g->players.items[i]->body;
        return NULL;
    }
    entity *e = entity_find_even_absent(g, id);
    return e && e->present ? e : NULL;
}

/* The same, and quicker if it is the target of `e`. */
static inline entity *entity_find_from(const game *g, const entity *e, entity_id id)
{
    return id == e->target ? entity_target(e) : entity_find(g, id);
}

/* NULL for NULL and for another kind. */
static inline player *entity_player(entity *e)
{
    return e && e->kind == KIND_PLAYER ? (player *)e : NULL;
}

static inline player *player_find(const game *g, entity_id id)
{
    return entity_player(entity_find(g, id));
}

/* As game_zone_first() and game_zone_next(). The body of a loop must not move the entity. */
entity *zone_first(const game *g, tile zone, entity_kind kind);
entity *zone_next(const entity *e);
/* Of ground items. Zones that lie a multiple of 1,024 tiles apart on both axes are counted together. */
uint32_t zone_count_items(const game *g, tile zone);

/* Output. */

void entity_list_change(game *g, entity *e);

/* Shows these parts as changed. Call it before a change of `at` or `present`, else at any time. */
static inline void entity_changed(game *g, entity *e, uint32_t parts)
{
    if (!e->change_index)
        entity_list_change(g, e);
    g->out->changes.items[e->change_index - 1].parts |= parts;
}

/* Shows the parts as changed and has them saved: items with this tick, the rest within GAME_SAVE_TICKS. */
static inline void player_changed(game *g, player *p, uint32_t parts)
{
    entity_changed(g, &p->body, parts);
    p->unsaved |= parts;
    p->save_now |= (parts & (PART_INVENTORY | PART_EQUIPMENT | PART_BANK | PART_CLAIMS)) != 0;
}

/* Each gives the event, for its own member to be set before the next is made. */
static inline event *event_public(game *g, event_kind kind, const entity *subject, entity_id other)
{
    event *e = vector_push(&g->out->events);
    e->kind = kind;
    e->subject = subject->id;
    e->other = other;
    e->at = subject->at;
    return e;
}

static inline event *event_private(game *g, event_kind kind, const player *p, entity_id other)
{
    event *e = event_public(g, kind, &p->body, other);
    e->recipient = p->body.id;
    return e;
}

/* A copy that lasts as long as this tick's output. */
static inline const char *output_text(game *g, const char *text)
{
    return region_copy_text(&g->out->memory, text);
}

static inline void player_notify(game *g, const player *p, refusal why)
{
    event_private(g, EVENT_NOTICE, p, ENTITY_NONE)->notice = why;
}

/* Every item that is created (a positive change) or destroyed is counted here. */
void ledger_count(game *g, symbol item, ledger_reason reason, int64_t change);
void audit_record(game *g, const char *action, const player *p, bool success, const char *details_format, ...)
    PRINTF_LIKE(5, 6);

/* For game.c. */
void entities_open(game *g);
void entities_close(game *g);
/* As entity_create(), with a given id, for a fight. */
entity *entity_create_guest(game *g, entity_id id, size_t size);
/* Makes the memory of those that went in the last tick ready for use. */
void entities_recycle(game *g);
/* Holds the tiles of every player and NPC on a new grid, and looks up their areas again. */
void entities_reload(game *g);
/* Completes the tick's output and begins the next. */
const game_output *output_finish(game *g);
void output_clear(game_output *out);
void output_free(game_output *out);
