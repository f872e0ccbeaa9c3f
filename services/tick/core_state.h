/* The core is its five parts. For core.c, inspect.c and the tests. */
#pragma once

#include "services/tick/core.h"
#include "services/tick/inputs/inputs.h"
#include "services/tick/views/views.h"

struct core {
    tick_context ctx;
    commit_state commit;
    session_state sessions;
    input_state inputs;
    view_state views;
};
