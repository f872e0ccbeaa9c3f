/* What effects have left on a player or an NPC. It holds only figures, and its timers count down, so it can
 * be saved, can wait out a duel, and runs its course whatever becomes of the content that caused it. */
#pragma once

#include "content/effects.h"

typedef enum {
    STATUS_FREEZE,
    STATUS_FREEZE_IMMUNITY,
    STATUS_POISON,
    STATUS_VENOM,
    STATUS_POISON_IMMUNITY,
    STATUS_REFLECT,
    STATUS_PROTECT,
    STATUS_UNPROTECT,
    STATUS_COUNT
} status_type;

/* In the order of its enum, and ends with NULL. Saves hold these names. */
extern const char *const status_names[];

enum {
    STAT_MAX = 30000, /* no effect takes a level or health higher */
    LEVEL_MIN = 1,
};

/* Zeroed while it is off. */
typedef struct {
    bool on;
    uint8_t from; /* protect: 1 << attack_type */
    symbol source;
    int16_t
        ticks; /* left; 0 for a reflect that waits for one hit; until the next damage of poison or venom */
    int16_t amount; /* of reflect; poison's severity; venom's next damage */
    int16_t percent, npc_percent;
} status_state;

/* Zeroed, a fighter is at rest. */
typedef struct {
    /* Each current level minus its base. The entry for constitution has the health above the maximum, and
     * that for prayer is 0. */
    int16_t boosts[SKILL_COUNT];
    int16_t energy_spent;
    int16_t drift_ticks, energy_ticks, spell_ticks;
    status_state statuses[STATUS_COUNT];
} effect_state;
