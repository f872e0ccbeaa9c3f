/* Seeded fights against what `tickstone calc` predicts, by Pearson's chi-squared test. The rolls are tiny, so
 * that one point in any constant moves the odds by far more than chance does. */
#include "tests/unit/game/cast.h"

#include <math.h>

enum {
    SAMPLES = 30000,
    /* A miss, and a hit for each damage. */
    OUTCOMES = 16,
    /* Chance alone exceeds this once in a million, with 15 degrees of freedom. */
    CRITICAL_VALUE = 57,
};

static const char GEAR[] =
    "items: [{id: club, name: Club, type: weapon, weaponType: mace, attackSpeed: 1,"
    "         bonuses: {attack: -63, strength: 605, defense: -63}},"
    "        {id: sling, extends: shortbow, attackSpeed: 1, bonuses: {attackRanged: -63, rangedStrength: "
    "605}},"
    "        {id: twig, extends: staff_of_air, bonuses: {attackMagic: -63}}],"
    "spells: [{id: wind_strike, extends: wind_strike, attackSpeed: 1}],"
    "npcs: [{id: post, extends: dummy, bonuses: {defense: -63, defenseRanged: -63, defenseMagic: -63}},"
    "       {id: pest, extends: sparrer, stats: {attack: 1, strength: 57}, bonuses: {attack: -63},"
    "        combat: {attackSpeedTicks: 1}}]";

typedef struct {
    const char *weapon, *mob;
    bool npc_attacks;
} bout;

static const bout MELEE = {"club", "post", false};
static const bout RANGED = {"sling", "post", false};
static const bout MAGIC = {"twig", "post", false};
static const bout MAULED = {"club", "pest", true};

typedef struct {
    scene *s;
    entity *attacker, *defender;
} ring;

static ring ring_new(const char *rules, bout b)
{
    region memory = {0};
    scene *s = scene_new(region_printf(&memory, "{rules: {%s}, %s}", rules, GEAR));
    region_free(&memory);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    entity *mob = scene_npc(s, b.mob, FIELD(1, 0));
    scene_level(s, ada, SKILL_STRENGTH, 3);
    scene_level(s, ada, SKILL_CONSTITUTION, 99);
    scene_wear(s, ada, b.weapon, 1);
    if (b.weapon == RANGED.weapon)
        scene_wear(s, ada, "bronze_arrow", SAMPLES * 2);
    if (b.weapon == MAGIC.weapon) {
        learn_wind_strike(s, ada);
        scene_give(s, ada, "mind_rune", SAMPLES * 2);
    }
    attack(s, ada, mob);
    return b.npc_attacks ? (ring){s, mob, &ada->body} : (ring){s, &ada->body, mob};
}

static void predict(const char *rules, bout b, double expected[OUTCOMES])
{
    ring r = ring_new(rules, b);
    const combat_profile *p = &r.attacker->profile;
    chance odds = rolls_hit_chance(&r.s->content->rules.rolls, p->attack_roll,
                                   r.defender->profile.defense_rolls[p->bonus]);
    double hits = SAMPLES * (double)odds.numerator / (double)odds.denominator;
    ck_assert_int_lt(p->max_hit + 1, OUTCOMES);
    expected[0] = SAMPLES - hits;
    for (int32_t drawn = 0; drawn <= p->max_hit; drawn++)
        expected[1 + GREATER(drawn, p->min_hit)] += hits / (p->max_hit + 1);
    scene_free(r.s);
}

static void observe(const char *rules, bout b, uint32_t observed[OUTCOMES])
{
    ring r = ring_new(rules, b);
    player *ada = entity_player(b.npc_attacks ? r.defender : r.attacker);
    character start = ada->character;
    for (uint32_t samples = 0; samples < SAMPLES;) {
        const game_output *out = game_step(r.s->game, NULL, 0);
        vector_each (e, &out->events) {
            if (e->kind == EVENT_ENTITY_DAMAGED && e->subject == r.defender->id) {
                observed[e->damaged.did_hit ? LESSER(1 + e->damaged.damage, OUTCOMES - 1) : 0]++;
                samples++;
            }
        }
        /* Nobody dies, and no level rises. */
        r.attacker->hp = r.attacker->max_hp;
        r.defender->hp = r.defender->max_hp;
        for (skill_type which = 0; which < SKILL_COUNT; which++)
            ada->character.xp_hundredths[which] = start.xp_hundredths[which];
    }
    scene_free(r.s);
}

static double chi_squared(const char *predicted_rules, const char *played_rules, bout b)
{
    double expected[OUTCOMES] = {0};
    uint32_t observed[OUTCOMES] = {0};
    predict(predicted_rules, b, expected);
    observe(played_rules, b, observed);
    double sum = 0;
    for (size_t i = 0; i < OUTCOMES; i++) {
        if (expected[i] > 0)
            sum += pow(observed[i] - expected[i], 2) / expected[i];
        else if (observed[i] > 0)
            return INFINITY;
    }
    return sum;
}

START_TEST(fights_agree_with_the_calculator)
{
    static const char *const sets[] = {"ruleSet: hyperscape", "ruleSet: osrs"};
    const bout bouts[] = {MELEE, RANGED, MAGIC, MAULED};
    for (size_t set = 0; set < COUNT_OF(sets); set++)
        for (size_t i = 0; i < COUNT_OF(bouts); i++)
            ck_assert_double_lt(chi_squared(sets[set], sets[set], bouts[i]), CRITICAL_VALUE);
}
END_TEST

START_TEST(a_constant_that_is_off_by_one_is_caught)
{
    const struct {
        const char *fault;
        bout b;
    } rows[] = {
        {"ruleSets: {hyperscape: {playerAccuracyBase: {melee: 9}}}", MELEE},
        {"ruleSets: {hyperscape: {playerAccuracyBase: {magic: 7}}}", MAGIC},
        {"ruleSets: {hyperscape: {playerStrengthBase: 9}}", RANGED},
        {"ruleSets: {hyperscape: {npcDefenseBase: 8}}", MELEE},
        {"ruleSets: {hyperscape: {npcStrengthBase: 7}}", MAULED},
        {"ruleSets: {hyperscape: {bonusBase: 65}}", MELEE},
        {"ruleSets: {hyperscape: {maxHitRounding: 321}}", MELEE},
        {"ruleSets: {hyperscape: {maxHitDivisor: 639}}", MELEE},
        {"ruleSets: {hyperscape: {playerMinHit: 1}}", MAGIC},
        {"attacks: {ranged: {styles: {accurate: {accuracy: 2}}}}", RANGED},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ck_assert_msg(chi_squared("", rows[i].fault, rows[i].b) > CRITICAL_VALUE, "not caught: %s",
                      rows[i].fault);
}
END_TEST

SUITE("statistics", fights_agree_with_the_calculator, a_constant_that_is_off_by_one_is_caught)
