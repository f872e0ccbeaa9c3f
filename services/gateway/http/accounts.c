/* The routes by which accounts are made, entered and looked after, by their players and by operators. */
#include "services/gateway/http/private.h"

#include "tickstone/v1/account.pb-c.h"

#include <ctype.h>

enum {
    DEFAULT_KEY_SECONDS = 7 * 86400
};

void handle_register(exchange *e)
{
    if (!e->is_operator && e->runtime->options->registrations_per_hour == 0)
        exchange_fail(e, "forbidden", "registration is closed; ask the operator for an account");
    else if (e->is_operator || exchange_take(e, LIMIT_REGISTRATIONS, e->address))
        handle_by_passing_on(e);
}

static void password_accepted(exchange *e, const bus_message *answer)
{
    limits_give_back(e->api->limits, LIMIT_LOGIN_FAILURES, e->state);
    exchange_relay(e, answer);
}

static void password_request_failed(exchange *e, const char *code, const char *message)
{
    if (error_status(code) >= 500 || strcmp(code, "bad_password") == 0)
        limits_give_back(e->api->limits, LIMIT_LOGIN_FAILURES, e->state);
    exchange_fail(e, code, "%s", message);
}

/* An attempt counts as a failure until it succeeds, so that many at once get no further than many in a row.
 * Failures count by name and address together, so that a stranger cannot lock an account's owner out. */
static void ask_with_password(exchange *e, const char *name, const ProtobufCMessage *question)
{
    char *key = region_printf(&e->memory, "%s %.*s", e->address, ACCOUNT_NAME_MAX, name);
    for (char *c = key; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    e->state = key;
    e->failed = password_request_failed;
    e->outlives_token = true;
    if (exchange_take(e, LIMIT_LOGINS, e->address) && exchange_take(e, LIMIT_LOGIN_FAILURES, key))
        exchange_ask(e, e->upstream->store, question, e->route->answer, password_accepted);
}

void handle_login(exchange *e)
{
    const Pb__LoginRequest *login = e->input;
    ask_with_password(e, login->name, &login->base);
}

void handle_change_password(exchange *e)
{
    const Pb__ChangePasswordRequest *request = e->input;
    Bus__Identity identity = identity_of(&e->player);
    Bus__ChangePassword question = BUS__CHANGE_PASSWORD__INIT;
    question.identity = &identity;
    question.password = request->password;
    question.new_password = request->new_password;
    ask_with_password(e, e->player.name, &question.base);
}

void handle_erase_own(exchange *e)
{
    Bus__Identity identity = identity_of(&e->player);
    Bus__EraseOwnAccount question = BUS__ERASE_OWN_ACCOUNT__INIT;
    question.identity = &identity;
    question.password = ((const Pb__EraseRequest *)e->input)->password;
    ask_with_password(e, e->player.name, &question.base);
}

/* A key expires no later than the token that makes it, so that a stolen token cannot be extended. */
void handle_make_mcp_key(exchange *e)
{
    const Pb__McpKeyRequest *request = e->input;
    int64_t now_s = clock_unix_ms() / 1000;
    token_claims claims = e->player;
    claims.expires_unix_s =
        LESSER(claims.expires_unix_s, now_s + (request->seconds ? request->seconds : DEFAULT_KEY_SECONDS));
    char key[TOKEN_TEXT_BYTES];
    token_make(service_secrets(e->runtime->service), request->world ? TOKEN_WORLD_KEY : TOKEN_MATCH_KEY,
               &claims, key);
    Pb__McpKeyResponse answer = PB__MCP_KEY_RESPONSE__INIT;
    answer.key = key;
    answer.seconds = (uint32_t)GREATER(claims.expires_unix_s - now_s, 0);
    exchange_answer_message(e, 200, &answer.base);
}

static void exported(exchange *e, const bus_message *answer)
{
    const char *json = ((const Bus__ExportedPage *)answer->body)->json;
    http_add_header(e->request, "Cache-Control", "no-store");
    exchange_answer(e, 200, MEDIA_JSON, json, strlen(json));
}

/* A page costs store about as much as a login does, and shares its limit. */
void handle_export_own(exchange *e)
{
    Bus__Identity identity = identity_of(&e->player);
    Bus__ExportOwnAccount question = BUS__EXPORT_OWN_ACCOUNT__INIT;
    question.identity = &identity;
    question.page = ((const Pb__ExportRequest *)e->input)->page;
    if (exchange_take(e, LIMIT_LOGINS, e->address))
        exchange_ask(e, e->upstream->store, &question.base, &bus__exported_page__descriptor, exported);
}

void handle_export_named(exchange *e)
{
    exchange_ask(e, e->upstream->store, e->input, &bus__exported_page__descriptor, exported);
}

void handle_whoami(exchange *e)
{
    Pb__Operator answer = PB__OPERATOR__INIT;
    answer.name = e->operator.name;
    answer.read_only = e->operator.read_only;
    exchange_answer_message(e, 200, &answer.base);
}

void handle_ban_address(exchange *e)
{
    Pb__BanAddressRequest question = *(const Pb__BanAddressRequest *)e->input;
    char range[ADDRESS_TEXT_BYTES];
    client_error error;
    if (!limits_read_range(question.address, range, &error)) {
        exchange_fail_with(e, &error);
        return;
    }
    question.address = range;
    exchange_ask(e, e->upstream->store, &question.base, e->route->answer, exchange_relay);
}

static void account_found(exchange *e, const bus_message *answer)
{
    const ProtobufCMessage *asked = e->input;
    Bus__OfflineAction *question = message_new(&bus__offline_action__descriptor, &e->memory);
    question->identity = message_copy(answer->body, &e->memory);
    const ProtobufCMessageDescriptor *type = question->base.descriptor;
    for (const ProtobufCFieldDescriptor *field = type->fields; field < type->fields + type->n_fields;
         field++) {
        if (field->descriptor == asked->descriptor) {
            question->action_case = (Bus__OfflineAction__ActionCase)field->id;
            *(const ProtobufCMessage **)((char *)question + field->offset) = asked;
        }
    }
    exchange_ask_world(e, 0, question->identity->name, &question->base, e->route->answer, exchange_relay);
}

static void action_failed(exchange *e, const char *code, const char *message)
{
    if (strcmp(code, "not_found") != 0) {
        exchange_pass_failure(e, code, message);
        return;
    }
    Bus__FindAccount question = BUS__FIND_ACCOUNT__INIT;
    question.name = e->search.name;
    e->failed = exchange_pass_failure;
    exchange_ask(e, e->upstream->store, &question.base, &bus__identity__descriptor, account_found);
}

void handle_action_even_offline(exchange *e)
{
    e->failed = action_failed;
    handle_by_passing_on(e);
}
