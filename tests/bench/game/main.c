/* The rules alone, without encoding or storing: 10,000 players hunt 20,000 NPCs with all three attack types.
 * Times are CPU time, by phase of the step. */
#include "content/load.h"
#include "game/game.h"
#include "tests/bench/cpu_clock.h"

#include <sodium.h>
#include <stdio.h>
#include <sys/resource.h>

enum {
    PLAYERS = 10000,
    WARM_TICKS = 100,
    TICKS = 300,
    PHASES_MAX = 16,
    FIRST_TILE = 1000,
    SIDE = 1000
};

static const char WORLD[] = "areas: [{id: plain, name: Plain, bounds: [1000, 1000, 1999, 1999], mobSpawns: ["
                            "[goblin, [1250, 1250], 5000, 249], [goblin, [1250, 1750], 5000, 249],"
                            "[wolf, [1750, 1250], 5000, 249], [dark_wizard, [1750, 1750], 5000, 249]]}]";

typedef struct {
    double mark_ms;
    double phase_ms[PHASES_MAX];
    uint64_t events[EVENT_KIND_LIMIT];
    uint64_t commands, saves, changes;
} figures;

static void phase_done(void *context, size_t phase)
{
    figures *f = context;
    double now_ms = cpu_ms();
    f->phase_ms[phase] += now_ms - f->mark_ms;
    f->mark_ms = now_ms;
}

static void enter(game *g, uint32_t account, random_stream *random)
{
    static const char *const weapons[] = {"steel_scimitar", "oak_shortbow", "staff_of_air"};
    const content *c = game_content(g);
    character ch = character_new(c);
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        character_set_level(&ch, c, which, 30);
    ch.position.x = FIRST_TILE + (int32_t)random_below(random, SIDE);
    ch.position.z = FIRST_TILE + (int32_t)random_below(random, SIDE);
    ch.equipment[SLOT_WEAPON] = (item_amount){symbols_find(c->symbols, weapons[account % 3]), 1};
    ch.equipment[SLOT_ARROWS] = (item_amount){symbols_find(c->symbols, "iron_arrow"), 1000};
    ch.autocast = account % 3 == 2 ? symbols_find(c->symbols, "wind_strike") : SYMBOL_NONE;
    ch.inventory[0] = (item_amount){symbols_find(c->symbols, "mind_rune"), 1000};
    for (size_t slot = 1; slot < 12; slot++)
        ch.inventory[slot] = (item_amount){symbols_find(c->symbols, "trout"), 1};
    game_enter(g, &(player_arrival){.account = account, .name = "hunter", .character = &ch});
}

/* The first command of this kind that would be accepted, on something near. */
static bool aim(const game *g, const player *p, entity_kind kind, command *c)
{
    rect zones = rect_grown(rect_of_tile(zone_of(p->body.at)), kind == KIND_NPC);
    rect_each (zone, zones) {
        for (const entity *e = game_zone_first(g, zone, kind); e; e = game_zone_next(e)) {
            c->kind = kind == KIND_NPC ? COMMAND_ATTACK : COMMAND_PICK_UP;
            c->target = e->id;
            if (game_check(g, c) == ACCEPTED)
                return true;
        }
    }
    return false;
}

static bool decide(const game *g, const player *p, random_stream *random, command *c)
{
    *c = (command){.kind = COMMAND_EAT, .player = p->body.id, .item = p->character.inventory[11].item};
    if (p->body.hp < p->body.max_hp / 2 && game_check(g, c) == ACCEPTED)
        return true;
    if (p->body.target != ENTITY_NONE || player_is_moving(p))
        return false;
    if (aim(g, p, KIND_ITEM, c) || aim(g, p, KIND_NPC, c))
        return true;
    c->kind = COMMAND_MOVE;
    c->to = p->body.at;
    c->to.x += random_between(random, -12, 12);
    c->to.z += random_between(random, -12, 12);
    return true;
}

static double play_tick(game *g, figures *f, random_stream *random, command *commands)
{
    uint32_t count = 0;
    size_t given = 0;
    const player *const *players = game_players(g, &count);
    for (uint32_t i = 0; i < count; i++)
        given += decide(g, players[i], random, &commands[given]);
    double start_ms = f->mark_ms = cpu_ms();
    const game_output *out = game_step(g, commands, given);
    double step_ms = cpu_ms() - start_ms;
    game_set_durable_tick(g, out->tick);
    f->commands += given;
    f->saves += out->saves.count;
    f->changes += out->changes.count;
    vector_each (e, &out->events)
        f->events[e->kind]++;
    return step_ms;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(const game *g, const figures *f, double *step_ms)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    qsort(step_ms, TICKS, sizeof *step_ms, compare_times);
    printf("%u players, %u NPCs, %d ticks\n", game_count(g, KIND_PLAYER), game_count(g, KIND_NPC), TICKS);
    printf("step: median %.2f ms, p99 %.2f ms; peak memory %ld MB\n", step_ms[TICKS / 2],
           step_ms[TICKS * 99 / 100], usage.ru_maxrss / 1024);
    for (size_t phase = 0; game_phase_name(phase); phase++)
        printf("  %-9s %.2f ms\n", game_phase_name(phase), f->phase_ms[phase] / TICKS);
    printf("each tick: %.0f commands, %.0f attacks, %.0f projectiles, %.0f deaths, %.0f changed entities, "
           "%.0f saves\n",
           (double)f->commands / TICKS, (double)f->events[EVENT_ATTACK] / TICKS,
           (double)f->events[EVENT_PROJECTILE_LAUNCHED] / TICKS,
           (double)f->events[EVENT_ENTITY_DEATH] / TICKS, (double)f->changes / TICKS,
           (double)f->saves / TICKS);
}

int main(void)
{
    symbols *table = symbols_new();
    content_report faults = {0};
    const content *shipped = sodium_init() >= 0 ? content_load_shipped(table, NULL, 0, &faults) : NULL;
    const content *c = shipped ? content_overlay(shipped, WORLD, &faults) : NULL;
    if (!c) {
        buffer text = {0};
        content_report_write(&faults, false, &text);
        fputs(buffer_text(&text), stderr);
        buffer_free(&text);
        return EXIT_FAILURE;
    }
    figures f = {0};
    random_stream random;
    random_seed(&random, 1);
    game *g = game_new(&(game_options){.content = c, .phase_done = phase_done, .context = &f});
    for (uint32_t account = 1; account <= PLAYERS; account++)
        enter(g, account, &random);
    command *commands = memory_new(PLAYERS, sizeof *commands);
    for (int tick = 0; tick < WARM_TICKS; tick++)
        play_tick(g, &f, &random, commands);
    f = (figures){0};
    double step_ms[TICKS];
    for (int tick = 0; tick < TICKS; tick++)
        step_ms[tick] = play_tick(g, &f, &random, commands);
    report(g, &f, step_ms);
    free(commands);
    game_free(g);
    content_release(c);
    content_release(shipped);
    content_report_free(&faults);
    symbols_free(table);
    return EXIT_SUCCESS;
}
