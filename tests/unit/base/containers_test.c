#include "base/buffer.h"
#include "base/random.h"
#include "base/region.h"
#include "base/symbols.h"
#include "base/vector.h"
#include "tests/unit/support/suite.h"

START_TEST(a_vector_keeps_its_order_through_growth_and_removal)
{
    VECTOR(int) numbers = {0};
    for (int i = 0; i < 100; i++)
        *vector_push(&numbers) = i;
    vector_remove(&numbers, 0);
    vector_remove_swap(&numbers, 0);
    ck_assert_uint_eq(numbers.count, 98);
    ck_assert_int_eq(numbers.items[0], 99);
    ck_assert_int_eq(numbers.items[97], 98);
    vector_free(&numbers);
}
END_TEST

START_TEST(a_buffer_appends_and_consumes)
{
    buffer b = {0};
    buffer_printf(&b, "%0100d", 7);
    buffer_append_text(&b, "!");
    buffer_consume(&b, 98);
    ck_assert_str_eq(buffer_text(&b), "07!");
    buffer_free(&b);
}
END_TEST

START_TEST(a_reset_region_hands_out_the_same_memory_zeroed)
{
    region r = {0};
    char *first = region_printf(&r, "%5000s", "x");
    region_reset(&r);
    char *second = region_new(&r, 5000, 1);
    ck_assert_ptr_eq(first, second);
    ck_assert_int_eq(second[4999], 0);
    region_free(&r);
}
END_TEST

START_TEST(a_name_keeps_its_symbol)
{
    symbols *table = symbols_new();
    symbol lobster = symbols_add(table, "lobster");
    ck_assert_uint_ne(symbols_add(table, "coins"), lobster);
    ck_assert_uint_eq(symbols_add(table, "lobster"), lobster);
    ck_assert_uint_eq(symbols_find(table, "shark"), SYMBOL_NONE);
    ck_assert_str_eq(symbols_name(table, lobster), "lobster");
    symbols_free(table);
}
END_TEST

START_TEST(the_stream_is_chacha20)
{
    /* The published key stream for a zero key and nonce begins 76 b8 e0 ad a0 f1 3d 90. */
    random_stream r;
    random_seed(&r, 0);
    ck_assert_uint_eq(random_next(&r), 0xade0b876);
    ck_assert_uint_eq(random_next(&r), 0x903df1a0);
}
END_TEST

START_TEST(bounded_numbers_are_even)
{
    random_stream r;
    random_seed(&r, 1);
    int counts[3] = {0};
    for (int i = 0; i < 30000; i++)
        counts[random_between(&r, -1, 1) + 1]++;
    for (int i = 0; i < 3; i++)
        ck_assert_int_lt(abs(counts[i] - 10000), 330); /* four standard deviations */
}
END_TEST

SUITE("containers", a_vector_keeps_its_order_through_growth_and_removal, a_buffer_appends_and_consumes,
      a_reset_region_hands_out_the_same_memory_zeroed, a_name_keeps_its_symbol, the_stream_is_chacha20,
      bounded_numbers_are_even)
