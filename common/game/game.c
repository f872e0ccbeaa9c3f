#include "game/combat.h"
#include "game/duel_hooks.h"
#include "game/movement.h"
#include "game/npc.h"
#include "game/object.h"
#include "game/player.h"

static void world_timers_run(game *g)
{
    combat_timers_run_npcs(g);
    objects_timers_run(g);
    ground_timers_run(g);
    stores_timers_run(g);
}

/* The whole tick, after its commands. Every attack is launched before any lands, and every hit lands before
 * anyone dies, so the order of the fighters decides nothing between them. */
static const struct {
    const char *name;
    void (*run)(game *g);
    bool in_fights;
} phases[] = {
    {"npcs", npcs_think, false},
    {"movement", movement_step, true},
    {"errands", errands_finish, false},
    {"attacks", attacks_launch, true},
    {"hits", hits_land, true},
    {"deaths", deaths_resolve, true},
    {"duels", duels_advance, false},
    {"timers", world_timers_run, false},
    {"players", players_timers_run, true},
};

const game_output *game_step(game *g, const command *commands, size_t count)
{
    entities_recycle(g);
    for (size_t i = 0; i < count; i++) {
        refusal result = game_command(g, &commands[i]);
        *vector_push(&g->out->results) = result;
    }
    if (g->phase_done)
        g->phase_done(g->context, 0);
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        if (phases[i].in_fights || !g->fight)
            phases[i].run(g);
        if (g->phase_done)
            g->phase_done(g->context, i + 1);
    }
    vector_clear(&g->changed_stores);
    return output_finish(g);
}

const char *game_phase_name(size_t phase)
{
    if (phase == 0)
        return "commands";
    return phase <= COUNT_OF(phases) ? phases[phase - 1].name : NULL;
}

static void take_content(game *g, const content *c)
{
    g->content = content_retain(c);
    g->rules = &c->rules;
}

static void start(game *g, const uint8_t key[RANDOM_KEY_BYTES], uint32_t tick)
{
    random_key(&g->random, key);
    g->now = tick + 1;
    g->durable_tick = tick;
    g->out = &g->outputs[0];
}

game *game_new(const game_options *options)
{
    game *g = memory_new(1, sizeof *g);
    take_content(g, options->content);
    start(g, options->key, options->tick);
    g->fight = options->fight;
    g->next_key = GREATER(options->next_key, 1);
    g->phase_done = options->phase_done;
    g->context = options->context;
    g->owns_router = !options->router;
    g->router = g->owns_router ? router_new() : options->router;
    g->grid = g->fight ? grid_extract(g->content->grid, options->arena) : grid_clone(g->content->grid);
    commands_open(g);
    entities_open(g);
    if (!g->fight) {
        objects_open(g);
        npcs_open(g);
        duels_open(g);
    }
    return g;
}

void game_free(game *g)
{
    if (!g)
        return;
    if (!g->fight) {
        duels_close(g);
        npcs_close(g);
        objects_close(g);
    }
    entities_close(g);
    movement_release(g);
    vector_free(&g->awake_npcs);
    vector_free(&g->hits);
    vector_free(&g->fatalities);
    vector_free(&g->perishables);
    vector_free(&g->shortages);
    vector_free(&g->changed_stores);
    output_free(&g->outputs[0]);
    output_free(&g->outputs[1]);
    grid_free(g->grid);
    if (g->owns_router)
        router_free(g->router);
    content_release(g->content);
    free(g);
}

void game_reset(game *g, const uint8_t key[RANDOM_KEY_BYTES], uint32_t tick)
{
    assert(g->fight);
    while (g->players.count > 0)
        entity_destroy(g, &g->players.items[--g->players.count]->body);
    entities_recycle(g);
    output_clear((game_output *)output_finish(g));
    entities_recycle(g);
    vector_clear(&g->hits);
    g->bans = (duel_terms){0};
    start(g, key, tick);
}

void game_set_durable_tick(game *g, uint32_t tick)
{
    g->durable_tick = GREATER(g->durable_tick, tick);
}

void game_set_content(game *g, const content *next)
{
    assert(!g->fight && next->symbols == g->content->symbols);
    const content *old = g->content;
    take_content(g, next);
    grid_free(g->grid);
    g->grid = grid_clone(next->grid);
    entities_reload(g);
    objects_reload(g, old);
    npcs_reload(g, old);
    movement_reload(g);
    stores_reload(g);
    vector_each (p, &g->players)
        player_reload(g, *p, old);
    content_release(old);
}
