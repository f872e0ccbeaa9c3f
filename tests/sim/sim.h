/* The deterministic simulator: two worlds of the real tick core and the real coordinator, with the bus, the
 * database, the clock and the players faked at their edges. All chance comes from one seed. */
#pragma once

#include "base/random.h"
#include "base/vector.h"
#include "game/game.h"
#include "services/store/commits/commits.h"
#include "services/tick/core.h"
#include "tickstone/bus/v1/tick.pb-c.h"
#include "tickstone/v1/update.pb-c.h"

enum {
    WORLDS = 2,
    HOSTS_PER_WORLD = 2, /* a frozen process and its replacement */
    HOSTS = WORLDS * HOSTS_PER_WORLD,
    GATEWAYS = 2,
    ACCOUNTS = 8, /* numbered from 1 */
    STEP_MS = 100,
    TICK_MS = 600,
    SNAPSHOTS = 128, /* more than can be uncommitted */
    EDITIONS = 6,
    PHASES_LIMIT = 32, /* of duels, and of NPCs */
};

/* Wrongs that an edge can be told to do, to show that the checks notice. */
#define PLANTED_FAULTS(X)                                                                        \
    X(FAULT_NONE, "none", "")                                                                    \
    X(FAULT_LOST_ROW, "lost-row", "a commit leaves one character out")                           \
    X(FAULT_EARLY_ACK, "early-ack", "a batch is acknowledged before it is committed")            \
    X(FAULT_TWICE, "twice", "a batch is committed a second time")                                \
    X(FAULT_NO_FENCE, "no-fence", "an old epoch can still write")                                \
    X(FAULT_TWO_HOLDERS, "two-holders", "a held character is given to another world")            \
    X(FAULT_LOST_ESCROW, "lost-escrow", "a crashed duel's stakes are not returned")              \
    X(FAULT_LOST_LOCK, "lost-lock", "a character is loaded without its death lock")              \
    X(FAULT_LOST_RECEIPTS, "lost-receipts", "command ids are forgotten in a restart")            \
    X(FAULT_LOST_MOVE, "lost-move", "a move is left out of item history")                        \
    X(FAULT_HALF_TRADE, "half-trade", "a commit has only one side of a trade")                   \
    X(FAULT_LOST_GIFTS, "lost-gifts", "a character is loaded without the gifts that it has had") \
    X(FAULT_LOST_WAITS, "lost-waits", "a restart fills the item spawns")                         \
    X(FAULT_WRONG_EAR, "wrong-ear", "a player's private bytes reach another")                    \
    X(FAULT_HIDDEN_LOSS, "hidden-loss", "a world that lost commits in a failover is not fenced") \
    X(FAULT_OLD_TIMELINE, "old-timeline", "a failover begins no timeline")                       \
    X(FAULT_LOST_CHUNK, "lost-chunk", "a player misses the news of a zone")

/* What a run did. A set of runs in which one of these never happens has not tested it. */
#define HAPPENINGS(X)                                                      \
    X(COMMITS, "ticks committed")                                          \
    X(DEATHS, "deaths")                                                    \
    X(WILDERNESS_DEATHS, "deaths in the wilderness")                       \
    X(RECOVERED_DEATHS, "deaths finished after a restart")                 \
    X(GRAVES_GONE, "graves emptied or expired")                            \
    X(GROUND_GONE, "ground items taken or expired")                        \
    X(LOSSES_TAKEN, "dropped or lost items taken by another")              \
    X(BANKINGS, "banks changed")                                           \
    X(PURCHASES, "purchases")                                              \
    X(REPEATS, "repeated purchases answered and not run")                  \
    X(TRADES, "stacks that changed hands in a trade")                      \
    X(TRADES_BROKEN, "trades ended by combat, distance or a logout")       \
    X(TRADES_STALE, "acceptances of an offer that had changed")            \
    X(TRADES_WITHOUT_ROOM, "acceptances refused for want of room")         \
    X(GIFTS_GIVEN, "gifts of dialogue")                                    \
    X(GIFTS_REFUSED, "attempts to have a gift again")                      \
    X(SPAWNS_TAKEN, "items taken from their spawns")                       \
    X(ESCAPES_REFUSED, "attempts to travel out of a fight")                \
    X(GRAVES_MOVED, "graves moved off land that had changed")              \
    X(STAKES, "stakes put in escrow")                                      \
    X(STAKES_RETURNED, "stakes returned after a crash")                    \
    X(DUELS, "duels finished")                                             \
    X(TICK_CRASHES, "tick crashes")                                        \
    X(CLEAN_STOPS, "clean stops")                                          \
    X(FENCED_WAKERS, "frozen ticks fenced on waking")                      \
    X(TAKEOVERS, "worlds fenced for one of their characters")              \
    X(ROLLBACKS, "worlds fenced after a failover")                         \
    X(STORE_CRASHES, "store crashes")                                      \
    X(UNHEARD_COMMITS, "commits whose outcome was lost")                   \
    X(FAILOVERS, "failovers")                                              \
    X(LOST_COMMITS, "committed ticks lost in a failover")                  \
    X(LOST_OPENINGS, "epochs whose opening was lost")                      \
    X(FAILOVERS_OUTLIVED, "epochs that went on after a failover")          \
    X(PUBLISHES, "content versions taken in mid-play")                     \
    X(OUTFITS_OUTLAWED, "players whose items a publish made unlawful")     \
    X(GROUND_TAKEN_AWAY, "players whose tile a publish blocked")           \
    X(UNTRADEABLES_REFUSED, "attempts to take another's untradeable item") \
    X(CROWDED_VIEWS, "views of a zone with more players than it shows")    \
    X(REJECTIONS, "batches rejected")                                      \
    X(PAUSES, "ticks spent paused")                                        \
    X(LOST_MESSAGES, "messages lost")                                      \
    X(REPEATED_MESSAGES, "messages repeated")

#define AS_ENUMERATOR(name, ...) name,
typedef enum {
    PLANTED_FAULTS(AS_ENUMERATOR) FAULT_COUNT
} planted_fault;
typedef enum {
    HAPPENINGS(AS_ENUMERATOR) HAPPENING_COUNT
} happening;

/* How often each thing was reached. */
typedef struct {
    uint64_t happenings[HAPPENING_COUNT];
    uint64_t commands[COMMAND_KIND_LIMIT]; /* accepted */
    uint64_t duel_phases[PHASES_LIMIT];    /* ticks spent in each */
    uint64_t npc_phases[PHASES_LIMIT];     /* likewise */
} reach;

/* The versions of content that a run publishes, all on one symbol table. */
typedef struct {
    symbols *symbols;
    const content *each[EDITIONS];
} editions;

/* An item that only a new character is given, and that one edition makes untradeable. */
#define KEEPSAKE "shortbow"
/* What one response gives each character once. */
#define GIFT "salmon"

enum {
    RESPAWN_TICKS = 30 /* of the item spawns */
};

typedef struct sim sim;

/* The database. A row keeps its own copy of the message that wrote it. */

typedef struct {
    const void *message; /* NULL for no row */
    region memory;
} row;

typedef struct {
    uint32_t world, epoch;
    row character, bank, claims, receipts, lock, progress;
    bool had_gift; /* no row: what the batches so far add up to */
} account_rows;

typedef struct {
    uint32_t world;
    uint64_t key;
    row row;
} keyed_row;
typedef VECTOR(keyed_row) keyed_table;

typedef struct {
    transaction *work;
    bool applying;
    bool cut_off; /* its server has gone */
    uint64_t due_ms;
} operation;

/* All that a standby copies. */
typedef struct {
    world_record worlds[WORLDS + 1];
    uint32_t last_ticks[WORLDS + 1]; /* of the batches that were written, whatever `worlds` says */
    uint64_t next_keys[WORLDS + 1];
    account_rows accounts[ACCOUNTS + 1];
    keyed_table graves, ground, escrows, duels, spawn_waits;
    int64_t *ledger; /* created less destroyed, by symbol */
} tables;

typedef struct {
    tables primary;
    tables standby;       /* as of the moment when it fell behind */
    uint64_t failover_ms; /* 0 while the standby keeps up */
    uint32_t timeline;
    uint32_t duel_id_blocks; /* a sequence, which skips ahead in a failover */
    VECTOR(operation) operations;
    uint64_t down_until_ms, rejects_until_ms;
} fake_database;

/* One tick process. */
typedef struct {
    sim *sim;
    core *core;  /* NULL while there is none */
    uint32_t id; /* never used again */
    uint32_t world;
    uint64_t next_tick_ms, start_ms, frozen_until_ms;
    uint64_t in_order_ms; /* nothing that it sends from now on arrives before this */
    bool linked;          /* to store */
    uint32_t content_version;
    bus_peer gateways[GATEWAYS], duel_service;
} host;

typedef struct {
    uint64_t due_ms;
    uint32_t host_id;
    bool for_store;
    uint64_t ticket;
    const ProtobufCMessageDescriptor *type; /* NULL for a refusal, whose code is the bytes */
    buffer bytes;
} letter;

/* What a world really held at the end of a tick, as sums that any moved item changes. */
typedef struct {
    uint32_t tick;
    bool present[ACCOUNTS + 1];
    uint64_t accounts[ACCOUNTS + 1];
    uint64_t floor;
    int64_t keepsakes[ACCOUNTS + 1];
} snapshot;

typedef struct {
    uint32_t world, epoch;
    uint64_t incarnation;
    uint32_t committed_tick; /* the last that ever was */
    uint32_t kept_tick;      /* the last that the database still has */
    bool failed_over;        /* since its last commit, so it may have lost characters without knowing */
    uint32_t death_ticks[ACCOUNTS + 1]; /* of the players who are dead */
    snapshot snapshots[SNAPSHOTS];
} epoch_history;

typedef struct {
    entity_id id;
    tile at;
    bool is_player;
} seen_entity;

typedef struct {
    char name[8];
    uint32_t world;
    uint32_t host_id, session; /* of its connection */
    bus_peer gateway;
    uint64_t idle_until_ms;
    uint32_t plan, plan_ticks;
    uint32_t purchase_id;
    struct {
        uint32_t world, epoch, tick; /* tick 0 until it is known to have run */
    } purchase;
    bool seen_alive;          /* since the calm began */
    VECTOR(seen_entity) view; /* what its session's updates add up to */
} bot;

/* Chances in 10,000, drawn for each seed, so that some runs are calm and some are all storm. */
typedef struct {
    uint32_t loss, repeat, delay;                        /* for each message */
    uint32_t database_fault;                             /* for each operation */
    uint32_t tick_trouble, store_trouble, outage, blink; /* for each step */
    uint32_t failover, publish;                          /* likewise */
} weather;

struct sim {
    const editions *editions;
    planted_fault fault;
    logger *log; /* NULL unless the run is to be told */
    random_stream random;
    uint64_t now_ms;
    weather weather;
    uint32_t uncommitted_ticks, max_fights, zone_crowd;
    uint32_t edition, content_version; /* as last published */
    uint32_t craze;                    /* the plan that the players favour */
    bool reads_updates;                /* unpacks everything that players are sent, which is slow */
    bool calm;

    fake_database database;
    coordinator *coordinator; /* NULL while store is down */
    uint64_t store_start_ms, store_frozen_until_ms, polled_ms;
    host hosts[HOSTS];
    VECTOR(letter) letters;
    bot bots[ACCOUNTS + 1];
    uint32_t last_id; /* of hosts, peers, sessions and commands */

    VECTOR(epoch_history *) histories;
    region scratch;
    reach *reached;
    uint64_t digest; /* of every batch */
    problem failure; /* the first; empty if there is none */
};

static inline uint32_t roll(sim *s, uint32_t bound)
{
    return random_below(&s->random, bound);
}

static inline bool happens(sim *s, uint32_t in_10000)
{
    return in_10000 > 0 && roll(s, 10000) < in_10000;
}

static inline void note(sim *s, happening what, uint64_t times)
{
    s->reached->happenings[what] += times;
}

/* run.c. The caller sets `editions`, `fault`, `log` and `reached` in a zeroed sim. False if a check failed.
 */
bool sim_run(sim *s, uint64_t seed, uint32_t ticks);

/* world.c. Free the editions even if loading them fails. */
bool editions_load(editions *all, problem *why);
void editions_free(editions *all);

/* reach.c */
void reach_note_tick(sim *s, host *h);
/* Prints every count. With `demands_all`, false if any is 0. */
bool reach_report(const reach *reached, bool demands_all);

/* tables.c */
void row_set(row *r, const void *message);
/* With no message, it removes the row. True if there was one. */
bool table_put(keyed_table *table, uint32_t world, uint64_t key, const void *message);
void tables_open(tables *t, const symbols *names);
void tables_copy(tables *to, const tables *from, const symbols *names);
void tables_free(tables *t);

/* database.c */
storage database_storage(sim *s);
void database_open(sim *s);
void database_step(sim *s);
/* Store has died: what it had sent may still commit. */
void database_lose_client(sim *s);
/* The standby gets nothing more, and is promoted at that time. */
void database_stop_replicating(sim *s, uint64_t failover_ms);
void database_fail_over(sim *s);
void database_close(sim *s);

/* network.c */
void network_send(sim *s, letter l, const void *bytes, size_t size);
void network_step(sim *s);
coordinator_ports network_coordinator_ports(sim *s);
core_ports network_core_ports(host *h);
core_time sim_time(const sim *s);
/* NULL if that process has ended. */
host *host_with_id(sim *s, uint32_t id);
bool host_is_awake(const host *h);
bool store_is_awake(const sim *s);

/* bots.c */
void bots_open(sim *s);
void bots_act(sim *s, host *h);
void bots_close(sim *s);
static inline uint32_t session_account(uint32_t number)
{
    return number % (ACCOUNTS + 1);
}
/* NULL unless it is in that game. */
const player *find_player(const game *g, uint32_t account);

/* checks.c */
void fail(sim *s, const char *format, ...) PRINTF_LIKE(2, 3);
void check_tick(sim *s, host *h);
void check_commit(sim *s, const Bus__Batch *batch);
void check_ledger(sim *s);
/* Before and after a batch is written. Closing frees the books. */
typedef struct history_books history_books;
history_books *history_open_books(sim *s, const Bus__Batch *batch);
void history_close_books(sim *s, const Bus__Batch *batch, history_books *books);
void check_opening(sim *s, const world_record *record);
/* Before the standby takes the primary's place. */
void check_failover(sim *s);
/* 0 for an epoch that has not begun. */
uint32_t committed_tick(const sim *s, uint32_t world, uint32_t epoch);
void check_action(sim *s, host *h, const Pb__ActionResponse *response);
void check_purchase(sim *s, host *h, uint32_t account, const Pb__CommandResult *result);
/* After every world has stopped cleanly. */
void check_rest(sim *s);

/* rules.c */
/* `before` is of the last tick, or NULL. */
void check_rules(sim *s, const game *g, const snapshot *before, snapshot *now);
/* Counts the players that `next` will not leave as they are. */
void rules_note_publish(sim *s, const game *g, const content *next);

/* sources.c */
/* Before the batch is written. */
void check_sources(sim *s, const Bus__Batch *batch);
uint64_t spawn_key(const Bus__SpawnWait *wait);

/* views.c */
void check_frame(sim *s, host *h, const Bus__Frame *frame);
