/* What loading content found: faults, which refuse it, and notes, which do not. A zeroed report is empty. */
#pragma once

#include "base/buffer.h"
#include "base/region.h"
#include "base/vector.h"

enum {
    REPORT_FINDINGS_MAX = 1000
};

/* No text is NULL. */
typedef struct {
    bool fault;
    const char *file, *entry, *field, *message;
} content_finding;

typedef struct {
    VECTOR(content_finding) findings; /* at most REPORT_FINDINGS_MAX faults, and as many notes */
    uint32_t faults, notes;           /* all of them */
    region memory;
} content_report;

/* Copies the finding's texts. */
void content_report_add(content_report *report, content_finding finding);
void content_report_add_all(content_report *report, const content_report *from);
/* Appends "FILE: ENTRY: FIELD: MESSAGE". */
void content_finding_write(const content_finding *finding, buffer *out);
/* Appends a line for each fault, and with `notes` for each note. */
void content_report_write(const content_report *report, bool notes, buffer *out);
/* A clause to follow the count of faults, if --lenient would turn some of them into notes; otherwise "". */
const char *content_report_advice(const content_report *report);
void content_report_free(content_report *report);
