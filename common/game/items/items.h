/* Items and where they are: the inventory, worn gear, the bank, shops, trades, the ground and graves, and
 * the commands that move or use them. Nothing here counts in the ledger unless it says so. */
#pragma once

#include "game/entity/entity.h"

enum {
    GAME_GROUND_ITEMS_MAX = 200000, /* beyond these two, players and NPCs drop nothing; deaths still do */
    GAME_ZONE_ITEMS_MAX = 1024,
};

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
/* Adds up the entries of each item that a player would put in an offer. It must carry them all, and they must
 * be tradeable. */
refusal inventory_check_offer(const game *g, const player *p, item_amounts entries, item_pile *out);
/* `otherwise`, unless content has no such item. */
refusal item_missing(const game *g, symbol item, refusal otherwise);

/* exchange.c: some items leave an inventory and others enter it, all or none. */

/* What leaves can free the slots that the others need. */
refusal exchange_check(const game *g, const player *p, item_amounts leaving, item_amounts entering);
void exchange_apply(game *g, player *p, item_amounts leaving, item_amounts entering);

/* Call after changing `character.equipment` directly. */
void equipment_changed(game *g, player *p, bool weapon_swapped);

/* After a change of content or levels, checks the player's gear, inventory and autocast against the rules. An
 * item that breaks one is delivered again with items_deliver(), so nothing is lost. */
void player_review(game *g, player *p);

/* Lays what a player loses on the ground, and records the move. It is the owner's alone for `owned_ticks`,
 * which may be 0, and for as long as it is untradeable. */
void ground_lay(game *g, item_move loss, item_owner owner, int32_t owned_ticks, int32_t lasts_ticks);
/* From when anyone may take it; 0 if that was always so. */
uint32_t ground_public_tick(const game *g, const ground_record *record);
/* Has a grave or a ground item shown and stored anew. */
void ground_record_changed(game *g, entity *e);
void ground_reload(game *g, const content *old);
bool ground_has_room(const game *g, tile at);
/* Creates an NPC's drop and counts it, unless the ground is full. */
void ground_create_drop(game *g, tile at, item_amount stack, const player *owner);
/* Returns the key. */
uint64_t grave_dig(game *g, const player *owner, const item_pile *contents, const char *killed_by);
/* Shows a grave's contents to its owner. */
void grave_show(game *g, const grave *tomb, const player *p);
/* For the host, when it opens a world. */
void game_restore_grave(game *g, const grave_record *record);
void game_restore_ground_item(game *g, const ground_record *record);
/* For an account that is being erased: its graves and the ground items that it owns go at once. */
void game_expire_belongings(game *g, uint32_t account);
/* Removes the graves and ground items whose time is up. */
void ground_timers_run(game *g);
void shops_timers_run(game *g);
void shops_reload(game *g);
/* Whether its stock has changed in this tick. */
bool shop_has_changed(const game *g, symbol shop);

/* item_spawns.c */

void item_spawns_open(game *g);
void item_spawns_close(game *g);
void item_spawns_reload(game *g, const content *old);
void item_spawns_timers_run(game *g);
/* For the host, when it opens a world. */
void game_restore_spawn_wait(game *g, spawn_wait wait);
/* The item must be one that lies at its spawn. */
refusal item_spawn_check_take(const game *g, const player *p, const ground_item *item);
void item_spawn_take(game *g, player *p, const ground_item *item);

/* rescue.c: what stood on land that new content has removed, blocked or cut off. */

/* Moves such graves and ground items. `old` is NULL for the host, once it has restored a world's. */
void game_rescue_ground(game *g, const content *old);
/* Moves such a player, and tells it of that and of its items. `had_way_home` is as of the earlier content.
 * One who is entering or away is given another `body.at` to appear at. */
void player_rescue(game *g, player *p, bool had_way_home);

/* travel.c: portals and the teleports of dialogue. */

/* NULL unless the entity is a portal. */
const portal_definition *entity_portal(const game *g, const entity *e);
refusal travel_check(const game *g, const player *p, tile to);
void travel(game *g, player *p, tile to, bool quiet);

/* responses.c: what a response of a dialogue gives, takes and does. */

/* Whether it does any of that, or can be chosen only once. */
bool response_has_actions(const dialogue_response *response);
refusal response_check(const game *g, const player *p, const dialogue_response *response);
void response_apply(game *g, player *p, const dialogue_response *response);

/* trade.c */

/* NULL unless the request to trade that `p` has in that place of its list still stands. */
const player *trade_requester(const player *p, size_t place);
/* What a side offered earlier in the trade, and no longer does. */
item_pile trade_withdrawn(const trade *t, int side);
/* Whether it is in a state to trade with anyone. */
refusal trade_check_ready(const player *p);
/* For the player's window: each acts on both sides. */
void trade_close(game *g, player *p, close_reason why);
void trade_review(game *g, player *p);
void trade_reload(player *p);
void trades_free(game *g);

/* What a player's window shows: NULL unless it is of that kind. The bank is in its character. */
const dialogue_node *player_dialogue(const player *p);
const shop_definition *player_shop(const player *p);
/* How many of a ware of that shop are left, or STOCK_UNLIMITED. */
int32_t player_shop_stock(const player *p, uint32_t ware);
/* Closes any other first. */
void window_open(game *g, player *p, player_window window);
/* Does nothing if none is open. */
void window_close(game *g, player *p, close_reason why);
/* Closes a window whose target has gone or is too far away. */
void window_review(game *g, player *p);
/* Closes a window that a new content version may no longer offer. */
void window_reload(game *g, player *p);

COMMAND_HANDLERS(eat);
COMMAND_HANDLERS(drink);
COMMAND_HANDLERS(bury);
COMMAND_HANDLERS(interact);
COMMAND_HANDLERS(choose);
COMMAND_HANDLERS(close_window);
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
COMMAND_HANDLERS(trade);
COMMAND_HANDLERS(set_offer);
COMMAND_HANDLERS(accept_trade);
COMMAND_HANDLERS(decline_trade);
