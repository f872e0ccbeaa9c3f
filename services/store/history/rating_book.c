#include "services/store/history/rating_book.h"

#include "services/store/history/history.h"
#include "services/store/history/rating_rules.h"

#include <uthash.h>

/* A duel counts on the board of its kit set and clock, and on those that take all kit sets, all clocks, or
 * both. */
enum {
    BOARD_OVERALL = 0,
    BOARD_BY_KIT_SET = 1,
    BOARD_BY_CLOCK = 2,
    BOARD_OWN = BOARD_BY_KIT_SET | BOARD_BY_CLOCK,
};

/* Of a bot's rating, which its host measures over some hundreds of duels. */
static const double BOT_DEVIATION = 30;

static const char AGENT[] = "agent";
static const char MODEL[] = "model";

static const char READ_RATINGS[] =
    "SELECT kind, name, kit_set, clock, rating, deviation, volatility, proven_rating, proven_deviation,"
    " proven_volatility, proven_duels, floor(extract(epoch FROM now() - rated_at) / 86400)::bigint"
    " FROM ratings WHERE (kind, name, kit_set, clock) IN"
    " (SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[]))";

/* A row for each fighter who names a verified model, and whether the operator vouches for that fighter. */
static const char READ_VERIFIED[] =
    "SELECT DISTINCT n.name, n.model,"
    " EXISTS (SELECT FROM vouches v WHERE account_id = account_named(n.name) AND v.model = n.model)"
    " FROM unnest($1::text[], $2::text[]) n (name, model) WHERE n.model IN (TABLE verified_models)";

static const char SAVE_RATINGS[] =
    "INSERT INTO ratings AS r (kind, name, kit_set, clock, rating, deviation, volatility, proven_rating,"
    "  proven_deviation, proven_volatility, proven_duels, wins, losses, draws, model)"
    " SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[]::float8[],"
    "  $6::text[]::float8[], $7::text[]::float8[], $8::text[]::float8[], $9::text[]::float8[],"
    "  $10::text[]::float8[], $11::integer[], $12::integer[], $13::integer[], $14::integer[], $15::text[])"
    " ON CONFLICT (kind, name, kit_set, clock) DO UPDATE SET rating = excluded.rating,"
    "  deviation = excluded.deviation, volatility = excluded.volatility,"
    "  proven_rating = excluded.proven_rating, proven_deviation = excluded.proven_deviation,"
    "  proven_volatility = excluded.proven_volatility, proven_duels = excluded.proven_duels,"
    "  wins = r.wins + excluded.wins, losses = r.losses + excluded.losses, draws = r.draws + excluded.draws,"
    "  model = excluded.model, rated_at = now()";

typedef struct {
    const char *kind, *name, *kit_set, *clock;
} rating_key;

typedef struct {
    rating_key key;
    rating current;
    uint32_t wins, losses, draws; /* in this transaction */
    const char *model;            /* the last that it fought with; NULL while there is nothing to save */
    UT_hash_handle hh;
} entry;

struct rating_book {
    pipeline *writes;
    const PGresult *verified;
    VECTOR(const char *) house_models; /* seen in this transaction */
    entry *entries;
};

static rating_key key_on(int board, const Pb__Duel *duel, const char *kind, const char *name)
{
    return (rating_key){kind, name, board & BOARD_BY_KIT_SET ? duel->kit_set : "",
                        board & BOARD_BY_CLOCK ? duel->clock : ""};
}

static void add_key(row_set *rows, rating_key key)
{
    rows_text(rows, key.kind);
    rows_text(rows, key.name);
    rows_text(rows, key.kit_set);
    rows_text(rows, key.clock);
}

void rating_book_read(pipeline *s, Bus__FinishedDuel *const *duels, size_t count)
{
    row_set keys = {.types = "tttt"};
    row_set models = {.types = "tt"};
    for (size_t i = 0; i < count; i++) {
        const Pb__Duel *duel = duels[i]->duel;
        for (size_t side = 0; duel && side < duel->n_fighters; side++) {
            const Pb__Fighter *f = duel->fighters[side];
            for (int board = BOARD_OVERALL; board <= BOARD_OWN; board++) {
                add_key(&keys, key_on(board, duel, AGENT, f->name));
                if (duel->rated && f->model[0])
                    add_key(&keys, key_on(board, duel, MODEL, f->model));
            }
            rows_text(&models, f->name);
            rows_text(&models, f->model);
        }
    }
    pipeline_add(s, READ_VERIFIED);
    pipeline_rows(s, &models);
    pipeline_add(s, READ_RATINGS);
    pipeline_rows(s, &keys);
}

static entry *look_up(rating_book *book, rating_key key)
{
    region *memory = &book->writes->memory;
    /* No part can hold a line break. */
    const char *joined = region_printf(memory, "%s\n%s\n%s\n%s", key.kind, key.name, key.kit_set, key.clock);
    entry *found = NULL;
    HASH_FIND_STR(book->entries, joined, found);
    if (!found) {
        found = region_new(memory, 1, sizeof(*found));
        *found = (entry){.key = key, .current = RATING_NEWCOMER};
        HASH_ADD_KEYPTR(hh, book->entries, joined, strlen(joined), found);
    }
    return found;
}

static glicko rested(const PGresult *rows, int row, int column, double days)
{
    glicko stored = {cell_real(rows, row, column), cell_real(rows, row, column + 1),
                     cell_real(rows, row, column + 2)};
    return glicko_after_rest(stored, days);
}

rating_book *rating_book_open(const pipeline *read, pipeline *writes)
{
    rating_book *book = region_new(&writes->memory, 1, sizeof(*book));
    *book = (rating_book){.writes = writes, .verified = pipeline_result(read, read->statements.count - 2)};
    const PGresult *rows = pipeline_last_result(read);
    for (int row = 0; row < PQntuples(rows); row++) {
        double days = (double)cell_integer(rows, row, 11);
        rating_key key = {cell_text(rows, row, 0), cell_text(rows, row, 1), cell_text(rows, row, 2),
                          cell_text(rows, row, 3)};
        look_up(book, key)->current = (rating){rested(rows, row, 4, days), rested(rows, row, 7, days),
                                               (uint32_t)cell_integer(rows, row, 10)};
    }
    return book;
}

static bool is_known_house_model(const rating_book *book, const char *model)
{
    vector_each (each, &book->house_models)
        if (strcmp(*each, model) == 0)
            return true;
    return false;
}

static bool is_verified_name(const rating_book *book, const char *model)
{
    for (int row = 0; row < PQntuples(book->verified); row++)
        if (strcmp(cell_text(book->verified, row, 1), model) == 0)
            return true;
    return is_known_house_model(book, model);
}

static bool is_vouched_for(const rating_book *book, const Pb__Fighter *f)
{
    for (int row = 0; row < PQntuples(book->verified); row++)
        if (strcmp(cell_text(book->verified, row, 0), f->name) == 0 &&
            strcmp(cell_text(book->verified, row, 1), f->model) == 0)
            return cell_integer(book->verified, row, 2);
    return false;
}

/* A model is verified from the first duel that a house agent fights with it. */
static void note_house_model(rating_book *book, const char *model)
{
    if (is_known_house_model(book, model))
        return;
    if (!is_verified_name(book, model)) {
        pipeline_add(book->writes, "SELECT forget_claims($1)");
        pipeline_text(book->writes, model);
        for (entry *e = book->entries; e; e = e->hh.next)
            if (strcmp(e->key.kind, MODEL) == 0 && strcmp(e->key.name, model) == 0)
                *e = (entry){.key = e->key, .current = RATING_NEWCOMER, .hh = e->hh};
    }
    pipeline_add(book->writes, "INSERT INTO house_models VALUES ($1) ON CONFLICT DO NOTHING");
    pipeline_text(book->writes, model);
    *vector_push(&book->house_models) = model;
}

/* One fighter on one board, as it stood before the duel. */
typedef struct {
    const Pb__Fighter *fighter;
    double score;
    rating agent, model;
} contender;

static contender contender_on(rating_book *book, int board, const Pb__Duel *duel, size_t side)
{
    const Pb__Fighter *f = duel->fighters[side];
    contender c = {.fighter = f, .score = duel->winner[0] ? strcmp(duel->winner, f->name) == 0 : 0.5};
    if (fighter_is_bot(f)) {
        c.agent.value = c.model.value = (glicko){f->rating_before, BOT_DEVIATION, GLICKO_NEWCOMER.volatility};
    } else {
        c.agent = look_up(book, key_on(board, duel, AGENT, f->name))->current;
        c.model = look_up(book, key_on(board, duel, MODEL, f->model))->current;
    }
    return c;
}

/* A win without a blow is not even counted. */
static void count_result(entry *e, const contender *own)
{
    if (own->score == 1 && own->fighter->damage_dealt == 0)
        return;
    e->wins += own->score == 1;
    e->losses += own->score == 0;
    e->draws += own->score == 0.5;
    e->model = own->fighter->model;
}

static rating_hold move(entry *e, const contender *own, rating opponent, bool is_anchor)
{
    return rating_update(&e->current,
                         &(rating_result){opponent, is_anchor, own->score, own->fighter->damage_dealt > 0});
}

static rating_hold rate_agent(entry *e, const contender *own, const contender *other)
{
    count_result(e, own);
    if (own->fighter->house && !other->fighter->house)
        return RATING_HOUSE;
    return move(e, own, other->agent, other->fighter->house);
}

/* Only a duel against a bot or another verified model moves a verified model's rating. */
static void rate_verified_model(entry *e, const contender *own, const contender *other)
{
    e->model = own->fighter->model;
    if (!other->fighter->verified && !fighter_is_bot(other->fighter))
        return;
    if (strcmp(own->fighter->model, other->fighter->model) == 0)
        return;
    count_result(e, own);
    move(e, own, other->model, true);
}

/* Anybody can name a model, so only an account with a record moves it, and only by a duel that was fought. */
static void rate_claim(entry *e, const contender *own, const contender *other)
{
    if (own->fighter->damage_dealt + other->fighter->damage_dealt == 0 ||
        strcmp(own->fighter->model, other->fighter->model) == 0)
        return;
    count_result(e, own);
    if (rating_has_record(&own->agent))
        move(e, own, other->agent, other->fighter->house);
}

static void rate_side(rating_book *book, int board, const Pb__Duel *duel, Pb__Fighter *f,
                      const contender *own, const contender *other)
{
    entry *agent = look_up(book, key_on(board, duel, AGENT, f->name));
    entry *model = look_up(book, key_on(board, duel, MODEL, f->model));
    rating_hold hold = duel->rated ? rate_agent(agent, own, other) : RATING_MOVED;
    if (duel->rated && f->verified)
        rate_verified_model(model, own, other);
    else if (duel->rated && f->model[0] && !is_verified_name(book, f->model))
        rate_claim(model, own, other);

    if (board == BOARD_OVERALL) {
        f->rating_before = own->agent.value.rating;
        f->rating_after = agent->current.value.rating;
        f->rating_held = rating_hold_name(hold);
    } else if (board == BOARD_OWN) {
        f->board_rating_before = own->agent.value.rating;
        f->board_rating_after = agent->current.value.rating;
    }
}

void rating_book_enter(rating_book *book, Pb__Duel *duel)
{
    for (size_t side = 0; side < DUEL_FIGHTERS; side++) {
        Pb__Fighter *f = duel->fighters[side];
        f->verified = f->model[0] && (f->house || is_vouched_for(book, f));
        if (f->verified && f->house)
            note_house_model(book, f->model);
        if (fighter_is_bot(f))
            f->rating_after = f->board_rating_before = f->board_rating_after = f->rating_before;
    }
    /* Without a kit set, the boards by kit set would be the others again. */
    for (int board = BOARD_OVERALL; board <= BOARD_OWN; board += duel->kit_set[0] ? 1 : BOARD_BY_CLOCK) {
        contender sides[DUEL_FIGHTERS] = {contender_on(book, board, duel, 0),
                                          contender_on(book, board, duel, 1)};
        for (size_t side = 0; side < DUEL_FIGHTERS; side++)
            if (!fighter_is_bot(duel->fighters[side]))
                rate_side(book, board, duel, duel->fighters[side], &sides[side], &sides[!side]);
    }
}

static void add_glicko(row_set *rows, glicko value, region *memory)
{
    rows_text(rows, region_printf(memory, "%.17g", value.rating));
    rows_text(rows, region_printf(memory, "%.17g", value.deviation));
    rows_text(rows, region_printf(memory, "%.17g", value.volatility));
}

void rating_book_close(rating_book *book)
{
    row_set rows = {.types = "ttttttttttiiiit"};
    for (const entry *e = book->entries; e; e = e->hh.next) {
        if (!e->model)
            continue;
        add_key(&rows, e->key);
        add_glicko(&rows, e->current.value, &book->writes->memory);
        add_glicko(&rows, e->current.proven, &book->writes->memory);
        rows_integer(&rows, e->current.proven_duels);
        rows_integer(&rows, e->wins);
        rows_integer(&rows, e->losses);
        rows_integer(&rows, e->draws);
        rows_text(&rows, e->model);
    }
    pipeline_add(book->writes, SAVE_RATINGS);
    pipeline_rows(book->writes, &rows);
    HASH_CLEAR(hh, book->entries);
    vector_free(&book->house_models);
}
