#include "services/gateway/limits/bans.h"

#include "base/vector.h"

#include <uthash.h>

typedef struct {
    network range;
    char until[32]; /* empty for good */
} address_ban;

typedef struct {
    uint32_t account, token_generation;
    bool banned;
    UT_hash_handle hh;
} standing;

struct bans {
    VECTOR(address_ban) addresses;
    standing *standings;
    region memory; /* of the standings */
};

bans *bans_new(void)
{
    return memory_new(1, sizeof(bans));
}

static void forget_standings(bans *all)
{
    HASH_CLEAR(hh, all->standings);
    region_reset(&all->memory);
}

void bans_free(bans *all)
{
    forget_standings(all);
    region_free(&all->memory);
    vector_free(&all->addresses);
    free(all);
}

static standing *standing_of(const bans *all, uint32_t account)
{
    standing *found;
    HASH_FIND(hh, all->standings, &account, sizeof(account), found);
    return found;
}

static void take_standing(bans *all, const Bus__Standing *given)
{
    standing *s = standing_of(all, given->account);
    if (!s) {
        s = region_new(&all->memory, 1, sizeof(*s));
        s->account = given->account;
        HASH_ADD(hh, all->standings, account, sizeof(s->account), s);
    }
    s->token_generation = given->token_generation;
    s->banned = given->banned;
}

void bans_take(bans *all, const Bus__AccessLists *lists)
{
    vector_clear(&all->addresses);
    for (size_t i = 0; i < lists->n_address_bans; i++) {
        address_ban ban;
        text_copy(ban.until, sizeof(ban.until), lists->address_bans[i]->until);
        if (network_parse(lists->address_bans[i]->address, &ban.range))
            *vector_push(&all->addresses) = ban;
    }
    if (lists->whole)
        forget_standings(all);
    for (size_t i = 0; i < lists->n_standings; i++)
        take_standing(all, lists->standings[i]);
}

/* An IPv6 client is a whole /64, so a ban of one address in that covers it. */
bool bans_check_address(const bans *all, const char *address, client_error *error)
{
    network client;
    if (all->addresses.count == 0 || !network_parse(address, &client))
        return true;
    vector_each (ban, &all->addresses)
        if (network_contains(&ban->range, &client) || network_contains(&client, &ban->range))
            return error_set(error, "banned", "this address is banned%s%s", *ban->until ? " until " : "",
                             ban->until);
    return true;
}

bool bans_check_player(const bans *all, const token_claims *player, client_error *error)
{
    const standing *s = standing_of(all, player->account_id);
    if (s && player->generation < s->token_generation)
        return error_set(error, "bad_token", "this token has been revoked; log in again");
    return !s || !s->banned || error_set(error, "banned", "this account is banned");
}
