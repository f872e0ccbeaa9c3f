/* The parts of a replay that come from running its fight. Packing and verifying share them. Private. */
#pragma once

#include "replay/replay.h"

/* Start from a zeroed writer. */
typedef struct {
    buffer looks[DUEL_SIDES]; /* each fighter as last written */
    buffer scratch;
    region memory;
} frame_writer;

/* Both write in the encoding of the fight's engine. */

/* Appends the body of the ReplayFrame for the fight's last tick, or of frame 0 if it has run none. The fight
 * must be recording, and its inputs from `first_input` on are those of that tick. */
void frame_write(frame_writer *writer, const fight *f, uint32_t first_input, buffer *out);
/* Appends one of a Replay's `starts`. */
void fighter_start_write(frame_writer *writer, const fight_start *start, int side, const symbols *names,
                         buffer *out);

void frame_writer_free(frame_writer *writer);
