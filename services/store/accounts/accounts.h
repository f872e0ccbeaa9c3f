/* Accounts, from their making to their erasure: passwords, exports, bans and mutes, and operators' tokens. */
#pragma once

#include "service/service.h"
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
    service *service;
    database_server *server;
    database *database, *reports; /* for brief statements, and for an operator's slow ones */
    const coordinator *coordinator;
    account_settings settings;
} accounts_options;

typedef struct accounts accounts;

/* Adds its handlers to the bus. */
accounts *accounts_new(const accounts_options *options);
void accounts_free(accounts *a);
size_t accounts_waiting_passwords(const accounts *a);
/* The database has come up, so the other services can be told who may get in. */
void accounts_database_up(accounts *a);
