/* Entering, leaving, saving, operator actions and new content. */
#include "tests/unit/game/cast.h"

START_TEST(a_new_character_is_saved_with_its_starter_kit)
{
    scene *s = scene_new(NULL);
    const player *ada =
        game_player(s->game, game_enter(s->game, &(player_arrival){.account = 1, .name = "ada"}));
    scene_assert_ledger(s);
    ck_assert(save_of(s, ada) && ada->body.hp == 10 && ada->body.combat_level == 3);
    ck_assert_uint_eq(s->out->ledger.count,
                      s->content->starter.carried.count + s->content->starter.worn.count);
    ck_assert_int_eq(s->out->ledger.items[0].reason, LEDGER_STARTER_KIT);
    scene_free(s);
}
END_TEST

START_TEST(runes_are_never_given_to_an_inventory_that_has_not_loaded)
{
    range r = range_new(NULL, 1);
    scene_give(r.s, r.ada, "air_rune", 5);
    entity_id old_id = r.ada->body.id;
    player *ada = log_out_and_in(r.s, r.ada);
    ck_assert_refusal(game_give(r.s->game, old_id, scene_symbol("air_rune"), 500), REFUSAL_NOT_IN_WORLD);
    scene_give(r.s, ada, "air_rune", 500);
    scene_assert_ledger(r.s);
    ck_assert(scene_carried(ada, "air_rune") == 505 && save_of(r.s, ada));
    scene_free(r.s);
}
END_TEST

START_TEST(a_house_agent_owns_nothing_and_is_never_saved)
{
    scene *s = scene_new(NULL);
    const player *bot =
        game_player(s->game, game_enter(s->game, &(player_arrival){.name = "bot", .house = true}));
    ground_create_drop(s->game, bot->body.at, (item_amount){scene_symbol("coins"), 1}, NULL);
    ck_assert_refusal(
        scene_try(s, bot, COMMAND_PICK_UP, .target = scene_find(s, KIND_ITEM, bot->body.at)->id),
        REFUSAL_HOUSE_AGENT);
    ck_assert_refusal(game_give(s->game, bot->body.id, scene_symbol("coins"), 1), REFUSAL_HOUSE_AGENT);
    s->store_is_down = true;
    kill_player(s, bot);
    game_disconnect(s->game, bot->body.id);
    for (int tick = 1; tick <= 8; tick++) {
        scene_assert_ledger(s);
        ck_assert(s->out->saves.count == 0 && s->out->departed.count == (tick == 8));
    }
    scene_free(s);
}
END_TEST

START_TEST(combat_holds_a_disconnected_player_for_at_most_100_ticks)
{
    for (int keeps_fighting = 0; keeps_fighting < 2; keeps_fighting++) {
        range r = range_new(NULL, 1);
        attack(r.s, r.ada, r.dummy);
        scene_advance(r.s, 1);
        if (!keeps_fighting)
            scene_do(r.s, r.ada, COMMAND_STOP);
        ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_LOGOUT), REFUSAL_IN_COMBAT);
        game_disconnect(r.s->game, r.ada->body.id);
        while (r.s->out->departed.count == 0)
            scene_advance(r.s, 1);
        ck_assert_uint_eq(r.s->out->tick, keeps_fighting ? 2 + 100 : 1 + 17);
        scene_free(r.s);
    }
}
END_TEST

START_TEST(coming_back_calls_off_leaving)
{
    range r = range_new(NULL, 1);
    game_disconnect(r.s->game, r.ada->body.id);
    game_reconnect(r.s->game, r.ada->body.id);
    scene_advance(r.s, 200);
    scene_do(r.s, r.ada, COMMAND_LOGOUT);
    scene_advance(r.s, 1);
    ck_assert(save_of(r.s, r.ada)->release && game_count(r.s->game, KIND_PLAYER) == 0);
    ck_assert(!grid_has_any(game_grid(r.s->game), rect_of_tile(FIELD(0, 0)), FLAGS_OCCUPIED));
    scene_free(r.s);
}
END_TEST

START_TEST(a_walk_is_saved_within_50_ticks_and_idleness_never)
{
    range r = range_new(NULL, 1);
    scene_advance(r.s, 1);
    scene_do(r.s, r.ada, COMMAND_MOVE, .to = FIELD(0, 9));
    for (int tick = 2; tick < 200; tick++) {
        scene_advance(r.s, 1);
        ck_assert_int_eq(save_of(r.s, r.ada) != NULL, tick == 51);
    }
    ck_assert_tile(r.ada->character.position, FIELD(0, 9));
    scene_free(r.s);
}
END_TEST

START_TEST(a_character_that_cannot_be_is_put_right)
{
    scene *s = scene_new(NULL);
    const tile places[] = {{5000, 5000}, {INT32_MIN, INT32_MAX}, s->content->arenas.items[0].starts[0]};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        character ch = {.position = places[i],
                        .hp = 500,
                        .prayer_units = UINT64_MAX,
                        .style = STYLE_RAPID,
                        .autocast = scene_symbol("coins")};
        const player *p =
            game_player(s->game, game_enter(s->game, &(player_arrival){.name = "ada", .character = &ch}));
        ck_assert_tile(p->body.at, s->content->starter.spawn);
        ck_assert(p->body.hp == 1 && player_prayer_points(p) == 1);
        ck_assert(p->character.style == STYLE_ACCURATE && p->character.autocast == SYMBOL_NONE);
        ck_assert_refusal(game_teleport(s->game, p->body.id, places[i]), REFUSAL_BLOCKED_TILE);
    }
    scene_free(s);
}
END_TEST

START_TEST(an_operator_sets_levels_within_the_table)
{
    range r = range_new(NULL, 1);
    ck_assert_refusal(game_set_level(r.s->game, r.ada->body.id, SKILL_ATTACK, 0), REFUSAL_BAD_LEVEL);
    ck_assert_refusal(game_set_level(r.s->game, r.ada->body.id, SKILL_ATTACK, 100), REFUSAL_BAD_LEVEL);
    pray(r.s, r.ada, "hawk_eye");
    scene_levels(r.s, r.ada, 5);
    ck_assert(r.ada->body.hp == 5 && player_prayer_points(r.ada) == 5 && r.ada->prayers == 0);
    scene_free(r.s);
}
END_TEST

START_TEST(new_content_changes_the_rules_and_takes_no_items)
{
    scene *s = scene_new(
        "{items: [{id: relic, extends: rune_sword}], prayers: [{id: a_first, extends: protect_item}]}");
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_levels(s, ada, 50);
    scene_wear(s, ada, "relic", 1);
    scene_give(s, ada, "relic", 2);
    pray(s, ada, "a_first");
    pray(s, ada, "rock_skin");
    const content *next = scene_content_with("rules: {ruleSet: osrs}");
    game_set_content(s->game, next);
    ck_assert_uint_eq(ada->prayers, 1U << content_prayer(next, scene_symbol("rock_skin"))->index);
    content_release(next);
    ck_assert_int_eq(ada->body.profile.defense_rolls[BONUS_SLASH], (55 + 8) * 64);
    ck_assert(grid_has_any(game_grid(s->game), rect_of_tile(FIELD(0, 0)), FLAG_OCCUPIED_PLAYER));
    do_item(s, ada, COMMAND_UNEQUIP, "relic", 0);
    do_item(s, ada, COMMAND_DROP, "relic", 3);
    ck_assert_str_eq(game_entity_name(s->game, scene_find(s, KIND_ITEM, FIELD(0, 0))), "relic");
    scene_assert_ledger(s);
    scene_free(s);
}
END_TEST

START_TEST(every_refusal_has_its_own_code_and_a_sentence)
{
    for (refusal why = ACCEPTED + 1; why < REFUSAL_COUNT; why++) {
        const char *code = refusal_code(why);
        const char *message = refusal_message(why);
        ck_assert_uint_eq(strspn(code, "abcdefghijklmnopqrstuvwxyz_"), strlen(code));
        ck_assert_int_eq(message[strlen(message) - 1], '.');
        for (refusal other = ACCEPTED; other < why; other++)
            ck_assert_str_ne(refusal_code(other), code);
    }
}
END_TEST

START_TEST(a_logout_is_called_off_by_combat_in_its_tick)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    entity *dummy = scene_npc(s, "dummy", FIELD(1, 0));
    scene_do(s, ada, COMMAND_LOGOUT);
    attack(s, ada, dummy);
    scene_advance(s, 120);
    ck_assert(ada->body.present && ada->body.in_combat && !ada->leaving);
    ck_assert_refusal(scene_last(s, EVENT_NOTICE, ada->body.id)->event.notice, REFUSAL_IN_COMBAT);
    scene_free(s);
}
END_TEST

START_TEST(a_disconnect_stands_when_its_logout_is_called_off)
{
    for (int disconnects_first = 0; disconnects_first <= 1; disconnects_first++) {
        scene *s = scene_new(NULL);
        player *ada = scene_player(s, "ada", WILDS(0, 0));
        entity_id id = ada->body.id;
        if (disconnects_first)
            game_disconnect(s->game, id);
        scene_do(s, ada, COMMAND_LOGOUT);
        if (!disconnects_first)
            game_disconnect(s->game, id);
        player *bob = scene_player(s, "bob", WILDS(1, 0));
        attack(s, bob, &ada->body);
        scene_advance(s, 1);
        scene_do(s, bob, COMMAND_STOP);
        scene_advance(s, 16);
        ck_assert(game_player(s->game, id));
        scene_advance(s, 1);
        ck_assert(!game_player(s->game, id));
        scene_free(s);
    }
}
END_TEST

SUITE("players", a_new_character_is_saved_with_its_starter_kit,
      runes_are_never_given_to_an_inventory_that_has_not_loaded,
      a_house_agent_owns_nothing_and_is_never_saved, combat_holds_a_disconnected_player_for_at_most_100_ticks,
      coming_back_calls_off_leaving, a_walk_is_saved_within_50_ticks_and_idleness_never,
      a_character_that_cannot_be_is_put_right, an_operator_sets_levels_within_the_table,
      new_content_changes_the_rules_and_takes_no_items, every_refusal_has_its_own_code_and_a_sentence,
      a_logout_is_called_off_by_combat_in_its_tick, a_disconnect_stands_when_its_logout_is_called_off)
