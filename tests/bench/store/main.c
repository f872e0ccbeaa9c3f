/* Commit time for the batches of a world of 10,000 fighters, through the real coordinator and a real
 * PostgreSQL. It uses the empty database at TICKSTONE_BENCH_DATABASE_URL, or has with_database.sh make one.
 *
 *     bench-store [CHARACTERS_A_BATCH [BATCHES]] */
#include "base/random.h"
#include "base/text.h"
#include "service/timer.h"
#include "services/store/storage/storage.h"

#include <unistd.h>

enum {
    PLAYERS = 10000,
    CARRIED = 20,
    WORN = 8,
    SKILLS = 7,
    DROPS = 200,
    DEATHS = 10,
    RECEIPT_BYTES = 128
};

static const char *const ITEMS[] = {"lobster",         "bronze_arrow", "coins",     "rune_scimitar",
                                    "steel_platebody", "air_rune",     "mind_rune", "oak_shortbow"};

typedef struct {
    uv_loop_t loop;
    coordinator *coordinator;
    random_stream random;
    region memory;
    uint32_t awaited;
} bench;

static void stop(const char *message)
{
    (void)fprintf(stderr, "bench-store: %s\n", message);
    exit(1);
}

static void on_answer(void *context, UNUSED bus_origin origin, const ProtobufCMessage *message)
{
    const Bus__Committed *committed = (const Bus__Committed *)message;
    if (message->descriptor == &bus__committed__descriptor && committed->fault)
        stop(committed->message);
    ((bench *)context)->awaited--;
}

static void on_failure(UNUSED void *context, UNUSED bus_origin origin, UNUSED const char *code,
                       const char *message)
{
    stop(message);
}

static void on_pipeline(void *context, const pipeline *s)
{
    if (s->outcome != DATABASE_DONE)
        stop(s->why.text);
    ((bench *)context)->awaited--;
}

static void await(bench *b, uint32_t answers)
{
    for (b->awaited = answers; b->awaited > 0;)
        uv_run(&b->loop, UV_RUN_ONCE);
}

static void *list_of(bench *b, const ProtobufCMessageDescriptor *type, size_t count, size_t *count_out)
{
    void **list = region_new(&b->memory, count, sizeof(void *));
    for (size_t i = 0; i < count; i++)
        list[i] = message_new(type, &b->memory);
    *count_out = count;
    return list;
}

static Pb__Stack **make_stacks(bench *b, size_t count, size_t *count_out)
{
    Pb__Stack **stacks = list_of(b, &pb__stack__descriptor, count, count_out);
    for (size_t i = 0; i < count; i++) {
        stacks[i]->item = ITEMS[i % COUNT_OF(ITEMS)];
        stacks[i]->quantity = 1 + random_below(&b->random, 500);
    }
    return stacks;
}

static void fill_character(bench *b, Bus__Character *c, uint32_t account)
{
    c->account = account;
    c->x = random_between(&b->random, -500, 500);
    c->z = random_between(&b->random, -500, 500);
    c->hp = 1 + random_below(&b->random, 99);
    c->xp_hundredths = region_new(&b->memory, c->n_xp_hundredths = SKILLS, sizeof(uint64_t));
    for (size_t i = 0; i < SKILLS; i++)
        c->xp_hundredths[i] = random_below(&b->random, 100000000);
    c->inventory = list_of(b, &pb__slot_stack__descriptor, CARRIED, &c->n_inventory);
    for (uint32_t i = 0; i < CARRIED; i++) {
        c->inventory[i]->slot = i;
        c->inventory[i]->item = ITEMS[i % COUNT_OF(ITEMS)];
        c->inventory[i]->quantity = 1 + random_below(&b->random, 500);
    }
    c->equipment = list_of(b, &pb__worn_stack__descriptor, WORN, &c->n_equipment);
    for (uint32_t i = 0; i < WORN; i++) {
        c->equipment[i]->slot = (Pb__WornSlot)(i + 1);
        c->equipment[i]->item = ITEMS[i % COUNT_OF(ITEMS)];
        c->equipment[i]->quantity = 1;
    }
    if (random_below(&b->random, 100) == 0) {
        c->bank = message_new(&bus__stacks__descriptor, &b->memory);
        c->bank->items = make_stacks(b, 100, &c->bank->n_items);
    }
    if (random_below(&b->random, 10) == 0) {
        c->receipts = message_new(&bus__receipts__descriptor, &b->memory);
        c->receipts->packed = (ProtobufCBinaryData){RECEIPT_BYTES, region_new(&b->memory, RECEIPT_BYTES, 1)};
    }
}

/* Half of the drops and deaths are new, and the other half take away those of the tick before. */
static void fill_losses(bench *b, Bus__Batch *batch)
{
    batch->ground_items = list_of(b, &bus__ground_item__descriptor, DROPS, &batch->n_ground_items);
    for (uint32_t i = 0; i < DROPS; i++) {
        batch->ground_items[i]->key = (uint64_t)(batch->tick - i % 2) * DROPS + i / 2;
        batch->ground_items[i]->item = ITEMS[i % COUNT_OF(ITEMS)];
        batch->ground_items[i]->quantity = i % 2 == 0;
    }
    batch->graves = list_of(b, &bus__grave__descriptor, DEATHS, &batch->n_graves);
    batch->death_locks = list_of(b, &bus__death_lock_change__descriptor, DEATHS, &batch->n_death_locks);
    for (uint32_t i = 0; i < DEATHS; i++) {
        batch->graves[i]->key = (uint64_t)(batch->tick - i % 2) * DEATHS + i / 2;
        batch->death_locks[i]->account = 1 + (uint32_t)(batch->graves[i]->key % PLAYERS);
        if (i % 2 != 0)
            continue;
        batch->graves[i]->items = make_stacks(b, CARRIED, &batch->graves[i]->n_items);
        Pb__DeathLock *lock = batch->death_locks[i]->lock =
            message_new(&pb__death_lock__descriptor, &b->memory);
        lock->zone_type = "safe_area";
        lock->items = make_stacks(b, CARRIED, &lock->n_items);
        lock->kept_items = make_stacks(b, 3, &lock->n_kept_items);
    }
    batch->ledger = list_of(b, &bus__ledger_entry__descriptor, COUNT_OF(ITEMS), &batch->n_ledger);
    for (size_t i = 0; i < COUNT_OF(ITEMS); i++) {
        batch->ledger[i]->item = ITEMS[i];
        batch->ledger[i]->destroyed = 100;
    }
}

static double commit_ms(bench *b, uint32_t tick, uint32_t characters)
{
    region_reset(&b->memory);
    Bus__Batch batch = BUS__BATCH__INIT;
    batch.world = batch.epoch = 1;
    batch.tick = tick;
    batch.characters = list_of(b, &bus__character__descriptor, characters, &batch.n_characters);
    uint32_t start = random_below(&b->random, PLAYERS);
    for (uint32_t i = 0; i < characters; i++) /* a prime step scatters them over the table */
        fill_character(b, batch.characters[i], 1 + (start + i * 7919) % PLAYERS);
    fill_losses(b, &batch);
    buffer packed = {0};
    message_pack(&batch.base, &packed);
    uint64_t began_ns = clock_monotonic_ns();
    coordinator_commit(b->coordinator, (bus_origin){0}, packed.data, packed.size);
    await(b, 1);
    buffer_free(&packed);
    return (double)(clock_monotonic_ns() - began_ns) / 1e6;
}

static double load_everyone_ms(bench *b)
{
    uint64_t began_ns = clock_monotonic_ns();
    Bus__LoadCharacter load = BUS__LOAD_CHARACTER__INIT;
    load.world = load.epoch = 1;
    for (load.account = 1; load.account <= PLAYERS; load.account++)
        coordinator_load_character(b->coordinator, (bus_origin){0}, &load);
    await(b, PLAYERS);
    return (double)(clock_monotonic_ns() - began_ns) / 1e6;
}

static void make_accounts(bench *b, database_server *server)
{
    database *d = database_new(server, &(database_options){"tickstone bench", 1, 1, 60000, true});
    pipeline *s = pipeline_new();
    schema_migrate(s);
    pipeline_add(s, "INSERT INTO accounts (name) SELECT 'bench' || n FROM generate_series(1, $1) n");
    pipeline_integer(s, PLAYERS);
    database_run(d, s, on_pipeline, b);
    await(b, 1);
    database_free(d);
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

int main(int argc, char **argv)
{
    const char *url = getenv("TICKSTONE_BENCH_DATABASE_URL");
    int64_t characters = 3000;
    int64_t batches = 200;
    if ((argc > 1 && !text_to_integer(argv[1], 0, PLAYERS, &characters)) ||
        (argc > 2 && !text_to_integer(argv[2], 1, 100000, &batches)))
        stop("usage: bench-store [CHARACTERS_A_BATCH [BATCHES]]");
    if (!url) {
        execl("/bin/sh", "sh", "tests/bench/store/with_database.sh", argv[0], argc > 1 ? argv[1] : NULL,
              argc > 2 ? argv[2] : NULL, NULL);
        stop("cannot run a shell");
    }
    bench b = {0};
    uv_loop_init(&b.loop);
    random_seed(&b.random, 1);
    database_server *server = database_server_new(&b.loop, url);
    make_accounts(&b, server);
    postgres_storage *rows = postgres_storage_new(server, NULL);
    b.coordinator =
        coordinator_new(&(coordinator_ports){&b, on_answer, on_failure, postgres_storage_ports(rows), NULL});
    postgres_storage_serve(rows, b.coordinator);
    coordinator_worlds_polled(b.coordinator, NULL, 0, 0);
    Bus__OpenWorld open = BUS__OPEN_WORLD__INIT;
    open.world = 1;
    coordinator_open_world(b.coordinator, (bus_origin){0}, &open);
    await(&b, 1);
    load_everyone_ms(&b);
    commit_ms(&b, 1, PLAYERS);

    double *times = memory_new((size_t)batches, sizeof(double));
    for (uint32_t i = 0; i < batches; i++)
        times[i] = commit_ms(&b, i + 2, (uint32_t)characters);
    qsort(times, (size_t)batches, sizeof(double), compare_times);
    printf("%d batches of %d characters, %d ground items and %d graves: p50 %.0f ms, p99 %.0f ms, most %.0f "
           "ms\n",
           (int)batches, (int)characters, DROPS, DEATHS, times[batches / 2], times[(batches - 1) * 99 / 100],
           times[batches - 1]);
    printf("loading %d characters: %.0f ms\n", PLAYERS, load_everyone_ms(&b));
    free(times);
    postgres_storage_free(rows);
    coordinator_free(b.coordinator);
    database_server_free(server);
    region_free(&b.memory);
    uv_run(&b.loop, UV_RUN_DEFAULT);
    return uv_loop_close(&b.loop) == 0 ? 0 : 1;
}
