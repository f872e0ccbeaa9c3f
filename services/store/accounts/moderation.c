/* The operator's bans, mutes and revocations of tokens. */
#include "services/store/accounts/state.h"

enum {
    REASON_MAX_BYTES = 1024,
    TERM_MAX_DAYS = 3650,
    ADDRESS_BANS_MAX = 1000
};

// clang-format off
/* Each takes whom it concerns, the action to audit, a reason, and seconds. */
#define DETAILS(more) \
    "jsonb_strip_nulls(jsonb_build_object('reason', $3::text, 'until', rfc3339(seconds_from_now($4))" more "))"
#define MODERATE(change) \
    "WITH changed AS (UPDATE accounts SET " change " WHERE id = account_named($1) RETURNING name)" \
    " INSERT INTO audit_events (action, player, details) SELECT $2, name, " DETAILS("") \
    " FROM changed RETURNING '{}'::text"
#define MODERATE_ADDRESS(change) \
    "WITH changed AS (" change " RETURNING network)" \
    " INSERT INTO audit_events (action, details) SELECT $2, " DETAILS(", 'address', network") \
    " FROM changed RETURNING '{}'::text"

static const char BAN[] = MODERATE("banned = $2 = 'OPERATOR_BAN', banned_until = seconds_from_now($4)");
static const char MUTE[] = MODERATE("muted = $2 = 'OPERATOR_MUTE', muted_until = seconds_from_now($4)");
static const char REVOKE[] = MODERATE("token_generation = next_generation(token_generation)");
static const char BAN_ADDRESS[] = MODERATE_ADDRESS(
    "INSERT INTO address_bans SELECT network($1::inet), $3, seconds_from_now($4)"
    " WHERE (SELECT count(*) FROM address_bans WHERE network <> network($1::inet)) < $5"
    " ON CONFLICT (network) DO UPDATE SET reason = excluded.reason, until = excluded.until");
static const char UNBAN_ADDRESS[] = MODERATE_ADDRESS("DELETE FROM address_bans WHERE network = network($1::inet)");

#define RESTRICTED(flag, action) \
    "ARRAY(SELECT json_build_object('name', name, 'until', coalesce(rfc3339(" flag "_until), ''), 'reason'," \
    "  coalesce((SELECT details ->> 'reason' FROM audit_events WHERE action = '" action "'" \
    "   AND lower(player COLLATE \"C\") = lower(name COLLATE \"C\") ORDER BY id DESC LIMIT 1), ''))" \
    " FROM accounts WHERE standing_version IS NOT NULL AND " flag " AND erased_at IS NULL" \
    " ORDER BY standing_version DESC LIMIT 1000)"
static const char LIST[] =
    "SELECT json_build_object('banned', " RESTRICTED("banned", "OPERATOR_BAN") ","
    " 'muted', " RESTRICTED("muted", "OPERATOR_MUTE") ","
    " 'addresses', ARRAY(SELECT json_build_object('address', network, 'reason', reason,"
    "  'until', coalesce(rfc3339(until), '')) FROM address_bans ORDER BY network))";
// clang-format on

typedef struct {
    const char *sql, *action;
    const char *subject, *reason;
    uint32_t seconds; /* 0 for good */
    bool lift;
} sanction;

/* NULL if it has answered with an error. */
static pipeline *prepare(accounts *a, bus_origin origin, const sanction *m)
{
    if (strlen(m->reason) > REASON_MAX_BYTES) {
        bus_fail(a->bus, origin, "bad_request", "a reason has at most %d bytes", REASON_MAX_BYTES);
    } else if (m->seconds > TERM_MAX_DAYS * SECONDS_PER_DAY) {
        bus_fail(a->bus, origin, "bad_request", "a time is at most %d days; give none to mean for good",
                 TERM_MAX_DAYS);
    } else if (m->seconds && m->lift) {
        bus_fail(a->bus, origin, "bad_request", "lifting takes no time");
    } else {
        pipeline *s = accounts_pipeline(m->sql);
        pipeline_text(s, m->subject);
        pipeline_text(s, m->action);
        pipeline_text(s, m->reason);
        pipeline_integer(s, m->seconds);
        return s;
    }
    return NULL;
}

static pending_request *new_action(accounts *a, const bus_message *message)
{
    pending_request *r = request_new(a->options.responder, a, message);
    r->answer_type = &pb__action_response__descriptor;
    r->error_code = "not_found";
    r->error_message = "no account has that name";
    return r;
}

static void moderate(accounts *a, const bus_message *message, sanction m)
{
    pipeline *s = prepare(a, message->origin, &m);
    if (s)
        request_run(new_action(a, message), a->options.database, s, access_answer_json);
}

static void on_ban(void *context, const bus_message *message)
{
    const Pb__BanRequest *request = message->body;
    moderate(context, message,
             (sanction){BAN, request->lift ? "OPERATOR_UNBAN" : "OPERATOR_BAN", request->name,
                        request->reason, request->seconds, request->lift});
}

static void on_mute(void *context, const bus_message *message)
{
    const Pb__MuteRequest *request = message->body;
    moderate(context, message,
             (sanction){MUTE, request->lift ? "OPERATOR_UNMUTE" : "OPERATOR_MUTE", request->name,
                        request->reason, request->seconds, request->lift});
}

static void on_revoke(void *context, const bus_message *message)
{
    const Pb__RevokeRequest *request = message->body;
    moderate(context, message, (sanction){REVOKE, "OPERATOR_REVOKE", request->name, "", 0, false});
}

/* The gateway has checked the address. */
static void on_ban_address(void *context, const bus_message *message)
{
    accounts *a = context;
    const Pb__BanAddressRequest *request = message->body;
    pipeline *s = prepare(a, message->origin,
                          &(sanction){request->lift ? UNBAN_ADDRESS : BAN_ADDRESS,
                                      request->lift ? "OPERATOR_UNBAN_ADDRESS" : "OPERATOR_BAN_ADDRESS",
                                      request->address, request->reason, request->seconds, request->lift});
    if (!s)
        return;
    pending_request *r = new_action(a, message);
    if (request->lift) {
        r->error_message = "no ban has exactly that address or range; `tickstone admin bans` lists them";
    } else {
        pipeline_integer(s, ADDRESS_BANS_MAX);
        r->error_code = "too_many_bans";
        r->error_message =
            region_printf(&r->memory, "the limit is %d bans of addresses; ban a range", ADDRESS_BANS_MAX);
    }
    request_run(r, a->options.database, s, access_answer_json);
}

static void on_list(void *context, const bus_message *message)
{
    accounts *a = context;
    request_ask(a->options.responder, message, a->options.reports, accounts_pipeline(LIST),
                &pb__bans_response__descriptor);
}

void moderation_serve(accounts *a)
{
    static const bus_handler HANDLERS[] = {
        {&pb__ban_request__descriptor, on_ban, false},
        {&pb__mute_request__descriptor, on_mute, false},
        {&pb__revoke_request__descriptor, on_revoke, false},
        {&pb__ban_address_request__descriptor, on_ban_address, false},
        {&pb__bans_request__descriptor, on_list, false},
    };
    bus_handle(a->bus, HANDLERS, COUNT_OF(HANDLERS), a);
}
