/* Who counts as connected, and when a player leaves. */
#include "services/tick/sessions/private.h"

#include <ctype.h>

static const client_error BANNED = {"banned", "This account is banned."};
static const client_error WORLD_FULL = {"world_full", "This world is full."};
static const client_error NO_ACCOUNT = {"bad_token", "There is no such account."};

presence *presence_find(const session_state *sessions, uint32_t account)
{
    presence *p;
    HASH_FIND(hh, sessions->presences, &account, sizeof account, p);
    return p;
}

/* False if it is too long to be a name. */
static bool fold(char out[ACCOUNT_NAME_MAX + 1], const char *name)
{
    size_t length = strnlen(name, ACCOUNT_NAME_MAX);
    for (size_t i = 0; i < length; i++)
        out[i] = (char)tolower((unsigned char)name[i]);
    out[length] = '\0';
    return name[length] == '\0';
}

presence *presence_named(const session_state *sessions, const char *name)
{
    char folded[ACCOUNT_NAME_MAX + 1];
    presence *p = NULL;
    if (fold(folded, name))
        HASH_FIND(by_name, sessions->names, folded, strlen(folded), p);
    return p;
}

presence *presence_of(const entity *e)
{
    return as_player(e) ? as_player(e)->host : NULL;
}

presence *presence_new(session_state *sessions, uint32_t account, const char *name)
{
    presence *p = memory_new(1, sizeof *p);
    p->account = account;
    text_copy(p->name, sizeof p->name, name);
    HASH_ADD(hh, sessions->presences, account, sizeof account, p);
    return p;
}

void presence_begin_play(session_state *sessions, presence *p, const player *entered)
{
    p->stage = STAGE_PLAYING;
    p->player = entered;
    p->connected = true;
    *vector_push(&sessions->entered) = p;
    fold(p->folded_name, p->name);
    HASH_ADD(by_name, sessions->names, folded_name, strlen(p->folded_name), p);
}

static void end_play(session_state *sessions, presence *p)
{
    if (p->player)
        HASH_DELETE(by_name, sessions->names, p);
    p->player = NULL;
    p->changed_parts = 0;
    self_cache_free(&p->self);
    receipts_free(&p->receipts);
    journal_free(p->journal);
    p->journal = NULL;
}

void presence_free(session_state *sessions, presence *p)
{
    assert(!p->connection && !p->pilot);
    end_play(sessions, p);
    login_forget(sessions, p);
    vector_each (w, &p->waiters)
        buffer_free(&w->command);
    vector_free(&p->waiters);
    vector_each (w, &p->operator_actions)
        buffer_free(&w->command);
    vector_free(&p->operator_actions);
    HASH_DELETE(hh, sessions->presences, p);
    free(p);
}

static client_error check_standing(const presence *p, uint32_t token_generation)
{
    if (p->banned)
        return BANNED;
    return !p->house && token_generation < p->token_generation ? REVOKED : (client_error){0};
}

static client_error check_newcomer(const session_state *sessions, bool house)
{
    if (house)
        return (client_error){0};
    if (sessions->ctx->maintenance)
        return (client_error){"maintenance", "This world is closed for maintenance."};
    if (sessions->ctx->game && (!sessions->ctx->store_is_up || sessions->ctx->state == CORE_PAUSED))
        return DATABASE_UNAVAILABLE;
    return (client_error){0};
}

presence *presence_admit(session_state *sessions, const Bus__Identity *who, bool house, trace_id trace,
                         client_error *why)
{
    if (!who) {
        *why = NO_ACCOUNT;
        return NULL;
    }
    presence *p = presence_find(sessions, who->account);
    if (!who->account || !text_check_account_name(who->name, NULL) || (p && p->house != house))
        *why = NO_ACCOUNT;
    else if (p && p->player)
        *why = check_standing(p, who->token_generation);
    else if (!p && HASH_COUNT(sessions->presences) >= sessions->ctx->options.max_players)
        *why = WORLD_FULL;
    else
        *why = check_newcomer(sessions, house);
    if (why->code) {
        metric_add(sessions->ctx->measures.logins_refused, 1);
        log_traced(sessions->ctx->log, LOG_LEVEL_DEBUG, trace, "refused account %u: %s", who->account,
                   why->code);
        return NULL;
    }
    if (!p) {
        p = presence_new(sessions, who->account, who->name);
        p->house = house;
        p->double_of = house ? who->double_of : 0;
        p->trace = trace;
        login_begin(sessions, p);
    }
    return p;
}

presence *presence_admit_call(session_state *sessions, bus_origin origin, const Bus__Identity *who)
{
    client_error why = sessions->ctx->stop_wanted || sessions->ctx->state == CORE_FENCED
                           ? context_unavailable_error(sessions->ctx)
                           : (client_error){0};
    presence *p = why.code ? NULL : presence_admit(sessions, who, false, origin.trace, &why);
    if (!p) {
        context_fail(sessions->ctx, origin, why);
        return NULL;
    }
    p->polled_until_ms = sessions->ctx->now.monotonic_ms + sessions->ctx->options.presence_ms;
    p->polled_generation = GREATER(p->polled_generation, who->token_generation);
    p->caller_generation = who->token_generation;
    if (p->player && !p->journal)
        p->journal = journal_new(game_tick(sessions->ctx->game));
    return p;
}

presence *presence_admit_operator(session_state *sessions, bus_origin origin, const Bus__Identity *who)
{
    presence *p = who ? presence_find(sessions, who->account) : NULL;
    client_error why = {0};
    if (!who || !who->account || (p && p->house))
        why = NO_ACCOUNT;
    else if (!p && HASH_COUNT(sessions->presences) >= sessions->ctx->options.max_players)
        why = WORLD_FULL;
    else if (p && p->operator_actions.count >= WAITERS_MAX)
        why = (client_error){"busy", "Too many actions are waiting for this player."};
    if (why.code) {
        context_fail(sessions->ctx, origin, why);
        return NULL;
    }
    if (!p) {
        p = presence_new(sessions, who->account, who->name);
        p->trace = origin.trace;
        /* This stage has nothing to wait for, so the next review loads the character. By then the caller has
         * queued its action. */
        p->stage = STAGE_RELEASING;
    }
    return p;
}

void presence_refuse_operator(session_state *sessions, presence *p, client_error why, uint64_t arrived_by_ms)
{
    while (p->operator_actions.count && p->operator_actions.items[0].arrived_ms <= arrived_by_ms) {
        context_fail(sessions->ctx, p->operator_actions.items[0].origin, why);
        buffer_free(&p->operator_actions.items[0].command);
        vector_remove(&p->operator_actions, 0);
    }
}

bool presence_is_piloted(const presence *p)
{
    return p->player && p->player->duel.has_plan && player_is_away(p->player);
}

void presence_refuse_waiters(session_state *sessions, presence *p, client_error why,
                             bool (*is_due)(const session_state *, const presence *, const waiter *))
{
    uint32_t kept = 0;
    vector_each (w, &p->waiters) {
        if (is_due && !is_due(sessions, p, w)) {
            p->waiters.items[kept++] = *w;
            continue;
        }
        if (!w->session_serial)
            context_fail(sessions->ctx, w->origin, why);
        buffer_free(&w->command);
    }
    p->waiters.count = kept;
}

void presence_turn_away(session_state *sessions, presence *p, client_error why)
{
    session_end(sessions, p->connection, why);
    presence_refuse_waiters(sessions, p, why, NULL);
    p->held_until_ms = p->polled_until_ms = 0;
}

static bool has_old_token(UNUSED const session_state *sessions, const presence *p, const waiter *w)
{
    return w->token_generation < p->token_generation;
}

void presence_enforce(session_state *sessions, presence *p)
{
    if (p->house)
        return;
    if (p->banned) {
        presence_turn_away(sessions, p, BANNED);
        return;
    }
    if (p->connection && p->connection->token_generation < p->token_generation)
        session_end(sessions, p->connection, REVOKED);
    presence_refuse_waiters(sessions, p, REVOKED, has_old_token);
    if (p->polled_generation < p->token_generation)
        p->polled_until_ms = 0;
}

void presence_take_standing(session_state *sessions, const Bus__Standing *standing)
{
    presence *p = presence_find(sessions, standing->account);
    if (!p)
        return;
    p->token_generation = GREATER(p->token_generation, standing->token_generation);
    p->banned = standing->banned;
    p->muted = standing->muted;
    p->standing_is_news = true;
    presence_enforce(sessions, p);
}

static void review_connection(session_state *sessions, presence *p)
{
    uint64_t now_ms = sessions->ctx->now.monotonic_ms;
    /* The wait for a duel can be long, and the clock starts again when it is over. */
    if (p->polled_until_ms && (p->player->duel.queued || p->waiters.count))
        p->polled_until_ms = GREATER(p->polled_until_ms, now_ms + sessions->ctx->options.presence_ms);
    if (p->polled_until_ms > now_ms) {
        *vector_push(&sessions->pollers) = p;
    } else if (p->journal || p->polled_until_ms) {
        p->polled_until_ms = 0;
        journal_free(p->journal);
        p->journal = NULL;
    }
    if (p->pilot && !presence_is_piloted(p))
        session_end(sessions, p->pilot, NOT_PILOTED);

    bool connected = p->connection || p->polled_until_ms || p->held_until_ms > now_ms;
    if (connected && (!p->connected || p->has_reconnected))
        game_reconnect(sessions->ctx->game, p->player->body.id);
    else if (!connected && p->connected)
        game_disconnect(sessions->ctx->game, p->player->body.id);
    p->connected = connected;
    p->has_reconnected = false;
}

void presence_review(session_state *sessions, presence *p)
{
    if (p->player)
        review_connection(sessions, p);
    else
        login_review(sessions, p);
}

void presences_review(session_state *sessions)
{
    vector_clear(&sessions->pollers);
    vector_clear(&sessions->entered);
    presence *next;
    for (presence *p = sessions->presences; p; p = next) {
        next = p->hh.next;
        presence_review(sessions, p);
    }
    logins_ask(sessions);
}

void presences_release_departed(session_state *sessions)
{
    if (!sessions->ctx->output)
        return;
    vector_each (departed, &sessions->ctx->output->departed) {
        presence *p = (*departed)->host;
        if (!p)
            continue;
        log_debug(sessions->ctx->log, "%s left at tick %u", p->name, sessions->ctx->output->tick);
        end_play(sessions, p);
        p->stage = STAGE_RELEASING;
        p->release_tick = p->house ? 0 : sessions->ctx->output->tick;
        session_end(sessions, p->pilot, NOT_PILOTED);
        /* At a stop sessions end with their link, so that gateways open them again in the next epoch. */
        if (!sessions->ctx->stop_wanted)
            presence_turn_away(sessions, p, (client_error){"logged_out", "You have logged out."});
    }
}
