/* tickstone restore: a backup into an empty data folder or database. The file and the target are checked
 * before anything is written, and a failure after that takes back what was. */
#include "base/file.h"
#include "clients/cli/backup/link.h"
#include "clients/cli/backup/secret_files.h"
#include "clients/cli/output.h"
#include "clients/cli/stack.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the data folder: holds the private cluster until it is whole. */
#define DRAFT_FOLDER "restoring"

typedef struct {
    storage_options storage;
} options;

static const setting SETTINGS[] = {STORAGE_SETTINGS(options)};

typedef struct {
    const char *path;
    archive archive;
    const char *release, *made_at; /* from the header, as is the next */
    json_t *secrets;
    const char *secrets_folder;
    bool has_staged_secrets;
    database_link link;
    const char *report;
} restoration;

static bool read_header(restoration *r, problem *why)
{
    problem fault;
    if (json_unpack(r->archive.header, "{ss ss so}", "release", &r->release, "at", &r->made_at, "secrets",
                    &r->secrets) != 0)
        return problem_set(why, "the backup's header is incomplete");
    if (strverscmp(r->release, TICKSTONE_VERSION) > 0)
        return problem_set(why, "the backup was made by release %s, and this is only " TICKSTONE_VERSION,
                           r->release);
    return secret_files_check(r->secrets, &fault) || problem_set(why, "the backup %s", fault.text);
}

/* What a restore that was killed leaves behind, and what a new file system has. */
static bool holds_no_data(const char *folder, const char *name, region *memory)
{
    static const char *const HARMLESS[] = {".", "..", "lost+found", STACK_LOCK_FILE, DRAFT_FOLDER};
    for (size_t i = 0; i < COUNT_OF(HARMLESS); i++)
        if (strcmp(name, HARMLESS[i]) == 0)
            return true;
    return strcmp(name, "secrets") == 0 &&
           access(region_printf(memory, "%s/secrets/" SECRET_FILE_NEEDED, folder), F_OK) != 0 &&
           errno == ENOENT;
}

static bool check_folder_is_empty(const char *folder, region *memory, problem *why)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT ||
               problem_set(why, "cannot use the data folder %s: %s", folder, strerror(errno));
    const struct dirent *entry;
    while ((entry = readdir(listing)) && holds_no_data(folder, entry->d_name, memory))
        ;
    if (entry)
        problem_set(why,
                    "the data folder %s is not empty: it holds %s. Move it aside, or give another --data-dir",
                    folder, entry->d_name);
    closedir(listing);
    return entry == NULL;
}

static bool check_database_is_empty(database_link *l, problem *why)
{
    static const char SQL[] =
        "SELECT schemaname || '.' || tablename FROM pg_tables"
        " WHERE schemaname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1 LIMIT 1";
    const char *found = link_ask(l, SQL, NULL, why);
    return found &&
           (!*found ||
            problem_set(why, "the database is not empty: it has the table %s. Restore into a new one",
                        found));
}

/* Store begins a timeline when the newest one names another server. This database may have the same identity
 * as the one that was backed up, so change that name. For a schema from before timelines, store goes by the
 * audit event. */
static const char END_TIMELINE[] = "DO $$ BEGIN IF to_regclass('timelines') IS NOT NULL THEN"
                                   " UPDATE timelines SET server = server || ' (backed up)'"
                                   " WHERE number = current_timeline(); END IF; END $$";

static const char REPORT[] =
    "SELECT format('It has %s accounts and %s duels, and its ledger %s.', (SELECT count(*) FROM accounts),"
    " (SELECT count(*) FROM duels), CASE WHEN EXISTS (SELECT FROM item_audit WHERE difference <> 0)"
    " THEN 'was not exact: see `tickstone audit`' ELSE 'is exact' END)";

/* Leaves the database empty if it fails. */
static bool load_dump(restoration *r, problem *why)
{
    static const char *const PG_RESTORE[] = {"pg_restore", "--format=custom", "--single-transaction",
                                             "--no-owner", "--no-privileges", NULL};
    r->has_staged_secrets = true;
    return secret_files_stage(r->secrets, r->secrets_folder, why) &&
           link_start_program(&r->link, PG_RESTORE, fileno(r->archive.file), 0, why) &&
           link_await_program(&r->link, "pg_restore", why);
}

static bool mark_restored(restoration *r, problem *why)
{
    database_link *l = &r->link;
    return link_ask(l, END_TIMELINE, NULL, why) &&
           link_audit(l, "OPERATOR_RESTORE", r->path, &r->archive.summary, NULL, why) &&
           (r->report = link_ask(l, REPORT, NULL, why));
}

static bool restore_into_database(restoration *r, problem *why)
{
    const storage_options *o = r->link.options;
    if (!o->secrets_dir && access(region_printf(r->link.memory, "%s/postgres", o->data_dir), F_OK) == 0)
        return problem_set(
            why, "%s holds a world of its own, whose secrets would be replaced; give another --data-dir",
            o->data_dir);
    json_t *record = stack_read_record(o->data_dir);
    json_decref(record);
    if (record)
        return problem_set(why, "a stack is running in %s; stop it first", o->data_dir);
    if (!link_connect(&r->link, o->database_url, why) || !check_database_is_empty(&r->link, why) ||
        !load_dump(r, why))
        return false;
    /* The dump is committed by now. The secrets go last, so that a failure leaves the old ones in place. */
    problem fault;
    return (mark_restored(r, &fault) && secret_files_install(r->secrets, r->secrets_folder, &fault)) ||
           problem_set(why, "the database is filled, but not fit to run: drop it, and restore again; %s",
                       fault.text);
}

static bool restore_into_folder(restoration *r, problem *why)
{
    region *memory = r->link.memory;
    const char *folder = r->link.options->data_dir;
    if (!check_folder_is_empty(folder, memory, why) || !file_make_folders(folder, 0755, why))
        return false;
    int lock = stack_claim(folder, why);
    if (lock < 0)
        return false;
    /* Each run has its own, since the server of a run that was killed may still be writing as it stops. */
    const char *drafts = region_printf(memory, "%s/" DRAFT_FOLDER, folder);
    const char *draft = region_printf(memory, "%s/%016" PRIx64, drafts, trace_new());
    cluster_remove_tree(drafts);
    bool is_loaded = file_make_folders(draft, 0755, why) && link_start_cluster(&r->link, draft, why) &&
                     load_dump(r, why) && mark_restored(r, why);
    link_close(&r->link);
    bool is_restored = is_loaded && secret_files_install(r->secrets, r->secrets_folder, why) &&
                       (rename(region_printf(memory, "%s/postgres", draft),
                               region_printf(memory, "%s/postgres", folder)) == 0 ||
                        problem_set(why, "cannot move the database into %s: %s", folder, strerror(errno)));
    cluster_remove_tree(drafts);
    if (!is_restored)
        unlink(region_printf(memory, "%s/" STACK_LOCK_FILE, folder));
    close(lock);
    return is_restored;
}

static bool restore(restoration *r, problem *why)
{
    const storage_options *o = r->link.options;
    bool had_folder = access(o->data_dir, F_OK) == 0, had_secrets = access(r->secrets_folder, F_OK) == 0;
    if (o->database_url ? restore_into_database(r, why) : restore_into_folder(r, why))
        return true;
    if (r->has_staged_secrets)
        secret_files_unstage(r->secrets, r->secrets_folder);
    if (!had_secrets)
        rmdir(r->secrets_folder);
    if (!had_folder)
        rmdir(o->data_dir);
    return false;
}

static int run(const cli_call *call)
{
    const storage_options *o = &((const options *)call->options)->storage;
    restoration r = {.path = call->arguments[0],
                     .secrets_folder = storage_secrets_folder(o, call->memory),
                     .link = {.options = o, .memory = call->memory}};
    problem why;
    bool is_restored = archive_open(r.path, &r.archive, &why) && read_header(&r, &why) && restore(&r, &why);
    if (is_restored)
        output_lines(region_printf(call->memory, "Restored the backup of %s. %s\n", r.made_at, r.report),
                     stderr);
    link_close(&r.link);
    archive_close(&r.archive);
    return is_restored ? EXIT_SUCCESS : cli_fail("%s", why.text);
}

CLI_COMMAND(restore, .name = "restore", .usage = "FILE",
            .summary = "Fill an empty data folder or database from a backup",
            .details =
                "Stop the stack first. FILE may be - for the input. A file that is cut off or damaged, or a\n"
                "target that holds data, is refused and nothing changes.",
            .least_arguments = 1, .most_arguments = 1, CLI_SETTINGS(options, SETTINGS), .run = run);
