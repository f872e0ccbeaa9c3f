/* Reads a replay from protobuf or JSON. */
#include "content/document.h"
#include "replay/replay.h"
#include "service/message_json.h"

/* A packed replay begins with the tag of its first field, which is none of the bytes that can come before the
 * brace of JSON: spaces, a byte-order mark, or the zeros of UTF-16. */
static bool is_json(const uint8_t *bytes, size_t size)
{
    static const char before[] = " \t\r\n\xef\xbb\xbf\xfe\xff";
    size_t at = 0;
    while (at < size && memchr(before, bytes[at], sizeof(before)))
        at++;
    return at < size && bytes[at] == '{';
}

static Pb__Replay *read_json(const void *bytes, size_t size, region *memory, problem *why)
{
    json_t *value = document_parse(bytes, size, DOCUMENT_JSON, why);
    Pb__Replay *replay = value ? message_from_json_value(&pb__replay__descriptor, value, memory, why) : NULL;
    json_decref(value);
    return replay;
}

Pb__Replay *replay_read(const void *bytes, size_t size, region *memory, problem *why)
{
    if (size > REPLAY_MAX_BYTES) {
        problem_set(why, "a replay is at most %d MiB", REPLAY_MAX_BYTES >> 20);
        return NULL;
    }
    problem fault;
    Pb__Replay *replay = is_json(bytes, size)
                             ? read_json(bytes, size, memory, &fault)
                             : message_unpack(&pb__replay__descriptor, bytes, size, memory, &fault);
    if (replay && replay->format_version)
        return replay;
    problem_set(why, "not a replay in JSON or protobuf: %s",
                replay ? "it has no format version" : fault.text);
    return NULL;
}
