/* Making, listing and revoking the named tokens of operators. */
#include "service/operators.h"
#include "services/store/accounts/state.h"

#include <strings.h>

enum {
    OPERATOR_TOKENS_MAX = 200
};

// clang-format off
#define AUDIT_TOKEN(action) \
    " INSERT INTO audit_events (action, details)" \
    " SELECT '" action "', jsonb_build_object('name', name, 'readOnly', read_only) FROM changed"

static const char CREATE[] =
    "WITH changed AS (INSERT INTO operator_tokens (name, hash, read_only) SELECT $1, $2, $3"
    "  WHERE (SELECT count(*) FROM operator_tokens) < $4 ON CONFLICT DO NOTHING RETURNING name, read_only),"
    " audited AS (" AUDIT_TOKEN("OPERATOR_TOKEN_CREATED") ")"
    " SELECT EXISTS (TABLE changed), (SELECT count(*) FROM operator_tokens) >= $4";

static const char REVOKE[] =
    "WITH changed AS (DELETE FROM operator_tokens WHERE lower(name COLLATE \"C\") = lower($1 COLLATE \"C\")"
    "  RETURNING name, read_only)" AUDIT_TOKEN("OPERATOR_TOKEN_REVOKED") " RETURNING '{}'::text";

static const char LIST[] =
    "SELECT json_build_object('operators', ARRAY(SELECT json_build_object('name', name, 'readOnly', read_only,"
    " 'createdAt', rfc3339(created_at)) FROM operator_tokens ORDER BY name))";
// clang-format on

/* A named token may not manage tokens. Its holder could make a spare one against being revoked, or act under
 * another's name. */
static bool check_stack_operator(accounts *a, bus_origin origin)
{
    if (strcmp(origin.operator_name, STACK_OPERATOR_NAME) == 0)
        return true;
    bus_fail(a->bus, origin, "forbidden",
             "only the stack's own token, which `tickstone secrets token` prints, makes and revokes tokens");
    return false;
}

static void on_created(pending_request *r, const pipeline *s)
{
    const Pb__CreateOperatorRequest *request = r->request;
    const PGresult *rows = pipeline_last_result(s);
    Pb__CreateOperatorResponse answer = PB__CREATE_OPERATOR_RESPONSE__INIT;
    answer.token = r->data;
    if (cell_integer(rows, 0, 0))
        access_answer_in_force(r->owner, r->origin, &answer.base);
    else if (cell_integer(rows, 0, 1))
        bus_fail(r->responder->bus, r->origin, "too_many_tokens", "the limit is %d operators' tokens",
                 OPERATOR_TOKENS_MAX);
    else
        bus_fail(r->responder->bus, r->origin, "name_taken", "\"%s\" has a token; revoke that first",
                 request->name);
}

static void on_create(void *context, const bus_message *message)
{
    accounts *a = context;
    const Pb__CreateOperatorRequest *request = message->body;
    problem why;
    if (!check_stack_operator(a, message->origin))
        return;
    if (!text_check_account_name(request->name, &why)) {
        bus_fail(a->bus, message->origin, "bad_name", "%s", why.text);
        return;
    }
    if (strcasecmp(request->name, STACK_OPERATOR_NAME) == 0) {
        bus_fail(a->bus, message->origin, "name_taken", "\"%s\" is the name of the stack's own token",
                 request->name);
        return;
    }
    pending_request *r = request_new(a->options.responder, a, message);
    uint8_t hash[OPERATOR_HASH_BYTES];
    r->data = region_new(&r->memory, NAMED_TOKEN_TEXT_BYTES, 1);
    operator_token_make(r->data, hash);
    pipeline *s = accounts_pipeline(CREATE);
    pipeline_text(s, request->name);
    pipeline_bytes(s, hash, sizeof(hash));
    pipeline_integer(s, request->read_only);
    pipeline_integer(s, OPERATOR_TOKENS_MAX);
    request_run(r, a->options.database, s, on_created);
}

static void on_revoke(void *context, const bus_message *message)
{
    accounts *a = context;
    const Pb__RevokeOperatorRequest *request = message->body;
    if (!check_stack_operator(a, message->origin))
        return;
    pipeline *s = accounts_pipeline(REVOKE);
    pipeline_text(s, request->name);
    pending_request *r = request_new(a->options.responder, a, message);
    r->answer_type = &pb__action_response__descriptor;
    r->error_code = "not_found";
    r->error_message = "no named token has that name";
    request_run(r, a->options.database, s, access_answer_json);
}

static void on_list(void *context, const bus_message *message)
{
    accounts *a = context;
    request_ask(a->options.responder, message, a->options.database, accounts_pipeline(LIST),
                &pb__operators_response__descriptor);
}

void operator_tokens_serve(accounts *a)
{
    static const bus_handler HANDLERS[] = {
        {&pb__create_operator_request__descriptor, on_create, false},
        {&pb__revoke_operator_request__descriptor, on_revoke, false},
        {&pb__operators_request__descriptor, on_list, false},
    };
    bus_handle(a->bus, HANDLERS, COUNT_OF(HANDLERS), a);
}
