/* One player's record of the commands that had ids, so that a repeat is answered and not run again. Those
 * that can move items are saved with the character, and so in the same transaction as what they did. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"
#include "game/game.h"

enum {
    RECEIPTS_SAVED_MAX = 64,
    RECEIPTS_OTHER_MAX = 32,
    RECEIPT_LASTS_S = 600,
};

typedef struct {
    uint32_t id;
    uint32_t fingerprint; /* of the command's content */
    uint32_t epoch, tick;
    uint32_t unix_s;
    uint16_t outcome; /* a refusal */
} receipt;

typedef struct {
    VECTOR(receipt) entries;
    uint32_t oldest; /* once it is full */
} receipt_ring;

/* Zeroed, it is empty. */
typedef struct {
    receipt_ring saved, other;
    bool unsaved;
} receipts;

uint32_t receipt_fingerprint(const uint8_t *bytes, size_t size);
/* NULL if there is none, or it has lapsed. Valid until the next is added. */
receipt *receipts_find(receipts *r, command_kind kind, uint32_t id, uint32_t fingerprint, uint32_t unix_s);
/* What receipts_find() will read. */
void receipts_prefetch(const receipts *r, command_kind kind);
void receipts_add(receipts *r, command_kind kind, const receipt *entry);
/* Appends those to be saved. A refused command changed nothing, so it is left out. */
void receipts_pack(receipts *r, uint32_t unix_s, buffer *out);
/* Takes as much as is well-formed. */
void receipts_unpack(receipts *r, const uint8_t *bytes, size_t size);
void receipts_free(receipts *r);
