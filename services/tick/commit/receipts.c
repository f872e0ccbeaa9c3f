#include "services/tick/commit/receipts.h"

#include "base/prefetch.h"
#include "protocol/wire.h"

/* The saved form is a run of varints: the format, then five for each receipt. */
enum {
    FORMAT = 1,
    NUMBERS = 5
};

/* FNV-1a. A player who forges a collision only confuses itself. */
uint32_t receipt_fingerprint(const uint8_t *bytes, size_t size)
{
    const uint32_t offset_basis = 2166136261U, prime = 16777619U;
    uint32_t hash = offset_basis;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * prime;
    return hash;
}

static bool has_lapsed(const receipt *entry, uint32_t unix_s)
{
    return (int64_t)unix_s - entry->unix_s > RECEIPT_LASTS_S;
}

receipt *receipts_find(receipts *r, command_kind kind, uint32_t id, uint32_t fingerprint, uint32_t unix_s)
{
    receipt_ring *ring = command_has(kind, MOVES_ITEMS) ? &r->saved : &r->other;
    vector_each (entry, &ring->entries)
        if (entry->id == id && entry->fingerprint == fingerprint && !has_lapsed(entry, unix_s))
            return entry;
    return NULL;
}

void receipts_prefetch(const receipts *r, command_kind kind)
{
    const receipt_ring *ring = command_has(kind, MOVES_ITEMS) ? &r->saved : &r->other;
    prefetch_bytes(ring->entries.items, ring->entries.count * sizeof(receipt));
    PREFETCH_KEEP_CALLS();
}

static void ring_add(receipt_ring *ring, uint32_t capacity, const receipt *entry)
{
    if (ring->entries.count < capacity) {
        *vector_push(&ring->entries) = *entry;
        return;
    }
    ring->entries.items[ring->oldest] = *entry;
    ring->oldest = (ring->oldest + 1) % capacity;
}

void receipts_add(receipts *r, command_kind kind, const receipt *entry)
{
    if (command_has(kind, MOVES_ITEMS)) {
        ring_add(&r->saved, RECEIPTS_SAVED_MAX, entry);
        r->unsaved = true;
    } else {
        ring_add(&r->other, RECEIPTS_OTHER_MAX, entry);
    }
}

void receipts_pack(receipts *r, uint32_t unix_s, buffer *out)
{
    uint32_t count = r->saved.entries.count;
    uint8_t *at =
        wire_put_varint(buffer_reserve(out, (size_t)(count * NUMBERS + 1) * WIRE_VARINT_MAX), FORMAT);
    for (uint32_t i = 0; i < count; i++) {
        const receipt *entry = &r->saved.entries.items[(r->saved.oldest + i) % count];
        if (entry->outcome != ACCEPTED || has_lapsed(entry, unix_s))
            continue;
        const uint32_t numbers[NUMBERS] = {entry->id, entry->fingerprint, entry->epoch, entry->tick,
                                           entry->unix_s};
        for (size_t j = 0; j < NUMBERS; j++)
            at = wire_put_varint(at, numbers[j]);
    }
    wire_commit(out, at);
    r->unsaved = false;
}

void receipts_unpack(receipts *r, const uint8_t *bytes, size_t size)
{
    wire_reader reader = wire_read(bytes, size);
    uint64_t number;
    if (!wire_next_varint(&reader, &number) || number != FORMAT)
        return;
    for (;;) {
        uint32_t n[NUMBERS];
        for (size_t i = 0; i < NUMBERS; i++) {
            if (!wire_next_varint(&reader, &number))
                return;
            n[i] = (uint32_t)number;
        }
        ring_add(&r->saved, RECEIPTS_SAVED_MAX, &(receipt){n[0], n[1], n[2], n[3], n[4], ACCEPTED});
    }
}

void receipts_free(receipts *r)
{
    vector_free(&r->saved.entries);
    vector_free(&r->other.entries);
    *r = (receipts){0};
}
