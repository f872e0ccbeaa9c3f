/* The shared bytes of an asset, and their hash. */
#include "content/assets.h"

#include "base/text.h"

#include <sodium.h>

void hash_to_text(const void *bytes, size_t size, char out[HASH_TEXT_BYTES])
{
    uint8_t hash[CONTENT_HASH_BYTES];
    crypto_hash_sha256(hash, bytes, size);
    sodium_bin2hex(out, HASH_TEXT_BYTES, hash, sizeof hash);
}

bool is_hash_text(const char *text)
{
    return strlen(text) == HASH_TEXT_BYTES - 1 && strspn(text, "0123456789abcdef") == HASH_TEXT_BYTES - 1;
}

asset_data *asset_data_new(const char *hash, size_t size)
{
    asset_data *data = memory_new(1, sizeof *data + size);
    atomic_init(&data->references, 1);
    text_copy(data->hash, sizeof data->hash, hash);
    data->size = size;
    return data;
}

asset_data *asset_data_copy(const void *bytes, size_t size)
{
    asset_data *data = asset_data_new("", size);
    if (size)
        memcpy(data->bytes, bytes, size);
    hash_to_text(data->bytes, size, data->hash);
    return data;
}

asset_data *asset_data_retain(asset_data *data)
{
    atomic_fetch_add(&data->references, 1);
    return data;
}

void asset_data_release(asset_data *data)
{
    if (data && atomic_fetch_sub(&data->references, 1) == 1)
        free(data);
}

bool asset_data_fits_hash(const asset_data *data)
{
    char hash[HASH_TEXT_BYTES];
    hash_to_text(data->bytes, data->size, hash);
    return strcmp(hash, data->hash) == 0;
}

size_t asset_piece_size(const asset_data *data, size_t start)
{
    return LESSER(data->size - start, (size_t)ASSET_PIECE_BYTES);
}
