/* Players leave the world for a fight, and come back. Copies of them fight. A character loses what its copy
 * uses up in a challenge, and with the result it gets its XP, the stakes and a new position. */
#include "game/combat/combat.h"
#include "game/duels/private.h"
#include "game/effects/effects.h"
#include "game/items/items.h"

enum {
    HOUSE_SPREAD = 3, /* tiles around a hall's spawn, so that house agents do not stand in one heap */
};

static void go_away(game *g, player *p, const player *fighter)
{
    window_close(g, p, CLOSE_NEW_SESSION);
    player_halt(g, p);
    p->mover.moving = false;
    p->mover.blocked_ticks = 0;
    combat_leave(g, &p->body);
    prayers_set(g, p, 0);
    p->duel.from_safety = p->body.area == AREA_SAFE;
    if (p->duel.from_safety)
        player_restore(g, p);
    entity_vanish(g, &p->body);
    p->duel.fighter = fighter;
}

void duel_begin(game *g, duel *d, duel_phase phase, fight_start *start)
{
    const arena_definition *arena = arenas_take(g);
    start->terms = d->match.terms; /* they decide the places */
    fight_start_place(start, arena, &g->random);
    d->match.content_version = g->duels->content_version;
    d->fight = fight_open(&d->match, phase, g->content, arena, start, g->router);
    duel_move_to_phase_list(g, d);
    for (int side = 0; side < DUEL_SIDES; side++)
        go_away(g, d->players[side], d->fight->fighters[side]);
}

static void come_back(game *g, player *p)
{
    /* New content may have built over the place. */
    tile at = player_can_stand(g, p->body.at) ? p->body.at : g->content->lobby.spawn;
    p->duel.fighter = NULL;
    entity_appear(g, &p->body, at);
    entity_teleport(g, &p->body, at, true);
    if (p->duel.from_safety)
        player_restore(g, p);
    player_review(g, p);
    p->save_now = true;
}

/* Nobody watches a fight once its duel has closed, so chat from its last tick is repeated in the world. */
static void relay_chat(game *g, const game_output *unseen)
{
    vector_each (said, &unseen->events) {
        if (said->kind != EVENT_CHAT)
            continue;
        event *e = event_public(g, EVENT_CHAT, entity_find(g, said->subject), ENTITY_NONE);
        e->chat.name = output_text(g, said->chat.name);
        e->chat.text = output_text(g, said->chat.text);
    }
}

void duel_bring_back(game *g, const duel *d)
{
    for (int side = 0; side < DUEL_SIDES; side++)
        come_back(g, d->players[side]);
    relay_chat(g, d->fight->game->out);
}

/* The copy may have moved the item about, so it is taken from wherever the character has it. */
static void spend(game *g, player *p, symbol item, int64_t quantity, ledger_reason reason)
{
    ledger_count(g, item, reason, -quantity);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        item_amount *worn = &p->character.equipment[slot];
        if (worn->item != item)
            continue;
        quantity -= stack_take(worn, quantity);
        equipment_changed(g, p, false);
    }
    if (quantity > 0)
        quantity -= inventory_take(g, p, item, quantity);
    assert(quantity == 0);
}

static void charge_for(game *g, const duel *d, const item_use *use)
{
    player *p = d->players[d->players[1]->body.id == use->fighter];
    if (use->change < 0) {
        spend(g, p, use->item, -use->change, use->reason);
        return;
    }
    items_deliver(g, p, use->item, use->change);
    ledger_count(g, use->item, use->reason, use->change);
}

static void award_xp(game *g, const duel *d, int side)
{
    const fight *f = d->fight;
    for (skill_type which = 0; which < SKILL_COUNT; which++) {
        uint64_t earned = f->fighters[side]->character.xp_hundredths[which] -
                          rolls_xp_for_level(&f->content->rules, f->start.fighters[side].levels[which]);
        if (earned)
            skill_add_xp(g, d->players[side], which, earned);
    }
}

static tile somewhere_in(game *g, const hall_definition *hall)
{
    tile at = hall->spawn;
    at.x += random_between(&g->random, -HOUSE_SPREAD, HOUSE_SPREAD);
    at.z += random_between(&g->random, -HOUSE_SPREAD, HOUSE_SPREAD);
    return rect_contains(hall->bounds, at) && grid_is_walkable(g->grid, at) ? at : hall->spawn;
}

static tile place_afterwards(game *g, const duel *d, int side)
{
    const content *c = g->content;
    bool died = d->fight->fighters[side]->body.dead;
    const player *p = d->players[side];
    if (p->house)
        return somewhere_in(g, died ? &c->hospital : &c->lobby);
    if (d->match.scheduled || !p->duel.from_safety || !flood_has(&c->joined_to_lobby, p->body.at))
        return p->body.at;
    if (d->match.result.winner == DUEL_NO_WINNER)
        return died ? c->hospital.spawn : c->lobby.spawn;
    return d->match.result.winner == side ? c->lobby.winner_spawn : c->lobby.loser_spawn;
}

/* All that lasts is done in this one tick, so it is stored together with the result or not at all. */
static void conclude(game *g, duel *d)
{
    d->result_tick = g->now;
    g->duels->replay_bytes += fight_replay_weight(d->fight);
    stakes_settle(g, d, d->match.result.winner);
    for (int side = 0; side < DUEL_SIDES; side++) {
        player *p = d->players[side];
        p->body.at = place_afterwards(g, d, side);
        if (!p->house)
            award_xp(g, d, side);
        p->save_now = true;
    }
    *vector_push(&g->duels->gathering.finished) = d;
}

void duel_play(const game *g, duel *d, router *scratch)
{
    if (d->match.phase == DUEL_PHASE_FIGHTING && !fight_is_over(d->fight))
        duel_note_tick(d);
    fight_borrow_router(d->fight, scratch);
    d->awaits_result =
        fight_play(d->fight, &d->match,
                   (fight_hosting){.connected = {!d->players[0]->leaving, !d->players[1]->leaving},
                                   .stored = g->durable_tick >= d->result_tick});
}

void duel_settle(game *g, duel *d)
{
    if (d->awaits_result)
        fight_conclude(d->fight, &d->match, g->duels->replay_bytes < DUEL_REPLAY_BYTES_PER_TICK);
    if (!d->match.scheduled)
        vector_each (used, &d->fight->output->uses)
            charge_for(g, d, used);
    if (d->awaits_result && d->match.phase == DUEL_PHASE_RESULT) {
        conclude(g, d);
    } else if (d->match.phase == DUEL_PHASE_CLOSED) {
        duel_close(g, d);
        relay_chat(g, d->fight->output);
    }
}
