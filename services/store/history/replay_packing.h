/* Replays as they are kept: compressed, and apart from their content, which most share with many others. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"

enum {
    REPLAY_HASH_BYTES = 32,
    REPLAY_UNPACKED_MAX_BYTES = 64 << 20
};

typedef struct {
    buffer fight;
    buffer content;
    uint8_t content_hash[REPLAY_HASH_BYTES];
} packed_replay;

/* Fills a zeroed `out`, whose buffers the caller frees. Bytes that are no Replay are kept as they are. */
void replay_compress(const uint8_t *replay, size_t size, packed_replay *out);
/* Appends one part to `out`. The two together, in either order, are the Replay. */
bool replay_expand(const void *part, size_t size, buffer *out, problem *why);
