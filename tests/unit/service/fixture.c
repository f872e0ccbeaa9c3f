#include "tests/unit/service/fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

void folder_make(char out[PATH_MAX])
{
    snprintf(out, PATH_MAX, "/tmp/tickstone-unit-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(out));
}

static int remove_entry(const char *path, const struct stat *status UNUSED, int kind UNUSED,
                        struct FTW *walk UNUSED)
{
    return remove(path);
}

void folder_remove(const char *path)
{
    ck_assert_int_eq(nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}

static void wake(void *context UNUSED)
{
}

void loop_turn(uv_loop_t *loop)
{
    timer *alarm = timer_new(loop, wake, NULL);
    timer_start(alarm, 5, 5);
    uv_run(loop, UV_RUN_ONCE);
    timer_free(alarm);
    uv_run(loop, UV_RUN_NOWAIT);
}
