#include "services/store/history/moment.h"
#include "tests/unit/support/suite.h"

START_TEST(times_are_read_with_their_offsets_and_dates_in_utc)
{
    static const char *const CASES[][2] = {
        {"2027-01-31", "2027-01-31T00:00:00.000Z"},
        {"2028-02-29t23:59:59.5z", "2028-02-29T23:59:59.500Z"},
        {"2027-01-31T18:00:00.123001Z", "2027-01-31T18:00:00.124Z"},
        {"2027-01-01T01:00:00+05:30", "2026-12-31T19:30:00.000Z"},
        {"2027-01-01T01:00:00 05:30", "2026-12-31T19:30:00.000Z"},
        {"2027-01-31 18:00:00.250000-08:00", "2027-02-01T02:00:00.250Z"},
    };
    region memory = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        int64_t unix_ms = 0;
        ck_assert_msg(moment_read(CASES[i][0], &unix_ms), "%s", CASES[i][0]);
        ck_assert_str_eq(moment_text(unix_ms, &memory), CASES[i][1]);
    }
    region_free(&memory);
}
END_TEST

START_TEST(anything_else_is_refused)
{
    static const char *const CASES[] = {"",
                                        "yesterday",
                                        "1800000000",
                                        "27-01-31",
                                        "2027-02-29",
                                        "2027-13-01",
                                        "2027-01-31T",
                                        "2027-01-31T18:00Z",
                                        "2027-01-31T18:00:00",
                                        "2027-01-31T24:00:00Z",
                                        "2027-01-31T18:00:00Zx",
                                        "2027-01-31T18:00:00+",
                                        "2027-01-31T18:00:00+05:30:00"};
    int64_t unix_ms = 0;
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        ck_assert_msg(!moment_read(CASES[i], &unix_ms), "%s", CASES[i]);
}
END_TEST

SUITE("moments", times_are_read_with_their_offsets_and_dates_in_utc, anything_else_is_refused)
