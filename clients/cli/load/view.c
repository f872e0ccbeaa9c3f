#include "clients/cli/load/view.h"

#include "protocol/wire.h"
#include "tickstone/v1/command.fields.h"
#include "tickstone/v1/common.fields.h"
#include "tickstone/v1/event.fields.h"
#include "tickstone/v1/update.fields.h"
#include "tickstone/v1/update.pb-c.h"

#include <stdio.h>

const char *const SUPPLY_IDS[SUPPLY_COUNT] = {
    [SUPPLY_SWORD] = "bronze_sword", [SUPPLY_BOW] = "shortbow",         [SUPPLY_ARROWS] = "bronze_arrow",
    [SUPPLY_AIR_RUNES] = "air_rune", [SUPPLY_MIND_RUNES] = "mind_rune", [SUPPLY_FOOD] = "shrimp",
    [SUPPLY_BONES] = "bones",
};

enum {
    FIELDS_KEPT = 32,
    RUN_TILES = 2
};

/* The last value of each field of a message. */
typedef struct {
    uint32_t present;
    wire_field values[FIELDS_KEPT];
} fields;

static void read_fields(const wire_field *message, fields *out)
{
    wire_reader reader = wire_read(message->bytes, message->size);
    wire_field field;
    out->present = 0;
    while (wire_next(&reader, &field)) {
        if (field.number < FIELDS_KEPT) {
            out->values[field.number] = field;
            out->present |= 1u << field.number;
        }
    }
}

static const wire_field *field_at(const fields *f, unsigned number)
{
    static const wire_field ABSENT = {.bytes = (const uint8_t *)""};
    return f->present >> number & 1 ? &f->values[number] : &ABSENT;
}

static uint32_t number_at(const fields *f, unsigned number)
{
    return (uint32_t)field_at(f, number)->value;
}

static bool text_is(const fields *f, unsigned number, const char *text)
{
    const wire_field *field = field_at(f, number);
    return field->size > 0 && field->size == strlen(text) && memcmp(field->bytes, text, field->size) == 0;
}

static const wire_field *inner_field(const wire_field *message, unsigned number, fields *space)
{
    read_fields(message, space);
    return field_at(space, number);
}

/* Calls `each` for a list of numbers, packed or not. */
static void for_numbers(const wire_field *field, void (*each)(void *, uint32_t), void *context)
{
    wire_reader packed = wire_read(field->bytes, field->size);
    uint64_t value = field->value;
    if (field->type != WIRE_BYTES)
        each(context, (uint32_t)value);
    while (field->type == WIRE_BYTES && wire_next_varint(&packed, &value))
        each(context, (uint32_t)value);
}

static sighted *find_entity(view *v, uint32_t id)
{
    vector_each (e, &v->entities)
        if (e->id == id)
            return e;
    return NULL;
}

static void remove_entity(void *context, uint32_t id)
{
    view *v = context;
    sighted *e = find_entity(v, id);
    if (e)
        vector_remove_swap(&v->entities, e - v->entities.items);
}

static void put_entity(view *v, const wire_field *message)
{
    fields f;
    read_fields(message, &f);
    uint32_t id = number_at(&f, ENTITY_ID), kind = number_at(&f, ENTITY_KIND);
    sighted *e = find_entity(v, id);
    bool is_other_player = kind == PB__KIND__KIND_PLAYER && id != v->id;
    *(e ? e : vector_push(&v->entities)) = (sighted){
        .id = id,
        .x = wire_to_sint(number_at(&f, ENTITY_X)),
        .z = wire_to_sint(number_at(&f, ENTITY_Z)),
        .kind = (uint8_t)kind,
        .is_mine = text_is(&f, kind == PB__KIND__KIND_GRAVE ? ENTITY_NAME : ENTITY_OWNER, v->name),
        .is_prey =
            !number_at(&f, ENTITY_DEAD) && (is_other_player || text_is(&f, ENTITY_CONTENT_ID, v->prey)),
        .is_busy = number_at(&f, ENTITY_TARGET) != 0,
    };
}

static uint32_t add_stack(const wire_field *message, unsigned item_field, unsigned quantity_field,
                          uint32_t totals[SUPPLY_COUNT])
{
    fields f;
    read_fields(message, &f);
    for (supply s = 0; s < SUPPLY_COUNT; s++)
        if (text_is(&f, item_field, SUPPLY_IDS[s]))
            totals[s] += number_at(&f, quantity_field);
    return number_at(&f, quantity_field);
}

static void set_bit(void *context, uint32_t index)
{
    *(uint32_t *)context |= 1u << index % 32;
}

static void read_holdings(view *v, const wire_field *self)
{
    uint32_t carried[SUPPLY_COUNT] = {0}, worn[SUPPLY_COUNT] = {0}, used_slots = 0, unchanged = 0;
    uint64_t total = 0;
    wire_reader reader = wire_read(self->bytes, self->size);
    wire_field field;
    fields stance;
    while (wire_next(&reader, &field)) {
        if (field.number == SELF_INVENTORY) {
            total += add_stack(&field, SLOT_STACK_ITEM, SLOT_STACK_QUANTITY, carried);
            used_slots++;
        } else if (field.number == SELF_EQUIPMENT) {
            add_stack(&field, WORN_STACK_ITEM, WORN_STACK_QUANTITY, worn);
        } else if (field.number == SELF_UNCHANGED) {
            for_numbers(&field, set_bit, &unchanged);
        } else if (field.number == SELF_STANCE) {
            v->casting = inner_field(&field, STANCE_AUTOCAST, &stance)->size > 0;
        }
    }
    if (!(unchanged >> PB__SELF_PART__SELF_PART_INVENTORY & 1)) {
        memcpy(v->carried, carried, sizeof(carried));
        v->used_slots = used_slots;
        v->carried_total = total;
    }
    if (!(unchanged >> PB__SELF_PART__SELF_PART_EQUIPMENT & 1))
        memcpy(v->worn, worn, sizeof(worn));
}

static void read_self(view *v, const wire_field *self, uint64_t deeds[DEED_COUNT])
{
    fields f, target;
    read_fields(self, &f);
    int32_t x = wire_to_sint(number_at(&f, SELF_X)), z = wire_to_sint(number_at(&f, SELF_Z));
    uint64_t moved = (uint64_t)GREATER(llabs((int64_t)x - v->x), llabs((int64_t)z - v->z));
    deeds[DEED_STEPS] += moved <= RUN_TILES ? moved : 0;
    v->id = number_at(&f, SELF_ID);
    v->x = x;
    v->z = z;
    v->hp = number_at(&f, SELF_HP);
    v->max_hp = number_at(&f, SELF_MAX_HP);
    v->dead = number_at(&f, SELF_DEAD);
    v->ticks_until_eat = number_at(&f, SELF_TICKS_UNTIL_EAT);
    v->moving = number_at(&f, SELF_MOVING);
    v->area_type = number_at(&f, SELF_AREA_TYPE);
    v->attacking = inner_field(field_at(&f, SELF_TARGET), TARGET_ATTACKING, &target)->value;
    read_holdings(v, self);
}

static void count_event(const view *v, const wire_field *event, uint64_t deeds[DEED_COUNT])
{
    static const struct {
        uint32_t kind, subject;
        deed deed;
    } COUNTED[] = {{EVENT_ATTACK, ATTACK_MADE_ATTACKER_ID, DEED_MELEE},
                   {EVENT_KILL, KILL_ATTACKER_ID, DEED_KILLS},
                   {EVENT_ATE, ATE_ENTITY_ID, DEED_MEALS},
                   {EVENT_ENTITY_DEATH, ENTITY_DEATH_ENTITY_ID, DEED_DEATHS},
                   {EVENT_CHAT, CHAT_SAID_ENTITY_ID, DEED_CHATS}};
    fields kinds, f;
    read_fields(event, &kinds);
    for (size_t i = 0; i < COUNT_OF(COUNTED); i++) {
        if (!(kinds.present >> COUNTED[i].kind & 1) ||
            inner_field(field_at(&kinds, COUNTED[i].kind), COUNTED[i].subject, &f)->value != v->id)
            continue;
        uint32_t type = COUNTED[i].deed == DEED_MELEE ? number_at(&f, ATTACK_MADE_ATTACK_TYPE) : 0;
        deeds[type == PB__ATTACK_TYPE__ATTACK_TYPE_RANGED  ? DEED_RANGED
              : type == PB__ATTACK_TYPE__ATTACK_TYPE_MAGIC ? DEED_MAGIC
                                                           : COUNTED[i].deed]++;
    }
}

static void read_news(const fields *update, news *out)
{
    *out = (news){.epoch = number_at(update, UPDATE_EPOCH),
                  .tick = number_at(update, UPDATE_TICK),
                  .tick_ms = number_at(update, UPDATE_TICK_MS),
                  .snapshot = number_at(update, UPDATE_SNAPSHOT),
                  .has_self = update->present >> UPDATE_SELF & 1};
    memcpy(&out->started_at_ms, &field_at(update, UPDATE_STARTED_AT_MS)->value, sizeof(double));
    fields error;
    const wire_field *code = inner_field(field_at(update, UPDATE_ERROR), ERROR_CODE, &error);
    const wire_field *message = field_at(&error, ERROR_MESSAGE);
    if (code->size > 0)
        snprintf(out->error, sizeof(out->error), "%.*s: %.*s", (int)code->size, code->bytes,
                 (int)message->size, message->bytes);
}

bool view_apply(view *v, const uint8_t *bytes, size_t size, news *out, uint64_t deeds[DEED_COUNT])
{
    fields update, result;
    read_fields(&(wire_field){.bytes = bytes, .size = size}, &update);
    read_news(&update, out);
    if (out->snapshot)
        vector_clear(&v->entities);
    if (out->has_self)
        read_self(v, field_at(&update, UPDATE_SELF), deeds);
    /* Removals come first, wherever they lie among the joined parts. */
    wire_reader reader = wire_read(bytes, size);
    wire_field field;
    while (update.present >> UPDATE_REMOVED & 1 && wire_next(&reader, &field))
        if (field.number == UPDATE_REMOVED)
            for_numbers(&field, remove_entity, v);
    reader = wire_read(bytes, size);
    while (wire_next(&reader, &field)) {
        if (field.number == UPDATE_ENTITIES)
            put_entity(v, &field);
        else if (field.number == UPDATE_EVENTS)
            count_event(v, &field, deeds);
        else if (field.number == UPDATE_RESULTS)
            deeds[DEED_REFUSALS] += !inner_field(&field, COMMAND_RESULT_OK, &result)->value;
    }
    return !reader.malformed;
}
