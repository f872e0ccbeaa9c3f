/* A private PostgreSQL cluster in DATA_DIR/postgres. It has no TCP port: its socket lies in that folder,
 * which only its owner can enter. */
#pragma once

#include "clients/cli/up/process.h"
#include "service/log.h"
#include "service/settings.h"

typedef struct {
    const char *folder, *log_path;
    const char *url;     /* for libpq; holds for as long as this process lives */
    process_spec server; /* how to start it */
    process_user user;
    int folder_fd, log_fd;
    bool was_claimed; /* by an earlier server, when this was prepared */
} cluster;

/* Finds PostgreSQL, in `bin_folder` if that is not NULL, and creates the cluster if there is none. `data_dir`
 * is absolute. Text lives in `memory`. The descriptors stay open until the process ends. */
bool cluster_prepare(cluster *c, const char *data_dir, const char *bin_folder, setting_list server_settings,
                     logger *log, region *memory, problem *why);
/* Whether the server that has this process id takes connections. */
bool cluster_is_ready(const char *folder, pid_t server);
/* Logs the last lines that the server wrote. */
void cluster_show_log(const cluster *c, logger *log);
