#include "services/gateway/limits/proxies.h"
#include "services/gateway/limits/quota.h"
#include "tests/unit/support/suite.h"

static const uint64_t SECOND_NS = 1000000000;

START_TEST(a_rate_allows_its_count_at_once_and_then_one_at_a_time)
{
    rate limit = {.count = 4, .period_ms = 2000};
    uint64_t bucket = 0, now = 50 * SECOND_NS;
    for (int i = 0; i < 4; i++)
        ck_assert_uint_eq(rate_take(&bucket, limit, now), 0);
    ck_assert_uint_eq(rate_take(&bucket, limit, now), SECOND_NS / 2);
    ck_assert_uint_eq(rate_take(&bucket, limit, now + SECOND_NS / 2 - 1), 1);
    ck_assert_uint_eq(rate_take(&bucket, limit, now + SECOND_NS / 2), 0);
    ck_assert_uint_ne(rate_take(&bucket, limit, now + SECOND_NS / 2), 0);
    ck_assert_uint_ne(rate_take(&bucket, (rate){0, 1000}, now * 2), 0);
}
END_TEST

START_TEST(keys_are_apart_and_forgotten_only_at_rest)
{
    quotas table = {0};
    rate limit = {.count = 1, .period_ms = 1000};
    ck_assert_uint_eq(quota_take(&table, "a", limit, SECOND_NS), 0);
    ck_assert_uint_ne(quota_take(&table, "a", limit, SECOND_NS), 0);
    quota_give_back(&table, "a", limit);
    ck_assert_uint_eq(quota_take(&table, "a", limit, SECOND_NS), 0);
    ck_assert(quota_hold(&table, "b", 2) && quota_hold(&table, "b", 2) && !quota_hold(&table, "b", 2));
    quota_release(&table, "b");
    quotas_forget_idle(&table, 2 * SECOND_NS - 1);
    ck_assert_uint_eq(quotas_count(&table), 2);
    quotas_forget_idle(&table, 2 * SECOND_NS);
    ck_assert_uint_eq(quotas_count(&table), 1);
    quota_release(&table, "b");
    quotas_forget_idle(&table, 2 * SECOND_NS);
    ck_assert_uint_eq(quotas_count(&table), 0);
    quotas_free(&table);
}
END_TEST

START_TEST(a_full_table_refuses_only_new_keys)
{
    quotas table = {0};
    bool all_held = true;
    for (unsigned i = 0; i < QUOTA_KEYS_MAX; i++) {
        char key[16];
        snprintf(key, sizeof(key), "%u", i);
        all_held &= quota_hold(&table, key, 2);
    }
    ck_assert(all_held && !quota_hold(&table, "new", 2) && quota_hold(&table, "0", 2));
    quotas_free(&table);
}
END_TEST

static void close_loop(uv_loop_t *loop)
{
    uv_run(loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(loop), 0);
}

START_TEST(only_a_trusted_proxy_is_believed_about_a_clients_address)
{
    static const char *const CASES[][3] = {
        {"10.1.2.3", "203.0.113.9", "203.0.113.9"},
        {"10.15.255.255", "203.0.113.9", "203.0.113.9"},
        {"10.16.0.0", "203.0.113.9", "10.16.0.0"},
        {"10.1.2.3", NULL, "10.1.2.3"},
        {"10.1.2.3", "198.51.100.1, 203.0.113.9", "203.0.113.9"},
        {"10.1.2.3", "198.51.100.1,203.0.113.9 , 10.0.0.2", "203.0.113.9"},
        {"10.1.2.3", "198.51.100.1, nonsense", "10.1.2.3"},
        {"10.1.2.3", " , ", "10.1.2.3"},
        {"10.1.2.3", "::ffff:203.0.113.9", "203.0.113.9"},
        {"fd00::7", "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"},
        {"fd00::8", "203.0.113.9", "fd00::/64"},
    };
    uv_loop_t loop;
    uv_loop_init(&loop);
    setting_list trusted = {(const char *[]){"10.0.0.0/12", "fd00::7"}, 2};
    proxies *p = proxies_new(&loop, &trusted, NULL);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char client[ADDRESS_TEXT_BYTES];
        proxies_client_address(p, CASES[i][0], CASES[i][1], client);
        ck_assert_str_eq(client, CASES[i][2]);
    }
    proxies_free(p);
    close_loop(&loop);
}
END_TEST

START_TEST(a_mistyped_proxy_is_an_error)
{
    static const char *WRONG[] = {"10.0.0.0/33", "10.0.0", "::/129", "http://edge", "10.0.0.0/", ""};
    uv_loop_t loop;
    uv_loop_init(&loop);
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        problem why;
        ck_assert_ptr_null(proxies_new(&loop, &(setting_list){&WRONG[i], 1}, &why));
        ck_assert_ptr_nonnull(strstr(why.text, "--trusted-edge"));
    }
    close_loop(&loop);
}
END_TEST

SUITE("limits", a_rate_allows_its_count_at_once_and_then_one_at_a_time,
      keys_are_apart_and_forgotten_only_at_rest, a_full_table_refuses_only_new_keys,
      only_a_trusted_proxy_is_believed_about_a_clients_address, a_mistyped_proxy_is_an_error)
