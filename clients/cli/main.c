/* The tickstone command: finds the subcommand, reads its settings and runs it. */
#include "base/text.h"
#include "clients/cli/cli.h"
#include "clients/cli/output.h"
#include "clients/cli/url.h"
#include "service/service.h"
#include "service/variables.h"

#include <sodium.h>
#include <stdarg.h>
#include <stdlib.h>

/* The linker's names for the ends of the section that CLI_COMMAND fills. */
extern const cli_command *const COMMANDS_START[] __asm__("__start_cli_commands");
extern const cli_command *const COMMANDS_END[] __asm__("__stop_cli_commands");

static const setting JSON_SETTINGS[] = {
    SETTING_SWITCH(cli_call, json, "json", "Print JSON"),
};

static const setting CONTENT_SETTINGS[] = {
    SETTING_SWITCH(cli_call, lenient, "lenient",
                   "Skip unknown keys and unusable entries of content, with notes"),
};

static const setting STACK_SETTINGS[] = {
    SETTING_TEXT(stack_options, data_dir, "data-dir", "DIR", CLI_DEFAULT_DATA_DIR,
                 "The folder of a local stack"),
    SETTING_TEXT(stack_options, url, "url", "URL", NULL,
                 "A gateway's address, in place of the local stack's"),
    SETTING_SECRET(stack_options, operator_token, "operator-token", "TOKEN",
                   "The operator's token, in place of the one in the secrets folder"),
    SETTING_TEXT(stack_options, secrets_dir, "secrets-dir", "DIR", NULL,
                 "The secrets folder, if not DATA_DIR/secrets"),
};

PRINTF_LIKE(1, 0) static void complain(const char *format, va_list arguments)
{
    char *message;
    if (vasprintf(&message, format, arguments) < 0)
        abort();
    fflush(stdout);
    fputs("tickstone: ", stderr);
    output_lines(message, stderr);
    fputc('\n', stderr);
    free(message);
}

int cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    return EXIT_FAILURE;
}

int cli_wrong_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    return EXIT_USAGE;
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const cli_command *const *)a)->name, (*(const cli_command *const *)b)->name);
}

static bool is_in_group(const cli_command *command, const char *group)
{
    return strncmp(command->name, group, strlen(group)) == 0 && command->name[strlen(group)] == ' ';
}

/* `group` is NULL for all commands. */
static void list_commands(const char *group, FILE *out)
{
    size_t count = (size_t)(COMMANDS_END - COMMANDS_START);
    const cli_command **sorted = memory_copy(COMMANDS_START, count * sizeof(*sorted));
    qsort(sorted, count, sizeof(*sorted), by_name);
    fprintf(out, "Usage: tickstone %s%sCOMMAND [OPTION]...\n\n", group ? group : "", group ? " " : "");
    for (size_t i = 0; i < count; i++)
        if (!group || is_in_group(sorted[i], group))
            fprintf(out, "  %-20s %s\n", sorted[i]->name, sorted[i]->summary);
    fprintf(out, "\n%s`tickstone COMMAND --help` gives a command's options.\n",
            group ? "" : "Start with `tickstone up`. ");
    free(sorted);
}

static void print_help(const cli_command *command, const setting_group *groups, size_t group_count)
{
    buffer help = {0};
    buffer_printf(&help, "Usage: tickstone %s [OPTION]... %s\n\n%s.\n\n", command->name,
                  command->usage ? command->usage : "", command->summary);
    if (command->details && *command->details)
        buffer_printf(&help, "%s%s\n", command->details,
                      strchr(command->details, '\0')[-1] == '\n' ? "" : "\n");
    settings_append_help(groups, group_count, &help);
    fputs(buffer_text(&help), stdout);
    buffer_free(&help);
}

static int print_version(void)
{
    puts("tickstone " TICKSTONE_VERSION);
    return EXIT_SUCCESS;
}

static bool has_flag(char *const *words, size_t count, const char *flag)
{
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (strcspn(words[i], "=") == strlen(flag) && strncmp(words[i], flag, strlen(flag)) == 0)
            return true;
    return false;
}

static bool choose_stack(stack_options *stack, char *const *words, size_t count, region *memory)
{
    /* Both say which stack is meant, and a flag beats a variable. */
    if (has_flag(words, count, "--data-dir") && !has_flag(words, count, "--url"))
        stack->url = NULL;
    if (!stack->url)
        return true;
    stack->url = url_as_base(stack->url, memory);
    return url_is_secure(stack->url) || strncmp(stack->url, "http://", strlen("http://")) == 0;
}

static int run_command(const cli_command *command, char *const *words, size_t word_count, region *memory)
{
    void *options = region_new(memory, 1, command->options_size + 1);
    cli_call call = {.options = options, .memory = memory};
    const setting_group groups[] = {
        {command->settings, command->setting_count, options},
        {JSON_SETTINGS, command->has_json ? COUNT_OF(JSON_SETTINGS) : 0, &call},
        {CONTENT_SETTINGS, command->reads_content ? COUNT_OF(CONTENT_SETTINGS) : 0, &call},
        {STACK_SETTINGS, command->uses_stack ? COUNT_OF(STACK_SETTINGS) : 0, &call.stack},
    };
    setting_list arguments = {0};
    problem why;
    switch (settings_read(groups, COUNT_OF(groups), words, word_count, &arguments, memory, &why)) {
    case SETTINGS_WRONG:
        return cli_wrong_usage("%s\nSee `tickstone %s --help`.", why.text, command->name);
    case SETTINGS_WANT_HELP:
        print_help(command, groups, COUNT_OF(groups));
        return EXIT_SUCCESS;
    case SETTINGS_WANT_VERSION:
        return print_version();
    case SETTINGS_READ:
        break;
    }
    if (arguments.count < command->least_arguments || arguments.count > command->most_arguments)
        return cli_wrong_usage("too %s arguments\nUsage: tickstone %s [OPTION]... %s",
                               arguments.count < command->least_arguments ? "few" : "many", command->name,
                               command->usage ? command->usage : "");
    if (!choose_stack(&call.stack, words, word_count, memory))
        return cli_wrong_usage("--url and TICKSTONE_URL take a URL such as http://127.0.0.1:7380, not \"%s\"",
                               call.stack.url);
    call.arguments = arguments.items;
    call.argument_count = arguments.count;
    return command->run(&call);
}

static const cli_command *find_command(const char *name)
{
    for (const cli_command *const *c = COMMANDS_START; c < COMMANDS_END; c++)
        if (strcmp((*c)->name, name) == 0)
            return *c;
    return NULL;
}

static bool is_group(const char *word)
{
    for (const cli_command *const *c = COMMANDS_START; c < COMMANDS_END; c++)
        if (is_in_group(*c, word))
            return true;
    return false;
}

static int refuse_unknown(const char *name, region *memory)
{
    text_suggestion nearest = {.wanted = name};
    for (const cli_command *const *c = COMMANDS_START; c < COMMANDS_END; c++) {
        text_suggest(&nearest, (*c)->name);
        text_suggest(&nearest, region_copy(memory, (*c)->name, strcspn((*c)->name, " ")));
    }
    if (nearest.best)
        return cli_wrong_usage("unknown command \"%s\"; did you mean \"%s\"?", name, nearest.best);
    return cli_wrong_usage("unknown command \"%s\"; `tickstone --help` lists them", name);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static int dispatch(char *const *words, size_t count, region *memory)
{
    /* `help admin give` is `admin give --help`. */
    if (count > 1 && strcmp(words[0], "help") == 0) {
        char **reordered = region_new(memory, count + 1, sizeof(*reordered));
        memcpy(reordered, words + 1, (count - 1) * sizeof(*reordered));
        reordered[count - 1] = region_copy_text(memory, "--help");
        words = reordered;
    }
    const char *pair = count > 1 ? region_printf(memory, "%s %s", words[0], words[1]) : "";
    const cli_command *command = find_command(pair);
    if (command)
        return run_command(command, words + 2, count - 2, memory);
    if (count > 0 && (command = find_command(words[0])))
        return run_command(command, words + 1, count - 1, memory);

    const char *group = count > 0 && is_group(words[0]) ? words[0] : NULL;
    const char *next = words[group != NULL];
    if (!next || asks_for_help(next)) {
        list_commands(group, next ? stdout : stderr);
        return next ? EXIT_SUCCESS : EXIT_USAGE;
    }
    if (strcmp(next, "--version") == 0)
        return print_version();
    if (next[0] == '-')
        return cli_wrong_usage("give the command first, and %s after it", next);
    return refuse_unknown(group ? pair : next, memory);
}

static void warn(UNUSED void *context, const char *message)
{
    cli_fail("warning: %s", message);
}

int main(int argc, char **argv)
{
    if (sodium_init() < 0)
        return cli_fail("libsodium could not start");
    variables_warn_of_unknown(warn, NULL);
    region memory = {0};
    int status = dispatch(argv + 1, (size_t)argc - 1, &memory);
    region_free(&memory);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS)
        return cli_fail("could not write all of the output");
    return status;
}
