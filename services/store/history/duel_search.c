/* Lists of finished duels, by player, label, kit set and time. */
#include "services/store/history/history.h"

#include "services/store/history/moment.h"
#include "tickstone/v1/http.pb-c.h"

#include <inttypes.h>

enum {
    FILTER_MAX_BYTES = 256
};

/* Each statement is planned with its values, so the filters that were not given cost nothing. Names are
 * looked up beforehand, since the plan depends on how many duels an account has. Duels are numbered in the
 * order of their times, give or take a step of the clock, so a time also bounds the numbers to scan. */
// clang-format off
#define IS_SIDE(account) "(" account "::integer IS NULL OR " account " IN (first_account, second_account))"
#define NUMBER_NEAR(pick, time, order) \
    "(SELECT " pick "(number) FROM (SELECT number FROM duels WHERE finished_at " time \
    " ORDER BY finished_at " order " LIMIT 1000) nearest)"
#define SINCE "to_timestamp(0) + $7::bigint * interval '1 ms'"
#define UNTIL "to_timestamp(0) + $8::bigint * interval '1 ms'"
#define DUELS_BY(indexed) \
    "(SELECT record, number FROM duels WHERE " indexed " AND number < $1" \
    " AND " IS_SIDE("$3") " AND " IS_SIDE("$4") \
    " AND ($3 <> $4) IS NOT FALSE" \
    " AND ($5 = '' OR $5 IN (label, first_model, second_model)) AND ($6 = '' OR kit_set = $6)" \
    " AND ($7::bigint IS NULL OR finished_at >= " SINCE " AND number >= " NUMBER_NEAR("min", ">= " SINCE, "") ")" \
    " AND ($8::bigint IS NULL OR finished_at < " UNTIL " AND number <= " NUMBER_NEAR("max", "< " UNTIL, "DESC") ")" \
    " ORDER BY number DESC LIMIT $2)"
#define SIDE "coalesce($3::integer, $4::integer)"
#define NEWEST " ORDER BY number DESC LIMIT $2"

static const char READ_ALL[] = DUELS_BY("true");
static const char READ_BY_SIDE[] =
    DUELS_BY("first_account = " SIDE) " UNION ALL " DUELS_BY("second_account = " SIDE) NEWEST;
static const char READ_BY_LABEL[] =
    DUELS_BY("label = $5") " UNION " DUELS_BY("first_model = $5") " UNION " DUELS_BY("second_model = $5") NEWEST;
// clang-format on

/* A request's filters, checked. */
typedef struct {
    page page;
    int64_t since_ms, until_ms; /* of those that were given */
} search;

/* One row more than the page was asked for, to tell whether another page follows. */
static void on_duels_read(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    const page *asked = &((const search *)r->data)->page;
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

static const char *statement_for(const Pb__DuelsRequest *request)
{
    if (request->label[0])
        return READ_BY_LABEL;
    return request->player[0] || request->opponent[0] ? READ_BY_SIDE : READ_ALL;
}

/* NULL for a filter that was not given. */
static void add_if_given(pipeline *s, const char *filter, int64_t value)
{
    if (filter[0])
        pipeline_integer(s, value);
    else
        pipeline_text(s, NULL);
}

/* An unknown name has the account 0, which is in no duel. */
static void read_duels(pending_request *r, int64_t player, int64_t opponent)
{
    const Pb__DuelsRequest *request = r->request;
    const search *asked = r->data;
    pipeline *s = pipeline_new();
    pipeline_add(s, statement_for(request));
    pipeline_integer(s, asked->page.before);
    pipeline_integer(s, asked->page.limit + 1);
    add_if_given(s, request->player, player);
    add_if_given(s, request->opponent, opponent);
    pipeline_text(s, request->label);
    pipeline_text(s, request->kit_set);
    add_if_given(s, request->since, asked->since_ms);
    add_if_given(s, request->until, asked->until_ms);
    request_run(r, ((const history *)r->owner)->reads, s, on_duels_read);
}

static void on_names_found(pending_request *r, const pipeline *s)
{
    const PGresult *accounts = pipeline_last_result(s);
    read_duels(r, cell_integer(accounts, 0, 0), cell_integer(accounts, 0, 1));
}

static bool check_name(const char *filter, const char *text, problem *why)
{
    return strlen(text) <= FILTER_MAX_BYTES ||
           problem_set(why, "`%s` has at most %d bytes", filter, FILTER_MAX_BYTES);
}

static bool read_time(const char *filter, const char *text, int64_t *unix_ms, problem *why)
{
    return !text[0] || moment_read(text, unix_ms) ||
           problem_set(why, "`%s` is a date or a time, such as 2027-01-31 or 2027-01-31T18:00:00Z", filter);
}

static void on_duels(void *context, const bus_message *message)
{
    history *h = context;
    const Pb__DuelsRequest *request = message->body;
    uint32_t limit = !request->limit && strcmp(request->format, "csv") == 0 ? PAGE_MAX_ROWS : request->limit;
    search asked = {0};
    if (!page_read(h->responder->bus, message->origin, limit, request->cursor, &asked.page))
        return;
    problem why;
    if (!check_name("player", request->player, &why) || !check_name("opponent", request->opponent, &why) ||
        !check_name("label", request->label, &why) || !check_name("kitSet", request->kit_set, &why) ||
        !read_time("since", request->since, &asked.since_ms, &why) ||
        !read_time("until", request->until, &asked.until_ms, &why)) {
        bus_fail(h->responder->bus, message->origin, "bad_request", "%s", why.text);
        return;
    }
    pending_request *r = request_new(h->responder, h, message);
    r->data = region_copy(&r->memory, &asked, sizeof(asked));
    if (!request->player[0] && !request->opponent[0]) {
        read_duels(r, 0, 0);
        return;
    }
    pipeline *s = pipeline_new();
    pipeline_add(s, "SELECT account_named($1), account_named($2)");
    pipeline_text(s, request->player);
    pipeline_text(s, request->opponent);
    request_run(r, h->reads, s, on_names_found);
}

void duel_search_serve(history *h)
{
    static const bus_handler HANDLERS[] = {{&pb__duels_request__descriptor, on_duels, false}};
    bus_handle(h->responder->bus, HANDLERS, COUNT_OF(HANDLERS), h);
}
