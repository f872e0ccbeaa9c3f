/* An NPC's choices: idle -> alert -> chase <-> combat, and from any of those -> return -> idle. */
#include "game/npc/mind.h"
#include "game/combat/combat.h"
#include "game/effects/effects.h"

enum {
    LEAST_THREAT = 1, /* of prey that has done nothing, and the floor of every hit and miss */
};

/* Whether it would start on a player who has not attacked it. */
static bool can_pick_on(const game *g, const npc *n, const player *p)
{
    bool near_enough = n->phase != NPC_RETURN ||
                       npc_distance_from_home(n, entity_body(&p->body)) <= n->definition->aggro_range;
    return near_enough && n->body.area != AREA_SAFE && npc_can_fight(n, &p->body) && !p->body.dead &&
           attack_allowed(g, &n->body, &p->body) == ACCEPTED;
}

static void enter_phase(game *g, npc *n, npc_phase phase)
{
    n->phase = phase;
    npc_update_roster(g, n, n->body.present ? n->body.at : n->home);
}

static void start_pause(game *g, npc *n)
{
    const npc_rules *rules = &g->rules->npcs;
    bool strolls = n->definition->wander_radius > 0 && !n->patrols;
    int32_t ticks =
        strolls ? random_between(&g->random, rules->wander_pause_min_ticks, rules->wander_pause_max_ticks)
                : 0;
    n->waits_until_tick = g->now + (uint32_t)ticks;
}

void npc_settle(game *g, npc *n)
{
    enter_phase(g, n, NPC_IDLE);
    n->has_goal = false;
    n->moving = n->moving && !n->body.dead;
    vector_clear(&n->threats);
    start_pause(g, n);
}

/* Idle */

static bool hunts(const game *g, const npc_definition *hunter, int32_t combat_level)
{
    switch (hunter->aggression) {
    case AGGRESSION_AGGRESSIVE:
        return combat_level < hunter->level * g->rules->npcs.aggressive_level_factor;
    case AGGRESSION_LEVEL_GATED:
        return combat_level <= hunter->max_level;
    default:
        return hunter->aggression == AGGRESSION_ALWAYS;
    }
}

/* The nearest player that it would attack, or NULL. */
static const entity *find_prey(const game *g, const npc *n)
{
    if (n->definition->aggression == AGGRESSION_PASSIVE || n->body.area == AREA_SAFE)
        return NULL;
    const prey_index *index = &g->npcs->prey;
    const entity *nearest = NULL;
    int32_t range = n->definition->aggro_range;
    rect body = entity_body(&n->body);
    rect cells = prey_cells_covering(index, rect_grown(body, range));
    rect_each (cell, cells) {
        const prey_cell *c = prey_cell_with_any(index, cell);
        if (!c || !hunts(g, n->definition, c->lowest_level))
            continue;
        const prey *first = &index->prey.items[c->first];
        for (const prey *p = first; p < first + c->count; p++) {
            int32_t distance = rect_distance(body, rect_of_tile((tile){p->x, p->z}));
            if (distance <= range && hunts(g, n->definition, p->combat_level) &&
                can_pick_on(g, n, p->player)) {
                nearest = &p->player->body;
                range = distance - 1;
            }
        }
    }
    return nearest;
}

static void add_threat(game *g, npc *n, const entity *foe, int64_t threat)
{
    threat_entry *entry = threat_find_or_add(&n->threats, foe->id);
    entry->threat += GREATER(threat, LEAST_THREAT);
    entry->active_tick = g->now;
    if (n->phase != NPC_IDLE && n->phase != NPC_RETURN)
        return;
    enter_phase(g, n, NPC_ALERT);
    n->has_goal = false;
    n->waits_until_tick = g->now + (uint32_t)g->rules->npcs.alert_ticks;
    n->known_attack_tick = n->body.next_attack_tick;
    entity_face(g, &n->body, foe->id);
}

static bool notice_prey(game *g, npc *n)
{
    const entity *found = find_prey(g, n);
    if (found)
        add_threat(g, n, found, LEAST_THREAT);
    return found != NULL;
}

static void choose_stroll(game *g, npc *n)
{
    if (n->patrols) {
        uint32_t count = n->spawn->waypoints.count;
        rect body =
            rect_footprint(n->spawn->waypoints.items[n->next_waypoint % count], n->body.width, n->body.depth);
        n->next_waypoint = (n->next_waypoint + 1) % count;
        npc_set_goal(n, (tile){body.min_x, body.min_z});
        return;
    }
    int32_t radius = LESSER(n->definition->wander_radius, n->definition->leash_range);
    if (radius <= 0)
        return;
    int32_t x = n->home.x + random_between(&g->random, -radius, radius);
    int32_t z = n->home.z + random_between(&g->random, -radius, radius);
    npc_set_goal(n, (tile){x, z});
    /* The pause counts from when the walk should be over. */
    start_pause(g, n);
    n->waits_until_tick += (uint32_t)tile_distance(n->body.at, n->goal);
}

/* This also forgets who hurt it, so they lose their claim to its drop. */
static void heal_in_full(game *g, npc *n)
{
    effects_clear(g, &n->body);
    entity_set_health(g, &n->body, n->body.max_hp);
    vector_clear(&n->threats);
}

/* One that fights back is hurt while idle only by a shot whose shooter has died or gone. */
static void recover(game *g, npc *n)
{
    if (n->definition->retaliates) {
        heal_in_full(g, n);
        return;
    }
    if (!tick_reached(g, n->regenerates_tick))
        return;
    n->regenerates_tick = g->now + (uint32_t)g->rules->combat.regeneration_ticks;
    entity_set_health(g, &n->body, n->body.hp + g->rules->combat.regeneration_hitpoints);
}

static void think_idle(game *g, npc *n)
{
    if (n->body.hp < n->body.max_hp)
        recover(g, n);
    else if (!n->body.in_combat)
        vector_clear(&n->threats);
    threat_prune(g, &n->body, &n->threats);
    if (notice_prey(g, n))
        return;
    if (n->body.in_combat && !n->patrols)
        n->has_goal = false;
    else if (!n->has_goal && tick_reached(g, n->waits_until_tick))
        choose_stroll(g, n);
}

/* Returning */

static void turn_for_home(game *g, npc *n)
{
    heal_in_full(g, n);
    attack_disengage(g, &n->body);
    enter_phase(g, n, NPC_RETURN);
    npc_set_goal(n, n->home);
}

static void think_returning(game *g, npc *n)
{
    entity *e = &n->body;
    /* Shots that were in the air as it turned land later. */
    heal_in_full(g, n);
    bool stuck = n->stuck_ticks >= g->rules->npcs.stuck_ticks;
    if (stuck && !tile_equals(e->at, n->home))
        entity_teleport(g, e, n->home, true);
    if (!tile_equals(e->at, n->home)) {
        notice_prey(g, n);
        return;
    }
    npc_settle(g, n);
    /* A patrol takes up its round at the waypoint that it was making for. */
    if (n->patrols)
        n->next_waypoint += n->spawn->waypoints.count - 1;
}

/* Fighting */

static bool leash_is_broken(const npc *n)
{
    const entity *target = entity_target(&n->body);
    return tile_distance(n->body.at, n->home) > n->definition->leash_range ||
           (target && !target->dead && !npc_leash_holds(&n->body, target->at));
}

static void review_target(const game *g, npc *n)
{
    threat_entry *current = threat_find(&n->threats, n->body.target);
    if (current && n->known_attack_tick != n->body.next_attack_tick &&
        tick_reached(g, current->active_tick + 1))
        current->active_tick = g->now - 1;
    n->known_attack_tick = n->body.next_attack_tick;
    if (current && (int32_t)(g->now - current->active_tick) > g->rules->npcs.lose_target_ticks)
        current->threat = 0;
}

/* The most threat wins; the present target keeps a tie. NULL if nobody is left to fight. */
static threat_entry *choose_foe(const game *g, const npc *n)
{
    threat_entry *best = NULL;
    vector_each (entry, &n->threats) {
        int64_t to_beat = best ? best->threat - (entry->player == n->body.target) : 0;
        if (entry->threat > to_beat && npc_can_fight(n, entity_find_from(g, &n->body, entry->player)))
            best = entry;
    }
    return best;
}

static void think_fighting(game *g, npc *n)
{
    entity *e = &n->body;
    threat_prune(g, &n->body, &n->threats);
    review_target(g, n);
    threat_entry *foe = leash_is_broken(n) ? NULL : choose_foe(g, n);
    if (!foe) {
        turn_for_home(g, n);
        return;
    }
    if (n->phase == NPC_ALERT && !tick_reached(g, n->waits_until_tick))
        return;
    if (foe->player != e->target) {
        foe->active_tick = g->now;
        attack_engage(g, e, entity_find(g, foe->player));
    }
    if (n->phase == NPC_ALERT)
        enter_phase(g, n, NPC_CHASE);
}

static const struct {
    const char *name;
    void (*think)(game *g, npc *n);
} PHASES[] = {
    [NPC_IDLE] = {"idle", think_idle},          [NPC_ALERT] = {"alert", think_fighting},
    [NPC_CHASE] = {"chase", think_fighting},    [NPC_COMBAT] = {"combat", think_fighting},
    [NPC_RETURN] = {"return", think_returning},
};

void npc_think(game *g, npc *n)
{
    PHASES[n->phase].think(g, n);
}

/* Fills the scratch list `mates` with the others of its pack that are near enough to help. */
static void find_mates(game *g, const npc *victim)
{
    int32_t range = g->rules->npcs.pack_range;
    /* A body is in the zone of its south-west tile. */
    rect corners = rect_grown(entity_body(&victim->body), range);
    corners.min_x -= BODY_SIZE_MAX - 1;
    corners.min_z -= BODY_SIZE_MAX - 1;
    rect zones = zones_covering(corners);
    zones_prefetch(g, zones, KIND_NPC);
    vector_clear(&g->npcs->mates);
    rect_each (zone, zones) {
        for (entity *e = zone_first(g, zone, KIND_NPC); e; e = zone_next(e)) {
            npc *mate = entity_npc(e);
            prefetch_neighbour(e->zone_next);
            if (mate == victim || e->hp <= 0 || entity_distance(e, &victim->body) > range ||
                mate->definition->pack != victim->definition->pack)
                continue;
            prefetch_threats(mate);
            *vector_push(&g->npcs->mates) = mate;
        }
    }
}

static void rally_pack(game *g, const npc *victim, const player *attacker, int64_t threat)
{
    find_mates(g, victim);
    vector_each (mate, &g->npcs->mates)
        if ((*mate)->definition->retaliates && can_pick_on(g, *mate, attacker))
            add_threat(g, *mate, &attacker->body, threat * g->rules->npcs.pack_share_pct / PERCENT);
}

void npc_struck(game *g, entity *victim, player *attacker, int32_t damage, int32_t aggro_modifier_pct)
{
    npc *n = entity_npc(victim);
    n->regenerates_tick = g->now + (uint32_t)g->rules->combat.regeneration_ticks;
    threat_find_or_add(&n->threats, attacker->body.id)->damage += damage;
    if (attacker->body.dead)
        return;
    int64_t threat =
        damage > 0 ? (int64_t)damage * aggro_modifier_pct : g->rules->npcs.miss_threat_hundredths;
    if (n->definition->retaliates && victim->hp > 0 && npc_can_fight(n, &attacker->body)) {
        add_threat(g, n, &attacker->body, threat);
        if (victim->target == ENTITY_NONE)
            attack_retaliate(g, victim, &attacker->body);
    }
    if (n->definition->pack != SYMBOL_NONE && g->rules->npcs.pack_share_pct > 0)
        rally_pack(g, n, attacker, threat);
}

npc_view npc_view_of(const entity *e)
{
    const npc *n = (const npc *)e;
    return (npc_view){n->phase,
                      PHASES[n->phase].name,
                      n->home,
                      n->definition->leash_range,
                      {n->threats.items, n->threats.count}};
}
