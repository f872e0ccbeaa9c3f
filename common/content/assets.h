/* The models and icons of content: the files in the folder `models` of each content folder. They travel with
 * a version, but apart from its bundle, since the game has no use for them. A file that cannot be used gets a
 * note and is left out, and the pages then draw the built-in look. */
#pragma once

#include "content/content.h"
#include "content/files.h"
#include "content/report.h"

#include <stdatomic.h>

#define ASSET_FOLDER "models"

enum {
    ASSET_MAX_BYTES = 32 << 20,
    ASSETS_MAX_BYTES = 256 << 20,
    ASSETS_MAX_FILES = 5000,
    ASSET_PATH_MAX_BYTES = 255,
    ASSET_FOLDER_MAX_DEPTH = 8,
    /* Assets are sent and stored in pieces, so that no service's loop spends long on one message. Stored
     * pieces are found by their start, so another size would take a migration. */
    ASSET_PIECE_BYTES = 256 << 10,
    HASH_TEXT_BYTES = CONTENT_HASH_BYTES * 2 + 1,
};

/* A file's bytes, which many sets and threads may share once they are filled in. */
typedef struct {
    atomic_uint references;
    char hash[HASH_TEXT_BYTES]; /* SHA-256 */
    size_t size;
    uint8_t bytes[];
} asset_data;

/* Each has one reference. The caller fills in the bytes of the first, which should come to that hash. */
asset_data *asset_data_new(const char *hash, size_t size);
asset_data *asset_data_copy(const void *bytes, size_t size);
asset_data *asset_data_retain(asset_data *data);
/* Takes NULL. */
void asset_data_release(asset_data *data);
bool asset_data_fits_hash(const asset_data *data);
/* The piece that begins at `start`, which is within the data, has this many bytes. */
size_t asset_piece_size(const asset_data *data, size_t start);

void hash_to_text(const void *bytes, size_t size, char out[HASH_TEXT_BYTES]);
bool is_hash_text(const char *text);

typedef struct {
    const char *path; /* below the folder `models` */
    asset_data *data;
} asset;

/* A zeroed set is empty. */
typedef struct {
    VECTOR(asset) list; /* in the order of their paths */
    size_t bytes;
    region memory;
} asset_set;

/* Lays the assets of a content folder over the set. */
void assets_read(asset_set *set, const char *folder, content_report *report);
/* Lays one file over the set if it can be used, and otherwise notes why not. `folder` is only for the note.
 */
void assets_offer(asset_set *set, const char *folder, const char *path, asset_data *data,
                  content_report *report);
/* The same for one that has been checked before. */
void assets_put(asset_set *set, const char *path, asset_data *data);
void assets_put_all(asset_set *set, const asset_set *from);
/* NULL if there is none. */
const asset *assets_find(const asset_set *set, const char *path);
void assets_free(asset_set *set);

/* "a/b.glb" for "models/a/b.glb". NULL for a file of a content folder that is no model or icon. */
const char *asset_path_of(const char *file);
/* By the end of the name; NULL for a kind of file that is not served. */
const char *asset_media_type(const char *path);
/* Whether the pages can use the file, by its kind. If not, `why` has the reason. */
bool asset_check(const char *path, const uint8_t *bytes, size_t size, problem *why);

/* Notes each file that the content names and the set lacks. The `shipped` files name a few weapons that do
 * not ship, for others to supply, and those get no note. */
void assets_note_missing(const asset_set *set, const content *c, const content_files *shipped,
                         content_report *report);
/* Appends a JSON object of hashes by path. */
void assets_write_hashes(const asset_set *set, buffer *out);
/* Appends a line such as "assets: 2 added, 1 changed" if `next` differs. */
void assets_write_changes(const asset_set *previous, const asset_set *next, buffer *out);
/* The hash of a version. Without assets, it is the content's own. */
void assets_hash_version(const asset_set *set, const content *c, char out[HASH_TEXT_BYTES]);
