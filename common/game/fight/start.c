/* A fight's starting state: from loaned kits, from real characters, or from outside. */
#include "game/fight/fight.h"

const role_definition *fight_role(const kit_set_definition *set, symbol id)
{
    vector_each (role, &set->roles)
        if (role->id == id)
            return role;
    return NULL;
}

/* Weighted reservoir sampling. Call it for each choice in turn, and take the last for which it returns true.
 */
static bool reservoir_keeps(random_stream *r, uint32_t *total, int32_t weight)
{
    *total += (uint32_t)weight;
    return weight > 0 && random_below(r, *total) < (uint32_t)weight;
}

const kit_set_definition *fight_draw_kit_set(const content *c, random_stream *r)
{
    const kit_set_definition *chosen = c->kit_sets.count ? c->kit_sets.items : NULL;
    uint32_t total = 0;
    vector_each (set, &c->kit_sets)
        if (reservoir_keeps(r, &total, set->weight))
            chosen = set;
    return chosen;
}

const role_definition *fight_draw_role(const kit_set_definition *set, symbol wished, random_stream *r)
{
    const role_definition *chosen = fight_role(set, wished);
    if (chosen)
        return chosen;
    chosen = set->roles.items;
    uint32_t total = 0;
    vector_each (role, &set->roles)
        if (reservoir_keeps(r, &total, role->weight))
            chosen = role;
    return chosen;
}

const kit_definition *fight_draw_kit(const role_definition *role, random_stream *r)
{
    const kit_definition *chosen = role->kits.items;
    uint32_t total = 0;
    vector_each (kit, &role->kits)
        if (reservoir_keeps(r, &total, kit->weight))
            chosen = kit;
    return chosen;
}

void fighter_start_from_kit(fighter_start *out, const content *c, const kit_definition *kit)
{
    memcpy(out->levels, kit->levels, sizeof(out->levels));
    memset(out->inventory, 0, sizeof(out->inventory));
    memset(out->equipment, 0, sizeof(out->equipment));
    vector_each (worn, &kit->worn)
        out->equipment[content_item(c, worn->item)->slot] = *worn;
    uint32_t slot = 0;
    vector_each (carried, &kit->carried) {
        int32_t each = content_item(c, carried->item)->stackable ? carried->quantity : 1;
        for (int32_t left = carried->quantity; left > 0 && slot < INVENTORY_SLOTS_MAX; left -= each)
            out->inventory[slot++] = (item_amount){carried->item, each};
    }
    const weapon_definition *weapon = content_weapon(c, out->equipment[SLOT_WEAPON].item);
    out->style = weapon_style(weapon, kit->style);
    out->autocast = kit->spell;
    out->defensive_autocast = kit->style == STYLE_DEFENSIVE_AUTOCAST;
    out->running = true;
    out->auto_retaliate = true;
    out->kit_set = kit->set;
}

static bool is_rune(const content *c, symbol item)
{
    vector_each (spell, &c->spells)
        vector_each (rune, &spell->runes)
            if (rune->item == item)
                return true;
    return false;
}

static bool may_be_worn(const item_definition *item, const duel_terms *terms)
{
    return item->slot != SLOT_NONE && !(terms->banned_slots & 1U << item->slot);
}

static bool is_of_use(const content *c, symbol id, const duel_terms *terms)
{
    const item_definition *item = content_item(c, id);
    return may_be_worn(item, terms) || ((item->heal > 0 || item_is_potion(item)) && !terms->no_food) ||
           (item->id && !terms->no_attack[ATTACK_MAGIC] && is_rune(c, id));
}

void fighter_start_from_player(fighter_start *out, const content *c, const player *p, const duel_terms *terms)
{
    const character *own = &p->character;
    memcpy(out->levels, p->levels, sizeof(out->levels));
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++)
        out->inventory[slot] =
            is_of_use(c, own->inventory[slot].item, terms) ? own->inventory[slot] : (item_amount){0};
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++) {
        const item_definition *item = content_item(c, own->equipment[slot].item);
        out->equipment[slot] =
            item->slot == slot && may_be_worn(item, terms) ? own->equipment[slot] : (item_amount){0};
    }
    const weapon_definition *weapon = content_weapon(c, out->equipment[SLOT_WEAPON].item);
    out->style = weapon_style(weapon, own->style);
    bool casts = !terms->no_attack[ATTACK_MAGIC] && content_spell(c, own->autocast);
    out->autocast = casts ? own->autocast : SYMBOL_NONE;
    out->defensive_autocast = casts && own->defensive_autocast;
    out->running = own->running;
    out->auto_retaliate = own->auto_retaliate;
    out->kit_set = SYMBOL_NONE;
}

void fight_start_follow_kit_set(fight_start *start, const content *c)
{
    const kit_set_definition *set = content_kit_set(c, start->fighters[0].kit_set);
    start->has_rule_set = set && set->rule_set < RULE_SET_COUNT;
    start->rule_set = start->has_rule_set ? set->rule_set : RULE_SET_HYPERSCAPE;
    start->hidden_rolls = set && set->hidden_rolls;
}

void fight_start_place(fight_start *start, const arena_definition *arena, random_stream *r)
{
    const tile *places = start->terms.no_movement ? arena->close_starts : arena->starts;
    uint32_t first = random_below(r, DUEL_SIDES);
    start->fighters[0].at = places[first];
    start->fighters[1].at = places[!first];
}

void fight_start_from_kits(fight_start *out, const content *c, const arena_definition *arena,
                           const kit_definition *const kits[DUEL_SIDES], random_stream *r)
{
    *out = (fight_start){.engine = FIGHT_ENGINE_VERSION,
                         .fighters = {{.id = 1, .name = "first"}, {.id = 2, .name = "second"}}};
    for (int side = 0; side < DUEL_SIDES; side++)
        fighter_start_from_kit(&out->fighters[side], c, kits[side]);
    fight_start_follow_kit_set(out, c);
    fight_start_place(out, arena, r);
}

static bool check_stack(const content *c, item_amount stack, problem *why)
{
    if (stack.item == SYMBOL_NONE && stack.quantity == 0)
        return true;
    if (!content_has_item(c, stack.item))
        return problem_set(why, "an item is not in the content");
    if (stack.quantity <= 0)
        return problem_set(why, "the quantity of %s is not positive", symbols_name(c->symbols, stack.item));
    return true;
}

static bool check_fighter(const fighter_start *start, const content *c, const arena_definition *arena,
                          problem *why)
{
    if (start->id == ENTITY_NONE)
        return problem_set(why, "it has no id");
    if (!rect_contains(arena->floor, start->at))
        return problem_set(why, "it stands outside the arena");
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        if (start->levels[which] < 1 || (uint32_t)start->levels[which] > c->rules.skills.level_xp.count)
            return problem_set(why, "its %s level is out of range", skill_names[which]);
    for (size_t slot = 0; slot < INVENTORY_SLOTS_MAX; slot++)
        if (!check_stack(c, start->inventory[slot], why))
            return false;
    for (worn_slot slot = 0; slot < SLOT_COUNT; slot++) {
        item_amount worn = start->equipment[slot];
        if (!check_stack(c, worn, why))
            return false;
        if (worn.item && content_item(c, worn.item)->slot != slot)
            return problem_set(why, "its %s slot holds an item of another slot", worn_slot_names[slot]);
    }
    if ((uint32_t)start->style >= STYLE_AUTOCAST)
        return problem_set(why, "its style is not a weapon's");
    if (start->autocast && !content_spell(c, start->autocast))
        return problem_set(why, "its spell is not in the content");
    return true;
}

bool fight_start_check(const fight_start *start, const content *c, const arena_definition *arena,
                       problem *why)
{
    problem fault;
    for (int side = 0; side < DUEL_SIDES; side++)
        if (!check_fighter(&start->fighters[side], c, arena, &fault))
            return problem_set(why, "fighter %d: %s", side, fault.text);
    if (start->engine < 2 && (start->has_rule_set || start->hidden_rolls))
        return problem_set(why, "its engine has neither a rule set of its own nor hidden rolls");
    if (start->fighters[0].id == start->fighters[1].id)
        return problem_set(why, "both fighters have the same id");
    return true;
}
