/* The small values that many messages share. The protocol's enums are the game's plus one, since 0 is
 * "unset". */
#pragma once

#include "base/region.h"
#include "content/definitions.h"
#include "grid/tile.h"
#include "protocol/wire.h"
#include "tickstone/v1/common.fields.h"
#include "tickstone/v1/common.pb-c.h"

/* The room for one message that has a content id and a few numbers. */
enum {
    STACK_BYTES_MAX = SYMBOL_NAME_MAX + 4 * WIRE_FIELD_MAX
};

/* The protocol has one autocast style, and a flag beside it. */
static inline Pb__Style style_to_message(combat_style style)
{
    return style >= STYLE_AUTOCAST ? PB__STYLE__STYLE_AUTOCAST : (Pb__Style)(style + 1);
}

/* STYLE_COUNT if it is unset or unknown. */
static inline combat_style style_from_message(Pb__Style style)
{
    return (uint32_t)style - 1 <= STYLE_AUTOCAST ? (combat_style)(style - 1) : STYLE_COUNT;
}

/* SLOT_NONE if it is unset or unknown. */
static inline worn_slot worn_slot_from_message(Pb__WornSlot slot)
{
    return (uint32_t)slot - 1 < SLOT_COUNT ? (worn_slot)(slot - 1) : SLOT_NONE;
}

static inline Pb__AttackType attack_type_to_message(attack_type type)
{
    return type < ATTACK_TYPE_COUNT ? (Pb__AttackType)(type + 1) : PB__ATTACK_TYPE__ATTACK_TYPE_UNSPECIFIED;
}

WIRE_INLINE uint8_t *tile_put(uint8_t *at, uint32_t field, tile t)
{
    uint8_t *body = wire_put_open(at, field);
    return wire_put_close(body, wire_put_sint(wire_put_sint(body, TILE_X, t.x), TILE_Z, t.z));
}

/* A content id as a text field, unless it is SYMBOL_NONE. It needs the room of the longest. */
WIRE_INLINE uint8_t *symbol_put(uint8_t *at, uint32_t field, const symbols *names, symbol id)
{
    if (id == SYMBOL_NONE)
        return at;
    const uint8_t *counted = symbols_counted(names, id);
    size_t size = 1U + counted[0];
    at = wire_put_tag(at, field, WIRE_BYTES);
    memcpy(at, counted, SYMBOL_SHORT_BYTES);
    if (size > SYMBOL_SHORT_BYTES)
        memcpy(at, counted, size);
    return at + size;
}

WIRE_INLINE void symbol_write(buffer *out, uint32_t field, const symbols *names, symbol id)
{
    wire_commit(out, symbol_put(buffer_reserve(out, STACK_BYTES_MAX), field, names, id));
}

/* Each appends messages as `field` of the one that is being written. The last three leave out empty slots. */
void tile_write(buffer *out, uint32_t field, tile t);
void error_write(buffer *out, uint32_t field, const char *code, const char *message);
void stacks_write(buffer *out, uint32_t field, const symbols *names, const item_amount *items, size_t count);
void slot_stacks_write(buffer *out, uint32_t field, const symbols *names, const item_amount *slots,
                       size_t count);
void worn_stacks_write(buffer *out, uint32_t field, const symbols *names, const item_amount worn[SLOT_COUNT]);

/* One message for each stack, in `memory`. An id that is not among `names` is "?". */
Pb__Stack **stacks_to_messages(const symbols *names, item_amounts stacks, region *memory);
const char *symbol_to_text(const symbols *names, symbol id, region *memory);
