/* Saving a duel and putting it back, for search. */
#include "clients/python/native/duels.h"

struct env_snapshot {
    fight *fight;
    duel_progress progress;
    uint32_t row_count;
    uint64_t fingerprint;
    const env_duels *only_for; /* if its fight is a replay's, whose ids only these duels know */
};

/* Frees `old` if it is on other ground. */
static fight *fight_like(const fight *model, fight *old)
{
    if (old && old->content == model->content && old->arena == model->arena)
        return old;
    fight_free(old);
    return fight_new(model->content, model->arena, NULL);
}

env_snapshot *env_duels_save(const env_duels *all, uint32_t row, env_snapshot *old)
{
    const env_duel *d = duel_of_row(all, row);
    env_snapshot *saved = old ? old : memory_new(1, sizeof *saved);
    saved->fight = fight_like(d->current, saved->fight);
    saved->fight->recording = d->current->recording;
    fight_copy(saved->fight, d->current);
    saved->progress = d->progress;
    saved->row_count = d->row_count;
    saved->fingerprint = all->fingerprint;
    saved->only_for = d->current == d->own ? NULL : all;
    return saved;
}

void env_snapshot_free(env_snapshot *saved)
{
    fight_free(saved->fight);
    free(saved);
}

static void reroll(env_duel *d, uint64_t seed, uint64_t stream)
{
    random_stream r;
    stream_key(&r, seed, stream);
    uint8_t key[RANDOM_KEY_BYTES];
    random_fill(&r, key, sizeof key);
    fight_reroll(d->current, key);
    for (int side = 0; side < DUEL_SIDES; side++)
        random_seed(&d->progress.sides[side].bot.random, random_below_wide(&r, UINT64_MAX));
    d->progress.why_no_replay = "the duel's dice were rolled again";
}

static void restore(env_duel *d, const env_snapshot *saved)
{
    if (saved->only_for)
        d->current = fight_like(saved->fight, d->current == d->own ? NULL : d->current);
    else
        duel_leave_replay(d);
    fight_copy(d->current, saved->fight);
    d->progress = saved->progress;
    if (!d->current->recording && !d->progress.why_no_replay)
        d->progress.why_no_replay = NOT_RECORDED;
}

bool env_duels_restore(env_duels *all, const env_snapshot *saved, const bool *rows, const uint64_t *seed,
                       problem *why)
{
    /* These streams differ from those of env_duels_seed(), so that one seed can serve both. */
    const uint64_t first_stream = UINT64_C(1) << 32;
    if (saved->fingerprint != all->fingerprint || (saved->only_for && saved->only_for != all))
        return problem_set(why, "the snapshot is of a duel with other content");
    for (const env_duel *d = all->duels; d < all->duels + all->count; d++)
        if (duel_is_among(d, rows) && d->row_count != saved->row_count)
            return problem_set(why, "the snapshot is of a duel with %s, and the duel of row %u has %s",
                               saved->row_count > 1 ? "two rows" : "one row", d->first_row,
                               d->row_count > 1 ? "two" : "one");
    for (uint32_t i = 0; i < all->count; i++) {
        if (!duel_is_among(&all->duels[i], rows))
            continue;
        restore(&all->duels[i], saved);
        if (seed)
            reroll(&all->duels[i], *seed, first_stream + i);
    }
    return true;
}
