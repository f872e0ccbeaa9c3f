/* What the files of services/tick/sessions share. */
#pragma once

#include "services/tick/sessions/sessions.h"

#define DATABASE_UNAVAILABLE                \
    ((client_error){"database_unavailable", \
                    "Nobody can enter the world while the database is unavailable. Try again shortly."})
#define REVOKED ((client_error){"bad_token", "This token has been revoked. Log in again."})

/* presence.c */
presence *presence_new(session_state *sessions, uint32_t account, const char *name);
void presence_free(session_state *sessions, presence *p);
void presence_begin_play(session_state *sessions, presence *p, const player *entered);
/* Those for which `is_due` holds, or all if it is NULL. */
void presence_refuse_waiters(session_state *sessions, presence *p, client_error why,
                             bool (*is_due)(const session_state *, const presence *, const waiter *));

/* Those that arrived by that time. */
void presence_refuse_operator(session_state *sessions, presence *p, client_error why, uint64_t arrived_by_ms);

/* logins.c */
void login_begin(session_state *sessions, presence *p);
/* For one that is not playing. It may be freed. */
void login_review(session_state *sessions, presence *p);
void login_forget(session_state *sessions, presence *p);
void logins_ask(session_state *sessions);
