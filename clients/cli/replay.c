/* `tickstone replay verify`: runs a duel again from its replay, and compares. */
#include "replay/replay.h"
#include "base/file.h"
#include "clients/cli/cli.h"
#include "clients/cli/output.h"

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

static int run(const cli_call *call)
{
    const options *o = call->options;
    size_t digits = (size_t)DUEL_COMMITMENT_BYTES * 2;
    if (o->commitment &&
        (strlen(o->commitment) != digits || strspn(o->commitment, "0123456789abcdefABCDEF") != digits))
        return cli_wrong_usage("--commitment must be %zu hexadecimal digits", digits);

    const char *path = strcmp(call->arguments[0], "-") == 0 ? "/dev/stdin" : call->arguments[0];
    buffer bytes = {0};
    problem why = {""};
    bool was_read = file_read(path, REPLAY_MAX_BYTES, &bytes, &why);
    const Pb__Replay *replay = was_read ? replay_read(bytes.data, bytes.size, call->memory, &why) : NULL;
    buffer_free(&bytes);
    if (!was_read)
        return cli_fail("%s", why.text);

    replay_verdict verdict = replay ? replay_verify(replay, o->commitment, &why) : REPLAY_WRONG;
    /* The reason quotes the file, which may hold anything. */
    char whole[sizeof(why.text)];
    char fault[sizeof(why.text)];
    text_copy(whole, sizeof(whole), verdict == REPLAY_VERIFIED ? "" : why.text);
    text_clean(fault, sizeof(fault), whole, sizeof(fault), "");
    if (call->json)
        print_json(replay, verdict, fault);
    else if (verdict == REPLAY_VERIFIED)
        print_text(replay->duel);
    return verdict == REPLAY_VERIFIED ? 0 : cli_fail("%s does not verify: %s", call->arguments[0], fault);
}

CLI_COMMAND(
    replay_verify, .name = "replay verify", .usage = "FILE",
    .summary = "Run a duel again from its replay, and check it",
    .details = "FILE is what /v1/duels/ID/replay serves, or the same in protobuf; - reads standard input.\n"
               "Exits with 1 unless the commitment, every event and the result match.",
    .least_arguments = 1, .most_arguments = 1, CLI_SETTINGS(options, SETTINGS), .has_json = true, .run = run);
