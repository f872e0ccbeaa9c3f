#include "tests/unit/support/suite.h"

#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

/* Catches a test that hangs. It is no measure of speed. */
enum {
    TEST_TIMEOUT_SECONDS = 120
};

static SRunner *runner;

void suite_register(const char *name, const TTest *const *tests, size_t count)
{
    TCase *cases = tcase_create(name);
    tcase_set_timeout(cases, TEST_TIMEOUT_SECONDS);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(cases, tests[i]);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, cases);
    if (!runner)
        runner = srunner_create(NULL);
    srunner_add_suite(runner, suite);
}

bool suite_has_data(void)
{
    const char *folder = getenv("TICKSTONE_TEST_DATA");
    return folder && *folder;
}

const char *suite_data_path(const char *name)
{
    static char path[PATH_MAX];
    const char *folder = getenv("TICKSTONE_TEST_DATA");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : ".", name);
    return path;
}

int main(void)
{
    if (!runner || sodium_init() < 0)
        return EXIT_FAILURE;
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
