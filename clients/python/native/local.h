/* Matches with no server, for tickstone.local. They are lockstep bouts whose clock stands still. */
#pragma once

#include "clients/python/native/env.h"

typedef struct env_match env_match;

uint32_t env_match_engine_version(void);

/* Names, with NULL past the last. A bot's is such as "house". */
const char *env_match_bot(uint32_t index);
const char *env_match_kit_set(const env_content *loaded, uint32_t index);
const char *env_match_role(const env_content *loaded, uint32_t kit_set, uint32_t index);

/* `terms` is a packed CreateMatchRequest, which has the second side's name and the first side's model.
 * `loaded` must outlive the match. Two bots have finished their fight when this returns. */
env_match *env_match_new(const env_content *loaded, uint32_t id, const void *terms, size_t size,
                         const char *first_name, const char *second_model, problem *why);
void env_match_free(env_match *m);

/* Takes a TurnRequest, packed or as JSON, and runs the ticks that wait for nobody. Its `turn` may be left
 * out. Gives NULL, or the code of the error. */
const char *env_match_play(env_match *m, int32_t side, const void *turn, size_t size, bool is_json,
                           uint32_t thinking_ms, problem *why);
/* 1 << side for each side that has a turn to send: 0 once the match is over. */
uint32_t env_match_asked(const env_match *m);
uint32_t env_match_turn(const env_match *m);
/* A side, or -1 for a draw and until the match is over. */
int32_t env_match_winner(const env_match *m);

/* The bytes that these give last until the next call with the match. */

const void *env_match_observe(env_match *m, int32_t side, bool as_json, size_t *size);
/* A packed Duel, Replay and Analysis, of a match that is over. */
const void *env_match_result(env_match *m, size_t *size);
const void *env_match_replay(env_match *m, size_t *size);
const void *env_match_analysis(env_match *m, size_t *size, problem *why);
