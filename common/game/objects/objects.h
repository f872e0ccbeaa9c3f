/* Stations and resources: what stands in the world and blocks it. */
#pragma once

#include "game/entity/entity.h"

/* A depleted resource stays solid, and returns after its content's time. */
bool object_is_depleted(const entity *e);

/* Operator actions. They outlast content changes, but not the process. `placed` may be NULL. */
refusal game_place_object(game *g, symbol id, tile centre, entity_id *placed);
refusal game_deplete_object(game *g, entity_id id);
refusal game_remove_object(game *g, entity_id id);

/* For the game itself. None is called in a fight. */

/* Makes `g->objects`, and an entity for each placement. Their tiles are blocked in the content's grid. */
void objects_open(game *g);
void objects_close(game *g);
/* `g->content` and `g->grid` are new. */
void objects_reload(game *g);
void objects_timers_run(game *g);
/* One more object, centred on `at`. NULL if content has no such id. */
entity *object_place(game *g, symbol id, tile at);
