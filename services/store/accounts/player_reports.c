/* What an operator needs to help a player who may be offline: the account, and the character as last saved.
 */
#include "services/store/accounts/state.h"

// clang-format off
/* Items that do not stack are counted together. */
#define TOTALS(items, quantities) \
    "ARRAY(SELECT json_build_object('item', item, 'quantity', sum(quantity)) FROM unnest(" items ", " quantities ")" \
    " WITH ORDINALITY t (item, quantity, place) WHERE item IS NOT NULL GROUP BY item ORDER BY min(place))"
#define STASH(kind) \
    "(SELECT stacks(items, quantities) FROM stashes WHERE account_id = a.id AND kind = '" kind "')"

static const char READ_PLAYER[] =
    "SELECT json_strip_nulls(json_build_object('name', a.name, 'account', a.id, 'house', house,"
    " 'createdAt', rfc3339(created_at), 'hasPassword', password_hash IS NOT NULL, 'banned', banned,"
    " 'bannedUntil', rfc3339(banned_until), 'muted', muted, 'mutedUntil', rfc3339(muted_until),"
    " 'address', address, 'addressSeenAt', rfc3339(seen_at), 'online', epoch IS NOT NULL, 'world', world,"
    " 'position', CASE WHEN saved_tick IS NOT NULL THEN json_build_object('x', x, 'z', z) END, 'hp', hp,"
    " 'skills', ARRAY(SELECT json_build_object('skill', skill, 'xp', xp) FROM skills WHERE account_id = a.id),"
    " 'inventory', " TOTALS("inventory_items", "inventory_quantities") ","
    " 'equipment', stacks(equipment_items, equipment_quantities),"
    " 'bank', " STASH("bank") ", 'claims', " STASH("claims") ","
    " 'graves', ARRAY(SELECT json_build_object('world', g.world, 'position', json_build_object('x', g.x, 'z', g.z),"
    "  'items', " TOTALS("items", "quantities") ") FROM graves g WHERE g.account_id = a.id ORDER BY key),"
    " 'deathLock', (SELECT death_lock_message(l) FROM death_locks l WHERE player_id = a.id)))"
    " FROM accounts a LEFT JOIN characters c ON c.account_id = a.id"
    " LEFT JOIN account_addresses s ON s.account_id = a.id WHERE a.id = account_named($1)";

static const char FIND_ACCOUNT[] =
    "SELECT json_build_object('account', id, 'name', name) FROM accounts WHERE id = account_named($1) AND NOT house";
// clang-format on

static void read_by_name(accounts *a, const bus_message *message, const char *sql, const char *name,
                         const ProtobufCMessageDescriptor *answer_type)
{
    pipeline *s = accounts_pipeline(sql);
    pipeline_text(s, name);
    pending_request *r = request_new(a->options.responder, a, message);
    r->answer_type = answer_type;
    r->error_code = "not_found";
    r->error_message = NO_SUCH_PLAYER;
    request_run(r, a->options.database, s, request_answer_json);
}

static void on_player(void *context, const bus_message *message)
{
    const Pb__PlayerRequest *request = message->body;
    read_by_name(context, message, READ_PLAYER, request->name, &pb__player_response__descriptor);
}

static void on_find(void *context, const bus_message *message)
{
    const Bus__FindAccount *request = message->body;
    read_by_name(context, message, FIND_ACCOUNT, request->name, &bus__identity__descriptor);
}

void player_reports_serve(accounts *a)
{
    static const bus_handler HANDLERS[] = {
        {&pb__player_request__descriptor, on_player, false},
        {&bus__find_account__descriptor, on_find, false},
    };
    bus_handle(a->bus, HANDLERS, COUNT_OF(HANDLERS), a);
}
