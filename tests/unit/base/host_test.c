#include "base/host.h"
#include "base/memory.h"
#include "tests/unit/support/suite.h"

START_TEST(only_this_machines_own_addresses_are_loopback)
{
    const char *own[] = {"localhost", "LocalHost.", "game.localhost", "127.0.0.1", "127.255.0.9",
                         "0.0.0.0",   "::1",        "[::1]",          "[::]",      "[::ffff:127.0.0.1]"};
    const char *others[] = {"",
                            ".",
                            "[",
                            "notlocalhost",
                            "localhost.example",
                            "127.0.0.1.example",
                            "128.0.0.1",
                            "[::2]",
                            "[::ffff:192.0.2.1]"};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        ck_assert_msg(host_is_loopback(own[i]), "%s", own[i]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(!host_is_loopback(others[i]), "%s", others[i]);
}
END_TEST

SUITE("host", only_this_machines_own_addresses_are_loopback)
