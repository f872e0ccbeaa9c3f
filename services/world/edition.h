/* One version of the content with the files that made it, and how each kind of request arrives at one.
 * Nothing here touches the loop, and each edition has its own symbols, so it can be made on another thread.
 */
#pragma once

#include "content/load.h"
#include "tickstone/bus/v1/world.pb-c.h"

enum {
    HASH_TEXT_BYTES = CONTENT_HASH_BYTES * 2 + 1
};

/* What the service found on disk when it started. */
typedef struct {
    content_files shipped, folders;
    char shipped_hash[HASH_TEXT_BYTES], folders_hash[HASH_TEXT_BYTES];
} sources;

void sources_read(sources *out, const char *const *folders, size_t count);
void sources_free(sources *disk);

typedef struct {
    uint32_t version; /* 0 until it is stored */
    const content *content;
    char hash[HASH_TEXT_BYTES];
    content_files files; /* over the shipped ones */
    buffer public_bundle;
} edition;

/* Each gives a new edition, or NULL with faults in `report`. */
edition *edition_from_sources(const sources *disk, content_report *report);
edition *edition_from_request(const sources *disk, const edition *current, const Pb__PublishRequest *request,
                              content_report *report);
/* The content as it was stored. If this release cannot load that, its files over today's shipped content. */
edition *edition_from_record(const sources *disk, const Bus__ContentRecord *record, content_report *report);

/* What to serve after a start, given the newest stored version (NULL if there is none). That one stays in
 * force unless the disk has changed since it was stored. `reason` is set to a note for the new version, if
 * any. */
edition *edition_at_start(const sources *disk, const Bus__ContentRecord *newest, const char **reason,
                          content_report *report);

/* Appends a packed ContentRecord. */
void edition_pack(const edition *e, const sources *disk, buffer *out);
/* Takes NULL. */
void edition_free(edition *e);
