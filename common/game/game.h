/* The game as a pure library: a state, and a step from one tick's commands to its events and changes. It has
 * no clock, socket, global or unseeded random number, and one game is for one thread at a time.
 *
 * Whatever is done to a game between two steps belongs to the coming tick, and shows in that step's output.
 */
#pragma once

#include "base/random.h"
#include "game/output.h"

enum {
    GAME_SAVE_TICKS = 50,
    GAME_ATTACK_DISTANCE_MAX = ROUTE_WINDOW / 2, /* a target that is farther away is out of reach */
    GAME_GROUND_ITEMS_MAX = 200000, /* beyond these two, players and NPCs drop nothing; deaths still do */
    GAME_ZONE_ITEMS_MAX = 1024,
};

typedef struct {
    const content *content; /* the game takes a reference of its own */
    uint8_t key[RANDOM_KEY_BYTES];
    uint32_t tick;     /* the last one that has been run; the first step is the next */
    uint64_t next_key; /* for graves and ground items; 0 stands for 1 */
    /* A duel's fight: only players, who can attack each other anywhere. Levels stay as they are, nothing is
     * saved, and a death has no sequel. */
    bool fight;
    rect arena;     /* a fight's ground, taken from the content's grid */
    router *router; /* scratch memory to borrow, which games of one thread can share; NULL for its own */
    /* If set, called after each phase of a step with its place among game_phase_name(). */
    void (*phase_done)(void *context, size_t phase);
    void *context;
} game_options;

game *game_new(const game_options *options);
void game_free(game *g);
/* Empties a fight for another one, keeping its memory. */
void game_reset(game *g, const uint8_t key[RANDOM_KEY_BYTES], uint32_t tick);

/* Runs one tick. */
const game_output *game_step(game *g, const command *commands, size_t count);
/* NULL past the last phase. */
const char *game_phase_name(size_t phase);

/* Takes a command at once, as the coming step would have. A refused command changes nothing. */
refusal game_command(game *g, const command *c);
/* What game_command() would answer. */
refusal game_check(const game *g, const command *c);
/* 1 << kind for each kind of command that, with some values, could be accepted now. */
uint64_t game_legal_commands(const game *g, const player *p);
/* The same for only some kinds, which is quicker. */
uint64_t game_legal_among(const game *g, const player *p, uint64_t wanted);

/* Zeroed, it knows nothing. */
typedef struct {
    uint64_t commands;
    uint32_t circumstances;
} legal_memo;

/* Sets `commands` as game_legal_commands() would, at next to no cost if nothing that bears on them is among
 * the player's PART_* since the last call. */
void game_legal_refresh(const game *g, const player *p, uint32_t changed_parts, legal_memo *memo);

/* Players come and go. */

typedef struct {
    uint32_t account;
    const char *name;
    const character *character; /* copied; NULL makes a new one, with the starter kit unless `house` */
    const death_lock *lock;     /* copied; if not NULL, that death is finished */
    bool house;
    entity_id id; /* only in a fight, whose players keep the ids that they have in the world */
    void *host;
} player_arrival;

/* The host sees to it that no account is in the world twice. */
entity_id game_enter(game *g, const player_arrival *arrival);
/* The player leaves at the end of the first step in which no combat, death or duel holds it: see `departed`.
 */
void game_disconnect(game *g, entity_id id);
/* Calls that off, or a logout. */
void game_reconnect(game *g, entity_id id);
/* For a clean stop: the player leaves at once, even in combat or dead. Duels must have been closed. */
void game_evict(game *g, entity_id id);
/* Has the coming step save the character. */
void game_save(game *g, entity_id id);

/* What the host tells the game. */

void game_restore_grave(game *g, const grave_record *record);
void game_restore_ground_item(game *g, const ground_record *record);
/* Every change up to this tick is stored. Respawns and duel results wait for it. */
void game_set_durable_tick(game *g, uint32_t tick);
/* It must share the symbol table of the old version. Running fights keep theirs. */
void game_set_content(game *g, const content *next);

/* Operator actions. The host audits them. */

/* What the inventory cannot hold goes to the bank, and the rest to the claims. */
refusal game_give(game *g, entity_id id, symbol item, int64_t quantity);
refusal game_set_level(game *g, entity_id id, skill_type which, int64_t level);
refusal game_teleport(game *g, entity_id id, tile to);
refusal game_damage(game *g, entity_id id, int64_t damage);

/* Reading. */

/* The last tick that was run. */
uint32_t game_tick(const game *g);
const content *game_content(const game *g);
const grid *game_grid(const game *g);
/* NULL for an id that is not in the world. */
const entity *game_entity(const game *g, entity_id id);
const player *game_player(const game *g, entity_id id);
/* Valid until a player enters or leaves. */
const player *const *game_players(const game *g, uint32_t *count);
/* Of those that are in the world or wait to respawn. */
uint32_t game_count(const game *g, entity_kind kind);
/* Walks over every entity, from a `*cursor` of 0. NULL after the last. */
const entity *game_next_entity(const game *g, uint32_t *cursor);
/* A player's name, a grave's owner's, or the content's name. */
const char *game_entity_name(const game *g, const entity *e);

/* The entities of one kind whose `at` is in an 8x8 zone, latest arrival first. A fight has no zones. */
const entity *game_zone_first(const game *g, tile zone, entity_kind kind);
const entity *game_zone_next(const entity *e);

/* For observations. Each asks the game that holds the player, so for a fighter pass its duel_avatar(). */

/* 0 when a command sent now would find it ready. */
uint32_t player_ticks_until_attack(const player *p);
uint32_t player_ticks_until_meal(const player *p);
/* Whether an attack on `target` from where it stands would reach. */
bool player_reaches(const player *p, const entity *target);
/* Whether it has a line of sight to a player or an NPC. Both leave a note in the player, so they are for the
 * thread that steps the game. */
bool player_sees(const player *p, const entity *target);
bool player_is_moving(const player *p);
int64_t player_carried(const player *p, symbol item);

typedef struct {
    entity_id attacker;
    attack_type type;
    uint32_t lands_in_ticks;
} incoming_hit;

/* The projectiles on their way to it after the last step, oldest first. Returns how many were written. */
size_t player_incoming(const player *p, incoming_hit *out, size_t capacity);

/* What its session shows: NULL unless it is of that kind. The bank is in its character. */
const dialogue_node *player_dialogue(const player *p);
const store_definition *player_store(const player *p);
/* How many of an offer of that store are left, or STOCK_UNLIMITED. */
int32_t player_store_stock(const player *p, uint32_t offer);
