#include "services/gateway/routes.h"

#include "services/gateway/http/routing.h"
#include "tests/unit/support/suite.h"

START_TEST(the_admin_routes_and_no_others_need_the_operator)
{
    route_table routes = gateway_routes();
    for (const route *r = routes.items; r < routes.items + routes.count; r++) {
        ck_assert_msg((strncmp(r->path, "/v1/admin/", 10) == 0) == (r->access == ACCESS_OPERATOR), "%s",
                      r->path);
        ck_assert_msg(r->handle || (r->request && r->answer && r->answerer != ANSWERED_BY_GATEWAY), "%s",
                      r->path);
        route_match match;
        ck_assert_ptr_eq(routes_find(routes, r->method, r->path, &match), r);
    }
}
END_TEST

START_TEST(a_path_parameter_is_one_whole_segment)
{
    route_match match;
    ck_assert_str_eq(routes_find(gateway_routes(), "HEAD", "/v1/duels/12/replay", &match)->operation,
                     "getReplay");
    ck_assert_str_eq(match.name, "id");
    ck_assert_str_eq(match.value, "12");
    ck_assert_str_eq(routes_find(gateway_routes(), "GET", "/v1/duels", &match)->operation, "listDuels");
    ck_assert_str_eq(match.name, "");
    ck_assert_ptr_null(routes_find(gateway_routes(), "GET", "/v1/duels//replay", &match));
    ck_assert_ptr_null(routes_find(gateway_routes(), "GET", "/v1/duel", &match));
    ck_assert_str_eq(match.allowed, "");
    ck_assert_ptr_null(routes_find(gateway_routes(), "POST", "/v1/duels/12", &match));
    ck_assert_str_eq(match.allowed, "GET, HEAD");
}
END_TEST

SUITE("routes", the_admin_routes_and_no_others_need_the_operator, a_path_parameter_is_one_whole_segment)
