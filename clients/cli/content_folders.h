/* Content folders laid over the shipped set, and their faults, for the commands that take them. */
#pragma once

#include "clients/cli/cli.h"
#include "content/load.h"

#include <stdio.h>

/* Reports the notes and gives the exit status of `use`; or reports the faults too, and gives 1. */
int content_folders_use(const cli_call *call, const char *const *folders, size_t count,
                        int (*use)(const cli_call *call, const content *c));

void content_folders_print_report(const content_report *report, bool notes, FILE *out);
/* Says how many faults there are, followed by `consequence`, and gives 1. */
int content_folders_fail(const content_report *report, const char *consequence);
