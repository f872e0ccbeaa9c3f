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

    view->distance = tile_distance(self->body.at, opponent->body.at);
    view->in_sight = true; /* content is refused unless each arena's floor is bare */
    view->in_reach = player_reaches(self, &opponent->body);
    incoming_hit hits[VIEW_INCOMING_MAX];
    view->incoming = (int32_t)player_incoming(self, hits, COUNT_OF(hits));
    for (int32_t i = 0; i < view->incoming; i++)
        if (i == 0 || (int32_t)hits[i].lands_in_ticks < view->incoming_ticks)
            view->incoming_ticks = (int32_t)hits[i].lands_in_ticks;

    const combat_profile *profile = &self->body.profile;
    view->ticks_until_attack = (int32_t)player_ticks_until_attack(self);
    view->ticks_until_eat = (int32_t)player_ticks_until_meal(self);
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
