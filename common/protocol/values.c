#include "protocol/values.h"

void tile_write(buffer *out, uint32_t field, tile t)
{
    wire_commit(out, tile_put(buffer_reserve(out, (size_t)3 * WIRE_FIELD_MAX), field, t));
}

void error_write(buffer *out, uint32_t field, const char *code, const char *message)
{
    size_t mark = wire_open(out, field);
    wire_text(out, 1, code);
    wire_text(out, 2, message);
    wire_close(out, mark);
}

void stacks_write(buffer *out, uint32_t field, const symbols *names, const item_amount *items, size_t count)
{
    uint8_t *at = buffer_reserve(out, count * STACK_BYTES_MAX);
    for (size_t i = 0; i < count; i++) {
        if (items[i].quantity <= 0)
            continue;
        uint8_t *body = wire_put_open(at, field);
        at = symbol_put(body, 1, names, items[i].item);
        at = wire_put_close(body, wire_put_uint(at, 2, (uint32_t)items[i].quantity));
    }
    wire_commit(out, at);
}

/* SlotStack and WornStack differ only in the number of their first slot. */
static void numbered_stacks_write(buffer *out, uint32_t field, const symbols *names, const item_amount *slots,
                                  size_t count, uint32_t first_slot)
{
    uint8_t *at = buffer_reserve(out, count * STACK_BYTES_MAX);
    for (size_t i = 0; i < count; i++) {
        if (slots[i].quantity <= 0)
            continue;
        uint8_t *body = wire_put_open(at, field);
        at = wire_put_uint(body, 1, first_slot + i);
        at = symbol_put(at, 2, names, slots[i].item);
        at = wire_put_close(body, wire_put_uint_always(at, 3, (uint32_t)slots[i].quantity));
    }
    wire_commit(out, at);
}

void slot_stacks_write(buffer *out, uint32_t field, const symbols *names, const item_amount *slots,
                       size_t count)
{
    numbered_stacks_write(out, field, names, slots, count, 0);
}

void worn_stacks_write(buffer *out, uint32_t field, const symbols *names, const item_amount worn[SLOT_COUNT])
{
    numbered_stacks_write(out, field, names, worn, SLOT_COUNT, PB__WORN_SLOT__WORN_SLOT_WEAPON);
}
