#include "content/files.h"

#include "base/file.h"
#include "base/share.h"
#include "base/text.h"
#include "content/document.h"
#include "content/format/field.h"
#include "content/tiled/tiled.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct {
    content_files *files;
    uint32_t layer;
    const char *folder;
    json_t *tried; /* a set of the paths that Tiled maps have named */
    region memory;
} folder_walk;

static bool is_full(const content_usage *usage)
{
    return usage->files > CONTENT_MAX_FILES || usage->bytes > CONTENT_MAX_BYTES;
}

bool content_file_is_later(const char *path)
{
    const file_kind *kind = file_kind_of(path);
    document_format format;
    if (!kind)
        return *path != '\0';
    return kind->later || (strchr(file_name_of(path), '.') && !document_format_of(path, &format));
}

static content_usage *usage_for(content_files *files, const char *path)
{
    return content_file_is_later(path) ? &files->later_usage : &files->usage;
}

/* A file's name may be any bytes, but messages and JSON need UTF-8. */
static const char *copy_valid(region *memory, const char *text)
{
    size_t capacity = strlen(text) + 1;
    char *copy = region_new(memory, capacity, 1);
    text_copy(copy, capacity, text);
    return copy;
}

void content_files_add(content_files *files, content_file file)
{
    content_usage *usage = usage_for(files, file.path);
    if (is_full(usage))
        return;
    content_file *copy = vector_push(&files->list);
    usage->files++;
    usage->bytes += file.size;
    *copy = (content_file){.layer = file.layer,
                           .folder = copy_valid(&files->memory, file.folder),
                           .path = copy_valid(&files->memory, file.path),
                           .lenient = file.lenient};
    if (is_full(usage)) {
        copy->failure = region_printf(&files->memory, "content may have at most %d files and %d bytes in all",
                                      CONTENT_MAX_FILES, CONTENT_MAX_BYTES);
    } else if (file.failure) {
        copy->failure = region_copy_text(&files->memory, file.failure);
    } else if (file.size) {
        copy->bytes = region_copy(&files->memory, file.bytes, file.size);
        copy->size = file.size;
    }
}

static void add(folder_walk *walk, const char *path, const buffer *bytes, const char *failure)
{
    content_files_add(walk->files, (content_file){walk->layer, walk->folder, path, bytes ? bytes->data : NULL,
                                                  bytes ? bytes->size : 0, failure, walk->files->lenient});
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && entry->d_name[0] != '_';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    int order = strcasecmp((*a)->d_name, (*b)->d_name);
    return order ? order : strcmp((*a)->d_name, (*b)->d_name);
}

static void read_folder(folder_walk *walk, const char *path, int depth);

/* A map may name any file on the disk, and only Tiled's own may be taken. Why one is missing is told when the
 * map is loaded. */
static void read_for_map(void *context, const char *path)
{
    folder_walk *walk = context;
    if (json_object_get(walk->tried, path) || json_object_size(walk->tried) > CONTENT_MAX_FILES)
        return;
    json_object_set_new_nocheck(walk->tried, path, json_true());
    const char *full = *path == '/' ? path : region_printf(&walk->memory, "%s/%s", walk->folder, path);
    struct stat status;
    buffer bytes = {0};
    problem why;
    if (stat(full, &status) == 0 && S_ISREG(status.st_mode) && !is_full(usage_for(walk->files, path)) &&
        file_read(full, DOCUMENT_MAX_BYTES, &bytes, &why) &&
        tiled_is_tileset_or_template((tiled_file){path, bytes.data, bytes.size}))
        add(walk, path, &bytes, NULL);
    buffer_free(&bytes);
}

static void read_file(folder_walk *walk, const char *path)
{
    buffer bytes = {0};
    problem why;
    bool read = file_read(region_printf(&walk->memory, "%s/%s", walk->folder, path), DOCUMENT_MAX_BYTES,
                          &bytes, &why);
    add(walk, path, read ? &bytes : NULL, read ? NULL : why.text);
    tiled_file map = {path, bytes.data, bytes.size};
    if (read && file_is_in_maps(path) && tiled_is_map(map))
        tiled_list_files(map, read_for_map, walk);
    buffer_free(&bytes);
}

/* Nobody expects the game to read these, or only when a Tiled map names them. */
static bool is_companion(const char *path)
{
    static const char *const PATTERNS[] = {"*.md",      "readme*", "licen[cs]e*", "copying*",
                                           "makefile",  "*~",      "*.ts[xj]",    "*.t[xj]",
                                           "*.tiled-*", "*.png",   "*.jpg",       "*.jpeg"};
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++)
        if (fnmatch(PATTERNS[i], file_name_of(path), FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static void read_path(folder_walk *walk, const char *path, int depth)
{
    struct stat status;
    bool exists = stat(region_printf(&walk->memory, "%s/%s", walk->folder, path), &status) == 0;
    bool is_folder = exists && S_ISDIR(status.st_mode);
    document_format format;
    bool is_drawn = file_is_in_maps(path) && tiled_is_map((tiled_file){.path = path});
    if (!is_folder && !is_drawn && !document_format_of(path, &format)) {
        if (!is_companion(path))
            add(walk, path, NULL, NULL);
    } else if (!file_kind_of(path)) {
        add(walk, is_folder ? region_printf(&walk->memory, "%s/", path) : path, NULL, NULL);
    } else if (is_folder && depth >= CONTENT_FOLDER_MAX_DEPTH) {
        add(walk, path, NULL,
            region_printf(&walk->memory, "more than %d folders deep", CONTENT_FOLDER_MAX_DEPTH));
    } else if (is_folder) {
        read_folder(walk, path, depth + 1);
    } else if (exists && !S_ISREG(status.st_mode)) {
        add(walk, path, NULL, "not a regular file");
    } else {
        read_file(walk, path);
    }
}

static void read_folder(folder_walk *walk, const char *path, int depth)
{
    struct dirent **names;
    int count =
        scandir(region_printf(&walk->memory, "%s/%s", walk->folder, path), &names, is_visible, by_name);
    if (count < 0) {
        add(walk, path, NULL, region_printf(&walk->memory, "cannot read the folder: %s", strerror(errno)));
        return;
    }
    for (int i = 0; i < count; i++) {
        const char *below = region_printf(&walk->memory, "%s%s%s", path, *path ? "/" : "", names[i]->d_name);
        if (!is_full(usage_for(walk->files, below)))
            read_path(walk, below, depth);
        free(names[i]);
    }
    free((void *)names);
}

uint32_t content_files_next_layer(const content_files *files)
{
    return files->list.count ? files->list.items[files->list.count - 1].layer + 1 : 0;
}

void content_files_read(content_files *files, const char *folder)
{
    folder_walk walk = {.files = files, .layer = content_files_next_layer(files), .tried = json_object()};
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    walk.folder = region_copy(&walk.memory, folder, length);
    uint32_t before = files->list.count;
    if (length)
        read_folder(&walk, "", 0);
    if (files->list.count == before)
        add(&walk, "", NULL, length ? NULL : "a folder's name is empty");
    json_decref(walk.tried);
    region_free(&walk.memory);
}

void content_files_read_base(content_files *files, const char *folder)
{
    folder_walk walk = {.files = files, .layer = content_files_next_layer(files), .folder = folder};
    content_files_read(files, folder);
    read_file(&walk, FIRST_RELEASE_FILE);
    region_free(&walk.memory);
}

void content_files_read_shipped(content_files *files)
{
    char folder[PATH_MAX];
    problem why;
    if (share_find("content", folder, &why))
        content_files_read_base(files, folder);
    else
        content_files_add(files, (content_file){.folder = "", .path = "", .failure = why.text});
}

void content_files_free(content_files *files)
{
    vector_free(&files->list);
    region_free(&files->memory);
    *files = (content_files){0};
}
