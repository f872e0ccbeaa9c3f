/* Replays, and the view that an outside agent has of a fight. */
#include "content/load.h"
#include "protocol/duel_message.h"
#include "protocol/entities.h"
#include "protocol/events.h"
#include "protocol/self.h"
#include "protocol/tactics_client.h"
#include "protocol/wire.h"
#include "replay/encoding.h"
#include "service/message_json.h"
#include "tests/unit/support/stage.h"
#include "tickstone/v1/update.fields.h"

static stage *fought(const char *overlay)
{
    stage *t = stage_new(overlay);
    stage_schedule(t, t->ada, "mage", t->bob, "melee");
    scene_do(t->scene, t->bob, COMMAND_SET_NONCE, .text = "salt");
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
    scene_do(t->scene, t->ada, COMMAND_CHAT, .text = "En garde \xe2\x9a\x94");
    stage_fight_out(t, t->ada);
    return t;
}

static void assert_wrong(const Pb__Replay *replay, const char *words)
{
    problem why = {""};
    ck_assert_int_eq(replay_verify(replay, NULL, &why), REPLAY_WRONG);
    ck_assert_msg(strstr(why.text, words), "\"%s\" lacks \"%s\"", why.text, words);
}

static Pb__Event *first_event(const Pb__Replay *replay, Pb__Event__KindCase kind)
{
    for (size_t tick = 0; tick < replay->n_frames; tick++)
        for (size_t i = 0; i < replay->frames[tick]->n_events; i++)
            if (replay->frames[tick]->events[i]->kind_case == kind)
                return replay->frames[tick]->events[i];
    ck_abort_msg("the replay has no event of kind %d", kind);
    return NULL;
}

START_TEST(a_replay_has_what_happened_live_and_verifies_in_both_encodings)
{
    static const char *const overlays[] = {NULL, "{rules: {ruleSet: osrs}}"};
    for (size_t i = 0; i < COUNT_OF(overlays); i++) {
        stage *t = fought(overlays[i]);
        const Pb__Replay *replay = stage_replay(t);
        uint32_t hits = 0;
        for (size_t tick = 0; tick < replay->n_frames; tick++)
            for (size_t n = 0; n < replay->frames[tick]->n_events; n++) {
                const Pb__Event *e = replay->frames[tick]->events[n];
                if (e->kind_case == PB__EVENT__KIND_ENTITY_DAMAGED)
                    ck_assert_int_eq(
                        e->entity_damaged->damage,
                        scene_nth(t->scene, EVENT_ENTITY_DAMAGED, ENTITY_NONE, hits++)->event.damaged.damage);
            }
        ck_assert_uint_eq(hits, scene_count(t->scene, EVENT_ENTITY_DAMAGED, ENTITY_NONE));
        ck_assert_str_eq(first_event(replay, PB__EVENT__KIND_CHAT)->chat->text, "En garde \xe2\x9a\x94");
        ck_assert_uint_eq(replay->frames[0]->n_entities, 2);
        ck_assert_ptr_null(strstr(replay->content, "rune_scimitar"));
        problem why;
        ck_assert_int_eq(replay_verify(replay, replay->duel->commitment, &why), REPLAY_VERIFIED);

        buffer_clear(&t->replay);
        buffer_append_text(&t->replay, "\xef\xbb\xbf\r\n");
        message_to_json(&replay->base, &t->replay);
        stage_assert_verifies(t);
        stage_free(t);
    }
}
END_TEST

START_TEST(a_changed_replay_does_not_verify)
{
    stage *t = fought(NULL);
    Pb__Replay *r;
#define CHANGED(change, words) (r = stage_replay(t), (change), assert_wrong(r, words))
    CHANGED(r->duel->id++, "commitment");
    CHANGED(r->duel->secret = r->duel->commitment, "commitment");
    CHANGED(r->duel->secret = "", "hexadecimal");
    CHANGED(r->duel->rules->no_forfeit = true, "commitment");
    CHANGED(r->starts[0]->skills[0]->level++, "commitment");
    CHANGED(r->starts[0]->inventory[0]->quantity++, "commitment");
    CHANGED(r->starts[1]->name = "eve", "commitment");
    CHANGED(r->content = region_printf(&t->memory, "%s ", r->content), "commitment");
    CHANGED(r->content = "{", "content");
    CHANGED(r->starts[0]->skills[0]->level = 1000, "impossible");
    CHANGED(r->starts[0]->position->x += 100, "impossible");
    CHANGED(r->starts[0]->inventory[0]->slot = 28, "stray");
    CHANGED(r->duel->bounds->max_x++, "arena");
    CHANGED(r->n_starts = 1, "two fighters");
    CHANGED(r->duel->fighters[1]->nonce = "pepper", "tick");
    CHANGED(first_event(r, PB__EVENT__KIND_ENTITY_DAMAGED)->entity_damaged->damage++, "event");
    CHANGED(first_event(r, PB__EVENT__KIND_CHAT)->chat->text = "I yield", "event");
    CHANGED(r->frames[1]->n_events--, "event");
    CHANGED(r->frames[1]->n_commands = 0, "tick 1");
    CHANGED(r->frames[1]->commands[0]->fighter = 2, "malformed");
    CHANGED(r->frames[0]->entities[0]->hp++, "entity");
    CHANGED(r->frames[2]->tick++, "numbered");
    CHANGED(r->n_frames--, "before the fight ends");
    /* The content is looked at after the count, and before the frames that are not there. */
    CHANGED((r->n_frames = REPLAY_MAX_FRAMES, r->content = "{"), "content");
    CHANGED((r->n_frames = REPLAY_MAX_FRAMES + 1, r->content = "{"), "at most");
    CHANGED(r->duel->winner = "", "result");
    CHANGED(r->duel->reason = "forfeit", "result");
    CHANGED(r->duel->fighters[0]->damage_dealt++, "result");
    CHANGED(r->duel->fighters[0]->name = "eve", "result");

    problem why;
    r = stage_replay(t);
    ck_assert_int_eq(replay_verify(r, r->duel->secret, &why), REPLAY_WRONG);
    r->engine_version++;
    ck_assert_int_eq(replay_verify(r, NULL, &why), REPLAY_OTHER_ENGINE);
    stage_free(t);
}
END_TEST

START_TEST(a_match_is_fought_and_verified_without_a_world)
{
    const content *c = scene_content();
    const kit_definition *kit = c->kit_sets.items->roles.items->kits.items;
    random_stream r;
    random_seed(&r, 1);
    fight_start start;
    fight_start_from_kits(&start, c, c->arenas.items, (const kit_definition *[]){kit, kit}, &r);
    match m = {.id = 9, .sides = {{.id = 1, .name = "ada"}, {.id = 2, .name = "bob"}}, .secret = {5}};
    fight *f = fight_open(&m, DUEL_PHASE_COUNTDOWN, c, c->arenas.items, &start, NULL);
    while (m.phase != DUEL_PHASE_CLOSED) {
        if (m.phase == DUEL_PHASE_FIGHTING)
            tactics_play(f, (const tactics_rules *[]){&c->rules.tactics, &c->rules.tactics});
        fight_advance(f, &m, (fight_hosting){{true, true}, true, true});
    }
    ck_assert(m.revealed && m.result.reason == DUEL_REASON_KILL);

    buffer packed = {0};
    region memory = {0};
    problem why;
    replay_pack(&m, f, 0, &packed);
    ck_assert_int_eq(replay_verify(replay_read(packed.data, packed.size, &memory, &why), NULL, &why),
                     REPLAY_VERIFIED);
    region_free(&memory);
    buffer_free(&packed);
    fight_free(f);
}
END_TEST

START_TEST(an_engines_encoding_leaves_out_what_came_later)
{
    enum {
        LATER = 60 /* a field that no message has yet */
    };
    buffer known = {0};
    buffer later = {0};
    buffer out = {0};
    for (buffer *event_bytes = &known; event_bytes; event_bytes = event_bytes == &known ? &later : NULL) {
        size_t whole = wire_open(event_bytes, 1);
        wire_uint(event_bytes, EVENT_TICK, 7);
        size_t kind = wire_open(event_bytes, EVENT_ATE);
        wire_uint(event_bytes, ATE_HEALED, 3);
        wire_uint(event_bytes, LATER, event_bytes == &later);
        wire_close(event_bytes, kind);
        wire_close(event_bytes, whole);
    }
    encoding_write(1, &pb__event__descriptor, later.data + 2, later.size - 2, 1, &out);
    ck_assert_uint_lt(known.size, later.size);
    ck_assert_uint_eq(out.size, known.size);
    ck_assert_mem_eq(out.data, known.data, known.size);

    buffer_clear(&later);
    wire_uint(&later, EVENT_TICK, 7);
    wire_bytes_always(&later, LATER, "", 0);
    encoding_write(1, &pb__event__descriptor, later.data, later.size, 1, &out);
    ck_assert_uint_eq(out.size, known.size);
    buffer_free(&known);
    buffer_free(&later);
    buffer_free(&out);
}
END_TEST

/* Every role against every other, in each kit set. */
static void assert_all_verify(const content *c)
{
    stage *t = stage_on(scene_seeded(c, 1));
    vector_each (set, &c->kit_sets)
        for (uint32_t pair = 0; pair < set->roles.count * set->roles.count; pair++) {
            scene_do(t->scene, t->ada, COMMAND_JOIN_QUEUE,
                     .wishes.role = set->roles.items[pair / set->roles.count].id);
            scene_do(t->scene, t->bob, COMMAND_JOIN_QUEUE,
                     .wishes.role = set->roles.items[pair % set->roles.count].id);
            uint32_t id;
            duel_entrant entrants[] = {{.player = t->ada->body.id}, {.player = t->bob->body.id}};
            ck_assert_refusal(duels_start(t->game, set->id, entrants, &id), ACCEPTED);
            stage_fight_out(t, t->ada);
            stage_assert_verifies(t);
            ck_assert_str_ne(stage_replay(t)->duel->reason, "time_limit");
            stage_until(t, t->ada, DUEL_PHASE_NONE);
            stage_advance(t, 3);
        }
    stage_free(t);
}

START_TEST(duels_of_every_shipped_kit_verify)
{
    assert_all_verify(scene_content());
}
END_TEST

START_TEST(duels_on_hyperscapes_manifests_verify)
{
    const char *folder = suite_data_path("hyperscape-manifests");
    content_report report = {0};
    const content *loaded = content_load_shipped(scene_content()->symbols, &folder, 1, &report);
    ck_assert_ptr_nonnull(loaded);
    const content *c = content_overlay(
        loaded, "areas: [{id: field, name: Field, bounds: [1000, 1000, 1063, 1063]}]", &report);
    content_release(loaded);
    assert_all_verify(c);
    content_release(c);
    content_report_free(&report);
}
END_TEST

START_TEST(what_is_no_replay_is_named_as_such)
{
    region memory = {0};
    problem why;
    static const char *const texts[] = {"", "{}", "{\"error\":{}}", "<html>"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        ck_assert_ptr_null(replay_read(texts[i], strlen(texts[i]), &memory, &why));
        ck_assert_ptr_nonnull(strstr(why.text, "not a replay"));
    }
    static const char smallest[] = "{\"formatVersion\":1}";
    char *padded = region_new(&memory, REPLAY_MAX_BYTES + 1, 1);
    memset(padded, ' ', REPLAY_MAX_BYTES + 1);
    memcpy(padded + REPLAY_MAX_BYTES - strlen(smallest), smallest, sizeof(smallest) - 1);
    ck_assert_ptr_nonnull(replay_read(padded, REPLAY_MAX_BYTES, &memory, &why));
    ck_assert_ptr_null(replay_read(padded, REPLAY_MAX_BYTES + 1, &memory, &why));
    region_free(&memory);
}
END_TEST

/* An update with only the events that Ada may see. */
static Pb__Update *update_with_events(stage *t, const fight *f)
{
    buffer packed = {0};
    for (uint32_t i = 0; f->output && i < f->output->events.count; i++) {
        const event *e = &f->output->events.items[i];
        if (e->recipient == ENTITY_NONE || e->recipient == t->ada->body.id)
            event_write(&packed, UPDATE_EVENTS, f->content->symbols, f->ticks, e);
    }
    Pb__Update *update = message_unpack(&pb__update__descriptor, packed.data, packed.size, &t->memory, NULL);
    buffer_free(&packed);
    return update;
}

static void play_as_house(stage *t, player *p, duel_bot *house)
{
    fight_view view;
    command commands[TACTICS_COMMANDS_MAX];
    fight_view_of(p->duel.duel->fight, p->duel.side, &view);
    uint32_t count = duel_bot_decide(house, &view, t->scene->content, commands);
    for (uint32_t i = 0; i < count; i++)
        ck_assert_refusal(scene_command(t->scene, p, commands[i]), ACCEPTED);
}

START_TEST(the_view_from_an_update_is_the_view_from_the_fight)
{
    stage *t = stage_new(NULL);
    uint32_t id;
    static const char *const roles[] = {"melee", "ranged", "mage", "melee", "mage", "ranged"};
    duel_bot houses[DUEL_SIDES];
    for (int side = 0; side < DUEL_SIDES; side++)
        duel_bot_begin(&houses[side], bot_kind_find("house"), (uint64_t)side);
    for (size_t round = 0; round + 1 < COUNT_OF(roles); round++) {
        scene_do(t->scene, t->ada, COMMAND_JOIN_QUEUE, .wishes.role = scene_symbol(roles[round]));
        scene_do(t->scene, t->bob, COMMAND_JOIN_QUEUE, .wishes.role = scene_symbol(roles[round + 1]));
        duels_start(t->game, scene_symbol(round < 3 ? "veteran" : "pvp"),
                    (duel_entrant[]){{.player = t->ada->body.id}, {.player = t->bob->body.id}}, &id);
        stage_until(t, t->ada, DUEL_PHASE_FIGHTING);
        for (const duel *d = t->ada->duel.duel; d->match.phase == DUEL_PHASE_FIGHTING; stage_advance(t, 1)) {
            Pb__Entity *opponent = entity_to_message(t->game, &player_avatar(t->bob)->body, &t->memory);
            Pb__Update update = *update_with_events(t, d->fight);
            update.self = self_to_message(t->ada, &t->memory);
            update.duel = duel_message(t->game, d, t->ada->body.id, &t->memory);
            update.entities = &opponent;
            update.n_entities = 1;
            fight_view outside = {0};
            fight_view inside;
            fight_view_of(d->fight, 0, &inside);
            ck_assert(fight_view_update(&outside, &update, t->scene->content));
            for (size_t at = 0; at < sizeof(inside); at++)
                if (((const char *)&outside)[at] != ((const char *)&inside)[at])
                    ck_abort_msg("the views differ at byte %zu in tick %u", at, d->fight->ticks);
            update.n_entities = 0;
            fight_view_update(&outside, &update, t->scene->content);
            ck_assert_mem_eq(&outside, &inside, sizeof(inside));
            play_as_house(t, t->ada, &houses[0]);
            play_as_house(t, t->bob, &houses[1]);
        }
        stage_until(t, t->ada, DUEL_PHASE_NONE);
    }
    stage_free(t);
}
END_TEST

SUITE("replay", a_replay_has_what_happened_live_and_verifies_in_both_encodings,
      a_changed_replay_does_not_verify, duels_of_every_shipped_kit_verify,
      a_match_is_fought_and_verified_without_a_world, an_engines_encoding_leaves_out_what_came_later,
      what_is_no_replay_is_named_as_such, the_view_from_an_update_is_the_view_from_the_fight)
DATA_SUITE("replay on outside content", duels_on_hyperscapes_manifests_verify)
