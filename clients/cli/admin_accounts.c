/* tickstone admin show, reset-password, export, erase and bans. */
#include "clients/cli/account_care.h"
#include "clients/cli/output.h"
#include "clients/cli/prompt.h"
#include "clients/cli/url.h"
#include "tickstone/v1/admin.pb-c.h"

#include <inttypes.h>

enum {
    LIST_WRAP_BYTES = 70
};

static void add_stacks(table *t, const char *heading, Pb__Stack *const *stacks, size_t count)
{
    buffer list = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&list, "%" PRIu32 " %s%s", stacks[i]->quantity, stacks[i]->item,
                      i + 1 < count ? ", " : "");
        if (list.size < LIST_WRAP_BYTES && i + 1 < count)
            continue;
        table_row(t, "%s\t%s", heading, buffer_text(&list));
        buffer_clear(&list);
        heading = "";
    }
    buffer_free(&list);
}

static const char *until_text(const char *until, region *memory)
{
    return *until ? region_printf(memory, "until %s", until) : "for good";
}

static void print_player(const Pb__PlayerResponse *p, region *memory)
{
    table t = {0};
    table_row(&t, "Name\t%s%s", p->name, p->house ? ", a house agent" : "");
    table_row(&t, "Account\t%" PRIu32 ", made %s, with %s password", p->account, p->created_at,
              p->has_password ? "a" : "no");
    if (p->banned)
        table_row(&t, "Banned\t%s", until_text(p->banned_until, memory));
    if (p->muted)
        table_row(&t, "Muted\t%s", until_text(p->muted_until, memory));
    if (*p->address)
        table_row(&t, "Address\t%s, seen %s", p->address, p->address_seen_at);
    if (p->position)
        table_row(&t,
                  "Character\t%s, last saved at %" PRId32 ",%" PRId32 " in world %" PRIu32 " with %" PRIu32
                  " hp",
                  p->online ? "online" : "offline", p->position->x, p->position->z, p->world, p->hp);
    else
        table_row(&t, "Character\tnever saved");
    const char *skills = NULL;
    for (size_t i = 0; i < p->n_skills; i++)
        skills = region_printf(memory, "%s%s%s %.0f", i ? skills : "", i ? ", " : "", p->skills[i]->skill,
                               p->skills[i]->xp);
    if (skills)
        table_row(&t, "XP\t%s", skills);
    add_stacks(&t, "Carried", p->inventory, p->n_inventory);
    add_stacks(&t, "Worn", p->equipment, p->n_equipment);
    add_stacks(&t, "Bank", p->bank, p->n_bank);
    add_stacks(&t, "Claims", p->claims, p->n_claims);
    for (size_t i = 0; i < p->n_graves; i++)
        add_stacks(&t, "Grave", p->graves[i]->items, p->graves[i]->n_items);
    if (p->death_lock)
        add_stacks(&t, "Kept on death", p->death_lock->kept_items, p->death_lock->n_kept_items);
    table_print(&t);
}

static int run_show(const cli_call *call)
{
    buffer path = {0};
    buffer_append_text(&path, "/v1/admin/player");
    url_append_query(&path, "name", call->arguments[0]);
    const Pb__PlayerResponse *player =
        stack_ask(call, buffer_text(&path), NULL, &pb__player_response__descriptor);
    buffer_free(&path);
    if (!player)
        return EXIT_FAILURE;
    if (call->json)
        output_message(&player->base);
    else
        print_player(player, call->memory);
    return EXIT_SUCCESS;
}

static int run_reset_password(const cli_call *call)
{
    Pb__ResetPasswordRequest request = PB__RESET_PASSWORD_REQUEST__INIT;
    request.name = call->arguments[0];
    const Pb__ResetPasswordResponse *reset =
        stack_ask(call, "/v1/admin/reset-password", &request.base, &pb__reset_password_response__descriptor);
    if (!reset)
        return EXIT_FAILURE;
    if (call->json) {
        output_message(&reset->base);
        return EXIT_SUCCESS;
    }
    puts(reset->password);
    fflush(stdout);
    output_lines(region_printf(call->memory,
                               "It logs in once, until %s. The player then chooses a new one.\n",
                               reset->expires_at),
                 stderr);
    return EXIT_SUCCESS;
}

static int run_export(const cli_call *call)
{
    problem why;
    stack *s = stack_open(&call->stack, &why);
    int status = s ? account_care_print_export(s, call->arguments[0]) : cli_fail("%s", why.text);
    stack_close(s);
    return status;
}

typedef struct {
    bool yes;
} erase_options;

static const setting ERASE_SETTINGS[] = {
    SETTING_SWITCH(erase_options, yes, "yes", "Do not ask first, even on a terminal"),
};

static int run_erase(const cli_call *call)
{
    Pb__ErasePlayerRequest request = PB__ERASE_PLAYER_REQUEST__INIT;
    request.name = call->arguments[0];
    if (!((const erase_options *)call->options)->yes && !prompt_confirm_erasure(request.name, call->memory))
        return EXIT_FAILURE;
    return account_care_report_erasure(
        call, stack_ask(call, "/v1/admin/erase", &request.base, &pb__erase_response__descriptor));
}

static void add_restrictions(table *t, const char *kind, Pb__Restriction *const *list, size_t count,
                             region *memory)
{
    for (size_t i = 0; i < count; i++)
        table_row(t, "%s\t%s\t%s\t%s", kind, list[i]->name, until_text(list[i]->until, memory),
                  list[i]->reason);
}

static int run_bans(const cli_call *call)
{
    const Pb__BansResponse *bans = stack_ask(call, "/v1/admin/bans", NULL, &pb__bans_response__descriptor);
    if (!bans)
        return EXIT_FAILURE;
    if (call->json) {
        output_message(&bans->base);
        return EXIT_SUCCESS;
    }
    table t = {0};
    table_row(&t, "KIND\tWHO\tLASTS\tREASON");
    add_restrictions(&t, "ban", bans->banned, bans->n_banned, call->memory);
    add_restrictions(&t, "mute", bans->muted, bans->n_muted, call->memory);
    for (size_t i = 0; i < bans->n_addresses; i++)
        table_row(&t, "address\t%s\t%s\t%s", bans->addresses[i]->address,
                  until_text(bans->addresses[i]->until, call->memory), bans->addresses[i]->reason);
    table_print(&t);
    return EXIT_SUCCESS;
}

#define ON_PLAYER \
    .usage = "NAME", .least_arguments = 1, .most_arguments = 1, .has_json = true, .uses_stack = true

CLI_COMMAND(show, .name = "admin show", .summary = "Show an account, and its character as last saved",
            ON_PLAYER, .run = run_show);
CLI_COMMAND(reset_password, .name = "admin reset-password",
            .summary = "End an account's password and tokens, and print a one-time password", ON_PLAYER,
            .run = run_reset_password);
CLI_COMMAND(export, .name = "admin export", .summary = "Print all that is stored about a player, as JSON",
            ON_PLAYER, .run = run_export);
CLI_COMMAND(erase, .name = "admin erase", .summary = "Erase an account, for good", ON_PLAYER,
            CLI_SETTINGS(erase_options, ERASE_SETTINGS), .run = run_erase);
CLI_COMMAND(bans, .name = "admin bans", .summary = "List the bans and mutes that are in force",
            .has_json = true, .uses_stack = true, .run = run_bans);
