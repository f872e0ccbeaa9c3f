/* Deltas, crowds and brief events, by example. */
#include "protocol/hello.h"
#include "service/message.h"
#include "services/tick/views/looks.h"
#include "tests/unit/tick/view_checks.h"

static viewer *enter_with(rig *r, uint32_t account, tile at, const char *wishes)
{
    viewer *v = rig_open(r, GATEWAY, "PLAYER", account, wishes);
    rig_tick(r, 1);
    ck_assert_refusal(game_teleport(core_game(r->core), v->self->id, at), ACCEPTED);
    rig_tick(r, 2);
    return v;
}

START_TEST(a_step_into_another_zone_changes_only_the_place)
{
    rig *r = rig_new(NULL);
    viewer *v = enter_with(r, 1, FIELD(3, 3), ", 'deltas': true");
    viewer *walker = rig_enter(r, 2, FIELD(6, 0));
    rig_tick(r, 1);
    ck_assert(v->update->n_entities == 0 && !v->update->self && !v->update->self_change);
    rig_do(r, walker, "'setRun': {'on': false}");
    rig_do(r, walker, "'move': {'x': %d, 'z': %d}", FIELD(12, 0).x, FIELD(12, 0).z);
    rig_tick(r, 1);

    ck_assert(v->update->n_removed == 0 && v->update->n_entities == 1);
    Pb__Entity expected = PB__ENTITY__INIT;
    expected.id = walker->self->id;
    expected.x = FIELD(8, 0).x;
    ck_assert_int_eq(v->update->entities[0]->x, expected.x);
    ck_assert_uint_eq(pb__entity__get_packed_size(v->update->entities[0]),
                      pb__entity__get_packed_size(&expected));
    rig_free(r);
}
END_TEST

/* What a client with deltas is told when an idle player with that id takes the emote with that number. */
static const Pb__Update *news_of_emote(rig *r, entity_id id, uint32_t number)
{
    player copy = *rig_player(r, 1);
    copy.body.id = id;
    looks all = {0};
    buffer bytes = {0};
    looks_make_room(&all, id);
    const uint32_t numbers[] = {PB__EMOTE__EMOTE_IDLE, number};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        copy.body.emote = (uint8_t)(numbers[i] - 1);
        looks_begin_round(&all, true);
        look_update(&all, copy.game, &copy.body, &bytes);
    }
    buffer_clear(&bytes);
    look_write_news(&all, id, true, &bytes);
    const Pb__Update *news =
        message_unpack(&pb__update__descriptor, bytes.data, bytes.size, &r->memory, NULL);
    buffer_free(&bytes);
    looks_free(&all);
    return news;
}

START_TEST(an_id_or_an_emote_too_large_for_one_number_is_an_ordinary_change)
{
    const entity_id too_large = 1U << 28, largest_generation = too_large - (1U << ENTITY_SLOT_BITS);
    rig *r = rig_new(NULL);
    rig_enter(r, 1, FIELD(0, 0));
    const Pb__Update *news = news_of_emote(r, largest_generation + 5, 15);
    ck_assert(news->n_entities == 0 && news->n_emotes == 1);
    ck_assert_uint_eq(news->emotes[0], 0xfc00005f);

    const uint32_t ids_and_emotes[][2] = {{too_large, PB__EMOTE__EMOTE_WALK}, {5, 16}};
    for (size_t i = 0; i < COUNT_OF(ids_and_emotes); i++) {
        news = news_of_emote(r, ids_and_emotes[i][0], ids_and_emotes[i][1]);
        ck_assert(news->n_entities == 1 && news->n_emotes == 0);
        ck_assert_uint_eq(news->entities[0]->id, ids_and_emotes[i][0]);
        ck_assert_uint_eq(news->entities[0]->emote, ids_and_emotes[i][1]);
    }
    rig_free(r);
}
END_TEST

START_TEST(a_list_that_empties_is_cleared)
{
    rig *r = rig_new(NULL);
    viewer *v = enter_with(r, 1, FIELD(0, 0), ", 'deltas': true");
    rig_do(r, v, "'equip': {'item': 'bronze_sword'}");
    ck_assert(v->update->self_change->n_equipment == 1 && v->update->entities[0]->n_gear == 1);
    ck_assert_str_eq(rig_do(r, v, "'unequip': {'slot': 'WORN_SLOT_WEAPON'}"), "");
    ck_assert(v->update->self_change->n_cleared == 1 && v->update->self_change->n_skills == 0);
    ck_assert(v->self->n_equipment == 0 && viewer_entity(v, v->self->id)->n_gear == 0);
    rig_free(r);
}
END_TEST

START_TEST(a_crowd_has_250_players_of_one_zone_and_hears_them_all)
{
    enum {
        PLAYERS = CROWD_MAX + 6
    };
    rig *r = rig_new(NULL);
    viewer *v[PLAYERS];
    for (uint32_t i = 0; i < PLAYERS; i++)
        v[i] = rig_open(r, GATEWAY, "PLAYER", i + 1, i ? "" : ", 'deltas': true, 'crowd': 250");
    v[0]->crowd = CROWD_MAX;
    rig_tick(r, 3);
    for (int32_t i = 0; i < PLAYERS; i++)
        game_teleport(core_game(r->core), v[i]->self->id, FIELD(i % 8, i / 8 % 8));
    rig_tick(r, 1);
    for (uint32_t i = 0; i < PLAYERS; i++)
        rig_command(r, v[i], "'chat': {'text': 'here'}");
    rig_tick(r, 1);

    assert_view_is_true(r, v[0], true);
    ck_assert_uint_eq(v[0]->entities.count, CROWD_MAX);
    ck_assert_uint_eq(viewer_count_events(v[0], PB__EVENT__KIND_CHAT), CROWD_MAX);
    ck_assert_uint_eq(v[0]->update->n_entities + v[0]->update->n_removed, 0);
    ck_assert_uint_le(v[1]->entities.count, 16 + 1);
    rig_free(r);
}
END_TEST

START_TEST(a_small_crowd_hides_nothing_that_concerns_the_player)
{
    rig *r = rig_new(NULL);
    viewer *v = enter_with(r, 1, WILDS(0, 2), ", 'crowd': 2");
    viewer *near = rig_enter(r, 2, WILDS(0, 3));
    viewer *archer = rig_enter(r, 3, WILDS(4, 2));
    viewer *far = rig_enter(r, 4, WILDS(3, 4));
    ck_assert(v->entities.count == 2 && viewer_entity(v, near->self->id));
    rig_do(r, v, "'setAutoRetaliate': {'on': false}");
    rig_do(r, archer, "'equip': {'item': 'shortbow'}");
    rig_do(r, archer, "'equip': {'item': 'bronze_arrow'}");
    rig_command(r, far, "'chat': {'text': 'unheard'}");
    ck_assert_str_eq(rig_do(r, archer, "'attack': {'target': %u}", v->self->id), "");

    ck_assert(v->entities.count == 3 && viewer_entity(v, archer->self->id));
    ck_assert_uint_eq(viewer_count_events(v, PB__EVENT__KIND_ATTACK), 1);
    ck_assert_uint_eq(viewer_count_events(near, PB__EVENT__KIND_ATTACK), 1);
    ck_assert_uint_eq(viewer_count_events(archer, PB__EVENT__KIND_ATTACK), 1);
    ck_assert(!viewer_was_sent(v, "unheard") && viewer_was_sent(near, "unheard"));
    rig_free(r);
}
END_TEST

START_TEST(brief_events_are_chat_and_those_that_name_the_player)
{
    const char *const wishes[] = {", 'briefEvents': true",
                                  ", 'briefEvents': true, 'deltas': true, 'crowd': 9"};
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        rig *r = rig_new(NULL);
        viewer *plain = rig_enter(r, 1, WILDS(0, 2));
        viewer *victim = enter_with(r, 2, WILDS(1, 2), wishes[i]);
        viewer *bystander = enter_with(r, 3, WILDS(3, 2), wishes[i]);
        vector_clear(&bystander->events);
        rig_command(r, plain, "'attack': {'target': %u}", victim->self->id);
        rig_command(r, plain, "'chat': {'text': 'en garde'}");
        rig_tick(r, 8);

        const Pb__Event__KindCase kinds[] = {PB__EVENT__KIND_ATTACK, PB__EVENT__KIND_ENTITY_DAMAGED,
                                             PB__EVENT__KIND_CHAT};
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            ck_assert_uint_gt(viewer_count_events(plain, kinds[k]), 0);
            ck_assert_uint_eq(viewer_count_events(victim, kinds[k]), viewer_count_events(plain, kinds[k]));
        }
        ck_assert(bystander->events.count == 1 && viewer_count_events(bystander, PB__EVENT__KIND_CHAT) == 1);
        assert_view_is_true(r, bystander, false);
        rig_free(r);
    }
}
END_TEST

SUITE("forms", brief_events_are_chat_and_those_that_name_the_player,
      a_step_into_another_zone_changes_only_the_place, a_list_that_empties_is_cleared,
      an_id_or_an_emote_too_large_for_one_number_is_an_ordinary_change,
      a_crowd_has_250_players_of_one_zone_and_hears_them_all,
      a_small_crowd_hides_nothing_that_concerns_the_player)
