/* Who is kept out, as store last said: banned addresses, and the accounts whose standing has ever changed. */
#pragma once

#include "services/gateway/limits/address.h"

typedef struct bans bans;

bans *bans_new(void);
void bans_free(bans *all);
void bans_take(bans *all, const Bus__AccessLists *lists);
/* `address` is as limits_client_address() gives it. */
bool bans_check_address(const bans *all, const char *address, client_error *error);
bool bans_check_player(const bans *all, const token_claims *player, client_error *error);
