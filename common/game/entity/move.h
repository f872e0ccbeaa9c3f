/* One line of a player's item history: a change of an item's owner or place that the player could dispute.
 * What a player uses up, and its own moves between inventory, gear and bank, are no such change. */
#pragma once

#include "game/entity/character.h"

typedef enum {
    MOVE_DROP,
    MOVE_PICK_UP,
    MOVE_DEATH,
    MOVE_GRAVE, /* taken out of a grave */
    MOVE_EXPIRY,
    MOVE_STAKE,
    MOVE_TRADE,
    MOVE_SHOP,
    MOVE_OPERATOR,
    MOVE_DIALOGUE,
    MOVE_SPAWN, /* taken from a ground spawn */
    MOVE_REASON_COUNT
} move_reason;

/* As seen by the player whose history it is. */
typedef enum {
    HOLDER_WORLD,  /* the item is created or destroyed */
    HOLDER_PLAYER, /* its inventory, gear, bank and claims, and what a death lets it keep */
    HOLDER_OTHER,  /* another player */
    HOLDER_GROUND,
    HOLDER_GRAVE,
    HOLDER_ESCROW,
    HOLDER_COUNT
} item_holder;

extern const char *const move_reason_names[MOVE_REASON_COUNT];
extern const char *const item_holder_names[HOLDER_COUNT];

typedef struct {
    uint32_t account;
    uint32_t other; /* the account of the other player, or 0 */
    move_reason reason;
    item_holder from, to;
    symbol item;
    int64_t quantity;
    tile at;
    uint64_t key; /* of the ground item or the grave, or the id of the duel; else 0 */
} item_move;
