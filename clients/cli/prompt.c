#include "clients/cli/prompt.h"

#include "clients/cli/cli.h"

#include <stdio.h>
#include <strings.h>
#include <unistd.h>

enum {
    LINE_BYTES = 2048
};

static bool has_terminal(void)
{
    return isatty(STDIN_FILENO);
}

const char *prompt_line(const char *question, bool hidden, region *memory)
{
    const char *prompt = region_printf(memory, "%s: ", question);
    char typed[LINE_BYTES];
    const char *line;
    if (hidden && has_terminal()) {
        line = getpass(prompt);
    } else {
        fputs(has_terminal() ? prompt : "", stderr);
        line = fgets(typed, sizeof(typed), stdin);
    }
    if (line)
        return region_copy(memory, line, strcspn(line, "\r\n"));
    cli_fail("the input has no line for \"%s\"", question);
    return NULL;
}

const char *prompt_new_password(region *memory)
{
    const char *first = prompt_line("New password", true, memory);
    if (!first || !has_terminal())
        return first;
    const char *second = prompt_line("The same again", true, memory);
    if (second && strcmp(first, second) == 0)
        return first;
    cli_fail("the two passwords differ; nothing was changed");
    return NULL;
}

bool prompt_confirm_erasure(const char *name, region *memory)
{
    if (!has_terminal())
        return true;
    const char *typed =
        prompt_line("This cannot be undone. To erase the account, type its name", false, memory);
    if (typed && strcasecmp(typed, name) == 0)
        return true;
    cli_fail("nothing was erased");
    return false;
}
