/* Which kinds of command a player can use now. Each answer comes from the command's own check, tried with the
 * values that could pass. */
#include "game/combat.h"
#include "game/duel_hooks.h"
#include "game/items.h"
#include "game/player.h"

typedef struct {
    const game *g;
    const player *p;
    uint64_t legal;
    uint64_t unsettled; /* the kinds that are worth another try */
} survey;

static inline void try_command(survey *s, command_kind kind, symbol id, bool on)
{
    if (!(s->unsettled & COMMAND_BIT(kind)) ||
        command_check(s->g, s->p, &(command){.kind = kind, .item = id, .on = on}) != ACCEPTED)
        return;
    s->legal |= COMMAND_BIT(kind);
    s->unsettled &= ~COMMAND_BIT(kind);
}

static inline void try_item(survey *s, command_kind kind, symbol item)
{
    try_command(s, kind, item, false);
}

static void try_carried(survey *s)
{
    symbol previous = SYMBOL_NONE;
    for (size_t i = 0; i < INVENTORY_SLOTS_MAX; i++) {
        symbol id = s->p->character.inventory[i].item;
        if (id == SYMBOL_NONE || id == previous)
            continue;
        const item_definition *item = content_item(s->g->content, id);
        if (item->heal > 0)
            try_item(s, COMMAND_EAT, id);
        if (item->prayer_xp_hundredths > 0)
            try_item(s, COMMAND_BURY, id);
        if (item->slot != SLOT_NONE)
            try_item(s, COMMAND_EQUIP, id);
        if (s->p->session.kind == SESSION_STORE)
            try_item(s, COMMAND_SELL, id);
        if (previous == SYMBOL_NONE)
            try_item(s, COMMAND_DROP, id);
        previous = id;
    }
}

static void try_session(survey *s)
{
    const player *p = s->p;
    const store_definition *store = player_store(p);
    try_item(s, COMMAND_CLOSE_SESSION, SYMBOL_NONE);
    try_item(s, COMMAND_CHOOSE, SYMBOL_NONE);
    try_item(s, COMMAND_DEPOSIT, SYMBOL_NONE);
    for (uint32_t i = 0; p->session.kind == SESSION_BANK && i < p->character.bank.count; i++)
        try_item(s, COMMAND_WITHDRAW, p->character.bank.items[i].item);
    for (uint32_t i = 0; store && i < store->offers.count; i++)
        try_item(s, COMMAND_BUY, store->offers.items[i].item);
}

static void try_prayers(survey *s)
{
    const content *c = s->g->content;
    if (s->p->prayers == 0 && s->p->character.prayer_units == 0)
        return;
    for (uint32_t i = 0; i < c->prayers.count && (s->unsettled & COMMAND_BIT(COMMAND_SET_PRAYER)); i++)
        if (c->prayers.items[i].level <= s->p->levels[SKILL_PRAYER])
            try_command(s, COMMAND_SET_PRAYER, c->prayers.items[i].id, !(s->p->prayers >> i & 1U));
}

uint64_t game_legal_commands(const game *g, const player *p)
{
    return game_legal_among(g, p, UINT64_MAX);
}

uint64_t game_legal_among(const game *g, const player *p, uint64_t wanted)
{
    /* Some value always passes for these, or it depends on a target, which is the player's to find. */
    static const uint64_t open_ended =
        COMMAND_BIT(COMMAND_STOP) | COMMAND_BIT(COMMAND_PICK_UP) | COMMAND_BIT(COMMAND_LOOT) |
        COMMAND_BIT(COMMAND_INTERACT) | COMMAND_BIT(COMMAND_CHAT) | COMMAND_BIT(COMMAND_SET_STYLE) |
        COMMAND_BIT(COMMAND_SET_AUTOCAST) | COMMAND_BIT(COMMAND_SET_RUN) |
        COMMAND_BIT(COMMAND_SET_AUTO_RETALIATE) | COMMAND_BIT(COMMAND_SWAP_SLOTS);
    survey s = {g, p, g->fight ? 0 : duels_legal_commands(g, p) & wanted,
                g->open_commands[p->body.dead][p->house] & wanted};
    if (p->body.parked)
        return s.legal;
    s.legal |= s.unsettled & open_ended;
    if (p->body.dead)
        return s.legal;
    if (wanted & COMMAND_BIT(COMMAND_ATTACK) && attack_supplied(g, p) == ACCEPTED)
        s.legal |= COMMAND_BIT(COMMAND_ATTACK);
    try_item(&s, COMMAND_MOVE, SYMBOL_NONE);
    try_item(&s, COMMAND_CLAIM, SYMBOL_NONE);
    try_item(&s, COMMAND_LOGOUT, SYMBOL_NONE);
    for (worn_slot slot = 0; slot < SLOT_COUNT && s.unsettled & COMMAND_BIT(COMMAND_UNEQUIP); slot++)
        if (p->character.equipment[slot].item != SYMBOL_NONE)
            try_item(&s, COMMAND_UNEQUIP, p->character.equipment[slot].item);
    try_carried(&s);
    try_prayers(&s);
    if (p->session.kind != SESSION_NONE)
        try_session(&s);
    return s.legal;
}

/* All that the checks read and no PART_* reports, as bits. 0 in a duel or a session, which read far more. */
static uint32_t circumstances_of(const game *g, const player *p)
{
    if (g->fight || p->duel.duel || p->session.kind != SESSION_NONE)
        return 0;
    const bool facts[] = {true,
                          p->body.dead,
                          p->body.in_combat,
                          p->leaving,
                          p->locked,
                          p->duel.queued,
                          p->duel.challenges || p->duel.challenging,
                          p->character.prayer_units > 0,
                          g->now < p->next_meal_tick,
                          g->now < p->next_burial_tick,
                          ground_has_room(g, p->body.at)};
    uint32_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        bits |= (uint32_t)facts[i] << i;
    return bits;
}

void game_legal_refresh(const game *g, const player *p, uint32_t changed_parts, legal_memo *memo)
{
    uint32_t circumstances = circumstances_of(g, p);
    if (!circumstances || circumstances != memo->circumstances || (changed_parts & ~(PART_LOOK | PART_STATS)))
        *memo = (legal_memo){game_legal_commands(g, p), circumstances};
}
