#include "services/store/history/replay_packing.h"
#include "tests/unit/support/suite.h"

#include <stdlib.h>

START_TEST(a_stored_replay_may_expand_to_64_mib)
{
    uint8_t *bytes = memory_new((64 << 20) + 1, 1);
    for (size_t over = 0; over <= 1; over++) {
        packed_replay packed = {0};
        buffer expanded = {0};
        problem why;
        replay_compress(bytes, (64 << 20) + over, &packed);
        ck_assert_int_eq(replay_expand(packed.fight.data, packed.fight.size, &expanded, &why), !over);
        ck_assert_uint_eq(expanded.size, over ? 0 : 64 << 20);
        buffer_free(&expanded);
        buffer_free(&packed.fight);
        buffer_free(&packed.content);
    }
    free(bytes);
}
END_TEST

SUITE("replay_packing", a_stored_replay_may_expand_to_64_mib)
