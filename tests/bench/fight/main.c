/* Headless fights on one core: ticks a second with the house tactics on both sides, and the cost of a start.
 */
#include "content/load.h"
#include "tactics/tournament.h"

#include <stdio.h>
#include <time.h>

enum {
    DUELS = 10000,
    STARTS = 200000
};

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

int main(void)
{
    symbols *names = symbols_new();
    content_report report = {0};
    const content *c = content_load_shipped(names, NULL, 0, &report);
    content_report_free(&report);
    if (!c)
        return 1;
    vector_each (set, &c->kit_sets) {
        tournament t = {.content = c, .kit_set = set, .seed = 1};
        double began = cpu_seconds();
        while (t.duels < DUELS)
            tournament_play(&t);
        double fought = cpu_seconds();
        for (int i = 0; i < STARTS; i++)
            fight_begin(t.fight, &t.fight->start, t.fight->key);
        printf("%-8s %8.0f fight-ticks/s  %6.0f duels/s  %5.2f us a start\n", symbols_name(names, set->id),
               (double)t.ticks / (fought - began), DUELS / (fought - began),
               (cpu_seconds() - fought) * 1e6 / STARTS);
        tournament_free(&t);
    }
    content_release(c);
    symbols_free(names);
    return 0;
}
