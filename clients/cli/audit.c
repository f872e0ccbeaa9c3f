/* tickstone audit: the item ledger against the holdings. */
#include "clients/cli/output.h"
#include "clients/cli/stack.h"
#include "tickstone/v1/admin.pb-c.h"

#include <inttypes.h>

static void print_json(const Pb__LedgerResponse *ledger)
{
    json_t *items = json_array();
    for (size_t i = 0; i < ledger->n_items; i++) {
        const Pb__LedgerLine *line = ledger->items[i];
        json_array_append_new(items, json_pack("{s:s,s:I,s:I,s:I,s:I}", "item", line->item, "created",
                                               (json_int_t)line->created, "destroyed",
                                               (json_int_t)line->destroyed, "held", (json_int_t)line->held,
                                               "difference", (json_int_t)line->difference));
    }
    json_t *whole = json_pack("{s:b,s:o}", "exact", ledger->exact, "items", items);
    output_json(whole);
    json_decref(whole);
}

static void print_table(const Pb__LedgerResponse *ledger)
{
    table t = {0};
    table_row(&t, "ITEM\tCREATED\tDESTROYED\tHELD\tDIFFERENCE");
    for (size_t i = 0; i < ledger->n_items; i++) {
        const Pb__LedgerLine *line = ledger->items[i];
        table_row(&t, "%s\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64, line->item, line->created,
                  line->destroyed, line->held, line->difference);
    }
    table_print(&t);
}

static int run(const cli_call *call)
{
    const Pb__LedgerResponse *ledger =
        stack_ask(call, "/v1/admin/ledger", NULL, &pb__ledger_response__descriptor);
    if (!ledger)
        return EXIT_FAILURE;
    if (call->json)
        print_json(ledger);
    else
        print_table(ledger);
    fflush(stdout);
    for (size_t i = 0; i < ledger->n_items; i++) {
        const Pb__LedgerLine *line = ledger->items[i];
        if (line->difference != 0)
            cli_fail("%s: %" PRId64 " are held, but the ledger says %" PRId64, line->item, line->held,
                     line->created - line->destroyed);
    }
    if (ledger->exact && !call->json)
        fputs("The ledger is exact.\n", stderr);
    return ledger->exact ? EXIT_SUCCESS : EXIT_FAILURE;
}

CLI_COMMAND(audit, .name = "audit", .summary = "Check the item ledger against the holdings in the database",
            .details =
                "For each item, what was created less what was destroyed must equal what inventories,\n"
                "equipment, banks, claims, graves, escrow, the ground and death locks hold. It reads one\n"
                "snapshot, so it can run during play. Exits with 1 on any difference.",
            .has_json = true, .uses_stack = true, .run = run);
