#include "clients/cli/roster.h"

#include "clients/cli/local.h"
#include "clients/cli/url.h"
#include "service/message_json.h"

static Pb__ServicesResponse *list_children(const json_t *children, const char *data_dir, region *memory,
                                           problem *why)
{
    Pb__ServicesResponse *list = message_new(&pb__services_response__descriptor, memory);
    list->services = region_new(memory, json_array_size(children) + 1, sizeof(*list->services));
    bool has_postgres = false, is_store_ready = false;
    size_t index;
    json_t *entry;
    json_array_foreach (children, index, entry) {
        Pb__ServiceStatus *status =
            message_from_newer_json(&pb__service_status__descriptor, entry, memory, why);
        if (!status)
            return NULL;
        local_state state = local_probe(data_dir, status->name, status->instance, (pid_t)status->pid);
        status->ready = state.is_ready;
        status->waiting_for = region_copy_text(memory, state.waiting_for);
        status->admin = region_copy_text(memory, state.admin_url);
        bool is_postgres = strcmp(status->name, "postgres") == 0;
        status->version = is_postgres ? "" : TICKSTONE_VERSION;
        has_postgres |= is_postgres;
        is_store_ready |= strcmp(status->name, "store") == 0 && status->ready;
        list->services[list->n_services++] = status;
    }
    /* An outside database is known only through store. */
    if (!has_postgres) {
        Pb__ServiceStatus *status = message_new(&pb__service_status__descriptor, memory);
        status->name = status->instance = "postgres";
        status->ready = is_store_ready;
        status->waiting_for = is_store_ready ? "" : "store to reach it";
        list->services[list->n_services++] = status;
    }
    return list;
}

static bool has_role(const Pb__ServicesResponse *list, const char *role)
{
    for (size_t i = 0; i < list->n_services; i++)
        if (strcmp(list->services[i]->name, role) == 0)
            return true;
    return false;
}

/* A gateway lists only the services that are running, so a role that has none gets a row here. */
static Pb__ServicesResponse *list_through_gateway(stack *s, region *memory, problem *why)
{
    Pb__ServicesResponse *list =
        stack_call(s, "GET", "/v1/admin/services", NULL, &pb__services_response__descriptor, memory, why);
    if (!list)
        return NULL;
    Pb__ServiceStatus **rows = region_new(memory, list->n_services + STACK_ROLE_COUNT, sizeof(*rows));
    for (size_t i = 0; i < list->n_services; i++)
        rows[i] = list->services[i];
    list->services = rows;
    for (size_t i = 0; i < STACK_ROLE_COUNT; i++) {
        if (has_role(list, STACK_ROLES[i]))
            continue;
        Pb__ServiceStatus *status = message_new(&pb__service_status__descriptor, memory);
        status->name = status->instance = STACK_ROLES[i];
        status->waiting_for = "start";
        rows[list->n_services++] = status;
    }
    return list;
}

Pb__ServicesResponse *roster_list(stack *s, const stack_options *options, region *memory, problem *why)
{
    if (!stack_record(s))
        return list_through_gateway(s, memory, why);
    return stack_refresh(s, options, why)
               ? list_children(json_object_get(stack_record(s), "children"), options->data_dir, memory, why)
               : NULL;
}

json_t *roster_inspect(stack *s, const Pb__ServiceStatus *service, const char *what, const char *key,
                       problem *why)
{
    if (stack_record(s) ? !*service->admin : !service->ready && !service->pid) {
        problem_set(why, "%s is not running", service->instance);
        return NULL;
    }
    buffer url = {0};
    if (stack_record(s)) {
        buffer_printf(&url, "%s/inspect", service->admin);
    } else {
        buffer_append_text(&url, "/v1/admin/inspect");
        url_append_query(&url, "service", service->name);
        url_append_query(&url, "instance", service->instance);
    }
    url_append_query(&url, "what", what);
    url_append_query(&url, "key", key);
    json_t *state = stack_call_json(s, "GET", buffer_text(&url), NULL, why);
    buffer_free(&url);
    return state;
}
