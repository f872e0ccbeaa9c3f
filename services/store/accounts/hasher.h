/* Argon2id on the thread pool, a few at a time, behind a bounded queue. */
#pragma once

#include "base/memory.h"

#include <uv.h>

enum {
    HASHER_THREADS = 2,
    HASHER_QUEUE_MAX = 128
};

typedef struct hasher hasher;

typedef enum {
    HASH_DONE, /* made, or found to match */
    HASH_WRONG,
    HASH_FAILED /* out of memory, or store is stopping */
} hash_outcome;

/* `hash` is valid until it returns. */
typedef void hash_function(void *context, hash_outcome outcome, const char *hash);

hasher *hasher_new(uv_loop_t *loop, size_t memory_bytes);
/* Every job that is left fails first. */
void hasher_free(hasher *h);
bool hasher_is_full(const hasher *h);
size_t hasher_waiting(const hasher *h);
/* Checks the password against `hash`, or with NULL makes a new one. Both are copied. */
void hasher_run(hasher *h, const char *password, const char *hash, hash_function *done, void *context);
