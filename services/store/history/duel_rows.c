#include "services/store/history/duel_rows.h"

#include "service/message.h"
#include "service/timer.h"
#include "services/store/history/history.h"
#include "services/store/history/moment.h"

/* A bot comes without an account, and is found by its name. */
static const char SAVE_DUEL[] = "INSERT INTO duels (id, world, finished_at, first_account, first_model, "
                                "second_account, second_model, winner,"
                                "  reason, kit_set, label, record)"
                                " VALUES ($1, $2, $3, coalesce(nullif($4, 0), account_named($5)), $6, "
                                "coalesce(nullif($7, 0), account_named($8)),"
                                "  $9, $10, $11, $12, $13, $14)";

static const char SAVE_REPLAY[] =
    "INSERT INTO replays (duel, house_only, unrated_match, content_hash, packed)"
    " SELECT $1, $2, $3, $4, $5 WHERE NOT EXISTS (SELECT FROM duels WHERE id = $1) ON CONFLICT DO NOTHING";

bool duel_rows_check(const Bus__FinishedDuel *finished, problem *why)
{
    return (finished && finished->duel && finished->duel->n_fighters == DUEL_FIGHTERS &&
            finished->n_accounts == DUEL_FIGHTERS) ||
           problem_set(why, "a finished duel does not have two fighters");
}

Pb__Duel *duel_rows_write_record(pipeline *s, rating_book *book, uint32_t world,
                                 const Bus__FinishedDuel *finished)
{
    Pb__Duel *duel = message_copy(&finished->duel->base, &s->memory);
    duel->world = world;
    duel->finished_at = moment_text(clock_unix_ms(), &s->memory);
    if (strcmp(duel->reason, "cancelled") == 0) {
        duel->rated = false;
        duel->unrated_reason = "cancelled";
    }
    rating_book_enter(book, duel);

    buffer record = {0};
    message_pack(&duel->base, &record);
    pipeline_add(s, SAVE_DUEL);
    pipeline_integer(s, duel->id);
    pipeline_integer(s, world);
    pipeline_text(s, duel->finished_at);
    for (size_t side = 0; side < DUEL_FIGHTERS; side++) {
        pipeline_integer(s, finished->accounts[side]);
        pipeline_text(s, duel->fighters[side]->name);
        pipeline_text(s, duel->fighters[side]->model);
    }
    pipeline_text(s, duel->winner);
    pipeline_text(s, duel->reason);
    pipeline_text(s, duel->kit_set);
    pipeline_text(s, duel->label);
    pipeline_bytes(s, record.data, record.size);
    buffer_free(&record);
    return duel;
}

void duel_rows_write_content(pipeline *s, const packed_replay *replay)
{
    pipeline_add(s, "INSERT INTO replay_contents VALUES ($1, $2) ON CONFLICT DO NOTHING");
    pipeline_bytes(s, replay->content_hash, sizeof(replay->content_hash));
    pipeline_bytes(s, replay->content.data, replay->content.size);
}

void duel_rows_write_replay(pipeline *s, const Pb__Duel *duel, const packed_replay *replay)
{
    pipeline_add(s, SAVE_REPLAY);
    pipeline_integer(s, duel->id);
    pipeline_integer(s, duel->fighters[0]->house && duel->fighters[1]->house);
    pipeline_integer(s, strcmp(duel->kind, "match") == 0 && !duel->rated);
    pipeline_bytes(s, replay->content_hash, sizeof(replay->content_hash));
    pipeline_bytes(s, replay->fight.data, replay->fight.size);
}

Pb__Duel *duel_rows_read_record(const PGresult *rows, int row, int column, region *memory, problem *why)
{
    Pb__Duel *duel = message_unpack(&pb__duel__descriptor, PQgetvalue(rows, row, column),
                                    (size_t)PQgetlength(rows, row, column), memory, why);
    if (duel && !duel->kind[0]) {
        duel->kind = duel->scheduled ? "scheduled" : "challenge";
        duel->clock = "realtime";
        duel->rated = duel->scheduled;
        duel->unrated_reason = duel->scheduled ? "" : "challenge";
    }
    return duel;
}

void duel_rows_read_ratings(pipeline *s, const Bus__Batch *batch)
{
    pipeline_add(s, "SELECT " LOCK_RATINGS);
    rating_book_read(s, batch->duels, batch->n_duels);
}

bool duel_rows_write(pipeline *s, const Bus__Batch *batch, const pipeline *ratings, problem *why)
{
    for (size_t i = 0; i < batch->n_duels; i++)
        if (!duel_rows_check(batch->duels[i], why))
            return false;
    rating_book *book = rating_book_open(ratings, s);
    for (size_t i = 0; i < batch->n_duels; i++) {
        const Bus__FinishedDuel *finished = batch->duels[i];
        if (finished->replay.len > 0) {
            packed_replay packed = {0};
            replay_compress(finished->replay.data, finished->replay.len, &packed);
            duel_rows_write_content(s, &packed);
            duel_rows_write_replay(s, finished->duel, &packed);
            buffer_free(&packed.content);
            buffer_free(&packed.fight);
        }
        duel_rows_write_record(s, book, batch->world, finished);
    }
    rating_book_close(book);
    return true;
}
