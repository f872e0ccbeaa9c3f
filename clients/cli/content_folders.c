#include "clients/cli/content_folders.h"

#include "clients/cli/output.h"

int content_folders_use(const cli_call *call, const char *const *folders, size_t count,
                        int (*use)(const cli_call *call, const content *c))
{
    symbols *names = symbols_new();
    content_report report = {0};
    const content *c = content_load_folders(names, folders, count, call->lenient, &report);
    content_folders_print_report(&report, true, stderr);
    int status = c ? use(call, c) : content_folders_fail(&report, " in the content");
    content_release(c);
    content_report_free(&report);
    symbols_free(names);
    return status;
}

void content_folders_print_report(const content_report *report, bool notes, FILE *out)
{
    buffer text = {0};
    content_report_write(report, notes, &text);
    output_lines(buffer_text(&text), out);
    buffer_free(&text);
}

int content_folders_fail(const content_report *report, const char *consequence)
{
    return cli_fail("%u fault%s%s%s", report->faults, report->faults == 1 ? "" : "s", consequence,
                    content_report_advice(report));
}
