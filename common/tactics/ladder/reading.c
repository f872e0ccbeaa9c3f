/* Reading the opponent. Both sides choose at once, so a bot sees only what the other showed a tick ago, and
 * must guess the rest from how it has answered before. */
#include "grid/sight.h"
#include "tactics/ladder/turn.h"

/* Each new choice multiplies the earlier counts by this. */
static const float FADE = 0.93F;
/* The weights of the evidence for a choice. A choice that was made in answer to another cue has a weight
 * of 1. */
static const double SAME_CUE_WEIGHT = 3, KEPT_WEIGHT = 1, SHOWN_PRIOR = 1.5, ANY_PRIOR = 0.25;

static void habit_note(habit *h, attack_type choice)
{
    for (size_t cue = 0; cue < CHOICE_COUNT; cue++)
        for (size_t i = 0; i < CHOICE_COUNT; i++)
            h->answers[cue][i] *= FADE;
    h->answers[h->own_cue][choice] += 1;
    h->kept = h->kept * FADE + (choice == h->opponent_cue ? 1.0F : 0.0F);
}

void habit_predict(const habit *h, uint32_t possible, double odds[CHOICE_COUNT])
{
    /* A step at a time for all the choices, which compiles to vector instructions with no branch. */
    double weights[CHOICE_COUNT];
    for (size_t choice = 0; choice < CHOICE_COUNT; choice++)
        weights[choice] = ANY_PRIOR + SAME_CUE_WEIGHT * h->answers[h->own_cue][choice];
    for (size_t cue = 0; cue < CHOICE_COUNT; cue++)
        for (size_t choice = 0; choice < CHOICE_COUNT; choice++)
            weights[choice] += h->answers[cue][choice];
    weights[h->opponent_cue] += SHOWN_PRIOR + KEPT_WEIGHT * h->kept;
    double total = 0;
    for (size_t choice = 0; choice < CHOICE_COUNT; choice++) {
        weights[choice] *= (int32_t)(possible >> choice & 1);
        total += weights[choice];
    }
    total += total == 0;
    for (size_t choice = 0; choice < CHOICE_COUNT; choice++)
        odds[choice] = weights[choice] / total;
}

/* The shortest cooldown that the fighter can have, since its style and its spell cannot be seen. */
static int32_t cooldown_of(const fighter_look *fighter, const content *c)
{
    if (fighter->launched_type == ATTACK_MAGIC)
        return c->rules.combat.spell_speed_ticks;
    return content_weapon(c, fighter->gear[SLOT_WEAPON])->speed_ticks +
           c->rules.attacks[fighter->launched_type].styles[STYLE_RAPID].speed_ticks;
}

static void note_reaches(ladder_notes *notes, const fight_view *view, const fighter_look *opponent,
                         const content *c)
{
    const int32_t usual[ATTACK_TYPE_COUNT] = {
        [ATTACK_MELEE] = c->rules.weapons[WEAPON_UNARMED].reach,
        [ATTACK_RANGED] = c->rules.weapons[WEAPON_BOW].reach,
        [ATTACK_MAGIC] = c->rules.combat.spell_reach,
    };
    const weapon_definition *held = content_weapon(c, opponent->gear[SLOT_WEAPON]);
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++) {
        int32_t *reach = &notes->opponent_reaches[type];
        *reach = GREATER(*reach, usual[type]);
        if (type == held->attack)
            *reach = GREATER(*reach, held->reach);
        if (opponent->launched && type == opponent->launched_type)
            *reach = GREATER(*reach, view->distance);
    }
}

void notes_take(ladder_notes *notes, const fight_view *view, const fighter_look *self,
                const fighter_look *opponent, const content *c)
{
    if (view->fight_ticks < notes->next_view_tick)
        *notes = (ladder_notes){0};
    attack_type opponent_overhead = protected_type(c, opponent->prayers);
    /* After a missed view the cues are not those that the opponent answered. */
    bool follows_on = view->fight_ticks == notes->next_view_tick;
    if (opponent->launched && follows_on)
        habit_note(&notes->attacks[notes->opponent_was_frozen], opponent->launched_type);
    if (self->launched && follows_on)
        habit_note(&notes->overheads[notes->was_frozen], opponent_overhead);
    if (opponent->launched && view->fight_ticks > notes->opponent_ready_tick)
        notes->opponent_ready_tick = view->fight_ticks - 1 + cooldown_of(opponent, c);

    note_reaches(notes, view, opponent, c);

    notes->was_frozen = self->frozen_ticks > 0;
    notes->opponent_was_frozen = opponent->frozen_ticks > 0;
    habit *attacks = &notes->attacks[notes->opponent_was_frozen];
    habit *overheads = &notes->overheads[notes->was_frozen];
    attacks->own_cue = (uint8_t)protected_type(c, self->prayers);
    attacks->opponent_cue = (uint8_t)opponent->attack;
    overheads->own_cue = (uint8_t)self->attack;
    overheads->opponent_cue = (uint8_t)opponent_overhead;
    notes->next_view_tick = view->fight_ticks + 1;
}

attack_type choose_by_worth(random_stream *r, const double worth[ATTACK_TYPE_COUNT], int exponent)
{
    double weights[ATTACK_TYPE_COUNT];
    double total = 0;
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++) {
        weights[type] = worth[type];
        for (int i = 1; i < exponent; i++)
            weights[type] *= worth[type];
        total += weights[type];
    }
    double left = total * random_next(r) / UINT32_MAX;
    attack_type chosen = (attack_type)NO_ATTACK_TYPE;
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT && left >= 0; type++) {
        chosen = weights[type] > 0 ? type : chosen;
        left -= weights[type];
    }
    return chosen;
}

bool can_close_in(const fight_view *view, const content *c, const fighter_look *attacker,
                  const fighter_look *target, attack_type type, int32_t reach)
{
    tile from = attacker->at;
    tile to = target->at;
    if (attacker->frozen_ticks == 0 && !view->terms.no_movement)
        return tile_distance(from, to) <= reach + c->rules.movement.run_steps;
    return reach_spans(rect_of_tile(from), rect_of_tile(to), reach, type == ATTACK_MELEE);
}

uint32_t possible_attacks(const ladder_notes *notes, const fight_view *view, const fighter_look *self,
                          const fighter_look *opponent, const content *c)
{
    const int32_t *reaches = notes->opponent_reaches;
    uint32_t possible = 0;
    for (attack_type type = 0; type < ATTACK_TYPE_COUNT; type++)
        if (!view->terms.no_attack[type] && can_close_in(view, c, opponent, self, type, reaches[type]))
            possible |= 1U << type;
    return possible;
}

void read_opponent(turn *t)
{
    const fight_view *view = &t->view;
    if (view->fight_ticks >= t->notes->opponent_ready_tick)
        habit_predict(&t->notes->attacks[t->notes->opponent_was_frozen],
                      possible_attacks(t->notes, view, &view->self, &view->opponent, t->content),
                      t->attack_odds);
    dressed opponent;
    view_dress(&opponent, view, &view->opponent, view->opponent.gear);
    opponent.loadout.style = STYLE_AGGRESSIVE;
    t->opponent = profile_of_loadout(t->content, t->rolls, &opponent.loadout);
}
