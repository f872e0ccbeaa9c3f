/* The results of matches, stored many to a transaction on a connection of their own. One group is under way
 * at a time. Its replays are compressed on the thread pool, and it locks the ratings, which the worlds'
 * commits need too, only after those are written. */
#include "services/store/history/duel_rows.h"
#include "services/store/history/history.h"
#include "tickstone/bus/v1/records.pb-c.h"

enum {
    WAITING_MAX = 4096,
    WAITING_BYTES_MAX = 128 << 20,
    GROUP_MAX = 64,
    TRANSACTION_TIMEOUT_MS = 20000,
    LOCK_TIMEOUT_MS = 2000,
};

static const char ADD_BOTS[] =
    "INSERT INTO accounts (name, house) SELECT DISTINCT bot, true FROM unnest($1::text[]) bot"
    " WHERE account_named(bot) IS NULL ON CONFLICT DO NOTHING";

typedef struct {
    bus_origin origin;
    region memory;
    Bus__FinishedDuel *finished;
    packed_replay replay;
    const Pb__Duel *stored;
    bool goes_alone; /* the database refused its group, perhaps for another's sake */
} result;

typedef VECTOR(result *) result_list;

struct match_results {
    const responder *responder;
    uv_loop_t *loop;
    database *pool;
    result_list waiting, group;
    size_t waiting_bytes; /* of the replays in both */
    uv_work_t work;
    bool compressing, closed;
    size_t existing_index;
};

static void begin_group(match_results *all);

static void result_free(match_results *all, result *r)
{
    all->waiting_bytes -= r->finished->replay.len;
    buffer_free(&r->replay.content);
    buffer_free(&r->replay.fight);
    region_free(&r->memory);
    free(r);
}

static void answer(const match_results *all, const result *r, const pipeline *s)
{
    bus *b = all->responder->bus;
    if (s->outcome == DATABASE_DONE && r->stored)
        bus_reply(b, r->origin, &r->stored->base);
    else if (s->outcome == DATABASE_AWAY)
        responder_fail_unavailable(all->responder, r->origin);
    else
        bus_fail(b, r->origin, "internal", "the match cannot be stored; store's log says why");
}

static void end_group(void *context, const pipeline *s)
{
    match_results *all = context;
    if (all->closed)
        return;
    if (s->outcome != DATABASE_DONE)
        log_error(all->responder->log, "storing %u matches, from match %u on, failed: %s", all->group.count,
                  all->group.items[0]->finished->duel->id, s->why.text);
    vector_each (each, &all->group) {
        result *r = *each;
        if (s->outcome == DATABASE_REJECTED && all->group.count > 1) {
            r->goes_alone = true;
            r->stored = NULL;
            *vector_push(&all->waiting) = r;
        } else {
            answer(all, r, s);
            result_free(all, r);
        }
    }
    vector_clear(&all->group);
    begin_group(all);
}

/* Whether the group goes on to its next step. If not, it has been ended. */
static bool goes_on(match_results *all, const pipeline *s)
{
    if (!all->closed && s->outcome == DATABASE_DONE)
        return true;
    end_group(all, s);
    return false;
}

/* False if no record of its id is stored. */
static bool take_existing(const match_results *all, result *r, const PGresult *rows)
{
    for (int row = 0; row < PQntuples(rows); row++) {
        if (cell_integer(rows, row, 0) != r->finished->duel->id)
            continue;
        problem why;
        r->stored = duel_rows_read_record(rows, row, 1, &r->memory, &why);
        if (!r->stored)
            log_error(all->responder->log, "a stored row cannot be read: %s", why.text);
        return true;
    }
    return false;
}

static void write_records(void *context, const pipeline *read)
{
    match_results *all = context;
    if (!goes_on(all, read))
        return;
    pipeline *s = pipeline_new();
    s->continues = true;
    rating_book *book = rating_book_open(read, s);
    vector_each (r, &all->group)
        if (!take_existing(all, *r, pipeline_result(read, all->existing_index)))
            (*r)->stored = duel_rows_write_record(s, book, 0, (*r)->finished);
    rating_book_close(book);
    database_run(all->pool, s, end_group, all);
}

static void write_replays(void *context, const pipeline *before)
{
    match_results *all = context;
    if (!goes_on(all, before))
        return;
    pipeline *s = pipeline_new();
    s->stays_open = true;
    s->lock_timeout_ms = LOCK_TIMEOUT_MS;
    Bus__FinishedDuel *duels[GROUP_MAX];
    row_set ids = {.types = "l"};
    for (uint32_t i = 0; i < all->group.count; i++) {
        const result *r = all->group.items[i];
        duels[i] = r->finished;
        rows_integer(&ids, r->finished->duel->id);
        if (r->finished->replay.len > 0)
            duel_rows_write_replay(s, r->finished->duel, &r->replay);
    }
    pipeline_add(s, "SELECT " LOCK_RATINGS);
    all->existing_index = pipeline_add(s, "SELECT id, record FROM duels WHERE id = ANY ($1::bigint[])");
    pipeline_rows(s, &ids);
    rating_book_read(s, duels, all->group.count);
    database_run(all->pool, s, write_records, all);
}

static bool is_first_with_its_content(const match_results *all, result *const *r)
{
    for (result *const *other = all->group.items; other < r; other++)
        if (memcmp((*other)->replay.content_hash, (*r)->replay.content_hash, REPLAY_HASH_BYTES) == 0)
            return false;
    return true;
}

/* In a transaction of their own, since a world may insert the same content while it holds the ratings. */
static void write_shared_rows(match_results *all)
{
    pipeline *s = pipeline_new();
    s->lock_timeout_ms = LOCK_TIMEOUT_MS;
    /* The transaction that follows makes this one durable too. */
    pipeline_add(s, "SET LOCAL synchronous_commit = off");
    row_set bots = {.types = "t"};
    vector_each (r, &all->group) {
        Pb__Fighter *const *fighters = (*r)->finished->duel->fighters;
        for (size_t side = 0; side < DUEL_FIGHTERS; side++)
            if (fighter_is_bot(fighters[side]))
                rows_text(&bots, fighters[side]->name);
        if ((*r)->finished->replay.len > 0 && is_first_with_its_content(all, r))
            duel_rows_write_content(s, &(*r)->replay);
    }
    pipeline_add(s, ADD_BOTS);
    pipeline_rows(s, &bots);
    database_run(all->pool, s, write_replays, all);
}

static void compress_group(uv_work_t *work)
{
    const match_results *all = work->data;
    vector_each (r, &all->group)
        if ((*r)->finished->replay.len > 0 && (*r)->replay.fight.size == 0)
            replay_compress((*r)->finished->replay.data, (*r)->finished->replay.len, &(*r)->replay);
}

static void free_lists(match_results *all)
{
    vector_each (r, &all->waiting)
        result_free(all, *r);
    vector_each (r, &all->group)
        result_free(all, *r);
    vector_free(&all->waiting);
    vector_free(&all->group);
    free(all);
}

static void on_compressed(uv_work_t *work, UNUSED int status)
{
    match_results *all = work->data;
    all->compressing = false;
    if (all->closed)
        free_lists(all);
    else
        write_shared_rows(all);
}

/* A second result for an id waits for the next group, which finds the first one stored. */
static bool can_join(const result_list *group, const result *r)
{
    vector_each (member, group)
        if (r->goes_alone || (*member)->goes_alone || (*member)->finished->duel->id == r->finished->duel->id)
            return false;
    return group->count < GROUP_MAX;
}

static void begin_group(match_results *all)
{
    if (all->group.count > 0 || all->waiting.count == 0)
        return;
    uint32_t taken = 0;
    while (taken < all->waiting.count && can_join(&all->group, all->waiting.items[taken]))
        *vector_push(&all->group) = all->waiting.items[taken++];
    all->waiting.count -= taken;
    memmove((void *)all->waiting.items, (void *)(all->waiting.items + taken),
            all->waiting.count * sizeof(result *));
    all->compressing = true;
    uv_queue_work(all->loop, &all->work, compress_group, on_compressed);
}

void match_results_add(match_results *all, bus_origin origin, const Bus__FinishedDuel *finished)
{
    problem why;
    if (!duel_rows_check(finished, &why)) {
        bus_fail(all->responder->bus, origin, "bad_request", "%s", why.text);
    } else if (!all->responder->database_up) {
        responder_fail_unavailable(all->responder, origin);
    } else if (all->waiting.count >= WAITING_MAX || all->waiting_bytes >= WAITING_BYTES_MAX) {
        responder_fail_busy(all->responder, origin, "results");
    } else {
        result *r = *vector_push(&all->waiting) = memory_new(1, sizeof(*r));
        r->origin = origin;
        r->finished = message_copy(&finished->base, &r->memory);
        all->waiting_bytes += finished->replay.len;
        begin_group(all);
    }
}

static void on_store_match(void *context, const bus_message *message)
{
    match_results_add(context, message->origin, ((const Bus__StoreMatch *)message->body)->finished);
}

match_results *match_results_new(uv_loop_t *loop, database_server *server, const responder *from)
{
    static const bus_handler HANDLERS[] = {{&bus__store_match__descriptor, on_store_match, false}};
    database_options options = {.name = "tickstone results",
                                .connections = 1,
                                .queue_limit = 1,
                                .timeout_ms = TRANSACTION_TIMEOUT_MS};
    match_results *all = memory_new(1, sizeof(*all));
    *all = (match_results){
        .responder = from, .loop = loop, .pool = database_new(server, &options), .work.data = all};
    bus_handle(from->bus, HANDLERS, COUNT_OF(HANDLERS), all);
    return all;
}

void match_results_free(match_results *all)
{
    all->closed = true;
    database_free(all->pool);
    if (!all->compressing)
        free_lists(all);
}
