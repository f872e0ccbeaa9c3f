/* Measures the ladder in the pvp kit set, and fails if a figure misses its bound. Its arguments are the
 * number of duels for each pair, and the one part to run. */
#include "content/load.h"
#include "tactics/tournament.h"

#include <math.h>
#include <stdio.h>

enum {
    USUAL_DUELS = 10000
};

typedef struct {
    const content *content;
    uint64_t duels;
    bool failed;
} trial;

typedef struct {
    double wins_pct, losses_pct, kills_pct, ticks;
    double place_lead_pct; /* of whoever starts on the arena's first tile */
} outcome;

static outcome play(const trial *all, const bot_kind *first, const bot_kind *second)
{
    const content *c = all->content;
    tournament t = {.content = c,
                    .kit_set = content_kit_set(c, symbols_find(c->symbols, "pvp")),
                    .bots = {first, second},
                    .seed = 1};
    double place_lead = 0;
    while (t.duels < all->duels) {
        tournament_play(&t);
        const fight *f = t.fight;
        if (f->result.winner != DUEL_NO_WINNER)
            place_lead += tile_equals(f->start.fighters[f->result.winner].at, f->arena->starts[0]) ? 1 : -1;
    }
    double duels = (double)t.duels;
    outcome o = {(double)t.first_side.wins * 100 / duels, (double)t.first_side.losses * 100 / duels,
                 (double)t.endings[DUEL_REASON_KILL] * 100 / duels, (double)t.ticks / duels,
                 place_lead * 100 / duels};
    tournament_free(&t);
    printf("%-8s  %-25s  %5.1f  %6.1f  %5.1f  %5.0f", first->name, second->name, o.wins_pct, o.losses_pct,
           o.kills_pct, o.ticks);
    return o;
}

static void judge(trial *all, bool holds, const char *bound)
{
    printf("  %s%s\n", holds ? "" : "MISSED: ", bound);
    fflush(stdout);
    all->failed |= !holds;
}

static const bot_kind *rung(int number)
{
    char name[16];
    snprintf(name, sizeof name, "ladder%d", number);
    return bot_kind_find(name);
}

static void play_rungs(trial *all)
{
    for (int number = 2; number <= LADDER_RUNGS; number++)
        judge(all, play(all, rung(number), rung(number - 1)).wins_pct >= 60, "wins 60%");
    judge(all, play(all, rung(LADDER_RUNGS), rung(1)).wins_pct >= 95, "wins 95%");
}

static void play_mirrors(trial *all)
{
    for (int number = 1; number <= LADDER_RUNGS; number++) {
        outcome o = play(all, rung(number), rung(number));
        printf("  first tile %+.1f;", o.place_lead_pct);
        double three_deviations_pct = 300 / sqrt((double)all->duels);
        bool is_even = fmax(fabs(o.wins_pct - o.losses_pct), fabs(o.place_lead_pct)) < three_deviations_pct;
        judge(all, is_even && o.kills_pct > 90, "even within 3 deviations, and 90% kills");
    }
}

static void play_fixed_habits(trial *all)
{
    const bot_kind *top = rung(LADDER_RUNGS);
    char name[32];
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++) {
        for (int fixes_overhead = 0; fixes_overhead < 2; fixes_overhead++) {
            bot_kind fixed = *top;
            *(fixes_overhead ? &fixed.player.shunned_overheads : &fixed.player.shunned_attacks) =
                ~(1U << type);
            snprintf(name, sizeof name, fixes_overhead ? "prays only against %s" : "attacks only by %s",
                     attack_type_names[type]);
            fixed.name = name;
            outcome o = play(all, top, &fixed);
            judge(all, o.wins_pct > o.losses_pct, "wins more than it loses");
        }
    }
}

int main(int argc, char **argv)
{
    static const char *const PART_NAMES[] = {"rungs", "mirrors", "habits", NULL};
    static void (*const PARTS[])(trial *) = {play_rungs, play_mirrors, play_fixed_habits};
    int only = argc > 2 ? term_find(PART_NAMES, argv[2]) : 0;
    symbols *names = symbols_new();
    content_report report = {0};
    trial all = {content_load_shipped(names, NULL, 0, &report),
                 argc > 1 ? strtoull(argv[1], NULL, 10) : USUAL_DUELS, false};
    content_report_free(&report);
    if (!all.content || all.duels == 0 || only < 0) {
        fputs("usage: bench-ladder [DUELS [rungs|mirrors|habits]], with the shipped content at hand\n",
              stderr);
        return 2;
    }
    printf("%-8s  %-25s  WINS %%  LOSSES  KILLS  TICKS  BOUND\n", "BOT", "AGAINST");
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (i == (size_t)only || argc <= 2)
            PARTS[i](&all);
    content_release(all.content);
    symbols_free(names);
    return all.failed;
}
