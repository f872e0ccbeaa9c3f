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
void duel_search_serve(history *h);
void leaderboard_serve(history *h);
void audits_serve(history *h);

enum {
    DUEL_FIGHTERS = 2
};

/* No account's name can have a colon. */
static inline bool fighter_is_bot(const Pb__Fighter *f)
{
    return strncmp(f->name, "bot:", strlen("bot:")) == 0;
}

/* A stored record, in `memory`, with the fields that earlier releases did not write. */
Pb__Duel *duel_rows_read_record(const PGresult *rows, int row, int column, region *memory, problem *why);

/* The duels of a world's batch. */

/* Adds statements that lock and read the ratings that they will change. They must be the pipeline's last. */
void duel_rows_read_ratings(pipeline *s, const Bus__Batch *batch);
/* Stores the duels with their replays, and moves the ratings on from that pipeline's results. */
bool duel_rows_write(pipeline *s, const Bus__Batch *batch, const pipeline *ratings, problem *why);

/* The results of matches, which belong to no world. */

typedef struct match_results match_results;

/* Adds its handler to the bus. */
match_results *match_results_new(uv_loop_t *loop, database_server *server, const responder *from);
void match_results_free(match_results *all);
/* Stores a copy, unless a duel of its id is stored already, and answers with the stored Duel or an error. A
 * zeroed `origin` gets no answer. */
void match_results_add(match_results *all, bus_origin origin, const Bus__FinishedDuel *finished);
