/* The store service: the keeper on PostgreSQL, and the requests that only read or write rows. */
#pragma once

#include "service/service.h"

typedef struct {
    const char *database_url;
    int64_t token_days;
    int64_t login_attempts;
    int64_t login_window_s;
    int64_t password_memory_kib;
    int64_t house_replay_days;
} store_options;

typedef struct store store;

/* `s` and `options` must outlive it. */
store *store_new(service *s, const store_options *options);
service_hooks store_hooks(store *st);
void store_free(store *st);
