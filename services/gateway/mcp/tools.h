/* The tools that MCP offers: how each is described to a model, and what its arguments ask for. */
#pragma once

#include "base/problem.h"
#include "base/region.h"
#include "tickstone/v1/command.pb-c.h"
#include "tickstone/v1/http.pb-c.h"

#include <jansson.h>

typedef enum {
    WAIT_NOT,
    WAIT_TICKS,
    WAIT_FIGHT,
    WAIT_RESULT,
} mcp_wait;

/* Every tool but the leaderboard is some of these steps, in order, and ends with a look at the world. */
typedef struct {
    Pb__LeaderboardRequest *leaderboard;

    bool ensure_plan; /* sets a standing plan unless there is one */
    Pb__Command *command;
    Pb__CommandList *list; /* in its place, for several in one tick */
    mcp_wait until;
    uint32_t ticks, seconds;
    bool has_after;
    uint32_t after;
} mcp_job;

/* A new array, for tools/list. */
json_t *mcp_tools_describe(void);
bool mcp_tools_has(const char *name);
/* `name` is a tool's; `arguments` may be NULL. The job lives in `memory`. False, with advice for the model,
 * if the arguments are wrong. */
bool mcp_tools_read(const char *name, const json_t *arguments, region *memory, mcp_job *job, problem *why);
