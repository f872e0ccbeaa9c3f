/* Trade between players. */
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"

typedef struct {
    scene *s;
    player *ada, *bob;
} market;

/* Ada has 100 coins, and Bob a rune scimitar. */
static market market_at(tile at)
{
    market m = {scene_new(NULL), NULL, NULL};
    m.ada = scene_player(m.s, "ada", at);
    m.bob = scene_player(m.s, "bob", (tile){at.x + 1, at.z});
    scene_give(m.s, m.ada, "coins", 100);
    scene_give(m.s, m.bob, "rune_scimitar", 1);
    return m;
}

static refusal offer_one(const market *m, const player *p, const char *item, int32_t quantity)
{
    return scene_try(m->s, p, COMMAND_SET_OFFER, .stake = {&(item_amount){scene_symbol(item), quantity}, 1});
}

static uint32_t revision_of(const player *p)
{
    return p->trade.open ? p->trade.open->offer.revision : 0;
}

static refusal accept_as_shown(const market *m, const player *p)
{
    return scene_try(m->s, p, COMMAND_ACCEPT_TRADE, .revision = revision_of(p));
}

enum {
    ADA_ASKS,
    BOB_ASKS,
    ADA_OFFERS,
    BOB_OFFERS,
    ADA_ACCEPTS,
    BOB_ACCEPTS,
    ADA_CONFIRMS,
    BOB_CONFIRMS,
    STEPS
};

static refusal take_step(const market *m, int step)
{
    const player *p = step % 2 ? m->bob : m->ada;
    if (step <= BOB_ASKS)
        return scene_try(m->s, p, COMMAND_TRADE, .text = step == ADA_ASKS ? "BOB" : "ada");
    if (step <= BOB_OFFERS)
        return step == ADA_OFFERS ? offer_one(m, p, "coins", 60) : offer_one(m, p, "rune_scimitar", 1);
    return accept_as_shown(m, p);
}

/* Takes those from `first` up to, and not with, `end`. */
static void take_steps(const market *m, int first, int end)
{
    for (int step = first; step < end; step++) {
        ck_assert_refusal(take_step(m, step), ACCEPTED);
        scene_advance(m->s, 1);
    }
}

static const char *ending_of(const market *m, const player *p)
{
    return scene_last(m->s, EVENT_TRADE_ENDED, p->body.id)->event.trade_ended->reason;
}

static bool is_legal(const market *m, const player *p, command_kind kind)
{
    return game_legal_commands(m->s->game, p) & COMMAND_BIT(kind);
}

static void close_market(market *m)
{
    scene_assert_ledger(m->s);
    scene_free(m->s);
}

START_TEST(the_items_change_hands_in_one_tick_and_both_are_saved_with_it)
{
    market m = market_at(FIELD(0, 0));
    ck_assert(is_legal(&m, m.ada, COMMAND_TRADE) && !is_legal(&m, m.ada, COMMAND_DECLINE_TRADE));
    take_steps(&m, ADA_ASKS, BOB_CONFIRMS);
    ck_assert(is_legal(&m, m.bob, COMMAND_ACCEPT_TRADE) && !is_legal(&m, m.bob, COMMAND_TRADE));
    ck_assert(scene_carried(m.ada, "coins") == 100 && scene_carried(m.bob, "rune_scimitar") == 1);
    take_steps(&m, BOB_CONFIRMS, STEPS);
    ck_assert(scene_carried(m.ada, "coins") == 40 && scene_carried(m.ada, "rune_scimitar") == 1);
    ck_assert(scene_carried(m.bob, "coins") == 60 && scene_carried(m.bob, "rune_scimitar") == 0);
    ck_assert_uint_eq(m.s->out->saves.count, 2);
    ck_assert_uint_eq(m.s->out->moves.count, 4);
    ck_assert_uint_eq(m.s->out->ledger.count, 0);
    ck_assert_str_eq(ending_of(&m, m.ada), "completed");
    ck_assert_refusal(accept_as_shown(&m, m.bob), REFUSAL_NO_TRADE);
    close_market(&m);
}
END_TEST

START_TEST(an_offer_changed_as_the_other_accepts_is_not_accepted)
{
    for (int step = ADA_ACCEPTS; step < STEPS; step++) {
        for (int by_dropping = 0; by_dropping < 2; by_dropping++) {
            market m = market_at(FIELD(0, 0));
            take_steps(&m, ADA_ASKS, step);
            player *victim = step % 2 ? m.bob : m.ada;
            player *cheat = step % 2 ? m.ada : m.bob;
            item_amount promised = cheat->trade.open->offer.items[cheat->trade.side].items[0];
            uint32_t seen = revision_of(victim);
            if (by_dropping)
                scene_do(m.s, cheat, COMMAND_DROP, .item = promised.item);
            else
                scene_do(m.s, cheat, COMMAND_SET_OFFER, .stake = {NULL, 0});
            ck_assert_refusal(scene_try(m.s, victim, COMMAND_ACCEPT_TRADE, .revision = seen),
                              REFUSAL_STALE_REVISION);
            scene_advance(m.s, 1);
            const trade *t = victim->trade.open;
            ck_assert(!t->confirming && !t->offer.accepted[0] && !t->offer.accepted[1]);
            ck_assert_uint_eq(t->changed_ticks[cheat->trade.side], m.s->out->tick);
            ck_assert_uint_lt(t->changed_ticks[victim->trade.side], m.s->out->tick);
            item_pile withdrawn = trade_withdrawn(t, cheat->trade.side);
            ck_assert(withdrawn.count == 1 && withdrawn.items[0].quantity == promised.quantity);
            close_market(&m);
        }
    }
}
END_TEST

START_TEST(one_acceptance_sent_twice_does_not_confirm)
{
    market m = market_at(FIELD(0, 0));
    take_steps(&m, ADA_ASKS, BOB_ACCEPTS);
    uint32_t seen = revision_of(m.bob);
    scene_do(m.s, m.bob, COMMAND_ACCEPT_TRADE, .revision = seen);
    ck_assert_refusal(accept_as_shown(&m, m.ada), ACCEPTED);
    ck_assert_refusal(scene_try(m.s, m.bob, COMMAND_ACCEPT_TRADE, .revision = seen), REFUSAL_STALE_REVISION);
    ck_assert_int_eq(scene_carried(m.bob, "rune_scimitar"), 1);
    close_market(&m);
}
END_TEST

START_TEST(junk_cannot_hide_what_was_taken_back)
{
    market m = market_at(FIELD(0, 0));
    take_steps(&m, ADA_ASKS, ADA_ACCEPTS);
    int32_t worth = content_item(m.s->game->content, scene_symbol("rune_scimitar"))->value;
    uint32_t shown = 0;
    vector_each (item, &m.s->game->content->items) {
        if (!item->tradeable || item->value >= worth)
            continue;
        const char *name = symbols_name(m.s->game->content->symbols, item->id);
        scene_give(m.s, m.bob, name, 1);
        ck_assert_refusal(offer_one(&m, m.bob, name, 1), ACCEPTED);
        scene_do(m.s, m.bob, COMMAND_DROP, .item = item->id);
        shown++;
    }
    ck_assert_uint_gt(shown, HELD_SLOTS_MAX);
    item_pile withdrawn = trade_withdrawn(m.bob->trade.open, m.bob->trade.side);
    ck_assert_int_eq(slots_count(withdrawn.items, withdrawn.count, scene_symbol("rune_scimitar")), 1);
    close_market(&m);
}
END_TEST

START_TEST(with_no_room_nothing_moves_and_each_is_told_whose_it_is)
{
    for (int step = ADA_ACCEPTS; step < STEPS; step++) {
        market m = market_at(FIELD(0, 0));
        take_steps(&m, ADA_ASKS, step);
        scene_give(m.s, m.ada, "shrimp", 27);
        ck_assert_refusal(accept_as_shown(&m, m.ada), REFUSAL_INVENTORY_FULL);
        ck_assert_refusal(accept_as_shown(&m, m.bob), REFUSAL_OTHER_FULL);
        ck_assert(!is_legal(&m, m.bob, COMMAND_ACCEPT_TRADE));
        ck_assert(scene_carried(m.ada, "coins") == 100 && scene_carried(m.bob, "rune_scimitar") == 1);
        /* All her coins leave a slot free. */
        ck_assert_refusal(offer_one(&m, m.ada, "coins", 100), ACCEPTED);
        take_steps(&m, ADA_ACCEPTS, STEPS);
        ck_assert(scene_carried(m.ada, "rune_scimitar") == 1 && scene_carried(m.bob, "coins") == 100);
        close_market(&m);
    }
}
END_TEST

START_TEST(a_stack_that_would_overflow_stops_the_trade)
{
    for (int step = ADA_ACCEPTS; step < STEPS; step++) {
        market m = market_at(FIELD(0, 0));
        take_steps(&m, ADA_ASKS, step);
        scene_give(m.s, m.bob, "coins", INT32_MAX - 59);
        ck_assert_refusal(accept_as_shown(&m, m.bob), REFUSAL_STACK_FULL);
        ck_assert_refusal(accept_as_shown(&m, m.ada), REFUSAL_OTHER_FULL);
        ck_assert_refusal(offer_one(&m, m.ada, "coins", 59), ACCEPTED);
        take_steps(&m, ADA_ACCEPTS, STEPS);
        ck_assert_int_eq(scene_carried(m.bob, "coins"), INT32_MAX);
        close_market(&m);
    }
}
END_TEST

static void be_attacked(const market *m, const player *p)
{
    player *eve = scene_player(m->s, "eve", (tile){p->body.at.x, p->body.at.z + 1});
    scene_do(m->s, eve, COMMAND_ATTACK, .target = p->body.id);
    scene_until(m->s, EVENT_ATTACK, eve->body.id, 2);
}

static void attack_another(const market *m, const player *p)
{
    const entity *dummy = scene_npc(m->s, "dummy", (tile){p->body.at.x, p->body.at.z + 1});
    scene_do(m->s, p, COMMAND_ATTACK, .target = dummy->id);
    scene_until(m->s, EVENT_ATTACK, p->body.id, 2);
}

static void die(const market *m, const player *p)
{
    ck_assert_refusal(game_damage(m->s->game, p->body.id, 99), ACCEPTED);
}

static void log_out(const market *m, const player *p)
{
    scene_do(m->s, p, COMMAND_LOGOUT);
}

static void lose_connection(const market *m, const player *p)
{
    game_disconnect(m->s->game, p->body.id);
}

static void leave_the_wilderness(const market *m, const player *p)
{
    ck_assert_refusal(game_teleport(m->s->game, p->body.id, HAVEN(0, 7)), ACCEPTED);
}

START_TEST(an_attack_a_death_or_a_logout_at_each_step_ends_it_with_nothing_moved)
{
    static const struct {
        void (*befall)(const market *m, const player *p);
        const char *reason;
    } MISHAPS[] = {
        {be_attacked, "combat"}, {attack_another, "combat"},      {die, "combat"},
        {log_out, "disconnect"}, {lose_connection, "disconnect"}, {leave_the_wilderness, "distance"}};
    for (size_t trial = 0; trial < COUNT_OF(MISHAPS) * 2; trial++) {
        for (int step = BOB_ASKS; step < STEPS; step++) {
            market m = market_at(WILDS(0, -14));
            take_steps(&m, ADA_ASKS, step);
            player *unlucky = trial % 2 ? m.bob : m.ada;
            player *other = trial % 2 ? m.ada : m.bob;
            MISHAPS[trial / 2].befall(&m, unlucky);
            for (int rest = step; rest < STEPS; rest++)
                ck_assert_int_ne(take_step(&m, rest), ACCEPTED);
            ck_assert(!m.ada->trade.open && !m.bob->trade.open && other->window.kind == WINDOW_NONE);
            ck_assert(scene_carried(m.ada, "rune_scimitar") == 0 && scene_carried(m.bob, "coins") == 0);
            scene_advance(m.s, 1);
            ck_assert_int_eq(scene_carried(other, trial % 2 ? "coins" : "rune_scimitar"),
                             trial % 2 ? 100 : 1);
            if (step > BOB_ASKS)
                ck_assert_str_eq(ending_of(&m, other), MISHAPS[trial / 2].reason);
            scene_free(m.s);
        }
    }
}
END_TEST

START_TEST(only_what_is_carried_and_tradeable_can_be_offered_even_after_a_publish)
{
    market m = market_at(FIELD(0, 0));
    take_steps(&m, ADA_ASKS, BOB_CONFIRMS);
    ck_assert_refusal(offer_one(&m, m.ada, "coins", 101), REFUSAL_NOT_ENOUGH);
    ck_assert_refusal(offer_one(&m, m.ada, "coins", -5), REFUSAL_BAD_COMMAND);
    ck_assert_refusal(offer_one(&m, m.ada, "shark", 1), REFUSAL_NO_ITEM);
    uint32_t seen = revision_of(m.bob);
    scene_publish(m.s, "items: [{id: rune_scimitar, extends: rune_scimitar, name: Stick}]");
    ck_assert_refusal(scene_try(m.s, m.bob, COMMAND_ACCEPT_TRADE, .revision = seen), REFUSAL_STALE_REVISION);
    scene_publish(m.s, "items: [{id: rune_scimitar, extends: rune_scimitar, tradeable: false}]");
    ck_assert_refusal(accept_as_shown(&m, m.bob), REFUSAL_STALE_REVISION);
    scene_advance(m.s, 1);
    ck_assert_uint_eq(m.bob->trade.open->offer.items[m.bob->trade.side].count, 0);
    ck_assert_refusal(offer_one(&m, m.bob, "rune_scimitar", 1), REFUSAL_NOT_TRADEABLE);
    close_market(&m);
}
END_TEST

START_TEST(a_request_needs_someone_near_and_free_and_lapses)
{
    market m = market_at(FIELD(0, 0));
    player *eve = scene_player(m.s, "eve", FIELD(16, 0));
    ck_assert_refusal(scene_try(m.s, m.ada, COMMAND_TRADE, .text = "ada"), REFUSAL_WRONG_TARGET);
    ck_assert_refusal(scene_try(m.s, m.ada, COMMAND_TRADE, .text = "nobody"), REFUSAL_NOT_IN_WORLD);
    ck_assert_refusal(scene_try(m.s, m.ada, COMMAND_TRADE, .text = "eve"), REFUSAL_TRADER_TOO_FAR);
    take_steps(&m, ADA_ASKS, BOB_ASKS);
    take_steps(&m, ADA_ASKS, BOB_ASKS);
    ck_assert_uint_eq(scene_count(m.s, EVENT_TRADE_REQUESTED, m.bob->body.id), 1);
    scene_do(m.s, m.bob, COMMAND_DECLINE_TRADE);
    ck_assert_refusal(scene_until(m.s, EVENT_NOTICE, m.ada->body.id, 1)->event.notice,
                      REFUSAL_TRADE_DECLINED);
    take_steps(&m, ADA_ASKS, BOB_ASKS);
    ck_assert_ptr_eq(trade_requester(m.bob, 0), m.ada);
    scene_advance(m.s, 99);
    ck_assert_ptr_null(trade_requester(m.bob, 0));
    take_steps(&m, BOB_ASKS, ADA_OFFERS);
    ck_assert_ptr_null(m.bob->trade.open);
    take_steps(&m, ADA_ASKS, BOB_ASKS);
    ck_assert_refusal(scene_try(m.s, eve, COMMAND_TRADE, .text = "bob"), REFUSAL_PLAYER_BUSY);
    ck_assert_refusal(scene_try(m.s, m.bob, COMMAND_TRADE, .target = eve->body.id), REFUSAL_TRADING);
    close_market(&m);
}
END_TEST

START_TEST(a_crowd_of_requests_does_not_shut_out_a_friend)
{
    market m = market_at(FIELD(0, 0));
    take_steps(&m, ADA_ASKS, BOB_ASKS);
    for (int i = 0; i < 2 * TRADE_REQUESTS_SHOWN; i++)
        scene_do(m.s, scene_player(m.s, region_printf(&m.s->memory, "pest%d", i), FIELD(i, 2)), COMMAND_TRADE,
                 .text = "bob");
    take_steps(&m, BOB_ASKS, STEPS);
    ck_assert_int_eq(scene_carried(m.bob, "coins"), 60);
    close_market(&m);
}
END_TEST

SUITE("trade", the_items_change_hands_in_one_tick_and_both_are_saved_with_it,
      an_offer_changed_as_the_other_accepts_is_not_accepted, one_acceptance_sent_twice_does_not_confirm,
      junk_cannot_hide_what_was_taken_back, with_no_room_nothing_moves_and_each_is_told_whose_it_is,
      a_stack_that_would_overflow_stops_the_trade,
      an_attack_a_death_or_a_logout_at_each_step_ends_it_with_nothing_moved,
      only_what_is_carried_and_tradeable_can_be_offered_even_after_a_publish,
      a_request_needs_someone_near_and_free_and_lapses, a_crowd_of_requests_does_not_shut_out_a_friend)
