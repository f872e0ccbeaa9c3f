#include "services/store/storage/storage.h"
#include "services/store/history/history.h"
#include "services/store/storage/batch_rows.h"

#include "service/timer.h"

enum {
    TRANSACTION_TIMEOUT_MS = 20000,
    /* For loads and fences, behind which the asking world's commits wait. */
    BRIEF_LOCK_TIMEOUT_MS = 100,
    /* For a batch with duels, behind which other worlds' duels wait. */
    RATINGS_LOCK_TIMEOUT_MS = 2000
};

#define WORLD_COLUMNS "id, epoch, tick, state, incarnation, lease_ms, address, revision, timeline"

static const char *const STATE_NAMES[] = {
    [WORLD_CLOSED] = "closed", [WORLD_OPEN] = "open", [WORLD_FENCED] = "fenced"};

static const storage_outcome OUTCOMES[] = {
    [DATABASE_DONE] = STORAGE_DONE, [DATABASE_AWAY] = STORAGE_AWAY, [DATABASE_REJECTED] = STORAGE_REJECTED};

/* These transactions find every row by its key. For a few hundred keys or more the planner would rather read
 * the whole table, and their time would grow with the number of accounts. With that ruled out a kept plan is
 * safe, which spares planning a foreign key's check afresh for each row. */
static const char PLAN_BY_KEYS[] =
    "SELECT set_config('enable_seqscan', 'off', true), set_config('plan_cache_mode', 'auto', true)";

/* A held character changes hands only under its world's lock, so these rows need no locks of their own. */
static const char READ_HOLDERS[] =
    "SELECT n.place, c.world, c.epoch FROM unnest($1::integer[]) WITH ORDINALITY n (account, place)"
    " JOIN characters c ON c.account_id = n.account";

// clang-format off
/* Gives each newcomer a row that can be locked. Until it is saved, the row means no more than none. */
static const char ADD_CHARACTERS[] =
    "INSERT INTO characters (account_id, name, world) SELECT id, name, $1 FROM accounts"
    " WHERE id = ANY ($2::integer[]) AND erased_at IS NULL AND NOT EXISTS (SELECT FROM characters WHERE account_id = id)"
    " ORDER BY id FOR KEY SHARE SKIP LOCKED ON CONFLICT DO NOTHING";

/* Locks every row of each free character that a later commit will write, and waits for none. A row that is being
 * inserted cannot be seen, but its foreign key holds a lock on the character. */
#define LOCK_FREE(table, key) \
    "(SELECT " key " AS account FROM " table " WHERE " key " IN (TABLE free) FOR UPDATE SKIP LOCKED)"
#define HAS_LOCKED_ROW(table, key) \
    "(SELECT count(*) FROM " table " WHERE " key " = a.id) > (SELECT count(*) FROM our_" table " WHERE account = a.id)"
static const char LOCK_FREE_AND_READ_HOLDERS[] =
    "WITH free AS MATERIALIZED (SELECT account_id FROM characters"
    "  WHERE account_id = ANY ($1::integer[]) AND epoch IS NULL FOR UPDATE SKIP LOCKED),"
    " our_stashes AS MATERIALIZED " LOCK_FREE("stashes", "account_id") ","
    " our_receipts AS MATERIALIZED " LOCK_FREE("receipts", "account_id") ","
    " our_death_locks AS MATERIALIZED " LOCK_FREE("death_locks", "player_id")
    " SELECT n.place, c.world, c.epoch, a.banned, c.epoch IS NULL AND (a.id NOT IN (TABLE free)"
    "  OR " HAS_LOCKED_ROW("stashes", "account_id") " OR " HAS_LOCKED_ROW("receipts", "account_id")
    "  OR " HAS_LOCKED_ROW("death_locks", "player_id") ")"
    " FROM unnest($1::integer[]) WITH ORDINALITY n (account, place)"
    " JOIN accounts a ON a.id = n.account LEFT JOIN characters c ON c.account_id = n.account";
// clang-format on

static const char RETURN_ESCROW[] =
    "WITH returned AS (DELETE FROM escrows WHERE world = $1 RETURNING *),"
    " recorded AS (INSERT INTO item_moves"
    "  (world, tick, account_id, other_id, item, quantity, reason, moved_from, moved_to, key)"
    "  SELECT $1, $2, account_id, (SELECT o.account_id FROM returned o"
    "    WHERE o.duel = r.duel AND o.account_id <> r.account_id), item, quantity, 'stake', 'escrow', "
    "'player', duel"
    "  FROM returned r, unnest(items, quantities) n (item, quantity))"
    " INSERT INTO stashes AS s"
    " SELECT account_id, 'claims', array_agg(item ORDER BY duel, place), array_agg(quantity ORDER BY duel, "
    "place)"
    " FROM returned, unnest(items, quantities) WITH ORDINALITY n (item, quantity, place) GROUP BY account_id"
    " ON CONFLICT (account_id, kind) DO UPDATE"
    " SET items = s.items || excluded.items, quantities = s.quantities || excluded.quantities";

/* Keys of graves and ground items start afresh, far higher, in each timeline. */
static const char WRITE_RECORD[] =
    "UPDATE worlds SET epoch = $2, tick = $3, state = $4, incarnation = $5, lease_ms = $6, address = $7,"
    " revision = $8, timeline = $9::integer, next_key = greatest(next_key, $10, $9::integer::bigint << 40),"
    " players = coalesce($11, players), committed_at = now() WHERE id = $1";

static const char READ_WORLD[] =
    "SELECT json_build_object('nextKey', next_key::text,"
    " 'graves', ARRAY(SELECT json_build_object('key', key::text, 'account', account_id, 'name', name,"
    "   'position', json_build_object('x', x, 'z', z), 'message', message, 'expiresTick', expires_tick,"
    "   'items', stacks(items, quantities)) FROM graves WHERE world = $1 ORDER BY key),"
    " 'groundItems', ARRAY(SELECT json_build_object('key', key::text, 'item', item, 'quantity', quantity,"
    "   'x', x, 'z', z, 'ownerAccount', owner_account, 'ownerName', owner_name, 'publicTick', public_tick,"
    "   'expiresTick', expires_tick, 'sourceAccount', source_account)"
    "  FROM ground_items WHERE world = $1 ORDER BY key),"
    " 'spawnWaits', ARRAY(SELECT json_build_object('item', item, 'x', x, 'z', z, 'returnsTick', returns_tick)"
    "   FROM spawn_waits WHERE world = $1 AND returns_tick > worlds.tick ORDER BY item, x, z),"
    " 'lockedAccounts', ARRAY(SELECT player_id FROM death_locks JOIN characters ON account_id = player_id"
    "   WHERE world = $1 ORDER BY player_id))"
    " FROM worlds WHERE id = $1";

static const char TAKE_CHARACTERS[] =
    "UPDATE characters SET world = $1, epoch = $2 WHERE account_id = ANY ($3::integer[]) AND epoch IS NULL";

#define STANDING_JSON                                                                                     \
    "json_build_object('account', a.id, 'tokenGeneration', token_generation, 'banned', banned, 'muted', " \
    "muted)"
#define SLOTS_JSON(container, first_slot)                                                                    \
    "ARRAY(SELECT json_build_object('slot', place - 1 + " first_slot ", 'item', item, 'quantity', quantity)" \
    " FROM unnest(" container "_items, " container "_quantities) WITH ORDINALITY s (item, quantity, place)"  \
    " WHERE item IS NOT NULL)"
#define STASH_JSON(kind)                                                                          \
    "json_build_object('items', coalesce((SELECT stacks(items, quantities) FROM stashes s WHERE " \
    "s.account_id ="                                                                              \
    " a.id AND kind = '" kind "'), '[]'))"

// clang-format off
static const char READ_CHARACTERS[] =
    "SELECT json_strip_nulls(json_build_object('name', a.name, 'standing', " STANDING_JSON ","
    " 'deathLock', (SELECT death_lock_message(l) FROM death_locks l WHERE player_id = a.id),"
    " 'deathAgeMs', (SELECT greatest(extract(epoch FROM now() - created_at) * 1000, 0)::bigint::text"
    "  FROM death_locks WHERE player_id = a.id),"
    " 'character', CASE WHEN saved_tick IS NOT NULL THEN json_build_object('account', a.id, 'x', x, 'z', z,"
    "  'hp', hp, 'prayer', prayer::text, 'xpHundredths', xp_hundredths::text[], 'style', style,"
    "  'autocast', autocast, 'defensiveAutocast', defensive_autocast, 'running', running,"
    "  'autoRetaliate', auto_retaliate, 'effects', effects, 'inventory', " SLOTS_JSON("inventory", "0") ","
    "  'progress', json_build_object('chosenOnce', chosen_once, 'hadWayHome', had_way_home),"
    "  'equipment', " SLOTS_JSON("equipment", "1") ", 'bank', " STASH_JSON("bank") ","
    "  'claims', " STASH_JSON("claims") ", 'receipts', (SELECT json_build_object('packed',"
    "   translate(encode(packed, 'base64'), E'\\n', '')) FROM receipts r WHERE r.account_id = a.id)) END))"
    " FROM unnest($1::integer[]) WITH ORDINALITY n (account, turn) JOIN accounts a ON a.id = n.account"
    " JOIN characters c ON c.account_id = a.id ORDER BY turn";
// clang-format on

/* Reads only the standings of accounts that are in the world, since any other account's is loaded with its
 * character. So one commit brings a world up to date, however many have changed. The last row has only the
 * newest version. */
static const char READ_STANDINGS[] =
    "SELECT " STANDING_JSON ", NULL FROM accounts a LEFT JOIN characters c ON c.account_id = a.id"
    " WHERE standing_version > $1 AND (house OR (c.world = $2 AND c.epoch IS NOT NULL))"
    " UNION ALL SELECT NULL, max(standing_version) FROM accounts ORDER BY 2 NULLS FIRST";

static const char RECORD_EVENT[] = "INSERT INTO audit_events (action, world, tick, success, details)"
                                   " VALUES ($1, $2, $3, $4, jsonb_build_object('message', $5::text))";

typedef struct {
    uint32_t world;
    database *connection;
} world_connection;

struct postgres_storage {
    database_server *server;
    coordinator *coordinator;
    metric *commit_seconds, *saved_characters;
    VECTOR(world_connection) connections;
};

/* What is kept between a transaction's calls. The indexes are of statements in the pipeline that is running.
 */
typedef struct {
    postgres_storage *storage;
    transaction *work;
    uint64_t started_ns;
    const pipeline *ratings; /* valid while the coordinator plans */
    bool rejected;           /* before it reached the database */
    size_t record_index, holders_index, world_index, characters_index, ids_index, standings_index;
} progress;

static database *connection_of(postgres_storage *p, uint32_t world)
{
    vector_each (each, &p->connections)
        if (each->world == world)
            return each->connection;
    database_options options = {.name = "tickstone commits",
                                .connections = 1,
                                .queue_limit = 1,
                                .timeout_ms = TRANSACTION_TIMEOUT_MS};
    world_connection *added = vector_push(&p->connections);
    *added = (world_connection){world, database_new(p->server, &options)};
    return added->connection;
}

static world_record read_record(const PGresult *rows, int row)
{
    world_record record = {.world = (uint32_t)cell_integer(rows, row, 0),
                           .epoch = (uint32_t)cell_integer(rows, row, 1),
                           .tick = (uint32_t)cell_integer(rows, row, 2),
                           .incarnation = (uint64_t)cell_integer(rows, row, 4),
                           .lease_ms = (uint32_t)cell_integer(rows, row, 5),
                           .address = cell_text(rows, row, 6),
                           .revision = (uint64_t)cell_integer(rows, row, 7),
                           .timeline = (uint32_t)cell_integer(rows, row, 8)};
    for (size_t state = 0; state < COUNT_OF(STATE_NAMES); state++)
        if (strcmp(STATE_NAMES[state], cell_text(rows, row, 3)) == 0)
            record.state = (world_state)state;
    return record;
}

size_t postgres_poll_add(pipeline *s)
{
    return pipeline_add(s, "SELECT " WORLD_COLUMNS " FROM worlds");
}

void postgres_poll_take(coordinator *c, const PGresult *rows, uint64_t elapsed_ms)
{
    world_record records[COORDINATOR_WORLDS_MAX];
    int count = LESSER(PQntuples(rows), COORDINATOR_WORLDS_MAX);
    for (int row = 0; row < count; row++)
        records[row] = read_record(rows, row);
    coordinator_worlds_polled(c, records, (size_t)count, elapsed_ms);
}

/* Gives how many accounts it listed. */
static size_t list_accounts(row_set *r, const transaction *t, bool only_taken)
{
    *r = (row_set){.types = "i"};
    for (const ownership *h = t->ownerships; h < t->ownerships + t->ownership_count; h++)
        if (h->take || !only_taken)
            rows_integer(r, h->account);
    return r->count;
}

static void on_examined(void *context, const pipeline *s)
{
    progress *p = context;
    transaction *t = p->work;
    if (!p->storage->coordinator)
        return;
    t->why = s->why;
    if (s->outcome == DATABASE_DONE) {
        t->timeline = s->timeline;
        t->found = read_record(pipeline_result(s, p->record_index), 0);
        t->found.address = region_copy_text(&t->memory, t->found.address);
        const PGresult *holders = t->ownership_count ? pipeline_result(s, p->holders_index) : NULL;
        for (int row = 0; row < PQntuples(holders); row++) {
            ownership *h = &t->ownerships[cell_integer(holders, row, 0) - 1];
            h->exists = true;
            h->world = (uint32_t)cell_integer(holders, row, 1);
            h->epoch = (uint32_t)cell_integer(holders, row, 2);
            h->banned = t->may_take && cell_integer(holders, row, 3);
            h->locked = t->may_take && cell_integer(holders, row, 4);
        }
        p->ratings = s;
    }
    coordinator_examined(p->storage->coordinator, t, OUTCOMES[s->outcome]);
}

static void examine(void *context, transaction *t)
{
    progress *p = t->storage_data = region_new(&t->memory, 1, sizeof(progress));
    *p = (progress){.storage = context, .work = t, .started_ns = clock_monotonic_ns()};
    pipeline *s = pipeline_new();
    s->stays_open = true;
    if (t->may_take || t->world != t->asker)
        s->lock_timeout_ms = BRIEF_LOCK_TIMEOUT_MS;
    else if (t->batch && t->batch->n_duels > 0)
        s->lock_timeout_ms = RATINGS_LOCK_TIMEOUT_MS;
    pipeline_add(s, PLAN_BY_KEYS);
    pipeline_add(s, "INSERT INTO worlds (id) VALUES ($1) ON CONFLICT DO NOTHING");
    pipeline_integer(s, t->world);
    p->record_index = pipeline_add(s, "SELECT " WORLD_COLUMNS " FROM worlds WHERE id = $1 FOR UPDATE");
    pipeline_integer(s, t->world);
    row_set accounts;
    if (t->may_take) {
        list_accounts(&accounts, t, false);
        pipeline_add(s, ADD_CHARACTERS);
        pipeline_integer(s, t->world);
        pipeline_rows(s, &accounts);
    }
    if (list_accounts(&accounts, t, false)) {
        p->holders_index = pipeline_add(s, t->may_take ? LOCK_FREE_AND_READ_HOLDERS : READ_HOLDERS);
        pipeline_rows(s, &accounts);
    }
    if (t->batch && t->batch->n_duels > 0)
        duel_rows_read_ratings(s, t->batch);
    database_run(connection_of(context, t->asker), s, on_examined, p);
}

/* False if a row, perhaps one changed by hand, does not fit its message. */
static bool read_results(const progress *p, const pipeline *s)
{
    transaction *t = p->work;
    if (t->take_duel_ids)
        t->first_duel_id = (uint32_t)cell_integer(pipeline_result(s, p->ids_index), 0, 0);
    if (t->read_world) {
        t->opened = cell_message(pipeline_result(s, p->world_index), 0, 0, &bus__world_opened__descriptor,
                                 &t->memory, &t->why);
        return t->opened != NULL;
    }
    int row = 0;
    for (ownership *h = t->ownerships; h < t->ownerships + t->ownership_count; h++)
        if (h->take)
            h->loaded = cell_message(pipeline_result(s, p->characters_index), row++, 0,
                                     &bus__character_loaded__descriptor, &t->memory, &t->why);
    if (!t->write_batch)
        return true;
    const PGresult *rows = pipeline_result(s, p->standings_index);
    t->standings = region_new(&t->memory, (size_t)PQntuples(rows), sizeof(Bus__Standing *));
    for (row = 0; row < PQntuples(rows) - 1; row++) {
        Bus__Standing *standing = cell_message(rows, row, 0, &bus__standing__descriptor, &t->memory, NULL);
        if (standing)
            t->standings[t->standing_count++] = standing;
    }
    t->standings_version = (uint64_t)cell_integer(rows, row, 1);
    return true;
}

static void on_applied(void *context, const pipeline *s)
{
    progress *p = context;
    transaction *t = p->work;
    postgres_storage *owner = p->storage;
    if (!owner->coordinator)
        return;
    storage_outcome outcome = p->rejected ? STORAGE_REJECTED : OUTCOMES[s->outcome];
    if (s->outcome != DATABASE_DONE && !p->rejected)
        t->why = s->why;
    if (outcome == STORAGE_DONE && !read_results(p, s))
        outcome = STORAGE_AWAY;
    if (outcome == STORAGE_DONE && t->write_batch && owner->commit_seconds) {
        metric_observe(owner->commit_seconds, (double)(clock_monotonic_ns() - p->started_ns) / 1e9);
        metric_add(owner->saved_characters, (double)t->batch->n_characters);
    }
    coordinator_applied(owner->coordinator, t, outcome);
}

static void write_world(pipeline *s, const transaction *t)
{
    if (t->settle) {
        pipeline_add(s, RETURN_ESCROW);
        pipeline_integer(s, t->world);
        pipeline_integer(s, t->found.tick);
        pipeline_add(s, "UPDATE characters SET epoch = NULL WHERE world = $1 AND epoch IS NOT NULL");
        pipeline_integer(s, t->world);
    }
    if (t->write_record) {
        pipeline_add(s, WRITE_RECORD);
        pipeline_integer(s, t->world);
        pipeline_integer(s, t->next.epoch);
        pipeline_integer(s, t->next.tick);
        pipeline_text(s, STATE_NAMES[t->next.state]);
        pipeline_integer(s, (int64_t)t->next.incarnation);
        pipeline_integer(s, t->next.lease_ms);
        pipeline_text(s, t->next.address);
        pipeline_integer(s, (int64_t)t->next.revision);
        pipeline_integer(s, t->next.timeline);
        pipeline_integer(s, t->write_batch ? (int64_t)t->batch->next_key : 0);
        if (t->settle || t->write_batch)
            pipeline_integer(s, t->settle ? 0 : t->batch->players);
        else
            pipeline_text(s, NULL);
    }
    if (t->audit_action) {
        pipeline_add(s, RECORD_EVENT);
        pipeline_text(s, t->audit_action);
        pipeline_integer(s, t->world);
        pipeline_integer(s, t->found.tick);
        pipeline_integer(s, t->audit_success);
        pipeline_text(s, t->audit_message);
    }
}

static void add_reads(pipeline *s, progress *p)
{
    const transaction *t = p->work;
    row_set accounts;
    if (list_accounts(&accounts, t, true)) {
        pipeline_add(s, TAKE_CHARACTERS);
        pipeline_integer(s, t->world);
        pipeline_integer(s, t->found.epoch);
        pipeline_rows(s, &accounts);
        list_accounts(&accounts, t, true);
        p->characters_index = pipeline_add(s, READ_CHARACTERS);
        pipeline_rows(s, &accounts);
    }
    if (t->read_world) {
        p->world_index = pipeline_add(s, READ_WORLD);
        pipeline_integer(s, t->world);
    }
    if (t->take_duel_ids)
        p->ids_index = pipeline_add(s, "SELECT nextval('duel_ids')");
    if (t->write_batch) {
        p->standings_index = pipeline_add(s, READ_STANDINGS);
        pipeline_integer(s, (int64_t)t->batch->standings_version);
        pipeline_integer(s, t->world);
    }
}

static void apply(void *context, transaction *t)
{
    progress *p = t->storage_data;
    pipeline *s = pipeline_new();
    if (t->write_batch)
        p->rejected = !batch_rows_write(s, t->batch, &t->why) ||
                      (t->batch->n_duels > 0 && !duel_rows_write(s, t->batch, p->ratings, &t->why));
    if (p->rejected) {
        vector_clear(&s->statements);
    } else {
        write_world(s, t);
        add_reads(s, p);
    }
    if (t->end_timeline)
        timeline_end(p->storage->server, t->timeline);
    s->continues = true;
    database_run(connection_of(context, t->asker), s, on_applied, p);
}

postgres_storage *postgres_storage_new(database_server *server, metrics *registry)
{
    postgres_storage *p = memory_new(1, sizeof(*p));
    p->server = server;
    if (registry) {
        p->commit_seconds = metrics_histogram(registry, "tickstone_store_commit_duration_seconds", NULL,
                                              "Time to commit one batch", NULL, 0);
        p->saved_characters = metrics_counter(registry, "tickstone_store_characters_saved_total", NULL,
                                              "Character rows written");
    }
    return p;
}

storage postgres_storage_ports(postgres_storage *p)
{
    return (storage){.context = p, .examine = examine, .apply = apply};
}

void postgres_storage_serve(postgres_storage *p, coordinator *c)
{
    p->coordinator = c;
}

void postgres_storage_free(postgres_storage *p)
{
    if (!p)
        return;
    p->coordinator = NULL;
    vector_each (each, &p->connections)
        database_free(each->connection);
    vector_free(&p->connections);
    free(p);
}
