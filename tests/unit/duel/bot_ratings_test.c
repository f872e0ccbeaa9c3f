#include "services/duel/bot_ratings.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

static int32_t rating_in(bot_ratings *known, const content *c, const char *bot, const char *role,
                         const char *opponent_role)
{
    return bot_ratings_get(known, c,
                           (bot_matchup){bot_kind_find(bot), content_kit_set(c, scene_symbol("novice")),
                                         scene_symbol(role), scene_symbol(opponent_role)});
}

START_TEST(a_bot_is_worth_what_it_shows_against_the_house_in_those_roles_and_that_content)
{
    scene *fair = scene_new(NULL);
    scene *lopsided = scene_new("{kitSets: [{id: novice, name: Lopsided, roles: ["
                                "{id: melee, loadouts: [{id: strong, levels: {attack: 40, strength: 40}}]},"
                                "{id: mage, loadouts: [{id: weak}]}]}]}");
    bot_ratings *known = bot_ratings_new();
    const content *c = game_content(fair->game);
    ck_assert_int_lt(abs(rating_in(known, c, "house", "melee", "melee") - 1500), 75);
    ck_assert_int_lt(rating_in(known, c, "random", "melee", "melee"), 1400);
    ck_assert_int_gt(rating_in(known, c, "house", "mage", "melee"), 1300);
    c = game_content(lopsided->game);
    ck_assert_int_lt(rating_in(known, c, "house", "mage", "melee"), 900);
    ck_assert_int_gt(rating_in(known, c, "house", "melee", "mage"), 2100);
    bot_ratings_free(known);
    scene_free(lopsided);
    scene_free(fair);
}
END_TEST

SUITE("bot ratings", a_bot_is_worth_what_it_shows_against_the_house_in_those_roles_and_that_content)
