#include "base/share.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From the programs' folder: an installed prefix, build/bin, and build/sanitize/bin. */
static const char *const PLACES[] = {"../share/tickstone", "../..", "../../.."};

bool share_program_folder(char out[PATH_MAX], problem *why)
{
    ssize_t length = readlink("/proc/self/exe", out, PATH_MAX - 1);
    if (length <= 0)
        return problem_set(why, "cannot tell where this program is: %s", strerror(errno));
    out[length] = '\0';
    *strrchr(out, '/') = '\0';
    return true;
}

static bool resolve(const char *folder, const char *place, const char *name, char out[PATH_MAX])
{
    char path[PATH_MAX];
    return snprintf(path, sizeof(path), "%s/%s/%s", folder, place, name) < PATH_MAX && realpath(path, out);
}

bool share_find(const char *name, char out[PATH_MAX], problem *why)
{
    const char *chosen = getenv("TICKSTONE_SHARE_DIR");
    if (chosen && *chosen)
        return resolve(chosen, ".", name, out) ||
               problem_set(why, "TICKSTONE_SHARE_DIR is %s, which has no \"%s\"", chosen, name);
    char folder[PATH_MAX];
    if (!share_program_folder(folder, why))
        return false;
    /* VERSION marks the root, so that a stranger's folder of the same name is not taken for ours. */
    for (size_t i = 0; i < COUNT_OF(PLACES); i++)
        if (resolve(folder, PLACES[i], "VERSION", out) && resolve(folder, PLACES[i], name, out))
            return true;
    return problem_set(
        why, "cannot find \"%s\" in %s/%s; install it with `make install`, or set TICKSTONE_SHARE_DIR", name,
        folder, PLACES[0]);
}
