/* Copying a fight under way, and giving the copy other dice, for search. */
#include "game/fight/private.h"

#define vector_assign(to, from)                                                  \
    (vector_reserve(to, (size_t)(from)->count + 1), (to)->count = (from)->count, \
     (void)((from)->count && memcpy((to)->items, (from)->items, (from)->count * sizeof *(to)->items)))

/* A fighter has no bank, claims, death lock, trade or duel, so it points only to its game, its target and its
 * assailants. */
static void copy_fighter(fight *to, const fight *from, int side)
{
    player *copy = fighter_of(to, side);
    const player *original = from->fighters[side];
    __auto_type assailants = copy->assailants;
    uint32_t changed_parts = copy->body.changed_parts;

    *copy = *original;
    copy->game = to->game;
    copy->assailants = assailants;
    vector_assign(&copy->assailants, &original->assailants);
    copy->body.changed_parts = changed_parts;
    copy->body.last_target = original->body.last_target ? &fighter_of(to, !side)->body : NULL;
    to->game->players.items[copy->body.list_index] = copy;
    entity_changed(to->game, &copy->body, PART_ALL);
}

static void copy_inputs(fight *to, const fight *from)
{
    vector_assign(&to->inputs, &from->inputs);
    vector_each (input, &to->inputs)
        if (input->command.text)
            input->command.text = region_copy_text(&to->texts, input->command.text);
    to->text_bytes = from->text_bytes;
}

void fight_copy(fight *to, const fight *from)
{
    assert(to != from);
    fight_begin(to, &from->start, from->key);
    for (int side = 0; side < DUEL_SIDES; side++)
        copy_fighter(to, from, side);
    game *g = to->game;
    g->now = from->game->now;
    g->random = from->game->random;
    g->movement.round = from->game->movement.round;
    vector_assign(&g->hits, &from->game->hits);
    vector_assign(&g->hit_effects, &from->game->hit_effects);
    vector_assign(&g->affected, &from->game->affected);
    to->ticks = from->ticks;
    to->result = from->result;
    memcpy(to->turns, from->turns, sizeof to->turns);
    if (to->recording)
        copy_inputs(to, from);
}

void fight_reroll(fight *f, const uint8_t key[RANDOM_KEY_BYTES])
{
    random_key(&f->game->random, key);
}
