/* Reads the folder `models`. Files of other kinds, such as an artist's sources, are passed over in silence.
 */
#include "content/assets/set.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

enum {
    /* Links can make a small folder endless. */
    NAMES_MAX = 100000
};

typedef struct {
    asset_set *set;
    content_report *report;
    const char *folder;
    uint32_t names;
    region memory;
} asset_walk;

/* As for the other files of content. */
static int is_visible(const struct dirent *entry)
{
    return !strchr("._", entry->d_name[0]);
}

/* The order decides which files are beyond a limit, so it must not depend on the locale. */
static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool read_asset(asset_walk *walk, const char *full, const char *path, problem *why)
{
    struct stat status;
    if (stat(full, &status) != 0)
        return problem_set(why, "cannot read it: %s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return problem_set(why, "not a regular file");
    buffer bytes = {0};
    bool is_read = assets_have_room(walk->set, path, (uint64_t)status.st_size, why) &&
                   file_read(full, ASSET_MAX_BYTES, &bytes, why);
    if (is_read) {
        asset_data *data = asset_data_copy(bytes.data, bytes.size);
        assets_offer(walk->set, walk->folder, path, data, walk->report);
        asset_data_release(data);
    }
    buffer_free(&bytes);
    return is_read;
}

static void read_path(asset_walk *walk, const char *path, int depth);

static bool read_names(asset_walk *walk, const char *full, const char *path, int depth, problem *why)
{
    if (depth > ASSET_FOLDER_MAX_DEPTH)
        return problem_set(why, "more than %d folders deep", ASSET_FOLDER_MAX_DEPTH);
    struct dirent **names;
    int count = scandir(full, &names, is_visible, by_bytes);
    if (count < 0)
        return problem_set(why, "cannot read the folder: %s", strerror(errno));
    for (int i = 0; i < count; i++) {
        if (++walk->names <= NAMES_MAX)
            read_path(walk, region_printf(&walk->memory, "%s%s%s", path, *path ? "/" : "", names[i]->d_name),
                      depth + 1);
        free(names[i]);
    }
    free((void *)names);
    return depth > 0 || walk->names <= NAMES_MAX ||
           problem_set(why, "all after its first %d files and folders", NAMES_MAX);
}

static void read_path(asset_walk *walk, const char *path, int depth)
{
    const char *full = region_printf(&walk->memory, "%s/" ASSET_FOLDER "/%s", walk->folder, path);
    struct stat status;
    problem why;
    bool is_folder = stat(full, &status) == 0 && S_ISDIR(status.st_mode);
    if (is_folder ? !read_names(walk, full, path, depth, &why)
                  : asset_media_type(path) && !read_asset(walk, full, path, &why))
        assets_note_skipped(walk->report, walk->folder, path, why.text);
}

void assets_read(asset_set *set, const char *folder, content_report *report)
{
    asset_walk walk = {.set = set, .report = report};
    char *trimmed = region_copy_text(&walk.memory, folder);
    for (char *end = trimmed + strlen(trimmed); end > trimmed + 1 && end[-1] == '/';)
        *--end = '\0';
    walk.folder = trimmed;
    if (*folder)
        read_path(&walk, "", 0);
    region_free(&walk.memory);
}
