/* The game library as the Python package calls it: duels in lockstep, and the same observations and actions
 * for a live fight. Each `problem` is the reason for a NULL or false result. */
#pragma once

#include "base/problem.h"

/* Content with a symbol table of its own. */
typedef struct env_content env_content;

/* The first folder is the shipped content. If it loads, `why` has its notes. */
env_content *env_content_load(const char *const *folders, size_t count, bool lenient, problem *why);
env_content *env_content_from_bundle(const void *bytes, size_t size, problem *why);
void env_content_free(env_content *loaded);

/* The names of version 1, and then of version 2. Each gives NULL past the last. */
const char *env_feature_name(uint32_t index);
const char *env_action_name(uint32_t index);
const char *env_policy_feature_name(uint32_t index);
const char *env_policy_head_name(uint32_t head);
const char *env_policy_choice_name(uint32_t head, uint32_t choice);

typedef struct env_duels env_duels;

/* How a duel stands for one of its sides. */
typedef struct {
    int32_t ticks, reason; /* a duel_reason */
    int32_t hitpoints, opponent_hitpoints;
    int32_t damage_dealt, damage_taken;
} env_score;

/* The caller's arrays, with a row for each agent. They must outlive the duels. Version 1 has no scores and no
 * labels. */
typedef struct {
    float *observations;
    int8_t *masks;
    float *rewards;
    bool *ended;
    env_score *scores;
    int64_t *labels;
} env_arrays;

typedef struct {
    uint32_t version, count, threads;
    bool recording;
    /* The duels take these in turn. A duel against "agent" has two rows, and any other one. */
    const char *const *opponents;
    uint32_t opponent_count;
    const char *kit_set, *first_role, *second_role; /* an empty one is drawn for each duel */
    env_arrays arrays;
} env_options;

/* Takes over `loaded`, even if it fails. */
env_duels *env_duels_new(env_content *loaded, const env_options *options, problem *why);
void env_duels_free(env_duels *all);
/* A duel's course depends on the seed and its own place, not on how many others there are. These two take a
 * flag for each row, or NULL for all. */
void env_duels_seed(env_duels *all, uint64_t seed, const bool *rows);
void env_duels_reset(env_duels *all, const bool *rows);
/* Starts the first duel as a packed Replay did. */
bool env_duels_reset_to_replay(env_duels *all, const void *bytes, size_t size, problem *why);
/* For the row's duel, from its next start. */
bool env_duels_set_opponent(env_duels *all, uint32_t row, const char *name, problem *why);
/* The bot whose choices fill the labels from the next observation on, or "" for none. */
bool env_duels_set_teacher(env_duels *all, const char *name, problem *why);
/* Takes a packed Command for the coming tick. */
bool env_duels_command(env_duels *all, uint32_t row, const void *bytes, size_t size, problem *why);
/* Takes a choice for each head of each row. If one is out of range, it does nothing and gives false. */
bool env_duels_step(env_duels *all, const int64_t *actions);
void env_duels_sample(env_duels *all, int64_t *actions);
uint64_t env_duels_refused(const env_duels *all);

/* One duel of version 2, as it stood. It must be freed before the duels that it came from. */
typedef struct env_snapshot env_snapshot;

/* Uses `old` again, unless that is NULL. */
env_snapshot *env_duels_save(const env_duels *all, uint32_t row, env_snapshot *old);
/* Into each duel that has one of `rows`. It leaves the caller's arrays alone. With a `seed`, each of those
 * duels has dice of its own from now on, and so have its bots. */
bool env_duels_restore(env_duels *all, const env_snapshot *saved, const bool *rows, const uint64_t *seed,
                       problem *why);
void env_snapshot_free(env_snapshot *saved);

/* Packs the Replay of the row's duel, which must be over. The bytes last until the next call. */
const void *env_duels_replay(env_duels *all, uint32_t row, size_t *size, problem *why);
/* Of a duel_reason. NULL past the last. */
const char *env_reason_name(uint32_t reason);

/* What a picture of a duel shows. Tiles count from the floor's south-west corner. */
typedef struct {
    int32_t width, depth, ticks;
    struct {
        int32_t x, z, hitpoints, max_hitpoints, prayer_points, special_energy, frozen_ticks;
        const char *weapon, *attack, *protects_from; /* "" for none */
    } fighters[2];
} env_scene;

void env_duels_scene(const env_duels *all, uint32_t row, env_scene *out);

/* A policy of version 2 in fights that it knows from their updates. */
typedef struct env_player env_player;

/* Takes over `loaded`. */
env_player *env_player_new(env_content *loaded);
void env_player_free(env_player *p);
/* Takes a packed Update that is whole. False if it shows no fight under way. */
bool env_player_observe(env_player *p, const void *update, size_t size, float *observation, int8_t *mask);
/* Packs a TurnRequest with the commands for these choices. The bytes last until the next call. */
const void *env_player_turn(env_player *p, const uint8_t *choices, size_t *size);

/* The same for version 1, which remembers nothing. Both take a packed Update that is whole. False if it shows
 * no fight. */
bool env_live_observe(const env_content *loaded, const void *update, size_t size, float *observation,
                      int8_t *mask);
/* Packs the action's Command and gives its size: 0 if there is nothing to send. */
size_t env_live_command(const env_content *loaded, const void *update, size_t size, uint32_t action,
                        uint8_t *out, size_t capacity);
