/* The parts of a replay that come from running its fight. Packing and verifying share them. Private. */
#pragma once

#include "replay/replay.h"

/* Start from a zeroed writer. */
typedef struct {
    buffer looks[DUEL_SIDES]; /* each fighter as last written */
    buffer scratch;
    region memory;
} frame_writer;

/* Appends the body of the ReplayFrame for the step that gave `step`, or of frame 0 for NULL. The fight must
 * be recording, and its inputs from `first_input` on are those of that step. */
void frame_write(frame_writer *writer, const fight *f, const game_output *step, uint32_t first_input,
                 buffer *out);
void frame_writer_free(frame_writer *writer);

/* Appends the body of a FighterStart. */
void fighter_start_write(const fighter_start *start, const symbols *names, buffer *out);
