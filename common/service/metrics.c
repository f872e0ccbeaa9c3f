#include "service/metrics.h"

#include "base/region.h"
#include "base/vector.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <uthash.h>

static const double SECONDS_BOUNDS[] = {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
                                        0.05,   0.1,     0.25,   0.5,   1,      2.5,   5,    10};

struct metric {
    const char *labels; /* "" for none */
    double value;       /* for a histogram, the number of observations */
    double sum;
    const double *bounds;
    uint64_t *buckets; /* not cumulative */
    size_t bound_count;
};

/* The metrics of one name, which Prometheus wants side by side. */
typedef struct {
    const char *name, *type, *help;
    VECTOR(metric *) members;
    UT_hash_handle hh;
} family;

struct metrics {
    family *families;
    region memory;
};

metrics *metrics_new(void)
{
    return memory_new(1, sizeof(metrics));
}

void metrics_free(metrics *registry)
{
    if (!registry)
        return;
    for (family *f = registry->families; f; f = f->hh.next)
        vector_free(&f->members);
    HASH_CLEAR(hh, registry->families);
    region_free(&registry->memory);
    free(registry);
}

static metric *find_or_add(metrics *registry, const char *type, const char *name, const char *labels,
                           const char *help)
{
    region *memory = &registry->memory;
    family *f;
    HASH_FIND_STR(registry->families, name, f);
    if (!f) {
        f = region_new(memory, 1, sizeof(*f));
        *f = (family){
            .name = region_copy_text(memory, name), .type = type, .help = region_copy_text(memory, help)};
        HASH_ADD_KEYPTR(hh, registry->families, f->name, strlen(f->name), f);
    }
    assert(strcmp(f->type, type) == 0);
    labels = labels ? labels : "";
    vector_each (member, &f->members)
        if (strcmp((*member)->labels, labels) == 0)
            return *member;
    metric *m = region_new(memory, 1, sizeof(*m));
    m->labels = region_copy_text(memory, labels);
    *vector_push(&f->members) = m;
    return m;
}

metric *metrics_counter(metrics *registry, const char *name, const char *labels, const char *help)
{
    return find_or_add(registry, "counter", name, labels, help);
}

metric *metrics_gauge(metrics *registry, const char *name, const char *labels, const char *help)
{
    return find_or_add(registry, "gauge", name, labels, help);
}

metric *metrics_histogram(metrics *registry, const char *name, const char *labels, const char *help,
                          const double *bounds, size_t bound_count)
{
    metric *m = find_or_add(registry, "histogram", name, labels, help);
    if (m->buckets)
        return m;
    m->bound_count = bounds ? bound_count : COUNT_OF(SECONDS_BOUNDS);
    m->bounds =
        bounds ? region_copy(&registry->memory, bounds, bound_count * sizeof(*bounds)) : SECONDS_BOUNDS;
    m->buckets = region_new(&registry->memory, m->bound_count + 1, sizeof(*m->buckets));
    return m;
}

void metric_add(metric *m, double amount)
{
    m->value += amount;
}

void metric_set(metric *m, double value)
{
    m->value = value;
}

void metric_observe(metric *histogram, double value)
{
    size_t bucket = 0;
    while (bucket < histogram->bound_count && value > histogram->bounds[bucket])
        bucket++;
    histogram->buckets[bucket]++;
    histogram->sum += value;
    histogram->value++;
}

double metric_value(const metric *m)
{
    return m->value;
}

static void append_series(buffer *out, const family *f, const char *suffix, const metric *m)
{
    buffer_printf(out, *m->labels ? "%s%s{%s}" : "%s%s%s", f->name, suffix, m->labels);
}

static void append_sample(buffer *out, const family *f, const char *suffix, const metric *m, double value)
{
    append_series(out, f, suffix, m);
    buffer_printf(out, " %.15g\n", value);
}

static void append_histogram(buffer *out, const family *f, const metric *m)
{
    uint64_t total = 0;
    for (size_t i = 0; i <= m->bound_count; i++) {
        total += m->buckets[i];
        buffer_printf(out, "%s_bucket{%s%sle=\"", f->name, m->labels, *m->labels ? "," : "");
        if (i < m->bound_count)
            buffer_printf(out, "%.15g", m->bounds[i]);
        else
            buffer_append_text(out, "+Inf");
        buffer_printf(out, "\"} %" PRIu64 "\n", total);
    }
    append_sample(out, f, "_sum", m, m->sum);
    append_sample(out, f, "_count", m, m->value);
}

void metrics_append_text(const metrics *registry, buffer *out)
{
    for (family *f = registry->families; f; f = f->hh.next) {
        buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", f->name, f->help, f->name, f->type);
        vector_each (member, &f->members) {
            if ((*member)->buckets)
                append_histogram(out, f, *member);
            else
                append_sample(out, f, "", *member, (*member)->value);
        }
    }
}

static void set_sample(json_t *samples, const family *f, const char *suffix, const metric *m, double value)
{
    buffer key = {0};
    append_series(&key, f, suffix, m);
    bool is_whole = fabs(value) < 1e15 && value == floor(value);
    json_object_set_new(samples, buffer_text(&key),
                        is_whole ? json_integer((json_int_t)value) : json_real(value));
    buffer_free(&key);
}

json_t *metrics_to_json(const metrics *registry)
{
    json_t *samples = json_object();
    for (family *f = registry->families; f; f = f->hh.next) {
        vector_each (member, &f->members) {
            const metric *m = *member;
            if (m->buckets)
                set_sample(samples, f, "_sum", m, m->sum);
            set_sample(samples, f, m->buckets ? "_count" : "", m, m->value);
        }
    }
    return samples;
}
