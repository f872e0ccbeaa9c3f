#include "clients/cli/backup/archive.h"

#include "base/buffer.h"
#include "service/message_json.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT_NAME "tickstone backup "
static const char FIRST_LINE[] = FORMAT_NAME "1\n";

enum {
    STEP_BYTES = 1 << 16,
    DIGEST_BYTES = crypto_hash_sha256_BYTES
};

/* Reads up to `limit` bytes, adds them to `hash` and writes them to `out`. Either of those may be NULL. */
static uint64_t hash_and_copy(FILE *in, uint64_t limit, crypto_hash_sha256_state *hash, FILE *out)
{
    uint8_t step[STEP_BYTES];
    uint64_t total = 0;
    for (size_t got; (got = fread(step, 1, LESSER(sizeof step, limit - total), in)) > 0; total += got) {
        if (hash)
            crypto_hash_sha256_update(hash, step, got);
        if (out && fwrite(step, 1, got, out) != got)
            break;
    }
    return total;
}

static void finish_hash(crypto_hash_sha256_state *hash, uint8_t digest[DIGEST_BYTES],
                        archive_summary *summary)
{
    crypto_hash_sha256_final(hash, digest);
    sodium_bin2hex(summary->digest, sizeof summary->digest, digest, DIGEST_BYTES);
}

bool archive_write(FILE *out, const json_t *header, FILE *dump, archive_dump_check *check, void *context,
                   archive_summary *summary, problem *why)
{
    buffer start = {0};
    buffer_append_text(&start, FIRST_LINE);
    json_append_value(&start, header);
    buffer_append_text(&start, "\n");
    crypto_hash_sha256_state hash;
    crypto_hash_sha256_init(&hash);
    crypto_hash_sha256_update(&hash, start.data, start.size);
    summary->bytes = fwrite(start.data, 1, start.size, out) + DIGEST_BYTES;
    buffer_free(&start);
    summary->bytes += hash_and_copy(dump, UINT64_MAX, &hash, out);
    if (ferror(out) || ferror(dump))
        return problem_set(why, "cannot write the backup: %s", strerror(errno));
    if (!check(context, why))
        return false;
    uint8_t digest[DIGEST_BYTES];
    finish_hash(&hash, digest, summary);
    return (fwrite(digest, sizeof digest, 1, out) == 1 && fflush(out) == 0) ||
           problem_set(why, "cannot write the backup: %s", strerror(errno));
}

/* All of it must be checked before any is used, and a pipe can be read only once. */
static FILE *spool(FILE *in, problem *why)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tickstone-XXXXXX", folder && *folder ? folder : P_tmpdir);
    int descriptor = mkostemp(path, O_CLOEXEC);
    FILE *copy = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+b") : NULL;
    if (copy) {
        hash_and_copy(in, UINT64_MAX, NULL, copy);
        if (!ferror(in) && !ferror(copy) && fseeko(copy, 0, SEEK_SET) == 0)
            return copy;
    }
    problem_set(why, "cannot copy the backup to %s: %s; TMPDIR names another folder", path, strerror(errno));
    if (copy)
        fclose(copy);
    return NULL;
}

static FILE *open_seekable(const char *path, problem *why)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0) {
        problem_set(why, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    if (file != stdin && S_ISREG(status.st_mode))
        return file;
    FILE *copy = NULL;
    if (S_ISDIR(status.st_mode) || isatty(fileno(file)))
        problem_set(why, "%s is a %s; give a backup file", path,
                    S_ISDIR(status.st_mode) ? "folder" : "terminal");
    else
        copy = spool(file, why);
    if (file != stdin)
        fclose(file);
    return copy;
}

static bool check_format(FILE *file, const char *path, problem *why)
{
    char line[sizeof FIRST_LINE] = "";
    size_t got = fread(line, 1, sizeof line - 1, file);
    if (got == 0)
        return problem_set(why, "%s is empty", path);
    if (memcmp(line, FIRST_LINE, got) == 0)
        return true;
    if (strncmp(line, FORMAT_NAME, strlen(FORMAT_NAME)) == 0)
        return problem_set(why, "%s is damaged, or has a later release's format", path);
    return problem_set(why, "%s is damaged, or was not made by `tickstone backup`%s", path,
                       strncmp(line, "PGDMP", 5) == 0 ? "; load a dump with pg_restore" : "");
}

static bool check_digest(archive *a, const char *path, problem *why)
{
    fseeko(a->file, 0, SEEK_END);
    a->summary.bytes = (uint64_t)ftello(a->file);
    fseeko(a->file, 0, SEEK_SET);
    crypto_hash_sha256_state hash;
    crypto_hash_sha256_init(&hash);
    hash_and_copy(a->file, a->summary.bytes - LESSER(a->summary.bytes, DIGEST_BYTES), &hash, NULL);
    uint8_t stated[DIGEST_BYTES], found[DIGEST_BYTES];
    finish_hash(&hash, found, &a->summary);
    if (fread(stated, sizeof stated, 1, a->file) == 1 && memcmp(stated, found, sizeof found) == 0)
        return true;
    if (ferror(a->file))
        return problem_set(why, "cannot read %s: %s", path, strerror(errno));
    return problem_set(why, "%s is cut off or damaged: its checksum does not match", path);
}

static bool read_header(archive *a, const char *path, problem *why)
{
    char *line = memory_new(ARCHIVE_HEADER_MAX_BYTES, 1);
    fseeko(a->file, (off_t)strlen(FIRST_LINE), SEEK_SET);
    if (fgets(line, ARCHIVE_HEADER_MAX_BYTES, a->file))
        a->header = json_loads(line, 0, NULL);
    free(line);
    /* The stream has read ahead of its own position. */
    return (json_is_object(a->header) && lseek(fileno(a->file), ftello(a->file), SEEK_SET) >= 0) ||
           problem_set(why, "%s is damaged: its second line is no JSON object", path);
}

bool archive_open(const char *path, archive *out, problem *why)
{
    *out = (archive){.file = open_seekable(path, why)};
    const char *name = strcmp(path, "-") == 0 ? "the input" : path;
    return out->file && check_format(out->file, name, why) && check_digest(out, name, why) &&
           read_header(out, name, why);
}

void archive_close(archive *a)
{
    if (a->file)
        fclose(a->file);
    json_decref(a->header);
}
