/* Joins the parts of a frame into one session's Update. For protobuf that is copying bytes. For JSON each
 * shared part is converted the first time that a session needs it, and its text is copied after that. */
#pragma once

#include "base/buffer.h"
#include "tickstone/bus/v1/tick.pb-c.h"

typedef struct joiner joiner;

joiner *joiner_new(void);
void joiner_free(joiner *j);

/* Forgets the last frame. False if a delivery names a chunk that is not there. `frame` must outlive its use.
 */
bool joiner_begin(joiner *j, const Bus__Frame *frame);
/* These append. */
void joiner_write_bytes(const joiner *j, const Bus__Delivery *delivery, buffer *out);
/* The same text as message_to_json() gives for the joined bytes. False if a part is not an Update. */
bool joiner_write_json(joiner *j, const Bus__Delivery *delivery, buffer *out);
