/* A tool's arguments as models really write them: with nulls, and with numbers, flags and lists as text. */
#pragma once

#include "base/problem.h"
#include "base/region.h"

#include <jansson.h>
#include <protobuf-c/protobuf-c.h>

/* A new object, with each argument converted to its type in `properties` where that is possible. */
json_t *arguments_normalize(const json_t *arguments, const json_t *properties);
/* Turns the flags of a message that were sent as text into flags, at any depth. */
void arguments_normalize_flags(json_t *value, const ProtobufCMessageDescriptor *type);
/* False, with the valid names in `why`, if an argument is not among `properties`. */
bool arguments_check_names(json_t *arguments, json_t *properties, problem *why);

/* These remove an argument, and leave `out` alone if it is absent. Text lives in `memory`. */
bool arguments_take_number(json_t *arguments, const char *name, uint32_t low, uint32_t high, uint32_t *out,
                           problem *why);
bool arguments_take_flag(json_t *arguments, const char *name, bool *out, problem *why);
bool arguments_take_text(json_t *arguments, const char *name, region *memory, const char **out, problem *why);
