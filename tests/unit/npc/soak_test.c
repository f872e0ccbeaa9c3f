/* Random play in the shipped world, with what must hold after every tick. */
#include "grid/step.h"
#include "tests/unit/npc/wilds.h"
#include "tests/unit/support/suite.h"

enum {
    PLAYERS = 40,
    TICKS = 400
};

static const rect COUNTRY = {-60, -30, 70, 110};

static tile random_tile(random_stream *random, rect area)
{
    int32_t x = random_between(random, area.min_x, area.max_x);
    return (tile){x, random_between(random, area.min_z, area.max_z)};
}

static void act(scene *s, random_stream *random, player *p)
{
    tile near = random_tile(random, rect_grown(entity_body(&p->body), 12));
    const entity *mob = game_zone_first(s->game, zone_of(near), KIND_NPC);
    const entity *object = game_zone_first(s->game, zone_of(near), KIND_OBJECT);
    uint32_t choice = random_below(random, 60);
    if (choice < 4)
        scene_try(s, p, COMMAND_MOVE, .to = near);
    else if (choice < 12 && mob)
        scene_try(s, p, COMMAND_ATTACK, .target = mob->id);
    else if (choice == 12)
        game_teleport(s->game, p->body.id, random_tile(random, COUNTRY));
    else if (choice == 13)
        game_place_object(s->game, scene_symbol("fountain"), near, NULL);
    else if (choice == 14 && object)
        game_remove_object(s->game, object->id);
}

/* NULL if all is well. */
static const char *fault_of(const scene *s, const entity_change *change)
{
    const entity *e = change->entity;
    if (e->kind != KIND_NPC || !e->present || e->dead)
        return NULL;
    npc_view view = npc_view_of(e);
    rect body = entity_body(e);
    rect_each (t, body)
        if (!(grid_flags(s->game->grid, t) & FLAG_OCCUPIED_NPC))
            return "does not occupy its tiles";
    if (tile_distance(e->at, view.home) > view.leash_range + BODY_SIZE_MAX)
        return "is far beyond its leash";
    if (!change->was_present || tile_equals(e->at, change->was_at) || tile_equals(e->at, view.home))
        return NULL;
    direction back = direction_of(change->was_at.x - e->at.x, change->was_at.z - e->at.z);
    if (tile_distance(e->at, change->was_at) > 1 ||
        !step_is_legal_for_body(s->game->grid, rect_step(body, back), direction_opposite(back)))
        return "took an illegal step";
    bool entered_safety =
        e->area == AREA_SAFE && content_area_kind_at(s->content, change->was_at) != AREA_SAFE;
    return entered_safety && e->target != ENTITY_NONE ? "chased someone into a safe area" : NULL;
}

/* Gives a digest of all that happened. */
static uint64_t play(uint64_t seed)
{
    scene *s = scene_seeded(scene_content(), seed);
    random_stream random;
    random_seed(&random, seed);
    player *players[PLAYERS];
    for (size_t i = 0; i < PLAYERS; i++) {
        players[i] = scene_player(s, "roamer", FIELD(0, 0));
        scene_levels(s, players[i], 5 + (int32_t)i * 2);
        if (i % 2)
            wilds_arm_archer(s, players[i]);
        while (game_teleport(s->game, players[i]->body.id, random_tile(&random, COUNTRY)) != ACCEPTED)
            continue;
    }
    for (int tick = 0; tick < TICKS; tick++) {
        for (size_t i = 0; i < PLAYERS; i++)
            act(s, &random, players[i]);
        if (tick % 100 == 50)
            game_set_content(s->game, scene_content());
        scene_advance(s, 1);
        vector_each (change, &s->out->changes)
            if (fault_of(s, change))
                ck_abort_msg("tick %d: %s %s", tick, game_entity_name(s->game, change->entity),
                             fault_of(s, change));
    }
    ck_assert_uint_gt(scene_count(s, EVENT_KILL, ENTITY_NONE), 20);
    scene_assert_ledger(s);
    uint64_t digest = 0;
    vector_each (entry, &s->log)
        digest = digest * 1000003 + entry->event.subject + (uint64_t)entry->event.kind * 31 +
                 (uint64_t)entry->event.at.x * 977 + (uint64_t)entry->event.at.z;
    scene_free(s);
    return digest;
}

START_TEST(npcs_keep_the_rules_under_random_play_and_a_seed_replays_it)
{
    uint64_t first = play(1);
    ck_assert_uint_eq(play(1), first);
    ck_assert_uint_ne(play(2), first);
}
END_TEST

SUITE("npc soak", npcs_keep_the_rules_under_random_play_and_a_seed_replays_it)
