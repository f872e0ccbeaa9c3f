/* Accounts: making them, logging in to them, finding their characters, and the operator's bans and mutes. */
#pragma once

#include "service/secrets.h"
#include "services/store/commits/commits.h"
#include "services/store/requests/requests.h"

typedef struct {
    int64_t token_days;
    int64_t login_attempts;
    int64_t login_window_s;
    int64_t password_memory_kib;
} account_settings;

/* Everything that it points to must outlive the accounts. */
typedef struct {
    const responder *responder;
    database *database;
    const coordinator *coordinator;
    const secrets *secrets;
    account_settings settings;
} accounts_options;

typedef struct accounts accounts;

/* Adds its handlers to the bus. */
accounts *accounts_new(uv_loop_t *loop, const accounts_options *options);
void accounts_free(accounts *a);
size_t accounts_waiting_passwords(const accounts *a);
