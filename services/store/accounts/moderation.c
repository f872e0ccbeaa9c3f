/* The operator's bans, mutes and revocations of tokens. */
#include "services/store/accounts/state.h"

enum {
    REASON_MAX_BYTES = 1024
};

#define MODERATE(change)                                                                           \
    "WITH changed AS (UPDATE accounts SET " change " WHERE id = account_named($1) RETURNING name)" \
    " INSERT INTO audit_events (action, player, details)"                                          \
    " SELECT $2, name, jsonb_build_object('reason', $3::text) FROM changed RETURNING '{}'::text"

static const char BAN[] = MODERATE("banned = $2 = 'OPERATOR_BAN'");
static const char MUTE[] = MODERATE("muted = $2 = 'OPERATOR_MUTE'");
/* By the clock, so that a generation which a failover has lost is not given out again. */
static const char REVOKE[] =
    MODERATE("token_generation = greatest(token_generation + 1, floor(extract(epoch FROM now())))");

static void moderate(accounts *a, const bus_message *message, const char *sql, const char *action,
                     const char *name, const char *reason)
{
    if (strlen(reason) > REASON_MAX_BYTES) {
        bus_fail(a->bus, message->origin, "bad_request", "a reason has at most %d bytes", REASON_MAX_BYTES);
        return;
    }
    pipeline *s = pipeline_new();
    s->lock_timeout_ms = ACCOUNT_LOCK_TIMEOUT_MS;
    pipeline_add(s, sql);
    pipeline_text(s, name);
    pipeline_text(s, action);
    pipeline_text(s, reason);
    pending_request *r = request_new(a->options.responder, a, message);
    r->answer_type = &pb__action_response__descriptor;
    r->error_code = "not_found";
    r->error_message = "no account has that name";
    request_run(r, a->options.database, s, request_answer_json);
}

static void on_ban(void *context, const bus_message *message)
{
    const Pb__BanRequest *request = message->body;
    moderate(context, message, BAN, request->lift ? "OPERATOR_UNBAN" : "OPERATOR_BAN", request->name,
             request->reason);
}

static void on_mute(void *context, const bus_message *message)
{
    const Pb__MuteRequest *request = message->body;
    moderate(context, message, MUTE, request->lift ? "OPERATOR_UNMUTE" : "OPERATOR_MUTE", request->name,
             request->reason);
}

static void on_revoke(void *context, const bus_message *message)
{
    const Pb__RevokeRequest *request = message->body;
    moderate(context, message, REVOKE, "OPERATOR_REVOKE", request->name, "");
}

void moderation_serve(accounts *a)
{
    static const bus_handler HANDLERS[] = {
        {&pb__ban_request__descriptor, on_ban, false},
        {&pb__mute_request__descriptor, on_mute, false},
        {&pb__revoke_request__descriptor, on_revoke, false},
    };
    bus_handle(a->bus, HANDLERS, COUNT_OF(HANDLERS), a);
}
