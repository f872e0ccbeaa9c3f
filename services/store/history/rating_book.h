/* The ratings that one transaction's duels change: read under a lock, moved on duel by duel, and written
 * once. Each duel is a rating period of its own, and each day without one is an empty period. */
#pragma once

#include "services/store/database/database.h"
#include "tickstone/bus/v1/store.pb-c.h"

typedef struct rating_book rating_book;

/* Adds the statements that read. They must be the pipeline's last, and follow LOCK_RATINGS. */
void rating_book_read(pipeline *s, Bus__FinishedDuel *const *duels, size_t count);
/* From the results of that pipeline. What the book changes will be added to `writes`, in whose memory it
 * lives.
 */
rating_book *rating_book_open(const pipeline *read, pipeline *writes);
/* Moves the ratings if the duel is rated, and fills in what its record says of them. It has two fighters. */
void rating_book_enter(rating_book *book, Pb__Duel *duel);
/* Adds the statement that saves the ratings. */
void rating_book_close(rating_book *book);
