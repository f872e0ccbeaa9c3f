#include "protocol/effects.h"

#include "protocol/values.h"
#include "tickstone/bus/v1/store.fields.h"
#include "tickstone/v1/update.fields.h"

void statuses_write(buffer *out, uint32_t field, const game *g, const entity *e)
{
    const content *c = game_content(g);
    for (status_type type = 0; type < STATUS_COUNT; type++) {
        const status_state *s = entity_status(e, type);
        if (!s)
            continue;
        size_t mark = wire_open(out, field);
        wire_text(out, ACTIVE_EFFECT_TYPE, status_names[type]);
        wire_uint(out, ACTIVE_EFFECT_TICKS_LEFT, (uint32_t)s->ticks);
        wire_uint(out, ACTIVE_EFFECT_DAMAGE, (uint32_t)status_damage(&c->rules.effects, type, s));
        symbol_write(out, ACTIVE_EFFECT_CONTENT_ID, c->symbols, s->source);
        wire_close(out, mark);
    }
}

void entity_effects_write(buffer *out, const game *g, const entity *e)
{
    statuses_write(out, ENTITY_EFFECTS, g, e);
    for (skill_type which = 0; which < SKILL_COUNT; which++) {
        int32_t change = entity_level(e, which) - entity_base_level(e, which);
        if (change == 0)
            continue;
        size_t mark = wire_open(out, ENTITY_BOOSTS);
        wire_uint(out, LEVEL_BOOST_SKILL, which + 1U);
        wire_sint(out, LEVEL_BOOST_CHANGE, change);
        wire_close(out, mark);
    }
    wire_uint(out, ENTITY_SPECIAL_ENERGY_SPENT, (uint32_t)entity_energy_spent(e));
}

static void saved_status_write(buffer *out, const symbols *names, status_type type, const status_state *s)
{
    size_t mark = wire_open(out, SAVED_EFFECTS_STATUSES);
    wire_text(out, SAVED_STATUS_TYPE, status_names[type]);
    symbol_write(out, SAVED_STATUS_CONTENT_ID, names, s->source);
    wire_uint(out, SAVED_STATUS_TICKS, (uint32_t)s->ticks);
    wire_uint(out, SAVED_STATUS_AMOUNT, (uint32_t)s->amount);
    wire_uint(out, SAVED_STATUS_PERCENT, (uint32_t)s->percent);
    wire_uint(out, SAVED_STATUS_NPC_PERCENT, (uint32_t)s->npc_percent);
    wire_uint(out, SAVED_STATUS_ATTACK_TYPES, s->from);
    wire_close(out, mark);
}

void saved_effects_write(buffer *out, uint32_t field, const symbols *names, const effect_state *state)
{
    size_t mark = wire_open(out, field);
    size_t boosts = wire_open(out, SAVED_EFFECTS_BOOSTS);
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        wire_varint(out, wire_zigzag(state->boosts[which]));
    wire_close(out, boosts);
    wire_uint(out, SAVED_EFFECTS_ENERGY_SPENT, (uint32_t)state->energy_spent);
    wire_uint(out, SAVED_EFFECTS_DRIFT_TICKS, (uint32_t)state->drift_ticks);
    wire_uint(out, SAVED_EFFECTS_ENERGY_TICKS, (uint32_t)state->energy_ticks);
    wire_uint(out, SAVED_EFFECTS_SPELL_TICKS, (uint32_t)state->spell_ticks);
    for (status_type type = 0; type < STATUS_COUNT; type++)
        if (state->statuses[type].on)
            saved_status_write(out, names, type, &state->statuses[type]);
    wire_close(out, mark);
}

static int16_t figure_of(uint32_t saved)
{
    return (int16_t)LESSER(saved, STAT_MAX);
}

static status_state saved_status_read(const symbols *names, status_type type, const Bus__SavedStatus *saved)
{
    /* Only a reflect can wait without a timer. Any other would never end. */
    return (status_state){
        .on = true,
        .from = (uint8_t)saved->attack_types,
        .source = symbols_find(names, saved->content_id),
        .ticks = figure_of(saved->ticks || type == STATUS_REFLECT ? saved->ticks : 1),
        .amount = figure_of(saved->amount),
        .percent = figure_of(type == STATUS_PROTECT ? LESSER(saved->percent, PERCENT) : saved->percent),
        .npc_percent = figure_of(LESSER(saved->npc_percent, PERCENT))};
}

effect_state saved_effects_read(const symbols *names, const Bus__SavedEffects *message)
{
    if (!message)
        return (effect_state){0};
    effect_state state = {.energy_spent = figure_of(message->energy_spent),
                          .drift_ticks = figure_of(message->drift_ticks),
                          .energy_ticks = figure_of(message->energy_ticks),
                          .spell_ticks = figure_of(message->spell_ticks)};
    /* Prayer is last, and has no boost. */
    for (size_t which = 0; which < LESSER(message->n_boosts, SKILL_PRAYER); which++)
        state.boosts[which] =
            (int16_t)CLAMPED(message->boosts[which], which == SKILL_CONSTITUTION ? 0 : -STAT_MAX, STAT_MAX);
    for (size_t i = 0; i < message->n_statuses; i++) {
        int type = term_find(status_names, message->statuses[i]->type);
        if (type >= 0)
            state.statuses[type] = saved_status_read(names, (status_type)type, message->statuses[i]);
    }
    return state;
}
