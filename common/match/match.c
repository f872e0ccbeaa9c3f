#include "match/match.h"

static int32_t phase_length_ticks(const duel_rules *rules, duel_phase phase)
{
    switch (phase) {
    case DUEL_PHASE_WAITING:
        return rules->waiting_ticks;
    case DUEL_PHASE_ANNOUNCEMENT:
        return rules->announcement_ticks;
    case DUEL_PHASE_COUNTDOWN:
        return rules->countdown_ticks;
    case DUEL_PHASE_FIGHTING:
        return rules->limit_ticks;
    case DUEL_PHASE_RESULT:
        return rules->result_ticks;
    case DUEL_PHASE_CLOSED:
        return 0;
    default:
        return rules->negotiation_ticks;
    }
}

void match_enter_phase(match *m, const duel_rules *rules, duel_phase phase)
{
    m->phase = phase;
    m->phase_ends_tick = m->now + (uint32_t)phase_length_ticks(rules, phase);
    if (phase == DUEL_PHASE_CLOSED && m->result.reason == DUEL_REASON_NONE)
        m->result = (duel_result){DUEL_REASON_CANCELLED, DUEL_NO_WINNER};
}

void match_conclude(match *m, const duel_rules *rules, duel_result result)
{
    m->result = result;
    match_enter_phase(m, rules, DUEL_PHASE_RESULT);
}

bool match_advance(match *m, const duel_rules *rules, bool stored)
{
    assert(m->phase != DUEL_PHASE_FIGHTING);
    /* The result's time runs only once it can be shown. */
    if (m->phase == DUEL_PHASE_RESULT && !m->revealed) {
        match_enter_phase(m, rules, DUEL_PHASE_RESULT);
        m->revealed = stored;
        return stored;
    }
    if (m->now < m->phase_ends_tick)
        return false;
    bool leads_to_fight = m->phase == DUEL_PHASE_ANNOUNCEMENT || m->phase == DUEL_PHASE_COUNTDOWN;
    match_enter_phase(m, rules, leads_to_fight ? m->phase + 1 : DUEL_PHASE_CLOSED);
    return true;
}

void match_end_tick(match *m)
{
    m->now++;
}

bool match_note_presence(match *m, const duel_rules *rules, int side, bool connected)
{
    int32_t *absent_ticks = &m->sides[side].absent_ticks;
    *absent_ticks = connected ? 0 : *absent_ticks + 1;
    return !connected && *absent_ticks >= rules->disconnect_ticks;
}

uint32_t match_ticks_left(const match *m)
{
    return m->phase_ends_tick + 1 - LESSER(m->now, m->phase_ends_tick + 1);
}

duel_result match_shown_result(const match *m)
{
    bool shown = m->revealed || m->result.reason == DUEL_REASON_CANCELLED;
    return shown ? m->result : (duel_result){DUEL_REASON_NONE, DUEL_NO_WINNER};
}

const char *match_winner_name(const match *m, duel_result result)
{
    return result.reason == DUEL_REASON_NONE || result.winner == DUEL_NO_WINNER
               ? ""
               : m->sides[result.winner].name;
}
