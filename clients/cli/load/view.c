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
    uint32_t known; /* of an entity or `self`: the fields that it speaks for, be they present or not */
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

static void set_bit(void *context, uint32_t index)
{
    *(uint32_t *)context |= index < FIELDS_KEPT ? 1u << index : 0;
}

static void read_whole(const wire_field *message, fields *out)
{
    read_fields(message, out);
    out->known = UINT32_MAX;
}

/* After read_fields(). */
static void read_cleared(const wire_field *message, unsigned cleared_number, fields *out)
{
    out->known = out->present;
    if (cleared_number < FIELDS_KEPT && !(out->present >> cleared_number & 1))
        return;
    wire_reader reader = wire_read(message->bytes, message->size);
    for (wire_field field; wire_next(&reader, &field);)
        if (field.number == cleared_number)
            for_numbers(&field, set_bit, &out->known);
}

static bool is_known(const fields *f, unsigned number)
{
    return f->known >> number & 1;
}

static uint32_t number_or(const fields *f, unsigned number, uint32_t before)
{
    return is_known(f, number) ? number_at(f, number) : before;
}

static int32_t signed_or(const fields *f, unsigned number, int32_t before)
{
    return is_known(f, number) ? wire_to_sint(number_at(f, number)) : before;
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

static void merge_entity(const view *v, const fields *f, sighted *e)
{
    e->id = number_at(f, ENTITY_ID);
    e->kind = (uint8_t)number_or(f, ENTITY_KIND, e->kind);
    e->attack_type = (uint8_t)number_or(f, ENTITY_ATTACK_TYPE, e->attack_type);
    e->x = signed_or(f, ENTITY_X, e->x);
    e->z = signed_or(f, ENTITY_Z, e->z);
    e->is_dead = number_or(f, ENTITY_DEAD, e->is_dead);
    e->is_busy = number_or(f, ENTITY_TARGET, e->is_busy);
    unsigned owner = e->kind == PB__KIND__KIND_GRAVE ? ENTITY_NAME : ENTITY_OWNER;
    if (is_known(f, owner))
        e->is_mine = text_is(f, owner, v->name);
    if (is_known(f, ENTITY_CONTENT_ID))
        e->is_prey =
            e->kind == PB__KIND__KIND_PLAYER ? e->id != v->id : text_is(f, ENTITY_CONTENT_ID, v->prey);
}

/* False for a change of an entity that is not in view. */
static bool put_entity(view *v, const wire_field *message)
{
    fields f;
    read_whole(message, &f);
    sighted *e = find_entity(v, number_at(&f, ENTITY_ID));
    if (!number_at(&f, ENTITY_KIND)) {
        if (!e)
            return false;
        read_cleared(message, ENTITY_CLEARED, &f);
    }
    merge_entity(v, &f, e ? e : vector_push(&v->entities));
    return true;
}

/* What a Self says of its inventory or its equipment: `added` takes the place of `count` items from `start`.
 */
typedef struct {
    uint32_t start, count;
    stack_list added;
} stacks_change;

static void begin_stacks_change(stacks_change *change, bool replaces_all)
{
    change->start = change->added.count = 0;
    change->count = replaces_all ? UINT32_MAX : 0;
}

static void add_stack(const wire_field *message, unsigned item_field, unsigned quantity_field, stack_list *to)
{
    fields f;
    read_fields(message, &f);
    supply s = 0;
    while (s < SUPPLY_COUNT && !text_is(&f, item_field, SUPPLY_IDS[s]))
        s++;
    if (to->count == COUNT_OF(to->items))
        return;
    to->items[to->count].supply = s;
    to->items[to->count++].quantity = number_at(&f, quantity_field);
}

/* Gives the quantity of all the items together. */
static uint64_t change_stacks(stack_list *list, const stacks_change *change, uint32_t totals[SUPPLY_COUNT])
{
    uint32_t start = LESSER(change->start, list->count);
    uint32_t end = start + LESSER(change->count, list->count - start);
    uint32_t added =
        LESSER(change->added.count, (uint32_t)COUNT_OF(list->items) - (list->count - (end - start)));
    memmove(list->items + start + added, list->items + end, (list->count - end) * sizeof(*list->items));
    memcpy(list->items + start, change->added.items, added * sizeof(*list->items));
    list->count = list->count - (end - start) + added;

    uint64_t total = 0;
    memset(totals, 0, SUPPLY_COUNT * sizeof(*totals));
    for (uint32_t i = 0; i < list->count; i++) {
        total += list->items[i].quantity;
        if (list->items[i].supply < SUPPLY_COUNT)
            totals[list->items[i].supply] += list->items[i].quantity;
    }
    return total;
}

static void read_splice(const wire_field *message, stacks_change *inventory, stacks_change *equipment)
{
    fields f;
    read_fields(message, &f);
    uint32_t part = number_at(&f, SPLICE_PART);
    if (part != PB__SELF_PART__SELF_PART_INVENTORY && part != PB__SELF_PART__SELF_PART_EQUIPMENT)
        return;
    stacks_change *change = part == PB__SELF_PART__SELF_PART_INVENTORY ? inventory : equipment;
    change->start = number_at(&f, SPLICE_START);
    change->count = number_at(&f, SPLICE_COUNT);
}

static void read_holdings(view *v, const wire_field *self, const fields *f)
{
    stacks_change inventory, equipment;
    begin_stacks_change(&inventory, is_known(f, SELF_INVENTORY));
    begin_stacks_change(&equipment, is_known(f, SELF_EQUIPMENT));
    uint32_t unchanged = 0;
    wire_reader reader = wire_read(self->bytes, self->size);
    wire_field field;
    fields stance;
    while (wire_next(&reader, &field)) {
        if (field.number == SELF_INVENTORY)
            add_stack(&field, SLOT_STACK_ITEM, SLOT_STACK_QUANTITY, &inventory.added);
        else if (field.number == SELF_EQUIPMENT)
            add_stack(&field, WORN_STACK_ITEM, WORN_STACK_QUANTITY, &equipment.added);
        else if (field.number == SELF_SPLICES)
            read_splice(&field, &inventory, &equipment);
        else if (field.number == SELF_UNCHANGED)
            for_numbers(&field, set_bit, &unchanged);
        else if (field.number == SELF_STANCE)
            v->casting = inner_field(&field, STANCE_AUTOCAST, &stance)->size > 0;
    }
    if ((inventory.count || inventory.added.count) && !(unchanged >> PB__SELF_PART__SELF_PART_INVENTORY & 1))
        v->carried_total = change_stacks(&v->inventory, &inventory, v->carried);
    if ((equipment.count || equipment.added.count) && !(unchanged >> PB__SELF_PART__SELF_PART_EQUIPMENT & 1))
        change_stacks(&v->equipment, &equipment, v->worn);
}

static void merge_self(view *v, const wire_field *self, const fields *f, uint64_t deeds[DEED_COUNT])
{
    int32_t x = signed_or(f, SELF_X, v->x), z = signed_or(f, SELF_Z, v->z);
    uint64_t moved = (uint64_t)GREATER(llabs((int64_t)x - v->x), llabs((int64_t)z - v->z));
    deeds[DEED_STEPS] += moved <= RUN_TILES ? moved : 0;
    v->id = number_or(f, SELF_ID, v->id);
    v->x = x;
    v->z = z;
    v->hp = number_or(f, SELF_HP, v->hp);
    v->max_hp = number_or(f, SELF_MAX_HP, v->max_hp);
    v->dead = number_or(f, SELF_DEAD, v->dead);
    v->ticks_until_eat = number_or(f, SELF_TICKS_UNTIL_EAT, v->ticks_until_eat);
    v->moving = number_or(f, SELF_MOVING, v->moving);
    v->area_type = number_or(f, SELF_AREA_TYPE, v->area_type);
    fields target;
    if (is_known(f, SELF_TARGET))
        v->attacking = inner_field(field_at(f, SELF_TARGET), TARGET_ATTACKING, &target)->value;
    read_holdings(v, self, f);
}

static void read_self(view *v, const fields *update, uint64_t deeds[DEED_COUNT])
{
    fields f;
    if (update->present >> UPDATE_SELF & 1) {
        read_whole(field_at(update, UPDATE_SELF), &f);
        merge_self(v, field_at(update, UPDATE_SELF), &f, deeds);
    } else if (update->present >> UPDATE_SELF_CHANGE & 1) {
        read_fields(field_at(update, UPDATE_SELF_CHANGE), &f);
        read_cleared(field_at(update, UPDATE_SELF_CHANGE), SELF_CLEARED, &f);
        merge_self(v, field_at(update, UPDATE_SELF_CHANGE), &f, deeds);
    }
}

static deed deed_of_attack(uint32_t type)
{
    return type == PB__ATTACK_TYPE__ATTACK_TYPE_RANGED  ? DEED_RANGED
           : type == PB__ATTACK_TYPE__ATTACK_TYPE_MAGIC ? DEED_MAGIC
                                                        : DEED_MELEE;
}

/* A short attack may leave its type to its attacker, whose change may come later in the update. Such an
 * attack is counted in `untyped_attacks`. Short events of these kinds always have their subject. */
static void count_event(const view *v, const wire_field *event, uint64_t deeds[DEED_COUNT],
                        uint32_t *untyped_attacks)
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
        if (COUNTED[i].kind != EVENT_ATTACK)
            deeds[COUNTED[i].deed]++;
        else if (number_at(&f, ATTACK_MADE_ATTACK_TYPE))
            deeds[deed_of_attack(number_at(&f, ATTACK_MADE_ATTACK_TYPE))]++;
        else
            ++*untyped_attacks;
    }
}

static void read_news(const fields *update, news *out)
{
    *out = (news){.epoch = number_at(update, UPDATE_EPOCH),
                  .tick = number_at(update, UPDATE_TICK),
                  .tick_ms = number_at(update, UPDATE_TICK_MS),
                  .snapshot = number_at(update, UPDATE_SNAPSHOT)};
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
    read_self(v, &update, deeds);
    /* Removals come first, wherever they lie among the joined parts. */
    wire_reader reader = wire_read(bytes, size);
    wire_field field;
    while (update.present >> UPDATE_REMOVED & 1 && wire_next(&reader, &field))
        if (field.number == UPDATE_REMOVED)
            for_numbers(&field, remove_entity, v);
    reader = wire_read(bytes, size);
    uint32_t untyped_attacks = 0;
    while (wire_next(&reader, &field)) {
        if (field.number == UPDATE_ENTITIES && !put_entity(v, &field))
            return false;
        if (field.number == UPDATE_EVENTS)
            count_event(v, &field, deeds, &untyped_attacks);
        else if (field.number == UPDATE_RESULTS)
            deeds[DEED_REFUSALS] += !inner_field(&field, COMMAND_RESULT_OK, &result)->value;
    }
    const sighted *own = untyped_attacks ? find_entity(v, v->id) : NULL;
    if (own)
        deeds[deed_of_attack(own->attack_type)] += untyped_attacks;
    return !reader.malformed;
}
