/* The game library as the Python package calls it: duels in lockstep, and the same observations and actions
 * for a live fight. Each `problem` is the reason for a NULL or false result. */
#pragma once

#include "base/problem.h"

/* NULL past the last. */
const char *env_feature_name(uint32_t index);
const char *env_action_name(uint32_t index);

/* Content with a symbol table of its own. */
typedef struct env_content env_content;

/* The first folder is the shipped content. If it loads, `why` has its notes. */
env_content *env_content_load(const char *const *folders, size_t count, bool lenient, problem *why);
env_content *env_content_from_bundle(const void *bytes, size_t size, problem *why);
void env_content_free(env_content *loaded);

typedef struct env_duels env_duels;

/* Takes over `loaded`, even if it fails. `opponent` is "house", "random" or "agent"; an empty kit set or role
 * is drawn for each duel. The caller's arrays have a row for each agent, and must outlive the duels. */
env_duels *env_duels_new(env_content *loaded, uint32_t count, const char *opponent, const char *kit_set,
                         const char *first_role, const char *second_role, float *observations, int8_t *masks,
                         float *rewards, bool *ended, problem *why);
void env_duels_free(env_duels *all);
/* A duel's course depends on the seed and its own place, not on how many others there are. */
void env_duels_seed(env_duels *all, uint64_t seed);
void env_duels_reset(env_duels *all);
/* Starts the first duel as a packed Replay did. */
bool env_duels_reset_to_replay(env_duels *all, const void *bytes, size_t size, problem *why);
/* Takes a packed Command for the coming tick. */
bool env_duels_command(env_duels *all, uint32_t agent, const void *bytes, size_t size, problem *why);
/* Each action must be below the number of actions. */
void env_duels_step(env_duels *all, const int64_t *actions);
void env_duels_sample(env_duels *all, int64_t *actions);
uint64_t env_duels_refused(const env_duels *all);

/* Both take a packed Update that is whole. False if it shows no fight. */
bool env_live_observe(const env_content *loaded, const void *update, size_t size, float *observation,
                      int8_t *mask);
/* Packs the action's Command and gives its size: 0 if there is nothing to send. */
size_t env_live_command(const env_content *loaded, const void *update, size_t size, uint32_t action,
                        uint8_t *out, size_t capacity);
