#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_STEP_BYTES = 65536
};

bool file_read(const char *path, size_t limit_bytes, buffer *out, problem *why)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return problem_set(why, "cannot read %s: %s", path, strerror(errno));
    size_t total = 0;
    while (total <= limit_bytes && !feof(file) && !ferror(file)) {
        size_t got = fread(buffer_reserve(out, READ_STEP_BYTES), 1, READ_STEP_BYTES, file);
        out->size += got;
        total += got;
    }
    bool ok = true;
    if (ferror(file))
        ok = problem_set(why, "cannot read %s: %s", path, strerror(errno));
    else if (total > limit_bytes)
        ok = problem_set(why, "%s is over the limit of %zu bytes", path, limit_bytes);
    fclose(file);
    return ok;
}

bool file_read_value(const char *path, size_t limit_bytes, buffer *out, problem *why)
{
    static const char MARK[] = "\xEF\xBB\xBF";
    if (!file_read(path, limit_bytes, out, why))
        return false;
    if (strlen(buffer_text(out)) != out->size)
        return problem_set(why, "%s holds a zero byte; save it as UTF-8 text", path);
    if (strncmp(buffer_text(out), MARK, strlen(MARK)) == 0)
        buffer_consume(out, strlen(MARK));
    while (out->size > 0 && isspace(out->data[out->size - 1]))
        out->size--;
    return true;
}

static bool write_all(int descriptor, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)GREATER(written, 0);
    }
    return true;
}

bool file_replace(const char *path, const void *bytes, size_t size, unsigned mode, problem *why)
{
    buffer scratch = {0};
    buffer_printf(&scratch, "%s.XXXXXX", path);
    int descriptor = mkstemp((char *)scratch.data);
    bool ok = descriptor >= 0 && fchmod(descriptor, mode) == 0 && write_all(descriptor, bytes, size) &&
              fsync(descriptor) == 0 && rename(buffer_text(&scratch), path) == 0;
    if (!ok)
        problem_set(why, "cannot write %s: %s", path, strerror(errno));
    if (descriptor >= 0) {
        close(descriptor);
        if (!ok)
            unlink(buffer_text(&scratch));
    }
    buffer_free(&scratch);
    return ok;
}

bool file_make_folders(const char *path, unsigned mode, problem *why)
{
    char *partial = memory_copy_text(path);
    for (char *slash = strchr(partial, '/'); slash && slash[1]; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0755); /* a failure here shows in the last step */
        *slash = '/';
    }
    free(partial);
    struct stat status;
    if (mkdir(path, mode) == 0 || (errno == EEXIST && stat(path, &status) == 0 && S_ISDIR(status.st_mode)))
        return true;
    return problem_set(why, "cannot create the folder %s: %s", path, strerror(errno));
}
