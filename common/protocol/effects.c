#include "protocol/effects.h"

#include "protocol/values.h"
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
