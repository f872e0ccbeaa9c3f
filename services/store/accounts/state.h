/* What the files of this folder share. */
#pragma once

#include "service/token.h"
#include "services/store/accounts/accounts.h"
#include "services/store/accounts/hasher.h"
#include "tickstone/bus/v1/accounts.pb-c.h"

#define NO_SUCH_PLAYER "no player has that name"
#define CLAIM_COLUMNS "id, token_generation, a.name"
/* The end of a statement that has changed rows of accounts in a part named `changed`. */
#define AUDIT_CHANGED(action) \
    ", audited AS (INSERT INTO audit_events (action, player) SELECT " action ", name FROM changed)"

enum {
    /* A row that an operator has locked must not keep the connections from everyone else. */
    ACCOUNT_LOCK_TIMEOUT_MS = 500,
    SECONDS_PER_DAY = 86400
};

typedef struct access_feed access_feed;
typedef struct erasures erasures;

struct accounts {
    accounts_options options;
    bus *bus;
    hasher *hasher;
    access_feed *access;
    erasures *erasures;
    database *exports; /* apart, since players can ask for many large ones */
};

/* accounts.c */

/* From a row that begins with CLAIM_COLUMNS. It lives as long as the request. */
const char *accounts_make_token(pending_request *r, const PGresult *rows, int row);
/* A pipeline that waits only briefly for a locked row. */
pipeline *accounts_pipeline(const char *sql);
void accounts_fail_unknown(const pending_request *r);

/* passwords.c */

typedef void password_function(pending_request *r);

/* Checks a password within the account's limit of attempts. The account is that of `holder`, whose token must
 * be current, or of `name` if `holder` is NULL. If the password is right, `then` takes over the request. If
 * not, the request is answered with an error. */
void passwords_check(accounts *a, const bus_message *message, const char *name, const Bus__Identity *holder,
                     const char *password, password_function *then);
/* For a request whose password was right. Runs `sql` with the account as $1 and the hash that matched as $2,
 * so that the statement can do nothing if the password has changed meanwhile. */
void passwords_run_if_unchanged(pending_request *r, const char *sql, request_function *then);
/* On false, these have answered with an error. */
bool passwords_check_new(accounts *a, bus_origin origin, const char *password, const char *old);
bool passwords_check_hasher(accounts *a, bus_origin origin);
/* False, with the request ended, unless the hash was made or matched. */
bool passwords_check_outcome(pending_request *r, hash_outcome outcome);
void passwords_fail_wrong(const pending_request *r);

/* access.c */

access_feed *access_new(accounts *a);
void access_free(access_feed *feed);
/* Answers a request once every service that is up enforces what the database now holds. */
void access_answer_in_force(accounts *a, bus_origin origin, const ProtobufCMessage *answer);
/* Sends the services the current lists soon, without answering any request. */
void access_refresh(accounts *a);
/* Like request_answer_json(), but through access_answer_in_force(). The request's owner is the accounts. */
request_function access_answer_json;

/* erasure.c */

erasures *erasures_new(accounts *a);
void erasures_free(erasures *all);
/* The database has accounts that are being erased. */
void erasures_resume(erasures *all);

/* personal_data.c */

/* Adds the statements that remove or rename every row of an account that no world holds anything of. */
void personal_data_erase(pipeline *s, int64_t account);

/* Each adds its handlers to the bus. */
void passwords_serve(accounts *a);
void moderation_serve(accounts *a);
void operator_tokens_serve(accounts *a);
void personal_data_serve(accounts *a);
void player_reports_serve(accounts *a);
