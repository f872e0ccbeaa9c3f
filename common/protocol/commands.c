#include "protocol/commands.h"

#include "base/text.h"
#include "game/game.h"
#include "protocol/duel_message.h"
#include "protocol/values.h"
#include "service/message.h"

enum {
    SUGGESTION_IDS_MAX = 4000
};

/* How a field of a command's message becomes a member of `command`, and back. */
typedef enum {
    AS_NUMBER,
    AS_COORDINATE,
    AS_FLAG,
    AS_TEXT,
    AS_ID, /* of content */
    AS_SLOT,
    AS_STYLE,
    AS_OPTION,
    AS_TERMS,
    AS_STACKS,
    AS_PLAN, /* which also sets `on` */
} conversion;

typedef struct {
    const char *field;
    size_t offset;
    conversion as;
    refusal if_unknown; /* for an id that content has never had; with ACCEPTED it is the game's to refuse */
} argument;

#define ARGUMENT(field, member, ...)                  \
    {                                                 \
        field, offsetof(command, member), __VA_ARGS__ \
    }

/* A field of the same name means the same in every command, so a new command that uses these needs no code
 * here. */
static const argument ARGUMENTS[] = {
    ARGUMENT("target", target, AS_NUMBER, ACCEPTED),
    ARGUMENT("item", item, AS_ID, REFUSAL_UNKNOWN_ITEM),
    ARGUMENT("x", to.x, AS_COORDINATE, ACCEPTED),
    ARGUMENT("z", to.z, AS_COORDINATE, ACCEPTED),
    ARGUMENT("quantity", quantity, AS_NUMBER, ACCEPTED),
    ARGUMENT("on", on, AS_FLAG, ACCEPTED),
    ARGUMENT("spell", spell, AS_ID, REFUSAL_UNKNOWN_SPELL),
    ARGUMENT("prayer", prayer, AS_ID, REFUSAL_UNKNOWN_PRAYER),
    ARGUMENT("defensive", defensive, AS_FLAG, ACCEPTED),
    ARGUMENT("style", style, AS_STYLE, ACCEPTED),
    ARGUMENT("slot", slot, AS_SLOT, ACCEPTED),
    ARGUMENT("first", slots[0], AS_NUMBER, ACCEPTED),
    ARGUMENT("second", slots[1], AS_NUMBER, ACCEPTED),
    ARGUMENT("option", option, AS_OPTION, ACCEPTED),
    ARGUMENT("response", response, AS_NUMBER, ACCEPTED),
    ARGUMENT("revision", revision, AS_NUMBER, ACCEPTED),
    ARGUMENT("text", text, AS_TEXT, ACCEPTED),
    ARGUMENT("name", text, AS_TEXT, ACCEPTED),
    ARGUMENT("nonce", text, AS_TEXT, ACCEPTED),
    ARGUMENT("model", text, AS_TEXT, ACCEPTED),
    ARGUMENT("role", wishes.role, AS_ID, ACCEPTED),
    ARGUMENT("kit_set", wishes.kit_set, AS_ID, ACCEPTED),
    ARGUMENT("rules", terms, AS_TERMS, ACCEPTED),
    ARGUMENT("items", stake, AS_STACKS, ACCEPTED),
    ARGUMENT("plan", plan, AS_PLAN, ACCEPTED),
};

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
    /* Any player can ask for this search, and it runs on the tick's thread. */
    bool is_cheap = strlen(name) <= SYMBOL_NAME_MAX && c->meanings.count <= SUGGESTION_IDS_MAX;
    const char *nearest = is_cheap ? nearest_id(c, name, kind) : NULL;
    if (nearest)
        problem_set(why, "%s Did you mean \"%s\"?", refusal_message(kind), nearest);
    else
        problem_set(why, "%s", refusal_message(kind));
}

static symbol read_id(reading *r, const char *name, refusal if_unknown)
{
    symbol found = command_find_id(r->content, name);
    if (found == SYMBOL_UNKNOWN && r->outcome == ACCEPTED && if_unknown != ACCEPTED) {
        r->outcome = if_unknown;
        if (r->why)
            command_explain_unknown_id(r->content, name, if_unknown, r->why);
    }
    return found;
}

static void refuse(reading *r, const char *text)
{
    r->outcome = REFUSAL_BAD_COMMAND;
    problem_set(r->why, "%s", text);
}

static item_amounts read_stacks(reading *r, Pb__Stack *const *stacks, size_t count)
{
    if (count > INVENTORY_SLOTS_MAX) {
        refuse(r, "A stake or an offer cannot have more stacks than an inventory.");
        return (item_amounts){0};
    }
    item_amount *items = region_new(r->memory, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        if (stacks[i]->quantity > INT32_MAX)
            refuse(r, "A stack cannot hold that many.");
        items[i].item = read_id(r, stacks[i]->item, REFUSAL_UNKNOWN_ITEM);
        items[i].quantity = (int32_t)LESSER(stacks[i]->quantity, INT32_MAX);
    }
    return (item_amounts){items, (uint32_t)count};
}

static interact_option read_option(const char *name)
{
    interact_option option = OPTION_ANY;
    while (option < OPTION_COUNT && strcmp(OPTION_NAMES[option], name) != 0)
        option++;
    return option;
}

static const argument *argument_of(const ProtobufCFieldDescriptor *field)
{
    for (const argument *a = ARGUMENTS; a < ARGUMENTS + COUNT_OF(ARGUMENTS); a++)
        if (a->field[0] == field->name[0] && strcmp(a->field, field->name) == 0)
            return a;
    assert(!"a command has a field that ARGUMENTS lacks");
    abort();
}

/* The value of that type at an offset into a struct. */
#define AT(type, base, offset) (*(type *)((char *)(base) + (offset)))

static void read_field(reading *r, const ProtobufCMessage *m, const ProtobufCFieldDescriptor *field,
                       command *out)
{
    const argument *a = argument_of(field);
    switch (a->as) {
    case AS_NUMBER:
        AT(uint32_t, out, a->offset) = AT(uint32_t, m, field->offset);
        break;
    case AS_COORDINATE:
        AT(int32_t, out, a->offset) = CLAMPED(AT(int32_t, m, field->offset), -TILE_LIMIT, TILE_LIMIT);
        break;
    case AS_FLAG:
        AT(bool, out, a->offset) = AT(protobuf_c_boolean, m, field->offset);
        break;
    case AS_TEXT:
        out->text = region_copy_text(r->memory, AT(const char *, m, field->offset));
        break;
    case AS_ID:
        AT(symbol, out, a->offset) = read_id(r, AT(const char *, m, field->offset), a->if_unknown);
        break;
    case AS_SLOT:
        out->slot = worn_slot_from_message(AT(Pb__WornSlot, m, field->offset));
        break;
    case AS_STYLE:
        out->style = style_from_message(AT(Pb__Style, m, field->offset));
        break;
    case AS_OPTION:
        out->option = read_option(AT(const char *, m, field->offset));
        break;
    case AS_TERMS:
        if (!duel_terms_read(AT(Pb__DuelRules *, m, field->offset), &out->terms))
            refuse(r, "One of the banned slots does not exist.");
        break;
    case AS_STACKS:
        out->stake =
            read_stacks(r, AT(Pb__Stack **, m, field->offset), AT(size_t, m, field->quantifier_offset));
        break;
    case AS_PLAN:
        out->on = AT(Pb__Plan *, m, field->offset) != NULL;
        out->plan = duel_plan_read(AT(Pb__Plan *, m, field->offset), r->content->symbols);
        break;
    }
}

refusal command_from_message(const content *c, const Pb__Command *message, region *memory, command *out,
                             problem *why)
{
    reading r = {c, memory, why, ACCEPTED};
    memset(out, 0, sizeof *out);
    if (message->action_case == PB__COMMAND__ACTION_HELLO) {
        refuse(&r, "hello can only be the first message on a WebSocket.");
    } else if (message->action_case == PB__COMMAND__ACTION_WATCH) {
        refuse(&r, "Only a spectator can send watch.");
    } else if (!command_exists(message->action_case)) {
        refuse(&r, "The command has no action that this server knows.");
    } else {
        /* Every action is a pointer in the same place. */
        const ProtobufCMessage *action = &message->stop->base;
        out->kind = (command_kind)message->action_case;
        for (unsigned i = 0; i < action->descriptor->n_fields; i++)
            read_field(&r, action, &action->descriptor->fields[i], out);
    }
    return r.outcome;
}

static void write_field(const symbols *names, const command *from, const ProtobufCFieldDescriptor *field,
                        ProtobufCMessage *m, region *memory)
{
    const argument *a = argument_of(field);
    switch (a->as) {
    case AS_NUMBER:
    case AS_COORDINATE:
        AT(uint32_t, m, field->offset) = AT(uint32_t, from, a->offset);
        break;
    case AS_FLAG:
        AT(protobuf_c_boolean, m, field->offset) = AT(bool, from, a->offset);
        break;
    case AS_TEXT:
        AT(const char *, m, field->offset) = from->text ? region_copy_text(memory, from->text) : "";
        break;
    case AS_ID:
        AT(const char *, m, field->offset) = symbol_to_text(names, AT(symbol, from, a->offset), memory);
        break;
    case AS_SLOT:
        /* An item, if one is named, says which slot is meant. */
        AT(Pb__WornSlot, m, field->offset) = !from->item && from->slot < SLOT_COUNT ? from->slot + 1 : 0;
        break;
    case AS_STYLE:
        AT(Pb__Style, m, field->offset) = from->style < STYLE_COUNT ? style_to_message(from->style) : 0;
        break;
    case AS_OPTION:
        AT(const char *, m, field->offset) = OPTION_NAMES[LESSER(from->option, OPTION_COUNT)];
        break;
    case AS_TERMS:
        AT(Pb__DuelRules *, m, field->offset) = duel_terms_message(&from->terms, memory);
        break;
    case AS_STACKS:
        AT(Pb__Stack **, m, field->offset) = stacks_to_messages(names, from->stake, memory);
        AT(size_t, m, field->quantifier_offset) = from->stake.count;
        break;
    case AS_PLAN:
        AT(Pb__Plan *, m, field->offset) = from->on ? duel_plan_message(&from->plan, names, memory) : NULL;
        break;
    }
}

Pb__Command *command_to_message(const content *c, const command *from, region *memory)
{
    const ProtobufCMessageDescriptor *type =
        protobuf_c_message_descriptor_get_field(&pb__command__descriptor, from->kind)->descriptor;
    Pb__Command *m = message_new(&pb__command__descriptor, memory);
    m->action_case = (Pb__Command__ActionCase)from->kind;
    m->stop = message_new(type, memory);
    for (unsigned i = 0; i < type->n_fields; i++)
        write_field(c->symbols, from, &type->fields[i], &m->stop->base, memory);
    return m;
}
