/* Challenges: terms, stakes, escrow and waiting in line. */
#include "tests/unit/support/stage.h"

static void assert_called_off(stage *t)
{
    ck_assert_ptr_null(t->ada->duel.duel);
    ck_assert_int_eq(scene_carried(t->ada, "coins"), 100);
    ck_assert_tile(t->ada->body.at, FIELD(0, 0));
    ck_assert_uint_eq(t->escrows.count, 0);
    ck_assert_uint_eq(t->finished, 0);
}

static void reach_the_limit(stage *t)
{
    stage_limit_fights(t, 6);
    for (int i = 0; i < 6; i++) {
        player *first = scene_player(t->scene, region_printf(&t->memory, "a%d", i), FIELD(i, 9));
        player *second = scene_player(t->scene, region_printf(&t->memory, "b%d", i), FIELD(i, 10));
        stage_schedule(t, first, NULL, second, NULL);
    }
}

static void go_to_town(stage *t)
{
    ck_assert_refusal(game_teleport(t->game, t->ada->body.id, t->scene->content->starter.spawn), ACCEPTED);
    ck_assert_refusal(game_teleport(t->game, t->bob->body.id, t->scene->content->starter.spawn), ACCEPTED);
}

static duel *begin_with(stage *t, duel_terms terms)
{
    duel *d = stage_challenge(t, t->ada, t->bob);
    scene_do(t->scene, t->ada, COMMAND_SET_DUEL_RULES, .terms = terms);
    for (int step = 0; step < 3; step++)
        stage_accept(t, d);
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    return d;
}

START_TEST(a_challenge_lasts_its_time_or_until_it_is_declined)
{
    stage *t = stage_new(NULL);
    duel_invitation invitation;
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_CHALLENGE, .text = "ada"), REFUSAL_WRONG_TARGET);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_CHALLENGE, .text = "nobody"), REFUSAL_NOT_IN_WORLD);
    scene_do(t->scene, t->ada, COMMAND_CHALLENGE, .text = "BOB");
    scene_do(t->scene, t->ada, COMMAND_CHALLENGE, .text = "bob");
    stage_advance(t, 50);
    ck_assert_uint_eq(scene_count(t->scene, EVENT_CHALLENGED, t->bob->body.id), 1);
    ck_assert_uint_eq(duels_invitations(t->game, t->bob, &invitation, 1), 1);
    ck_assert(invitation.challenger == t->ada && invitation.ticks_left == 1);
    stage_advance(t, 1);
    ck_assert_uint_eq(duels_invitations(t->game, t->bob, &invitation, 1), 0);
    ck_assert_refusal(scene_last(t->scene, EVENT_NOTICE, t->ada->body.id)->event.notice,
                      REFUSAL_CHALLENGE_EXPIRED);

    scene_do(t->scene, t->bob, COMMAND_CHALLENGE, .text = "ada");
    ck_assert_ptr_null(t->bob->duel.duel);
    scene_do(t->scene, t->ada, COMMAND_DECLINE_DUEL);
    stage_advance(t, 1);
    ck_assert_refusal(scene_last(t->scene, EVENT_NOTICE, t->bob->body.id)->event.notice,
                      REFUSAL_CHALLENGE_DECLINED);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_DECLINE_DUEL), REFUSAL_NO_CHALLENGE);
    stage_free(t);
}
END_TEST

START_TEST(the_oldest_of_too_many_challenges_gives_way)
{
    stage *t = stage_new(NULL);
    scene_do(t->scene, t->bob, COMMAND_CHALLENGE, .text = "ada");
    for (int i = 0; i < 8; i++) {
        ck_assert(t->bob->duel.challenging);
        player *p = scene_player(t->scene, region_printf(&t->memory, "p%d", i), FIELD(i, 9));
        scene_do(t->scene, p, COMMAND_CHALLENGE, .text = "ada");
    }
    ck_assert(!t->bob->duel.challenging);
    ck_assert_uint_eq(t->ada->duel.challenges, 8);
    stage_free(t);
}
END_TEST

START_TEST(rules_that_leave_no_way_to_do_damage_are_refused)
{
    stage *t = stage_new(NULL);
    stage_challenge(t, t->ada, t->bob);
    duel_terms terms = {.no_attack = {true, true, true}};
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_DUEL_RULES, .terms = terms),
                      REFUSAL_ENDLESS_RULES);
    terms.no_attack[ATTACK_RANGED] = false;
    scene_do(t->scene, t->ada, COMMAND_SET_DUEL_RULES, .terms = terms);
    terms.banned_slots = 1U << SLOT_ARROWS;
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_DUEL_RULES, .terms = terms),
                      REFUSAL_ENDLESS_RULES);
    terms.banned_slots = 1U << SLOT_WEAPON;
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_DUEL_RULES, .terms = terms),
                      REFUSAL_ENDLESS_RULES);
    stage_free(t);
}
END_TEST

START_TEST(a_stake_that_changes_just_as_the_other_accepts_is_not_accepted)
{
    for (duel_phase phase = DUEL_PHASE_STAKES; phase <= DUEL_PHASE_CONFIRM; phase++) {
        stage *t = stage_new(NULL);
        duel *d = stage_staked(t, phase);
        uint32_t seen = d->match.offer.revision;
        scene_do(t->scene, t->bob, COMMAND_ACCEPT_DUEL, .revision = seen);
        ck_assert_refusal(stage_stake(t, t->bob, "coins", 1), ACCEPTED);
        ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_ACCEPT_DUEL, .revision = seen),
                          REFUSAL_STALE_REVISION);
        ck_assert(d->match.phase == DUEL_PHASE_STAKES && !d->match.offer.accepted[0] &&
                  !d->match.offer.accepted[1]);

        /* In the other order, the edit clears the acceptance. */
        scene_do(t->scene, t->ada, COMMAND_ACCEPT_DUEL, .revision = d->match.offer.revision);
        ck_assert_refusal(stage_stake(t, t->bob, "coins", 2), ACCEPTED);
        scene_do(t->scene, t->bob, COMMAND_ACCEPT_DUEL, .revision = d->match.offer.revision);
        ck_assert_int_eq(d->match.phase, DUEL_PHASE_STAKES);
        stage_free(t);
    }
}
END_TEST

START_TEST(dropping_a_staked_item_reopens_the_stakes)
{
    stage *t = stage_new(NULL);
    duel *d = stage_staked(t, DUEL_PHASE_CONFIRM);
    scene_do(t->scene, t->bob, COMMAND_ACCEPT_DUEL, .revision = d->match.offer.revision);
    scene_do(t->scene, t->bob, COMMAND_DROP, .item = scene_symbol("coins"), .quantity = 97);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_ACCEPT_DUEL, .revision = d->match.offer.revision),
                      REFUSAL_STALE_REVISION);
    stage_advance(t, 1);
    ck_assert(d->match.phase == DUEL_PHASE_STAKES && !d->match.offer.accepted[1]);
    ck_assert_int_eq(d->match.offer.items[1].items[0].quantity, 3);
    stage_free(t);
}
END_TEST

START_TEST(only_what_is_carried_can_be_staked)
{
    stage *t = stage_new(NULL);
    stage_staked(t, DUEL_PHASE_STAKES);
    ck_assert_refusal(stage_stake(t, t->ada, "coins", 101), REFUSAL_NOT_ENOUGH);
    ck_assert_refusal(stage_stake(t, t->ada, "coins", -1), REFUSAL_BAD_COMMAND);
    ck_assert_refusal(stage_stake(t, t->ada, "shark", 1), REFUSAL_NO_ITEM);
    item_amount offers[INVENTORY_SLOTS_MAX + 1];
    for (size_t i = 0; i < COUNT_OF(offers); i++)
        offers[i] = (item_amount){scene_symbol("coins"), 1};
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_STAKE, .stake = {offers, 29}),
                      REFUSAL_STAKE_TOO_LONG);
    scene_do(t->scene, t->ada, COMMAND_SET_STAKE, .stake = {offers, 28});
    offers[0].quantity = 100;
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_STAKE, .stake = {offers, 2}),
                      REFUSAL_NOT_ENOUGH);
    ck_assert_int_eq(t->ada->duel.duel->match.offer.items[0].items[0].quantity, 28);
    stage_free(t);
}
END_TEST

START_TEST(the_winner_is_paid_in_the_tick_of_the_result_and_the_loser_keeps_the_rest)
{
    stage *t = stage_new(NULL);
    go_to_town(t);
    scene_levels(t->scene, t->ada, 60);
    scene_wear(t->scene, t->bob, "bronze_platebody", 1);
    scene_give(t->scene, t->bob, "bones", 5);
    stage_staked(t, DUEL_PHASE_COUNTDOWN);
    ck_assert_uint_eq(t->escrows.count, 2);
    ck_assert_int_eq(scene_carried(t->ada, "coins"), 90);

    stage_fight_out(t, t->ada);
    ck_assert(player_avatar(t->bob)->body.dead);
    ck_assert(t->finished == 1 && t->escrows.count == 0 && t->scene->out->saves.count == 2);
    ck_assert_int_eq(scene_carried(t->ada, "coins"), 125);
    stage_until(t, t->ada, DUEL_PHASE_NONE);
    ck_assert_int_eq(scene_carried(t->bob, "coins"), 75);
    ck_assert_int_eq(scene_carried(t->bob, "bones"), 5);
    ck_assert_uint_eq(t->bob->character.equipment[SLOT_BODY].item, scene_symbol("bronze_platebody"));
    ck_assert(!t->bob->body.dead && !t->bob->locked && t->bob->body.hp == t->bob->body.max_hp);
    ck_assert_tile(t->ada->body.at, t->scene->content->lobby.winner_spawn);
    ck_assert_tile(t->bob->body.at, t->scene->content->lobby.loser_spawn);
    ck_assert_uint_eq(stage_replay(t)->starts[1]->n_inventory, 0);
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

START_TEST(winnings_that_do_not_fit_go_to_the_bank_and_then_to_the_claims)
{
    stage *t = stage_new(NULL);
    scene_give(t->scene, t->ada, "coins", INT32_MAX);
    scene_give(t->scene, t->ada, "coins", INT32_MAX - 30);
    scene_give(t->scene, t->ada, "bones", 27);
    scene_give(t->scene, t->bob, "coins", 100);
    scene_give(t->scene, t->bob, "shark", 2);
    duel *d = stage_challenge(t, t->ada, t->bob);
    stage_accept(t, d);
    item_amount offers[] = {{scene_symbol("coins"), 100}, {scene_symbol("shark"), 2}};
    scene_do(t->scene, t->bob, COMMAND_SET_STAKE, .stake = {offers, 2});
    ck_assert_refusal(stage_stake(t, t->ada, "coins", 7), ACCEPTED);
    stage_accept(t, d);
    stage_accept(t, d);
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    scene_do(t->scene, t->bob, COMMAND_FORFEIT);
    stage_advance(t, 1);
    ck_assert_int_eq(scene_carried(t->ada, "coins"), INT32_MAX);
    ck_assert_int_eq(stage_count(&t->ada->character.bank, "coins"), INT32_MAX);
    ck_assert_int_eq(stage_count(&t->ada->character.claims, "coins"), 70);
    ck_assert_int_eq(stage_count(&t->ada->character.bank, "shark"), 2);
    stage_free(t);
}
END_TEST

START_TEST(two_deaths_in_one_tick_are_a_draw_that_returns_the_stakes)
{
    bool seen = false;
    /* Each blow may miss, so this goes on to the first duel in which neither does. */
    stage *t = stage_new(NULL);
    go_to_town(t);
    for (int tries = 0; !seen && tries < 200; tries++) {
        for (player *p = t->ada; p; p = p == t->ada ? t->bob : NULL) {
            scene_level(t->scene, p, SKILL_ATTACK, 99);
            scene_level(t->scene, p, SKILL_STRENGTH, 99);
        }
        int64_t before = scene_carried(t->ada, "coins") + 100;
        duel *d = stage_staked(t, DUEL_PHASE_FIGHTING);
        stage_fight_out(t, t->ada);
        seen = d->match.result.reason == DUEL_REASON_DOUBLE_KILL;
        ck_assert(seen == (d->match.result.winner == DUEL_NO_WINNER));
        stage_until(t, t->ada, DUEL_PHASE_NONE);
        ck_assert(seen == (scene_carried(t->ada, "coins") == before));
    }
    ck_assert(seen);
    ck_assert(t->ada->body.hp == t->ada->body.max_hp && t->bob->body.hp == t->bob->body.max_hp);
    ck_assert_tile(t->bob->body.at, t->scene->content->hospital.spawn);
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

START_TEST(a_disconnect_before_the_countdown_calls_the_duel_off)
{
    for (duel_phase phase = DUEL_PHASE_RULES; phase <= DUEL_PHASE_WAITING; phase++) {
        stage *t = stage_new(NULL);
        reach_the_limit(t);
        stage_staked(t, phase);
        game_disconnect(t->game, t->bob->body.id);
        stage_advance(t, 1);
        assert_called_off(t);
        ck_assert_uint_eq(t->scene->out->departed.count, 1);
        ck_assert_int_eq(scene_carried(t->scene->out->departed.items[0], "coins"), 100);
        stage_free(t);
    }
}
END_TEST

START_TEST(a_disconnect_from_the_countdown_on_does_not_save_a_stake)
{
    for (duel_phase phase = DUEL_PHASE_COUNTDOWN; phase <= DUEL_PHASE_RESULT; phase++) {
        stage *t = stage_new(NULL);
        stage_staked(t, LESSER(phase, DUEL_PHASE_FIGHTING));
        if (phase == DUEL_PHASE_RESULT)
            scene_do(t->scene, t->bob, COMMAND_FORFEIT);
        stage_until(t, t->ada, phase);
        game_disconnect(t->game, t->bob->body.id);
        stage_until(t, t->ada, DUEL_PHASE_NONE);
        ck_assert_int_eq(scene_carried(t->ada, "coins"), 125);
        ck_assert_int_eq(scene_carried(t->scene->out->departed.items[0], "coins"), 75);
        ck_assert_uint_eq(t->finished, 1);
        stage_free(t);
    }
}
END_TEST

START_TEST(a_cancel_returns_the_stakes_in_every_phase)
{
    static const duel_phase phases[] = {DUEL_PHASE_CONFIRM, DUEL_PHASE_COUNTDOWN, DUEL_PHASE_FIGHTING};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        stage *t = stage_new(NULL);
        stage_staked(t, phases[i]);
        duels_cancel_all(t->game);
        stage_advance(t, 1);
        assert_called_off(t);
        stage_free(t);
    }
}
END_TEST

START_TEST(an_attack_or_a_long_silence_ends_the_talks)
{
    stage *t = stage_new(NULL);
    stage_staked(t, DUEL_PHASE_CONFIRM);
    ck_assert_uint_eq(stage_until(t, t->ada, DUEL_PHASE_NONE), 500);
    assert_called_off(t);
    const duel *d = stage_challenge(t, t->ada, t->bob);
    scene_do(t->scene, t->ada, COMMAND_ATTACK, .target = scene_npc(t->scene, "dummy", FIELD(1, 0))->id);
    ck_assert_int_eq(d->match.phase, DUEL_PHASE_RULES);
    stage_advance(t, 1);
    assert_called_off(t);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_CHALLENGE, .text = "bob"), REFUSAL_IN_COMBAT);
    ck_assert_refusal(scene_try(t->scene, t->bob, COMMAND_CHALLENGE, .text = "ada"), REFUSAL_PLAYER_BUSY);
    stage_free(t);
}
END_TEST

START_TEST(at_the_limit_of_fights_the_pair_waits_and_is_next)
{
    stage *t = stage_new(NULL);
    reach_the_limit(t);
    duel *d = stage_staked(t, DUEL_PHASE_WAITING);
    ck_assert_uint_eq(t->escrows.count, 2);
    ck_assert(player_is_away(t->ada) && !d->shown);
    scene_do(t->scene, t->ada, COMMAND_CHAT, .text = "soon");
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_SET_NONCE, .text = "x"), REFUSAL_WRONG_PHASE);
    ck_assert_refusal(duels_cancel(t->game, 3), ACCEPTED);
    ck_assert_uint_eq(duels_room(t->game), 0);
    ck_assert_uint_eq(stage_until(t, t->ada, DUEL_PHASE_COUNTDOWN), 1);
    ck_assert_uint_eq(match_ticks_left(&d->match), 5);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_DECLINE_DUEL), REFUSAL_WRONG_PHASE);
    stage_free(t);
}
END_TEST

START_TEST(a_pair_that_waits_too_long_or_withdraws_has_its_stakes_back)
{
    for (int withdraws = 0; withdraws <= 1; withdraws++) {
        stage *t = stage_new("{rules: {duels: {waitingTicks: 30}}}");
        reach_the_limit(t);
        stage_staked(t, DUEL_PHASE_WAITING);
        if (withdraws)
            scene_do(t->scene, t->bob, COMMAND_DECLINE_DUEL);
        ck_assert_uint_eq(stage_until(t, t->ada, DUEL_PHASE_NONE), withdraws ? 0 : 30);
        stage_advance(t, 1);
        assert_called_off(t);
        stage_free(t);
    }
}
END_TEST

START_TEST(what_a_copy_eats_shoots_and_casts_is_the_characters)
{
    stage *t = stage_new(NULL);
    scene_levels(t->scene, t->ada, 20);
    scene_levels(t->scene, t->bob, 20);
    scene_give(t->scene, t->ada, "shortbow", 1);
    scene_give(t->scene, t->ada, "bronze_arrow", 200);
    scene_give(t->scene, t->bob, "air_rune", 200);
    scene_give(t->scene, t->bob, "mind_rune", 200);
    scene_give(t->scene, t->bob, "trout", 2);
    begin_with(t, (duel_terms){.no_attack[ATTACK_MELEE] = true});
    stage_fight_out(t, t->ada);
    stage_until(t, t->ada, DUEL_PHASE_NONE);
    uint32_t shots = scene_count(t->scene, EVENT_ATTACK, t->ada->body.id);
    uint32_t casts = scene_count(t->scene, EVENT_ATTACK, t->bob->body.id);
    uint32_t meals = scene_count(t->scene, EVENT_ATE, t->bob->body.id);
    ck_assert(shots > 0 && casts > 0 && meals > 0);
    ck_assert_int_eq(scene_carried(t->ada, "bronze_arrow"), 200 - shots);
    ck_assert_int_eq(scene_carried(t->bob, "mind_rune"), 200 - casts);
    ck_assert_int_eq(scene_carried(t->bob, "trout"), 2 - meals);
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

START_TEST(the_rules_hold_in_the_fight)
{
    stage *t = stage_new(NULL);
    scene_wear(t->scene, t->ada, "bronze_platebody", 1);
    scene_wear(t->scene, t->ada, "bronze_arrow", 5);
    scene_wear(t->scene, t->ada, "shortbow", 1);
    scene_give(t->scene, t->ada, "shrimp", 1);
    begin_with(t, (duel_terms){{[ATTACK_RANGED] = true}, true, true, true, true, 1U << SLOT_BODY});
    scene *s = t->scene;
    ck_assert_int_eq(tile_distance(player_avatar(t->ada)->body.at, player_avatar(t->bob)->body.at), 1);
    ck_assert_uint_eq(player_avatar(t->ada)->character.equipment[SLOT_BODY].item, SYMBOL_NONE);
    ck_assert_refusal(scene_try(s, t->ada, COMMAND_ATTACK, .target = t->bob->body.id), REFUSAL_DUEL_RULE);
    ck_assert_refusal(scene_try(s, t->ada, COMMAND_MOVE, .to = t->bob->body.at), REFUSAL_DUEL_RULE);
    ck_assert_refusal(scene_try(s, t->ada, COMMAND_FORFEIT), REFUSAL_DUEL_RULE);
    ck_assert_refusal(scene_try(s, t->ada, COMMAND_EAT, .item = scene_symbol("shrimp")), REFUSAL_DUEL_RULE);
    ck_assert_refusal(
        scene_try(s, t->ada, COMMAND_SET_PRAYER, .prayer = scene_symbol("thick_skin"), .on = true),
        REFUSAL_DUEL_RULE);
    ck_assert(!(game_legal_commands(t->game, t->ada) >> COMMAND_FORFEIT & 1));
    stage_fight_out(t, t->ada);
    ck_assert_int_eq(scene_last(s, EVENT_ATTACK, t->ada->body.id)->event.attack.type, ATTACK_MELEE);
    stage_until(t, t->ada, DUEL_PHASE_NONE);
    ck_assert_uint_eq(t->ada->character.equipment[SLOT_BODY].item, scene_symbol("bronze_platebody"));
    stage_assert_verifies(t);
    stage_free(t);
}
END_TEST

static command random_command(stage *t, random_stream *r, const player *p, const player *other,
                              item_amount *entry)
{
    static const command_kind kinds[] = {
        COMMAND_CHALLENGE,    COMMAND_CHALLENGE, COMMAND_SET_STAKE,  COMMAND_SET_DUEL_RULES,
        COMMAND_DECLINE_DUEL, COMMAND_FORFEIT,   COMMAND_EAT,        COMMAND_EQUIP,
        COMMAND_UNEQUIP,      COMMAND_DROP,      COMMAND_JOIN_QUEUE, COMMAND_SET_NONCE,
        COMMAND_CHAT};
    static const char *const items[] = {"coins", "shrimp", "shortbow", "bronze_arrow"};
    const duel *d = p->duel.duel;
    if (d && random_below(r, 4))
        return d->match.phase == DUEL_PHASE_FIGHTING
                   ? (command){.kind = COMMAND_ATTACK, .target = duel_opponent(p)}
                   : (command){.kind = COMMAND_ACCEPT_DUEL, .revision = d->match.offer.revision};
    command c = {.kind = kinds[random_below(r, COUNT_OF(kinds))], .target = other->body.id, .text = "hm"};
    c.item = scene_symbol(items[random_below(r, COUNT_OF(items))]);
    *entry = (item_amount){c.item, random_between(r, 1, 3)};
    if (c.kind == COMMAND_SET_STAKE)
        c.stake = (item_amounts){entry, 1};
    if (c.kind == COMMAND_SET_DUEL_RULES)
        c.terms = (duel_terms){.no_movement = random_below(r, 2),
                               .banned_slots = random_below(r, 1U << SLOT_COUNT)};
    if (c.kind == COMMAND_DROP)
        c.quantity = 1;
    if (c.kind != COMMAND_CHALLENGE && c.kind >= COMMAND_JOIN_QUEUE &&
        game_check(t->game, &(command){.kind = c.kind, .player = p->body.id}) == ACCEPTED)
        ck_assert(game_legal_commands(t->game, p) >> c.kind & 1);
    return c;
}

START_TEST(no_run_of_commands_loses_an_item_or_spoils_a_replay)
{
    stage *t = stage_new("{rules: {duels: {resultTicks: 2, countdownTicks: 1}}}");
    player *players[4] = {t->ada, t->bob, scene_player(t->scene, "cy", FIELD(0, 3)),
                          scene_player(t->scene, "di", FIELD(0, 4))};
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        scene_give(t->scene, players[i], "coins", 500);
        scene_give(t->scene, players[i], "bronze_arrow", 500);
        scene_give(t->scene, players[i], "shortbow", 8);
        scene_give(t->scene, players[i], "shrimp", 15);
    }
    random_stream r;
    random_seed(&r, 6);
    for (int tick = 0; tick < 3000; tick++) {
        for (int i = 0; i < 4; i++) {
            item_amount entry;
            player *p = players[random_below(&r, 4)];
            scene_command(t->scene, p, random_command(t, &r, p, players[random_below(&r, 4)], &entry));
        }
        if (random_below(&r, 300) == 0)
            duels_cancel_all(t->game);
        uint32_t finished = t->finished;
        stage_advance(t, 1);
        if (t->finished > finished)
            stage_assert_verifies(t);
    }
    ck_assert_uint_gt(t->finished, 20);
    stage_free(t);
}
END_TEST

SUITE("challenge", a_challenge_lasts_its_time_or_until_it_is_declined,
      the_oldest_of_too_many_challenges_gives_way, rules_that_leave_no_way_to_do_damage_are_refused,
      a_stake_that_changes_just_as_the_other_accepts_is_not_accepted,
      dropping_a_staked_item_reopens_the_stakes, only_what_is_carried_can_be_staked,
      the_winner_is_paid_in_the_tick_of_the_result_and_the_loser_keeps_the_rest,
      winnings_that_do_not_fit_go_to_the_bank_and_then_to_the_claims,
      two_deaths_in_one_tick_are_a_draw_that_returns_the_stakes,
      a_disconnect_before_the_countdown_calls_the_duel_off,
      a_disconnect_from_the_countdown_on_does_not_save_a_stake, a_cancel_returns_the_stakes_in_every_phase,
      an_attack_or_a_long_silence_ends_the_talks, at_the_limit_of_fights_the_pair_waits_and_is_next,
      a_pair_that_waits_too_long_or_withdraws_has_its_stakes_back,
      what_a_copy_eats_shoots_and_casts_is_the_characters, the_rules_hold_in_the_fight,
      no_run_of_commands_loses_an_item_or_spoils_a_replay)
