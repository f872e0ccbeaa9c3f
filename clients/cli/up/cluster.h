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
    bool had_pid_file; /* left by an earlier server, which may still be stopping */
} cluster;

/* Finds PostgreSQL, in `bin_folder` if that is not NULL, and creates the cluster if there is none. `data_dir`
 * is absolute. Text lives in `memory`. The descriptors stay open until it is released. */
bool cluster_prepare(cluster *c, const char *data_dir, const char *bin_folder, setting_list server_settings,
                     logger *log, region *memory, problem *why);
/* Once its server has stopped. A zeroed cluster may be released too. */
void cluster_release(cluster *c);
/* The folder of one of PostgreSQL's programs, of that major version if it is installed; or NULL. */
const char *cluster_find_program(const char *name, long major_version, region *memory);
/* Removes the folder of a cluster that was never finished, with all that it holds. */
void cluster_remove_tree(const char *path);
/* Whether the server that has this process id takes connections. */
bool cluster_is_ready(const char *folder, pid_t server);
/* Logs the last lines that the server wrote. */
void cluster_show_log(const cluster *c, logger *log);
