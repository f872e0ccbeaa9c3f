/* One duel's fight: a small game of its own, on copies of the two fighters. Its starting state, content, key
 * and commands decide all that happens in it, on the server, in a replay and in training alike. */
#pragma once

#include "game/game.h"

enum {
    /* Rises with every change that could make the same start, key and commands give another fight. */
    FIGHT_ENGINE_VERSION = 1,
    FIGHT_COMMANDS_PER_TICK = 12, /* accepted from each fighter, of which one may be chat */
};

/* It starts with full health and prayer. */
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
} fighter_start;

typedef struct {
    duel_terms terms;
    fighter_start fighters[DUEL_SIDES];
} fight_start;

typedef struct {
    duel_reason reason; /* DUEL_REASON_NONE while the fight goes on */
    int winner;         /* a side, or DUEL_NO_WINNER */
} fight_result;

/* An accepted command, or else the end of a fighter's time to come back. */
typedef struct {
    uint32_t tick;
    uint8_t side;
    bool abandoned;
    command command;
} fight_input;

/* For reading. */
typedef struct fight {
    const content *content;
    const arena_definition *arena;
    game *game;
    const player *fighters[DUEL_SIDES];
    uint32_t ticks; /* that have been run */
    fight_result result;
    fight_start start;
    uint8_t key[RANDOM_KEY_BYTES];

    bool recording; /* set it before the first command to have `inputs` kept */
    VECTOR(fight_input) inputs;
    region texts;
    struct {
        duel_reason quit;
        uint8_t commands;
        bool spoke;
    } turns[DUEL_SIDES];
} fight;

/* Takes a reference to `c`, of which `arena` is a part. `scratch` is borrowed, and may be NULL. */
fight *fight_new(const content *c, const arena_definition *arena, router *scratch);
void fight_free(fight *f);
/* Starts a fight, or starts again. Once a first fight has been run, it allocates nothing. */
void fight_begin(fight *f, const fight_start *start, const uint8_t key[RANDOM_KEY_BYTES]);

/* Takes a command for the coming tick; `c->player` is not read. A refused command changes nothing. */
refusal fight_command(fight *f, int side, const command *c);
refusal fight_check(const fight *f, int side, const command *c);
/* Whether commands of this kind mean anything in an arena. */
bool fight_takes(command_kind kind);
/* 1 << kind for each `wanted` kind of command that could be accepted now. */
uint64_t fight_legal_commands(const fight *f, int side, uint64_t wanted);
/* The fighter has been away too long, and loses in the coming tick. */
void fight_abandon(fight *f, int side);
/* Runs one tick of a fight that is not over. The output lasts until the next step. */
const game_output *fight_step(fight *f);

static inline bool fight_is_over(const fight *f)
{
    return f->result.reason != DUEL_REASON_NONE;
}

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
/* Draws who starts where, so that nothing about the ground favours a side. */
void fight_start_place(fight_start *start, const arena_definition *arena, random_stream *r);
/* A scheduled duel without a world: the fighters are "first" and "second", with the ids 1 and 2. */
void fight_start_from_kits(fight_start *out, const content *c, const arena_definition *arena,
                           const kit_definition *const kits[DUEL_SIDES], random_stream *r);
/* For a starting state from outside: whether fight_begin() can take it. */
bool fight_start_check(const fight_start *start, const content *c, const arena_definition *arena,
                       problem *why);

/* Whether the terms leave any way to do damage. */
bool duel_terms_can_end(const duel_terms *terms);
/* "kill", "time_limit"; "" for DUEL_REASON_NONE. */
const char *duel_reason_name(duel_reason reason);
