/* How a subcommand joins the tickstone command. Each lives in a file of its own, and needs no entry
 * elsewhere:
 *
 *     static int run(const cli_call *call) { const options *o = call->options; ... }
 *     CLI_COMMAND(content_check, .name = "content check", .usage = "DIR...", .summary = "Validate content",
 *                 .least_arguments = 1, .most_arguments = CLI_ANY, CLI_SETTINGS(options, SETTINGS),
 *                 .run = run);
 *
 * Results go to stdout and messages to stderr. `run` returns 0, 1 for a failed check or run, or 2 for wrong
 * usage. */
#pragma once

#include "service/settings.h"

enum {
    CLI_ANY = 1 << 20
};

#define CLI_DEFAULT_DATA_DIR ".tickstone"

/* Where a running stack is. See stack.h. */
typedef struct {
    const char *data_dir;
    const char *url; /* NULL for the stack in `data_dir`; has no slash at its end */
    const char *operator_token;
    const char *secrets_dir;
} stack_options;

typedef struct {
    const void *options; /* the command's own struct, filled through its table */
    const char *const *arguments;
    size_t argument_count;
    bool json;           /* if `has_json` */
    bool lenient;        /* if `reads_content` */
    stack_options stack; /* if `uses_stack` */
    region *memory;      /* freed when the command returns */
} cli_call;

typedef struct {
    const char *name;    /* one word, or two for a command of a group */
    const char *usage;   /* its arguments, for help; may be NULL */
    const char *summary; /* one line, without a full stop */
    const char *details; /* more for its own --help; may be NULL */
    size_t least_arguments, most_arguments;
    const setting *settings;
    size_t setting_count;
    size_t options_size;
    bool has_json;      /* adds --json */
    bool reads_content; /* adds --lenient */
    bool uses_stack;    /* adds --data-dir, --url, --operator-token and --secrets-dir */
    int (*run)(const cli_call *call);
} cli_command;

#define CLI_SETTINGS(type, table) \
    .settings = (table), .setting_count = COUNT_OF(table), .options_size = sizeof(type)

/* The linker gathers the commands into one section, which main() reads as an array. */
#define CLI_COMMAND(id, ...)                               \
    static const cli_command id##_command = {__VA_ARGS__}; \
    static const cli_command *const id##_entry __attribute__((used, section("cli_commands"))) = &id##_command

/* These print "tickstone: MESSAGE" on stderr, without control characters, and return 1 and 2. */
int cli_fail(const char *format, ...) PRINTF_LIKE(1, 2);
int cli_wrong_usage(const char *format, ...) PRINTF_LIKE(1, 2);
