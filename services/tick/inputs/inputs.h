/* What is asked of the game: players' commands, operators' actions and the duel service's requests. Each
 * waits for the start of the next tick, and is answered after it. */
#pragma once

#include "services/tick/sessions/sessions.h"

enum {
    COMMANDS_PER_TICK_MAX = 32,
    QUEUED_PER_PLAYER_MAX = 64, /* in one tick; past this, errors do not keep their place among the results */
};

typedef struct input_state input_state;
typedef void input_handler(input_state *inputs, bus_origin origin, const void *message);

/* A command for the coming tick, or its error, which keeps its place among the results. */
typedef struct {
    presence *presence;
    bus_origin origin;
    uint32_t session_serial; /* 0 for an HTTP call */
    bool from_pilot, has_receipt, repeated;
    bool in_list, ends_list; /* a list's commands lie together, and are answered together */
    receipt receipt;
    uint32_t id, fingerprint;
    client_error error;
    command command;
} queued_command;

/* A request that changes the game, and so waits for the next tick's start. */
typedef struct {
    bus_origin origin;
    input_handler *handle;
    const void *message;
} deferred_request;

/* An operator's action that is done, and is answered once its tick is durable. */
typedef struct {
    bus_origin origin;
    uint32_t tick;
    entity_id made;
} pending_answer;

struct input_state {
    tick_context *ctx;
    commit_state *commit;
    session_state *sessions;

    VECTOR(queued_command) queued;
    VECTOR(command) commands; /* those of them that are to run */
    buffer list_results;      /* of the list that is being answered */
    uint32_t hints_given;     /* in this round */
    VECTOR(deferred_request) deferred;
    VECTOR(pending_answer) pending_answers;
    region texts; /* what commands and requests point to */
};

void inputs_close(input_state *inputs);
/* After the round's answers. */
void inputs_end_round(input_state *inputs);

/* Commands, from their arrival to their results. */

/* A SessionCommand, a RunCommand, and a RunCommandList. */
input_handler commands_take_from_session, commands_take_from_call, commands_take_list;
/* Submits those that waited for a player who has now entered. */
void commands_release_waiting(input_state *inputs);
/* Fills `commands`. */
void commands_choose(input_state *inputs);
/* Without a step, each gets an error. */
void commands_answer(input_state *inputs);

/* Other requests. */

/* Keeps a copy of the message for requests_run(). */
void requests_defer(input_state *inputs, bus_origin origin, input_handler *handle,
                    const ProtobufCMessage *message);
void requests_run(input_state *inputs);
/* Calls the handler, so that what it audits names the origin's operator. */
void requests_handle(input_state *inputs, bus_origin origin, input_handler *handle, const void *message);

input_handler schedule_start_duel, schedule_cancel_duel;
input_handler operator_give, operator_level, operator_teleport, operator_damage, operator_kick,
    operator_object, operator_maintenance;
/* Answers the actions that have become durable. */
void operator_answer_durable(input_state *inputs);
/* An OfflineAction, and a ForgetAccount. */
input_handler offline_take_action, offline_forget_account;
/* After requests_run(): the actions that waited for a character which has now been loaded. */
void offline_run_waiting(input_state *inputs);
