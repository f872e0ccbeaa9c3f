/* The compressed files of tests/recorded, and the duels that fill a new one. */
#pragma once

#include "base/buffer.h"

/* Appends the file's bytes, uncompressed. */
void fixture_read(const char *path, buffer *out);
void fixture_write(const char *path, const buffer *bytes);

/* Fights the duels of a recording on the newest engine, and appends each replay as field 1 of a message. */
void fixture_record_duels(buffer *out);
