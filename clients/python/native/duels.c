#include "clients/python/native/features.h"
#include "clients/python/native/loaded.h"
#include "game/game.h"
#include "protocol/commands.h"
#include "replay/replay.h"
#include "service/message.h"
#include "tactics/bots.h"

#include <endian.h>

typedef enum {
    OPPONENT_HOUSE,
    OPPONENT_RANDOM,
    OPPONENT_AGENT
} opponent_kind;

static const char *const OPPONENT_NAMES[] = {"house", "random", "agent", NULL};

typedef struct {
    fight_view view;
    action_repertoire known;
    action_menu menu;
} corner;

typedef struct {
    fight *current; /* `own`, or for one episode a replay's */
    fight *own;
    corner sides[DUEL_SIDES];
    random_stream random; /* for kits, places, keys and a random opponent */
    duel_bot house;
} bout;

struct env_duels {
    env_content *loaded;
    router *scratch;
    opponent_kind opponent;
    uint32_t agents_per_duel;
    const kit_set_definition *kit_set; /* NULL to draw one */
    symbol roles[DUEL_SIDES];
    float *observations;
    int8_t *masks;
    float *rewards;
    bool *ended;
    uint64_t refused;
    random_stream sampler;
    uint32_t count;
    bout *bouts;
};

static bool read_options(env_duels *all, const char *opponent, const char *kit_set,
                         const char *const roles[DUEL_SIDES], problem *why)
{
    const content *c = all->loaded->content;
    int kind = term_find(OPPONENT_NAMES, opponent);
    if (kind < 0)
        return problem_set(why, "the opponent must be house, random or agent, not '%s'", opponent);
    all->opponent = (opponent_kind)kind;
    all->agents_per_duel = kind == OPPONENT_AGENT ? 2 : 1;
    if (c->arenas.count == 0 || c->kit_sets.count == 0)
        return problem_set(why, "the content has no arena or no kit set");
    all->kit_set = content_kit_set(c, symbols_find(c->symbols, kit_set));
    if (*kit_set && !all->kit_set)
        return problem_set(why, "the content has no kit set '%s'", kit_set);
    for (int side = 0; side < DUEL_SIDES; side++) {
        all->roles[side] = symbols_find(c->symbols, roles[side]);
        vector_each (set, &c->kit_sets)
            if (*roles[side] && (!all->kit_set || set == all->kit_set) && !fight_role(set, all->roles[side]))
                return problem_set(why, "the kit set '%s' has no role '%s'",
                                   symbols_name(c->symbols, set->id), roles[side]);
    }
    return true;
}

env_duels *env_duels_new(env_content *loaded, uint32_t count, const char *opponent, const char *kit_set,
                         const char *first_role, const char *second_role, float *observations, int8_t *masks,
                         float *rewards, bool *ended, problem *why)
{
    env_duels *all = memory_new(1, sizeof *all);
    all->loaded = loaded;
    all->observations = observations;
    all->masks = masks;
    all->rewards = rewards;
    all->ended = ended;
    all->scratch = router_new();
    if (!read_options(all, opponent, kit_set, (const char *[]){first_role, second_role}, why)) {
        env_duels_free(all);
        return NULL;
    }
    all->count = count;
    all->bouts = memory_new(count, sizeof *all->bouts);
    for (bout *b = all->bouts; b < all->bouts + count; b++)
        b->current = b->own = fight_new(loaded->content, &loaded->content->arenas.items[0], all->scratch);
    return all;
}

static void leave_replay(bout *b)
{
    if (b->current != b->own)
        fight_free(b->current);
    b->current = b->own;
}

void env_duels_free(env_duels *all)
{
    for (bout *b = all->bouts; b && b < all->bouts + all->count; b++) {
        leave_replay(b);
        fight_free(b->own);
    }
    free(all->bouts);
    router_free(all->scratch);
    env_content_free(all->loaded);
    free(all);
}

static void key_stream(random_stream *r, uint64_t seed, uint64_t stream)
{
    const uint64_t words[RANDOM_KEY_BYTES / sizeof(uint64_t)] = {htole64(seed), htole64(stream)};
    random_key(r, (const uint8_t *)words);
}

void env_duels_seed(env_duels *all, uint64_t seed)
{
    key_stream(&all->sampler, seed, 0);
    for (uint32_t i = 0; i < all->count; i++)
        key_stream(&all->bouts[i].random, seed, (uint64_t)i + 1);
}

static void observe(const env_duels *all, bout *b)
{
    const fight *f = b->current;
    bool over = fight_is_over(f);
    for (int side = 0; side < DUEL_SIDES; side++) {
        corner *own = &b->sides[side];
        fight_view_of(f, side, &own->view);
        if (side == 1 && all->opponent == OPPONENT_HOUSE)
            return;
        if (f->ticks == 0)
            actions_survey(&own->known, &own->view, f->content);
        actions_list(&own->menu, &own->known, &own->view, f->content,
                     fight_legal_commands(f, side, ACTION_COMMAND_KINDS));
        if (side == 1 && all->opponent == OPPONENT_RANDOM)
            return;
        size_t row = (size_t)(b - all->bouts) * all->agents_per_duel + (size_t)side;
        features_write(&own->view, &own->menu, &own->known, f->content,
                       all->observations + row * FEATURE_COUNT);
        actions_write_mask(&own->menu, all->masks + row * ACTION_COUNT);
        all->ended[row] = over;
        all->rewards[row] = 0;
        if (over && f->result.winner != DUEL_NO_WINNER)
            all->rewards[row] = f->result.winner == side ? 1 : -1;
    }
}

static void begin(const env_duels *all, bout *b)
{
    leave_replay(b);
    const content *c = all->loaded->content;
    const kit_set_definition *set = all->kit_set ? all->kit_set : fight_draw_kit_set(c, &b->random);
    const kit_definition *kits[DUEL_SIDES];
    for (int side = 0; side < DUEL_SIDES; side++)
        kits[side] = fight_draw_kit(fight_draw_role(set, all->roles[side], &b->random), &b->random);
    fight_start start;
    fight_start_from_kits(&start, c, b->own->arena, kits, &b->random);
    uint8_t key[RANDOM_KEY_BYTES];
    random_fill(&b->random, key, sizeof key);
    fight_begin(b->own, &start, key);
    observe(all, b);
}

void env_duels_reset(env_duels *all)
{
    for (uint32_t i = 0; i < all->count; i++)
        begin(all, &all->bouts[i]);
}

bool env_duels_reset_to_replay(env_duels *all, const void *bytes, size_t size, problem *why)
{
    region memory = {0};
    const Pb__Replay *replay = replay_read(bytes, size, &memory, why);
    fight *replayed = replay ? replay_begin_fight(replay, all->loaded->table, why) : NULL;
    region_free(&memory);
    if (!replayed)
        return false;
    leave_replay(all->bouts);
    all->bouts->current = replayed;
    observe(all, all->bouts);
    return true;
}

bool env_duels_command(env_duels *all, uint32_t agent, const void *bytes, size_t size, problem *why)
{
    fight *f = all->bouts[agent / all->agents_per_duel].current;
    if (fight_is_over(f))
        return problem_set(why, "the duel is over");
    region memory = {0};
    const Pb__Command *message = message_unpack(&pb__command__descriptor, bytes, size, &memory, why);
    command order;
    bool ok = message && command_from_message(f->content, message, &memory, &order, why) == ACCEPTED;
    refusal verdict = ok ? fight_command(f, (int)(agent % all->agents_per_duel), &order) : ACCEPTED;
    if (verdict != ACCEPTED)
        ok = problem_set(why, "%s (%s)", refusal_message(verdict), refusal_code(verdict));
    region_free(&memory);
    return ok;
}

static uint32_t draw_action(const action_menu *menu, random_stream *r)
{
    uint32_t open = menu->open;
    for (uint32_t skipped = random_below(r, (uint32_t)__builtin_popcount(open)); skipped > 0; skipped--)
        open &= open - 1;
    return (uint32_t)__builtin_ctz(open);
}

/* Whether the action did what it stands for. */
static bool act(bout *b, int side, uint32_t action)
{
    const corner *own = &b->sides[side];
    command order;
    return action == ACTION_WAIT ||
           (actions_command(action, &own->menu, &own->known, &own->view, b->current->content, &order) &&
            fight_command(b->current, side, &order) == ACCEPTED);
}

static void act_as_house(bout *b)
{
    /* Seeded by the fight's key, so that it takes no number from the stream that draws the kits. */
    if (b->current->ticks == 0) {
        uint64_t seed;
        memcpy(&seed, b->current->key, sizeof seed);
        duel_bot_begin(&b->house, bot_kind_find("house"), le64toh(seed));
    }
    command orders[TACTICS_COMMANDS_MAX];
    uint32_t count = duel_bot_decide(&b->house, &b->sides[1].view, b->current->content, orders);
    for (uint32_t i = 0; i < count; i++)
        fight_command(b->current, 1, &orders[i]);
}

void env_duels_step(env_duels *all, const int64_t *actions)
{
    for (bout *b = all->bouts; b < all->bouts + all->count; b++, actions += all->agents_per_duel) {
        if (fight_is_over(b->current)) {
            begin(all, b);
            continue;
        }
        for (uint32_t side = 0; side < all->agents_per_duel; side++)
            all->refused += !act(b, (int)side, (uint32_t)actions[side]);
        if (all->opponent == OPPONENT_HOUSE)
            act_as_house(b);
        if (all->opponent == OPPONENT_RANDOM)
            act(b, 1, draw_action(&b->sides[1].menu, &b->random));
        fight_step(b->current);
        observe(all, b);
    }
}

void env_duels_sample(env_duels *all, int64_t *actions)
{
    for (const bout *b = all->bouts; b < all->bouts + all->count; b++)
        for (uint32_t side = 0; side < all->agents_per_duel; side++)
            *actions++ = draw_action(&b->sides[side].menu, &all->sampler);
}

uint64_t env_duels_refused(const env_duels *all)
{
    return all->refused;
}
