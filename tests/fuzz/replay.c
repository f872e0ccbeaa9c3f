/* Any bytes as a replay: read, and verified if they can be read. */
#include "replay/replay.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    region memory = {0};
    problem why;
    const Pb__Replay *replay = replay_read(data, size, &memory, &why);
    if (replay)
        replay_verify(replay, NULL, &why);
    region_free(&memory);
    return 0;
}
