/* tickstone admin log: the audit events. */
#include "clients/cli/output.h"
#include "clients/cli/stack.h"
#include "clients/cli/url.h"
#include "tickstone/v1/admin.pb-c.h"

#include <inttypes.h>

typedef struct {
    const char *player, *action, *operator;
    int64_t limit;
} options;

static const setting SETTINGS[] = {
    SETTING_TEXT(options, player, "player", "NAME", NULL, "Only this player's"),
    SETTING_TEXT(options, action, "action", "ACTION", NULL, "Only this action, such as OPERATOR_GIVE"),
    SETTING_TEXT(options, operator, "by", "NAME", NULL, "Only what this operator did"),
    SETTING_INTEGER(options, limit, "limit", "50", 1, 500, "How many events to list"),
};

static int run(const cli_call *call)
{
    const options *o = call->options;
    buffer path = {0};
    buffer_printf(&path, "/v1/admin/audit-events?limit=%" PRId64, o->limit);
    url_append_query(&path, "player", o->player);
    url_append_query(&path, "action", o->action);
    url_append_query(&path, "operator", o->operator);
    const Pb__AuditEventsResponse *log =
        stack_ask(call, buffer_text(&path), NULL, &pb__audit_events_response__descriptor);
    buffer_free(&path);
    if (!log)
        return EXIT_FAILURE;
    if (call->json) {
        output_message(&log->base);
        return EXIT_SUCCESS;
    }
    table t = {0};
    table_row(&t, "WHEN\tACTION\tPLAYER\tBY\tRESULT\tDETAILS");
    for (size_t i = 0; i < log->n_events; i++) {
        const Pb__AuditEvent *e = log->events[i];
        table_row(&t, "%s\t%s\t%s\t%s\t%s\t%s", e->at, e->action, e->player, e->operator_,
                  e->success ? "done" : "failed", e->details);
    }
    table_print(&t);
    return EXIT_SUCCESS;
}

CLI_COMMAND(log, .name = "admin log", .summary = "List audit events, newest first",
            CLI_SETTINGS(options, SETTINGS), .has_json = true, .uses_stack = true, .run = run);
