/* What the runs have reached. The lists of commands and phases are the game's own, so a new one fails a set
 * of runs until the players reach it. */
#include "services/tick/core_state.h"
#include "tests/sim/sim.h"

#include <inttypes.h>

#define AS_TEXT(id, text) text,

static const char *const HAPPENING_NAMES[] = {HAPPENINGS(AS_TEXT)};

/* NULL past the last. With no default, the compiler asks for each new phase. */
static const char *npc_phase_name(npc_phase which)
{
    switch (which) {
    case NPC_IDLE:
        return "idle";
    case NPC_ALERT:
        return "alert";
    case NPC_CHASE:
        return "chase";
    case NPC_COMBAT:
        return "combat";
    case NPC_RETURN:
        return "return";
    }
    return NULL;
}

static void note_command(sim *s, const game *g, const command *c, refusal outcome)
{
    s->reached->commands[c->kind] += outcome == ACCEPTED;
    note(s, TRADES_STALE, c->kind == COMMAND_ACCEPT_TRADE && outcome == REFUSAL_STALE_REVISION);
    note(s, TRADES_WITHOUT_ROOM, outcome == REFUSAL_OTHER_FULL);
    note(s, GIFTS_REFUSED, outcome == REFUSAL_ALREADY_CHOSEN);
    note(s, ESCAPES_REFUSED, c->kind == COMMAND_INTERACT && outcome == REFUSAL_IN_COMBAT);
    const ground_item *wanted =
        outcome == REFUSAL_NOT_YOURS ? as_ground_item(game_entity(g, c->target)) : NULL;
    note(s, UNTRADEABLES_REFUSED,
         wanted && !content_item(game_content(g), wanted->record.stack.item)->tradeable);
}

void reach_note_tick(sim *s, host *h)
{
    const game_output *output = h->core->ctx.output;
    if (!output)
        return;
    for (uint32_t i = 0; i < output->results.count; i++)
        note_command(s, core_game(h->core), &h->core->inputs.commands.items[i], output->results.items[i]);
    uint32_t count;
    const player *const *players = game_players(core_game(h->core), &count);
    for (uint32_t i = 0; i < count; i++)
        if (players[i]->duel.duel)
            s->reached->duel_phases[players[i]->duel.duel->match.phase]++;
    /* Nobody stays in a duel that has closed. */
    vector_each (e, &output->events)
        s->reached->duel_phases[DUEL_PHASE_CLOSED] +=
            e->kind == EVENT_DUEL && e->duel.phase == DUEL_PHASE_CLOSED;
    vector_each (e, &output->events)
        note(s, TRADES_BROKEN,
             e->kind == EVENT_TRADE_ENDED && strcmp(e->trade_ended->reason, "completed") != 0 &&
                 strcmp(e->trade_ended->reason, "user_action") != 0);
    uint32_t cursor = 0;
    for (const entity *e; (e = game_next_entity(core_game(h->core), &cursor));)
        if (e->kind == KIND_NPC && !e->dead)
            s->reached->npc_phases[npc_view_of(e).phase]++;
}

static bool tell(uint64_t count, const char *kind, const char *name, bool is_demanded)
{
    bool missing = is_demanded && count == 0;
    printf("%12" PRIu64 "  %s%s%s\n", count, kind, name, missing ? ": NEVER REACHED" : "");
    return !missing;
}

bool reach_report(const reach *reached, bool demands_all)
{
    bool whole = true;
    for (uint32_t kind = 0; kind < COMMAND_KIND_LIMIT; kind++)
        if (command_exists(kind))
            whole &= tell(reached->commands[kind], "accepted ", command_name(kind), demands_all);
    for (size_t i = 0; i < pb__duel_phase__descriptor.n_values; i++) {
        const ProtobufCEnumValue *each = &pb__duel_phase__descriptor.values[i];
        if (each->value != DUEL_PHASE_NONE)
            whole &= tell(reached->duel_phases[each->value], "player ticks in ", each->name, demands_all);
    }
    for (npc_phase each = 0; npc_phase_name(each); each++)
        whole &= tell(reached->npc_phases[each], "NPC ticks in ", npc_phase_name(each), demands_all);
    for (size_t i = 0; i < HAPPENING_COUNT; i++)
        whole &= tell(reached->happenings[i], "", HAPPENING_NAMES[i], demands_all);
    return whole;
}
