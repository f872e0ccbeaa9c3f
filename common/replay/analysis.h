/* A duel's analysis: its replay is run again, and each attack is compared with its exact distribution. */
#pragma once

#include "base/problem.h"
#include "base/region.h"
#include "tickstone/v1/analysis.pb-c.h"
#include "tickstone/v1/replay.pb-c.h"

/* The answer lives in `memory`. NULL unless the replay verifies. It shares nothing with other calls, so any
 * thread may make it. */
Pb__Analysis *replay_analyze(const Pb__Replay *replay, region *memory, problem *why);
