/* Tells every service who may get in: operators' tokens, bans of addresses, and accounts' standings. It reads
 * the database at once after a request, and once a second so that changes made in SQL count too. */
#include "service/operators.h"
#include "services/store/accounts/state.h"

enum {
    READ_EVERY_MS = 1000,
    /* A frozen service delays an answer no longer than this. It takes the lists when it wakes. */
    TAKE_TIMEOUT_MS = 1000,
    SEEN_WAITING_MAX = 100000
};

// clang-format off
#define LIFT_EXPIRED(flag, action) \
    "WITH changed AS (UPDATE accounts SET " flag " = false, " flag "_until = NULL WHERE id IN" \
    " (SELECT id FROM accounts WHERE " flag "_until <= now() FOR NO KEY UPDATE SKIP LOCKED) RETURNING name)" \
    " INSERT INTO audit_events (action, player) SELECT '" action "', name FROM changed"

static const char LIFT_ADDRESS_BANS[] =
    "WITH lifted AS (DELETE FROM address_bans WHERE until <= now() RETURNING network)"
    " INSERT INTO audit_events (action, details)"
    " SELECT 'ADDRESS_BAN_EXPIRED', jsonb_build_object('address', network) FROM lifted";

static const char SAVE_ADDRESSES[] =
    "INSERT INTO account_addresses (account_id, address) SELECT DISTINCT ON (id) id, address"
    " FROM unnest($1::integer[], $2::text[]) WITH ORDINALITY n (id, address, place) JOIN accounts USING (id)"
    " WHERE erased_at IS NULL ORDER BY id, place DESC"
    " ON CONFLICT (account_id) DO UPDATE SET address = excluded.address, seen_at = now()";

static const char READ_LISTS[] =
    "SELECT json_build_object('operators', ARRAY(SELECT json_build_object('name', name, 'readOnly', read_only,"
    "  'hash', encode(hash, 'base64')) FROM operator_tokens ORDER BY name),"
    " 'addressBans', ARRAY(SELECT json_build_object('address', network, 'until', coalesce(rfc3339(until), ''))"
    "  FROM address_bans ORDER BY network)), EXISTS (SELECT FROM accounts WHERE erasing)";

/* A new timeline may have lost changes, so then all are read again. */
static const char READ_STANDINGS[] =
    "SELECT id, token_generation, banned, muted, standing_version FROM accounts"
    " WHERE standing_version > CASE WHEN current_timeline() = $2 THEN $1::bigint ELSE 0 END"
    " ORDER BY standing_version";
// clang-format on

typedef struct {
    bus_peer peer;
    bool with_players;
    bool needs_whole;
} watcher;

typedef struct {
    bus_origin origin;
    const ProtobufCMessageDescriptor *type;
    buffer packed;
} held_answer;

typedef VECTOR(held_answer) held_answers;

struct access_feed {
    accounts *accounts;
    database *database;
    timer *timer;
    VECTOR(watcher) watchers;
    held_answers waiting, covered; /* for the next round, and for the one under way */
    row_set seen;

    bool is_busy, is_due_again, reads_whole;
    uint32_t untaken; /* watchers that have yet to answer in this round */
    uint32_t timeline;
    int64_t standings_version;
    char *lists_json; /* as last sent */
};

static void answer_all(access_feed *feed, held_answers *answers)
{
    vector_each (held, answers) {
        if (!feed->accounts->options.responder->stopping)
            bus_reply_bytes(feed->accounts->bus, held->origin, held->type, held->packed.data,
                            held->packed.size);
        buffer_free(&held->packed);
    }
    vector_free(answers);
    *answers = (held_answers){0};
}

static void end_round(access_feed *feed)
{
    answer_all(feed, &feed->covered);
    feed->is_busy = false;
    timer_start(feed->timer, feed->is_due_again ? 0 : READ_EVERY_MS, 0);
}

static void on_taken(void *context, const bus_message *answer)
{
    access_feed *feed = context;
    bool was_lost = answer->error_code && strcmp(answer->error_code, BUS_TIMEOUT) != 0;
    vector_each (w, &feed->watchers)
        w->needs_whole |= was_lost && w->peer == answer->origin.peer;
    if (--feed->untaken == 0)
        end_round(feed);
}

/* Returns how many of the standings were sent in an earlier round. Those come first. */
static size_t read_standings(access_feed *feed, const PGresult *rows, Bus__AccessLists *lists, region *memory)
{
    size_t old_count = 0;
    int64_t sent_version = feed->standings_version;
    lists->standings = region_new(memory, (size_t)PQntuples(rows) + 1, sizeof(Bus__Standing *));
    for (int row = 0; row < PQntuples(rows); row++) {
        Bus__Standing *standing = message_new(&bus__standing__descriptor, memory);
        standing->account = (uint32_t)cell_integer(rows, row, 0);
        standing->token_generation = (uint32_t)cell_integer(rows, row, 1);
        standing->banned = cell_integer(rows, row, 2) != 0;
        standing->muted = cell_integer(rows, row, 3) != 0;
        lists->standings[lists->n_standings++] = standing;
        feed->standings_version = cell_integer(rows, row, 4);
        old_count += feed->standings_version <= sent_version;
    }
    return old_count;
}

static void send_lists(access_feed *feed, watcher *w, Bus__AccessLists lists, size_t old_count, bool changed)
{
    if (w->needs_whole && w->with_players && !feed->reads_whole)
        return;
    lists.whole = w->needs_whole;
    if (!w->with_players) {
        lists.n_address_bans = lists.n_standings = 0;
    } else if (!lists.whole) {
        lists.standings += old_count;
        lists.n_standings -= old_count;
    }
    if (!lists.whole && !changed && lists.n_standings == 0)
        return;
    w->needs_whole = false;
    feed->untaken++;
    bus_request(feed->accounts->bus, w->peer, &lists.base,
                &(bus_call){.done = on_taken, .context = feed, .timeout_ms = TAKE_TIMEOUT_MS});
}

static void tell_watchers(access_feed *feed, const pipeline *s, region *memory)
{
    accounts *a = feed->accounts;
    const PGresult *summary = pipeline_result(s, s->statements.count - 2);
    problem why;
    Bus__AccessLists *lists = cell_message(summary, 0, 0, &bus__access_lists__descriptor, memory, &why);
    if (!lists) {
        log_error(a->options.responder->log, "operator_tokens or address_bans cannot be read: %s", why.text);
        return;
    }
    bool changed = !feed->lists_json || strcmp(feed->lists_json, cell_text(summary, 0, 0)) != 0;
    free(feed->lists_json);
    feed->lists_json = memory_copy_text(cell_text(summary, 0, 0));
    operators_replace(a->options.service, lists);
    if (s->timeline != feed->timeline) {
        feed->timeline = s->timeline;
        feed->standings_version = 0;
        feed->reads_whole = true;
        vector_each (w, &feed->watchers)
            w->needs_whole = true;
    }
    size_t old_count = read_standings(feed, pipeline_last_result(s), lists, memory);
    vector_each (w, &feed->watchers)
        send_lists(feed, w, *lists, old_count, changed);
    if (cell_integer(summary, 0, 1))
        erasures_resume(a->erasures);
}

static void on_read(void *context, const pipeline *s)
{
    access_feed *feed = context;
    const responder *from = feed->accounts->options.responder;
    if (from->stopping)
        return;
    region memory = {0};
    if (s->outcome == DATABASE_DONE)
        tell_watchers(feed, s, &memory);
    else if (s->outcome == DATABASE_REJECTED)
        log_error(from->log, "the bans and the operators' tokens cannot be read: %s", s->why.text);
    region_free(&memory);
    if (feed->untaken == 0)
        end_round(feed);
}

static void on_expired_and_saved(void *context, const pipeline *s)
{
    const responder *from = context;
    if (s->outcome == DATABASE_REJECTED)
        log_error(from->log, "bans that have run out cannot be lifted: %s", s->why.text);
}

/* Lifts expired bans and mutes, and saves players' addresses. This is a transaction of its own, so that a
 * lock in its way does not keep the lists from being read. */
static void expire_and_save(access_feed *feed)
{
    pipeline *s = accounts_pipeline(LIFT_EXPIRED("banned", "BAN_EXPIRED"));
    pipeline_add(s, LIFT_EXPIRED("muted", "MUTE_EXPIRED"));
    pipeline_add(s, LIFT_ADDRESS_BANS);
    if (feed->seen.count > 0) {
        pipeline_add(s, SAVE_ADDRESSES);
        pipeline_rows(s, &feed->seen);
        feed->seen = (row_set){.types = "it"};
    }
    database_run(feed->database, s, on_expired_and_saved, (void *)feed->accounts->options.responder);
}

static void begin_round(void *context)
{
    access_feed *feed = context;
    feed->covered = feed->waiting;
    feed->waiting = (held_answers){0};
    feed->is_due_again = feed->reads_whole = false;
    if (!feed->accounts->options.responder->database_up) {
        end_round(feed);
        return;
    }
    feed->is_busy = true;
    vector_each (w, &feed->watchers)
        feed->reads_whole |= w->needs_whole && w->with_players;
    expire_and_save(feed);
    pipeline *s = accounts_pipeline(READ_LISTS);
    pipeline_add(s, READ_STANDINGS);
    pipeline_integer(s, feed->reads_whole ? 0 : feed->standings_version);
    pipeline_integer(s, feed->timeline);
    database_run(feed->database, s, on_read, feed);
}

void access_refresh(accounts *a)
{
    a->access->is_due_again = true;
    if (!a->access->is_busy)
        timer_start(a->access->timer, 0, 0);
}

void access_answer_in_force(accounts *a, bus_origin origin, const ProtobufCMessage *answer)
{
    held_answer *held = vector_push(&a->access->waiting);
    *held = (held_answer){.origin = origin, .type = answer->descriptor};
    message_pack(answer, &held->packed);
    access_refresh(a);
}

void access_answer_json(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    const ProtobufCMessage *answer =
        PQntuples(rows) > 0 ? cell_message(rows, 0, 0, r->answer_type, &r->memory, NULL) : NULL;
    if (answer)
        access_answer_in_force(r->owner, r->origin, answer);
    else
        request_answer_json(r, s);
}

static void on_peer_down(void *context, bus_peer peer, UNUSED const Bus__PeerInfo *info)
{
    access_feed *feed = context;
    for (uint32_t i = feed->watchers.count; i-- > 0;)
        if (feed->watchers.items[i].peer == peer)
            vector_remove_swap(&feed->watchers, i);
}

static void on_watch(void *context, const bus_message *message)
{
    access_feed *feed = context;
    const Bus__WatchAccess *request = message->body;
    on_peer_down(feed, message->origin.peer, NULL);
    *vector_push(&feed->watchers) = (watcher){message->origin.peer, request->with_players, true};
    access_refresh(feed->accounts);
}

static void on_addresses_seen(void *context, const bus_message *message)
{
    access_feed *feed = context;
    const Bus__AddressesSeen *seen = message->body;
    for (size_t i = 0; i < LESSER(seen->n_accounts, seen->n_addresses) && feed->seen.count < SEEN_WAITING_MAX;
         i++) {
        rows_integer(&feed->seen, seen->accounts[i]);
        rows_text(&feed->seen, seen->addresses[i]);
    }
}

access_feed *access_new(accounts *a)
{
    static const bus_handler HANDLERS[] = {
        {&bus__watch_access__descriptor, on_watch, false},
        {&bus__addresses_seen__descriptor, on_addresses_seen, false},
    };
    access_feed *feed = memory_new(1, sizeof(*feed));
    *feed = (access_feed){.accounts = a, .seen = {.types = "it"}};
    feed->database = database_new(a->options.server, &(database_options){.name = "tickstone access",
                                                                         .connections = 1,
                                                                         .queue_limit = 2,
                                                                         .timeout_ms = 15000});
    feed->timer = timer_new(service_loop(a->options.service), begin_round, feed);
    bus_handle(a->bus, HANDLERS, COUNT_OF(HANDLERS), feed);
    bus_watch(a->bus, &(bus_watcher){.down = on_peer_down, .context = feed});
    return feed;
}

void access_free(access_feed *feed)
{
    database_free(feed->database);
    timer_free(feed->timer);
    answer_all(feed, &feed->waiting);
    answer_all(feed, &feed->covered);
    rows_free(&feed->seen);
    vector_free(&feed->watchers);
    free(feed->lists_json);
    free(feed);
}
