#include "clients/cli/backup/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_FORMAT "tickstone-%Y-%m-%dT%H%M%SZ.backup"

enum {
    NAME_BYTES = 64,
    /* A draft that is still being written has changed more lately than this. */
    DRAFT_STALE_S = 24 * 60 * 60
};

/* What follows a backup's name in `name`, or NULL if it begins with none. */
static const char *read_name(const char *name, time_t *began)
{
    struct tm parts = {0};
    const char *rest = strptime(name, NAME_FORMAT, &parts);
    *began = timegm(&parts);
    return rest;
}

const char *backup_folder_next_path(const char *folder, region *memory)
{
    time_t now = time(NULL);
    struct tm parts;
    char name[NAME_BYTES];
    strftime(name, sizeof name, NAME_FORMAT, gmtime_r(&now, &parts));
    return region_printf(memory, "%s/%s", folder, name);
}

time_t backup_folder_newest(const char *folder)
{
    time_t newest = 0, began;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *rest = read_name(entry->d_name, &began);
        if (rest && !*rest && began <= time(NULL))
            newest = GREATER(newest, began);
    }
    if (listing)
        closedir(listing);
    return newest;
}

static bool is_stale_draft(const char *path, const char *rest)
{
    struct stat status;
    return strlen(rest) == strlen(BACKUP_DRAFT_SUFFIX) &&
           strncmp(rest, BACKUP_DRAFT_SUFFIX, strcspn(BACKUP_DRAFT_SUFFIX, "X")) == 0 &&
           stat(path, &status) == 0 && status.st_mtime < time(NULL) - DRAFT_STALE_S;
}

bool backup_folder_prune(const char *folder, const char *newest, int64_t keep, region *memory, problem *why)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return problem_set(why, "cannot list %s: %s", folder, strerror(errno));
    bool is_pruned = true;
    while (count-- > 0) {
        const char *path = region_printf(memory, "%s/%s", folder, entries[count]->d_name);
        time_t began;
        const char *rest = read_name(entries[count]->d_name, &began);
        bool goes = rest && (*rest ? is_stale_draft(path, rest) : strcmp(path, newest) != 0 && --keep <= 0);
        if (goes && unlink(path) != 0)
            is_pruned = problem_set(why, "cannot remove %s: %s", path, strerror(errno));
        free(entries[count]);
    }
    free(entries);
    return is_pruned;
}
