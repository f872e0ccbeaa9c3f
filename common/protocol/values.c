#include "protocol/values.h"
#include "service/message.h"

void tile_write(buffer *out, uint32_t field, tile t)
{
    wire_commit(out, tile_put(buffer_reserve(out, (size_t)3 * WIRE_FIELD_MAX), field, t));
}

void error_write(buffer *out, uint32_t field, const char *code, const char *message)
{
    size_t mark = wire_open(out, field);
    wire_text(out, ERROR_CODE, code);
    wire_text(out, ERROR_MESSAGE, message);
    wire_close(out, mark);
}

void stacks_write(buffer *out, uint32_t field, const symbols *names, const item_amount *items, size_t count)
{
    uint8_t *at = buffer_reserve(out, count * STACK_BYTES_MAX);
    for (size_t i = 0; i < count; i++) {
        if (items[i].quantity <= 0)
            continue;
        uint8_t *body = wire_put_open(at, field);
        at = symbol_put(body, STACK_ITEM, names, items[i].item);
        at = wire_put_close(body, wire_put_uint(at, STACK_QUANTITY, (uint32_t)items[i].quantity));
    }
    wire_commit(out, at);
}

_Static_assert((int)SLOT_STACK_SLOT == WORN_STACK_SLOT && (int)SLOT_STACK_ITEM == WORN_STACK_ITEM &&
                   (int)SLOT_STACK_QUANTITY == WORN_STACK_QUANTITY,
               "they differ only in the number of their first slot");

static void numbered_stacks_write(buffer *out, uint32_t field, const symbols *names, const item_amount *slots,
                                  size_t count, uint32_t first_slot)
{
    uint8_t *at = buffer_reserve(out, count * STACK_BYTES_MAX);
    for (size_t i = 0; i < count; i++) {
        if (slots[i].quantity <= 0)
            continue;
        uint8_t *body = wire_put_open(at, field);
        at = wire_put_uint(body, SLOT_STACK_SLOT, first_slot + i);
        at = symbol_put(at, SLOT_STACK_ITEM, names, slots[i].item);
        at = wire_put_close(body, wire_put_uint_always(at, SLOT_STACK_QUANTITY, (uint32_t)slots[i].quantity));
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

const char *symbol_to_text(const symbols *names, symbol id, region *memory)
{
    return id < symbols_count(names) ? region_copy_text(memory, symbols_name(names, id)) : "?";
}

Pb__Stack **stacks_to_messages(const symbols *names, item_amounts stacks, region *memory)
{
    Pb__Stack **messages = region_new(memory, stacks.count, sizeof(Pb__Stack *));
    for (uint32_t i = 0; i < stacks.count; i++) {
        messages[i] = message_new(&pb__stack__descriptor, memory);
        messages[i]->item = symbol_to_text(names, stacks.items[i].item, memory);
        messages[i]->quantity = (uint32_t)stacks.items[i].quantity;
    }
    return messages;
}
