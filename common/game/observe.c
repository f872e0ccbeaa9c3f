/* Reading a game, for its host. */
#include "game/combat/combat.h"
#include "game/effects/effects.h"
#include "game/game.h"
#include "game/movement/movement.h"

uint32_t game_tick(const game *g)
{
    return g->now - 1;
}

const content *game_content(const game *g)
{
    return g->content;
}

const grid *game_grid(const game *g)
{
    return g->grid;
}

const entity *game_entity(const game *g, entity_id id)
{
    return entity_find(g, id);
}

const player *game_player(const game *g, entity_id id)
{
    return player_find_even_away(g, id);
}

const player *const *game_players(const game *g, uint32_t *count)
{
    *count = g->players.count;
    return (const player *const *)g->players.items;
}

uint32_t game_count(const game *g, entity_kind kind)
{
    return g->counts[kind];
}

const entity *game_next_entity(const game *g, uint32_t *cursor)
{
    while (*cursor < g->slots.count) {
        const entity *e = g->slots.items[(*cursor)++].entity;
        if (e && e->present)
            return e;
    }
    return NULL;
}

const char *game_entity_name(const game *g, const entity *e)
{
    return entity_name(g, e);
}

const entity *game_zone_first(const game *g, tile zone, entity_kind kind)
{
    return zone_first(g, zone, kind);
}

const entity *game_zone_next(const entity *e)
{
    return zone_next(e);
}

static uint32_t ticks_until(const player *p, uint32_t tick)
{
    return tick > p->game->now ? tick - p->game->now : 0;
}

uint32_t player_ticks_until_attack(const player *p)
{
    return ticks_until(p, p->body.next_attack_tick);
}

uint32_t player_ticks_until_meal(const player *p)
{
    return ticks_until(p, p->next_meal_tick);
}

uint32_t player_ticks_until_drink(const player *p)
{
    return ticks_until(p, p->next_drink_tick);
}

uint32_t player_ticks_until_combo_food(const player *p)
{
    return ticks_until(p, p->next_combo_food_tick);
}

int32_t player_special_energy(const player *p)
{
    return special_energy_of(p);
}

bool player_reaches(const player *p, const entity *target)
{
    return attack_can_launch(p->game, &p->body, target);
}

bool player_sees(const player *p, const entity *target)
{
    return attack_has_sight(p->game, &p->body, target);
}

bool player_is_moving(const player *p)
{
    return movement_is_under_way(p);
}

void player_prefetch_incoming(const player *p)
{
    if (p->first_incoming && p->incoming_tick == game_tick(p->game))
        prefetch_bytes(&p->game->hits.items[p->first_incoming - 1], sizeof(hit));
    PREFETCH_KEEP_CALLS();
}

size_t player_incoming(const player *p, incoming_hit *out, size_t capacity)
{
    const game *g = p->game;
    uint32_t next = p->incoming_tick == game_tick(g) ? p->first_incoming : 0;
    size_t count = 0;
    while (next != 0 && count < capacity) {
        const hit *h = &g->hits.items[next - 1];
        if (h->target_life == p->body.life)
            out[count++] = (incoming_hit){h->attacker,
                                          h->type,
                                          h->lands_tick - game_tick(g),
                                          g->hidden_rolls,
                                          !g->hidden_rolls && h->did_hit,
                                          g->hidden_rolls ? 0 : h->damage};
        next = h->next_incoming;
    }
    return count;
}

route_figures game_route_figures(const game *g)
{
    return (route_figures){g->movement.searches, g->movement.work, g->movement.queue.count};
}
