/* Verifies a replay: checks its commitment, runs its fight again, and compares every frame and the result. */
#include "content/load.h"
#include "protocol/commands.h"
#include "protocol/duel_message.h"
#include "protocol/values.h"
#include "replay/frames.h"
#include "service/message_json.h"

#include <sodium.h>

typedef struct {
    const Pb__Replay *replay;
    symbols *names;
    const content *content;
    fight *fight;
    fight_start start;
    uint8_t secret[DUEL_SECRET_BYTES];
    frame_writer writer;
    buffer made, first, second;
    region memory;
    replay_watcher *watcher;
    void *context;
    problem *why;
} checker;

static bool same_message(checker *k, const void *a, const void *b)
{
    buffer_clear(&k->first);
    buffer_clear(&k->second);
    message_pack(a, &k->first);
    message_pack(b, &k->second);
    return k->first.size == k->second.size &&
           (!k->first.size || memcmp(k->first.data, k->second.data, k->first.size) == 0);
}

static const void *unpack_made(checker *k, const ProtobufCMessageDescriptor *type)
{
    return message_unpack(type, k->made.data, k->made.size, &k->memory, k->why);
}

static bool read_hex(const char *text, uint8_t *out, size_t size)
{
    size_t read = 0;
    return strlen(text) == size * 2 && sodium_hex2bin(out, size, text, size * 2, NULL, &read, NULL) == 0 &&
           read == size;
}

static item_amount read_stack(const checker *k, const char *item, uint32_t quantity)
{
    return (item_amount){symbols_find(k->names, item), (int32_t)LESSER(quantity, INT32_MAX)};
}

/* Skips invalid values. check_starts() then notices them, since the start does not encode to the same bytes.
 */
static void read_start(const checker *k, const Pb__FighterStart *m, fighter_start *out)
{
    out->id = m->id;
    text_copy(out->name, sizeof(out->name), m->name);
    if (m->position)
        out->at = tile_clamped(m->position->x, m->position->z);
    for (size_t i = 0; i < m->n_skills; i++)
        if ((uint32_t)m->skills[i]->skill - 1 < SKILL_COUNT)
            out->levels[m->skills[i]->skill - 1] = (int32_t)LESSER(m->skills[i]->level, INT32_MAX);
    for (size_t i = 0; i < m->n_inventory; i++)
        if (m->inventory[i]->slot < INVENTORY_SLOTS_MAX)
            out->inventory[m->inventory[i]->slot] =
                read_stack(k, m->inventory[i]->item, m->inventory[i]->quantity);
    for (size_t i = 0; i < m->n_equipment; i++) {
        worn_slot slot = worn_slot_from_message(m->equipment[i]->slot);
        if (slot != SLOT_NONE)
            out->equipment[slot] = read_stack(k, m->equipment[i]->item, m->equipment[i]->quantity);
    }
    out->style = style_from_message(m->style);
    out->autocast = symbols_find(k->names, m->autocast);
    out->defensive_autocast = m->defensive_autocast;
    out->running = m->running;
    out->auto_retaliate = m->auto_retaliate;
}

static bool check_starts(checker *k, const arena_definition *arena)
{
    k->start.engine = k->replay->engine_version;
    k->start.hidden_rolls = k->replay->hidden_rolls;
    k->start.has_rule_set = *k->replay->rule_set;
    int named_set = k->start.has_rule_set ? term_find(rule_set_names, k->replay->rule_set) : 0;
    if (named_set < 0)
        return problem_set(k->why, "the replay names a rule set that does not exist");
    k->start.rule_set = (rule_set)named_set;
    if (!duel_terms_read(k->replay->duel->rules, &k->start.terms))
        return problem_set(k->why, "the duel's rules ban a slot that does not exist");
    for (int side = 0; side < DUEL_SIDES; side++)
        read_start(k, k->replay->starts[side], &k->start.fighters[side]);
    problem fault;
    if (!fight_start_check(&k->start, k->content, arena, &fault))
        return problem_set(k->why, "the starting state is impossible: %s", fault.text);
    for (int side = 0; side < DUEL_SIDES; side++) {
        buffer_clear(&k->made);
        fighter_start_write(&k->writer, &k->start, side, k->names, &k->made);
        const Pb__Replay *made = unpack_made(k, &pb__replay__descriptor);
        if (!made || !same_message(k, made->starts[0], k->replay->starts[side]))
            return problem_set(k->why, "the start of fighter %d has a stray, repeated or misplaced value",
                               side);
    }
    return true;
}

static bool check_commitment(checker *k, const char *published)
{
    const Pb__Duel *record = k->replay->duel;
    uint8_t claimed[DUEL_COMMITMENT_BYTES];
    uint8_t other[DUEL_COMMITMENT_BYTES];
    if (!read_hex(record->secret, k->secret, sizeof(k->secret)) ||
        !read_hex(record->commitment, claimed, sizeof(claimed)))
        return problem_set(k->why, "the secret and the commitment must each be 64 hexadecimal digits");
    if (published &&
        (!read_hex(published, other, sizeof(other)) || memcmp(other, claimed, sizeof(other)) != 0))
        return problem_set(k->why, "the replay's commitment is %s, not the one given", record->commitment);
    const char *excerpt = k->replay->content;
    fight_commitment(&(fight_committed){record->id, &k->start, k->names, excerpt, strlen(excerpt), k->secret},
                     other);
    if (memcmp(other, claimed, sizeof(other)) != 0)
        return problem_set(
            k->why, "the commitment does not match the duel's id, rules, starting state, content and secret");
    return true;
}

static bool take_commands(checker *k, const Pb__ReplayFrame *frame, size_t tick)
{
    for (size_t i = 0; i < frame->n_commands; i++) {
        const Pb__ReplayCommand *given = frame->commands[i];
        if (given->fighter >= DUEL_SIDES || given->abandoned == (given->command != NULL))
            return problem_set(k->why, "tick %zu: command %zu is malformed", tick, i);
        if (given->abandoned) {
            fight_abandon(k->fight, (int)given->fighter,
                          given->timed_out ? DUEL_REASON_TIMEOUT : DUEL_REASON_DISCONNECT);
            continue;
        }
        command c = {0};
        refusal why = command_from_message(k->content, given->command, &k->memory, &c, NULL);
        if (!why)
            why = fight_command(k->fight, (int)given->fighter, &c);
        if (why)
            return problem_set(k->why, "tick %zu: command %zu is refused (%s)", tick, i, refusal_code(why));
    }
    return true;
}

static const char *show(const void *message, buffer *text)
{
    buffer_clear(text);
    if (!message)
        return "nothing";
    message_to_json(message, text);
    return buffer_text(text);
}

/* Compares two lists of messages. */
static bool check_list(checker *k, size_t tick, const char *what, const void *given_list, size_t given_count,
                       const void *made_list, size_t made_count)
{
    for (size_t i = 0; i < GREATER(given_count, made_count); i++) {
        const void *given = i < given_count ? ((void *const *)given_list)[i] : NULL;
        const void *made = i < made_count ? ((void *const *)made_list)[i] : NULL;
        if (!given || !made || !same_message(k, given, made))
            return problem_set(k->why,
                               "tick %zu: %s %zu differs: the replay has %.200s, the fight gives %.200s",
                               tick, what, i, show(given, &k->first), show(made, &k->second));
    }
    return true;
}

static bool check_frame(checker *k, size_t tick)
{
    const Pb__ReplayFrame *given = k->replay->frames[tick];
    region_reset(&k->memory);
    vector_clear(&k->fight->inputs);
    if (given->tick != tick)
        return problem_set(k->why, "frame %zu is numbered %u", tick, given->tick);
    if (fight_is_over(k->fight))
        return problem_set(k->why, "the fight ends in tick %zu, but the replay goes on", tick - 1);
    if (tick > 0) {
        if (!take_commands(k, given, tick))
            return false;
        fight_step(k->fight);
    }
    buffer_clear(&k->made);
    frame_write(&k->writer, k->fight, 0, &k->made);
    const Pb__ReplayFrame *made = unpack_made(k, &pb__replay_frame__descriptor);
    return made &&
           check_list(k, tick, "command", given->commands, given->n_commands, made->commands,
                      made->n_commands) &&
           check_list(k, tick, "event", given->events, given->n_events, made->events, made->n_events) &&
           check_list(k, tick, "entity", given->entities, given->n_entities, made->entities,
                      made->n_entities);
}

static bool check_result(checker *k)
{
    const fight *f = k->fight;
    const Pb__Duel *record = k->replay->duel;
    if (!fight_is_over(f))
        return problem_set(k->why, "the replay stops in tick %u, before the fight ends", f->ticks);
    const char *winner = f->result.winner == DUEL_NO_WINNER ? "" : f->start.fighters[f->result.winner].name;
    const char *reason = duel_reason_name(f->result.reason);
    if (strcmp(record->winner, winner) != 0 || strcmp(record->reason, reason) != 0 ||
        record->fight_ticks != f->ticks)
        return problem_set(k->why, "the result differs: the fight gives the winner \"%s\", by %s, in tick %u",
                           winner, reason, f->ticks);
    for (int side = 0; side < DUEL_SIDES; side++) {
        const Pb__Fighter *given = record->fighters[side];
        const player *p = f->fighters[side];
        if (given->id != p->body.id || strcmp(given->name, p->name) != 0 ||
            given->hp != (uint32_t)p->body.hp || given->max_hp != (uint32_t)p->body.max_hp ||
            given->damage_dealt != p->damage_dealt)
            return problem_set(k->why,
                               "the result differs in the name, id, hitpoints or damage of fighter %d", side);
    }
    return true;
}

static bool same_bounds(const Pb__Bounds *given, rect floor)
{
    return given && given->min_x == floor.min_x && given->min_z == floor.min_z &&
           given->max_x == floor.max_x && given->max_z == floor.max_z;
}

/* Sets `k->fight` if all that comes before the first tick is in order. */
static bool begin(checker *k, const char *published)
{
    const Pb__Replay *replay = k->replay;
    const Pb__Duel *record = replay->duel;
    if (!record || record->n_fighters != DUEL_SIDES || replay->n_starts != DUEL_SIDES)
        return problem_set(k->why, "a replay needs a duel with two fighters, and a start for each");
    if (replay->n_frames > REPLAY_MAX_FRAMES)
        return problem_set(k->why, "a replay has at most %d frames", REPLAY_MAX_FRAMES);
    problem fault;
    k->content = content_from_bundle(k->names, replay->content, strlen(replay->content), &fault);
    if (!k->content)
        return problem_set(k->why, "the replay's content is bad: %s", fault.text);
    const arena_definition *arena = content_arena(k->content, (int32_t)record->arena);
    if (!arena || !same_bounds(record->bounds, arena->floor))
        return problem_set(k->why, "the replay's content has no arena %u with the duel's bounds",
                           record->arena);
    if (!check_starts(k, arena) || !check_commitment(k, published))
        return false;

    uint8_t key[RANDOM_KEY_BYTES];
    fight_key(k->secret, record->fighters[0]->nonce, record->fighters[1]->nonce, key);
    k->fight = fight_new(k->content, arena, NULL);
    fight_begin(k->fight, &k->start, record->seeded ? k->secret : key);
    return true;
}

static void checker_free(checker *k)
{
    content_release(k->content);
    frame_writer_free(&k->writer);
    buffer_free(&k->made);
    buffer_free(&k->first);
    buffer_free(&k->second);
    region_free(&k->memory);
}

static bool is_of_known_engine(const Pb__Replay *replay, problem *why)
{
    return (replay->format_version == REPLAY_LAYOUT_VERSION && replay->engine_version >= 1 &&
            replay->engine_version <= FIGHT_ENGINE_VERSION) ||
           problem_set(why,
                       "it is from engine %u in format %u, and this release knows engines up to %d "
                       "in format %d: it can be watched, but not run again",
                       replay->engine_version, replay->format_version, FIGHT_ENGINE_VERSION,
                       REPLAY_LAYOUT_VERSION);
}

fight *replay_begin_fight(const Pb__Replay *replay, symbols *table, problem *why)
{
    checker k = {.replay = replay, .names = table, .why = why};
    if (is_of_known_engine(replay, why))
        begin(&k, NULL);
    checker_free(&k);
    return k.fight;
}

static void tell_watcher(void *context, const attack_report *report)
{
    const checker *k = context;
    k->watcher(k->context, k->fight, report);
}

replay_verdict replay_verify(const Pb__Replay *replay, const char *commitment, problem *why)
{
    return replay_watch(replay, commitment, NULL, NULL, why);
}

replay_verdict replay_watch(const Pb__Replay *replay, const char *commitment, replay_watcher *watcher,
                            void *context, problem *why)
{
    if (!is_of_known_engine(replay, why))
        return REPLAY_OTHER_ENGINE;
    checker k = {
        .replay = replay, .names = symbols_new(), .watcher = watcher, .context = context, .why = why};
    begin(&k, commitment);
    bool verified = k.fight != NULL;
    if (verified)
        k.fight->recording = true;
    if (verified && watcher)
        fight_observe_attacks(k.fight, tell_watcher, &k);
    for (size_t tick = 0; verified && tick < replay->n_frames; tick++)
        verified = check_frame(&k, tick);
    verified = verified && check_result(&k);
    fight_free(k.fight);
    checker_free(&k);
    symbols_free(k.names);
    return verified ? REPLAY_VERIFIED : REPLAY_WRONG;
}
