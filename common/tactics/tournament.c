#include "tactics/tournament.h"

static void count(score *s, int side, int winner)
{
    s->wins += winner == side;
    s->draws += winner == DUEL_NO_WINNER;
    s->losses += winner == !side;
}

static score *score_of(tournament *t, matchup wanted)
{
    vector_each (m, &t->matchups)
        if (m->kit == wanted.kit && m->opponent_role == wanted.opponent_role)
            return &m->score;
    matchup *added = vector_push(&t->matchups);
    *added = wanted;
    return &added->score;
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
        count(score_of(t, played), side, f->result.winner);
    }
}

void tournament_free(tournament *t)
{
    fight_free(t->fight);
    vector_free(&t->matchups);
}

score tournament_score(const tournament *t, const role_definition *role, const kit_definition *kit,
                       const role_definition *against)
{
    score total = {0};
    vector_each (m, &t->matchups) {
        if (m->role != role || (kit && m->kit != kit) ||
            (against ? m->opponent_role != against : m->opponent_role == role))
            continue;
        total.wins += m->score.wins;
        total.losses += m->score.losses;
        total.draws += m->score.draws;
    }
    return total;
}
