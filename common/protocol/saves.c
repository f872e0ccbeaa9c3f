#include "protocol/saves.h"

#include "protocol/effects.h"
#include "protocol/values.h"
#include "tickstone/bus/v1/store.fields.h"
#include "tickstone/v1/admin.fields.h"

#include <inttypes.h>
#include <stdio.h>

/* A gravestone's id is "gravestone_WORLD_KEY", since keys are unique only within a world. */
enum {
    GRAVESTONE_ID_BYTES = 48
};

static void item_list_write(buffer *out, uint32_t field, const symbols *names, const item_list *list)
{
    size_t mark = wire_open(out, field);
    stacks_write(out, STACKS_ITEMS, names, list->items, list->count);
    wire_close(out, mark);
}

static void progress_write(buffer *out, const symbols *names, const character *ch)
{
    size_t mark = wire_open(out, CHARACTER_PROGRESS);
    vector_each (id, &ch->chosen_once)
        symbol_write(out, PROGRESS_CHOSEN_ONCE, names, *id);
    wire_uint(out, PROGRESS_HAD_WAY_HOME, ch->had_way_home);
    wire_close(out, mark);
}

void character_write(buffer *out, uint32_t field, const symbols *names, const character_save *save,
                     const buffer *receipts)
{
    const character *ch = &save->player->character;
    size_t mark = wire_open_long(out, field);
    uint8_t *at = buffer_reserve(out, (size_t)(12 + SKILL_COUNT) * WIRE_FIELD_MAX);
    at = wire_put_uint(at, CHARACTER_ACCOUNT, save->player->account);
    at = wire_put_sint(wire_put_sint(at, CHARACTER_X, ch->position.x), CHARACTER_Z, ch->position.z);
    at = wire_put_uint(at, CHARACTER_HP, (uint32_t)GREATER(ch->hp, 0));
    at = wire_put_uint(at, CHARACTER_PRAYER, ch->prayer_units);
    uint8_t *list = at = wire_put_open(at, CHARACTER_XP_HUNDREDTHS);
    for (size_t i = 0; i < SKILL_COUNT; i++)
        at = wire_put_varint(at, ch->xp_hundredths[i]);
    at = wire_put_uint(wire_put_close(list, at), CHARACTER_STYLE, style_to_message(ch->style));
    at = wire_put_uint(at, CHARACTER_DEFENSIVE_AUTOCAST, ch->defensive_autocast);
    at = wire_put_uint(at, CHARACTER_RUNNING, ch->running);
    at = wire_put_uint(at, CHARACTER_AUTO_RETALIATE, ch->auto_retaliate);
    wire_commit(out, wire_put_uint(at, CHARACTER_RELEASE, save->release));
    symbol_write(out, CHARACTER_AUTOCAST, names, ch->autocast);
    slot_stacks_write(out, CHARACTER_INVENTORY, names, ch->inventory, INVENTORY_SLOTS_MAX);
    worn_stacks_write(out, CHARACTER_EQUIPMENT, names, ch->equipment);
    if (save->player->body.affected)
        saved_effects_write(out, CHARACTER_EFFECTS, names, &ch->effects);
    if (save->parts & PART_BANK)
        item_list_write(out, CHARACTER_BANK, names, &ch->bank);
    if (save->parts & PART_CLAIMS)
        item_list_write(out, CHARACTER_CLAIMS, names, &ch->claims);
    if (save->parts & PART_PROGRESS)
        progress_write(out, names, ch);
    if (receipts) {
        size_t inner = wire_open(out, CHARACTER_RECEIPTS);
        wire_bytes(out, RECEIPTS_PACKED, receipts->data, receipts->size);
        wire_close(out, inner);
    }
    wire_close_long(out, mark);
}

void death_lock_change_write(buffer *out, uint32_t field, const symbols *names, uint32_t world,
                             const player *p)
{
    size_t mark = wire_open(out, field);
    wire_uint(out, DEATH_LOCK_CHANGE_ACCOUNT, p->account);
    if (p->locked) {
        const death_lock *lock = p->lock;
        char gravestone[GRAVESTONE_ID_BYTES] = "";
        if (lock->grave_key)
            snprintf(gravestone, sizeof gravestone, "gravestone_%u_%" PRIu64, world, lock->grave_key);
        size_t inner = wire_open(out, DEATH_LOCK_CHANGE_LOCK);
        wire_text(out, DEATH_LOCK_PLAYER, p->name);
        wire_text(out, DEATH_LOCK_GRAVESTONE_ID, gravestone);
        tile_write(out, DEATH_LOCK_POSITION, lock->position);
        wire_text(out, DEATH_LOCK_ZONE_TYPE, death_lock_zone_type(lock));
        stacks_write(out, DEATH_LOCK_ITEMS, names, lock->dropped.items, lock->dropped.count);
        stacks_write(out, DEATH_LOCK_KEPT_ITEMS, names, lock->kept.items, lock->kept.count);
        wire_text(out, DEATH_LOCK_KILLED_BY, lock->killed_by);
        wire_uint(out, DEATH_LOCK_RECOVERED, lock->recovered);
        wire_close(out, inner);
    }
    wire_close(out, mark);
}

void grave_write(buffer *out, uint32_t field, const symbols *names, const grave_record *record)
{
    size_t mark = wire_open(out, field);
    wire_uint(out, GRAVE_KEY, record->key);
    wire_uint(out, GRAVE_ACCOUNT, record->account);
    wire_text(out, GRAVE_NAME, record->name);
    tile_write(out, GRAVE_POSITION, record->position);
    wire_text(out, GRAVE_MESSAGE, record->message);
    wire_uint(out, GRAVE_EXPIRES_TICK, record->expires_tick);
    stacks_write(out, GRAVE_ITEMS, names, record->contents.items, record->contents.count);
    wire_close(out, mark);
}

void ground_item_write(buffer *out, uint32_t field, const symbols *names, const ground_record *record)
{
    size_t mark = wire_open(out, field);
    wire_uint(out, GROUND_ITEM_KEY, record->key);
    if (record->stack.quantity > 0) {
        symbol_write(out, GROUND_ITEM_ITEM, names, record->stack.item);
        wire_uint(out, GROUND_ITEM_QUANTITY, (uint32_t)record->stack.quantity);
        wire_sint(out, GROUND_ITEM_X, record->position.x);
        wire_sint(out, GROUND_ITEM_Z, record->position.z);
        wire_uint(out, GROUND_ITEM_OWNER_ACCOUNT, record->owner.account);
        wire_text(out, GROUND_ITEM_OWNER_NAME, record->owner.name);
        wire_uint(out, GROUND_ITEM_SOURCE_ACCOUNT, record->source);
        wire_uint(out, GROUND_ITEM_PUBLIC_TICK, record->public_tick);
        wire_uint(out, GROUND_ITEM_EXPIRES_TICK, record->expires_tick);
    }
    wire_close(out, mark);
}

void spawn_wait_write(buffer *out, uint32_t field, const symbols *names, const spawn_wait *wait)
{
    size_t mark = wire_open(out, field);
    symbol_write(out, SPAWN_WAIT_ITEM, names, wait->item);
    wire_sint(out, SPAWN_WAIT_X, wait->at.x);
    wire_sint(out, SPAWN_WAIT_Z, wait->at.z);
    wire_uint(out, SPAWN_WAIT_RETURNS_TICK, wait->returns_tick);
    wire_close(out, mark);
}

void ledger_entry_write(buffer *out, uint32_t field, const symbols *names, const ledger_entry *entry)
{
    size_t mark = wire_open(out, field);
    symbol_write(out, LEDGER_ENTRY_ITEM, names, entry->item);
    wire_text(out, LEDGER_ENTRY_REASON, ledger_reason_names[entry->reason]);
    wire_uint(out, LEDGER_ENTRY_CREATED, entry->created);
    wire_uint(out, LEDGER_ENTRY_DESTROYED, entry->destroyed);
    wire_close(out, mark);
}

void item_move_write(buffer *out, uint32_t field, const symbols *names, const item_move *move)
{
    size_t mark = wire_open(out, field);
    wire_uint(out, MOVED_ITEM_ACCOUNT, move->account);
    wire_uint(out, MOVED_ITEM_OTHER_ACCOUNT, move->other);
    symbol_write(out, MOVED_ITEM_ITEM, names, move->item);
    wire_uint(out, MOVED_ITEM_QUANTITY, (uint64_t)move->quantity);
    wire_text(out, MOVED_ITEM_REASON, move_reason_names[move->reason]);
    wire_text(out, MOVED_ITEM_FROM, item_holder_names[move->from]);
    wire_text(out, MOVED_ITEM_TO, item_holder_names[move->to]);
    wire_sint(out, MOVED_ITEM_X, move->at.x);
    wire_sint(out, MOVED_ITEM_Z, move->at.z);
    wire_uint(out, MOVED_ITEM_KEY, move->key);
    wire_close(out, mark);
}

static bool read_amount(symbols *names, const char *item, uint32_t quantity, item_amount *out, problem *why)
{
    if (quantity == 0 || quantity > INT32_MAX)
        return problem_set(why, "a stack of \"%s\" has the quantity %u", item, quantity);
    *out = (item_amount){symbols_add(names, item), (int32_t)quantity};
    return out->item != SYMBOL_NONE || problem_set(why, "\"%s\" cannot be an item's id", item);
}

static bool read_slot(symbols *names, const char *item, uint32_t quantity, item_amount *slots, uint32_t slot,
                      uint32_t slot_count, problem *why)
{
    if (slot >= slot_count || slots[slot].quantity)
        return problem_set(why, "\"%s\" is in a slot that does not exist or is taken", item);
    return read_amount(names, item, quantity, &slots[slot], why);
}

static bool read_list(symbols *names, const Bus__Stacks *stacks, item_list *out, problem *why)
{
    for (size_t i = 0; stacks && i < stacks->n_items; i++)
        if (!read_amount(names, stacks->items[i]->item, stacks->items[i]->quantity, vector_push(out), why))
            return false;
    return true;
}

static bool read_pile(symbols *names, Pb__Stack *const *stacks, size_t count, item_pile *out, problem *why)
{
    if (count > HELD_SLOTS_MAX)
        return problem_set(why, "%zu stacks are more than a player can hold", count);
    for (out->count = 0; out->count < count; out->count++) {
        const Pb__Stack *stack = stacks[out->count];
        if (!read_amount(names, stack->item, stack->quantity, &out->items[out->count], why))
            return false;
    }
    return true;
}

static bool read_progress(symbols *names, const Bus__Progress *progress, character *out, problem *why)
{
    out->had_way_home = progress && progress->had_way_home;
    for (size_t i = 0; progress && i < progress->n_chosen_once; i++) {
        symbol id = symbols_add(names, progress->chosen_once[i]);
        if (id == SYMBOL_NONE)
            return problem_set(why, "\"%s\" cannot be the id of a response", progress->chosen_once[i]);
        *vector_push(&out->chosen_once) = id;
    }
    return true;
}

static tile read_tile(const Pb__Tile *message)
{
    return message ? tile_clamped(message->x, message->z) : (tile){0, 0};
}

bool character_from_message(symbols *names, const Bus__Character *message, character *out, problem *why)
{
    combat_style style = style_from_message(message->style);
    *out = (character){.position = tile_clamped(message->x, message->z),
                       .hp = (int32_t)LESSER(message->hp, INT32_MAX),
                       .prayer_units = message->prayer,
                       .style = style < STYLE_AUTOCAST ? style : STYLE_ACCURATE,
                       .autocast = symbols_find(names, message->autocast),
                       .defensive_autocast = message->defensive_autocast,
                       .running = message->running,
                       .auto_retaliate = message->auto_retaliate,
                       .effects = saved_effects_read(names, message->effects)};
    for (size_t i = 0; i < LESSER(message->n_xp_hundredths, SKILL_COUNT); i++)
        out->xp_hundredths[i] = message->xp_hundredths[i];
    for (size_t i = 0; i < message->n_inventory; i++) {
        const Pb__SlotStack *s = message->inventory[i];
        if (!read_slot(names, s->item, s->quantity, out->inventory, s->slot, INVENTORY_SLOTS_MAX, why))
            return false;
    }
    for (size_t i = 0; i < message->n_equipment; i++) {
        const Pb__WornStack *s = message->equipment[i];
        if (!read_slot(names, s->item, s->quantity, out->equipment, worn_slot_from_message(s->slot),
                       SLOT_COUNT, why))
            return false;
    }
    return read_progress(names, message->progress, out, why) &&
           read_list(names, message->bank, &out->bank, why) &&
           read_list(names, message->claims, &out->claims, why);
}

bool death_lock_from_message(symbols *names, const Pb__DeathLock *message, death_lock *out, problem *why)
{
    const char *key = strrchr(message->gravestone_id, '_');
    *out = (death_lock){.grave_key = key ? strtoull(key + 1, NULL, 10) : 0,
                        .position = read_tile(message->position),
                        .in_wilderness = strcmp(message->zone_type, "wilderness") == 0,
                        .recovered = message->recovered};
    text_clean_killer_name(out->killed_by, message->killed_by);
    return read_pile(names, message->items, message->n_items, &out->dropped, why) &&
           read_pile(names, message->kept_items, message->n_kept_items, &out->kept, why);
}

bool grave_from_message(symbols *names, const Bus__Grave *message, grave_record *out, problem *why)
{
    *out = (grave_record){.key = message->key,
                          .account = message->account,
                          .position = read_tile(message->position),
                          .expires_tick = message->expires_tick};
    text_copy(out->name, sizeof out->name, message->name);
    text_copy(out->message, sizeof out->message, message->message);
    return read_pile(names, message->items, message->n_items, &out->contents, why);
}

bool ground_item_from_message(symbols *names, const Bus__GroundItem *message, ground_record *out,
                              problem *why)
{
    *out = (ground_record){.key = message->key,
                           .position = tile_clamped(message->x, message->z),
                           .owner.account = message->owner_account,
                           .source = message->source_account,
                           .public_tick = message->public_tick,
                           .expires_tick = message->expires_tick};
    text_copy(out->owner.name, sizeof out->owner.name, message->owner_name);
    return read_amount(names, message->item, message->quantity, &out->stack, why);
}
