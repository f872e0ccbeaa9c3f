/* Peers and their sessions. */
#include "protocol/hello.h"
#include "protocol/values.h"
#include "services/tick/sessions/private.h"
#include "tickstone/v1/update.fields.h"

static peer *peer_find(const session_state *sessions, bus_peer id)
{
    vector_each (p, &sessions->peers)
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

session *sessions_find(const session_state *sessions, bus_peer from, uint32_t number)
{
    return session_find(peer_find(sessions, from), number);
}

static void detach(session *s)
{
    if (s->presence)
        *(s->role == BUS__SESSION_ROLE__SESSION_ROLE_PILOT ? &s->presence->pilot : &s->presence->connection) =
            NULL;
    s->presence = NULL;
}

void session_end(session_state *sessions, session *s, client_error why)
{
    if (!s || s->ended)
        return;
    log_debug(sessions->ctx->log, "session %u of peer %u ends: %s", s->number, s->peer->id, why.code);
    detach(s);
    s->ended = true;
    error_write(&s->pending_fields, UPDATE_ERROR, why.code, why.message);
}

void session_free(session_state *sessions, session *s)
{
    detach(s);
    sessions->spectators -= s->role == BUS__SESSION_ROLE__SESSION_ROLE_SPECTATOR;
    HASH_DELETE(hh, s->peer->sessions, s);
    s->peer->slots.items[s->slot].session = NULL;
    s->peer->empty_slots++;
    sessions->form_counts[s->form]--;
    vector_free(&s->extras);
    vector_free(&s->crowd);
    buffer_free(&s->last_self);
    buffer_free(&s->pending_fields);
    free(s);
}

/* Frees a session whose client did not choose to go, and holds its player for its return. */
static void session_lose(session_state *sessions, session *s)
{
    if (s->presence && s->presence->connection == s)
        s->presence->held_until_ms = sessions->ctx->now.monotonic_ms + sessions->ctx->options.link_grace_ms;
    session_free(sessions, s);
}

void sessions_peer_up(session_state *sessions, bus_peer id, bool is_duel_service)
{
    sessions_peer_down(sessions, id);
    peer *added = memory_new(1, sizeof *added);
    *added = (peer){.id = id, .is_duel_service = is_duel_service};
    *vector_push(&sessions->peers) = added;
}

void sessions_peer_down(session_state *sessions, bus_peer id)
{
    for (uint32_t i = 0; i < sessions->peers.count; i++) {
        peer *gone = sessions->peers.items[i];
        if (gone->id != id)
            continue;
        vector_each (place, &gone->slots)
            if (place->session)
                session_lose(sessions, place->session);
        vector_free(&gone->slots);
        free(gone);
        vector_remove(&sessions->peers, i);
        return;
    }
}

static client_error attach_player(session_state *sessions, session *s, const Bus__Identity *who,
                                  trace_id trace)
{
    client_error why;
    presence *p =
        presence_admit(sessions, who, s->role == BUS__SESSION_ROLE__SESSION_ROLE_HOUSE, trace, &why);
    if (!p)
        return why;
    /* Before the character is loaded, the only sign that a token is revoked is a connection with a newer one.
     */
    if (p->connection && s->token_generation < p->connection->token_generation)
        return REVOKED;
    session_end(sessions, p->connection,
                (client_error){"replaced", "Another connection has taken over this account."});
    p->connection = s;
    p->held_until_ms = 0;
    p->has_reconnected = true;
    s->presence = p;
    if (p->stage == STAGE_LOADED)
        presence_enforce(sessions, p);
    return (client_error){0};
}

static client_error attach_pilot(session_state *sessions, session *s, const Bus__Identity *who)
{
    presence *p = who ? presence_find(sessions, who->account) : NULL;
    if (!p || !presence_is_piloted(p))
        return NOT_PILOTED;
    session_end(sessions, p->pilot, (client_error){"replaced", "Another pilot has taken over this fighter."});
    p->pilot = s;
    s->presence = p;
    return (client_error){0};
}

static client_error attach(session_state *sessions, session *s, const Bus__Identity *who, trace_id trace)
{
    if (s->role == BUS__SESSION_ROLE__SESSION_ROLE_SPECTATOR)
        return ++sessions->spectators > sessions->ctx->options.max_spectators
                   ? (client_error){"world_full", "This world has as many spectators as it can take."}
                   : (client_error){0};
    if (s->role == BUS__SESSION_ROLE__SESSION_ROLE_PLAYER ||
        (s->role == BUS__SESSION_ROLE__SESSION_ROLE_HOUSE && s->peer->is_duel_service))
        return attach_player(sessions, s, who, trace);
    if (s->role == BUS__SESSION_ROLE__SESSION_ROLE_PILOT && s->peer->is_duel_service)
        return attach_pilot(sessions, s, who);
    return (client_error){"bad_request", "This peer cannot open a session of that role."};
}

static bool request_matches_session(const session *s, const Bus__OpenSession *request)
{
    return !s->ended && s->role == request->role &&
           (!s->presence || (request->identity && request->identity->account == s->presence->account));
}

static void take_update_options(session_state *sessions, session *s, const Bus__OpenSession *request)
{
    if (request->crowd > CROWD_MAX) {
        session_end(sessions, s, (client_error){"bad_request", "That crowd is too large."});
        return;
    }
    sessions->form_counts[s->form]--;
    s->form = (request->deltas ? FORM_DELTAS : 0) | (request->crowd ? FORM_CROWD : 0) |
              (request->brief_events ? FORM_BRIEF : 0);
    sessions->form_counts[s->form]++;
    s->crowd_size = request->crowd;
    s->compact = request->compact;
    s->zones = request->zones;
    s->needs_snapshot = true;
}

void sessions_take_open(session_state *sessions, bus_origin origin, const void *message)
{
    const Bus__OpenSession *request = message;
    peer *owner = peer_find(sessions, origin.peer);
    if (!owner)
        return;
    owner->session_messages++;
    session *s = session_find(owner, request->session);
    /* Its final error has yet to be sent. Opening it again would let a replaced connection take over. */
    if (s && s->ended)
        return;
    if (s && !request_matches_session(s, request)) {
        session_free(sessions, s);
        s = NULL;
    }
    if (!s) {
        s = memory_new(1, sizeof *s);
        *s = (session){.number = request->session,
                       .serial = ++sessions->session_serial,
                       .role = request->role,
                       .token_generation = request->identity ? request->identity->token_generation : 0,
                       .opened_ms = sessions->ctx->now.monotonic_ms,
                       .watched_tiles = NO_ZONES,
                       .peer = owner};
        HASH_ADD(hh, owner->sessions, number, sizeof s->number, s);
        s->slot = owner->slots.count;
        vector_push(&owner->slots)->session = s;
        sessions->form_counts[s->form]++;
        client_error why = attach(sessions, s, request->identity, origin.trace);
        if (why.code)
            session_end(sessions, s, why);
    }
    take_update_options(sessions, s, request);
}

void sessions_take_end(session_state *sessions, bus_origin origin, const void *message)
{
    const Bus__EndSession *request = message;
    peer *owner = peer_find(sessions, origin.peer);
    if (owner)
        owner->session_messages++;
    session *s = session_find(owner, request->session);
    if (s && request->may_return)
        session_lose(sessions, s);
    else if (s)
        session_free(sessions, s);
}

void sessions_close(session_state *sessions)
{
    while (sessions->peers.count)
        sessions_peer_down(sessions, sessions->peers.items[0]->id);
    while (sessions->presences)
        presence_free(sessions, sessions->presences);
    vector_free(&sessions->peers);
    vector_free(&sessions->to_load);
    vector_free(&sessions->arrivals);
    vector_free(&sessions->entered);
    vector_free(&sessions->pollers);
}
