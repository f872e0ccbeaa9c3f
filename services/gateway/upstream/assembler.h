/* Joins the parts of a frame into one session's Update. For protobuf that is copying bytes. For JSON each
 * shared part is converted the first time that a session needs it, and its text is copied after that. */
#pragma once

#include "services/gateway/upstream/upstream.h"

assembler *assembler_new(void);
void assembler_free(assembler *a);

/* Forgets the last frame. False if a delivery names a chunk that is not there. `frame` must outlive its use.
 */
bool assembler_begin(assembler *a, const Bus__Frame *frame);
