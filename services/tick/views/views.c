/* A player's view of the world, and the parts of an update that every view has. */
#include "protocol/entities.h"
#include "protocol/events.h"
#include "protocol/trade_message.h"
#include "services/tick/views/private.h"

void views_open(view_state *views, session_state *sessions)
{
    const core_options *options = &sessions->ctx->options;
    *views = (view_state){.ctx = sessions->ctx,
                          .commit = sessions->commit,
                          .sessions = sessions,
                          .zones = zones_new(options->zone_crowd, options->view_tiles)};
}

void views_close(view_state *views)
{
    zones_free(views->zones);
    inboxes_free(&views->inboxes);
    journal_free(views->tail);
    vector_free(&views->chunks);
    vector_free(&views->extras);
    buffer *buffers[] = {&views->header, &views->listed_duels, &views->frame, &views->watched_duel};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}

/* Other public events happen within sight of those whom they concern, who have them from the zone's chunk. */
static bool may_be_out_of_sight(event_kind kind)
{
    return kind == EVENT_DUEL || kind == EVENT_TELEPORTED || kind == EVENT_KILL ||
           kind == EVENT_ENTITY_DEATH || kind == EVENT_PLAYER_SET_DEAD || kind == EVENT_ENTITY_DAMAGED ||
           kind == EVENT_LEVEL_UP;
}

static void post_events(view_state *views)
{
    const event *events = views->ctx->output->events.items;
    for (uint32_t i = 0; i < views->ctx->output->events.count; i++) {
        if (i + PREFETCH_STRIDE < views->ctx->output->events.count) {
            inbox_prefetch(&views->inboxes, events[i + PREFETCH_STRIDE].subject);
            inbox_prefetch(&views->inboxes, events[i + PREFETCH_STRIDE].other);
        }
        const event *e = &events[i];
        inbox_item item = {.event = e, .zone = zone_of(e->at), .in_chunk = zones_is_public(views->zones, i)};
        if (e->recipient) {
            inbox_post(&views->inboxes, e->recipient, item);
        } else if (may_be_out_of_sight(e->kind) || !item.in_chunk) {
            inbox_post(&views->inboxes, e->subject, item);
            if (e->other != e->subject)
                inbox_post(&views->inboxes, e->other, item);
        }
    }
}

static void post_attacker(void *context, const entity *e)
{
    inbox_post(&((view_state *)context)->inboxes, e->target, (inbox_item){.entity = e});
}

static void post_belonging(void *context, const entity *e)
{
    view_state *views = context;
    uint32_t owner = as_grave(e) ? as_grave(e)->record.account : 0;
    const ground_item *item = as_ground_item(e);
    if (item && ground_public_tick(views->ctx->game, &item->record))
        owner = item->record.owner.account;
    presence *p = owner ? presence_find(views->sessions, owner) : NULL;
    if (p && p->player && tile_distance(e->at, p->player->body.at) <= (int32_t)views->ctx->options.view_tiles)
        inbox_post(&views->inboxes, p->player->body.id, (inbox_item){.entity = e});
}

static presence *owner_of_private_parts(const entity_change *change)
{
    return change->parts & ~(PART_LOOK | PART_STATS) ? presence_of(change->entity) : NULL;
}

static void note_private_changes(view_state *views)
{
    const entity_change *changes = views->ctx->output->changes.items;
    for (uint32_t i = 0; i < views->ctx->output->changes.count; i++) {
        if (i + 2 * PREFETCH_STRIDE < views->ctx->output->changes.count)
            __builtin_prefetch(owner_of_private_parts(&changes[i + 2 * PREFETCH_STRIDE]));
        presence *p = owner_of_private_parts(&changes[i]);
        if (p)
            p->changed_parts |= changes[i].parts;
    }
}

void views_advance(view_state *views)
{
    inboxes_clear(&views->inboxes);
    if (!views->ctx->game)
        return;
    vector_each (p, &views->sessions->entered)
        inbox_open(&views->inboxes, (*p)->player->body.id);
    zones_advance(views->zones, views->ctx->game, views->ctx->output);
    zones_each_hidden(views->zones, post_attacker, views);
    zones_each_hidden(views->zones, post_belonging, views);
    if (!views->ctx->output)
        return;
    note_private_changes(views);
    post_events(views);
}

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

static void add_extra(view_state *views, rect view, const entity *e)
{
    if (!e || zones_shows(views->zones, view, e))
        return;
    vector_each (known, &views->extras)
        if (*known == e)
            return;
    *vector_push(&views->extras) = e;
}

void view_gather_extras(view_state *views, const presence *p, rect view)
{
    if (player_is_away(p->player)) {
        view_gather_fighters(views, p->player->duel.duel->fight);
        return;
    }
    vector_clear(&views->extras);
    const entity_id concerns[] = {duel_opponent(p->player), p->player->window.target};
    add_extra(views, view, &p->player->body);
    add_extra(views, view, entity_target(&p->player->body));
    for (size_t i = 0; i < COUNT_OF(concerns); i++)
        if (concerns[i])
            add_extra(views, view, game_entity(views->ctx->game, concerns[i]));
    for (const inbox_item *l = inbox_first(&views->inboxes, p->player->body.id); l;
         l = inbox_item_at(&views->inboxes, l->next))
        add_extra(views, view, l->entity);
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

void view_write_self(view_state *views, presence *p, bool only_changes, buffer *out)
{
    if (p->self_round != views->ctx->round) {
        p->self_round = views->ctx->round;
        p->changed_self = self_refresh(&p->self, p->player, p->changed_parts, &views->ctx->scratch);
        p->changed_parts = 0;
    }
    self_write(out, UPDATE_SELF, p->player, &p->self, only_changes ? p->changed_self : SELF_ALL_PARTS);
    trade_write(out, UPDATE_TRADE, p->player);
}

void view_write_extras(const view_state *views, buffer *out)
{
    vector_each (e, &views->extras)
        entity_write(out, UPDATE_ENTITIES, views->ctx->game, *e);
}

void view_write_own_events(view_state *views, const presence *p, rect view, buffer *out)
{
    if (player_is_away(p->player))
        view_write_fight_events(views, p->player->duel.duel->fight, p->player->body.id, out);
    for (const inbox_item *l = inbox_first(&views->inboxes, p->player->body.id); l;
         l = inbox_item_at(&views->inboxes, l->next))
        if (l->event && !(l->in_chunk && rect_contains(view, l->zone)))
            event_write(out, UPDATE_EVENTS, context_symbols(views->ctx), views->ctx->output->tick, l->event);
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
