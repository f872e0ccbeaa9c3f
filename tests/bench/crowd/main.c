/* Movement and NPCs under load: a packed square, a rush of unreachable goals, and NPCs asleep and awake.
 * Times are the CPU time of a whole game step. */
#include "content/load.h"
#include "game/game.h"
#include "tests/bench/cpu_clock.h"

#include <sodium.h>
#include <stdio.h>

/* An area of 1000 x 1000 tiles. It has a room without a door in the middle. */
#define WORLD(spawns)                                                                               \
    "{areas: [{id: plain, name: Plain, bounds: [1000, 1000, 1999, 1999], mobSpawns: [" spawns "], " \
    "buildings: [{bounds: [1498, 1498, 1502, 1502], doors: []}]}]}"

static const tile MIDDLE = {1500, 1500};

typedef struct {
    game *game;
    random_stream random;
    VECTOR(entity_id) players;
    VECTOR(command) commands;
    double total_ms, worst_ms;
    uint32_t ticks;
    uint64_t moves, searches;
} trial;

static tile random_tile(trial *t, rect area)
{
    int32_t x = random_between(&t->random, area.min_x, area.max_x);
    return (tile){x, random_between(&t->random, area.min_z, area.max_z)};
}

static trial trial_begin(const content *shipped, const char *overlay, uint32_t players, rect ground)
{
    content_report report = {0};
    const content *world = content_overlay(shipped, overlay, &report);
    if (!world) {
        fprintf(stderr, "%s: %s\n", report.findings.items[0].field, report.findings.items[0].message);
        exit(EXIT_FAILURE);
    }
    trial t = {.game = game_new(&(game_options){.content = world})};
    content_release(world);
    content_report_free(&report);
    random_seed(&t.random, 1);
    for (uint32_t i = 0; i < players; i++) {
        entity_id id = game_enter(t.game, &(player_arrival){.account = i + 1, .name = "walker"});
        tile at;
        do
            at = random_tile(&t, ground);
        while (tile_distance(at, MIDDLE) <= 2 || game_teleport(t.game, id, at) != ACCEPTED);
        *vector_push(&t.players) = id;
    }
    game_step(t.game, NULL, 0);
    return t;
}

static void order_move(trial *t, entity_id id, tile to)
{
    *vector_push(&t->commands) = (command){.kind = COMMAND_MOVE, .player = id, .to = to};
}

static void trial_step(trial *t)
{
    double started_ms = cpu_ms();
    const game_output *out = game_step(t->game, t->commands.items, t->commands.count);
    double spent_ms = cpu_ms() - started_ms;
    vector_clear(&t->commands);
    t->total_ms += spent_ms;
    t->worst_ms = GREATER(t->worst_ms, spent_ms);
    t->ticks++;
    t->searches += game_route_figures(t->game).searches;
    vector_each (change, &out->changes)
        t->moves += !tile_equals(change->was_at, change->entity->at);
}

static void trial_end(trial *t, const char *name)
{
    printf("%-52s %5u %8.2f %8.2f %8.0f %8.0f\n", name, t->ticks, t->total_ms / t->ticks, t->worst_ms,
           (double)t->moves / t->ticks, (double)t->searches / t->ticks);
    game_free(t->game);
    vector_free(&t->players);
    vector_free(&t->commands);
}

static void packed_square(const content *shipped)
{
    rect square = rect_footprint((tile){1200, 1200}, 30, 30);
    trial t = trial_begin(shipped, WORLD(""), 2000, square);
    while (t.ticks < 100) {
        vector_each (id, &t.players)
            if (!player_is_moving(game_player(t.game, *id)))
                order_move(&t, *id, random_tile(&t, square));
        trial_step(&t);
    }
    trial_end(&t, "2,000 players walk about a 30 x 30 square");
}

/* Runs until the last of them has had its search. */
static void unreachable_goals(const content *shipped)
{
    trial t = trial_begin(shipped, WORLD(""), 10000, rect_footprint(MIDDLE, 126, 126));
    vector_each (id, &t.players)
        order_move(&t, *id, MIDDLE);
    do
        trial_step(&t);
    while (game_route_figures(t.game).waiting > 0);
    trial_end(&t, "10,000 players ask for a sealed room, until served");
}

static void population(const content *shipped, uint32_t players, const char *name)
{
    buffer spawns = {0};
    for (int32_t i = 0; i < 400; i++)
        buffer_printf(&spawns, "%s{id: %s, position: [%d, %d], spawnRadius: 24, maxCount: 50}", i ? ", " : "",
                      i % 2 ? "goblin" : "chicken", 1025 + i % 20 * 50, 1025 + i / 20 * 50);
    buffer overlay = {0};
    buffer_printf(&overlay, WORLD("%s"), buffer_text(&spawns));
    trial t = trial_begin(shipped, buffer_text(&overlay), players, rect_footprint(MIDDLE, 1000, 1000));
    while (t.ticks < 100)
        trial_step(&t);
    trial_end(&t, name);
    buffer_free(&spawns);
    buffer_free(&overlay);
}

int main(void)
{
    symbols *table = symbols_new();
    content_report report = {0};
    const content *shipped = sodium_init() < 0 ? NULL : content_load_shipped(table, NULL, 0, &report);
    if (!shipped)
        return EXIT_FAILURE;
    printf("%-52s %5s %8s %8s %8s %8s\n", "For each tick", "ticks", "mean ms", "worst ms", "moved",
           "searches");
    packed_square(shipped);
    unreachable_goals(shipped);
    population(shipped, 0, "20,000 NPCs, asleep");
    population(shipped, 10000, "20,000 NPCs among 10,000 players who stand");
    content_release(shipped);
    content_report_free(&report);
    symbols_free(table);
    return EXIT_SUCCESS;
}
