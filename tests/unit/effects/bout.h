/* The cast that the scenes of effects share: two players of level 99 in the wilderness, under the osrs rules.
 */
#pragma once

#include "tests/unit/support/stage.h"

typedef struct {
    scene *s;
    player *ada, *bob;
} bout;

/* Bob stands due east of Ada. `overlay` may be NULL. */
bout bout_new(int32_t distance, const char *overlay);
/* Of level 99, with runes for every spell. */
player *bout_player(scene *s, const char *name, tile at);
/* From now on each of its hits is accurate and rolls 20, 40, 3 or, with 0, what it would have anyway. */
void fix_damage(scene *s, player *p, int32_t damage);
/* Publishes the bout's content with this overlay in place of the one that it began with. */
void bout_publish(scene *s, const char *overlay);

refusal try_item(scene *s, const player *p, command_kind kind, const char *item);
refusal try_prayer(scene *s, const player *p, const char *prayer);
/* `target` may be NULL. */
refusal try_cast(scene *s, const player *p, const char *spell, const entity *target);
/* Gives it the item, and has it drink that. */
void drink(scene *s, player *p, const char *potion);
/* Waits for its cooldown, and runs the tick of one attack, which is its last. */
void strike(scene *s, player *p, const entity *target);
/* The same with the special attack of a weapon that it is given. */
void strike_specially(scene *s, player *p, const char *weapon, const entity *target);
/* Waits for its cooldown, and runs the tick of one cast. */
void cast_at(scene *s, player *p, const char *spell, const entity *target);
void set_health(player *p, int32_t hp);
bool is_legal(const scene *s, const player *p, command_kind kind);
/* The damage of each hit that it has taken, as "20 15:reflect". */
const char *hits_on(scene *s, const entity *victim);

#define pray(s, p, prayer) ck_assert_refusal(try_prayer(s, p, prayer), ACCEPTED)
#define level_of(p, skill) entity_level(&(p)->body, SKILL_##skill)
#define status_of(p, type) entity_status(&(p)->body, STATUS_##type)
