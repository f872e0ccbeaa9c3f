/* What the files of this folder share. */
#pragma once

#include "services/store/accounts/accounts.h"
#include "services/store/accounts/hasher.h"

struct accounts {
    accounts_options options;
    bus *bus;
    hasher *hasher;
};

/* Adds its handlers to the bus. */
void moderation_serve(accounts *a);
