/* The body of an answer that many clients may want. It is compressed once, never changed, and sent to all of
 * them from the one copy. */
#pragma once

#include "services/gateway/http/http.h"

enum {
    BODY_HASH_BYTES = 16
};

typedef struct {
    /* Its maker fills in these, and then calls body_seal(). */
    buffer plain;
    const char *media_type;   /* static */
    uint32_t content_version; /* for X-Content-Version, unless 0 */
    char next_cursor[24];     /* for X-Next-Cursor, unless empty */

    buffer gzip; /* empty if compression gains little */
    char tag[BODY_HASH_BYTES * 2 + 1];
    uint32_t references;
    size_t *counted_in; /* if set, a total from which its bytes are taken when it is freed */
} body;

/* With one reference. Until it is served, any one thread may work on it. */
body *body_new(const char *media_type);
/* Hashes and compresses it, which takes too long for the loop of a running gateway. */
void body_seal(body *b);
size_t body_bytes(const body *b);
/* `b` may be NULL. */
void body_release(body *b);
/* Answers with it, compressed if the client takes gzip, or with 304 if the client has it already. */
void body_serve(body *b, exchange *e, const char *cache_control);

/* `accepted` is an Accept-Encoding header, or NULL. */
bool body_accepts_gzip(const char *accepted);
