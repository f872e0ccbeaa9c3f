#include "game/game.h"
#include "protocol/values.h"
#include "services/tick/state.h"

static peer *peer_find(const core *c, bus_peer id)
{
    vector_each (p, &c->peers)
        if ((*p)->id == id)
            return *p;
    return NULL;
}

static session *session_find(const peer *owner, uint32_t number)
{
    session *s = NULL;
    if (owner)
        HASH_FIND(hh, owner->sessions, &number, sizeof number, s);
    return s;
}

static void detach(session *s)
{
    if (s->presence)
        *(s->role == BUS__SESSION_ROLE__SESSION_ROLE_PILOT ? &s->presence->pilot : &s->presence->connection) =
            NULL;
    s->presence = NULL;
}

void session_end(core *c, session *s, denial why)
{
    if (!s || s->ended)
        return;
    log_debug(c->log, "session %u of peer %u ends: %s", s->number, s->peer->id, why.code);
    detach(s);
    s->ended = true;
    error_write(&s->notes, UPDATE_ERROR, why.code, why.message);
}

void session_free(core *c, session *s)
{
    detach(s);
    c->spectators -= s->role == BUS__SESSION_ROLE__SESSION_ROLE_SPECTATOR;
    HASH_DELETE(hh, s->peer->sessions, s);
    s->peer->seats.items[s->seat].session = NULL;
    s->peer->empty_seats++;
    vector_free(&s->extras);
    buffer_free(&s->notes);
    free(s);
}

/* Frees a session whose client did not choose to go, and holds its player for its return. */
static void session_lose(core *c, session *s)
{
    if (s->presence && s->presence->connection == s)
        s->presence->held_until_ms = c->now.monotonic_ms + c->options.link_grace_ms;
    session_free(c, s);
}

void core_peer_up(core *c, bus_peer id, bool is_duel_service)
{
    core_peer_down(c, id);
    peer *added = memory_new(1, sizeof *added);
    *added = (peer){.id = id, .is_duel_service = is_duel_service};
    *vector_push(&c->peers) = added;
}

void core_peer_down(core *c, bus_peer id)
{
    for (uint32_t i = 0; i < c->peers.count; i++) {
        peer *gone = c->peers.items[i];
        if (gone->id != id)
            continue;
        vector_each (place, &gone->seats)
            if (place->session)
                session_lose(c, place->session);
        vector_free(&gone->seats);
        free(gone);
        vector_remove(&c->peers, i);
        return;
    }
}

static denial attach_player(core *c, session *s, const Bus__Identity *who, trace_id trace)
{
    denial why;
    presence *p = presence_admit(c, who, s->role == BUS__SESSION_ROLE__SESSION_ROLE_HOUSE, trace, &why);
    if (!p)
        return why;
    /* Until the character has come, a revoked token cannot be told from a good one but by a newer one. */
    if (p->connection && s->token_generation < p->connection->token_generation)
        return REVOKED;
    session_end(c, p->connection, (denial){"replaced", "Another connection has taken over this account."});
    p->connection = s;
    p->held_until_ms = 0;
    p->is_back = true;
    s->presence = p;
    if (p->stage == STAGE_LOADED)
        presence_enforce(c, p);
    return (denial){0};
}

static denial attach_pilot(core *c, session *s, const Bus__Identity *who)
{
    presence *p = who ? presence_find(c, who->account) : NULL;
    if (!p || !p->player || !p->player->duel.has_plan || !p->player->body.parked)
        return NOT_PILOTED;
    session_end(c, p->pilot, (denial){"replaced", "Another pilot has taken over this fighter."});
    p->pilot = s;
    s->presence = p;
    return (denial){0};
}

static denial attach(core *c, session *s, const Bus__Identity *who, trace_id trace)
{
    if (s->role == BUS__SESSION_ROLE__SESSION_ROLE_SPECTATOR)
        return ++c->spectators > c->options.max_spectators
                   ? (denial){"world_full", "This world has as many spectators as it can take."}
                   : (denial){0};
    if (s->role == BUS__SESSION_ROLE__SESSION_ROLE_PLAYER ||
        (s->role == BUS__SESSION_ROLE__SESSION_ROLE_HOUSE && s->peer->is_duel_service))
        return attach_player(c, s, who, trace);
    if (s->role == BUS__SESSION_ROLE__SESSION_ROLE_PILOT && s->peer->is_duel_service)
        return attach_pilot(c, s, who);
    return (denial){"bad_request", "This peer cannot open a session of that role."};
}

static bool is_the_same(const session *s, const Bus__OpenSession *request)
{
    return !s->ended && s->role == request->role &&
           (!s->presence || (request->identity && request->identity->account == s->presence->account));
}

void sessions_take_open(core *c, bus_origin origin, const void *message)
{
    const Bus__OpenSession *request = message;
    peer *owner = peer_find(c, origin.peer);
    if (!owner)
        return;
    owner->session_messages++;
    session *s = session_find(owner, request->session);
    /* Its last words are still to be sent. Opening it again would let a replaced connection take over. */
    if (s && s->ended)
        return;
    if (s && !is_the_same(s, request)) {
        session_free(c, s);
        s = NULL;
    }
    if (!s) {
        s = memory_new(1, sizeof *s);
        *s = (session){.number = request->session,
                       .serial = ++c->session_serial,
                       .role = request->role,
                       .token_generation = request->identity ? request->identity->token_generation : 0,
                       .opened_ms = c->now.monotonic_ms,
                       .watched_tiles = MIRROR_NOWHERE,
                       .peer = owner};
        HASH_ADD(hh, owner->sessions, number, sizeof s->number, s);
        s->seat = owner->seats.count;
        vector_push(&owner->seats)->session = s;
        denial why = attach(c, s, request->identity, origin.trace);
        if (why.code)
            session_end(c, s, why);
    }
    s->compact = request->compact;
    s->zones = request->zones;
    s->needs_snapshot = true;
}

void sessions_take_end(core *c, bus_origin origin, const void *message)
{
    const Bus__EndSession *request = message;
    peer *owner = peer_find(c, origin.peer);
    if (owner)
        owner->session_messages++;
    session *s = session_find(owner, request->session);
    if (s && request->may_return)
        session_lose(c, s);
    else if (s)
        session_free(c, s);
}

static denial watch(core *c, session *s, const Pb__Command *message)
{
    if (message->action_case != PB__COMMAND__ACTION_WATCH)
        return (denial){"spectator", "A spectator can only send watch. Say hello with a token to play."};
    const Pb__Watch *wish = message->watch;
    if (wish->duel && !(c->game && duels_find(c->game, wish->duel)))
        return (denial){"not_found", "No duel with that id is in an arena."};
    s->watched_duel = wish->duel;
    s->watches_place = !wish->duel && wish->place;
    if (s->watches_place)
        s->watched_tiles = rect_grown(rect_of_tile(tile_clamped(wish->place->x, wish->place->z)),
                                      (int32_t)c->options.view_tiles);
    return (denial){0};
}

void sessions_take_command(core *c, bus_origin origin, const void *message)
{
    static const Pb__Command NOTHING = PB__COMMAND__INIT;
    const Bus__SessionCommand *request = message;
    const Pb__Command *asked = request->command ? request->command : &NOTHING;
    session *s = session_find(peer_find(c, origin.peer), request->session);
    if (!s || s->ended)
        return;
    if (s->presence)
        orders_submit(c, s->presence, s, origin, asked);
    else
        orders_answer_now(c, s, origin, asked->id, watch(c, s, asked));
}
