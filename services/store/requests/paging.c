#include "services/store/requests/requests.h"

#include "base/text.h"

bool page_read(bus *b, bus_origin origin, uint32_t limit, const char *cursor, page *out)
{
    *out = (page){.limit = limit ? limit : PAGE_DEFAULT_ROWS, .before = INT64_MAX};
    if (limit > PAGE_MAX_ROWS)
        bus_fail(b, origin, "bad_request", "`limit` is at most %d", PAGE_MAX_ROWS);
    else if (cursor[0] && !text_to_integer(cursor, 0, INT64_MAX, &out->before))
        bus_fail(b, origin, "bad_request", "`cursor` is not the `next` of an earlier page");
    else
        return true;
    return false;
}
