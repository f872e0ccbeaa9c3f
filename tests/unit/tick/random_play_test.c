/* Seeded random play, with sessions of every form, lost frames, reconnections, duels and a crash. */
#include "service/message.h"
#include "tests/unit/tick/view_checks.h"

enum {
    PLAYERS = 16,
    CLIENTS = PLAYERS + 4, /* the rest are spectators */
    TICKS = 150,
    CRASH_TICK = 120,
    SEEDS = 4,
    FIELDS_IN_TABLE = 21, /* of short events, in docs/updates.md */
};

typedef struct {
    uint64_t seed;
    uint32_t threads;
    bool swaps_deltas; /* the other half of the clients ask for them */
} play_plan;

typedef struct {
    play_plan plan;
    bool crowded;
    rig *rig;
    random_stream dice;
    viewer *clients[CLIENTS];
    /* What came of it. */
    buffer states; /* all that each client knew after each tick */
    buffer frames;
    uint32_t deaths, changes, cleared, emotes, splices, fighter_ticks;
    uint64_t filled_fields[EVENT_KIND_LIMIT];
} play;

static uint32_t roll(play *p, uint32_t sides)
{
    return random_below(&p->dice, sides);
}

static uint32_t crowd_of(uint32_t client)
{
    static const uint32_t SIZES[] = {0, 3, 0, 1, 0, 250, 0, 6};
    return SIZES[client / 2 % COUNT_OF(SIZES)];
}

static const char *wishes_of(play *p, uint32_t client)
{
    return region_printf(&p->rig->memory, ", 'deltas': %s, 'crowd': %u, 'briefEvents': %s",
                         client % 2 != p->plan.swaps_deltas ? "true" : "false", crowd_of(client),
                         client % 3 ? "false" : "true");
}

static const char *role_of(uint32_t client)
{
    return client < PLAYERS ? "PLAYER" : "SPECTATOR";
}

static void connect_client(play *p, uint32_t client)
{
    p->clients[client] =
        rig_open(p->rig, GATEWAY + roll(p, 2), role_of(client), client + 1, wishes_of(p, client));
    p->clients[client]->crowd = crowd_of(client);
}

/* As a gateway does after a gap. */
static void ask_for_snapshot(play *p, uint32_t client)
{
    const viewer *v = p->clients[client];
    rig_send(p->rig, v->peer, &bus__open_session__descriptor,
             "{'session': %u, 'role': 'SESSION_ROLE_%s', 'identity': {'account': %u}%s}", v->session,
             role_of(client), v->account, wishes_of(p, client));
}

/* The squares lie across the border of two pages of zones. */
static tile some_tile(play *p)
{
    int32_t spread = p->crowded ? 9 : 30;
    int32_t x = random_between(&p->dice, -spread, spread) - (p->crowded ? 6 : 0);
    return WILDS(x, random_between(&p->dice, -spread, LESSER(spread, 15)));
}

static tile beside_arena(const play *p)
{
    rect floor = game_content(core_game(p->rig->core))->arenas.items[0].floor;
    return (tile){floor.min_x - 1, rect_centre(floor).z};
}

static void act_as_player(play *p, viewer *v)
{
    static const char *const ERRANDS[KIND_COUNT] = {"attack", "attack", "loot", "pickUp", "interact"};
    static const char *const OTHERS[] = {"'drop': {'item': 'coins', 'quantity': 1}",
                                         "'equip': {'item': 'shortbow'}",
                                         "'equip': {'item': 'bronze_arrow'}",
                                         "'equip': {'item': 'bronze_sword'}",
                                         "'setAutocast': {'spell': 'wind_strike'}",
                                         "'eat': {'item': 'shrimp'}",
                                         "'drink': {'item': 'attack_potion_1'}",
                                         "'setPrayer': {'prayer': 'thick_skin', 'on': true}",
                                         "'setRun': {'on': true}",
                                         "'chat': {'text': 'hello'}",
                                         "'setStyle': {'style': 'STYLE_DEFENSIVE'}",
                                         "'unequip': {'slot': 'WORN_SLOT_WEAPON'}",
                                         "'joinQueue': {}",
                                         "'forfeit': {}",
                                         "'logout': {}"};
    rig *r = p->rig;
    const entity *body = &rig_player(r, v->account)->body;
    tile to = some_tile(p);
    const Pb__Entity *other = v->entities.items[roll(p, v->entities.count)];
    uint32_t choice = roll(p, 24);
    if (choice < 4)
        rig_command(r, v, "'move': {'x': %d, 'z': %d}", to.x, to.z);
    else if (choice < 8)
        rig_command(r, v, "'%s': {'target': %u}", ERRANDS[other->kind - 1], other->id);
    else if (choice < 13)
        rig_command(r, v, "%s", OTHERS[roll(p, COUNT_OF(OTHERS))]);
    else if (choice == 13 || body->at.x < 500)
        game_teleport(core_game(r->core), body->id, roll(p, 6) ? to : beside_arena(p));
    else if (choice == 14 && roll(p, 4) == 0)
        game_damage(core_game(r->core), body->id, 9);
    else if (choice == 15 && roll(p, 4) == 0)
        game_give(core_game(r->core), body->id, scene_symbol("attack_potion_1"), 1);
}

static void act_as_spectator(play *p, const viewer *v)
{
    tile at = roll(p, 3) ? some_tile(p) : beside_arena(p);
    uint32_t choice = roll(p, 16);
    if (choice < 3)
        rig_command(p->rig, v, "'watch': {'place': {'x': %d, 'z': %d}}", at.x, at.z);
    else if (choice == 3)
        rig_command(p->rig, v, "'watch': {}");
}

static void act(play *p, uint32_t client)
{
    viewer *v = p->clients[client];
    uint32_t choice = roll(p, 60);
    if (v && !v->closed && choice == 0)
        rig_close(p->rig, v, true);
    if (!v || v->closed || (client < PLAYERS && choice == 1))
        connect_client(p, client);
    else if (choice == 2 || v->peer == p->rig->deaf_peer)
        ask_for_snapshot(p, client);
    else if (v->updates && client >= PLAYERS)
        act_as_spectator(p, v);
    else if (v->updates && rig_player(p->rig, v->account))
        act_as_player(p, v);
}

static void start_a_duel(rig *r)
{
    if (r->report && r->report->n_queue >= DUEL_SIDES)
        rig_send(r, DUEL_SERVICE, &bus__start_duel__descriptor,
                 "{'entrants': [{'account': %u}, {'account': %u}]}", r->report->queue[0]->account,
                 r->report->queue[1]->account);
}

static int compare_ids(const void *a, const void *b)
{
    entity_id first = (*(const Pb__Entity *const *)a)->id;
    entity_id second = (*(const Pb__Entity *const *)b)->id;
    return (first > second) - (first < second);
}

/* As the update that would have said everything. */
static void note_state(play *p, viewer *v)
{
    Pb__Update whole = *v->update;
    for (size_t i = 0; i < whole.n_entities; i++) {
        p->cleared += (uint32_t)whole.entities[i]->n_cleared;
        p->changes += !whole.entities[i]->kind;
    }
    p->emotes += (uint32_t)whole.n_emotes;
    p->splices += whole.self_change ? (uint32_t)whole.self_change->n_splices : 0;
    for (size_t kind = 0; kind < EVENT_KIND_LIMIT; kind++)
        p->filled_fields[kind] |= v->filled_fields[kind];
    if (v->entities.count)
        qsort(v->entities.items, v->entities.count, sizeof(Pb__Entity *), compare_ids);
    whole.entities = v->entities.items;
    whole.n_entities = v->entities.count;
    whole.self = v->self;
    whole.self_change = NULL;
    whole.n_removed = whole.n_emotes = 0;
    for (size_t i = 0; i < whole.n_events; i++)
        p->deaths += whole.events[i]->kind_case == PB__EVENT__KIND_ENTITY_DEATH;
    message_pack(&whole.base, &p->states);
}

static void play_tick(play *p)
{
    rig *r = p->rig;
    for (uint32_t client = 0; client < CLIENTS; client++)
        act(p, client);
    start_a_duel(r);
    r->deaf_peer = roll(p, 25) == 0 ? GATEWAY + roll(p, 2) : 0;
    rig_tick(r, 1);
    for (uint32_t client = 0; client < CLIENTS; client++) {
        viewer *v = p->clients[client];
        if (!v->updates || v->closed || v->update->tick != core_current_tick(r->core))
            continue;
        if (client < PLAYERS) {
            assert_view_is_true(r, v, p->crowded);
            p->fighter_ticks += player_is_away(rig_player(r, v->account));
        }
        note_state(p, v);
    }
}

static play play_out(play_plan plan)
{
    play p = {.plan = plan, .crowded = plan.seed % 2 == 0};
    core_options options = core_default_options();
    options.incarnation = plan.seed;
    options.threads = plan.threads;
    options.zone_crowd = p.crowded ? 2 : 1000;
    p.rig = rig_new(&options);
    p.rig->sent = &p.frames;
    random_seed(&p.dice, plan.seed);
    for (int32_t i = 0; i < 12; i++)
        npc_spawn(core_game(p.rig->core), scene_symbol(i % 3 ? "goblin" : "giant_rat"), WILDS(i - 12, i % 4));
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        if (tick == CRASH_TICK) {
            rig_crash(p.rig);
            for (uint32_t client = 0; client < CLIENTS; client++)
                ask_for_snapshot(&p, client);
        }
        play_tick(&p);
    }
    rig_free(p.rig);
    return p;
}

static bool are_equal(const buffer *a, const buffer *b)
{
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

static void play_free(play *p)
{
    buffer_free(&p->states);
    buffer_free(&p->frames);
}

START_TEST(deltas_give_the_same_true_state_as_whole_updates)
{
    uint64_t filled_fields[EVENT_KIND_LIMIT] = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        play first = play_out((play_plan){seed, 1, false});
        play swapped = play_out((play_plan){seed, 1, true});
        ck_assert_msg(are_equal(&first.states, &swapped.states), "the states differ with seed %u",
                      (unsigned)seed);
        ck_assert(first.deaths > 0 && first.changes > 1000 && first.fighter_ticks > 0);
        ck_assert(first.cleared > 0 && first.emotes > 0 && first.splices > 0);
        for (size_t kind = 0; kind < EVENT_KIND_LIMIT; kind++)
            filled_fields[kind] |= first.filled_fields[kind] | swapped.filled_fields[kind];
        play_free(&first);
        play_free(&swapped);
    }
    int filled = 0;
    for (size_t kind = 0; kind < EVENT_KIND_LIMIT; kind++)
        filled += __builtin_popcountll(filled_fields[kind]);
    ck_assert_int_eq(filled, FIELDS_IN_TABLE);
}
END_TEST

START_TEST(frames_are_the_same_on_any_number_of_threads)
{
    for (uint64_t seed = SEEDS + 1; seed <= SEEDS + 2; seed++) {
        play alone = play_out((play_plan){seed, 1, false});
        play shared = play_out((play_plan){seed, 4, false});
        ck_assert(alone.frames.size > 0 && are_equal(&alone.frames, &shared.frames));
        play_free(&alone);
        play_free(&shared);
    }
}
END_TEST

SUITE("random_play", deltas_give_the_same_true_state_as_whole_updates,
      frames_are_the_same_on_any_number_of_threads)
