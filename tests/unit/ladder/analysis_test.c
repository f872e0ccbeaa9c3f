/* The analysis of a replay: its figures for known attacks, and that its luck is what dice give. */
#include "replay/analysis.h"
#include "replay/replay.h"
#include "tactics/bots.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

#include <math.h>

typedef void player_of_turn(fight *f, void *context);

static Pb__Replay *replay_of(const content *c, const fight_start *start, uint8_t secret, player_of_turn *play,
                             void *context, region *memory)
{
    match m = {.id = 9, .sides = {{.id = 1, .name = "ada"}, {.id = 2, .name = "bob"}}, .secret = {secret}};
    fight *f = fight_open(&m, DUEL_PHASE_COUNTDOWN, c, c->arenas.items, start, NULL);
    while (m.phase != DUEL_PHASE_CLOSED) {
        if (m.phase == DUEL_PHASE_FIGHTING)
            play(f, context);
        fight_advance(f, &m, (fight_hosting){{true, true}, true, true});
    }
    buffer packed = {0};
    replay_pack(&m, f, 0, &packed);
    Pb__Replay *replay = replay_read(packed.data, packed.size, memory, &(problem){0});
    buffer_free(&packed);
    fight_free(f);
    return replay;
}

static const Pb__Analysis *analysis_of(const Pb__Replay *replay, region *memory)
{
    problem why;
    const Pb__Analysis *analysis = replay_analyze(replay, memory, &why);
    ck_assert_msg(analysis, "%s", why.text);
    return analysis;
}

/* Side by side, with every level at 99 but the second's health. */
static fight_start face_to_face(const content *c, const char *weapon, int32_t second_hp)
{
    fight_start start = {0};
    for (int side = 0; side < DUEL_SIDES; side++) {
        start.fighters[side].at = c->arenas.items->close_starts[side];
        for (skill_type which = 0; which < SKILL_COUNT; which++)
            start.fighters[side].levels[which] = LEVEL_MAX;
    }
    start.fighters[0].equipment[SLOT_WEAPON] = (item_amount){scene_symbol(weapon), 1};
    start.fighters[1].levels[SKILL_CONSTITUTION] = second_hp;
    return start;
}

/* The first attacks in ticks 1 and 5. The second prays from tick 5, and then gives up. */
static void two_attacks(fight *f, UNUSED void *context)
{
    fight_command(f, 0, &(command){.kind = COMMAND_ATTACK, .target = 2});
    if (f->ticks == 4)
        fight_command(
            f, 1,
            &(command){.kind = COMMAND_SET_PRAYER, .prayer = scene_symbol("protect_from_melee"), .on = true});
    if (f->ticks == 5)
        fight_command(f, 1, &(command){.kind = COMMAND_FORFEIT});
}

START_TEST(each_attack_has_its_exact_mean_and_chance_to_kill)
{
    /* By the hyperscape rules the roll is 110 * 104 against 108 * 64, and the max hit is 17. */
    const double accuracy = 1 - (108.0 * 64 + 2) / (2 * (110.0 * 104 + 1));
    region memory = {0};
    const content *c = scene_content();
    fight_start start = face_to_face(c, "dragon_dagger", 38);
    const Pb__Analysis *a = analysis_of(replay_of(c, &start, 1, two_attacks, NULL, &memory), &memory);
    ck_assert_uint_eq(a->n_attacks, 2);
    const Pb__AttackAnalysis *open = a->attacks[0], *prayed = a->attacks[1];
    ck_assert(open->tick == 1 && open->off_prayer && open->max_damage == 17 && open->target_hp == 38);
    ck_assert_str_eq(open->weapon, "dragon_dagger");
    ck_assert_double_eq_tol(open->damage_expected, accuracy * 8.5, 1e-10);
    /* The special attack, made aggressively, rolls 107 * 104 * 1.15 for each of two hits of up to 20. Six of
     * their 441 pairs come to 38 or more. */
    const double special_accuracy = 1 - (108.0 * 64 + 2) / (2 * (12797.0 + 1));
    ck_assert_double_eq(open->kill_chance, 0);
    ck_assert_double_eq_tol(open->best_kill_chance, pow(special_accuracy, 2) * 6 / 441, 1e-10);
    ck_assert(prayed->tick == 5 && !prayed->off_prayer && prayed->max_damage == 10);
    ck_assert_uint_eq(prayed->target_hp, 38 - open->damage);

    const Pb__FighterAnalysis *ada = a->fighters[0];
    ck_assert(ada->attacks == 2 && ada->attacks_off_prayer == 1 && ada->kill_chances_passed_up >= 1);
    ck_assert(ada->damage_rolled == open->damage + prayed->damage && ada->damage_dealt == ada->damage_rolled);
    ck_assert_double_eq_tol(a->expected_lead + a->luck, ada->damage_rolled, 1e-9);
    ck_assert_str_eq(a->winner, "ada");
    ck_assert(!a->upset && a->fighters[1]->attacks == 0);

    start = face_to_face(c, "dragon_dagger", 10);
    uint32_t taken = 0, missed = 0;
    for (uint8_t secret = 0; secret < 12; secret++) {
        a = analysis_of(replay_of(c, &start, secret, two_attacks, NULL, &memory), &memory);
        ck_assert_double_eq_tol(a->attacks[0]->kill_chance, accuracy * 8 / 18, 1e-10);
        ck_assert_uint_eq(a->fighters[0]->kill_chances_taken, strcmp(a->reason, "kill") == 0);
        taken += a->fighters[0]->kill_chances_taken;
        missed += a->fighters[0]->kill_chances_missed;
    }
    ck_assert(taken > 0 && missed > 0);
    region_free(&memory);
}
END_TEST

static void give_up(fight *f, UNUSED void *context)
{
    fight_command(f, 0, &(command){.kind = COMMAND_FORFEIT});
}

START_TEST(a_duel_without_attacks_has_no_luck_and_a_changed_replay_no_analysis)
{
    region memory = {0};
    fight_start start = face_to_face(scene_content(), "dragon_dagger", 99);
    Pb__Replay *replay = replay_of(scene_content(), &start, 1, give_up, NULL, &memory);
    const Pb__Analysis *a = analysis_of(replay, &memory);
    ck_assert(a->n_attacks == 0 && a->luck_share == 0 && a->luck_deviations == 0 && !a->upset);
    replay->duel->winner = "ada";
    problem why;
    ck_assert_ptr_null(replay_analyze(replay, &memory, &why));
    ck_assert_ptr_nonnull(strstr(why.text, "result differs"));
    region_free(&memory);
}
END_TEST

START_TEST(attacks_with_too_many_outcomes_are_refused)
{
    static const char *const WEAPONS[] = {"storm", "flood"};
    const content *c = scene_content_with(
        "items: [{id: storm, extends: dragon_dagger,\n"
        "  effects: [{type: hits, count: 8}, {type: roll, damage: 100}, {type: roll, damage: 100}]},\n"
        " {id: flood, extends: dragon_dagger, effects: [{type: hits, count: 8},\n"
        "  {type: roll, least: 1000, amount: 1000, percent: 1000, of: attack}, {type: roll, amount: "
        "1000}]}]");
    region memory = {0};
    for (size_t i = 0; i < COUNT_OF(WEAPONS); i++) {
        fight_start start = face_to_face(c, WEAPONS[i], 99);
        problem why;
        ck_assert_ptr_null(
            replay_analyze(replay_of(c, &start, 1, two_attacks, NULL, &memory), &memory, &why));
        ck_assert_ptr_nonnull(strstr(why.text, "too many outcomes"));
    }
    region_free(&memory);
    content_release(c);
}
END_TEST

static void bots_turn(fight *f, void *context)
{
    duel_bot *bots = context;
    duel_bots_play(f, (duel_bot *[]){&bots[0], &bots[1]});
}

START_TEST(over_many_duels_luck_is_what_dice_give)
{
    enum {
        DUELS = 40
    };
    const content *c = scene_content();
    const kit_set_definition *set = content_kit_set(c, scene_symbol("pvp"));
    random_stream r;
    random_seed(&r, 3);
    double luck = 0, squares = 0, surplus_damage = 0, surplus_kills = 0, kills_expected = 0;
    for (int round = 0; round < DUELS; round++) {
        region memory = {0};
        const kit_definition *kits[DUEL_SIDES];
        duel_bot bots[DUEL_SIDES];
        for (int side = 0; side < DUEL_SIDES; side++) {
            kits[side] = fight_draw_kit(fight_draw_role(set, SYMBOL_NONE, &r), &r);
            duel_bot_begin(&bots[side], bot_kind_find("ladder6"), random_next(&r));
        }
        fight_start start;
        fight_start_from_kits(&start, c, c->arenas.items, kits, &r);
        const Pb__Analysis *a =
            analysis_of(replay_of(c, &start, (uint8_t)round, bots_turn, bots, &memory), &memory);
        luck += a->luck_deviations;
        squares += a->luck_deviations * a->luck_deviations;
        for (int side = 0; side < DUEL_SIDES; side++) {
            surplus_damage += a->fighters[side]->luck * a->luck_deviations / a->luck;
            surplus_kills += a->fighters[side]->kill_chances_taken - a->fighters[side]->kills_expected;
            kills_expected += a->fighters[side]->kills_expected;
        }
        region_free(&memory);
    }
    ck_assert_double_lt(fabs(luck), 3.5 * sqrt(DUELS));
    ck_assert_double_lt(fabs(surplus_damage), 3.5 * sqrt(DUELS));
    ck_assert(squares > DUELS * 0.45 && squares < DUELS * 1.9);
    ck_assert(kills_expected > DUELS / 2.0 && fabs(surplus_kills) < 3.5 * sqrt(kills_expected));
}
END_TEST

SUITE("analysis", each_attack_has_its_exact_mean_and_chance_to_kill,
      a_duel_without_attacks_has_no_luck_and_a_changed_replay_no_analysis,
      attacks_with_too_many_outcomes_are_refused, over_many_duels_luck_is_what_dice_give)
