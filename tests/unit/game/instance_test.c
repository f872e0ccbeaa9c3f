/* A game that holds one fight. */
#include "tests/unit/game/cast.h"

typedef struct {
    game *game;
    entity_id ids[2];
} pit;

static void enter_both(pit *p, int32_t hp)
{
    const content *c = scene_content();
    for (int32_t side = 0; side < 2; side++) {
        character ch = character_new(c);
        character_set_level(&ch, c, SKILL_ATTACK, 20);
        character_set_level(&ch, c, SKILL_STRENGTH, 20);
        ch.hp = hp;
        ch.position = HAVEN(side, 0);
        ch.inventory[0] = (item_amount){scene_symbol("shrimp"), 1};
        ch.inventory[1] = (item_amount){scene_symbol("bronze_kiteshield"), 1};
        game_enter(p->game, &(player_arrival){.name = "ada", .character = &ch, .id = p->ids[side]});
    }
}

static pit pit_new(entity_id first, entity_id second, uint32_t tick)
{
    game_options options = {
        .content = scene_content(), .tick = tick, .fight = true, .arena = {1020, 1066, 1040, 1078}};
    return (pit){game_new(&options), {first, second}};
}

/* Sums up when each hit landed, on whom and how hard. Gives 1 << side for each who died. */
static uint32_t fight_out(pit *p, uint64_t *digest)
{
    uint32_t first_tick = game_tick(p->game);
    command orders[] = {{.kind = COMMAND_ATTACK, .player = p->ids[0], .target = p->ids[1]},
                        {.kind = COMMAND_ATTACK, .player = p->ids[1], .target = p->ids[0]}};
    uint32_t dead = 0;
    while (!dead) {
        const game_output *out = game_step(p->game, orders, 2);
        vector_each (e, &out->events) {
            uint32_t side = e->subject == p->ids[1];
            if (e->kind == EVENT_ENTITY_DAMAGED)
                *digest = *digest * 1000003 + (out->tick - first_tick) * 1000ULL + side * 500ULL +
                          (uint64_t)e->damaged.damage;
            dead |= (uint32_t)(e->kind == EVENT_ENTITY_DEATH) << side;
        }
    }
    return dead;
}

START_TEST(ticks_ids_and_earlier_fights_change_nothing)
{
    pit pits[] = {pit_new(1, 2, 0), pit_new(4000000000, 77, 3000000001)};
    uint64_t digests[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        pit *p = &pits[i % 2];
        if (i == 2)
            game_reset(p->game, (uint8_t[RANDOM_KEY_BYTES]){0}, 5);
        enter_both(p, 10);
        fight_out(p, &digests[i]);
    }
    ck_assert(digests[0] == digests[1] && digests[0] == digests[2]);
    game_free(pits[0].game);
    game_free(pits[1].game);
}
END_TEST

START_TEST(both_can_die_in_one_tick_and_lose_nothing)
{
    pit p = pit_new(1, 2, 0);
    uint32_t outcomes[4] = {0};
    for (uint8_t seed = 0; seed < 250; seed++) {
        uint64_t digest = 0;
        game_reset(p.game, (uint8_t[RANDOM_KEY_BYTES]){seed}, 0);
        enter_both(&p, 1);
        outcomes[fight_out(&p, &digest)]++;
        const player *first = game_player(p.game, 1);
        ck_assert(!first->locked && scene_carried(first, "shrimp") == 1);
    }
    ck_assert(outcomes[1] > 50 && outcomes[2] > 50 && outcomes[3] > 50);
    game_free(p.game);
}
END_TEST

START_TEST(a_fights_bans_refuse_commands)
{
    pit p = pit_new(1, 2, 0);
    enter_both(&p, 10);
    command orders[] = {
        {.kind = COMMAND_ATTACK, .target = 2},
        {.kind = COMMAND_MOVE, .to = HAVEN(3, 3)},
        {.kind = COMMAND_EAT, .item = scene_symbol("shrimp")},
        {.kind = COMMAND_EQUIP, .item = scene_symbol("bronze_kiteshield")},
        {.kind = COMMAND_SET_PRAYER, .prayer = scene_symbol("thick_skin"), .on = true},
        {.kind = COMMAND_SET_AUTOCAST, .spell = scene_symbol("wind_strike")},
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        orders[i].player = 1;
        p.game->bans = (duel_terms){0};
        ck_assert_refusal(game_check(p.game, &orders[i]), ACCEPTED);
        p.game->bans = (duel_terms){{true, true, true}, true, true, true, true, 1U << SLOT_SHIELD};
        ck_assert_refusal(game_check(p.game, &orders[i]), REFUSAL_DUEL_RULE);
    }
    command drop = {.kind = COMMAND_DROP, .player = 1, .item = scene_symbol("shrimp")};
    ck_assert_refusal(game_command(p.game, &drop), REFUSAL_IN_DUEL);
    game_free(p.game);
}
END_TEST

SUITE("instances", ticks_ids_and_earlier_fights_change_nothing, both_can_die_in_one_tick_and_lose_nothing,
      a_fights_bans_refuse_commands)
