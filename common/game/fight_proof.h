/* What makes a fight checkable: a commitment that is published before it, and the key of its random stream.
 * docs/duels.md gives the bytes that are hashed. */
#pragma once

#include "base/buffer.h"
#include "game/fight.h"

enum {
    DUEL_SECRET_BYTES = 32,
    DUEL_COMMITMENT_BYTES = 32,
};

/* Appends the excerpt of content that a fight from this start could use. */
void fight_write_content(const content *c, const arena_definition *arena, const fight_start *start,
                         buffer *out);

typedef struct {
    uint32_t duel_id;
    const fight_start *start;
    const symbols *symbols;
    const void *excerpt;
    size_t excerpt_size;
    const uint8_t *secret; /* DUEL_SECRET_BYTES of it */
} fight_pledge;

void fight_commitment(const fight_pledge *pledge, uint8_t out[DUEL_COMMITMENT_BYTES]);
/* A fighter who gave no nonce has "". */
void fight_key(const uint8_t secret[DUEL_SECRET_BYTES], const char *first_nonce, const char *second_nonce,
               uint8_t out[RANDOM_KEY_BYTES]);
