/* Which kinds of command a player can use now. Each answer comes from the command's own check, tried with the
 * values that could pass. */
#include "game/combat/combat.h"
#include "game/commands/table.h"
#include "game/duels/duels.h"
#include "game/items/items.h"

static bool passes_with_item(const game *g, const player *p, const command_row *row, symbol item)
{
    return row->check(g, p, &(command){.item = item}) == ACCEPTED;
}

bool with_nothing(const game *g, const player *p, const command_row *row)
{
    static const command NOTHING;
    return row->check(g, p, &NOTHING) == ACCEPTED;
}

bool with_text(const game *g, const player *p, const command_row *row)
{
    static const command WORD = {.text = "word"};
    return row->check(g, p, &WORD) == ACCEPTED;
}

bool with_on(const game *g, const player *p, const command_row *row)
{
    static const command ON = {.on = true};
    return row->check(g, p, &ON) == ACCEPTED;
}

/* `suits` spares the check the items that could not pass. It may be NULL. */
static inline bool with_any_of(const game *g, const player *p, const command_row *row,
                               const item_amount *slots, size_t count, bool (*suits)(const item_definition *))
{
    symbol previous = SYMBOL_NONE;
    for (size_t i = 0; i < count; i++) {
        symbol item = slots[i].item;
        if (item == SYMBOL_NONE || item == previous)
            continue;
        if ((!suits || suits(content_item(g->content, item))) && passes_with_item(g, p, row, item))
            return true;
        previous = item;
    }
    return false;
}

static bool is_food(const item_definition *item)
{
    return item->heal > 0;
}

static bool is_bones(const item_definition *item)
{
    return item->prayer_xp_hundredths > 0;
}

static bool is_gear(const item_definition *item)
{
    return item->slot != SLOT_NONE;
}

bool with_carried(const game *g, const player *p, const command_row *row)
{
    return with_any_of(g, p, row, p->character.inventory, INVENTORY_SLOTS_MAX, NULL);
}

bool with_food(const game *g, const player *p, const command_row *row)
{
    return with_any_of(g, p, row, p->character.inventory, INVENTORY_SLOTS_MAX, is_food);
}

bool with_potions(const game *g, const player *p, const command_row *row)
{
    return with_any_of(g, p, row, p->character.inventory, INVENTORY_SLOTS_MAX, item_is_potion);
}

bool with_bones(const game *g, const player *p, const command_row *row)
{
    return with_any_of(g, p, row, p->character.inventory, INVENTORY_SLOTS_MAX, is_bones);
}

bool with_gear(const game *g, const player *p, const command_row *row)
{
    return with_any_of(g, p, row, p->character.inventory, INVENTORY_SLOTS_MAX, is_gear);
}

bool with_carried_at_shop(const game *g, const player *p, const command_row *row)
{
    return p->window.kind == WINDOW_SHOP && with_carried(g, p, row);
}

bool with_worn(const game *g, const player *p, const command_row *row)
{
    return with_any_of(g, p, row, p->character.equipment, SLOT_COUNT, NULL);
}

bool with_banked(const game *g, const player *p, const command_row *row)
{
    const item_list *bank = &p->character.bank;
    return p->window.kind == WINDOW_BANK && with_any_of(g, p, row, bank->items, bank->count, NULL);
}

bool with_wares(const game *g, const player *p, const command_row *row)
{
    const shop_definition *shop = player_shop(p);
    for (uint32_t i = 0; shop && i < shop->offers.count; i++)
        if (passes_with_item(g, p, row, shop->offers.items[i].item))
            return true;
    return false;
}

bool with_prayers(const game *g, const player *p, const command_row *row)
{
    if (p->prayers == 0 && p->character.prayer_units == 0)
        return false;
    vector_each (prayer, &g->content->prayers)
        if (prayer->level <= p->levels[SKILL_PRAYER] &&
            row->check(g, p, &(command){.prayer = prayer->id, .on = !(p->prayers >> prayer->index & 1U)}) ==
                ACCEPTED)
            return true;
    return false;
}

bool with_responses(const game *g, const player *p, const command_row *row)
{
    const dialogue_node *node = player_dialogue(p);
    for (uint32_t i = 0; node && i < node->responses.count; i++)
        if (row->check(g, p, &(command){.response = i}) == ACCEPTED)
            return true;
    return false;
}

bool with_trade_revision(const game *g, const player *p, const command_row *row)
{
    const trade *t = p->trade.open;
    return t && row->check(g, p, &(command){.revision = t->offer.revision}) == ACCEPTED;
}

bool if_ready_to_trade(UNUSED const game *g, const player *p, UNUSED const command_row *row)
{
    return !p->trade.open && trade_check_ready(p) == ACCEPTED;
}

bool if_supplied(const game *g, const player *p, UNUSED const command_row *row)
{
    return attack_supplied(g, p) == ACCEPTED;
}

/* A one-word Bloom filter. Several ids share each bit, so it can only rule an item out. */
static uint64_t bit_of(symbol item)
{
    return UINT64_C(1) << item % 64;
}

/* Most players have the runes for no spell, and this spares a search of the inventory for each rune. */
static bool may_have_runes(const spell_definition *spell, uint64_t at_hand)
{
    vector_each (rune, &spell->runes)
        if (!(at_hand & bit_of(rune->item)))
            return false;
    return true;
}

bool if_can_cast(const game *g, const player *p, UNUSED const command_row *row)
{
    int32_t level = entity_level(&p->body, SKILL_MAGIC);
    uint64_t at_hand = 0;
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++)
        at_hand |= bit_of(p->character.inventory[slot].item);
    vector_each (rune, &player_weapon(p)->supplies)
        at_hand |= bit_of(*rune);
    vector_each (spell, &g->content->spells)
        if (spell->level <= level && may_have_runes(spell, at_hand) &&
            spell_supplied(g, p, spell) == ACCEPTED)
            return true;
    return false;
}

bool if_free(UNUSED const game *g, const player *p, UNUSED const command_row *row)
{
    return !p->house && duels_player_is_free(p);
}

bool if_negotiating(UNUSED const game *g, const player *p, UNUSED const command_row *row)
{
    return p->duel.duel && match_is_negotiating(&p->duel.duel->match);
}

/* Among the `wanted` kinds that have the flag `where`. */
static uint64_t legal_among(const game *g, const player *p, uint64_t wanted, uint32_t where)
{
    uint64_t legal = 0;
    for (; wanted; wanted &= wanted - 1) {
        const command_row *row = &COMMANDS[__builtin_ctzll(wanted)];
        if (row->flags & where && command_is_in_engine(row, g) && command_check_player(row, p) == ACCEPTED &&
            (!row->is_legal || row->is_legal(g, p, row)))
            legal |= wanted & -wanted;
    }
    return legal;
}

uint64_t fight_legal_commands(const fight *f, int side, uint64_t wanted)
{
    return fight_is_over(f) ? 0 : legal_among(f->game, f->fighters[side], wanted, IN_FIGHT);
}

uint64_t game_legal_commands(const game *g, const player *p)
{
    if (!player_is_away(p))
        return legal_among(g, p, UINT64_MAX, IN_WORLD);
    const duel *d = p->duel.duel;
    uint64_t for_fighter = d->match.phase == DUEL_PHASE_FIGHTING
                               ? fight_legal_commands(d->fight, p->duel.side, UINT64_MAX)
                               : legal_among(d->fight->game, p->duel.fighter, UINT64_MAX, OUTSIDE_TURNS);
    return legal_among(g, p, UINT64_MAX, WHILE_AWAY) | for_fighter;
}

/* The state that the checks read and no PART_* covers, as bits. It is 0, for "do not cache", in a duel or a
 * window, where the checks read far more. */
static uint32_t circumstances_of(const game *g, const player *p)
{
    if (p->duel.duel || p->window.kind != WINDOW_NONE)
        return 0;
    const bool facts[] = {true,
                          p->body.dead,
                          p->body.in_combat,
                          p->leaving,
                          p->locked,
                          p->duel.queued,
                          (p->trade.asked || p->trade.requesters[0]) && !decline_trade_check(g, p, NULL),
                          p->duel.challenges || p->duel.challenging,
                          p->character.prayer_units > 0,
                          !tick_reached(g, p->next_meal_tick),
                          !tick_reached(g, p->next_burial_tick),
                          !tick_reached(g, p->next_drink_tick),
                          !tick_reached(g, p->next_combo_food_tick),
                          ground_has_room(g, p->body.at)};
    uint32_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        bits |= (uint32_t)facts[i] << i;
    return bits;
}

void game_legal_refresh(const game *g, const player *p, uint32_t changed_parts, legal_memo *memo)
{
    /* Most changes of skills are only XP. One that moves a level changes PART_STANCE too. */
    static const uint32_t UNREAD = PART_LOOK | PART_STATS | PART_SKILLS;
    uint32_t circumstances = circumstances_of(g, p);
    if (!circumstances || circumstances != memo->circumstances || (changed_parts & ~UNREAD))
        *memo = (legal_memo){game_legal_commands(g, p), circumstances};
}
