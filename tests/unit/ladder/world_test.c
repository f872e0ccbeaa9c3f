/* The shipped NPCs that use effects. */
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

static bool comes_to_have(scene *s, player *p, status_type type)
{
    for (int tick = 0; tick < 300 && !entity_status(&p->body, type); tick++) {
        scene_advance(s, 1);
        p->body.hp = p->body.max_hp;
    }
    return entity_status(&p->body, type);
}

START_TEST(the_spiders_bite_poisons_and_the_apothecarys_potion_cures_it)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_level(s, ada, SKILL_CONSTITUTION, 40);
    scene_npc(s, "poison_spider", FIELD(1, 0));
    ck_assert(comes_to_have(s, ada, STATUS_POISON));
    scene_give(s, ada, "antipoison_4", 1);
    scene_do(s, ada, COMMAND_DRINK, .item = scene_symbol("antipoison_4"));
    ck_assert_ptr_null(entity_status(&ada->body, STATUS_POISON));
    ck_assert_int_eq(scene_carried(ada, "antipoison_3"), 1);
    scene_free(s);
}
END_TEST

START_TEST(the_witch_freezes_envenoms_and_drains_prayer)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_levels(s, ada, 80);
    scene_npc(s, "rime_witch", FIELD(4, 0));
    ck_assert(comes_to_have(s, ada, STATUS_FREEZE) && comes_to_have(s, ada, STATUS_VENOM));
    ck_assert_int_lt(player_prayer_points(ada), 80);
    scene_free(s);
}
END_TEST

SUITE("shipped effects", the_spiders_bite_poisons_and_the_apothecarys_potion_cures_it,
      the_witch_freezes_envenoms_and_drains_prayer)
