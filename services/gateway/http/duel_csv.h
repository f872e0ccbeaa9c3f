/* Finished duels as CSV (RFC 4180) that is safe to open in a spreadsheet. */
#pragma once

#include "base/buffer.h"
#include "tickstone/v1/http.pb-c.h"

/* Appends a line of headings, and one for each duel. */
void duel_csv_write(const Pb__DuelsResponse *list, buffer *out);
