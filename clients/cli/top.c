/* tickstone top: each service's load and headline figures, from its metrics. */
#include "clients/cli/output.h"
#include "clients/cli/roster.h"
#include "service/timer.h"

#include <math.h>
#include <unistd.h>

enum {
    FIRST_INTERVAL_MS = 300,
    CALL_TIMEOUT_MS = 2000
};

typedef struct {
    int64_t interval_ms, count;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, interval_ms, "interval-ms", "2000", 100, 3600000, "Time between views"),
    SETTING_INTEGER(options, count, "count", NULL, 0, INT32_MAX,
                    "Stop after this many views; without it, go on if on a terminal, else show one"),
};

typedef enum {
    LATEST,
    PER_SECOND,
    MEAN_MS
} reading;

/* A metric's name stands for the sum over its labels, unless `labels` picks one. */
typedef struct {
    const char *role; /* NULL for every service */
    const char *key;
    const char *phrase; /* with '#' for the value; NULL for a figure that has a column */
    reading reading;
    const char *metric, *labels;
    double scale;
} figure;

// clang-format off
static const figure FIGURES[] = {
    {NULL, "cpuPercent", NULL, PER_SECOND, "process_cpu_seconds_total", NULL, 100},
    {NULL, "memoryMiB", NULL, LATEST, "process_resident_memory_bytes", NULL, 1.0 / (1 << 20)},
    {NULL, "busPerSecond", NULL, PER_SECOND, "tickstone_bus_messages_total", NULL, 1},
    {"tick", "tick", "tick #", LATEST, "tickstone_tick", NULL, 1},
    {"tick", "tickMs", "# ms each", MEAN_MS, "tickstone_tick_duration_seconds", "{phase=\"total\"}", 1},
    {"tick", "lateTicks", "# late", LATEST, "tickstone_ticks_late_total", NULL, 1},
    {"tick", "uncommittedTicks", "# uncommitted", LATEST, "tickstone_uncommitted_ticks", NULL, 1},
    {"tick", "players", "# players", LATEST, "tickstone_players", NULL, 1},
    {"tick", "npcs", "# NPCs", LATEST, "tickstone_npcs", NULL, 1},
    {"store", "commitMs", "# ms a commit", MEAN_MS, "tickstone_store_commit_duration_seconds", NULL, 1},
    {"store", "savesPerSecond", "# saves/s", PER_SECOND, "tickstone_store_characters_saved_total", NULL, 1},
    {"world", "contentVersion", "content version #", LATEST, "tickstone_content_version", NULL, 1},
    {"duel", "duels", "# duels", LATEST, "tickstone_duels_running", NULL, 1},
    {"duel", "queued", "# queued", LATEST, "tickstone_duel_queue", NULL, 1},
    {"duel", "llmCalls", "# LLM calls", LATEST, "tickstone_llm_calls_total", NULL, 1},
    {"gateway", "websockets", "# WebSockets", LATEST, "tickstone_gateway_websockets", NULL, 1},
    {"gateway", "commandsPerSecond", "# commands/s", PER_SECOND, "tickstone_gateway_commands_total", NULL, 1},
    {"gateway", "requestsPerSecond", "# requests/s", PER_SECOND, "tickstone_gateway_requests_total", NULL, 1},
};
// clang-format on

static double total(const json_t *samples, const figure *f, const char *suffix)
{
    char name[256];
    size_t length =
        (size_t)snprintf(name, sizeof(name), "%s%s%s", f->metric, suffix, f->labels ? f->labels : "");
    double sum = 0;
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)samples, key, value) {
        if (strncmp(key, name, length) == 0 && (key[length] == '\0' || key[length] == '{'))
            sum += json_number_value(value);
    }
    return sum;
}

/* 0 without an earlier sample, and across a restart. */
static double increase(const json_t *before, const json_t *now, const figure *f, const char *suffix)
{
    return before ? fmax(total(now, f, suffix) - total(before, f, suffix), 0) : 0;
}

static double read_figure(const json_t *before, const json_t *now, const figure *f, double elapsed_s)
{
    if (f->reading == MEAN_MS)
        return 1000 * increase(before, now, f, "_sum") / fmax(increase(before, now, f, "_count"), 1);
    return f->scale * (f->reading == LATEST ? total(now, f, "") : increase(before, now, f, "") / elapsed_s);
}

static bool applies(const figure *f, const char *role)
{
    return !f->role || strcmp(f->role, role) == 0;
}

typedef struct {
    json_t *samples; /* each instance's metrics */
    json_t *rows;
    uint64_t taken_ms;
} view;

static json_t *make_row(const Pb__ServiceStatus *service, const json_t *before, const json_t *now,
                        double elapsed_s)
{
    json_t *row = json_pack("{ss ss sb ss}", "name", service->name, "instance", service->instance, "ready",
                            service->ready, "waitingFor", service->waiting_for);
    for (const figure *f = FIGURES; now && f < FIGURES + COUNT_OF(FIGURES); f++) {
        if (!applies(f, service->name))
            continue;
        double value = round(read_figure(before, now, f, elapsed_s) * 100) / 100;
        json_object_set_new(row, f->key,
                            f->reading == LATEST ? json_integer(llround(value)) : json_real(value));
    }
    return row;
}

static void view_free(view *v)
{
    json_decref(v->samples);
    json_decref(v->rows);
}

static bool refresh(stack *s, const stack_options *where, view *v, problem *why)
{
    region memory = {0};
    const Pb__ServicesResponse *list = roster_list(s, where, &memory, why);
    view next = {json_object(), json_array(), clock_monotonic_ms()};
    for (size_t i = 0; list && i < list->n_services; i++) {
        const Pb__ServiceStatus *service = list->services[i];
        json_t *state =
            strcmp(service->name, "postgres") == 0 ? NULL : roster_inspect(s, service, NULL, NULL, NULL);
        json_t *now = json_object_get(json_object_get(state, "service"), "metrics");
        json_object_set(next.samples, service->instance, now);
        json_array_append_new(next.rows,
                              make_row(service, json_object_get(v->samples, service->instance), now,
                                       (double)GREATER(next.taken_ms - v->taken_ms, 1) / 1000));
        json_decref(state);
    }
    view_free(v);
    *v = next;
    region_free(&memory);
    return list != NULL;
}

static double number_at(const json_t *row, const char *key)
{
    return json_number_value(json_object_get(row, key));
}

static const char *text_at(const json_t *row, const char *key)
{
    return json_string_value(json_object_get(row, key));
}

static void append_phrase(buffer *state, const figure *f, double value)
{
    const char *mark = strchr(f->phrase, '#');
    buffer_printf(state, "%s%.*s%.*f%s", state->size ? ", " : "", (int)(mark - f->phrase), f->phrase,
                  f->reading == MEAN_MS ? 2 : 0, value, mark + 1);
}

static void print_rows(const json_t *rows)
{
    table t = {0};
    table_row(&t, "SERVICE\tCPU%%\tMiB\tBUS/s\tSTATE");
    buffer state = {0};
    size_t index;
    json_t *row;
    json_array_foreach (rows, index, row) {
        buffer_clear(&state);
        if (!json_is_true(json_object_get(row, "ready")))
            buffer_printf(&state, "WAITING FOR %s", text_at(row, "waitingFor"));
        for (const figure *f = FIGURES; f < FIGURES + COUNT_OF(FIGURES); f++)
            if (f->phrase && applies(f, text_at(row, "name")) && json_object_get(row, f->key))
                append_phrase(&state, f, number_at(row, f->key));
        const char *summary = state.size ? buffer_text(&state) : "ready";
        if (json_object_get(row, "cpuPercent"))
            table_row(&t, "%s\t%.1f\t%.0f\t%.0f\t%s", text_at(row, "instance"), number_at(row, "cpuPercent"),
                      number_at(row, "memoryMiB"), number_at(row, "busPerSecond"), summary);
        else
            table_row(&t, "%s\t-\t-\t-\t%s", text_at(row, "instance"), summary);
    }
    buffer_free(&state);
    table_print(&t);
}

static void show(const view *v, bool as_json, bool replaces_screen)
{
    if (as_json) {
        json_t *all = json_pack("{sO}", "services", v->rows);
        output_json(all);
        json_decref(all);
    } else {
        fputs(replaces_screen ? "\033[H\033[J" : "", stdout);
        print_rows(v->rows);
    }
    fflush(stdout);
}

static int run(const cli_call *call)
{
    const options *o = call->options;
    problem why;
    stack *s = stack_open(&call->stack, &why);
    if (!s)
        return cli_fail("%s", why.text);
    stack_set_timeout(s, CALL_TIMEOUT_MS);
    bool is_live = o->count == 0 && isatty(STDOUT_FILENO) && !call->json;
    view v = {0};
    bool is_reachable = refresh(s, &call->stack, &v, &why);
    for (int64_t shown = 0; is_reachable && (is_live || shown < GREATER(o->count, 1)); shown++) {
        uv_sleep((unsigned)(shown ? o->interval_ms : LESSER(o->interval_ms, FIRST_INTERVAL_MS)));
        is_reachable = refresh(s, &call->stack, &v, &why);
        if (is_reachable)
            show(&v, call->json, is_live);
    }
    view_free(&v);
    stack_close(s);
    return is_reachable ? EXIT_SUCCESS : cli_fail("%s", why.text);
}

CLI_COMMAND(top, .name = "top", .summary = "Show each service's load, live", CLI_SETTINGS(options, SETTINGS),
            .has_json = true, .uses_stack = true, .run = run);
