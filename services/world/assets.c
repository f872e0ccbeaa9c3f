/* Requests about assets: an operator's uploads, and the gateways' reading of the current version's. These are
 * served from memory, so no reader reaches the database. */
#include "services/world/world.h"

static void on_upload(void *context, const bus_message *message)
{
    world *w = context;
    problem why;
    Pb__UploadResponse answer = PB__UPLOAD_RESPONSE__INIT;
    const char *code = uploads_take(&w->uploads, message->body, clock_monotonic_ms(), &answer.received, &why);
    if (code)
        bus_fail(w->bus, message->origin, code, "%s", why.text);
    else
        bus_reply(w->bus, message->origin, &answer.base);
}

static void on_find(void *context, const bus_message *message)
{
    world *w = context;
    const Pb__AssetRequest *asked = message->body;
    if (!world_can_answer(w, message))
        return;
    const asset *found = assets_find(&w->current->assets, asked->path);
    if (!found || (*asked->v && strcmp(asked->v, found->data->hash) != 0)) {
        bus_fail(w->bus, message->origin, "not_found",
                 "content version %u has no such asset%s; /v1/content lists them", w->current->version,
                 found ? " with that hash" : "");
        return;
    }
    Bus__AssetRecord answer = BUS__ASSET_RECORD__INIT;
    asset_describe(found, &answer);
    bus_reply(w->bus, message->origin, &answer.base);
}

static void on_get_piece(void *context, const bus_message *message)
{
    world *w = context;
    const Bus__GetAssetPiece *asked = message->body;
    if (!world_can_answer(w, message))
        return;
    const asset *found = assets_find(&w->current->assets, asked->path);
    if (!found || strcmp(asked->hash, found->data->hash) != 0 || asked->start >= found->data->size) {
        bus_fail(w->bus, message->origin, BUS_UNAVAILABLE, "the content has just changed; try again");
        return;
    }
    Pb__AssetPiece answer = PB__ASSET_PIECE__INIT;
    answer.size = (uint32_t)found->data->size;
    answer.start = asked->start;
    answer.data =
        (ProtobufCBinaryData){asset_piece_size(found->data, asked->start), found->data->bytes + asked->start};
    bus_reply(w->bus, message->origin, &answer.base);
}

void assets_handle(world *w)
{
    static const bus_handler handlers[] = {
        {&pb__asset_piece__descriptor, on_upload, false},
        {&pb__asset_request__descriptor, on_find, false},
        {&bus__get_asset_piece__descriptor, on_get_piece, false},
    };
    bus_handle(w->bus, handlers, COUNT_OF(handlers), w);
}
