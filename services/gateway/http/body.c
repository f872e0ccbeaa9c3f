#include "services/gateway/http/body.h"

#include "services/gateway/http/private.h"

#include <sodium.h>
#include <zlib.h>

enum {
    COMPRESS_FROM_BYTES = 1024,
    COMPRESSION_LEVEL = 5,
    GZIP_WINDOW_BITS = 15 + 16, /* the 16 asks zlib for a gzip header */
    ZLIB_MEMORY_LEVEL = 8,
};

body *body_new(const char *media_type)
{
    body *b = memory_new(1, sizeof(*b));
    b->media_type = media_type;
    b->references = 1;
    return b;
}

/* Leaves `out` empty unless that saves a tenth. */
static void compress_gzip(const buffer *plain, buffer *out)
{
    size_t room = plain->size - plain->size / 10;
    z_stream stream = {.next_in = plain->data, .avail_in = (uInt)plain->size, .avail_out = (uInt)room};
    if (deflateInit2(&stream, COMPRESSION_LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS, ZLIB_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return;
    stream.next_out = buffer_reserve(out, room);
    if (deflate(&stream, Z_FINISH) == Z_STREAM_END)
        out->size = stream.total_out;
    deflateEnd(&stream);
}

static void shrink_to_fit(buffer *b)
{
    b->capacity = b->size + 1;
    b->data = memory_resize(b->data, b->capacity, 1);
}

void body_seal(body *b)
{
    uint8_t hash[BODY_HASH_BYTES];
    shrink_to_fit(&b->plain);
    crypto_generichash(hash, sizeof(hash), b->plain.data, b->plain.size, NULL, 0);
    sodium_bin2hex(b->tag, sizeof(b->tag), hash, sizeof(hash));
    if (b->plain.size >= COMPRESS_FROM_BYTES)
        compress_gzip(&b->plain, &b->gzip);
    shrink_to_fit(&b->gzip);
}

size_t body_bytes(const body *b)
{
    return sizeof(*b) + b->plain.size + b->gzip.size;
}

void body_release(body *b)
{
    if (!b || --b->references > 0)
        return;
    if (b->counted_in)
        *b->counted_in -= body_bytes(b);
    buffer_free(&b->plain);
    buffer_free(&b->gzip);
    free(b);
}

bool body_accepts_gzip(const char *accepted)
{
    static const char NAME[] = "gzip";
    for (const char *item = accepted ? accepted : ""; *item; item += strcspn(item, ",")) {
        item += strspn(item, ", \t");
        if (strcspn(item, ",; \t") != strlen(NAME) || strncasecmp(item, NAME, strlen(NAME)) != 0)
            continue;
        const char *weight = item + strlen(NAME);
        weight += strspn(weight, "; \t");
        return strncasecmp(weight, "q=", 2) != 0 || strtod(weight + 2, NULL) > 0;
    }
    return false;
}

static void sent(void *context)
{
    body_release(context);
}

void body_serve(body *b, exchange *e, const char *cache_control)
{
    http_request *request = e->request;
    bool is_compressed = b->gzip.size > 0 && body_accepts_gzip(http_header(request, "accept-encoding"));
    http_add_header(request, "ETag",
                    region_printf(&e->memory, "\"%s%s\"", b->tag, is_compressed ? "-gzip" : ""));
    http_add_header(request, "Cache-Control", cache_control);
    http_add_header(request, "Vary", "Accept-Encoding");
    if (b->content_version)
        http_add_header(request, "X-Content-Version", region_printf(&e->memory, "%u", b->content_version));
    if (b->next_cursor[0])
        http_add_header(request, "X-Next-Cursor", b->next_cursor);
    const char *known = http_header(request, "if-none-match");
    if (known && strstr(known, b->tag)) {
        exchange_answer(e, 304, NULL, NULL, 0);
        return;
    }
    if (is_compressed)
        http_add_header(request, "Content-Encoding", "gzip");
    const buffer *bytes = is_compressed ? &b->gzip : &b->plain;
    b->references++;
    exchange_answer_shared(e, b->media_type, (http_shared_body){bytes->data, bytes->size, sent, b});
}
