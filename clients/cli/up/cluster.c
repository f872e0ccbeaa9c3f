#include "clients/cli/up/cluster.h"

#include "base/file.h"
#include "clients/cli/url.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOG_MAX_BYTES = 16 << 20,
    LOG_LINES_SHOWN = 6,
    SOCKET_FOLDER_MAX = 90, /* what a socket's path leaves for its folder */
};

/* A user's own PostgreSQL settings must not steer the private server. */
static const char *const CLEAN_ENVIRONMENT[] = {"PGDATA", "PGPORT", "PGHOST", "PGUSER", "PGOPTIONS", NULL};

static bool has_program(const char *folder, const char *name, region *memory)
{
    return access(region_printf(memory, "%s/%s", folder, name), X_OK) == 0;
}

/* Debian keeps each major version apart and off the PATH. */
const char *cluster_find_program(const char *name, long major_version, region *memory)
{
    const char *same = region_printf(memory, "/usr/lib/postgresql/%ld/bin", major_version);
    if (has_program(same, name, memory))
        return same;

    const char *newest = NULL;
    glob_t found = {0};
    glob("/usr/lib/postgresql/*/bin", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (has_program(found.gl_pathv[i], name, memory) &&
            (!newest || strverscmp(found.gl_pathv[i], newest) > 0))
            newest = region_copy_text(memory, found.gl_pathv[i]);
    globfree(&found);

    const char *path = getenv("PATH");
    char *rest = region_copy_text(memory, path ? path : "");
    for (const char *folder; !newest && (folder = strsep(&rest, ":"));)
        if (*folder == '/' && has_program(folder, name, memory))
            newest = folder;
    return newest;
}

/* A cluster needs the version that made it. */
static const char *find_server(const char *cluster_folder, region *memory)
{
    buffer version = {0};
    file_read(region_printf(memory, "%s/PG_VERSION", cluster_folder), 32, &version, NULL);
    long major_version = strtol(buffer_text(&version), NULL, 10);
    buffer_free(&version);
    return cluster_find_program("postgres", major_version, memory);
}

/* PostgreSQL refuses to run as root. */
static bool choose_user(cluster *c, problem *why)
{
    if (geteuid() != 0)
        return true;
    c->server.user = &c->user;
    struct stat existing;
    if (stat(c->folder, &existing) == 0) {
        c->user = (process_user){existing.st_uid, existing.st_gid};
        return existing.st_uid != 0 ||
               problem_set(why,
                           "%s belongs to root, as whom PostgreSQL will not run; `chown -R postgres:` it",
                           c->folder);
    }
    const struct passwd *account = getpwnam("postgres");
    if (!account && !(account = getpwnam("nobody")))
        return problem_set(
            why, "PostgreSQL will not run as root, and there is no user \"postgres\" or \"nobody\"");
    c->user = (process_user){account->pw_uid, account->pw_gid};
    return true;
}

static bool run_to_end(const cluster *c, const char *const *arguments, const char *input, problem *why)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || write(ends[1], input, strlen(input)) < 0)
        return problem_set(why, "cannot start %s: %s", arguments[0], strerror(errno));
    close(ends[1]);
    process_spec spec = c->server;
    spec.arguments = arguments;
    spec.input_fd = ends[0];
    pid_t pid = process_start(&spec, why);
    close(ends[0]);
    int status = -1;
    if (!pid || (waitpid(pid, &status, 0) == pid && status == 0))
        return pid != 0;
    problem end;
    process_describe_end(status, &end);
    return problem_set(why, "%s %s; see %s", arguments[0], end.text, c->log_path);
}

static int remove_entry(const char *path, const struct stat *status UNUSED, int kind UNUSED,
                        struct FTW *walk UNUSED)
{
    return remove(path);
}

void cluster_remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* The server is given its folder as an open descriptor, so its user need not be able to enter the folders
 * above, and the path may be of any length. */
static const char *open_folder(cluster *c, const char *path, region *memory, problem *why)
{
    c->folder_fd = c->server.shared_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (c->folder_fd >= 0)
        return region_printf(memory, "/proc/self/fd/%d", c->folder_fd);
    problem_set(why, "cannot open %s: %s%s", path, strerror(errno),
                errno == EACCES
                    ? "; it was made by another user, so run as that user or choose another --data-dir"
                    : "");
    return NULL;
}

/* Under another name until it is whole, so that an interrupted first run leaves nothing in the way. */
static bool create(cluster *c, const char *bin, region *memory, problem *why)
{
    const char *draft = region_printf(memory, "%s.new", c->folder);
    cluster_remove_tree(draft);
    if (mkdir(draft, 0700) != 0 || (c->server.user && chown(draft, c->user.uid, c->user.gid) != 0))
        return problem_set(why, "cannot make %s: %s", draft, strerror(errno));
    const char *inside = open_folder(c, draft, memory, why);
    if (!inside)
        return false;
    const char *initdb[] = {region_printf(memory, "%s/initdb", bin),
                            "-D",
                            inside,
                            "--username=tickstone",
                            "--auth=trust",
                            "--encoding=UTF8",
                            "--locale=C",
                            NULL};
    const char *single[] = {region_printf(memory, "%s/postgres", bin),
                            "--single",
                            "-D",
                            inside,
                            "--exit_on_error=on",
                            "postgres",
                            NULL};
    bool made = run_to_end(c, initdb, "", why) && run_to_end(c, single, "CREATE DATABASE tickstone\n", why);
    close(c->folder_fd);
    c->folder_fd = 0;
    return made && (rename(draft, c->folder) == 0 ||
                    problem_set(why, "cannot make %s: %s", c->folder, strerror(errno)));
}

static const char *make_url(const cluster *c, region *memory)
{
    /* libpq reads a comma as the start of another host. */
    bool is_usable = strlen(c->folder) <= SOCKET_FOLDER_MAX && !strchr(c->folder, ',');
    buffer url = {0};
    buffer_append_text(&url, "postgresql:///tickstone?user=tickstone&port=5432");
    url_append_query(&url, "host",
                     is_usable ? c->folder
                               : region_printf(memory, "/proc/%d/fd/%d", (int)getpid(), c->folder_fd));
    const char *text = region_copy_text(memory, buffer_text(&url));
    buffer_free(&url);
    return text;
}

static bool open_log(cluster *c, problem *why)
{
    struct stat old;
    int flags = stat(c->log_path, &old) == 0 && old.st_size > LOG_MAX_BYTES ? O_TRUNC : 0;
    c->log_fd = c->server.output_fd =
        open(c->log_path, flags | O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    return c->log_fd >= 0 || problem_set(why, "cannot write %s: %s", c->log_path, strerror(errno));
}

bool cluster_prepare(cluster *c, const char *data_dir, const char *bin_folder, setting_list server_settings,
                     logger *log, region *memory, problem *why)
{
    *c = (cluster){.folder = region_printf(memory, "%s/postgres", data_dir),
                   .log_path = region_printf(memory, "%s/postgres.log", data_dir),
                   .server = {.variables = CLEAN_ENVIRONMENT, .orphan_signal = SIGINT}};
    const char *bin =
        bin_folder ? realpath(bin_folder, region_new(memory, PATH_MAX, 1)) : find_server(c->folder, memory);
    if (!bin || !has_program(bin, "postgres", memory) || !has_program(bin, "initdb", memory))
        return problem_set(
            why,
            "PostgreSQL's server programs (initdb, postgres) were not found%s%s. Install them (`apt "
            "install postgresql`), or set TICKSTONE_DATABASE_URL to use a server that is running",
            bin_folder ? " in " : "", bin_folder ? bin_folder : "");
    if (!choose_user(c, why) || !open_log(c, why))
        return false;
    if (access(c->folder, F_OK) != 0) {
        log_info(log, "creating a PostgreSQL cluster in %s", c->folder);
        if (!create(c, bin, memory, why)) {
            cluster_show_log(c, log);
            return false;
        }
    }
    const char *inside = open_folder(c, c->folder, memory, why);
    if (!inside)
        return false;

    const char *fixed[] = {
        region_printf(memory, "%s/postgres", bin), "-D", inside, "-k", inside, "-p", "5432", "-h", ""};
    const char **arguments =
        region_new(memory, COUNT_OF(fixed) + server_settings.count + 1, sizeof(*arguments));
    memcpy(arguments, fixed, sizeof(fixed));
    for (size_t i = 0; i < server_settings.count; i++)
        arguments[COUNT_OF(fixed) + i] = region_printf(memory, "--%s", server_settings.items[i]);
    c->server.arguments = arguments;
    c->had_pid_file = faccessat(c->folder_fd, "postmaster.pid", F_OK, 0) == 0;
    c->url = make_url(c, memory);
    return true;
}

void cluster_release(cluster *c)
{
    if (c->folder_fd > 0)
        close(c->folder_fd);
    if (c->log_fd > 0)
        close(c->log_fd);
    *c = (cluster){0};
}

bool cluster_is_ready(const char *folder, pid_t server)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/postmaster.pid", folder);
    buffer lines = {0};
    bool is_ready = file_read(path, 8192, &lines, NULL) && strtol(buffer_text(&lines), NULL, 10) == server &&
                    strstr(buffer_text(&lines), "\nready");
    buffer_free(&lines);
    return is_ready;
}

void cluster_show_log(const cluster *c, logger *log)
{
    char tail[2048];
    off_t size = lseek(c->log_fd, 0, SEEK_END);
    ssize_t length = pread(c->log_fd, tail, sizeof(tail) - 1, GREATER(size - (off_t)sizeof(tail) + 1, 0));
    if (length <= 0)
        return;
    tail[length] = '\0';
    char *rest = tail + length - 1;
    for (int lines = 0; rest > tail && (rest[-1] != '\n' || ++lines < LOG_LINES_SHOWN);)
        rest--;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line)
            log_error(log, "postgres: %s", line);
}
