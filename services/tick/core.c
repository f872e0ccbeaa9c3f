#include "services/tick/state.h"

#include "services/tick/defaults.h"
#include "tickstone/v1/admin.pb-c.h"

enum {
    ERRANDS_MAX = 65536,
    HINTS_PER_TICK = 16
};

static const struct {
    const ProtobufCMessageDescriptor *type;
    message_function *handle;
    bool changes_game;
} MESSAGES[] = {
    {&bus__session_command__descriptor, sessions_take_command, false},
    {&bus__open_session__descriptor, sessions_take_open, false},
    {&bus__end_session__descriptor, sessions_take_end, false},
    {&bus__observe__descriptor, polls_take_observe, false},
    {&bus__run_command__descriptor, polls_take_command, false},
    {&bus__committed__descriptor, lease_take_committed, false},
    {&bus__start_duel__descriptor, arena_start_duel, true},
    {&bus__feature_duel__descriptor, arena_feature_duel, true},
    {&bus__cancel_duel__descriptor, arena_cancel_duel, true},
    {&pb__give_request__descriptor, operator_give, true},
    {&pb__level_request__descriptor, operator_level, true},
    {&pb__teleport_request__descriptor, operator_teleport, true},
    {&pb__damage_request__descriptor, operator_damage, true},
    {&pb__kick_request__descriptor, operator_kick, true},
    {&pb__object_request__descriptor, operator_object, true},
    {&pb__maintenance_request__descriptor, operator_maintenance, false},
    {&pb__tail_request__descriptor, tail_answer, false},
};

core_options core_default_options(void)
{
    return (core_options){.world = 1,
                          .incarnation = 1,
                          .address = "",
                          .tick_ms = DEFAULT_TICK_MS,
                          .lease_ms = DEFAULT_LEASE_MS,
                          .max_players = DEFAULT_MAX_PLAYERS,
                          .max_spectators = DEFAULT_MAX_SPECTATORS,
                          .uncommitted_ticks = DEFAULT_UNCOMMITTED_TICKS,
                          .commands_per_tick = DEFAULT_COMMANDS_PER_TICK,
                          .view_tiles = DEFAULT_VIEW_TILES,
                          .zone_crowd = DEFAULT_ZONE_CROWD,
                          .link_grace_ms = DEFAULT_LINK_GRACE_MS,
                          .presence_ms = DEFAULT_PRESENCE_MS};
}

core *core_new(const core_options *options, const core_ports *ports)
{
    assert(options->view_tiles >= VIEW_TILES_MIN && options->view_tiles <= VIEW_TILES_MAX);
    assert(options->commands_per_tick <= COMMANDS_PER_TICK_MAX);
    core *c = memory_new(1, sizeof *c);
    c->options = *options;
    c->options.address = memory_copy_text(options->address);
    c->ports = *ports;
    c->log = options->log;
    c->commits = (commits){.send = ports->commit, .context = ports->context};
    c->mirror = mirror_new(options->zone_crowd, options->view_tiles);
    c->hints_left = HINTS_PER_TICK;
    measures_open(c);
    return c;
}

void core_free(core *c)
{
    if (!c)
        return;
    while (c->peers.count)
        core_peer_down(c, c->peers.items[0]->id);
    while (c->presences)
        presence_free(c, c->presences);
    if (c->game)
        game_free(c->game);
    content_release(c->next_content);
    mirror_free(c->mirror);
    commits_free(&c->commits);
    journal_free(c->tail);
    vector_free(&c->peers);
    vector_free(&c->to_load);
    vector_free(&c->arrivals);
    vector_free(&c->pollers);
    vector_free(&c->orders);
    vector_free(&c->commands);
    vector_free(&c->errands);
    vector_free(&c->promises);
    mail_free(&c->mail);
    vector_free(&c->chunks);
    vector_free(&c->extras);
    buffer *buffers[] = {&c->batch_fields, &c->header,  &c->arena_duels, &c->frame,
                         &c->reply,        &c->scratch, &c->watched_duel};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    region_free(&c->inputs);
    region_free(&c->memory);
    if (c->measures.own_registry)
        metrics_free(c->measures.own_registry);
    free((char *)c->options.address);
    free(c);
}

void core_set_content(core *c, const content *next, uint32_t version)
{
    content_retain(next);
    content_release(c->next_content);
    c->next_content = next;
    c->next_content_version = version;
}

void core_reply(core *c, bus_origin origin, const ProtobufCMessage *answer)
{
    buffer_clear(&c->reply);
    message_pack(answer, &c->reply);
    c->ports.reply(c->ports.context, origin, answer->descriptor, c->reply.data, c->reply.size);
}

void core_deny(core *c, bus_origin origin, denial why)
{
    c->ports.fail(c->ports.context, origin, why.code, why.message);
}

denial denial_of(refusal why)
{
    return why == ACCEPTED ? (denial){0} : (denial){refusal_code(why), refusal_message(why)};
}

denial core_standstill(const core *c)
{
    if (c->stop_wanted || c->state == CORE_FENCED)
        return (denial){"shutting_down", "This world is shutting down. Try again shortly."};
    if (c->state == CORE_OPENING)
        return (denial){"unavailable", "This world is still starting. Try again shortly."};
    if (c->state == CORE_PAUSED)
        return (denial){"paused", "The world is paused until the database catches up."};
    return (denial){0};
}

const ProtobufCMessageDescriptor *core_message_type(size_t index)
{
    return index < COUNT_OF(MESSAGES) ? MESSAGES[index].type : NULL;
}

void core_receive(core *c, core_time now, bus_origin origin, const ProtobufCMessage *message)
{
    c->now = now;
    size_t i = 0;
    while (i < COUNT_OF(MESSAGES) && MESSAGES[i].type != message->descriptor)
        i++;
    if (i == COUNT_OF(MESSAGES))
        core_deny(c, origin, (denial){BUS_BAD_MESSAGE, "The tick service does not take this message."});
    else if (!MESSAGES[i].changes_game)
        MESSAGES[i].handle(c, origin, message);
    else if (c->errands.count >= ERRANDS_MAX)
        core_deny(c, origin, (denial){"busy", "Too many actions are waiting for the next tick."});
    else
        *vector_push(&c->errands) = (errand){origin, MESSAGES[i].handle, message_copy(message, &c->inputs)};
}

static void errands_run(core *c)
{
    denial standstill = core_standstill(c);
    vector_each (e, &c->errands) {
        if (standstill.code)
            core_deny(c, e->origin, standstill);
        else
            e->handle(c, e->origin, e->message);
    }
    vector_clear(&c->errands);
}

static void content_swap(core *c)
{
    if (!c->next_content)
        return;
    game_set_content(c->game, c->next_content);
    content_release(c->next_content);
    c->next_content = NULL;
    c->content_version = c->next_content_version;
    c->content_serial++;
    log_info(c->log, "content version %u is in force from tick %u", c->content_version,
             game_tick(c->game) + 1);
}

static void everyone_evict(core *c)
{
    duels_cancel_all(c->game);
    for (presence *p = c->presences; p; p = p->hh.next)
        if (p->player)
            game_evict(c->game, p->player->body.id);
    c->state = CORE_STOPPING;
}

static void world_step(core *c)
{
    content_swap(c);
    logins_enter(c);
    arena_supply_tickets(c);
    if (c->stop_wanted)
        everyone_evict(c);
    errands_run(c);
    orders_choose(c);
    game_set_durable_tick(c->game, c->commits.durable_tick);
    measures_lap(c, PHASE_INPUTS);
    c->output = game_step(c->game, c->commands.items, c->commands.count);
    orders_answer(c);
    batch_commit(c, c->stop_wanted);
    measures_lap(c, PHASE_BATCH);
}

void core_tick(core *c, core_time now)
{
    c->now = now;
    c->round_unix_ms = now.unix_ms;
    c->output = NULL;
    measures_begin(c);
    lease_review(c);
    presences_review(c);
    if (c->state == CORE_RUNNING || (c->state == CORE_PAUSED && c->stop_wanted)) {
        world_step(c);
    } else {
        errands_run(c);
        orders_answer(c);
    }
    region_reset(&c->inputs);
    c->hints_left = HINTS_PER_TICK;

    views_advance(c);
    presences_see_off(c);
    tail_record(c);
    measures_lap(c, PHASE_VIEWS);
    frames_send(c);
    polls_serve(c);
    arena_report(c);
    measures_lap(c, PHASE_FRAMES);
    measures_end(c);
}

void core_stop(core *c, core_time now)
{
    c->now = now;
    c->stop_wanted = true;
    if (c->state == CORE_OPENING)
        c->state = CORE_STOPPED;
}

core_state core_get_state(const core *c)
{
    return c->state;
}

const char *core_waiting_for(const core *c)
{
    if (c->stop_wanted || c->state == CORE_FENCED)
        return "shutdown";
    if (c->state == CORE_PAUSED)
        return *c->rejection ? "an operator, since the database rejects a batch" : "the database to catch up";
    if (c->state != CORE_OPENING)
        return NULL;
    if (!c->store_is_up)
        return "store";
    if (!c->next_content)
        return "content from world";
    return c->waiting_for ? c->waiting_for : "the world's lease";
}

uint32_t core_epoch(const core *c)
{
    return c->epoch;
}

uint32_t core_current_tick(const core *c)
{
    return c->game ? game_tick(c->game) : 0;
}

uint32_t core_durable_tick(const core *c)
{
    return c->commits.durable_tick;
}

struct game *core_game(core *c)
{
    return c->game;
}
