/* tickstone secrets: makes a stack's secrets, and shows the operator's token. */
#include "service/secrets.h"
#include "clients/cli/stack.h"

#include <stdlib.h>

static int run_init(const cli_call *call)
{
    const char *folder = stack_secrets_folder(&call->stack, call->memory);
    secrets made;
    problem why;
    if (!secrets_load(folder, &made, &why))
        return cli_fail("%s", why.text);
    fprintf(stderr, "The secrets are in %s.\n", folder);
    return EXIT_SUCCESS;
}

static int run_token(const cli_call *call)
{
    char token[OPERATOR_TOKEN_MAX + 1];
    problem why;
    if (!secrets_read_operator_token(stack_secrets_folder(&call->stack, call->memory), token, &why))
        return cli_fail("%s; `tickstone up` or `tickstone secrets init` makes it", why.text);
    puts(token);
    return EXIT_SUCCESS;
}

CLI_COMMAND(secrets_init, .name = "secrets init", .summary = "Make any secrets that are missing",
            .details =
                "Services do this by themselves on first start. Use it to fill a folder that they will\n"
                "mount read-only. To replace a secret, delete its file and restart every service.",
            .uses_stack = true, .run = run_init);
CLI_COMMAND(secrets_token, .name = "secrets token", .summary = "Print the operator's token",
            .uses_stack = true, .run = run_token);
