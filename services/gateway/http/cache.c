#include "services/gateway/http/cache.h"

#include "content/assets.h"
#include "replica/replica.h"
#include "service/message_json.h"
#include "tickstone/bus/v1/world.pb-c.h"

#include <assert.h>
#include <sodium.h>
#include <utlist.h>

enum {
    HELD_MAX_BYTES = 64 << 20,
    HELD_ASSETS_MAX_BYTES = ASSETS_MAX_BYTES,
    /* An answer that the kernel takes whole is not held for its reader, so it needs no room. */
    SMALL_BYTES = 64 << 10,
    FETCHES_AT_ONCE = 4,
    /* A large model takes a second to compress, and must leave threads for other answers. */
    ASSET_FETCHES_AT_ONCE = 2,
    COSTLY_FETCHES_AT_ONCE = 1,
    PIECE_TIMEOUT_MS = 15000,
    QUEUED_MAX = 1024,
    /* Even a finished duel can go: old replays are deleted, and a database may be restored. */
    FINAL_FRESH_MS = 60000,
    UNUSED_KEPT_MS = 60000,
    SWEEP_EVERY_MS = 5000,
    ENTRY_REGION_BYTES = 1024,
};

typedef struct entry entry;

typedef struct reader {
    exchange *exchange;
    entry *entry;
    struct reader **list; /* the one of its entry's that it is in */
    struct reader *prev, *next;
} reader;

/* Memory for entries, and for each body until its last reader has it. */
typedef struct {
    size_t held_bytes, limit_bytes;
    metric *held;
} budget;

/* The entries that wait for one source, oldest first. */
typedef struct {
    entry *queue;
    uint32_t queued, fetching, at_once;
    budget *budget;
} lane;

/* One reading of a source. Its part on the thread pool cannot be cancelled, so it may outlive the cache. */
typedef struct {
    uv_work_t work;
    entry *entry; /* NULL once the cache has gone */
    uint64_t request_id;
    uint32_t content_changes;

    resource resource; /* without its question */
    buffer input;      /* the path, the packed answer, or the asset */
    bool has_known_hash;
    uint8_t hash[BODY_HASH_BYTES]; /* of the source's bytes: the last time's, and then this time's */
    body *made;                    /* NULL on an error, or if the hash is the same */
    client_error error;
} fetch;

struct entry {
    cache *cache;
    lane *lane;
    resource resource;
    const void *key;
    region memory;     /* the key and the question */
    size_t own_bytes;  /* about what it takes without its body */
    UT_hash_handle hh; /* in the order of last use */
    uint64_t used_ms;

    body *body;
    uint8_t source_hash[BODY_HASH_BYTES];
    uint64_t fetched_ms;
    uint32_t content_changes;

    /* A reader who comes during a fetch waits for the next one, so that it sees all that was done before it
     * asked. */
    reader *waiting, *fetching_for;
    fetch *fetch;
    bool is_queued;
    entry *prev, *next;
};

struct cache {
    runtime *runtime;
    upstream *upstream;
    entry *entries;
    lane files, store, world, assets, costly;
    budget answers_budget, assets_budget; /* apart, so that models push out no other answer */
    timer *sweep_timer;
    metric *hits, *misses, *fetches, *turned_away;
};

static bool is_fresh(const entry *x)
{
    const cache *c = x->cache;
    if (x->body && x->resource.caching == CACHING_PER_CONTENT)
        return x->content_changes == replica_changes_announced(c->runtime->content) ||
               !bus_is_up(c->runtime->bus, c->upstream->world_service);
    if (x->resource.caching == CACHING_BY_HASH)
        return x->body != NULL;
    return x->body && x->resource.caching == CACHING_FINAL &&
           clock_monotonic_ms() - x->fetched_ms < FINAL_FRESH_MS;
}

static void entry_free(entry *x)
{
    HASH_DEL(x->cache->entries, x);
    x->lane->budget->held_bytes -= x->own_bytes;
    body_release(x->body);
    region_free(&x->memory);
    free(x);
}

/* One that is being sent stays, since dropping it would free nothing and its next reader would need a copy.
 * The content stays too, to be served while world is away. */
static bool may_drop(const entry *x)
{
    bool is_content = x->resource.is_essential && x->resource.caching == CACHING_PER_CONTENT;
    return !x->fetch && !x->is_queued && !x->waiting &&
           (!x->body || (x->body->references == 1 && !is_content));
}

/* Drops the least recently used entries, until `needed_bytes` fit and none was last used before `since_ms`.
 */
static bool make_room(cache *c, const budget *b, size_t needed_bytes, uint64_t since_ms)
{
    for (entry *x = c->entries, *next; x; x = next) {
        if (b->held_bytes + needed_bytes <= b->limit_bytes && x->used_ms >= since_ms)
            break;
        next = x->hh.next;
        if (x->lane->budget == b && may_drop(x))
            entry_free(x);
    }
    return b->held_bytes + needed_bytes <= b->limit_bytes;
}

static void sweep(void *context)
{
    cache *c = context;
    uint64_t now_ms = clock_monotonic_ms();
    const budget *budgets[] = {&c->answers_budget, &c->assets_budget};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        make_room(c, budgets[i], 0, now_ms - LESSER(now_ms, UNUSED_KEPT_MS));
        metric_set(budgets[i]->held, (double)budgets[i]->held_bytes);
    }
}

static void serve(const entry *x, exchange *e)
{
    const char *usual = x->resource.caching == CACHING_FINAL ? "public, max-age=60" : "no-cache";
    body_serve(x->body, e, e->cache_control ? e->cache_control : usual);
}

/* False if there is no room for it. */
static bool keep(entry *x, body *made)
{
    budget *b = x->lane->budget;
    body_release(x->body);
    x->body = NULL;
    if (!make_room(x->cache, b, body_bytes(made), 0) && !x->resource.is_essential &&
        made->plain.size > SMALL_BYTES) {
        body_release(made);
        return false;
    }
    x->body = made;
    made->counted_in = &b->held_bytes;
    b->held_bytes += body_bytes(made);
    metric_set(b->held, (double)b->held_bytes);
    return true;
}

static void fetch_free(fetch *f)
{
    buffer_free(&f->input);
    body_release(f->made);
    free(f);
}

static void start_fetches(lane *l);

static void enqueue(entry *x)
{
    if (!x->is_queued && !x->fetch) {
        x->is_queued = true;
        DL_APPEND(x->lane->queue, x);
        x->lane->queued++;
    }
}

static void dequeue(entry *x)
{
    x->is_queued = false;
    DL_DELETE(x->lane->queue, x);
    x->lane->queued--;
}

/* Answers the fetch's readers: with the entry's body, unless there is a `code`. An answered reader leaves its
 * list. */
static void end_fetch(fetch *f, const char *code, const char *message)
{
    entry *x = f->entry;
    lane *l = x->lane;
    if (!code) {
        memcpy(x->source_hash, f->hash, sizeof(f->hash));
        x->fetched_ms = clock_monotonic_ms();
        x->content_changes = f->content_changes;
    }
    while (x->fetching_for && code)
        exchange_fail(x->fetching_for->exchange, code, "%s", message);
    while (x->fetching_for)
        serve(x, x->fetching_for->exchange);
    while (x->waiting && is_fresh(x))
        serve(x, x->waiting->exchange);
    x->fetch = NULL;
    l->fetching--;
    fetch_free(f);
    if (x->waiting)
        enqueue(x);
    else if (!x->body)
        entry_free(x);
    start_fetches(l);
}

/* True if the source has changed, so that its body must be made again. */
static bool take_hash(fetch *f, const buffer *source)
{
    uint8_t hash[BODY_HASH_BYTES];
    crypto_generichash(hash, sizeof(hash), source->data, source->size, NULL, 0);
    bool is_same = f->has_known_hash && memcmp(hash, f->hash, sizeof(hash)) == 0;
    memcpy(f->hash, hash, sizeof(hash));
    return !is_same;
}

static bool render_answer(fetch *f)
{
    region memory = {0};
    problem why;
    const ProtobufCMessage *answer =
        message_unpack(f->resource.answer_type, f->input.data, f->input.size, &memory, &why);
    if (!answer) {
        error_set(&f->error, BUS_BAD_MESSAGE, "%s", why.text);
    } else if (f->resource.render) {
        f->resource.render(answer, f->made, &f->error);
    } else {
        message_to_json(answer, &f->made->plain);
        buffer_append_text(&f->made->plain, "\n");
    }
    region_free(&memory);
    return !f->error.code;
}

static void make_body(uv_work_t *work)
{
    fetch *f = work->data;
    if (f->resource.asset_type) {
        f->made = body_new(f->resource.asset_type);
        f->made->plain = f->input;
        f->input = (buffer){0};
        body_seal(f->made);
        return;
    }
    f->made = body_new(MEDIA_JSON);
    bool is_new = f->resource.read ? f->resource.read(buffer_text(&f->input), f->made, &f->error) &&
                                         take_hash(f, &f->made->plain)
                                   : take_hash(f, &f->input) && render_answer(f);
    if (is_new) {
        body_seal(f->made);
    } else {
        body_release(f->made);
        f->made = NULL;
    }
}

static void turn_away(fetch *f)
{
    metric_add(f->entry->cache->turned_away, 1);
    error_set(&f->error, "busy", "this gateway holds %zu MiB of answers that others are still reading",
              f->entry->lane->budget->limit_bytes >> 20);
}

static void body_made(uv_work_t *work, UNUSED int status)
{
    fetch *f = work->data;
    if (!f->entry) {
        fetch_free(f);
        return;
    }
    if (f->made && !keep(f->entry, f->made))
        turn_away(f);
    f->made = NULL;
    end_fetch(f, f->error.code, f->error.why.text);
}

static void answered(void *context, const bus_message *answer)
{
    fetch *f = context;
    f->request_id = 0;
    if (answer->error_code) {
        end_fetch(f, answer->error_code, answer->error_message);
        return;
    }
    buffer_append(&f->input, answer->bytes, answer->size);
    uv_queue_work(f->entry->cache->runtime->loop, &f->work, make_body, body_made);
}

static void ask_for_piece(fetch *f);

static void piece_came(void *context, const bus_message *answer)
{
    fetch *f = context;
    cache *c = f->entry->cache;
    const Pb__AssetPiece *piece = answer->body;
    f->request_id = 0;
    if (!piece) {
        end_fetch(f, answer->error_code, answer->error_message);
        return;
    }
    if (piece->start == 0 && piece->size > SMALL_BYTES && !make_room(c, &c->assets_budget, piece->size, 0)) {
        turn_away(f);
        end_fetch(f, f->error.code, f->error.why.text);
        return;
    }
    /* Room for all of it at once, since growing would copy it on the loop. */
    buffer_reserve(&f->input, piece->size - piece->start);
    buffer_append(&f->input, piece->data.data, piece->data.len);
    if (f->input.size < piece->size)
        ask_for_piece(f);
    else
        uv_queue_work(c->runtime->loop, &f->work, make_body, body_made);
}

static void ask_for_piece(fetch *f)
{
    const cache *c = f->entry->cache;
    Bus__GetAssetPiece next = *(const Bus__GetAssetPiece *)f->entry->resource.question;
    next.start = (uint32_t)f->input.size;
    bus_call call = {&pb__asset_piece__descriptor, piece_came, f, PIECE_TIMEOUT_MS, 0};
    f->request_id = bus_request(c->runtime->bus, c->upstream->world_service, &next.base, &call);
}

static void start_fetch(entry *x)
{
    assert(x->waiting);
    cache *c = x->cache;
    fetch *f = x->fetch = memory_new(1, sizeof(*f));
    *f = (fetch){.work.data = f,
                 .entry = x,
                 .content_changes = replica_changes_announced(c->runtime->content),
                 .resource = x->resource};
    f->has_known_hash = x->body != NULL;
    memcpy(f->hash, x->source_hash, sizeof(f->hash));
    x->fetching_for = x->waiting;
    x->waiting = NULL;
    for (reader *r = x->fetching_for; r; r = r->next)
        r->list = &x->fetching_for;
    x->lane->fetching++;
    metric_add(c->fetches, 1);
    if (x->resource.read) {
        buffer_append_text(&f->input, x->resource.path);
        uv_queue_work(c->runtime->loop, &f->work, make_body, body_made);
        return;
    }
    if (x->resource.asset_type) {
        ask_for_piece(f);
        return;
    }
    const exchange *first = x->fetching_for->exchange;
    bus_call call = {
        .done = answered, .context = f, .timeout_ms = exchange_time_left_ms(first), .trace = first->trace};
    bus_peer peer =
        x->resource.answerer == ANSWERED_BY_STORE ? c->upstream->store : c->upstream->world_service;
    f->request_id = bus_request(c->runtime->bus, peer, x->resource.question, &call);
}

static void start_fetches(lane *l)
{
    while (l->queue && l->fetching < l->at_once) {
        entry *x = l->queue;
        dequeue(x);
        start_fetch(x);
    }
}

static entry *entry_new(cache *c, const resource *wanted, const buffer *key)
{
    entry *x = memory_new(1, sizeof(*x));
    *x = (entry){.cache = c, .resource = *wanted};
    if (wanted->read) {
        x->lane = &c->files;
        x->resource.path = region_copy_text(&x->memory, wanted->path);
    } else {
        x->lane = wanted->asset_type                      ? &c->assets
                  : wanted->is_costly                     ? &c->costly
                  : wanted->answerer == ANSWERED_BY_STORE ? &c->store
                                                          : &c->world;
        x->resource.question = message_copy(wanted->question, &x->memory);
    }
    x->key = region_copy(&x->memory, key->data, key->size);
    x->own_bytes = sizeof(*x) + ENTRY_REGION_BYTES + 4 * key->size;
    x->lane->budget->held_bytes += x->own_bytes;
    return x;
}

/* NULL if there is none. Writes its key to `key` either way. */
static entry *find_entry(const cache *c, const resource *wanted, buffer *key)
{
    buffer_printf(key, "%s ", wanted->read ? wanted->path : wanted->question->descriptor->name);
    if (!wanted->read) {
        /* One question can be rendered in several ways. */
        buffer_append(key, &wanted->render, sizeof(wanted->render));
        message_pack(wanted->question, key);
    }
    entry *x;
    HASH_FIND(hh, c->entries, key->data, key->size, x);
    return x;
}

bool cache_holds(const cache *c, const resource *wanted)
{
    buffer key = {0};
    const entry *x = find_entry(c, wanted, &key);
    buffer_free(&key);
    return x && is_fresh(x);
}

/* Finds or makes the entry, and marks it as the last to have been used. */
static entry *use_entry(cache *c, const resource *wanted)
{
    buffer key = {0};
    entry *x = find_entry(c, wanted, &key);
    if (x)
        HASH_DEL(c->entries, x);
    else
        x = entry_new(c, wanted, &key);
    HASH_ADD_KEYPTR(hh, c->entries, x->key, key.size, x);
    x->used_ms = clock_monotonic_ms();
    buffer_free(&key);
    return x;
}

static void reader_left(exchange *e)
{
    reader *r = e->state;
    entry *x = r->entry;
    DL_DELETE(*r->list, r);
    /* Drop a query that nobody waits for. A client that has left counts against no limit, so it could
     * otherwise fill the queue. */
    if (x->is_queued && !x->waiting) {
        dequeue(x);
        if (!x->body)
            entry_free(x);
    }
}

void cache_serve(cache *c, exchange *e, const resource *wanted)
{
    entry *x = use_entry(c, wanted);
    if (is_fresh(x)) {
        metric_add(c->hits, 1);
        serve(x, e);
        return;
    }
    if (x->lane->queued >= QUEUED_MAX && !x->is_queued && !x->fetch && !wanted->is_essential) {
        metric_add(c->turned_away, 1);
        exchange_fail(e, "busy", "%d queries are already waiting at this gateway", QUEUED_MAX);
        if (!x->body)
            entry_free(x);
        return;
    }
    metric_add(c->misses, 1);
    reader *r = region_new(&e->memory, 1, sizeof(*r));
    *r = (reader){.exchange = e, .entry = x, .list = &x->waiting};
    DL_APPEND(x->waiting, r);
    e->state = r;
    e->cleanup = reader_left;
    enqueue(x);
    start_fetches(x->lane);
}

static metric *reads_counter(metrics *registry, const char *labels)
{
    return metrics_counter(registry, "tickstone_gateway_cache_reads_total", labels,
                           "Requests for pages, content, assets, zones, duels and ratings");
}

cache *cache_new(runtime *r, upstream *u)
{
    cache *c = memory_new(1, sizeof(*c));
    *c = (cache){.runtime = r, .upstream = u};
    c->hits = reads_counter(r->metrics, "result=\"hit\"");
    c->misses = reads_counter(r->metrics, "result=\"miss\"");
    c->fetches = metrics_counter(r->metrics, "tickstone_gateway_cache_fetches_total", NULL,
                                 "Times that store, world or a file was read to fill the cache");
    c->turned_away =
        metrics_counter(r->metrics, "tickstone_gateway_cache_busy_total", NULL,
                        "Queries answered with busy, for want of memory or of a place in the queue");
    c->answers_budget = (budget){0, HELD_MAX_BYTES,
                                 metrics_gauge(r->metrics, "tickstone_gateway_cache_bytes", NULL,
                                               "Memory for answers that are cached or still being sent")};
    c->assets_budget = (budget){0, HELD_ASSETS_MAX_BYTES,
                                metrics_gauge(r->metrics, "tickstone_gateway_asset_bytes", NULL,
                                              "Memory for assets that are cached or still being sent")};
    c->files = c->store = c->world = (lane){.at_once = FETCHES_AT_ONCE, .budget = &c->answers_budget};
    c->assets = (lane){.at_once = ASSET_FETCHES_AT_ONCE, .budget = &c->assets_budget};
    c->costly = (lane){.at_once = COSTLY_FETCHES_AT_ONCE, .budget = &c->answers_budget};
    c->sweep_timer = timer_new(r->loop, sweep, c);
    timer_start(c->sweep_timer, SWEEP_EVERY_MS, SWEEP_EVERY_MS);
    return c;
}

void cache_free(cache *c)
{
    for (entry *x = c->entries, *next; x; x = next) {
        next = x->hh.next;
        if (x->fetch && x->fetch->request_id) {
            bus_cancel(c->runtime->bus, x->fetch->request_id);
            fetch_free(x->fetch);
        } else if (x->fetch) {
            x->fetch->entry = NULL;
        }
        entry_free(x);
    }
    timer_free(c->sweep_timer);
    free(c);
}
