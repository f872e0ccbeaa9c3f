/* The backup file: a line that names the format, a line of JSON with the release and the secrets, a dump in
 * pg_dump's custom format, and the SHA-256 of all that. Both directions stream, so its size has no limit. */
#pragma once

#include "base/problem.h"

#include <jansson.h>
#include <stdio.h>

enum {
    ARCHIVE_HEADER_MAX_BYTES = 1 << 20,
    ARCHIVE_DIGEST_TEXT_BYTES = 65
};

typedef struct {
    uint64_t bytes;
    char digest[ARCHIVE_DIGEST_TEXT_BYTES]; /* in hexadecimal */
} archive_summary;

/* Asked once the dump has been read to its end: whether it is whole. */
typedef bool archive_dump_check(void *context, problem *why);

/* Without the check's consent the checksum is left out, so that what was written can never be restored. */
bool archive_write(FILE *out, const json_t *header, FILE *dump, archive_dump_check *check, void *context,
                   archive_summary *summary, problem *why);

typedef struct {
    FILE *file; /* its descriptor stands at the dump's first byte */
    json_t *header;
    archive_summary summary;
} archive;

/* Reads all of the file, or of stdin for "-", and refuses one that is cut off or damaged. The caller closes
 * `out` either way. */
bool archive_open(const char *path, archive *out, problem *why);
void archive_close(archive *a);
