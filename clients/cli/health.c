/* tickstone health: a probe of one service, for containers. */
#include "clients/cli/cli.h"
#include "clients/cli/local.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int64_t admin_port;
    bool alive;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, admin_port, "admin-port", NULL, 0, 65535,
                    "The admin port of a service on this host"),
    SETTING_SWITCH(options, alive, "alive", "Ask only whether it answers, not whether it is ready"),
};

static int run(const cli_call *call)
{
    const options *o = call->options;
    if (call->argument_count == 0 && o->admin_port == 0)
        return cli_wrong_usage("give a URL, or --admin-port");
    const char *url = call->argument_count
                          ? call->arguments[0]
                          : region_printf(call->memory, "http://127.0.0.1:%" PRId64, o->admin_port);
    local_state state = local_ask(url, o->alive ? "/healthz" : "/readyz");
    if (!state.is_ready)
        return cli_fail("not ready: %s", state.waiting_for);
    puts(o->alive ? "alive" : "ready");
    return EXIT_SUCCESS;
}

CLI_COMMAND(health, .name = "health", .usage = "[URL]",
            .summary = "Exit 0 if one service is ready: a probe for containers", .most_arguments = 1,
            CLI_SETTINGS(options, SETTINGS), .run = run);
