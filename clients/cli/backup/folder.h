/* A folder of backups, each named by its time. No file of any other name is ever touched. */
#pragma once

#include "base/problem.h"
#include "base/region.h"

#include <time.h>

/* What follows a backup's name while it is being written, as mkstemp() wants it. */
#define BACKUP_DRAFT_SUFFIX ".partial-XXXXXX"

/* The path for a backup that begins now. */
const char *backup_folder_next_path(const char *folder, region *memory);
/* When the newest backup that does not lie in the future began; 0 if there is none. */
time_t backup_folder_newest(const char *folder);
/* Leaves `newest` and the latest `keep` - 1 others, and removes the drafts of runs that were killed. */
bool backup_folder_prune(const char *folder, const char *newest, int64_t keep, region *memory, problem *why);
