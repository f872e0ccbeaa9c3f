/* What no honest client or host sends: each gets its own refusal. */
#include "tests/unit/support/stage.h"

START_TEST(commands_out_of_range_are_refused)
{
    stage *t = stage_new(NULL);
    scene *s = t->scene;
    ck_assert_refusal(game_command(t->game, &(command){.kind = COMMAND_STOP, .player = 99999}),
                      REFUSAL_NOT_IN_WORLD);
    ck_assert_refusal(scene_try(s, t->ada, COMMAND_KIND_LIMIT - 1), REFUSAL_BAD_COMMAND);
    ck_assert_refusal(
        scene_try(s, t->ada, COMMAND_SET_PLAN, .on = true, .plan = {.has_style = true, .style = STYLE_COUNT}),
        REFUSAL_BAD_COMMAND);
    ck_assert_refusal(scene_try(s, t->ada, COMMAND_SET_PLAN, .on = true,
                                .plan = {.has_prayer = true, .prayer = scene_symbol("shark")}),
                      REFUSAL_UNKNOWN_PRAYER);
    uint32_t id = 0;
    ck_assert_refusal(duels_start(t->game, scene_symbol("shark"), (duel_entrant[DUEL_SIDES]){{0}}, &id),
                      REFUSAL_UNKNOWN_KIT_SET);
    ck_assert_refusal(game_damage(t->game, t->ada->body.id, 0), REFUSAL_BAD_QUANTITY);
    ck_assert_refusal(game_damage(t->game, 99999, 1), REFUSAL_NOT_IN_WORLD);
    ck_assert_refusal(game_remove_object(t->game, t->ada->body.id), REFUSAL_WRONG_TARGET);

    duel *d = stage_challenge(t, t->ada, t->bob);
    ck_assert_refusal(
        scene_try(s, t->ada, COMMAND_SET_DUEL_RULES, .terms = {.banned_slots = 1U << SLOT_COUNT}),
        REFUSAL_BAD_COMMAND);
    for (int step = 0; step < 3; step++)
        stage_accept(t, d);
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    ck_assert_refusal(fight_check(d->fight, 0, &(command){.kind = COMMAND_KIND_LIMIT - 1}),
                      REFUSAL_BAD_COMMAND);
    /* It would be a short line once cleaned, but a replay keeps it as it was sent. */
    ck_assert_refusal(scene_try(s, t->ada, COMMAND_CHAT, .text = region_printf(&t->memory, "hi%500s", "")),
                      REFUSAL_CHAT_TOO_LONG);
    stage_free(t);
}
END_TEST

static void spoil(fighter_start *f, size_t how)
{
    symbol shark = scene_symbol("shark");
    symbol no_item = scene_symbol("thick_skin");
    switch (how) {
    case 0:
        f->id = ENTITY_NONE;
        break;
    case 1:
        f->id = 1;
        break;
    case 2:
        f->inventory[0] = (item_amount){no_item, 1};
        break;
    case 3:
        f->equipment[SLOT_CAPE] = (item_amount){shark, 0};
        break;
    case 4:
        f->equipment[SLOT_CAPE] = (item_amount){shark, 1};
        break;
    case 5:
        f->style = STYLE_AUTOCAST;
        break;
    default:
        f->autocast = shark;
    }
}

START_TEST(an_impossible_starting_state_is_refused_with_its_cause)
{
    static const char *const CAUSES[] = {"no id",        "same id",      "not in the content",
                                         "not positive", "another slot", "not a weapon's",
                                         "spell is not"};
    const content *c = scene_content();
    random_stream dice;
    random_seed(&dice, 1);
    const kit_definition *kit = fight_draw_kit(fight_draw_role(c->kit_sets.items, SYMBOL_NONE, &dice), &dice);
    for (size_t how = 0; how < COUNT_OF(CAUSES); how++) {
        fight_start start;
        problem why = {0};
        fight_start_from_kits(&start, c, c->arenas.items, (const kit_definition *[]){kit, kit}, &dice);
        ck_assert(fight_start_check(&start, c, c->arenas.items, &why));
        spoil(&start.fighters[1], how);
        ck_assert(!fight_start_check(&start, c, c->arenas.items, &why));
        ck_assert_msg(strstr(why.text, CAUSES[how]), "%s", why.text);
    }
}
END_TEST

SUITE("bad input", commands_out_of_range_are_refused, an_impossible_starting_state_is_refused_with_its_cause)
