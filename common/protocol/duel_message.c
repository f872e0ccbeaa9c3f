#include "protocol/duel_message.h"

#include "protocol/values.h"
#include "service/message.h"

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

static Pb__Fighter *fighter_message(const match *from, int side, const player *body, const symbols *names,
                                    region *memory)
{
    const match_side *own = &from->sides[side];
    Pb__Fighter *m = message_new(&pb__fighter__descriptor, memory);
    m->name = region_copy_text(memory, own->name);
    m->id = own->id;
    m->house = own->house;
    m->model = region_copy_text(memory, own->model);
    m->role = symbols_name(names, own->role);
    m->kit = symbols_name(names, own->kit);
    m->accepted = from->offer.accepted[side];
    m->connected = own->absent_ticks == 0;
    m->nonce = region_copy_text(memory, own->nonce);
    m->hp = (uint32_t)body->body.hp;
    m->max_hp = (uint32_t)body->body.max_hp;
    const item_pile *stake = &from->offer.items[side];
    m->n_stake = stake->count;
    m->stake = stacks_to_messages(names, (item_amounts){stake->items, stake->count}, memory);
    return m;
}

static void add_fight(Pb__Duel *m, const match *from, const fight *f, region *memory)
{
    rect floor = f->arena->floor;
    m->arena = (uint32_t)f->arena->id;
    m->bounds = region_new(memory, 1, sizeof(*m->bounds));
    pb__bounds__init(m->bounds);
    m->bounds->min_x = floor.min_x;
    m->bounds->min_z = floor.min_z;
    m->bounds->max_x = floor.max_x;
    m->bounds->max_z = floor.max_z;
    m->fight_ticks = f->ticks;
    m->commitment = hex(from->commitment, sizeof(from->commitment), memory);
    for (int side = 0; side < DUEL_SIDES; side++)
        m->fighters[side]->damage_dealt = f->fighters[side]->damage_dealt;
}

static const char *unrated_reason(const match *from)
{
    static const char *const NAMES[] = {
        [DUEL_UNRATED_NONE] = "", [DUEL_UNRATED_SEED] = "seed", [DUEL_UNRATED_MANY_AT_ONCE] = "many_at_once"};
    /* Its fighters choose each other, and bring their own gear. */
    if (!from->scheduled && !from->world_free)
        return "challenge";
    for (const match_side *own = from->sides; own < from->sides + DUEL_SIDES; own++)
        if (from->unrated == DUEL_UNRATED_NONE && own->house && !own->account && !own->bot_rating)
            return "unmeasured_bot";
    return NAMES[from->unrated];
}

static const char *kind_of(const match *from)
{
    if (from->world_free)
        return "match";
    return from->scheduled ? "scheduled" : "challenge";
}

static Pb__Duel *describe(const match *from, const player *const bodies[DUEL_SIDES], const symbols *names,
                          region *memory)
{
    Pb__Duel *m = message_new(&pb__duel__descriptor, memory);
    m->id = from->id;
    m->phase = (Pb__DuelPhase)from->phase;
    m->scheduled = from->scheduled;
    m->featured = from->featured;
    m->kind = kind_of(from);
    m->clock = from->lockstep ? "lockstep" : "realtime";
    m->label = region_copy_text(memory, from->label);
    m->unrated_reason = unrated_reason(from);
    m->rated = !m->unrated_reason[0];
    m->seeded = match_is_seeded(from);
    m->content_version = from->content_version;
    m->rules = duel_terms_message(&from->terms, memory);
    m->revision = from->offer.revision;
    m->kit_set = symbols_name(names, from->kit_set);
    m->n_fighters = DUEL_SIDES;
    m->fighters = region_new(memory, DUEL_SIDES, sizeof(Pb__Fighter *));
    for (int side = 0; side < DUEL_SIDES; side++)
        m->fighters[side] = fighter_message(from, side, bodies[side], names, memory);
    return m;
}

static void add_outcome(Pb__Duel *m, const match *from, region *memory)
{
    m->winner = region_copy_text(memory, match_winner_name(from, from->result));
    m->reason = duel_reason_name(from->result.reason);
    m->seed = from->seed;
    m->secret = hex(from->secret, sizeof(from->secret), memory);
}

static Pb__Duel *show(const match *from, const fight *f, const player *const bodies[DUEL_SIDES],
                      const symbols *names, entity_id viewer, region *memory)
{
    Pb__Duel *m = describe(from, bodies, names, memory);
    if (f)
        add_fight(m, from, f, memory);
    if (from->revealed)
        add_outcome(m, from, memory);
    m->phase_ticks_left = match_ticks_left(from);
    for (int side = 0; side < DUEL_SIDES; side++)
        if (from->sides[side].id == viewer)
            m->opponent = from->sides[!side].id;
    return m;
}

Pb__Duel *duel_message(const game *g, const duel *d, entity_id viewer, region *memory)
{
    const player *bodies[DUEL_SIDES] = {player_avatar(d->players[0]), player_avatar(d->players[1])};
    return show(&d->match, d->fight, bodies, game_content(g)->symbols, viewer, memory);
}

Pb__Duel *duel_fight_message(const match *from, const fight *f, entity_id viewer, region *memory)
{
    return show(from, f, f->fighters, f->content->symbols, viewer, memory);
}

static Pb__Conduct *conduct_message(const side_conduct *from, const symbols *names, region *memory)
{
    Pb__Conduct *m = message_new(&pb__conduct__descriptor, memory);
    m->own_ticks = from->own_ticks;
    m->plan_ticks = from->plan_ticks;
    m->house_ticks = from->house_ticks;
    m->decisions = from->decisions;
    m->thinking_ms = (uint32_t)LESSER(from->thinking_ms, UINT32_MAX);
    m->plan_count = from->plan_count;
    m->n_plans = LESSER(from->plan_count, CONDUCT_PLANS_MAX);
    m->plans = region_new(memory, m->n_plans, sizeof(Pb__UsedPlan *));
    for (size_t i = 0; i < m->n_plans; i++) {
        m->plans[i] = message_new(&pb__used_plan__descriptor, memory);
        m->plans[i]->tick = from->plans[i].tick;
        m->plans[i]->plan = duel_plan_message(&from->plans[i].plan, names, memory);
    }
    return m;
}

Pb__Duel *duel_record_message(const match *from, const fight *f, region *memory)
{
    Pb__Duel *m = describe(from, f->fighters, f->content->symbols, memory);
    add_fight(m, from, f, memory);
    add_outcome(m, from, memory);
    for (int side = 0; side < DUEL_SIDES; side++) {
        const match_side *own = &from->sides[side];
        Pb__Fighter *record = m->fighters[side];
        record->conduct = conduct_message(&own->conduct, f->content->symbols, memory);
        record->rating_before = own->bot_rating;
        if (own->model[0] && !conduct_shows_influence(&own->conduct))
            record->model = own->house ? HOUSE_TACTICS_MODEL : "";
    }
    return m;
}
