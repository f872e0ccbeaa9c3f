/* A fight by itself, with no world. */
#include "tests/unit/game/cast.h"

static fight *fight_between(entity_id first, entity_id second, fight_start *start)
{
    const content *c = scene_content();
    const entity_id ids[] = {first, second};
    *start = (fight_start){.engine = FIGHT_ENGINE_VERSION};
    for (int side = 0; side < DUEL_SIDES; side++)
        start->fighters[side] = (fighter_start){
            .id = ids[side],
            .name = "ada",
            .at = c->arenas.items->close_starts[side],
            .levels = {20, 20, 1, 10, 1, 1, 1},
            .inventory = {{scene_symbol("shrimp"), 1}, {scene_symbol("bronze_kiteshield"), 1}}};
    return fight_new(c, c->arenas.items, NULL);
}

/* Sums up when each hit landed, on whom and how hard. Gives 1 << side for each who died. */
static uint32_t fight_out(fight *f, const fight_start *start, uint8_t seed, uint64_t *digest)
{
    fight_begin(f, start, (uint8_t[RANDOM_KEY_BYTES]){seed});
    for (int side = 0; side < DUEL_SIDES; side++)
        fight_command(f, side, &(command){.kind = COMMAND_ATTACK, .target = start->fighters[!side].id});
    while (!fight_is_over(f)) {
        const game_output *out = fight_step(f);
        vector_each (e, &out->events)
            if (e->kind == EVENT_ENTITY_DAMAGED)
                *digest = *digest * 1000003 + out->tick * 1000ULL +
                          (e->subject == start->fighters[1].id) * 500ULL + (uint64_t)e->damaged.damage;
    }
    return f->fighters[0]->body.dead | f->fighters[1]->body.dead << 1;
}

START_TEST(ids_and_earlier_fights_change_nothing)
{
    fight_start starts[2];
    fight *fights[] = {fight_between(1, 2, &starts[0]), fight_between(4000000000, 77, &starts[1])};
    uint64_t digests[3] = {0};
    for (size_t i = 0; i < 3; i++)
        fight_out(fights[i % 2], &starts[i % 2], 0, &digests[i]);
    ck_assert(digests[0] && digests[0] == digests[1] && digests[0] == digests[2]);
    fight_free(fights[0]);
    fight_free(fights[1]);
}
END_TEST

START_TEST(both_can_die_in_one_tick_and_lose_nothing)
{
    fight_start start;
    fight *f = fight_between(1, 2, &start);
    start.fighters[0].levels[SKILL_CONSTITUTION] = start.fighters[1].levels[SKILL_CONSTITUTION] = 1;
    uint32_t outcomes[4] = {0};
    for (uint8_t seed = 0; seed < 250; seed++) {
        outcomes[fight_out(f, &start, seed, &(uint64_t){0})]++;
        ck_assert(!f->fighters[0]->locked && scene_carried(f->fighters[0], "shrimp") == 1);
    }
    ck_assert(outcomes[1] > 50 && outcomes[2] > 50 && outcomes[3] > 50);
    fight_free(f);
}
END_TEST

START_TEST(a_fights_bans_refuse_commands)
{
    fight_start start;
    fight *f = fight_between(1, 2, &start);
    command orders[] = {
        {.kind = COMMAND_ATTACK, .target = 2},
        {.kind = COMMAND_MOVE, .to = rect_centre(f->arena->floor)},
        {.kind = COMMAND_EAT, .item = scene_symbol("shrimp")},
        {.kind = COMMAND_EQUIP, .item = scene_symbol("bronze_kiteshield")},
        {.kind = COMMAND_SET_PRAYER, .prayer = scene_symbol("thick_skin"), .on = true},
        {.kind = COMMAND_SET_AUTOCAST, .spell = scene_symbol("wind_strike")},
        {.kind = COMMAND_FORFEIT},
    };
    for (int banned = 0; banned <= 1; banned++) {
        fight_begin(f, &start, f->key);
        for (size_t i = 0; i < COUNT_OF(orders); i++)
            ck_assert_refusal(fight_check(f, 0, &orders[i]), banned ? REFUSAL_DUEL_RULE : ACCEPTED);
        start.terms = (duel_terms){{true, true, true}, true, true, true, true, 1U << SLOT_SHIELD};
    }
    command drop = {.kind = COMMAND_DROP, .item = scene_symbol("shrimp")};
    ck_assert_refusal(fight_command(f, 0, &drop), REFUSAL_IN_DUEL);
    fight_free(f);
}
END_TEST

SUITE("instances", ids_and_earlier_fights_change_nothing, both_can_die_in_one_tick_and_lose_nothing,
      a_fights_bans_refuse_commands)
