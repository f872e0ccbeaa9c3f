/* What has happened: finished duels with their replays and ratings, and the records that an operator audits.
 */
#pragma once

#include "services/store/commits/commits.h"
#include "services/store/requests/requests.h"

/* It must outlive the bus's use of it, as must everything that it points to. */
typedef struct {
    const responder *responder;
    const coordinator *coordinator;
    database *reads;   /* for the public */
    database *reports; /* for the operator */
    database *pairing; /* for the ratings that the duel service pairs by, which the public must not delay */
} history;

/* Each adds its handlers to the bus. */
void history_serve(history *h);
void audits_serve(history *h);

/* Adds statements that lock and read the ratings that the batch's duels will change. The last has the rows.
 */
void duel_rows_read_ratings(pipeline *s, const Bus__Batch *batch);
/* Stores the duels with their replays, and moves the ratings on from those rows. */
bool duel_rows_write(pipeline *s, const Bus__Batch *batch, const PGresult *ratings, problem *why);
