/* The pieces of assets. Only the world service asks for them, a few at a time, and it serves the gateways. */
#include "services/store/state.h"

static const char FIND_MISSING[] = "SELECT json_build_object('hashes', ARRAY(SELECT missing_assets($1)))";

static const char SAVE_PIECES[] =
    "INSERT INTO asset_pieces (hash, start, asset_size, data)"
    " SELECT * FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bytea[]) ON CONFLICT DO NOTHING";

static const char LOAD_PIECES[] =
    "SELECT data FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY wanted (hash, start, place)"
    " LEFT JOIN asset_pieces USING (hash, start) ORDER BY place";

static void on_find_missing(void *context, const bus_message *message)
{
    store *st = context;
    const Bus__MissingAssets *request = message->body;
    pipeline *s = pipeline_new();
    pipeline_add(s, FIND_MISSING);
    pipeline_texts(s, request->hashes, request->n_hashes);
    request_ask(&st->responder, message, st->reports, s, &bus__missing_assets__descriptor);
}

static void on_saved(pending_request *r, UNUSED const pipeline *s)
{
    Bus__AssetPieces none = BUS__ASSET_PIECES__INIT;
    bus_reply(r->responder->bus, r->origin, &none.base);
}

static void on_save(void *context, const bus_message *message)
{
    store *st = context;
    const Bus__AssetPieces *request = message->body;
    row_set rows = {.types = "tiiy"};
    for (size_t i = 0; i < request->n_pieces; i++) {
        const Pb__AssetPiece *piece = request->pieces[i];
        rows_text(&rows, piece->hash);
        rows_integer(&rows, piece->start);
        rows_integer(&rows, piece->size);
        rows_bytes(&rows, piece->data.data, piece->data.len);
    }
    pipeline *s = pipeline_new();
    pipeline_add(s, SAVE_PIECES);
    pipeline_rows(s, &rows);
    request_run(request_new(&st->responder, st, message), st->reports, s, on_saved);
}

static void on_loaded(pending_request *r, const pipeline *s)
{
    const Bus__LoadAssetPieces *request = r->request;
    const PGresult *rows = pipeline_last_result(s);
    Bus__AssetPieces answer = BUS__ASSET_PIECES__INIT;
    answer.pieces = request->pieces;
    answer.n_pieces = request->n_pieces;
    for (int row = 0; row < PQntuples(rows); row++)
        answer.pieces[row]->data =
            (ProtobufCBinaryData){(size_t)PQgetlength(rows, row, 0), (uint8_t *)PQgetvalue(rows, row, 0)};
    bus_reply(r->responder->bus, r->origin, &answer.base);
}

static void on_load(void *context, const bus_message *message)
{
    store *st = context;
    const Bus__LoadAssetPieces *request = message->body;
    row_set rows = {.types = "ti"};
    for (size_t i = 0; i < request->n_pieces; i++) {
        rows_text(&rows, request->pieces[i]->hash);
        rows_integer(&rows, request->pieces[i]->start);
    }
    pipeline *s = pipeline_new();
    pipeline_add(s, LOAD_PIECES);
    pipeline_rows(s, &rows);
    request_run(request_new(&st->responder, st, message), st->reports, s, on_loaded);
}

void assets_serve(store *st)
{
    static const bus_handler HANDLERS[] = {
        {&bus__missing_assets__descriptor, on_find_missing, false},
        {&bus__asset_pieces__descriptor, on_save, false},
        {&bus__load_asset_pieces__descriptor, on_load, false},
    };
    bus_handle(st->responder.bus, HANDLERS, COUNT_OF(HANDLERS), st);
}
