#include "content/report.h"

#include "base/text.h"

/* Findings quote their input, and end up on terminals and in messages: keep them short, valid and inert. */
static const char *copy_printable(region *memory, const char *text)
{
    char copy[600];
    text_copy(copy, sizeof copy, text ? text : "");
    for (char *letter = copy; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == 0x7f)
            *letter = '?';
    return region_copy_text(memory, copy);
}

void content_report_add(content_report *report, content_finding finding)
{
    uint32_t *count = finding.fault ? &report->faults : &report->notes;
    if (++*count > REPORT_FINDINGS_MAX)
        return;
    *vector_push(&report->findings) = (content_finding){
        .fault = finding.fault,
        .file = copy_printable(&report->memory, finding.file),
        .entry = copy_printable(&report->memory, finding.entry),
        .field = copy_printable(&report->memory, finding.field),
        .message = copy_printable(&report->memory, finding.message),
    };
}

void content_report_add_all(content_report *report, const content_report *from)
{
    uint32_t faults = report->faults + from->faults;
    uint32_t notes = report->notes + from->notes;
    vector_each (finding, &from->findings)
        content_report_add(report, *finding);
    report->faults = faults;
    report->notes = notes;
}

void content_finding_write(const content_finding *finding, buffer *out)
{
    const char *places[] = {finding->file, finding->entry, finding->field};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (*places[i])
            buffer_printf(out, "%s: ", places[i]);
    buffer_append_text(out, finding->message);
}

void content_report_write(const content_report *report, bool notes, buffer *out)
{
    for (int faults = !notes; faults <= 1; faults++)
        vector_each (finding, &report->findings) {
            if (finding->fault != faults)
                continue;
            buffer_append_text(out, faults ? "" : "note: ");
            content_finding_write(finding, out);
            buffer_append_text(out, "\n");
        }
    if (notes && report->notes > REPORT_FINDINGS_MAX)
        buffer_printf(out, "and %u more notes\n", report->notes - REPORT_FINDINGS_MAX);
    if (report->faults > REPORT_FINDINGS_MAX)
        buffer_printf(out, "and %u more faults\n", report->faults - REPORT_FINDINGS_MAX);
}

const char *content_report_advice(const content_report *report)
{
    static const char *const UNKNOWN[] = {"unknown key", "not a name that content uses"};
    vector_each (finding, &report->findings)
        for (size_t i = 0; finding->fault && i < COUNT_OF(UNKNOWN); i++)
            if (strncmp(finding->message, UNKNOWN[i], strlen(UNKNOWN[i])) == 0)
                return "; --lenient turns unknown keys and files, and entries that cannot be used, into "
                       "notes";
    return "";
}

void content_report_free(content_report *report)
{
    vector_free(&report->findings);
    region_free(&report->memory);
    *report = (content_report){0};
}
