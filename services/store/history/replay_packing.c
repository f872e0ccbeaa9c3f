#include "services/store/history/replay_packing.h"

#include "service/message.h"
#include "tickstone/v1/replay.pb-c.h"

#include <assert.h>
#include <sodium.h>
#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 6
};

static void compress(const void *bytes, size_t size, buffer *out)
{
    size_t room = ZSTD_compressBound(size);
    size_t written = ZSTD_compress(buffer_reserve(out, room), room, bytes, size, COMPRESSION_LEVEL);
    assert(!ZSTD_isError(written));
    out->size += written;
}

void replay_compress(const uint8_t *replay, size_t size, packed_replay *out)
{
    region memory = {0};
    buffer fight = {0};
    buffer content = {0};
    Pb__Replay *whole = message_unpack(&pb__replay__descriptor, replay, size, &memory, NULL);
    if (whole) {
        Pb__Replay only_content = PB__REPLAY__INIT;
        only_content.content = whole->content;
        whole->content = "";
        message_pack(&only_content.base, &content);
        message_pack(&whole->base, &fight);
    } else {
        buffer_append(&fight, replay, size);
    }
    compress(fight.data, fight.size, &out->fight);
    compress(content.data, content.size, &out->content);
    crypto_generichash(out->content_hash, REPLAY_HASH_BYTES, content.data, content.size, NULL, 0);
    buffer_free(&fight);
    buffer_free(&content);
    region_free(&memory);
}

bool replay_expand(const void *part, size_t size, buffer *out, problem *why)
{
    /* Both of zstd's marks for an unknown size are above the limit. */
    unsigned long long expanded = ZSTD_getFrameContentSize(part, size);
    if (expanded > REPLAY_UNPACKED_MAX_BYTES)
        return problem_set(why, "the stored replay is damaged, or over %d MB",
                           REPLAY_UNPACKED_MAX_BYTES >> 20);
    size_t written = ZSTD_decompress(buffer_reserve(out, expanded), expanded, part, size);
    if (ZSTD_isError(written))
        return problem_set(why, "the stored replay is damaged: %s", ZSTD_getErrorName(written));
    out->size += written;
    return true;
}
