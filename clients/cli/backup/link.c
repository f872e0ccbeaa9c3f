#include "clients/cli/backup/link.h"

#include "base/vector.h"
#include "clients/cli/stack.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    START_CHECK_US = 20000,
    VERSIONS_TO_A_MAJOR = 10000
};

const char *storage_secrets_folder(const storage_options *o, region *memory)
{
    return stack_secrets_folder(&(stack_options){.data_dir = o->data_dir, .secrets_dir = o->secrets_dir},
                                memory);
}

static bool fail_with_message(const database_link *l, const char *what, problem *why)
{
    const char *message = PQerrorMessage(l->connection);
    return problem_set(why, "%s: %.*s", what, (int)strcspn(message, "\n"), message);
}

bool link_connect(database_link *l, const char *url, problem *why)
{
    /* libpq's own message would quote the URL, password and all. */
    PQconninfoOption *parsed = PQconninfoParse(url, NULL);
    if (!parsed)
        return problem_set(why, "the database's URL must be like postgresql://USER:PASSWORD@HOST/DATABASE");
    PQconninfoFree(parsed);
    l->url = region_copy_text(l->memory, url);
    const char *keys[] = {"connect_timeout", "client_encoding", "dbname", NULL};
    const char *values[] = {"10", "UTF8", url, NULL};
    l->connection = PQconnectdbParams(keys, values, true);
    return PQstatus(l->connection) == CONNECTION_OK || fail_with_message(l, "cannot reach the database", why);
}

bool link_start_cluster(database_link *l, const char *folder, problem *why)
{
    char *absolute = realpath(folder, region_new(l->memory, PATH_MAX, 1));
    if (!absolute)
        return problem_set(why, "cannot use %s: %s", folder, strerror(errno));
    logger *log = logger_new("tickstone", LOG_LEVEL_WARNING, false, stderr);
    if (cluster_prepare(&l->cluster, absolute, l->options->postgres_bin, (setting_list){0}, log, l->memory,
                        why))
        l->server = process_start(&l->cluster.server, why);
    while (l->server && !cluster_is_ready(l->cluster.folder, l->server)) {
        if (waitpid(l->server, NULL, WNOHANG) != 0) {
            l->server = 0;
            cluster_show_log(&l->cluster, log);
            problem_set(why, "PostgreSQL did not start in %s", l->cluster.folder);
        }
        usleep(START_CHECK_US);
    }
    logger_free(log);
    return l->server && link_connect(l, l->cluster.url, why);
}

static void end_process(pid_t *pid, int how)
{
    if (*pid && kill(*pid, how) == 0)
        waitpid(*pid, NULL, 0);
    *pid = 0;
}

void link_close(database_link *l)
{
    end_process(&l->program, SIGTERM);
    PQfinish(l->connection);
    l->connection = NULL;
    end_process(&l->server, SIGINT); /* PostgreSQL's fast, clean stop */
    cluster_release(&l->cluster);
}

const char *link_ask(database_link *l, const char *sql, const char *const *values, problem *why)
{
    int count = 0;
    while (values && values[count])
        count++;
    PGresult *rows = PQexecParams(l->connection, sql, count, NULL, values, NULL, NULL, 0);
    const char *cell = NULL;
    if (PQresultStatus(rows) == PGRES_TUPLES_OK || PQresultStatus(rows) == PGRES_COMMAND_OK)
        cell = region_copy_text(l->memory, PQntuples(rows) > 0 ? PQgetvalue(rows, 0, 0) : "");
    else
        fail_with_message(l, "the database refused a statement", why);
    PQclear(rows);
    return cell;
}

/* A path need not be UTF-8, and the database takes nothing else. */
static const char *printable(database_link *l, const char *text)
{
    buffer clean = {0};
    log_append_printable(&clean, text);
    const char *copy = region_copy_text(l->memory, buffer_text(&clean));
    buffer_free(&clean);
    return copy;
}

bool link_audit(database_link *l, const char *action, const char *file, const archive_summary *summary,
                const char *failure, problem *why)
{
    static const char SQL[] = "INSERT INTO audit_events (action, success, details)"
                              " SELECT $1, $3 = '', jsonb_build_object('file', $2::text) || CASE WHEN $3 = ''"
                              "  THEN jsonb_build_object('bytes', $4::bigint, 'checksum', $5::text)"
                              "  ELSE jsonb_build_object('message', $3::text) END"
                              " FROM set_config('tickstone.operator', $6, true)";
    /* No token is involved, so the operator is the system's user. */
    const struct passwd *user = getpwuid(getuid());
    const char *operator_name = user ? region_printf(l->memory, "shell:%s", user->pw_name)
                                     : region_printf(l->memory, "shell:%u", getuid());
    const char *values[] = {action,
                            printable(l, file),
                            printable(l, failure ? failure : ""),
                            region_printf(l->memory, "%" PRIu64, summary->bytes),
                            summary->digest,
                            printable(l, operator_name),
                            NULL};
    return link_ask(l, SQL, values, why) != NULL;
}

/* How a program is told of the database. Any user can read a program's arguments, so they hold no secret. */
typedef struct {
    const char *flag;
    const char *variables[4]; /* ends with NULL */
    size_t variable_count;
    int service_fd; /* or 0 */
} connection_details;

/* libpq has no variable for the password of a client's key. It does read one from a service file, which here
 * exists only in memory. */
static bool pass_key_password(const database_link *l, const char *password, bool names_service,
                              connection_details *details, problem *why)
{
    if (names_service)
        return problem_set(why, "the database's URL has an sslpassword, and a service is named too; move the "
                                "sslpassword into that service's file");
    if (strchr(password, '\n') || isspace((unsigned char)password[strlen(password) - 1]))
        return problem_set(why, "an sslpassword cannot hold a line break, or end in a space");
    int file = memfd_create("service", MFD_CLOEXEC);
    details->service_fd = GREATER(file, 0);
    if (file < 0 || dprintf(file, "[tickstone]\nsslpassword=%s\n", password) < 0)
        return problem_set(why, "cannot pass the sslpassword on: %s", strerror(errno));
    details->variables[details->variable_count++] = "PGSERVICE=tickstone";
    details->variables[details->variable_count++] =
        region_printf(l->memory, "PGSERVICEFILE=/proc/self/fd/%d", file);
    return true;
}

static bool describe_connection(const database_link *l, connection_details *details, problem *why)
{
    buffer flag = {0};
    buffer_append_text(&flag, "--dbname=");
    const char *key_password = "";
    bool names_service = getenv("PGSERVICE") != NULL;
    PQconninfoOption *parsed = PQconninfoParse(l->url, NULL);
    for (const PQconninfoOption *option = parsed; option && option->keyword; option++) {
        if (!option->val)
            continue;
        names_service |= strcmp(option->keyword, "service") == 0;
        if (strcmp(option->keyword, "password") == 0) {
            details->variables[details->variable_count++] =
                region_printf(l->memory, "PGPASSWORD=%s", option->val);
        } else if (strcmp(option->keyword, "sslpassword") == 0) {
            key_password = region_copy_text(l->memory, option->val);
        } else {
            buffer_printf(&flag, "%s='", option->keyword);
            for (const char *at = option->val; *at; at++)
                buffer_printf(&flag, "%s%c", strchr("'\\", *at) ? "\\" : "", *at);
            buffer_append_text(&flag, "' ");
        }
    }
    PQconninfoFree(parsed);
    details->flag = region_copy_text(l->memory, buffer_text(&flag));
    buffer_free(&flag);
    return !*key_password || pass_key_password(l, key_password, names_service, details, why);
}

bool link_start_program(database_link *l, const char *const *words, int input_fd, int results_fd,
                        problem *why)
{
    const char *folder = l->options->postgres_bin;
    if (!folder)
        folder =
            cluster_find_program(words[0], PQserverVersion(l->connection) / VERSIONS_TO_A_MAJOR, l->memory);
    if (!folder)
        return problem_set(
            why, "%s was not found; install it (`apt install postgresql-client`), or give --postgres-bin",
            words[0]);
    connection_details details = {0};
    bool is_described = describe_connection(l, &details, why);
    VECTOR(const char *) arguments = {0};
    *vector_push(&arguments) = region_printf(l->memory, "%s/%s", folder, words[0]);
    *vector_push(&arguments) = details.flag;
    *vector_push(&arguments) = "--no-password";
    do
        *vector_push(&arguments) = *++words;
    while (*words);
    if (is_described)
        l->program = process_start(&(process_spec){.arguments = arguments.items,
                                                   .variables = details.variables,
                                                   .shared_fd = details.service_fd,
                                                   .input_fd = input_fd,
                                                   .results_fd = results_fd,
                                                   .orphan_signal = SIGTERM},
                                   why);
    if (details.service_fd)
        close(details.service_fd);
    vector_free(&arguments);
    return l->program != 0;
}

bool link_await_program(database_link *l, const char *name, problem *why)
{
    int status = -1;
    waitpid(l->program, &status, 0);
    l->program = 0;
    problem end;
    process_describe_end(status, &end);
    return status == 0 || problem_set(why, "%s %s", name, end.text);
}
