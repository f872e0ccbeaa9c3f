/* tickstone content init and export, which each write a new content folder. */
#include "base/file.h"
#include "base/share.h"
#include "clients/cli/output.h"
#include "clients/cli/stack.h"
#include "clients/cli/url.h"
#include "content/assets.h"
#include "content/export.h"
#include "tickstone/v1/world.pb-c.h"

#include <dirent.h>
#include <errno.h>
#include <fts.h>
#include <stdio.h>

/* Old files would become part of the content, or be overwritten. Hidden ones, such as .git, are neither. */
static bool check_empty(const char *folder, problem *why)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return (*folder && errno == ENOENT) ||
               problem_set(why, "cannot use \"%s\": %s", folder, strerror(errno));
    const struct dirent *entry;
    do
        entry = readdir(listing);
    while (entry && entry->d_name[0] == '.');
    bool is_empty =
        !entry || problem_set(why, "%s already holds %s; give a new or empty folder", folder, entry->d_name);
    closedir(listing);
    return is_empty;
}

static bool write_file(const cli_call *call, const char *path, const void *bytes, size_t size, problem *why)
{
    if (*path == '.' || strstr(path, "/."))
        return problem_set(why, "%s is no name for a file of content", path);
    char *full = region_printf(call->memory, "%s/%s", call->arguments[0], path);
    const char *folder = region_copy(call->memory, full, (size_t)(strrchr(full, '/') - full));
    return file_make_folders(folder, 0755, why) && file_replace(full, bytes, size, 0644, why);
}

static bool write_files(const cli_call *call, const content_files *files, problem *why)
{
    vector_each (file, &files->list) {
        if (file->failure)
            return problem_set(why, "%s: %s", file->path, file->failure);
        if (!write_file(call, file->path, file->bytes, file->size, why))
            return false;
    }
    return true;
}

/* Gives the number of files, or -1. */
static int copy_template(const cli_call *call, char *template, problem *why)
{
    FTS *tree = fts_open((char *[]){template, NULL}, FTS_LOGICAL, NULL);
    if (!tree) {
        problem_set(why, "cannot read %s: %s", template, strerror(errno));
        return -1;
    }
    int count = 0;
    for (const FTSENT *entry; count >= 0 && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
            continue;
        buffer bytes = {0};
        bool is_copied =
            file_read(entry->fts_path, CONTENT_MAX_BYTES, &bytes, why) &&
            write_file(call, entry->fts_path + strlen(template) + 1, bytes.data, bytes.size, why);
        count = is_copied ? count + 1 : -1;
        buffer_free(&bytes);
    }
    fts_close(tree);
    return count;
}

static int run_init(const cli_call *call)
{
    const char *folder = call->arguments[0];
    char template[PATH_MAX];
    problem why;
    bool can_begin = check_empty(folder, &why) && share_find("templates/small-world", template, &why);
    int count = can_begin ? copy_template(call, template, &why) : -1;
    if (count < 0)
        return cli_fail("%s", why.text);
    output_lines(region_printf(call->memory,
                               "wrote %d files; next:\n"
                               "  tickstone content check %s\n"
                               "  tickstone up --content %s\n",
                               count, folder, folder),
                 stdout);
    return 0;
}

CLI_COMMAND(content_init, .name = "content init", .usage = "DIR",
            .summary = "Write a small world to start from, with nothing of the shipped one",
            .details = "DIR must be new or empty. docs/your-own-world.md goes on from there.",
            .least_arguments = 1, .most_arguments = 1, .run = run_init);

static bool export_asset(const cli_call *call, stack *s, const Pb__ContentFile *named, problem *why)
{
    buffer url = {0};
    buffer bytes = {0};
    const char *path = asset_path_of(named->path);
    buffer_append_text(&url, "/v1/assets/");
    url_append_path(&url, path ? path : "");
    url_append_query(&url, "v", named->hash);
    problem cause;
    bool is_written = stack_call_text(s, "GET", buffer_text(&url), NULL, &bytes, &cause)
                          ? write_file(call, named->path, bytes.data, bytes.size, why)
                          : problem_set(why, "cannot fetch %s, so %s is not whole: %s", named->path,
                                        call->arguments[0], cause.text);
    buffer_free(&bytes);
    buffer_free(&url);
    return is_written;
}

static bool export_version(const cli_call *call, stack *s, problem *why)
{
    const Pb__ContentExportResponse *answer =
        stack_call(s, "GET", "/v1/admin/content/export", NULL, &pb__content_export_response__descriptor,
                   call->memory, why);
    content_files files = {0};
    bool is_written = answer && content_export(answer->bundle, &files, why) && write_files(call, &files, why);
    for (size_t i = 0; is_written && i < answer->n_assets; i++)
        is_written = export_asset(call, s, answer->assets[i], why);
    size_t count = is_written ? files.list.count + answer->n_assets : 0;
    if (is_written && call->json) {
        json_t *result = json_pack("{sI ss sI}", "version", (json_int_t)answer->version, "hash", answer->hash,
                                   "files", (json_int_t)count);
        output_json(result);
        json_decref(result);
    } else if (is_written) {
        printf("wrote version %u as %zu files\n", answer->version, count);
    }
    content_files_free(&files);
    return is_written;
}

static int run_export(const cli_call *call)
{
    problem why;
    stack *s = check_empty(call->arguments[0], &why) ? stack_open(&call->stack, &why) : NULL;
    bool is_written = s && export_version(call, s, &why);
    stack_close(s);
    return is_written ? 0 : cli_fail("%s", why.text);
}

CLI_COMMAND(
    content_export, .name = "content export", .usage = "DIR",
    .summary = "Write a running stack's content as files, with the editor's changes",
    .details = "DIR must be new or empty. It gets the whole version as JSON, with its models, and needs\n"
               "nothing of the shipped content. Publishing it gives the same version.",
    .least_arguments = 1, .most_arguments = 1, .has_json = true, .uses_stack = true, .run = run_export);
