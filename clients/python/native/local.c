#include "clients/python/native/local.h"

#include "bout/bout.h"
#include "clients/python/native/loaded.h"
#include "protocol/duel_message.h"
#include "replay/analysis.h"
#include "replay/replay.h"
#include "service/message_json.h"
#include "tickstone/v1/update.pb-c.h"

#include <sodium.h>

enum {
    TICK_MS = 600,
    TURN_TEXT_BYTES_MAX = 64 << 10,
};

struct env_match {
    bout bout;
    /* As they were when the fight ended. The replay is made from them only if it is asked for. */
    match finished;
    fight *fought;
    buffer replay;
    buffer out;
    region scratch;
};

uint32_t env_match_engine_version(void)
{
    return FIGHT_ENGINE_VERSION;
}

const char *env_match_bot(uint32_t index)
{
    return bot_kind_at(index) ? bot_kind_at(index)->name : NULL;
}

const char *env_match_kit_set(const env_content *loaded, uint32_t index)
{
    const content *c = loaded->content;
    return index < c->kit_sets.count ? symbols_name(c->symbols, c->kit_sets.items[index].id) : NULL;
}

const char *env_match_role(const env_content *loaded, uint32_t kit_set, uint32_t index)
{
    const content *c = loaded->content;
    const kit_set_definition *set = &c->kit_sets.items[kit_set];
    return index < set->roles.count ? symbols_name(c->symbols, set->roles.items[index].id) : NULL;
}

static const Pb__Duel *record_of(env_match *m)
{
    return duel_record_message(&m->finished, m->fought, &m->scratch);
}

static void advance(env_match *m)
{
    bout *b = &m->bout;
    while (bout_is_fighting(b) && bout_due_ms(b) == 0) {
        region_reset(&m->scratch);
        bout_run_tick(b, 0, &m->scratch);
    }
    if (bout_is_fighting(b))
        return;
    m->finished = b->match;
    m->fought = b->fight;
    bout_close(b, record_of(m), &m->scratch);
}

/* A record knows its winner by name, so a bot that meets itself needs a second one. */
static bool name_sides(bout *b, const char *first_name, const char *second_model, bout_error *error)
{
    match_side *second = &b->match.sides[1];
    if (!bout_seat(b, 0, first_name, error) || !bout_check_model(second_model, error))
        return false;
    text_copy(second->model, sizeof(second->model), second_model);
    if (strcmp(first_name, second->name) != 0)
        return true;
    snprintf(second->name, sizeof(second->name), "%.*s#2", ACCOUNT_NAME_MAX - 2, first_name);
    return second->house || bout_fail(error, "bad_request", "the two sides need different names");
}

/* A server would say only that there is no such account. */
static bool check_name(const char *name, bout_error *error)
{
    return strncmp(name, "bot:", strlen("bot:")) == 0 || text_check_account_name(name, &error->why);
}

env_match *env_match_new(const env_content *loaded, uint32_t id, const void *terms, size_t size,
                         const char *first_name, const char *second_model, problem *why)
{
    static const bout_limits LIMITS = {TICK_MS, UINT32_MAX, UINT32_MAX};
    env_match *m = memory_new(1, sizeof(*m));
    uint8_t entropy[RANDOM_KEY_BYTES];
    randombytes_buf(entropy, sizeof(entropy));
    bout_error error;
    const Pb__CreateMatchRequest *request =
        message_unpack(&pb__create_match_request__descriptor, terms, size, &m->scratch, &error.why);
    if (!request || !check_name(first_name, &error) || !check_name(request->opponent, &error) ||
        !bout_prepare(&m->bout, request, loaded->content, &LIMITS, entropy, &error) ||
        !name_sides(&m->bout, first_name, second_model, &error)) {
        *why = error.why;
        env_match_free(m);
        return NULL;
    }
    m->bout.match.id = id;
    bout_begin(&m->bout, NULL, 0);
    advance(m);
    return m;
}

void env_match_free(env_match *m)
{
    fight_free(m->fought);
    bout_free(&m->bout);
    buffer_free(&m->replay);
    buffer_free(&m->out);
    region_free(&m->scratch);
    free(m);
}

static bool take_turn(env_match *m, int side, const void *bytes, size_t size, bool is_json, bout_error *error)
{
    bout *b = &m->bout;
    if (!bout_asks(b, side))
        return bout_fail(error, "stale_turn",
                         b->closed ? "the match is over" : "this side has no turn to send");
    if (size > TURN_TEXT_BYTES_MAX)
        return bout_fail(error, "too_large", "the limit is %d bytes", TURN_TEXT_BYTES_MAX);
    region_reset(&m->scratch);
    error->code = "bad_request";
    Pb__TurnRequest *turn = (is_json ? message_from_json : message_unpack)(
        &pb__turn_request__descriptor, bytes, size, &m->scratch, &error->why);
    if (!turn)
        return false;
    turn->turn = turn->turn ? turn->turn : b->ticks;
    /* A host takes this for a call that was sent twice, which cannot happen here. */
    if (b->sides[side].has_sent && turn->turn == b->sides[side].sent_turn)
        return bout_fail(error, "stale_turn", "the match is at turn %u", b->ticks);
    return bout_take_turn(b, side, turn, 0, error);
}

const char *env_match_play(env_match *m, int32_t side, const void *turn, size_t size, bool is_json,
                           uint32_t thinking_ms, problem *why)
{
    bout_error error;
    if (!take_turn(m, side, turn, size, is_json, &error)) {
        *why = error.why;
        return error.code;
    }
    m->bout.sides[side].thinking_ms = thinking_ms;
    advance(m);
    return NULL;
}

uint32_t env_match_asked(const env_match *m)
{
    return (uint32_t)(bout_asks(&m->bout, 0) | bout_asks(&m->bout, 1) << 1);
}

uint32_t env_match_turn(const env_match *m)
{
    return m->bout.ticks;
}

int32_t env_match_winner(const env_match *m)
{
    return m->fought && m->finished.result.winner != DUEL_NO_WINNER ? m->finished.result.winner : -1;
}

static void begin_answer(env_match *m)
{
    region_reset(&m->scratch);
    buffer_clear(&m->out);
}

static const void *bytes_of(const buffer *answer, size_t *size)
{
    *size = answer->size;
    return answer->data;
}

const void *env_match_observe(env_match *m, int32_t side, bool as_json, size_t *size)
{
    begin_answer(m);
    bout_observe(&m->bout, side, m->bout.sides[side].sent_turn, &m->scratch, &m->out);
    if (as_json) {
        const ProtobufCMessage *update =
            message_unpack(&pb__update__descriptor, m->out.data, m->out.size, &m->scratch, NULL);
        buffer_clear(&m->out);
        message_to_json(update, &m->out);
    }
    return bytes_of(&m->out, size);
}

const void *env_match_result(env_match *m, size_t *size)
{
    begin_answer(m);
    message_pack(&record_of(m)->base, &m->out);
    return bytes_of(&m->out, size);
}

const void *env_match_replay(env_match *m, size_t *size)
{
    if (m->replay.size == 0)
        replay_pack(&m->finished, m->fought, 0, &m->replay);
    return bytes_of(&m->replay, size);
}

const void *env_match_analysis(env_match *m, size_t *size, problem *why)
{
    begin_answer(m);
    const void *packed = env_match_replay(m, size);
    const Pb__Replay *replay = replay_read(packed, *size, &m->scratch, why);
    const Pb__Analysis *analysis = replay ? replay_analyze(replay, &m->scratch, why) : NULL;
    if (!analysis)
        return NULL;
    message_pack(&analysis->base, &m->out);
    return bytes_of(&m->out, size);
}
