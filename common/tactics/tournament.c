#include "tactics/tournament.h"

static void count(standing *s, int side, int winner)
{
    s->wins += winner == side;
    s->draws += winner == DUEL_NO_WINNER;
    s->losses += winner == !side;
}

static standing *standing_of(tournament *t, matchup wanted)
{
    vector_each (m, &t->matchups)
        if (m->kit == wanted.kit && m->opponent_role == wanted.opponent_role)
            return &m->standing;
    matchup *added = vector_push(&t->matchups);
    *added = wanted;
    return &added->standing;
}

void tournament_play(tournament *t)
{
    const content *c = t->content;
    if (!t->fight) {
        t->fight = fight_new(c, c->arenas.items, NULL);
        random_seed(&t->random, t->seed);
        random_seed(&t->bot_seeds, ~t->seed);
    }
    fight *f = t->fight;
    const role_definition *roles[DUEL_SIDES];
    const kit_definition *kits[DUEL_SIDES];
    for (int side = 0; side < DUEL_SIDES; side++) {
        roles[side] = fight_draw_role(t->kit_set, t->roles[side], &t->random);
        kits[side] = fight_draw_kit(roles[side], &t->random);
    }
    fight_start start;
    uint8_t key[RANDOM_KEY_BYTES];
    fight_start_from_kits(&start, c, f->arena, kits, &t->random);
    random_fill(&t->random, key, sizeof(key));
    fight_begin(f, &start, key);

    duel_bot bots[DUEL_SIDES];
    for (int side = 0; side < DUEL_SIDES; side++)
        duel_bot_begin(&bots[side], t->bots[side] ? t->bots[side] : bot_kind_find("house"),
                       random_below_wide(&t->bot_seeds, UINT64_MAX));
    while (!fight_is_over(f)) {
        duel_bots_play(f, (duel_bot *[]){&bots[0], &bots[1]});
        fight_step(f);
    }

    t->duels++;
    t->ticks += f->ticks;
    t->endings[f->result.reason]++;
    count(&t->first_side, 0, f->result.winner);
    for (int side = 0; side < DUEL_SIDES; side++) {
        matchup played = {.role = roles[side], .opponent_role = roles[!side], .kit = kits[side]};
        count(standing_of(t, played), side, f->result.winner);
    }
}

void tournament_free(tournament *t)
{
    fight_free(t->fight);
    vector_free(&t->matchups);
}

standing tournament_standing(const tournament *t, const role_definition *role, const kit_definition *kit,
                             const role_definition *against)
{
    standing total = {0};
    vector_each (m, &t->matchups) {
        if (m->role != role || (kit && m->kit != kit) ||
            (against ? m->opponent_role != against : m->opponent_role == role))
            continue;
        total.wins += m->standing.wins;
        total.losses += m->standing.losses;
        total.draws += m->standing.draws;
    }
    return total;
}
