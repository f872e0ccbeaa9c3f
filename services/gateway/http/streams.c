/* The featured duel of each world, as a snapshot and as server-sent events. Every gateway always spectates
 * and keeps the same recent ticks, so a viewer can resume on any of them. */
#include "services/gateway/http/private.h"

#include "services/gateway/http/featured.h"
#include "tickstone/v1/http.pb-c.h"

#include <utlist.h>

enum {
    KEPT_TICKS = 512,
    DELAY_MAX_TICKS = 300,
    TEND_EVERY_MS = 1000,
    /* Keeps proxies from closing a stream that has nothing to say. */
    KEEP_ALIVE_MS = 15000,
    /* A viewer who is catching up is given no more than this at a time. */
    CATCH_UP_BYTES = 64 << 10,
};

typedef struct {
    uint32_t epoch, tick;
    buffer event; /* as it is sent */
    size_t json_start, json_size;
} kept_tick;

typedef struct channel channel;

typedef struct viewer {
    exchange *exchange;
    channel *channel;
    uint32_t delay_ticks;
    uint64_t next; /* the number of the kept tick that it needs */
    uint64_t written_ms;
    struct viewer *earlier, *later;
} viewer;

struct channel {
    streams *all;
    world *world;
    session session;
    featured view;
    kept_tick ticks[KEPT_TICKS]; /* a ring */
    uint64_t count;              /* of all that there have been */
    viewer *viewers;
    channel *next;
};

struct streams {
    upstream *upstream;
    channel *channels;
    size_t viewer_count;
    timer *tend_timer;
    buffer joined;
    region scratch;
    metric *slow_viewers;
};

static kept_tick *kept_tick_at(channel *c, uint64_t number)
{
    return &c->ticks[number % KEPT_TICKS];
}

static uint64_t oldest_kept(const channel *c)
{
    return c->count > KEPT_TICKS ? c->count - KEPT_TICKS : 0;
}

static void end_viewer(viewer *v, bool discard)
{
    exchange *e = v->exchange;
    http_stream_end(e->request, discard);
    exchange_free(e);
}

static void write_to(viewer *v, const void *bytes, size_t size)
{
    http_stream_write(v->exchange->request, bytes, size);
    v->written_ms = clock_monotonic_ms();
}

/* What a viewer has not taken stays in the ring. One who falls out of the ring is closed. */
static void feed(viewer *v)
{
    channel *c = v->channel;
    if (v->next < oldest_kept(c)) {
        metric_add(c->all->slow_viewers, 1);
        end_viewer(v, true);
        return;
    }
    while (v->next + v->delay_ticks < c->count &&
           http_stream_backlog(v->exchange->request) < CATCH_UP_BYTES) {
        const kept_tick *m = kept_tick_at(c, v->next++);
        write_to(v, m->event.data, m->event.size);
    }
}

static void record(channel *c, const Pb__Update *update)
{
    kept_tick *m = kept_tick_at(c, c->count++);
    m->epoch = update->epoch;
    m->tick = update->tick;
    buffer_clear(&m->event);
    buffer_printf(&m->event, "id: %u-%u\ndata: ", m->epoch, m->tick);
    m->json_start = m->event.size;
    featured_advance(&c->view, update, &m->event);
    m->json_size = m->event.size - m->json_start;
    buffer_append_text(&m->event, "\n\n");
}

static void deliver(void *context, assembler *frame, const Bus__Delivery *delivery)
{
    channel *c = context;
    streams *all = c->all;
    buffer_clear(&all->joined);
    region_reset(&all->scratch);
    assembler_write_bytes(frame, delivery, &all->joined);
    const Pb__Update *update =
        message_unpack(&pb__update__descriptor, all->joined.data, all->joined.size, &all->scratch, NULL);
    if (!update || delivery->closed)
        return;
    record(c, update);
    for (viewer *v = c->viewers, *later; v; v = later) {
        later = v->later;
        feed(v);
    }
}

static void spectate(channel *c)
{
    c->session = (session){.deliver = deliver, .context = c};
    session_open(c->all->upstream->sessions, &c->session, c->world);
}

static void tend(void *context)
{
    static const char COMMENT[] = ":\n\n";
    streams *all = context;
    for (channel *c = all->channels; c; c = c->next) {
        if (!c->session.world)
            spectate(c);
        for (viewer *v = c->viewers; v; v = v->later)
            if (clock_monotonic_ms() - v->written_ms > KEEP_ALIVE_MS)
                write_to(v, COMMENT, strlen(COMMENT));
    }
}

static void follow(void *context, world *w)
{
    streams *all = context;
    channel *c = memory_new(1, sizeof(*c));
    c->all = all;
    c->world = w;
    LL_PREPEND(all->channels, c);
    spectate(c);
}

streams *streams_new(runtime *r, upstream *u)
{
    streams *all = memory_new(1, sizeof(*all));
    all->upstream = u;
    u->world_added = follow;
    u->world_added_context = all;
    all->slow_viewers = metrics_counter(r->metrics, "tickstone_gateway_slow_viewers_total", NULL,
                                        "Event streams closed because their viewers stopped reading");
    all->tend_timer = timer_new(r->loop, tend, all);
    timer_start(all->tend_timer, TEND_EVERY_MS, TEND_EVERY_MS);
    return all;
}

void streams_free(streams *all)
{
    while (all->channels) {
        channel *c = all->channels;
        all->channels = c->next;
        session_end(all->upstream->sessions, &c->session, false);
        featured_free(&c->view);
        for (size_t i = 0; i < KEPT_TICKS; i++)
            buffer_free(&c->ticks[i].event);
        free(c);
    }
    timer_free(all->tend_timer);
    buffer_free(&all->joined);
    region_free(&all->scratch);
    free(all);
}

void streams_close_all(streams *all)
{
    for (channel *c = all->channels; c; c = c->next) {
        for (viewer *v = c->viewers, *later; v; v = later) {
            later = v->later;
            end_viewer(v, false);
        }
    }
}

size_t streams_viewer_count(const streams *all)
{
    return all->viewer_count;
}

/* NULL after answering with an error. */
static channel *choose_channel(exchange *e, uint32_t *delay_ticks)
{
    const Pb__StreamRequest *request = e->input;
    client_error error;
    world *w = worlds_choose(e->upstream->worlds, request->world, &error);
    if (w && request->delay_ticks > DELAY_MAX_TICKS)
        error_set(&error, "bad_request", "delayTicks may be at most %d", DELAY_MAX_TICKS);
    if (!w || request->delay_ticks > DELAY_MAX_TICKS) {
        exchange_fail_with(e, &error);
        return NULL;
    }
    *delay_ticks = GREATER(request->delay_ticks, (uint32_t)e->runtime->options->stream_delay_ticks);
    channel *c = e->api->streams->channels;
    while (c->world != w)
        c = c->next;
    return c;
}

void streams_handle_state(exchange *e)
{
    uint32_t delay_ticks;
    channel *c = choose_channel(e, &delay_ticks);
    if (!c)
        return;
    if (c->count <= delay_ticks) {
        /* Nothing is old enough to show yet, which to a viewer is the same as no duel. */
        Pb__StreamState nothing = PB__STREAM_STATE__INIT;
        nothing.world = c->world->id;
        exchange_answer_message(e, 200, &nothing.base);
        return;
    }
    const kept_tick *m = kept_tick_at(c, c->count - 1 - delay_ticks);
    http_add_header(e->request, "Cache-Control", "no-store");
    exchange_answer(e, 200, MEDIA_JSON, m->event.data + m->json_start, m->json_size);
}

static bool read_event_id(const char *text, uint64_t *position)
{
    char epoch_text[16] = {0};
    size_t length = text ? strcspn(text, "-") : 0;
    int64_t epoch, tick;
    if (length == 0 || length >= sizeof(epoch_text) || text[length] != '-')
        return false;
    memcpy(epoch_text, text, length);
    if (!text_to_integer(epoch_text, 0, UINT32_MAX, &epoch) ||
        !text_to_integer(text + length + 1, 0, UINT32_MAX, &tick))
        return false;
    *position = (uint64_t)epoch << 32 | (uint64_t)tick;
    return true;
}

/* The tick after the viewer's last. A new viewer, or one who is too far behind, starts at the present. */
static uint64_t first_kept_tick(channel *c, uint32_t delay_ticks, const char *last_event_id)
{
    uint64_t last;
    if (read_event_id(last_event_id, &last)) {
        for (uint64_t number = c->count; number > oldest_kept(c); number--) {
            const kept_tick *m = kept_tick_at(c, number - 1);
            if (((uint64_t)m->epoch << 32 | m->tick) <= last)
                return number;
        }
        if (c->count < KEPT_TICKS)
            return 0;
    }
    return c->count > delay_ticks ? c->count - 1 - delay_ticks : 0;
}

static void viewer_left(exchange *e)
{
    viewer *v = e->state;
    DL_DELETE2(v->channel->viewers, v, earlier, later);
    v->channel->all->viewer_count--;
}

void streams_handle_events(exchange *e)
{
    static const char OPENING[] = "retry: 1000\n\n";
    if (e->runtime->closing) {
        exchange_fail(e, "reconnect", "this gateway is stopping; connect again");
        return;
    }
    uint32_t delay_ticks;
    channel *c = choose_channel(e, &delay_ticks);
    if (!c)
        return;
    client_error error;
    if (!limits_add_spectator(e->api->limits, e->address, &error)) {
        exchange_fail_with(e, &error);
        return;
    }
    viewer *v = region_new(&e->memory, 1, sizeof(*v));
    *v = (viewer){.exchange = e, .channel = c, .delay_ticks = delay_ticks};
    v->next = first_kept_tick(c, delay_ticks, http_header(e->request, "last-event-id"));
    DL_APPEND2(c->viewers, v, earlier, later);
    c->all->viewer_count++;
    e->holds_spectator = true;
    e->state = v;
    e->cleanup = viewer_left;
    http_add_header(e->request, "Cache-Control", "no-store");
    http_stream_begin(e->request, "text/event-stream");
    write_to(v, OPENING, strlen(OPENING));
    feed(v);
}
