/* What content may say about effects, and what it is told when it says something else. */
#include "tests/unit/content/workshop.h"

#define POTION(effect) "items: [{id: x, name: X, effects: [" effect "]}]"
#define RING(effect) "items: [{id: x, name: X, equipSlot: ring, effects: [" effect "]}]"
#define SWORD(effect) "items: [{id: x, name: X, weaponType: sword, effects: [" effect "]}]"
#define SPELL(keys) "spells: [{id: x, name: X, " keys "}]"

START_TEST(an_effect_that_cannot_work_is_a_fault_that_says_why)
{
    static const struct {
        const char *text, *fault;
    } CASES[] = {
        {POTION("{type: freez, ticks: 3}"), "freeze"},
        {POTION("{amount: 3}"), "effects[0].type: missing"},
        {POTION("{type: heal, amount: 3, ticks: 3}"), "effects[0].ticks: a heal effect has no use for it"},
        {POTION("{type: heal}"), "needs one of: amount, percent"},
        {POTION("{type: boost, amount: 3}"), "needs stats"},
        {POTION("{type: boost, stats: [], amount: 3}"), "at least one"},
        {POTION("{type: boost, stats: [prayer], amount: 3}"), "use restore"},
        {POTION("{type: hits, count: 2}"), "it needs an attack"},
        {POTION("{type: heal, percent: 50, of: damage}"), "it needs an attack"},
        {POTION("{type: heal, amount: 5, when: struck}"), "only gear, a prayer or an NPC"},
        {POTION("{type: protect, from: [melee], percent: 50}"), "it needs ticks"},
        {POTION("{type: freeze, ticks: 0}"), "it needs ticks"},
        {RING("{type: heal, amount: 5, healthPct: 10}"), "needs when: struck"},
        {RING("{type: reflect, amount: 5, chance: 0.5}"), "always holds"},
        {RING("{type: roll, damage: 2, chance: 0.5}"), "can have a chance"},
        {RING("{type: venom, ammo: rune_arrow}"), "only for the attacks of a weapon"},
        {RING("{type: protect, from: [melee], percent: 101}"), "more than 100"},
        {SWORD("{type: venom, ammo: rune_arow}"), "did you mean \"rune_arrow\""},
        {SWORD("{type: roll, percent: 20}"), "needs a skill"},
        {SWORD("{type: roll, least: 9, most: 8}"), "least is above most"},
        {SWORD("{type: hits, count: 9}"), "from 2 to 8"},
        {SWORD("{type: roll, amount: 1, chance: 0.1}, {type: roll, amount: 2, chance: 0.1}"),
         "only one roll"},
        {"items: [{id: x, name: X, special: {energy: 5}}]", "only a weapon"},
        {"items: [{id: x, name: X, weaponType: sword, special: {instant: true}}]", "special.energy: missing"},
        {"items: [{id: x, name: X, comboFood: true}]", "only food"},
        {"items: [{id: x, name: X, healAmount: 3, leaves: bones}]", "only a potion"},
        {"items: [{id: x, name: X, effects: [{type: cure}], leaves: coins}]", "stackable"},
        {"items: [{id: x, name: X, healAmount: 3, equipSlot: ring, effects: [{type: cure}]}]",
         "both food and gear"},
        {SPELL("level: 3"), "baseMaxHit: missing"},
        {SPELL("baseMaxHit: 3, cooldownTicks: 9"), "only an onSelf spell"},
        {"npcs: [{id: x, name: X, combat: {attackType: magic, spellId: vengeance}}]", "is onSelf"},
        {"kitSets: [{id: x, name: X, levels: 99, spell: ice_rush, roles: [{id: r}]}]",
         "not among the attack spells"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_has(faults_of(CASES[i].text), CASES[i].fault);
}
END_TEST

START_TEST(keys_that_the_first_release_ignored_still_do_nothing)
{
    const content *c = overlaid("items: [{id: x, name: X, equipSlot: ring, bonuses: {magicDamage: 50}}]\n"
                                "npcs: [{id: x, name: X, combat: {poisonous: true}}]");
    ck_assert_int_eq(content_item(c, id_of("x"))->bonuses.magic_damage_thousandths, 0);
    ck_assert_uint_eq(content_npc(c, id_of("x"))->effects.count, 0);
}
END_TEST

START_TEST(a_kit_set_has_what_it_names_or_else_all_that_is_not_opt_in)
{
    const content *c = overlaid(
        "prayers: [{id: mine, name: M, drainEffect: 1}, {id: piety, name: P, drainEffect: 1}]\n"
        "kitSets: [{id: x, extends: novice, prayers: [], spells: [ice_rush], spell: ice_rush,"
        " levels: 99, roles: [{id: r, carried: [[water_rune, 9], [chaos_rune, 9], [death_rune, 9]]}]}]");
    const kit_set_definition *silent = content_kit_set(c, id_of("novice"));
    const kit_set_definition *naming = content_kit_set(c, id_of("x"));
    ck_assert(kit_set_has_prayer(silent, content_prayer(c, id_of("mine"))));
    ck_assert(kit_set_has_prayer(silent, content_prayer(c, id_of("piety"))));
    ck_assert(!kit_set_has_prayer(silent, content_prayer(c, id_of("rigour"))));
    ck_assert(!kit_set_has_prayer(naming, content_prayer(c, id_of("thick_skin"))));
    ck_assert(kit_set_has_spell(naming, content_spell(c, id_of("ice_rush"))));
    ck_assert(!kit_set_has_spell(naming, content_spell(c, id_of("wind_strike"))));
    assert_round_trip(c);
}
END_TEST

SUITE("effects", an_effect_that_cannot_work_is_a_fault_that_says_why,
      keys_that_the_first_release_ignored_still_do_nothing,
      a_kit_set_has_what_it_names_or_else_all_that_is_not_opt_in)
