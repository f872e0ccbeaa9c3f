#include "protocol/duel_message.h"

#include "protocol/values.h"

#include <sodium.h>

static const char NO_PRAYER[] = "none";

Pb__DuelRules *duel_terms_message(const duel_terms *terms, region *memory)
{
    Pb__DuelRules *m = region_new(memory, 1, sizeof(*m));
    pb__duel_rules__init(m);
    m->no_melee = terms->no_attack[ATTACK_MELEE];
    m->no_ranged = terms->no_attack[ATTACK_RANGED];
    m->no_magic = terms->no_attack[ATTACK_MAGIC];
    m->no_prayer = terms->no_prayer;
    m->no_food = terms->no_food;
    m->no_movement = terms->no_movement;
    m->no_forfeit = terms->no_forfeit;
    if (terms->banned_slots)
        m->banned_slots = region_new(memory, SLOT_COUNT, sizeof(*m->banned_slots));
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++)
        if (terms->banned_slots & 1U << slot)
            m->banned_slots[m->n_banned_slots++] = (Pb__WornSlot)(slot + 1);
    return m;
}

bool duel_terms_read(const Pb__DuelRules *message, duel_terms *out)
{
    memset(out, 0, sizeof(*out));
    if (!message)
        return true;
    out->no_attack[ATTACK_MELEE] = message->no_melee;
    out->no_attack[ATTACK_RANGED] = message->no_ranged;
    out->no_attack[ATTACK_MAGIC] = message->no_magic;
    out->no_prayer = message->no_prayer;
    out->no_food = message->no_food;
    out->no_movement = message->no_movement;
    out->no_forfeit = message->no_forfeit;
    for (size_t i = 0; i < message->n_banned_slots; i++) {
        worn_slot slot = worn_slot_from_message(message->banned_slots[i]);
        if (slot == SLOT_NONE)
            return false;
        out->banned_slots |= 1U << slot;
    }
    return true;
}

Pb__Plan *duel_plan_message(const duel_plan *plan, const symbols *table, region *memory)
{
    Pb__Plan *m = region_new(memory, 1, sizeof(*m));
    pb__plan__init(m);
    m->approach = (Pb__Approach)plan->approach;
    if (plan->has_style)
        m->style = style_to_message(plan->style);
    if (plan->has_prayer)
        m->prayer = plan->prayer ? symbols_name(table, plan->prayer) : NO_PRAYER;
    m->eat_below_percent = (uint32_t)plan->eat_below_pct;
    return m;
}

duel_plan duel_plan_read(const Pb__Plan *message, const symbols *table)
{
    if (!message)
        return (duel_plan){0};
    duel_plan plan = {
        .approach = LESSER((uint32_t)message->approach, APPROACH_COUNT),
        .has_style = message->style != PB__STYLE__STYLE_UNSPECIFIED,
        .style = style_from_message(message->style),
        .has_prayer = message->prayer[0] != '\0',
        .eat_below_pct = (int32_t)LESSER(message->eat_below_percent, 100),
    };
    if (plan.has_prayer && strcmp(message->prayer, NO_PRAYER) != 0) {
        symbol known = symbols_find(table, message->prayer);
        plan.prayer = known ? known : SYMBOL_UNKNOWN;
    }
    return plan;
}

static const char *hex(const uint8_t *bytes, size_t size, region *memory)
{
    return sodium_bin2hex(region_new(memory, size * 2 + 1, 1), size * 2 + 1, bytes, size);
}

static Pb__Fighter *fighter_message(const duel *d, int side, const symbols *names, region *memory)
{
    const duel_fighter *fighter = &d->fighters[side];
    Pb__Fighter *m = region_new(memory, 1, sizeof(*m));
    pb__fighter__init(m);
    m->name = region_copy_text(memory, fighter->name);
    m->id = fighter->id;
    m->house = fighter->house;
    m->model = region_copy_text(memory, fighter->model);
    m->role = symbols_name(names, fighter->role);
    m->kit = symbols_name(names, fighter->kit);
    m->accepted = fighter->accepted;
    m->connected = fighter->absent_ticks == 0;
    m->nonce = region_copy_text(memory, fighter->nonce);

    const player *shown = d->fight ? d->fight->fighters[side] : fighter->player;
    m->hp = (uint32_t)shown->body.hp;
    m->max_hp = (uint32_t)shown->body.max_hp;
    m->damage_dealt = d->fight ? shown->damage_dealt : 0;

    m->n_stake = fighter->stake.count;
    m->stake = region_new(memory, m->n_stake, sizeof(Pb__Stack *));
    for (size_t i = 0; i < m->n_stake; i++) {
        Pb__Stack *stack = m->stake[i] = region_new(memory, 1, sizeof(*stack));
        pb__stack__init(stack);
        stack->item = symbols_name(names, fighter->stake.items[i].item);
        stack->quantity = (uint32_t)fighter->stake.items[i].quantity;
    }
    return m;
}

static void add_arena(Pb__Duel *m, const duel *d, region *memory)
{
    rect floor = d->fight->arena->floor;
    m->arena = (uint32_t)d->fight->arena->id;
    m->bounds = region_new(memory, 1, sizeof(*m->bounds));
    pb__bounds__init(m->bounds);
    m->bounds->min_x = floor.min_x;
    m->bounds->min_z = floor.min_z;
    m->bounds->max_x = floor.max_x;
    m->bounds->max_z = floor.max_z;
    m->fight_ticks = d->fight->ticks;
    m->commitment = hex(d->commitment, sizeof(d->commitment), memory);
}

static Pb__Duel *describe(const duel *d, bool with_outcome, const symbols *names, region *memory)
{
    Pb__Duel *m = region_new(memory, 1, sizeof(*m));
    pb__duel__init(m);
    m->id = d->id;
    m->phase = (Pb__DuelPhase)d->phase;
    m->scheduled = d->scheduled;
    m->featured = d->featured;
    m->rules = duel_terms_message(&d->terms, memory);
    m->revision = d->revision;
    m->kit_set = symbols_name(names, d->kit_set);
    m->n_fighters = DUEL_SIDES;
    m->fighters = region_new(memory, DUEL_SIDES, sizeof(Pb__Fighter *));
    for (int side = 0; side < DUEL_SIDES; side++)
        m->fighters[side] = fighter_message(d, side, names, memory);
    if (d->fight)
        add_arena(m, d, memory);
    if (with_outcome) {
        if (d->result.winner != DUEL_NO_WINNER)
            m->winner = m->fighters[d->result.winner]->name;
        m->reason = duel_reason_name(d->result.reason);
        m->secret = hex(d->secret, sizeof(d->secret), memory);
    }
    return m;
}

Pb__Duel *duel_message(const game *g, const duel *d, entity_id viewer, region *memory)
{
    Pb__Duel *m = describe(d, d->revealed, game_content(g)->symbols, memory);
    m->phase_ticks_left = duel_phase_ticks_left(g, d);
    for (int side = 0; side < DUEL_SIDES; side++)
        if (d->fighters[side].id == viewer)
            m->opponent = d->fighters[!side].id;
    return m;
}

Pb__Duel *duel_record_message(const duel *d, region *memory)
{
    return describe(d, true, d->fight->content->symbols, memory);
}
