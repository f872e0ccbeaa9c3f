/* One version of the content with the files that made it, and how each kind of request arrives at one.
 * Nothing here touches the loop, and each edition has its own symbols, so it can be made on another thread.
 */
#pragma once

#include "content/load.h"
#include "services/world/asset_index.h"
#include "tickstone/bus/v1/world.pb-c.h"

/* What the service found on disk when it started. */
typedef struct {
    content_files shipped, folders;
    asset_set assets; /* of the folders */
    char shipped_hash[HASH_TEXT_BYTES], folders_hash[HASH_TEXT_BYTES], assets_hash[HASH_TEXT_BYTES];
} sources;

/* `report` gets the notes on assets. */
void sources_read(sources *out, const char *const *folders, size_t count, bool lenient,
                  content_report *report);
/* Whether the folders are not as they were when that version was stored. */
bool sources_have_changed(const sources *disk, const Bus__ContentRecord *record);
void sources_free(sources *disk);

typedef struct {
    uint32_t version; /* 0 until it is stored */
    const content *content;
    char hash[HASH_TEXT_BYTES];
    content_files files; /* over the shipped ones */
    asset_set assets;
    buffer public_bundle; /* with the hashes of the assets */
} edition;

/* Each gives a new edition, or NULL with faults in `report`. An asset that is named by its hash comes from
 * `known`. If it is not there, that is a fault in a request, and a record does without it. */
edition *edition_from_sources(const sources *disk, content_report *report);
edition *edition_from_request(const sources *disk, const edition *current, const Pb__PublishRequest *request,
                              const asset_index *known, content_report *report);
/* The content as it was stored. If this release cannot load that, its files over today's shipped content. */
edition *edition_from_record(const sources *disk, const Bus__ContentRecord *record, const asset_index *known,
                             content_report *report);

/* What to serve after a start, given the newest stored version (NULL if there is none). That one stays in
 * force unless the disk has changed since it was stored. `reason` is set to a note for the new version, if
 * any. */
edition *edition_at_start(const sources *disk, const Bus__ContentRecord *newest, const asset_index *known,
                          const char **reason, content_report *report);

/* Notes the edits of `current` that `next` does not keep. */
void edition_note_undone(const sources *disk, const edition *current, const edition *next,
                         content_report *report);
/* The same for a stored version. */
void edition_note_undone_at_start(const sources *disk, const Bus__ContentRecord *newest, const edition *next,
                                  content_report *report);

/* `out` borrows the texts. */
void asset_describe(const asset *a, Bus__AssetRecord *out);
/* Appends a packed ContentRecord. */
void edition_pack(const edition *e, const sources *disk, buffer *out);
/* Takes NULL. */
void edition_free(edition *e);
