#include "clients/cli/load/stored_matches.h"

#include "replay/replay.h"
#include "tickstone/v1/http.pb-c.h"

static int by_id(const void *a, const void *b)
{
    uint32_t first = ((const ended_match *)a)->id, second = ((const ended_match *)b)->id;
    return (first > second) - (first < second);
}

/* Counts, for each of `ended`, the times that the history lists it. */
static bool count_records(stack *s, const char *label, const ended_matches *ended, uint32_t *times,
                          problem *why)
{
    region memory = {0};
    char cursor[32] = "";
    const Pb__DuelsResponse *page;
    do {
        region_reset(&memory);
        const char *path = region_printf(&memory, "/v1/duels?limit=500&label=%s&cursor=%s", label, cursor);
        page = stack_call(s, "GET", path, NULL, &pb__duels_response__descriptor, &memory, why);
        for (size_t i = 0; page && i < page->n_duels; i++) {
            const ended_match *found = bsearch(&(ended_match){.id = page->duels[i]->id}, ended->items,
                                               ended->count, sizeof(*found), by_id);
            if (found)
                times[found - ended->items]++;
        }
        text_copy(cursor, sizeof(cursor), page ? page->next : "");
    } while (cursor[0]);
    region_free(&memory);
    return page != NULL;
}

static bool verify(stack *s, const ended_match *m, problem *why)
{
    region memory = {0};
    const Pb__Replay *replay = stack_call(s, "GET", region_printf(&memory, "/v1/duels/%u/replay", m->id),
                                          NULL, &pb__replay__descriptor, &memory, why);
    bool is_right = replay && replay_verify(replay, m->commitment, why) == REPLAY_VERIFIED;
    region_free(&memory);
    return is_right || problem_set(why, "the replay of match %u does not verify: %s", m->id, why->text);
}

bool stored_matches_check(stack *s, const char *label, ended_matches *ended, size_t sample, json_t *figures,
                          problem *why)
{
    if (ended->count == 0)
        return problem_set(why, "no match ended");
    qsort(ended->items, ended->count, sizeof(*ended->items), by_id);
    uint32_t *times = memory_new(ended->count, sizeof(*times));
    bool was_listed = count_records(s, label, ended, times, why), is_sound = was_listed;
    json_int_t stored_once = 0, verified = 0;
    for (size_t i = 0; was_listed && i < ended->count; i++) {
        stored_once += times[i] == 1;
        if (times[i] != 1)
            is_sound = problem_set(why, "match %u is stored %u times", ended->items[i].id, times[i]);
    }
    free(times);
    sample = LESSER(sample, ended->count);
    for (size_t i = 0; i < sample && is_sound; i++) {
        const ended_match *m = &ended->items[i * ended->count / sample];
        is_sound = !m->has_replay || verify(s, m, why);
        verified += m->has_replay && is_sound;
    }
    json_object_update_new(figures, json_pack("{s:I, s:I, s:I}", "ended", (json_int_t)ended->count,
                                              "storedOnce", stored_once, "verified", verified));
    return is_sound;
}
