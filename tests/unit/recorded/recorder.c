/* The duels of a recording: the house tactics, disturbed at random so that rare things happen too. */
#include "protocol/wire.h"
#include "tactics/bots.h"
#include "tests/unit/recorded/fixture.h"
#include "tests/unit/support/stage.h"

enum {
    DUELS = 300
};

/* The effects that no shipped kit has, and the special attacks that are seldom drawn. */
#define ODDITIES                                                                                           \
    "items: [{id: adder, name: A, weaponType: dagger, effects: [{type: poison, amount: 12, chance: 0.5}]," \
    " special: {energy: 30, effects: [{type: venom}, {type: unprotect, ticks: 8}]}},"                      \
    " {id: ward, name: W, effects: [{type: cure, ticks: 20}, {type: reflect, amount: 1, ticks: 30},"       \
    " {type: protect, from: [melee], percent: 50, ticks: 10}]}]\n"
static const char *const ODD_WEAPONS[] = {"adder",           "adder",
                                          "dragon_scimitar", "dragon_warhammer",
                                          "bandos_godsword", "saradomin_godsword",
                                          "zamorak_godsword"};

#define ANY_OF(list, r) (&(list).items[random_below(r, (list).count)])

static command any_cast(const content *c, const player *fighter, random_stream *r)
{
    const spell_definition *spell = ANY_OF(c->spells, r);
    player *const *both = fighter->game->players.items;
    entity_id opponent = both[both[0] == fighter]->body.id;
    return (command){
        .kind = COMMAND_CAST, .spell = spell->id, .target = spell->on_self ? ENTITY_NONE : opponent};
}

static command any_command(const content *c, const player *fighter, rect floor, random_stream *r)
{
    const item_amount *carried = &fighter->character.inventory[random_below(r, INVENTORY_SLOTS_MAX)];
    bool on = random_below(r, 3);
    bool is_low = fighter->body.hp * 2 < fighter->body.max_hp;
    tile to = {floor.min_x + random_between(r, -2, 22), 0};
    to.z = floor.min_z + random_between(r, -2, 26);
    if (!carried->item)
        carried = &fighter->character.inventory[random_below(r, 12)];
    switch (random_below(r, 26)) {
    case 0:
        return (command){.kind = COMMAND_MOVE, .to = to};
    case 1:
        return (command){.kind = COMMAND_STOP};
    case 2:
        return (command){.kind = COMMAND_EAT, .item = carried->item};
    case 3:
    case 4:
        return (command){.kind = COMMAND_EQUIP, .item = carried->item};
    case 5:
        return (command){.kind = COMMAND_UNEQUIP, .slot = random_below(r, SLOT_COUNT)};
    case 6:
        return (command){.kind = COMMAND_CHAT, .text = on ? "Yield!" : "  Ｅn garde\u200b <b>"};
    case 7:
    case 8:
        return (command){.kind = COMMAND_SET_STYLE, .style = random_below(r, STYLE_DEFENSIVE_AUTOCAST)};
    case 9:
        return (command){.kind = COMMAND_SET_AUTOCAST, .spell = ANY_OF(c->spells, r)->id, .defensive = !on};
    case 10:
        return (command){.kind = COMMAND_SET_PRAYER, .prayer = ANY_OF(c->prayers, r)->id, .on = on};
    case 11:
        return (command){.kind = COMMAND_SET_RUN, .on = on};
    case 12:
        return (command){.kind = COMMAND_SET_AUTO_RETALIATE, .on = on};
    case 13:
    case 14:
        return (command){.kind = COMMAND_DRINK, .item = carried->item};
    case 15:
    case 16:
    case 17:
        return any_cast(c, fighter, r);
    case 18:
    case 19:
    case 20:
        return (command){.kind = COMMAND_SET_SPECIAL, .on = on};
    case 21:
    case 22:
    case 23:
    case 24:
        return (command){
            .kind = COMMAND_SET_PRAYER, .prayer = scene_symbol(is_low ? "redemption" : "smite"), .on = true};
    default:
        return (command){.kind = COMMAND_SWAP_SLOTS, .slots = {random_below(r, 12), 11}};
    }
}

/* A disturbance comes after the tactics' commands, so it is in force for the tick. It may be refused. */
static void play(stage *t, player *p, duel_bot *house, uint32_t disturbed_pct, random_stream *r)
{
    const fight *f = p->duel.duel->fight;
    fight_view view;
    command commands[TACTICS_COMMANDS_MAX];
    fight_view_of(f, p->duel.side, &view);
    uint32_t count = house_decide(house, &view, f->content, &f->content->rules.tactics, NULL, commands);
    for (uint32_t i = 0; i < count; i++)
        scene_command(t->scene, p, commands[i]);
    if (random_below(r, 100) < disturbed_pct)
        scene_command(t->scene, p, any_command(f->content, player_avatar(p), f->arena->floor, r));
}

static void schedule(stage *t, random_stream *r)
{
    const kit_set_definition *set = ANY_OF(t->scene->content->kit_sets, r);
    scene_do(t->scene, t->ada, COMMAND_JOIN_QUEUE, .wishes.role = ANY_OF(set->roles, r)->id);
    scene_do(t->scene, t->bob, COMMAND_JOIN_QUEUE, .wishes.role = ANY_OF(set->roles, r)->id);
    uint32_t id;
    duel_entrant entrants[] = {{.player = t->ada->body.id}, {.player = t->bob->body.id}};
    ck_assert_refusal(duels_start(t->game, set->id, entrants, &id), ACCEPTED);
}

static void equip_at_random(stage *t, player *p, bool frail, random_stream *r)
{
    const content *c = t->scene->content;
    for (skill_type which = 0; which < SKILL_COUNT; which++)
        scene_level(t->scene, p, which, random_between(r, frail ? 90 : 15, 99));
    scene_level(t->scene, p, SKILL_CONSTITUTION, frail ? 2 : random_between(r, 10, 50));
    for (int given = 0; given < 14;) {
        const item_definition *item = ANY_OF(c->items, r);
        if (item->slot == SLOT_NONE && item->heal == 0 && !item_is_potion(item))
            continue;
        game_give(t->game, p->body.id, item->id, item->stackable ? random_between(r, 3, 40) : 1);
        if (given++ % 2)
            scene_try(t->scene, p, COMMAND_EQUIP, .item = item->id);
    }
    const char *odd_weapon = ODD_WEAPONS[random_below(r, COUNT_OF(ODD_WEAPONS))];
    if (random_below(r, 2))
        game_give(t->game, p->body.id, scene_symbol(odd_weapon), 1);
    scene_try(t->scene, p, COMMAND_EQUIP, .item = scene_symbol(odd_weapon));
    game_give(t->game, p->body.id, scene_symbol("ward"), 1);
    const spell_definition *spell = ANY_OF(c->spells, r);
    vector_each (rune, &spell->runes)
        game_give(t->game, p->body.id, rune->item, random_between(r, 5, 60));
    scene_try(t->scene, p, COMMAND_SET_AUTOCAST, .spell = random_below(r, 3) ? SYMBOL_NONE : spell->id);
    scene_do(t->scene, p, COMMAND_SET_AUTO_RETALIATE, .on = random_below(r, 2));
}

static void challenge(stage *t, bool frail, random_stream *r)
{
    equip_at_random(t, t->ada, frail, r);
    equip_at_random(t, t->bob, frail, r);
    duel *d = stage_challenge(t, t->ada, t->bob);
    uint32_t bans = random_next(r);
    bans &= random_next(r);
    duel_terms terms = {{bans & 1, bans & 2, bans & 4}, bans & 8, bans & 16, bans & 32, bans & 64, 0};
    terms.banned_slots = bans >> 8 & ((1U << SLOT_COUNT) - 1);
    scene_try(t->scene, t->ada, COMMAND_SET_DUEL_RULES, .terms = terms);
    for (int step = 0; step < 3; step++)
        stage_accept(t, d);
}

static void record_duel(const content *c, uint32_t number, buffer *out)
{
    random_stream r;
    random_seed(&r, number);
    stage *t = stage_on(scene_seeded(c, number));
    if (number % 3 == 0)
        schedule(t, &r);
    else
        challenge(t, number % 9 == 1, &r);
    if (random_below(&r, 2))
        scene_do(t->scene, t->bob, COMMAND_SET_NONCE, .text = region_printf(&t->memory, "n%u", number));
    stage_until(t, t->ada, DUEL_PHASE_FIGHTING);

    duel_bot houses[DUEL_SIDES];
    for (int side = 0; side < DUEL_SIDES; side++)
        duel_bot_begin(&houses[side], bot_kind_find("house"), random_next(&r));
    uint32_t disturbed_pct = random_below(&r, 4) * 15;
    uint32_t twist = random_below(&r, 30);
    for (uint32_t tick = 0; !t->finished; tick++, stage_advance(t, 1)) {
        if (tick == 20 && (twist == 0 || twist == 1))
            scene_try(t->scene, t->ada, COMMAND_FORFEIT);
        if (tick == 20 && (twist == 1 || twist == 2))
            scene_try(t->scene, t->bob, COMMAND_FORFEIT);
        if (tick == 0 && (twist == 3 || twist == 4))
            game_disconnect(t->game, t->ada->body.id);
        if (tick == 0 && twist == 4)
            game_disconnect(t->game, t->bob->body.id);
        if (twist == 5)
            continue;
        play(t, t->ada, &houses[0], disturbed_pct, &r);
        play(t, t->bob, &houses[1], disturbed_pct, &r);
    }
    wire_bytes(out, 1, t->replay.data, t->replay.size);
    stage_free(t);
}

void fixture_record_duels(buffer *out)
{
    const content *usual = scene_content_with(ODDITIES);
    const content *osrs = scene_content_with(ODDITIES "rules: {ruleSet: osrs}");
    for (uint32_t number = 0; number < DUELS; number++)
        record_duel(number % 2 ? osrs : usual, number, out);
    content_release(usual);
    content_release(osrs);
}
