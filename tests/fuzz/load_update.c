/* An update as the load tool reads it, in both encodings. The command has no library, hence the sources. */
#include "clients/cli/load/transcode.c" /* NOLINT(bugprone-suspicious-include) */
#include "clients/cli/load/view.c"      /* NOLINT(bugprone-suspicious-include) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    view v = {.name = "ada", .prey = "goblin"};
    news n;
    uint64_t deeds[DEED_COUNT] = {0};
    view_apply(&v, data, size, &n, deeds);
    buffer packed = {0};
    if (transcode(&pb__update__descriptor, data, size, &packed)) {
        view_apply(&v, packed.data, packed.size, &n, deeds);
        wire_reader reader = wire_read(packed.data, packed.size);
        for (wire_field field; wire_next(&reader, &field);)
            continue;
        if (reader.malformed)
            abort();
    }
    buffer_free(&packed);
    vector_free(&v.entities);
    return 0;
}
