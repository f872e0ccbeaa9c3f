/* Prefetching a fight, for a loop that steps more of them than the cache holds. */
#include "game/fight/private.h"

#define PREFETCH(object) prefetch_bytes_far(&(object), sizeof(object))

void fight_prefetch_handle(const fight *f)
{
    prefetch_bytes_far(f, offsetof(fight, start));
    __builtin_prefetch(&f->output);
    PREFETCH(f->turns);
    PREFETCH_KEEP_CALLS();
}

void fight_prefetch_state(const fight *f)
{
    prefetch_bytes_far(f->game, offsetof(game, expiring));
    prefetch_bytes_far(&f->game->gone, offsetof(game, random.batch) - offsetof(game, gone));
    for (int side = 0; side < DUEL_SIDES; side++) {
        const player *p = f->fighters[side];
        prefetch_bytes_far(p, offsetof(player, character.xp_hundredths));
        PREFETCH(p->character.equipment);
        __builtin_prefetch(&p->duel.quit);
    }
    PREFETCH_KEEP_CALLS();
}

void fight_prefetch_lists(const fight *f)
{
    const game *g = f->game;
    __builtin_prefetch(g->players.items);
    __builtin_prefetch(g->hits.items);
    __builtin_prefetch(g->movement.pursuers.items);
    __builtin_prefetch(g->out->changes.items);
    prefetch_bytes_far(g->out->events.items, 2 * sizeof(event));
    __builtin_prefetch(g->random.batch + sizeof g->random.batch - g->random.left_bytes);
    __builtin_prefetch(g->outputs[g->out == g->outputs].memory.blocks);
    __builtin_prefetch(g->affected.items);
    for (int side = 0; side < DUEL_SIDES; side++)
        if (f->fighters[side]->body.affected)
            PREFETCH(f->fighters[side]->character.effects);
    PREFETCH_KEEP_CALLS();
}
