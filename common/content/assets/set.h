/* What reading a folder needs of a set of assets. */
#pragma once

#include "content/assets.h"

/* Whether a file of that path and size would be within the limits, which is known before it is read. */
bool assets_have_room(const asset_set *set, const char *path, uint64_t size, problem *why);
void assets_note_skipped(content_report *report, const char *folder, const char *path, const char *cause);
