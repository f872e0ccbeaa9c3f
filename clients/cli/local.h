/* Asks the children of `tickstone up` directly, which works even while the gateway or store is down. */
#pragma once

#include "base/memory.h"

#include <limits.h>
#include <sys/types.h>

/* In the data folder: a file for each service, with the URL of its admin port. */
#define LOCAL_RUN_FOLDER "run"

typedef struct {
    bool is_ready;
    char waiting_for[256];
    char admin_url[320]; /* empty for postgres, and until the service has started */
} local_state;

void local_admin_url_path(const char *data_dir, const char *instance, char out[PATH_MAX]);
/* `pid` is 0 for a child that is not running. */
local_state local_probe(const char *data_dir, const char *role, const char *instance, pid_t pid);
/* Asks /readyz, or another `path`, of an admin port or a gateway. */
local_state local_ask(const char *url, const char *path);
