#include "game/fetch.h"
#include "protocol/duel_message.h"
#include "protocol/events.h"
#include "services/tick/state.h"

enum {
    ARENA_MARGIN_TILES = 1
};

/* Other public events happen within sight of those whom they concern, who have them from the zone's chunk. */
static bool may_be_out_of_sight(event_kind kind)
{
    return kind == EVENT_DUEL || kind == EVENT_TELEPORTED || kind == EVENT_KILL ||
           kind == EVENT_ENTITY_DEATH || kind == EVENT_PLAYER_SET_DEAD || kind == EVENT_ENTITY_DAMAGED ||
           kind == EVENT_LEVEL_UP;
}

static void post_events(core *c)
{
    const event *events = c->output->events.items;
    for (uint32_t i = 0; i < c->output->events.count; i++) {
        if (i + FETCH_TURNS < c->output->events.count) {
            mail_fetch_box(&c->mail, events[i + FETCH_TURNS].subject);
            mail_fetch_box(&c->mail, events[i + FETCH_TURNS].other);
        }
        const event *e = &events[i];
        letter item = {.event = e, .zone = zone_of(e->at), .in_chunk = mirror_is_public(c->mirror, i)};
        if (e->recipient) {
            mail_post(&c->mail, e->recipient, item);
        } else if (may_be_out_of_sight(e->kind) || !item.in_chunk) {
            mail_post(&c->mail, e->subject, item);
            if (e->other != e->subject)
                mail_post(&c->mail, e->other, item);
        }
    }
}

static void post_attacker(void *context, const entity *e)
{
    mail_post(&((core *)context)->mail, e->target, (letter){.entity = e});
}

static void post_belonging(void *context, const entity *e)
{
    core *c = context;
    uint32_t owner = as_grave(e)         ? as_grave(e)->record.account
                     : as_ground_item(e) ? as_ground_item(e)->record.owner_account
                                         : 0;
    presence *p = owner ? presence_find(c, owner) : NULL;
    if (p && p->player && tile_distance(e->at, p->player->body.at) <= (int32_t)c->options.view_tiles)
        mail_post(&c->mail, p->player->body.id, (letter){.entity = e});
}

static presence *owner_of_private_parts(const entity_change *change)
{
    return change->parts & ~(PART_LOOK | PART_STATS) ? presence_of(change->entity) : NULL;
}

static void note_private_changes(core *c)
{
    const entity_change *changes = c->output->changes.items;
    for (uint32_t i = 0; i < c->output->changes.count; i++) {
        if (i + 2 * FETCH_TURNS < c->output->changes.count)
            __builtin_prefetch(owner_of_private_parts(&changes[i + 2 * FETCH_TURNS]));
        presence *p = owner_of_private_parts(&changes[i]);
        if (p)
            p->changed_parts |= changes[i].parts;
    }
}

void views_advance(core *c)
{
    c->round++;
    mail_clear(&c->mail);
    if (!c->game)
        return;
    mirror_advance(c->mirror, c->game, c->output);
    mirror_each_hidden(c->mirror, post_attacker, c);
    mirror_each_hidden(c->mirror, post_belonging, c);
    if (!c->output)
        return;
    note_private_changes(c);
    post_events(c);
}

rect view_of_arena(const duel *d)
{
    return rect_grown(d->fight->arena->floor, ARENA_MARGIN_TILES);
}

rect view_of_player(const core *c, const player *p)
{
    rect tiles = rect_grown(rect_of_tile(p->body.at), (int32_t)c->options.view_tiles);
    if (p->body.parked && p->duel.duel->fight)
        tiles = rect_union(tiles, view_of_arena(p->duel.duel));
    return zones_covering(tiles);
}

static void add_extra(core *c, rect view, const entity *e)
{
    if (!e || mirror_shows(c->mirror, view, e))
        return;
    vector_each (known, &c->extras)
        if (*known == e)
            return;
    *vector_push(&c->extras) = e;
}

void view_gather_extras(core *c, const presence *p, rect view)
{
    vector_clear(&c->extras);
    const entity_id concerns[] = {duel_opponent(p->player), p->player->session.target};
    add_extra(c, view, &p->player->body);
    add_extra(c, view, entity_target(&p->player->body));
    for (size_t i = 0; i < COUNT_OF(concerns); i++)
        if (concerns[i])
            add_extra(c, view, game_entity(c->game, concerns[i]));
    for (const letter *l = mail_first(&c->mail, p->player->body.id); l; l = mail_at(&c->mail, l->next))
        add_extra(c, view, l->entity);
}

void view_write_header(const core *c, buffer *out)
{
    wire_uint(out, UPDATE_WORLD, c->options.world);
    wire_uint(out, UPDATE_EPOCH, c->epoch);
    wire_uint(out, UPDATE_TICK, core_current_tick(c));
    wire_uint(out, UPDATE_DURABLE_TICK, c->commits.durable_tick);
    wire_uint(out, UPDATE_PAUSED, c->state == CORE_PAUSED);
    wire_uint(out, UPDATE_CONTENT_VERSION, c->content_version);
    wire_uint(out, UPDATE_TICK_MS, c->options.tick_ms);
    wire_double(out, UPDATE_STARTED_AT_MS, (double)c->round_unix_ms);
}

void view_write_snapshot_mark(const core *c, buffer *out)
{
    wire_uint(out, UPDATE_SNAPSHOT, true);
    wire_uint(out, UPDATE_ROLLED_BACK_TO, c->opened_tick);
}

void view_write_self(core *c, presence *p, bool only_changes, buffer *out)
{
    if (p->self_round != c->round) {
        p->self_round = c->round;
        p->changed_self = self_refresh(&p->self, p->player, p->changed_parts, &c->scratch);
        p->changed_parts = 0;
    }
    self_write(out, UPDATE_SELF, p->player, &p->self, only_changes ? p->changed_self : SELF_ALL_PARTS);
}

void view_write_own_events(core *c, const presence *p, rect view, buffer *out)
{
    for (const letter *l = mail_first(&c->mail, p->player->body.id); l; l = mail_at(&c->mail, l->next))
        if (l->event && !(l->in_chunk && rect_contains(view, l->zone)))
            event_write(out, UPDATE_EVENTS, core_symbols(c), c->output->tick, l->event);
}

void view_write_duel(core *c, uint32_t field, const duel *d, entity_id viewer, buffer *out)
{
    if (!d)
        return;
    region_reset(&c->memory);
    Pb__Duel *message = duel_message(c->game, d, viewer, &c->memory);
    message->world = c->options.world;
    size_t mark = wire_open(out, field);
    message_pack(&message->base, out);
    wire_close(out, mark);
}

void view_write_arena_duels(core *c, uint32_t field, buffer *out)
{
    uint32_t count;
    const duel *const *duels = duels_in_arenas(c->game, &count);
    for (uint32_t i = 0; i < count; i++)
        view_write_duel(c, field, duels[i], ENTITY_NONE, out);
}

void view_write_zones(const core *c, rect view, rect known, uint32_t known_version, buffer *out)
{
    const grid *ground = game_grid(c->game);
    bool unchanged = grid_version(ground) == known_version;
    rect_each (at, view) {
        if (rect_contains(known, at) && (unchanged || grid_zone_version(ground, at) <= known_version))
            continue;
        uint8_t flags[ZONE_BYTES];
        grid_zone_bytes(ground, at, flags);
        size_t mark = wire_open(out, UPDATE_ZONES);
        wire_sint(out, 1, at.x * ZONE_SIZE);
        wire_sint(out, 2, at.z * ZONE_SIZE);
        wire_bytes(out, 3, flags, sizeof flags);
        wire_close(out, mark);
    }
}
