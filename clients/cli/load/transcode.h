/* A gateway's JSON as protobuf bytes, in one pass and with no allocation. A general JSON parser would cost
 * the load tool more CPU than the server that it measures. */
#pragma once

#include "service/message.h"

/* Appends to `out`. Takes compact JSON only, and leaves a string's escapes as they are. Unknown fields, bytes
 * and 64-bit integers are left out. False if the text is not such JSON. */
bool transcode(const ProtobufCMessageDescriptor *type, const void *text, size_t size, buffer *out);
