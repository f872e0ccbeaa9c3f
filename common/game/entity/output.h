/* What one step gives: all that happened since the step before, inputs between the two included. The game
 * owns it, and it stays as it is until the next step begins. The entities that it points to are live. */
#pragma once

#include "base/region.h"
#include "game/entity/move.h"
#include "game/entity/player.h"

/* Each entity at most once. It appeared if `present` and not `was_present`, and went if the reverse. */
typedef struct {
    const entity *entity;
    bool was_present; /* after the step before */
    tile was_at;
    /* Copied from the entity when the step ends, so that sorting the changes need not read it. */
    uint32_t parts; /* PART_* */
    bool present;
    uint8_t kind;
    entity_id id;
    tile at;
} entity_change;

static inline void entity_change_complete(entity_change *change)
{
    const entity *e = change->entity;
    change->present = e->present;
    change->kind = e->kind;
    change->id = e->id;
    change->at = e->at;
}

/* Save `player->character`. If `lock_changed`, also save `player->lock` if `player->locked`, else release it.
 */
typedef struct {
    const player *player;
    uint32_t parts; /* the bank and the claims are as last saved unless PART_BANK or PART_CLAIMS is set */
    bool lock_changed;
    bool release; /* it has left */
} character_save;

typedef enum {
    LEDGER_STARTER_KIT,
    LEDGER_OPERATOR,
    LEDGER_DROP,
    LEDGER_BOUGHT, /* the item is created and the coins are destroyed */
    LEDGER_SOLD,
    LEDGER_EATEN,
    LEDGER_SHOT,
    LEDGER_CAST,
    LEDGER_BURIED,
    LEDGER_EXPIRED,
    LEDGER_DRUNK, /* the potion is destroyed, and what it leaves is created */
    LEDGER_DIALOGUE,
    LEDGER_SPAWN,
    LEDGER_REASON_COUNT
} ledger_reason;

extern const char *const ledger_reason_names[LEDGER_REASON_COUNT];

/* Each pair of item and reason at most once. */
typedef struct {
    symbol item;
    ledger_reason reason;
    uint64_t created, destroyed;
} ledger_entry;

/* A ledger's line for one fighter, in the order of the changes, so that a character can be charged with it.
 */
typedef struct {
    entity_id fighter;
    symbol item;
    ledger_reason reason;
    int64_t change;
} item_use;

/* One attack on one target, as it is launched. Nothing has come of it yet. */
typedef struct {
    const entity *attacker, *target;
    const attack_plan *plan;
    const rolled_hit *hits; /* plan->hits of them */
    bool special;
} attack_report;

typedef void attack_observer(void *context, const attack_report *report);

typedef struct {
    const char *action; /* "DEATH_LOCK_RECONNECT_BLOCK" */
    const char *player;
    bool success;
    const char *details; /* a JSON object */
} audit_event;

typedef struct {
    uint32_t tick;
    VECTOR(refusal) results; /* one for each command given to the step, in their order */
    VECTOR(event) events;
    VECTOR(entity_change) changes;
    VECTOR(character_save) saves;
    VECTOR(const player *) departed; /* house agents too */
    VECTOR(const grave_record *) graves;
    VECTOR(const ground_record *) ground_items;
    VECTOR(spawn_wait) spawn_waits; /* that began in this tick */
    VECTOR(ledger_entry) ledger;
    VECTOR(item_use) uses; /* only in a fight */
    VECTOR(item_move) moves;
    VECTOR(audit_event) audits;
    uint64_t next_key; /* above that of every grave and ground item so far */
    region memory;
} game_output;
