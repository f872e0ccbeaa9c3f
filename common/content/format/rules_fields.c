/* The fields of the rules. The shipped rules.yaml gives every one its value and says what it means. */
#include "content/format/field.h"

#define FIGURE(member, least, most) WHOLE(least, most), AT(OWNER, member), REQUIRED
#define SPAN(member, least) FIGURE(member, least, TICKS_MAX)
#define PERCENT(member) FIGURE(member, 0, 100)
#define SWITCH(member) BOOLEAN, AT(OWNER, member), REQUIRED

#define OWNER roll_rules
#define BASES(member) KEYED(attack_type_names, int32_t, WHOLE(0, 100)), AT(OWNER, member), REQUIRED, BRIEF
static const field roll_fields[] = {
    {"playerAccuracyBase", BASES(player_accuracy_base)},
    {"playerStrengthBase", FIGURE(player_strength_base, 0, 100)},
    {"playerDefenseBase", BASES(player_defense_base)},
    {"styleDefends", KEYED(attack_type_names, bool, BOOLEAN), AT(OWNER, style_defends), REQUIRED},
    {"longrangeDefense", FIGURE(longrange_defense, 0, 100)},
    {"magicDefenseMagicPct", PERCENT(magic_defense_magic_pct)},
    {"magicDefenseDefensePct", PERCENT(magic_defense_defense_pct)},
    {"magicDefenseFloorsEach", SWITCH(magic_defense_floors_each)},
    {"weakPrayerPct", PERCENT(weak_prayer_pct)},
    {"weakPrayerMaxLevel", FIGURE(weak_prayer_max_level, 0, LEVEL_MAX)},
    {"npcAccuracyBase", FIGURE(npc_accuracy_base, 0, 100)},
    {"npcStrengthBase", FIGURE(npc_strength_base, 0, 100)},
    {"npcDefenseBase", FIGURE(npc_defense_base, 0, 100)},
    {"npcUsesAttackBonuses", SWITCH(npc_uses_attack_bonuses)},
    {"spellsScaleInTier", SWITCH(spells_scale_in_tier)},
    {"playerMinHit", FIGURE(player_min_hit, 0, 100)},
    {"negativeRollsCount", SWITCH(negative_rolls_count)},
    {"bonusBase", FIGURE(bonus_base, 0, 1000)},
    {"maxHitRounding", FIGURE(max_hit_rounding, 0, 10000)},
    {"maxHitDivisor", FIGURE(max_hit_divisor, 1, 10000)},
    {0},
};
#undef OWNER

static const field style_fields[] = {
    {"accuracy", WHOLE(0, 100), AT(style_rules, accuracy)},
    {"strength", WHOLE(0, 100), AT(style_rules, strength)},
    {"defense", WHOLE(0, 100), AT(style_rules, defense)},
    {"speedTicks", WHOLE(-10, 10), AT(style_rules, speed_ticks)},
    {"reach", WHOLE(0, 10), AT(style_rules, reach)},
    {"xp", KEYED(skill_names, int32_t, DECIMAL(0, 1000, 100)), AT(style_rules, xp_hundredths),
     .help = "For each point of damage."},
    {0},
};

#define OWNER attack_rules
static const field attack_fields[] = {
    {"delayBaseTicks", FIGURE(delay_base_ticks, 0, 100)},
    {"delayOffset", FIGURE(delay_offset, 0, 100)},
    {"delayDivisor", FIGURE(delay_divisor, 0, 100)},
    {"launchMs", FIGURE(launch_ms, 0, 60000)},
    {"maxReach", FIGURE(max_reach, 1, 15)},
    {"styles", KEYED(combat_style_names, style_rules, GROUP(style_fields)), AT(OWNER, styles)},
    {0},
};
#undef OWNER

#define OWNER weapon_rules
static const field weapon_fields[] = {
    {"attackType", CHOICE(attack_type_names), AT(OWNER, attack), REQUIRED},
    {"attackStyle", CHOICE(bonus_type_names), AT(OWNER, bonus), REQUIRED},
    {"styles", CHOICES(combat_style_names), AT(OWNER, styles), REQUIRED},
    {"defaultStyle", CHOICE(combat_style_names), AT(OWNER, default_style), REQUIRED},
    {"attackSpeed", FIGURE(speed_ticks, 1, 100)},
    {"attackRange", FIGURE(reach, 1, 15)},
    {"twoHanded", BOOLEAN, AT(OWNER, two_handed)},
    {0},
};
#undef OWNER

#define OWNER movement_rules
static const field movement_fields[] = {
    {"walkSteps", FIGURE(walk_steps, 1, 2)},
    {"runSteps", FIGURE(run_steps, 1, 2)},
    {"passThroughTicks", FIGURE(pass_through_ticks, 0, 100)},
    {0},
};
#undef OWNER

#define OWNER combat_rules
static const field combat_fields[] = {
    {"maxDamage", FIGURE(max_damage, 1, 30000)},
    {"maxHitDelayTicks", FIGURE(max_hit_delay_ticks, 0, 15)},
    {"minFlightMs", FIGURE(min_flight_ms, 0, 60000)},
    {"timeoutTicks", SPAN(timeout_ticks, 1)},
    {"retaliateDivisor", FIGURE(retaliate_divisor, 1, 100)},
    {"retaliateExtraTicks", FIGURE(retaliate_extra_ticks, 0, 100)},
    {"emoteEarlyTicks", FIGURE(emote_early_ticks, 0, 100)},
    {"lingerTicks", SPAN(linger_ticks, 0)},
    {"regenerationTicks", SPAN(regeneration_ticks, 1)},
    {"regenerationHitpoints", FIGURE(regeneration_hitpoints, 0, 100)},
    {"spellReach", FIGURE(spell_reach, 1, 15)},
    {"spellSpeedTicks", FIGURE(spell_speed_ticks, 1, 100)},
    {0},
};
#undef OWNER

#define OWNER skill_rules
static const field skill_fields[] = {
    {"startLevels", KEYED(skill_names, int32_t, LEVEL), AT(OWNER, start_levels), REQUIRED, BRIEF},
    {"maxXp", FIGURE(max_xp, 1, 2000000000)},
    {"levelXp", LIST_OF(LEVEL_MAX, int32_t, WHOLE(0, 2000000000)), .low = LEVEL_MAX, AT(OWNER, level_xp),
     REQUIRED},
    {"baseWeight", FIGURE(base_weight_thousandths, 0, 10), .scale = 1000},
    {"offenseWeight", FIGURE(offense_weight_thousandths, 0, 10), .scale = 1000},
    {"prayerDivisor", FIGURE(prayer_divisor, 1, 100)},
    {"distancePct", FIGURE(distance_pct, 0, 1000)},
    {0},
};
#undef OWNER

#define OWNER food_rules
static const field food_fields[] = {
    {"eatTicks", FIGURE(eat_ticks, 0, 100)},
    {"attackDelayTicks", FIGURE(attack_delay_ticks, 0, 100)},
    {"maxHeal", FIGURE(max_heal, 1, 10000)},
    {0},
};
#undef OWNER

#define OWNER prayer_rules
static const field prayer_rule_fields[] = {
    {"drainBase", FIGURE(drain_base, 1, 10000)},
    {"drainPerBonus", FIGURE(drain_per_bonus, 0, 100)},
    {"buryTicks", FIGURE(bury_ticks, 0, 100)},
    {0},
};
#undef OWNER

/* Stored bundles and replays of the first release lack these, so each has a default. */
#define EFFECT_FIGURE(member, least, most, usual) \
    WHOLE(least, most), AT(effect_rules, member), .fallback = (usual)
static const field effect_rule_fields[] = {
    {"drinkTicks", EFFECT_FIGURE(drink_ticks, 0, 100, 3)},
    {"comboFoodTicks", EFFECT_FIGURE(combo_food_ticks, 0, 100, 3)},
    {"comboFoodAttackDelayTicks", EFFECT_FIGURE(combo_food_attack_delay_ticks, 0, 100, 2)},
    {"levelDriftTicks", EFFECT_FIGURE(level_drift_ticks, 1, 30000, 100)},
    {"specialEnergy", EFFECT_FIGURE(special_energy, 1, 1000, 100)},
    {"energyTicks", EFFECT_FIGURE(energy_ticks, 1, 30000, 50)},
    {"energyGain", EFFECT_FIGURE(energy_gain, 1, 1000, 10)},
    {"freezeImmunityTicks", EFFECT_FIGURE(freeze_immunity_ticks, 0, 1000, 5)},
    {"poisonTicks", EFFECT_FIGURE(poison_ticks, 1, 30000, 30)},
    {"poisonDivisor", EFFECT_FIGURE(poison_divisor, 1, 30, 5)},
    {"venomFirstDamage", EFFECT_FIGURE(venom_first_damage, 1, 1000, 6)},
    {"venomRise", EFFECT_FIGURE(venom_rise, 0, 1000, 2)},
    {"venomMaxDamage", EFFECT_FIGURE(venom_max_damage, 1, 1000, 20)},
    {0},
};

#define OWNER npc_rules
static const field npc_rule_fields[] = {
    {"speedTicks", FIGURE(speed_ticks, 1, 100)},
    {"reach", FIGURE(reach, 1, 15)},
    {"respawnTicks", SPAN(respawn_ticks, 0)},
    {"wanderRadius", FIGURE(wander_radius, 0, 1000)},
    {"aggroRange", FIGURE(aggro_range, 0, 32)},
    {"alwaysAggroRange", FIGURE(always_aggro_range, 0, 32)},
    {"bossAggroRange", FIGURE(boss_aggro_range, 0, 32)},
    {"leashRange", FIGURE(leash_range, 1, 1000)},
    {"derivedLeashFactor", FIGURE(derived_leash_factor, 1, 30)},
    {"derivedLeashMin", FIGURE(derived_leash_min, 1, 1000)},
    {"aggressiveLevelFactor", FIGURE(aggressive_level_factor, 1, 100)},
    {"alertTicks", SPAN(alert_ticks, 0)},
    {"loseTargetTicks", SPAN(lose_target_ticks, 1)},
    {"stuckTicks", SPAN(stuck_ticks, 1)},
    {"wanderPauseMinTicks", SPAN(wander_pause_min_ticks, 0)},
    {"wanderPauseMaxTicks", SPAN(wander_pause_max_ticks, 0)},
    {"missThreat", FIGURE(miss_threat_hundredths, 0, 100), .scale = 100},
    {"packSharePct", PERCENT(pack_share_pct)},
    {"packRange", FIGURE(pack_range, 0, 32)},
    {"dropOwnedTicks", SPAN(drop_owned_ticks, 0)},
    {"dropLastsTicks", SPAN(drop_lasts_ticks, 1)},
    {0},
};
#undef OWNER

#define OWNER item_rules
static const field item_rule_fields[] = {
    {"inventorySlots", FIGURE(inventory_slots, 1, INVENTORY_SLOTS_MAX)},
    {"bankSlots", FIGURE(bank_slots, 1, BANK_SLOTS_MAX)},
    {"maxStack", FIGURE(max_stack, 1, INT32_MAX)},
    {"droppedOwnedTicks", SPAN(dropped_owned_ticks, 0)},
    {"droppedLastsTicks", SPAN(dropped_lasts_ticks, 1)},
    {"sessionDistance", FIGURE(session_distance, 1, 15)},
    {"chatCharacters", FIGURE(chat_characters, 1, 200)},
    {"currency", ID_IN(SECTION_ITEMS), REQUIRED},
    {0},
};
#undef OWNER

#define OWNER death_rules
static const field death_fields[] = {
    {"keptItems", FIGURE(kept_items, 0, 8)},
    {"wildernessKeptItems", FIGURE(wilderness_kept_items, 0, 8)},
    {"protectedItems", FIGURE(protected_items, 0, 8)},
    {"respawnTicks", SPAN(respawn_ticks, 1)},
    {"graveTicks", SPAN(grave_ticks, 1)},
    {"graveSpillTicks", SPAN(grave_spill_ticks, 1)},
    {"wildernessOwnedTicks", SPAN(wilderness_owned_ticks, 0)},
    {"wildernessLastsTicks", SPAN(wilderness_lasts_ticks, 1)},
    {0},
};
#undef OWNER

#define OWNER duel_rules
static const field duel_fields[] = {
    {"challengeTicks", SPAN(challenge_ticks, 1)},
    {"negotiationTicks", SPAN(negotiation_ticks, 1)},
    {"waitingTicks", SPAN(waiting_ticks, 1)},
    {"maxChallenges", FIGURE(max_challenges, 1, CHALLENGES_MAX)},
    {"countdownTicks", SPAN(countdown_ticks, 1)},
    {"limitTicks", FIGURE(limit_ticks, 1, 6000)},
    {"disconnectTicks", SPAN(disconnect_ticks, 1)},
    {"startDistance", FIGURE(start_distance, 1, 100)},
    {"announcementTicks", SPAN(announcement_ticks, 1)},
    {"resultTicks", SPAN(result_ticks, 1)},
    {"gapTicks", SPAN(gap_ticks, 0)},
    {"freeArenas", FIGURE(free_arenas, 0, 64)},
    {"freeHouseAgents", FIGURE(free_house_agents, 0, 256)},
    {0},
};
#undef OWNER

#define OWNER tactics_rules
const field tactics_fields[] = {
    {"desperatePct", PERCENT(desperate_pct)},
    {"finishingPct", PERCENT(finishing_pct)},
    {"openingTicks", SPAN(opening_ticks, 0)},
    {"eatPct", PERCENT(eat_pct)},
    {"desperateEatPct", FIGURE(desperate_eat_pct, -100, 100)},
    {"finishingEatPct", FIGURE(finishing_eat_pct, -100, 100)},
    {"keepAliveTicks", SPAN(keep_alive_ticks, 1)},
    {"keepDistance", FIGURE(keep_distance, 0, 15)},
    {"prayerPct", PERCENT(prayer_pct)},
    {"swapsWeapons", SWITCH(swaps_weapons)},
    {0},
};
#undef OWNER

#define OWNER talk_rules
static const field talk_fields[] = {
    {"planGapTicks", SPAN(plan_gap_ticks, 1)},
    {"planMinEatPct", PERCENT(plan_min_eat_pct)},
    {"planMaxEatPct", PERCENT(plan_max_eat_pct)},
    {"tauntHealthPcts", LIST_OF(16, int32_t, WHOLE(1, 99)), AT(OWNER, taunt_health_pcts), REQUIRED},
    {"ambientMinTicks", SPAN(ambient_min_ticks, 1)},
    {"ambientMaxTicks", SPAN(ambient_max_ticks, 1)},
    {"tauntGapMs", FIGURE(taunt_gap_ms, 0, 3600000)},
    {"tauntTimeoutMs", FIGURE(taunt_timeout_ms, 1, 600000)},
    {"tauntAskedCharacters", FIGURE(taunt_asked_characters, 1, 200)},
    {"tauntMaxCharacters", FIGURE(taunt_max_characters, 1, 200)},
    {"tauntTokens", FIGURE(taunt_tokens, 1, 100000)},
    {"tauntTemperature", FIGURE(taunt_temperature_pct, 0, 2), .scale = 100},
    {0},
};
#undef OWNER

#define RULES(member) AT(game_rules, member), REQUIRED

const field rules_fields[] = {
    {"ruleSet", CHOICE(rule_set_names), RULES(set), .help = "Which of ruleSets is in force."},
    {"ruleSets", KEYED(rule_set_names, roll_rules, GROUP(roll_fields)), RULES(sets)},
    {"tickMs", WHOLE(1, 60000), RULES(tick_ms),
     .help = "Turns milliseconds into ticks and back. The real pace is a setting."},
    {"attacks", KEYED(attack_type_names, attack_rules, GROUP(attack_fields)), RULES(attacks)},
    {"weapons", KEYED(weapon_type_names, weapon_rules, GROUP(weapon_fields)), RULES(weapons)},
    {"movement", GROUP(movement_fields), RULES(movement)},
    {"combat", GROUP(combat_fields), RULES(combat)},
    {"skills", GROUP(skill_fields), RULES(skills)},
    {"food", GROUP(food_fields), RULES(food)},
    {"prayer", GROUP(prayer_rule_fields), RULES(prayer)},
    {"effects", GROUP(effect_rule_fields), AT(game_rules, effects)},
    {"npcs", GROUP(npc_rule_fields), RULES(npcs)},
    {"items", GROUP(item_rule_fields), RULES(items)},
    {"death", GROUP(death_fields), RULES(death)},
    {"duels", GROUP(duel_fields), RULES(duels)},
    {"tactics", GROUP(tactics_fields), RULES(tactics)},
    {"talk", GROUP(talk_fields), RULES(talk)},
    {0},
};
