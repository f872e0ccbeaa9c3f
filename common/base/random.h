/* Seeded random streams (ChaCha20): the same key gives the same numbers on every machine. */
#pragma once

#include "base/memory.h"

enum {
    RANDOM_KEY_BYTES = 32,
    RANDOM_BATCH_BYTES = 256
};

/* Plain data: a copy continues as the original would. */
typedef struct {
    uint8_t key[RANDOM_KEY_BYTES];
    uint64_t next_block;
    uint32_t left_bytes;
    uint8_t batch[RANDOM_BATCH_BYTES];
} random_stream;

void random_key(random_stream *r, const uint8_t key[RANDOM_KEY_BYTES]);
/* The key is the seed, little-endian, padded with zeros. */
void random_seed(random_stream *r, uint64_t seed);
uint32_t random_next(random_stream *r);
/* Uniform in 0..bound-1, without bias. `bound` must be positive. */
uint32_t random_below(random_stream *r, uint32_t bound);
uint64_t random_below_wide(random_stream *r, uint64_t bound);
/* Uniform in low..high, both included. */
int32_t random_between(random_stream *r, int32_t low, int32_t high);
void random_fill(random_stream *r, uint8_t *bytes, size_t size);
