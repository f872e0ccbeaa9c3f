/* Leases and queues, on a storage that holds one world's record and answers when the test says so. */
#include "base/text.h"
#include "protocol/wire.h"
#include "services/store/commits/commits.h"
#include "tests/unit/support/suite.h"

enum {
    LEASE_MS = 3000,
    POLLS_A_LEASE = LEASE_MS / COORDINATOR_POLL_MS
};

typedef struct {
    coordinator *coordinator;
    world_record record;
    uint32_t timeline;
    bool timeline_ended;
    transaction *examining;
    size_t transactions, answers;
    char refusal[32];
    Bus__CommitFault fault;
    uint32_t durable_tick;
} fixture;

static void on_answer(void *context, UNUSED bus_origin origin, const ProtobufCMessage *message)
{
    fixture *f = context;
    f->answers++;
    f->refusal[0] = '\0';
    if (message->descriptor == &bus__committed__descriptor) {
        f->fault = ((const Bus__Committed *)message)->fault;
        f->durable_tick = ((const Bus__Committed *)message)->durable_tick;
    }
}

static void on_failure(void *context, UNUSED bus_origin origin, const char *code, UNUSED const char *message)
{
    fixture *f = context;
    text_copy(f->refusal, sizeof(f->refusal), code);
}

static void on_examine(void *context, transaction *t)
{
    ((fixture *)context)->examining = t;
}

static void on_apply(UNUSED void *context, transaction *t)
{
    t->opened = message_new(&bus__world_opened__descriptor, &t->memory);
}

static void run_storage(fixture *f)
{
    for (transaction *t; (t = f->examining); f->transactions++) {
        f->examining = NULL;
        t->found = f->record;
        t->timeline = f->timeline;
        coordinator_examined(f->coordinator, t, STORAGE_DONE);
        f->timeline_ended |= t->end_timeline;
        f->record = t->next;
        f->record.address = "";
        coordinator_applied(f->coordinator, t, STORAGE_DONE);
    }
}

static void poll_worlds(fixture *f, int times)
{
    for (int i = 0; i < times; i++)
        coordinator_worlds_polled(f->coordinator, &f->record, 1, COORDINATOR_POLL_MS);
}

static void start_store(fixture *f)
{
    coordinator_free(f->coordinator);
    f->coordinator =
        coordinator_new(&(coordinator_ports){f, on_answer, on_failure, {f, on_examine, on_apply}, NULL});
    poll_worlds(f, 1);
}

/* Gives the refusal's code, or "". */
static const char *open_world(fixture *f, uint64_t incarnation)
{
    Bus__OpenWorld request = BUS__OPEN_WORLD__INIT;
    request.world = 1;
    request.incarnation = incarnation;
    request.lease_ms = LEASE_MS;
    coordinator_open_world(f->coordinator, (bus_origin){0}, &request);
    run_storage(f);
    return f->refusal;
}

/* With a field that store does not know, of `padding` bytes. */
static size_t send_padded_batch(fixture *f, uint32_t epoch, uint32_t tick, size_t padding)
{
    Bus__Batch batch = BUS__BATCH__INIT;
    batch.world = 1;
    batch.epoch = epoch;
    batch.tick = tick;
    buffer packed = {0};
    message_pack(&batch.base, &packed);
    size_t mark = wire_open(&packed, 1000);
    memset(buffer_reserve(&packed, padding + WIRE_FIELD_MAX), 0, padding);
    packed.size += padding;
    wire_close(&packed, mark);
    coordinator_commit(f->coordinator, (bus_origin){0}, packed.data, packed.size);
    size_t size = packed.size;
    buffer_free(&packed);
    return size;
}

static void send_batch(fixture *f, uint32_t epoch, uint32_t tick)
{
    send_padded_batch(f, epoch, tick, 0);
}

static void begin(fixture *f)
{
    *f = (fixture){.record = {.world = 1, .address = ""}};
    start_store(f);
    ck_assert_str_eq(open_world(f, 1), "");
    f->transactions = f->answers = 0;
}

/* The lease has exactly its whole length left. */
static void finish_by_outwaiting_the_lease(fixture *f)
{
    poll_worlds(f, POLLS_A_LEASE);
    ck_assert_str_eq(open_world(f, 2), "lease_held");
    poll_worlds(f, 1);
    ck_assert_str_eq(open_world(f, 2), "");
    ck_assert_uint_eq(f->record.epoch, 2);
    send_batch(f, 1, f->record.tick + 1);
    run_storage(f);
    ck_assert_int_eq(f->fault, BUS__COMMIT_FAULT__COMMIT_FAULT_FENCED);
    ck_assert_uint_eq(f->durable_tick, 0);
    coordinator_free(f->coordinator);
}

START_TEST(a_repeated_batch_renews_the_lease)
{
    fixture f;
    begin(&f);
    for (int round = 0; round < 3; round++) {
        poll_worlds(&f, POLLS_A_LEASE);
        send_batch(&f, 1, 1);
        run_storage(&f);
    }
    ck_assert_uint_eq(f.record.tick, 1);
    finish_by_outwaiting_the_lease(&f);
}
END_TEST

START_TEST(a_lease_outlasts_the_database_being_away)
{
    fixture f;
    begin(&f);
    poll_worlds(&f, POLLS_A_LEASE);
    coordinator_database_away(f.coordinator);
    ck_assert_str_eq(open_world(&f, 2), STORE_DATABASE_UNAVAILABLE);
    poll_worlds(&f, 1);
    finish_by_outwaiting_the_lease(&f);
}
END_TEST

START_TEST(a_lease_outlasts_store_being_frozen)
{
    fixture f;
    begin(&f);
    poll_worlds(&f, POLLS_A_LEASE);
    coordinator_worlds_polled(f.coordinator, &f.record, 1, 60000);
    finish_by_outwaiting_the_lease(&f);
}
END_TEST

START_TEST(a_lease_outlasts_a_restart_of_store)
{
    fixture f;
    begin(&f);
    poll_worlds(&f, POLLS_A_LEASE);
    start_store(&f);
    finish_by_outwaiting_the_lease(&f);
}
END_TEST

START_TEST(commits_through_another_store_renew_the_lease)
{
    fixture f;
    begin(&f);
    poll_worlds(&f, POLLS_A_LEASE + 1);
    f.record.tick++;
    ck_assert_str_eq(open_world(&f, 2), "lease_held");
    finish_by_outwaiting_the_lease(&f);
}
END_TEST

START_TEST(the_queue_of_batches_is_bounded_and_holds_no_copies)
{
    fixture f;
    begin(&f);
    for (uint32_t tick = 1; tick <= COORDINATOR_BATCHES_MAX; tick++) {
        send_batch(&f, 1, tick);
        send_batch(&f, 1, tick);
    }
    ck_assert_uint_eq(f.answers, 0);
    send_batch(&f, 1, COORDINATOR_BATCHES_MAX + 1);
    ck_assert_int_eq(f.fault, BUS__COMMIT_FAULT__COMMIT_FAULT_RETRY);
    run_storage(&f);
    ck_assert_uint_eq(f.durable_tick, COORDINATOR_BATCHES_MAX);
    ck_assert_uint_eq(f.transactions, COORDINATOR_BATCHES_MAX);
    coordinator_free(f.coordinator);
}
END_TEST

START_TEST(the_queue_of_batches_takes_exactly_its_bytes)
{
    fixture f;
    begin(&f);
    size_t overhead = send_padded_batch(&f, 1, 1, 0), left = (256 << 20) - overhead;
    uint32_t tick = 2;
    for (; left > 100; tick++)
        left -= send_padded_batch(&f, 1, tick, LESSER(left - 50, 8 << 20));
    ck_assert_uint_eq(f.answers, 0);
    ck_assert_uint_eq(send_padded_batch(&f, 1, tick, left - overhead + 1), left + 1);
    ck_assert(f.answers == 1 && f.fault == BUS__COMMIT_FAULT__COMMIT_FAULT_RETRY);
    ck_assert_uint_eq(send_padded_batch(&f, 1, tick, left - overhead), left);
    run_storage(&f);
    ck_assert_uint_eq(f.durable_tick, tick);
    coordinator_free(f.coordinator);
}
END_TEST

START_TEST(loads_share_transactions_and_are_bounded)
{
    fixture f;
    begin(&f);
    Bus__LoadCharacter request = BUS__LOAD_CHARACTER__INIT;
    request.world = request.epoch = 1;
    for (request.account = 1; request.account <= COORDINATOR_REQUESTS_MAX; request.account++)
        coordinator_load_character(f.coordinator, (bus_origin){0}, &request);
    ck_assert_str_eq(f.refusal, "");
    coordinator_load_character(f.coordinator, (bus_origin){0}, &request);
    ck_assert_str_eq(f.refusal, STORE_BUSY);
    run_storage(&f);
    ck_assert_uint_eq(f.transactions, 1 + COORDINATOR_REQUESTS_MAX / COORDINATOR_LOADS_PER_TRANSACTION);
    coordinator_free(f.coordinator);
}
END_TEST

START_TEST(the_number_of_worlds_is_bounded)
{
    fixture f;
    begin(&f);
    Bus__OpenWorld request = BUS__OPEN_WORLD__INIT;
    for (request.world = 2; request.world <= COORDINATOR_WORLDS_MAX; request.world++)
        coordinator_open_world(f.coordinator, (bus_origin){0}, &request);
    ck_assert_str_eq(f.refusal, "");
    coordinator_open_world(f.coordinator, (bus_origin){0}, &request);
    ck_assert_str_eq(f.refusal, "bad_request");
    coordinator_free(f.coordinator);
}
END_TEST

static void commit(fixture *f, uint32_t tick, Bus__CommitFault expected)
{
    send_batch(f, 1, tick);
    run_storage(f);
    ck_assert_int_eq(f->fault, expected);
}

/* The batches say nothing of what is durable, as when commits lag. */
START_TEST(a_lost_commit_fences_the_world_and_ends_an_unchanged_timeline)
{
    for (uint32_t timeline = 0; timeline < 2; timeline++) {
        fixture f;
        begin(&f);
        world_record earlier = f.record;
        commit(&f, 1, BUS__COMMIT_FAULT__COMMIT_FAULT_UNSPECIFIED);
        f.record = earlier;
        f.timeline = timeline;
        poll_worlds(&f, 1);
        commit(&f, 2, BUS__COMMIT_FAULT__COMMIT_FAULT_FENCED);
        ck_assert_int_eq(f.timeline_ended, timeline == 0);
        f.timeline = 1;
        ck_assert_str_eq(open_world(&f, 2), "");
        ck_assert_uint_eq(f.record.epoch, NUMBERS_PER_TIMELINE + 1);
        coordinator_free(f.coordinator);
    }
}

static bool is_stalled(const fixture *f)
{
    world_view view;
    ck_assert(coordinator_view(f->coordinator, 0, &view));
    return view.stall != NULL;
}

START_TEST(a_world_is_stalled_only_while_it_asks_in_vain)
{
    fixture f;
    begin(&f);
    commit(&f, 1, BUS__COMMIT_FAULT__COMMIT_FAULT_UNSPECIFIED);
    poll_worlds(&f, COORDINATOR_STALL_MS / COORDINATOR_POLL_MS);
    ck_assert(!is_stalled(&f));
    send_batch(&f, 1, 2);
    poll_worlds(&f, COORDINATOR_STALL_MS / COORDINATOR_POLL_MS - 1);
    ck_assert(!is_stalled(&f));
    poll_worlds(&f, 1);
    ck_assert(is_stalled(&f));
    /* A tick process that has died asks for nothing, and its successor needs a store that is ready. */
    poll_worlds(&f, POLLS_A_LEASE);
    ck_assert(!is_stalled(&f));
    send_batch(&f, 1, 2);
    ck_assert(is_stalled(&f));
    run_storage(&f);
    ck_assert(!is_stalled(&f));
    /* The database answers again, but not on this transaction's connection. */
    send_batch(&f, 1, 3);
    coordinator_database_away(f.coordinator);
    coordinator_worlds_polled(f.coordinator, &f.record, 1, COORDINATOR_STALL_MS);
    ck_assert(is_stalled(&f));
    coordinator_free(f.coordinator);
}

SUITE("coordinator", a_lost_commit_fences_the_world_and_ends_an_unchanged_timeline,
      a_world_is_stalled_only_while_it_asks_in_vain, the_number_of_worlds_is_bounded,
      a_repeated_batch_renews_the_lease, a_lease_outlasts_the_database_being_away,
      a_lease_outlasts_store_being_frozen, a_lease_outlasts_a_restart_of_store,
      commits_through_another_store_renew_the_lease, the_queue_of_batches_is_bounded_and_holds_no_copies,
      the_queue_of_batches_takes_exactly_its_bytes, loads_share_transactions_and_are_bounded)
