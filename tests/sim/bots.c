/* Random players. They look at the game to find something worth doing, and act only by the messages that a
 * gateway would send. Each follows one plan for a few ticks; the operator arms, moves and hurts them. */
#include "tests/sim/sim.h"

typedef struct {
    sim *sim;
    host *host;
    bot *bot;
    uint32_t account;
    const game *game;
    const player *self;
} turn;

const player *find_player(const game *g, uint32_t account)
{
    uint32_t count = 0;
    const player *const *players = g ? game_players(g, &count) : NULL;
    for (uint32_t i = 0; i < count; i++)
        if (players[i]->account == account)
            return players[i];
    return NULL;
}

static void deliver(const turn *t, bus_peer gateway, const void *message)
{
    bus_origin origin = {.peer = gateway, .request_id = t->account};
    core_receive(t->host->core, sim_time(t->sim), origin, message);
}

static void send_command(const turn *t, Pb__Command *c)
{
    Bus__SessionCommand message = BUS__SESSION_COMMAND__INIT;
    message.session = t->bot->session;
    message.command = c;
    uint32_t copies = 1 + happens(t->sim, t->sim->weather.repeat) - happens(t->sim, t->sim->weather.loss);
    while (copies-- > 0)
        deliver(t, t->bot->gateway, &message);
}

/* A message with the given fields, and any text that is left out unset. */
#define MESSAGE(type, prefix, ...) (&(type){PROTOBUF_C_MESSAGE_INIT(&prefix##__descriptor), __VA_ARGS__})
#define COMMAND(name, NAME, Type, ...)                                           \
    MESSAGE(Pb__Command, pb__command, .action_case = PB__COMMAND__ACTION_##NAME, \
            .name = MESSAGE(Pb__##Type, pb__##name, __VA_ARGS__))

static Bus__Identity identity_of(const turn *t)
{
    Bus__Identity identity = BUS__IDENTITY__INIT;
    identity.account = t->account;
    identity.name = t->bot->name;
    return identity;
}

static bus_peer any_gateway(const turn *t)
{
    return t->host->gateways[roll(t->sim, GATEWAYS)];
}

static void connect_to_world(const turn *t)
{
    Bus__Identity identity = identity_of(t);
    t->bot->host_id = t->host->id;
    t->bot->gateway = any_gateway(t);
    t->bot->session = ++t->sim->last_id * (ACCOUNTS + 1) + t->account;
    deliver(t, t->bot->gateway,
            MESSAGE(Bus__OpenSession, bus__open_session, .session = t->bot->session, .identity = &identity,
                    .role = BUS__SESSION_ROLE__SESSION_ROLE_PLAYER, .compact = !t->sim->reads_updates));
}

/* One at random. `content_id` may be NULL. */
static const entity *any_entity(const turn *t, entity_kind kind, const char *content_id)
{
    symbol wanted = content_id ? symbols_find(t->sim->editions->symbols, content_id) : SYMBOL_NONE;
    const entity *chosen = NULL;
    uint32_t cursor = 0;
    uint32_t seen = 0;
    for (const entity *e; (e = game_next_entity(t->game, &cursor));) {
        bool fits =
            e->kind == kind && e->present && e != &t->self->body && (!wanted || e->content_id == wanted);
        if (fits &&
            (kind != KIND_GRAVE || as_grave(e)->record.account == t->account || roll(t->sim, 8) == 0) &&
            roll(t->sim, ++seen) == 0)
            chosen = e;
    }
    return chosen;
}

static entity_id any_id(const turn *t, entity_kind kind, const char *content_id)
{
    const entity *e = any_entity(t, kind, content_id);
    return e ? e->id : ENTITY_NONE;
}

static const char *any_item(const turn *t, const item_amount *items, size_t count)
{
    size_t start = count ? roll(t->sim, (uint32_t)count) : 0;
    for (size_t i = 0; i < count; i++)
        if (items[(start + i) % count].quantity > 0)
            return symbols_name(t->sim->editions->symbols, items[(start + i) % count].item);
    return "coins";
}

static const char *any_carried(const turn *t)
{
    return any_item(t, t->self->character.inventory, INVENTORY_SLOTS_MAX);
}

/* As over HTTP. */
static void post_command(const turn *t, Pb__Command *c)
{
    Bus__Identity identity = identity_of(t);
    deliver(t, any_gateway(t), MESSAGE(Bus__RunCommand, bus__run_command, &identity, c));
}

static void teleport(const turn *t, int32_t x, int32_t z)
{
    deliver(t, any_gateway(t), MESSAGE(Pb__TeleportRequest, pb__teleport_request, t->bot->name, x, z));
}

static void hunt(const turn *t)
{
    if (!t->self->body.target)
        send_command(t, COMMAND(attack, ATTACK, Attack, any_id(t, KIND_NPC, "goblin")));
}

static void brawl(const turn *t)
{
    if (t->self->body.area != AREA_WILDERNESS)
        teleport(t, (int32_t)roll(t->sim, 4), 9);
    send_command(t, COMMAND(attack, ATTACK, Attack, any_id(t, KIND_PLAYER, NULL)));
}

/* Out of a fight too, so that NPCs give chase and go home. */
static void roam(const turn *t)
{
    if (roll(t->sim, 3) == 0)
        send_command(t,
                     COMMAND(move, MOVE, Move, (int32_t)roll(t->sim, 18) - 5, (int32_t)roll(t->sim, 18) - 5));
}

static void fidget(const turn *t)
{
    sim *s = t->sim;
    tile at = player_avatar(t->self)->body.at;
    Pb__Plan *plan = MESSAGE(Pb__Plan, pb__plan, roll(s, APPROACH_COUNT), 0, "", roll(s, 100));
    Pb__Command *choices[] = {
        COMMAND(move, MOVE, Move, at.x + (int32_t)roll(s, 7) - 3, at.z + (int32_t)roll(s, 7) - 3),
        COMMAND(stop, STOP, Stop, ),
        COMMAND(chat, CHAT, Chat, "hello"),
        COMMAND(set_style, SET_STYLE, SetStyle, roll(s, pb__style__descriptor.n_values)),
        COMMAND(set_prayer, SET_PRAYER, SetPrayer, "thick_skin", roll(s, 2)),
        COMMAND(set_run, SET_RUN, SetRun, roll(s, 2)),
        COMMAND(set_auto_retaliate, SET_AUTO_RETALIATE, SetAutoRetaliate, roll(s, 2)),
        COMMAND(swap_slots, SWAP_SLOTS, SwapSlots, roll(s, 8), roll(s, INVENTORY_SLOTS_MAX + 1)),
        COMMAND(close_session, CLOSE_SESSION, CloseSession, ),
        COMMAND(leave_queue, LEAVE_QUEUE, LeaveQueue, ),
        COMMAND(claim, CLAIM, Claim, ),
        COMMAND(set_plan, SET_PLAN, SetPlan, roll(s, 2) ? plan : NULL),
    };
    send_command(t, choices[roll(s, COUNT_OF(choices))]);
}

static void gather(const turn *t)
{
    if (t->self->errand.target)
        return;
    entity_id buried = any_id(t, KIND_GRAVE, NULL);
    if (!buried)
        send_command(t, COMMAND(pick_up, PICK_UP, PickUp, any_id(t, KIND_ITEM, NULL)));
    else if (roll(t->sim, 4) == 0)
        send_command(t, COMMAND(interact, INTERACT, Interact, buried, ""));
    else
        send_command(t, COMMAND(loot, LOOT, Loot, buried, roll(t->sim, 3) ? "" : "coins", roll(t->sim, 3)));
}

static void rummage(const turn *t)
{
    const char *item = any_carried(t);
    const char *worn = any_item(t, t->self->character.equipment, SLOT_COUNT);
    Pb__Command *choices[] = {
        COMMAND(drop, DROP, Drop, item, roll(t->sim, 3)),
        COMMAND(equip, EQUIP, Equip, item),
        COMMAND(unequip, UNEQUIP, Unequip, worn, 0),
        COMMAND(eat, EAT, Eat, "shrimp"),
        COMMAND(drink, DRINK, Drink, roll(t->sim, 2) ? "brew_2" : "brew_1"),
        COMMAND(cast, CAST, Cast, "spite", 0),
        COMMAND(set_special, SET_SPECIAL, SetSpecial, true),
        COMMAND(bury, BURY, Bury, "bones"),
        COMMAND(set_autocast, SET_AUTOCAST, SetAutocast, roll(t->sim, 2) ? "wind_strike" : "", false),
        COMMAND(claim, CLAIM, Claim, ),
    };
    send_command(t, choices[roll(t->sim, COUNT_OF(choices))]);
}

static bool visit(const turn *t, window_kind kind, const char *mob, const char *option)
{
    if (t->self->window.kind != kind && !t->self->errand.target)
        send_command(t, COMMAND(interact, INTERACT, Interact, any_id(t, KIND_NPC, mob), option));
    return t->self->window.kind == kind;
}

static void talk(const turn *t)
{
    static const char *const SPEAKERS[] = {"bank_clerk", "shopkeeper", "hermit", "hermit"};
    if (visit(t, WINDOW_DIALOGUE, SPEAKERS[roll(t->sim, COUNT_OF(SPEAKERS))], "talk"))
        send_command(t, COMMAND(choose, CHOOSE, Choose, roll(t->sim, 4)));
}

static void climb(const turn *t)
{
    if (!t->self->errand.target)
        send_command(t, COMMAND(interact, INTERACT, Interact, any_id(t, KIND_OBJECT, NULL), ""));
}

static void bank(const turn *t)
{
    const item_list *banked = &t->self->character.bank;
    if (!visit(t, WINDOW_BANK, "bank_clerk", "bank"))
        return;
    if (roll(t->sim, 2))
        send_command(t, COMMAND(deposit, DEPOSIT, Deposit, any_carried(t), roll(t->sim, 3)));
    else
        send_command(t, COMMAND(withdraw, WITHDRAW, Withdraw, any_item(t, banked->items, banked->count),
                                roll(t->sim, 3)));
}

/* Sends its last purchase again as often as a new one, through either gateway. */
static void shop(const turn *t)
{
    bot *b = t->bot;
    if (!visit(t, WINDOW_SHOP, "shopkeeper", "store"))
        return;
    if (roll(t->sim, 3) == 0) {
        send_command(t, COMMAND(sell, SELL, Sell, any_carried(t), roll(t->sim, 3)));
        return;
    }
    if (!b->purchase_id || roll(t->sim, 2)) {
        b->purchase_id = ++t->sim->last_id;
        b->purchase.tick = 0;
    }
    Pb__Command *buy = COMMAND(buy, BUY, Buy, "bronze_arrow", 1);
    buy->id = b->purchase_id;
    post_command(t, buy);
}

static void negotiate(const turn *t, const duel *d)
{
    const item_pile *own = &d->match.offer.items[t->self->duel.side];
    Pb__Stack *stake = MESSAGE(Pb__Stack, pb__stack, any_carried(t), 1);
    Pb__DuelRules *rules = MESSAGE(Pb__DuelRules, pb__duel_rules, .no_ranged = roll(t->sim, 2),
                                   .no_food = roll(t->sim, 2), .no_movement = roll(t->sim, 2));
    if (roll(t->sim, 5) == 0)
        fidget(t);
    if (match_takes_nonces(&d->match) && roll(t->sim, 4) == 0)
        send_command(t, COMMAND(set_nonce, SET_NONCE, SetNonce, "chance"));
    if (roll(t->sim, 80) == 0)
        send_command(t, COMMAND(decline_duel, DECLINE_DUEL, DeclineDuel, ));
    else if (match_is_negotiating(&d->match) && roll(t->sim, 30) == 0)
        send_command(t, COMMAND(set_duel_rules, SET_DUEL_RULES, SetDuelRules, rules));
    else if (d->match.phase == DUEL_PHASE_FIGHTING && roll(t->sim, 12) == 0)
        send_command(t, COMMAND(forfeit, FORFEIT, Forfeit, ));
    else if (d->match.phase == DUEL_PHASE_FIGHTING && roll(t->sim, 4) == 0)
        rummage(t);
    else if (d->match.phase == DUEL_PHASE_FIGHTING)
        send_command(t, COMMAND(attack, ATTACK, Attack, duel_opponent(t->self)));
    else if (d->match.phase == DUEL_PHASE_STAKES &&
             (own->count == 0 ? roll(t->sim, 4) > 0 : roll(t->sim, 8) == 0))
        send_command(t, COMMAND(set_stake, SET_STAKE, SetStake, 1, &stake));
    else if (d->match.phase <= DUEL_PHASE_CONFIRM && roll(t->sim, 10) == 0)
        rummage(t);
    else if (d->match.phase <= DUEL_PHASE_CONFIRM)
        send_command(t, COMMAND(accept_duel, ACCEPT_DUEL, AcceptDuel, d->match.offer.revision));
}

static void challenge(const turn *t)
{
    send_command(t, COMMAND(challenge, CHALLENGE, Challenge, any_id(t, KIND_PLAYER, NULL), ""));
    t->bot->plan_ticks = 0;
}

/* A scheduled duel, so that loaned kits meet crashes too. */
static void enlist(const turn *t)
{
    const player *other = as_player(any_entity(t, KIND_PLAYER, NULL));
    send_command(t, COMMAND(join_queue, JOIN_QUEUE, JoinQueue, "", "", ""));
    t->bot->plan_ticks = 0;
    if (!other || !other->duel.queued)
        return;
    Bus__Entrant *entrants[] = {MESSAGE(Bus__Entrant, bus__entrant, t->account, "", ""),
                                MESSAGE(Bus__Entrant, bus__entrant, other->account, "", "")};
    deliver(t, t->host->duel_service,
            MESSAGE(Bus__StartDuel, bus__start_duel, "", COUNT_OF(entrants), entrants));
}

static void be_given(const turn *t)
{
    static const struct {
        const char *item;
        uint32_t quantity;
    } GIFTS[] = {{"brew_2", 3},
                 {"coins", 500},
                 {"coins", INT32_MAX},
                 {"bronze_arrow", 40},
                 {"lobster", 30},
                 {"rune_scimitar", 1},
                 {"bronze_kiteshield", 1},
                 {"bronze_sword", 1},
                 {"bronze_arrow", INT32_MAX - 20}};
    uint32_t gift = roll(t->sim, COUNT_OF(GIFTS));
    deliver(t, any_gateway(t),
            MESSAGE(Pb__GiveRequest, pb__give_request, t->bot->name, GIFTS[gift].item, GIFTS[gift].quantity));
    t->bot->plan_ticks = 0;
}

/* In the middle of doing something else with its items. */
static void be_struck(const turn *t)
{
    (roll(t->sim, 2) ? gather : rummage)(t);
    deliver(t, any_gateway(t),
            MESSAGE(Pb__DamageRequest, pb__damage_request, t->bot->name, 3 + roll(t->sim, 9)));
}

/* It comes back soon, often before its save is durable, and sometimes to the other world. */
static void leave(const turn *t)
{
    uint32_t way = roll(t->sim, 3);
    if (way == 0)
        send_command(t, COMMAND(logout, LOGOUT, Logout, ));
    else if (way == 1)
        deliver(t, t->bot->gateway,
                MESSAGE(Bus__EndSession, bus__end_session, .session = t->bot->session,
                        .may_return = roll(t->sim, 2)));
    t->bot->host_id = t->bot->plan_ticks = 0;
    t->bot->idle_until_ms = t->sim->now_ms + roll(t->sim, TICK_MS * 4);
    if (way < 2 && roll(t->sim, 3) == 0)
        t->bot->world = 1 + roll(t->sim, WORLDS);
}

static void request_trade(const turn *t, entity_id other)
{
    send_command(t, MESSAGE(Pb__Command, pb__command, .action_case = PB__COMMAND__ACTION_TRADE,
                            .trade = MESSAGE(Pb__RequestTrade, pb__request_trade, other, "")));
}

static void seek_trade(const turn *t)
{
    if (roll(t->sim, 2))
        request_trade(t, any_id(t, KIND_PLAYER, NULL));
}

/* At any step it may change its offer, use up what it offers, die or leave. */
static void haggle(const turn *t, const trade *open)
{
    static void (*const MISHAPS[])(const turn *t) = {rummage,   rummage, fidget, be_given,
                                                     be_struck, leave,   hunt};
    const char *item = any_carried(t);
    int64_t carried = player_carried(t->self, symbols_find(t->sim->editions->symbols, item));
    Pb__Stack *stack =
        MESSAGE(Pb__Stack, pb__stack, item, roll(t->sim, 2) ? 1 : (uint32_t)LESSER(carried, INT32_MAX));
    if (roll(t->sim, 8) == 0)
        MISHAPS[roll(t->sim, COUNT_OF(MISHAPS))](t);
    else if (roll(t->sim, 30) == 0)
        send_command(t, COMMAND(decline_trade, DECLINE_TRADE, DeclineTrade, ));
    else if (open->offer.items[t->self->trade.side].count == 0 ? roll(t->sim, 4) > 0 : roll(t->sim, 8) == 0)
        send_command(t, COMMAND(set_offer, SET_OFFER, SetOffer, 1, &stack));
    else
        send_command(t, COMMAND(accept_trade, ACCEPT_TRADE, AcceptTrade, open->offer.revision));
}

static void (*const PLANS[])(const turn *t) = {hunt,      brawl, gather, gather,    rummage, bank,
                                               shop,      shop,  leave,  challenge, enlist,  be_given,
                                               be_struck, roam,  fidget, talk,      climb,   seek_trade};

static void act(turn *t)
{
    sim *s = t->sim;
    bot *b = t->bot;
    bool connected = b->host_id == t->host->id &&
                     (b->gateway == t->host->gateways[0] || b->gateway == t->host->gateways[1]);
    if (!connected || !t->self) {
        connect_to_world(t);
        b->idle_until_ms = s->now_ms + (t->self ? 0 : roll(s, TICK_MS * 3));
        return;
    }
    b->seen_alive |= s->calm && !t->self->locked && !t->self->body.dead;
    if (s->calm)
        return;
    duel_invitation invitation;
    if (t->self->duel.duel && roll(s, 60) > 0) {
        negotiate(t, t->self->duel.duel);
    } else if (t->self->trade.open) {
        haggle(t, t->self->trade.open);
    } else if (trade_requester(t->self, 0) && roll(s, 3) > 0) {
        request_trade(t, trade_requester(t->self, 0)->body.id);
    } else if (duels_invitations(t->game, t->self, &invitation, 1) > 0 &&
               roll(s, PLANS[s->craze] == challenge ? 2 : 6) == 0) {
        send_command(t, COMMAND(challenge, CHALLENGE, Challenge, invitation.challenger->body.id, ""));
    } else {
        if (b->plan_ticks == 0) {
            b->plan = roll(s, 3) ? roll(s, COUNT_OF(PLANS)) : s->craze;
            b->plan_ticks = 2 + roll(s, 10);
        }
        b->plan_ticks--;
        PLANS[b->plan](t);
    }
}

void bots_act(sim *s, host *h)
{
    const game *g = core_game(h->core);
    for (uint32_t account = 1; g && account <= ACCOUNTS; account++) {
        bot *b = &s->bots[account];
        turn t = {s, h, b, account, g, find_player(g, account)};
        /* Now and then it tries this world while it is, or was, in the other. */
        if (!s->calm && b->world != h->world && happens(s, 60))
            b->world = h->world;
        /* The queue keeps an HTTP player in a world for as long as it waits. */
        if (s->calm && t.self && t.self->duel.queued)
            post_command(&t, COMMAND(leave_queue, LEAVE_QUEUE, LeaveQueue, ));
        if (b->world == h->world && s->now_ms >= b->idle_until_ms)
            act(&t);
    }
}

void bots_open(sim *s)
{
    bool together = roll(s, 2);
    s->craze = roll(s, COUNT_OF(PLANS));
    /* Only a rush of challenges makes a pair wait for its turn. */
    for (bool duelling = roll(s, 4) == 0; duelling && PLANS[s->craze] != challenge;)
        s->craze = roll(s, COUNT_OF(PLANS));
    for (uint32_t account = 1; account <= ACCOUNTS; account++) {
        (void)snprintf(s->bots[account].name, sizeof(s->bots[account].name), "bot%u", account);
        s->bots[account].world = together ? 1 : 1 + roll(s, WORLDS);
    }
}

void bots_close(sim *s)
{
    for (uint32_t account = 1; account <= ACCOUNTS; account++)
        vector_free(&s->bots[account].view);
}
