#include "service/log.h"
#include "service/metrics.h"
#include "tests/unit/service/fixture.h"

#include <stdlib.h>

static char *written;
static size_t written_size;

static size_t count_lines(void)
{
    size_t count = 0;
    for (const char *c = written; *c; c++)
        count += *c == '\n';
    return count;
}

START_TEST(users_text_cannot_break_a_log_line)
{
    for (int as_json = 0; as_json <= 1; as_json++) {
        FILE *out = open_memstream(&written, &written_size);
        logger *log = logger_new("tick-1", LOG_LEVEL_INFO, as_json, out);
        log_debug(log, "unseen");
        log_traced(log, LOG_LEVEL_INFO, 0xab, "said %s", "\"é\"\n\033[2J\xc2\x9b\xff");
        ck_assert_uint_eq(count_lines(), 1);
        ASSERT_CONTAINS(written, "00000000000000ab");
        json_t *line = json_loads(written, 0, NULL);
        if (as_json)
            ck_assert_str_eq(json_string_value(json_object_get(line, "message")),
                             "said \"é\"\n\033[2J\xc2\x9b\xef\xbf\xbd");
        else
            ASSERT_CONTAINS(written, "said \"é\"??[2J?? [trace");
        json_decref(line);
        logger_free(log);
        fclose(out);
        free(written);
    }
}
END_TEST

START_TEST(a_repeated_warning_backs_off_and_hides_no_other)
{
    FILE *out = open_memstream(&written, &written_size);
    logger *log = logger_new("store", LOG_LEVEL_INFO, true, out);
    for (int i = 1; i <= 100; i++)
        log_warning(log, "again %d", i);
    log_warning(log, "another");
    ck_assert_uint_eq(count_lines(), 10 + 3 + 1);
    ASSERT_CONTAINS(written, "\"again 64\",\"skipped\":31}");
    logger_free(log);
    fclose(out);
    free(written);
}
END_TEST

START_TEST(a_long_message_is_cut_and_stays_valid)
{
    static const struct {
        int digits;
        const char *sent, *kept;
    } cases[] = {{2045, "é", "é"}, {2046, "ab", "a"}, {2046, "é", "\xef\xbf\xbd"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        FILE *out = open_memstream(&written, &written_size);
        logger *log = logger_new("store", LOG_LEVEL_INFO, true, out);
        log_info(log, "%0*d%s", cases[i].digits, 0, cases[i].sent);
        json_t *line = json_loads(written, 0, NULL);
        ck_assert_str_eq(json_string_value(json_object_get(line, "message")) + cases[i].digits,
                         cases[i].kept);
        json_decref(line);
        logger_free(log);
        fclose(out);
        free(written);
    }
}
END_TEST

START_TEST(metrics_of_one_name_stay_together_and_buckets_add_up)
{
    metrics *m = metrics_new();
    metric_add(metrics_counter(m, "hits_total", "kind=\"a\"", "Hits"), 2);
    metric *took = metrics_histogram(m, "took_seconds", "phase=\"x\"", "Time", (double[]){0.5, 1}, 2);
    metric_add(metrics_counter(m, "hits_total", "kind=\"b\"", ""), 1e10);
    metric_add(metrics_counter(m, "hits_total", "kind=\"a\"", ""), 1);
    metric_observe(took, 0.5);
    metric_observe(took, 3);
    buffer text = {0};
    metrics_append_text(m, &text);
    ck_assert_str_eq(buffer_text(&text), "# HELP hits_total Hits\n"
                                         "# TYPE hits_total counter\n"
                                         "hits_total{kind=\"a\"} 3\n"
                                         "hits_total{kind=\"b\"} 10000000000\n"
                                         "# HELP took_seconds Time\n"
                                         "# TYPE took_seconds histogram\n"
                                         "took_seconds_bucket{phase=\"x\",le=\"0.5\"} 1\n"
                                         "took_seconds_bucket{phase=\"x\",le=\"1\"} 1\n"
                                         "took_seconds_bucket{phase=\"x\",le=\"+Inf\"} 2\n"
                                         "took_seconds_sum{phase=\"x\"} 3.5\n"
                                         "took_seconds_count{phase=\"x\"} 2\n");
    buffer_free(&text);
    metrics_free(m);
}
END_TEST

static void note_time(void *context)
{
    *(uint64_t *)context = clock_monotonic_ns();
}

START_TEST(a_deadline_is_never_early)
{
    uv_loop_t loop;
    uv_loop_init(&loop);
    uint64_t fired_ns = 0;
    timer *t = timer_new(&loop, note_time, &fired_ns);
    for (uint64_t i = 0; i < 30; i++) {
        uint64_t deadline_ns = clock_monotonic_ns() + i * 130000;
        timer_start_at(t, deadline_ns);
        uv_run(&loop, UV_RUN_DEFAULT);
        ck_assert_uint_ge(fired_ns, deadline_ns);
    }
    timer_free(t);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
}
END_TEST

SUITE("reporting", users_text_cannot_break_a_log_line, a_repeated_warning_backs_off_and_hides_no_other,
      a_long_message_is_cut_and_stays_valid, metrics_of_one_name_stay_together_and_buckets_add_up,
      a_deadline_is_never_early)
