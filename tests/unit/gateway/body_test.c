#include "services/gateway/http/body.h"
#include "tests/unit/support/suite.h"

#include <sodium.h>

START_TEST(gzip_is_sent_only_to_those_who_take_it)
{
    const char *taking[] = {"gzip", "GZip", "br, gzip", "deflate;q=0,gzip ; q=0.5", "gzip;q=1.0, br;q=0"};
    const char *others[] = {NULL,      "",      ",, ", "identity", "gzip;q=0", "br, gzip; Q=0.000",
                            "gzipped", "x;gzip"};
    for (size_t i = 0; i < COUNT_OF(taking); i++)
        ck_assert_msg(body_accepts_gzip(taking[i]), "%s", taking[i]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(!body_accepts_gzip(others[i]), "%zu", i);
}
END_TEST

static size_t compressed_size(size_t size, bool is_random)
{
    body *b = body_new(MEDIA_JSON);
    memset(buffer_reserve(&b->plain, size), 'a', size);
    b->plain.size = size;
    if (is_random)
        randombytes_buf(b->plain.data, size);
    body_seal(b);
    size = b->gzip.size;
    body_release(b);
    return size;
}

START_TEST(a_body_is_compressed_only_if_that_gains_something)
{
    ck_assert_uint_eq(compressed_size(0, false), 0);
    ck_assert_uint_eq(compressed_size(1023, false), 0);
    ck_assert_uint_gt(compressed_size(1024, false), 0);
    ck_assert_uint_eq(compressed_size(100000, true), 0);
}
END_TEST

SUITE("body", gzip_is_sent_only_to_those_who_take_it, a_body_is_compressed_only_if_that_gains_something)
