/* What a death keeps and drops, graves, locks and respawns. */
#include "game/combat/combat.h"
#include "game/players/death_lock.h"
#include "tests/unit/game/cast.h"

static const char VALUES[] = "items: [{id: dragon_med_helm, extends: ashes, value: 58000},"
                             " {id: amulet_of_glory, extends: amulet_of_glory, value: 10000},"
                             " {id: rune_scimitar, extends: bronze_scimitar, value: 15000},"
                             " {id: lobster, extends: shrimp, value: 100, stackable: true}]";

static const char BRUTE[] = "npcs: [{id: brute, name: \"<b>Br\\u200bute</b>\", extends: sparrer,"
                            " stats: {attack: 999, strength: 999}}]";

static const grave *grave_at(const scene *s, tile at)
{
    const grave *tomb = as_grave(scene_find(s, KIND_GRAVE, at));
    ck_assert_ptr_nonnull(tomb);
    return tomb;
}

/* Its grave, on the field, holds a shrimp, a trout and 50 coins. It is back there with its three sharks. */
static range after_a_death(void)
{
    range r = range_new(NULL, 1);
    scene_give(r.s, r.ada, "shrimp", 1);
    scene_give(r.s, r.ada, "shark", 3);
    scene_give(r.s, r.ada, "trout", 1);
    scene_give(r.s, r.ada, "coins", 50);
    kill_player(r.s, r.ada);
    scene_until(r.s, EVENT_RESPAWNED, r.ada->body.id, 8);
    ck_assert_refusal(game_teleport(r.s->game, r.ada->body.id, FIELD(0, 0)), ACCEPTED);
    return r;
}

START_TEST(the_three_most_valuable_units_are_kept)
{
    scene *s = scene_new(VALUES);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    scene_give(s, ada, "rune_scimitar", 1);
    scene_give(s, ada, "dragon_med_helm", 1);
    scene_give(s, ada, "coins", 10000);
    scene_give(s, ada, "lobster", 20);
    kill_player(s, ada);
    assert_pile(&ada->lock->kept, "dragon_med_helm 1, rune_scimitar 1, lobster 1");
    assert_pile(&grave_at(s, FIELD(0, 0))->record.contents, "coins 10000, lobster 19");

    player *bob = scene_player(s, "bob", HAVEN(0, 0));
    scene_give(s, bob, "dragon_med_helm", 1);
    scene_wear(s, bob, "rune_scimitar", 1);
    scene_give(s, bob, "amulet_of_glory", 1);
    scene_give(s, bob, "lobster", 20);
    scene_give(s, bob, "coins", 10000);
    kill_player(s, bob);
    assert_pile(&bob->lock->kept, "dragon_med_helm 1, rune_scimitar 1, amulet_of_glory 1");
    assert_pile(&bob->lock->dropped, "lobster 20, coins 10000");
    scene_assert_ledger(s);
    scene_free(s);
}
END_TEST

START_TEST(ties_go_to_the_earlier_slot_and_unknown_items_last)
{
    const content *c = scene_content();
    character ch = character_new(c);
    ch.inventory[0] = (item_amount){symbols_add(c->symbols, "forgotten"), 5};
    ch.inventory[4] = (item_amount){scene_symbol("bones"), 1};
    ch.inventory[9] = (item_amount){scene_symbol("coins"), INT32_MAX};
    ch.equipment[SLOT_ARROWS] = (item_amount){scene_symbol("bronze_arrow"), 9};
    item_pile kept, dropped;
    death_split(c, &ch, 3, &kept, &dropped);
    assert_pile(&kept, "bones 1, coins 2");
    assert_pile(&dropped, "forgotten 5, coins 2147483645, bronze_arrow 9");
}
END_TEST

START_TEST(protect_item_keeps_one_more_even_in_the_wilderness)
{
    const struct {
        tile at;
        bool protects;
        int64_t kept;
    } rows[] = {
        {FIELD(0, 0), false, 3}, {FIELD(0, 0), true, 4}, {WILDS(0, 0), false, 0}, {WILDS(0, 0), true, 1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        scene *s = scene_new(NULL);
        player *ada = scene_player(s, "ada", rows[i].at);
        scene_levels(s, ada, 25);
        scene_give(s, ada, "shark", 6);
        if (rows[i].protects)
            pray(s, ada, "protect_item");
        kill_player(s, ada);
        scene_until(s, EVENT_RESPAWNED, ada->body.id, 8);
        ck_assert_int_eq(scene_carried(ada, "shark"), rows[i].kept);
        ck_assert_uint_eq(game_count(s->game, KIND_GRAVE), i < 2);
        ck_assert_uint_eq(ada->prayers, 0);
        scene_assert_ledger(s);
        scene_free(s);
    }
}
END_TEST

START_TEST(a_wilderness_kill_belongs_to_the_killer_for_100_ticks)
{
    scene *s = scene_new(NULL);
    player *ada = scene_player(s, "ada", WILDS(0, 0));
    player *bob = scene_player(s, "bob", WILDS(1, 0));
    scene_levels(s, ada, 99);
    scene_give(s, bob, "coins", 9);
    attack(s, ada, &bob->body);
    uint32_t tick = scene_until(s, EVENT_ENTITY_DEATH, bob->body.id, 100)->tick;
    const ground_record *loot = &as_ground_item(scene_find(s, KIND_ITEM, WILDS(1, 0)))->record;
    ck_assert(loot->owner.account == ada->account && loot->public_tick == tick + 100 &&
              loot->expires_tick == tick + 6000);
    ck_assert_str_eq(death_lock_zone_type(bob->lock), "wilderness");
    scene_free(s);
}
END_TEST

static void strike(scene *s, player *attacker, player *victim, int32_t damage)
{
    combat_enter(s->game, &victim->body, attacker->body.id);
    hit_apply(s->game, &attacker->body, &victim->body,
              &(hit){.attacker = attacker->body.id, .damage = damage}, NULL);
    scene_advance(s, 1);
}

static const char *owner_of_drop(const scene *s, const player *victim)
{
    ck_assert(victim->body.dead);
    const ground_record *drop = &as_ground_item(scene_find(s, KIND_ITEM, victim->body.at))->record;
    return ground_public_tick(s->game, drop) ? drop->owner.name : "anyone";
}

START_TEST(a_wilderness_drop_goes_to_the_most_damage_since_the_victim_was_last_out_of_combat)
{
    enum {
        LAST_HIT,
        HUNTER_DIES,
        HUNTER_LEAVES,
        OPERATOR_KILLS,
        COMBAT_ENDS,
        NOBODY_IN_THIS_COMBAT,
        STORIES
    };
    static const char *const OWNERS[STORIES] = {"hunter", "hunter", "hunter", "hunter", "second", "anyone"};
    for (int story = 0; story < STORIES; story++) {
        scene *s = scene_new(NULL);
        player *victim = scene_player(s, "victim", WILDS(0, 0));
        player *hunter = scene_player(s, "hunter", WILDS(1, 0));
        player *second = scene_player(s, "second", WILDS(-1, 0));
        scene_give(s, victim, "coins", 9);
        strike(s, hunter, victim, 3);
        strike(s, hunter, victim, 3);
        if (story == HUNTER_DIES)
            kill_player(s, hunter);
        if (story == HUNTER_LEAVES)
            game_evict(s->game, hunter->body.id);
        scene_advance(s, story >= COMBAT_ENDS ? 17 : 15);
        if (story == OPERATOR_KILLS || story == NOBODY_IN_THIS_COMBAT)
            kill_player(s, victim);
        else
            strike(s, second, victim, 4);
        ck_assert_str_eq(owner_of_drop(s, victim), OWNERS[story]);
        ck_assert_uint_eq(victim->assailants.count, 0);
        scene_free(s);
    }
}
END_TEST

START_TEST(a_death_is_one_batch_and_the_respawn_waits_for_it)
{
    range r = range_new("rune_sword", 1);
    scene_give(r.s, r.ada, "coins", 50);
    scene_advance(r.s, 1);
    r.s->store_is_down = true;
    kill_player(r.s, r.ada);
    scene_advance(r.s, 1);
    const character_save *save = save_of(r.s, r.ada);
    ck_assert(save->lock_changed && r.ada->locked && scene_carried(r.ada, "coins") == 0);
    ck_assert_uint_eq(r.s->out->graves.items[0]->key, r.ada->lock->grave_key);
    ck_assert_uint_gt(r.s->out->next_key, r.ada->lock->grave_key);
    ck_assert_str_eq(r.ada->lock->killed_by, "unknown");
    ck_assert(scene_last(r.s, EVENT_PLAYER_SET_DEAD, r.ada->body.id)->event.set_dead.is_dead);

    game_disconnect(r.s->game, r.ada->body.id);
    scene_advance(r.s, 150);
    ck_assert(r.ada->body.dead && r.ada->body.present);
    game_set_durable_tick(r.s->game, 2);
    scene_until(r.s, EVENT_RESPAWNED, r.ada->body.id, 1);
    save = save_of(r.s, r.ada);
    ck_assert(save->lock_changed && save->release && !r.ada->locked && r.s->out->saves.count == 1);
    ck_assert(scene_carried(r.ada, "rune_sword") == 1 && r.ada->character.hp == 50);
    ck_assert_tile(r.ada->character.position, r.s->content->starter.spawn);
    scene_free(r.s);
}
END_TEST

START_TEST(the_respawn_comes_after_seven_ticks)
{
    range r = range_new(NULL, 1);
    kill_player(r.s, r.ada);
    ck_assert_refusal(scene_try(r.s, r.ada, COMMAND_MOVE, .to = FIELD(0, 3)), REFUSAL_DEAD);
    ck_assert_refusal(game_damage(r.s->game, r.ada->body.id, 1), REFUSAL_TARGET_DEAD);
    ck_assert_uint_eq(scene_until(r.s, EVENT_RESPAWNED, r.ada->body.id, 10)->tick, 1 + 7);
    ck_assert(!scene_last(r.s, EVENT_PLAYER_SET_DEAD, r.ada->body.id)->event.set_dead.is_dead);
    ck_assert(game_count(r.s->game, KIND_GRAVE) == 0 && r.ada->body.emote == EMOTE_IDLE);
    scene_free(r.s);
}
END_TEST

START_TEST(entering_with_a_lock_finishes_the_death)
{
    range r = range_new("rune_sword", 1);
    kill_player(r.s, r.ada);
    game_evict(r.s->game, r.ada->body.id);
    scene_advance(r.s, 1);
    ck_assert(save_of(r.s, r.ada)->release && r.ada->locked);

    r.ada->lock->age_ms = 4200;
    scene *next = scene_new(NULL);
    player_arrival arrival = {
        .account = 1, .name = "ada", .character = &r.ada->character, .lock = r.ada->lock};
    const player *ada = game_player(next->game, game_enter(next->game, &arrival));
    scene_advance(next, 1);
    ck_assert(ada->body.dead && ada->lock->recovered && save_of(next, ada)->lock_changed);
    ck_assert_str_eq(next->out->audits.items[0].action, "DEATH_LOCK_RECONNECT_BLOCK");
    ck_assert_str_eq(next->out->audits.items[0].details,
                     "{\"zoneType\":\"safe_area\",\"itemCount\":0,\"deathAge\":4200}");
    scene_until(next, EVENT_RESPAWNED, ada->body.id, 1);
    ck_assert(scene_carried(ada, "rune_sword") == 1 && !ada->locked && next->out->ledger.count == 0);
    scene_free(next);
    scene_free(r.s);
}
END_TEST

START_TEST(eating_or_picking_up_in_the_tick_of_a_lethal_hit_gives_one_death)
{
    scene *s = scene_new(BRUTE);
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    entity *brutes[] = {scene_npc(s, "brute", FIELD(1, 0)), scene_npc(s, "brute", FIELD(-1, 0))};
    scene_give(s, ada, "shark", 5);
    ground_create_drop(s->game, FIELD(0, 0), (item_amount){scene_symbol("coins"), 9}, NULL);
    game_damage(s->game, ada->body.id, 9);
    do_item(s, ada, COMMAND_EAT, "shark", 0);
    scene_do(s, ada, COMMAND_PICK_UP, .target = scene_find(s, KIND_ITEM, FIELD(0, 0))->id);
    for (size_t i = 0; i < COUNT_OF(brutes); i++)
        *vector_push(&s->game->hits) = (hit){
            .attacker = brutes[i]->id, .target = ada->body.id, .target_life = ada->body.life, .damage = 50};
    scene_assert_ledger(s);
    assert_pile(&grave_at(s, FIELD(0, 0))->record.contents, "coins 9, shark 1");
    ck_assert_str_eq(ada->lock->killed_by, "bBrute/b");
    ck_assert_str_eq(grave_at(s, FIELD(0, 0))->record.message, "Here lies ada, slain by bBrute/b.");
    scene_advance(s, 20);
    ck_assert_uint_eq(scene_count(s, EVENT_ENTITY_DEATH, ada->body.id), 1);
    ck_assert_uint_eq(game_count(s->game, KIND_GRAVE), 1);
    scene_assert_ledger(s);
    scene_free(s);
}
END_TEST

START_TEST(only_its_owner_sees_into_a_grave)
{
    range r = after_a_death();
    player *bob = scene_player(r.s, "bob", FIELD(0, 1));
    entity_id id = grave_at(r.s, FIELD(0, 0))->body.id;
    ck_assert_refusal(scene_try(r.s, bob, COMMAND_INTERACT, .target = id), REFUSAL_NOT_YOURS);
    ck_assert_refusal(scene_try(r.s, bob, COMMAND_LOOT, .target = id, .item = scene_symbol("bones")),
                      REFUSAL_NOT_YOURS);
    scene_do(r.s, r.ada, COMMAND_INTERACT, .target = id);
    const event *e = &scene_until(r.s, EVENT_CORPSE_LOOT, id, 1)->event;
    ck_assert(e->recipient == r.ada->body.id && e->items.count == 3);
    scene_free(r.s);
}
END_TEST

START_TEST(looting_takes_what_fits_and_an_empty_grave_goes)
{
    range r = after_a_death();
    const grave *tomb = grave_at(r.s, FIELD(0, 0));
    command coins = {
        .kind = COMMAND_LOOT, .target = tomb->body.id, .item = scene_symbol("coins"), .quantity = 51};
    command all = {.kind = COMMAND_LOOT, .target = tomb->body.id};
    ck_assert_refusal(scene_command(r.s, r.ada, coins), REFUSAL_NOT_ENOUGH);
    coins.quantity = 20;
    ck_assert_refusal(scene_command(r.s, r.ada, coins), ACCEPTED);
    scene_give(r.s, r.ada, "bones", 23);
    ck_assert_refusal(scene_command(r.s, r.ada, all), ACCEPTED);
    assert_pile(&tomb->record.contents, "trout 1");
    ck_assert_refusal(scene_command(r.s, r.ada, all), REFUSAL_INVENTORY_FULL);
    ck_assert_refusal(scene_command(r.s, r.ada, coins), REFUSAL_NOT_IN_GRAVE);
    scene_assert_ledger(r.s);

    do_item(r.s, r.ada, COMMAND_BURY, "bones", 0);
    game_teleport(r.s->game, r.ada->body.id, FIELD(-9, 0));
    ck_assert_refusal(scene_command(r.s, r.ada, all), ACCEPTED);
    scene_until(r.s, EVENT_CORPSE_EMPTY, all.target, 8);
    ck_assert(r.s->out->graves.items[0]->contents.count == 0 && !game_entity(r.s->game, all.target));
    scene_assert_ledger(r.s);
    scene_free(r.s);
}
END_TEST

START_TEST(dying_twice_makes_two_graves)
{
    range r = after_a_death();
    scene_give(r.s, r.ada, "bones", 1);
    kill_player(r.s, r.ada);
    const grave *second = grave_at(r.s, FIELD(0, 0));
    const grave *first = as_grave(game_zone_next(&second->body));
    assert_pile(&first->record.contents, "shrimp 1, trout 1, coins 50");
    assert_pile(&second->record.contents, "bones 1");
    ck_assert_uint_ne(first->record.key, second->record.key);
    scene_assert_ledger(r.s);
    scene_free(r.s);
}
END_TEST

START_TEST(a_grave_spills_after_1500_ticks_even_across_a_restart)
{
    range r = after_a_death();
    game *g = game_new(&(game_options){.content = r.s->content, .tick = 1499});
    game_restore_grave(g, &grave_at(r.s, FIELD(0, 0))->record);
    ck_assert_uint_eq(game_step(g, NULL, 0)->graves.count, 0);
    const game_output *out = game_step(g, NULL, 0);
    ck_assert(out->graves.count == 1 && out->ground_items.count == 3 && out->ledger.count == 0);
    const ground_record *spilt = out->ground_items.items[0];
    ck_assert(ground_public_tick(g, spilt) == 0 && spilt->expires_tick == 1501 + 6000);
    ck_assert_uint_gt(spilt->key, out->graves.items[0]->key);
    game_free(g);
    scene_free(r.s);
}
END_TEST

START_TEST(a_dead_npcs_last_spell_still_closes_the_bank_and_names_the_killer)
{
    scene *s =
        scene_new("npcs: [{id: hexer, name: Hexer, stats: {health: 1, magic: 1000},"
                  " movement: {type: stationary}, combat: {aggression: always_aggressive, aggroRange: 10,"
                  " attackType: magic, spellId: fire_bolt, combatRange: 10}}]");
    player *ada = scene_player(s, "ada", FIELD(0, 0));
    entity *booth = scene_object(s, "bank", FIELD(0, 1));
    entity *hexer = scene_npc(s, "hexer", FIELD(10, 0));
    ck_assert_refusal(game_damage(s->game, ada->body.id, 9), ACCEPTED);
    ck_assert_int_gt(scene_until(s, EVENT_ATTACK, hexer->id, 5)->event.attack.damage, 0);
    hit_apply(s->game, NULL, hexer, &(hit){.damage = 1}, npc_struck);
    scene_advance(s, 2);
    ck_assert(!hexer->present);

    scene_do(s, ada, COMMAND_INTERACT, .target = booth->id);
    const event *death = &scene_until(s, EVENT_ENTITY_DEATH, ada->body.id, 3)->event;
    ck_assert_str_eq(death->death.killed_by, "Hexer");
    ck_assert(&scene_last(s, EVENT_SESSION_CLOSED, ada->body.id)->event < death);
    scene_free(s);
}
END_TEST

SUITE("death", the_three_most_valuable_units_are_kept, ties_go_to_the_earlier_slot_and_unknown_items_last,
      protect_item_keeps_one_more_even_in_the_wilderness,
      a_wilderness_kill_belongs_to_the_killer_for_100_ticks,
      a_wilderness_drop_goes_to_the_most_damage_since_the_victim_was_last_out_of_combat,
      a_death_is_one_batch_and_the_respawn_waits_for_it, the_respawn_comes_after_seven_ticks,
      entering_with_a_lock_finishes_the_death,
      eating_or_picking_up_in_the_tick_of_a_lethal_hit_gives_one_death, only_its_owner_sees_into_a_grave,
      looting_takes_what_fits_and_an_empty_grave_goes, dying_twice_makes_two_graves,
      a_grave_spills_after_1500_ticks_even_across_a_restart,
      a_dead_npcs_last_spell_still_closes_the_bank_and_names_the_killer)
