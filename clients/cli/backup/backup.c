/* tickstone backup: the database and the secrets in one file, once or on a schedule. */
#include "clients/cli/backup/folder.h"
#include "clients/cli/backup/link.h"
#include "clients/cli/backup/secret_files.h"
#include "clients/cli/stack.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MINUTE_S = 60,
    RETRY_S = 60
};

typedef struct {
    storage_options storage;
    int64_t keep, every_minutes;
} options;

static const setting SETTINGS[] = {
    STORAGE_SETTINGS(options),
    SETTING_INTEGER(options, keep, "keep", "0", 0, 100000,
                    "For a folder: how many backups to leave in it; 0 for all"),
    SETTING_INTEGER(options, every_minutes, "every-minutes", "0", 0, 527040,
                    "For a folder: go on making backups, this far apart"),
};

/* The file that is being written, for the signal handler; "" if there is none. */
static char draft[PATH_MAX];

static void on_stop_signal(int signal_number)
{
    unlink(draft);
    _exit(128 + signal_number);
}

/* With the stack down, `lock` gets the data folder's lock, so that `up` cannot start a second server. */
static bool find_database(database_link *l, int *lock, problem *why)
{
    const storage_options *o = l->options;
    if (o->database_url)
        return link_connect(l, o->database_url, why);
    json_t *record = stack_read_record(o->data_dir);
    const char *url = json_string_value(json_object_get(record, "databaseUrl"));
    bool is_found;
    if (url)
        is_found = link_connect(l, url, why);
    else if (record || access(region_printf(l->memory, "%s/postgres", o->data_dir), F_OK) != 0)
        is_found =
            problem_set(why, "%s has no database of its own%s; give --data-dir, or TICKSTONE_DATABASE_URL",
                        o->data_dir, record ? " in use" : "");
    else
        is_found = (*lock = stack_claim(o->data_dir, why)) >= 0 && link_start_cluster(l, o->data_dir, why);
    json_decref(record);
    return is_found;
}

/* A new object, or NULL. */
static json_t *make_header(database_link *l, problem *why)
{
    const char *now = link_ask(l, "SELECT rfc3339(now())", NULL, why);
    if (!now) {
        problem_set(why, "no Tickstone world was found, since %s", why->text);
        return NULL;
    }
    json_t *secrets = secret_files_read(storage_secrets_folder(l->options, l->memory), why);
    return secrets ? json_pack("{ss ss so}", "release", TICKSTONE_VERSION, "at", now, "secrets", secrets)
                   : NULL;
}

static bool dump_is_whole(void *context, problem *why)
{
    return link_await_program(context, "pg_dump", why);
}

/* pg_dump reads one snapshot, so the file holds a whole tick of each world. It takes no lock that a commit
 * needs. */
static bool write_stream(database_link *l, const json_t *header, FILE *out, archive_summary *summary,
                         problem *why)
{
    static const char *const PG_DUMP[] = {"pg_dump", "--format=custom", "--compress=1", NULL};
    int ends[2];
    FILE *dump = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "rb") : NULL;
    if (!dump)
        return problem_set(why, "cannot start pg_dump: %s", strerror(errno));
    bool has_started = link_start_program(l, PG_DUMP, 0, ends[1], why);
    close(ends[1]);
    bool is_written = has_started && archive_write(out, header, dump, dump_is_whole, l, summary, why);
    fclose(dump);
    return is_written;
}

static bool sync_folder_of(const char *path, region *memory)
{
    int folder = open(dirname(region_copy_text(memory, path)), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool is_synced = folder >= 0 && fsync(folder) == 0;
    if (folder >= 0)
        close(folder);
    return is_synced;
}

/* Under another name until it is whole and on the disk, so that a failure leaves an earlier file as it was.
 */
static bool write_file(database_link *l, const json_t *header, const char *path, archive_summary *summary,
                       problem *why)
{
    snprintf(draft, sizeof draft, "%s" BACKUP_DRAFT_SUFFIX, path);
    int descriptor = mkostemp(draft, O_CLOEXEC);
    FILE *out = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (!out)
        return problem_set(
            why, "cannot write %s: %s%s", path, strerror(errno),
            errno == EROFS ? "; under compose, run `docker compose run --rm -T cli backup - > FILE`" : "");
    bool is_written =
        write_stream(l, header, out, summary, why) &&
        ((fsync(descriptor) == 0 && rename(draft, path) == 0 && sync_folder_of(path, l->memory)) ||
         problem_set(why, "cannot write %s: %s", path, strerror(errno)));
    fclose(out);
    unlink(draft);
    draft[0] = '\0';
    return is_written;
}

static bool back_up(const storage_options *o, const char *path, region *memory, problem *why)
{
    database_link l = {.options = o, .memory = memory};
    int lock = -1;
    json_t *header = find_database(&l, &lock, why) ? make_header(&l, why) : NULL;
    archive_summary summary = {0};
    bool is_made = header && (strcmp(path, "-") == 0 ? write_stream(&l, header, stdout, &summary, why)
                                                     : write_file(&l, header, path, &summary, why));
    problem unaudited;
    /* A standby can be backed up, and can record nothing. */
    if (header && !link_audit(&l, "OPERATOR_BACKUP", path, &summary, is_made ? NULL : why->text, &unaudited))
        cli_fail("no audit event was recorded: %s", unaudited.text);
    if (is_made)
        fprintf(stderr, "Backed up %.1f MB to %s. It holds the secrets, so keep it private.\n",
                (double)summary.bytes / 1e6, strcmp(path, "-") == 0 ? "the output" : path);
    json_decref(header);
    link_close(&l);
    if (lock >= 0)
        close(lock);
    return is_made;
}

/* Old backups go only once a new one is whole. */
static bool back_up_into(const options *o, const char *folder, problem *why)
{
    region memory = {0};
    const char *path = backup_folder_next_path(folder, &memory);
    bool is_done = back_up(&o->storage, path, &memory, why) &&
                   backup_folder_prune(folder, path, o->keep ? o->keep : INT64_MAX, &memory, why);
    region_free(&memory);
    return is_done;
}

/* The folder says when the next is due, so a restart neither skips a backup nor crowds the older ones out. */
static _Noreturn void follow_schedule(const options *o, const char *folder)
{
    for (;;) {
        time_t wait_s = backup_folder_newest(folder) + o->every_minutes * MINUTE_S - time(NULL);
        problem why;
        if (wait_s > 0) {
            sleep((unsigned)LESSER(wait_s, MINUTE_S));
        } else if (!back_up_into(o, folder, &why)) {
            cli_fail("%s", why.text);
            sleep(RETRY_S);
        }
    }
}

static int run(const cli_call *call)
{
    const options *o = call->options;
    const char *path = call->arguments[0];
    bool is_output = strcmp(path, "-") == 0;
    struct stat status;
    bool exists = !is_output && stat(path, &status) == 0, is_folder = exists && S_ISDIR(status.st_mode);
    if (!is_folder && (o->keep || o->every_minutes))
        return cli_wrong_usage("--keep and --every-minutes need a folder, and %s is not one", path);
    if (exists && !is_folder && !S_ISREG(status.st_mode))
        return cli_wrong_usage("%s is neither a file nor a folder; - stands for the output", path);
    if (is_output && isatty(STDOUT_FILENO))
        return cli_wrong_usage(
            "the output is a terminal; redirect it, and give `docker compose run` the flag -T");
    /* The shell has made it by its umask, which as a rule lets every user read the secrets. */
    if (is_output && fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode) &&
        fchmod(STDOUT_FILENO, status.st_mode & S_IRWXU) != 0)
        cli_fail("warning: the output file cannot be made private: %s", strerror(errno));
    signal(SIGINT, on_stop_signal);
    signal(SIGTERM, on_stop_signal);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (o->every_minutes)
        follow_schedule(o, path);
    problem why;
    bool is_done = is_folder ? back_up_into(o, path, &why) : back_up(&o->storage, path, call->memory, &why);
    return is_done ? EXIT_SUCCESS : cli_fail("%s", why.text);
}

CLI_COMMAND(
    backup, .name = "backup", .usage = "FILE", .summary = "Write the database and the secrets to one file",
    .details = "It works during play, and with the stack down. FILE may be - for the output, or a folder,\n"
               "which gets a file named by the time.",
    .least_arguments = 1, .most_arguments = 1, CLI_SETTINGS(options, SETTINGS), .run = run);
