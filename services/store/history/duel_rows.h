/* The rows of a finished duel, as both a world's batch and a match's result write them. */
#pragma once

#include "services/store/history/rating_book.h"
#include "services/store/history/replay_packing.h"

/* Whether it has a record with two fighters, and an account for each. */
bool duel_rows_check(const Bus__FinishedDuel *finished, problem *why);
/* Rates the duel and adds its row. Gives the record as it is stored, in the pipeline's memory. */
Pb__Duel *duel_rows_write_record(pipeline *s, rating_book *book, uint32_t world,
                                 const Bus__FinishedDuel *finished);
/* A replay needs its content's row, which many share. Neither is written twice. */
void duel_rows_write_content(pipeline *s, const packed_replay *replay);
void duel_rows_write_replay(pipeline *s, const Pb__Duel *duel, const packed_replay *replay);
