#include "clients/cli/local.h"

#include "base/file.h"
#include "base/text.h"
#include "clients/cli/stack.h"
#include "clients/cli/up/cluster.h"

enum {
    PROBE_TIMEOUT_MS = 2000
};

void local_admin_url_path(const char *data_dir, const char *instance, char out[PATH_MAX])
{
    snprintf(out, PATH_MAX, "%s/" LOCAL_RUN_FOLDER "/%s.url", data_dir, instance);
}

static local_state waiting_for(const char *what)
{
    local_state state = {0};
    text_copy(state.waiting_for, sizeof(state.waiting_for), what);
    return state;
}

local_state local_ask(const char *url, const char *path)
{
    stack *port = stack_open_public(url);
    stack_set_timeout(port, PROBE_TIMEOUT_MS);
    buffer answer = {0};
    problem why;
    local_state state = {.is_ready = stack_call_text(port, "GET", path, NULL, &answer, &why)};
    if (!state.is_ready) {
        json_t *body = json_loads(buffer_text(&answer), 0, NULL);
        const char *what = json_string_value(json_object_get(body, "waitingFor"));
        state = waiting_for(what ? what : why.text);
        json_decref(body);
    }
    text_copy(state.admin_url, sizeof(state.admin_url), url);
    buffer_free(&answer);
    stack_close(port);
    return state;
}

local_state local_probe(const char *data_dir, const char *role, const char *instance, pid_t pid)
{
    char path[PATH_MAX];
    if (pid == 0)
        return waiting_for("start");
    if (strcmp(role, "postgres") == 0) {
        snprintf(path, sizeof(path), "%s/postgres", data_dir);
        return cluster_is_ready(path, pid) ? (local_state){.is_ready = true}
                                           : waiting_for("start or recovery");
    }
    local_admin_url_path(data_dir, instance, path);
    buffer url = {0};
    local_state state =
        file_read(path, 1024, &url, NULL) ? local_ask(buffer_text(&url), "/readyz") : waiting_for("start");
    buffer_free(&url);
    return state;
}
