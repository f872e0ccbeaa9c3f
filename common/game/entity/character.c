/* A new character, and the memory that one owns. */
#include "game/entity/entity.h"

const char *const status_names[] = {"freeze",  "freeze_immunity", "poison",    "venom", "poison_immunity",
                                    "reflect", "protect",         "unprotect", NULL};

void character_set_level(character *ch, const content *c, skill_type which, int32_t level)
{
    ch->xp_hundredths[which] = rolls_xp_for_level(&c->rules, level);
    if (which == SKILL_CONSTITUTION)
        ch->hp = level;
    if (which == SKILL_PRAYER)
        ch->prayer_units = (uint64_t)level * PRAYER_UNITS;
}

character character_new(const content *c)
{
    character ch = {
        .position = c->starter.spawn,
        .style = c->bare_hands.weapon.default_style,
        .running = true,
        .auto_retaliate = true,
    };
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        character_set_level(&ch, c, which, c->rules.skills.start_levels[which]);
    return ch;
}

void character_free(character *ch)
{
    vector_free(&ch->bank);
    vector_free(&ch->claims);
    vector_free(&ch->chosen_once);
}
