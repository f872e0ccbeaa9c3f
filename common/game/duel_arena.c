/* Between the world and a fight: the real characters wait, parked, while what their copies do is shown. */
#include "game/combat.h"
#include "game/duel_state.h"

enum {
    /* All that differs between a character and its copy. */
    SHOWN_PARTS = PART_ALL & ~(PART_BANK | PART_CLAIMS),
    HOUSE_SPREAD = 3, /* tiles around a hall's spawn, so that house agents do not stand in one heap */
};

void duel_park(game *g, player *p)
{
    session_close(g, p, CLOSE_NEW_SESSION);
    player_halt(g, p);
    combat_leave(g, &p->body);
    prayers_set(g, p, 0);
    player_restore(g, p);
    entity_occupy(g, &p->body, false);
    p->duel.return_to = p->body.at;
    p->body.parked = true;
}

void duel_unpark(game *g, player *p)
{
    /* New content may have built over the place. */
    tile to = player_can_stand(g, p->duel.return_to) ? p->duel.return_to : g->content->lobby.spawn;
    entity_teleport(g, &p->body, to, true);
    p->body.parked = false;
    entity_occupy(g, &p->body, true);
    player_restore(g, p);
    entity_changed(g, &p->body, SHOWN_PARTS);
    game_save(g, p->body.id);
}

void duel_enter_arena(game *g, duel *d, const arena_definition *arena, fight_start *start)
{
    start->terms = d->terms;
    fight_start_place(start, arena, &g->random);
    for (int side = 0; side < DUEL_SIDES; side++) {
        player *p = duel_player(d, side);
        start->fighters[side].id = p->body.id;
        memcpy(start->fighters[side].name, p->name, sizeof(p->name));
        entity_teleport(g, &p->body, start->fighters[side].at, false);
        entity_changed(g, &p->body, SHOWN_PARTS);
    }
    fight_write_content(g->content, arena, start, &d->excerpt);
    fight_pledge pledge = {d->id, start, g->content->symbols, d->excerpt.data, d->excerpt.size, d->secret};
    fight_commitment(&pledge, d->commitment);

    /* For now the copies are only on show. The key is not known until the nonces are in. */
    d->fight = fight_new(g->content, arena, g->router);
    d->fight->recording = true;
    fight_begin(d->fight, start, (uint8_t[RANDOM_KEY_BYTES]){0});
    duel_enter_phase(g, d, d->scheduled ? DUEL_PHASE_ANNOUNCEMENT : DUEL_PHASE_COUNTDOWN);
}

static void begin_fighting(game *g, duel *d)
{
    uint8_t key[RANDOM_KEY_BYTES];
    fight_key(d->secret, d->fighters[0].nonce, d->fighters[1].nonce, key);
    fight_begin(d->fight, &d->fight->start, key);
    duel_enter_phase(g, d, DUEL_PHASE_FIGHTING);
}

static void show_event(game *g, const event *from)
{
    /* The copy's totals are not the character's, which is given its XP with the result. */
    if (from->kind == EVENT_XP_GAINED)
        return;
    event *e = vector_push(&g->out->events);
    *e = *from;
    if (e->kind == EVENT_CHAT) {
        e->chat.name = output_text(g, e->chat.name);
        e->chat.text = output_text(g, e->chat.text);
    } else if (e->kind == EVENT_ENTITY_DEATH) {
        e->death.killed_by = output_text(g, e->death.killed_by);
    } else if (e->kind == EVENT_PROJECTILE_LAUNCHED) {
        e->projectile.type = output_text(g, e->projectile.type);
    }
}

static int64_t held(const item_amount *inventory, const item_amount *equipment, symbol item)
{
    return slots_count(inventory, INVENTORY_SLOTS_MAX, item) + slots_count(equipment, SLOT_COUNT, item);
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

/* The fight's ledger says what was used up, and what each copy now lacks says by whom. */
static void charge_for(game *g, duel *d, const ledger_entry *used)
{
    for (int side = 0; side < DUEL_SIDES; side++) {
        const character *now = &d->fight->fighters[side]->character;
        const fighter_start *start = &d->fight->start.fighters[side];
        item_pile *charged = &d->fighters[side].spent;
        int64_t spent = held(start->inventory, start->equipment, used->item) -
                        held(now->inventory, now->equipment, used->item);
        if (spent == 0)
            continue;
        item_amount *before = item_pile_entry(charged, used->item);
        if (spent > before->quantity)
            spend(g, duel_player(d, side), used->item, spent - before->quantity, used->reason);
        before->quantity = (int32_t)spent;
    }
}

static void show_tick(game *g, duel *d, const game_output *out)
{
    vector_each (change, &out->changes) {
        player *p = duel_player(d, change->entity->id == d->fighters[1].id);
        entity_changed(g, &p->body, change->parts & SHOWN_PARTS);
        if (!tile_equals(p->body.at, change->entity->at))
            entity_move(g, &p->body, change->entity->at);
    }
    vector_each (e, &out->events)
        show_event(g, e);
    if (!d->scheduled)
        vector_each (used, &out->ledger)
            charge_for(g, d, used);
}

static void award_xp(game *g, const duel *d, int side)
{
    const fight *f = d->fight;
    for (skill_type which = 0; which < SKILL_COUNT; which++) {
        uint64_t earned = f->fighters[side]->character.xp_hundredths[which] -
                          rolls_xp_for_level(&f->content->rules, f->start.fighters[side].levels[which]);
        if (earned)
            skill_add_xp(g, duel_player(d, side), which, earned);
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
    if (d->fighters[side].house)
        return somewhere_in(g, died ? &c->hospital : &c->lobby);
    if (d->scheduled)
        return duel_player(d, side)->duel.return_to;
    if (d->result.winner == DUEL_NO_WINNER)
        return died ? c->hospital.spawn : c->lobby.spawn;
    return d->result.winner == side ? c->lobby.winner_spawn : c->lobby.loser_spawn;
}

/* All that lasts is done in this one tick, so it is stored together with the result or not at all. */
static void conclude(game *g, duel *d)
{
    d->result = d->fight->result;
    d->result_tick = g->now;
    stakes_settle(g, d, d->result.winner);
    for (int side = 0; side < DUEL_SIDES; side++) {
        duel_player(d, side)->duel.return_to = place_afterwards(g, d, side);
        if (!d->fighters[side].house)
            award_xp(g, d, side);
        game_save(g, d->fighters[side].id);
    }
    *vector_push(&g->duels->gathering.finished) = d;
    duel_enter_phase(g, d, DUEL_PHASE_RESULT);
}

static void run_fight(game *g, duel *d)
{
    for (int side = 0; side < DUEL_SIDES; side++)
        if (d->fighters[side].absent_ticks >= g->content->rules.duels.disconnect_ticks &&
            duel_player(d, side)->leaving)
            fight_abandon(d->fight, side);
    show_tick(g, d, fight_step(d->fight));
    if (fight_is_over(d->fight))
        conclude(g, d);
}

/* The result's time runs only once it can be shown. */
static void run_result(game *g, duel *d)
{
    if (d->revealed) {
        if (tick_reached(g, d->phase_ends_tick))
            duel_close(g, d);
        return;
    }
    d->phase_ends_tick = g->now + (uint32_t)g->content->rules.duels.result_ticks;
    d->revealed = (int32_t)(g->durable_tick - d->result_tick) >= 0;
    if (d->revealed)
        duel_publish(g, d);
}

void duel_run(game *g, duel *d)
{
    for (int side = 0; side < DUEL_SIDES; side++)
        d->fighters[side].absent_ticks =
            duel_player(d, side)->leaving ? d->fighters[side].absent_ticks + 1 : 0;

    if (d->phase == DUEL_PHASE_FIGHTING)
        run_fight(g, d);
    else if (d->phase == DUEL_PHASE_RESULT)
        run_result(g, d);
    else if (tick_reached(g, d->phase_ends_tick) && d->phase == DUEL_PHASE_ANNOUNCEMENT)
        duel_enter_phase(g, d, DUEL_PHASE_COUNTDOWN);
    else if (tick_reached(g, d->phase_ends_tick))
        begin_fighting(g, d);
}
