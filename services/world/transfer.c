#include "services/world/transfer.h"

#include "tickstone/bus/v1/store.pb-c.h"

enum {
    BATCH_BYTES = 1 << 20,
    BATCH_PIECES = 256
};

static void ask(transfer *t, const ProtobufCMessage *request, const ProtobufCMessageDescriptor *answer_type,
                bus_function *done)
{
    bus_request(t->bus, t->store, request, &(bus_call){answer_type, done, t, STORE_TIMEOUT_MS, t->trace});
}

static void on_batch_done(void *context, const bus_message *message);

static void send_batch(transfer *t)
{
    region memory = {0};
    Pb__AssetPiece *pieces[BATCH_PIECES];
    size_t count = 0;
    for (size_t bytes = 0; t->next < t->assets.count && count < BATCH_PIECES && bytes < BATCH_BYTES;) {
        asset_data *data = t->assets.items[t->next];
        size_t size = asset_piece_size(data, t->start);
        Pb__AssetPiece *piece = pieces[count++] = message_new(&pb__asset_piece__descriptor, &memory);
        piece->hash = data->hash;
        piece->size = (uint32_t)data->size;
        piece->start = (uint32_t)t->start;
        piece->data = (ProtobufCBinaryData){t->loads ? 0 : size, data->bytes + t->start};
        bytes += size;
        t->start = t->start + size < data->size ? t->start + size : 0;
        t->next += t->start == 0;
    }
    Bus__LoadAssetPieces load = BUS__LOAD_ASSET_PIECES__INIT;
    Bus__AssetPieces save = BUS__ASSET_PIECES__INIT;
    load.pieces = save.pieces = pieces;
    load.n_pieces = save.n_pieces = count;
    ask(t, t->loads ? &load.base : &save.base, &bus__asset_pieces__descriptor, on_batch_done);
    region_free(&memory);
}

static void go_on(transfer *t)
{
    if (t->next < t->assets.count)
        send_batch(t);
    else
        t->done(t->context, NULL);
}

static void on_batch_done(void *context, const bus_message *message)
{
    transfer *t = context;
    const Bus__AssetPieces *answer = message->body;
    if (!answer) {
        t->done(t->context, message);
        return;
    }
    for (size_t i = 0; t->loads && i < answer->n_pieces; i++) {
        const Pb__AssetPiece *piece = answer->pieces[i];
        asset_data *data = asset_index_find(&t->assets, piece->hash);
        if (data && piece->data.len && piece->start + piece->data.len <= data->size)
            memcpy(data->bytes + piece->start, piece->data.data, piece->data.len);
    }
    go_on(t);
}

static void on_missing_known(void *context, const bus_message *message)
{
    transfer *t = context;
    const Bus__MissingAssets *answer = message->body;
    if (!answer) {
        t->done(t->context, message);
        return;
    }
    asset_index missing = {0};
    for (size_t i = 0; i < answer->n_hashes; i++) {
        asset_data *data = asset_index_find(&t->assets, answer->hashes[i]);
        if (data)
            asset_index_add(&missing, data);
    }
    asset_index_free(&t->assets);
    t->assets = missing;
    go_on(t);
}

void transfer_save(transfer *t)
{
    Bus__MissingAssets request = BUS__MISSING_ASSETS__INIT;
    request.hashes = (const char **)memory_new(t->assets.count + 1, sizeof(char *));
    vector_each (each, &t->assets)
        request.hashes[request.n_hashes++] = (*each)->hash;
    ask(t, &request.base, &bus__missing_assets__descriptor, on_missing_known);
    free((void *)request.hashes);
}

void transfer_load(transfer *t)
{
    t->loads = true;
    send_batch(t);
}
