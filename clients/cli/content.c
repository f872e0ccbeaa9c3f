/* tickstone content check, bundle, schema, publish, versions and rollback. */
#include "base/file.h"
#include "base/text.h"
#include "clients/cli/output.h"
#include "clients/cli/stack.h"
#include "content/load.h"
#include "content/schema.h"
#include "service/message_json.h"
#include "tickstone/v1/world.pb-c.h"

#include <stdio.h>

static json_t *findings_to_json(const content_report *report, bool faults)
{
    json_t *list = json_array();
    vector_each (finding, &report->findings)
        if (finding->fault == faults)
            json_array_append_new(list,
                                  json_pack("{ss ss ss ss}", "file", finding->file, "entry", finding->entry,
                                            "field", finding->field, "message", finding->message));
    return list;
}

static void print_report(const content_report *report, bool notes, FILE *out)
{
    buffer text = {0};
    content_report_write(report, notes, &text);
    (void)fputs(buffer_text(&text), out);
    buffer_free(&text);
}

static int fail_with_count(size_t faults, const char *consequence)
{
    return cli_fail("%zu fault%s%s", faults, faults == 1 ? "" : "s", consequence);
}

static int run_check(const cli_call *call)
{
    symbols *names = symbols_new();
    content_report report = {0};
    const content *c = content_load_shipped(names, call->arguments, call->argument_count, &report);
    char hash[CONTENT_HASH_BYTES * 2 + 1] = "";
    if (c)
        content_hash_text(c, hash);
    if (call->json) {
        json_t *result =
            json_pack("{sb ss so so}", "ok", c != NULL, "hash", hash, "faults",
                      findings_to_json(&report, true), "notes", findings_to_json(&report, false));
        output_json(result);
        json_decref(result);
    } else {
        print_report(&report, true, stdout);
        if (c)
            printf(
                "ok: %u items, %u NPCs, %u spells, %u prayers, %u areas, %u arenas, %u agents; hash %.12s\n",
                c->items.count, c->npcs.count, c->spells.count, c->prayers.count, c->areas.count,
                c->arenas.count, c->agents.count, hash);
    }
    (void)fflush(stdout);
    int status = c ? 0 : fail_with_count(report.faults, "");
    content_release(c);
    content_report_free(&report);
    symbols_free(names);
    return status;
}

CLI_COMMAND(content_check, .name = "content check", .usage = "[DIR...]",
            .summary = "Report every fault of folders laid over the shipped content",
            .most_arguments = CLI_ANY, .has_json = true, .run = run_check);

static int run_bundle(const cli_call *call)
{
    symbols *names = symbols_new();
    content_report report = {0};
    const content *c = content_load_shipped(names, call->arguments, call->argument_count, &report);
    print_report(&report, false, stderr);
    if (c)
        puts(content_bundle(c, NULL));
    int status = c ? 0 : fail_with_count(report.faults, "");
    content_release(c);
    content_report_free(&report);
    symbols_free(names);
    return status;
}

CLI_COMMAND(content_bundle, .name = "content bundle", .usage = "[DIR...]",
            .summary = "Print the merged content as one JSON document, with defaults filled in",
            .most_arguments = CLI_ANY, .run = run_bundle);

typedef struct {
    const char *out;
} schema_options;

static const setting SCHEMA_SETTINGS[] = {
    SETTING_TEXT(schema_options, out, "out", "DIR", NULL, "Write every schema into this folder"),
};

static int write_schemas(const cli_call *call, const char *folder)
{
    problem why;
    bool written = file_make_folders(folder, 0755, &why);
    for (size_t i = 0; written && content_schema_name(i); i++) {
        buffer text = {0};
        content_schema_write(content_schema_name(i), &text);
        written =
            file_replace(region_printf(call->memory, "%s/%s.schema.json", folder, content_schema_name(i)),
                         text.data, text.size, 0644, &why);
        buffer_free(&text);
    }
    return written ? 0 : cli_fail("%s", why.text);
}

static int run_schema(const cli_call *call)
{
    const char *folder = ((const schema_options *)call->options)->out;
    if (folder && !call->argument_count)
        return write_schemas(call, folder);
    buffer text = {0};
    bool known = !folder && call->argument_count && content_schema_write(call->arguments[0], &text);
    for (size_t i = 0; !known && content_schema_name(i); i++)
        buffer_printf(&text, " %s", content_schema_name(i));
    int status = known ? fputs(buffer_text(&text), stdout) < 0
                       : cli_wrong_usage("give either --out DIR, or one of:%s", buffer_text(&text));
    buffer_free(&text);
    return status;
}

CLI_COMMAND(content_schema, .name = "content schema", .usage = "[KIND]",
            .summary = "Print the JSON Schema of a kind of content file, such as npcs", .most_arguments = 1,
            CLI_SETTINGS(schema_options, SCHEMA_SETTINGS), .run = run_schema);

/* The answer lives as long as the command. NULL, having said why, if there is none. */
static void *ask(const cli_call *call, const char *path, const ProtobufCMessage *request,
                 const ProtobufCMessageDescriptor *answer_type)
{
    problem why;
    stack *s = stack_open(&call->stack, &why);
    void *answer =
        s ? stack_call(s, request ? "POST" : "GET", path, request, answer_type, call->memory, &why) : NULL;
    if (s)
        stack_close(s);
    if (!answer) {
        cli_fail("%s", why.text);
    } else if (call->json) {
        buffer text = {0};
        message_to_json(answer, &text);
        puts(buffer_text(&text));
        buffer_free(&text);
    }
    return answer;
}

static int change_content(const cli_call *call, const char *path, const ProtobufCMessage *request,
                          bool check_only)
{
    const Pb__PublishResponse *answer = ask(call, path, request, &pb__publish_response__descriptor);
    if (!answer)
        return 1;
    content_report report = {0};
    for (size_t i = 0; i < answer->n_notes; i++)
        content_report_add(&report, (content_finding){.message = answer->notes[i]});
    for (size_t i = 0; i < answer->n_faults; i++) {
        const Pb__ContentFault *fault = answer->faults[i];
        content_report_add(&report,
                           (content_finding){true, fault->file, fault->entry, fault->field, fault->message});
    }
    if (!call->json)
        print_report(&report, true, stderr);
    content_report_free(&report);
    if (answer->n_faults)
        return fail_with_count(answer->n_faults, "; nothing was changed");
    if (call->json)
        return 0;
    printf(answer->unchanged ? "version %u already has this content\n"
           : check_only      ? "no faults; version %u stays\n"
                             : "published version %u\n",
           answer->version);
    for (size_t i = 0; i < answer->n_changes; i++)
        printf("  %s\n", answer->changes[i]);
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

static int run_publish(const cli_call *call)
{
    const publish_options *o = call->options;
    content_files files = {0};
    for (size_t i = 0; i < call->argument_count; i++)
        content_files_read(&files, call->arguments[i]);

    Pb__PublishRequest request = PB__PUBLISH_REQUEST__INIT;
    request.note = o->note ? o->note : "";
    request.check_only = o->dry_run;
    request.over_current = o->over_current;
    request.files = (Pb__ContentFile **)region_new(call->memory, files.list.count, sizeof(Pb__ContentFile *));
    int status = 0;
    vector_each (file, &files.list) {
        if (file->failure)
            status = cli_fail("%s/%s: %s", file->folder, file->path, file->failure);
        Pb__ContentFile *sent = message_new(&pb__content_file__descriptor, call->memory);
        sent->layer = file->layer;
        sent->folder = file->folder;
        sent->path = file->path;
        sent->data = (ProtobufCBinaryData){file->size, (uint8_t *)file->bytes};
        request.files[request.n_files++] = sent;
    }
    if (!status)
        status = change_content(call, "/v1/admin/content", &request.base, o->dry_run);
    content_files_free(&files);
    return status;
}

CLI_COMMAND(content_publish, .name = "content publish", .usage = "DIR...",
            .summary = "Make folders, laid over the shipped content, a running stack's content",
            .details = "The new version takes the place of all that was published or given to --content "
                       "before, unless\n--over-current is set. With any fault, nothing changes.",
            .least_arguments = 1, .most_arguments = CLI_ANY, CLI_SETTINGS(publish_options, PUBLISH_SETTINGS),
            .has_json = true, .uses_stack = true, .run = run_publish);

static int run_rollback(const cli_call *call)
{
    int64_t version = 0;
    if (call->argument_count && !text_to_integer(call->arguments[0], 1, UINT32_MAX, &version))
        return cli_wrong_usage("VERSION must be a number from `tickstone content versions`, not \"%s\"",
                               call->arguments[0]);
    Pb__RollbackRequest request = PB__ROLLBACK_REQUEST__INIT;
    request.version = (uint32_t)version;
    return change_content(call, "/v1/admin/content/rollback", &request.base, false);
}

CLI_COMMAND(content_rollback, .name = "content rollback", .usage = "[VERSION]",
            .summary = "Publish an earlier version again; by default the one before the current",
            .most_arguments = 1, .has_json = true, .uses_stack = true, .run = run_rollback);

static int run_versions(const cli_call *call)
{
    const Pb__ContentVersionsResponse *answer =
        ask(call, "/v1/admin/content/versions", NULL, &pb__content_versions_response__descriptor);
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
