#include "service/inspect.h"

#include "base/text.h"

json_t *inspect_fail(inspect_failure *failure, inspect_cause cause, const char *format, ...)
{
    static const struct {
        const char *code;
        unsigned http_status;
    } CAUSES[] = {
        [INSPECT_MALFORMED] = {"bad_request", 400},
        [INSPECT_ABSENT] = {"not_found", 404},
        [INSPECT_NOT_YET] = {"unavailable", 503},
    };
    TEXT_FORMAT_ARGUMENTS(failure->why.text, format);
    failure->code = CAUSES[cause].code;
    failure->http_status = CAUSES[cause].http_status;
    return NULL;
}
