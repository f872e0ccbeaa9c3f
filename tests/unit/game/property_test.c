/* Random players in a small world. What the steps' outputs say is kept in books, as a database would keep it,
 * and the books must balance after every tick. */
#include "base/buffer.h"
#include "content/load.h"
#include "replay/replay.h"
#include "tests/unit/game/cast.h"

enum {
    ACCOUNTS = 8,
    SEEDS = 8,
    TICKS = 1200,
    SYMBOLS_MAX = 1024
};

static const char SHORT_TIMERS[] =
    "rules: {death: {graveTicks: 90, graveSpillTicks: 40, wildernessOwnedTicks: 5,"
    " wildernessLastsTicks: 30}, items: {droppedLastsTicks: 25, bankSlots: 6},"
    " duels: {announcementTicks: 2, countdownTicks: 1, limitTicks: 20, disconnectTicks: 3, resultTicks: 2,"
    " gapTicks: 150, waitingTicks: 15},"
    " effects: {levelDriftTicks: 7, energyTicks: 3, poisonTicks: 4}}\n"
    "items:\n"
    "  - {id: tonic_1, name: T, effects: [{type: cure, ticks: 5}, {type: drain, stats: [magic, prayer], "
    "amount: 3}]}\n"
    "  - {id: tonic_2, name: T, leaves: tonic_1, effects: [{type: boost, stats: [constitution, magic], "
    "amount: 9}]}\n"
    "  - {id: tonic_3, extends: tonic_2, leaves: shrimp}\n"
    "  - {id: thorns, name: T, equipSlot: ring, effects: [{type: reflect, amount: 1}, {type: venom, when: "
    "struck}]}\n"
    "  - {id: twin_bow, extends: shortbow, special: {energy: 40, instant: true,"
    "     effects: [{type: hits, count: 2}, {type: poison, amount: 6}, {type: unprotect, ticks: 5}]}}\n"
    "spells:\n"
    "  - {id: frost, name: F, baseMaxHit: 3, runes: [air_rune],"
    "     effects: [{type: freeze, ticks: 3}, {type: area, radius: 2, targets: 4}]}\n"
    "  - {id: spite, name: S, onSelf: true, cooldownTicks: 6, runes: [mind_rune],"
    "     effects: [{type: reflect, percent: 200}]}\n";

/* Swapped in and out under the players: less room, items of another nature, and renumbered prayers. */
static const char UPHEAVAL[] =
    "rules: {ruleSet: osrs, items: {inventorySlots: 20, bankSlots: 3, maxStack: 1000000000}}\n"
    "kitSets: [{id: pvp, remove: true}]\n"
    "items:\n"
    "  - {id: bones, name: Bones, stackable: true, healAmount: 1}\n"
    "  - {id: steel_arrow, name: Arrow, type: ammunition, stackable: false, tradeable: false}\n"
    "  - {id: rune_sword, name: Hat, equipSlot: helmet}\n"
    "  - {id: twin_bow, extends: shortbow}\n"
    "  - {id: tonic_1, name: T, stackable: true}\n"
    "  - {id: tonic_2, remove: true}\n"
    "spells: [{id: frost, name: F, onSelf: true}, {id: spite, remove: true}]\n"
    "prayers: [{id: amen, name: Amen, drainEffect: 1, conflicts: [thick_skin]}]\n";
static const char *const IDS[] = {
    "coins",           "shark",        "shrimp",     "bones",        "shortbow",   "bronze_arrow",
    "steel_arrow",     "staff_of_air", "mind_rune",  "air_rune",     "rune_sword", "bronze_kiteshield",
    "bronze_2h_sword", "wind_strike",  "thick_skin", "protect_item", "hawk_eye",   "tonic_2",
    "tonic_3",         "thorns",       "twin_bow",   "frost",        "spite",      "protect_from_melee"};

typedef struct {
    bool saved, locked;
    character character;
    death_lock lock;
    entity_id id; /* while it is in the world */
    legal_memo legal;
} account_row;

typedef struct {
    const content *content, *other_content;
    bool duelling; /* the players take to duels, and not only to the world's commands */
    game *game;
    random_stream random;
    account_row accounts[ACCOUNTS + 1];
    VECTOR(grave_record) graves;
    VECTOR(ground_record) ground;
    VECTOR(duel_escrow) escrows;
    int64_t ledger[SYMBOLS_MAX];
    uint64_t next_key;
    uint32_t tick, deaths, duels, last_duel_id;
    uint64_t accepted_kinds;
    buffer before, after;
} books;

static uint32_t below(books *b, uint32_t bound)
{
    return random_below(&b->random, bound);
}

/* On both sides of the line between the haven and the wilderness. */
static tile some_tile(books *b)
{
    return (tile){1030 + (int32_t)below(b, 6), 1077 + (int32_t)below(b, 6)};
}

static void open_world(books *b)
{
    game_options options = {.content = b->content, .tick = b->tick, .next_key = b->next_key};
    random_fill(&b->random, options.key, sizeof options.key);
    game_free(b->game);
    b->game = game_new(&options);
    vector_each (record, &b->graves)
        game_restore_grave(b->game, record);
    vector_each (record, &b->ground)
        game_restore_ground_item(b->game, record);
    for (size_t i = 0; i <= ACCOUNTS; i++)
        b->accounts[i].id = ENTITY_NONE;
    vector_each (escrow, &b->escrows)
        for (uint32_t i = 0; i < escrow->stake.count; i++)
            *vector_push(&b->accounts[escrow->account].character.claims) = escrow->stake.items[i];
    vector_clear(&b->escrows);
    npc_spawn(b->game, scene_symbol("bank_clerk"), (tile){1031, 1076});
    npc_spawn(b->game, scene_symbol("shopkeeper"), (tile){1034, 1076});
    npc_spawn(b->game, scene_symbol("goblin"), (tile){1032, 1083});
    npc_spawn(b->game, scene_symbol("dark_wizard"), (tile){1035, 1084});
    object_place(b->game, scene_symbol("altar"), (tile){1028, 1079});
}

static void copy_list(item_list *to, const item_list *from)
{
    vector_clear(to);
    vector_each (stack, from)
        *vector_push(to) = *stack;
}

static void keep_character(books *b, const character_save *save)
{
    const player *p = save->player;
    account_row *row = &b->accounts[p->account];
    character next = p->character;
    next.bank = row->character.bank;
    next.claims = row->character.claims;
    if (save->parts & PART_BANK)
        copy_list(&next.bank, &p->character.bank);
    if (save->parts & PART_CLAIMS)
        copy_list(&next.claims, &p->character.claims);
    row->character = next;
    row->saved = true;
    if (save->lock_changed)
        row->locked = p->locked;
    if (save->lock_changed && p->locked)
        row->lock = *p->lock;
    if (save->release)
        row->id = ENTITY_NONE;
}

#define keep_record(rows, record, exists)              \
    do {                                               \
        for (uint32_t i = (rows)->count; i-- > 0;)     \
            if ((rows)->items[i].key == (record)->key) \
                vector_remove(rows, i);                \
        if (exists)                                    \
            *vector_push(rows) = *(record);            \
    } while (0)

static void keep_escrow(books *b, const duel_escrow *change)
{
    for (uint32_t i = b->escrows.count; i-- > 0;)
        if (b->escrows.items[i].duel == change->duel && b->escrows.items[i].account == change->account)
            vector_remove(&b->escrows, i);
    if (change->stake.count > 0)
        *vector_push(&b->escrows) = *change;
}

static void verify_replay(const duel *d)
{
    buffer packed = {0};
    region memory = {0};
    problem why;
    replay_pack(&d->match, d->fight, 1, &packed);
    const Pb__Replay *replay = replay_read(packed.data, packed.size, &memory, &why);
    if (!replay || replay_verify(replay, NULL, &why) != REPLAY_VERIFIED)
        ck_abort_msg("duel %u: %s", d->match.id, why.text);
    region_free(&memory);
    buffer_free(&packed);
}

static void commit(books *b, const game_output *out)
{
    vector_each (change, &duels_output(b->game)->escrows)
        keep_escrow(b, change);
    vector_each (d, &duels_output(b->game)->finished)
        verify_replay(*d);
    b->duels += duels_output(b->game)->finished.count;
    vector_each (save, &out->saves)
        keep_character(b, save);
    vector_each (record, &out->graves)
        keep_record(&b->graves, *record, (*record)->contents.count > 0);
    vector_each (record, &out->ground_items)
        keep_record(&b->ground, *record, (*record)->stack.quantity > 0);
    vector_each (entry, &out->ledger)
        b->ledger[entry->item] += (int64_t)entry->created - (int64_t)entry->destroyed;
    vector_each (e, &out->events)
        b->deaths += e->kind == EVENT_RESPAWNED && game_player(b->game, e->subject);
    b->tick = out->tick;
    b->next_key = out->next_key;
    game_set_durable_tick(b->game, b->tick - LESSER(b->tick, below(b, 3)));
}

static void audit(const books *b, uint64_t seed)
{
    int64_t held[SYMBOLS_MAX] = {0};
    for (size_t i = 1; i <= ACCOUNTS; i++) {
        const account_row *row = &b->accounts[i];
        scene_tally_character(held, &row->character, row->locked ? &row->lock : NULL);
    }
    vector_each (record, &b->graves)
        scene_tally(held, record->contents.items, record->contents.count);
    vector_each (record, &b->ground)
        scene_tally(held, &record->stack, 1);
    vector_each (escrow, &b->escrows)
        scene_tally(held, escrow->stake.items, escrow->stake.count);
    if (memcmp(held, b->ledger, sizeof held) != 0)
        ck_abort_msg("seed %llu, tick %u: the books do not balance", (unsigned long long)seed, b->tick);
}

static void check_who_is_in_arenas(const books *b, uint64_t seed)
{
    vector_each (each, &b->game->players) {
        const player *p = *each;
        bool fights = p->duel.duel && p->duel.duel->fight;
        bool touched = p->body.dead || p->body.in_combat;
        if (fights != player_is_away(p) || fights != (p->duel.fighter != NULL) || (fights && touched) ||
            content_arena_at(game_content(b->game), p->body.at))
            ck_abort_msg("seed %llu, tick %u: the world and an arena have mixed", (unsigned long long)seed,
                         b->tick);
    }
}

static entity_id some_target(books *b, const player *p, command_kind kind)
{
    entity_kind wanted = kind == COMMAND_PICK_UP ? KIND_ITEM
                         : kind == COMMAND_LOOT  ? KIND_GRAVE
                                                 : below(b, 2);
    if (below(b, 8) == 0)
        wanted = below(b, KIND_COUNT);
    entity_id chosen = below(b, 2000);
    uint32_t seen = 0;
    rect zones = rect_grown(rect_of_tile(zone_of(p->body.at)), 1);
    rect_each (zone, zones)
        for (const entity *e = game_zone_first(b->game, zone, wanted); e; e = game_zone_next(e))
            chosen = below(b, ++seen) == 0 ? e->id : chosen;
    return chosen;
}

static command some_world_command(books *b, const player *p)
{
    static const uint32_t quantities[] = {0, 0, 0, 1, 1, 2, 30, INT32_MAX, UINT32_MAX};
    static const char *const texts[] = {"gg", "", "\xff", NULL};
    command c = {.kind = COMMAND_MOVE + below(b, COMMAND_JOIN_QUEUE - COMMAND_MOVE),
                 .player = p->body.id,
                 .on = below(b, 3) > 0};
    if (p->window.kind != WINDOW_NONE && below(b, 4) > 0)
        c.kind = COMMAND_CHOOSE + below(b, COMMAND_CLAIM - COMMAND_CHOOSE);
    if (below(b, 8) == 0)
        c.kind = COMMAND_DRINK + below(b, COMMAND_SET_SPECIAL + 1 - COMMAND_DRINK);
    if (c.kind == COMMAND_LOGOUT && below(b, 4) > 0)
        c.kind = COMMAND_INTERACT;
    c.target = some_target(b, p, c.kind);
    c.item = below(b, 6) == 0 ? SYMBOL_NONE : scene_symbol(IDS[below(b, COUNT_OF(IDS))]);
    c.text = texts[below(b, COUNT_OF(texts))];
    c.quantity = quantities[below(b, COUNT_OF(quantities))];
    if (p->window.kind == WINDOW_SHOP && below(b, 4) == 0)
        c = (command){.kind = COMMAND_BUY, .player = c.player, .item = scene_symbol("shrimp"), .quantity = 1};
    if (c.kind == COMMAND_INTERACT)
        c.option = below(b, OPTION_COUNT + 1);
    if (c.kind == COMMAND_MOVE)
        c.to = player_is_away(p) ? tile_step(player_avatar(p)->body.at, below(b, DIRECTION_COUNT))
                                 : some_tile(b);
    if (c.kind == COMMAND_SET_STYLE || c.kind == COMMAND_UNEQUIP)
        c.quantity = below(b, SLOT_COUNT + 2);
    return c;
}

/* Mostly what takes a duel further, or few would ever be fought. */
static command_kind some_duel_kind(books *b, const player *p)
{
    const duel *d = p->duel.duel;
    if (below(b, 12) == 0)
        return COMMAND_JOIN_QUEUE + below(b, COMMAND_SET_PLAN + 1 - COMMAND_JOIN_QUEUE);
    if (!d)
        return COMMAND_CHALLENGE;
    if (d->match.phase == DUEL_PHASE_STAKES && d->match.offer.items[p->duel.side].count == 0 && below(b, 2))
        return COMMAND_SET_STAKE;
    if (d->match.phase == DUEL_PHASE_COUNTDOWN)
        return COMMAND_SET_NONCE;
    return d->match.phase == DUEL_PHASE_FIGHTING ? COMMAND_ATTACK : COMMAND_ACCEPT_DUEL;
}

static command some_duel_command(books *b, const player *p, item_amount *entry)
{
    const duel *d = p->duel.duel;
    command c = {.kind = some_duel_kind(b, p), .player = p->body.id, .text = below(b, 8) ? "gg" : "\xff"};
    c.target = d ? duel_opponent(p) : b->accounts[((p->account - 1) ^ 1) + 1].id;
    *entry = p->character.inventory[below(b, 6)];
    if (c.kind == COMMAND_SET_STAKE)
        c.stake = (item_amounts){entry, 1};
    if (c.kind == COMMAND_ACCEPT_DUEL && d)
        c.revision = d->match.offer.revision - (below(b, 16) == 0);
    if (c.kind == COMMAND_SET_DUEL_RULES)
        c.terms = (duel_terms){.no_attack = {below(b, 2), below(b, 2), below(b, 2)},
                               .no_food = below(b, 2),
                               .no_movement = below(b, 2),
                               .banned_slots = below(b, 1U << SLOT_COUNT)};
    return c;
}

/* Mostly what takes a trade further, among the same pairs that duel. */
static command some_trade_command(books *b, const player *p, item_amount *entry)
{
    const trade *t = p->trade.open;
    command c = {.kind = t ? COMMAND_ACCEPT_TRADE : COMMAND_TRADE, .player = p->body.id};
    if (below(b, 4) == 0)
        c.kind = below(b, 6) ? COMMAND_SET_OFFER : COMMAND_DECLINE_TRADE;
    c.target = b->accounts[((p->account - 1) ^ 1) + 1].id;
    *entry = p->character.inventory[below(b, 6)];
    if (c.kind == COMMAND_SET_OFFER)
        c.stake = (item_amounts){entry, 1};
    else if (t)
        c.revision = t->offer.revision - (below(b, 16) == 0);
    return c;
}

/* Every change to anything else shows in the output. */
static void take_snapshot(const game *g, const player *p, buffer *out)
{
    buffer_clear(out);
    buffer_append(out, g, sizeof *g);
    buffer_append(out, p, sizeof *p);
    buffer_append(out, p->character.bank.items, p->character.bank.count * sizeof(item_amount));
    buffer_append(out, p->character.claims.items, p->character.claims.count * sizeof(item_amount));
    buffer_append(out, g->out->changes.items, g->out->changes.count * sizeof(entity_change));
    vector_each (change, &g->out->changes)
        buffer_append(out, &change->entity->changed_parts, sizeof change->entity->changed_parts);
    buffer_append(out, g->out->ledger.items, g->out->ledger.count * sizeof(ledger_entry));
    buffer_append(out, g->shop_stocks.items, g->shop_stocks.count * sizeof(shop_stock));
    if (p->trade.open)
        buffer_append(out, p->trade.open, sizeof *p->trade.open);
    const duel *d = p->duel.duel;
    if (d)
        buffer_append(out, d, sizeof *d);
    if (d && d->fight) {
        buffer_append(out, d->fight, sizeof *d->fight);
        buffer_append(out, d->fight->game, sizeof *d->fight->game);
        buffer_append(out, player_avatar(p), sizeof *p);
    }
}

static void try_something(books *b, const player *p)
{
    item_amount entry;
    bool for_duel = b->duelling && below(b, p->duel.duel && !player_is_away(p) ? 8 : 2) > 0;
    bool for_trade = below(b, 10) < (p->trade.open ? 8U : 1U);
    command c = for_trade  ? some_trade_command(b, p, &entry)
                : for_duel ? some_duel_command(b, p, &entry)
                           : some_world_command(b, p);
    take_snapshot(b->game, p, &b->before);
    uint64_t legal = game_legal_commands(b->game, p);
    refusal foretold = game_check(b->game, &c);
    refusal answer = game_command(b->game, &c);
    take_snapshot(b->game, p, &b->after);
    bool changed =
        b->before.size != b->after.size || memcmp(b->before.data, b->after.data, b->before.size) != 0;
    if (answer != foretold || (answer != ACCEPTED && changed))
        ck_abort_msg("%s was refused with \"%s\", but changed something", command_name(c.kind),
                     refusal_code(answer));
    /* Switching off what is off is accepted, but is no reason to list the command. */
    bool switches_off = (c.kind == COMMAND_SET_PRAYER || c.kind == COMMAND_SET_SPECIAL) && !c.on;
    if (answer == ACCEPTED && !(legal >> c.kind & 1U) && !switches_off)
        ck_abort_msg("%s was accepted, but not listed as legal", command_name(c.kind));
    b->accepted_kinds |= (uint64_t)(answer == ACCEPTED) << c.kind;
}

static void meddle(books *b, const player *p)
{
    symbol item = scene_symbol(IDS[below(b, COUNT_OF(IDS))]);
    uint32_t most = content_item(b->content, item)->stackable && below(b, 2) ? INT32_MAX : 6;
    if (below(b, 12) == 0)
        game_give(b->game, p->body.id, item, 1 + below(b, most));
    if (below(b, 40) == 0)
        game_damage(b->game, p->body.id, 1 + below(b, 20));
    if (below(b, 40) == 0)
        game_set_level(b->game, p->body.id, below(b, SKILL_COUNT), 1 + below(b, 60));
    if (below(b, 300) == 0)
        game_disconnect(b->game, p->body.id);
    if (p->body.at.x < 1000)
        game_teleport(b->game, p->body.id, some_tile(b));
}

static void host_duels(books *b)
{
    /* Each takes a draw, and a few are enough. */
    while (DUEL_TICKETS_MAX - duels_tickets_wanted(b->game) < 128) {
        uint8_t secret[DUEL_SECRET_BYTES];
        random_fill(&b->random, secret, sizeof secret);
        duels_add_ticket(b->game, ++b->last_duel_id, secret);
    }
    const player *queued[DUEL_SIDES];
    uint32_t id;
    size_t count = 0;
    player_span queue = duels_queue(b->game);
    vector_each (p, &queue)
        if (count < DUEL_SIDES && *p && duels_player_is_free(*p))
            queued[count++] = *p;
    if (count == DUEL_SIDES)
        duels_start(b->game, SYMBOL_NONE,
                    (duel_entrant[]){{.player = queued[0]->body.id}, {.player = queued[1]->body.id}}, &id);
    if (below(b, 200) == 0)
        duels_cancel_all(b->game);
}

/* One who has just entered has every part changed, so a memo from before a crash does no harm. */
static void check_legal_memos(books *b, const game_output *out)
{
    uint32_t count;
    const player *const *players = game_players(b->game, &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parts = 0;
        vector_each (change, &out->changes)
            parts |= change->entity == &players[i]->body ? change->parts : 0;
        legal_memo *memo = &b->accounts[players[i]->account].legal;
        game_legal_refresh(b->game, players[i], parts, memo);
        if (memo->commands != game_legal_commands(b->game, players[i]))
            ck_abort_msg("the remembered legal commands are stale at tick %u", out->tick);
    }
}

static void play_tick(books *b)
{
    host_duels(b);
    for (uint32_t account = 1; account <= ACCOUNTS; account++) {
        account_row *row = &b->accounts[account];
        if (row->id == ENTITY_NONE)
            row->id = game_enter(b->game, &(player_arrival){.account = account,
                                                            .name = "someone",
                                                            .character = row->saved ? &row->character : NULL,
                                                            .lock = row->locked ? &row->lock : NULL});
        const player *p = game_player(b->game, row->id);
        meddle(b, p);
        for (uint32_t left = below(b, 3); left > 0; left--)
            try_something(b, p);
    }
    const game_output *out = game_step(b->game, NULL, 0);
    check_legal_memos(b, out);
    /* A crash loses the tick that was not yet stored. */
    if (below(b, 250) == 0)
        open_world(b);
    else
        commit(b, out);
    if (below(b, 100) == 0)
        game_set_content(b->game, below(b, 2) ? b->content : b->other_content);
}

static void books_free(books *b)
{
    game_free(b->game);
    for (size_t i = 0; i <= ACCOUNTS; i++)
        character_free(&b->accounts[i].character);
    vector_free(&b->graves);
    vector_free(&b->ground);
    vector_free(&b->escrows);
    buffer_free(&b->before);
    buffer_free(&b->after);
    free(b);
}

START_TEST(the_books_balance_and_refusals_change_nothing)
{
    const content *c = scene_content_with(SHORT_TIMERS);
    content_report report = {0};
    const content *other = content_overlay(c, UPHEAVAL, &report);
    ck_assert(other);
    content_report_free(&report);
    ck_assert_uint_le(symbols_count(c->symbols), SYMBOLS_MAX);
    uint64_t accepted_kinds = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        books *b = memory_new(1, sizeof *b);
        b->content = c;
        b->other_content = other;
        b->duelling = seed % 2 == 0;
        random_seed(&b->random, seed);
        open_world(b);
        for (int tick = 0; tick < TICKS; tick++) {
            play_tick(b);
            audit(b, seed);
            check_who_is_in_arenas(b, seed);
        }
        ck_assert_uint_gt(b->deaths, 20);
        ck_assert(!b->duelling || b->duels > 10);
        accepted_kinds |= b->accepted_kinds;
        books_free(b);
    }
    for (uint32_t kind = 0; kind < COMMAND_KIND_LIMIT; kind++)
        ck_assert_msg(!command_exists(kind) || accepted_kinds >> kind & 1U, "no %s was ever accepted",
                      command_name(kind));
    content_release(other);
    content_release(c);
}
END_TEST

SUITE("properties", the_books_balance_and_refusals_change_nothing)
