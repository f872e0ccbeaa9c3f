/* Reads one question for `tickstone calc`: who attacks whom, given in numbers or by content ids. */
#pragma once

#include "game/rolls/rolls.h"

#include <jansson.h>

typedef struct {
    attack_plan plan;
    int32_t speed_ticks;        /* 0 if the question does not tell */
    int32_t defender_hitpoints; /* 0 if the question does not tell */
} calc_question;

bool calc_question_read(const content *c, const json_t *input, calc_question *out, problem *why);
