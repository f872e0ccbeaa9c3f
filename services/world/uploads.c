#include "services/world/uploads.h"

#include <sodium.h>

typedef struct upload {
    asset_data *data;
    size_t received;
    crypto_hash_sha256_state hashing; /* piece by piece, since a whole file would hold up the loop */
} upload;

static void forget(uploads *all, uint32_t index)
{
    all->bytes -= all->list.items[index].data->size;
    asset_data_release(all->list.items[index].data);
    vector_remove(&all->list, index);
}

/* Moves it to the end of the list. */
static upload *use(uploads *all, const char *hash, uint64_t now_ms)
{
    all->used_ms = now_ms;
    for (uint32_t i = all->list.count; i-- > 0;) {
        if (strcmp(all->list.items[i].data->hash, hash) != 0)
            continue;
        upload found = all->list.items[i];
        vector_remove(&all->list, i);
        upload *last = vector_push(&all->list);
        *last = found;
        return last;
    }
    return NULL;
}

static upload *begin(uploads *all, const Pb__AssetPiece *piece)
{
    while (all->list.count >= ASSETS_MAX_FILES || all->bytes + piece->size > ASSETS_MAX_BYTES)
        forget(all, 0);
    upload *u = vector_push(&all->list);
    u->data = asset_data_new(piece->hash, piece->size);
    crypto_hash_sha256_init(&u->hashing);
    all->bytes += piece->size;
    return u;
}

/* False if the file is then whole, and does not have its hash. */
static bool append(upload *u, const uint8_t *bytes, size_t size)
{
    memcpy(u->data->bytes + u->received, bytes, size);
    crypto_hash_sha256_update(&u->hashing, bytes, size);
    u->received += size;
    if (u->received < u->data->size)
        return true;
    uint8_t hash[crypto_hash_sha256_BYTES];
    char text[HASH_TEXT_BYTES];
    crypto_hash_sha256_final(&u->hashing, hash);
    return strcmp(sodium_bin2hex(text, sizeof text, hash, sizeof hash), u->data->hash) == 0;
}

static const char *check_piece(const Pb__AssetPiece *piece, problem *why)
{
    if (piece->size > ASSET_MAX_BYTES || piece->data.len > ASSET_PIECE_BYTES) {
        problem_set(why, "an asset may have at most %d MiB, and a piece of it %d KiB", ASSET_MAX_BYTES >> 20,
                    ASSET_PIECE_BYTES >> 10);
        return "too_large";
    }
    if (!is_hash_text(piece->hash))
        problem_set(why, "hash: expected the file's SHA-256, as 64 lower-case hexadecimal digits");
    else if (piece->data.len == 0 || piece->start + piece->data.len > piece->size)
        problem_set(why, "a piece must have some data, and end within the file's size");
    else
        return NULL;
    return "bad_request";
}

const char *uploads_take(uploads *all, const Pb__AssetPiece *piece, uint64_t now_ms, uint32_t *received,
                         problem *why)
{
    const char *code = check_piece(piece, why);
    if (code)
        return code;
    upload *u = use(all, piece->hash, now_ms);
    if (u && u->data->size != piece->size) {
        forget(all, all->list.count - 1);
        u = NULL;
    }
    if (piece->start > (u ? u->received : 0)) {
        problem_set(why,
                    "the piece starts at %u, but only %zu bytes of that file are here; send it from there",
                    piece->start, u ? u->received : 0);
        return "conflict";
    }
    u = u ? u : begin(all, piece);
    size_t known = u->received - piece->start;
    if (known < piece->data.len && !append(u, piece->data.data + known, piece->data.len - known)) {
        forget(all, all->list.count - 1);
        problem_set(why, "the file that has come does not have that hash; send it again from its start");
        return "bad_request";
    }
    *received = (uint32_t)u->received;
    return NULL;
}

asset_data *uploads_use(uploads *all, const char *hash, uint64_t now_ms)
{
    const upload *u = use(all, hash, now_ms);
    return u && u->received == u->data->size ? u->data : NULL;
}

void uploads_expire(uploads *all, uint64_t now_ms)
{
    if (now_ms - all->used_ms >= UPLOADS_KEPT_MS)
        uploads_free(all);
}

void uploads_free(uploads *all)
{
    vector_each (each, &all->list)
        asset_data_release(each->data);
    vector_free(&all->list);
    all->bytes = 0;
}
