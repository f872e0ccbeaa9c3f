#include "protocol/tactics_client.h"

#include "game/game.h"
#include "protocol/commands.h"
#include "protocol/duel_message.h"
#include "protocol/values.h"

static attack_type read_attack_type(Pb__AttackType type)
{
    return (uint32_t)type - 1 < ATTACK_TYPE_COUNT ? (attack_type)(type - 1) : ATTACK_MELEE;
}

static prayer_set read_prayers(const content *c, const char *const *ids, size_t count)
{
    prayer_set prayers = 0;
    for (size_t i = 0; i < count; i++) {
        const prayer_definition *prayer = content_prayer(c, symbols_find(c->symbols, ids[i]));
        prayers |= prayer ? PRAYER_BIT(prayer->index) : 0;
    }
    return prayers;
}

static void read_statuses(fighter_look *look, Pb__ActiveEffect *const *effects, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int type = term_find(status_names, effects[i]->type);
        look->statuses |= type >= 0 ? 1U << type : 0;
        if (type == STATUS_FREEZE)
            look->frozen_ticks = (int32_t)effects[i]->ticks_left;
    }
}

static void read_opponent(fighter_look *look, const Pb__Entity *e, const content *c)
{
    memset(look, 0, sizeof(*look));
    look->id = e->id;
    look->at = (tile){e->x, e->z};
    look->hp = (int32_t)e->hp;
    look->max_hp = (int32_t)e->max_hp;
    look->attack = read_attack_type(e->attack_type);
    look->attacking = e->target != 0;
    look->prayers = read_prayers(c, e->prayers, e->n_prayers);
    look->special_energy = GREATER(c->rules.effects.special_energy - (int32_t)e->special_energy_spent, 0);
    read_statuses(look, e->effects, e->n_effects);
    for (size_t i = 0; i < e->n_boosts; i++)
        if ((uint32_t)e->boosts[i]->skill - 1 < SKILL_COUNT)
            look->boosts[e->boosts[i]->skill - 1] = e->boosts[i]->change;
    for (size_t i = 0; i < e->n_gear; i++) {
        const item_definition *item = content_item(c, symbols_find(c->symbols, e->gear[i]));
        if (item->slot != SLOT_NONE)
            look->gear[item->slot] = item->id;
    }
}

static void read_stance(fight_view *view, const Pb__Stance *stance, const content *c)
{
    view->self.attack = read_attack_type(stance->attack_type);
    view->self.prayers = read_prayers(c, stance->prayers, stance->n_prayers);
    view->special_armed = stance->special_armed;
    view->running = stance->running;
    view->auto_retaliate = stance->auto_retaliate;
    view->autocast = symbols_find(c->symbols, stance->autocast);
    view->style = style_from_message(stance->style);
    if (view->style == STYLE_AUTOCAST && stance->defensive_autocast)
        view->style = STYLE_DEFENSIVE_AUTOCAST;
    view->speed_ticks = (int32_t)stance->speed_ticks;
    view->reach = (int32_t)stance->reach;
    view->min_range = (int32_t)stance->minimum_range;
    view->max_hit = (int32_t)stance->max_hit;
}

static void read_holdings(fight_view *view, const Pb__Self *self, const content *c)
{
    for (size_t i = 0; i < self->n_skills; i++) {
        uint32_t which = (uint32_t)self->skills[i]->skill - 1;
        if (which >= SKILL_COUNT)
            continue;
        view->levels[which] = (int32_t)self->skills[i]->level;
        view->self.boosts[which] = self->skills[i]->boost;
    }
    for (size_t i = 0; i < self->n_inventory; i++) {
        const Pb__SlotStack *stack = self->inventory[i];
        if (stack->slot >= INVENTORY_SLOTS_MAX)
            continue;
        view->inventory[stack->slot].item = symbols_find(c->symbols, stack->item);
        view->inventory[stack->slot].quantity = (int32_t)stack->quantity;
    }
    for (size_t i = 0; i < self->n_equipment; i++) {
        worn_slot slot = worn_slot_from_message(self->equipment[i]->slot);
        if (slot != SLOT_NONE)
            view->self.gear[slot] = symbols_find(c->symbols, self->equipment[i]->item);
        if (slot == SLOT_ARROWS)
            view->arrows = (int32_t)self->equipment[i]->quantity;
    }
}

static void read_self(fight_view *view, const Pb__Self *self, const content *c)
{
    view->self.id = self->id;
    view->self.at = (tile){self->x, self->z};
    view->self.hp = (int32_t)self->hp;
    view->self.max_hp = (int32_t)self->max_hp;
    view->ticks_until_attack = (int32_t)self->ticks_until_attack;
    view->ticks_until_eat = (int32_t)self->ticks_until_eat;
    view->ticks_until_drink = (int32_t)self->ticks_until_drink;
    view->ticks_until_combo_food = (int32_t)self->ticks_until_combo_food;
    view->ticks_until_self_spell = (int32_t)self->ticks_until_self_spell;
    view->self.special_energy = (int32_t)self->special_energy;
    read_statuses(&view->self, self->effects, self->n_effects);
    view->prayer_points = (int32_t)self->prayer_points;
    view->moving = self->moving;
    if (self->target) {
        view->self.attacking = self->target->attacking;
        view->distance = (int32_t)self->target->distance;
        view->in_sight = self->target->in_sight;
        view->in_reach = self->target->in_reach;
    }
    for (size_t i = 0; i < LESSER(self->n_incoming, VIEW_INCOMING_MAX); i++) {
        const Pb__Incoming *hit = self->incoming[i];
        fight_view_note_incoming(view, (int32_t)hit->lands_in_ticks, (int32_t)hit->damage, hit->hidden);
    }
    if (self->stance)
        read_stance(view, self->stance, c);
    read_holdings(view, self, c);
}

bool fight_view_update(fight_view *view, const Pb__Update *update, const content *c)
{
    const Pb__Duel *shown = update->duel;
    fighter_look last_seen;
    memcpy(&last_seen, &view->opponent, sizeof(last_seen));
    memset(view, 0, sizeof(*view));
    if (!shown || !update->self || !shown->opponent)
        return false;
    view->phase = (duel_phase)shown->phase;
    if (view->phase < DUEL_PHASE_ANNOUNCEMENT || !shown->bounds)
        return false;

    view->fight_ticks = (int32_t)shown->fight_ticks;
    duel_terms_read(shown->rules, &view->terms);
    view->kit_set = symbols_find(c->symbols, shown->kit_set);
    view->floor =
        (rect){shown->bounds->min_x, shown->bounds->min_z, shown->bounds->max_x, shown->bounds->max_z};
    read_self(view, update->self, c);
    if (last_seen.id == shown->opponent)
        memcpy(&view->opponent, &last_seen, sizeof(last_seen));
    view->opponent.id = shown->opponent;
    for (size_t i = 0; i < update->n_entities; i++)
        if (update->entities[i]->id == shown->opponent)
            read_opponent(&view->opponent, update->entities[i], c);
    view->opponent.launched = false;
    view->opponent.launched_type = ATTACK_MELEE;
    for (size_t i = 0; i < update->n_events; i++) {
        const Pb__Event *e = update->events[i];
        if (e->kind_case == PB__EVENT__KIND_ATTACK)
            fight_view_note_attack(view, e->attack->attacker_id, read_attack_type(e->attack->attack_type));
    }
    return true;
}

uint32_t fight_view_decide(duel_bot *house, const fight_view *view, const content *c,
                           const tactics_rules *habits, const Pb__Plan *plan, region *memory,
                           Pb__Command *out[TACTICS_COMMANDS_MAX])
{
    command commands[TACTICS_COMMANDS_MAX];
    duel_plan aims = duel_plan_read(plan, c->symbols);
    uint32_t count = house_decide(house, view, c, habits, &aims, commands);
    for (uint32_t i = 0; i < count; i++)
        out[i] = command_to_message(c, &commands[i], memory);
    return count;
}
