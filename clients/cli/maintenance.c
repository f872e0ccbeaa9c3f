/* tickstone admin maintenance: lets running duels and matches finish before a stop. */
#include "clients/cli/stack.h"
#include "service/timer.h"
#include "tickstone/v1/admin.pb-c.h"
#include "tickstone/v1/http.pb-c.h"
#include "tickstone/v1/match.pb-c.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    POLL_MS = 200,
    STOP_WAIT_MS = 180000
};

typedef struct {
    int64_t only_world, timeout_s;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, only_world, "only-world", "0", 0, 1000, "One world; 0 for all that are online"),
    SETTING_INTEGER(options, timeout_s, "timeout-seconds", "600", 1, 86400,
                    "The longest to wait for duels and matches"),
};

/* Adds up the duels that still run. */
static bool set_maintenance(stack *s, const options *o, bool on, uint32_t *running_duels, problem *why)
{
    region memory = {0};
    const Pb__WorldsResponse *list =
        stack_call(s, "GET", "/v1/worlds", NULL, &pb__worlds_response__descriptor, &memory, why);
    bool is_set = list != NULL, has_any = false;
    *running_duels = 0;
    for (size_t i = 0; is_set && i < list->n_worlds; i++) {
        const Pb__World *world = list->worlds[i];
        if (!world->online || (o->only_world && o->only_world != world->id))
            continue;
        Pb__MaintenanceRequest request = PB__MAINTENANCE_REQUEST__INIT;
        request.world = world->id;
        request.on = on;
        const Pb__MaintenanceResponse *state =
            stack_call(s, "POST", "/v1/admin/maintenance", &request.base,
                       &pb__maintenance_response__descriptor, &memory, why);
        is_set = state != NULL;
        has_any = true;
        *running_duels += state ? state->running_duels : 0;
    }
    region_free(&memory);
    return is_set && (has_any || problem_set(why, "no such world is online"));
}

static bool await_duels(stack *s, const options *o, uint64_t deadline_ms, problem *why)
{
    for (uint32_t running, told = 0; set_maintenance(s, o, true, &running, why); told = running) {
        if (running == 0)
            return true;
        if (clock_monotonic_ms() >= deadline_ms)
            return problem_set(why, "duels are still running after %" PRId64 " s; maintenance stays on",
                               o->timeout_s);
        if (running != told)
            fprintf(stderr, "Waiting for %" PRIu32 " duel%s to finish.\n", running, running == 1 ? "" : "s");
        usleep(POLL_MS * 1000);
    }
    return false;
}

/* A player can draw a lockstep match out for days, and nothing is staked on one, so no match prevents a stop.
 */
static void await_matches(stack *s, uint64_t deadline_ms)
{
    for (bool has_told = false;; has_told = true) {
        region memory = {0};
        problem why;
        const Pb__ListMatchesResponse *list = stack_call(
            s, "GET", "/v1/stream/matches", NULL, &pb__list_matches_response__descriptor, &memory, &why);
        bool has_any = list && list->n_matches > 0;
        /* Release 0.1.0 has no matches, and no such route. */
        if (!list && stack_last_status(s) != 404)
            fprintf(stderr, "Matches cannot be listed (%s). The stop cancels any that run.\n", why.text);
        region_free(&memory);
        if (!has_any)
            return;
        if (clock_monotonic_ms() >= deadline_ms) {
            fprintf(stderr, "Matches are still running. The stop cancels them.\n");
            return;
        }
        if (!has_told)
            fprintf(stderr, "Waiting for matches to finish.\n");
        usleep(POLL_MS * 1000);
    }
}

static bool stop_stack(stack *s, const stack_options *where, problem *why)
{
    /* Read afresh: the id is to be trusted only while its owner holds the lock. */
    if (!stack_refresh(s, where, why))
        return false;
    pid_t up = (pid_t)json_integer_value(json_object_get(stack_record(s), "pid"));
    if (up <= 0 || kill(up, SIGTERM) != 0)
        return problem_set(why, "cannot stop `tickstone up` (process %d): %s", (int)up, strerror(errno));
    for (uint64_t deadline_ms = clock_monotonic_ms() + STOP_WAIT_MS; stack_refresh(s, where, NULL);
         usleep(POLL_MS * 1000))
        if (clock_monotonic_ms() >= deadline_ms)
            return problem_set(why, "`tickstone up` (process %d) has not stopped", (int)up);
    return true;
}

/* Gives what to tell the operator, or NULL. */
static const char *carry_out(stack *s, const cli_call *call, const char *step, problem *why)
{
    const options *o = call->options;
    uint32_t running;
    if (strcmp(step, "off") == 0)
        return set_maintenance(s, o, false, &running, why) ? "Maintenance is off." : NULL;
    if (strcmp(step, "on") == 0)
        return set_maintenance(s, o, true, &running, why)
                   ? "Maintenance is on: no duel begins, and nobody enters."
                   : NULL;
    uint64_t deadline_ms = clock_monotonic_ms() + (uint64_t)o->timeout_s * 1000;
    if (!await_duels(s, o, deadline_ms, why))
        return NULL;
    if (!o->only_world)
        await_matches(s, deadline_ms);
    if (!stack_record(s) || o->only_world)
        return "No duel is running, and none will begin. It is safe to stop the services now.";
    return stop_stack(s, &call->stack, why) ? "Saved and stopped." : NULL;
}

static int run(const cli_call *call)
{
    const char *step = call->arguments[0];
    if (strcmp(step, "on") != 0 && strcmp(step, "off") != 0 && strcmp(step, "stop") != 0)
        return cli_wrong_usage("expected on, off or stop, not \"%s\"", step);
    problem why;
    stack *s = stack_open(&call->stack, &why);
    const char *outcome = s ? carry_out(s, call, step, &why) : NULL;
    stack_close(s);
    if (!outcome)
        return cli_fail("%s", why.text);
    fprintf(stderr, "%s\n", outcome);
    return EXIT_SUCCESS;
}

CLI_COMMAND(
    maintenance, .name = "admin maintenance", .usage = "on|off|stop",
    .summary = "Hold back new duels and entries; stop once running duels have ended",
    .details =
        "`stop` turns maintenance on and waits for the running duels and matches. It then stops a stack\n"
        "that runs under `tickstone up`. Any other is left for you to stop. Matches are held back once "
        "every\n"
        "world is under maintenance, and those that outlast the timeout are cancelled by the stop.",
    .least_arguments = 1, .most_arguments = 1, CLI_SETTINGS(options, SETTINGS), .uses_stack = true,
    .run = run);
