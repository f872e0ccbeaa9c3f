/* One change to a world's durable state, as the coordinator and the storage behind it see it. The coordinator
 * says what it is about; storage locks and reads the facts; the coordinator makes a plan; storage carries it
 * out, whole or not at all. PostgreSQL is one storage, and the simulator has another. */
#pragma once

#include "base/problem.h"
#include "base/region.h"
#include "tickstone/bus/v1/store.pb-c.h"

enum {
    DUEL_IDS_PER_BLOCK = 256, /* the step of the sequence duel_ids */
    /* The epochs and content versions of timeline N start above N times this, clear of any that were lost. */
    NUMBERS_PER_TIMELINE = 100000
};

typedef enum {
    WORLD_CLOSED, /* never opened, or stopped cleanly */
    WORLD_OPEN,
    WORLD_FENCED /* its epoch was ended for it, and its characters taken from it */
} world_state;

typedef struct {
    uint32_t world;
    uint32_t epoch;
    uint32_t tick; /* the last that was committed */
    world_state state;
    uint64_t incarnation;
    uint32_t lease_ms;
    const char *address;
    uint64_t revision; /* how many transactions have changed the world */
    uint32_t timeline; /* the database's, at the last of those */
} world_record;

typedef struct {
    uint32_t account;
    bool exists;
    bool banned;
    bool locked; /* no world holds it, but another transaction is changing it */
    uint32_t world;
    uint32_t epoch;                     /* 0 while no world holds it */
    bool take;                          /* part of the plan: the transaction's world and epoch take it */
    const Bus__CharacterLoaded *loaded; /* the result of taking it; NULL if its row is damaged */
} ownership;

typedef enum {
    STORAGE_DONE,
    STORAGE_AWAY,    /* worth trying again; after `apply`, the plan may or may not have been carried out */
    STORAGE_REJECTED /* nothing was changed, and the same would be rejected again */
} storage_outcome;

typedef struct {
    /* What it is about. */
    uint32_t asker; /* the world that it is for; a world asks for one transaction at a time */
    uint32_t world; /* the world that it locks, until it ends */
    bool may_take;  /* it also locks the characters in `ownerships` that no world holds */
    ownership *ownerships;
    size_t ownership_count;
    const Bus__Batch *batch;

    /* The facts, with those in `ownerships`. A world that was never opened has epoch 0. */
    world_record found;
    uint32_t timeline; /* the database's, which rises whenever it may have lost commits */

    /* The plan, in the order in which it is carried out. With none of it set, nothing changes. */
    bool end_timeline; /* commits were lost within the timeline, so a new one must begin afterwards */
    bool write_batch;  /* and read the standings that have changed */
    bool settle;       /* free the world's characters, and turn its escrow into its owners' claims */
    bool write_record; /* `next` replaces `found` */
    world_record next;
    bool read_world;
    bool take_duel_ids;
    const char *audit_action; /* an audit event about the world, or NULL */
    const char *audit_message;
    bool audit_success;

    /* The results. */
    Bus__WorldOpened *opened; /* its graves, ground, locks and next key */
    uint32_t first_duel_id;
    Bus__Standing **standings;
    size_t standing_count;
    uint64_t standings_version;

    problem why;   /* unless the outcome is STORAGE_DONE */
    region memory; /* for all of the above; the coordinator frees it */
    void *storage_data;
} transaction;

/* Each is answered later, never from inside the call: `examine` by coordinator_examined(), after which the
 * coordinator calls `apply` at once if it went well, and `apply` by coordinator_applied(). */
typedef struct {
    void *context;
    void (*examine)(void *context, transaction *t);
    void (*apply)(void *context, transaction *t);
} storage;
