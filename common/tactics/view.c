#include "tactics/view.h"

#include "game/game.h"

static void look_at(const player *p, fighter_look *look)
{
    look->id = p->body.id;
    look->at = p->body.at;
    look->hp = p->body.hp;
    look->max_hp = p->body.max_hp;
    look->attack = p->body.profile.type;
    look->attacking = p->body.target != ENTITY_NONE;
    look->prayers = p->prayers;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        look->gear[slot] = p->character.equipment[slot].item;
    look->special_energy = player_special_energy(p);
    if (!p->body.affected)
        return;
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        look->boosts[which] = entity_level(&p->body, which) - entity_base_level(&p->body, which);
    for (status_type type = 0; type < STATUS_COUNT; type++)
        look->statuses |= entity_status(&p->body, type) ? 1U << type : 0;
    look->frozen_ticks = entity_effects(&p->body)->statuses[STATUS_FREEZE].ticks;
}

void fight_view_note_attack(fight_view *view, uint32_t attacker, attack_type type)
{
    fighter_look *look = attacker == view->self.id ? &view->self : &view->opponent;
    if (look->id != attacker)
        return;
    look->launched = true;
    look->launched_type = type;
}

void fight_view_note_incoming(fight_view *view, int32_t lands_in_ticks, int32_t damage, bool hidden)
{
    if (view->incoming++ == 0 || lands_in_ticks < view->incoming_ticks)
        view->incoming_ticks = lands_in_ticks;
    view->incoming_damage += damage;
    view->incoming_hidden |= hidden;
}

void fight_view_of(const fight *f, int side, fight_view *view)
{
    const player *self = f->fighters[side];
    const player *opponent = f->fighters[!side];
    memset(view, 0, sizeof(*view));
    view->phase = fight_is_over(f) ? DUEL_PHASE_RESULT : DUEL_PHASE_FIGHTING;
    view->fight_ticks = (int32_t)f->ticks;
    view->terms = f->start.terms;
    view->kit_set = f->start.fighters[side].kit_set;
    view->floor = f->arena->floor;
    look_at(self, &view->self);
    look_at(opponent, &view->opponent);
    for (uint32_t i = 0; f->output && i < f->output->events.count; i++) {
        const event *e = &f->output->events.items[i];
        if (e->kind == EVENT_ATTACK)
            fight_view_note_attack(view, e->subject, e->attack.type);
    }

    view->distance = tile_distance(self->body.at, opponent->body.at);
    view->in_sight = true; /* content is refused unless each arena's floor is bare */
    view->in_reach = player_reaches(self, &opponent->body);
    incoming_hit hits[VIEW_INCOMING_MAX];
    size_t count = player_incoming(self, hits, COUNT_OF(hits));
    for (const incoming_hit *h = hits; h < hits + count; h++)
        fight_view_note_incoming(view, (int32_t)h->lands_in_ticks, h->damage, h->hidden);

    const combat_profile *profile = &self->body.profile;
    view->ticks_until_attack = (int32_t)player_ticks_until_attack(self);
    view->ticks_until_eat = (int32_t)player_ticks_until_meal(self);
    view->ticks_until_drink = (int32_t)player_ticks_until_drink(self);
    view->ticks_until_combo_food = (int32_t)player_ticks_until_combo_food(self);
    view->ticks_until_self_spell = (int32_t)player_ticks_until_self_spell(self);
    view->special_armed = self->special_armed;
    view->prayer_points = player_prayer_points(self);
    view->moving = player_is_moving(self);
    view->running = self->character.running;
    view->auto_retaliate = self->character.auto_retaliate;
    view->style = profile->style;
    view->autocast = self->character.autocast;
    view->speed_ticks = profile->speed_ticks;
    view->reach = profile->reach;
    view->min_range = profile->min_range;
    view->max_hit = profile->max_hit;
    memcpy(view->levels, self->levels, sizeof(view->levels));
    view->arrows = self->character.equipment[SLOT_ARROWS].quantity;
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++) {
        view->inventory[slot].item = self->character.inventory[slot].item;
        view->inventory[slot].quantity = self->character.inventory[slot].quantity;
    }
}
