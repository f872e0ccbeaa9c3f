/* A fighter's view as a row of numbers from -1 to 1. Their order and scale are part of every trained policy,
 * so they never change. */
#pragma once

#include "clients/python/native/actions.h"

enum {
    FEATURE_COUNT = 54
};

void features_write(const fight_view *view, const action_menu *menu, const action_repertoire *known,
                    const content *c, float out[FEATURE_COUNT]);
