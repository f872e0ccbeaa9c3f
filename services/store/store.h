/* The store service: the coordinator on PostgreSQL, and the requests that only read or write rows. */
#pragma once

#include "service/service.h"
#include "services/store/accounts/accounts.h"
#include "services/store/matches/matches.h"

typedef struct {
    const char *database_url;
    account_settings accounts;
    match_settings matches;
    int64_t house_replay_days, unrated_replay_hours;
    int64_t item_history_days;
    bool spare_idle_sessions;
} store_options;

typedef struct store store;

/* `s` and `options` must outlive it. */
store *store_new(service *s, const store_options *options);
service_hooks store_hooks(store *st);
void store_free(store *st);
