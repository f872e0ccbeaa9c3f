/* Checking passwords: logging in, changing one, and the operator's one-time reset. */
#include "services/store/accounts/state.h"
#include "tickstone/v1/http.pb-c.h"

#include <inttypes.h>
#include <sodium.h>

enum {
    ONE_TIME_PASSWORD_HOURS = 72,
    ONE_TIME_PASSWORD_GROUPS = 4,
    ONE_TIME_GROUP_LETTERS = 5
};

// clang-format off
/* An attempt counts before it is checked, so that many at once cannot slip under the limit. */
#define BEGIN_ATTEMPT(which_account) \
    "UPDATE accounts a SET login_attempts = CASE WHEN fresh THEN 1 ELSE least(login_attempts + 1, 1e9) END," \
    " login_attempts_since = CASE WHEN fresh THEN now() ELSE login_attempts_since END" \
    " FROM (SELECT id AS found, login_attempts = 0 OR login_attempts_since + make_interval(secs => $1) <= now()" \
    "  AS fresh FROM accounts WHERE " which_account " FOR NO KEY UPDATE) f" \
    " WHERE id = found RETURNING id, password_hash, login_attempts," \
    " ceil(extract(epoch FROM login_attempts_since + make_interval(secs => $1) - now()))::bigint," \
    " password_hash IS NOT NULL AND coalesce(password_expires_at > now(), true)"

static const char BEGIN_BY_NAME[] =
    BEGIN_ATTEMPT("id = account_named($2) AND password_hash IS NOT NULL AND NOT password_spent");
static const char BEGIN_BY_TOKEN[] = BEGIN_ATTEMPT("id = $2 AND token_generation <= $3 AND NOT banned");

static const char UNCOUNT_ATTEMPT[] = "UPDATE accounts SET login_attempts = greatest(login_attempts - 1, 0) WHERE id = $1";
static const char FINISH_LOGIN[] =
    "UPDATE accounts a SET login_attempts = 0, password_spent = password_expires_at IS NOT NULL AND NOT banned"
    " WHERE id = $1 AND password_hash = $2 AND NOT password_spent"
    " RETURNING " CLAIM_COLUMNS ", banned, rfc3339(banned_until), rfc3339(password_expires_at)";

#define SET_PASSWORD(expiry, which_account, action) \
    "WITH changed AS (UPDATE accounts a SET password_hash = $1, password_expires_at = " expiry "," \
    "  password_spent = false, login_attempts = 0, token_generation = next_generation(token_generation)" \
    "  WHERE " which_account " RETURNING " CLAIM_COLUMNS ", rfc3339(password_expires_at))" \
    AUDIT_CHANGED("'" action "'") " TABLE changed"

static const char CHANGE[] = SET_PASSWORD("NULL", "id = $2 AND password_hash = $3", "PASSWORD_CHANGED");
static const char RESET[] = SET_PASSWORD("now() + make_interval(hours => $3)", "id = account_named($2) AND NOT house",
                                         "OPERATOR_RESET_PASSWORD");
// clang-format on

typedef struct {
    int64_t account;
    const char *hash; /* the stored one */
    const char *password;
    bool by_token;
    password_function *then;
} attempt;

bool passwords_check_new(accounts *a, bus_origin origin, const char *password, const char *old)
{
    problem why;
    if (token_check_new_password(password, old, &why))
        return true;
    bus_fail(a->bus, origin, "bad_password", "%s", why.text);
    return false;
}

static void fail_busy(const accounts *a, bus_origin origin)
{
    bus_fail(a->bus, origin, STORE_BUSY, "too many passwords are being checked; try again shortly");
}

bool passwords_check_hasher(accounts *a, bus_origin origin)
{
    if (!hasher_is_full(a->hasher))
        return true;
    fail_busy(a, origin);
    return false;
}

void passwords_fail_wrong(const pending_request *r)
{
    const attempt *tried = r->data;
    bus_fail(r->responder->bus, r->origin, "bad_credentials",
             tried->by_token ? "the password is wrong" : "no account has that name and password");
}

bool passwords_check_outcome(pending_request *r, hash_outcome outcome)
{
    if (outcome == HASH_DONE)
        return true;
    if (outcome == HASH_WRONG)
        passwords_fail_wrong(r);
    else if (!r->responder->stopping)
        bus_fail(r->responder->bus, r->origin, STORE_BUSY, "store lacks the memory to hash a password");
    request_free(r);
    return false;
}

static void on_checked(void *context, hash_outcome outcome, UNUSED const char *hash)
{
    pending_request *r = context;
    const attempt *tried = r->data;
    if (passwords_check_outcome(r, outcome))
        tried->then(r);
}

static void on_attempt_uncounted(pending_request *r, UNUSED const pipeline *s)
{
    fail_busy(r->owner, r->origin);
}

/* The hasher has filled while the attempt was being counted. Its password is never checked, so it must not
 * bring the account nearer to being locked. */
static void uncount_attempt(pending_request *r, int64_t account)
{
    accounts *a = r->owner;
    pipeline *s = accounts_pipeline(UNCOUNT_ATTEMPT);
    pipeline_integer(s, account);
    request_run(r, a->options.database, s, on_attempt_uncounted);
}

static void on_attempt_begun(pending_request *r, const pipeline *s)
{
    accounts *a = r->owner;
    attempt *tried = r->data;
    const PGresult *rows = pipeline_last_result(s);
    bool has_password = PQntuples(rows) > 0 && cell_integer(rows, 0, 4);
    if (tried->by_token && PQntuples(rows) == 0) {
        bus_fail(a->bus, r->origin, "bad_token", "this token has been revoked; log in again");
    } else if (tried->by_token && !has_password) {
        bus_fail(
            a->bus, r->origin, "no_password",
            "this account has no password, or its one-time password has run out; ask the operator for one");
    } else if (!has_password) {
        passwords_fail_wrong(r);
    } else if (cell_integer(rows, 0, 2) > a->options.settings.login_attempts) {
        bus_fail(a->bus, r->origin, "too_many_attempts",
                 "too many failed logins to this account; try again in %" PRId64 " s",
                 cell_integer(rows, 0, 3));
    } else if (hasher_is_full(a->hasher)) {
        uncount_attempt(r, cell_integer(rows, 0, 0));
    } else {
        tried->account = cell_integer(rows, 0, 0);
        tried->hash = region_copy_text(&r->memory, cell_text(rows, 0, 1));
        r->goes_on = true;
        hasher_run(a->hasher, tried->password, tried->hash, on_checked, r);
    }
}

void passwords_check(accounts *a, const bus_message *message, const char *name, const Bus__Identity *holder,
                     const char *password, password_function *then)
{
    if (!passwords_check_hasher(a, message->origin))
        return;
    pending_request *r = request_new(a->options.responder, a, message);
    attempt *tried = r->data = region_new(&r->memory, 1, sizeof(*tried));
    *tried = (attempt){.password = region_copy_text(&r->memory, password), .by_token = holder, .then = then};
    if ((!holder && !text_check_account_name(name, NULL)) || strlen(password) > PASSWORD_MAX_BYTES) {
        passwords_fail_wrong(r);
        request_free(r);
        return;
    }
    pipeline *s = accounts_pipeline(holder ? BEGIN_BY_TOKEN : BEGIN_BY_NAME);
    pipeline_integer(s, a->options.settings.login_window_s);
    if (holder) {
        pipeline_integer(s, holder->account);
        pipeline_integer(s, holder->token_generation);
    } else {
        pipeline_text(s, name);
    }
    request_run(r, a->options.database, s, on_attempt_begun);
}

void passwords_run_if_unchanged(pending_request *r, const char *sql, request_function *then)
{
    accounts *a = r->owner;
    const attempt *tried = r->data;
    pipeline *s = accounts_pipeline(sql);
    pipeline_integer(s, tried->account);
    pipeline_text(s, tried->hash);
    request_run(r, a->options.database, s, then);
}

static void on_logged_in(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    if (PQntuples(rows) == 0) {
        passwords_fail_wrong(r);
    } else if (cell_integer(rows, 0, 3)) {
        const char *until = cell_text(rows, 0, 4);
        bus_fail(r->responder->bus, r->origin, "banned", "this account is banned%s%s",
                 *until ? " until " : "", until);
    } else {
        Pb__TokenResponse answer = PB__TOKEN_RESPONSE__INIT;
        answer.token = accounts_make_token(r, rows, 0);
        if (*cell_text(rows, 0, 5)) {
            answer.reset_case = PB__TOKEN_RESPONSE__RESET_CHANGE_PASSWORD_BY;
            answer.change_password_by = cell_text(rows, 0, 5);
        }
        bus_reply(r->responder->bus, r->origin, &answer.base);
    }
}

static void finish_login(pending_request *r)
{
    passwords_run_if_unchanged(r, FINISH_LOGIN, on_logged_in);
}

static void on_login(void *context, const bus_message *message)
{
    const Pb__LoginRequest *request = message->body;
    passwords_check(context, message, request->name, NULL, request->password, finish_login);
}

static void on_changed(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    if (PQntuples(rows) == 0) {
        passwords_fail_wrong(r);
        return;
    }
    Pb__TokenResponse answer = PB__TOKEN_RESPONSE__INIT;
    answer.token = accounts_make_token(r, rows, 0);
    access_answer_in_force(r->owner, r->origin, &answer.base);
}

static void on_new_password_hashed(void *context, hash_outcome outcome, const char *hash)
{
    pending_request *r = context;
    accounts *a = r->owner;
    const attempt *tried = r->data;
    if (!passwords_check_outcome(r, outcome))
        return;
    pipeline *s = accounts_pipeline(CHANGE);
    pipeline_text(s, hash);
    pipeline_integer(s, tried->account);
    pipeline_text(s, tried->hash);
    request_run(r, a->options.database, s, on_changed);
}

/* Takes the request. */
static void hash_for(pending_request *r, const char *password, hash_function *then)
{
    accounts *a = r->owner;
    if (passwords_check_hasher(a, r->origin))
        hasher_run(a->hasher, password, NULL, then, r);
    else
        request_free(r);
}

static void hash_new_password(pending_request *r)
{
    hash_for(r, ((const Bus__ChangePassword *)r->request)->new_password, on_new_password_hashed);
}

static void on_change(void *context, const bus_message *message)
{
    accounts *a = context;
    const Bus__ChangePassword *request = message->body;
    if (passwords_check_new(a, message->origin, request->new_password, request->password))
        passwords_check(a, message, "", request->identity, request->password, hash_new_password);
}

static void on_reset_stored(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    if (PQntuples(rows) == 0) {
        accounts_fail_unknown(r);
        return;
    }
    Pb__ResetPasswordResponse answer = PB__RESET_PASSWORD_RESPONSE__INIT;
    answer.password = r->data;
    answer.expires_at = cell_text(rows, 0, 3);
    access_answer_in_force(r->owner, r->origin, &answer.base);
}

static void on_reset_hashed(void *context, hash_outcome outcome, const char *hash)
{
    pending_request *r = context;
    accounts *a = r->owner;
    if (!passwords_check_outcome(r, outcome))
        return;
    pipeline *s = accounts_pipeline(RESET);
    pipeline_text(s, hash);
    pipeline_text(s, ((const Pb__ResetPasswordRequest *)r->request)->name);
    pipeline_integer(s, ONE_TIME_PASSWORD_HOURS);
    request_run(r, a->options.database, s, on_reset_stored);
}

/* Such as "k7mfp-x3qra-…": about 99 bits, with no letters that look alike. */
static char *make_one_time_password(region *memory)
{
    static const char LETTERS[] = "abcdefghjkmnpqrstuvwxyz23456789";
    size_t group_bytes = ONE_TIME_GROUP_LETTERS + 1, size = ONE_TIME_PASSWORD_GROUPS * group_bytes;
    char *password = region_new(memory, size, 1);
    memset(password, '-', size - 1);
    for (size_t i = 0; i < size; i++)
        if (i % group_bytes < ONE_TIME_GROUP_LETTERS)
            password[i] = LETTERS[randombytes_uniform(sizeof(LETTERS) - 1)];
    return password;
}

static void on_reset(void *context, const bus_message *message)
{
    accounts *a = context;
    pending_request *r = request_new(a->options.responder, a, message);
    r->data = make_one_time_password(&r->memory);
    hash_for(r, r->data, on_reset_hashed);
}

void passwords_serve(accounts *a)
{
    static const bus_handler HANDLERS[] = {
        {&pb__login_request__descriptor, on_login, false},
        {&bus__change_password__descriptor, on_change, false},
        {&pb__reset_password_request__descriptor, on_reset, false},
    };
    bus_handle(a->bus, HANDLERS, COUNT_OF(HANDLERS), a);
}
