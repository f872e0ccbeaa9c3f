/* The fields of an effect and of a special attack. loader/effects.c says which of them each type needs. */
#include "content/format/field.h"

const char *const effect_type_names[] = {"roll",    "hits",    "area",    "boost",     "drain",
                                         "restore", "heal",    "freeze",  "poison",    "venom",
                                         "cure",    "reflect", "protect", "unprotect", NULL};

static const char *const basis_names[] = {"base",    "current",      "damage", "attack", "strength",
                                          "defense", "constitution", "ranged", "magic",  "prayer",
                                          NULL};
static const char *const recipient_names[] = {"usual", "self", "opponent", NULL};
static const char *const trigger_names[] = {"hit", "struck", NULL};

static const field factor_fields[] = {
    {"times", DECIMAL(0, 100, FACTOR_UNITS), AT(factor, thousandths), .fallback = 1},
    {"over", WHOLE(1, 1000), AT(factor, divisor), .fallback = 1},
    {0},
};

#define EFFECT(member) AT(effect_definition, member)
#define SIZED "roll boost drain restore heal"
#define ACTING "boost drain restore heal freeze poison venom cure reflect protect unprotect"
#define FACTOR GROUP(factor_fields), BRIEF

const field effect_fields[] = {
    {"type", CHOICE(effect_type_names), EFFECT(type), REQUIRED},
    {"stats", CHOICES(skill_names), EFFECT(stats), .only_for = "boost drain restore",
     .help = "boost, drain, restore: which. Constitution is health, and prayer is prayer points."},
    {"amount", WHOLE(0, 1000), EFFECT(amount), .only_for = SIZED " poison reflect",
     .help = "The fixed part of its size. poison: the severity. roll: damage added to a hit."},
    {"percent", WHOLE(0, 1000), EFFECT(percent), .only_for = SIZED " reflect protect",
     .help = "Added to amount, as a share of `of`. protect: the share of a player's hit that it stops."},
    {"of", CHOICE(basis_names), EFFECT(of), .only_for = SIZED,
     .help = "The stat's base level (if absent) or current one, the hit's damage, or a level of the holder."},
    {"ticks", WHOLE(0, 30000), EFFECT(ticks), .only_for = "freeze cure reflect protect unprotect",
     .help = "freeze, reflect, protect, unprotect: how long it lasts. cure: how long it keeps poison off."},
    {"chance", DECIMAL(0, 1, CHANCE_CERTAIN), EFFECT(chance), .fallback = 1},
    {"to", CHOICE(recipient_names), EFFECT(to), .only_for = ACTING,
     .help = "Usually help goes to the holder, and harm to its opponent."},
    {"when", CHOICE(trigger_names), EFFECT(when), .only_for = ACTING,
     .help = "On gear, a prayer or an NPC: when the holder hits (if absent), or when it is hurt."},
    {"healthPct", WHOLE(1, 100), EFFECT(health_pct), .only_for = ACTING,
     .help = "With when: struck, only if the holder is left with at most this share of its health."},
    {"ammo", ID_IN(SECTION_ITEMS), EFFECT(ammo), .help = "On a weapon: only when it shoots this."},
    {"exceptAmmo", ID_IN(SECTION_ITEMS), EFFECT(except_ammo), .help = "On a weapon: unless it shoots this."},
    {"from", CHOICES(attack_type_names), EFFECT(from), .only_for = "protect",
     .help = "protect: against which attacks."},
    {"npcPercent", WHOLE(0, 100), EFFECT(npc_percent), .only_for = "protect",
     .help = "protect: the share of an NPC's hit that it stops."},
    {"accuracy", FACTOR, EFFECT(accuracy), .only_for = "roll",
     .help = "roll: scales the attack roll, as 1.25 or as [10, 7]."},
    {"damage", FACTOR, EFFECT(damage), .only_for = "roll", .help = "roll: scales the max hit."},
    {"against", CHOICE(bonus_type_names), EFFECT(against), .only_for = "roll", .fallback = BONUS_COUNT,
     .help = "roll: the defense bonus that the attack meets."},
    {"alwaysHits", BOOLEAN, EFFECT(always_hits), .only_for = "roll", .help = "roll: it needs no accuracy."},
    {"least", WHOLE(1, 1000), EFFECT(least), .only_for = "roll",
     .help = "roll: the lowest damage, which even a miss deals."},
    {"most", WHOLE(1, 30000), EFFECT(most), .only_for = "roll",
     .help = "roll: the highest damage of one hit."},
    {"ammoLevelBonus", WHOLE(1, 100), EFFECT(ammo_level_bonus), .only_for = "roll",
     .help = "roll: the max hit comes only from the ammunition's strength, and the ranged level plus this."},
    {"count", WHOLE(2, HITS_MAX), EFFECT(count), .only_for = "hits", .help = "hits: how many."},
    {"cascade", BOOLEAN, EFFECT(cascades), .only_for = "hits",
     .help = "hits: the first that is accurate is shared out in halves."},
    {"radius", WHOLE(1, 5), EFFECT(radius), .only_for = "area", .help = "area: tiles around the target."},
    {"targets", WHOLE(2, AREA_TARGETS_MAX), EFFECT(targets), .only_for = "area",
     .help = "area: the most that it strikes."},
    {0},
};

const field special_fields[] = {
    {"energy", WHOLE(1, 1000), AT(special_definition, energy), .help = "What it costs."},
    {"instant", BOOLEAN, AT(special_definition, instant),
     .help = "It strikes at once, and neither needs nor sets the cooldown."},
    {"effects", EFFECTS, AT(special_definition, effects)},
    {0},
};
