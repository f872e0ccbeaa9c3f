/* What the routes do, but for accounts, documents, streams and MCP. */
#include "services/gateway/http/cache.h"

#include "service/message_json.h"
#include "tickstone/v1/admin.pb-c.h"

/* The address of a message's field, or NULL if its type has none of that name. */
static const void *field_of(const ProtobufCMessage *message, const char *name)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
    return field ? (const char *)message + field->offset : NULL;
}

void handle_by_passing_on(exchange *e)
{
    const route *r = e->route;
    if (r->answerer == ANSWERED_BY_TICK) {
        const uint32_t *wanted = field_of(e->input, "world");
        const char *const *name = field_of(e->input, "name");
        exchange_ask_world(e, wanted ? *wanted : 0, name ? *name : NULL, e->input, r->answer, exchange_relay);
    } else if (r->caching != CACHING_NONE) {
        resource wanted = {
            .caching = r->caching, .answerer = r->answerer, .question = e->input, .answer_type = r->answer};
        cache_serve(e->api->cache, e, &wanted);
    } else {
        bus_peer peer = r->answerer == ANSWERED_BY_STORE ? e->upstream->store : e->upstream->world_service;
        exchange_ask(e, peer, e->input, r->answer, exchange_relay);
    }
}

static Bus__Identity *new_identity(exchange *e)
{
    Bus__Identity *identity = region_new(&e->memory, 1, sizeof(*identity));
    *identity = identity_of(&e->player);
    return identity;
}

void ask_to_observe(exchange *e, const Pb__ObserveRequest *request, exchange_step *next)
{
    Bus__Observe *observe = message_new(&bus__observe__descriptor, &e->memory);
    observe->identity = new_identity(e);
    observe->zones = request->zones;
    if (request->since_case == PB__OBSERVE_REQUEST__SINCE_AFTER) {
        observe->since_case = BUS__OBSERVE__SINCE_AFTER;
        observe->after = request->after;
    }
    exchange_ask_world(e, request->world, NULL, &observe->base, &pb__update__descriptor, next);
}

void ask_to_run(exchange *e, Pb__Command *command, exchange_step *next)
{
    if (!exchange_take(e, LIMIT_COMMANDS, e->player.name))
        return;
    log_traced(e->runtime->log, LOG_LEVEL_DEBUG, e->trace, "command %u (%s) from \"%s\" by HTTP", command->id,
               action_name(command), e->player.name);
    Bus__RunCommand *run = message_new(&bus__run_command__descriptor, &e->memory);
    run->identity = new_identity(e);
    run->command = command;
    exchange_ask_world(e, 0, NULL, &run->base, &pb__command_result__descriptor, next);
}

void ask_to_run_list(exchange *e, const Pb__CommandList *list, exchange_step *next)
{
    for (size_t i = 0; i < list->n_commands; i++)
        if (!exchange_take(e, LIMIT_COMMANDS, e->player.name))
            return;
    log_traced(e->runtime->log, LOG_LEVEL_DEBUG, e->trace, "%zu commands from \"%s\" by HTTP",
               list->n_commands, e->player.name);
    Bus__RunCommandList *run = message_new(&bus__run_command_list__descriptor, &e->memory);
    run->identity = new_identity(e);
    run->list = (Pb__CommandList *)list;
    exchange_ask_world(e, 0, NULL, &run->base, &pb__command_results__descriptor, next);
}

void handle_command_list(exchange *e)
{
    client_error error;
    if (command_list_check(e->input, &error))
        ask_to_run_list(e, e->input, exchange_relay);
    else
        exchange_fail_with(e, &error);
}

void handle_observe(exchange *e)
{
    ask_to_observe(e, e->input, exchange_relay);
}

/* A refused result has `error`, so it is also a well-formed error answer. */
static void command_done(exchange *e, const bus_message *answer)
{
    const Pb__CommandResult *result = answer->body;
    exchange_answer_message(e, result->error ? error_status(result->error->code) : 200, &result->base);
}

void handle_command(exchange *e)
{
    client_error error;
    uint32_t id;
    Pb__Command *command =
        command_read(e->request->body, e->request->body_size, false, &e->memory, &id, &error);
    if (command && command_check_playable(command, &error))
        ask_to_run(e, command, command_done);
    else
        exchange_fail_with(e, &error);
}

void handle_without_upgrade(exchange *e)
{
    http_add_header(e->request, "Upgrade", "websocket");
    exchange_fail(e, "upgrade_required",
                  "this is a WebSocket, with the subprotocol " SUBPROTOCOL_JSON " or " SUBPROTOCOL_PROTO);
}

static void inspected(exchange *e, const bus_message *answer)
{
    const char *json = ((const Bus__InspectAnswer *)answer->body)->json;
    http_add_header(e->request, "Cache-Control", "no-store");
    exchange_answer(e, 200, MEDIA_JSON, json, strlen(json));
}

static void inspect_self(exchange *e, const json_t *query)
{
    inspect_failure failure;
    json_t *state = service_inspect(e->runtime->service, query, &failure);
    if (state)
        exchange_answer_json(e, 200, state);
    else
        exchange_fail(e, failure.code, "%s", failure.why.text);
}

/* Services that the gateway has a link to are asked directly, so they can be inspected while store is away.
 * Store passes the request on to any other. */
static void inspect_other(exchange *e, const char *target, const json_t *query)
{
    const Pb__InspectRequest *wanted = e->input;
    buffer text = {0};
    json_append_value(&text, query);
    Bus__InspectRequest *request = message_new(&bus__inspect_request__descriptor, &e->memory);
    request->query_json = region_copy(&e->memory, text.data, text.size);
    buffer_free(&text);
    const ProtobufCMessageDescriptor *type = &bus__inspect_answer__descriptor;
    if (strcmp(target, "tick") == 0) {
        bool of_player = strcmp(wanted->what, "player") == 0;
        exchange_ask_world(e, wanted->world, of_player ? wanted->key : NULL, &request->base, type, inspected);
    } else if (strcmp(target, "world") == 0) {
        exchange_ask(e, e->upstream->world_service, &request->base, type, inspected);
    } else {
        exchange_ask(e, e->upstream->store, &wanted->base, type, inspected);
    }
}

void handle_inspect(exchange *e)
{
    const Pb__InspectRequest *wanted = e->input;
    const char *target = *wanted->instance ? wanted->instance : wanted->service;
    json_t *query = json_pack("{s:s*, s:s*}", "what", *wanted->what ? wanted->what : NULL, "key",
                              *wanted->key ? wanted->key : NULL);
    if (*target == '\0')
        exchange_fail(e, "bad_request", "name a service: tick, world, store, duel or gateway");
    else if (strcmp(target, "gateway") == 0 || strcmp(target, service_name(e->runtime->service)) == 0)
        inspect_self(e, query);
    else
        inspect_other(e, target, query);
    json_decref(query);
}

void handle_health(exchange *e)
{
    if (service_is_draining(e->runtime->service))
        exchange_fail(e, "shutting_down", "this gateway is stopping");
    else
        exchange_answer_json(e, 200, json_pack("{s:b}", "ok", true));
}

void handle_ready(exchange *e)
{
    const char *missing = service_waiting_for(e->runtime->service);
    if (missing && !service_is_draining(e->runtime->service))
        exchange_fail(e, "unavailable", "waiting for %s", missing);
    else
        handle_health(e);
}
