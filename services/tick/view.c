#include "protocol/duel_message.h"
#include "protocol/events.h"
#include "services/tick/state.h"

enum {
    MAILED_ENTITIES_MAX = 96, /* of a player's attackers, graves and drops that a crowd hides */
    ARENA_MARGIN_TILES = 1,
};

static void post(core *c, presence *p, mail item)
{
    if (p->mail_round != c->round) {
        p->mail_round = c->round;
        p->first_mail = p->last_mail = p->mailed_entities = 0;
    }
    if (item.entity && p->mailed_entities++ >= MAILED_ENTITIES_MAX)
        return;
    *vector_push(&c->mail) = item;
    *(p->last_mail ? &c->mail.items[p->last_mail - 1].next : &p->first_mail) = c->mail.count;
    p->last_mail = c->mail.count;
}

static const mail *mail_at(const core *c, uint32_t place)
{
    return place ? &c->mail.items[place - 1] : NULL;
}

static const mail *first_mail(const core *c, const presence *p)
{
    return p->mail_round == c->round ? mail_at(c, p->first_mail) : NULL;
}

static void post_event(core *c, entity_id to, uint32_t index)
{
    presence *p = to ? presence_of(game_entity(c->game, to)) : NULL;
    if (p)
        post(c, p, (mail){.event_index = index});
}

/* Other public events happen within sight of those whom they concern, who have them from the zone's chunk. */
static bool may_be_out_of_sight(event_kind kind)
{
    return kind == EVENT_DUEL || kind == EVENT_TELEPORTED || kind == EVENT_KILL ||
           kind == EVENT_ENTITY_DEATH || kind == EVENT_PLAYER_SET_DEAD || kind == EVENT_ENTITY_DAMAGED ||
           kind == EVENT_LEVEL_UP;
}

static void post_events(core *c)
{
    for (uint32_t i = 0; i < c->output->events.count; i++) {
        const event *e = &c->output->events.items[i];
        if (e->recipient) {
            post_event(c, e->recipient, i);
        } else if (may_be_out_of_sight(e->kind) || !mirror_is_public(c->mirror, i)) {
            post_event(c, e->subject, i);
            if (e->other != e->subject)
                post_event(c, e->other, i);
        }
    }
}

static void post_attacker(void *context, const entity *e)
{
    core *c = context;
    presence *p = e->target ? presence_of(game_entity(c->game, e->target)) : NULL;
    if (p)
        post(c, p, (mail){.entity = e});
}

static void post_belonging(void *context, const entity *e)
{
    core *c = context;
    uint32_t owner = as_grave(e)         ? as_grave(e)->record.account
                     : as_ground_item(e) ? as_ground_item(e)->record.owner_account
                                         : 0;
    presence *p = owner ? presence_find(c, owner) : NULL;
    if (p && p->player && tile_distance(e->at, p->player->body.at) <= (int32_t)c->options.view_tiles)
        post(c, p, (mail){.entity = e});
}

void views_advance(core *c)
{
    c->round++;
    vector_clear(&c->mail);
    if (!c->game)
        return;
    mirror_advance(c->mirror, c->game, c->output);
    mirror_each_hidden(c->mirror, post_attacker, c);
    mirror_each_hidden(c->mirror, post_belonging, c);
    if (!c->output)
        return;
    vector_each (change, &c->output->changes) {
        presence *p = change->parts & ~(PART_LOOK | PART_STATS) ? presence_of(change->entity) : NULL;
        if (p)
            p->changed_parts |= change->parts;
    }
    post_events(c);
}

rect view_of_arena(const duel *d)
{
    return rect_grown(d->fight->arena->floor, ARENA_MARGIN_TILES);
}

rect view_of_player(const core *c, const player *p)
{
    rect tiles = rect_grown(rect_of_tile(p->body.at), (int32_t)c->options.view_tiles);
    if (p->duel.parked)
        tiles = rect_union(tiles, view_of_arena(p->duel.duel));
    return mirror_zones_of(tiles);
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
    const entity_id concerns[] = {p->player->body.target, duel_opponent(p->player),
                                  p->player->session.target};
    add_extra(c, view, &p->player->body);
    for (size_t i = 0; i < COUNT_OF(concerns); i++)
        if (concerns[i])
            add_extra(c, view, game_entity(c->game, concerns[i]));
    for (const mail *m = first_mail(c, p); m; m = mail_at(c, m->next))
        add_extra(c, view, m->entity);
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
    for (const mail *m = first_mail(c, p); m; m = mail_at(c, m->next))
        if (!m->entity && !mirror_carries(c->mirror, view, m->event_index))
            event_write(out, UPDATE_EVENTS, core_symbols(c), c->output->tick,
                        &c->output->events.items[m->event_index]);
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
