#include "tactics/random_bot.h"

#include "game/game.h"
#include "tactics/means.h"

/* Each of these draws one command of its sort, or one of no kind if what it drew is of no use. */
typedef command command_drawer(random_stream *r, const fight_view *view, const content *c);

static command draw_attack(UNUSED random_stream *r, const fight_view *view, UNUSED const content *c)
{
    return (command){.kind = COMMAND_ATTACK, .target = view->opponent.id};
}

static command draw_move(random_stream *r, const fight_view *view, const content *c)
{
    int32_t steps = c->rules.movement.run_steps;
    int32_t x = view->self.at.x + random_between(r, -steps, steps);
    int32_t z = view->self.at.z + random_between(r, -steps, steps);
    return (command){.kind = COMMAND_MOVE,
                     .to = {CLAMPED(x, view->floor.min_x, view->floor.max_x),
                            CLAMPED(z, view->floor.min_z, view->floor.max_z)}};
}

static command draw_item(random_stream *r, const fight_view *view, const content *c)
{
    const item_definition *item = content_item(c, view->inventory[random_below(r, INVENTORY_SLOTS_MAX)].item);
    if (item->heal > 0)
        return (command){.kind = COMMAND_EAT, .item = item->id};
    if (item_is_potion(item))
        return (command){.kind = COMMAND_DRINK, .item = item->id};
    return item->slot == SLOT_NONE ? (command){0} : (command){.kind = COMMAND_EQUIP, .item = item->id};
}

static command draw_style(random_stream *r, const fight_view *view, const content *c)
{
    combat_style style = (combat_style)random_below(r, STYLE_AUTOCAST);
    return (command){.kind = COMMAND_SET_STYLE,
                     .style = weapon_style(content_weapon(c, view->self.gear[SLOT_WEAPON]), style)};
}

static command draw_prayer(random_stream *r, const fight_view *view, const content *c)
{
    if (c->prayers.count == 0)
        return (command){0};
    const prayer_definition *prayer = &c->prayers.items[random_below(r, c->prayers.count)];
    if (!view_can_pray(view, c, prayer))
        return (command){0};
    return (command){
        .kind = COMMAND_SET_PRAYER, .prayer = prayer->id, .on = !(view->self.prayers >> prayer->index & 1)};
}

/* One of the spells or the special attack, all equally likely. */
static command draw_spell(random_stream *r, const fight_view *view, const content *c)
{
    const weapon_definition *weapon = content_weapon(c, view->self.gear[SLOT_WEAPON]);
    uint32_t index = random_below(r, c->spells.count + 1);
    if (index == c->spells.count)
        return weapon->special.energy ? (command){.kind = COMMAND_SET_SPECIAL, .on = true} : (command){0};
    const spell_definition *spell = &c->spells.items[index];
    if (!view_can_cast(view, c, spell, weapon))
        return (command){0};
    return (command){
        .kind = COMMAND_CAST, .spell = spell->id, .target = spell->on_self ? ENTITY_NONE : view->opponent.id};
}

uint32_t random_bot_decide(duel_bot *bot, const fight_view *view, const content *c,
                           command out[TACTICS_COMMANDS_MAX])
{
    static command_drawer *const DRAWERS[] = {draw_attack, draw_move,   draw_item,
                                              draw_style,  draw_prayer, draw_spell};
    out[0] = DRAWERS[random_below(&bot->random, COUNT_OF(DRAWERS))](&bot->random, view, c);
    out[0].player = view->self.id;
    return command_exists(out[0].kind);
}
