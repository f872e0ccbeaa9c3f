/* What /inspect answers. */
#include "protocol/duel_message.h"
#include "protocol/entities.h"
#include "service/message_json.h"
#include "services/tick/core_state.h"

enum {
    PLAYERS_LISTED_MAX = 1000,
    DUELS_LISTED_MAX = 200,
    MAP_SIDE_MAX = 256, /* tiles */
    MAP_ENTITIES_MAX = 2000,
    MAP_DEFAULT_REACH = 32,
};

static json_t *number(int64_t value)
{
    return json_integer(value);
}

static json_t *json_of_items(const core *c, const item_amount *items, uint32_t count)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{s:s, s:i}", "item",
                                              symbols_name(context_symbols(&c->ctx), items[i].item),
                                              "quantity", items[i].quantity));
    return list;
}

static void add_mind(const core *c, const entity *e, json_t *object)
{
    npc_view mind = npc_view_of(e);
    json_t *threat = json_array();
    vector_each (g, &mind.threats) {
        const player *p = game_player(c->ctx.game, g->player);
        json_array_append_new(threat, json_pack("{s:o, s:s, s:f, s:o}", "id", number(g->player), "name",
                                                p ? p->name : "", "threat", (double)g->threat / 100, "damage",
                                                number(g->damage)));
    }
    json_object_set_new(object, "state", json_string(mind.phase_name));
    json_object_set_new(object, "home", json_pack("{s:i, s:i}", "x", mind.home.x, "z", mind.home.z));
    json_object_set_new(object, "leash", number(mind.leash_range));
    json_object_set_new(object, "threat", threat);
}

static json_t *json_of_entity(core *c, const entity *e)
{
    region_reset(&c->ctx.memory);
    json_t *object = message_to_json_value(&entity_to_message(c->ctx.game, e, &c->ctx.memory)->base);
    if (e->kind == KIND_NPC)
        add_mind(c, e, object);
    if (as_grave(e))
        json_object_set_new(
            object, "items",
            json_of_items(c, as_grave(e)->record.contents.items, as_grave(e)->record.contents.count));
    return object;
}

/* As spectators have it, so without the secret until the result is durable. */
static json_t *json_of_duel(core *c, const duel *d)
{
    region_reset(&c->ctx.memory);
    Pb__Duel *message = duel_message(c->ctx.game, d, ENTITY_NONE, &c->ctx.memory);
    message->world = c->ctx.options.world;
    return message_to_json_value(&message->base);
}

static json_t *json_of_presence(const core *c, const presence *p)
{
    static const char *const STAGES[] = {"wanted", "loading", "loaded", "playing", "releasing"};
    json_t *object = json_pack("{s:s, s:o, s:s, s:b, s:b, s:b, s:b, s:b}", "name", p->name, "account",
                               number(p->account), "stage", STAGES[p->stage], "house", p->house, "session",
                               p->connection != NULL, "http", p->polled_until_ms > c->ctx.now.monotonic_ms,
                               "piloted", p->pilot != NULL, "muted", p->muted);
    if (!p->player)
        return object;
    const entity *body = &player_avatar(p->player)->body;
    json_object_update_new(
        object, json_pack("{s:o, s:i, s:i, s:i, s:i, s:i, s:b, s:b, s:b, s:b, s:o}", "id", number(body->id),
                          "x", body->at.x, "z", body->at.z, "hp", body->hp, "maxHp", body->max_hp,
                          "combatLevel", body->combat_level, "dead", body->dead, "inCombat", body->in_combat,
                          "leaving", p->player->leaving, "queued", p->player->duel.queued, "duel",
                          number(p->player->duel.duel ? p->player->duel.duel->match.id : 0)));
    return object;
}

static uint32_t count_house_agents(const core *c)
{
    uint32_t count = 0;
    for (const presence *p = c->sessions.presences; p; p = p->hh.next)
        count += p->house && p->player;
    return count;
}

json_t *core_inspect(core *c)
{
    static const char *const STATES[] = {"opening", "running", "paused", "stopping", "stopped", "fenced"};
    static const char *const COUNTED[KIND_COUNT] = {"players", "npcs", "graves", "groundItems", "objects"};
    json_t *object = json_pack(
        "{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:s, s:b, s:b, s:o, s:o, s:o, s:o, s:o, s:o}", "world",
        number(c->ctx.options.world), "state", STATES[c->ctx.state], "epoch", number(c->ctx.epoch), "tick",
        number(core_current_tick(c)), "durableTick", number(c->commit.pending.durable_tick),
        "uncommittedTicks", number(c->commit.pending.batches.count), "uncommittedBytes",
        number((int64_t)c->commit.pending.bytes), "rejectedBatch", c->commit.rejection, "paused",
        c->ctx.state == CORE_PAUSED, "maintenance", c->ctx.maintenance, "tickMs",
        number(c->ctx.options.tick_ms), "contentVersion", number(c->ctx.content_version), "lateTicks",
        number((int64_t)metric_value(c->ctx.measures.late_ticks)), "spectators",
        number(c->sessions.spectators), "httpPlayers", number(c->sessions.pollers.count), "enteringOrLeaving",
        number(HASH_COUNT(c->sessions.presences) - HASH_CNT(by_name, c->sessions.names)));
    for (entity_kind kind = 0; kind < KIND_COUNT; kind++)
        json_object_set_new(object, COUNTED[kind], number(c->ctx.game ? game_count(c->ctx.game, kind) : 0));
    json_object_set_new(object, "houseAgents", number(count_house_agents(c)));
    json_object_set_new(object, "lastTickMs", json_real((double)c->ctx.measures.last_ns[PHASE_TOTAL] / 1e6));

    json_t *peers = json_array();
    vector_each (p, &c->sessions.peers)
        json_array_append_new(peers,
                              json_pack("{s:s, s:o, s:o}", "role", (*p)->is_duel_service ? "duel" : "gateway",
                                        "sessions", number(HASH_COUNT((*p)->sessions)), "frames",
                                        number((*p)->sequence)));
    json_object_set_new(object, "links", peers);
    json_t *duels = json_array();
    duel_span running = c->ctx.game ? duels_running(c->ctx.game) : (duel_span){0};
    for (uint32_t i = 0; i < LESSER(running.count, DUELS_LISTED_MAX); i++)
        json_array_append_new(duels, json_of_duel(c, running.items[i]));
    json_object_set_new(object, "runningDuels", number(running.count));
    json_object_set_new(object, "duels", duels);
    return object;
}

static json_t *inspect_players(core *c, const char *key, UNUSED inspect_failure *failure)
{
    json_t *players = json_array();
    uint32_t total = 0, house_agents = 0;
    for (const presence *p = c->sessions.presences; p; p = p->hh.next) {
        if (!strcasestr(p->name, key))
            continue;
        house_agents += p->house;
        if (total++ < PLAYERS_LISTED_MAX)
            json_array_append_new(players, json_of_presence(c, p));
    }
    return json_pack("{s:o, s:o, s:o}", "total", number(total), "houseAgents", number(house_agents),
                     "players", players);
}

static json_t *inspect_timings(core *c, UNUSED const char *key, UNUSED inspect_failure *failure)
{
    const measures *m = &c->ctx.measures;
    json_t *ticks = json_array();
    for (uint64_t i = m->timed_ticks - LESSER(m->timed_ticks, TIMINGS_KEPT); i < m->timed_ticks; i++) {
        const timing *t = &m->recent[i % TIMINGS_KEPT];
        json_array_append_new(ticks, json_pack("{s:o, s:f, s:o}", "tick", number(t->tick), "ms",
                                               t->microseconds / 1e3, "players", number(t->players)));
    }
    json_t *phases = json_object();
    for (size_t i = 0; measures_phase_name(i); i++)
        json_object_set_new(phases, measures_phase_name(i), json_real((double)m->last_ns[i] / 1e6));
    return json_pack("{s:o, s:o, s:o, s:o}", "tickMs", number(c->ctx.options.tick_ms), "lateTicks",
                     number((int64_t)metric_value(m->late_ticks)), "phasesMs", phases, "ticks", ticks);
}

static uint32_t read_id(const char *key)
{
    int64_t id;
    return text_to_integer(key, 1, UINT32_MAX, &id) ? (uint32_t)id : 0;
}

static json_t *inspect_player(core *c, const char *key, inspect_failure *failure)
{
    if (!*key)
        return inspect_fail(failure, INSPECT_MALFORMED, "the key of a player is a name or an entity id");
    const presence *p = presence_named(&c->sessions, key);
    const player *by_id = game_player(c->ctx.game, read_id(key));
    if (!p && by_id)
        p = by_id->host;
    if (!p)
        return inspect_fail(failure, INSPECT_ABSENT, "no player with that name or id is in world %u",
                            c->ctx.options.world);
    const player *who = p->player;
    json_t *object = json_of_presence(c, p);
    json_object_set_new(object, "entity", json_of_entity(c, &player_avatar(who)->body));
    json_object_set_new(object, "self", message_to_json_value(&self_to_message(who, &c->ctx.memory)->base));
    json_object_set_new(object, "bank",
                        json_of_items(c, who->character.bank.items, who->character.bank.count));
    if (who->locked)
        json_object_set_new(object, "deathLock",
                            json_pack("{s:s, s:o, s:o}", "killedBy", who->lock->killed_by, "tick",
                                      number(who->lock_tick), "keptItems",
                                      json_of_items(c, who->lock->kept.items, who->lock->kept.count)));
    return object;
}

static json_t *inspect_npc(core *c, const char *key, inspect_failure *failure)
{
    if (!*key)
        return inspect_fail(failure, INSPECT_MALFORMED, "the key of an NPC is an entity id or a content id");
    const entity *e = game_entity(c->ctx.game, read_id(key));
    if (e && e->kind == KIND_NPC)
        return json_of_entity(c, e);
    symbol id = symbols_find(context_symbols(&c->ctx), key);
    if (!content_npc(game_content(c->ctx.game), id))
        return inspect_fail(failure, INSPECT_ABSENT,
                            "that is neither the id of an NPC in world %u nor an NPC's content id",
                            c->ctx.options.world);
    json_t *npcs = json_array();
    uint32_t cursor = 0;
    while ((e = game_next_entity(c->ctx.game, &cursor)) && json_array_size(npcs) < MAP_ENTITIES_MAX)
        if (e->kind == KIND_NPC && e->content_id == id)
            json_array_append_new(npcs, json_of_entity(c, e));
    return json_pack("{s:o}", "npcs", npcs);
}

static json_t *inspect_duel(core *c, const char *key, inspect_failure *failure)
{
    uint32_t id = read_id(key);
    if (!id)
        return inspect_fail(failure, INSPECT_MALFORMED, "the key of a duel is its id, a whole number from 1");
    const duel *d = duels_find(c->ctx.game, id);
    if (!d)
        return inspect_fail(failure, INSPECT_ABSENT, "no duel with that id is running in world %u",
                            c->ctx.options.world);
    return json_of_duel(c, d);
}

/* Exactly `count` coordinates, with commas between. */
static bool read_coordinates(const char *key, int32_t *out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *end;
        long value = strtol(key, &end, 10);
        if (end == key || labs(CLAMPED(value, -INT32_MAX, INT32_MAX)) > TILE_LIMIT ||
            *end != (i + 1 < count ? ',' : '\0'))
            return false;
        out[i] = (int32_t)value;
        key = end + 1;
    }
    return true;
}

static json_t *json_of_area(core *c, rect area)
{
    json_t *entities = json_array();
    uint32_t total = 0;
    rect zones = zones_covering(area);
    for (entity_kind kind = 0; kind < KIND_COUNT; kind++)
        rect_each (at, zones)
            for (const entity *e = game_zone_first(c->ctx.game, at, kind); e; e = game_zone_next(e))
                if (rect_contains(area, e->at) && total++ < MAP_ENTITIES_MAX)
                    json_array_append_new(entities, json_of_entity(c, e));
    return json_pack("{s:o, s:{s:i, s:i, s:i, s:i}, s:o, s:o}", "tick", number(game_tick(c->ctx.game)),
                     "bounds", "minX", area.min_x, "minZ", area.min_z, "maxX", area.max_x, "maxZ", area.max_z,
                     "total", number(total), "entities", entities);
}

static json_t *inspect_zone(core *c, const char *key, inspect_failure *failure)
{
    int32_t n[2];
    if (!read_coordinates(key, n, COUNT_OF(n)))
        return inspect_fail(failure, INSPECT_MALFORMED, "the key of a zone is any tile in it, as X,Z");
    rect tiles = zone_tiles(zone_of((tile){n[0], n[1]}));
    json_t *object = json_of_area(c, tiles);
    json_t *flags = json_array();
    rect_each (at, tiles)
        json_array_append_new(flags, number(grid_flags(game_grid(c->ctx.game), at)));
    uint32_t shown;
    uint32_t hidden;
    zones_count(c->views.zones, (tile){n[0], n[1]}, &shown, &hidden);
    json_object_update_new(object, json_pack("{s:o, s:o, s:o}", "shown", number(shown), "hidden",
                                             number(hidden), "flags", flags));
    return object;
}

static json_t *inspect_map(core *c, const char *key, inspect_failure *failure)
{
    if (!*key)
        return json_of_area(
            c, rect_grown(rect_of_tile(game_content(c->ctx.game)->starter.spawn), MAP_DEFAULT_REACH));
    int32_t n[4];
    if (read_coordinates(key, n, COUNT_OF(n)) && n[0] <= n[2] && n[1] <= n[3] && n[2] - n[0] < MAP_SIDE_MAX &&
        n[3] - n[1] < MAP_SIDE_MAX)
        return json_of_area(c, (rect){n[0], n[1], n[2], n[3]});
    return inspect_fail(failure, INSPECT_MALFORMED,
                        "the key of a map is MIN_X,MIN_Z,MAX_X,MAX_Z, at most %d tiles a side", MAP_SIDE_MAX);
}

json_t *core_inspect_part(core *c, const char *what, const char *key, inspect_failure *failure)
{
    static const struct {
        const char *what;
        json_t *(*answer)(core *c, const char *key, inspect_failure *failure);
        bool needs_world;
    } SUBJECTS[] = {
        {"players", inspect_players, false}, {"timings", inspect_timings, false},
        {"player", inspect_player, true},    {"npc", inspect_npc, true},
        {"zone", inspect_zone, true},        {"duel", inspect_duel, true},
        {"map", inspect_map, true},
    };
    for (size_t i = 0; i < COUNT_OF(SUBJECTS); i++) {
        if (strcmp(SUBJECTS[i].what, what) != 0)
            continue;
        if (c->ctx.game || !SUBJECTS[i].needs_world)
            return SUBJECTS[i].answer(c, key, failure);
        return inspect_fail(failure, INSPECT_NOT_YET, "world %u is not open: it waits for %s",
                            c->ctx.options.world, core_waiting_for(c));
    }
    return inspect_fail(failure, INSPECT_MALFORMED,
                        "`what` is players, timings, player, npc, zone, duel or map");
}
