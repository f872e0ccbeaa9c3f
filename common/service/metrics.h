/* Counters, gauges and histograms in Prometheus's text format. Look a metric up once and keep the pointer,
 * which the registry owns: updating one is then a plain addition. For the loop's thread. */
#pragma once

#include "base/buffer.h"

#include <jansson.h>

typedef struct metrics metrics;
typedef struct metric metric;

metrics *metrics_new(void);
void metrics_free(metrics *registry);

/* `labels` is NULL or such as `phase="movement"`, and never holds users' text. The same name and labels give
 * the same metric. All text is copied. */
metric *metrics_counter(metrics *registry, const char *name, const char *labels, const char *help);
metric *metrics_gauge(metrics *registry, const char *name, const char *labels, const char *help);
/* `bounds` rise, and are copied. NULL gives bounds that suit seconds, from 100 µs to 10 s. */
metric *metrics_histogram(metrics *registry, const char *name, const char *labels, const char *help,
                          const double *bounds, size_t bound_count);

void metric_add(metric *m, double amount);
void metric_set(metric *m, double value);
void metric_observe(metric *histogram, double value);
/* For a histogram, the number of observations. */
double metric_value(const metric *m);

void metrics_append_text(const metrics *registry, buffer *out);
/* A new object keyed by `name{labels}`; a histogram gives its _sum and _count. */
json_t *metrics_to_json(const metrics *registry);
