/* A client's WebSocket message, in both encodings. */
#include "services/gateway/upstream/upstream.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    region memory = {0};
    for (int binary = 0; binary < 2; binary++) {
        client_error error = {0};
        uint32_t id;
        const Pb__Command *command = command_read(data, size, binary, &memory, &id, &error);
        if (!(command && command_check_playable(command, &error)) && !error.code)
            abort();
    }
    region_free(&memory);
    return 0;
}
