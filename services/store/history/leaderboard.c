/* Reading the ratings, and the operator's word that makes a model verified. */
#include "services/store/history/glicko.h"
#include "services/store/history/history.h"

#include "match/terms.h"
#include "tickstone/v1/admin.pb-c.h"
#include "tickstone/v1/http.pb-c.h"
#include "tickstone/v1/records.pb-c.h"

enum {
    REASON_MAX_BYTES = 1024,
    LOCK_TIMEOUT_MS = 2000,
};

// clang-format off
/* Ranked by what a rating is almost sure to be above, so that one lucky win does not top the table. */
#define RANKING(kind, condition) \
    "ARRAY(SELECT json_build_object('name', r.name, 'rating', rating, 'deviation', deviation, 'wins', wins," \
    "  'losses', losses, 'draws', draws, 'model', model, 'provenDuels', proven_duels," \
    "  'verified', kind = 'model' AND name IN (TABLE verified_models), 'house', kind = 'agent' AND" \
    "  EXISTS (SELECT FROM accounts WHERE id = account_named(r.name) AND house))" \
    " FROM ratings r WHERE kit_set = $2 AND clock = $3 AND kind = '" kind "' AND " condition \
    " ORDER BY rating - 2 * deviation DESC, name LIMIT $1)"
/* Steps through the index from one board to the next. */
#define BOARD_AFTER(key) \
    "(SELECT kit_set, clock FROM ratings WHERE (kit_set, clock) > " key " ORDER BY kit_set, clock LIMIT 1)"
static const char READ_LEADERBOARD[] =
    "WITH RECURSIVE boards AS (" BOARD_AFTER("('', '')")
    "  UNION ALL SELECT later.* FROM boards b, LATERAL " BOARD_AFTER("(b.kit_set, b.clock)") " later)"
    " SELECT json_build_object('agents', " RANKING("agent", "true") ","
    " 'models', (" RANKING("model", "name IN (TABLE verified_models)") " || "
                   RANKING("model", "name NOT IN (TABLE verified_models)") ")[:$1],"
    " 'boards', ARRAY(SELECT json_build_object('kitSet', kit_set, 'clock', clock) FROM boards"
    "  WHERE kit_set <> '' AND clock <> ''))";
// clang-format on

static const char READ_RATINGS[] =
    "SELECT json_build_object('ratings', ARRAY(SELECT coalesce(rating, $1)"
    " FROM unnest($2::integer[]) WITH ORDINALITY n (account, place) LEFT JOIN accounts a ON a.id = n.account"
    " LEFT JOIN ratings r ON kind = 'agent' AND r.name = a.name AND kit_set = '' AND clock = '' ORDER BY "
    "place))";

#define AUDITED(change)                                                                                      \
    "WITH changed AS (" change " RETURNING account_id)"                                                      \
    " INSERT INTO audit_events (action, player, details)"                                                    \
    " SELECT $3, name, jsonb_build_object('model', $2::text, 'reason', $4::text) FROM changed JOIN accounts" \
    " ON id = account_id RETURNING '{}'::text"

static const char VOUCH[] =
    AUDITED("INSERT INTO vouches (account_id, model) SELECT id, $2 FROM accounts WHERE id = account_named($1)"
            " ON CONFLICT (account_id, model) DO UPDATE SET model = excluded.model");
static const char UNVOUCH[] =
    AUDITED("DELETE FROM vouches WHERE account_id = account_named($1) AND model = $2");

static const char READ_VOUCHES[] =
    "SELECT json_build_object('vouches', ARRAY(SELECT json_build_object('name', name, 'model', model,"
    " 'at', rfc3339(vouched_at)) FROM vouches JOIN accounts ON id = account_id ORDER BY model, name))";

static void on_leaderboard(void *context, const bus_message *message)
{
    history *h = context;
    const Pb__LeaderboardRequest *request = message->body;
    page asked;
    if (!page_read(h->responder->bus, message->origin, request->limit, "", &asked))
        return;
    if (request->clock[0] && strcmp(request->clock, "realtime") != 0 &&
        strcmp(request->clock, "lockstep") != 0) {
        bus_fail(h->responder->bus, message->origin, "bad_request", "`clock` is realtime or lockstep");
        return;
    }
    pipeline *s = pipeline_new();
    pipeline_add(s, READ_LEADERBOARD);
    pipeline_integer(s, asked.limit);
    pipeline_text(s, request->kit_set);
    pipeline_text(s, request->clock);
    request_ask(h->responder, message, h->reads, s, &pb__leaderboard_response__descriptor);
}

static void on_get_ratings(void *context, const bus_message *message)
{
    history *h = context;
    const Bus__GetRatings *request = message->body;
    row_set accounts = {.types = "i"};
    for (size_t i = 0; i < request->n_accounts; i++)
        rows_integer(&accounts, request->accounts[i]);
    pipeline *s = pipeline_new();
    pipeline_add(s, READ_RATINGS);
    pipeline_real(s, GLICKO_NEWCOMER.rating);
    pipeline_rows(s, &accounts);
    request_ask(h->responder, message, h->pairing, s, &bus__ratings__descriptor);
}

static bool check_vouch(const Pb__VouchRequest *request, problem *why)
{
    if (!request->model[0] || !duel_text_is_plain(request->model, DUEL_MODEL_MAX))
        return problem_set(why, "a model's name has 1 to %d printable ASCII characters", DUEL_MODEL_MAX);
    return strlen(request->reason) <= REASON_MAX_BYTES ||
           problem_set(why, "a reason has at most %d bytes", REASON_MAX_BYTES);
}

static void on_vouch(void *context, const bus_message *message)
{
    history *h = context;
    const Pb__VouchRequest *request = message->body;
    problem why;
    if (!check_vouch(request, &why)) {
        bus_fail(h->responder->bus, message->origin, "bad_request", "%s", why.text);
        return;
    }
    pipeline *s = pipeline_new();
    s->lock_timeout_ms = LOCK_TIMEOUT_MS;
    pipeline_add(s, "SELECT " LOCK_RATINGS);
    if (!request->lift) {
        pipeline_add(s, "SELECT forget_claims($2) WHERE account_named($1) IS NOT NULL");
        pipeline_text(s, request->name);
        pipeline_text(s, request->model);
    }
    pipeline_add(s, request->lift ? UNVOUCH : VOUCH);
    pipeline_text(s, request->name);
    pipeline_text(s, request->model);
    pipeline_text(s, request->lift ? "OPERATOR_UNVOUCH" : "OPERATOR_VOUCH");
    pipeline_text(s, request->reason);
    pending_request *r = request_new(h->responder, h, message);
    r->answer_type = &pb__action_response__descriptor;
    r->error_code = "not_found";
    r->error_message =
        request->lift ? "that account is not vouched for with that model" : "no account has that name";
    request_run(r, h->reports, s, request_answer_json);
}

static void on_vouches(void *context, const bus_message *message)
{
    history *h = context;
    pipeline *s = pipeline_new();
    pipeline_add(s, READ_VOUCHES);
    request_ask(h->responder, message, h->reports, s, &pb__vouches_response__descriptor);
}

void leaderboard_serve(history *h)
{
    static const bus_handler HANDLERS[] = {
        {&pb__leaderboard_request__descriptor, on_leaderboard, false},
        {&bus__get_ratings__descriptor, on_get_ratings, false},
        {&pb__vouch_request__descriptor, on_vouch, false},
        {&pb__vouches_request__descriptor, on_vouches, false},
    };
    bus_handle(h->responder->bus, HANDLERS, COUNT_OF(HANDLERS), h);
}
