#include "clients/cli/load/bot.h"

#include "service/message.h"

enum {
    FAR_TILES = 40,
    WANDER_TILES = 8,
    HUNT_TILES = 10,
    ADMIN_CALL_EVERY_TICKS = 8,
    CHAT_ONE_IN = 150,
    WANDER_ONE_IN = 4,
    RECKLESS_ONE_IN = 8,
    ROOMY_SLOTS = 24,
    AMMUNITION_GIVEN = 200,
    FOOD_GIVEN = 5,
};

static const char *const LINES[] = {"anyone seen my arrows?", "gf", "one more and I bank", "so many goblins"};

typedef struct {
    supply supply;
    bool wear;
    uint32_t given;
} need;

static const struct {
    need needs[2];
    const char *spell;
} ROLES[] = {
    {{{SUPPLY_SWORD, true, 1}}, NULL},
    {{{SUPPLY_BOW, true, 1}, {SUPPLY_ARROWS, true, AMMUNITION_GIVEN}}, NULL},
    {{{SUPPLY_AIR_RUNES, false, AMMUNITION_GIVEN}, {SUPPLY_MIND_RUNES, false, AMMUNITION_GIVEN}},
     "wind_strike"},
};

typedef struct {
    bot *bot;
    const view *view;
    uint32_t tick;
    random_stream *dice;
    region *memory;
    wish wish;
} turn;

/* Makes the turn's command, and gives its action to fill in. */
static void *order(turn *t, Pb__Command__ActionCase action)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&pb__command__descriptor, action);
    void *body = message_new(field->descriptor, t->memory);
    t->wish.command = message_new(&pb__command__descriptor, t->memory);
    t->wish.command->action_case = action;
    memcpy((char *)t->wish.command + field->offset, &body, sizeof(body));
    return body;
}

static void ask_operator(turn *t, const char *path, const char *fields)
{
    if (t->tick < t->bot->next_admin_call_tick &&
        t->bot->next_admin_call_tick - t->tick <= ADMIN_CALL_EVERY_TICKS)
        return;
    t->bot->next_admin_call_tick = t->tick + ADMIN_CALL_EVERY_TICKS;
    t->wish.admin_path = path;
    t->wish.admin_body = region_printf(t->memory, "{\"name\":\"%s\",%s}", t->view->name, fields);
}

static void ask_for(turn *t, supply s, uint32_t quantity)
{
    ask_operator(t, "/v1/admin/give",
                 region_printf(t->memory, "\"item\":\"%s\",\"quantity\":%u", SUPPLY_IDS[s], quantity));
}

static int32_t distance(const view *v, int32_t x, int32_t z)
{
    return GREATER(abs(x - v->x), abs(z - v->z));
}

static bool is_reckless(const bot *b)
{
    return b->number % RECKLESS_ONE_IN == 0;
}

/* Each of these gives true if it has used up the turn. */

static bool go_home(turn *t)
{
    if (distance(t->view, t->bot->home_x, t->bot->home_z) <= FAR_TILES)
        return false;
    /* A home may lie on something solid, so each try picks another tile. */
    ask_operator(t, "/v1/admin/teleport",
                 region_printf(t->memory, "\"x\":%d,\"z\":%d",
                               t->bot->home_x + random_between(t->dice, -3, 3),
                               t->bot->home_z + random_between(t->dice, -3, 3)));
    return true;
}

static bool eat(turn *t)
{
    const view *v = t->view;
    if (is_reckless(t->bot) || v->hp * 10 > v->max_hp * 7 || v->ticks_until_eat > 0)
        return false;
    if (v->carried[SUPPLY_FOOD] == 0) {
        ask_for(t, SUPPLY_FOOD, FOOD_GIVEN);
        return false;
    }
    ((Pb__Eat *)order(t, PB__COMMAND__ACTION_EAT))->item = SUPPLY_IDS[SUPPLY_FOOD];
    return true;
}

static const sighted *nearest(const turn *t, bool (*fits)(const view *, const sighted *))
{
    const sighted *best = NULL;
    vector_each (e, &t->view->entities)
        if (e->id != t->bot->shunned && fits(t->view, e) && distance(t->view, e->x, e->z) <= HUNT_TILES &&
            (!best || distance(t->view, e->x, e->z) < distance(t->view, best->x, best->z)))
            best = e;
    return best;
}

/* Choosing the same target twice running means that the first try came to nothing. */
static uint32_t aim_at(turn *t, const sighted *e)
{
    if (t->bot->last_target == e->id)
        t->bot->shunned = e->id;
    t->bot->last_target = e->id;
    return e->id;
}

static bool is_loot(const view *v, const sighted *e)
{
    return e->is_mine && (e->kind == PB__KIND__KIND_GRAVE || v->inventory.count < ROOMY_SLOTS);
}

static bool is_quarry(const view *v, const sighted *e)
{
    if (!e->is_prey || e->is_dead)
        return false;
    if (e->kind == PB__KIND__KIND_PLAYER)
        return v->area_type == PB__AREA_TYPE__AREA_TYPE_WILDERNESS;
    return e->kind == PB__KIND__KIND_NPC && !e->is_busy;
}

static bool loot(turn *t)
{
    const sighted *e = t->view->moving || t->view->attacking ? NULL : nearest(t, is_loot);
    if (!e)
        return t->bot->looting && t->view->moving;
    if (e->kind == PB__KIND__KIND_GRAVE)
        ((Pb__Loot *)order(t, PB__COMMAND__ACTION_LOOT))->target = aim_at(t, e);
    else
        ((Pb__PickUp *)order(t, PB__COMMAND__ACTION_PICK_UP))->target = aim_at(t, e);
    t->bot->looting = true;
    return true;
}

static bool gear_up(turn *t)
{
    const view *v = t->view;
    size_t role = t->bot->number % COUNT_OF(ROLES);
    for (const need *n = ROLES[role].needs; n < ROLES[role].needs + 2 && n->given; n++) {
        if (n->wear ? v->worn[n->supply] : v->carried[n->supply])
            continue;
        if (v->carried[n->supply])
            ((Pb__Equip *)order(t, PB__COMMAND__ACTION_EQUIP))->item = SUPPLY_IDS[n->supply];
        else
            ask_for(t, n->supply, n->given);
        return true;
    }
    if (ROLES[role].spell && !v->casting) {
        ((Pb__SetAutocast *)order(t, PB__COMMAND__ACTION_SET_AUTOCAST))->spell = ROLES[role].spell;
        return true;
    }
    t->bot->settled = true;
    return false;
}

static bool chat(turn *t)
{
    if (random_below(t->dice, CHAT_ONE_IN) != 0)
        return false;
    ((Pb__Chat *)order(t, PB__COMMAND__ACTION_CHAT))->text = LINES[random_below(t->dice, COUNT_OF(LINES))];
    return true;
}

static bool carry_on(turn *t)
{
    return t->view->attacking || t->view->moving;
}

static bool bury(turn *t)
{
    if (t->view->carried[SUPPLY_BONES] == 0 || random_below(t->dice, 2))
        return false;
    ((Pb__Bury *)order(t, PB__COMMAND__ACTION_BURY))->item = SUPPLY_IDS[SUPPLY_BONES];
    return true;
}

static bool hunt(turn *t)
{
    const sighted *e = random_below(t->dice, WANDER_ONE_IN) ? nearest(t, is_quarry) : NULL;
    if (e)
        ((Pb__Attack *)order(t, PB__COMMAND__ACTION_ATTACK))->target = aim_at(t, e);
    return e != NULL;
}

static bool wander(turn *t)
{
    Pb__Move *move = order(t, PB__COMMAND__ACTION_MOVE);
    move->x = t->bot->home_x + random_between(t->dice, -WANDER_TILES, WANDER_TILES);
    move->z = t->bot->home_z + random_between(t->dice, -WANDER_TILES, WANDER_TILES);
    return true;
}

wish bot_think(bot *b, uint32_t tick, random_stream *dice, region *memory, uint64_t deeds[DEED_COUNT])
{
    static bool (*const URGES[])(turn *) = {go_home, eat, loot, gear_up, chat, carry_on, bury, hunt, wander};
    deeds[DEED_LOOTS] += b->looting && b->view.carried_total > b->carried_before;
    b->carried_before = b->view.carried_total;
    b->looting = b->looting && b->view.moving;
    turn t = {.bot = b, .view = &b->view, .tick = tick, .dice = dice, .memory = memory};
    for (size_t i = 0; !b->view.dead && i < COUNT_OF(URGES) && !URGES[i](&t); i++)
        continue;
    return t.wish;
}
