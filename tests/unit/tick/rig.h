/* The core with a small store, two gateways and the duel service faked at its ports, and clients that apply
 * their updates as the protocol says. */
#pragma once

#include "services/tick/core_state.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/suite.h"
#include "tickstone/v1/admin.pb-c.h"

enum {
    GATEWAY = 1,
    OTHER_GATEWAY,
    DUEL_SERVICE,
    RIG_ACCOUNTS = 260,
    RIG_TICK_MS = 600
};

typedef struct {
    bus_peer peer;
    uint32_t session, account;
    uint32_t crowd;           /* as it asked, for view_checks.h */
    const Pb__Update *update; /* the latest */
    uint32_t updates;
    bool closed;
    Pb__Self *self; /* the latest, with any changes merged in */
    VECTOR(Pb__Entity *) entities;
    VECTOR(Pb__Event *) events;               /* made whole, as are those in `update` */
    uint64_t filled_fields[EVENT_KIND_LIMIT]; /* 1 << number, for each that a short event has lacked */
    VECTOR(Pb__CommandResult *) results;
    buffer received; /* every byte so far */
} viewer;

typedef struct {
    uint32_t answers;
    const void *body;
    const char *code, *message;
} call;

typedef struct {
    uint64_t ticket;
    uint32_t account; /* 0 for OpenWorld */
} question;

typedef struct {
    bool held;
    Bus__Character *character;
    Bus__Receipts *receipts;
    Pb__DeathLock *lock;
    Bus__Standing standing;
    uint32_t loads;
} stored_account;

typedef struct {
    core *core;
    core_options options;
    core_time now;
    region memory;
    random_stream random;
    VECTOR(viewer *) viewers;
    VECTOR(call *) calls;
    const Bus__Frame *frame;           /* the latest for GATEWAY */
    VECTOR(const Bus__Frame *) frames; /* all for GATEWAY */
    const Bus__ArenaReport *report;
    bool unread;        /* frames and reports reach nobody, which saves time */
    bus_peer deaf_peer; /* its frames are lost */
    buffer *sent;       /* if set, it gets the bytes of every frame and report */

    /* The store answers after each tick, unless it is holding things back. */
    bool holds_questions, holds_batches;
    VECTOR(question) questions;
    VECTOR(Bus__Batch *) batches;   /* sent, and not yet looked at */
    VECTOR(Bus__Batch *) committed; /* in every epoch */
    uint32_t epoch, durable_tick;
    uint64_t standings_version;
    stored_account accounts[RIG_ACCOUNTS];
} rig;

/* An open world on scene_content(). `options` may be NULL. */
rig *rig_new(const core_options *options);
void rig_free(rig *r);
/* Frees the core as a crash would, and opens the next epoch. Viewers are forgotten. */
void rig_crash(rig *r);
/* The same, but the store holds back its answer to OpenWorld. */
void rig_restart_unopened(rig *r);
void rig_tick(rig *r, uint32_t count);
/* Does what the store would with the questions and batches that wait, unless it holds them. */
void rig_run_store(rig *r);
/* What the store would answer now, which takes the character. */
const Bus__CharacterLoaded *rig_load(rig *r, uint32_t account);
/* Any message, as JSON in which ' stands for ". The call has the answer once there is one. */
call *rig_send(rig *r, bus_peer from, const ProtobufCMessageDescriptor *type, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Of the audit events that have been committed. */
uint32_t rig_audits(const rig *r, const char *action);

/* Account N is named "pN". */
viewer *rig_open(rig *r, bus_peer from, const char *role, uint32_t account, const char *more_fields);
/* A player on GATEWAY who has had its snapshot, standing at `at`. */
viewer *rig_enter(rig *r, uint32_t account, tile at);
void rig_close(rig *r, viewer *v, bool may_return);
/* The fields of a Command. */
void rig_command(rig *r, const viewer *v, const char *format, ...) PRINTF_LIKE(3, 4);
/* The same with a tick, giving the code of its refusal, or "". */
const char *rig_do(rig *r, viewer *v, const char *format, ...) PRINTF_LIKE(3, 4);
/* GET /v1/me. `more_fields` is such as ", 'after': 3". */
call *rig_observe(rig *r, uint32_t account, const char *more_fields);
call *rig_post(rig *r, uint32_t account, const char *command_fields);
/* NULL unless it is in the world. */
const player *rig_player(const rig *r, uint32_t account);
void rig_give(rig *r, uint32_t account, const char *item, int64_t quantity);
/* Starts a scheduled duel between a player, whom it queues, and a new house agent. Gives the agent's viewer.
 */
viewer *rig_start_duel(rig *r, viewer *v, uint32_t house_account);

/* viewer.c */

/* Fails the test if the update breaks the rules of update.proto. */
void viewer_apply(viewer *v, const Pb__Update *update, region *memory);
/* short_events.c. `before` may be NULL. */
void viewer_complete_event(viewer *v, Pb__Event *e, const Pb__Event *before, region *memory);
const Pb__Entity *viewer_entity(const viewer *v, entity_id id);
uint32_t viewer_count_events(const viewer *v, Pb__Event__KindCase kind);
bool viewer_was_sent(const viewer *v, const char *text);
/* "" if the latest update has none. */
const char *viewer_error(const viewer *v);
const char *result_code(const Pb__CommandResult *result);
