/* `tickstone replay verify` and `replay analyze`: both run a duel again from its replay. */
#include "replay/replay.h"
#include "base/file.h"
#include "clients/cli/cli.h"
#include "clients/cli/output.h"
#include "replay/analysis.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    const char *commitment;
} options;

static const setting SETTINGS[] = {
    SETTING_TEXT(options, commitment, "commitment", "HASH", NULL,
                 "The commitment that was published before the fight"),
};

static void print_json(const Pb__Replay *replay, replay_verdict verdict, const char *fault)
{
    static const char *const verdicts[] = {
        [REPLAY_VERIFIED] = "verified", [REPLAY_WRONG] = "wrong", [REPLAY_OTHER_ENGINE] = "other_engine"};
    json_t *result = json_pack("{s:b,s:s,s:s}", "verified", verdict == REPLAY_VERIFIED, "verdict",
                               verdicts[verdict], "problem", fault);
    if (verdict == REPLAY_VERIFIED) {
        const Pb__Duel *record = replay->duel;
        json_object_update_new(result,
                               json_pack("{s:I,s:s,s:s,s:I,s:s}", "duel", (json_int_t)record->id, "winner",
                                         record->winner, "reason", record->reason, "ticks",
                                         (json_int_t)record->fight_ticks, "commitment", record->commitment));
    }
    output_json(result);
    json_decref(result);
}

static void print_text(const Pb__Duel *record)
{
    table t = {0};
    table_row(&t, "Verified\tduel %u, %s against %s", record->id, record->fighters[0]->name,
              record->fighters[1]->name);
    table_row(&t, "Result\t%s%s (%s) in %u ticks", record->winner, *record->winner ? " won" : "a draw",
              record->reason, record->fight_ticks);
    table_row(&t, "Commitment\t%s", record->commitment);
    for (int side = 0; side < DUEL_SIDES; side++)
        if (*record->fighters[side]->nonce)
            table_row(&t, "Nonce\t%s gave %s", record->fighters[side]->name, record->fighters[side]->nonce);
    table_print(&t);
}

/* False if the file cannot be read. `*replay` is NULL if it holds none. */
static bool read_file(const cli_call *call, const Pb__Replay **replay, problem *why)
{
    const char *path = strcmp(call->arguments[0], "-") == 0 ? "/dev/stdin" : call->arguments[0];
    buffer bytes = {0};
    bool was_read = file_read(path, REPLAY_MAX_BYTES, &bytes, why);
    *replay = was_read ? replay_read(bytes.data, bytes.size, call->memory, why) : NULL;
    buffer_free(&bytes);
    return was_read;
}

/* A reason quotes the file, which may hold anything. */
static const char *cleaned(problem *why)
{
    char whole[sizeof(why->text)];
    text_copy(whole, sizeof(whole), why->text);
    text_clean(why->text, sizeof(why->text), whole, sizeof(why->text), "");
    return why->text;
}

static int verify(const cli_call *call)
{
    const options *o = call->options;
    size_t digits = (size_t)DUEL_COMMITMENT_BYTES * 2;
    if (o->commitment &&
        (strlen(o->commitment) != digits || strspn(o->commitment, "0123456789abcdefABCDEF") != digits))
        return cli_wrong_usage("--commitment must be %zu hexadecimal digits", digits);

    problem why = {""};
    const Pb__Replay *replay;
    if (!read_file(call, &replay, &why))
        return cli_fail("%s", why.text);

    replay_verdict verdict = replay ? replay_verify(replay, o->commitment, &why) : REPLAY_WRONG;
    const char *fault = verdict == REPLAY_VERIFIED ? "" : cleaned(&why);
    if (call->json)
        print_json(replay, verdict, fault);
    else if (verdict == REPLAY_VERIFIED)
        print_text(replay->duel);
    return verdict == REPLAY_VERIFIED ? 0 : cli_fail("%s does not verify: %s", call->arguments[0], fault);
}

CLI_COMMAND(replay_verify, .name = "replay verify", .usage = "FILE",
            .summary = "Run a duel again from its replay, and check it",
            .details =
                "FILE is what /v1/duels/ID/replay serves, or the same in protobuf; - reads standard input.\n"
                "Exits with 1 unless the commitment, every event and the result match.",
            .least_arguments = 1, .most_arguments = 1, CLI_SETTINGS(options, SETTINGS), .has_json = true,
            .run = verify);

static void print_analysis(const Pb__Analysis *analysis)
{
    const Pb__FighterAnalysis *a = analysis->fighters[0];
    const Pb__FighterAnalysis *b = analysis->fighters[1];
    table t = {0};
    table_row(&t, "Duel %u\t%s\t%s", analysis->duel, a->name, b->name);
    table_row(&t, "Attacks\t%u\t%u", a->attacks, b->attacks);
    table_row(&t, "  off prayer\t%u\t%u", a->attacks_off_prayer, b->attacks_off_prayer);
    table_row(&t, "  special\t%u\t%u", a->special_attacks, b->special_attacks);
    table_row(&t, "Damage dealt\t%u\t%u", a->damage_dealt, b->damage_dealt);
    table_row(&t, "  rolled\t%u\t%u", a->damage_rolled, b->damage_rolled);
    table_row(&t, "  expected\t%.1f\t%.1f", a->damage_expected, b->damage_expected);
    table_row(&t, "  luck\t%+.1f\t%+.1f", a->luck, b->luck);
    table_row(&t, "Chances to kill taken\t%u\t%u", a->kill_chances_taken, b->kill_chances_taken);
    table_row(&t, "  expected\t%.2f\t%.2f", a->kills_expected, b->kills_expected);
    table_row(&t, "  missed\t%u\t%u", a->kill_chances_missed, b->kill_chances_missed);
    table_row(&t, "  passed up\t%u\t%u", a->kill_chances_passed_up, b->kill_chances_passed_up);
    table_print(&t);
    putchar('\n');

    table verdict = {0};
    table_row(&verdict, "Result\t%s%s (%s) in %u ticks%s", analysis->winner,
              *analysis->winner ? " won" : "a draw", analysis->reason, analysis->ticks,
              analysis->upset ? ", though expected to deal less" : "");
    table_row(&verdict, "Choices\t%.1f damage to %s", fabs(analysis->expected_lead),
              (analysis->expected_lead < 0 ? b : a)->name);
    table_row(&verdict, "Dice\t%.1f damage to %s, or %.1f standard deviations", fabs(analysis->luck),
              (analysis->luck < 0 ? b : a)->name, fabs(analysis->luck_deviations));
    table_row(&verdict, "Luck's share\t%.0f%%", analysis->luck_share * 100);
    table_print(&verdict);
}

static int analyze(const cli_call *call)
{
    problem why = {""};
    const Pb__Replay *replay;
    if (!read_file(call, &replay, &why))
        return cli_fail("%s", why.text);
    const Pb__Analysis *analysis = replay ? replay_analyze(replay, call->memory, &why) : NULL;
    if (!analysis)
        return cli_fail("%s cannot be analysed: %s", call->arguments[0], cleaned(&why));
    if (call->json)
        output_message(&analysis->base);
    else
        print_analysis(analysis);
    return 0;
}

CLI_COMMAND(replay_analyze, .name = "replay analyze", .usage = "FILE",
            .summary = "Compare a duel's damage with what was expected, and say how much was luck",
            .details = "FILE is as for `replay verify`, and must verify. With --json it gives what\n"
                       "/v1/duels/ID/analysis serves, which has every attack too.",
            .least_arguments = 1, .most_arguments = 1, .has_json = true, .run = analyze);
