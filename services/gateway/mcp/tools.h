/* The tools that MCP offers: how each is described to a model, and what its arguments ask for. */
#pragma once

#include "base/problem.h"
#include "base/region.h"
#include "tickstone/v1/command.pb-c.h"
#include "tickstone/v1/http.pb-c.h"
#include "tickstone/v1/match_call.pb-c.h"

#include <jansson.h>

typedef enum {
    WAIT_NONE,
    WAIT_TICKS,
    WAIT_FIGHT,
    WAIT_RESULT,
} mcp_wait;

typedef enum {
    JOB_WORLD,
    JOB_MATCH,
    JOB_RULES,
    JOB_LEADERBOARD,
} mcp_job_kind;

typedef struct {
    mcp_job_kind kind;
    uint32_t ticks, seconds;
    const char *command_text; /* for the text view to parse, or NULL */
    bool with_rules;

    Pb__LeaderboardRequest *leaderboard;
    const char *kit_set; /* for its rules; may be empty */

    /* A job in the world is some of these steps, in order, and ends with an observation. */
    bool ensure_plan; /* sets a standing plan unless there is one */
    Pb__Command *command;
    Pb__CommandList *list; /* instead of `command`, for several in one tick */
    mcp_wait until;
    bool has_after;
    uint32_t after;

    /* A job in a match sends a turn if it has `command_text`, forwards `match_call` if it has that, and
     * otherwise observes. */
    Pb__MatchCall *match_call;
    uint32_t match;
    bool has_turn;
    uint32_t turn;
    const char *nonce;
} mcp_job;

/* A new array, for tools/list. */
json_t *mcp_tools_describe(bool with_world);
bool mcp_tools_has(const char *name);
/* `name` is a tool's; `arguments` may be NULL. The job lives in `memory`. False, with advice for the model,
 * if the arguments are wrong. */
bool mcp_tools_read(const char *name, const json_t *arguments, region *memory, mcp_job *job, problem *why);
