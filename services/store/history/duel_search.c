/* Lists of finished duels, by player, label, kit set and time. */
#include "services/store/history/duel_rows.h"
#include "services/store/history/history.h"

#include "services/store/history/moment.h"
#include "tickstone/v1/http.pb-c.h"

#include <inttypes.h>

enum {
    FILTER_MAX_BYTES = 256
};

/* Each statement is planned with its values, so the filters that were not given cost nothing. Duels are
 * numbered in the order of their times, give or take a step of the clock, so a time also bounds the numbers
 * to scan. */
// clang-format off
#define IS_SIDE(name) "(" name " = '' OR (SELECT account_named(" name ")) IN (first_account, second_account))"
#define NUMBER_NEAR(pick, time, order) \
    "(SELECT " pick "(number) FROM (SELECT number FROM duels WHERE finished_at " time \
    " ORDER BY finished_at " order " LIMIT 1000) nearest)"
#define SINCE "to_timestamp(0) + $7::bigint * interval '1 ms'"
#define UNTIL "to_timestamp(0) + $8::bigint * interval '1 ms'"
#define DUELS_BY(indexed) \
    "(SELECT record, number FROM duels WHERE " indexed " AND number < $1" \
    " AND " IS_SIDE("$3") " AND " IS_SIDE("$4") \
    " AND ($3 = '' OR lower($3 COLLATE \"C\") <> lower($4 COLLATE \"C\"))" \
    " AND ($5 = '' OR $5 IN (label, first_model, second_model)) AND ($6 = '' OR kit_set = $6)" \
    " AND ($7::bigint IS NULL OR finished_at >= " SINCE " AND number >= " NUMBER_NEAR("min", ">= " SINCE, "") ")" \
    " AND ($8::bigint IS NULL OR finished_at < " UNTIL " AND number <= " NUMBER_NEAR("max", "< " UNTIL, "DESC") ")" \
    " ORDER BY number DESC LIMIT $2)"
#define SIDE "(SELECT account_named(coalesce(nullif($3, ''), $4)))"
#define NEWEST " ORDER BY number DESC LIMIT $2"

static const char READ_ALL[] = DUELS_BY("true");
static const char READ_BY_SIDE[] =
    DUELS_BY("first_account = " SIDE) " UNION ALL " DUELS_BY("second_account = " SIDE) NEWEST;
static const char READ_BY_LABEL[] =
    DUELS_BY("label = $5") " UNION " DUELS_BY("first_model = $5") " UNION " DUELS_BY("second_model = $5") NEWEST;
// clang-format on

/* One row more than the page was asked for, to tell whether another page follows. */
static void on_duels_read(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    const page *asked = r->data;
    int count = (int)LESSER(PQntuples(rows), asked->limit);
    Pb__DuelsResponse answer = PB__DUELS_RESPONSE__INIT;
    answer.duels = region_new(&r->memory, (size_t)count, sizeof(Pb__Duel *));
    for (int row = 0; row < count; row++) {
        problem why;
        Pb__Duel *duel = duel_rows_read_record(rows, row, 0, &r->memory, &why);
        if (!duel) {
            request_fail_damaged(r, &why);
            return;
        }
        answer.duels[answer.n_duels++] = duel;
    }
    if (PQntuples(rows) > count)
        answer.next = region_printf(&r->memory, "%" PRId64, cell_integer(rows, count - 1, 1));
    bus_reply(r->responder->bus, r->origin, &answer.base);
}

static bool add_name(pipeline *s, const char *filter, const char *text, problem *why)
{
    pipeline_text(s, text);
    return strlen(text) <= FILTER_MAX_BYTES ||
           problem_set(why, "`%s` has at most %d bytes", filter, FILTER_MAX_BYTES);
}

static bool add_time(pipeline *s, const char *filter, const char *text, problem *why)
{
    int64_t unix_ms = 0;
    if (!text[0])
        pipeline_text(s, NULL);
    else if (moment_read(text, &unix_ms))
        pipeline_integer(s, unix_ms);
    else
        return problem_set(why, "`%s` is a date or a time, such as 2027-01-31 or 2027-01-31T18:00:00Z",
                           filter);
    return true;
}

static const char *statement_for(const Pb__DuelsRequest *request)
{
    if (request->player[0])
        return READ_BY_SIDE;
    /* An opponent may be a bot, which has most of all duels. */
    if (request->label[0])
        return READ_BY_LABEL;
    return request->opponent[0] ? READ_BY_SIDE : READ_ALL;
}

static void on_duels(void *context, const bus_message *message)
{
    history *h = context;
    const Pb__DuelsRequest *request = message->body;
    uint32_t limit = !request->limit && strcmp(request->format, "csv") == 0 ? PAGE_MAX_ROWS : request->limit;
    page asked;
    if (!page_read(h->responder->bus, message->origin, limit, request->cursor, &asked))
        return;
    pipeline *s = pipeline_new();
    /* Compiling the plan would take far longer than running it. */
    pipeline_add(s, "SET LOCAL jit = off");
    pipeline_add(s, statement_for(request));
    pipeline_integer(s, asked.before);
    pipeline_integer(s, asked.limit + 1);
    problem why;
    if (!add_name(s, "player", request->player, &why) || !add_name(s, "opponent", request->opponent, &why) ||
        !add_name(s, "label", request->label, &why) || !add_name(s, "kitSet", request->kit_set, &why) ||
        !add_time(s, "since", request->since, &why) || !add_time(s, "until", request->until, &why)) {
        bus_fail(h->responder->bus, message->origin, "bad_request", "%s", why.text);
        pipeline_free(s);
        return;
    }
    pending_request *r = request_new(h->responder, h, message);
    r->data = region_copy(&r->memory, &asked, sizeof(asked));
    request_run(r, h->reads, s, on_duels_read);
}

void duel_search_serve(history *h)
{
    static const bus_handler HANDLERS[] = {{&pb__duels_request__descriptor, on_duels, false}};
    bus_handle(h->responder->bus, HANDLERS, COUNT_OF(HANDLERS), h);
}
