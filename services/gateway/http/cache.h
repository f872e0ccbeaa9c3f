/* Answers that anyone may ask for and that can be large: pages, content, assets, zones, duels, replays, their
 * analyses and ratings.
 *
 * Readers must not be able to delay the players' updates, or use up the memory. So files are read, and
 * answers turned into JSON and compressed, on the thread pool. Readers of the same thing share one request to
 * its source and one copy of the answer. Only a few requests go to a source at once, and all the copies
 * together are held to a limit. */
#pragma once

#include "services/gateway/http/body.h"
#include "services/gateway/http/private.h"

/* Where an answer comes from. Both functions run on the thread pool. */
typedef struct {
    route_caching caching;
    bool is_essential; /* a page cannot work without it, so it is served even when the cache is full */
    bool is_costly;    /* to render, so it waits in a lane of its own */

    /* Either a file, which `read` finds from `path` and appends to `out->plain`, */
    const char *path;
    bool (*read)(const char *path, body *out, client_error *error);

    /* or the answer of store or world, which goes out as JSON unless there is a `render`. */
    route_answerer answerer;
    const ProtobufCMessage *question;
    const ProtobufCMessageDescriptor *answer_type;
    bool (*render)(const void *answer, body *out, client_error *error);

    /* or an asset of this media type. `question` is then the GetAssetPiece for its first piece. */
    const char *asset_type;
} resource;

cache *cache_new(runtime *r, upstream *u);
/* After the HTTP server has closed the connections. */
void cache_free(cache *c);
/* Whether cache_serve() would answer at once. */
bool cache_holds(const cache *c, const resource *wanted);
/* Answers the exchange, now or later. `wanted` is copied. */
void cache_serve(cache *c, exchange *e, const resource *wanted);
