/* The fields of the rules. The shipped rules.yaml gives each one its value. */
#include "content/format/field.h"

#define FIGURE(member, least, most) WHOLE(least, most), AT(OWNER, member), REQUIRED
#define SPAN(member, least) FIGURE(member, least, TICKS_MAX)
#define PERCENT(member) FIGURE(member, 0, 100)
#define SWITCH(member) BOOLEAN, AT(OWNER, member), REQUIRED

#define OWNER roll_rules
#define BASES(member) KEYED(attack_type_names, int32_t, WHOLE(0, 100)), AT(OWNER, member), REQUIRED, BRIEF
static const field roll_fields[] = {
    {"playerAccuracyBase", BASES(player_accuracy_base),
     .help = "Added to a player's level in an attack roll, by the type of the attack."},
    {"playerStrengthBase", FIGURE(player_strength_base, 0, 100),
     .help = "Added to a player's level in the max hit of melee and ranged attacks."},
    {"playerDefenseBase", BASES(player_defense_base),
     .help = "Added to a player's level in a defense roll, by the type of the attack."},
    {"styleDefends", KEYED(attack_type_names, bool, BOOLEAN), AT(OWNER, style_defends), REQUIRED,
     .help = "Whether the defense bonus of a player's style counts against each type of attack."},
    {"longrangeDefense", FIGURE(longrange_defense, 0, 100),
     .help = "Added to the defense bonus of the longrange style."},
    {"magicDefenseMagicPct", PERCENT(magic_defense_magic_pct),
     .help = "The share of a player's magic level that defends against magic."},
    {"magicDefenseDefensePct", PERCENT(magic_defense_defense_pct),
     .help = "The share of a player's defense level that defends against magic."},
    {"magicDefenseFloorsEach", SWITCH(magic_defense_floors_each),
     .help = "Rounds down each of those two shares, and not their sum."},
    {"weakPrayerPct", PERCENT(weak_prayer_pct),
     .help = "A strength prayer of exactly this percentage gives +1 up to weakPrayerMaxLevel. 0 is none."},
    {"weakPrayerMaxLevel", FIGURE(weak_prayer_max_level, 0, LEVEL_MAX),
     .help = "The highest level at which weakPrayerPct applies."},
    {"npcAccuracyBase", FIGURE(npc_accuracy_base, 0, 100),
     .help = "Added to an NPC's level in an attack roll."},
    {"npcStrengthBase", FIGURE(npc_strength_base, 0, 100), .help = "Added to an NPC's level in its max hit."},
    {"npcDefenseBase", FIGURE(npc_defense_base, 0, 100),
     .help = "Added to an NPC's level in a defense roll."},
    {"npcUsesAttackBonuses", SWITCH(npc_uses_attack_bonuses),
     .help = "An NPC's own attack and strength bonuses count. Its arrow's strength always does."},
    {"spellsScaleInTier", SWITCH(spells_scale_in_tier),
     .help = "A spell has the max hit of the best in its tier that the caster's level allows."},
    {"playerMinHit", FIGURE(player_min_hit, 0, 100),
     .help = "The least damage of a player's accurate hit, up to the max hit."},
    {"negativeRollsCount", SWITCH(negative_rolls_count),
     .help = "A roll can be negative. Otherwise it counts as 0."},
    {"bonusBase", FIGURE(bonus_base, 0, 1000),
     .help = "A roll is the effective level * (the gear's bonus + this)."},
    {"maxHitRounding", FIGURE(max_hit_rounding, 0, 10000), .help = "Added in the formula of maxHitDivisor."},
    {"maxHitDivisor", FIGURE(max_hit_divisor, 1, 10000),
     .help = "The max hit is (effective strength * (strength bonus + bonusBase) + maxHitRounding) / this."},
    {0},
};
#undef OWNER

static const field style_fields[] = {
    {"accuracy", WHOLE(0, 100), AT(style_rules, accuracy), .help = "Added to the level in an attack roll."},
    {"strength", WHOLE(0, 100), AT(style_rules, strength), .help = "Added to the level in the max hit."},
    {"defense", WHOLE(0, 100), AT(style_rules, defense), .help = "Added to the level in a defense roll."},
    {"speedTicks", WHOLE(-10, 10), AT(style_rules, speed_ticks),
     .help = "Added to the ticks between attacks."},
    {"reach", WHOLE(0, 10), AT(style_rules, reach), .help = "Added to the weapon's reach."},
    {"xp", KEYED(skill_names, int32_t, DECIMAL(0, 1000, 100)), AT(style_rules, xp_hundredths),
     .help = "For each point of damage."},
    {0},
};

#define OWNER attack_rules
static const field attack_fields[] = {
    {"delayBaseTicks", FIGURE(delay_base_ticks, 0, 100),
     .help = "A hit lands after this + (delayOffset + distance) / delayDivisor ticks."},
    {"delayOffset", FIGURE(delay_offset, 0, 100), .help = "Added to the distance in that formula."},
    {"delayDivisor", FIGURE(delay_divisor, 0, 100),
     .help = "With 0, a hit lands after delayBaseTicks at any distance."},
    {"launchMs", FIGURE(launch_ms, 0, 60000),
     .help = "From the attack until its projectile leaves. It only changes what clients draw."},
    {"maxReach", FIGURE(max_reach, 1, 15),
     .help = "No player's weapon, style or spell of this type reaches farther."},
    {"styles", KEYED(combat_style_names, style_rules, GROUP(style_fields)), AT(OWNER, styles),
     .help = "What each combat style adds, and the XP that it gives."},
    {0},
};
#undef OWNER

#define OWNER weapon_rules
static const field weapon_fields[] = {
    {"attackType", CHOICE(attack_type_names), AT(OWNER, attack), REQUIRED,
     .help = "Melee or ranged, since only a spell makes an attack magic."},
    {"attackStyle", CHOICE(bonus_type_names), AT(OWNER, bonus), REQUIRED,
     .help = "Which attack bonus it uses."},
    {"styles", CHOICES(combat_style_names), AT(OWNER, styles), REQUIRED,
     .help = "The combat styles that its wielder can choose."},
    {"defaultStyle", CHOICE(combat_style_names), AT(OWNER, default_style), REQUIRED,
     .help = "The style that its wielder gets if it lacks the chosen one."},
    {"attackSpeed", FIGURE(speed_ticks, 1, 100), .help = "Ticks between attacks."},
    {"attackRange", FIGURE(reach, 1, 15), .help = "Its reach, in tiles."},
    {"twoHanded", BOOLEAN, AT(OWNER, two_handed), .help = "It cannot be worn with a shield."},
    {0},
};
#undef OWNER

#define OWNER movement_rules
static const field movement_fields[] = {
    {"walkSteps", FIGURE(walk_steps, 1, 2), .help = "Tiles that a walking player covers in a tick."},
    {"runSteps", FIGURE(run_steps, 1, 2), .help = "Tiles that a running player covers in a tick."},
    {"passThroughTicks", FIGURE(pass_through_ticks, 0, 100),
     .help = "A player whom someone has blocked for this long walks through them."},
    {0},
};
#undef OWNER

#define OWNER combat_rules
static const field combat_fields[] = {
    {"maxDamage", FIGURE(max_damage, 1, 30000), .help = "Caps the damage of each hit."},
    {"maxHitDelayTicks", FIGURE(max_hit_delay_ticks, 0, 15),
     .help = "Caps the time that a hit takes to land."},
    {"minFlightMs", FIGURE(min_flight_ms, 0, 60000),
     .help = "The shortest flight of a projectile. It only changes what clients draw."},
    {"timeoutTicks", SPAN(timeout_ticks, 1),
     .help = "Combat ends this long after a fighter last attacked or was attacked."},
    {"retaliateDivisor", FIGURE(retaliate_divisor, 1, 100),
     .help = "Auto-retaliate strikes back after speed / this, rounded up, + retaliateExtraTicks."},
    {"retaliateExtraTicks", FIGURE(retaliate_extra_ticks, 0, 100), .help = "Added in that formula."},
    {"emoteEarlyTicks", FIGURE(emote_early_ticks, 0, 100),
     .help = "An attack's emote is held for the attack's speed less this."},
    {"lingerTicks", SPAN(linger_ticks, 0),
     .help = "The longest that combat keeps a disconnected player in the world."},
    {"regenerationTicks", SPAN(regeneration_ticks, 1), .help = "Out of combat, health returns this often."},
    {"regenerationHitpoints", FIGURE(regeneration_hitpoints, 0, 100), .help = "How much returns each time."},
    {"spellReach", FIGURE(spell_reach, 1, 15), .help = "The reach of a spell that gives no attackRange."},
    {"spellSpeedTicks", FIGURE(spell_speed_ticks, 1, 100),
     .help = "The speed of a spell that gives no attackSpeed."},
    {0},
};
#undef OWNER

#define OWNER skill_rules
static const field skill_fields[] = {
    {"startLevels", KEYED(skill_names, int32_t, LEVEL), AT(OWNER, start_levels), REQUIRED, BRIEF,
     .help = "The levels of a new character, and of a kit that gives none."},
    {"maxXp", FIGURE(max_xp, 1, 2000000000), .help = "The most XP that one skill holds."},
    {"levelXp", LIST_OF(LEVEL_MAX, int32_t, WHOLE(0, 2000000000)), .low = LEVEL_MAX, AT(OWNER, level_xp),
     REQUIRED, .help = "The XP that each of the 99 levels needs. It starts at 0 and rises."},
    {"baseWeight", FIGURE(base_weight_thousandths, 0, 10), .scale = 1000,
     .help = "In the combat level, it multiplies defense + constitution + prayer / prayerDivisor."},
    {"offenseWeight", FIGURE(offense_weight_thousandths, 0, 10), .scale = 1000,
     .help = "In the combat level, it multiplies the best of attack + strength, ranged and magic."},
    {"prayerDivisor", FIGURE(prayer_divisor, 1, 100), .help = "Divides prayer in the combat level."},
    {"distancePct", FIGURE(distance_pct, 0, 1000), .help = "Scales ranged and magic in the combat level."},
    {0},
};
#undef OWNER

#define OWNER food_rules
static const field food_fields[] = {
    {"eatTicks", FIGURE(eat_ticks, 0, 100), .help = "From one meal until the next."},
    {"attackDelayTicks", FIGURE(attack_delay_ticks, 0, 100),
     .help = "Eating adds this to an attack cooldown that is running."},
    {"maxHeal", FIGURE(max_heal, 1, 10000), .help = "Caps the healAmount of food."},
    {0},
};
#undef OWNER

#define OWNER prayer_rules
static const field prayer_rule_fields[] = {
    {"drainBase", FIGURE(drain_base, 1, 10000),
     .help = "Each tick costs the prayers' drainEffect / (this + drainPerBonus * prayer bonus) points."},
    {"drainPerBonus", FIGURE(drain_per_bonus, 0, 100),
     .help = "How much the gear's prayer bonus counts in that formula."},
    {"buryTicks", FIGURE(bury_ticks, 0, 100), .help = "From burying bones until the next can be buried."},
    {0},
};
#undef OWNER

/* Stored bundles and replays of the first release lack these, so each has a default. */
#define EFFECT_FIGURE(member, least, most, usual) \
    WHOLE(least, most), AT(effect_rules, member), .fallback = (usual)
static const field effect_rule_fields[] = {
    {"drinkTicks", EFFECT_FIGURE(drink_ticks, 0, 100, 3),
     .help = "How long a potion holds back potions and food."},
    {"comboFoodTicks", EFFECT_FIGURE(combo_food_ticks, 0, 100, 3),
     .help = "How long combo food holds back food, potions and combo food."},
    {"comboFoodAttackDelayTicks", EFFECT_FIGURE(combo_food_attack_delay_ticks, 0, 100, 2),
     .help = "Combo food adds this to an attack cooldown that is running."},
    {"levelDriftTicks", EFFECT_FIGURE(level_drift_ticks, 1, 30000, 100),
     .help = "A boosted or drained level moves 1 towards its base this often."},
    {"specialEnergy", EFFECT_FIGURE(special_energy, 1, 1000, 100),
     .help = "A player's special energy when it is full."},
    {"energyTicks", EFFECT_FIGURE(energy_ticks, 1, 30000, 50), .help = "Special energy returns this often."},
    {"energyGain", EFFECT_FIGURE(energy_gain, 1, 1000, 10), .help = "How much returns each time."},
    {"freezeImmunityTicks", EFFECT_FIGURE(freeze_immunity_ticks, 0, 1000, 5),
     .help = "No freeze lands for this long after one ends."},
    {"poisonTicks", EFFECT_FIGURE(poison_ticks, 1, 30000, 30),
     .help = "Poison and venom deal damage this often."},
    {"poisonDivisor", EFFECT_FIGURE(poison_divisor, 1, 30, 5),
     .help = "Poison deals its severity / this, rounded up."},
    {"venomFirstDamage", EFFECT_FIGURE(venom_first_damage, 1, 1000, 6),
     .help = "What venom deals the first time."},
    {"venomRise", EFFECT_FIGURE(venom_rise, 0, 1000, 2), .help = "How much more it deals each time."},
    {"venomMaxDamage", EFFECT_FIGURE(venom_max_damage, 1, 1000, 20), .help = "The most that it deals."},
    {0},
};

#define OWNER npc_rules
static const field npc_rule_fields[] = {
    {"speedTicks", FIGURE(speed_ticks, 1, 100), .help = "For an NPC that gives no combat.attackSpeedTicks."},
    {"reach", FIGURE(reach, 1, 15), .help = "For an NPC that gives no combat.combatRange."},
    {"respawnTicks", SPAN(respawn_ticks, 0), .help = "For an NPC that gives no combat.respawnTicks."},
    {"wanderRadius", FIGURE(wander_radius, 0, 1000),
     .help = "For an NPC that gives no movement.wanderRadius."},
    {"aggroRange", FIGURE(aggro_range, 0, 32), .help = "For an NPC that gives no combat.aggroRange."},
    {"alwaysAggroRange", FIGURE(always_aggro_range, 0, 32), .help = "The same, if it is always_aggressive."},
    {"bossAggroRange", FIGURE(boss_aggro_range, 0, 32), .help = "The same, if its category is boss."},
    {"leashRange", FIGURE(leash_range, 1, 1000), .help = "For an NPC that gives no combat.leashRange."},
    {"derivedLeashFactor", FIGURE(derived_leash_factor, 1, 30),
     .help = "A combat.leashRange of 0 means this * the NPC's aggroRange."},
    {"derivedLeashMin", FIGURE(derived_leash_min, 1, 1000),
     .help = "The least that a combat.leashRange of 0 means."},
    {"aggressiveLevelFactor", FIGURE(aggressive_level_factor, 1, 100),
     .help = "An aggressive NPC attacks players whose combat level is below this * its own."},
    {"alertTicks", SPAN(alert_ticks, 0), .help = "How long an NPC faces a new target before it gives chase."},
    {"loseTargetTicks", SPAN(lose_target_ticks, 1),
     .help = "An NPC forgets its target after this long with no attack either way."},
    {"stuckTicks", SPAN(stuck_ticks, 1),
     .help = "An NPC that gets no nearer to home for this long is teleported there."},
    {"wanderPauseMinTicks", SPAN(wander_pause_min_ticks, 0),
     .help = "The shortest pause between two wanders."},
    {"wanderPauseMaxTicks", SPAN(wander_pause_max_ticks, 0), .help = "The longest such pause."},
    {"missThreat", FIGURE(miss_threat_hundredths, 0, 100), .scale = 100,
     .help = "The threat that a miss adds. A hit adds its damage * its aggroModifier."},
    {"packSharePct", PERCENT(pack_share_pct),
     .help = "The share of that threat which the victim's pack gains."},
    {"packRange", FIGURE(pack_range, 0, 32), .help = "How near the victim they must be, in tiles."},
    {"dropOwnedTicks", SPAN(drop_owned_ticks, 0),
     .help = "How long an NPC's drop is reserved for whoever dealt the most damage."},
    {"dropLastsTicks", SPAN(drop_lasts_ticks, 1), .help = "How long it lies on the ground in all."},
    {0},
};
#undef OWNER

#define OWNER item_rules
static const field item_rule_fields[] = {
    {"inventorySlots", FIGURE(inventory_slots, 1, INVENTORY_SLOTS_MAX), .help = "The size of an inventory."},
    {"bankSlots", FIGURE(bank_slots, 1, BANK_SLOTS_MAX), .help = "How many different items a bank holds."},
    {"maxStack", FIGURE(max_stack, 1, INT32_MAX), .help = "The most of an item that one slot holds."},
    {"droppedOwnedTicks", SPAN(dropped_owned_ticks, 0),
     .help = "How long a player's drop is reserved for that player."},
    {"droppedLastsTicks", SPAN(dropped_lasts_ticks, 1), .help = "How long it lies on the ground in all."},
    {"sessionDistance", FIGURE(session_distance, 1, 15),
     .help = "A bank, store or dialogue closes when its NPC or booth is more tiles away than this."},
    {"chatCharacters", FIGURE(chat_characters, 1, 200), .help = "The longest line of chat."},
    {"currency", ID_IN(SECTION_ITEMS), REQUIRED,
     .help = "The item that stores take and pay. It must be stackable."},
    {0},
};
#undef OWNER

#define OWNER death_rules
static const field death_fields[] = {
    {"keptItems", FIGURE(kept_items, 0, 8),
     .help = "How many of its most valuable items a player keeps, outside the wilderness."},
    {"wildernessKeptItems", FIGURE(wilderness_kept_items, 0, 8), .help = "The same, in the wilderness."},
    {"protectedItems", FIGURE(protected_items, 0, 8),
     .help = "How many more it keeps under a prayer with protectsItem."},
    {"respawnTicks", SPAN(respawn_ticks, 1), .help = "From a player's death until it respawns."},
    {"graveTicks", SPAN(grave_ticks, 1), .help = "How long a grave lasts."},
    {"graveSpillTicks", SPAN(grave_spill_ticks, 1),
     .help = "How long an expired grave's items lie on the ground."},
    {"wildernessOwnedTicks", SPAN(wilderness_owned_ticks, 0),
     .help = "How long the items of a wilderness death are reserved for whoever dealt the most damage."},
    {"wildernessLastsTicks", SPAN(wilderness_lasts_ticks, 1),
     .help = "How long they lie on the ground in all."},
    {0},
};
#undef OWNER

#define OWNER duel_rules
static const field duel_fields[] = {
    {"challengeTicks", SPAN(challenge_ticks, 1), .help = "How long a challenge waits for an answer."},
    {"negotiationTicks", SPAN(negotiation_ticks, 1),
     .help = "The time for each of choosing rules, choosing stakes and confirming."},
    {"waitingTicks", SPAN(waiting_ticks, 1), .help = "The longest that a confirmed duel waits to begin."},
    {"maxChallenges", FIGURE(max_challenges, 1, CHALLENGES_MAX),
     .help = "How many can be open against one player. The oldest gives way."},
    {"countdownTicks", SPAN(countdown_ticks, 1), .help = "From entering the arena until the fight begins."},
    {"limitTicks", FIGURE(limit_ticks, 1, 6000), .help = "The longest that a fight lasts."},
    {"disconnectTicks", SPAN(disconnect_ticks, 1),
     .help = "A fighter who is disconnected for this long loses."},
    {"startDistance", FIGURE(start_distance, 1, 100),
     .help = "The tiles between the fighters, in an arena that gives no spawnPoints."},
    {"announcementTicks", SPAN(announcement_ticks, 1),
     .help = "From announcing a scheduled duel until its countdown."},
    {"resultTicks", SPAN(result_ticks, 1), .help = "How long a duel's result is shown."},
    {"gapTicks", SPAN(gap_ticks, 0), .help = "How long an arena, and a house agent, rests between duels."},
    {"freeArenas", FIGURE(free_arenas, 0, 64),
     .help = "How many arenas the duels between house agents leave free."},
    {"freeHouseAgents", FIGURE(free_house_agents, 0, 256),
     .help = "How many house agents those duels leave free."},
    {0},
};
#undef OWNER

#define OWNER tactics_rules
const field tactics_fields[] = {
    {"desperatePct", PERCENT(desperate_pct), .help = "It is desperate below this share of its health."},
    {"finishingPct", PERCENT(finishing_pct),
     .help = "Otherwise it is finishing, once the opponent is below this share of its health."},
    {"openingTicks", SPAN(opening_ticks, 0),
     .help = "Otherwise it is opening, for this long from the start."},
    {"eatPct", PERCENT(eat_pct), .help = "It eats below this share of its health."},
    {"desperateEatPct", FIGURE(desperate_eat_pct, -100, 100),
     .help = "Added to eatPct while it is desperate."},
    {"finishingEatPct", FIGURE(finishing_eat_pct, -100, 100),
     .help = "Added to eatPct while it is finishing."},
    {"keepAliveTicks", SPAN(keep_alive_ticks, 1), .help = "It repeats its attack command this often."},
    {"keepDistance", FIGURE(keep_distance, 0, 15),
     .help = "The tiles that an archer or mage tries to keep from a melee opponent."},
    {"prayerPct", PERCENT(prayer_pct),
     .help = "It prays at or below this share of its health, so with 0 it never does."},
    {"swapsWeapons", SWITCH(swaps_weapons),
     .help = "It changes to the weapon, arrows or spell with the most expected damage."},
    {0},
};
#undef OWNER

#define OWNER talk_rules
static const field talk_fields[] = {
    {"planGapTicks", SPAN(plan_gap_ticks, 1), .help = "The least time between two requests for a plan."},
    {"planMinEatPct", PERCENT(plan_min_eat_pct),
     .help = "The lowest share of health at which a plan can ask to eat."},
    {"planMaxEatPct", PERCENT(plan_max_eat_pct), .help = "The highest such share."},
    {"tauntHealthPcts", LIST_OF(16, int32_t, WHOLE(1, 99)), AT(OWNER, taunt_health_pcts), REQUIRED,
     .help = "A taunt is due when either fighter first falls to each of these shares of its health."},
    {"ambientMinTicks", SPAN(ambient_min_ticks, 1),
     .help = "The shortest wait for a taunt when nothing else prompts one."},
    {"ambientMaxTicks", SPAN(ambient_max_ticks, 1), .help = "The longest such wait."},
    {"tauntGapMs", FIGURE(taunt_gap_ms, 0, 3600000), .help = "The least time between two taunts."},
    {"tauntTimeoutMs", FIGURE(taunt_timeout_ms, 1, 600000),
     .help = "How long a model has for a taunt, before a scripted line takes its place."},
    {"tauntAskedCharacters", FIGURE(taunt_asked_characters, 1, 200),
     .help = "The length that the prompt asks for."},
    {"tauntMaxCharacters", FIGURE(taunt_max_characters, 1, 200),
     .help = "A longer answer gives way to a scripted line."},
    {"tauntTokens", FIGURE(taunt_tokens, 1, 100000),
     .help = "The most tokens that a model may spend on a taunt."},
    {"tauntTemperature", FIGURE(taunt_temperature_pct, 0, 2), .scale = 100,
     .help = "The model's sampling temperature for taunts."},
    {0},
};
#undef OWNER

#define RULES(member) AT(game_rules, member), REQUIRED

const field rules_fields[] = {
    {"ruleSet", CHOICE(rule_set_names), RULES(set), .help = "Which of ruleSets is in force."},
    {"ruleSets", KEYED(rule_set_names, roll_rules, GROUP(roll_fields)), RULES(sets),
     .help = "The figures of the rolls, in each rule set."},
    {"tickMs", WHOLE(1, 60000), RULES(tick_ms),
     .help = "Turns milliseconds into ticks and back. The real pace is a setting."},
    {"attacks", KEYED(attack_type_names, attack_rules, GROUP(attack_fields)), RULES(attacks)},
    {"weapons", KEYED(weapon_type_names, weapon_rules, GROUP(weapon_fields)), RULES(weapons),
     .help = "What a weapon of each weaponType has, unless its item says otherwise."},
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
    {"tactics", GROUP(tactics_fields), RULES(tactics),
     .help = "How house agents fight, unless an agent has its own."},
    {"talk", GROUP(talk_fields), RULES(talk),
     .help = "The plans and taunts that house agents ask language models for."},
    {0},
};
