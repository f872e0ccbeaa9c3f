/* tickstone status: each service, and what it waits for. */
#include "clients/cli/output.h"
#include "clients/cli/roster.h"
#include "service/timer.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    POLL_MS = 100
};

typedef struct {
    int64_t wait_s;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, wait_s, "wait-seconds", "0", 0, 3600,
                    "Wait this long for all to be ready, and exit 1 if they are not"),
};

static bool are_all_ready(const Pb__ServicesResponse *list)
{
    for (size_t i = 0; list && i < list->n_services; i++)
        if (!list->services[i]->ready)
            return false;
    return list != NULL;
}

static void correct_from_store(const json_t *store, Pb__ServiceStatus *status, region *memory)
{
    if (strcmp(status->name, "postgres") == 0 &&
        json_is_true(json_object_get(json_object_get(store, "database"), "up"))) {
        status->ready = true;
        status->waiting_for = "";
    }
    size_t index;
    const json_t *world;
    json_array_foreach (json_object_get(store, "worlds"), index, world) {
        const char *stall = json_string_value(json_object_get(world, "stall"));
        if (stall && strcmp(status->name, "tick") == 0 && status->ready &&
            json_integer_value(json_object_get(world, "world")) == status->world) {
            status->ready = false;
            status->waiting_for = region_copy_text(memory, stall);
        }
    }
}

/* Under `up` each service answers for itself, but only store knows of a world whose commits have stalled. */
static void add_stalls(stack *s, const Pb__ServicesResponse *list, region *memory)
{
    for (size_t i = 0; i < list->n_services; i++) {
        const Pb__ServiceStatus *store = list->services[i];
        if (strcmp(store->name, "store") != 0 || !(store->ready || strstr(store->waiting_for, "commits")))
            continue;
        problem why;
        json_t *state = roster_inspect(s, store, NULL, NULL, &why);
        for (size_t each = 0; each < list->n_services; each++)
            correct_from_store(state, list->services[each], memory);
        json_decref(state);
    }
}

static void print_table(const Pb__ServicesResponse *list)
{
    table t = {0};
    table_row(&t, "SERVICE\tPID\tADMIN\tSTATE");
    for (size_t i = 0; i < list->n_services; i++) {
        const Pb__ServiceStatus *s = list->services[i];
        char pid[16] = "-";
        if (s->pid)
            snprintf(pid, sizeof(pid), "%" PRIu32, s->pid);
        table_row(&t, "%s\t%s\t%s\t%s%s", *s->instance ? s->instance : s->name, pid,
                  *s->admin ? s->admin : "-", s->ready ? "ready" : "waiting for ",
                  s->ready ? "" : s->waiting_for);
    }
    table_print(&t);
}

static int run(const cli_call *call)
{
    const options *o = call->options;
    uint64_t deadline_ms = clock_monotonic_ms() + (uint64_t)o->wait_s * 1000;
    const Pb__ServicesResponse *list;
    problem why;
    for (;; usleep(POLL_MS * 1000)) {
        stack *s = stack_open(&call->stack, &why);
        list = s ? roster_list(s, &call->stack, call->memory, &why) : NULL;
        if (list && stack_record(s))
            add_stalls(s, list, call->memory);
        stack_close(s);
        if (are_all_ready(list) || clock_monotonic_ms() >= deadline_ms)
            break;
    }
    if (!list)
        return cli_fail("%s", why.text);
    if (call->json)
        output_message(&list->base);
    else
        print_table(list);
    return o->wait_s && !are_all_ready(list) ? cli_fail("not ready after %" PRId64 " s", o->wait_s)
                                             : EXIT_SUCCESS;
}

CLI_COMMAND(status, .name = "status", .summary = "List the services, and whether each is ready",
            CLI_SETTINGS(options, SETTINGS), .has_json = true, .uses_stack = true, .run = run);
