#include "protocol/saves.h"
#include "services/tick/state.h"

enum {
    LOADS_IN_FLIGHT_MAX = 128, /* so that a rush of logins leaves store time for commits */
    LOAD_RETRY_MS = 2000,
};

typedef struct arrival {
    bool is_new, locked, damaged;
    character character;
    death_lock lock;
} arrival;

static void land(core *c, presence *p)
{
    c->loads_in_flight -= p->in_flight;
    p->in_flight = false;
}

void login_forget(core *c, presence *p)
{
    land(c, p);
    if (p->arrival)
        character_free(&p->arrival->character);
    free(p->arrival);
    p->arrival = NULL;
}

static void queue_load(core *c, presence *p)
{
    p->stage = STAGE_WANTED;
    *vector_push(&c->to_load) = p->account;
}

void login_begin(core *c, presence *p)
{
    if (p->house) {
        p->stage = STAGE_LOADED;
        *vector_push(&c->arrivals) = p;
        return;
    }
    p->first_ask = c->asks + 1;
    p->standing_is_news = false;
    queue_load(c, p);
    logins_ask(c);
}

static void ask(core *c, presence *p)
{
    Bus__LoadCharacter request = BUS__LOAD_CHARACTER__INIT;
    request.world = c->options.world;
    request.epoch = c->epoch;
    request.account = p->account;
    p->stage = STAGE_LOADING;
    p->must_load = p->in_flight = true;
    p->asked_ms = c->now.monotonic_ms;
    c->loads_in_flight++;
    p->last_ask = ++c->asks;
    c->ports.ask_store(c->ports.context, (uint64_t)p->last_ask << 32 | p->account, &request.base, p->trace);
}

void logins_ask(core *c)
{
    if (c->state != CORE_RUNNING || c->stop_wanted || !c->store_is_up)
        return;
    while (c->next_load < c->to_load.count && c->loads_in_flight < LOADS_IN_FLIGHT_MAX) {
        presence *p = presence_find(c, c->to_load.items[c->next_load++]);
        if (p && p->stage == STAGE_WANTED)
            ask(c, p);
    }
    if (c->next_load > c->to_load.count / 2) {
        c->to_load.count -= c->next_load;
        memmove(c->to_load.items, c->to_load.items + c->next_load,
                c->to_load.count * sizeof *c->to_load.items);
        c->next_load = 0;
    }
}

/* For when store certainly does not hold the character for us. */
static void give_up(core *c, presence *p, denial why)
{
    metric_add(c->measures.logins_refused, 1);
    presence_turn_away(c, p, why);
    presence_free(c, p);
}

static void take_refusal(core *c, presence *p, uint32_t which_ask, const char *code, const char *message)
{
    static const char *const FINAL[] = {"in_other_world", "banned", "bad_token", "not_found"};
    log_traced(c->log, LOG_LEVEL_DEBUG, p->trace, "could not load account %u: %s", p->account, message);
    if (strcmp(code, "stale_epoch") == 0) {
        lease_lose(c, message);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(FINAL); i++) {
        if (strcmp(code, FINAL[i]) != 0)
            continue;
        /* A later ask may yet take the character, and its answer may be lost. */
        if (which_ask == p->last_ask)
            give_up(c, p, (denial){code, message});
        else
            presence_turn_away(c, p, (denial){code, message});
        return;
    }
    /* The load may have been committed all the same, so it is asked for again until it is known. */
    if (strcmp(code, "busy") != 0 && strcmp(code, BUS_TIMEOUT) != 0)
        presence_turn_away(c, p, DATABASE_UNAVAILABLE);
}

static bool read_arrival(core *c, presence *p, const Bus__CharacterLoaded *loaded, problem *why)
{
    symbols *names = game_content(c->game)->symbols;
    arrival *a = p->arrival = memory_new(1, sizeof *a);
    a->is_new = !loaded->character;
    a->locked = loaded->death_lock != NULL;
    bool is_sound = text_check_account_name(loaded->name, why) &&
                    (a->is_new || character_from_message(names, loaded->character, &a->character, why)) &&
                    (!a->locked || death_lock_from_message(names, loaded->death_lock, &a->lock, why));
    a->lock.age_ms = loaded->death_age_ms;
    return is_sound;
}

static void take_character(core *c, presence *p, const Bus__CharacterLoaded *loaded)
{
    problem why;
    c->loaded_ms = c->now.monotonic_ms;
    p->stage = STAGE_LOADED;
    *vector_push(&c->arrivals) = p;
    if (!read_arrival(c, p, loaded, &why)) {
        log_error(c->log, "the stored character of account %u cannot be used, and is left as it is: %s",
                  p->account, why.text);
        p->arrival->damaged = true;
        presence_turn_away(
            c, p,
            (denial){"damaged_character", "Your stored character is damaged. Ask an operator to repair it."});
        return;
    }
    text_copy(p->name, sizeof p->name, loaded->name);
    if (loaded->character && loaded->character->receipts)
        receipts_unpack(&p->receipts, loaded->character->receipts->packed.data,
                        loaded->character->receipts->packed.len);
    if (loaded->standing) {
        p->token_generation = GREATER(p->token_generation, loaded->standing->token_generation);
        /* News from a commit may be the later of the two. If it is the earlier, the next commit brings more.
         */
        if (!p->standing_is_news) {
            p->banned = loaded->standing->banned;
            p->muted = loaded->standing->muted;
        }
    }
    presence_enforce(c, p);
}

void login_take_answer(core *c, uint64_t ticket, const Bus__CharacterLoaded *loaded, const char *error_code,
                       const char *error_message)
{
    presence *p = presence_find(c, (uint32_t)ticket);
    if (!c->game)
        return;
    if (!p && loaded) {
        /* A delayed request took the character after all. It is loaded afresh, so as to be let go. */
        p = presence_new(c, (uint32_t)ticket, "");
        p->must_load = true;
        login_begin(c, p);
        return;
    }
    if (!p || p->stage > STAGE_LOADING || ticket >> 32 < p->first_ask)
        return;
    land(c, p);
    if (loaded)
        take_character(c, p, loaded);
    else
        take_refusal(c, p, (uint32_t)(ticket >> 32), error_code, error_message);
    logins_ask(c);
}

static bool has_waited_too_long(const core *c, UNUSED const presence *p, const waiter *w)
{
    return !w->session_serial && c->now.monotonic_ms - w->arrived_ms >= LOGIN_PATIENCE_MS;
}

static void refuse_overdue(core *c, presence *p)
{
    uint64_t now_ms = c->now.monotonic_ms;
    bool stalled = now_ms - c->loaded_ms >= LOGIN_PATIENCE_MS;
    denial why = !c->game || c->stop_wanted ? core_standstill(c)
                 : stalled                  ? DATABASE_UNAVAILABLE
                           : (denial){"busy", "Many players are entering. Try again shortly."};
    presence_refuse_waiters(c, p, why, has_waited_too_long);
    if (!p->connection || c->stop_wanted || p->house)
        return;
    uint64_t waited_ms = now_ms - p->connection->opened_ms;
    if (c->game ? stalled && waited_ms >= LOGIN_PATIENCE_MS : waited_ms >= OPENING_PATIENCE_MS)
        presence_turn_away(c, p, why);
}

void login_review(core *c, presence *p)
{
    refuse_overdue(c, p);
    bool wanted = p->connection || p->waiters.count;
    if (!wanted)
        p->held_until_ms = p->polled_until_ms = 0;
    if (p->stage == STAGE_RELEASING && c->commits.durable_tick >= p->release_tick) {
        if (wanted)
            login_begin(c, p);
        else
            presence_free(c, p);
    } else if (p->stage == STAGE_WANTED && !wanted && !p->must_load) {
        presence_free(c, p);
    } else if (p->stage == STAGE_LOADING && c->now.monotonic_ms - p->asked_ms >= LOAD_RETRY_MS) {
        land(c, p);
        queue_load(c, p);
    }
}

static bool is_to_enter(const core *c, const presence *p)
{
    if (c->stop_wanted || (p->arrival && p->arrival->damaged))
        return false;
    return p->connection || p->waiters.count || (p->arrival && p->arrival->locked);
}

static void let_go(core *c, presence *p)
{
    if (!p->house)
        batch_release(c, p->account);
    receipts_free(&p->receipts);
    p->stage = STAGE_RELEASING;
    p->release_tick = p->house ? 0 : game_tick(c->game) + 1;
}

static void enter(core *c, presence *p)
{
    player_arrival entry = {.account = p->account, .name = p->name, .house = p->house, .host = p};
    character body;
    if (p->house) {
        body = character_new(game_content(c->game));
        body.position = game_content(c->game)->lobby.spawn;
        entry.character = &body;
    } else {
        entry.character = p->arrival->is_new ? NULL : &p->arrival->character;
        entry.lock = p->arrival->locked ? &p->arrival->lock : NULL;
    }
    entity_id id = game_enter(c->game, &entry);
    presence_begin_play(c, p, game_player(c->game, id));
    /* The stakes of a duel that a crash cut short come back as claims. What does not fit goes on waiting. */
    if (p->player->character.claims.count)
        game_command(c->game, &(command){.kind = COMMAND_CLAIM, .player = id});
    metric_add(c->measures.logins, 1);
    log_traced(c->log, LOG_LEVEL_DEBUG, p->trace, "%s enters at tick %u", p->name, game_tick(c->game) + 1);
    presence_review(c, p);
    orders_release_waiting(c, p);
}

void logins_enter(core *c)
{
    vector_each (arrived, &c->arrivals) {
        presence *p = *arrived;
        if (is_to_enter(c, p))
            enter(c, p);
        else
            let_go(c, p);
        login_forget(c, p);
        p->must_load = false;
    }
    vector_clear(&c->arrivals);
}
