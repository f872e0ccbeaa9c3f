#include "protocol/entities.h"

#include "game/duel.h"
#include "game/object.h"
#include "protocol/values.h"
#include "service/message.h"

#include <assert.h>

enum {
    NUMBERS_BYTES_MAX = 16 * WIRE_FIELD_MAX
};

static uint8_t *put_fighter(uint8_t *at, const entity *e)
{
    at = wire_put_uint(at, 7, (uint32_t)GREATER(e->hp, 0));
    at = wire_put_uint(at, 8, (uint32_t)e->max_hp);
    at = wire_put_uint(at, 9, (uint32_t)e->combat_level);
    at = wire_put_uint_always(at, 10, e->emote + 1U);
    at = wire_put_uint(at, 11, e->target);
    at = wire_put_uint(at, 12, e->facing);
    at = wire_put_uint(at, 13, attack_type_to_message(e->profile.type));
    return wire_put_uint(at, 16, e->dead);
}

static void write_player(buffer *out, const player *p)
{
    const content *c = game_content(p->game);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        if (p->character.equipment[slot].quantity > 0)
            symbol_write(out, 14, c->symbols, p->character.equipment[slot].item);
    for (uint32_t left = p->prayers; left; left &= left - 1)
        symbol_write(out, 15, c->symbols, c->prayers.items[__builtin_ctz(left)].id);
}

static void write_ground_item(buffer *out, const ground_record *record)
{
    wire_uint(out, 19, (uint32_t)record->stack.quantity);
    wire_uint(out, 22, record->expires_tick);
    if (record->owner_account) {
        wire_text(out, 23, record->owner_name);
        wire_uint(out, 24, record->public_tick);
    }
}

static void write_fields(buffer *out, const game *g, const entity *e)
{
    const player *owner = as_player(e);
    const player *shown = owner ? duel_avatar(owner) : NULL;
    const char *name = game_entity_name(g, e);
    if (shown)
        e = &shown->body;

    uint8_t *at = wire_put_uint_always(buffer_reserve(out, NUMBERS_BYTES_MAX), 1, e->id);
    at = wire_put_uint_always(at, 2, e->kind + 1U);
    at = wire_put_sint(wire_put_sint(at, 4, e->at.x), 5, e->at.z);
    at = wire_put_uint(at, 17, e->width > 1 ? e->width : 0);
    at = wire_put_uint(at, 18, e->depth > 1 ? e->depth : 0);
    wire_commit(out, e->kind == KIND_PLAYER || e->kind == KIND_NPC ? put_fighter(at, e) : at);
    wire_text(out, 3, name);
    symbol_write(out, 6, game_content(g)->symbols, e->content_id);

    if (shown) {
        write_player(out, shown);
        wire_uint(out, 26, owner->house);
    } else if (e->kind == KIND_GRAVE) {
        const grave_record *record = &as_grave(e)->record;
        wire_uint(out, 20, record->contents.count);
        wire_text(out, 21, record->message);
        wire_uint(out, 22, record->expires_tick);
    } else if (e->kind == KIND_ITEM) {
        write_ground_item(out, &as_ground_item(e)->record);
    } else if (e->kind == KIND_OBJECT) {
        wire_uint(out, 25, object_is_depleted(e));
    }
}

void entity_write(buffer *out, uint32_t field, const game *g, const entity *e)
{
    size_t mark = wire_open(out, field);
    write_fields(out, g, e);
    wire_close(out, mark);
}

Pb__Entity *entity_to_message(const game *g, const entity *e, region *memory)
{
    buffer bytes = {0};
    write_fields(&bytes, g, e);
    Pb__Entity *message = message_unpack(&pb__entity__descriptor, bytes.data, bytes.size, memory, NULL);
    assert(message);
    buffer_free(&bytes);
    return message;
}
