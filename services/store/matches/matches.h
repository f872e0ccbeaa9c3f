/* The directory of matches that have no result yet: their ids, their limits, and which host runs each. It
 * cancels those whose host has gone. No turn passes through it. */
#pragma once

#include "services/store/history/history.h"

typedef struct match_directory match_directory;

typedef struct {
    int64_t account_at_once, account_hourly;
    int64_t all_at_once, all_hourly;
    int64_t lease_ms;
} match_settings;

typedef struct {
    const responder *responder;
    database_server *server;
    match_results *results;
    match_settings settings;
} match_directory_options;

/* Adds its handlers to the bus. `options` is copied. */
match_directory *match_directory_new(uv_loop_t *loop, const match_directory_options *options);
void match_directory_free(match_directory *d);
