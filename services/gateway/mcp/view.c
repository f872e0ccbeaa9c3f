#include "services/gateway/mcp/view.h"

#include "service/message_json.h"
#include "services/gateway/upstream/upstream.h"

#include <stdlib.h>

enum {
    NEAREST_ENTITIES = 12,
    LATEST_EVENTS = 12,
};

static bool is_omitted(const char *key, const json_t *value)
{
    if (json_is_number(value))
        return json_number_value(value) == 0 && strcmp(key, "x") != 0 && strcmp(key, "z") != 0 &&
               strcmp(key, "damage") != 0 && strcmp(key, "response") != 0;
    if (json_is_string(value))
        return json_string_length(value) == 0 || strstr(json_string_value(value), "_UNSPECIFIED");
    return json_is_false(value) || (json_is_array(value) && json_array_size(value) == 0);
}

static void prune(json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        prune(json_array_get(value, i));
    const char *key;
    json_t *member;
    void *next;
    json_object_foreach_safe (value, next, key, member) {
        if (is_omitted(key, member))
            json_object_del(value, key);
        else
            prune(member);
    }
}

json_t *mcp_brief(const ProtobufCMessage *message)
{
    json_t *value = message_to_json_value(message);
    prune(value);
    return value;
}

/* `names` is a list that ends in NULL. */
static json_t *without(json_t *object, const char *const *names)
{
    for (; *names; names++)
        json_object_del(object, *names);
    return object;
}

#define WITHOUT(object, ...) without(object, (const char *const[]){__VA_ARGS__, NULL})

/* Replaces a list of stacks by an object of totals. */
static void total_items(json_t *self, const char *key)
{
    const json_t *stacks = json_object_get(self, key);
    json_t *totals = json_object();
    for (size_t i = 0; i < json_array_size(stacks); i++) {
        const json_t *stack = json_array_get(stacks, i);
        const char *item = json_string_value(json_object_get(stack, "item"));
        json_int_t quantity = json_integer_value(json_object_get(stack, "quantity"));
        if (item)
            json_object_set_new(totals, item,
                                json_integer(quantity + json_integer_value(json_object_get(totals, item))));
    }
    json_object_set_new(self, key, totals);
}

/* Skills are shown as current levels, with boosts. */
static json_t *view_self(const Pb__Self *self)
{
    json_t *view = mcp_brief(&self->base), *levels = json_object();
    json_object_set_new(view, "hp", json_integer(self->hp));
    json_object_set_new(view, "specialEnergy", json_integer(self->special_energy));
    total_items(view, "inventory");
    total_items(view, "equipment");
    for (size_t i = 0; i < self->n_skills; i++) {
        const ProtobufCEnumValue *skill =
            protobuf_c_enum_descriptor_get_value(&pb__skill__descriptor, (int)self->skills[i]->skill);
        if (skill)
            json_object_set_new(levels, skill->name + strlen("SKILL_"),
                                json_integer((json_int_t)self->skills[i]->level + self->skills[i]->boost));
    }
    json_object_set_new(view, "skills", levels);
    return view;
}

json_t *mcp_view_duel(const Pb__Duel *duel)
{
    json_t *view =
        WITHOUT(mcp_brief(&duel->base), "commitment", "secret", "world", "arena", "featured", "bounds");
    json_t *fighters = json_object_get(view, "fighters");
    for (size_t i = 0; i < json_array_size(fighters); i++)
        WITHOUT(json_array_get(fighters, i), "nonce", "connected");
    if (json_object_size(json_object_get(view, "rules")) == 0)
        json_object_del(view, "rules");
    return view;
}

typedef struct {
    const Pb__Entity *entity;
    int64_t rank;
} candidate;

static int by_rank(const void *a, const void *b)
{
    const candidate *first = a, *second = b;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return (first->entity->id > second->entity->id) - (first->entity->id < second->entity->id);
}

/* In a fight only the opponent matters. Otherwise the nearest come first, and scenery only when close. */
static json_t *view_nearby(const Pb__Update *update)
{
    const Pb__Self *self = update->self;
    bool fighting = update->duel && update->duel->phase == PB__DUEL_PHASE__DUEL_PHASE_FIGHTING;
    candidate *found = memory_new(update->n_entities + 1, sizeof(*found));
    size_t count = 0;
    for (size_t i = 0; i < update->n_entities; i++) {
        const Pb__Entity *e = update->entities[i];
        bool is_opponent = e->target == self->id || (self->target && self->target->id == e->id);
        int64_t distance = GREATER(llabs((int64_t)e->x - self->x), llabs((int64_t)e->z - self->z));
        if (e->id != self->id && (is_opponent || !fighting))
            found[count++] = (candidate){
                e, is_opponent ? -1 : distance * (e->kind == PB__KIND__KIND_OBJECT && !e->leads_to ? 3 : 1)};
    }
    qsort(found, count, sizeof(*found), by_rank);
    json_t *list = json_array();
    for (size_t i = 0; i < LESSER(count, (size_t)NEAREST_ENTITIES); i++)
        json_array_append_new(list, WITHOUT(mcp_brief(&found[i].entity->base), "emote", "facing", "width",
                                            "depth", "publicTick", "message"));
    free(found);
    return list;
}

json_t *mcp_view(const Pb__Update *update)
{
    return json_pack("{s:I, s:o*, s:o*, s:o*, s:o*}", "tick", (json_int_t)update->tick, "trade",
                     update->trade ? mcp_brief(&update->trade->base) : NULL, "self",
                     update->self ? view_self(update->self) : NULL, "duel",
                     update->duel ? mcp_view_duel(update->duel) : NULL, "nearby",
                     update->self ? view_nearby(update) : NULL);
}

static bool concerns_player(const Pb__Event *event, const Pb__Update *update)
{
    uint32_t self = update->self ? update->self->id : 0, subject = event_subject(event);
    bool is_ours = subject == self || (update->duel && subject == update->duel->opponent);
    switch (event->kind_case) {
    case PB__EVENT__KIND_CHAT:
    case PB__EVENT__KIND_NOTICE:
    case PB__EVENT__KIND_CHALLENGED:
    case PB__EVENT__KIND_TRADE_REQUESTED:
    case PB__EVENT__KIND_TRADE_ENDED:
    case PB__EVENT__KIND_CORPSE_LOOT:
        return true;
    case PB__EVENT__KIND_DUEL:
        return update->duel && update->duel->id == event->duel->id;
    case PB__EVENT__KIND_ENTITY_DAMAGED:
        return is_ours || event->entity_damaged->source_id == self;
    case PB__EVENT__KIND_ENTITY_DEATH:
        return is_ours || event->entity_death->killer_id == self;
    case PB__EVENT__KIND_ATE:
    case PB__EVENT__KIND_DRANK:
    case PB__EVENT__KIND_SPELL_CAST:
    case PB__EVENT__KIND_LEVEL_UP:
    case PB__EVENT__KIND_RESPAWNED:
        return is_ours;
    default:
        return false;
    }
}

void mcp_view_add_events(json_t *list, const Pb__Update *update)
{
    for (size_t i = 0; i < update->n_events; i++) {
        if (!concerns_player(update->events[i], update))
            continue;
        if (json_array_size(list) == LATEST_EVENTS)
            json_array_remove(list, 0);
        json_array_append_new(list, mcp_brief(&update->events[i]->base));
    }
}
