/* The tools of matches. Each ends with the text view of the caller's turn, or says what it is waiting for. */
#include "service/message.h"
#include "services/gateway/mcp/call.h"
#include "services/gateway/mcp/view.h"
#include "text_view/text_view.h"

#include <strings.h>

enum {
    /* Invitations are polled. A long poll would miss an acceptance that came just before it began, and the
     * caller's clock would run meanwhile. */
    INVITATION_CHECK_MS = 500
};

typedef void match_step(exchange *e, const Pb__MatchReply *reply);

static void ask(exchange *e, Pb__MatchCall *message, match_step *next)
{
    ask_match(e, message_copy(&message->base, &e->memory), next);
}

/* Without `after`, the update has all that has happened since the caller's last turn. */
static void observe(exchange *e, const uint32_t *after, match_step *next)
{
    Pb__ObserveMatchRequest request = PB__OBSERVE_MATCH_REQUEST__INIT;
    request.id = ((const mcp_call *)e->state)->job.match;
    if (after) {
        request.since_case = PB__OBSERVE_MATCH_REQUEST__SINCE_AFTER;
        request.after = *after;
    }
    Pb__MatchCall message = PB__MATCH_CALL__INIT;
    message.call_case = PB__MATCH_CALL__CALL_OBSERVE;
    message.observe = &request;
    ask(e, &message, next);
}

static void write_waiting(buffer *out, uint32_t id, const char *what)
{
    buffer_printf(out, "Match %u %s. Call observe_match, which waits for your turn.\n", id, what);
}

/* A record that comes from store does not say which side is the caller's. */
static void write_result(buffer *out, const exchange *e, const Pb__Update *update)
{
    const mcp_call *call = e->state;
    Pb__Duel record = *update->duel;
    for (size_t i = 0; i < record.n_fighters && !update->duel->opponent; i++)
        if (strcasecmp(record.fighters[i]->name, e->player.name) != 0)
            record.opponent = record.fighters[i]->id;
    Pb__Update whole = *update;
    whole.duel = &record;
    if (strcmp(record.reason, "cancelled") == 0) {
        buffer_printf(out, "Match %u is over: it was cancelled, and has no result.\n", update->match->id);
        return;
    }
    buffer_printf(out, "Match %u is over. People can watch it at /replay?duel=%u on this server.\n",
                  update->match->id, update->match->id);
    text_view_turn(out, replica_content(e->runtime->content), &whole, call->sent);
}

static void write_turn(buffer *out, const exchange *e, const Pb__Update *update)
{
    const mcp_call *call = e->state;
    const Pb__MatchState *state = update->match;
    buffer_printf(out, "Match %u, turn %u. You have %g s for each turn, and %g s in reserve.\n", state->id,
                  state->turn, state->turn_ms / 1000.0, state->bank_ms / 1000.0);
    if (call->is_repeat)
        buffer_printf(out, "You had already sent turn %u, so these commands did not run.\n", call->job.turn);
    if (update->content_version != replica_version(e->runtime->content))
        buffer_append_text(out, "The server's content has changed since this match began, so the rules and "
                                "the legal commands may be a little off.\n");
    text_view_turn(out, replica_content(e->runtime->content), update, call->sent);
}

static void show(exchange *e, const Pb__MatchReply *reply)
{
    const mcp_call *call = e->state;
    const Pb__Update *update = reply->update;
    const Pb__MatchState *state = update->match;
    const content *c = replica_content(e->runtime->content);
    buffer text = {0};
    if (state->over)
        write_result(&text, e, update);
    else if (state->asked)
        write_turn(&text, e, update);
    else
        write_waiting(&text, state->id,
                      state->invited ? "has yet to be accepted" : "is waiting for your opponent");
    const kit_set_definition *set = content_kit_set(c, symbols_find(c->symbols, update->duel->kit_set));
    if (call->job.with_rules && set && !state->over) {
        buffer_printf(&text, "\nThe kit set is %s.\n", update->duel->kit_set);
        mcp_rules_write(&text, c, set, NULL);
    }
    mcp_end_with_text(e, &text);
}

/* An opponent may think for longer than clients wait for a tool. */
static void stop_waiting(void *context)
{
    exchange *e = context;
    buffer text = {0};
    write_waiting(&text, ((const mcp_call *)e->state)->job.match, "has not come to your next turn");
    mcp_end_with_text(e, &text);
}

static match_step show_or_wait;

static void poll_match(void *context)
{
    exchange *e = context;
    mcp_set_timer(e, mcp_time_left_ms(e->state) + INVITATION_CHECK_MS, stop_waiting);
    observe(e, NULL, show_or_wait);
}

static void poll_match_again(exchange *e, UNUSED const Pb__MatchReply *reply)
{
    poll_match(e);
}

static void show_or_wait(exchange *e, const Pb__MatchReply *reply)
{
    const Pb__MatchState *state = reply->update->match;
    if (state->asked || state->over || mcp_time_left_ms(e->state) == 0 || e->runtime->closing)
        show(e, reply);
    else if (state->invited)
        mcp_set_timer(e, INVITATION_CHECK_MS, poll_match);
    else
        observe(e, &state->turn, poll_match_again);
}

/* NULL, with the cause in `why`, if the commands cannot be parsed. */
static Pb__TurnRequest *read_turn(exchange *e, const Pb__Update *update, problem *why)
{
    const mcp_job *job = &((const mcp_call *)e->state)->job;
    Pb__TurnRequest *turn = text_view_read(replica_content(e->runtime->content), update, job->command_text,
                                           strlen(job->command_text), &e->memory, why);
    if (turn && job->ticks && turn->ticks > 1 && turn->ticks != job->ticks) {
        problem_set(why, "the commands wait %u ticks, but ticks is %u", turn->ticks, job->ticks);
        return NULL;
    }
    if (turn && job->ticks)
        turn->ticks = job->ticks;
    return turn;
}

/* The host answers the last turn again and refuses an older one, so a repeat needs no commands. */
static void send_turn(exchange *e, const Pb__MatchReply *reply)
{
    mcp_call *call = e->state;
    const mcp_job *job = &call->job;
    const Pb__Update *update = reply->update;
    const Pb__MatchState *state = update->match;
    if (state->over) {
        show(e, reply);
        return;
    }
    if (state->invited || (!state->asked && !job->has_turn)) {
        mcp_fail(e, state->invited ? "not_accepted" : "stale_turn",
                 "it is not your turn; call observe_match, which waits for it");
        return;
    }
    uint32_t number = job->has_turn ? job->turn : state->turn;
    bool is_lockstep = strcmp(update->duel->clock, "lockstep") == 0;
    call->is_repeat = number < state->turn ? is_lockstep : number == state->turn && !state->asked;
    problem why;
    Pb__TurnRequest *turn =
        call->is_repeat ? message_new(&pb__turn_request__descriptor, &e->memory) : read_turn(e, update, &why);
    if (!turn) {
        mcp_fail(
            e, "bad_request",
            region_printf(&e->memory, "%s. Nothing was played: send turn %u again.", why.text, state->turn));
        return;
    }
    turn->id = job->match;
    turn->turn = number;
    turn->nonce = job->nonce;
    Pb__MatchCall message = PB__MATCH_CALL__INIT;
    message.call_case = PB__MATCH_CALL__CALL_TURN;
    message.turn = turn;
    call->sent = call->is_repeat ? NULL : message_copy(&turn->base, &e->memory);
    mcp_set_timer(e, mcp_time_left_ms(call), stop_waiting);
    ask(e, &message, show);
}

/* Say that the match exists. Otherwise the caller would make another, and lose this one by timeout. */
static void fail_after_creating(exchange *e, const char *code, const char *message)
{
    mcp_fail(e, code,
             region_printf(&e->memory, "match %u was made, so call observe_match for it; but %s",
                           ((const mcp_call *)e->state)->job.match, message));
}

/* An unknown opponent is often a bot's name without "bot:". The host lists the bots only if the name has that
 * prefix. */
static void fail_to_create(exchange *e, const char *code, const char *message)
{
    const char *opponent = ((const mcp_call *)e->state)->job.match_call->create->opponent;
    buffer text = {0};
    buffer_append_text(&text, message);
    if (strcmp(code, "unknown_opponent") == 0 && !strchr(opponent, ':')) {
        buffer_append_text(&text, "; the bots are ");
        mcp_write_bots(&text);
    }
    mcp_fail(e, code, buffer_text(&text));
    buffer_free(&text);
}

static void created(exchange *e, const Pb__MatchReply *reply)
{
    ((mcp_call *)e->state)->job.match = reply->created->id;
    e->failed = fail_after_creating;
    observe(e, NULL, show);
}

static void create(exchange *e, const Pb__MatchCall *message)
{
    e->failed = fail_to_create;
    ask_match(e, message, created);
}

/* Other players' labels are left out: they are free text, which a model could take for an instruction. */
static void listed(exchange *e, const Pb__MatchReply *reply)
{
    json_t *matches = json_array();
    for (size_t i = 0; i < reply->list->n_matches; i++) {
        const Pb__MatchSummary *summary = reply->list->matches[i];
        json_t *row = mcp_brief(&summary->base);
        if (summary->n_sides == 0 || strcasecmp(summary->sides[0], e->player.name) != 0)
            json_object_del(row, "label");
        json_array_append_new(matches, row);
    }
    mcp_end_with_json(e, json_pack("{s:o}", "matches", matches));
}

void mcp_match_begin(exchange *e)
{
    const mcp_job *job = &((const mcp_call *)e->state)->job;
    if (job->command_text)
        observe(e, NULL, send_turn);
    else if (!job->match_call)
        poll_match(e);
    else if (job->match_call->call_case == PB__MATCH_CALL__CALL_CREATE)
        create(e, job->match_call);
    else
        ask_match(e, job->match_call,
                  job->match_call->call_case == PB__MATCH_CALL__CALL_LIST ? listed : show);
}
