/* What the files of the tactics share. Private. */
#pragma once

#include "tactics/tactics.h"

typedef struct {
    const fight_view *view;
    const content *content;
    const tactics_rules *habits;
    const duel_plan *plan;
    tactics_phase phase;
} situation;

/* A way to attack: what is held, shot and cast. */
typedef struct {
    symbol weapon, arrows, shield, spell;
    attack_type type;
    int32_t reach, min_range;
} arms;

/* What it has now, unless that cannot attack or something that it carries would do clearly better. */
arms choose_arms(const situation *s);
