/* The worlds that store knows of, a link to each one's tick process, and which of them holds a character. */
#pragma once

#include "services/gateway/errors.h"
#include "services/gateway/gateway.h"

typedef struct worlds worlds;

/* Lives as long as the gateway, whether or not its tick process does. */
typedef struct world {
    uint32_t id;
    bool alive; /* store says that its lease is running */
    char *address;
    bus_peer link;
    uint64_t down_since_ms; /* 0 while the link is up */
    struct world *next;

    /* Kept by sessions.c. */
    struct session *sessions;
    bool has_sequence;
    uint32_t sequence;
    uint32_t session_messages;
    uint32_t unsent_sessions;
} world;

worlds *worlds_new(gateway *g);
void worlds_free(worlds *all);

/* In order of id, by `next`. */
world *worlds_list(const worlds *all);
world *worlds_by_link(const worlds *all, bus_peer link);
/* World 0 is the first that is up, else the first. NULL, with the cause, if there is no such world. */
world *worlds_choose(const worlds *all, uint32_t id, refusal *no);
bool worlds_any_ready(const worlds *all);
/* A new array. */
json_t *worlds_inspect(const worlds *all);

/* The caller owns a search, fills in its first part, and keeps it in place until `found` or a cancel. */
typedef struct {
    uint32_t wanted;  /* a world that the client named, or 0 */
    uint32_t account; /* the character, by account or by name */
    const char *name;
    bool may_guess; /* a recent answer will do, since the caller searches again if it is wrong */
    /* `w` is NULL on a refusal. It may be called before worlds_search() returns. */
    void (*found)(void *context, world *w, const refusal *no);
    void *context;

    worlds *worlds;
    uint64_t request_id;
} world_search;

/* Finds the living world that holds a character, or else the one that it should enter. */
void worlds_search(worlds *all, world_search *search);
/* Does nothing to a zeroed or finished search. */
void worlds_cancel_search(world_search *search);
