#include "tests/unit/tick/rig.h"
#include "tickstone/bus/v1/accounts.pb-c.h"

static call *give_offline(rig *r, uint32_t account)
{
    return rig_send(r, GATEWAY, &bus__offline_action__descriptor,
                    "{'identity': {'account': %u, 'name': 'p%u'},"
                    " 'give': {'name': 'p%u', 'item': 'rune_arrow', 'quantity': 1}}",
                    account, account, account);
}

static uint32_t saved_arrows(const rig *r, uint32_t account)
{
    const Bus__Character *saved = r->accounts[account].character;
    uint32_t count = 0;
    for (size_t i = 0; saved && i < saved->n_inventory; i++)
        count += strcmp(saved->inventory[i]->item, "rune_arrow") == 0 ? saved->inventory[i]->quantity : 0;
    return count;
}

START_TEST(an_offline_player_is_in_no_step_and_is_answered_once_saved)
{
    rig *r = rig_new(NULL);
    call *given = give_offline(r, 1);
    for (int tick = 0; tick < 6; tick++) {
        rig_tick(r, 1);
        ck_assert_uint_eq(game_count(core_game(r->core), KIND_PLAYER), 0);
        ck_assert_uint_eq(given->answers, saved_arrows(r, 1));
    }
    ck_assert(given->answers == 1 && !r->accounts[1].held && rig_audits(r, "OPERATOR_GIVE") == 1);
    rig_free(r);
}
END_TEST

START_TEST(an_action_that_has_timed_out_never_happens)
{
    rig *r = rig_new(NULL);
    r->holds_questions = true;
    call *given = give_offline(r, 1);
    rig_tick(r, 20);
    ck_assert_str_eq(given->code, "database_unavailable");
    r->holds_questions = false;
    rig_tick(r, 10);
    ck_assert(given->answers == 1 && saved_arrows(r, 1) == 0 && !r->accounts[1].held);
    rig_free(r);
}
END_TEST

START_TEST(whatever_the_order_of_gifts_logins_and_delays_each_answered_gift_lands_once)
{
    rig *r = rig_new(NULL);
    call *gifts[120];
    size_t gift_count = 0;
    viewer *v = NULL;
    while (gift_count < COUNT_OF(gifts)) {
        int32_t choice = random_between(&r->random, 0, 7);
        if (choice < 2) {
            gifts[gift_count++] = give_offline(r, 1);
        } else if (choice == 2 && v) {
            rig_close(r, v, false);
            v = NULL;
        } else if (choice == 2) {
            v = rig_open(r, OTHER_GATEWAY, "PLAYER", 1, "");
        } else if (choice == 3) {
            r->holds_questions = random_between(&r->random, 0, 2) == 0;
            r->holds_batches = random_between(&r->random, 0, 2) == 0;
        } else {
            rig_tick(r, 1);
        }
    }
    r->holds_questions = r->holds_batches = false;
    rig_tick(r, 10);
    uint32_t accepted = 0;
    for (size_t i = 0; i < gift_count; i++) {
        ck_assert_uint_eq(gifts[i]->answers, 1);
        accepted += gifts[i]->body != NULL;
    }
    ck_assert_uint_gt(accepted, gift_count / 2);
    ck_assert_uint_eq(saved_arrows(r, 1), accepted);
    rig_free(r);
}
END_TEST

SUITE("offline", an_offline_player_is_in_no_step_and_is_answered_once_saved,
      an_action_that_has_timed_out_never_happens,
      whatever_the_order_of_gifts_logins_and_delays_each_answered_gift_lands_once)
