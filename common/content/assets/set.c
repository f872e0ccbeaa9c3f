/* A version's assets by path, held to their limits. */
#include "content/assets/set.h"

#include "base/text.h"
#include "content/load.h"

#include <ctype.h>
#include <jansson.h>

/* Where the path is, or would be. */
static uint32_t place_of(const asset_set *set, const char *path)
{
    uint32_t low = 0;
    for (uint32_t high = set->list.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(set->list.items[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const asset *assets_find(const asset_set *set, const char *path)
{
    uint32_t place = place_of(set, path);
    bool is_there = place < set->list.count && strcmp(set->list.items[place].path, path) == 0;
    return is_there ? &set->list.items[place] : NULL;
}

void assets_put(asset_set *set, const char *path, asset_data *data)
{
    uint32_t place = place_of(set, path);
    asset_data_retain(data);
    if (assets_find(set, path)) {
        set->bytes -= set->list.items[place].data->size;
        asset_data_release(set->list.items[place].data);
    } else {
        vector_push(&set->list);
        asset *at = &set->list.items[place];
        memmove(at + 1, at, (set->list.count - 1 - place) * sizeof *at);
        at->path = region_copy_text(&set->memory, path);
    }
    set->list.items[place].data = data;
    set->bytes += data->size;
}

void assets_put_all(asset_set *set, const asset_set *from)
{
    vector_each (each, &from->list)
        assets_put(set, each->path, each->data);
}

const char *asset_path_of(const char *file)
{
    static const char PREFIX[] = ASSET_FOLDER "/";
    return strncmp(file, PREFIX, strlen(PREFIX)) == 0 && asset_media_type(file) ? file + strlen(PREFIX)
                                                                                : NULL;
}

/* A browser or a proxy would rewrite any other path on its way to the gateway. */
static bool check_path(const char *path, problem *why)
{
    if (strlen(path) > ASSET_PATH_MAX_BYTES)
        return problem_set(why, "its path is over %d bytes", ASSET_PATH_MAX_BYTES);
    if (!text_is_utf8(path, strlen(path)))
        return problem_set(why, "its path is not UTF-8");
    for (const char *at = path; *at; at++) {
        bool begins_name = at == path || at[-1] == '/';
        if (iscntrl((unsigned char)*at) || *at == '\\')
            return problem_set(why, "its path has a backslash or a control character");
        if (begins_name && (*at == '.' || *at == '/'))
            return problem_set(why, "a name in its path is empty, or begins with a dot");
    }
    return true;
}

bool assets_have_room(const asset_set *set, const char *path, uint64_t size, problem *why)
{
    if (!check_path(path, why))
        return false;
    if (size > ASSET_MAX_BYTES)
        return problem_set(why, "it has %llu bytes; the limit is %d MiB", (unsigned long long)size,
                           ASSET_MAX_BYTES >> 20);
    const asset *replaced = assets_find(set, path);
    if ((!replaced && set->list.count >= ASSETS_MAX_FILES) ||
        set->bytes - (replaced ? replaced->data->size : 0) + size > ASSETS_MAX_BYTES)
        return problem_set(why, "a version may have at most %d assets, of %d MiB in all", ASSETS_MAX_FILES,
                           ASSETS_MAX_BYTES >> 20);
    return true;
}

void assets_note_skipped(content_report *report, const char *folder, const char *path, const char *cause)
{
    region memory = {0};
    const char *file = region_printf(&memory, "%s%s" ASSET_FOLDER "%s%s", folder, *folder ? "/" : "",
                                     *path ? "/" : "", path);
    content_report_add(
        report, (content_finding){.file = file, .message = region_printf(&memory, "skipped: %s", cause)});
    region_free(&memory);
}

void assets_offer(asset_set *set, const char *folder, const char *path, asset_data *data,
                  content_report *report)
{
    problem why;
    if (assets_have_room(set, path, data->size, &why) && asset_check(path, data->bytes, data->size, &why))
        assets_put(set, path, data);
    else
        assets_note_skipped(report, folder, path, why.text);
}

void assets_free(asset_set *set)
{
    vector_each (each, &set->list)
        asset_data_release(each->data);
    vector_free(&set->list);
    region_free(&set->memory);
    *set = (asset_set){0};
}

void assets_write_hashes(const asset_set *set, buffer *out)
{
    json_t *hashes = json_object();
    vector_each (each, &set->list)
        json_object_set_new(hashes, each->path, json_string(each->data->hash));
    char *text = json_dumps(hashes, JSON_COMPACT);
    buffer_append_text(out, text);
    free(text);
    json_decref(hashes);
}

void assets_write_changes(const asset_set *previous, const asset_set *next, buffer *out)
{
    size_t kept = 0;
    size_t changed = 0;
    vector_each (each, &next->list) {
        const asset *old = assets_find(previous, each->path);
        kept += old != NULL;
        changed += old && strcmp(old->data->hash, each->data->hash) != 0;
    }
    const size_t counts[] = {next->list.count - kept, changed, previous->list.count - kept};
    const char *const verbs[] = {"added", "changed", "removed"};
    size_t said = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i])
            buffer_printf(out, "%s %zu %s", said++ ? "," : "assets:", counts[i], verbs[i]);
    buffer_append_text(out, said ? "\n" : "");
}

void assets_hash_version(const asset_set *set, const content *c, char out[HASH_TEXT_BYTES])
{
    content_hash_text(c, out);
    if (!set->list.count)
        return;
    buffer both = {0};
    buffer_append_text(&both, out);
    assets_write_hashes(set, &both);
    hash_to_text(both.data, both.size, out);
    buffer_free(&both);
}
