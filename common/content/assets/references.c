/* Finds the files that content names, and notes each that cannot be drawn, once. */
#include "content/assets.h"

#include "content/loader/loader.h"

#include <strings.h>

/* The fields that name a file, and the start of its media type. A clip is a file only if it ends like one. */
static const char *const FILE_FIELDS[][2] = {{"modelPath", "model"},
                                             {"equippedModelPath", "model"},
                                             {"heldWeaponModel", "model"},
                                             {"iconPath", "image"}};
static const char CLIPS[] = "clips";

typedef struct {
    const asset_set *set;
    const content_files *shipped;
    content_report *report;
    json_t *noted; /* by reference */
    const char *entry;
    region memory;
} reference_walk;

static const char *without_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

static const char *describe_missing(reference_walk *walk, const char *path)
{
    if (strstr(path, "://") || strncmp(path, "//", 2) == 0)
        return region_printf(&walk->memory, "pages load nothing from another host, as \"%s\" is", path);
    if (!asset_media_type(path))
        return region_printf(&walk->memory, "\"%s\" is not a .glb, .vrm, .gltf, .png, .jpg or .webp file",
                             path);
    vector_each (each, &walk->set->list)
        if (strcasecmp(each->path, path) == 0)
            return region_printf(&walk->memory, "\"%s\" is spelt \"%s\"", path, each->path);
    return region_printf(&walk->memory, "there is no usable file " ASSET_FOLDER "/%s", path);
}

static bool is_shipped(reference_walk *walk, const char *reference)
{
    const char *quoted = region_printf(&walk->memory, "\"%s\"", reference);
    vector_each (file, &walk->shipped->list)
        if (file->size && memmem(file->bytes, file->size, quoted, strlen(quoted)))
            return true;
    return false;
}

/* `wanted` is the start of a media type. */
static void check_reference(reference_walk *walk, const char *name, const char *reference, const char *wanted)
{
    const char *path = without_prefix(reference, "asset://");
    /* `tickstone bounds` and Hyperscape's manifests put the folder's own name first. */
    if (!assets_find(walk->set, path))
        path = without_prefix(path, ASSET_FOLDER "/");
    const asset *found = assets_find(walk->set, path);
    if (!*path || json_object_get(walk->noted, path) ||
        (found && strncmp(asset_media_type(path), wanted, strlen(wanted)) == 0))
        return;
    json_object_set_new(walk->noted, path, json_true());
    if (walk->report->notes > REPORT_FINDINGS_MAX ||
        (strstr(reference, "://") && is_shipped(walk, reference)))
        return;
    const char *cause =
        found ? region_printf(&walk->memory, "\"%s\" is no %s", path, wanted) : describe_missing(walk, path);
    const char *message = region_printf(&walk->memory, "%s; the built-in look is used", cause);
    content_report_add(walk->report,
                       (content_finding){.entry = walk->entry, .field = name, .message = message});
}

static const char *file_wanted_by(const field *f)
{
    for (size_t i = 0; f->name && i < COUNT_OF(FILE_FIELDS); i++)
        if (strcmp(f->name, FILE_FIELDS[i][0]) == 0)
            return FILE_FIELDS[i][1];
    return NULL;
}

static void check_group(reference_walk *walk, const field *group, const json_t *value, const char *prefix)
{
    for (const field *f = group->fields; value && f && f->name; f++) {
        const json_t *member = json_object_get(value, f->name);
        const char *text = json_string_value(member);
        bool is_clip_file = text && group->name && strcmp(group->name, CLIPS) == 0 && asset_media_type(text);
        const char *wanted = is_clip_file ? "model" : file_wanted_by(f);
        if (!member || (!f->fields && !wanted))
            continue;
        const char *name = region_printf(&walk->memory, "%s%s%s", prefix, *prefix ? "." : "", f->name);
        if (f->fields)
            check_group(walk, f, member, name);
        else if (text)
            check_reference(walk, name, text, wanted);
    }
}

static bool can_name_assets(const field *f)
{
    for (const field *member = f->fields; member && member->name; member++)
        if (can_name_assets(member))
            return true;
    return file_wanted_by(f) != NULL;
}

void assets_note_missing(const asset_set *set, const content *c, const content_files *shipped,
                         content_report *report)
{
    reference_walk walk = {.set = set, .shipped = shipped, .report = report, .noted = json_object()};
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++) {
        const bundle_section *entries = &c->private_part->entries[which];
        size_t count = can_name_assets(&sections[which].entry) ? entries->count : 0;
        for (const bundle_entry *entry = entries->items; count; entry++, count--) {
            json_t *value = json_loadb(content_bundle(c, NULL) + entry->start, entry->size, 0, NULL);
            walk.entry = region_printf(&walk.memory, "%s %s", sections[which].noun, entry->id);
            check_group(&walk, &sections[which].entry, value, "");
            json_decref(value);
            region_reset(&walk.memory);
        }
    }
    json_decref(walk.noted);
    region_free(&walk.memory);
}
