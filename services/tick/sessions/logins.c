/* From the wish to enter to the first tick in the world. */
#include "protocol/saves.h"
#include "services/tick/sessions/private.h"

enum {
    LOADS_IN_FLIGHT_MAX = 128, /* so that a rush of logins leaves store time for commits */
    LOAD_RETRY_MS = 2000,
    /* Less than a gateway waits, so that an action which has failed cannot still happen. */
    OPERATOR_TIMEOUT_MS = 10000,
};

typedef struct arrival {
    bool is_new, locked, damaged;
    character character;
    death_lock lock;
} arrival;

static void end_load(session_state *sessions, presence *p)
{
    sessions->loads_in_flight -= p->in_flight;
    p->in_flight = false;
}

void login_forget(session_state *sessions, presence *p)
{
    end_load(sessions, p);
    if (p->arrival)
        character_free(&p->arrival->character);
    free(p->arrival);
    p->arrival = NULL;
}

static void queue_load(session_state *sessions, presence *p)
{
    p->stage = STAGE_WANTED;
    *vector_push(&sessions->to_load) = p->account;
}

void login_begin(session_state *sessions, presence *p)
{
    if (p->house) {
        p->stage = STAGE_LOADED;
        *vector_push(&sessions->arrivals) = p;
        return;
    }
    p->first_request_number = sessions->ctx->last_request_number + 1;
    p->standing_is_news = false;
    queue_load(sessions, p);
    logins_ask(sessions);
}

static void ask(session_state *sessions, presence *p)
{
    Bus__LoadCharacter request = BUS__LOAD_CHARACTER__INIT;
    request.world = sessions->ctx->options.world;
    request.epoch = sessions->ctx->epoch;
    request.account = p->account;
    request.for_operator = p->operator_actions.count > 0;
    p->stage = STAGE_LOADING;
    p->must_load = p->in_flight = true;
    p->asked_ms = sessions->ctx->now.monotonic_ms;
    sessions->loads_in_flight++;
    p->last_request_number = ++sessions->ctx->last_request_number;
    sessions->ctx->ports.request_from_store(sessions->ctx->ports.context,
                                            (uint64_t)p->last_request_number << 32 | p->account,
                                            &request.base, p->trace);
}

void logins_ask(session_state *sessions)
{
    if (sessions->ctx->state != CORE_RUNNING || sessions->ctx->stop_wanted || !sessions->ctx->store_is_up)
        return;
    while (sessions->next_load < sessions->to_load.count && sessions->loads_in_flight < LOADS_IN_FLIGHT_MAX) {
        presence *p = presence_find(sessions, sessions->to_load.items[sessions->next_load++]);
        if (p && p->stage == STAGE_WANTED)
            ask(sessions, p);
    }
    if (sessions->next_load > sessions->to_load.count / 2) {
        sessions->to_load.count -= sessions->next_load;
        memmove(sessions->to_load.items, sessions->to_load.items + sessions->next_load,
                sessions->to_load.count * sizeof *sessions->to_load.items);
        sessions->next_load = 0;
    }
}

void logins_open(session_state *sessions, const Bus__WorldOpened *opened)
{
    sessions->loaded_ms = sessions->ctx->now.monotonic_ms;
    for (size_t i = 0; i < opened->n_locked_accounts; i++) {
        uint32_t account = opened->locked_accounts[i];
        presence *p = presence_find(sessions, account);
        if (!p && account) {
            p = presence_new(sessions, account, "");
            login_begin(sessions, p);
        }
        if (p)
            p->must_load = true;
    }
    logins_ask(sessions);
}

/* For when store certainly does not hold the character for us. */
static void give_up(session_state *sessions, presence *p, client_error why)
{
    metric_add(sessions->ctx->measures.logins_refused, 1);
    presence_turn_away(sessions, p, why);
    presence_refuse_operator(sessions, p, why, UINT64_MAX);
    presence_free(sessions, p);
}

static void take_refusal(session_state *sessions, presence *p, uint32_t request_number, const char *code,
                         const char *message)
{
    static const char *const FINAL[] = {"in_other_world", "banned", "bad_token", "not_found",
                                        "character_locked"};
    log_traced(sessions->ctx->log, LOG_LEVEL_DEBUG, p->trace, "could not load account %u: %s", p->account,
               message);
    if (strcmp(code, "stale_epoch") == 0) {
        lease_lose(sessions->commit, message);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(FINAL); i++) {
        if (strcmp(code, FINAL[i]) != 0)
            continue;
        /* A later request may still get the character, and its answer may be lost. */
        if (request_number == p->last_request_number)
            give_up(sessions, p, (client_error){code, message});
        else
            presence_turn_away(sessions, p, (client_error){code, message});
        return;
    }
    /* The load may have been committed all the same, so it is asked for again until it is known. */
    if (strcmp(code, "busy") != 0 && strcmp(code, BUS_TIMEOUT) != 0)
        presence_turn_away(sessions, p, DATABASE_UNAVAILABLE);
}

static bool read_arrival(session_state *sessions, presence *p, const Bus__CharacterLoaded *loaded,
                         problem *why)
{
    symbols *names = game_content(sessions->ctx->game)->symbols;
    arrival *a = p->arrival = memory_new(1, sizeof *a);
    a->is_new = !loaded->character;
    a->locked = loaded->death_lock != NULL;
    bool is_sound = text_check_account_name(loaded->name, why) &&
                    (a->is_new || character_from_message(names, loaded->character, &a->character, why)) &&
                    (!a->locked || death_lock_from_message(names, loaded->death_lock, &a->lock, why));
    a->lock.age_ms = loaded->death_age_ms;
    return is_sound;
}

static void take_character(session_state *sessions, presence *p, const Bus__CharacterLoaded *loaded)
{
    problem why;
    sessions->loaded_ms = sessions->ctx->now.monotonic_ms;
    p->stage = STAGE_LOADED;
    *vector_push(&sessions->arrivals) = p;
    if (!read_arrival(sessions, p, loaded, &why)) {
        log_error(sessions->ctx->log,
                  "the stored character of account %u cannot be used, and is left as it is: %s", p->account,
                  why.text);
        p->arrival->damaged = true;
        presence_turn_away(sessions, p,
                           (client_error){"damaged_character",
                                          "Your stored character is damaged. Ask an operator to repair it."});
        presence_refuse_operator(sessions, p, (client_error){"damaged_character", why.text}, UINT64_MAX);
        return;
    }
    text_copy(p->name, sizeof p->name, loaded->name);
    if (loaded->character && loaded->character->receipts)
        receipts_unpack(&p->receipts, loaded->character->receipts->packed.data,
                        loaded->character->receipts->packed.len);
    if (loaded->standing) {
        p->token_generation = GREATER(p->token_generation, loaded->standing->token_generation);
        /* A standing that came with a commit may be newer than this one. If it is older, the next commit
         * corrects it. */
        if (!p->standing_is_news) {
            p->banned = loaded->standing->banned;
            p->muted = loaded->standing->muted;
        }
    }
    presence_enforce(sessions, p);
}

void login_take_answer(session_state *sessions, uint64_t request_id, const Bus__CharacterLoaded *loaded,
                       const char *error_code, const char *error_message)
{
    presence *p = presence_find(sessions, (uint32_t)request_id);
    if (!sessions->ctx->game)
        return;
    if (!p && loaded) {
        /* A delayed request took the character after all. It is loaded afresh, so as to be let go. */
        p = presence_new(sessions, (uint32_t)request_id, "");
        p->must_load = true;
        login_begin(sessions, p);
        return;
    }
    if (!p || p->stage > STAGE_LOADING || request_id >> 32 < p->first_request_number)
        return;
    end_load(sessions, p);
    if (loaded)
        take_character(sessions, p, loaded);
    else
        take_refusal(sessions, p, (uint32_t)(request_id >> 32), error_code, error_message);
    logins_ask(sessions);
}

static bool has_waited_too_long(const session_state *sessions, UNUSED const presence *p, const waiter *w)
{
    return !w->session_serial && sessions->ctx->now.monotonic_ms - w->arrived_ms >= LOGIN_TIMEOUT_MS;
}

static void refuse_overdue(session_state *sessions, presence *p)
{
    uint64_t now_ms = sessions->ctx->now.monotonic_ms;
    bool stalled = now_ms - sessions->loaded_ms >= LOGIN_TIMEOUT_MS;
    client_error why = !sessions->ctx->game || sessions->ctx->stop_wanted
                           ? context_unavailable_error(sessions->ctx)
                       : stalled ? DATABASE_UNAVAILABLE
                                 : (client_error){"busy", "Many players are entering. Try again shortly."};
    presence_refuse_waiters(sessions, p, why, has_waited_too_long);
    presence_refuse_operator(sessions, p, why, now_ms - LESSER(now_ms, OPERATOR_TIMEOUT_MS));
    if (!p->connection || sessions->ctx->stop_wanted || p->house)
        return;
    uint64_t waited_ms = now_ms - p->connection->opened_ms;
    if (sessions->ctx->game ? stalled && waited_ms >= LOGIN_TIMEOUT_MS : waited_ms >= WORLD_OPEN_TIMEOUT_MS)
        presence_turn_away(sessions, p, why);
}

void login_review(session_state *sessions, presence *p)
{
    refuse_overdue(sessions, p);
    bool wanted = p->connection || p->waiters.count || p->operator_actions.count;
    if (!wanted)
        p->held_until_ms = p->polled_until_ms = 0;
    if (p->stage == STAGE_RELEASING && sessions->commit->pending.durable_tick >= p->release_tick) {
        if (wanted)
            login_begin(sessions, p);
        else
            presence_free(sessions, p);
    } else if (p->stage == STAGE_WANTED && !wanted && !p->must_load) {
        presence_free(sessions, p);
    } else if (p->stage == STAGE_LOADING && sessions->ctx->now.monotonic_ms - p->asked_ms >= LOAD_RETRY_MS) {
        end_load(sessions, p);
        queue_load(sessions, p);
    }
}

static bool is_to_enter(const session_state *sessions, const presence *p)
{
    if (sessions->ctx->stop_wanted || (p->arrival && p->arrival->damaged))
        return false;
    return p->connection || p->waiters.count || p->operator_actions.count ||
           (p->arrival && p->arrival->locked);
}

static void release_unwanted(session_state *sessions, presence *p)
{
    if (!p->house)
        batch_release(sessions->commit, p->account);
    receipts_free(&p->receipts);
    p->stage = STAGE_RELEASING;
    p->release_tick = p->house ? 0 : game_tick(sessions->ctx->game) + 1;
}

static void enter(session_state *sessions, presence *p)
{
    player_arrival entry = {
        .account = p->double_of ? p->double_of : p->account, .name = p->name, .house = p->house, .host = p};
    character body;
    if (p->house) {
        body = character_new(game_content(sessions->ctx->game));
        body.position = game_content(sessions->ctx->game)->lobby.spawn;
        entry.character = &body;
    } else {
        entry.character = p->arrival->is_new ? NULL : &p->arrival->character;
        entry.lock = p->arrival->locked ? &p->arrival->lock : NULL;
    }
    entity_id id = game_enter(sessions->ctx->game, &entry);
    presence_begin_play(sessions, p, game_player(sessions->ctx->game, id));
    /* The stakes of a duel that a crash cut short come back as claims. What does not fit goes on waiting. */
    if (p->player->character.claims.count)
        game_command(sessions->ctx->game, &(command){.kind = COMMAND_CLAIM, .player = id});
    metric_add(sessions->ctx->measures.logins, 1);
    log_traced(sessions->ctx->log, LOG_LEVEL_DEBUG, p->trace, "%s enters at tick %u", p->name,
               game_tick(sessions->ctx->game) + 1);
    presence_review(sessions, p);
}

void logins_enter(session_state *sessions)
{
    vector_each (arrived, &sessions->arrivals) {
        presence *p = *arrived;
        if (is_to_enter(sessions, p))
            enter(sessions, p);
        else
            release_unwanted(sessions, p);
        login_forget(sessions, p);
        p->must_load = false;
    }
    vector_clear(&sessions->arrivals);
}
