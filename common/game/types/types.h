/* What goes into a step and what comes out of it: commands, the reasons to refuse one, and events. */
#pragma once

#include "game/types/command.h"
#include "game/types/event.h"
#include "game/types/refusal.h"
