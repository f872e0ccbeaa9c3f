/* `tickstone arena`: headless duels between built-in bots, for balancing kits and checking fairness. */
#include "clients/cli/content_folders.h"
#include "clients/cli/output.h"
#include "clients/cli/progress.h"
#include "tactics/tournament.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct {
    int64_t duels, seed;
    const char *bots, *roles, *kit_set;
    setting_list content;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, duels, "duels", "1000", 1, 1000000000, "How many duels to fight"),
    SETTING_INTEGER(options, seed, "seed", "1", 0, INT64_MAX, "The same seed gives the same duels"),
    SETTING_TEXT(options, bots, "bots", "A,B", "house,house",
                 "The two sides' bots: random, house, ladder1 to ladder6, or champion"),
    SETTING_TEXT(options, roles, "roles", "A,B", NULL, "The two sides' roles; drawn for each duel if unset"),
    SETTING_TEXT(options, kit_set, "kit-set", "ID", NULL,
                 "The kit set; the one most often scheduled if unset"),
    SETTING_LIST(options, content, "content", "DIR", "Content to lay over the shipped set"),
};

/* A share of wins among all duels, with Wilson's 95% interval. */
typedef struct {
    uint64_t duels;
    double rate, low, high;
} estimate;

static estimate wilson_estimate(score s)
{
    const double z = 1.959964;
    uint64_t duels = s.wins + s.losses + s.draws;
    double n = (double)duels;
    double rate = (double)s.wins / n;
    double centre = rate + z * z / (2 * n);
    double spread = z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n));
    double scale = 1 + z * z / n;
    return (estimate){duels, rate, fmax((centre - spread) / scale, 0), fmin((centre + spread) / scale, 1)};
}

/* One line of the report. `kit` is "" for the whole role, and `against` for all other roles. */
typedef struct {
    const char *role, *kit, *against;
    score score;
} row;

typedef VECTOR(row) row_list;

static void add_row(row_list *rows, const tournament *t, const role_definition *role,
                    const kit_definition *kit, const role_definition *against)
{
    const symbols *names = t->content->symbols;
    score s = tournament_score(t, role, kit, against);
    if (s.wins + s.losses + s.draws > 0)
        *vector_push(rows) = (row){symbols_name(names, role->id), kit ? symbols_name(names, kit->id) : "",
                                   against ? symbols_name(names, against->id) : "", s};
}

static json_t *score_json(score s)
{
    estimate e = wilson_estimate(s);
    return json_pack("{s:I,s:I,s:I,s:f,s:[f,f]}", "duels", (json_int_t)e.duels, "wins", (json_int_t)s.wins,
                     "draws", (json_int_t)s.draws, "winRate", e.rate, "interval", e.low, e.high);
}

static void print_json(const tournament *t, const row_list *rows)
{
    json_t *endings = json_object();
    for (duel_reason reason = DUEL_REASON_KILL; reason < DUEL_REASON_CANCELLED; reason++)
        json_object_set_new(endings, duel_reason_name(reason), json_integer((json_int_t)t->endings[reason]));
    json_t *rates = json_array();
    vector_each (r, rows) {
        json_t *entry = json_pack("{s:s,s:s,s:s}", "role", r->role, "kit", r->kit, "against", r->against);
        json_object_update_new(entry, score_json(r->score));
        json_array_append_new(rates, entry);
    }
    score first = t->first_side;
    json_t *result =
        json_pack("{s:I,s:[I,I],s:I,s:I,s:I,s:s,s:[s,s],s:o,s:o,s:o}", "duels", (json_int_t)t->duels, "wins",
                  (json_int_t)first.wins, (json_int_t)first.losses, "draws", (json_int_t)first.draws, "ticks",
                  (json_int_t)t->ticks, "seed", (json_int_t)t->seed, "kitSet",
                  symbols_name(t->content->symbols, t->kit_set->id), "bots", t->bots[0]->name,
                  t->bots[1]->name, "endings", endings, "firstSide", score_json(first), "rates", rates);
    output_json(result);
    json_decref(result);
}

static void print_row(table *lines, const row *r)
{
    estimate e = wilson_estimate(r->score);
    table_row(lines, "%s\t%s\t%s\t%" PRIu64 "\t%.1f\t%.1f to %.1f\t%" PRIu64, r->role,
              *r->kit ? r->kit : "all", *r->against ? r->against : "others", e.duels, e.rate * 100,
              e.low * 100, e.high * 100, r->score.draws);
}

static void print_text(const tournament *t, const row_list *rows)
{
    double duels = (double)t->duels;
    printf("%" PRIu64 " duels with the %s kits: %.0f ticks on average, %.1f%% ended by a kill\n\n", t->duels,
           symbols_name(t->content->symbols, t->kit_set->id), (double)t->ticks / duels,
           (double)t->endings[DUEL_REASON_KILL] * 100 / duels);
    score first = t->first_side;
    table lines = {0};
    table_row(&lines, "WHO\tKIT\tAGAINST\tDUELS\tWINS %%\t95%% INTERVAL\tDRAWS");
    bool mirror = t->bots[0] == t->bots[1];
    const char *a = mirror ? "first side" : t->bots[0]->name;
    const char *b = mirror ? "second side" : t->bots[1]->name;
    print_row(&lines, &(row){a, "", b, first});
    print_row(&lines, &(row){b, "", a, {first.losses, first.wins, first.draws}});
    vector_each (r, rows)
        print_row(&lines, r);
    table_print(&lines);
}

static void report(const tournament *t, bool json)
{
    row_list rows = {0};
    vector_each (role, &t->kit_set->roles) {
        add_row(&rows, t, role, NULL, NULL);
        vector_each (against, &t->kit_set->roles)
            if (against != role)
                add_row(&rows, t, role, NULL, against);
        vector_each (kit, &role->kits)
            if (role->kits.count > 1)
                add_row(&rows, t, role, kit, NULL);
    }
    if (json)
        print_json(t, &rows);
    else
        print_text(t, &rows);
    vector_free(&rows);
}

static const char *add_name(region *memory, const char *list, const content *c, symbol id)
{
    return region_printf(memory, "%s%s%s", list, *list ? ", " : "", symbols_name(c->symbols, id));
}

static int choose_kit_set(tournament *t, const char *name, region *memory)
{
    const content *c = t->content;
    const char *known = "";
    vector_each (set, &c->kit_sets) {
        known = add_name(memory, known, c, set->id);
        if (name ? set->id == symbols_find(c->symbols, name)
                 : !t->kit_set || set->weight > t->kit_set->weight)
            t->kit_set = set;
    }
    if (!c->kit_sets.count || !c->arenas.count)
        return cli_fail("the content needs a kit set and an arena");
    return t->kit_set ? 0 : cli_wrong_usage("there is no kit set \"%s\"; there are: %s", name, known);
}

static bool split_pair(const char *pair, const char *names[DUEL_SIDES], region *memory)
{
    const char *comma = strchr(pair, ',');
    if (!comma || strchr(comma + 1, ','))
        return false;
    names[0] = region_copy(memory, pair, (size_t)(comma - pair));
    names[1] = comma + 1 + strspn(comma + 1, " ");
    return true;
}

static int choose_bots(tournament *t, const char *pair, region *memory)
{
    const char *names[DUEL_SIDES];
    if (!split_pair(pair, names, memory))
        return cli_wrong_usage("--bots takes two bots and a comma, such as ladder6,house");
    const char *known = bot_kind_at(0)->name;
    for (size_t i = 1; bot_kind_at(i); i++)
        known = region_printf(memory, "%s, %s", known, bot_kind_at(i)->name);
    for (int side = 0; side < DUEL_SIDES; side++) {
        t->bots[side] = bot_kind_find(names[side]);
        if (!t->bots[side])
            return cli_wrong_usage("there is no bot \"%s\"; there are: %s", names[side], known);
    }
    return 0;
}

static int choose_roles(tournament *t, const char *pair, region *memory)
{
    const char *names[DUEL_SIDES];
    if (!split_pair(pair, names, memory))
        return cli_wrong_usage("--roles takes two roles and a comma, such as melee,mage");
    const char *known = "";
    vector_each (role, &t->kit_set->roles)
        known = add_name(memory, known, t->content, role->id);
    for (int side = 0; side < DUEL_SIDES; side++) {
        t->roles[side] = symbols_find(t->content->symbols, names[side]);
        if (!fight_role(t->kit_set, t->roles[side]))
            return cli_wrong_usage("the kit set has no role \"%s\"; it has: %s", names[side], known);
    }
    return 0;
}

static int play(const cli_call *call, const content *c)
{
    const options *o = call->options;
    tournament t = {.content = c, .seed = (uint64_t)o->seed};
    int status = choose_kit_set(&t, o->kit_set, call->memory);
    if (!t.kit_set)
        return status;
    if (status == 0)
        status = choose_bots(&t, o->bots, call->memory);
    if (status == 0 && o->roles)
        status = choose_roles(&t, o->roles, call->memory);
    if (status != 0)
        return status;
    progress bar = {.label = "Duels", .total = (uint64_t)o->duels};
    while (t.duels < bar.total) {
        tournament_play(&t);
        progress_update(&bar, t.duels);
    }
    progress_finish(&bar);
    report(&t, call->json);
    tournament_free(&t);
    return 0;
}

static int run(const cli_call *call)
{
    const options *o = call->options;
    return content_folders_use(call, o->content.items, o->content.count, play);
}

CLI_COMMAND(arena, .name = "arena",
            .summary = "Fight headless duels between built-in bots, and report win rates",
            CLI_SETTINGS(options, SETTINGS), .has_json = true, .reads_content = true, .run = run);
