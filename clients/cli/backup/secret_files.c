#include "clients/cli/backup/secret_files.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FILES_MAX = 64,
    FILE_MAX_BYTES = 4096,
    NAME_MAX_BYTES = 100
};

#define STAGED ".restored"
#define REPLACED ".replaced"

/* With no dot, which leaves out staged and replaced files, and the links of a Kubernetes volume. */
static bool is_secret_name(const char *name)
{
    return *name && strlen(name) <= NAME_MAX_BYTES &&
           !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_")];
}

static const char *path_of(char out[PATH_MAX], const char *folder, const char *name, const char *suffix)
{
    snprintf(out, PATH_MAX, "%s/%s%s", folder, name, suffix);
    return out;
}

/* A new string, or NULL. */
static json_t *read_as_hexadecimal(const char *path, problem *why)
{
    buffer contents = {0};
    char text[2 * FILE_MAX_BYTES + 1];
    bool was_read = file_read(path, FILE_MAX_BYTES, &contents, why);
    if (was_read)
        sodium_bin2hex(text, sizeof text, contents.data, contents.size);
    buffer_free(&contents);
    return was_read ? json_string(text) : NULL;
}

json_t *secret_files_read(const char *folder, problem *why)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        problem_set(why, "cannot read the secrets in %s: %s", folder, strerror(errno));
        return NULL;
    }
    json_t *files = json_object();
    bool is_whole = true;
    for (const struct dirent *entry; is_whole && (entry = readdir(listing));) {
        char path[PATH_MAX];
        struct stat status;
        if (is_secret_name(entry->d_name) && stat(path_of(path, folder, entry->d_name, ""), &status) == 0 &&
            S_ISREG(status.st_mode))
            is_whole = json_object_set_new(files, entry->d_name, read_as_hexadecimal(path, why)) == 0;
    }
    closedir(listing);
    problem fault;
    if (is_whole && (secret_files_check(files, &fault) || problem_set(why, "%s %s", folder, fault.text)))
        return files;
    json_decref(files);
    return NULL;
}

static bool decode(const json_t *value, uint8_t out[FILE_MAX_BYTES], size_t *size)
{
    return json_is_string(value) && sodium_hex2bin(out, FILE_MAX_BYTES, json_string_value(value),
                                                   json_string_length(value), NULL, size, NULL) == 0;
}

bool secret_files_check(const json_t *files, problem *why)
{
    if (!json_object_get(files, SECRET_FILE_NEEDED))
        return problem_set(why, "lacks the secret " SECRET_FILE_NEEDED);
    if (json_object_size(files) > FILES_MAX)
        return problem_set(why, "has more than %d secrets", FILES_MAX);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)files, name, value) {
        uint8_t bytes[FILE_MAX_BYTES];
        size_t size;
        if (!is_secret_name(name) || !decode(value, bytes, &size))
            return problem_set(why, "has a secret with a wrong name or value");
    }
    return true;
}

bool secret_files_stage(const json_t *files, const char *folder, problem *why)
{
    if (!file_make_folders(folder, 0700, why))
        return false;
    secret_files_unstage(files, folder);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)files, name, value) {
        char path[PATH_MAX];
        json_t *present = read_as_hexadecimal(path_of(path, folder, name, ""), NULL);
        bool is_there = json_equal(present, value);
        json_decref(present);
        uint8_t bytes[FILE_MAX_BYTES];
        size_t size;
        if (!is_there && decode(value, bytes, &size) &&
            !file_replace(path_of(path, folder, name, STAGED), bytes, size, 0600, why))
            return false;
    }
    return true;
}

/* One that is free, since the secret which an earlier restore set aside may have no other copy. */
static const char *replaced_path(char out[PATH_MAX], const char *folder, const char *name)
{
    path_of(out, folder, name, REPLACED);
    for (unsigned number = 2; access(out, F_OK) == 0; number++)
        snprintf(out, PATH_MAX, "%s/%s" REPLACED "-%u", folder, name, number);
    return out;
}

bool secret_files_install(const json_t *files, const char *folder, problem *why)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)files, name, value) {
        char path[PATH_MAX], staged[PATH_MAX], replaced[PATH_MAX];
        if (access(path_of(staged, folder, name, STAGED), F_OK) != 0)
            continue;
        if ((rename(path_of(path, folder, name, ""), replaced_path(replaced, folder, name)) != 0 &&
             errno != ENOENT) ||
            rename(staged, path) != 0)
            return problem_set(why, "cannot rename %s to %s: %s", staged, path, strerror(errno));
    }
    return true;
}

void secret_files_unstage(const json_t *files, const char *folder)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)files, name, value) {
        char path[PATH_MAX];
        unlink(path_of(path, folder, name, STAGED));
    }
}
