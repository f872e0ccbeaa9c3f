#include "services/duel/bot_ratings.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

static uv_loop_t loop;

/* Once it has been measured in full. */
static int32_t rating_in(bot_ratings *known, const content *c, const char *bot, const char *role,
                         const char *opponent_role)
{
    bot_matchup wanted = {bot_kind_find(bot), content_kit_set(c, scene_symbol("novice")), scene_symbol(role),
                          scene_symbol(opponent_role)};
    bot_ratings_get(known, c, wanted);
    uv_run(&loop, UV_RUN_DEFAULT);
    return bot_ratings_get(known, c, wanted);
}

START_TEST(a_bot_is_worth_what_it_shows_against_the_house_in_those_roles_and_that_content)
{
    scene *fair = scene_new(NULL);
    scene *lopsided = scene_new("{kitSets: [{id: novice, name: Lopsided, roles: ["
                                "{id: melee, loadouts: [{id: strong, levels: {attack: 40, strength: 40}}]},"
                                "{id: mage, loadouts: [{id: weak}]}]}]}");
    uv_loop_init(&loop);
    bot_ratings *known = bot_ratings_new(&loop);
    const content *c = game_content(fair->game);
    ck_assert_int_lt(abs(rating_in(known, c, "house", "melee", "melee") - 1500), 75);
    ck_assert_int_lt(rating_in(known, c, "random", "melee", "melee"), 1400);
    c = game_content(lopsided->game);
    ck_assert_int_lt(rating_in(known, c, "house", "mage", "melee"), 900);
    bot_matchup reversed = {bot_kind_find("house"), content_kit_set(c, scene_symbol("novice")),
                            scene_symbol("melee"), scene_symbol("mage")};
    ck_assert_int_gt(bot_ratings_get(known, c, reversed), 1900);
    bot_ratings_free(known);
    uv_run(&loop, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
    scene_free(lopsided);
    scene_free(fair);
}
END_TEST

SUITE("bot ratings", a_bot_is_worth_what_it_shows_against_the_house_in_those_roles_and_that_content)
