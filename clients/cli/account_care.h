/* What a player's commands and an operator's share: printing an export, and the end of an erasure. */
#pragma once

#include "clients/cli/stack.h"
#include "tickstone/v1/account.pb-c.h"

/* Fetches every page and prints them as one object: the export of `name` as an operator, or with NULL that of
 * the account whose token `s` has. Gives the exit status. */
int account_care_print_export(stack *s, const char *name);
/* `answer` may be NULL. Gives the exit status. */
int account_care_report_erasure(const cli_call *call, const Pb__EraseResponse *answer);
