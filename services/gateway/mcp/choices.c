/* Lists the valid ids after a command is refused for a wrong one. The game's own message suggests one at
 * most. */
#include "base/vector.h"
#include "content/content.h"
#include "services/gateway/mcp/call.h"

enum {
    CHOICES_MAX = 60
};

typedef struct {
    const content *content;
    const Pb__Self *self;
    const kit_set_definition *kit_set; /* of the player's duel, or NULL */
    const Pb__Command *command;
    json_t *ids; /* as the keys of an object, which keeps each once and in order */
} search;

static void add_name(search *s, const char *name)
{
    if (*name)
        json_object_set_new(s->ids, name, json_null());
}

static void add_id(search *s, symbol id)
{
    add_name(s, symbols_name(s->content->symbols, id));
}

static bool fits_command(const search *s, const char *name)
{
    const item_definition *item = content_item(s->content, symbols_find(s->content->symbols, name));
    switch (s->command->action_case) {
    case PB__COMMAND__ACTION_EAT:
        return item->heal > 0;
    case PB__COMMAND__ACTION_DRINK:
        return item_is_potion(item);
    case PB__COMMAND__ACTION_EQUIP:
        return item->slot != SLOT_NONE;
    default:
        return true;
    }
}

static const char *find_items(search *s)
{
    const Pb__Self *self = s->self;
    const Pb__Session *open = self->session;
    switch (s->command->action_case) {
    case PB__COMMAND__ACTION_UNEQUIP:
        for (size_t i = 0; i < self->n_equipment; i++)
            add_name(s, self->equipment[i]->item);
        return "You wear";
    case PB__COMMAND__ACTION_WITHDRAW:
        if (!open || open->kind_case != PB__SESSION__KIND_BANK)
            return NULL;
        for (size_t i = 0; i < open->bank->n_items; i++)
            add_name(s, open->bank->items[i]->item);
        return "Your bank has";
    case PB__COMMAND__ACTION_BUY:
        if (!open || open->kind_case != PB__SESSION__KIND_STORE)
            return NULL;
        for (size_t i = 0; i < open->store->n_offers; i++)
            add_name(s, open->store->offers[i]->item);
        return "The store sells";
    case PB__COMMAND__ACTION_LOOT:
    case PB__COMMAND__ACTION_CLAIM:
        return NULL;
    default:
        for (size_t i = 0; i < self->n_inventory; i++)
            if (fits_command(s, self->inventory[i]->item))
                add_name(s, self->inventory[i]->item);
        return "For this you carry";
    }
}

static const char *find_prayers(search *s)
{
    vector_each (prayer, &s->content->prayers)
        if (kit_set_has_prayer(s->kit_set, prayer))
            add_id(s, prayer->id);
    return "The prayers are";
}

static const char *find_spells(search *s)
{
    vector_each (spell, &s->content->spells)
        if (kit_set_has_spell(s->kit_set, spell))
            add_id(s, spell->id);
    return "The spells are";
}

static const char *find_prayers_or_spells(search *s)
{
    bool is_spell = s->command->action_case == PB__COMMAND__ACTION_CAST ||
                    s->command->action_case == PB__COMMAND__ACTION_SET_AUTOCAST;
    return is_spell ? find_spells(s) : find_prayers(s);
}

static const char *find_styles(search *s)
{
    const content *c = s->content;
    symbol weapon = SYMBOL_NONE;
    for (size_t i = 0; i < s->self->n_equipment; i++)
        if (s->self->equipment[i]->slot == PB__WORN_SLOT__WORN_SLOT_WEAPON)
            weapon = symbols_find(c->symbols, s->self->equipment[i]->item);
    for (combat_style style = 0; style < STYLE_AUTOCAST; style++)
        if (content_weapon(c, weapon)->styles >> style & 1U)
            add_name(s, combat_style_names[style]);
    return "It has";
}

static const char *find_kit_sets(search *s)
{
    vector_each (set, &s->content->kit_sets)
        add_id(s, set->id);
    return "The kit sets are";
}

static const char *find_roles(search *s)
{
    const content *c = s->content;
    bool joins = s->command->action_case == PB__COMMAND__ACTION_JOIN_QUEUE;
    symbol wanted = joins ? symbols_find(c->symbols, s->command->join_queue->kit_set) : SYMBOL_NONE;
    vector_each (set, &c->kit_sets)
        vector_each (role, &set->roles)
            if (!wanted || set->id == wanted)
                add_id(s, role->id);
    return "The roles are";
}

/* Adds the valid ids to the search. Returns the words that introduce them, or NULL if they are unknown. */
typedef const char *finder(search *s);

static finder *finder_of(const char *code)
{
    static const struct {
        const char *code;
        finder *find;
    } FINDERS[] = {
        {"unknown_item", find_items},
        {"no_item", find_items},
        {"not_food", find_items},
        {"not_potion", find_items},
        {"not_wearable", find_items},
        {"not_worn", find_items},
        {"not_in_bank", find_items},
        {"not_sold", find_items},
        {"unknown_prayer", find_prayers},
        {"unknown_spell", find_spells},
        {"not_in_kit_set", find_prayers_or_spells},
        {"no_such_style", find_styles},
        {"unknown_kit_set", find_kit_sets},
        {"unknown_role", find_roles},
    };
    for (size_t i = 0; i < COUNT_OF(FINDERS); i++)
        if (strcmp(FINDERS[i].code, code) == 0)
            return FINDERS[i].find;
    return NULL;
}

bool mcp_has_choices(const char *code)
{
    return finder_of(code) != NULL;
}

static void write_ids(buffer *out, json_t *ids)
{
    size_t count = 0;
    for (void *at = json_object_iter(ids); at && count < CHOICES_MAX; at = json_object_iter_next(ids, at))
        buffer_printf(out, "%s%s", count++ ? ", " : "", json_object_iter_key(at));
    if (count == 0)
        buffer_append_text(out, "none");
    else if (count < json_object_size(ids))
        buffer_printf(out, " and %zu more", json_object_size(ids) - count);
}

const char *mcp_explain_refusal(const content *c, const Pb__Update *update, const Pb__Command *sent,
                                const Pb__Error *error, region *memory)
{
    finder *find = finder_of(error->code);
    if (!find || !c || !update->self)
        return error->message;
    search s = {.content = c, .self = update->self, .command = sent, .ids = json_object()};
    if (update->duel)
        s.kit_set = content_kit_set(c, symbols_find(c->symbols, update->duel->kit_set));
    const char *opening = find(&s);
    buffer ids = {0};
    write_ids(&ids, s.ids);
    const char *whole = opening
                            ? region_printf(memory, "%s %s: %s.", error->message, opening, buffer_text(&ids))
                            : error->message;
    buffer_free(&ids);
    json_decref(s.ids);
    return whole;
}
