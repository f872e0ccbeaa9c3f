#include "replay/replay.h"
#include "service/message_json.h"

#include <ctype.h>

Pb__Replay *replay_read(const void *bytes, size_t size, region *memory, problem *why)
{
    if (size > REPLAY_MAX_BYTES) {
        problem_set(why, "a replay is at most %d MiB", REPLAY_MAX_BYTES >> 20);
        return NULL;
    }
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *text = bytes;
    size_t skipped = size >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    while (skipped < size && isspace((unsigned char)text[skipped]))
        skipped++;
    /* A packed replay begins with the tag of its first field, which is neither a space nor a brace. */
    problem fault;
    Pb__Replay *replay =
        skipped < size && text[skipped] == '{'
            ? message_from_json(&pb__replay__descriptor, text + skipped, size - skipped, memory, &fault)
            : message_unpack(&pb__replay__descriptor, bytes, size, memory, &fault);
    if (replay && replay->format_version)
        return replay;
    problem_set(why, "not a replay in JSON or protobuf: %s",
                replay ? "it has no format version" : fault.text);
    return NULL;
}
