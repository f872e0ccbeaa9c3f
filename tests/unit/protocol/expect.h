/* Compares bytes with what protobuf-c makes of the same message, so that no field number can drift. */
#pragma once

#include "service/message.h"

/* From JSON in which ' stands for ". */
void *message_of(const ProtobufCMessageDescriptor *type, const char *json, region *memory);
void expect_message(const ProtobufCMessage *actual, const char *json);
/* Also empties `bytes`. */
void expect_bytes(const ProtobufCMessageDescriptor *type, buffer *bytes, const char *json);
