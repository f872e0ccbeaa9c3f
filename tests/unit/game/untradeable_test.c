/* An untradeable item never reaches another player, whether it was always so or a publish has made it so. */
#include "tests/unit/game/cast.h"
#include "tests/unit/support/stage.h"

#define CONTENT(tradeable)                                                           \
    "{items: [{id: heirloom, name: Heirloom, tradeable: " tradeable "}],"            \
    " npcs: [{id: hoarder, extends: dummy, stats: {health: 1}, drops: [heirloom]}]," \
    " rules: {death: {keptItems: 0, graveTicks: 20}}}"
static const char BOUND[] = CONTENT("false");
static const char FREE[] = CONTENT("true");

typedef enum {
    DROPPED,
    LOOT_OF_AN_NPC,
    SPILT_FROM_A_GRAVE,
    LOST_IN_THE_WILDS,
    LOST_TO_A_KILLER,
    WAYS
} way;

/* Gives Ada's heirloom, on the ground for long enough to be anyone's. */
static const entity *lose_heirloom(scene *s, player *ada, player *bob, way how)
{
    tile at = how >= LOST_IN_THE_WILDS ? WILDS(0, 0) : FIELD(0, 0);
    ck_assert_refusal(game_teleport(s->game, bob->body.id, tile_step(at, EAST)), ACCEPTED);
    ck_assert_refusal(game_teleport(s->game, ada->body.id, how == LOOT_OF_AN_NPC ? FIELD(-1, 0) : at),
                      ACCEPTED);
    scene_levels(s, bob, 99);
    if (how != LOOT_OF_AN_NPC)
        scene_give(s, ada, "heirloom", 1);
    if (how == DROPPED)
        do_item(s, ada, COMMAND_DROP, "heirloom", 0);
    else if (how == LOOT_OF_AN_NPC)
        attack(s, ada, scene_npc(s, "hoarder", at));
    else if (how == LOST_TO_A_KILLER)
        attack(s, bob, &ada->body);
    else
        kill_player(s, ada);
    for (int ticks = 0; !scene_find(s, KIND_ITEM, at); ticks++) {
        ck_assert_int_lt(ticks, 200);
        scene_advance(s, 1);
    }
    scene_advance(s, 150);
    return scene_find(s, KIND_ITEM, at);
}

START_TEST(on_the_ground_only_its_owner_can_take_it)
{
    /* What a killer won while it was tradeable is the killer's, so that way has no second form. */
    for (int i = 0; i < 2 * WAYS - 1; i++) {
        bool is_bound_later = i >= WAYS;
        scene *s = scene_new(is_bound_later ? FREE : BOUND);
        player *ada = scene_player(s, "ada", FIELD(5, 5));
        player *bob = scene_player(s, "bob", FIELD(6, 6));
        const entity *heirloom = lose_heirloom(s, ada, bob, i % WAYS);
        command take = {.kind = COMMAND_PICK_UP, .player = bob->body.id, .target = heirloom->id};
        if (is_bound_later) {
            ck_assert_refusal(game_check(s->game, &take), ACCEPTED);
            scene_publish(s, BOUND);
        }
        ck_assert_msg(game_check(s->game, &take) == REFUSAL_NOT_YOURS, "way %d", i);
        ck_assert_refusal(game_teleport(s->game, ada->body.id, heirloom->at), ACCEPTED);
        scene_do(s, ada, COMMAND_PICK_UP, .target = heirloom->id);
        scene_assert_ledger(s);
        ck_assert_int_eq(scene_carried(ada, "heirloom"), 1);
        scene_free(s);
    }
}
END_TEST

static stage *stake_heirloom(void)
{
    stage *t = stage_new(FREE);
    scene_give(t->scene, t->ada, "heirloom", 1);
    duel *d = stage_challenge(t, t->ada, t->bob);
    stage_accept(t, d);
    ck_assert_refusal(stage_stake(t, t->ada, "heirloom", 1), ACCEPTED);
    stage_accept(t, d);
    return t;
}

START_TEST(an_offer_loses_it_and_must_be_accepted_anew)
{
    stage *t = stake_heirloom();
    const match *m = &t->ada->duel.duel->match;
    scene_do(t->scene, t->bob, COMMAND_ACCEPT_DUEL, .revision = m->offer.revision);
    scene_publish(t->scene, BOUND);
    ck_assert_refusal(scene_try(t->scene, t->ada, COMMAND_ACCEPT_DUEL, .revision = m->offer.revision),
                      REFUSAL_STALE_REVISION);
    stage_advance(t, 1);
    ck_assert(m->phase == DUEL_PHASE_STAKES && m->offer.items[0].count == 0 && !m->offer.accepted[1]);
    ck_assert_refusal(stage_stake(t, t->ada, "heirloom", 1), REFUSAL_NOT_TRADEABLE);
    stage_free(t);
}
END_TEST

START_TEST(escrow_gives_it_back_to_the_loser)
{
    stage *t = stake_heirloom();
    stage_accept(t, t->ada->duel.duel);
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    scene_publish(t->scene, BOUND);
    scene_do(t->scene, t->ada, COMMAND_FORFEIT);
    stage_until(t, t->ada, DUEL_PHASE_NONE);
    ck_assert(scene_carried(t->ada, "heirloom") == 1 && scene_carried(t->bob, "heirloom") == 0);
    stage_free(t);
}
END_TEST

SUITE("untradeable", on_the_ground_only_its_owner_can_take_it, an_offer_loses_it_and_must_be_accepted_anew,
      escrow_gives_it_back_to_the_loser)
