/* A batch as SQL: one statement for each table that it touches, however many rows. */
#pragma once

#include "services/store/database.h"

/* All but the duels. False, with `why`, if the batch holds what the tables cannot. */
bool batch_rows_write(script *s, const Bus__Batch *batch, problem *why);

/* Adds statements that lock and read the ratings that the batch's duels will change. The last has the rows.
 */
void duel_rows_read_ratings(script *s, const Bus__Batch *batch);
/* Stores the duels with their replays, and moves the ratings on from those rows. */
bool duel_rows_write(script *s, const Bus__Batch *batch, const PGresult *ratings, problem *why);
