/* Beginning a fight, running its ticks, and judging it. */
#include "game/combat/combat.h"
#include "game/effects/effects.h"
#include "game/fight/private.h"
#include "game/movement/movement.h"

enum {
    /* The usual size of one tick and of one command in a replay, for fight_replay_weight(). */
    FRAME_BYTES = 128,
    INPUT_BYTES = 48,
};

fight *fight_new(const content *c, const arena_definition *arena, router *scratch)
{
    fight *f = memory_new(1, sizeof(*f));
    f->content = content_retain(c);
    f->arena = arena;
    f->game = state_new(c, grid_extract(c->grid, arena->floor), scratch, true);
    f->game->movement.work_budget = UINT32_MAX;
    return f;
}

void fight_free(fight *f)
{
    if (!f)
        return;
    state_free(f->game);
    buffer_free(&f->excerpt);
    content_release(f->content);
    vector_free(&f->inputs);
    region_free(&f->texts);
    free(f);
}

void fight_borrow_router(fight *f, router *scratch)
{
    assert(!f->game->owns_router);
    f->game->router = scratch;
}

void fight_borrow_floor(fight *f, const fight *lender)
{
    assert(f->arena == lender->arena && !f->game->borrows_grid);
    grid_free(f->game->grid);
    f->game->grid = lender->game->grid;
    f->game->borrows_grid = true;
}

static const player *enter(fight *f, const fighter_start *start)
{
    character copy = character_new(f->content);
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        character_set_level(&copy, f->content, which, start->levels[which]);
    copy.position = start->at;
    copy.style = start->style;
    copy.autocast = start->autocast;
    copy.defensive_autocast = start->defensive_autocast;
    copy.running = start->running;
    copy.auto_retaliate = start->auto_retaliate;
    memcpy(copy.inventory, start->inventory, sizeof(copy.inventory));
    memcpy(copy.equipment, start->equipment, sizeof(copy.equipment));
    player *p = player_create(f->game, start->id, start->name, &copy);
    entity_appear(f->game, &p->body, start->at);
    skills_refresh(f->game, p);
    return p;
}

void fight_set_key(fight *f, const uint8_t key[RANDOM_KEY_BYTES])
{
    assert(f->ticks == 0);
    memmove(f->key, key, sizeof(f->key));
    random_key(&f->game->random, f->key);
}

void fight_begin(fight *f, const fight_start *start, const uint8_t key[RANDOM_KEY_BYTES])
{
    assert(start->engine >= 1 && start->engine <= FIGHT_ENGINE_VERSION);
    memmove(&f->start, start, sizeof(f->start));
    f->ticks = 0;
    f->output = NULL;
    fight_set_key(f, key);
    f->result = (duel_result){DUEL_REASON_NONE, DUEL_NO_WINNER};
    memset(f->turns, 0, sizeof(f->turns));
    vector_clear(&f->inputs);
    region_reset(&f->texts);
    f->text_bytes = 0;
    state_reset(f->game);
    f->game->now = 1;
    f->game->engine = f->start.engine;
    f->game->terms = f->start.terms;
    f->game->rolls =
        f->start.has_rule_set ? &f->content->rules.sets[f->start.rule_set] : &f->content->rules.rolls;
    f->game->hidden_rolls = f->start.hidden_rolls;
    f->game->kit_set = content_kit_set(f->content, f->start.fighters[0].kit_set);
    for (int side = 0; side < DUEL_SIDES; side++)
        f->fighters[side] = enter(f, &f->start.fighters[side]);
}

void fight_observe_attacks(fight *f, attack_observer *observer, void *context)
{
    f->game->on_attack = observer;
    f->game->context = context;
}

static fight_input *record(fight *f, int side)
{
    fight_input *input = vector_push(&f->inputs);
    input->tick = f->ticks + 1;
    input->side = (uint8_t)side;
    return input;
}

void fight_record(fight *f, int side, const command *c)
{
    if (!f->recording)
        return;
    command *kept = &record(f, side)->command;
    *kept = *c;
    kept->text = c->text ? region_copy_text(&f->texts, c->text) : NULL;
    f->text_bytes += c->text ? strlen(c->text) : 0;
}

size_t fight_replay_weight(const fight *f)
{
    /* A text is there as a command and as an event. */
    return f->excerpt.size + (size_t)f->ticks * FRAME_BYTES + (size_t)f->inputs.count * INPUT_BYTES +
           2 * f->text_bytes;
}

refusal forfeit_check(const game *g, const player *p, UNUSED const command *c)
{
    if (g->terms.no_forfeit)
        return REFUSAL_DUEL_RULE;
    return p->duel.quit ? REFUSAL_NOT_FIGHTING : ACCEPTED;
}

void forfeit_apply(UNUSED game *g, player *p, UNUSED const command *c)
{
    p->duel.quit = DUEL_REASON_FORFEIT;
}

void fight_abandon(fight *f, int side, duel_reason absence)
{
    if (fight_is_over(f) || f->fighters[side]->duel.quit)
        return;
    fighter_of(f, side)->duel.quit = absence;
    if (f->recording)
        record(f, side)->absence = absence;
}

/* The side with the higher figure. */
static int leader(int64_t first, int64_t second)
{
    return first == second ? DUEL_NO_WINNER : second > first;
}

static duel_result judge(const fight *f)
{
    const player *first = f->fighters[0];
    const player *second = f->fighters[1];
    if (first->body.dead && second->body.dead)
        return (duel_result){DUEL_REASON_DOUBLE_KILL, DUEL_NO_WINNER};
    if (first->body.dead || second->body.dead)
        return (duel_result){DUEL_REASON_KILL, first->body.dead};

    duel_reason quit = GREATER(first->duel.quit, second->duel.quit);
    if (quit)
        return (duel_result){quit, leader(!first->duel.quit, !second->duel.quit)};

    if (f->ticks < (uint32_t)f->content->rules.duels.limit_ticks)
        return (duel_result){DUEL_REASON_NONE, DUEL_NO_WINNER};
    int winner =
        leader((int64_t)first->body.hp * second->body.max_hp, (int64_t)second->body.hp * first->body.max_hp);
    if (winner == DUEL_NO_WINNER)
        winner = leader(first->damage_dealt, second->damage_dealt);
    return (duel_result){DUEL_REASON_TIME_LIMIT, winner};
}

/* Chooses at random which fighter acts first. Alternating would always favour the same side at an even attack
 * speed. */
static void draw_order(fight *f)
{
    player **order = f->game->players.items;
    if (order[0] == f->fighters[random_next(&f->game->random) & 1])
        return;
    player *first = order[1];
    order[1] = order[0];
    order[0] = first;
    uint32_t index = order[0]->body.list_index;
    order[0]->body.list_index = order[1]->body.list_index;
    order[1]->body.list_index = index;
}

/* A fight's whole tick, after its commands. */
void fight_run_tick(fight *f)
{
    assert(!fight_is_over(f));
    game *g = f->game;
    entities_recycle(g);
    draw_order(f);
    movement_step(g, NULL);
    statuses_run(g);
    attacks_launch(g);
    hits_land(g, NULL);
    deaths_resolve(g, NULL);
    vector_each (p, &g->players) {
        if ((*p)->body.dead)
            continue;
        effects_timers_run(g, *p);
        combat_timers_run(g, &(*p)->body);
    }
    f->ticks++;
    f->result = judge(f);
    memset(f->turns, 0, sizeof(f->turns));
}

const game_output *fight_step(fight *f)
{
    fight_run_tick(f);
    return f->output = output_finish(f->game);
}
