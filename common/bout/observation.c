/* What a side or a spectator sees of a match, as the protocol's Update. */
#include "bout/bout.h"

#include "protocol/duel_message.h"
#include "protocol/entities.h"
#include "protocol/events.h"
#include "protocol/self.h"
#include "protocol/wire.h"
#include "service/message.h"
#include "tickstone/v1/match.fields.h"
#include "tickstone/v1/update.fields.h"

enum {
    /* The log keeps between this many bytes and twice as many. A whole fight usually has far fewer. */
    KEPT_EVENT_BYTES = 64 << 10
};

static entity_id id_of(const bout *b, int viewer)
{
    return viewer == SPECTATOR ? ENTITY_NONE : b->match.sides[viewer].id;
}

static void forget_old_events(bout *b)
{
    logged_event *entries = b->event_log.items;
    uint32_t count = 0;
    while (b->events.size - entries[count].end > KEPT_EVENT_BYTES)
        count++;
    b->forgotten_tick = entries[count].tick;
    uint32_t size = entries[count++].end;
    buffer_consume(&b->events, size);
    b->event_log.count -= count;
    memmove(entries, entries + count, b->event_log.count * sizeof(*entries));
    vector_each (entry, &b->event_log)
        entry->end -= size;
}

void bout_note_events(bout *b)
{
    if (b->events.size > (size_t)2 * KEPT_EVENT_BYTES)
        forget_old_events(b);
    vector_each (e, &b->fight->output->events) {
        event_write(&b->events, UPDATE_EVENTS, b->content->symbols, b->ticks, e);
        uint8_t viewers = 0;
        for (int viewer = 0; viewer <= SPECTATOR; viewer++)
            viewers |= (uint8_t)(event_is_for(e, id_of(b, viewer)) << viewer);
        *vector_push(&b->event_log) = (logged_event){b->ticks, (uint32_t)b->events.size, viewers};
    }
}

static void write_events(const bout *b, int viewer, uint32_t after, buffer *out)
{
    wire_uint(out, UPDATE_GAP, after < b->forgotten_tick);
    const logged_event *entries = b->event_log.items;
    uint32_t first = b->event_log.count;
    while (first > 0 && entries[first - 1].tick > after)
        first--;
    for (uint32_t i = first; i < b->event_log.count; i++) {
        uint32_t begin = i > 0 ? entries[i - 1].end : 0;
        if (entries[i].viewers & 1 << viewer)
            buffer_append(out, b->events.data + begin, entries[i].end - begin);
    }
}

static void write_duel(const Pb__Duel *shown, buffer *out)
{
    size_t mark = wire_open_long(out, UPDATE_DUEL);
    message_pack(&shown->base, out);
    wire_close_long(out, mark);
}

static void write_fighters(const bout *b, int viewer, buffer *out)
{
    if (viewer != SPECTATOR)
        self_write_fighter(out, UPDATE_SELF, b->fight, viewer);
    for (int side = 0; side < DUEL_SIDES; side++)
        entity_write(out, UPDATE_ENTITIES, b->fight->game, &b->fight->fighters[side]->body);
}

static void write_match_state(const bout *b, int viewer, buffer *out)
{
    size_t mark = wire_open(out, UPDATE_MATCH);
    wire_uint(out, MATCH_STATE_ID, b->match.id);
    wire_uint(out, MATCH_STATE_TURN, b->ticks);
    wire_uint(out, MATCH_STATE_OVER, b->closed);
    wire_uint(out, MATCH_STATE_TURN_MS, b->turn_ms);
    wire_uint(out, MATCH_STATE_INVITED, !b->fight && !b->closed);
    if (viewer != SPECTATOR) {
        wire_uint(out, MATCH_STATE_BANK_MS, b->sides[viewer].bank_ms);
        wire_uint(out, MATCH_STATE_ASKED, bout_asks(b, viewer));
    }
    wire_close(out, mark);
}

void bout_observe(const bout *b, int viewer, uint32_t after, region *scratch, buffer *out)
{
    wire_uint(out, UPDATE_TICK, b->ticks);
    wire_uint(out, UPDATE_SNAPSHOT, true);
    wire_uint(out, UPDATE_CONTENT_VERSION, b->match.content_version);
    wire_uint(out, UPDATE_TICK_MS, b->tick_ms);
    write_match_state(b, viewer, out);
    if (b->closed) {
        buffer_append(out, b->last[viewer].data, b->last[viewer].size);
    } else if (b->fight) {
        write_fighters(b, viewer, out);
        write_duel(duel_fight_message(&b->match, b->fight, id_of(b, viewer), scratch), out);
    } else {
        write_duel(bout_outline(b, scratch), out);
    }
    write_events(b, viewer, after, out);
    if (viewer != SPECTATOR && b->sides[viewer].results_tick > after)
        buffer_append(out, b->sides[viewer].results.data, b->sides[viewer].results.size);
}

fight *bout_close(bout *b, const Pb__Duel *record, region *scratch)
{
    Pb__Duel *shown = message_copy(&record->base, scratch);
    for (int viewer = 0; viewer <= SPECTATOR; viewer++) {
        if (b->fight)
            write_fighters(b, viewer, &b->last[viewer]);
        shown->opponent = viewer == SPECTATOR ? ENTITY_NONE : b->match.sides[!viewer].id;
        write_duel(shown, &b->last[viewer]);
    }
    b->match.phase = DUEL_PHASE_CLOSED;
    b->closed = true;
    fight *fought = b->fight;
    b->fight = NULL;
    return fought;
}
