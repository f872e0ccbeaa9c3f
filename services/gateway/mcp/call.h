/* The state of one MCP call, and the functions that the files of this folder share. */
#pragma once

#include "replica/replica.h"
#include "services/gateway/http/http.h"
#include "services/gateway/mcp/message.h"
#include "services/gateway/mcp/tools.h"

typedef struct {
    mcp_message message;
    mcp_job job;
    uint64_t began_ms;
    timer *timer;

    /* In the world. */
    json_t *events, *view;
    json_t *refused;                   /* the refusals of a list of commands, or NULL */
    const Pb__CommandResults *results; /* of that list */
    const Pb__Error *refusal;          /* of a single command */
    uint32_t first_tick;               /* 0 until the first observation */

    /* In a match. */
    const Pb__TurnRequest *sent;
    bool is_repeat; /* the turn had been sent before */
} mcp_call;

/* call.c. A function that answers also frees the exchange, and takes the reference to its JSON value. */

void mcp_reply(exchange *e, unsigned status, const char *member, json_t *value);
void mcp_succeed(exchange *e, json_t *result, bool may_be_cached);
json_t *mcp_server_info(void);
/* These end a tool. The first frees `text`. */
void mcp_end_with_text(exchange *e, buffer *text);
void mcp_end_with_json(exchange *e, json_t *value);
/* An error goes to the model as a result, so that the model can correct its call. */
void mcp_fail(exchange *e, const char *code, const char *message);
/* Calls `callback` with the exchange, unless the exchange has ended by then. Replaces any earlier timer. */
void mcp_set_timer(exchange *e, uint64_t delay_ms, timer_function *callback);
/* How much longer the job may wait. */
uint64_t mcp_time_left_ms(const mcp_call *call);

/* Each of these runs one kind of job, and answers now or later. */

void mcp_world_begin(exchange *e);
void mcp_leaderboard_begin(exchange *e);
void mcp_match_begin(exchange *e);
void mcp_rules_begin(exchange *e);

/* rules.c */

/* Writes the rules of a kit set, and says which tools take commands. If `set` is NULL, the rules cover the
 * gear in `update`. */
void mcp_rules_write(buffer *out, const content *c, const kit_set_definition *set, const Pb__Update *update);
void mcp_write_bots(buffer *out);

/* choices.c */

/* Whether this code refuses a wrong id, so that the valid ids can be listed. */
bool mcp_has_choices(const char *code);
/* The refusal's message, followed by the valid ids. It lives in `memory`. */
const char *mcp_explain_refusal(const content *c, const Pb__Update *update, const Pb__Command *sent,
                                const Pb__Error *error, region *memory);
