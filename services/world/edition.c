#include "services/world/edition.h"

#include "service/message.h"

#include <sodium.h>

static void hash_files(const content_files *files, char out[HASH_TEXT_BYTES])
{
    buffer all = {0};
    vector_each (file, &files->list) {
        if (!file->size)
            continue;
        buffer_printf(&all, "%u %s %zu\n", file->layer, file->path, file->size);
        buffer_append(&all, file->bytes, file->size);
    }
    uint8_t hash[CONTENT_HASH_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)buffer_text(&all), all.size);
    sodium_bin2hex(out, HASH_TEXT_BYTES, hash, sizeof hash);
    buffer_free(&all);
}

void sources_read(sources *out, const char *const *folders, size_t count)
{
    *out = (sources){0};
    content_files_read_shipped(&out->shipped);
    for (size_t i = 0; i < count; i++)
        content_files_read(&out->folders, folders[i]);
    hash_files(&out->shipped, out->shipped_hash);
    hash_files(&out->folders, out->folders_hash);
}

void sources_free(sources *disk)
{
    content_files_free(&disk->shipped);
    content_files_free(&disk->folders);
}

static void copy_files(content_files *to, const content_files *from)
{
    vector_each (file, &from->list)
        content_files_add(to, *file);
}

static void add_messages(content_files *to, Pb__ContentFile *const *files, size_t count)
{
    uint32_t layer = content_files_next_layer(to);
    for (size_t i = 0; i < count; i++) {
        const Pb__ContentFile *file = files[i];
        layer += i && file->layer != files[i - 1]->layer;
        content_files_add(to, (content_file){
                                  .layer = layer,
                                  .folder = file->folder,
                                  .path = file->path,
                                  .bytes = file->data.len ? file->data.data : (const uint8_t *)file->text,
                                  .size = file->data.len ? file->data.len : strlen(file->text),
                                  .failure = file->data.len && *file->text ? "has both text and data" : NULL,
                              });
    }
}

/* Takes over `files`. Loads `bundle` if there is one, and otherwise the files. */
static edition *make(const sources *disk, content_files files, const ProtobufCBinaryData *bundle,
                     content_report *report)
{
    symbols *table = symbols_new();
    const content *c = bundle ? content_check_bundle(table, bundle->data, bundle->len, report)
                              : content_load(table, &disk->shipped, &files, report);
    if (!c) {
        content_files_free(&files);
        symbols_free(table);
        return NULL;
    }
    edition *e = memory_new(1, sizeof *e);
    e->content = c;
    e->files = files;
    content_hash_text(c, e->hash);
    content_write_public(c, &e->public_bundle);
    return e;
}

edition *edition_from_sources(const sources *disk, content_report *report)
{
    content_files files = {0};
    copy_files(&files, &disk->folders);
    return make(disk, files, NULL, report);
}

edition *edition_from_request(const sources *disk, const edition *current, const Pb__PublishRequest *request,
                              content_report *report)
{
    content_files files = {0};
    if (request->over_current)
        copy_files(&files, &current->files);
    add_messages(&files, request->files, request->n_files);
    return make(disk, files, NULL, report);
}

static edition *restore(const sources *disk, const Bus__ContentRecord *record, bool exactly,
                        content_report *report)
{
    content_files files = {0};
    add_messages(&files, record->files, record->n_files);
    return make(disk, files, exactly ? &record->bundle : NULL, report);
}

edition *edition_from_record(const sources *disk, const Bus__ContentRecord *record, content_report *report)
{
    content_report ignored = {0};
    edition *e = restore(disk, record, true, &ignored);
    content_report_free(&ignored);
    return e ? e : restore(disk, record, false, report);
}

edition *edition_at_start(const sources *disk, const Bus__ContentRecord *newest, const char **reason,
                          content_report *report)
{
    if (!newest || strcmp(newest->folders_hash, disk->folders_hash) != 0) {
        *reason = newest ? "The content folders changed" : "First start";
        return edition_from_sources(disk, report);
    }
    *reason = "The shipped content changed";
    edition *e = NULL;
    if (strcmp(newest->shipped_hash, disk->shipped_hash) != 0)
        e = restore(disk, newest, false, report);
    if (!e)
        e = edition_from_record(disk, newest, report);
    if (e)
        return e;
    *reason = "The stored content no longer loads";
    return edition_from_sources(disk, report);
}

void edition_pack(const edition *e, const sources *disk, buffer *out)
{
    region memory = {0};
    Bus__ContentRecord record = BUS__CONTENT_RECORD__INIT;
    record.bundle.data = (uint8_t *)content_bundle(e->content, &record.bundle.len);
    record.shipped_hash = disk->shipped_hash;
    record.folders_hash = disk->folders_hash;
    record.files =
        (Pb__ContentFile **)region_new(&memory, e->files.list.count + 1, sizeof(Pb__ContentFile *));
    vector_each (file, &e->files.list) {
        Pb__ContentFile *kept = message_new(&pb__content_file__descriptor, &memory);
        kept->layer = file->layer;
        kept->folder = file->folder;
        kept->path = file->path;
        kept->data = (ProtobufCBinaryData){file->size, (uint8_t *)file->bytes};
        record.files[record.n_files++] = kept;
    }
    message_pack(&record.base, out);
    region_free(&memory);
}

void edition_free(edition *e)
{
    if (!e)
        return;
    symbols *table = e->content->symbols;
    content_release(e->content);
    symbols_free(table);
    content_files_free(&e->files);
    buffer_free(&e->public_bundle);
    free(e);
}
