#include "clients/cli/up/process.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns only if it fails. */
static void exec_in_child(const process_spec *spec, pid_t parent)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    int output_fd = spec->output_fd ? spec->output_fd : STDERR_FILENO;
    if (dup2(spec->input_fd ? spec->input_fd : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) < 0 ||
        dup2(spec->results_fd ? spec->results_fd : output_fd, STDOUT_FILENO) < 0 ||
        dup2(output_fd, STDERR_FILENO) < 0 || (spec->shared_fd && fcntl(spec->shared_fd, F_SETFD, 0) != 0))
        return;
    if (spec->user && (chdir("/") != 0 || setgroups(1, &spec->user->gid) != 0 ||
                       setgid(spec->user->gid) != 0 || setuid(spec->user->uid) != 0))
        return;
    /* After the change of user, which would clear it. */
    if (prctl(PR_SET_PDEATHSIG, spec->orphan_signal) != 0 || getppid() != parent)
        return;
    for (const char *const *variable = spec->variables; variable && *variable; variable++) {
        if (strchr(*variable, '='))
            putenv((char *)*variable);
        else
            unsetenv(*variable);
    }
    execv(spec->arguments[0], (char *const *)spec->arguments);
}

pid_t process_start(const process_spec *spec, problem *why)
{
    /* Closes by itself if exec succeeds, and otherwise carries the error. */
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return problem_set(why, "cannot start %s: %s", spec->arguments[0], strerror(errno));
    pid_t parent = getpid(), child = fork();
    int error = errno;
    if (child == 0) {
        exec_in_child(spec, parent);
        error = errno;
        _exit(write(report[1], &error, sizeof(error)) > 0 ? 127 : 126);
    }
    close(report[1]);
    bool failed = child < 0 || read(report[0], &error, sizeof(error)) > 0;
    close(report[0]);
    if (!failed)
        return child;
    if (child > 0)
        waitpid(child, NULL, 0);
    return problem_set(why, "cannot start %s: %s", spec->arguments[0], strerror(error));
}

void process_describe_end(int status, problem *out)
{
    if (WIFSIGNALED(status))
        problem_set(out, "was ended by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        problem_set(out, "exited with status %d", WEXITSTATUS(status));
}
