/* The queue, and scheduled duels from the announcement to the clean-up. */
#include "protocol/duel_message.h"
#include "tests/unit/support/stage.h"

static refusal start(stage *t, const player *first, const player *second)
{
    uint32_t id;
    return duels_start(t->game, SYMBOL_NONE,
                       (duel_entrant[]){{.player = first->body.id}, {.player = second->body.id}}, &id);
}

static size_t count_queue(const stage *t)
{
    size_t count = 0;
    player_span queue = duels_queue(t->game);
    vector_each (p, &queue)
        count += *p && duels_player_is_free(*p);
    return count;
}

START_TEST(the_phases_last_as_long_as_the_rules_say)
{
    stage *t = stage_new("{rules: {duels: {announcementTicks: 100}}}");
    stage_schedule(t, t->ada, NULL, t->bob, NULL);
    stage_advance(t, 1);
    ck_assert_uint_eq(match_ticks_left(&t->ada->duel.duel->match), 100);
    ck_assert_int_eq(tile_distance(player_avatar(t->ada)->body.at, player_avatar(t->bob)->body.at), 8);
    ck_assert_uint_eq(stage_until(t, t->ada, DUEL_PHASE_COUNTDOWN), 100);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_ATTACK, .target = t->bob->body.id),
                      REFUSAL_NOT_FIGHTING);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_MOVE, .to = t->bob->body.at), REFUSAL_NOT_FIGHTING);
    ck_assert_uint_eq(stage_until(t, t->ada, DUEL_PHASE_FIGHTING), 5);
    ck_assert_uint_eq(stage_until(t, t->ada, DUEL_PHASE_RESULT), 475);
    stage_advance(t, 1);
    ck_assert_uint_eq(stage_until(t, t->ada, DUEL_PHASE_NONE), 17);
    stage_advance(t, 2);
    ck_assert_uint_eq(duels_free_arenas(t->game), 5);
    stage_advance(t, 1);
    ck_assert_uint_eq(duels_free_arenas(t->game), 6);
    stage_free(t);
}
END_TEST

START_TEST(a_fighter_comes_back_with_its_own_things_and_the_xp_that_it_earned)
{
    stage *t = stage_new(NULL);
    scene_level(t->scene, t->ada, SKILL_MAGIC, 40);
    scene_wear(t->scene, t->ada, "staff_of_air", 1);
    scene_give(t->scene, t->ada, "shrimp", 2);
    scene_do(t->scene, t->ada, COMMAND_SET_AUTOCAST, .spell = scene_symbol("fire_strike"));
    character before = t->ada->character;

    duel *d = stage_schedule(t, t->ada, "ranged", t->bob, "melee");
    ck_assert_int_eq(scene_carried(player_avatar(t->ada), "shrimp"), 4);
    stage_fight_out(t, t->ada);
    uint32_t damage = player_avatar(t->ada)->damage_dealt;
    ck_assert_int_eq(d->match.result.reason, DUEL_REASON_KILL);
    ck_assert_uint_gt(damage, 0);
    stage_until(t, t->ada, DUEL_PHASE_NONE);

    const character *after = &t->ada->character;
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++) {
        ck_assert_uint_eq(after->inventory[slot].item, before.inventory[slot].item);
        ck_assert_int_eq(after->inventory[slot].quantity, before.inventory[slot].quantity);
    }
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        ck_assert_uint_eq(after->equipment[slot].item, before.equipment[slot].item);
    ck_assert_uint_eq(after->autocast, before.autocast);
    ck_assert_int_eq(t->ada->levels[SKILL_MAGIC], 40);
    ck_assert_uint_eq(after->xp_hundredths[SKILL_RANGED], (uint64_t)damage * 400);
    ck_assert_tile(t->ada->body.at, FIELD(0, 0));
    ck_assert_tile(t->bob->body.at, FIELD(5, 0));
    ck_assert(scene_last(t->scene, EVENT_TELEPORTED, t->ada->body.id)->event.quiet);
    ck_assert_int_eq(t->bob->body.hp, t->bob->body.max_hp);
    ck_assert_uint_eq(game_count(t->game, KIND_GRAVE), 0);
    ck_assert_uint_eq(t->finished, 1);
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

START_TEST(a_save_during_a_duel_has_the_characters_own_items_and_place)
{
    stage *t = stage_new(NULL);
    stage_schedule(t, t->ada, "mage", t->bob, "mage");
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    ck_assert_refusal(game_give(t->game, t->ada->body.id, scene_symbol("coins"), 5), ACCEPTED);
    stage_advance(t, 1);
    ck_assert_uint_ge(t->scene->out->saves.count, 1);
    const player *saved = t->scene->out->saves.items[0].player;
    ck_assert_ptr_eq(saved, t->ada);
    ck_assert_tile(saved->character.position, FIELD(0, 0));
    ck_assert_int_eq(scene_carried(saved, "mind_rune"), 0);
    ck_assert_int_eq(scene_carried(player_avatar(t->ada), "coins"), 0);
    stage_free(t);
}
END_TEST

START_TEST(the_outcome_and_the_secret_wait_until_they_are_durable)
{
    stage *t = stage_new(NULL);
    duel *d = stage_schedule(t, t->ada, NULL, t->bob, NULL);
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    ck_assert_str_eq(duel_message(t->game, d, ENTITY_NONE, &t->memory)->secret, "");
    t->scene->store_is_down = true;
    scene_do(t->scene, t->bob, COMMAND_FORFEIT);
    stage_advance(t, 60);
    const Pb__Duel *shown = duel_message(t->game, d, t->ada->body.id, &t->memory);
    ck_assert_int_eq(shown->phase, PB__DUEL_PHASE__DUEL_PHASE_RESULT);
    ck_assert(!*shown->winner && !*shown->reason && !*shown->secret);
    ck_assert_str_eq(scene_last(t->scene, EVENT_DUEL, ENTITY_NONE)->event.duel.winner, "");

    t->scene->store_is_down = false;
    stage_advance(t, 2);
    shown = duel_message(t->game, d, t->ada->body.id, &t->memory);
    ck_assert_str_eq(shown->winner, "ada");
    ck_assert_str_eq(shown->reason, "forfeit");
    ck_assert_uint_eq(strlen(shown->secret), 64);
    ck_assert_uint_eq(shown->opponent, t->bob->body.id);
    ck_assert_str_eq(scene_last(t->scene, EVENT_DUEL, ENTITY_NONE)->event.duel.winner, "ada");
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

START_TEST(a_time_out_draw_is_cleaned_up_and_counted)
{
    stage *t = stage_new(NULL);
    stage_schedule(t, t->ada, NULL, t->bob, NULL);
    stage_until(t, t->ada, DUEL_PHASE_NONE);
    stage_advance(t, 3);
    ck_assert_uint_eq(t->finished, 1);
    ck_assert_str_eq(stage_replay(t)->duel->reason, "time_limit");
    ck_assert_str_eq(stage_replay(t)->duel->winner, "");
    ck_assert(duels_player_is_free(t->ada) && duels_player_is_free(t->bob));
    ck_assert_tile(t->bob->body.at, FIELD(5, 0));
    ck_assert_uint_eq(duels_free_arenas(t->game), 6);
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

START_TEST(a_projectile_in_flight_when_the_duel_ends_never_lands)
{
    stage *t = stage_new(NULL);
    stage_schedule(t, t->ada, "mage", t->bob, "mage");
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    scene_do(t->scene, t->ada, COMMAND_ATTACK, .target = t->bob->body.id);
    scene_do(t->scene, t->ada, COMMAND_FORFEIT);
    stage_advance(t, 1);
    ck_assert_uint_eq(scene_count(t->scene, EVENT_PROJECTILE_LAUNCHED, t->ada->body.id), 1);
    stage_until(t, t->ada, DUEL_PHASE_NONE);
    stage_advance(t, 10);
    ck_assert_uint_eq(scene_count(t->scene, EVENT_ENTITY_DAMAGED, ENTITY_NONE), 0);
    ck_assert(!t->bob->body.in_combat);
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

START_TEST(a_disconnect_in_an_arena_loses_after_its_time)
{
    for (duel_phase phase = DUEL_PHASE_ANNOUNCEMENT; phase <= DUEL_PHASE_FIGHTING; phase++) {
        stage *t = stage_new(NULL);
        entity_id bob = t->bob->body.id;
        duel *d = stage_schedule(t, t->ada, NULL, t->bob, NULL);
        stage_until(t, t->ada, phase);
        game_disconnect(t->game, bob);
        ck_assert_uint_eq(stage_until(t, t->ada, DUEL_PHASE_RESULT), 50);
        ck_assert_int_eq(d->match.result.reason, DUEL_REASON_DISCONNECT);
        ck_assert_int_eq(d->match.result.winner, 0);
        stage_until(t, t->ada, DUEL_PHASE_NONE);
        ck_assert_ptr_null(game_player(t->game, bob));
        ck_assert_tile(t->scene->out->departed.items[0]->character.position, FIELD(5, 0));
        stage_assert_verifies(t);
        stage_free(t);
    }
}
END_TEST

START_TEST(coming_back_in_time_keeps_the_fight_going)
{
    stage *t = stage_new(NULL);
    duel *d = stage_schedule(t, t->ada, NULL, t->bob, NULL);
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    for (int round = 0; round < 2; round++) {
        game_disconnect(t->game, t->bob->body.id);
        stage_advance(t, 49);
        game_reconnect(t->game, t->bob->body.id);
        stage_advance(t, 1);
    }
    ck_assert_int_eq(d->match.phase, DUEL_PHASE_FIGHTING);
    game_disconnect(t->game, t->ada->body.id);
    game_disconnect(t->game, t->bob->body.id);
    stage_until(t, t->ada, DUEL_PHASE_RESULT);
    ck_assert_int_eq(d->match.result.winner, DUEL_NO_WINNER);
    stage_free(t);
}
END_TEST

START_TEST(one_fighters_failed_clean_up_does_not_block_the_others)
{
    stage *t = stage_new(NULL);
    stage_schedule(t, t->ada, NULL, t->bob, NULL);
    stage_fight_out(t, t->ada);
    grid_add(t->game->grid, FIELD(0, 0), FLAG_BLOCKED);
    stage_until(t, t->ada, DUEL_PHASE_NONE);
    ck_assert_tile(t->ada->body.at, t->scene->content->lobby.spawn);
    ck_assert_tile(t->bob->body.at, FIELD(5, 0));
    ck_assert(duels_player_is_free(t->ada) && duels_player_is_free(t->bob));
    stage_free(t);
}
END_TEST

START_TEST(the_queue_is_no_escape_from_combat_or_death)
{
    stage *t = stage_new(NULL);
    entity *dummy = scene_npc(t->scene, "dummy", FIELD(1, 0));
    scene_do(t->scene, t->ada, COMMAND_ATTACK, .target = dummy->id);
    stage_advance(t, 1);
    scene_do(t->scene, t->ada, COMMAND_JOIN_QUEUE);
    scene_do(t->scene, t->bob, COMMAND_JOIN_QUEUE);
    ck_assert_uint_eq(count_queue(t), 1);
    ck_assert_refusal(start(t, t->ada, t->bob), REFUSAL_PLAYER_BUSY);

    game_damage(t->game, t->ada->body.id, 99);
    ck_assert_refusal(start(t, t->ada, t->bob), REFUSAL_PLAYER_BUSY);
    stage_advance(t, 1);
    ck_assert(t->ada->body.dead);
    ck_assert_refusal(start(t, t->ada, t->bob), REFUSAL_PLAYER_BUSY);
    stage_advance(t, 10);
    ck_assert_uint_eq(count_queue(t), 2);

    /* An operator's blow is not combat, and the death comes only with the step. */
    game_damage(t->game, t->bob->body.id, 99);
    ck_assert_refusal(start(t, t->ada, t->bob), REFUSAL_PLAYER_BUSY);
    stage_advance(t, 10);
    ck_assert_refusal(start(t, t->ada, t->bob), ACCEPTED);
    ck_assert_uint_eq(count_queue(t), 0);
    stage_free(t);
}
END_TEST

START_TEST(the_queue_keeps_order_and_wishes)
{
    stage *t = stage_new(NULL);
    char model[DUEL_MODEL_MAX + 2] = "";
    memset(model, 'm', DUEL_MODEL_MAX + 1);
    ck_assert_refusal(scene_try(t->scene, t->bob, COMMAND_JOIN_QUEUE, .text = model), REFUSAL_BAD_MODEL);
    ck_assert_refusal(scene_try(t->scene, t->bob, COMMAND_JOIN_QUEUE, .text = "a\nb"), REFUSAL_BAD_MODEL);
    ck_assert_refusal(scene_try(t->scene, t->bob, COMMAND_JOIN_QUEUE, .wishes.role = scene_symbol("coins")),
                      REFUSAL_UNKNOWN_ROLE);
    ck_assert_refusal(scene_try(t->scene, t->bob, COMMAND_JOIN_QUEUE, .wishes.kit_set = SYMBOL_UNKNOWN),
                      REFUSAL_UNKNOWN_KIT_SET);
    ck_assert_refusal(scene_try(t->scene, t->bob, COMMAND_LEAVE_QUEUE), REFUSAL_NOT_QUEUED);
    scene_do(t->scene, t->bob, COMMAND_JOIN_QUEUE);
    ck_assert_refusal(start(t, t->ada, t->bob), REFUSAL_NOT_QUEUED);
    scene_do(t->scene, t->ada, COMMAND_JOIN_QUEUE);
    scene_do(t->scene, t->bob, COMMAND_JOIN_QUEUE, .text = model + 1, .wishes.role = scene_symbol("mage"));
    ck_assert(t->bob->duel.queue_place == 1 && t->ada->duel.queue_place == 2);

    ck_assert_refusal(start(t, t->bob, t->bob), REFUSAL_WRONG_TARGET);
    duels_set_maintenance(t->game, true);
    ck_assert_refusal(start(t, t->ada, t->bob), REFUSAL_DUELS_CLOSED);
    duels_set_maintenance(t->game, false);
    ck_assert_refusal(start(t, t->ada, t->bob), ACCEPTED);
    ck_assert_uint_eq(t->bob->duel.duel->match.sides[1].role, scene_symbol("mage"));
    ck_assert_str_eq(t->bob->duel.duel->match.sides[1].model, model + 1);
    ck_assert_refusal(scene_try(t->scene, t->bob, COMMAND_JOIN_QUEUE), REFUSAL_IN_DUEL);
    stage_free(t);
}
END_TEST

START_TEST(nobody_else_can_enter_an_arena_or_touch_a_fight)
{
    stage *t = stage_new(NULL);
    rect floor = stage_schedule(t, t->ada, NULL, t->bob, NULL)->fight->arena->floor;
    player *eve = scene_player(t->scene, "eve", (tile){floor.min_x - 1, floor.min_z + 2});
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    ck_assert_refusal(scene_try(t->scene, eve, COMMAND_ATTACK, .target = t->ada->body.id), REFUSAL_IN_DUEL);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_ATTACK, .target = eve->body.id),
                      REFUSAL_UNKNOWN_TARGET);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_DROP, .item = scene_symbol("shrimp")),
                      REFUSAL_IN_DUEL);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_LOGOUT), REFUSAL_IN_DUEL);
    ck_assert_refusal(game_damage(t->game, t->ada->body.id, 1), REFUSAL_IN_DUEL);
    ck_assert(game_teleport(t->game, eve->body.id, player_avatar(t->ada)->body.at) != ACCEPTED);
    scene_do(t->scene, eve, COMMAND_MOVE, .to = player_avatar(t->ada)->body.at);
    scene_do(t->scene, t->bob, COMMAND_MOVE, .to = {floor.min_x - 5, floor.min_z});
    stage_advance(t, 80);
    ck_assert(!rect_contains(floor, eve->body.at));
    ck_assert_tile(player_avatar(t->bob)->body.at, ((tile){floor.min_x, floor.min_z}));
    stage_free(t);
}
END_TEST

START_TEST(a_running_fight_keeps_its_content)
{
    stage *t = stage_new(NULL);
    stage_schedule(t, t->ada, "melee", t->bob, "ranged");
    const content *next =
        scene_content_with("{rules: {ruleSet: osrs}, items: [{id: shrimp, extends: shark}]}");
    game_set_content(t->game, next);
    content_release(next);
    stage_fight_out(t, t->ada);
    ck_assert_int_eq(scene_last(t->scene, EVENT_ATE, ENTITY_NONE)->event.ate.healed, 3);
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

/* A duel with that many players in it, and house agents for the rest. */
static const duel *start_with_players(stage *t, int players)
{
    player *sides[DUEL_SIDES];
    for (int side = 0; side < DUEL_SIDES; side++) {
        sides[side] = scene_player(t->scene, "someone", FIELD(0, 3));
        sides[side]->house = side >= players;
    }
    return stage_schedule(t, sides[0], NULL, sides[1], NULL);
}

START_TEST(the_next_featured_duel_has_the_most_players_and_then_began_last)
{
    static const int PLAYERS[] = {0, 0, 1, 2, 1, 0, 2};
    stage *t = stage_new(NULL);
    const duel *duels[COUNT_OF(PLAYERS)];
    for (size_t i = 0; i < COUNT_OF(PLAYERS); i++) {
        duels[i] = start_with_players(t, PLAYERS[i]);
        stage_advance(t, 1);
        ck_assert_ptr_eq(duels_featured(t->game), duels[0]);
    }
    /* One that has been decided comes last of all. */
    stage_until(t, duels[6]->players[0], DUEL_PHASE_FIGHTING);
    scene_do(t->scene, duels[6]->players[0], COMMAND_FORFEIT);
    static const size_t ORDER[] = {0, 3, 4, 2, 5, 1, 6};
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        ck_assert_ptr_eq(duels_featured(t->game), duels[ORDER[i]]);
        ck_assert(duels[ORDER[i]]->shown);
        for (size_t later = i; later < COUNT_OF(ORDER); later++)
            ck_assert(duels[ORDER[later]]->match.featured == (later == i));
        duels_cancel(t->game, duels[ORDER[i]]->match.id);
        stage_advance(t, 1);
    }
    ck_assert_ptr_null(duels_featured(t->game));
    stage_free(t);
}
END_TEST

START_TEST(an_arena_shows_one_of_its_fights_and_then_the_next)
{
    stage *t = stage_new(NULL);
    stage_limit_fights(t, 13);
    const duel *duels[13];
    for (size_t i = 0; i < COUNT_OF(duels); i++) {
        duels[i] = start_with_players(t, 2);
        ck_assert_ptr_eq(duels[i]->fight->arena, &t->scene->content->arenas.items[i % 6]);
    }
    ck_assert_refusal(start(t, t->ada, t->bob), REFUSAL_ARENAS_BUSY);
    stage_advance(t, 1);
    for (size_t i = 0; i < COUNT_OF(duels); i++)
        ck_assert(duels[i]->shown == (i == 12 || (i > 0 && i < 6)));

    duels_cancel(t->game, duels[1]->match.id);
    stage_advance(t, 3);
    ck_assert_uint_eq(duels_shown(t->game).count, 5);
    stage_advance(t, 1);
    ck_assert(duels_shown(t->game).count == 6 && duels[7]->shown);

    /* The next featured duel takes its arena from the one that was there. */
    duels_cancel(t->game, duels[12]->match.id);
    stage_advance(t, 4);
    ck_assert_ptr_eq(duels_featured(t->game), duels[11]);
    ck_assert(duels_shown(t->game).count == 6 && duels[11]->shown && !duels[5]->shown && duels[0]->shown);
    stage_free(t);
}
END_TEST

START_TEST(a_cancelled_duel_leaves_no_record)
{
    stage *t = stage_new(NULL);
    uint32_t id = stage_schedule(t, t->ada, NULL, t->bob, NULL)->match.id;
    stage_advance(t, 1);
    ck_assert_refusal(duels_cancel(t->game, id), ACCEPTED);
    ck_assert_refusal(duels_cancel(t->game, id), REFUSAL_UNKNOWN_DUEL);
    stage_advance(t, 4);
    ck_assert_uint_eq(t->finished, 0);
    ck_assert_int_eq(scene_last(t->scene, EVENT_DUEL, t->ada->body.id)->event.duel.reason,
                     DUEL_REASON_CANCELLED);
    ck_assert_tile(t->ada->body.at, FIELD(0, 0));
    ck_assert_uint_eq(duels_free_arenas(t->game), 6);
    stage_free(t);
}
END_TEST

START_TEST(a_nonce_is_given_once_before_the_fight_and_changes_its_key)
{
    stage *t = stage_new(NULL);
    char nonce[DUEL_NONCE_MAX + 2] = "";
    memset(nonce, 'n', DUEL_NONCE_MAX + 1);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_NONCE, .text = "x"), REFUSAL_NOT_IN_DUEL);
    duel *d = stage_schedule(t, t->ada, NULL, t->bob, NULL);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_NONCE, .text = nonce), REFUSAL_BAD_NONCE);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_NONCE, .text = ""), REFUSAL_BAD_NONCE);
    scene_do(t->scene, t->ada, COMMAND_SET_NONCE, .text = nonce + 1);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_NONCE, .text = "x"), REFUSAL_NONCE_SET);
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    ck_assert_refusal(scene_try(t->scene, t->bob, COMMAND_SET_NONCE, .text = "x"), REFUSAL_WRONG_PHASE);

    uint8_t key[RANDOM_KEY_BYTES];
    fight_key(d->match.secret, nonce + 1, "", key);
    ck_assert_mem_eq(key, d->fight->key, sizeof(key));
    fight_key(d->match.secret, "", nonce + 1, key);
    ck_assert_mem_ne(key, d->fight->key, sizeof(key));
    stage_free(t);
}
END_TEST

SUITE("schedule", the_phases_last_as_long_as_the_rules_say,
      a_fighter_comes_back_with_its_own_things_and_the_xp_that_it_earned,
      a_save_during_a_duel_has_the_characters_own_items_and_place,
      the_outcome_and_the_secret_wait_until_they_are_durable, a_time_out_draw_is_cleaned_up_and_counted,
      a_projectile_in_flight_when_the_duel_ends_never_lands, a_disconnect_in_an_arena_loses_after_its_time,
      coming_back_in_time_keeps_the_fight_going, one_fighters_failed_clean_up_does_not_block_the_others,
      the_queue_is_no_escape_from_combat_or_death, the_queue_keeps_order_and_wishes,
      nobody_else_can_enter_an_arena_or_touch_a_fight, a_running_fight_keeps_its_content,
      a_cancelled_duel_leaves_no_record, the_next_featured_duel_has_the_most_players_and_then_began_last,
      an_arena_shows_one_of_its_fights_and_then_the_next,
      a_nonce_is_given_once_before_the_fight_and_changes_its_key)
