/* Finished duels: their records, replays and ratings. Each duel is a rating period of its own, and each day
 * without one is an empty period. */
#include "services/store/history/glicko.h"
#include "services/store/history/history.h"
#include "services/store/history/replay_packing.h"

#include "service/message.h"
#include "service/timer.h"

#include <time.h>

enum {
    FIGHTERS = 2
};

static const char READ_RATINGS[] =
    "SELECT kind, name, rating, deviation, volatility, floor(extract(epoch FROM now() - rated_at) / "
    "86400)::bigint"
    " FROM ratings WHERE (kind, name) IN (SELECT * FROM unnest($1::text[], $2::text[]))";

static const char SAVE_RATING[] =
    "INSERT INTO ratings AS r VALUES ($1, $2, $3, $4, $5, ($6::float8 = 1)::integer, ($6 = 0)::integer,"
    "  ($6 = 0.5)::integer, $7)"
    " ON CONFLICT (kind, name) DO UPDATE SET rating = excluded.rating, deviation = excluded.deviation,"
    "  volatility = excluded.volatility, wins = r.wins + excluded.wins, losses = r.losses + excluded.losses,"
    "  draws = r.draws + excluded.draws, model = excluded.model, rated_at = now()";

static const char SAVE_DUEL[] =
    "INSERT INTO duels (id, world, finished_at, first_account, second_account, winner, reason, record)"
    " VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";

static const char SAVE_REPLAY[] =
    "WITH content AS (INSERT INTO replay_contents VALUES ($3, $4) ON CONFLICT DO NOTHING)"
    " INSERT INTO replays (duel, house_only, content_hash, packed) VALUES ($1, $2, $3, $5)";

static const char AGENT[] = "agent";
static const char MODEL[] = "model";

typedef struct {
    const char *kind;
    const char *name;
    glicko value;
} rated;

/* The ratings as they stand, since a model may fight several duels in one batch. */
typedef VECTOR(rated) rating_book;

void duel_rows_read_ratings(pipeline *s, const Bus__Batch *batch)
{
    row_set r = {.types = "tt"};
    for (size_t i = 0; i < batch->n_duels; i++) {
        const Pb__Duel *duel = batch->duels[i]->duel;
        for (size_t side = 0; duel && side < duel->n_fighters; side++) {
            rows_text(&r, AGENT);
            rows_text(&r, duel->fighters[side]->name);
            rows_text(&r, MODEL);
            rows_text(&r, duel->fighters[side]->model);
        }
    }
    pipeline_add(s, "SELECT " LOCK_RATINGS);
    pipeline_add(s, READ_RATINGS);
    pipeline_rows(s, &r);
}

/* Valid until the next call. */
static glicko *look_up(rating_book *book, const char *kind, const char *name)
{
    vector_each (each, book)
        if (strcmp(each->kind, kind) == 0 && strcmp(each->name, name) == 0)
            return &each->value;
    rated *newcomer = vector_push(book);
    *newcomer = (rated){kind, name, GLICKO_NEWCOMER};
    return &newcomer->value;
}

static double rate(pipeline *s, rating_book *book, const char *kind, const Pb__Fighter *f, glicko_game game)
{
    const char *name = kind == MODEL ? f->model : f->name;
    glicko *value = look_up(book, kind, name);
    *value = glicko_after(*value, &game, 1);
    pipeline_add(s, SAVE_RATING);
    pipeline_text(s, kind);
    pipeline_text(s, name);
    pipeline_real(s, value->rating);
    pipeline_real(s, value->deviation);
    pipeline_real(s, value->volatility);
    pipeline_real(s, game.score);
    pipeline_text(s, f->model);
    return value->rating;
}

/* Only scheduled duels count: a challenge's fighters choose each other and bring their own gear. */
static void rate_duel(pipeline *s, rating_book *book, Pb__Duel *duel)
{
    Pb__Fighter **fighters = duel->fighters;
    glicko agents[FIGHTERS];
    glicko models[FIGHTERS];
    for (size_t side = 0; side < FIGHTERS; side++) {
        agents[side] = *look_up(book, AGENT, fighters[side]->name);
        /* A fighter without a model stands in for one. */
        models[side] = fighters[side]->model[0] ? *look_up(book, MODEL, fighters[side]->model) : agents[side];
        fighters[side]->rating_before = fighters[side]->rating_after = agents[side].rating;
    }
    if (!duel->scheduled || strcmp(duel->reason, "cancelled") == 0)
        return;
    for (size_t side = 0; side < FIGHTERS; side++) {
        Pb__Fighter *f = fighters[side];
        double score = duel->winner[0] ? strcmp(duel->winner, f->name) == 0 : 0.5;
        f->rating_after = rate(s, book, AGENT, f, (glicko_game){agents[1 - side], score});
        if (f->model[0] && strcmp(f->model, fighters[1 - side]->model) != 0)
            rate(s, book, MODEL, f, (glicko_game){models[1 - side], score});
    }
}

static const char *time_now(region *memory)
{
    int64_t now_ms = clock_unix_ms();
    time_t seconds = (time_t)(now_ms / 1000);
    struct tm parts;
    char text[32];
    (void)strftime(text, sizeof(text), "%FT%T", gmtime_r(&seconds, &parts));
    return region_printf(memory, "%s.%03dZ", text, (int)(now_ms % 1000));
}

static void write_record(pipeline *s, uint32_t world, const Pb__Duel *duel, const uint32_t *accounts)
{
    buffer record = {0};
    message_pack(&duel->base, &record);
    pipeline_add(s, SAVE_DUEL);
    pipeline_integer(s, duel->id);
    pipeline_integer(s, world);
    pipeline_text(s, duel->finished_at);
    pipeline_integer(s, accounts[0]);
    pipeline_integer(s, accounts[1]);
    pipeline_text(s, duel->winner);
    pipeline_text(s, duel->reason);
    pipeline_bytes(s, record.data, record.size);
    buffer_free(&record);
}

static void write_replay(pipeline *s, const Pb__Duel *duel, ProtobufCBinaryData replay)
{
    packed_replay packed = {0};
    replay_compress(replay.data, replay.len, &packed);
    pipeline_add(s, SAVE_REPLAY);
    pipeline_integer(s, duel->id);
    pipeline_integer(s, duel->fighters[0]->house && duel->fighters[1]->house);
    pipeline_bytes(s, packed.content_hash, sizeof(packed.content_hash));
    pipeline_bytes(s, packed.content.data, packed.content.size);
    pipeline_bytes(s, packed.fight.data, packed.fight.size);
    buffer_free(&packed.content);
    buffer_free(&packed.fight);
}

bool duel_rows_write(pipeline *s, const Bus__Batch *batch, const PGresult *ratings, problem *why)
{
    for (size_t i = 0; i < batch->n_duels; i++) {
        const Bus__FinishedDuel *finished = batch->duels[i];
        if (!finished->duel || finished->duel->n_fighters != FIGHTERS || finished->n_accounts != FIGHTERS)
            return problem_set(why, "a finished duel does not have two fighters");
    }
    rating_book book = {0};
    for (int row = 0; row < PQntuples(ratings); row++) {
        glicko stored = {cell_real(ratings, row, 2), cell_real(ratings, row, 3), cell_real(ratings, row, 4)};
        *look_up(&book, cell_text(ratings, row, 0), cell_text(ratings, row, 1)) =
            glicko_after_rest(stored, (double)cell_integer(ratings, row, 5));
    }
    for (size_t i = 0; i < batch->n_duels; i++) {
        const Bus__FinishedDuel *finished = batch->duels[i];
        Pb__Duel *duel = message_copy(&finished->duel->base, &s->memory);
        duel->world = batch->world;
        if (!duel->finished_at[0])
            duel->finished_at = time_now(&s->memory);
        rate_duel(s, &book, duel);
        write_record(s, batch->world, duel, finished->accounts);
        if (finished->replay.len > 0)
            write_replay(s, duel, finished->replay);
    }
    vector_free(&book);
    return true;
}
