/* What the files of this folder share. */
#pragma once

#include "service/timer.h"
#include "services/store/matches/matches.h"
#include "tickstone/bus/v1/matches.pb-c.h"

enum {
    SWEEP_EVERY_MS = 500
};

typedef struct {
    uint64_t incarnation;
    char *address;
    uint32_t room;
    /* Counted in sweeps and not by the clock, so that store's own standstill costs no host its lease. */
    uint32_t silent_sweeps;
} known_host;

/* An OpenMatch or a StartMatch. */
typedef struct {
    pending_request *request;
    uint64_t host;
} admission;

struct match_directory {
    match_directory_options options;
    bus *bus;
    /* Apart, so that a flood of lookups or of new matches delays nothing else. */
    database *admitting, *changes, *lookups;
    VECTOR(admission) admissions;
    uint32_t group_size; /* how many of the first of those the database has now */
    VECTOR(known_host) hosts;
    timer *sweep_timer;
    uint64_t sweeps; /* since store started */
    bool sweeping;
};

/* The columns that match_row_record() reads, from `matches m`. */
#define MATCH_ROW                                                                                  \
    "m.id, m.record, (SELECT name FROM accounts WHERE id = m.first_account),"                      \
    " (SELECT name FROM accounts WHERE id = m.second_account), m.first_account, m.second_account," \
    " m.state, m.turn_ms, m.bank_ms, m.host"

enum {
    COLUMN_ID,
    COLUMN_RECORD,
    COLUMN_NAMES,                       /* of both sides */
    COLUMN_ACCOUNTS = COLUMN_NAMES + 2, /* likewise */
    COLUMN_STATE = COLUMN_ACCOUNTS + 2,
    COLUMN_TURN_MS,
    COLUMN_BANK_MS,
    COLUMN_HOST,
};

/* Each adds its handlers to the bus. */
void hosts_serve(match_directory *d);
void admission_serve(match_directory *d);
void lookups_serve(match_directory *d);

/* hosts.c */

/* Renews the lease of the host that sent a message. */
known_host *hosts_hear(match_directory *d, const bus_message *message);
/* NULL if its lease has run out. */
const known_host *hosts_find(const match_directory *d, uint64_t incarnation);
/* Ends the leases of silent hosts, and cancels the matches that no living host has. */
timer_function hosts_sweep;

/* lookups.c */

/* The record of the match as a cancelled duel. NULL if the row is damaged. */
Pb__Duel *match_row_record(const PGresult *rows, int row, region *memory, problem *why);
