/* Moving items in and out of what a player holds, and the commands that do. Nothing here counts in the ledger
 * unless it says so. Private. */
#pragma once

#include "game/state.h"

/* One stack, which is zeroed when it is empty. Adding and taking return how many were moved. */
int64_t stack_room(const game *g, const item_amount *stack);
int64_t stack_add(const game *g, item_amount *stack, symbol item, int64_t quantity);
int64_t stack_take(item_amount *stack, int64_t quantity);

/* The INVENTORY_SLOTS_MAX slots of an inventory, or of a copy on which a change is tried. A new stack goes to
 * `first_choice` if that is empty. */
int64_t slots_add(const game *g, item_amount *slots, symbol item, int64_t quantity, int32_t first_choice);
int64_t slots_take(item_amount *slots, symbol item, int64_t quantity);
/* The reason to give if that many do not fit. */
refusal slots_shortfall(const game *g, const item_amount *slots, symbol item, int64_t quantity);

/* How many more of the item the inventory can take. */
int64_t inventory_room(const game *g, const player *p, symbol item);
/* Accepts if at least one more fits. */
refusal inventory_check_room(const game *g, const player *p, symbol item);
/* The first slot that holds the item, or -1. */
int32_t inventory_find(const player *p, symbol item);
/* Each moves as many as it can, up to `quantity`, and returns that number. */
int64_t inventory_add(game *g, player *p, symbol item, int64_t quantity);
int64_t inventory_take(game *g, player *p, symbol item, int64_t quantity);
int64_t bank_add(game *g, player *p, symbol item, int64_t quantity);
/* Into the inventory, then the bank, then the claims, so that all of it arrives. */
void items_deliver(game *g, player *p, symbol item, int64_t quantity);
/* Takes items that the inventory is known to hold, and counts them as destroyed. */
void inventory_consume(game *g, player *p, symbol item, int64_t quantity, ledger_reason reason);
/* For a command's item and quantity, where 0 asks for no more than one. */
refusal inventory_check_holds(const game *g, const player *p, symbol item, uint32_t quantity);
/* `otherwise`, unless content has no such item. */
refusal item_missing(const game *g, symbol item, refusal otherwise);

/* Call after changing `character.equipment` directly. */
void equipment_changed(game *g, player *p, bool weapon_swapped);

/* Lays items that exist already on the ground, theirs alone who is `owner` for a time. `owner` may be NULL.
 */
void ground_lay(game *g, tile at, item_amount stack, const player *owner, int32_t owned_ticks,
                int32_t lasts_ticks);
bool ground_has_room(const game *g, tile at);
/* Creates an NPC's drop and counts it, unless the ground is full. */
void ground_create_drop(game *g, tile at, item_amount stack, const player *owner);
/* Returns the key. */
uint64_t grave_dig(game *g, const player *owner, const item_pile *contents, const char *killed_by);
/* Shows a grave's contents to its owner. */
void grave_show(game *g, const grave *tomb, const player *p);
/* Removes the graves and ground items whose time is up. */
void ground_timers_run(game *g);
void stores_timers_run(game *g);
void stores_reload(game *g);
/* Whether its stock has changed in this tick. */
bool store_has_changed(const game *g, symbol store);

/* Each command is a check, which changes nothing, and what is done if that passes. */
#define COMMAND_HANDLERS(name)                                              \
    refusal name##_check(const game *g, const player *p, const command *c); \
    void name##_apply(game *g, player *p, const command *c)

COMMAND_HANDLERS(swap_slots);
COMMAND_HANDLERS(equip);
COMMAND_HANDLERS(unequip);
COMMAND_HANDLERS(drop);
COMMAND_HANDLERS(pick_up);
COMMAND_HANDLERS(loot);
COMMAND_HANDLERS(deposit);
COMMAND_HANDLERS(withdraw);
COMMAND_HANDLERS(claim);
COMMAND_HANDLERS(buy);
COMMAND_HANDLERS(sell);
