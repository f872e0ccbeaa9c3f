/* JSON Schemas for editors, made from the tables that the loader checks against. They describe the usual
 * spelling of keys and values; the loader also takes other letter cases. */
#pragma once

#include "base/buffer.h"

/* The kinds of content file, such as "npcs", from 0 up; NULL after the last. */
const char *content_schema_name(size_t index);
/* Appends the schema of one kind. False if there is no such kind. */
bool content_schema_write(const char *name, buffer *out);
