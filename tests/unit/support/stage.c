#include "tests/unit/support/stage.h"

#include "game/duels/private.h"
#include "tactics/tactics.h"

enum {
    PATIENCE_TICKS = 2000
};

static void supply_tickets(stage *t)
{
    while (duels_tickets_wanted(t->game) > 0) {
        uint8_t secret[DUEL_SECRET_BYTES];
        random_stream r;
        random_seed(&r, ++t->next_id);
        random_fill(&r, secret, sizeof(secret));
        duels_add_ticket(t->game, t->next_id, secret);
    }
}

stage *stage_new(const char *overlay)
{
    return stage_on(scene_new(overlay));
}

stage *stage_on(scene *s)
{
    stage *t = memory_new(1, sizeof(*t));
    t->scene = s;
    t->game = t->scene->game;
    t->ada = scene_player(t->scene, "ada", FIELD(0, 0));
    t->bob = scene_player(t->scene, "bob", FIELD(5, 0));
    stage_advance(t, 1);
    return t;
}

void stage_free(stage *t)
{
    scene_free(t->scene);
    vector_free(&t->escrows);
    buffer_free(&t->replay);
    region_free(&t->memory);
    free(t);
}

static void store_escrow(stage *t, const duel_escrow *change)
{
    for (uint32_t i = t->escrows.count; i-- > 0;)
        if (t->escrows.items[i].duel == change->duel && t->escrows.items[i].account == change->account)
            vector_remove(&t->escrows, i);
    if (change->stake.count)
        *vector_push(&t->escrows) = *change;
}

static void subtract(int64_t *balance, const item_amount *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        balance[items[i].item] -= items[i].quantity;
}

static void subtract_character(int64_t *balance, const character *ch)
{
    subtract(balance, ch->inventory, INVENTORY_SLOTS_MAX);
    subtract(balance, ch->equipment, SLOT_COUNT);
    subtract(balance, ch->bank.items, ch->bank.count);
    subtract(balance, ch->claims.items, ch->claims.count);
}

static void audit(stage *t)
{
    const scene *s = t->scene;
    /* Those who have left take their items out of the scene's books. */
    vector_each (gone, &s->out->departed)
        if (s->ledger.count)
            subtract_character(s->ledger.items, &(*gone)->character);
    uint32_t count = symbols_count(s->content->symbols);
    int64_t *balance = memory_new(count, sizeof(*balance));
    for (uint32_t i = 0; i < s->ledger.count; i++)
        balance[i] = s->ledger.items[i];
    vector_each (p, &t->game->players) {
        subtract_character(balance, &(*p)->character);
        if ((*p)->locked)
            subtract(balance, (*p)->lock->kept.items, (*p)->lock->kept.count);
    }
    vector_each (escrow, &t->escrows)
        subtract(balance, escrow->stake.items, escrow->stake.count);
    vector_each (lying, &t->game->expiring) {
        const grave *tomb = as_grave(lying->entity);
        if (tomb)
            subtract(balance, tomb->record.contents.items, tomb->record.contents.count);
        else
            subtract(balance, &as_ground_item(lying->entity)->record.stack, 1);
    }
    for (uint32_t i = 1; i < count; i++)
        if (balance[i] != 0)
            ck_abort_msg("the ledger is out by %lld %s", (long long)balance[i],
                         symbols_name(s->content->symbols, (symbol)i));
    free(balance);
}

void stage_advance(stage *t, uint32_t ticks)
{
    for (uint32_t i = 0; i < ticks; i++) {
        scene_advance(t->scene, 1);
        const duel_output *out = duels_output(t->game);
        vector_each (change, &out->escrows)
            store_escrow(t, change);
        vector_each (d, &out->finished) {
            t->finished++;
            buffer_clear(&t->replay);
            replay_pack(&(*d)->match, (*d)->fight, 1, &t->replay);
        }
        audit(t);
        supply_tickets(t);
    }
}

uint32_t stage_until(stage *t, const player *p, duel_phase phase)
{
    uint32_t ticks = 0;
    for (; (p->duel.duel ? p->duel.duel->match.phase : DUEL_PHASE_NONE) != phase; ticks++) {
        if (ticks == PATIENCE_TICKS)
            ck_abort_msg("%s's duel never came to phase %d", p->name, phase);
        stage_advance(t, 1);
    }
    return ticks;
}

void stage_play(stage *t, player *p)
{
    const fight *f = p->duel.duel->fight;
    fight_view view;
    command commands[TACTICS_COMMANDS_MAX];
    fight_view_of(f, p->duel.side, &view);
    uint32_t count = tactics_decide(&view, f->content, &f->content->rules.tactics, &p->duel.plan, commands);
    for (uint32_t i = 0; i < count; i++) {
        refusal why = scene_command(t->scene, p, commands[i]);
        if (why)
            ck_abort_msg("%s of the tactics was refused: %s", command_name(commands[i].kind),
                         refusal_code(why));
    }
}

void stage_fight_out(stage *t, player *p)
{
    stage_until(t, p, DUEL_PHASE_FIGHTING);
    while (p->duel.duel->match.phase == DUEL_PHASE_FIGHTING) {
        stage_play(t, p);
        stage_play(t, p->duel.duel->players[!p->duel.side]);
        stage_advance(t, 1);
    }
}

void stage_limit_fights(stage *t, uint32_t most)
{
    t->game->duels->max_fights = most;
}

duel *stage_schedule(stage *t, player *first, const char *first_role, player *second, const char *second_role)
{
    scene_do(t->scene, first, COMMAND_JOIN_QUEUE);
    scene_do(t->scene, second, COMMAND_JOIN_QUEUE);
    duel_entrant entrants[] = {
        {first->body.id, first_role ? scene_symbol(first_role) : SYMBOL_NONE, NULL},
        {second->body.id, second_role ? scene_symbol(second_role) : SYMBOL_NONE, NULL}};
    uint32_t id;
    ck_assert_refusal(duels_start(t->game, scene_symbol("novice"), entrants, &id), ACCEPTED);
    ck_assert_uint_eq(id, first->duel.duel->match.id);
    return first->duel.duel;
}

duel *stage_challenge(stage *t, player *first, player *second)
{
    scene_do(t->scene, first, COMMAND_CHALLENGE, .target = second->body.id);
    scene_do(t->scene, second, COMMAND_CHALLENGE, .target = first->body.id);
    return first->duel.duel;
}

void stage_accept(stage *t, duel *d)
{
    uint32_t revision = d->match.offer.revision;
    for (int side = 0; side < DUEL_SIDES; side++)
        scene_do(t->scene, d->players[side], COMMAND_ACCEPT_DUEL, .revision = revision);
}

refusal stage_stake(stage *t, player *p, const char *item, int32_t quantity)
{
    item_amount stake = {scene_symbol(item), quantity};
    return scene_try(t->scene, p, COMMAND_SET_STAKE, .stake = {&stake, 1});
}

duel *stage_staked(stage *t, duel_phase phase)
{
    scene_give(t->scene, t->ada, "coins", 100);
    scene_give(t->scene, t->bob, "coins", 100);
    duel *d = stage_challenge(t, t->ada, t->bob);
    while (d->match.phase < phase && d->match.phase <= DUEL_PHASE_CONFIRM) {
        stage_accept(t, d);
        if (d->match.phase == DUEL_PHASE_STAKES) {
            ck_assert_refusal(stage_stake(t, t->ada, "coins", 10), ACCEPTED);
            ck_assert_refusal(stage_stake(t, t->bob, "coins", 25), ACCEPTED);
        }
    }
    stage_advance(t, 1);
    stage_until(t, t->ada, phase);
    return d;
}

int64_t stage_count(const item_list *list, const char *item)
{
    int64_t total = 0;
    vector_each (stack, list)
        total += stack->item == scene_symbol(item) ? stack->quantity : 0;
    return total;
}

Pb__Replay *stage_replay(stage *t)
{
    problem why;
    Pb__Replay *replay = replay_read(t->replay.data, t->replay.size, &t->memory, &why);
    ck_assert_msg(replay, "%s", why.text);
    return replay;
}

void stage_assert_verifies(stage *t)
{
    problem why;
    ck_assert_msg(replay_verify(stage_replay(t), NULL, &why) == REPLAY_VERIFIED, "%s", why.text);
}
