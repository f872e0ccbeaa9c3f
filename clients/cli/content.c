/* tickstone content check, bundle and schema, which need no stack. */
#include "base/file.h"
#include "clients/cli/content_folders.h"
#include "clients/cli/output.h"
#include "content/assets.h"
#include "content/schema.h"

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

static int run_check(const cli_call *call)
{
    symbols *names = symbols_new();
    content_report report = {0};
    const content *c =
        content_load_folders(names, call->arguments, call->argument_count, call->lenient, &report);
    asset_set assets = {0};
    for (size_t i = 0; i < call->argument_count; i++)
        assets_read(&assets, call->arguments[i], &report);
    char hash[HASH_TEXT_BYTES] = "";
    if (c) {
        content_files shipped = {0};
        content_files_read_shipped(&shipped);
        assets_note_missing(&assets, c, &shipped, &report);
        content_files_free(&shipped);
        assets_hash_version(&assets, c, hash);
    }
    if (call->json) {
        json_t *result =
            json_pack("{sb ss so so}", "ok", c != NULL, "hash", hash, "faults",
                      findings_to_json(&report, true), "notes", findings_to_json(&report, false));
        output_json(result);
        json_decref(result);
    } else {
        content_folders_print_report(&report, true, stdout);
        if (c)
            printf("ok: %u items, %u NPCs, %u spells, %u prayers, %u areas, %u arenas, %u agents, %u assets; "
                   "hash %.12s\n",
                   c->items.count, c->npcs.count, c->spells.count, c->prayers.count, c->areas.count,
                   c->arenas.count, c->agents.count, assets.list.count, hash);
    }
    if (!call->argument_count)
        output_lines("no folder was given, so that is the shipped content alone\n", stderr);
    int status = c ? 0 : content_folders_fail(&report, "");
    assets_free(&assets);
    content_release(c);
    content_report_free(&report);
    symbols_free(names);
    return status;
}

CLI_COMMAND(content_check, .name = "content check", .usage = "[DIR...]",
            .summary = "Report every fault of folders laid over the shipped content",
            .most_arguments = CLI_ANY, .has_json = true, .reads_content = true, .run = run_check);

static int print_bundle(UNUSED const cli_call *call, const content *c)
{
    puts(content_bundle(c, NULL));
    return 0;
}

static int run_bundle(const cli_call *call)
{
    return content_folders_use(call, call->arguments, call->argument_count, print_bundle);
}

CLI_COMMAND(content_bundle, .name = "content bundle", .usage = "[DIR...]",
            .summary = "Print the merged content as one JSON document, with defaults filled in",
            .most_arguments = CLI_ANY, .reads_content = true, .run = run_bundle);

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
