#include "clients/cli/content_assets.h"

#include "clients/cli/stack.h"

void content_assets_name(const cli_call *call, const asset_set *assets, Pb__PublishRequest *request)
{
    vector_each (each, &assets->list) {
        Pb__ContentFile *named = message_new(&pb__content_file__descriptor, call->memory);
        named->path = region_printf(call->memory, ASSET_FOLDER "/%s", each->path);
        named->hash = each->data->hash;
        request->files[request->n_files++] = named;
    }
}

static bool upload(stack *s, asset_data *data, problem *why)
{
    region memory = {0};
    Pb__AssetPiece piece = PB__ASSET_PIECE__INIT;
    piece.hash = data->hash;
    piece.size = (uint32_t)data->size;
    bool is_taken = true;
    while (is_taken && piece.start < piece.size) {
        piece.data = (ProtobufCBinaryData){asset_piece_size(data, piece.start), data->bytes + piece.start};
        const Pb__UploadResponse *answer = stack_call(s, "POST", "/v1/admin/assets", &piece.base,
                                                      &pb__upload_response__descriptor, &memory, why);
        is_taken = answer != NULL;
        /* An earlier run may have got further. */
        piece.start = GREATER(piece.start + (uint32_t)piece.data.len, answer ? answer->received : 0);
        region_reset(&memory);
    }
    region_free(&memory);
    return is_taken;
}

bool content_assets_upload(const cli_call *call, const asset_set *assets, const Pb__PublishResponse *answer)
{
    problem why;
    stack *s = stack_open(&call->stack, &why);
    if (!s) {
        cli_fail("%s", why.text);
        return false;
    }
    json_t *missing = json_object();
    for (size_t i = 0; i < answer->n_missing_assets; i++)
        json_object_set_new(missing, answer->missing_assets[i], json_true());
    const asset *failed = NULL;
    vector_each (each, &assets->list)
        if (!failed && json_object_del(missing, each->data->hash) == 0 && !upload(s, each->data, &why))
            failed = each;
    if (failed)
        cli_fail("cannot upload " ASSET_FOLDER "/%s, so nothing was changed: %s", failed->path, why.text);
    json_decref(missing);
    stack_close(s);
    return !failed;
}
