/* tickstone content publish, rollback and versions: a running stack's content. */
#include "base/text.h"
#include "clients/cli/content_assets.h"
#include "clients/cli/content_folders.h"
#include "clients/cli/output.h"
#include "clients/cli/stack.h"
#include "tickstone/v1/world.pb-c.h"

enum {
    /* A second round is for uploads that another publish has pushed out meanwhile. */
    UPLOAD_ROUNDS_MAX = 2
};

/* `answer` is NULL if none came. */
static int report_change(const cli_call *call, const Pb__PublishResponse *answer, bool check_only)
{
    if (!answer)
        return 1;
    if (call->json)
        output_message(&answer->base);
    content_report report = {0};
    for (size_t i = 0; i < answer->n_notes; i++)
        content_report_add(&report, (content_finding){.message = answer->notes[i]});
    for (size_t i = 0; i < answer->n_faults; i++) {
        const Pb__ContentFault *fault = answer->faults[i];
        content_report_add(&report,
                           (content_finding){true, fault->file, fault->entry, fault->field, fault->message});
    }
    if (!call->json)
        content_folders_print_report(&report, true, stderr);
    int status = answer->n_faults ? content_folders_fail(&report, "; nothing was changed") : 0;
    content_report_free(&report);
    if (status || call->json)
        return status;
    printf(answer->unchanged ? "version %u already has this content\n"
           : check_only      ? "no faults; version %u stays\n"
                             : "published version %u\n",
           answer->version);
    for (size_t i = 0; i < answer->n_changes; i++)
        output_lines(region_printf(call->memory, "  %s\n", answer->changes[i]), stdout);
    return 0;
}

typedef struct {
    const char *note;
    bool dry_run, over_current;
} publish_options;

static const setting PUBLISH_SETTINGS[] = {
    SETTING_TEXT(publish_options, note, "note", "TEXT", "", "What changed, for the list of versions"),
    SETTING_SWITCH(publish_options, dry_run, "dry-run", "Only report the faults, and what would change"),
    SETTING_SWITCH(publish_options, over_current, "over-current",
                   "Lay the folders over the current version, not the shipped content"),
};

/* Puts the notes on assets that were left out before those of the stack, which never saw them. */
static void add_notes(const cli_call *call, const content_report *own, Pb__PublishResponse *answer)
{
    const char **notes =
        (const char **)region_new(call->memory, own->findings.count + answer->n_notes + 1, sizeof(char *));
    size_t count = 0;
    vector_each (finding, &own->findings)
        notes[count++] = region_printf(call->memory, "%s: %s", finding->file, finding->message);
    for (size_t i = 0; i < answer->n_notes; i++)
        notes[count++] = answer->notes[i];
    answer->notes = notes;
    answer->n_notes = count;
}

/* NULL, having said why, if no answer came. */
static Pb__PublishResponse *publish(const cli_call *call, const Pb__PublishRequest *request,
                                    const asset_set *assets)
{
    for (int round = 0;; round++) {
        Pb__PublishResponse *answer =
            stack_ask(call, "/v1/admin/content", &request->base, &pb__publish_response__descriptor);
        if (!answer || !answer->n_missing_assets || round == UPLOAD_ROUNDS_MAX)
            return answer;
        if (!content_assets_upload(call, assets, answer))
            return NULL;
    }
}

static int run_publish(const cli_call *call)
{
    const publish_options *o = call->options;
    content_files files = {0};
    asset_set assets = {0};
    content_report skipped = {0};
    for (size_t i = 0; i < call->argument_count; i++) {
        content_files_read(&files, call->arguments[i]);
        assets_read(&assets, call->arguments[i], &skipped);
    }

    Pb__PublishRequest request = PB__PUBLISH_REQUEST__INIT;
    request.note = o->note;
    request.check_only = o->dry_run;
    request.over_current = o->over_current;
    request.lenient = call->lenient;
    request.files = (Pb__ContentFile **)region_new(call->memory, files.list.count + assets.list.count,
                                                   sizeof(Pb__ContentFile *));
    int status = 0;
    vector_each (file, &files.list) {
        /* It goes as an empty file, and the stack decides whether the content can do without it. */
        if (file->failure && content_file_is_later(file->path))
            content_report_add(&skipped, (content_finding){.file = file->path, .message = file->failure});
        else if (file->failure)
            status = cli_fail("%s%s%s: %s", file->folder, *file->path ? "/" : "", file->path, file->failure);
        Pb__ContentFile *sent = message_new(&pb__content_file__descriptor, call->memory);
        sent->layer = file->layer;
        sent->folder = file->folder;
        sent->path = file->path;
        sent->data = (ProtobufCBinaryData){file->size, (uint8_t *)file->bytes};
        request.files[request.n_files++] = sent;
    }
    content_assets_name(call, &assets, &request);
    Pb__PublishResponse *answer = status ? NULL : publish(call, &request, &assets);
    if (answer)
        add_notes(call, &skipped, answer);
    status = report_change(call, answer, o->dry_run);
    content_report_free(&skipped);
    assets_free(&assets);
    content_files_free(&files);
    return status;
}

CLI_COMMAND(content_publish, .name = "content publish", .usage = "DIR...",
            .summary = "Make folders, laid over the shipped content, a running stack's content",
            .details = "The new version takes the place of all that was published or given to --content "
                       "before, unless\n--over-current is set. Notes name the editor's changes that it "
                       "undoes, and --dry-run\nshows them beforehand. With any fault, nothing changes.",
            .least_arguments = 1, .most_arguments = CLI_ANY, CLI_SETTINGS(publish_options, PUBLISH_SETTINGS),
            .has_json = true, .uses_stack = true, .reads_content = true, .run = run_publish);

static int run_rollback(const cli_call *call)
{
    int64_t version = 0;
    if (call->argument_count && !text_to_integer(call->arguments[0], 1, UINT32_MAX, &version))
        return cli_wrong_usage("VERSION must be a number from `tickstone content versions`, not \"%s\"",
                               call->arguments[0]);
    Pb__RollbackRequest request = PB__ROLLBACK_REQUEST__INIT;
    request.version = (uint32_t)version;
    return report_change(
        call, stack_ask(call, "/v1/admin/content/rollback", &request.base, &pb__publish_response__descriptor),
        false);
}

CLI_COMMAND(content_rollback, .name = "content rollback", .usage = "[VERSION]",
            .summary = "Publish an earlier version again; by default the one before the current",
            .most_arguments = 1, .has_json = true, .uses_stack = true, .run = run_rollback);

static int run_versions(const cli_call *call)
{
    const Pb__ContentVersionsResponse *answer =
        stack_ask(call, "/v1/admin/content/versions", NULL, &pb__content_versions_response__descriptor);
    if (answer && call->json)
        output_message(&answer->base);
    if (!answer || call->json)
        return !answer;
    table rows = {0};
    table_row(&rows, "VERSION\tHASH\tPUBLISHED\tNOTE");
    for (size_t i = 0; i < answer->n_versions; i++) {
        const Pb__ContentVersion *v = answer->versions[i];
        table_row(&rows, "%u\t%.12s\t%s\t%s", v->version, v->hash, v->published_at, v->note);
    }
    table_print(&rows);
    return 0;
}

CLI_COMMAND(content_versions, .name = "content versions",
            .summary = "List a running stack's content versions, newest first", .has_json = true,
            .uses_stack = true, .run = run_versions);
