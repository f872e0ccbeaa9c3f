/* What is stored, as store's messages: characters, death locks, graves and the items on the ground. */
#pragma once

#include "base/buffer.h"
#include "game/game.h"
#include "tickstone/bus/v1/store.pb-c.h"

/* Each appends one message as `field` of the one that is being written. */

/* `receipts` is NULL if they have not changed. */
void character_write(buffer *out, uint32_t field, const symbols *names, const character_save *save,
                     const buffer *receipts);
void death_lock_change_write(buffer *out, uint32_t field, const symbols *names, uint32_t world,
                             const player *p);
void grave_write(buffer *out, uint32_t field, const symbols *names, const grave_record *record);
void ground_item_write(buffer *out, uint32_t field, const symbols *names, const ground_record *record);
void spawn_wait_write(buffer *out, uint32_t field, const symbols *names, const spawn_wait *wait);
void ledger_entry_write(buffer *out, uint32_t field, const symbols *names, const ledger_entry *entry);
void item_move_write(buffer *out, uint32_t field, const symbols *names, const item_move *move);

/* These add unknown item ids to `names`, so that an item outlives its content. Each refuses, with the cause,
 * a record that it could not take whole: no item is ever left out. */

/* The caller frees `out` with character_free() either way. */
bool character_from_message(symbols *names, const Bus__Character *message, character *out, problem *why);
bool death_lock_from_message(symbols *names, const Pb__DeathLock *message, death_lock *out, problem *why);
bool grave_from_message(symbols *names, const Bus__Grave *message, grave_record *out, problem *why);
bool ground_item_from_message(symbols *names, const Bus__GroundItem *message, ground_record *out,
                              problem *why);
