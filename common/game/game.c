/* A world's step, and its life from opening to closing. */
#include "game/game.h"
#include "game/combat/combat.h"
#include "game/movement/movement.h"
#include "game/prefetch.h"

static void move_everyone(game *g)
{
    movement_step(g, npc_move);
}

static void land_hits(game *g)
{
    hits_land(g, npc_struck);
}

static void resolve_deaths(game *g)
{
    deaths_resolve(g, world_death);
}

static void run_timers(game *g)
{
    combat_timers_run_npcs(g);
    objects_timers_run(g);
    ground_timers_run(g);
    item_spawns_timers_run(g);
    shops_timers_run(g);
}

/* The whole tick, after its commands. A fight's is fight_run_tick() in game/fight/fight.c. */
static const struct {
    const char *name;
    void (*run)(game *g);
} phases[] = {
    {"npcs", npcs_think},        {"movement", move_everyone},
    {"errands", errands_finish}, {"effects", statuses_run},
    {"attacks", attacks_launch}, {"hits", land_hits},
    {"deaths", resolve_deaths},  {"duels", duels_advance},
    {"timers", run_timers},      {"players", players_timers_run},
};

const game_output *game_step(game *g, const command *commands, size_t count)
{
    entities_recycle(g);
    for (size_t i = 0; i < count; i++) {
        prefetch_commands_ahead(g, &commands[i], count - i);
        refusal result = game_command(g, &commands[i]);
        *vector_push(&g->out->results) = result;
    }
    if (g->phase_done)
        g->phase_done(g->context, 0);
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        phases[i].run(g);
        if (g->phase_done)
            g->phase_done(g->context, i + 1);
    }
    vector_clear(&g->changed_shops);
    return output_finish(g);
}

const char *game_phase_name(size_t phase)
{
    if (phase == 0)
        return "commands";
    return phase <= COUNT_OF(phases) ? phases[phase - 1].name : NULL;
}

game *game_new(const game_options *options)
{
    game *g = state_new(options->content, grid_clone(options->content->grid), NULL, false);
    random_key(&g->random, options->key);
    g->now = options->tick + 1;
    g->durable_tick = options->tick;
    g->engine = FIGHT_ENGINE_VERSION;
    g->next_key = GREATER(options->next_key, 1);
    g->movement.work_budget = MOVEMENT_WORK_BUDGET;
    g->phase_done = options->phase_done;
    g->context = options->context;
    objects_open(g);
    npcs_open(g);
    item_spawns_open(g);
    duels_open(g, options->max_fights, options->workers);
    return g;
}

void game_free(game *g)
{
    if (!g)
        return;
    duels_free(g);
    trades_free(g);
    item_spawns_close(g);
    npcs_close(g);
    objects_close(g);
    state_free(g);
}

void game_set_durable_tick(game *g, uint32_t tick)
{
    g->durable_tick = GREATER(g->durable_tick, tick);
}

void game_set_content(game *g, const content *next)
{
    assert(next->symbols == g->content->symbols);
    const content *old = g->content;
    g->content = content_retain(next);
    g->rules = &next->rules;
    g->rolls = &next->rules.rolls;
    grid_free(g->grid);
    g->grid = grid_clone(next->grid);
    entities_reload(g);
    objects_reload(g);
    npcs_reload(g);
    movement_reload(g);
    shops_reload(g);
    ground_reload(g, old);
    item_spawns_reload(g, old);
    game_rescue_ground(g, old);
    vector_each (p, &g->players)
        player_reload(g, *p, old);
    content_release(old);
}
