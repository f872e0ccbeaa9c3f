#include "services/world/edition.h"

#include "service/message.h"

static void hash_files(const content_files *files, char out[HASH_TEXT_BYTES])
{
    buffer all = {0};
    vector_each (file, &files->list) {
        if (!file->size)
            continue;
        buffer_printf(&all, "%u %s %zu\n", file->layer, file->path, file->size);
        buffer_append(&all, file->bytes, file->size);
    }
    hash_to_text(buffer_text(&all), all.size, out);
    buffer_free(&all);
}

void sources_read(sources *out, const char *const *folders, size_t count, content_report *report)
{
    *out = (sources){0};
    content_files_read_shipped(&out->shipped);
    for (size_t i = 0; i < count; i++) {
        content_files_read(&out->folders, folders[i]);
        assets_read(&out->assets, folders[i], report);
    }
    hash_files(&out->shipped, out->shipped_hash);
    hash_files(&out->folders, out->folders_hash);
    buffer hashes = {0};
    assets_write_hashes(&out->assets, &hashes);
    hash_to_text(hashes.data, hashes.size, out->assets_hash);
    buffer_free(&hashes);
}

/* Release 0.1.0 passed over the folders' assets, so to find some after an upgrade is no change. */
static bool predates_assets(const Bus__ContentRecord *record)
{
    return !*record->folder_assets_hash;
}

bool sources_have_changed(const sources *disk, const Bus__ContentRecord *record)
{
    return strcmp(record->folders_hash, disk->folders_hash) != 0 ||
           (!predates_assets(record) && strcmp(record->folder_assets_hash, disk->assets_hash) != 0);
}

void sources_free(sources *disk)
{
    content_files_free(&disk->shipped);
    content_files_free(&disk->folders);
    assets_free(&disk->assets);
}

static void copy_files(content_files *to, const content_files *from)
{
    vector_each (file, &from->list)
        content_files_add(to, *file);
}

static content_file file_of(const Pb__ContentFile *file, uint32_t layer)
{
    content_file made = {
        .layer = layer,
        .folder = file->folder,
        .path = file->path,
        .bytes = file->data.len ? file->data.data : (const uint8_t *)file->text,
        .size = file->data.len ? file->data.len : strlen(file->text),
    };
    if (file->data.len && *file->text)
        made.failure = "has both text and data";
    else if (*file->hash && (made.size || !asset_path_of(file->path)))
        made.failure = "a hash stands in place of the data of a model or an icon in " ASSET_FOLDER "/";
    return made;
}

/* Leaves out the assets. */
static void add_messages(content_files *to, Pb__ContentFile *const *files, size_t count)
{
    uint32_t layer = content_files_next_layer(to);
    for (size_t i = 0; i < count; i++) {
        const Pb__ContentFile *file = files[i];
        layer += i && file->layer != files[i - 1]->layer;
        content_file made = file_of(file, layer);
        if (made.failure || !asset_path_of(file->path))
            content_files_add(to, made);
    }
}

static void add_asset(asset_set *to, const Pb__ContentFile *file, const asset_index *known,
                      content_report *report)
{
    content_file given = file_of(file, 0);
    if (given.failure)
        return;
    asset_data *copy = *file->hash ? NULL : asset_data_copy(given.bytes, given.size);
    asset_data *data = copy ? copy : asset_index_find(known, file->hash);
    if (data)
        assets_offer(to, file->folder, asset_path_of(file->path), data, report);
    else
        content_report_add(report, (content_finding){.fault = true,
                                                     .file = file->path,
                                                     .message = "no file with that hash has been uploaded"});
    asset_data_release(copy);
}

static void write_public_bundle(edition *e)
{
    content_write_public(e->content, &e->public_bundle);
    e->public_bundle.size--; /* its closing brace */
    buffer_append_text(&e->public_bundle, ",\"assets\":");
    assets_write_hashes(&e->assets, &e->public_bundle);
    buffer_append_text(&e->public_bundle, "}");
}

/* Takes over `files`. Loads `bundle` if there is one, and otherwise the files. */
static edition *make(const sources *disk, content_files files, const asset_set *assets,
                     const ProtobufCBinaryData *bundle, content_report *report)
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
    assets_put_all(&e->assets, assets);
    assets_note_missing(assets, c, &disk->shipped, report);
    assets_hash_version(assets, c, e->hash);
    write_public_bundle(e);
    return e;
}

edition *edition_from_sources(const sources *disk, content_report *report)
{
    content_files files = {0};
    copy_files(&files, &disk->folders);
    return make(disk, files, &disk->assets, NULL, report);
}

edition *edition_from_request(const sources *disk, const edition *current, const Pb__PublishRequest *request,
                              const asset_index *known, content_report *report)
{
    content_files files = {0};
    asset_set assets = {0};
    if (request->over_current) {
        copy_files(&files, &current->files);
        assets_put_all(&assets, &current->assets);
    }
    add_messages(&files, request->files, request->n_files);
    uint32_t earlier_faults = report->faults;
    for (size_t i = 0; i < request->n_files; i++)
        if (asset_path_of(request->files[i]->path))
            add_asset(&assets, request->files[i], known, report);
    edition *e = make(disk, files, &assets, NULL, report);
    assets_free(&assets);
    if (report->faults == earlier_faults)
        return e;
    edition_free(e);
    return NULL;
}

static void restore_assets(asset_set *to, const Bus__ContentRecord *record, const asset_index *known)
{
    for (size_t i = 0; i < record->n_assets; i++) {
        asset_data *data = asset_index_find(known, record->assets[i]->hash);
        if (data)
            assets_put(to, record->assets[i]->path, data);
    }
}

static edition *restore(const sources *disk, const Bus__ContentRecord *record, const asset_set *assets,
                        bool exactly, content_report *report)
{
    content_files files = {0};
    add_messages(&files, record->files, record->n_files);
    return make(disk, files, assets, exactly ? &record->bundle : NULL, report);
}

static edition *restore_somehow(const sources *disk, const Bus__ContentRecord *record,
                                const asset_set *assets, content_report *report)
{
    content_report ignored = {0};
    edition *e = restore(disk, record, assets, true, &ignored);
    content_report_free(&ignored);
    return e ? e : restore(disk, record, assets, false, report);
}

edition *edition_from_record(const sources *disk, const Bus__ContentRecord *record, const asset_index *known,
                             content_report *report)
{
    asset_set assets = {0};
    restore_assets(&assets, record, known);
    edition *e = restore_somehow(disk, record, &assets, report);
    assets_free(&assets);
    return e;
}

edition *edition_at_start(const sources *disk, const Bus__ContentRecord *newest, const asset_index *known,
                          const char **reason, content_report *report)
{
    if (!newest || sources_have_changed(disk, newest)) {
        *reason = newest ? "The content folders changed" : "First start";
        return edition_from_sources(disk, report);
    }
    asset_set assets = {0};
    restore_assets(&assets, newest, known);
    *reason = "The shipped content changed";
    if (predates_assets(newest) && disk->assets.list.count) {
        *reason = "The assets of the content folders were added";
        assets_put_all(&assets, &disk->assets);
    }
    edition *e = NULL;
    if (strcmp(newest->shipped_hash, disk->shipped_hash) != 0)
        e = restore(disk, newest, &assets, false, report);
    if (!e)
        e = restore_somehow(disk, newest, &assets, report);
    assets_free(&assets);
    if (e)
        return e;
    *reason = "The stored content no longer loads";
    return edition_from_sources(disk, report);
}

void asset_describe(const asset *a, Bus__AssetRecord *out)
{
    out->path = a->path;
    out->hash = a->data->hash;
    out->size = (uint32_t)a->data->size;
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
    record.folder_assets_hash = disk->assets_hash;
    record.assets =
        (Bus__AssetRecord **)region_new(&memory, e->assets.list.count + 1, sizeof(Bus__AssetRecord *));
    vector_each (each, &e->assets.list) {
        record.assets[record.n_assets] = message_new(&bus__asset_record__descriptor, &memory);
        asset_describe(each, record.assets[record.n_assets++]);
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
    assets_free(&e->assets);
    buffer_free(&e->public_bundle);
    free(e);
}
