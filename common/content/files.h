/* The files of content folders, held in memory so that they can be sent and stored. A zeroed set is empty. */
#pragma once

#include "base/region.h"
#include "base/vector.h"

enum {
    CONTENT_FOLDER_MAX_DEPTH = 4,
    CONTENT_MAX_FILES = 2000,
    CONTENT_MAX_BYTES = 64 << 20,
};

/* In the shipped content: the ids that release 0.1.0 had. */
#define FIRST_RELEASE_FILE "_first-release.yaml"

/* Files that follow each other with the same `layer` are one folder. */
typedef struct {
    uint32_t layer;
    const char *folder; /* only for messages; may be "" */
    const char *path;   /* within the folder, such as "items/melee.yaml" */
    const uint8_t *bytes;
    size_t size;
    const char *failure; /* why it could not be read, or NULL */
    bool lenient;        /* its unknown keys, and entries that cannot be used, get notes in place of faults */
} content_file;

typedef struct {
    uint32_t files;
    size_t bytes;
} content_usage;

typedef struct {
    VECTOR(content_file) list;
    /* Files that release 0.1.0 skipped have the same limits apart, so that they push no folder over them. */
    content_usage usage, later_usage;
    uint32_t edits; /* how many of the last files were laid over a running version, as the editor's are */
    bool lenient;   /* for the folders that are read from now on */
    region memory;
} content_files;

/* Adds a folder as a new layer, in an order that is the same on every machine. What content has no use for is
 * listed without its bytes. Failures are kept with the files, and reported when they are loaded. */
void content_files_read(content_files *files, const char *folder);
/* The same for a copy of the shipped content, with its FIRST_RELEASE_FILE. */
void content_files_read_base(content_files *files, const char *folder);
/* The same for the content that ships with the programs. */
void content_files_read_shipped(content_files *files);
/* Copies the file. Past a limit, one failure stands for all the rest. */
void content_files_add(content_files *files, content_file file);
/* Whether release 0.1.0 skipped a file of this name. */
bool content_file_is_later(const char *path);
/* The number for a layer above all that are there. */
uint32_t content_files_next_layer(const content_files *files);
void content_files_free(content_files *files);
