/* tickstone account: a player's own commands. They need a password, and no operator's token. */
#include "clients/cli/account_care.h"
#include "clients/cli/duration.h"
#include "clients/cli/prompt.h"
#include "service/service.h"
#include "service/token.h"
#include "tickstone/v1/http.pb-c.h"

#define PASSWORD_HELP "Passwords are asked for. If the input is not a terminal, each is one line of it."

enum {
    NEW_PASSWORD_TRIES = 3
};

/* `token` is "" before a login. NULL, having said why, if there is no stack. */
static stack *open_as(const cli_call *call, const char *token)
{
    stack_options *options = region_copy(call->memory, &call->stack, sizeof(call->stack));
    options->operator_token = token;
    problem why;
    stack *s = stack_open(options, &why);
    if (!s)
        cli_fail("%s", why.text);
    return s;
}

static void *post_as(const cli_call *call, const char *token, const char *path,
                     const ProtobufCMessage *request, const ProtobufCMessageDescriptor *answer_type)
{
    cli_call as_player = *call;
    as_player.stack.operator_token = token;
    return stack_ask(&as_player, path, request, answer_type);
}

/* NULL, having said why, if it fails. `password` may be NULL for one that was not given. */
static const Pb__TokenResponse *log_in(const cli_call *call, const char *password)
{
    Pb__LoginRequest request = PB__LOGIN_REQUEST__INIT;
    request.name = call->arguments[0];
    request.password = password;
    return password ? post_as(call, "", "/v1/tokens", &request.base, &pb__token_response__descriptor) : NULL;
}

static const char *ask_password(const cli_call *call)
{
    return prompt_line("Password", true, call->memory);
}

static int print_token(const Pb__TokenResponse *answer)
{
    if (!answer)
        return EXIT_FAILURE;
    puts(answer->token);
    return EXIT_SUCCESS;
}

static int run_register(const cli_call *call)
{
    Pb__RegisterRequest request = PB__REGISTER_REQUEST__INIT;
    request.name = call->arguments[0];
    request.password = prompt_new_password(call->memory);
    if (!request.password)
        return EXIT_FAILURE;
    return print_token(post_as(call, "", "/v1/accounts", &request.base, &pb__token_response__descriptor));
}

static int run_password(const cli_call *call)
{
    Pb__ChangePasswordRequest request = PB__CHANGE_PASSWORD_REQUEST__INIT;
    request.password = ask_password(call);
    request.new_password = request.password ? prompt_new_password(call->memory) : NULL;
    if (!request.new_password)
        return EXIT_FAILURE;
    /* Before the login, which a one-time password allows only once. */
    problem why;
    if (!token_check_new_password(request.new_password, request.password, &why))
        return cli_fail("%s", why.text);
    const Pb__TokenResponse *entered = log_in(call, request.password);
    return entered ? print_token(post_as(call, entered->token, "/v1/account/password", &request.base,
                                         &pb__token_response__descriptor))
                   : EXIT_FAILURE;
}

/* The login has spent a one-time password, so without a new one its player would be locked out. */
static const Pb__TokenResponse *replace_one_time_password(const cli_call *call, const char *token,
                                                          const char *password)
{
    Pb__ChangePasswordRequest request = PB__CHANGE_PASSWORD_REQUEST__INIT;
    request.password = password;
    fputs("That password works only once, so choose your own.\n", stderr);
    for (int tries = 0; tries < NEW_PASSWORD_TRIES && !feof(stdin); tries++) {
        problem why;
        request.new_password = prompt_new_password(call->memory);
        if (!request.new_password)
            continue;
        if (token_check_new_password(request.new_password, password, &why))
            return post_as(call, token, "/v1/account/password", &request.base,
                           &pb__token_response__descriptor);
        cli_fail("%s", why.text);
    }
    cli_fail("the one-time password is spent; ask the operator for another");
    return NULL;
}

static const Pb__TokenResponse *ask_and_log_in(const cli_call *call)
{
    const char *password = ask_password(call);
    const Pb__TokenResponse *entered = log_in(call, password);
    if (entered && entered->reset_case == PB__TOKEN_RESPONSE__RESET_CHANGE_PASSWORD_BY)
        entered = replace_one_time_password(call, entered->token, password);
    return entered;
}

static int run_export(const cli_call *call)
{
    const Pb__TokenResponse *entered = ask_and_log_in(call);
    stack *s = entered ? open_as(call, entered->token) : NULL;
    int status = s ? account_care_print_export(s, NULL) : EXIT_FAILURE;
    stack_close(s);
    return status;
}

static int run_erase(const cli_call *call)
{
    Pb__EraseRequest request = PB__ERASE_REQUEST__INIT;
    if (!prompt_confirm_erasure(call->arguments[0], call->memory))
        return EXIT_FAILURE;
    request.password = ask_password(call);
    const Pb__TokenResponse *entered = log_in(call, request.password);
    if (!entered)
        return EXIT_FAILURE;
    return account_care_report_erasure(call, post_as(call, entered->token, "/v1/account/erase", &request.base,
                                                     &pb__erase_response__descriptor));
}

typedef struct {
    const char *duration;
    bool world;
} key_options;

static const setting KEY_SETTINGS[] = {
    SETTING_TEXT(key_options, duration, "for", "TIME", "7d",
                 "How long the key lasts, such as 30m, 12h or 2w"),
    SETTING_SWITCH(key_options, world, "with-world",
                   "Let it play your character too, and so give your items away"),
};

static int run_mcp(const cli_call *call)
{
    const key_options *options = call->options;
    Pb__McpKeyRequest request = PB__MCP_KEY_REQUEST__INIT;
    request.world = options->world;
    if (!duration_read(options->duration, &request.seconds))
        return EXIT_USAGE;
    const Pb__TokenResponse *entered = ask_and_log_in(call);
    stack *s = entered ? open_as(call, entered->token) : NULL;
    if (!s)
        return EXIT_FAILURE;
    problem why;
    const Pb__McpKeyResponse *made = stack_call(s, "POST", "/v1/account/mcp-key", &request.base,
                                                &pb__mcp_key_response__descriptor, call->memory, &why);
    if (made)
        printf("%s/mcp?key=%s\n", stack_gateway_url(s, 0), made->key);
    if (made && made->seconds < request.seconds)
        fprintf(stderr, "The key lasts only as long as a login does: %.1f days.\n", made->seconds / 86400.0);
    stack_close(s);
    return made ? EXIT_SUCCESS : cli_fail("%s", why.text);
}

#define ACCOUNT_COMMAND(id, ...)                                                                 \
    CLI_COMMAND(account_##id, .name = "account " #id, .usage = "NAME", .details = PASSWORD_HELP, \
                .least_arguments = 1, .most_arguments = 1, .uses_stack = true, .run = run_##id, __VA_ARGS__)

ACCOUNT_COMMAND(register, .summary = "Make an account with a password, and print its token");
ACCOUNT_COMMAND(password, .summary = "Change your password, end your tokens, and print a new token");
ACCOUNT_COMMAND(export, .summary = "Print all that is stored about your account, as JSON", .has_json = true);
ACCOUNT_COMMAND(erase, .summary = "Erase your account, for good", .has_json = true);
ACCOUNT_COMMAND(mcp, .summary = "Print a URL with a key, by which an MCP client plays as you",
                CLI_SETTINGS(key_options, KEY_SETTINGS));
