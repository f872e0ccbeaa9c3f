/* Protobuf messages to and from bytes. Unpacking is safe on bytes from anywhere. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"
#include "base/region.h"

#include <protobuf-c/protobuf-c.h>

enum {
    MESSAGE_DEPTH_MAX = 32
};

/* The result lives in `memory` and is never freed by itself. NULL if the bytes are malformed, nest deeper
 * than MESSAGE_DEPTH_MAX, or hold a string that is not UTF-8 or has a NUL. The caller bounds `size`.
 * protobuf-c also refuses to merge two occurrences of a message whose oneof is unset. */
void *message_unpack(const ProtobufCMessageDescriptor *type, const void *bytes, size_t size, region *memory,
                     problem *why);
/* Appends to `out`. */
void message_pack(const ProtobufCMessage *message, buffer *out);
/* A deep copy that lives in `memory`. */
void *message_copy(const ProtobufCMessage *message, region *memory);
/* A message with every field at its default, in `memory`. */
void *message_new(const ProtobufCMessageDescriptor *type, region *memory);
/* The size of one value of the field, as its struct or list holds it. */
size_t message_field_size(const ProtobufCFieldDescriptor *field);
