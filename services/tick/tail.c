#include "base/text.h"
#include "protocol/events.h"
#include "services/tick/state.h"
#include "tickstone/v1/admin.pb-c.h"

#include <stdio.h>

enum {
    TAIL_IDLE_MS = 15000, /* recording stops this long after the last request */
    TAIL_KEPT_BYTES_MAX = 16 << 20,
    TAIL_EVENTS_MAX = 5000, /* in one answer */
};

/* In the journal each event's bytes follow one of these, by which requests filter. */
typedef struct {
    uint32_t size;
    event_kind kind;
    entity_id subject, other;
    uint32_t duel;
} label;

typedef struct {
    uint32_t kinds; /* 1 << event_kind */
    entity_id player;
    uint32_t duel;
} filter;

typedef VECTOR(entity_id) id_list;

static uint32_t duel_of(const core *c, const event *e)
{
    if (e->kind == EVENT_DUEL)
        return e->duel.id;
    const player *p = game_player(c->game, e->subject);
    return p && p->duel.duel ? p->duel.duel->id : 0;
}

void tail_record(core *c)
{
    if (c->tail && c->now.monotonic_ms - c->tail_asked_ms >= TAIL_IDLE_MS) {
        journal_free(c->tail);
        c->tail = NULL;
    }
    if (!c->tail || !c->output)
        return;
    buffer *out = &c->tail->bytes;
    vector_each (e, &c->output->events) {
        label head = {0, e->kind, e->subject, e->other, duel_of(c, e)};
        size_t start = out->size;
        buffer_append(out, &head, sizeof head);
        event_write(out, 3, core_symbols(c), c->output->tick, e);
        head.size = (uint32_t)(out->size - start - sizeof head);
        memcpy(out->data + start, &head, sizeof head);
    }
    journal_seal(c->tail, TAIL_KEPT_BYTES_MAX);
}

static bool read_kinds(const char *list, uint32_t *kinds, problem *why)
{
    *kinds = *list ? 0 : UINT32_MAX;
    while (*list) {
        size_t length = strcspn(list, ",");
        char name[SYMBOL_NAME_MAX];
        snprintf(name, sizeof name, "%.*s", (int)LESSER(length, sizeof name), list);
        text_suggestion nearest = {.wanted = name};
        event_kind kind = 0;
        for (; kind < EVENT_KIND_COUNT && !term_same(event_name(kind), name); kind++)
            text_suggest(&nearest, event_name(kind));
        if (kind == EVENT_KIND_COUNT) {
            char clean[sizeof name];
            text_copy(clean, sizeof clean, name);
            return nearest.best ? problem_set(why, "There is no kind of event \"%s\". Did you mean \"%s\"?",
                                              clean, nearest.best)
                                : problem_set(why, "There is no kind of event \"%s\".", clean);
        }
        *kinds |= 1U << kind;
        list += length + (list[length] == ',');
    }
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    entity_id first = *(const entity_id *)a;
    entity_id second = *(const entity_id *)b;
    return (first > second) - (first < second);
}

static void write_names(const core *c, id_list *ids, buffer *out)
{
    if (ids->count)
        qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
    for (uint32_t i = 0; i < ids->count; i++) {
        const entity *e =
            i && ids->items[i] == ids->items[i - 1] ? NULL : game_entity(c->game, ids->items[i]);
        if (!e)
            continue;
        size_t mark = wire_open(out, 5);
        wire_uint(out, 1, e->id);
        wire_text(out, 2, game_entity_name(c->game, e));
        wire_close(out, mark);
    }
}

/* False if some are left out. */
static bool write_events(const core *c, uint32_t after, const filter *wanted, buffer *out)
{
    const uint8_t *at;
    size_t size;
    bool whole = journal_since(c->tail, after, &at, &size) || after == 0;
    id_list ids = {0};
    for (const uint8_t *end = at + size; at < end;) {
        label head;
        memcpy(&head, at, sizeof head);
        const uint8_t *bytes = at + sizeof head;
        at = bytes + head.size;
        if (!(wanted->kinds >> head.kind & 1) || (wanted->duel && head.duel != wanted->duel) ||
            (wanted->player && head.subject != wanted->player && head.other != wanted->player))
            continue;
        if (ids.count / 2 == TAIL_EVENTS_MAX) {
            whole = false;
            break;
        }
        buffer_append(out, bytes, head.size);
        *vector_push(&ids) = head.subject;
        *vector_push(&ids) = head.other;
    }
    write_names(c, &ids, out);
    vector_free(&ids);
    return whole;
}

void tail_answer(core *c, bus_origin origin, const void *message)
{
    const Pb__TailRequest *request = message;
    filter wanted = {.duel = request->duel};
    problem why;
    if (!c->game) {
        core_deny(c, origin, core_standstill(c));
        return;
    }
    if (!read_kinds(request->kinds, &wanted.kinds, &why)) {
        core_deny(c, origin, (denial){"bad_request", why.text});
        return;
    }
    const presence *p = presence_named(c, request->player);
    if (p)
        wanted.player = p->player->body.id;
    else if (*request->player)
        wanted.kinds = 0; /* it may enter later */
    if (!c->tail)
        c->tail = journal_new(game_tick(c->game));
    c->tail_asked_ms = c->now.monotonic_ms;

    buffer *out = &c->reply;
    buffer_clear(out);
    wire_uint(out, 1, c->epoch);
    wire_uint(out, 2, game_tick(c->game));
    wire_uint(out, 4, !write_events(c, request->after, &wanted, out));
    view_write_arena_duels(c, 6, out);
    c->ports.reply(c->ports.context, origin, &pb__tail_response__descriptor, out->data, out->size);
}
