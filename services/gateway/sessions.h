/* Streams of updates from the worlds. A session outlasts lost frames, a lost link and the restart of a tick
 * process: it is opened again, which brings a fresh snapshot. */
#pragma once

#include "service/token.h"
#include "services/gateway/join.h"
#include "services/gateway/worlds.h"

#include <uthash.h>

typedef struct sessions sessions;
typedef struct session session;

/* Its owner zeroes it, fills in the first part, and keeps it in place until it has ended. */
struct session {
    token_claims player; /* account 0 for a spectator */
    bool compact, zones;
    /* If `delivery->closed`, the session has already ended. The owner may end its own session, no other. */
    void (*deliver)(void *context, joiner *frame, const Bus__Delivery *delivery);
    void *context;

    uint32_t id;
    world *world; /* NULL unless open */
    bool unsent;  /* the world has still to be asked */
    buffer watch; /* a spectator's last Watch, as a packed SessionCommand */
    UT_hash_handle hh;
};

sessions *sessions_new(gateway *g);
void sessions_free(sessions *all);

void session_open(sessions *all, session *s, world *w);
/* Does nothing to one that is not open. If the client did not choose to go, `may_return` holds its player
 * for a few seconds. */
void session_end(sessions *all, session *s, bool may_return);
/* False if the world cannot be reached. */
bool session_command(sessions *all, session *s, const Pb__Command *command, trace_id trace);

void sessions_link_up(sessions *all, world *w);
size_t sessions_count(const world *w);
/* `claims` must outlive the result. */
Bus__Identity identity_of(const token_claims *claims);
