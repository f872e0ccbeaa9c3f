/* Taking turns, the two clocks, and running a tick. */
#include "bout/bout.h"

#include "protocol/commands.h"
#include "protocol/values.h"
#include "service/message.h"
#include "tickstone/v1/command.fields.h"
#include "tickstone/v1/update.fields.h"

#include <endian.h>

/* Both sides count as connected, since their clocks deal with absence. The caller stores the result
 * afterwards. */
static const fight_hosting HOSTING = {.connected = {true, true}, .can_store = true};

void bout_begin(bout *b, router *scratch, uint64_t now_ms)
{
    const content *c = b->content;
    match *m = &b->match;
    b->fight = fight_open(m, DUEL_PHASE_COUNTDOWN, c, c->arenas.items, &b->start, scratch);
    /* There is no countdown. On the real-time clock, turn 0 may last as long as one. */
    m->phase_ends_tick = m->now;
    fight_advance(b->fight, m, HOSTING);
    b->began_ms = b->sides[0].asked_ms = b->sides[1].asked_ms = now_ms;
    b->next_tick_ms = now_ms + (uint64_t)b->tick_ms * (uint64_t)(c->rules.duels.countdown_ticks + 1);
}

bool bout_is_fighting(const bout *b)
{
    return b->match.phase == DUEL_PHASE_FIGHTING;
}

bool bout_asks(const bout *b, int side)
{
    return bout_is_fighting(b) && !b->sides[side].bot.kind && b->ticks >= b->sides[side].next_turn;
}

/* UINT64_MAX for a side that is not asked. */
static uint64_t deadline_ms(const bout *b, int side)
{
    const bout_side *own = &b->sides[side];
    return bout_asks(b, side) ? own->asked_ms + b->turn_ms + own->bank_ms : UINT64_MAX;
}

static uint64_t first_deadline_ms(const bout *b)
{
    return LESSER(deadline_ms(b, 0), deadline_ms(b, 1));
}

static bool have_all_answered(const bout *b)
{
    return !bout_asks(b, 0) && !bout_asks(b, 1);
}

uint64_t bout_due_ms(const bout *b)
{
    if (!b->match.lockstep)
        return b->next_tick_ms;
    return have_all_answered(b) || b->sides[0].barred || b->sides[1].barred ? 0 : first_deadline_ms(b);
}

static bool check_turn(const bout *b, int side, const Pb__TurnRequest *turn, bout_error *error)
{
    const bout_side *own = &b->sides[side];
    if (turn->turn > b->ticks)
        return bout_fail(error, "future_turn", "the match is at turn %u", b->ticks);
    /* On the real-time clock a turn may come after its tick, and then goes into the coming one. */
    if (turn->turn < own->next_turn)
        return bout_fail(error, "stale_turn", "you have answered up to turn %u", own->next_turn - 1);
    if (turn->n_commands > TURN_COMMANDS_MAX)
        return bout_fail(error, "bad_request", "commands: at most %d", TURN_COMMANDS_MAX);
    if (turn->ticks > TURN_TICKS_MAX)
        return bout_fail(error, "bad_request", "ticks: at most %d", TURN_TICKS_MAX);
    if (*turn->nonce && (turn->turn > 0 || !duel_text_is_plain(turn->nonce, DUEL_NONCE_MAX)))
        return bout_fail(error, "bad_nonce",
                         "a nonce comes with turn 0, and is at most %d characters of printable ASCII",
                         DUEL_NONCE_MAX);
    return protobuf_c_message_get_packed_size(&turn->base) <= TURN_BYTES_MAX ||
           bout_fail(error, "too_large", "the limit is %d bytes in a turn", TURN_BYTES_MAX);
}

static uint32_t stop_clock(const bout *b, bout_side *own, uint64_t now_ms)
{
    uint32_t taken_ms = (uint32_t)LESSER(now_ms - own->asked_ms, (uint64_t)b->turn_ms + own->bank_ms);
    own->bank_ms -= taken_ms - LESSER(taken_ms, b->turn_ms);
    return taken_ms;
}

bool bout_take_turn(bout *b, int side, const Pb__TurnRequest *turn, uint64_t now_ms, bout_error *error)
{
    bout_side *own = &b->sides[side];
    if (own->has_sent && turn->turn == own->sent_turn)
        return true;
    if (!check_turn(b, side, turn, error))
        return false;
    /* A late turn is dropped, and the side loses on time in the coming tick. */
    if (now_ms >= deadline_ms(b, side))
        return true;
    own->thinking_ms = stop_clock(b, own, now_ms);
    own->has_sent = true;
    own->sent_turn = turn->turn;
    own->next_turn = b->ticks + GREATER(turn->ticks, 1);
    if (b->ticks == 0 && have_all_answered(b))
        b->next_tick_ms = CLAMPED(now_ms, b->began_ms + b->tick_ms, b->next_tick_ms);
    Pb__TurnRequest held = *turn;
    held.id = 1; /* so that even an empty turn 0 has bytes */
    message_pack(&held.base, &own->held);
    return true;
}

static refusal take_nonce(bout *b, int side, const char *nonce)
{
    match_side *own = &b->match.sides[side];
    if (b->ticks > 0)
        return REFUSAL_WRONG_PHASE;
    if (own->nonce[0])
        return REFUSAL_NONCE_SET;
    if (!*nonce || !duel_text_is_plain(nonce, DUEL_NONCE_MAX))
        return REFUSAL_BAD_NONCE;
    text_copy(own->nonce, sizeof(own->nonce), nonce);
    return ACCEPTED;
}

/* One side's turn while its tick runs. */
typedef struct {
    const Pb__TurnRequest *turn; /* NULL for none */
    refusal nonce_verdicts[TURN_COMMANDS_MAX];
} opened_turn;

/* Nonces go first, since the dice are keyed before any command runs. */
static void open_turn(bout *b, int side, region *scratch, opened_turn *out)
{
    buffer *held = &b->sides[side].held;
    out->turn = held->size
                    ? message_unpack(&pb__turn_request__descriptor, held->data, held->size, scratch, NULL)
                    : NULL;
    buffer_clear(held);
    if (!out->turn)
        return;
    take_nonce(b, side, out->turn->nonce);
    for (size_t i = 0; i < out->turn->n_commands; i++)
        if (out->turn->commands[i]->action_case == PB__COMMAND__ACTION_SET_NONCE)
            out->nonce_verdicts[i] = take_nonce(b, side, out->turn->commands[i]->set_nonce->nonce);
}

/* `code` is NULL for a command that was accepted. */
static void write_result(bout *b, int side, uint32_t id, const char *code, const char *message)
{
    buffer *out = &b->sides[side].results;
    size_t mark = wire_open(out, UPDATE_RESULTS);
    wire_uint(out, COMMAND_RESULT_ID, id);
    wire_uint(out, COMMAND_RESULT_TICK, b->ticks + 1);
    wire_uint(out, COMMAND_RESULT_OK, !code);
    if (code)
        error_write(out, COMMAND_RESULT_ERROR, code, message);
    wire_close(out, mark);
}

static void run_turn(bout *b, int side, const opened_turn *opened, region *scratch)
{
    bout_side *own = &b->sides[side];
    buffer_clear(&own->results);
    own->results_tick = b->ticks + 1;
    bool steered = false, has_explained = false;
    for (size_t i = 0; i < opened->turn->n_commands; i++) {
        const Pb__Command *message = opened->turn->commands[i];
        if (message->action_case == PB__COMMAND__ACTION_CHAT && own->muted) {
            write_result(b, side, message->id, "muted", "You are muted.");
            continue;
        }
        command order;
        problem why = {0};
        /* Looking for the nearest known id is slow, so a turn gets one such hint. */
        refusal verdict =
            command_from_message(b->content, message, scratch, &order, has_explained ? NULL : &why);
        has_explained |= verdict != ACCEPTED;
        if (verdict == ACCEPTED)
            verdict = order.kind == COMMAND_SET_NONCE ? opened->nonce_verdicts[i]
                                                      : fight_command(b->fight, side, &order);
        steered |= verdict == ACCEPTED && command_has(order.kind, STEERS);
        write_result(b, side, message->id, verdict == ACCEPTED ? NULL : refusal_code(verdict),
                     why.text[0] ? why.text : refusal_message(verdict));
    }
    side_conduct *conduct = &b->match.sides[side].conduct;
    if (steered)
        conduct_note_decision(conduct, own->thinking_ms);
    else
        conduct->thinking_ms += own->thinking_ms;
}

/* Only the first bank to run out loses, however late this is called. Two that run out together draw. */
static void forfeit_late_or_barred(bout *b, uint64_t now_ms)
{
    uint64_t first_ms = first_deadline_ms(b);
    for (int side = 0; side < DUEL_SIDES; side++) {
        if (b->sides[side].barred) {
            fight_abandon(b->fight, side, DUEL_REASON_DISCONNECT);
        } else if (now_ms >= first_ms && deadline_ms(b, side) == first_ms) {
            b->match.sides[side].conduct.thinking_ms += stop_clock(b, &b->sides[side], now_ms);
            fight_abandon(b->fight, side, DUEL_REASON_TIMEOUT);
        }
    }
}

/* A bot's own dice come from the fight's key, as in the training environment. */
static void seed_fight_and_bots(bout *b)
{
    fight_take_nonces(b->fight, &b->match);
    uint64_t seeds[DUEL_SIDES]; /* side 1 takes seeds[0] */
    memcpy(seeds, b->fight->key, sizeof(seeds));
    for (int side = 0; side < DUEL_SIDES; side++) {
        duel_bot *bot = &b->sides[side].bot;
        if (bot->kind)
            duel_bot_begin(bot, bot->kind, le64toh(seeds[!side]));
    }
}

static uint32_t ask_bot(bout *b, int side, command orders[TACTICS_COMMANDS_MAX])
{
    duel_bot *bot = &b->sides[side].bot;
    if (!bot->kind)
        return 0;
    fight_view view;
    fight_view_of(b->fight, side, &view);
    return duel_bot_decide(bot, &view, b->content, orders);
}

/* In the training environment's order: bots decide before any command runs, and then the first side acts
 * first. */
static void give_commands(bout *b, region *scratch)
{
    opened_turn turns[DUEL_SIDES];
    for (int side = 0; side < DUEL_SIDES; side++)
        open_turn(b, side, scratch, &turns[side]);
    if (b->ticks == 0)
        seed_fight_and_bots(b);
    command orders[DUEL_SIDES][TACTICS_COMMANDS_MAX];
    uint32_t counts[DUEL_SIDES];
    for (int side = 0; side < DUEL_SIDES; side++)
        counts[side] = ask_bot(b, side, orders[side]);
    for (int side = 0; side < DUEL_SIDES; side++) {
        if (turns[side].turn)
            run_turn(b, side, &turns[side], scratch);
        for (uint32_t i = 0; i < counts[side]; i++)
            fight_command(b->fight, side, &orders[side][i]);
    }
}

void bout_run_tick(bout *b, uint64_t now_ms, region *scratch)
{
    /* After a stall, the ticks that were missed are not made up. */
    uint64_t next_ms = b->next_tick_ms + b->tick_ms;
    b->next_tick_ms = next_ms > now_ms ? next_ms : now_ms + b->tick_ms;
    give_commands(b, scratch);
    forfeit_late_or_barred(b, now_ms);
    for (int side = 0; side < DUEL_SIDES; side++)
        conduct_end_tick(&b->match.sides[side].conduct, b->sides[side].bot.kind ? &(duel_plan){0} : NULL);
    fight_advance(b->fight, &b->match, HOSTING);
    b->ticks = b->fight->ticks;
    bout_note_events(b);
    for (int side = 0; side < DUEL_SIDES; side++)
        if (b->sides[side].next_turn == b->ticks)
            b->sides[side].asked_ms = now_ms;
}

void bout_cancel(bout *b)
{
    match_enter_phase(&b->match, &b->content->rules.duels, DUEL_PHASE_CLOSED);
}
