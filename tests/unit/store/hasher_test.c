#include "base/text.h"
#include "services/store/accounts/hasher.h"
#include "tests/unit/support/suite.h"

enum {
    SMALLEST_HASH_BYTES = 8 << 10
};

typedef struct {
    size_t outcomes[HASH_FAILED + 1];
    char hash[128];
} results;

static void on_hashed(void *context, hash_outcome outcome, const char *hash)
{
    results *r = context;
    r->outcomes[outcome]++;
    text_copy(r->hash, sizeof(r->hash), hash);
}

START_TEST(a_full_queue_is_worked_off_and_a_stop_fails_the_rest)
{
    uv_loop_t loop;
    uv_loop_init(&loop);
    hasher *h = hasher_new(&loop, SMALLEST_HASH_BYTES);
    results r = {0};
    hasher_run(h, "right", NULL, on_hashed, &r);
    uv_run(&loop, UV_RUN_DEFAULT);
    for (size_t i = 0; i < HASHER_QUEUE_MAX; i++) {
        ck_assert(!hasher_is_full(h));
        hasher_run(h, i % 4 ? "wrong" : "right", r.hash, on_hashed, &r);
    }
    ck_assert(hasher_is_full(h));
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_uint_eq(r.outcomes[HASH_DONE], 1 + HASHER_QUEUE_MAX / 4);
    ck_assert_uint_eq(r.outcomes[HASH_WRONG], HASHER_QUEUE_MAX - HASHER_QUEUE_MAX / 4);

    for (size_t i = 0; i <= HASHER_THREADS; i++)
        hasher_run(h, "right", NULL, on_hashed, &r);
    hasher_free(h);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_uint_eq(r.outcomes[HASH_FAILED], HASHER_THREADS + 1);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
}
END_TEST

SUITE("hasher", a_full_queue_is_worked_off_and_a_stop_fails_the_rest)
