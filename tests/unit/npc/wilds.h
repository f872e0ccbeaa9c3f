/* What the NPC tests share. */
#pragma once

#include "tests/unit/support/scene.h"

/* A scene whose wolves and goblins stand still, and with `brute`: a sparrer that attacks anyone within 6.
 * `npcs` is more entries, each followed by a comma. */
scene *wilds_new(const char *npcs);
/* One who survives whatever these tests do. */
player *wilds_veteran(scene *s, const char *name, tile at);
void wilds_arm_archer(scene *s, player *p);
/* Lands a hit of a known size at once. Before the next step, it counts as that step's. */
void wilds_strike(scene *s, player *attacker, entity *victim, int32_t damage);
int64_t wilds_threat(const entity *mob, const player *p);

#define ck_assert_phase(npc, name) ck_assert_str_eq(npc_view_of(npc).phase_name, name)
