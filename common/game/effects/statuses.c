/* What lasts: statuses, current levels and special energy, and their timers. */
#include "game/effects/private.h"

effect_state *effects_touch(game *g, entity *e)
{
    if (!e->affected)
        *vector_push(&g->affected) = e->id;
    e->affected = true;
    return entity_effects(e);
}

void effects_changed(game *g, entity *e)
{
    player *p = entity_player(e);
    if (!p) {
        entity_changed(g, e, PART_LOOK);
        return;
    }
    player_changed(g, p, PART_LOOK | PART_STATS | PART_SKILLS | PART_STANCE);
    p->save_now = true;
}

void status_start(game *g, entity *e, status_type type, status_state value)
{
    value.on = true;
    effects_touch(g, e)->statuses[type] = value;
    effects_changed(g, e);
}

void status_end(game *g, entity *e, status_type type)
{
    if (!entity_status(e, type))
        return;
    entity_effects(e)->statuses[type] = (status_state){0};
    effects_changed(g, e);
    event_public(g, EVENT_EFFECT_ENDED, e, ENTITY_NONE)->status = status_names[type];
}

static bool has_boosts(const effect_state *state)
{
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        if (state->boosts[which])
            return true;
    return false;
}

static bool is_at_rest(const effect_state *state)
{
    for (status_type type = 0; type < STATUS_COUNT; type++)
        if (state->statuses[type].on)
            return false;
    return !has_boosts(state) && state->energy_spent == 0 && state->spell_ticks == 0;
}

void effects_resume(game *g, player *p)
{
    if (!is_at_rest(&p->character.effects))
        effects_touch(g, &p->body);
}

void effects_clear(game *g, entity *e)
{
    if (!e->affected || is_at_rest(entity_effects(e)))
        return;
    *entity_effects(e) = (effect_state){0};
    effects_changed(g, e);
    entity_refresh(g, e);
}

int32_t special_energy_of(const player *p)
{
    return GREATER(p->game->rules->effects.special_energy - entity_energy_spent(&p->body), 0);
}

void special_spend(game *g, player *p)
{
    effect_state *state = effects_touch(g, &p->body);
    state->energy_spent = (int16_t)(state->energy_spent + player_weapon(p)->special.energy);
    p->special_armed = false;
    effects_changed(g, &p->body);
    player_refresh(g, p);
}

void spell_start_cooldown(game *g, player *p, int32_t ticks)
{
    effects_touch(g, &p->body)->spell_ticks = (int16_t)GREATER(ticks, 1);
    effects_changed(g, &p->body);
}

/* Counts down a timer that fires every `period` ticks while it is `needed`, and is otherwise 0. */
static bool periodic_timer_fires(int16_t *ticks, int32_t period, bool needed)
{
    *ticks = (int16_t)(!needed ? 0 : (*ticks > 0 ? *ticks : period) - 1);
    return needed && *ticks == 0;
}

static void drift_levels(game *g, entity *e, effect_state *state)
{
    state->boosts[SKILL_CONSTITUTION] = (int16_t)GREATER(e->hp - e->max_hp, 0);
    if (!periodic_timer_fires(&state->drift_ticks, g->rules->effects.level_drift_ticks, has_boosts(state)))
        return;
    if (e->hp > e->max_hp)
        entity_set_health(g, e, e->hp - 1);
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        state->boosts[which] = (int16_t)(state->boosts[which] - CLAMPED(state->boosts[which], -1, 1));
    effects_changed(g, e);
    entity_refresh(g, e);
}

static void recharge(game *g, entity *e, effect_state *state)
{
    const effect_rules *rules = &g->rules->effects;
    if (periodic_timer_fires(&state->energy_ticks, rules->energy_ticks, state->energy_spent > 0)) {
        state->energy_spent = (int16_t)GREATER(state->energy_spent - rules->energy_gain, 0);
        effects_changed(g, e);
    }
    if (state->spell_ticks > 0 && --state->spell_ticks == 0)
        effects_changed(g, e);
}

static void run_out(game *g, entity *e, status_type type, status_damage_handler *on_damage)
{
    const effect_rules *rules = &g->rules->effects;
    status_state *s = &entity_effects(e)->statuses[type];
    status_state was = *s;
    int32_t damage = status_damage(rules, type, s);
    if (type == STATUS_POISON || type == STATUS_VENOM) {
        s->ticks = (int16_t)rules->poison_ticks;
        s->amount =
            (int16_t)(type == STATUS_POISON ? s->amount - 1
                                            : LESSER(s->amount + rules->venom_rise, rules->venom_max_damage));
        effects_changed(g, e);
        on_damage(g, e, type, damage);
        if (s->amount > 0)
            return;
    }
    status_end(g, e, type);
    if (type == STATUS_FREEZE && rules->freeze_immunity_ticks > 0)
        status_start(g, e, STATUS_FREEZE_IMMUNITY,
                     (status_state){.source = was.source, .ticks = (int16_t)rules->freeze_immunity_ticks});
}

static void count_down(game *g, entity *e, status_damage_handler *on_damage)
{
    effect_state *state = entity_effects(e);
    drift_levels(g, e, state);
    recharge(g, e, state);
    if (e->kind == KIND_PLAYER)
        entity_player(e)->unsaved |= PART_STATS;
    /* From the last, so that the immunity which a thaw begins is not counted down in the same tick. */
    for (status_type type = STATUS_COUNT; type-- > 0 && e->hp > 0;) {
        status_state *s = &state->statuses[type];
        if (s->ticks == 0)
            continue;
        entity_changed(g, e, PART_LOOK);
        if (--s->ticks == 0)
            run_out(g, e, type, on_damage);
    }
}

void effects_count_down(game *g, status_damage_handler *on_damage)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < g->affected.count; i++) {
        entity *e = entity_find_even_absent(g, g->affected.items[i]);
        if (!e)
            continue;
        /* Those of a player who is away in a duel wait for it. */
        if (e->present && e->hp > 0)
            count_down(g, e, on_damage);
        e->affected = !is_at_rest(entity_effects(e));
        if (e->affected)
            g->affected.items[kept++] = e->id;
        else
            *entity_effects(e) = (effect_state){0};
    }
    g->affected.count = kept;
}
