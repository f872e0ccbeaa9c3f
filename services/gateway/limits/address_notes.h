/* Tells store where accounts play from: when that changes, and otherwise once an hour. */
#pragma once

#include "services/gateway/limits/limits.h"

typedef struct address_notes address_notes;

address_notes *address_notes_new(runtime *r);
void address_notes_free(address_notes *notes);
void address_notes_add(address_notes *notes, uint32_t account, const char *address);
