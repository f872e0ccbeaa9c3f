/* A command's way to its row: in the world, after a walk, or in the player's fight. */
#include "game/commands/table.h"
#include "game/duels/duels.h"
#include "game/effects/effects.h"
#include "game/movement/movement.h"
#include "grid/sight.h"

enum {
    UTF8_BYTES_MAX = 4
};

static refusal check_row(const game *g, const player *p, const command *c)
{
    const command_row *row = &COMMANDS[c->kind];
    refusal why = command_check_player(row, p);
    return why == ACCEPTED && row->check ? row->check(g, p, c) : why;
}

/* In a fight. */

refusal fight_check(const fight *f, int side, const command *c)
{
    if (fight_is_over(f))
        return REFUSAL_NOT_FIGHTING;
    if (!command_exists(c->kind))
        return REFUSAL_BAD_COMMAND;
    if (!command_has(c->kind, IN_FIGHT) || !command_is_in_engine(&COMMANDS[c->kind], f->game))
        return REFUSAL_IN_DUEL;
    if ((f->turns[side].commands == fight_commands_per_tick(f) && !command_has(c->kind, UNCOUNTED)) ||
        (f->turns[side].kinds & COMMAND_BIT(c->kind) && command_has(c->kind, ONCE_A_TURN)))
        return REFUSAL_TURN_FULL;
    /* A replay keeps the text as it was sent, with any invisible padding. */
    size_t most_bytes = (size_t)f->content->rules.items.chat_characters * UTF8_BYTES_MAX;
    if (c->text && strnlen(c->text, most_bytes + 1) > most_bytes)
        return REFUSAL_CHAT_TOO_LONG;
    return check_row(f->game, f->fighters[side], c);
}

static void apply_in_fight(fight *f, int side, const command *c)
{
    COMMANDS[c->kind].apply(f->game, (player *)f->fighters[side], c);
    f->turns[side].commands += !command_has(c->kind, UNCOUNTED);
    f->turns[side].kinds |= COMMAND_BIT(c->kind);
    fight_record(f, side, c);
}

refusal fight_command(fight *f, int side, const command *c)
{
    refusal why = fight_check(f, side, c);
    if (why == ACCEPTED)
        apply_in_fight(f, side, c);
    return why;
}

static void defer_profile(fight *f, int side, bool defers)
{
    f->game->defers_profile = defers;
    if (!defers && f->game->profile_is_stale)
        player_refresh(f->game, (player *)f->fighters[side]);
}

uint32_t fight_commands(fight *f, int side, const command *commands, uint32_t count)
{
    /* Neither the check nor the effect of any of these reads the profile. */
    const uint64_t ignores_profile = COMMAND_BIT(COMMAND_EQUIP) | COMMAND_BIT(COMMAND_UNEQUIP) |
                                     COMMAND_BIT(COMMAND_SET_STYLE) | COMMAND_BIT(COMMAND_SET_AUTOCAST) |
                                     COMMAND_BIT(COMMAND_SET_SPECIAL) | COMMAND_BIT(COMMAND_SET_PRAYER);
    uint32_t accepted = 0;
    for (const command *c = commands; c < commands + count; c++) {
        defer_profile(f, side, command_exists(c->kind) && ignores_profile & COMMAND_BIT(c->kind));
        accepted += fight_command(f, side, c) == ACCEPTED;
    }
    defer_profile(f, side, false);
    return accepted;
}

/* In a world. */

static bool has_arrived(const game *g, const player *p, entity_id target)
{
    const entity *e = entity_find(g, target);
    return e && reach_object(g->grid, p->body.at, entity_body(e));
}

static void begin_errand(game *g, player *p, const command *c)
{
    /* The route is kept for a target that is asked for again. */
    if (p->errand.target != c->target)
        player_halt(g, p);
    p->errand.kind = c->kind;
    p->errand.target = c->target;
    p->errand.item = c->item;
    p->errand.quantity = c->kind == COMMAND_LOOT ? c->quantity : 0;
    p->errand.option = c->kind == COMMAND_INTERACT ? c->option : OPTION_ANY;
}

static void apply_in_world(game *g, player *p, const command *c)
{
    if (command_has(c->kind, ERRAND)) {
        if (!has_arrived(g, p, c->target)) {
            begin_errand(g, p, c);
            return;
        }
        player_halt(g, p);
    }
    COMMANDS[c->kind].apply(g, p, c);
}

static void finish_errand(game *g, player *p)
{
    if (entity_find(g, p->errand.target) && !has_arrived(g, p, p->errand.target))
        return;
    command c = {
        .kind = p->errand.kind, .player = p->body.id, .target = p->errand.target, .item = p->errand.item};
    if (c.kind == COMMAND_INTERACT)
        c.option = p->errand.option;
    else
        c.quantity = p->errand.quantity;
    /* Much can have changed on the way. */
    refusal why = check_row(g, p, &c);
    if (why == ACCEPTED)
        apply_in_world(g, p, &c);
    else
        errand_abandon(g, p, why);
}

void errands_finish(game *g)
{
    vector_each (p, &g->players)
        if ((*p)->errand.target != ENTITY_NONE)
            finish_errand(g, *p);
}

static bool is_for_fighter(const player *p, const command *c)
{
    return player_is_away(p) && !command_has(c->kind, WHILE_AWAY);
}

static refusal check_for_fighter(const player *p, const command *c)
{
    const duel *d = p->duel.duel;
    if (d->match.phase == DUEL_PHASE_FIGHTING)
        return fight_check(d->fight, p->duel.side, c);
    if (command_has(c->kind, OUTSIDE_TURNS))
        return check_row(d->fight->game, p->duel.fighter, c);
    return command_has(c->kind, IN_FIGHT) ? REFUSAL_NOT_FIGHTING : REFUSAL_IN_DUEL;
}

static refusal check(const game *g, const player *p, const command *c)
{
    if (!p)
        return REFUSAL_NOT_IN_WORLD;
    if (!command_exists(c->kind))
        return REFUSAL_BAD_COMMAND;
    if (is_for_fighter(p, c))
        return check_for_fighter(p, c);
    if (!command_has(c->kind, IN_WORLD))
        return p->duel.duel ? REFUSAL_NOT_FIGHTING : REFUSAL_NOT_IN_DUEL;
    return check_row(g, p, c);
}

refusal game_check(const game *g, const command *c)
{
    return check(g, player_find_even_away(g, c->player), c);
}

refusal game_command(game *g, const command *c)
{
    player *p = player_find_even_away(g, c->player);
    refusal why = check(g, p, c);
    if (why != ACCEPTED)
        return why;
    if (!is_for_fighter(p, c))
        apply_in_world(g, p, c);
    else if (p->duel.duel->match.phase == DUEL_PHASE_FIGHTING)
        apply_in_fight(p->duel.duel->fight, p->duel.side, c);
    else
        COMMANDS[c->kind].apply(p->duel.duel->fight->game, (player *)p->duel.fighter, c);
    duels_note_command(p, c, command_has(c->kind, STEERS));
    return ACCEPTED;
}
