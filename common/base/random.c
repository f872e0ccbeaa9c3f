#include "base/random.h"

#include <assert.h>
#include <endian.h>
#include <sodium.h>
#include <string.h>

enum {
    CHACHA_BLOCK_BYTES = 64
};

void random_key(random_stream *r, const uint8_t key[RANDOM_KEY_BYTES])
{
    memcpy(r->key, key, sizeof r->key);
    r->next_block = 0;
    r->left_bytes = 0;
}

void random_seed(random_stream *r, uint64_t seed)
{
    uint8_t key[RANDOM_KEY_BYTES] = {0};
    uint64_t little = htole64(seed);
    memcpy(key, &little, sizeof little);
    random_key(r, key);
}

uint32_t random_next(random_stream *r)
{
    static const uint8_t nonce[crypto_stream_chacha20_NONCEBYTES] = {0};
    if (r->left_bytes == 0) {
        memset(r->batch, 0, sizeof r->batch);
        crypto_stream_chacha20_xor_ic(r->batch, r->batch, sizeof r->batch, nonce, r->next_block, r->key);
        r->next_block += sizeof r->batch / CHACHA_BLOCK_BYTES;
        r->left_bytes = sizeof r->batch;
    }
    uint32_t little = 0;
    memcpy(&little, r->batch + sizeof r->batch - r->left_bytes, sizeof little);
    r->left_bytes -= sizeof little;
    return le32toh(little);
}

uint32_t random_below(random_stream *r, uint32_t bound)
{
    assert(bound > 0);
    /* The high half of a product is uniform once the few low halves that would favour some values are
     * redrawn. */
    uint64_t product = (uint64_t)random_next(r) * bound;
    while ((uint32_t)product < bound && (uint32_t)product < -bound % bound)
        product = (uint64_t)random_next(r) * bound;
    return (uint32_t)(product >> 32);
}

uint64_t random_below_wide(random_stream *r, uint64_t bound)
{
    assert(bound > 0);
    if (bound <= UINT32_MAX)
        return random_below(r, (uint32_t)bound);
    for (;;) {
        uint64_t high = random_next(r);
        uint64_t value = high << 32 | random_next(r);
        if (value >= -bound % bound)
            return value % bound;
    }
}

int32_t random_between(random_stream *r, int32_t low, int32_t high)
{
    assert(low <= high);
    return (int32_t)(low + (int64_t)random_below_wide(r, (uint64_t)((int64_t)high - low) + 1));
}

void random_fill(random_stream *r, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)random_next(r);
}
