/* Starting programs that cannot outlive this one. */
#pragma once

#include "base/problem.h"

#include <sys/types.h>

typedef struct {
    uid_t uid;
    gid_t gid;
} process_user;

typedef struct {
    const char *const *arguments; /* the first is the program's path; ends with NULL */
    const char *const *variables; /* "NAME=value" to set or "NAME" to remove; ends with NULL; may be NULL */
    const process_user *user;     /* NULL to stay as we are; otherwise it also starts in "/" */
    int input_fd, output_fd;      /* 0 for none, and for our own stderr */
    int results_fd;               /* for its stdout alone; 0 to go with the rest of its output */
    int shared_fd;                /* stays open in the program under the same number; 0 for none */
    int orphan_signal;            /* what it gets if this process dies */
} process_spec;

/* The program has a session of its own, so a terminal's Ctrl-C reaches only us. 0 if it could not start. */
pid_t process_start(const process_spec *spec, problem *why);
/* Such as "exited with status 1", for a status from waitpid(). */
void process_describe_end(int status, problem *out);
