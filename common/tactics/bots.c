#include "tactics/bots.h"

#include "game/game.h"
#include "tactics/random_bot.h"

static uint32_t decide_as_house(UNUSED duel_bot *bot, const fight_view *view, const content *c,
                                command out[TACTICS_COMMANDS_MAX])
{
    return tactics_decide(view, c, &c->rules.tactics, NULL, out);
}

static const bot_kind KINDS[] = {
    {"random", random_bot_decide},
    {"house", decide_as_house},
};

const bot_kind *bot_kind_at(size_t index)
{
    return index < COUNT_OF(KINDS) ? &KINDS[index] : NULL;
}

const bot_kind *bot_kind_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (strcmp(KINDS[i].name, name) == 0)
            return &KINDS[i];
    return NULL;
}

void duel_bot_begin(duel_bot *bot, const bot_kind *kind, uint64_t seed)
{
    *bot = (duel_bot){.kind = kind};
    random_seed(&bot->random, seed);
}

uint32_t duel_bot_decide(duel_bot *bot, const fight_view *view, const content *c,
                         command out[TACTICS_COMMANDS_MAX])
{
    return view->phase == DUEL_PHASE_FIGHTING ? bot->kind->decide(bot, view, c, out) : 0;
}

void duel_bots_play(fight *f, duel_bot *const bots[DUEL_SIDES])
{
    command commands[DUEL_SIDES][TACTICS_COMMANDS_MAX];
    uint32_t counts[DUEL_SIDES] = {0};
    for (int side = 0; side < DUEL_SIDES; side++) {
        if (!bots[side])
            continue;
        fight_view view;
        fight_view_of(f, side, &view);
        counts[side] = duel_bot_decide(bots[side], &view, f->content, commands[side]);
    }
    for (int side = 0; side < DUEL_SIDES; side++)
        for (uint32_t i = 0; i < counts[side]; i++)
            fight_command(f, side, &commands[side][i]);
}
