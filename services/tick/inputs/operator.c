/* An operator's actions, each of which is audited. */
#include "protocol/commands.h"
#include "services/tick/inputs/inputs.h"
#include "tickstone/v1/admin.pb-c.h"

static presence *find_player(input_state *inputs, bus_origin origin, const char *name)
{
    presence *p = presence_named(inputs->sessions, name);
    if (!p)
        context_fail(inputs->ctx, origin,
                     (client_error){"not_found", "No player of that name is in this world."});
    return p;
}

/* Audits the action either way. Takes over `details`. */
static void conclude(input_state *inputs, bus_origin origin, const char *action, const char *name,
                     refusal outcome, json_t *details, entity_id made)
{
    log_traced(inputs->ctx->log, LOG_LEVEL_INFO, origin.trace, "%s%s%s at tick %u: %s", action,
               name ? " on " : "", name ? name : "", game_tick(inputs->ctx->game) + 1,
               outcome == ACCEPTED ? "ok" : refusal_code(outcome));
    if (outcome == ACCEPTED) {
        *vector_push(&inputs->pending_answers) =
            (pending_answer){origin, game_tick(inputs->ctx->game) + 1, made};
    } else {
        json_object_set_new(details, "failureReason", json_string(refusal_code(outcome)));
        context_fail(inputs->ctx, origin, error_of(outcome));
    }
    batch_audit(inputs->commit, action, name, outcome == ACCEPTED, details);
}

/* The answer promises that the action is stored, and levels, health and place would otherwise wait. */
static void conclude_on_player(input_state *inputs, bus_origin origin, const char *action, const presence *p,
                               refusal outcome, json_t *details)
{
    if (outcome == ACCEPTED && !p->house)
        game_save(inputs->ctx->game, p->player->body.id);
    conclude(inputs, origin, action, p->name, outcome, details, ENTITY_NONE);
}

void operator_give(input_state *inputs, bus_origin origin, const void *message)
{
    const Pb__GiveRequest *request = message;
    const presence *p = find_player(inputs, origin, request->name);
    if (!p)
        return;
    symbol item = symbols_find(context_symbols(inputs->ctx), request->item);
    if (!content_has_item(game_content(inputs->ctx->game), item)) {
        problem why;
        command_explain_unknown_id(game_content(inputs->ctx->game), request->item, REFUSAL_UNKNOWN_ITEM,
                                   &why);
        context_fail(inputs->ctx, origin, (client_error){refusal_code(REFUSAL_UNKNOWN_ITEM), why.text});
        return;
    }
    conclude_on_player(
        inputs, origin, "OPERATOR_GIVE", p,
        game_give(inputs->ctx->game, p->player->body.id, item, request->quantity),
        json_pack("{s:s, s:I}", "item", request->item, "quantity", (json_int_t)request->quantity));
}

void operator_level(input_state *inputs, bus_origin origin, const void *message)
{
    const Pb__LevelRequest *request = message;
    uint32_t which = (uint32_t)request->skill - 1;
    if (which >= SKILL_COUNT) {
        context_fail(inputs->ctx, origin, (client_error){"bad_request", "There is no such skill."});
        return;
    }
    const presence *p = find_player(inputs, origin, request->name);
    if (p)
        conclude_on_player(
            inputs, origin, "OPERATOR_LEVEL", p,
            game_set_level(inputs->ctx->game, p->player->body.id, (skill_type)which, request->level),
            json_pack("{s:s, s:I}", "skill", skill_names[which], "level", (json_int_t)request->level));
}

void operator_teleport(input_state *inputs, bus_origin origin, const void *message)
{
    const Pb__TeleportRequest *request = message;
    tile to;
    problem why;
    if (!tile_from_position(request->x, request->z, &to, &why)) {
        context_fail(inputs->ctx, origin, (client_error){"bad_request", why.text});
        return;
    }
    const presence *p = find_player(inputs, origin, request->name);
    if (p)
        conclude_on_player(inputs, origin, "OPERATOR_TELEPORT", p,
                           game_teleport(inputs->ctx->game, p->player->body.id, to),
                           json_pack("{s:i, s:i}", "x", to.x, "z", to.z));
}

void operator_damage(input_state *inputs, bus_origin origin, const void *message)
{
    const Pb__DamageRequest *request = message;
    const presence *p = find_player(inputs, origin, request->name);
    if (p)
        conclude_on_player(inputs, origin, "OPERATOR_DAMAGE", p,
                           game_damage(inputs->ctx->game, p->player->body.id, request->amount),
                           json_pack("{s:I}", "amount", (json_int_t)request->amount));
}

void operator_kick(input_state *inputs, bus_origin origin, const void *message)
{
    const Pb__KickRequest *request = message;
    presence *p = find_player(inputs, origin, request->name);
    if (!p)
        return;
    char reason[256];
    text_copy(reason, sizeof reason, request->reason);
    presence_turn_away(
        inputs->sessions, p,
        (client_error){"kicked", region_printf(&inputs->texts, "An operator has disconnected you%s%s",
                                               *reason ? ": " : ".", reason)});
    presence_review(inputs->sessions, p);
    conclude_on_player(inputs, origin, "OPERATOR_KICK", p, ACCEPTED, json_pack("{s:s}", "reason", reason));
}

void operator_object(input_state *inputs, bus_origin origin, const void *message)
{
    const Pb__ObjectRequest *request = message;
    entity_id made = ENTITY_NONE;
    refusal outcome;
    if (strcmp(request->action, "place") == 0) {
        outcome =
            game_place_object(inputs->ctx->game, symbols_find(context_symbols(inputs->ctx), request->object),
                              tile_clamped(request->x, request->z), &made);
    } else if (strcmp(request->action, "deplete") == 0) {
        outcome = game_deplete_object(inputs->ctx->game, request->id);
    } else if (strcmp(request->action, "remove") == 0) {
        outcome = game_remove_object(inputs->ctx->game, request->id);
    } else {
        context_fail(inputs->ctx, origin,
                     (client_error){"bad_request", "The action must be place, deplete or remove."});
        return;
    }
    conclude(inputs, origin, "OPERATOR_OBJECT", NULL, outcome,
             json_pack("{s:s, s:s, s:i, s:i, s:I}", "action", request->action, "object", request->object, "x",
                       request->x, "z", request->z, "id", (json_int_t)(made ? made : request->id)),
             made);
}

void operator_maintenance(input_state *inputs, bus_origin origin, const void *message)
{
    const Pb__MaintenanceRequest *request = message;
    Pb__MaintenanceResponse answer = PB__MAINTENANCE_RESPONSE__INIT;
    bool changes = inputs->ctx->maintenance != (bool)request->on;
    answer.on = inputs->ctx->maintenance = request->on;
    if (changes)
        log_traced(inputs->ctx->log, LOG_LEVEL_INFO, origin.trace, "maintenance is %s",
                   inputs->ctx->maintenance ? "on" : "off");
    if (inputs->ctx->game) {
        duels_set_maintenance(inputs->ctx->game, inputs->ctx->maintenance);
        if (changes)
            batch_audit(inputs->commit, "OPERATOR_MAINTENANCE", NULL, true,
                        json_pack("{s:b}", "on", inputs->ctx->maintenance));
        answer.running_duels = duels_running(inputs->ctx->game).count;
        answer.players = game_count(inputs->ctx->game, KIND_PLAYER);
    }
    context_reply(inputs->ctx, origin, &answer.base);
}

void operator_answer_durable(input_state *inputs)
{
    uint32_t kept = 0;
    vector_each (p, &inputs->pending_answers) {
        if (p->tick > inputs->commit->pending.durable_tick) {
            inputs->pending_answers.items[kept++] = *p;
            continue;
        }
        Pb__ActionResponse answer = PB__ACTION_RESPONSE__INIT;
        answer.world = inputs->ctx->options.world;
        answer.tick = p->tick;
        answer.id = p->made;
        context_reply(inputs->ctx, p->origin, &answer.base);
    }
    inputs->pending_answers.count = kept;
}
