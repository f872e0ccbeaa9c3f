/* What gateways ask of the directory: where a match is, and which are open. */
#include "services/store/matches/private.h"

static const char READ_MATCH[] = "SELECT " MATCH_ROW " FROM matches m WHERE id = $1";
/* It follows READ_MATCH, so a match that ends between the two is in both and not in neither. */
static const char READ_DUEL[] =
    "SELECT record, $2 IN (0, first_account, second_account) FROM duels WHERE id = $1 AND world = 0";

/* However many strangers invite an account, it sees all the matches that count against it. */
static const char READ_OWN[] =
    "SELECT " MATCH_ROW " FROM ((SELECT * FROM matches WHERE first_account = $1 AND state <> 'lapsed')"
    " UNION ALL (SELECT * FROM matches WHERE second_account = $1 AND second_account <> 0 AND state = "
    "'running')"
    " UNION ALL (SELECT * FROM matches WHERE second_account = $1 AND second_account <> 0 AND state = "
    "'invited'"
    "  ORDER BY id LIMIT 1000)) m ORDER BY id";

static const char READ_RUNNING[] =
    "SELECT " MATCH_ROW " FROM (SELECT * FROM matches WHERE state = 'running' ORDER BY id DESC LIMIT 100) m"
    " ORDER BY id";

Pb__Duel *match_row_record(const PGresult *rows, int row, region *memory, problem *why)
{
    Pb__Duel *record = duel_rows_read_record(rows, row, COLUMN_RECORD, memory, why);
    if (!record ||
        (record->n_fighters != DUEL_FIGHTERS && !problem_set(why, "a match does not have two fighters")))
        return NULL;
    record->id = (uint32_t)cell_integer(rows, row, COLUMN_ID);
    for (int side = 0; side < DUEL_FIGHTERS; side++)
        if (cell_integer(rows, row, COLUMN_ACCOUNTS + side))
            record->fighters[side]->name =
                region_copy_text(memory, cell_text(rows, row, COLUMN_NAMES + side));
    return record;
}

/* -1 for an account that has no part in it, and for a spectator. */
static int side_in_row(const PGresult *rows, int row, uint32_t account)
{
    for (int side = 0; account && side < DUEL_FIGHTERS; side++)
        if (cell_integer(rows, row, COLUMN_ACCOUNTS + side) == account)
            return side;
    return -1;
}

static void on_found(pending_request *r, const pipeline *s)
{
    const match_directory *d = r->owner;
    const Bus__FindMatch *request = r->request;
    const PGresult *open = pipeline_result(s, 0), *finished = pipeline_result(s, 1);
    bool is_finished = PQntuples(finished) > 0;
    uint32_t account = request->account;
    if (!is_finished && PQntuples(open) == 0) {
        bus_fail(d->bus, r->origin, "not_found", "no match has the id %u", request->id);
        return;
    }
    if (is_finished ? !cell_integer(finished, 0, 1) : account && side_in_row(open, 0, account) < 0) {
        bus_fail(d->bus, r->origin, "forbidden", "you have no part in match %u", request->id);
        return;
    }
    Bus__MatchFound answer = BUS__MATCH_FOUND__INIT;
    if (is_finished || strcmp(cell_text(open, 0, COLUMN_STATE), "lapsed") == 0) {
        problem why;
        answer.duel = is_finished ? duel_rows_read_record(finished, 0, 0, &r->memory, &why)
                                  : match_row_record(open, 0, &r->memory, &why);
        if (!answer.duel) {
            request_fail_damaged(r, &why);
            return;
        }
    } else {
        const known_host *host = hosts_find(d, (uint64_t)cell_integer(open, 0, COLUMN_HOST));
        answer.address = host ? host->address : "";
    }
    bus_reply(d->bus, r->origin, &answer.base);
}

static void on_find(void *context, const bus_message *message)
{
    match_directory *d = context;
    const Bus__FindMatch *request = message->body;
    pipeline *s = pipeline_new();
    pipeline_add(s, READ_MATCH);
    pipeline_integer(s, request->id);
    pipeline_add(s, READ_DUEL);
    pipeline_integer(s, request->id);
    pipeline_integer(s, request->account);
    request_run(request_new(d->options.responder, d, message), d->lookups, s, on_found);
}

static Pb__MatchSummary *summarize(const PGresult *rows, int row, uint32_t account, region *memory,
                                   problem *why)
{
    const Pb__Duel *record = match_row_record(rows, row, memory, why);
    if (!record)
        return NULL;
    Pb__MatchSummary *m = message_new(&pb__match_summary__descriptor, memory);
    m->id = record->id;
    m->state = cell_text(rows, row, COLUMN_STATE);
    m->n_sides = m->n_roles = record->n_fighters;
    m->sides = region_new(memory, m->n_sides, sizeof(*m->sides));
    m->roles = region_new(memory, m->n_roles, sizeof(*m->roles));
    for (size_t side = 0; side < record->n_fighters; side++) {
        m->sides[side] = record->fighters[side]->name;
        m->roles[side] = record->fighters[side]->role;
    }
    int own = side_in_row(rows, row, account);
    m->opponent = own < 0 ? "" : m->sides[!own];
    m->invitation = own == 1 && strcmp(m->state, "invited") == 0;
    m->kit_set = record->kit_set;
    m->clock = record->clock;
    m->turn_ms = (uint32_t)cell_integer(rows, row, COLUMN_TURN_MS);
    m->bank_ms = (uint32_t)cell_integer(rows, row, COLUMN_BANK_MS);
    m->seeded = record->seeded;
    m->label = record->label;
    return m;
}

static void on_listed(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    uint32_t account = ((const Bus__MatchRequest *)r->request)->account;
    Pb__ListMatchesResponse list = PB__LIST_MATCHES_RESPONSE__INIT;
    list.matches = region_new(&r->memory, (size_t)PQntuples(rows), sizeof(Pb__MatchSummary *));
    for (int row = 0; row < PQntuples(rows); row++) {
        problem why;
        if (!(list.matches[list.n_matches++] = summarize(rows, row, account, &r->memory, &why))) {
            request_fail_damaged(r, &why);
            return;
        }
    }
    Pb__MatchReply reply = PB__MATCH_REPLY__INIT;
    reply.reply_case = PB__MATCH_REPLY__REPLY_LIST;
    reply.list = &list;
    bus_reply(r->responder->bus, r->origin, &reply.base);
}

static void on_list(void *context, const bus_message *message)
{
    match_directory *d = context;
    uint32_t account = ((const Bus__MatchRequest *)message->body)->account;
    pipeline *s = pipeline_new();
    pipeline_add(s, account ? READ_OWN : READ_RUNNING);
    if (account)
        pipeline_integer(s, account);
    request_run(request_new(d->options.responder, d, message), d->lookups, s, on_listed);
}

void lookups_serve(match_directory *d)
{
    static const bus_handler HANDLERS[] = {
        {&bus__find_match__descriptor, on_find, false},
        {&bus__match_request__descriptor, on_list, false},
    };
    bus_handle(d->bus, HANDLERS, COUNT_OF(HANDLERS), d);
}
