/* Making, emptying and freeing the state of a game. */
#include "game/state/private.h"

game *state_new(const content *c, grid *ground, router *scratch, bool is_fight)
{
    game *g = memory_new(1, sizeof *g);
    g->content = content_retain(c);
    g->rules = &c->rules;
    g->rolls = &c->rules.rolls;
    g->is_fight = is_fight;
    g->grid = ground;
    g->owns_router = !scratch;
    g->router = scratch ? scratch : router_new();
    g->out = &g->outputs[0];
    entities_open(g);
    return g;
}

void state_free(game *g)
{
    entities_close(g);
    vector_free(&g->movement.queue);
    vector_free(&g->movement.npc_movers);
    vector_free(&g->movement.pursuers);
    vector_free(&g->awake_npcs);
    vector_free(&g->hits);
    vector_free(&g->hit_effects);
    vector_free(&g->affected);
    vector_free(&g->pending_deaths);
    vector_free(&g->expiring);
    vector_free(&g->shop_stocks);
    vector_free(&g->changed_shops);
    vector_free(&g->rescued_owners);
    output_free(&g->outputs[0]);
    output_free(&g->outputs[1]);
    if (!g->borrows_grid)
        grid_free(g->grid);
    if (g->owns_router)
        router_free(g->router);
    content_release(g->content);
    free(g);
}

void state_reset(game *g)
{
    assert(g->is_fight);
    while (g->players.count > 0)
        entity_destroy(g, &g->players.items[--g->players.count]->body);
    entities_recycle(g);
    output_clear((game_output *)output_flush(g));
    entities_recycle(g);
    vector_clear(&g->hits);
    vector_clear(&g->hit_effects);
    vector_clear(&g->affected);
}
