/* A view, and what is remembered of earlier ones, as a row of numbers. They use only the four operations of
 * arithmetic, so they are the same on every machine. */
#include "tactics/policy/encoding.h"
#include "tactics/policy/private.h"

/* What is worked out about one of the two fighters. */
typedef struct {
    const policy_impression *seen;
    uint32_t can_launch; /* 1 << attack_type, by where both stand */
    attack_type protected_from;
    double attack_odds[CHOICE_COUNT], overhead_odds[CHOICE_COUNT];
} reading;

/* For each strike against the opponent as it is dressed, before any protection prayer. */
typedef struct {
    float accuracy[STRIKE_LANES], damage[STRIKE_LANES], kill[STRIKE_LANES];
} estimates;

/* Each feature's name, its value, and the value that counts as 1. */
#define POSE_FEATURES(X, who, r, f)                                             \
    X(who "health", (f)->hp, (f)->max_hp)                                       \
    X(who "hitpoints", (f)->hp, 128)                                            \
    X(who "healed", (r)->seen->healed, 3 * (f)->max_hp)                         \
    X(who "attacking", (f)->attacking, 1)                                       \
    X(who "melee", (f)->attack == ATTACK_MELEE, 1)                              \
    X(who "ranged", (f)->attack == ATTACK_RANGED, 1)                            \
    X(who "magic", (f)->attack == ATTACK_MAGIC, 1)                              \
    X(who "protects_melee", (r)->protected_from == ATTACK_MELEE, 1)             \
    X(who "protects_ranged", (r)->protected_from == ATTACK_RANGED, 1)           \
    X(who "protects_magic", (r)->protected_from == ATTACK_MAGIC, 1)             \
    X(who "overhead", ((f)->prayers & m->known.all_overheads) != 0, 1)          \
    X(who "offensive_prayer", ((f)->prayers & ~m->known.all_overheads) != 0, 1) \
    X(who "launched", (f)->launched, 1)                                         \
    X(who "last_melee", (r)->seen->last_attack >> ATTACK_MELEE & 1, 1)          \
    X(who "last_ranged", (r)->seen->last_attack >> ATTACK_RANGED & 1, 1)        \
    X(who "last_magic", (r)->seen->last_attack >> ATTACK_MAGIC & 1, 1)

/* The opponent's is the least that it can be. */
#define COOLDOWN_FEATURES(X, who, ticks)   \
    X(who "attack_ready", (ticks) == 0, 1) \
    X(who "attack_in_1", (ticks) == 1, 1)  \
    X(who "attack_in_2", (ticks) == 2, 1)  \
    X(who "ticks_until_attack", ticks, 8)

#define CONDITION_FEATURES(X, who, r, f)                                              \
    X(who "can_melee", (r)->can_launch >> ATTACK_MELEE & 1, 1)                        \
    X(who "frozen", (f)->frozen_ticks > 0, 1)                                         \
    X(who "thaws_next", (f)->frozen_ticks == 1, 1)                                    \
    X(who "frozen_ticks", (f)->frozen_ticks, 32)                                      \
    X(who "freeze_immune", has_status(f, STATUS_FREEZE_IMMUNITY), 1)                  \
    X(who "vengeance", has_status(f, STATUS_REFLECT), 1)                              \
    X(who "poisoned", has_status(f, STATUS_POISON) || has_status(f, STATUS_VENOM), 1) \
    X(who "special_energy", (f)->special_energy, c->rules.effects.special_energy)     \
    X(who "attack_boost", (f)->boosts[SKILL_ATTACK], 32)                              \
    X(who "strength_boost", (f)->boosts[SKILL_STRENGTH], 32)                          \
    X(who "defense_boost", (f)->boosts[SKILL_DEFENSE], 32)                            \
    X(who "ranged_boost", (f)->boosts[SKILL_RANGED], 32)                              \
    X(who "magic_boost", (f)->boosts[SKILL_MAGIC], 32)

#define ODDS_FEATURES(X, who, r)                                          \
    X(who "odds_of_melee", (r)->attack_odds[ATTACK_MELEE], 1)             \
    X(who "odds_of_ranged", (r)->attack_odds[ATTACK_RANGED], 1)           \
    X(who "odds_of_magic", (r)->attack_odds[ATTACK_MAGIC], 1)             \
    X(who "odds_of_protect_melee", (r)->overhead_odds[ATTACK_MELEE], 1)   \
    X(who "odds_of_protect_ranged", (r)->overhead_odds[ATTACK_RANGED], 1) \
    X(who "odds_of_protect_magic", (r)->overhead_odds[ATTACK_MAGIC], 1)   \
    X(who "odds_of_no_protection", (r)->overhead_odds[NO_ATTACK_TYPE], 1)

#define STRIKE_FEATURES(X, what, values)                          \
    X("melee_" what, (values)[STRIKE_MELEE], 1)                   \
    X("heavy_melee_" what, (values)[STRIKE_HEAVY_MELEE], 1)       \
    X("ranged_" what, (values)[STRIKE_RANGED], 1)                 \
    X("heavy_ranged_" what, (values)[STRIKE_HEAVY_RANGED], 1)     \
    X("spell_" what, (values)[STRIKE_SPELL], 1)                   \
    X("freeze_spell_" what, (values)[STRIKE_FREEZE_SPELL], 1)     \
    X("special_" what, (values)[STRIKE_SPECIAL], 1)               \
    X("second_special_" what, (values)[STRIKE_SECOND_SPECIAL], 1) \
    X("third_special_" what, (values)[STRIKE_THIRD_SPECIAL], 1)   \
    X("instant_special_" what, (values)[STRIKE_INSTANT_SPECIAL], 1)

#define FIGHTER_FEATURES(X, who) \
    POSE_FEATURES(X, who, , )    \
    COOLDOWN_FEATURES(X, who, ) CONDITION_FEATURES(X, who, , ) ODDS_FEATURES(X, who, )

#define ESTIMATE_FEATURES(X)                            \
    STRIKE_FEATURES(X, "damage", e->damage)             \
    STRIKE_FEATURES(X, "kill_chance", e->kill)          \
    X("melee_accuracy", e->accuracy[STRIKE_MELEE], 1)   \
    X("ranged_accuracy", e->accuracy[STRIKE_RANGED], 1) \
    X("magic_accuracy", GREATER(e->accuracy[STRIKE_SPELL], e->accuracy[STRIKE_FREEZE_SPELL]), 1)

#define OTHER_FEATURES(X)                                                                           \
    X("opponent_max_hit", m->opponent_profile.max_hit, view->self.max_hp)                           \
    X("opponent_can_kill", m->opponent_profile.max_hit >= view->self.hp - view->incoming_damage, 1) \
    X("opponent_weapon_speed", held->speed_ticks, 8)                                                \
    X("opponent_holds_special",                                                                     \
      held->special.energy > 0 && held->special.energy <= view->opponent.special_energy, 1)         \
    X("health_lead", view->self.hp - view->opponent.hp, view->self.max_hp)                          \
    X("health_after_incoming", view->self.hp - view->incoming_damage, view->self.max_hp)            \
    X("incoming", view->incoming, 2)                                                                \
    X("incoming_next", view->incoming > 0 && view->incoming_ticks <= 1, 1)                          \
    X("ticks_until_incoming", view->incoming_ticks, 4)                                              \
    X("incoming_hidden", view->incoming_hidden, 1)                                                  \
    X("distance", view->distance, 12)                                                               \
    X("beside", east + north == 1, 1)                                                               \
    X("diagonal", east == 1 && north == 1, 1)                                                       \
    X("distance_2", view->distance == 2, 1)                                                         \
    X("distance_3", view->distance == 3, 1)                                                         \
    X("in_reach", view->in_reach, 1)                                                                \
    X("moving", view->moving, 1)                                                                    \
    X("room", room_of(view, view->self.at), 8)                                                      \
    X("opponent_room", room_of(view, view->opponent.at), 8)                                         \
    X("dressed_against_melee", is_dressed_against(m, view, ATTACK_MELEE), 1)                        \
    X("dressed_against_ranged", is_dressed_against(m, view, ATTACK_RANGED), 1)                      \
    X("dressed_against_magic", is_dressed_against(m, view, ATTACK_MAGIC), 1)                        \
    X("special_armed", view->special_armed, 1)                                                      \
    X("meals", m->stock.meals, 8)                                                                   \
    X("meal_heal", meal_heal, view->self.max_hp)                                                    \
    X("meal_fits", meal_heal > 0 && view->self.hp + meal_heal <= view->self.max_hp, 1)              \
    X("combo_meals", m->stock.combo_meals, 4)                                                       \
    X("heal_doses", m->stock.doses[POTION_HEAL], 8)                                                 \
    X("restore_doses", m->stock.doses[POTION_RESTORE], 8)                                           \
    X("boost_melee_doses", m->stock.doses[POTION_BOOST_MELEE], 4)                                   \
    X("boost_ranged_doses", m->stock.doses[POTION_BOOST_RANGED], 4)                                 \
    X("boost_magic_doses", m->stock.doses[POTION_BOOST_MAGIC], 4)                                   \
    X("ticks_until_eat", view->ticks_until_eat, 4)                                                  \
    X("ticks_until_drink", view->ticks_until_drink, 4)                                              \
    X("ticks_until_combo_food", view->ticks_until_combo_food, 4)                                    \
    X("ticks_until_vengeance", view->ticks_until_self_spell, 64)                                    \
    X("prayer_points", view->prayer_points, view->levels[SKILL_PRAYER])                             \
    X("last_prayer_points", view->prayer_points, 16)                                                \
    X("arrows", view->arrows, 64)                                                                   \
    X("time", view->fight_ticks, c->rules.duels.limit_ticks)                                        \
    X("last_ticks", c->rules.duels.limit_ticks - view->fight_ticks, 32)

#define AS_NAME(name, value, unit) name,
#define AS_VALUE(name, value, unit) value,
#define AS_UNIT(name, value, unit) unit,
#define AS_FRACTION(name, value, unit) *next++ = (float)(value);
#define COUNT(list, ...) COUNT_OF(((const char *[]){list(AS_NAME, __VA_ARGS__)}))

/* Where each group begins, in a fighter's features and in the whole row. */
enum {
    FIRST_COOLDOWN = COUNT(POSE_FEATURES, "", , ),
    FIRST_CONDITION = FIRST_COOLDOWN + COUNT(COOLDOWN_FEATURES, "", ),
    FIRST_ODDS = FIRST_CONDITION + COUNT(CONDITION_FEATURES, "", , ),
    FIRST_OF_OPPONENT = FIRST_ODDS + COUNT(ODDS_FEATURES, "", ),
    FIRST_ESTIMATE = 2 * FIRST_OF_OPPONENT,
};

static const char *const NAMES[] = {FIGHTER_FEATURES(AS_NAME, "") FIGHTER_FEATURES(AS_NAME, "opponent_")
                                        ESTIMATE_FEATURES(AS_NAME) OTHER_FEATURES(AS_NAME)};
_Static_assert(COUNT_OF(NAMES) == POLICY_FEATURES, "POLICY_FEATURES is the length of the list");

const char *policy_feature_name(uint32_t index)
{
    return index < POLICY_FEATURES ? NAMES[index] : NULL;
}

/* To the nearest fence. */
static int32_t room_of(const fight_view *view, tile at)
{
    return LESSER(LESSER(at.x - view->floor.min_x, view->floor.max_x - at.x),
                  LESSER(at.z - view->floor.min_z, view->floor.max_z - at.z));
}

static bool is_dressed_against(const policy_memory *m, const fight_view *view, attack_type type)
{
    const symbol *outfit = m->known.outfits[STRIKE_NONE][ARMOUR_FIRST_AGAINST + type];
    symbol differs = 0;
    for (size_t slot = SLOT_HELMET; slot < SLOT_ARROWS; slot++)
        differs |= (symbol)((outfit[slot] != SYMBOL_NONE) & (outfit[slot] != view->self.gear[slot]));
    return !differs;
}

/* Of `look`, as `watcher` sees it. */
static void read_fighter(reading *r, policy_impression *seen, const fight_view *view, const content *c,
                         const fighter_look *watcher, const fighter_look *look)
{
    const ladder_notes *habits = &seen->habits;
    if (habits->next_view_tick > 0)
        seen->healed += GREATER(look->hp - seen->hp, 0);
    seen->hp = look->hp;
    if (look->launched)
        seen->last_attack = (uint8_t)(1U << look->launched_type);
    notes_take(&seen->habits, view, watcher, look, c);

    r->seen = seen;
    r->can_launch = possible_attacks(habits, view, watcher, look, c);
    const habit *overheads = &habits->overheads[habits->was_frozen];
    r->protected_from = overheads->opponent_cue;
    habit_predict(&habits->attacks[habits->opponent_was_frozen], r->can_launch, r->attack_odds);
    habit_predict(overheads, UINT32_MAX, r->overhead_odds);
}

static void write_fighter(const policy_memory *m, policy_impression *seen, const fight_view *view,
                          const content *c, const fighter_look *watcher, const fighter_look *look,
                          float out[restrict FIRST_OF_OPPONENT])
{
    reading r;
    read_fighter(&r, seen, view, c, watcher, look);
    int32_t wait = GREATER(seen->habits.opponent_ready_tick - view->fight_ticks, 0);
#define COUNTED(X) \
    POSE_FEATURES(X, "", &r, look) COOLDOWN_FEATURES(X, "", wait) CONDITION_FEATURES(X, "", &r, look)
    write_shares((int32_t[]){COUNTED(AS_VALUE)}, (int32_t[]){COUNTED(AS_UNIT)}, FIRST_ODDS, out);
    float *next = out + FIRST_ODDS;
    ODDS_FEATURES(AS_FRACTION, "", &r)
}

static void profile_opponent(policy_memory *m, const fight_view *view, const content *c)
{
    const fighter_look *opponent = &view->opponent;
    prayer_set prayers = opponent->prayers & ~m->known.all_overheads;
    if (m->opponent_profile.speed_ticks > 0 && prayers == m->opponent_prayers &&
        memcmp(m->opponent_gear, opponent->gear, sizeof m->opponent_gear) == 0 &&
        memcmp(m->opponent_boosts, opponent->boosts, sizeof m->opponent_boosts) == 0)
        return;
    m->opponent_prayers = prayers;
    memcpy(m->opponent_gear, opponent->gear, sizeof m->opponent_gear);
    memcpy(m->opponent_boosts, opponent->boosts, sizeof m->opponent_boosts);
    dressed guess;
    view_dress(&guess, view, opponent, opponent->gear);
    guess.loadout.style = STYLE_AGGRESSIVE;
    guess.loadout.prayers = prayers;
    m->opponent_profile = profile_of_loadout(c, view_rolls(view, c), &guess.loadout);
}

static float level_share(const fight_view *view, skill_type skill)
{
    return (float)GREATER(view->levels[skill] + view->self.boosts[skill], 1) /
           (float)GREATER(view->levels[skill], 1);
}

/* Exact distributions would cost many times the rest of a tick. These take rolls and damage to grow in
 * proportion to levels, and damage to be spread evenly about its mean. */
static void estimate(estimates *e, const policy_memory *m, const fight_view *view)
{
    const policy_repertoire *known = &m->known;
    const float aims[ATTACK_TYPE_COUNT] = {level_share(view, SKILL_ATTACK), level_share(view, SKILL_RANGED),
                                           level_share(view, SKILL_MAGIC)};
    const float forces[ATTACK_TYPE_COUNT] = {level_share(view, SKILL_STRENGTH), aims[ATTACK_RANGED], 1};
    float aim[STRIKE_LANES] = {0};
    float force[STRIKE_LANES] = {0};
    float defense[STRIKE_LANES] = {0};
    for (size_t i = STRIKE_MELEE; i < STRIKE_CHOICES; i++) {
        const strike *s = &known->strikes[i];
        aim[i] = aims[s->type];
        force[i] = forces[s->type] * (float)(s->energy <= view->self.special_energy);
        defense[i] = (float)GREATER(m->opponent_profile.defense_rolls[s->bonus], 0);
    }
    float hp = (float)view->opponent.hp;
    float damage_unit = 2 / (float)GREATER(view->opponent.max_hp, 1);
    for (size_t i = 0; i < STRIKE_LANES; i += LANES) {
        floats attack = LANES_AT(known->attack_rolls, i) * LANES_AT(aim, i);
        floats guard = LANES_AT(defense, i);
        floats upset = lesser(attack, guard) / (2 * greater(attack, guard) + 2);
        floats accuracy = upset + pick(attack > guard, 1 - 2 * upset, all_lanes(0));
        floats mean = LANES_AT(known->mean_damage, i) * LANES_AT(force, i);
        floats most = LANES_AT(known->most_damage, i) * LANES_AT(force, i);
        floats enough = (most + 1 - hp) / (2 * (most - mean) + 1);
        LANES_AT(e->accuracy, i) = accuracy;
        LANES_AT(e->damage, i) = lesser(accuracy * mean * damage_unit, all_lanes(1));
        LANES_AT(e->kill, i) = accuracy * lesser(greater(enough, all_lanes(0)), all_lanes(1));
    }
}

static void write_estimates(const policy_memory *m, const fight_view *view, float *restrict out)
{
    estimates made;
    const estimates *e = &made;
    estimate(&made, m, view);
    float *next = out;
    ESTIMATE_FEATURES(AS_FRACTION)
}

/* All but what write_fighter() writes. */
static void write_the_rest(policy_memory *m, const fight_view *view, const content *c,
                           float out[restrict POLICY_FEATURES], int8_t mask[POLICY_CHOICES])
{
    profile_opponent(m, view, c);
    menu_make(m, view, c);
    write_estimates(m, view, out + FIRST_ESTIMATE);
    /* A fighter knows its own wait exactly. */
    write_shares((int32_t[]){COOLDOWN_FEATURES(AS_VALUE, "", view->ticks_until_attack)},
                 (int32_t[]){COOLDOWN_FEATURES(AS_UNIT, "", )}, FIRST_CONDITION - FIRST_COOLDOWN,
                 out + FIRST_COOLDOWN);

    const weapon_definition *held = content_weapon(c, view->opponent.gear[SLOT_WEAPON]);
    int32_t meal_heal = content_item(c, m->stock.food)->heal;
    int32_t east = abs(view->opponent.at.x - view->self.at.x);
    int32_t north = abs(view->opponent.at.z - view->self.at.z);
    const int32_t values[] = {OTHER_FEATURES(AS_VALUE)};
    write_shares(values, (int32_t[]){OTHER_FEATURES(AS_UNIT)}, COUNT_OF(values),
                 out + POLICY_FEATURES - COUNT_OF(values));

    uint64_t open = 0;
    for (size_t head = POLICY_HEADS; head-- > 0;)
        open = open << policy_head_sizes[head] | m->open[head];
    write_mask(open, POLICY_CHOICES, mask);
}

static void write_opponent(policy_memory *m, const fight_view *view, const content *c, float *features)
{
    if (!m->known.surveyed)
        policy_survey(&m->known, view, c);
    write_fighter(m, &m->of_opponent, view, c, &view->self, &view->opponent, features + FIRST_OF_OPPONENT);
}

void policy_observe(policy_memory *memory, const fight_view *view, const content *c,
                    float features[POLICY_FEATURES], int8_t mask[POLICY_CHOICES])
{
    write_opponent(memory, view, c, features);
    write_fighter(memory, &memory->of_self, view, c, &view->opponent, &view->self, features);
    write_the_rest(memory, view, c, features, mask);
}

void policy_observe_both(policy_memory *const memories[DUEL_SIDES], const fight_view *const views[DUEL_SIDES],
                         const content *c, float *features, int8_t *masks)
{
    float *rows[DUEL_SIDES] = {features, features + POLICY_FEATURES};
    for (size_t side = 0; side < DUEL_SIDES; side++)
        write_opponent(memories[side], views[side], c, rows[side]);
    for (size_t side = 0; side < DUEL_SIDES; side++) {
        memcpy(rows[side], rows[!side] + FIRST_OF_OPPONENT, FIRST_OF_OPPONENT * sizeof(float));
        write_the_rest(memories[side], views[side], c, rows[side], masks + side * POLICY_CHOICES);
    }
}
