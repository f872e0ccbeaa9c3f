/* What the files of this folder share. They connect each match's rules, a `bout`, to the bus and to timers.
 */
#pragma once

#include "bout/bout.h"
#include "services/duel/bot_ratings.h"
#include "services/duel/matches/matches.h"
#include "tickstone/bus/v1/matches.pb-c.h"

#include <uthash.h>

enum {
    STORE_TIMEOUT_MS = 20000
};

typedef enum {
    HOSTED_OPENING, /* store is being asked for its id */
    HOSTED_INVITED,
    HOSTED_STARTING, /* it has been accepted, and store is being asked whether it may start */
    HOSTED_FIGHTING,
    HOSTED_STORING, /* its outcome is shown only once store has it */
    HOSTED_OVER,    /* it is kept for a while, for calls that come late or again */
    HOSTED_STAGE_COUNT
} hosted_stage;

/* A call that waits for the match to move on. */
typedef struct {
    bus_origin origin;
    uint8_t viewer;
    bool sent_turn;   /* it waits until the side is asked again, rather than for any later turn */
    bool saw_invited; /* it began before the match was accepted, so the acceptance ends its wait */
    uint32_t after;
    uint64_t since_ms;
} waiter;

typedef struct hosted {
    match_host *host;
    hosted_stage stage;
    uint64_t since_ms; /* of its stage */
    bout bout;
    timer *tick_timer;
    VECTOR(waiter) waiters;
    bus_origin asker;           /* of the create or accept that waits for store */
    bool is_asking;             /* a request to store is open */
    buffer result;              /* a packed StoreMatch */
    UT_hash_handle hh;          /* by id, from HOSTED_INVITED on */
    struct hosted *prev, *next; /* among those that are over, oldest first */
} hosted;

struct match_host {
    service *service;
    bus *bus;
    bus_peer store;
    const match_host_settings *settings;
    const content *content;
    uint32_t content_version;
    hosted *by_id, *over;
    uint32_t counts[HOSTED_STAGE_COUNT];
    timer *sweep_timer;
    bool is_listed, awaits_news;
    uint64_t drain_ends_ms; /* 0 unless it is draining */
    router *router;
    bot_ratings *bot_ratings;
    region scratch;
    buffer reply;
    metric *turns, *ticks, *late_ticks, *tick_delay, *finished, *cancelled;
};

/* life.c */

/* How many more matches it would take. */
uint32_t match_host_room(const match_host *host);
hosted *match_host_find(const match_host *host, uint32_t id);
/* Each answers `origin`, now or later. */
void hosted_create(match_host *host, bus_origin origin, uint32_t account,
                   const Pb__CreateMatchRequest *request);
void hosted_accept(hosted *h, bus_origin origin, const char *model);
/* Runs the ticks that are due, answers the calls that wait for them, and sets the timer for the next. */
void hosted_advance(hosted *h);
/* Ends an invitation or a fight without a result. Does nothing at any other stage. */
void hosted_cancel(hosted *h);
void hosted_take_standing(hosted *h, const Bus__MatchStanding *standing);
/* Does what has waited long enough. It may free the match. */
void hosted_sweep(hosted *h, uint64_t now_ms);
void hosted_free(hosted *h);

/* calls.c */

/* Takes a gateway's MatchRequest. */
bus_function calls_take;
void calls_answer(hosted *h, bus_origin origin, int viewer, uint32_t after);
/* Answers the calls whose wait is over, or has been long enough. */
void calls_serve_waiters(hosted *h, uint64_t now_ms);
