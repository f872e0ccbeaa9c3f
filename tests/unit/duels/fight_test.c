/* Fights by themselves: how they end, the house tactics, fairness and the balance of the shipped kits. */
#include "tactics/tactics.h"
#include "tactics/tournament.h"
#include "tests/unit/support/stage.h"

static const char *const KIT_SETS[] = {"novice", "veteran"};

static fight *begin(const char *kit_set, const char *first, const char *second, uint64_t seed)
{
    const content *c = scene_content();
    const kit_set_definition *set = content_kit_set(c, scene_symbol(kit_set));
    const kit_definition *kits[] = {fight_role(set, scene_symbol(first))->kits.items,
                                    fight_role(set, scene_symbol(second))->kits.items};
    fight *f = fight_new(c, c->arenas.items, NULL);
    random_stream r;
    random_seed(&r, seed);
    fight_start start;
    uint8_t key[RANDOM_KEY_BYTES];
    fight_start_from_kits(&start, c, f->arena, kits, &r);
    random_fill(&r, key, sizeof(key));
    fight_begin(f, &start, key);
    return f;
}

static player *fighter(fight *f, int side)
{
    return (player *)f->fighters[side];
}

static void play(fight *f, bool first, bool second)
{
    const tactics_rules *habits = &f->content->rules.tactics;
    tactics_play(f, (const tactics_rules *[]){first ? habits : NULL, second ? habits : NULL});
}

/* The first command of the kind that the tactics give, or one of no kind, which is 0. */
static command decided(const fight_view *view, const duel_plan *plan, command_kind kind)
{
    command commands[TACTICS_COMMANDS_MAX];
    uint32_t count = tactics_decide(view, scene_content(), &scene_content()->rules.tactics, plan, commands);
    for (uint32_t i = 0; i < count; i++)
        if (commands[i].kind == kind)
            return commands[i];
    return (command){0};
}

static fight_view view_of(const char *kit_set, const char *role, const char *opponent)
{
    fight *f = begin(kit_set, role, opponent, 1);
    fight_view view;
    fight_view_of(f, 0, &view);
    fight_free(f);
    view.self.hp = view.self.max_hp = view.opponent.hp = view.opponent.max_hp = 100;
    return view;
}

START_TEST(at_the_limit_the_share_of_hitpoints_decides_and_then_the_damage)
{
    static const struct {
        int32_t hp[2];
        uint32_t damage[2];
        int winner;
    } cases[] = {
        {{6, 10}, {0, 9}, 0}, {{5, 11}, {9, 0}, 1}, {{5, 10}, {3, 4}, 1}, {{5, 10}, {4, 4}, DUEL_NO_WINNER}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fight *f = begin("novice", "melee", "melee", 1);
        while (f->ticks < 474)
            fight_step(f);
        fighter(f, 1)->body.max_hp = 20;
        for (int side = 0; side < DUEL_SIDES; side++) {
            fighter(f, side)->body.hp = cases[i].hp[side];
            fighter(f, side)->damage_dealt = cases[i].damage[side];
        }
        fight_step(f);
        ck_assert_int_eq(f->result.reason, DUEL_REASON_TIME_LIMIT);
        ck_assert_int_eq(f->result.winner, cases[i].winner);
        fight_free(f);
    }
}
END_TEST

START_TEST(a_fighter_has_so_many_commands_a_tick)
{
    fight *f = begin("novice", "melee", "melee", 1);
    command chat = {.kind = COMMAND_CHAT, .text = "hello"};
    command stop = {.kind = COMMAND_STOP};
    ck_assert_refusal(fight_command(f, 0, &chat), ACCEPTED);
    ck_assert_refusal(fight_command(f, 0, &chat), REFUSAL_TURN_FULL);
    for (int i = 1; i < FIGHT_COMMANDS_PER_TICK; i++)
        ck_assert_refusal(fight_command(f, 0, &stop), ACCEPTED);
    ck_assert_refusal(fight_command(f, 0, &stop), REFUSAL_TURN_FULL);
    ck_assert_refusal(fight_command(f, 1, &stop), ACCEPTED);
    fight_step(f);
    ck_assert_refusal(fight_command(f, 0, &chat), ACCEPTED);
    fight_free(f);
}
END_TEST

START_TEST(a_fight_that_is_begun_again_goes_as_a_new_one_does)
{
    fight *used = begin("veteran", "mage", "ranged", 1);
    for (int tick = 0; tick < 21; tick++) {
        play(used, true, true);
        fight_step(used);
    }
    fight *fresh = begin("veteran", "ranged", "melee", 2);
    fight_begin(used, &fresh->start, fresh->key);
    while (!fight_is_over(fresh)) {
        play(used, true, true);
        play(fresh, true, true);
        ck_assert_uint_eq(fight_step(used)->events.count, fight_step(fresh)->events.count);
        fight_view views[2];
        fight_view_of(used, 0, &views[0]);
        fight_view_of(fresh, 0, &views[1]);
        ck_assert_mem_eq(&views[0], &views[1], sizeof(views[0]));
    }
    fight_free(used);
    fight_free(fresh);
}
END_TEST

START_TEST(the_phase_and_the_melee_style_go_by_priority)
{
    static const struct {
        int32_t hp, opponent_hp, ticks;
        tactics_phase phase;
        combat_style style;
    } cases[] = {{29, 24, 0, TACTICS_DESPERATE, STYLE_DEFENSIVE},
                 {30, 24, 0, TACTICS_FINISHING, STYLE_AGGRESSIVE},
                 {30, 25, 4, TACTICS_OPENING, STYLE_AGGRESSIVE},
                 {30, 25, 5, TACTICS_TRADING, STYLE_CONTROLLED}};
    fight_view view = view_of("novice", "melee", "melee");
    view.self.gear[SLOT_WEAPON] = scene_symbol("bronze_longsword");
    view.style = STYLE_ACCURATE;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        view.self.hp = cases[i].hp;
        view.opponent.hp = cases[i].opponent_hp;
        view.fight_ticks = cases[i].ticks;
        ck_assert_int_eq(tactics_phase_of(&view, &scene_content()->rules.tactics), cases[i].phase);
        ck_assert_int_eq(decided(&view, NULL, COMMAND_SET_STYLE).style, cases[i].style);
    }
}
END_TEST

START_TEST(it_eats_below_the_threshold_of_its_phase_and_plan)
{
    static const struct {
        int32_t hp, opponent_hp, plan_pct;
        bool eats;
    } cases[] = {{40, 100, 0, false}, {39, 100, 0, true},   {30, 10, 0, false},  {29, 10, 0, true},
                 {64, 100, 99, true}, {65, 100, 99, false}, {30, 100, 1, false}, {29, 100, 1, true},
                 {54, 10, 65, true},  {55, 10, 65, false}};
    fight_view view = view_of("novice", "melee", "melee");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        view.self.hp = cases[i].hp;
        view.opponent.hp = cases[i].opponent_hp;
        command eat = decided(&view, &(duel_plan){.eat_below_pct = cases[i].plan_pct}, COMMAND_EAT);
        ck_assert_msg((eat.kind == COMMAND_EAT) == cases[i].eats, "case %zu", i);
    }
}
END_TEST

START_TEST(attack_is_sent_when_combat_has_dropped_and_as_a_keep_alive)
{
    fight_view view = view_of("novice", "melee", "melee");
    for (view.fight_ticks = 1; view.fight_ticks <= 10; view.fight_ticks++) {
        view.self.attacking = false;
        ck_assert_uint_eq(decided(&view, NULL, COMMAND_ATTACK).target, view.opponent.id);
        view.self.attacking = true;
        ck_assert((decided(&view, NULL, COMMAND_ATTACK).kind == COMMAND_ATTACK) ==
                  (view.fight_ticks % 5 == 0));
    }
}
END_TEST

START_TEST(an_archer_gives_ground_between_shots)
{
    fight_view view = view_of("novice", "ranged", "melee");
    view.self.at = rect_centre(view.floor);
    view.opponent.at = (tile){view.self.at.x + 2, view.self.at.z};
    view.distance = 2;
    ck_assert_int_eq(decided(&view, NULL, COMMAND_MOVE).kind, 0);
    view.ticks_until_attack = 2;
    ck_assert_int_eq(tile_distance(decided(&view, NULL, COMMAND_MOVE).to, view.opponent.at), 4);
    ck_assert_int_eq(decided(&view, &(duel_plan){.approach = APPROACH_AGGRESSIVE}, COMMAND_MOVE).kind, 0);
    ck_assert_int_eq(decided(&view, NULL, COMMAND_SET_STYLE).kind, 0);
    ck_assert_int_eq(
        decided(&view, &(duel_plan){.has_style = true, .style = STYLE_LONGRANGE}, COMMAND_SET_STYLE).style,
        STYLE_LONGRANGE);
}
END_TEST

START_TEST(it_prays_as_the_plan_says_or_else_for_its_role)
{
    fight_view view = view_of("veteran", "ranged", "melee");
    const content *c = scene_content();
    symbol hawk_eye = scene_symbol("hawk_eye");
    symbol thick_skin = scene_symbol("thick_skin");
    ck_assert_uint_eq(decided(&view, NULL, COMMAND_SET_PRAYER).prayer, hawk_eye);
    ck_assert_uint_eq(
        decided(&view, &(duel_plan){.has_prayer = true, .prayer = thick_skin}, COMMAND_SET_PRAYER).prayer,
        thick_skin);
    view.self.prayers = 1U << content_prayer(c, hawk_eye)->index;
    command off = decided(&view, &(duel_plan){.has_prayer = true}, COMMAND_SET_PRAYER);
    ck_assert(off.prayer == hawk_eye && !off.on);
}
END_TEST

START_TEST(it_swaps_to_the_heavy_weapon_for_the_last_blow)
{
    fight_view view = view_of("veteran", "melee", "melee");
    view.fight_ticks = 20;
    view.distance = 1;
    ck_assert_int_eq(decided(&view, NULL, COMMAND_EQUIP).kind, 0);
    view.opponent.hp = 10;
    ck_assert_uint_eq(decided(&view, NULL, COMMAND_EQUIP).item, scene_symbol("rune_2h_sword"));
}
END_TEST

static void carry_at_random(fighter_start *start, const content *c, random_stream *r)
{
    *start = (fighter_start){.id = start->id, .name = "someone", .running = random_below(r, 2)};
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        start->levels[which] = random_between(r, 5, 60);
    for (uint32_t slot = 0, count = random_below(r, INVENTORY_SLOTS_MAX + 1); slot < count; slot++) {
        const item_definition *item = &c->items.items[random_below(r, c->items.count)];
        start->inventory[slot] = (item_amount){item->id, item->stackable ? random_between(r, 1, 9) : 1};
    }
    if (random_below(r, 2)) {
        start->inventory[0] = (item_amount){scene_symbol("air_rune"), 9};
        start->inventory[1] = (item_amount){scene_symbol("mind_rune"), 9};
    }
    if (random_below(r, 2)) {
        start->equipment[SLOT_WEAPON] = (item_amount){scene_symbol("longbow"), 1};
        start->equipment[SLOT_ARROWS] = (item_amount){scene_symbol("bronze_arrow"), 5};
    }
}

START_TEST(with_any_gear_the_tactics_ask_only_what_is_allowed_and_fight_on)
{
    fight *f = begin("novice", "melee", "melee", 1);
    const content *c = f->content;
    random_stream r;
    random_seed(&r, 7);
    int kills = 0;
    for (int round = 0; round < 300; round++) {
        fight_start start = f->start;
        start.terms = (duel_terms){{false, !random_below(&r, 4), !random_below(&r, 4)},
                                   !random_below(&r, 4),
                                   !random_below(&r, 4),
                                   !random_below(&r, 4),
                                   false,
                                   0};
        carry_at_random(&start.fighters[0], c, &r);
        carry_at_random(&start.fighters[1], c, &r);
        fight_start_place(&start, f->arena, &r);
        fight_begin(f, &start, r.batch);
        duel_plan plan = {.approach = random_below(&r, APPROACH_COUNT)};
        for (; !fight_is_over(f); fight_step(f))
            for (int side = 0; side < DUEL_SIDES; side++) {
                fight_view view;
                command commands[TACTICS_COMMANDS_MAX];
                fight_view_of(f, side, &view);
                uint32_t count = tactics_decide(&view, c, &c->rules.tactics, &plan, commands);
                for (uint32_t i = 0; i < count; i++) {
                    refusal why = fight_command(f, side, &commands[i]);
                    if (why)
                        ck_abort_msg("round %d, tick %u: %s: %s", round, f->ticks,
                                     command_name(commands[i].kind), refusal_code(why));
                }
            }
        kills += f->result.reason != DUEL_REASON_TIME_LIMIT;
    }
    ck_assert_int_gt(kills, 280);
    fight_free(f);
}
END_TEST

/* To the corner that is farthest from the opponent, or round the fence. */
static void run_away(fight *f, bool circles)
{
    rect floor = f->arena->floor;
    tile corners[] = {{floor.min_x, floor.min_z},
                      {floor.min_x, floor.max_z},
                      {floor.max_x, floor.max_z},
                      {floor.max_x, floor.min_z}};
    tile hunter = f->fighters[0]->body.at;
    tile to = corners[f->ticks / 10 % 4];
    for (size_t i = 0; !circles && i < COUNT_OF(corners); i++)
        if (tile_distance(corners[i], hunter) > tile_distance(to, hunter))
            to = corners[i];
    fight_command(f, 1, &(command){.kind = COMMAND_SET_AUTO_RETALIATE, .on = false});
    fight_command(f, 1, &(command){.kind = COMMAND_MOVE, .to = to});
    const player *runner = f->fighters[1];
    if (runner->body.hp * 2 < runner->body.max_hp)
        for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++)
            fight_command(f, 1,
                          &(command){.kind = COMMAND_EAT, .item = runner->character.inventory[slot].item});
}

START_TEST(a_fighter_that_only_runs_away_loses)
{
    static const char *const roles[] = {"melee", "ranged", "mage"};
    for (uint64_t round = 0; round < 72; round++) {
        fight *f = begin(KIT_SETS[round % 2], roles[round / 2 % 3], roles[round / 6 % 3], round);
        for (; !fight_is_over(f); fight_step(f)) {
            play(f, true, false);
            run_away(f, round / 18 % 2);
        }
        ck_assert_int_eq(f->result.winner, 0);
        fight_free(f);
    }
}
END_TEST

static void assert_win_rate(score s, const role_definition *role)
{
    uint64_t pct = s.wins * 100 / (s.wins + s.losses + s.draws);
    ck_assert_msg(pct >= 35 && pct < 60, "%s wins %d%%", symbols_name(scene_content()->symbols, role->id),
                  (int)pct);
}

START_TEST(the_shipped_kits_are_close_and_end_in_kills)
{
    const content *c = scene_content();
    for (size_t i = 0; i < COUNT_OF(KIT_SETS); i++) {
        const kit_set_definition *set = content_kit_set(c, scene_symbol(KIT_SETS[i]));
        tournament t = {.content = c, .kit_set = set, .seed = 1};
        while (t.duels < 4000)
            tournament_play(&t);
        vector_each (role, &set->roles) {
            vector_each (against, &set->roles)
                assert_win_rate(tournament_score(&t, role, NULL, against), role);
            vector_each (kit, &role->kits)
                assert_win_rate(tournament_score(&t, role, kit, NULL), role);
        }
        ck_assert_uint_gt(t.endings[DUEL_REASON_KILL] * 100, t.duels * 90);
        ck_assert(t.ticks > t.duels * 80 && t.ticks < t.duels * 130);
        tournament_free(&t);
    }
}
END_TEST

START_TEST(neither_side_of_a_mirror_match_has_an_edge)
{
    const content *c = scene_content();
    const kit_set_definition *set = content_kit_set(c, scene_symbol("veteran"));
    vector_each (role, &set->roles) {
        tournament t = {.content = c, .kit_set = set, .roles = {role->id, role->id}, .seed = 1};
        while (t.duels < 1500)
            tournament_play(&t);
        /* Within three standard deviations. */
        int64_t lead = (int64_t)t.first_side.wins - (int64_t)t.first_side.losses;
        ck_assert_int_lt(lead * lead, 9 * (int64_t)t.duels);
        tournament_free(&t);
    }
}
END_TEST

SUITE("fight", at_the_limit_the_share_of_hitpoints_decides_and_then_the_damage,
      a_fighter_has_so_many_commands_a_tick, a_fight_that_is_begun_again_goes_as_a_new_one_does,
      the_phase_and_the_melee_style_go_by_priority, it_eats_below_the_threshold_of_its_phase_and_plan,
      attack_is_sent_when_combat_has_dropped_and_as_a_keep_alive, an_archer_gives_ground_between_shots,
      it_prays_as_the_plan_says_or_else_for_its_role, it_swaps_to_the_heavy_weapon_for_the_last_blow,
      with_any_gear_the_tactics_ask_only_what_is_allowed_and_fight_on, a_fighter_that_only_runs_away_loses,
      the_shipped_kits_are_close_and_end_in_kills, neither_side_of_a_mirror_match_has_an_edge)
