/* When a house agent taunts, what it asks a model for, and which answers are fit to say. */
#pragma once

#include "base/random.h"
#include "content/content.h"
#include "services/duel/llm/dialect.h"

enum {
    TAUNT_BYTES = 1024
};

/* What a prompt says of a fight. */
typedef struct {
    const agent_definition *agent;
    const char *opponent_name; /* untrusted */
    int32_t own_pct, opponent_pct;
} fight_summary;

/* Appends the one line that says who fights whom and how it stands. The opponent's name is quoted. */
void fight_summary_append(const fight_summary *fight, buffer *out);

/* One agent's taunts in one fight. Zeroed at its start. */
typedef struct {
    uint32_t passed[2];    /* a bit for each health milestone: its own, then its opponent's */
    uint32_t ambient_tick; /* 0 until the first step */
    uint32_t quiet_until_tick;
} taunt_clock;

/* Call once a tick of the fight. True, with the fitting pool, if a taunt is due. An occasion that comes too
 * soon after a taunt passes unspoken. */
bool taunt_clock_step(taunt_clock *clock, const game_rules *rules, uint32_t tick, const fight_summary *fight,
                      random_stream *random, taunt_pool *pool);
/* Starts the gap before the next one. */
void taunt_clock_spoke(taunt_clock *clock, const game_rules *rules, uint32_t tick);

/* The caller releases it. */
llm_prompt taunt_prompt(const talk_rules *rules, const fight_summary *fight, taunt_pool pool,
                        random_stream *random);
/* The answer as one clean line without its quotes, or false. Safe on any text. */
bool taunt_from_answer(const talk_rules *rules, const char *answer, char line[TAUNT_BYTES], problem *why);
/* "" if the pool is empty. The content owns it. */
const char *taunt_scripted(const agent_definition *agent, taunt_pool pool, random_stream *random);
