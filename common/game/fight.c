#include "game/fight.h"

#include "game/state.h"

enum {
    UTF8_BYTES_MAX = 4
};

/* The commands that mean something in an arena, other than a forfeit. */
static const uint64_t ARENA_COMMANDS =
    COMMAND_BIT(COMMAND_MOVE) | COMMAND_BIT(COMMAND_ATTACK) | COMMAND_BIT(COMMAND_STOP) |
    COMMAND_BIT(COMMAND_EAT) | COMMAND_BIT(COMMAND_EQUIP) | COMMAND_BIT(COMMAND_UNEQUIP) |
    COMMAND_BIT(COMMAND_CHAT) | COMMAND_BIT(COMMAND_SET_STYLE) | COMMAND_BIT(COMMAND_SET_AUTOCAST) |
    COMMAND_BIT(COMMAND_SET_PRAYER) | COMMAND_BIT(COMMAND_SET_RUN) | COMMAND_BIT(COMMAND_SET_AUTO_RETALIATE) |
    COMMAND_BIT(COMMAND_SWAP_SLOTS);

const char *duel_reason_name(duel_reason reason)
{
    static const char *const names[DUEL_REASON_COUNT] = {
        "", "kill", "forfeit", "disconnect", "time_limit", "double_kill", "cancelled"};
    return names[reason];
}

fight *fight_new(const content *c, const arena_definition *arena, router *scratch)
{
    fight *f = memory_new(1, sizeof(*f));
    f->content = content_retain(c);
    f->arena = arena;
    f->game =
        game_new(&(game_options){.content = c, .fight = true, .arena = arena->floor, .router = scratch});
    return f;
}

void fight_free(fight *f)
{
    if (!f)
        return;
    game_free(f->game);
    content_release(f->content);
    vector_free(&f->inputs);
    region_free(&f->texts);
    free(f);
}

static const player *enter(fight *f, const fighter_start *start, uint32_t account)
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
    player_arrival arrival = {.account = account, .name = start->name, .character = &copy, .id = start->id};
    return game_player(f->game, game_enter(f->game, &arrival));
}

void fight_begin(fight *f, const fight_start *start, const uint8_t key[RANDOM_KEY_BYTES])
{
    memmove(&f->start, start, sizeof(f->start));
    memmove(f->key, key, sizeof(f->key));
    f->ticks = 0;
    f->result = (fight_result){DUEL_REASON_NONE, DUEL_NO_WINNER};
    memset(f->turns, 0, sizeof(f->turns));
    vector_clear(&f->inputs);
    region_reset(&f->texts);
    game_reset(f->game, f->key, 0);
    f->game->bans = f->start.terms;
    for (int side = 0; side < DUEL_SIDES; side++)
        f->fighters[side] = enter(f, &f->start.fighters[side], (uint32_t)side + 1);
}

bool fight_takes(command_kind kind)
{
    return kind == COMMAND_FORFEIT || (ARENA_COMMANDS & COMMAND_BIT(kind));
}

/* All that is refused before the game is asked. */
static refusal check_turn(const fight *f, int side, const command *c)
{
    command_kind kind = c->kind;
    if (fight_is_over(f))
        return REFUSAL_NOT_FIGHTING;
    if ((uint32_t)kind >= COMMAND_KIND_COUNT)
        return REFUSAL_BAD_COMMAND;
    if (kind == COMMAND_FORFEIT) {
        if (f->start.terms.no_forfeit)
            return REFUSAL_DUEL_RULE;
        return f->turns[side].quit ? REFUSAL_NOT_FIGHTING : ACCEPTED;
    }
    if (!fight_takes(kind))
        return REFUSAL_IN_DUEL;
    /* The copy was not given such items, and "you are not carrying that" would puzzle their owner. */
    if ((kind == COMMAND_EAT && f->start.terms.no_food) ||
        (kind == COMMAND_EQUIP &&
         f->start.terms.banned_slots >> content_item(f->content, c->item)->slot & 1U))
        return REFUSAL_DUEL_RULE;
    if (f->turns[side].commands == FIGHT_COMMANDS_PER_TICK || (kind == COMMAND_CHAT && f->turns[side].spoke))
        return REFUSAL_TURN_FULL;
    /* A replay keeps the text as it was sent, with any invisible padding. */
    size_t most_bytes = (size_t)f->content->rules.items.chat_characters * UTF8_BYTES_MAX;
    if (kind == COMMAND_CHAT && c->text && strnlen(c->text, most_bytes + 1) > most_bytes)
        return REFUSAL_CHAT_TOO_LONG;
    return ACCEPTED;
}

refusal fight_check(const fight *f, int side, const command *c)
{
    refusal why = check_turn(f, side, c);
    if (why || c->kind == COMMAND_FORFEIT)
        return why;
    command own = *c;
    own.player = f->start.fighters[side].id;
    return game_check(f->game, &own);
}

static fight_input *record(fight *f, int side)
{
    fight_input *input = vector_push(&f->inputs);
    input->tick = f->ticks + 1;
    input->side = (uint8_t)side;
    return input;
}

refusal fight_command(fight *f, int side, const command *c)
{
    refusal why = check_turn(f, side, c);
    if (why)
        return why;
    command own = *c;
    own.player = f->start.fighters[side].id;
    if (c->kind == COMMAND_FORFEIT) {
        f->turns[side].quit = DUEL_REASON_FORFEIT;
    } else {
        why = game_command(f->game, &own);
        if (why)
            return why;
        f->turns[side].commands++;
        f->turns[side].spoke |= c->kind == COMMAND_CHAT;
    }
    if (f->recording) {
        own.text = c->kind == COMMAND_CHAT ? region_copy_text(&f->texts, c->text) : NULL;
        record(f, side)->command = own;
    }
    return ACCEPTED;
}

uint64_t fight_legal_commands(const fight *f, int side, uint64_t wanted)
{
    if (fight_is_over(f))
        return 0;
    uint64_t legal = game_legal_among(f->game, f->fighters[side], wanted & ARENA_COMMANDS);
    return f->start.terms.no_forfeit ? legal : legal | (wanted & COMMAND_BIT(COMMAND_FORFEIT));
}

void fight_abandon(fight *f, int side)
{
    if (fight_is_over(f) || f->turns[side].quit)
        return;
    f->turns[side].quit = DUEL_REASON_DISCONNECT;
    if (f->recording)
        record(f, side)->abandoned = true;
}

/* The side with the higher figure. */
static int leader(int64_t first, int64_t second)
{
    return first == second ? DUEL_NO_WINNER : second > first;
}

static fight_result judge(const fight *f)
{
    const player *first = f->fighters[0];
    const player *second = f->fighters[1];
    if (first->body.dead && second->body.dead)
        return (fight_result){DUEL_REASON_DOUBLE_KILL, DUEL_NO_WINNER};
    if (first->body.dead || second->body.dead)
        return (fight_result){DUEL_REASON_KILL, first->body.dead};

    duel_reason quit = GREATER(f->turns[0].quit, f->turns[1].quit);
    if (quit)
        return (fight_result){quit, leader(!f->turns[0].quit, !f->turns[1].quit)};

    if (f->ticks < (uint32_t)f->content->rules.duels.limit_ticks)
        return (fight_result){DUEL_REASON_NONE, DUEL_NO_WINNER};
    int winner =
        leader((int64_t)first->body.hp * second->body.max_hp, (int64_t)second->body.hp * first->body.max_hp);
    if (winner == DUEL_NO_WINNER)
        winner = leader(first->damage_dealt, second->damage_dealt);
    return (fight_result){DUEL_REASON_TIME_LIMIT, winner};
}

/* Drawn anew for each tick: taking turns would fall in step with even attack speeds. */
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

const game_output *fight_step(fight *f)
{
    assert(!fight_is_over(f));
    draw_order(f);
    const game_output *out = game_step(f->game, NULL, 0);
    f->ticks++;
    f->result = judge(f);
    memset(f->turns, 0, sizeof(f->turns));
    return out;
}
