/* A player's view of the world, and the parts of an update that every view has. */
#include "protocol/event_run.h"
#include "services/tick/views/private.h"

static rect surroundings_of(const view_state *views, const player *p)
{
    return rect_grown(rect_of_tile(p->body.at), (int32_t)views->ctx->options.view_tiles);
}

rect view_of_player(const view_state *views, const player *p)
{
    return player_is_away(p) ? NO_ZONES : zones_covering(surroundings_of(views, p));
}

rect view_of_ground(const view_state *views, const player *p)
{
    if (!player_is_away(p))
        return view_of_player(views, p);
    return zones_covering(
        rect_union(surroundings_of(views, p->duel.fighter), view_of_arena(p->duel.duel->fight)));
}

bool view_shows(const view_writer *w, const viewpoint *v, const entity *e)
{
    if (v->form & FORM_CROWD && e->kind == KIND_PLAYER)
        return crowd_has(w->crowd, e->id);
    return zones_shows(w->views->zones, v->now, e);
}

static bool is_for(const viewpoint *v, const inbox_item *item)
{
    return !item->only_for || v->form & item->only_for;
}

static void add_extra(view_writer *w, const viewpoint *v, const entity *e)
{
    if (!e || view_shows(w, v, e))
        return;
    vector_each (known, &w->extras)
        if (*known == e)
            return;
    *vector_push(&w->extras) = e;
}

void view_gather_extras(view_writer *w, const player *p, const viewpoint *v)
{
    if (player_is_away(p)) {
        view_gather_fighters(w, p->duel.duel->fight);
        return;
    }
    vector_clear(&w->extras);
    const entity_id concerns[] = {duel_opponent(p), p->window.target};
    add_extra(w, v, &p->body);
    add_extra(w, v, entity_target(&p->body));
    for (size_t i = 0; i < COUNT_OF(concerns); i++)
        if (concerns[i])
            add_extra(w, v, game_entity(w->views->ctx->game, concerns[i]));
    inbox_each (item, &w->views->inboxes, p->body.id)
        if (is_for(v, item))
            add_extra(w, v, item->entity);
}

void view_refresh_self(view_writer *w, presence *p)
{
    if (p->self_round == w->views->ctx->round)
        return;
    p->self_round = w->views->ctx->round;
    p->self.finds_splices = w->views->looks.with_changes;
    p->changed_self = self_refresh(&p->self, p->player, p->changed_parts, &w->scratch);
    p->changed_parts = 0;
}

void view_write_header(const view_state *views, buffer *out)
{
    wire_uint(out, UPDATE_WORLD, views->ctx->options.world);
    wire_uint(out, UPDATE_EPOCH, views->ctx->epoch);
    wire_uint(out, UPDATE_TICK, context_tick(views->ctx));
    wire_uint(out, UPDATE_DURABLE_TICK, views->commit->pending.durable_tick);
    wire_uint(out, UPDATE_PAUSED, views->ctx->state == CORE_PAUSED);
    wire_uint(out, UPDATE_CONTENT_VERSION, views->ctx->content_version);
    wire_uint(out, UPDATE_TICK_MS, views->ctx->options.tick_ms);
    wire_double(out, UPDATE_STARTED_AT_MS, (double)views->ctx->round_unix_ms);
}

void view_write_snapshot_mark(const view_state *views, buffer *out)
{
    wire_uint(out, UPDATE_SNAPSHOT, true);
    wire_uint(out, UPDATE_ROLLED_BACK_TO, views->ctx->opened_tick);
}

static bool is_in_chunks(const view_writer *w, const viewpoint *v, const inbox_item *item)
{
    if (!form_tells(v->form, item->event))
        return false;
    if (v->form & FORM_CROWD && item->by_player)
        return crowd_has(w->crowd, item->event->subject);
    return item->in_chunk && rect_contains(v->now, item->zone);
}

/* While it is away, its id stands for its fighter. */
static const entity *find_own_body(const void *context, entity_id id)
{
    const player *p = context;
    return id == p->body.id && !player_is_away(p) ? &p->body : NULL;
}

void view_write_own_events(const view_writer *w, const player *p, const viewpoint *v, buffer *out)
{
    const tick_context *ctx = w->views->ctx;
    if (player_is_away(p))
        view_write_fight_events(w->views, p->duel.duel->fight, p->body.id, v->form, out);
    if (!ctx->output || !inbox_first(&w->views->inboxes, p->body.id))
        return;
    event_run run = {out,           context_symbols(ctx), ctx->output->tick, v->form & FORM_DELTAS,
                     find_own_body, .context = p};
    inbox_each (item, &w->views->inboxes, p->body.id)
        if (item->event && is_for(v, item) && !is_in_chunks(w, v, item))
            event_run_write(&run, item->event);
}

void view_write_zones(const view_state *views, rect view, rect known, uint32_t known_version, buffer *out)
{
    const grid *ground = game_grid(views->ctx->game);
    bool unchanged = grid_version(ground) == known_version;
    rect_each (at, view) {
        if (rect_contains(known, at) && (unchanged || grid_zone_version(ground, at) <= known_version))
            continue;
        uint8_t flags[ZONE_BYTES];
        grid_zone_bytes(ground, at, flags);
        size_t mark = wire_open(out, UPDATE_ZONES);
        wire_sint(out, ZONE_X, at.x * ZONE_SIZE);
        wire_sint(out, ZONE_Z, at.z * ZONE_SIZE);
        wire_bytes(out, ZONE_FLAGS, flags, sizeof flags);
        wire_close(out, mark);
    }
}
