/* Lists a file's tests, so that its folder's program runs them: SUITE("eating", first_test, second_test).
 * A test that is left out of the list fails the build as unused. */
#pragma once

#include "base/memory.h"

#include <check.h>

void suite_register(const char *name, const TTest *const *tests, size_t count);

/* The path of a file of outside test data, in the folder that TICKSTONE_TEST_DATA names. Valid until the
 * next call. */
const char *suite_data_path(const char *name);
bool suite_has_data(void);

#define SUITE_IF(condition, function, name, ...)            \
    __attribute__((constructor)) static void function(void) \
    {                                                       \
        const TTest *const tests[] = {__VA_ARGS__};         \
        if (condition)                                      \
            suite_register(name, tests, COUNT_OF(tests));   \
    }

#define SUITE(name, ...) SUITE_IF(true, register_suite, name, __VA_ARGS__)
/* Tests that read outside data. They run when TICKSTONE_TEST_DATA is set, and fail if a file is missing. */
#define DATA_SUITE(name, ...) SUITE_IF(suite_has_data(), register_data_suite, name, __VA_ARGS__)
