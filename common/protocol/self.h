/* A player's own state, as the protocol's Self. A player who is away in a duel is shown as its fighter.
 */
#pragma once

#include "base/buffer.h"
#include "game/game.h"
#include "protocol/change.h"
#include "tickstone/v1/update.pb-c.h"

/* In the order of the protocol's SelfPart. A field that has been released cannot become a part, since that
 * release's clients would neither splice nor keep it. */
typedef enum {
    SELF_PART_INVENTORY,
    SELF_PART_EQUIPMENT,
    SELF_PART_SKILLS,
    SELF_PART_SESSION,
    SELF_PART_CLAIMS,
    SELF_PART_STANCE,
    SELF_PART_LEGAL,
    SELF_PART_COUNT
} self_part;

enum {
    SELF_ALL_PARTS = (1 << SELF_PART_COUNT) - 1
};

/* The bytes of the parts that seldom change. A zeroed cache is empty, and the first refresh fills it. */
typedef struct {
    buffer bytes;
    uint32_t ends[SELF_PART_COUNT];
    legal_memo legal;
    bool filled, away;
    bool finds_splices;                   /* set it before a refresh, for shorter changes */
    list_splice splices[SELF_PART_COUNT]; /* of the parts that the last refresh changed */
} self_cache;

/* Call after each step, with the player's PART_* of that step. Gives 1 << self_part for each that changed. */
uint32_t self_refresh(self_cache *cache, const player *p, uint32_t changed_parts, buffer *scratch);
void self_cache_free(self_cache *cache);

/* Appends a Self as `field` of the message that is being written. Parts not in `parts` are listed as
 * unchanged. */
void self_write(buffer *out, uint32_t field, const player *p, const self_cache *cache, uint32_t parts);
/* The same as a change, or nothing if there is none. `parts` have changed since the last call, and `last`
 * keeps all else from that call. With an empty `last` and all parts, this is the whole Self. */
void self_write_change(buffer *out, uint32_t field, const player *p, const self_cache *cache, uint32_t parts,
                       buffer *last, buffer *scratch);
/* A whole Self, for a side of a fight that has no world. */
void self_write_fighter(buffer *out, uint32_t field, const fight *f, int side);
/* The whole Self as a struct that lives in `memory`. */
Pb__Self *self_to_message(const player *p, region *memory);
