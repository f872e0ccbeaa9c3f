/* tickstone tokens: the named tokens of operators. */
#include "clients/cli/output.h"
#include "clients/cli/stack.h"
#include "tickstone/v1/admin.pb-c.h"

typedef struct {
    bool read_only;
} create_options;

static const setting CREATE_SETTINGS[] = {
    SETTING_SWITCH(create_options, read_only, "read-only", "It can look at everything, and change nothing"),
};

static int run_create(const cli_call *call)
{
    Pb__CreateOperatorRequest request = PB__CREATE_OPERATOR_REQUEST__INIT;
    request.name = call->arguments[0];
    request.read_only = ((const create_options *)call->options)->read_only;
    const Pb__CreateOperatorResponse *made =
        stack_ask(call, "/v1/admin/tokens", &request.base, &pb__create_operator_response__descriptor);
    if (!made)
        return EXIT_FAILURE;
    if (call->json)
        output_message(&made->base);
    else
        puts(made->token);
    return EXIT_SUCCESS;
}

static int run_revoke(const cli_call *call)
{
    Pb__RevokeOperatorRequest request = PB__REVOKE_OPERATOR_REQUEST__INIT;
    request.name = call->arguments[0];
    if (!stack_ask(call, "/v1/admin/tokens/revoke", &request.base, &pb__action_response__descriptor))
        return EXIT_FAILURE;
    fputs("Done.\n", stderr);
    return EXIT_SUCCESS;
}

static int run_list(const cli_call *call)
{
    const Pb__OperatorsResponse *list =
        stack_ask(call, "/v1/admin/tokens", NULL, &pb__operators_response__descriptor);
    if (!list)
        return EXIT_FAILURE;
    if (call->json) {
        output_message(&list->base);
        return EXIT_SUCCESS;
    }
    table t = {0};
    table_row(&t, "NAME\tKIND\tMADE");
    for (size_t i = 0; i < list->n_operators; i++) {
        const Pb__Operator *each = list->operators[i];
        table_row(&t, "%s\t%s\t%s", each->name, each->read_only ? "read-only" : "full", each->created_at);
    }
    table_print(&t);
    return EXIT_SUCCESS;
}

CLI_COMMAND(create, .name = "tokens create", .usage = "NAME",
            .summary = "Make a token for an operator, and print it",
            .details = "The token is shown only this once. Its holder puts it in TICKSTONE_OPERATOR_TOKEN.",
            .least_arguments = 1, .most_arguments = 1, CLI_SETTINGS(create_options, CREATE_SETTINGS),
            .has_json = true, .uses_stack = true, .run = run_create);
CLI_COMMAND(revoke, .name = "tokens revoke", .usage = "NAME", .summary = "End an operator's token",
            .least_arguments = 1, .most_arguments = 1, .uses_stack = true, .run = run_revoke);
CLI_COMMAND(list, .name = "tokens list", .summary = "List the operators' named tokens", .has_json = true,
            .uses_stack = true, .run = run_list);
