/* The models and icons of the current content. The world service says which there are, and the cache holds
 * each under its path and hash. */
#include "services/gateway/http/cache.h"

#include "content/assets.h"
#include "tickstone/bus/v1/world.pb-c.h"

static resource asset_resource(exchange *e, const char *hash)
{
    const Pb__AssetRequest *asked = e->input;
    Bus__GetAssetPiece *first = message_new(&bus__get_asset_piece__descriptor, &e->memory);
    first->path = asked->path;
    first->hash = hash;
    return (resource){.caching = CACHING_BY_HASH,
                      .answerer = ANSWERED_BY_WORLD,
                      .question = &first->base,
                      .asset_type = asset_media_type(asked->path)};
}

static void serve_found(exchange *e, const bus_message *answer)
{
    resource wanted = asset_resource(e, ((const Bus__AssetRecord *)answer->body)->hash);
    cache_serve(e->api->cache, e, &wanted);
}

/* Made-up paths and hashes end at the question to world, and so take no place in the cache or its queue. */
void assets_handle_get(exchange *e)
{
    const Pb__AssetRequest *asked = e->input;
    /* If a browser opens an asset as a page, the asset can load and run nothing. */
    http_add_header(e->request, "Content-Security-Policy", "default-src 'none'; sandbox");
    e->cache_control = *asked->v ? "public, max-age=31536000, immutable" : NULL;
    resource wanted = asset_resource(e, asked->v);
    if (!wanted.asset_type)
        exchange_fail(e, "not_found", "there is no such asset; /v1/content lists them");
    else if (cache_holds(e->api->cache, &wanted))
        cache_serve(e->api->cache, e, &wanted);
    else
        exchange_ask(e, e->upstream->world_service, &asked->base, &bus__asset_record__descriptor,
                     serve_found);
}
