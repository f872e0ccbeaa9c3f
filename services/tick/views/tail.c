/* The operator's tail of every event, in the world and in its fights. */
#include "base/text.h"
#include "protocol/events.h"
#include "services/tick/views/private.h"
#include "tickstone/v1/admin.fields.h"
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
    uint64_t kinds; /* 1 << event_kind */
    entity_id player;
    uint32_t duel;
} filter;

static uint32_t duel_of(const view_state *views, const event *e)
{
    if (e->kind == EVENT_DUEL)
        return e->duel.id;
    const player *p = game_player(views->ctx->game, e->subject);
    return p && p->duel.duel ? p->duel.duel->match.id : 0;
}

static void record_events(view_state *views, const game_output *from)
{
    buffer *out = &views->tail->bytes;
    vector_each (e, &from->events) {
        label head = {0, e->kind, e->subject, e->other, duel_of(views, e)};
        size_t start = out->size;
        buffer_append(out, &head, sizeof head);
        event_write(out, TAIL_RESPONSE_EVENTS, context_symbols(views->ctx), views->ctx->output->tick, e);
        head.size = (uint32_t)(out->size - start - sizeof head);
        memcpy(out->data + start, &head, sizeof head);
    }
}

void tail_record(view_state *views)
{
    if (views->tail && views->ctx->now.monotonic_ms - views->tail_asked_ms >= TAIL_IDLE_MS) {
        journal_free(views->tail);
        views->tail = NULL;
    }
    if (!views->tail || !views->ctx->output)
        return;
    record_events(views, views->ctx->output);
    const duel_span with_fights[] = {duels_running(views->ctx->game), duels_waiting(views->ctx->game)};
    for (size_t i = 0; i < COUNT_OF(with_fights); i++)
        vector_each (d, &with_fights[i])
            record_events(views, (*d)->fight->output);
    journal_seal(views->tail, TAIL_KEPT_BYTES_MAX);
}

static bool read_kinds(const char *list, uint64_t *kinds, problem *why)
{
    *kinds = *list ? 0 : UINT64_MAX;
    while (*list) {
        size_t length = strcspn(list, ",");
        char name[SYMBOL_NAME_MAX];
        snprintf(name, sizeof name, "%.*s", (int)LESSER(length, sizeof name), list);
        text_suggestion nearest = {.wanted = name};
        event_kind kind = EVENT_ATTACK;
        for (; event_name(kind) && !term_same(event_name(kind), name); kind++)
            text_suggest(&nearest, event_name(kind));
        if (!event_name(kind)) {
            char clean[sizeof name];
            text_copy(clean, sizeof clean, name);
            return nearest.best ? problem_set(why, "There is no kind of event \"%s\". Did you mean \"%s\"?",
                                              clean, nearest.best)
                                : problem_set(why, "There is no kind of event \"%s\".", clean);
        }
        *kinds |= UINT64_C(1) << kind;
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

static void write_names(const view_state *views, id_list *ids, buffer *out)
{
    if (ids->count)
        qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
    for (uint32_t i = 0; i < ids->count; i++) {
        const player *p = game_player(views->ctx->game, ids->items[i]);
        const entity *e = p ? &p->body : game_entity(views->ctx->game, ids->items[i]);
        if (!e || (i > 0 && ids->items[i] == ids->items[i - 1]))
            continue;
        size_t mark = wire_open(out, TAIL_RESPONSE_NAMES);
        wire_uint(out, ENTITY_NAME_ID, e->id);
        wire_text(out, ENTITY_NAME_NAME, game_entity_name(views->ctx->game, e));
        wire_close(out, mark);
    }
}

/* False if some are left out. */
static bool write_events(const view_state *views, uint32_t after, const filter *wanted, buffer *out)
{
    const uint8_t *at;
    size_t size;
    bool whole = journal_since(views->tail, after, &at, &size) || after == 0;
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
    write_names(views, &ids, out);
    vector_free(&ids);
    return whole;
}

void tail_answer(view_state *views, bus_origin origin, const void *message)
{
    const Pb__TailRequest *request = message;
    filter wanted = {.duel = request->duel};
    problem why;
    if (!views->ctx->game) {
        context_fail(views->ctx, origin, context_unavailable_error(views->ctx));
        return;
    }
    if (!read_kinds(request->kinds, &wanted.kinds, &why)) {
        context_fail(views->ctx, origin, (client_error){"bad_request", why.text});
        return;
    }
    const presence *p = presence_named(views->sessions, request->player);
    if (p)
        wanted.player = p->player->body.id;
    else if (*request->player)
        wanted.kinds = 0; /* it may enter later */
    if (!views->tail)
        views->tail = journal_new(game_tick(views->ctx->game));
    views->tail_asked_ms = views->ctx->now.monotonic_ms;

    buffer *out = &views->ctx->reply;
    buffer_clear(out);
    wire_uint(out, TAIL_RESPONSE_EPOCH, views->ctx->epoch);
    wire_uint(out, TAIL_RESPONSE_TICK, game_tick(views->ctx->game));
    wire_uint(out, TAIL_RESPONSE_GAP, !write_events(views, request->after, &wanted, out));
    view_write_listed_duels(main_writer(views), TAIL_RESPONSE_DUELS, out);
    views->ctx->ports.reply(views->ctx->ports.context, origin, &pb__tail_response__descriptor, out->data,
                            out->size);
}
