/* `tickstone calc`: the game's own rolls, and the averages that follow from them. */
#include "clients/cli/calc_question.h"
#include "clients/cli/content_folders.h"

#include <stdio.h>
#include <unistd.h>

enum {
    LINE_BYTES_MAX = 65536,
    MS_PER_SECOND = 1000
};

typedef struct {
    setting_list content;
} options;

static const setting SETTINGS[] = {
    SETTING_LIST(options, content, "content", "DIR", "Content to lay over the shipped set"),
};

/* Exact, the wasted part of the last hit included: each health needs one attack more than those it leads to.
 */
static double attacks_to_kill(const damage_distribution *d, int32_t hitpoints)
{
    double *needed = memory_new((size_t)hitpoints + 1, sizeof *needed);
    for (int32_t health = 1; health <= hitpoints; health++) {
        double attacks = 1;
        for (int32_t damage = 1; damage < (int32_t)d->count && damage < health; damage++)
            attacks += d->items[damage] * needed[health - damage];
        needed[health] = attacks / (1 - d->items[0]);
    }
    double result = needed[hitpoints];
    free(needed);
    return result;
}

static json_t *answer(const game_rules *rules, const calc_question *q)
{
    const hit_roll *roll = &q->plan.usual;
    damage_distribution d = {0};
    attack_distribution(&q->plan, &d);
    double mean = distribution_mean(&d);
    json_t *out = json_pack("{s:i, s:i, s:i, s:f, s:f, s:i, s:f}", "attackRoll", roll->attack_roll,
                            "defenseRoll", roll->defense_roll, "maxHit", roll->max_hit, "hitChance",
                            (double)roll->accuracy.numerator / (double)roll->accuracy.denominator,
                            "damagePerAttack", mean, "maxTotal", (int)d.count - 1, "zeroChance", d.items[0]);
    double attack_seconds = (double)q->speed_ticks * rules->tick_ms / MS_PER_SECOND;
    if (attack_seconds > 0) {
        json_object_set_new(out, "speedTicks", json_integer(q->speed_ticks));
        json_object_set_new(out, "damagePerSecond", json_real(mean / attack_seconds));
    }
    if (q->defender_hitpoints > 0) {
        double attacks = mean > 0 ? attacks_to_kill(&d, q->defender_hitpoints) : 0;
        json_object_set_new(out, "attacksToKill", mean > 0 ? json_real(attacks) : json_null());
        if (attack_seconds > 0)
            json_object_set_new(out, "secondsToKill",
                                mean > 0 ? json_real(attacks * attack_seconds) : json_null());
    }
    vector_free(&d);
    return out;
}

static json_t *answer_line(const content *c, const buffer *line, problem *why)
{
    if (line->size > LINE_BYTES_MAX) {
        problem_set(why, "a line may have at most %d bytes", LINE_BYTES_MAX);
        return NULL;
    }
    json_error_t error;
    json_t *input =
        json_loadb((const char *)line->data, line->size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!input) {
        problem_set(why, "not JSON: %s", error.text);
        return NULL;
    }
    calc_question question;
    json_t *out = calc_question_read(c, input, &question, why) ? answer(&c->rules, &question) : NULL;
    json_decref(input);
    return out;
}

/* Keeps at most one byte more than the limit, and nothing before the first that is not blank. */
static bool read_line(buffer *line)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    buffer_clear(line);
    int next;
    while ((next = getchar()) != EOF && next != '\n') {
        char byte = (char)next;
        if (line->size <= LINE_BYTES_MAX && (line->size > 0 || (byte != ' ' && byte != '\t' && byte != '\r')))
            buffer_append(line, &byte, 1);
        if (line->size == sizeof byte_order_mark - 1 && memcmp(line->data, byte_order_mark, line->size) == 0)
            buffer_clear(line);
    }
    return next != EOF || line->size > 0;
}

static int answer_all(UNUSED const cli_call *call, const content *c)
{
    if (isatty(STDIN_FILENO))
        fputs("Type one JSON object a line, and Ctrl-D to end. See --help for examples.\n", stderr);
    int status = 0;
    buffer line = {0};
    for (size_t number = 1; read_line(&line); number++) {
        if (line.size == 0)
            continue;
        problem why;
        json_t *out = answer_line(c, &line, &why);
        if (!out) {
            status = cli_fail("line %zu: %s", number, why.text);
            out = json_pack("{s:{s:s, s:s}}", "error", "code", "bad_question", "message", why.text);
        }
        json_dumpf(out, stdout, JSON_COMPACT | JSON_REAL_PRECISION(12));
        json_decref(out);
        putchar('\n');
        fflush(stdout);
    }
    buffer_free(&line);
    return ferror(stdin) ? cli_fail("cannot read the standard input") : status;
}

static int run(const cli_call *call)
{
    const options *o = call->options;
    return content_folders_use(call, o->content.items, o->content.count, answer_all);
}

CLI_COMMAND(calc, .name = "calc", .summary = "Work out rolls, hit chance, damage per second and time to kill",
            .details =
                "Reads one JSON object a line from stdin, and answers each with one line. In numbers:\n"
                "  {\"rules\":\"osrs\",\"type\":\"melee\",\"attacker\":{\"level\":60,\"strengthLevel\":60,"
                "\"attackBonus\":45},\"defender\":{\"defenseLevel\":20}}\n"
                "By content ids:\n"
                "  {\"attacker\":{\"gear\":[\"rune_scimitar\"],\"level\":60,\"strengthLevel\":60},"
                "\"defender\":{\"npc\":\"hill_giant\"}}\n"
                "docs/rules.md lists every field.",
            CLI_SETTINGS(options, SETTINGS), .reads_content = true, .run = run);
