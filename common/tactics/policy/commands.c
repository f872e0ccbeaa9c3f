/* From a choice for each head to a tick's commands. */
#include "tactics/policy/private.h"

typedef struct {
    const policy_memory *memory;
    const policy_repertoire *known;
    const fight_view *view;
    const content *content;
    uint8_t choices[POLICY_HEADS]; /* each of them open */
    orders orders;
} decision;

/* In the one order in which a tick can take all three. */
static void order_supplies(decision *d)
{
    const policy_stock *stock = &d->memory->stock;
    if (d->choices[HEAD_FOOD])
        order(&d->orders, (command){.kind = COMMAND_EAT, .item = stock->food});
    if (d->choices[HEAD_POTION])
        order(&d->orders, (command){.kind = COMMAND_DRINK, .item = stock->potions[d->choices[HEAD_POTION]]});
    if (d->choices[HEAD_COMBO_FOOD])
        order(&d->orders, (command){.kind = COMMAND_EAT, .item = stock->combo_food});
}

/* This tick's vengeance may take the runes for a spell. Its potion may put one beyond the fighter, or bring a
 * better one back. */
static symbol spell_after_supplies(const decision *d, const strike *s)
{
    if (!d->choices[HEAD_POTION] && !d->choices[HEAD_VENGEANCE])
        return strike_spell(s, d->view, d->content);
    fight_view after = *d->view;
    if (d->choices[HEAD_VENGEANCE])
        view_spend_runes(&after, d->content, content_spell(d->content, d->known->vengeance));
    if (d->choices[HEAD_POTION])
        view_drink(&after, content_item(d->content, d->memory->stock.potions[d->choices[HEAD_POTION]]));
    return strike_spell(s, &after, d->content);
}

/* False if it cannot be made after all. */
static bool order_strike(decision *d, const strike *s)
{
    symbol spell = s->spells[0] ? spell_after_supplies(d, s) : SYMBOL_NONE;
    if (s->spells[0] && !spell)
        return false;
    symbol arrows = s->arrows ? s->arrows : d->view->self.gear[SLOT_ARROWS];
    order_setup_and_attack(&d->orders, d->view,
                           &(attack_setup){s->weapon, arrows, spell, s->style, s->energy > 0});
    return true;
}

static void order_outfit(decision *d, strike_choice choice)
{
    const symbol *gear = d->view->self.gear;
    const symbol *outfit = d->known->outfits[choice][d->choices[HEAD_ARMOUR]];
    symbol weapon = choice ? d->known->strikes[choice].weapon : gear[SLOT_WEAPON];
    uint32_t changes = outfit_changes(d->known, outfit, gear, content_weapon(d->content, weapon)->two_handed);
    for (; changes; changes &= changes - 1)
        order(&d->orders, (command){.kind = COMMAND_EQUIP, .item = outfit[__builtin_ctz(changes)]});
}

/* The offensive prayers go with the attack. */
static void order_prayers(decision *d, strike_choice choice)
{
    const policy_repertoire *known = d->known;
    prayer_set wanted = d->view->self.prayers;
    if (d->view->prayer_points == 0)
        return;
    if (choice)
        wanted = (wanted & known->all_overheads) | known->offensive[known->strikes[choice].type];
    if (d->choices[HEAD_OVERHEAD])
        wanted = (wanted & ~known->all_overheads) | known->overheads[d->choices[HEAD_OVERHEAD]];
    order_prayer_set(&d->orders, d->view, d->content, wanted);
}

static void order_move(decision *d, move_choice choice)
{
    const fight_view *view = d->view;
    if (choice == MOVE_STOP) {
        order(&d->orders, (command){.kind = COMMAND_STOP});
        return;
    }
    tile to = choice == MOVE_AWAY ? choose_retreat_tile(view, d->content, INT16_MAX)
                                  : choose_place(view, d->content,
                                                 d->memory->of_opponent.habits.opponent_reaches[ATTACK_MELEE],
                                                 choice == MOVE_INTO_REACH);
    order(&d->orders, (command){.kind = COMMAND_MOVE, .to = to});
}

uint32_t policy_commands(const policy_memory *memory, const fight_view *view, const content *c,
                         const uint8_t choices[POLICY_HEADS], command out[TACTICS_COMMANDS_MAX])
{
    decision d = {memory, &memory->known, view, c, .orders = {out, 0, TACTICS_COMMANDS_MAX, view->self.id}};
    for (policy_head head = 0; head < POLICY_HEADS; head++)
        d.choices[head] = is_open(memory, head, choices[head]) ? choices[head] : 0;

    /* Before a potion can drain the level that it needs. */
    if (d.choices[HEAD_VENGEANCE])
        order(&d.orders, (command){.kind = COMMAND_CAST, .spell = d.known->vengeance});
    order_supplies(&d);
    strike_choice made = d.choices[HEAD_ATTACK];
    if (made && !order_strike(&d, &d.known->strikes[made]))
        made = STRIKE_NONE;
    /* A move would cancel the attack. */
    if (!made && d.choices[HEAD_MOVE])
        order_move(&d, d.choices[HEAD_MOVE]);
    order_prayers(&d, made);
    if (made || d.choices[HEAD_ARMOUR])
        order_outfit(&d, made);
    order_run_without_retaliation(&d.orders, view);
    return d.orders.count;
}
