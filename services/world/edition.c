#include "services/world/edition.h"

#include "service/message.h"

/* Appends the files that release 0.1.0 read, or else the others. */
static void write_files(const content_files *files, bool later, buffer *out)
{
    vector_each (file, &files->list) {
        if (!file->size || content_file_is_later(file->path) != later)
            continue;
        buffer_printf(out, "%u %s %zu\n", file->layer, file->path, file->size);
        buffer_append(out, file->bytes, file->size);
    }
}

static void take_hash(buffer *bytes, char out[HASH_TEXT_BYTES])
{
    hash_to_text(buffer_text(bytes), bytes->size, out);
    buffer_free(bytes);
}

void sources_read(sources *out, const char *const *folders, size_t count, bool lenient,
                  content_report *report)
{
    *out = (sources){.folders.lenient = lenient};
    content_files_read_shipped(&out->shipped);
    for (size_t i = 0; i < count; i++) {
        content_files_read(&out->folders, folders[i]);
        assets_read(&out->assets, folders[i], report);
    }
    buffer bytes = {0};
    write_files(&out->shipped, false, &bytes);
    write_files(&out->shipped, true, &bytes);
    take_hash(&bytes, out->shipped_hash);
    write_files(&out->folders, false, &bytes);
    take_hash(&bytes, out->folders_hash);
    assets_write_hashes(&out->assets, &bytes);
    write_files(&out->folders, true, &bytes);
    take_hash(&bytes, out->assets_hash);
}

/* Release 0.1.0 skipped the folders' assets and some other files, such as Tiled maps. Finding them after an
 * upgrade does not count as a change, since the folders would then replace all that was published. */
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

/* Leaves out the assets. `lenient` has a value for each file, or is NULL for those of `to`. */
static void add_messages(content_files *to, Pb__ContentFile *const *files, size_t count,
                         const protobuf_c_boolean *lenient)
{
    uint32_t layer = content_files_next_layer(to);
    for (size_t i = 0; i < count; i++) {
        const Pb__ContentFile *file = files[i];
        layer += i && file->layer != files[i - 1]->layer;
        content_file made = file_of(file, layer);
        made.lenient = lenient ? lenient[i] != 0 : to->lenient;
        if (!asset_path_of(file->path))
            content_files_add(to, made);
    }
}

static void add_asset(asset_set *to, const Pb__ContentFile *file, const asset_index *known,
                      content_report *report)
{
    content_file given = file_of(file, 0);
    if (given.failure) {
        content_report_add(report,
                           (content_finding){.fault = true, .file = file->path, .message = given.failure});
        return;
    }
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
    content_files files = {.lenient = request->lenient};
    asset_set assets = {0};
    if (request->over_current) {
        copy_files(&files, &current->files);
        assets_put_all(&assets, &current->assets);
    }
    add_messages(&files, request->files, request->n_files, NULL);
    if (request->over_current)
        files.edits = current->files.edits + files.list.count - current->files.list.count;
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

/* Release 0.1.0 did not count them, but its editor's files have no folder. */
static uint32_t count_edits(const Bus__ContentRecord *record)
{
    uint32_t count = record->edits;
    while (predates_assets(record) && count < record->n_files &&
           !*record->files[record->n_files - 1 - count]->folder)
        count++;
    return count;
}

static edition *restore(const sources *disk, const Bus__ContentRecord *record, const asset_set *assets,
                        bool exactly, content_report *report)
{
    content_files files = {0};
    add_messages(&files, record->files, record->n_files,
                 record->n_lenient == record->n_files ? record->lenient : NULL);
    files.edits = LESSER(count_edits(record), files.list.count);
    return make(disk, files, assets, exactly ? &record->bundle : NULL, report);
}

static edition *restore_or_rebuild(const sources *disk, const Bus__ContentRecord *record,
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
    edition *e = restore_or_rebuild(disk, record, &assets, report);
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
        e = restore_or_rebuild(disk, newest, &assets, report);
    assets_free(&assets);
    if (e)
        return e;
    *reason = "The stored content no longer loads";
    return edition_from_sources(disk, report);
}

void edition_note_undone(const sources *disk, const edition *current, const edition *next,
                         content_report *report)
{
    if (!current->files.edits)
        return;
    content_files files = current->files;
    files.list.count -= files.edits;
    files.edits = 0;
    symbols *table = symbols_new();
    content_report ignored = {0};
    const content *unedited = content_load(table, &disk->shipped, &files, &ignored);
    uint32_t earlier_notes = report->notes;
    /* If they no longer load by themselves, any difference may be an edit's. */
    content_note_undone(unedited ? unedited : next->content, current->content, next->content, report);
    if (report->notes > earlier_notes)
        content_report_add(
            report, (content_finding){
                        .message = "to keep the edits, take them from `tickstone content export`, or publish "
                                   "with --over-current; "
                                   "`tickstone content rollback` brings them back once they are undone"});
    content_release(unedited);
    content_report_free(&ignored);
    symbols_free(table);
}

void edition_note_undone_at_start(const sources *disk, const Bus__ContentRecord *newest, const edition *next,
                                  content_report *report)
{
    content_report ignored = {0};
    edition *stored =
        count_edits(newest) ? restore_or_rebuild(disk, newest, &(asset_set){0}, &ignored) : NULL;
    if (stored)
        edition_note_undone(disk, stored, next, report);
    edition_free(stored);
    content_report_free(&ignored);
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
    record.edits = e->files.edits;
    record.lenient = region_new(&memory, e->files.list.count + 1, sizeof *record.lenient);
    vector_each (file, &e->files.list) {
        record.lenient[record.n_lenient++] = file->lenient;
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
