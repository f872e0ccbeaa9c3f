/* A batch as SQL: one statement for each table that it touches, however many rows. */
#pragma once

#include "services/store/commits/commits.h"
#include "services/store/database/database.h"

/* All but the duels. False, with `why`, if the batch holds what the tables cannot. */
bool batch_rows_write(pipeline *s, const Bus__Batch *batch, problem *why);
