/* The state of a game, which is a world or one fight, and the operations on it that all of the rules use:
 * finding, placing and moving entities, and noting what changed. Private to common/game and its tests. */
#pragma once

#include "base/random.h"
#include "game/entity/entity.h"
#include "game/state/pool.h"
#include "game/state/site.h"

#include <assert.h>

/* An attack between its launch and its landing. */
typedef struct {
    uint32_t lands_tick;
    entity_id attacker, target;
    uint32_t attacker_life, target_life;
    int32_t damage;
    int32_t aggro_modifier_pct;
    int32_t spell_xp_hundredths;
    uint32_t next_incoming; /* one more than the place of the next hit on the same player, or 0 */
    uint8_t type;           /* attack_type */
    uint8_t style;          /* combat_style */
    bool did_hit;
    uint8_t cause;         /* for damage that is no attack's, one more than its status_type */
    uint16_t effect_count; /* in the game's `hit_effects`, which are in the order of their hits */
} hit;

/* What a hit does beside its damage. */
typedef struct {
    effect_definition effect;
    symbol source;
} hit_effect;

/* A fighter whose hitpoints ran out in this tick, and the hit that did it. */
typedef struct {
    entity *victim;
    hit blow;
} pending_death;

/* Graves and ground items, with their ends side by side so that looking for those due is quick. */
typedef struct {
    uint32_t expires_tick;
    entity *entity;
} expiring_entity;

/* A shop's ware whose stock is limited and not full. */
typedef struct {
    symbol shop, item;
    int32_t stock;
    uint32_t restock_tick;
} shop_stock;

typedef struct {
    entity *entity; /* NULL while it is free */
    entity_id id;   /* of the entity in it, or of the last one */
    uint32_t next_free;
} entity_slot;

typedef VECTOR(entity *) entity_list;

typedef struct {
    uint32_t round;          /* counts steps */
    uint32_t work_budget;    /* for each tick's searches, in the units of route.work */
    uint32_t searches, work; /* of the last step */
    VECTOR(entity_id) queue; /* the players who wait for a search, longest first */
    npc_list npc_movers;     /* the NPCs that may move in this tick */
    entity_list pursuers;    /* scratch */
} movement_state;

struct game {
    const content *content;
    const game_rules *rules; /* the content's */
    const roll_rules *rolls; /* the content's, or those of a fight's kit set */
    /* The tick that is being run or, between steps, the coming one. Rules use only differences of ticks. */
    uint32_t now;
    uint32_t durable_tick;
    /* A fight has only its two players, who can attack each other anywhere, and whose levels stay. */
    bool is_fight;
    /* The version of the rules. A rule that changed after a release asks this, and keeps its old way too. */
    uint32_t engine;
    duel_terms terms;                  /* what a fight forbids; zeroed in a world */
    const kit_set_definition *kit_set; /* whose prayers and spells a fight is held to, or NULL */
    bool hidden_rolls;
    grid *grid;
    router *router;
    bool owns_router, borrows_grid;
    bool defers_profile, profile_is_stale; /* within fight_commands() */
    game_output *out;                      /* what is gathered for the tick `now` */

    VECTOR(player *) players; /* they act in this order */
    entity_list awake_npcs;   /* those with a target, a combat timer or an attack emote */
    VECTOR(hit) hits;
    VECTOR(hit_effect) hit_effects;
    VECTOR(entity_id) affected; /* those whose effects run */
    VECTOR(pending_death) pending_deaths;
    VECTOR(expiring_entity) expiring;
    VECTOR(shop_stock) shop_stocks;
    VECTOR(symbol) changed_shops; /* in this tick */
    uint64_t next_key;

    VECTOR(entity_slot) slots;
    uint32_t first_free_slot, last_free_slot, free_slots;
    uint32_t counts[KIND_COUNT];
    pool pools[KIND_COUNT];
    entity_list gone, gone_before; /* in this tick and the last; outputs still point to them */
    entity **zones;
    uint32_t *zone_items;
    uint32_t most_zone_items; /* the most that any zone has ever had; while that is low, the counts need not
                                 be read */

    movement_state movement;
    struct npc_state *npcs; /* these four belong to their folders, and are NULL in a fight */
    struct object_state *objects;
    struct duel_state *duels;
    struct item_spawn_state *item_spawns;
    VECTOR(uint32_t) rescued_owners; /* accounts in order, to be told that their items were moved */

    void (*phase_done)(void *context, size_t phase);
    attack_observer *on_attack;
    void *context;
    game_output outputs[2];
    random_stream random;
};

/* Makes an empty game on `ground`, which it takes over. `scratch` is borrowed; with NULL it has its own. */
game *state_new(const content *c, grid *ground, router *scratch, bool is_fight);
void state_free(game *g);
/* Empties a fight's game for another fight, and keeps its memory. */
void state_reset(game *g);

/* A timer that was never set is 0, and so has been reached. */
static inline bool tick_reached(const game *g, uint32_t tick)
{
    return g->now >= tick;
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

/* It may also be a dead NPC that waits to respawn, or a player who is away. */
static inline entity *entity_find_even_absent(const game *g, entity_id id)
{
    if (g->is_fight) {
        for (uint32_t i = 0; i < g->players.count; i++)
            if (g->players.items[i]->body.id == id)
                return &g->players.items[i]->body;
        return NULL;
    }
    uint32_t slot = id & ENTITY_SLOT_MASK;
    return slot < g->slots.count && g->slots.items[slot].id == id ? g->slots.items[slot].entity : NULL;
}

/* NULL unless it is in the world. */
static inline entity *entity_find(const game *g, entity_id id)
{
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

static inline player *player_find_even_away(const game *g, entity_id id)
{
    return entity_player(entity_find_even_absent(g, id));
}

static inline const weapon_definition *player_weapon(const player *p)
{
    return content_weapon(p->game->content, p->character.equipment[SLOT_WEAPON].item);
}

/* By a command's `target`, or else by the name in its `text`. It may be away. */
player *player_named_by(const game *g, const command *c);

/* In a fight, all ground is wilderness. */
static inline area_kind area_at(const game *g, tile at)
{
    return g->is_fight ? AREA_WILDERNESS : content_area_kind_at(g->content, at);
}

/* A player's name, a grave's owner's, or the content's name. */
const char *entity_name(const game *g, const entity *e);

/* A player who is not yet in the game: entity_appear() and skills_refresh() come next. It copies `ch`. Only a
 * fight takes an `id`, since its fighters keep the ids that they have outside it. */
player *player_create(game *g, entity_id id, const char *name, const character *ch);

/* As game_zone_first() and game_zone_next(). The body of a loop must not move the entity. */
entity *zone_first(const game *g, tile zone, entity_kind kind);
entity *zone_next(const entity *e);
/* Before a search of several zones, so that the waits for their first entities overlap. */
void zones_prefetch(const game *g, rect zones, entity_kind kind);
/* Of ground items. Zones that lie a multiple of 1,024 tiles apart on both axes are counted together. */
bool zone_has_fewer_items(const game *g, tile zone, uint32_t limit);

/* What a player or an NPC is doing. */

/* ENTITY_NONE clears the facing. Makes an event only for a change. */
void entity_face(game *g, entity *e, entity_id target);
void entity_set_emote(game *g, entity *e, emote shown);
/* For idle, walk and run, which give way to an attack's emote and to death's. */
void entity_set_gait(game *g, entity *e, emote gait);
/* Takes a target, or another one. The cooldown stays as it is. */
void attack_engage(game *g, entity *attacker, const entity *target);
/* Drops the target and the facing. Combat still runs out by itself. */
void attack_disengage(game *g, entity *e);
/* Forgets its goal and its route. */
void player_stop_walking(player *p);
/* Ends its walk, its errand and its attack. */
void player_halt(game *g, player *p);
/* Puts an NPC on the list of those whose combat timers run in each tick, or takes it off. */
void npc_wake(game *g, entity *e);
void npc_sleep(game *g, entity *e);

static inline bool entity_shows_attack(const entity *e)
{
    return e->emote >= EMOTE_SWING && e->emote != EMOTE_DEATH;
}

/* Whether a player may be put on the tile: it is walkable and in no arena. */
bool player_can_stand(const game *g, tile at);

/* Output. */

/* Shows these parts as changed. Call it before a change of `at` or `present`, else at any time. */
static inline void entity_changed(game *g, entity *e, uint32_t parts)
{
    if (parts && !e->changed_parts)
        *vector_push(&g->out->changes) = (entity_change){e, .was_present = e->present, .was_at = e->at};
    e->changed_parts |= parts;
}

/* Shows the parts as changed and has them saved: items with this tick, the rest at its next save. */
static inline void player_changed(game *g, player *p, uint32_t parts)
{
    entity_changed(g, &p->body, parts);
    p->unsaved |= parts;
    p->save_now |= (parts & (PART_INVENTORY | PART_EQUIPMENT | PART_BANK | PART_CLAIMS)) != 0;
}

/* Each gives the event, for its own member to be set before the next is made. What happens to a player who is
 * away is told to it alone. */
static inline event *event_public(game *g, event_kind kind, const entity *subject, entity_id other)
{
    event *e = vector_push(&g->out->events);
    e->kind = kind;
    e->subject = subject->id;
    e->other = other;
    e->at = subject->at;
    e->recipient = subject->present ? ENTITY_NONE : subject->id;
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
/* Every item that a player gives or takes is recorded here, for item history. With no giver it was created,
 * and with no taker it was destroyed; the ledger must count those too. */
void item_move_record(game *g, move_reason reason, const player *giver, const player *taker, symbol item,
                      int64_t quantity);
/* For the ground, graves and escrow: a line at the player's place, and adding it once it is complete. */
item_move item_move_of(const player *p, move_reason reason, item_holder from, item_holder to, symbol item,
                       int64_t quantity);
void item_move_add(game *g, item_move move);
/* ledger_count() for an item that a player uses up, or that is left after that. In a fight, it also notes
 * which fighter to charge. */
void ledger_count_use(game *g, const player *p, symbol item, ledger_reason reason, int64_t change);
void audit_record(game *g, const char *action, const player *p, bool success, const char *details_format, ...)
    PRINTF_LIKE(5, 6);

/* For the step. */

/* Makes the memory of those that went in the last tick ready for use. */
void entities_recycle(game *g);
/* Holds the tiles of every player and NPC on a new grid, and looks up their areas again. */
void entities_reload(game *g);
/* Completes the tick's output and begins the next tick. */
const game_output *output_finish(game *g);
/* The same without letting a tick pass, for a fight that has not begun or is over. */
const game_output *output_flush(game *g);
