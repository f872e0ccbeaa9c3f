/* Joins the parts of the service: which message goes where, and the order of a round. */
#include "services/tick/core_state.h"
#include "services/tick/defaults.h"
#include "tickstone/bus/v1/accounts.pb-c.h"
#include "tickstone/v1/admin.pb-c.h"
#include "tickstone/v1/records.pb-c.h"

static void take_committed(core *c, UNUSED bus_origin origin, const void *message)
{
    const Bus__Committed *committed = message;
    if (!lease_take_committed(&c->commit, committed))
        return;
    operator_answer_durable(&c->inputs);
    if (committed->standings_version <= c->commit.standings_version)
        return;
    c->commit.standings_version = committed->standings_version;
    for (size_t i = 0; i < committed->n_standings; i++)
        presence_take_standing(&c->sessions, committed->standings[i]);
}

/* Each row has one handler. A request that would change the game is deferred to the next tick's start. */
static const struct {
    const ProtobufCMessageDescriptor *type;
    void (*to_core)(core *, bus_origin, const void *);
    void (*to_sessions)(session_state *, bus_origin, const void *);
    void (*to_views)(view_state *, bus_origin, const void *);
    input_handler *to_inputs, *deferred;
} MESSAGES[] = {
    {&bus__session_command__descriptor, .to_inputs = commands_take_from_session},
    {&bus__open_session__descriptor, .to_sessions = sessions_take_open},
    {&bus__end_session__descriptor, .to_sessions = sessions_take_end},
    {&bus__observe__descriptor, .to_views = polls_take_observe},
    {&bus__run_command__descriptor, .to_inputs = commands_take_from_call},
    {&bus__run_command_list__descriptor, .to_inputs = commands_take_list},
    {&bus__committed__descriptor, .to_core = take_committed},
    {&bus__start_duel__descriptor, .deferred = schedule_start_duel},
    {&bus__cancel_duel__descriptor, .deferred = schedule_cancel_duel},
    {&pb__give_request__descriptor, .deferred = operator_give},
    {&pb__level_request__descriptor, .deferred = operator_level},
    {&pb__teleport_request__descriptor, .deferred = operator_teleport},
    {&pb__damage_request__descriptor, .deferred = operator_damage},
    {&pb__kick_request__descriptor, .deferred = operator_kick},
    {&pb__object_request__descriptor, .deferred = operator_object},
    {&bus__offline_action__descriptor, .deferred = offline_take_action},
    {&bus__forget_account__descriptor, .deferred = offline_forget_account},
    {&pb__maintenance_request__descriptor, .to_inputs = operator_maintenance},
    {&pb__tail_request__descriptor, .to_views = tail_answer},
    {&pb__running_duels_request__descriptor, .to_views = running_answer},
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
                          .max_fights = DEFAULT_MAX_FIGHTS,
                          .uncommitted_ticks = DEFAULT_UNCOMMITTED_TICKS,
                          .commands_per_tick = DEFAULT_COMMANDS_PER_TICK,
                          .view_tiles = DEFAULT_VIEW_TILES,
                          .zone_crowd = DEFAULT_ZONE_CROWD,
                          .link_grace_ms = DEFAULT_LINK_GRACE_MS,
                          .presence_ms = DEFAULT_PRESENCE_MS,
                          .threads = 1};
}

core *core_new(const core_options *options, const core_ports *ports)
{
    assert(options->view_tiles >= VIEW_TILES_MIN && options->view_tiles <= VIEW_TILES_MAX);
    assert(options->commands_per_tick <= COMMANDS_PER_TICK_MAX);
    core *c = memory_new(1, sizeof *c);
    context_open(&c->ctx, options, ports);
    commit_open(&c->commit, &c->ctx);
    c->sessions = (session_state){.ctx = &c->ctx, .commit = &c->commit};
    c->inputs = (input_state){.ctx = &c->ctx, .commit = &c->commit, .sessions = &c->sessions};
    views_open(&c->views, &c->sessions);
    return c;
}

void core_free(core *c)
{
    if (!c)
        return;
    views_close(&c->views);
    inputs_close(&c->inputs);
    sessions_close(&c->sessions);
    commit_close(&c->commit);
    context_close(&c->ctx);
    free(c);
}

void core_peer_up(core *c, bus_peer id, bool is_duel_service)
{
    sessions_peer_up(&c->sessions, id, is_duel_service);
}

void core_peer_down(core *c, bus_peer id)
{
    sessions_peer_down(&c->sessions, id);
}

void core_store_up(core *c, core_time now)
{
    c->ctx.now = now;
    c->ctx.store_is_up = true;
    c->commit.open_due_ms = 0;
    pending_mark_lost(&c->commit.pending, now.monotonic_ms, 0);
    lease_review(&c->commit);
}

void core_store_down(core *c)
{
    c->ctx.store_is_up = false;
}

void core_store_answer(core *c, core_time now, uint64_t request_id, const ProtobufCMessage *answer,
                       const char *error_code, const char *error_message)
{
    c->ctx.now = now;
    bool opens = (uint32_t)request_id == 0;
    assert(!answer || answer->descriptor ==
                          (opens ? &bus__world_opened__descriptor : &bus__character_loaded__descriptor));
    if (!opens)
        login_take_answer(&c->sessions, request_id, (const Bus__CharacterLoaded *)answer, error_code,
                          error_message);
    else if (lease_take_answer(&c->commit, (const Bus__WorldOpened *)answer, error_code, error_message))
        logins_open(&c->sessions, (const Bus__WorldOpened *)answer);
}

void core_set_content(core *c, const content *next, uint32_t version)
{
    content_retain(next);
    content_release(c->ctx.next_content);
    c->ctx.next_content = next;
    c->ctx.next_content_version = version;
}

const ProtobufCMessageDescriptor *core_message_type(size_t index)
{
    return index < COUNT_OF(MESSAGES) ? MESSAGES[index].type : NULL;
}

void core_receive(core *c, core_time now, bus_origin origin, const ProtobufCMessage *message)
{
    c->ctx.now = now;
    size_t i = 0;
    while (i < COUNT_OF(MESSAGES) && MESSAGES[i].type != message->descriptor)
        i++;
    if (i == COUNT_OF(MESSAGES))
        context_fail(&c->ctx, origin,
                     (client_error){BUS_BAD_MESSAGE, "The tick service does not take this message."});
    else if (MESSAGES[i].to_inputs)
        requests_handle(&c->inputs, origin, MESSAGES[i].to_inputs, message);
    else if (MESSAGES[i].to_sessions)
        MESSAGES[i].to_sessions(&c->sessions, origin, message);
    else if (MESSAGES[i].to_views)
        MESSAGES[i].to_views(&c->views, origin, message);
    else if (MESSAGES[i].to_core)
        MESSAGES[i].to_core(c, origin, message);
    else
        requests_defer(&c->inputs, origin, MESSAGES[i].deferred, message);
}

static void content_swap(core *c)
{
    if (!c->ctx.next_content)
        return;
    game_set_content(c->ctx.game, c->ctx.next_content);
    content_release(c->ctx.next_content);
    c->ctx.next_content = NULL;
    c->ctx.content_version = c->ctx.next_content_version;
    c->ctx.content_serial++;
    log_info(c->ctx.log, "content version %u is in force from tick %u", c->ctx.content_version,
             game_tick(c->ctx.game) + 1);
}

static void everyone_evict(core *c)
{
    duels_cancel_all(c->ctx.game);
    for (presence *p = c->sessions.presences; p; p = p->hh.next)
        if (p->player)
            game_evict(c->ctx.game, p->player->body.id);
    c->ctx.state = CORE_STOPPING;
}

static receipts *receipts_of(const player *p)
{
    return p->host ? &((presence *)p->host)->receipts : NULL;
}

static void world_step(core *c)
{
    content_swap(c);
    duels_set_content_version(c->ctx.game, c->ctx.content_version);
    logins_enter(&c->sessions);
    commands_release_waiting(&c->inputs);
    duel_ids_supply(&c->commit);
    if (c->ctx.stop_wanted)
        everyone_evict(c);
    requests_run(&c->inputs);
    offline_run_waiting(&c->inputs);
    commands_choose(&c->inputs);
    game_set_durable_tick(c->ctx.game, c->commit.pending.durable_tick);
    measures_lap(&c->ctx, PHASE_INPUTS);
    c->ctx.output = game_step(c->ctx.game, c->inputs.commands.items, c->inputs.commands.count);
    commands_answer(&c->inputs);
    batch_commit(&c->commit, receipts_of);
    measures_lap(&c->ctx, PHASE_BATCH);
}

void core_tick(core *c, core_time now)
{
    c->ctx.now = now;
    c->ctx.round_unix_ms = now.unix_ms;
    c->ctx.output = NULL;
    measures_begin(&c->ctx);
    lease_review(&c->commit);
    presences_review(&c->sessions);
    if (c->ctx.state == CORE_RUNNING || (c->ctx.state == CORE_PAUSED && c->ctx.stop_wanted)) {
        world_step(c);
    } else {
        requests_run(&c->inputs);
        commands_answer(&c->inputs);
    }
    inputs_end_round(&c->inputs);
    c->ctx.round++;

    views_advance(&c->views);
    presences_release_departed(&c->sessions);
    tail_record(&c->views);
    measures_lap(&c->ctx, PHASE_VIEWS);
    frames_send(&c->views);
    polls_serve(&c->views);
    report_send(&c->views);
    measures_lap(&c->ctx, PHASE_FRAMES);
    measures_end(&c->ctx);
}

void core_stop(core *c, core_time now)
{
    c->ctx.now = now;
    c->ctx.stop_wanted = true;
    if (c->ctx.state == CORE_OPENING)
        c->ctx.state = CORE_STOPPED;
}

core_state core_get_state(const core *c)
{
    return c->ctx.state;
}

bool core_is_under_maintenance(const core *c)
{
    return c->ctx.maintenance;
}

const char *core_waiting_for(const core *c)
{
    if (c->ctx.stop_wanted || c->ctx.state == CORE_FENCED)
        return "shutdown";
    if (c->ctx.state == CORE_PAUSED)
        return *c->commit.rejection ? "an operator, since the database rejects a batch"
                                    : "the database to catch up";
    if (c->ctx.state != CORE_OPENING)
        return NULL;
    if (!c->ctx.store_is_up)
        return "store";
    if (!c->ctx.next_content)
        return "content from world";
    return c->commit.waiting_for ? c->commit.waiting_for : "the world's lease";
}

uint32_t core_epoch(const core *c)
{
    return c->ctx.epoch;
}

uint32_t core_current_tick(const core *c)
{
    return context_tick(&c->ctx);
}

uint32_t core_durable_tick(const core *c)
{
    return c->commit.pending.durable_tick;
}

game *core_game(core *c)
{
    return c->ctx.game;
}
