/* Whole files in and out, with a size limit and a message that names the file. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"

/* Appends the file to `out`, which the caller frees either way. Refuses one of over `limit_bytes`. */
bool file_read(const char *path, size_t limit_bytes, buffer *out, problem *why);

/* The same for a file that holds one value, such as a secret, into an empty `out`. Drops a byte-order mark
 * and the white space at the end. Refuses a zero byte, at which the value would be cut short. */
bool file_read_value(const char *path, size_t limit_bytes, buffer *out, problem *why);

/* Replaces the file in one step: a reader, or a restart after a crash, sees the old bytes or the new. */
bool file_replace(const char *path, const void *bytes, size_t size, unsigned mode, problem *why);

/* Creates a folder and any missing parents. `mode` is for the last. */
bool file_make_folders(const char *path, unsigned mode, problem *why);
