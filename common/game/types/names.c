/* The names of close reasons, and the codes and messages of refusals. */
#include "game/types/types.h"

#include <assert.h>

const char *const close_reason_names[CLOSE_REASON_COUNT] = {
    [CLOSE_USER_ACTION] = "user_action", [CLOSE_DISTANCE] = "distance",
    [CLOSE_DISCONNECT] = "disconnect",   [CLOSE_NEW_SESSION] = "new_session",
    [CLOSE_TARGET_GONE] = "target_gone", [CLOSE_COMBAT] = "combat",
};

#define REFUSAL_ROW(constant, code, message) [REFUSAL_##constant] = {code, message},
static const struct {
    const char *code, *message;
} refusals[REFUSAL_COUNT] = {[ACCEPTED] = {"", ""}, REFUSALS(REFUSAL_ROW)};

const char *refusal_code(refusal why)
{
    assert(why < REFUSAL_COUNT);
    return refusals[why].code;
}

const char *refusal_message(refusal why)
{
    assert(why < REFUSAL_COUNT);
    return refusals[why].message;
}
