/* tickstone admin vouches: the accounts that the operator has vouched for. */
#include "clients/cli/output.h"
#include "clients/cli/stack.h"
#include "tickstone/v1/records.pb-c.h"

static int run(const cli_call *call)
{
    const Pb__VouchesResponse *list =
        stack_ask(call, "/v1/admin/vouches", NULL, &pb__vouches_response__descriptor);
    if (!list)
        return EXIT_FAILURE;
    if (call->json) {
        output_message(&list->base);
        return EXIT_SUCCESS;
    }
    table t = {0};
    table_row(&t, "MODEL\tACCOUNT\tSINCE");
    for (size_t i = 0; i < list->n_vouches; i++)
        table_row(&t, "%s\t%s\t%s", list->vouches[i]->model, list->vouches[i]->name, list->vouches[i]->at);
    table_print(&t);
    return EXIT_SUCCESS;
}

CLI_COMMAND(vouches, .name = "admin vouches",
            .summary = "List the accounts that are vouched for, and their models", .has_json = true,
            .uses_stack = true, .run = run);
