/* A fight is an instance: a small game of its own, with its own floor, fighters, random stream, engine
 * version and clock. An arena is only the template of its floor. Its starting state, content, key and
 * commands decide all that happens in it, on the server, in a replay and in training alike. It needs no
 * world.
 *
 * Its commands go through game/commands. */
#pragma once

#include "base/buffer.h"
#include "base/random.h"
#include "game/entity/entity.h"

enum {
    /* The newest. It rises with every change that could make the same start, key and commands give another
     * fight or another replay. Every earlier one still runs: see docs/compatibility.md. */
    FIGHT_ENGINE_VERSION = 2,
    FIGHT_COMMANDS_PER_TICK = 24, /* accepted from each fighter, of which one may be chat */
    FIRST_ENGINE_COMMANDS_PER_TICK = 12,
};

/* It starts with full health, prayer and energy, and no effects. */
typedef struct {
    entity_id id;
    char name[ACCOUNT_NAME_MAX + 1];
    tile at;
    int32_t levels[SKILL_COUNT];
    item_amount inventory[INVENTORY_SLOTS_MAX];
    item_amount equipment[SLOT_COUNT];
    combat_style style;
    symbol autocast;
    bool defensive_autocast, running, auto_retaliate;
    /* The kit set that lent its kit, or SYMBOL_NONE. A replay omits it, since a replay's content has only
     * what the set allows. */
    symbol kit_set;
} fighter_start;

typedef struct {
    uint32_t engine; /* from 1 to FIGHT_ENGINE_VERSION */
    duel_terms terms;
    fighter_start fighters[DUEL_SIDES];
    /* From the kit set, by fight_start_follow_kit_set(). */
    bool has_rule_set; /* in place of the content's */
    bool hidden_rolls;
    rule_set rule_set;
} fight_start;

/* An accepted command, or else the end of a fighter's time to come back. */
typedef struct {
    uint32_t tick;
    uint8_t side;
    duel_reason absence; /* DUEL_REASON_DISCONNECT or DUEL_REASON_TIMEOUT, in place of a command */
    command command;
} fight_input;

/* For reading. */
typedef struct fight {
    const content *content;
    const arena_definition *arena;
    game *game;
    const player *fighters[DUEL_SIDES];
    uint32_t ticks; /* that have been run */
    duel_result result;
    fight_start start;
    uint8_t key[RANDOM_KEY_BYTES];
    const game_output *output; /* of its last tick, until the next */
    buffer excerpt;            /* of the content, as a match's commitment covers it */

    bool recording; /* set it before the first command to have `inputs` kept */
    VECTOR(fight_input) inputs;
    region texts;
    size_t text_bytes;
    struct {
        uint8_t commands;
        uint64_t kinds; /* COMMAND_BIT() of each */
    } turns[DUEL_SIDES];
} fight;

/* Takes a reference to `c`, of which `arena` is a part. `scratch` is borrowed, and may be NULL. */
fight *fight_new(const content *c, const arena_definition *arena, router *scratch);
void fight_free(fight *f);
/* Replaces a borrowed `scratch`. Fights may run on different threads if they do not share one. */
void fight_borrow_router(fight *f, router *scratch);
/* Gives up its own floor for that of a fight in the same arena, which saves a third of its memory. The two
 * must run on one thread, and `f` must not run once `lender` is freed. */
void fight_borrow_floor(fight *f, const fight *lender);
/* Starts a fight, or starts again. Once a first fight has been run, it allocates nothing. */
void fight_begin(fight *f, const fight_start *start, const uint8_t key[RANDOM_KEY_BYTES]);

/* Makes `to` go on as `from` would. Both must have the same content and arena, or equal ones with the same
 * symbols. The copy has no `output` until its next step, and has the inputs only if it is recording. */
void fight_copy(fight *to, const fight *from);
/* Gives the rest of the fight other dice. No replay of it can verify after that. */
void fight_reroll(fight *f, const uint8_t key[RANDOM_KEY_BYTES]);

/* A loop over many fights calls these in turn for each, with other work in between: each stage follows
 * pointers that the one before has loaded. */
void fight_prefetch_handle(const fight *f);
void fight_prefetch_state(const fight *f);
void fight_prefetch_lists(const fight *f);

/* Notes an accepted command, if it is recording. */
void fight_record(fight *f, int side, const command *c);
/* The fighter loses in the coming tick, by DUEL_REASON_DISCONNECT or DUEL_REASON_TIMEOUT. */
void fight_abandon(fight *f, int side, duel_reason absence);
/* Runs one tick of a fight that is not over. The output lasts until the next step. */
const game_output *fight_step(fight *f);

static inline bool fight_is_over(const fight *f)
{
    return f->result.reason != DUEL_REASON_NONE;
}

static inline uint32_t fight_commands_per_tick(const fight *f)
{
    return f->start.engine < 2 ? FIRST_ENGINE_COMMANDS_PER_TICK : FIGHT_COMMANDS_PER_TICK;
}

/* From now on, has `observer` called for each attack as it is launched. NULL ends that. */
void fight_observe_attacks(fight *f, attack_observer *observer, void *context);

COMMAND_HANDLERS(forfeit);

/* The fight of a match, from its announcement to its close. */

/* Commits to a new fight of the newest engine, and brings the match to `phase`. `start` has what each fighter
 * brings and where it stands; the rest comes from the match. */
fight *fight_open(match *m, duel_phase phase, const content *c, const arena_definition *arena,
                  const fight_start *start, router *scratch);
/* Keys the dice of a fight that has run no tick, by the nonces that the match has now. */
void fight_take_nonces(fight *f, const match *m);
/* Moves a match that was waiting on to its next phase. */
void fight_enter_phase(fight *f, match *m, duel_phase phase);

/* What the fight's host knows in a tick. */
typedef struct {
    bool connected[DUEL_SIDES];
    bool can_store; /* Whether a result can be stored now. Until then, a finished fight and its match wait. */
    bool stored;    /* the result is durable */
} fight_hosting;

/* One tick of the match and its fight, in any phase. Afterwards `output` has what happened, the match's own
 * events too. */
void fight_advance(fight *f, match *m, fight_hosting host);
/* fight_advance() in two parts, for a host whose room for results depends on its other fights. The first does
 * not read `can_store`. It gives whether the fight is over and has no result yet; only then call the second.
 */
bool fight_play(fight *f, match *m, fight_hosting host);
void fight_conclude(fight *f, match *m, bool can_store);
/* An estimate of the replay's size so far, in bytes. The time to pack it is proportional. */
size_t fight_replay_weight(const fight *f);
/* Fills in an EVENT_DUEL that `g` has made. */
void match_describe(const match *m, game *g, event *e);

/* What makes a fight checkable. docs/duels.md gives the bytes that are hashed. */

/* Appends the excerpt of content that a fight from this start could use. */
void fight_write_content(const content *c, const arena_definition *arena, const fight_start *start,
                         buffer *out);

typedef struct {
    uint32_t duel_id;
    const fight_start *start;
    const symbols *symbols;
    const void *excerpt;
    size_t excerpt_size;
    const uint8_t *secret; /* DUEL_SECRET_BYTES of it */
} fight_committed;

void fight_commitment(const fight_committed *to, uint8_t out[DUEL_COMMITMENT_BYTES]);
/* A fighter who gave no nonce has "". */
void fight_key(const uint8_t secret[DUEL_SECRET_BYTES], const char *first_nonce, const char *second_nonce,
               uint8_t out[RANDOM_KEY_BYTES]);

/* Starting states. */

/* These draw by the weights in content. A `wished` id that the set has is taken instead. */
const kit_set_definition *fight_draw_kit_set(const content *c, random_stream *r); /* NULL if there is none */
const role_definition *fight_draw_role(const kit_set_definition *set, symbol wished, random_stream *r);
const kit_definition *fight_draw_kit(const role_definition *role, random_stream *r);
/* NULL if the set has no such role. */
const role_definition *fight_role(const kit_set_definition *set, symbol id);

/* Each fills in all but the id, the name and the place. */
void fighter_start_from_kit(fighter_start *out, const content *c, const kit_definition *kit);
/* Takes only the items that a fight on these terms could use. */
void fighter_start_from_player(fighter_start *out, const content *c, const player *p,
                               const duel_terms *terms);
/* Takes the rule set and hidden rolls from the fighters' kit set. fight_open() and fight_start_from_kits() do
 * this themselves. */
void fight_start_follow_kit_set(fight_start *start, const content *c);
/* Draws who starts where, so that nothing about the ground favours a side. */
void fight_start_place(fight_start *start, const arena_definition *arena, random_stream *r);
/* A scheduled duel without a world: the fighters are "first" and "second", with the ids 1 and 2. */
void fight_start_from_kits(fight_start *out, const content *c, const arena_definition *arena,
                           const kit_definition *const kits[DUEL_SIDES], random_stream *r);
/* For a starting state from outside: whether fight_begin() can take it. */
bool fight_start_check(const fight_start *start, const content *c, const arena_definition *arena,
                       problem *why);
