#include "protocol/commands.h"

#include "base/text.h"
#include "protocol/duel_message.h"
#include "protocol/values.h"
#include "service/message.h"

enum {
    FIRST_ACTION = PB__COMMAND__ACTION_MOVE
};

_Static_assert(FIRST_ACTION + COMMAND_SET_PLAN == PB__COMMAND__ACTION_SET_PLAN,
               "commands are in the protocol's order");

static const char *const OPTION_NAMES[OPTION_COUNT + 1] = {"", "talk", "bank", "store", "?"};

typedef struct {
    const content *content;
    region *memory;
    problem *why;
    refusal outcome;
} reading;

static const char *nearest_id(const content *c, const char *name, refusal kind)
{
    text_suggestion nearest = {.wanted = name};
    for (uint32_t id = 1; id < c->meanings.count; id++) {
        const content_meaning *meaning = &c->meanings.items[id];
        if (kind == REFUSAL_UNKNOWN_ITEM    ? meaning->item != NULL
            : kind == REFUSAL_UNKNOWN_SPELL ? meaning->spell != NULL
                                            : meaning->prayer != NULL)
            text_suggest(&nearest, symbols_name(c->symbols, (symbol)id));
    }
    return nearest.best;
}

symbol command_find_id(const content *c, const char *name)
{
    if (!*name)
        return SYMBOL_NONE;
    symbol found = symbols_find(c->symbols, name);
    return found ? found : SYMBOL_UNKNOWN;
}

void command_explain_unknown_id(const content *c, const char *name, refusal kind, problem *why)
{
    const char *nearest = strlen(name) <= SYMBOL_NAME_MAX ? nearest_id(c, name, kind) : NULL;
    if (nearest)
        problem_set(why, "%s Did you mean \"%s\"?", refusal_message(kind), nearest);
    else
        problem_set(why, "%s", refusal_message(kind));
}

static symbol read_id(reading *r, const char *name, refusal if_unknown)
{
    symbol found = command_find_id(r->content, name);
    if (found == SYMBOL_UNKNOWN && r->outcome == ACCEPTED) {
        r->outcome = if_unknown;
        if (r->why)
            command_explain_unknown_id(r->content, name, if_unknown, r->why);
    }
    return found;
}

static void read_stack(reading *r, command *out, const char *item, uint32_t quantity)
{
    out->item = read_id(r, item, REFUSAL_UNKNOWN_ITEM);
    out->quantity = quantity;
}

static void refuse(reading *r, const char *text)
{
    r->outcome = REFUSAL_BAD_COMMAND;
    problem_set(r->why, "%s", text);
}

static item_amounts read_stake(reading *r, const Pb__SetStake *stake)
{
    if (stake->n_items > INVENTORY_SLOTS_MAX) {
        refuse(r, "A stake cannot have more stacks than an inventory.");
        return (item_amounts){0};
    }
    item_amount *items = region_new(r->memory, stake->n_items, sizeof *items);
    for (size_t i = 0; i < stake->n_items; i++) {
        if (stake->items[i]->quantity > INT32_MAX)
            refuse(r, "A stack cannot hold that many.");
        items[i].item = read_id(r, stake->items[i]->item, REFUSAL_UNKNOWN_ITEM);
        items[i].quantity = (int32_t)LESSER(stake->items[i]->quantity, INT32_MAX);
    }
    return (item_amounts){items, (uint32_t)stake->n_items};
}

static interact_option read_option(const char *name)
{
    interact_option option = OPTION_ANY;
    while (option < OPTION_COUNT && strcmp(OPTION_NAMES[option], name) != 0)
        option++;
    return option;
}

static void read_values(reading *r, const Pb__Command *m, command *out)
{
    switch (out->kind) {
    case COMMAND_MOVE:
        out->to = tile_clamped(m->move->x, m->move->z);
        break;
    case COMMAND_ATTACK:
        out->target = m->attack->target;
        break;
    case COMMAND_EAT:
        read_stack(r, out, m->eat->item, 0);
        break;
    case COMMAND_EQUIP:
        read_stack(r, out, m->equip->item, 0);
        break;
    case COMMAND_UNEQUIP:
        read_stack(r, out, m->unequip->item, 0);
        out->slot = worn_slot_from_message(m->unequip->slot);
        break;
    case COMMAND_DROP:
        read_stack(r, out, m->drop->item, m->drop->quantity);
        break;
    case COMMAND_PICK_UP:
        out->target = m->pick_up->target;
        break;
    case COMMAND_LOOT:
        out->target = m->loot->target;
        read_stack(r, out, m->loot->item, m->loot->quantity);
        break;
    case COMMAND_CHAT:
        out->text = region_copy_text(r->memory, m->chat->text);
        break;
    case COMMAND_SET_STYLE:
        out->style = style_from_message(m->set_style->style);
        break;
    case COMMAND_SET_AUTOCAST:
        out->spell = read_id(r, m->set_autocast->spell, REFUSAL_UNKNOWN_SPELL);
        out->defensive = m->set_autocast->defensive;
        break;
    case COMMAND_SET_PRAYER:
        out->prayer = read_id(r, m->set_prayer->prayer, REFUSAL_UNKNOWN_PRAYER);
        out->on = m->set_prayer->on;
        break;
    case COMMAND_SET_RUN:
        out->on = m->set_run->on;
        break;
    case COMMAND_SET_AUTO_RETALIATE:
        out->on = m->set_auto_retaliate->on;
        break;
    case COMMAND_BURY:
        read_stack(r, out, m->bury->item, 0);
        break;
    case COMMAND_SWAP_SLOTS:
        out->slots[0] = m->swap_slots->first;
        out->slots[1] = m->swap_slots->second;
        break;
    case COMMAND_INTERACT:
        out->target = m->interact->target;
        out->option = read_option(m->interact->option);
        break;
    case COMMAND_CHOOSE:
        out->response = m->choose->response;
        break;
    case COMMAND_DEPOSIT:
        read_stack(r, out, m->deposit->item, m->deposit->quantity);
        break;
    case COMMAND_WITHDRAW:
        read_stack(r, out, m->withdraw->item, m->withdraw->quantity);
        break;
    case COMMAND_BUY:
        read_stack(r, out, m->buy->item, m->buy->quantity);
        break;
    case COMMAND_SELL:
        read_stack(r, out, m->sell->item, m->sell->quantity);
        break;
    case COMMAND_JOIN_QUEUE:
        out->wishes.role = command_find_id(r->content, m->join_queue->role);
        out->wishes.kit_set = command_find_id(r->content, m->join_queue->kit_set);
        out->text = region_copy_text(r->memory, m->join_queue->model);
        break;
    case COMMAND_CHALLENGE:
        out->target = m->challenge->target;
        out->text = region_copy_text(r->memory, m->challenge->name);
        break;
    case COMMAND_SET_DUEL_RULES:
        if (!duel_terms_read(m->set_duel_rules->rules, &out->terms))
            refuse(r, "One of the banned slots does not exist.");
        break;
    case COMMAND_SET_STAKE:
        out->stake = read_stake(r, m->set_stake);
        break;
    case COMMAND_ACCEPT_DUEL:
        out->revision = m->accept_duel->revision;
        break;
    case COMMAND_SET_NONCE:
        out->text = region_copy_text(r->memory, m->set_nonce->nonce);
        break;
    case COMMAND_SET_PLAN:
        out->on = m->set_plan->plan != NULL;
        out->plan = duel_plan_read(m->set_plan->plan, r->content->symbols);
        break;
    default:
        break;
    }
}

refusal command_from_message(const content *c, const Pb__Command *message, region *memory, command *out,
                             problem *why)
{
    reading r = {c, memory, why, ACCEPTED};
    memset(out, 0, sizeof *out);
    uint32_t kind = (uint32_t)message->action_case - FIRST_ACTION;
    if (message->action_case == PB__COMMAND__ACTION_HELLO) {
        refuse(&r, "hello can only be the first message on a WebSocket.");
    } else if (message->action_case == PB__COMMAND__ACTION_WATCH) {
        refuse(&r, "Only a spectator can send watch.");
    } else if (kind >= COMMAND_KIND_COUNT) {
        refuse(&r, "The command has no action that this server knows.");
    } else {
        out->kind = (command_kind)kind;
        read_values(&r, message, out);
    }
    return r.outcome;
}

static void write_stake(const symbols *names, item_amounts stake, Pb__SetStake *out, region *memory)
{
    out->n_items = stake.count;
    out->items = region_new(memory, stake.count, sizeof(Pb__Stack *));
    for (uint32_t i = 0; i < stake.count; i++) {
        out->items[i] = message_new(&pb__stack__descriptor, memory);
        out->items[i]->item = region_copy_text(memory, symbols_name(names, stake.items[i].item));
        out->items[i]->quantity = (uint32_t)stake.items[i].quantity;
    }
}

static const char *id_text(const content *c, symbol id, region *memory)
{
    return id < symbols_count(c->symbols) ? region_copy_text(memory, symbols_name(c->symbols, id)) : "?";
}

Pb__Command *command_to_message(const content *c, const command *from, region *memory)
{
    Pb__Command *m = message_new(&pb__command__descriptor, memory);
    m->action_case = (Pb__Command__ActionCase)(FIRST_ACTION + from->kind);
    /* Every action is a pointer in the same place. */
    m->stop = message_new(
        protobuf_c_message_descriptor_get_field(&pb__command__descriptor, m->action_case)->descriptor,
        memory);
    const char *id = id_text(c, from->item, memory);
    const char *text = from->text ? region_copy_text(memory, from->text) : "";
    switch (from->kind) {
    case COMMAND_MOVE:
        m->move->x = from->to.x;
        m->move->z = from->to.z;
        break;
    case COMMAND_ATTACK:
        m->attack->target = from->target;
        break;
    case COMMAND_EAT:
        m->eat->item = id;
        break;
    case COMMAND_EQUIP:
        m->equip->item = id;
        break;
    case COMMAND_UNEQUIP:
        m->unequip->item = id;
        m->unequip->slot = !from->item && from->slot < SLOT_COUNT ? (Pb__WornSlot)(from->slot + 1) : 0;
        break;
    case COMMAND_DROP:
        m->drop->item = id;
        m->drop->quantity = from->quantity;
        break;
    case COMMAND_PICK_UP:
        m->pick_up->target = from->target;
        break;
    case COMMAND_LOOT:
        m->loot->target = from->target;
        m->loot->item = id;
        m->loot->quantity = from->quantity;
        break;
    case COMMAND_CHAT:
        m->chat->text = text;
        break;
    case COMMAND_SET_STYLE:
        m->set_style->style = from->style < STYLE_COUNT ? style_to_message(from->style) : 0;
        break;
    case COMMAND_SET_AUTOCAST:
        m->set_autocast->spell = id;
        m->set_autocast->defensive = from->defensive;
        break;
    case COMMAND_SET_PRAYER:
        m->set_prayer->prayer = id;
        m->set_prayer->on = from->on;
        break;
    case COMMAND_SET_RUN:
        m->set_run->on = from->on;
        break;
    case COMMAND_SET_AUTO_RETALIATE:
        m->set_auto_retaliate->on = from->on;
        break;
    case COMMAND_BURY:
        m->bury->item = id;
        break;
    case COMMAND_SWAP_SLOTS:
        m->swap_slots->first = from->slots[0];
        m->swap_slots->second = from->slots[1];
        break;
    case COMMAND_INTERACT:
        m->interact->target = from->target;
        m->interact->option = OPTION_NAMES[LESSER(from->option, OPTION_COUNT)];
        break;
    case COMMAND_CHOOSE:
        m->choose->response = from->response;
        break;
    case COMMAND_DEPOSIT:
        m->deposit->item = id;
        m->deposit->quantity = from->quantity;
        break;
    case COMMAND_WITHDRAW:
        m->withdraw->item = id;
        m->withdraw->quantity = from->quantity;
        break;
    case COMMAND_BUY:
        m->buy->item = id;
        m->buy->quantity = from->quantity;
        break;
    case COMMAND_SELL:
        m->sell->item = id;
        m->sell->quantity = from->quantity;
        break;
    case COMMAND_JOIN_QUEUE:
        m->join_queue->role = id_text(c, from->wishes.role, memory);
        m->join_queue->kit_set = id_text(c, from->wishes.kit_set, memory);
        m->join_queue->model = text;
        break;
    case COMMAND_CHALLENGE:
        m->challenge->target = from->target;
        m->challenge->name = text;
        break;
    case COMMAND_SET_DUEL_RULES:
        m->set_duel_rules->rules = duel_terms_message(&from->terms, memory);
        break;
    case COMMAND_SET_STAKE:
        write_stake(c->symbols, from->stake, m->set_stake, memory);
        break;
    case COMMAND_ACCEPT_DUEL:
        m->accept_duel->revision = from->revision;
        break;
    case COMMAND_SET_NONCE:
        m->set_nonce->nonce = text;
        break;
    case COMMAND_SET_PLAN:
        m->set_plan->plan = from->on ? duel_plan_message(&from->plan, c->symbols, memory) : NULL;
        break;
    default:
        break;
    }
    return m;
}
