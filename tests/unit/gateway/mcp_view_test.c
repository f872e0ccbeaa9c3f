#include "services/gateway/mcp/view.h"
#include "tests/unit/support/suite.h"

START_TEST(a_model_is_shown_the_12_nearest_entities_and_the_12_latest_events)
{
    Pb__Entity entities[13], *entity_list[13];
    Pb__Event events[13], *event_list[13];
    Pb__ChatSaid chat = PB__CHAT_SAID__INIT;
    Pb__Self self = PB__SELF__INIT;
    self.id = 100;
    for (uint32_t i = 0; i < 13; i++) {
        pb__entity__init(entity_list[i] = &entities[i]);
        entities[i].id = i + 1;
        entities[i].x = 13 - (int32_t)i;
        pb__event__init(event_list[i] = &events[i]);
        events[i].tick = i + 1;
        events[i].kind_case = PB__EVENT__KIND_CHAT;
        events[i].chat = &chat;
    }
    Pb__Update update = PB__UPDATE__INIT;
    update.self = &self;
    update.entities = entity_list;
    update.events = event_list;
    for (size_t over = 0; over <= 1; over++) {
        update.n_entities = update.n_events = 12 + over;
        json_t *view = mcp_view(&update), *nearby = json_object_get(view, "nearby"), *latest = json_array();
        mcp_view_add_events(latest, &update);
        ck_assert(json_array_size(nearby) == 12 && json_array_size(latest) == 12);
        ck_assert_int_eq(json_integer_value(json_object_get(json_array_get(nearby, 11), "id")), 1 + over);
        ck_assert_int_eq(json_integer_value(json_object_get(json_array_get(latest, 0), "tick")), 1 + over);
        json_decref(view);
        json_decref(latest);
    }
}
END_TEST

SUITE("mcp_view", a_model_is_shown_the_12_nearest_entities_and_the_12_latest_events)
