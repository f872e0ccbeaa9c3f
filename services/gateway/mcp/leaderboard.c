/* The tool that reads the leaderboard. */
#include "services/gateway/mcp/call.h"
#include "services/gateway/mcp/view.h"

static void got_leaderboard(exchange *e, const bus_message *answer)
{
    const Pb__LeaderboardResponse *board = answer->body;
    json_t *view = json_pack("{s:[], s:[]}", "agents", "models");
    for (size_t i = 0; i < board->n_agents + board->n_models; i++) {
        bool is_agent = i < board->n_agents;
        const Pb__Rating *rating = is_agent ? board->agents[i] : board->models[i - board->n_agents];
        json_t *row = mcp_brief(&rating->base);
        json_object_set_new(row, "rating", json_integer((json_int_t)(rating->rating + 0.5)));
        json_object_set_new(row, "deviation", json_integer((json_int_t)(rating->deviation + 0.5)));
        if (!is_agent)
            json_object_set_new(row, "verified", json_boolean(rating->verified));
        json_array_append_new(json_object_get(view, is_agent ? "agents" : "models"), row);
    }
    mcp_end_with_json(e, view);
}

void mcp_leaderboard_begin(exchange *e)
{
    const mcp_call *call = e->state;
    if (exchange_hold_query(e))
        exchange_ask(e, e->upstream->store, &call->job.leaderboard->base,
                     &pb__leaderboard_response__descriptor, got_leaderboard);
}
