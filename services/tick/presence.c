#include "services/tick/state.h"

#include <ctype.h>

static const denial BANNED = {"banned", "This account is banned."};
static const denial NO_ACCOUNT = {"bad_token", "There is no such account."};

presence *presence_find(const core *c, uint32_t account)
{
    presence *p;
    HASH_FIND(hh, c->presences, &account, sizeof account, p);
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

presence *presence_named(const core *c, const char *name)
{
    char folded[ACCOUNT_NAME_MAX + 1];
    presence *p = NULL;
    if (fold(folded, name))
        HASH_FIND(by_name, c->names, folded, strlen(folded), p);
    return p;
}

presence *presence_of(const entity *e)
{
    return as_player(e) ? as_player(e)->host : NULL;
}

presence *presence_new(core *c, uint32_t account, const char *name)
{
    presence *p = memory_new(1, sizeof *p);
    p->account = account;
    text_copy(p->name, sizeof p->name, name);
    HASH_ADD(hh, c->presences, account, sizeof account, p);
    return p;
}

void presence_begin_play(core *c, presence *p, const player *entered)
{
    p->stage = STAGE_PLAYING;
    p->player = entered;
    p->connected = true;
    mail_open_box(&c->mail, entered->body.id);
    fold(p->folded_name, p->name);
    HASH_ADD(by_name, c->names, folded_name, strlen(p->folded_name), p);
}

static void end_play(core *c, presence *p)
{
    if (p->player)
        HASH_DELETE(by_name, c->names, p);
    p->player = NULL;
    p->changed_parts = 0;
    self_cache_free(&p->self);
    receipts_free(&p->receipts);
    journal_free(p->journal);
    p->journal = NULL;
}

void presence_free(core *c, presence *p)
{
    assert(!p->connection && !p->pilot);
    end_play(c, p);
    login_forget(c, p);
    vector_each (w, &p->waiters)
        buffer_free(&w->command);
    vector_free(&p->waiters);
    HASH_DELETE(hh, c->presences, p);
    free(p);
}

static denial check_standing(const presence *p, uint32_t token_generation)
{
    if (p->banned)
        return BANNED;
    return !p->house && token_generation < p->token_generation ? REVOKED : (denial){0};
}

static denial check_newcomer(const core *c, bool house)
{
    if (house)
        return (denial){0};
    if (c->maintenance)
        return (denial){"maintenance", "This world is closed for maintenance."};
    if (c->game && (!c->store_is_up || c->state == CORE_PAUSED))
        return DATABASE_UNAVAILABLE;
    return (denial){0};
}

presence *presence_admit(core *c, const Bus__Identity *who, bool house, trace_id trace, denial *why)
{
    if (!who) {
        *why = NO_ACCOUNT;
        return NULL;
    }
    presence *p = presence_find(c, who->account);
    if (!who->account || !text_check_account_name(who->name, NULL) || (p && p->house != house))
        *why = NO_ACCOUNT;
    else if (p && p->player)
        *why = check_standing(p, who->token_generation);
    else if (!p && HASH_COUNT(c->presences) >= c->options.max_players)
        *why = (denial){"world_full", "This world is full."};
    else
        *why = check_newcomer(c, house);
    if (why->code) {
        metric_add(c->measures.logins_refused, 1);
        log_traced(c->log, LOG_LEVEL_DEBUG, trace, "refused account %u: %s", who->account, why->code);
        return NULL;
    }
    if (!p) {
        p = presence_new(c, who->account, who->name);
        p->house = house;
        p->trace = trace;
        login_begin(c, p);
    }
    return p;
}

void presence_refuse_waiters(core *c, presence *p, denial why,
                             bool (*is_due)(const core *, const presence *, const waiter *))
{
    uint32_t kept = 0;
    vector_each (w, &p->waiters) {
        if (is_due && !is_due(c, p, w)) {
            p->waiters.items[kept++] = *w;
            continue;
        }
        if (!w->session_serial)
            core_deny(c, w->origin, why);
        buffer_free(&w->command);
    }
    p->waiters.count = kept;
}

void presence_turn_away(core *c, presence *p, denial why)
{
    session_end(c, p->connection, why);
    presence_refuse_waiters(c, p, why, NULL);
    p->held_until_ms = p->polled_until_ms = 0;
}

static bool has_old_token(UNUSED const core *c, const presence *p, const waiter *w)
{
    return w->token_generation < p->token_generation;
}

void presence_enforce(core *c, presence *p)
{
    if (p->house)
        return;
    if (p->banned) {
        presence_turn_away(c, p, BANNED);
        return;
    }
    if (p->connection && p->connection->token_generation < p->token_generation)
        session_end(c, p->connection, REVOKED);
    presence_refuse_waiters(c, p, REVOKED, has_old_token);
    if (p->polled_generation < p->token_generation)
        p->polled_until_ms = 0;
}

void presence_take_standing(core *c, const Bus__Standing *standing)
{
    presence *p = presence_find(c, standing->account);
    if (!p)
        return;
    p->token_generation = GREATER(p->token_generation, standing->token_generation);
    p->banned = standing->banned;
    p->muted = standing->muted;
    p->standing_is_news = true;
    presence_enforce(c, p);
}

static void review_connection(core *c, presence *p)
{
    uint64_t now_ms = c->now.monotonic_ms;
    /* The wait for a duel can be long, and the clock starts again when it is over. */
    if (p->polled_until_ms && (p->player->duel.queued || p->waiters.count))
        p->polled_until_ms = GREATER(p->polled_until_ms, now_ms + c->options.presence_ms);
    if (p->polled_until_ms > now_ms) {
        *vector_push(&c->pollers) = p;
    } else if (p->journal || p->polled_until_ms) {
        p->polled_until_ms = 0;
        journal_free(p->journal);
        p->journal = NULL;
    }
    if (p->pilot && !(p->player->duel.has_plan && p->player->body.parked))
        session_end(c, p->pilot, NOT_PILOTED);

    bool connected = p->connection || p->polled_until_ms || p->held_until_ms > now_ms;
    if (connected && (!p->connected || p->is_back))
        game_reconnect(c->game, p->player->body.id);
    else if (!connected && p->connected)
        game_disconnect(c->game, p->player->body.id);
    p->connected = connected;
    p->is_back = false;
}

void presence_review(core *c, presence *p)
{
    if (p->player)
        review_connection(c, p);
    else
        login_review(c, p);
}

void presences_review(core *c)
{
    vector_clear(&c->pollers);
    presence *next;
    for (presence *p = c->presences; p; p = next) {
        next = p->hh.next;
        presence_review(c, p);
    }
    logins_ask(c);
}

void presences_see_off(core *c)
{
    if (!c->output)
        return;
    vector_each (departed, &c->output->departed) {
        presence *p = (*departed)->host;
        if (!p)
            continue;
        log_debug(c->log, "%s left at tick %u", p->name, c->output->tick);
        end_play(c, p);
        p->stage = STAGE_RELEASING;
        p->release_tick = p->house ? 0 : c->output->tick;
        session_end(c, p->pilot, NOT_PILOTED);
        /* At a stop sessions end with their link, so that gateways open them again in the next epoch. */
        if (!c->stop_wanted)
            presence_turn_away(c, p, (denial){"logged_out", "You have logged out."});
    }
}
