/* What the files of this folder share. */
#pragma once

#include "services/store/accounts/accounts.h"
#include "services/store/accounts/hasher.h"

enum {
    /* A row that an operator has locked must not keep the connections from everyone else. */
    ACCOUNT_LOCK_TIMEOUT_MS = 500
};

struct accounts {
    accounts_options options;
    bus *bus;
    hasher *hasher;
};

/* Adds its handlers to the bus. */
void moderation_serve(accounts *a);
