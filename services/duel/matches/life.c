/* A match's life on its host, from asking store for an id to being forgotten. */
#include "services/duel/matches/private.h"

#include "protocol/duel_message.h"
#include "replay/replay.h"
#include "tickstone/bus/v1/records.pb-c.h"

#include <sodium.h>
#include <utlist.h>

enum {
    /* A turn may ask for hundreds of ticks. They run in slices, with the other matches served between. */
    SLICE_MS = 2,
    KEPT_OVER_MS = 60000,
    KEPT_OVER_MAX = 4096,
};

uint32_t match_host_room(const match_host *host)
{
    int64_t room = host->content && !host->drain_ends_ms ? host->settings->capacity : 0;
    for (hosted_stage stage = 0; stage < HOSTED_OVER; stage++)
        room -= host->counts[stage];
    return (uint32_t)GREATER(room, 0);
}

hosted *match_host_find(const match_host *host, uint32_t id)
{
    hosted *found;
    HASH_FIND(hh, host->by_id, &id, sizeof(id), found);
    return found;
}

static void enter(hosted *h, hosted_stage stage)
{
    h->host->counts[h->stage]--;
    h->host->counts[stage]++;
    /* A failed acceptance does not lengthen an invitation. */
    if (stage != HOSTED_STARTING && (stage != HOSTED_INVITED || h->stage == HOSTED_OPENING))
        h->since_ms = clock_monotonic_ms();
    h->stage = stage;
}

void hosted_free(hosted *h)
{
    match_host *host = h->host;
    if (h->stage != HOSTED_OPENING)
        HASH_DEL(host->by_id, h);
    if (h->stage == HOSTED_OVER)
        DL_DELETE(host->over, h);
    host->counts[h->stage]--;
    timer_free(h->tick_timer);
    bout_free(&h->bout);
    vector_free(&h->waiters);
    buffer_free(&h->result);
    free(h);
}

static void ask_store(hosted *h, const ProtobufCMessageDescriptor *type, const buffer *question,
                      const ProtobufCMessageDescriptor *answer_type, bus_function *done)
{
    h->is_asking = true;
    bus_request_bytes(h->host->bus, h->host->store, type, question->data, question->size,
                      &(bus_call){answer_type, done, h, STORE_TIMEOUT_MS, h->asker.trace});
}

static void rate_bot(hosted *h)
{
    match *m = &h->bout.match;
    const bot_kind *bot = h->bout.sides[1].bot.kind;
    if (bot && !m->unrated)
        m->sides[1].bot_rating =
            bot_ratings_get(h->host->bot_ratings, h->bout.content,
                            (bot_matchup){bot, content_kit_set(h->bout.content, m->kit_set), m->sides[1].role,
                                          m->sides[0].role});
}

/* The end. */

static void on_stored(void *context, const bus_message *answer)
{
    hosted *h = context;
    match_host *host = h->host;
    h->is_asking = false;
    if (answer->error_code)
        return;
    region_reset(&host->scratch);
    const Pb__Duel *record = h->bout.fight ? answer->body : bout_cancelled_outline(&h->bout, &host->scratch);
    bool was_cancelled = strcmp(record->reason, duel_reason_name(DUEL_REASON_CANCELLED)) == 0;
    metric_add(was_cancelled ? host->cancelled : host->finished, 1);
    fight_free(bout_close(&h->bout, record, &host->scratch));
    buffer_free(&h->result);
    enter(h, HOSTED_OVER);
    DL_APPEND(host->over, h);
    calls_serve_waiters(h, h->since_ms);
    if (host->counts[HOSTED_OVER] > KEPT_OVER_MAX)
        hosted_free(host->over);
}

/* The sweep sends it again until store has it. An invitation leaves no duel. */
static void send_result(hosted *h)
{
    if (h->bout.fight)
        ask_store(h, &bus__store_match__descriptor, &h->result, &pb__duel__descriptor, on_stored);
    else
        ask_store(h, &bus__lapse_match__descriptor, &h->result, &bus__lapse_match__descriptor, on_stored);
}

static void pack_result(hosted *h)
{
    const match *m = &h->bout.match;
    /* Read the bot's rating again: the first estimate, from a few duels, can be hundreds of points out. */
    if (bot_ratings_are_of(h->host->bot_ratings, h->bout.content))
        rate_bot(h);
    buffer *replay = &h->host->reply;
    buffer_clear(replay);
    if (m->result.reason != DUEL_REASON_CANCELLED)
        replay_pack(m, h->bout.fight, 0, replay);
    region_reset(&h->host->scratch);
    uint32_t accounts[] = {m->sides[0].account, m->sides[1].account};
    Bus__FinishedDuel finished = BUS__FINISHED_DUEL__INIT;
    finished.duel = duel_record_message(m, h->bout.fight, &h->host->scratch);
    finished.accounts = accounts;
    finished.n_accounts = COUNT_OF(accounts);
    finished.replay = (ProtobufCBinaryData){replay->size, replay->data};
    Bus__StoreMatch request = BUS__STORE_MATCH__INIT;
    request.finished = &finished;
    message_pack(&request.base, &h->result);
}

static void conclude(hosted *h)
{
    timer_free(h->tick_timer);
    h->tick_timer = NULL;
    Bus__LapseMatch lapse = BUS__LAPSE_MATCH__INIT;
    lapse.id = h->bout.match.id;
    if (h->bout.fight)
        pack_result(h);
    else
        message_pack(&lapse.base, &h->result);
    enter(h, HOSTED_STORING);
    send_result(h);
}

void hosted_cancel(hosted *h)
{
    if (h->stage == HOSTED_FIGHTING)
        bout_cancel(&h->bout);
    if (h->stage == HOSTED_FIGHTING || h->stage == HOSTED_INVITED)
        conclude(h);
}

/* The fight. */

static void count_tick(const hosted *h, uint64_t delay_ms)
{
    match_host *host = h->host;
    metric_add(host->ticks, 1);
    if (h->bout.match.lockstep)
        return;
    metric_observe(host->tick_delay, (double)delay_ms / 1e3);
    metric_add(host->late_ticks, delay_ms >= h->bout.tick_ms);
}

void hosted_advance(hosted *h)
{
    bout *b = &h->bout;
    uint64_t now_ms = clock_monotonic_ms(), slice_ends_ms = now_ms + SLICE_MS;
    while (bout_is_fighting(b) && bout_due_ms(b) <= now_ms && now_ms < slice_ends_ms) {
        uint64_t due_ms = bout_due_ms(b);
        region_reset(&h->host->scratch);
        bout_run_tick(b, now_ms, &h->host->scratch);
        now_ms = clock_monotonic_ms();
        count_tick(h, now_ms - due_ms);
    }
    if (bout_is_fighting(b))
        timer_start_at(h->tick_timer, bout_due_ms(b) * 1000000);
    else if (h->stage == HOSTED_FIGHTING)
        conclude(h);
    calls_serve_waiters(h, now_ms);
}

static void on_due(void *context)
{
    hosted_advance(context);
}

void hosted_take_standing(hosted *h, const Bus__MatchStanding *standing)
{
    for (int side = 0; side < DUEL_SIDES; side++) {
        if (h->bout.match.sides[side].account != standing->account)
            continue;
        h->bout.sides[side].muted = standing->muted;
        h->bout.sides[side].barred |= standing->barred;
    }
}

/* The beginning. */

static void take_accounts(hosted *h, const Bus__MatchOpened *opened)
{
    match *m = &h->bout.match;
    for (size_t side = 0; side < LESSER(opened->n_standings, opened->n_names) && side < DUEL_SIDES; side++) {
        m->sides[side].account = opened->standings[side]->account;
        text_copy(m->sides[side].name, sizeof(m->sides[side].name), opened->names[side]);
        hosted_take_standing(h, opened->standings[side]);
    }
}

static void begin(hosted *h, const Bus__MatchOpened *opened)
{
    match *m = &h->bout.match;
    if (!m->unrated && opened->others_running >= RATED_MATCHES_AT_ONCE_MAX)
        m->unrated = DUEL_UNRATED_MANY_AT_ONCE;
    rate_bot(h);
    enter(h, HOSTED_FIGHTING);
    bout_begin(&h->bout, h->host->router, h->since_ms);
    h->tick_timer = timer_new(service_loop(h->host->service), on_due, h);
    hosted_advance(h);
}

static void on_opened(void *context, const bus_message *answer)
{
    hosted *h = context;
    match_host *host = h->host;
    const Bus__MatchOpened *opened = answer->body;
    h->is_asking = false;
    if (!opened) {
        bus_fail(host->bus, h->asker, answer->error_code, "%s", answer->error_message);
        hosted_free(h);
        return;
    }
    h->bout.match.id = opened->id;
    take_accounts(h, opened);
    HASH_ADD(hh, host->by_id, bout.match.id, sizeof(h->bout.match.id), h);
    if (h->bout.sides[1].bot.kind)
        begin(h, opened);
    else
        enter(h, HOSTED_INVITED);
    Pb__CreateMatchResponse created = PB__CREATE_MATCH_RESPONSE__INIT;
    created.id = opened->id;
    Pb__MatchReply reply = PB__MATCH_REPLY__INIT;
    reply.reply_case = PB__MATCH_REPLY__REPLY_CREATED;
    reply.created = &created;
    bus_reply(host->bus, h->asker, &reply.base);
}

static void ask_to_admit(hosted *h, bus_origin asker, const ProtobufCMessage *request, bus_function *done)
{
    buffer *packed = &h->host->reply;
    buffer_clear(packed);
    message_pack(request, packed);
    h->asker = asker;
    ask_store(h, request->descriptor, packed, &bus__match_opened__descriptor, done);
}

static bool check_room(const match_host *host, bout_error *error)
{
    if (!host->content || host->drain_ends_ms)
        return bout_fail(error, "not_hosting", "this host of matches is starting or stopping");
    return match_host_room(host) > 0 ||
           bout_fail(error, "busy", "the hosts of matches are full; try again shortly");
}

void hosted_create(match_host *host, bus_origin origin, uint32_t account,
                   const Pb__CreateMatchRequest *request)
{
    const match_host_settings *settings = host->settings;
    bout_error error;
    if (!check_room(host, &error)) {
        bus_fail(host->bus, origin, error.code, "%s", error.why.text);
        return;
    }
    hosted *h = memory_new(1, sizeof(*h));
    h->host = host;
    host->counts[HOSTED_OPENING]++;
    uint8_t entropy[RANDOM_KEY_BYTES];
    randombytes_buf(entropy, sizeof(entropy));
    bout_limits limits = {(uint32_t)settings->tick_ms, (uint32_t)settings->max_turn_ms,
                          (uint32_t)settings->max_bank_ms};
    if (!bout_prepare(&h->bout, request, host->content, &limits, entropy, &error)) {
        bus_fail(host->bus, origin, error.code, "%s", error.why.text);
        hosted_free(h);
        return;
    }
    h->bout.match.content_version = host->content_version;
    region_reset(&host->scratch);
    Bus__OpenMatch open = BUS__OPEN_MATCH__INIT;
    open.account = account;
    open.opponent = h->bout.sides[1].bot.kind ? "" : request->opponent;
    open.record = bout_cancelled_outline(&h->bout, &host->scratch);
    open.turn_ms = h->bout.turn_ms;
    open.bank_ms = h->bout.sides[0].bank_ms;
    ask_to_admit(h, origin, &open.base, on_opened);
}

static void on_started(void *context, const bus_message *answer)
{
    hosted *h = context;
    h->is_asking = false;
    if (answer->error_code) {
        enter(h, HOSTED_INVITED);
        bus_fail(h->host->bus, h->asker, answer->error_code, "%s", answer->error_message);
        return;
    }
    take_accounts(h, answer->body);
    begin(h, answer->body);
    calls_answer(h, h->asker, 1, 0);
}

void hosted_accept(hosted *h, bus_origin origin, const char *model)
{
    match_side *own = &h->bout.match.sides[1];
    text_copy(own->model, sizeof(own->model), model);
    enter(h, HOSTED_STARTING);
    Bus__StartMatch start = BUS__START_MATCH__INIT;
    start.id = h->bout.match.id;
    start.account = own->account;
    ask_to_admit(h, origin, &start.base, on_started);
}

void hosted_sweep(hosted *h, uint64_t now_ms)
{
    uint64_t age_ms = now_ms - LESSER(now_ms, h->since_ms);
    bool has_barred_side = h->bout.sides[0].barred || h->bout.sides[1].barred;
    calls_serve_waiters(h, now_ms);
    if (h->stage == HOSTED_OVER && age_ms >= KEPT_OVER_MS)
        hosted_free(h);
    else if (h->stage == HOSTED_STORING && !h->is_asking)
        send_result(h);
    else if (h->stage == HOSTED_INVITED &&
             (has_barred_side || age_ms >= (uint64_t)h->host->settings->invitation_ms))
        hosted_cancel(h);
    else if (h->stage == HOSTED_FIGHTING && has_barred_side)
        hosted_advance(h);
}
