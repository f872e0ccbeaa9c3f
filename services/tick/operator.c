#include "game/object.h"
#include "protocol/commands.h"
#include "services/tick/state.h"
#include "tickstone/v1/admin.pb-c.h"

static presence *find_player(core *c, bus_origin origin, const char *name)
{
    presence *p = presence_named(c, name);
    if (!p)
        core_deny(c, origin, (denial){"not_found", "No player of that name is in this world."});
    return p;
}

/* Audits the action either way. Takes over `details`. */
static void conclude(core *c, bus_origin origin, const char *action, const char *name, refusal outcome,
                     json_t *details, entity_id made)
{
    log_traced(c->log, LOG_LEVEL_INFO, origin.trace, "%s%s%s at tick %u: %s", action, name ? " on " : "",
               name ? name : "", game_tick(c->game) + 1, outcome == ACCEPTED ? "ok" : refusal_code(outcome));
    if (outcome == ACCEPTED) {
        *vector_push(&c->promises) = (promise){origin, game_tick(c->game) + 1, made};
    } else {
        json_object_set_new(details, "failureReason", json_string(refusal_code(outcome)));
        core_deny(c, origin, denial_of(outcome));
    }
    batch_audit(c, action, name, outcome == ACCEPTED, details);
}

/* The answer promises that the action is stored, and levels, health and place would otherwise wait. */
static void conclude_on_player(core *c, bus_origin origin, const char *action, const presence *p,
                               refusal outcome, json_t *details)
{
    if (outcome == ACCEPTED && !p->house)
        game_save(c->game, p->player->body.id);
    conclude(c, origin, action, p->name, outcome, details, ENTITY_NONE);
}

void operator_give(core *c, bus_origin origin, const void *message)
{
    const Pb__GiveRequest *request = message;
    const presence *p = find_player(c, origin, request->name);
    if (!p)
        return;
    symbol item = symbols_find(core_symbols(c), request->item);
    if (!content_has_item(game_content(c->game), item)) {
        problem why;
        command_explain_unknown_id(game_content(c->game), request->item, REFUSAL_UNKNOWN_ITEM, &why);
        core_deny(c, origin, (denial){refusal_code(REFUSAL_UNKNOWN_ITEM), why.text});
        return;
    }
    conclude_on_player(
        c, origin, "OPERATOR_GIVE", p, game_give(c->game, p->player->body.id, item, request->quantity),
        json_pack("{s:s, s:I}", "item", request->item, "quantity", (json_int_t)request->quantity));
}

void operator_level(core *c, bus_origin origin, const void *message)
{
    const Pb__LevelRequest *request = message;
    uint32_t which = (uint32_t)request->skill - 1;
    if (which >= SKILL_COUNT) {
        core_deny(c, origin, (denial){"bad_request", "There is no such skill."});
        return;
    }
    const presence *p = find_player(c, origin, request->name);
    if (p)
        conclude_on_player(
            c, origin, "OPERATOR_LEVEL", p,
            game_set_level(c->game, p->player->body.id, (skill_type)which, request->level),
            json_pack("{s:s, s:I}", "skill", skill_names[which], "level", (json_int_t)request->level));
}

void operator_teleport(core *c, bus_origin origin, const void *message)
{
    const Pb__TeleportRequest *request = message;
    tile to;
    problem why;
    if (!tile_from_position(request->x, request->z, &to, &why)) {
        core_deny(c, origin, (denial){"bad_request", why.text});
        return;
    }
    const presence *p = find_player(c, origin, request->name);
    if (p)
        conclude_on_player(c, origin, "OPERATOR_TELEPORT", p, game_teleport(c->game, p->player->body.id, to),
                           json_pack("{s:i, s:i}", "x", to.x, "z", to.z));
}

void operator_damage(core *c, bus_origin origin, const void *message)
{
    const Pb__DamageRequest *request = message;
    const presence *p = find_player(c, origin, request->name);
    if (p)
        conclude_on_player(c, origin, "OPERATOR_DAMAGE", p,
                           game_damage(c->game, p->player->body.id, request->amount),
                           json_pack("{s:I}", "amount", (json_int_t)request->amount));
}

void operator_kick(core *c, bus_origin origin, const void *message)
{
    const Pb__KickRequest *request = message;
    presence *p = find_player(c, origin, request->name);
    if (!p)
        return;
    char reason[256];
    text_copy(reason, sizeof reason, request->reason);
    presence_turn_away(c, p,
                       (denial){"kicked", region_printf(&c->inputs, "An operator has disconnected you%s%s",
                                                        *reason ? ": " : ".", reason)});
    presence_review(c, p);
    conclude_on_player(c, origin, "OPERATOR_KICK", p, ACCEPTED, json_pack("{s:s}", "reason", reason));
}

void operator_object(core *c, bus_origin origin, const void *message)
{
    const Pb__ObjectRequest *request = message;
    entity_id made = ENTITY_NONE;
    refusal outcome;
    if (strcmp(request->action, "place") == 0) {
        outcome = game_place_object(c->game, symbols_find(core_symbols(c), request->object),
                                    tile_clamped(request->x, request->z), &made);
    } else if (strcmp(request->action, "deplete") == 0) {
        outcome = game_deplete_object(c->game, request->id);
    } else if (strcmp(request->action, "remove") == 0) {
        outcome = game_remove_object(c->game, request->id);
    } else {
        core_deny(c, origin, (denial){"bad_request", "The action must be place, deplete or remove."});
        return;
    }
    conclude(c, origin, "OPERATOR_OBJECT", NULL, outcome,
             json_pack("{s:s, s:s, s:i, s:i, s:I}", "action", request->action, "object", request->object, "x",
                       request->x, "z", request->z, "id", (json_int_t)(made ? made : request->id)),
             made);
}

void operator_maintenance(core *c, bus_origin origin, const void *message)
{
    const Pb__MaintenanceRequest *request = message;
    Pb__MaintenanceResponse answer = PB__MAINTENANCE_RESPONSE__INIT;
    bool changes = c->maintenance != (bool)request->on;
    answer.on = c->maintenance = request->on;
    if (changes)
        log_traced(c->log, LOG_LEVEL_INFO, origin.trace, "maintenance is %s", c->maintenance ? "on" : "off");
    if (c->game) {
        duels_set_closed(c->game, c->maintenance);
        if (changes)
            batch_audit(c, "OPERATOR_MAINTENANCE", NULL, true, json_pack("{s:b}", "on", c->maintenance));
        duels_in_arenas(c->game, &answer.running_duels);
        answer.players = game_count(c->game, KIND_PLAYER);
    }
    core_reply(c, origin, &answer.base);
}

void operator_keep_promises(core *c)
{
    uint32_t kept = 0;
    vector_each (p, &c->promises) {
        if (p->tick > c->commits.durable_tick) {
            c->promises.items[kept++] = *p;
            continue;
        }
        Pb__ActionResponse answer = PB__ACTION_RESPONSE__INIT;
        answer.world = c->options.world;
        answer.tick = p->tick;
        answer.id = p->made;
        core_reply(c, p->origin, &answer.base);
    }
    c->promises.count = kept;
}
