/* Banks, stores, dialogue and chat. */
#include "base/buffer.h"
#include "tests/unit/game/cast.h"

typedef struct {
    scene *s;
    player *ada;
    const entity *host;
} visit;

static visit visit_new(const char *overlay, const char *mob, interact_option option)
{
    scene *s = scene_new(overlay);
    visit v = {s, scene_player(s, "ada", WILDS(0, 0)), scene_npc(s, mob, WILDS(1, 0))};
    scene_do(s, v.ada, COMMAND_INTERACT, .target = v.host->id, .option = option);
    return v;
}

static void assert_closed(visit v, const char *reason, uint32_t within_ticks)
{
    const event *e = &scene_until(v.s, EVENT_SESSION_CLOSED, v.ada->body.id, within_ticks)->event;
    ck_assert_str_eq(close_reason_names[e->closed], reason);
    ck_assert(e->recipient == v.ada->body.id && e->other == v.host->id);
    scene_free(v.s);
}

START_TEST(each_kind_of_session_closes_for_each_reason)
{
    for (interact_option option = OPTION_TALK; option < OPTION_COUNT; option++) {
        const char *mob = option == OPTION_BANK ? "bank_clerk" : "shopkeeper";
        visit v = visit_new(NULL, mob, option);
        scene_do(v.s, v.ada, COMMAND_CLOSE_SESSION);
        ck_assert_refusal(scene_try(v.s, v.ada, COMMAND_CLOSE_SESSION), REFUSAL_NO_SESSION);
        assert_closed(v, "user_action", 1);

        v = visit_new(NULL, mob, option);
        scene_do(v.s, v.ada, COMMAND_MOVE, .to = WILDS(-5, 0));
        scene_advance(v.s, 1);
        ck_assert_int_ne(v.ada->window.kind, WINDOW_NONE);
        assert_closed(v, "distance", 1);

        v = visit_new(NULL, mob, option);
        game_disconnect(v.s->game, v.ada->body.id);
        assert_closed(v, "disconnect", 1);

        v = visit_new(NULL, mob, option);
        scene_do(v.s, v.ada, COMMAND_INTERACT, .target = scene_object(v.s, "bank", WILDS(0, 1))->id);
        assert_closed(v, "new_session", 1);

        v = visit_new(NULL, mob, option);
        entity_vanish(v.s->game, (entity *)v.host);
        assert_closed(v, "target_gone", 1);

        v = visit_new(NULL, mob, option);
        attack(v.s, scene_player(v.s, "bob", WILDS(-1, 0)), &v.ada->body);
        assert_closed(v, "combat", 1);
    }
}
END_TEST

START_TEST(even_a_miss_closes_the_bank)
{
    visit v = visit_new("items: [{id: noodle, extends: bronze_sword, bonuses: {attackSlash: -64}}]",
                        "bank_clerk", OPTION_BANK);
    player *bob = scene_player(v.s, "bob", WILDS(-1, 0));
    scene_wear(v.s, bob, "noodle", 1);
    attack(v.s, bob, &v.ada->body);
    ck_assert(!scene_until(v.s, EVENT_ATTACK, bob->body.id, 1)->event.attack.did_hit);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_DEPOSIT, NULL, 0), REFUSAL_NO_BANK);
    scene_free(v.s);
}
END_TEST

START_TEST(a_booth_is_walked_to_and_closes_when_removed)
{
    scene *s = scene_new(NULL);
    visit v = {s, scene_player(s, "ada", FIELD(0, 0)), scene_object(s, "bank", FIELD(6, 0))};
    ck_assert_refusal(scene_try(s, v.ada, COMMAND_INTERACT, .target = v.host->id, .option = OPTION_SHOP),
                      REFUSAL_NO_SUCH_OPTION);
    ck_assert_refusal(scene_try(s, v.ada, COMMAND_INTERACT, .target = v.ada->body.id), REFUSAL_WRONG_TARGET);
    scene_do(s, v.ada, COMMAND_INTERACT, .target = v.host->id);
    scene_advance(s, 4);
    ck_assert_int_eq(v.ada->window.kind, WINDOW_NONE);
    scene_advance(s, 1);
    ck_assert_int_eq(v.ada->window.kind, WINDOW_BANK);
    ck_assert_refusal(game_remove_object(s->game, v.host->id), ACCEPTED);
    assert_closed(v, "target_gone", 1);
}
END_TEST

START_TEST(the_bank_stacks_everything)
{
    visit v = visit_new(NULL, "bank_clerk", OPTION_BANK);
    const item_list *bank = &v.ada->character.bank;
    scene_give(v.s, v.ada, "shrimp", 27);
    scene_give(v.s, v.ada, "coins", 500);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_DEPOSIT, "coins", 501), REFUSAL_NOT_ENOUGH);
    do_item(v.s, v.ada, COMMAND_DEPOSIT, "coins", 200);
    do_item(v.s, v.ada, COMMAND_DEPOSIT, NULL, 0);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_DEPOSIT, NULL, 0), REFUSAL_NO_ITEM);
    ck_assert(bank->count == 2 && bank->items[0].quantity == 500 && bank->items[1].quantity == 27);
    scene_assert_ledger(v.s);
    ck_assert(save_of(v.s, v.ada)->parts & PART_BANK);

    scene_give(v.s, v.ada, "bones", 10);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_WITHDRAW, "bones", 1), REFUSAL_NOT_IN_BANK);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_WITHDRAW, "shrimp", 28), REFUSAL_NOT_ENOUGH);
    do_item(v.s, v.ada, COMMAND_WITHDRAW, "coins", 0);
    do_item(v.s, v.ada, COMMAND_WITHDRAW, "shrimp", 0);
    ck_assert(bank->count == 1 && bank->items[0].quantity == 10);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_WITHDRAW, "shrimp", 1), REFUSAL_INVENTORY_FULL);
    scene_assert_ledger(v.s);
    scene_free(v.s);
}
END_TEST

START_TEST(the_bank_holds_480_stacks)
{
    buffer overlay = {0};
    buffer_append_text(&overlay, "items:\n");
    for (int i = 0; i <= 480; i++)
        buffer_printf(&overlay, "- {id: pebble_%d, extends: ashes}\n", i);
    visit v = visit_new(buffer_text(&overlay), "bank_clerk", OPTION_BANK);
    for (int i = 0; i <= 480; i++) {
        buffer_clear(&overlay);
        buffer_printf(&overlay, "pebble_%d", i);
        scene_give(v.s, v.ada, buffer_text(&overlay), 1);
        ck_assert_refusal(try_item(v.s, v.ada, COMMAND_DEPOSIT, NULL, 0),
                          i < 480 ? ACCEPTED : REFUSAL_BANK_FULL);
    }
    scene_give(v.s, v.ada, "pebble_7", 1);
    do_item(v.s, v.ada, COMMAND_DEPOSIT, NULL, 0);
    ck_assert_int_eq(scene_carried(v.ada, "pebble_480"), 1);
    scene_assert_ledger(v.s);
    buffer_free(&overlay);
    scene_free(v.s);
}
END_TEST

static const char STALL[] =
    "{stores: [{id: stall, name: Stall, buybackRate: 0.5, items: [[shrimp, 10], [shark, 400, 2, 50]]}],"
    " items: [{id: keepsake, extends: ashes, tradeable: false}],"
    " npcs: [{id: hawker, extends: shopkeeper, services: {storeId: stall}}]}";

START_TEST(a_purchase_is_whole_or_refused)
{
    visit v = visit_new(STALL, "hawker", OPTION_SHOP);
    scene_give(v.s, v.ada, "coins", 280);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_BUY, "trout", 1), REFUSAL_NOT_SOLD);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_BUY, "shrimp", 29), REFUSAL_NOT_ENOUGH_COINS);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_BUY, "shrimp", UINT32_MAX), REFUSAL_NOT_ENOUGH_COINS);
    scene_give(v.s, v.ada, "coins", 1);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_BUY, "shrimp", 28), REFUSAL_INVENTORY_FULL);
    do_item(v.s, v.ada, COMMAND_DROP, "coins", 1);
    do_item(v.s, v.ada, COMMAND_BUY, "shrimp", 28);
    ck_assert(scene_carried(v.ada, "shrimp") == 28 && scene_carried(v.ada, "coins") == 0);
    scene_assert_ledger(v.s);
    scene_free(v.s);
}
END_TEST

START_TEST(limited_stock_runs_out_and_comes_back)
{
    visit v = visit_new(STALL, "hawker", OPTION_SHOP);
    scene_give(v.s, v.ada, "coins", 5000);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_BUY, "shark", 3), REFUSAL_OUT_OF_STOCK);
    do_item(v.s, v.ada, COMMAND_BUY, "shark", 2);
    scene_advance(v.s, 50);
    ck_assert_int_eq(player_shop_stock(v.ada, 0), STOCK_UNLIMITED);
    ck_assert_int_eq(player_shop_stock(v.ada, 1), 0);
    scene_advance(v.s, 1);
    ck_assert_int_eq(player_shop_stock(v.ada, 1), 1);
    uint32_t parts = 0;
    vector_each (change, &v.s->out->changes)
        parts |= change->entity == &v.ada->body ? change->parts : 0;
    ck_assert_uint_eq(parts, PART_WINDOW);
    do_item(v.s, v.ada, COMMAND_SELL, "shark", 2);
    ck_assert_int_eq(player_shop_stock(v.ada, 1), 2);
    ck_assert_int_eq(scene_carried(v.ada, "coins"), 5000 - 2 * 400 + 2 * 150);
    scene_assert_ledger(v.s);
    scene_free(v.s);
}
END_TEST

START_TEST(a_sale_is_refused_rather_than_lose_coins)
{
    visit v = visit_new(STALL, "hawker", OPTION_SHOP);
    scene_give(v.s, v.ada, "coins", INT32_MAX - 150);
    scene_give(v.s, v.ada, "shark", 2);
    scene_give(v.s, v.ada, "keepsake", 1);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_SELL, "coins", 1), REFUSAL_NOT_BOUGHT);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_SELL, "keepsake", 1), REFUSAL_NOT_TRADEABLE);
    ck_assert_refusal(try_item(v.s, v.ada, COMMAND_SELL, "shark", 2), REFUSAL_STACK_FULL);
    do_item(v.s, v.ada, COMMAND_SELL, "shark", 0);
    ck_assert_int_eq(scene_carried(v.ada, "coins"), INT32_MAX);
    scene_assert_ledger(v.s);
    scene_free(v.s);
}
END_TEST

START_TEST(dialogue_follows_the_responses)
{
    visit v = visit_new(NULL, "bank_clerk", OPTION_ANY);
    ck_assert_str_eq(player_dialogue(v.ada)->id, "greeting");
    ck_assert_refusal(scene_try(v.s, v.ada, COMMAND_CHOOSE, .response = 3), REFUSAL_NO_SUCH_OPTION);
    scene_do(v.s, v.ada, COMMAND_CHOOSE, .response = 1);
    ck_assert_str_eq(player_dialogue(v.ada)->id, "safety");
    scene_do(v.s, v.ada, COMMAND_CHOOSE, .response = 0);
    ck_assert_int_eq(v.ada->window.kind, WINDOW_BANK);
    ck_assert_refusal(scene_try(v.s, v.ada, COMMAND_CHOOSE, .response = 0), REFUSAL_NO_DIALOGUE);
    scene_free(v.s);

    v = visit_new(NULL, "bank_clerk", OPTION_TALK);
    scene_do(v.s, v.ada, COMMAND_CHOOSE, .response = 2);
    assert_closed(v, "user_action", 1);
}
END_TEST

START_TEST(chat_is_cleaned_and_limited)
{
    range r = range_new(NULL, 1);
    scene_do(r.s, r.ada, COMMAND_CHAT, .text = " <b>\xEF\xBD\x87g</b>\xE2\x80\x8B, \"you\"\x07 ");
    ck_assert_str_eq(scene_until(r.s, EVENT_CHAT, r.ada->body.id, 1)->event.chat.text, "<b>gg</b>, \"you\"");
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_CHAT, .text = "\xE2\x80\x8B"), REFUSAL_EMPTY_CHAT);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_CHAT, .text = NULL), REFUSAL_EMPTY_CHAT);
    char text[4098] = "";
    memset(text, 'a', 120);
    scene_do(r.s, r.ada, COMMAND_CHAT, .text = text);
    text[120] = 'a';
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_CHAT, .text = text), REFUSAL_CHAT_TOO_LONG);
    memset(text + 1, ' ', 4095);
    scene_do(r.s, r.ada, COMMAND_CHAT, .text = text);
    text[4096] = ' ';
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_CHAT, .text = text), REFUSAL_CHAT_TOO_LONG);
    scene_free(r.s);
}
END_TEST

SUITE("sessions", each_kind_of_session_closes_for_each_reason, even_a_miss_closes_the_bank,
      a_booth_is_walked_to_and_closes_when_removed, the_bank_stacks_everything, the_bank_holds_480_stacks,
      a_purchase_is_whole_or_refused, limited_stock_runs_out_and_comes_back,
      a_sale_is_refused_rather_than_lose_coins, dialogue_follows_the_responses, chat_is_cleaned_and_limited)
