/* Replays: made from a finished fight, and checked by running it again. While a fight runs it only notes the
 * commands that it accepts; the frames are worked out when it is packed. */
#pragma once

#include "game/game.h"
#include "tickstone/v1/replay.pb-c.h"

enum {
    REPLAY_LAYOUT_VERSION = 1,
    REPLAY_MAX_BYTES = 16 << 20,
    REPLAY_MAX_FRAMES = 100000,
};

/* Appends the packed Pb__Replay of a match that has its result. */
void replay_pack(const match *m, const fight *f, uint32_t world, buffer *out);

/* Reads protobuf or JSON, from any source, into `memory`. NULL if it is neither, or too large. */
Pb__Replay *replay_read(const void *bytes, size_t size, region *memory, problem *why);

typedef enum {
    REPLAY_VERIFIED,
    REPLAY_WRONG,        /* it is malformed, or something in it does not match */
    REPLAY_OTHER_ENGINE, /* it is from a later release: this one can show it, but not run it again */
} replay_verdict;

/* Checks the commitment, every frame and the result. `commitment` is the one that was published before the
 * fight, in hex, or NULL to go by the replay's own. `why` names the first difference. */
replay_verdict replay_verify(const Pb__Replay *replay, const char *commitment, problem *why);

/* Is told of each attack as it is launched. The fight and its ids last only until replay_watch() returns. */
typedef void replay_watcher(void *context, const fight *f, const attack_report *report);
/* replay_verify(), with a watcher, which may be NULL. */
replay_verdict replay_watch(const Pb__Replay *replay, const char *commitment, replay_watcher *watcher,
                            void *context, problem *why);

/* A new fight on the replay's own content, begun with its start and key, for the caller to step and free. Ids
 * are added to `table`, which must outlive it. NULL if the replay is of a later engine or fails its
 * commitment. */
fight *replay_begin_fight(const Pb__Replay *replay, symbols *table, problem *why);
