/* Making a batch of duels from its options, and changing who plays in them. */
#include "clients/python/native/duels.h"

#include <sodium.h>

enum {
    /* Several, so that a thread that wakes late, or has the longer duels, holds up the others less. */
    TASKS_PER_THREAD = 16,
    DUELS_PER_TASK_MIN = 16,
};

static bool refuse_role(const content *c, const kit_set_definition *set, const char *wanted, problem *why)
{
    problem_set(why, "the kit set '%s' has no role '%s'; it has:", symbols_name(c->symbols, set->id), wanted);
    vector_each (role, &set->roles)
        problem_set(why, "%s %s", why->text, symbols_name(c->symbols, role->id));
    return false;
}

static bool read_kits(env_duels *all, const env_options *options, problem *why)
{
    const content *c = all->loaded->content;
    const char *roles[DUEL_SIDES] = {options->first_role, options->second_role};
    if (c->arenas.count == 0 || c->kit_sets.count == 0)
        return problem_set(why, "the content has no arena or no kit set");
    all->kit_set = content_kit_set(c, symbols_find(c->symbols, options->kit_set));
    if (*options->kit_set && !all->kit_set)
        return refuse_kit_set(c, options->kit_set, why);
    for (int side = 0; side < DUEL_SIDES; side++) {
        all->roles[side] = symbols_find(c->symbols, roles[side]);
        vector_each (set, &c->kit_sets)
            if (*roles[side] && (!all->kit_set || set == all->kit_set) && !fight_role(set, all->roles[side]))
                return refuse_role(c, set, roles[side], why);
    }
    return true;
}

static bool check_opponents(const env_duels *all, const env_options *options, problem *why)
{
    seat unused;
    for (uint32_t i = 0; i < options->opponent_count; i++)
        if (!all->version->find_opponent(options->opponents[i], &unused, why))
            return false;
    return true;
}

static void share_out(env_duels *all, uint32_t threads)
{
    uint32_t wanted = threads > 1 ? threads * TASKS_PER_THREAD : 1;
    all->duels_per_task = GREATER((all->count + wanted - 1) / wanted, DUELS_PER_TASK_MIN);
    all->task_count = (all->count + all->duels_per_task - 1) / all->duels_per_task;
    all->pool = workers_new(LESSER(threads, all->task_count));
    all->routers = memory_new(all->task_count, sizeof(router *));
    for (uint32_t i = 0; i < all->task_count; i++)
        all->routers[i] = router_new();
}

static void make_duels(env_duels *all, const env_options *options, problem *why)
{
    const content *c = all->loaded->content;
    all->duels = memory_new(all->count, sizeof *all->duels);
    all->duel_of_row = memory_new((size_t)all->count * DUEL_SIDES, sizeof *all->duel_of_row);
    for (uint32_t i = 0; i < all->count; i++) {
        env_duel *d = &all->duels[i];
        d->current = d->own = fight_new(c, c->arenas.items, all->routers[i / all->duels_per_task]);
        if (i % all->duels_per_task > 0)
            fight_borrow_floor(d->own, d[-1].own);
        d->own->recording = options->recording;
        all->version->find_opponent(options->opponents[i % options->opponent_count], &d->next_opponent, why);
        d->first_row = all->rows;
        d->row_count = d->next_opponent.kind == SEAT_AGENT ? 2 : 1;
        while (all->rows < d->first_row + d->row_count)
            all->duel_of_row[all->rows++] = i;
    }
}

static void survey_kit(env_duels *all, const kit_definition *kit)
{
    fight *f = all->duels[0].own;
    random_stream places;
    random_seed(&places, 0);
    fight_start start;
    fight_start_from_kits(&start, f->content, f->arena, (const kit_definition *[]){kit, kit}, &places);
    fight_begin(f, &start, places.key);
    fight_view view;
    fight_view_of(f, 0, &view);
    surveyed_kit *added = vector_push(&all->surveyed);
    added->kit = kit;
    policy_survey(&added->known, &view, f->content);
}

static void survey_kits(env_duels *all)
{
    vector_each (set, &all->loaded->content->kit_sets)
        vector_each (role, &set->roles)
            vector_each (kit, &role->kits)
                if (!all->kit_set || set == all->kit_set)
                    survey_kit(all, kit);
}

/* Equal content can still number its ids differently, if it came from other files. */
static uint64_t fingerprint_of(const content *c)
{
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, crypto_generichash_BYTES_MIN);
    crypto_generichash_update(&state, c->hash, sizeof c->hash);
    for (uint32_t id = 0; id < symbols_count(c->symbols); id++) {
        const char *name = symbols_name(c->symbols, (symbol)id);
        crypto_generichash_update(&state, (const uint8_t *)name, strlen(name) + 1);
    }
    uint64_t words[crypto_generichash_BYTES_MIN / sizeof(uint64_t)];
    crypto_generichash_final(&state, (uint8_t *)words, sizeof words);
    return words[0];
}

env_duels *env_duels_new(env_content *loaded, const env_options *options, problem *why)
{
    env_duels *all = memory_new(1, sizeof *all);
    all->version = options->version == POLICY_VERSION ? &ENV_SECOND_VERSION : &ENV_FIRST_VERSION;
    all->loaded = loaded;
    all->arrays = options->arrays;
    if (!check_opponents(all, options, why) || !read_kits(all, options, why)) {
        env_duels_free(all);
        return NULL;
    }
    all->count = options->count;
    all->fingerprint = fingerprint_of(loaded->content);
    share_out(all, options->threads);
    make_duels(all, options, why);
    if (all->version == &ENV_SECOND_VERSION)
        survey_kits(all);
    return all;
}

void env_duels_free(env_duels *all)
{
    workers_free(all->pool);
    for (uint32_t i = 0; i < all->count; i++) {
        duel_leave_replay(&all->duels[i]);
        fight_free(all->duels[i].own);
    }
    for (uint32_t i = 0; i < all->task_count; i++)
        router_free(all->routers[i]);
    free((void *)all->routers);
    free(all->duels);
    free(all->duel_of_row);
    vector_free(&all->surveyed);
    buffer_free(&all->replay);
    env_content_free(all->loaded);
    free(all);
}

bool env_duels_set_opponent(env_duels *all, uint32_t row, const char *name, problem *why)
{
    env_duel *d = duel_of_row(all, row);
    seat next;
    if (!all->version->find_opponent(name, &next, why))
        return false;
    if (next.kind == SEAT_AGENT && d->row_count < DUEL_SIDES)
        return problem_set(why, "the duel has no row for a second agent: make it with the opponent 'agent'");
    d->next_opponent = next;
    return true;
}

bool env_duels_set_teacher(env_duels *all, const char *name, problem *why)
{
    seat teacher = {0};
    if (*name && !all->version->find_opponent(name, &teacher, why))
        return false;
    if (*name && teacher.kind != SEAT_BOT)
        return problem_set(why, "the teacher must be a built-in bot, not '%s'", name);
    all->teacher = teacher.bot;
    return true;
}
