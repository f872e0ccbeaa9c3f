#include "protocol/self.h"

#include "game/game.h"
#include "protocol/effects.h"
#include "protocol/trade_message.h"
#include "protocol/values.h"
#include "service/message.h"
#include "tickstone/v1/duel.fields.h"
#include "tickstone/v1/event.fields.h"
#include "tickstone/v1/update.fields.h"

#include <assert.h>

enum {
    INCOMING_MAX = 16,
    BASICS_BYTES_MAX = (28 + 7 * INCOMING_MAX) * WIRE_FIELD_MAX + ACCOUNT_NAME_MAX,
};

static const symbols *names_of(const player *p)
{
    return game_content(p->game)->symbols;
}

static void write_inventory(buffer *out, const player *p)
{
    slot_stacks_write(out, SELF_INVENTORY, names_of(p), player_avatar(p)->character.inventory,
                      INVENTORY_SLOTS_MAX);
}

static void write_equipment(buffer *out, const player *p)
{
    worn_stacks_write(out, SELF_EQUIPMENT, names_of(p), player_avatar(p)->character.equipment);
}

static void write_skills(buffer *out, const player *p)
{
    p = player_avatar(p);
    uint8_t *at = buffer_reserve(out, (size_t)SKILL_COUNT * 5 * WIRE_FIELD_MAX);
    for (size_t i = 0; i < SKILL_COUNT; i++) {
        uint8_t *body = wire_put_open(at, SELF_SKILLS);
        at = wire_put_uint(wire_put_uint_always(body, SKILL_LEVEL_SKILL, i + 1), SKILL_LEVEL_LEVEL,
                           (uint32_t)p->levels[i]);
        at = wire_put_uint(at, SKILL_LEVEL_XP, p->character.xp_hundredths[i] / XP_UNITS);
        if (p->body.affected)
            at = wire_put_sint(at, SKILL_LEVEL_BOOST, entity_level(&p->body, (skill_type)i) - p->levels[i]);
        at = wire_put_close(body, at);
    }
    wire_commit(out, at);
}

static void write_shop(buffer *out, const player *p, const shop_definition *shop)
{
    symbol_write(out, STORE_ID, names_of(p), shop->id);
    wire_text(out, STORE_NAME, shop->name);
    for (uint32_t i = 0; i < shop->offers.count; i++) {
        size_t ware = wire_open(out, STORE_OFFERS);
        symbol_write(out, OFFER_ITEM, names_of(p), shop->offers.items[i].item);
        wire_uint(out, OFFER_PRICE, (uint32_t)shop->offers.items[i].price);
        wire_sint(out, OFFER_STOCK, player_shop_stock(p, i));
        wire_close(out, ware);
    }
    wire_uint(out, STORE_BUYBACK_PERCENT, shop->buys ? (uint32_t)shop->buy_pct : 0);
}

static void write_terms(buffer *out, const player *p, const dialogue_node *node, uint32_t place)
{
    const dialogue_response *response = &node->responses.items[place];
    size_t mark = wire_open(out, DIALOGUE_TERMS);
    wire_uint(out, RESPONSE_TERMS_RESPONSE, place);
    stacks_write(out, RESPONSE_TERMS_GIVES, names_of(p), response->gives.items, response->gives.count);
    stacks_write(out, RESPONSE_TERMS_TAKES, names_of(p), response->takes.items, response->takes.count);
    if (response->teleports)
        tile_write(out, RESPONSE_TERMS_TELEPORT, response->teleport);
    wire_uint(out, RESPONSE_TERMS_ONCE, response->once != SYMBOL_NONE);
    refusal why = response_check(p->game, p, response);
    if (why != ACCEPTED)
        error_write(out, RESPONSE_TERMS_REFUSAL, refusal_code(why), refusal_message(why));
    wire_close(out, mark);
}

static void write_dialogue(buffer *out, const player *p, const dialogue_node *node)
{
    const entity *speaker = game_entity(p->game, p->window.target);
    wire_text(out, DIALOGUE_SPEAKER, speaker ? game_entity_name(p->game, speaker) : NULL);
    wire_text(out, DIALOGUE_TEXT, node->text);
    vector_each (response, &node->responses)
        wire_bytes_always(out, DIALOGUE_RESPONSES, response->text, strlen(response->text));
    for (uint32_t i = 0; i < node->responses.count; i++)
        if (response_has_actions(&node->responses.items[i]))
            write_terms(out, p, node, i);
}

static void write_window(buffer *out, const player *p)
{
    const shop_definition *shop = player_shop(p);
    const dialogue_node *node = player_dialogue(p);
    if (p->window.kind != WINDOW_BANK && !shop && !node)
        return;
    size_t session = wire_open(out, SELF_SESSION);
    wire_uint(out, SESSION_TARGET, p->window.target);
    size_t kind = wire_open(out, shop ? SESSION_STORE : node ? SESSION_DIALOGUE : SESSION_BANK);
    if (shop) {
        write_shop(out, p, shop);
    } else if (node) {
        write_dialogue(out, p, node);
    } else {
        slot_stacks_write(out, BANK_ITEMS, names_of(p), p->character.bank.items, p->character.bank.count);
        wire_uint(out, BANK_CAPACITY, (uint32_t)game_content(p->game)->rules.items.bank_slots);
    }
    wire_close(out, kind);
    wire_close(out, session);
}

static void write_claims(buffer *out, const player *p)
{
    stacks_write(out, SELF_CLAIMS, names_of(p), p->character.claims.items, p->character.claims.count);
}

static void write_stance(buffer *out, const player *p)
{
    p = player_avatar(p);
    const content *c = game_content(p->game);
    const combat_profile *profile = &p->body.profile;
    size_t stance = wire_open(out, SELF_STANCE);
    wire_uint(out, STANCE_ATTACK_TYPE, attack_type_to_message(profile->type));
    wire_uint(out, STANCE_STYLE, style_to_message(profile->style));
    size_t styles = wire_open(out, STANCE_STYLES);
    const weapon_definition *weapon = content_weapon(c, p->character.equipment[SLOT_WEAPON].item);
    for (uint32_t left = weapon->styles; left; left &= left - 1)
        wire_varint(out, style_to_message((combat_style)__builtin_ctz(left)));
    wire_close(out, styles);
    symbol_write(out, STANCE_AUTOCAST, c->symbols, p->character.autocast);
    wire_uint(out, STANCE_DEFENSIVE_AUTOCAST, p->character.defensive_autocast);
    for (prayer_set left = p->prayers; left; left &= left - 1)
        symbol_write(out, STANCE_PRAYERS, c->symbols, prayers_first(c, left)->id);
    wire_uint(out, STANCE_RUNNING, p->character.running);
    wire_uint(out, STANCE_AUTO_RETALIATE, p->character.auto_retaliate);
    wire_uint(out, STANCE_SPEED_TICKS, (uint32_t)profile->speed_ticks);
    wire_uint(out, STANCE_REACH, (uint32_t)profile->reach);
    wire_uint(out, STANCE_MINIMUM_RANGE, (uint32_t)profile->min_range);
    wire_uint(out, STANCE_MAX_HIT, (uint32_t)GREATER(profile->max_hit, 0));
    wire_uint(out, STANCE_COMBAT_LEVEL, (uint32_t)p->body.combat_level);
    wire_uint(out, STANCE_SPECIAL_COST, (uint32_t)weapon->special.energy);
    wire_uint(out, STANCE_SPECIAL_ARMED, p->special_armed);
    symbol_write(out, STANCE_CASTING, c->symbols, p->casting);
    wire_close(out, stance);
}

static void write_legal(buffer *out, uint64_t legal)
{
    for (; legal; legal &= legal - 1)
        wire_text(out, SELF_LEGAL, command_name((command_kind)__builtin_ctzll(legal)));
}

/* All but SELF_PART_LEGAL, with the game's word for a change to each. */
static const struct {
    void (*write)(buffer *out, const player *p);
    uint32_t follows;
} PARTS[SELF_PART_LEGAL] = {
    [SELF_PART_INVENTORY] = {write_inventory, PART_INVENTORY},
    [SELF_PART_EQUIPMENT] = {write_equipment, PART_EQUIPMENT},
    [SELF_PART_SKILLS] = {write_skills, PART_SKILLS},
    [SELF_PART_SESSION] = {write_window, PART_WINDOW | PART_BANK},
    [SELF_PART_CLAIMS] = {write_claims, PART_CLAIMS},
    [SELF_PART_STANCE] = {write_stance, PART_STANCE},
};

static uint32_t part_start(const self_cache *cache, size_t part)
{
    return part ? cache->ends[part - 1] : 0;
}

/* False if the part already has these bytes. */
static bool replace_part(self_cache *cache, size_t part, const buffer *with)
{
    uint32_t start = part_start(cache, part);
    uint32_t end = cache->ends[part];
    bool same_size = with->size == end - start;
    cache->splices[part] = (list_splice){0};
    if (same_size && (with->size == 0 || memcmp(cache->bytes.data + start, with->data, with->size) == 0))
        return false;
    if (cache->finds_splices && end > start)
        cache->splices[part] =
            change_find_splice(cache->bytes.data + start, end - start, with->data, with->size);
    if (!same_size) {
        uint32_t growth =
            (uint32_t)with->size - (end - start); /* may wrap, and adds up rightly all the same */
        buffer_reserve(&cache->bytes, with->size > end - start ? growth : 0);
        memmove(cache->bytes.data + start + with->size, cache->bytes.data + end, cache->bytes.size - end);
        for (size_t later = part; later < SELF_PART_COUNT; later++)
            cache->ends[later] += growth;
        cache->bytes.size = cache->ends[SELF_PART_COUNT - 1];
    }
    if (with->size)
        memcpy(cache->bytes.data + start, with->data, with->size);
    return true;
}

uint32_t self_refresh(self_cache *cache, const player *p, uint32_t changed_parts, buffer *scratch)
{
    /* The world's changes say nothing of a fighter's copy, so all of that is compared at each tick. */
    bool away = player_is_away(p);
    if (!cache->filled || away || cache->away)
        changed_parts = PART_ALL;
    uint32_t changed = cache->filled ? 0 : SELF_ALL_PARTS;
    for (size_t part = 0; part < COUNT_OF(PARTS); part++) {
        if (!(changed_parts & PARTS[part].follows))
            continue;
        buffer_clear(scratch);
        PARTS[part].write(scratch, p);
        changed |= (uint32_t)replace_part(cache, part, scratch) << part;
    }
    uint64_t was_legal = cache->legal.commands;
    game_legal_refresh(p->game, p, changed_parts, &cache->legal);
    if (cache->legal.commands != was_legal) {
        buffer_clear(scratch);
        write_legal(scratch, cache->legal.commands);
        changed |= (uint32_t)replace_part(cache, SELF_PART_LEGAL, scratch) << SELF_PART_LEGAL;
    }
    cache->filled = true;
    cache->away = away;
    return changed;
}

void self_cache_free(self_cache *cache)
{
    buffer_free(&cache->bytes);
    *cache = (self_cache){0};
}

static uint8_t *put_target(uint8_t *at, const player *avatar, entity_id opponent)
{
    entity_id id = opponent ? opponent : avatar->body.target;
    const entity *target = opponent ? game_entity(avatar->game, id) : entity_target(&avatar->body);
    if (!target)
        return at;
    bool reaches = player_reaches(avatar, target);
    /* An attack that reaches has its sight already. */
    bool in_sight = reaches || player_sees(avatar, target);
    uint8_t *start = wire_put_open(at, SELF_TARGET);
    at = wire_put_uint_always(start, TARGET_ID, id);
    at = wire_put_uint(at, TARGET_DISTANCE, (uint32_t)entity_distance(&avatar->body, target));
    at = wire_put_uint(wire_put_uint(at, TARGET_IN_SIGHT, in_sight), TARGET_IN_REACH, reaches);
    return wire_put_close(start, wire_put_uint(at, TARGET_ATTACKING, avatar->body.target == id));
}

static uint8_t *put_incoming(uint8_t *at, const player *avatar)
{
    incoming_hit hits[INCOMING_MAX];
    size_t count = player_incoming(avatar, hits, COUNT_OF(hits));
    for (size_t i = 0; i < count; i++) {
        uint8_t *body = wire_put_open(at, SELF_INCOMING);
        at = wire_put_uint(wire_put_uint(body, INCOMING_ATTACKER_ID, hits[i].attacker), INCOMING_ATTACK_TYPE,
                           attack_type_to_message(hits[i].type));
        at = wire_put_uint(at, INCOMING_LANDS_IN_TICKS, hits[i].lands_in_ticks);
        at = wire_put_uint(wire_put_uint(at, INCOMING_DAMAGE, (uint32_t)hits[i].damage), INCOMING_DID_HIT,
                           hits[i].did_hit);
        at = wire_put_close(body, wire_put_uint(at, INCOMING_HIDDEN, hits[i].hidden));
    }
    return at;
}

static void write_plan(buffer *out, const player *p)
{
    const duel_plan *plan = &p->duel.plan;
    size_t mark = wire_open(out, SELF_PLAN);
    wire_uint(out, PLAN_APPROACH, plan->approach);
    wire_uint(out, PLAN_STYLE, plan->has_style ? style_to_message(plan->style) : 0);
    if (plan->has_prayer)
        wire_text(out, PLAN_PRAYER, plan->prayer ? symbols_name(names_of(p), plan->prayer) : "none");
    wire_uint(out, PLAN_EAT_BELOW_PERCENT, (uint32_t)plan->eat_below_pct);
    wire_close(out, mark);
}

static void write_invitations(buffer *out, const player *p)
{
    duel_invitation invitations[CHALLENGES_MAX];
    size_t count = duels_invitations(p->game, p, invitations, COUNT_OF(invitations));
    for (size_t i = 0; i < count; i++) {
        size_t mark = wire_open(out, SELF_CHALLENGES);
        wire_uint(out, CHALLENGED_CHALLENGER_ID, invitations[i].challenger->body.id);
        wire_text(out, CHALLENGED_NAME, invitations[i].challenger->name);
        wire_uint(out, CHALLENGED_TICKS_LEFT, invitations[i].ticks_left);
        wire_close(out, mark);
    }
}

static entity_id opponent_in_fight(const player *p)
{
    return player_avatar(p) != p ? duel_opponent(p) : ENTITY_NONE;
}

/* All but the parts. The numbers that are seldom 0 come first, where change.c compares them fastest. */
static void write_basics(buffer *out, const player *p, entity_id opponent)
{
    static const uint8_t AREA_TYPES[] = {[AREA_PLAIN] = PB__AREA_TYPE__AREA_TYPE_OPEN,
                                         [AREA_SAFE] = PB__AREA_TYPE__AREA_TYPE_SAFE,
                                         [AREA_WILDERNESS] = PB__AREA_TYPE__AREA_TYPE_WILDERNESS};
    const player *avatar = player_avatar(p);
    const entity *body = &avatar->body;
    uint8_t *at = wire_put_uint_always(buffer_reserve(out, BASICS_BYTES_MAX), SELF_ID, body->id);
    at = wire_put_sint(wire_put_sint(at, SELF_X, body->at.x), SELF_Z, body->at.z);
    at = wire_put_uint(at, SELF_HP, (uint32_t)GREATER(body->hp, 0));
    at = wire_put_uint(at, SELF_MAX_HP, (uint32_t)body->max_hp);
    at = wire_put_uint(at, SELF_PRAYER_POINTS, (uint32_t)player_prayer_points(avatar));
    at = wire_put_uint(at, SELF_MAX_PRAYER_POINTS, (uint32_t)avatar->levels[SKILL_PRAYER]);
    at = wire_put_uint(at, SELF_SPECIAL_ENERGY, (uint32_t)player_special_energy(avatar));
    at = wire_put_uint(
        at, SELF_AREA_TYPE,
        AREA_TYPES[!opponent ? body->area : content_area_kind_at(game_content(avatar->game), body->at)]);
    at = wire_put_text(at, SELF_NAME, p->name);
    at = wire_put_uint(at, SELF_DEAD, body->dead);
    at = wire_put_uint(at, SELF_TICKS_UNTIL_ATTACK, player_ticks_until_attack(avatar));
    at = wire_put_uint(at, SELF_TICKS_UNTIL_EAT, player_ticks_until_meal(avatar));
    at = wire_put_uint(at, SELF_TICKS_UNTIL_DRINK, player_ticks_until_drink(avatar));
    at = wire_put_uint(at, SELF_TICKS_UNTIL_COMBO_FOOD, player_ticks_until_combo_food(avatar));
    at = wire_put_uint(at, SELF_TICKS_UNTIL_SELF_SPELL, player_ticks_until_self_spell(avatar));
    at = wire_put_uint(at, SELF_IN_COMBAT, body->in_combat);
    at = wire_put_uint(at, SELF_MOVING, player_is_moving(avatar));
    at = put_incoming(put_target(at, avatar, opponent), avatar);
    at = wire_put_uint(at, SELF_QUEUED, p->duel.queued);
    at = wire_put_uint(at, SELF_QUEUE_PLACE, p->duel.queue_place);
    wire_commit(out, at);
    if (body->affected)
        statuses_write(out, SELF_EFFECTS, avatar->game, body);
    if (p->duel.has_plan)
        write_plan(out, p);
    if (p->duel.challenges)
        write_invitations(out, p);
    trade_requests_write(out, SELF_TRADE_REQUESTS, p);
}

static void write_parts(buffer *out, const self_cache *cache, uint32_t parts)
{
    if (parts == SELF_ALL_PARTS) {
        buffer_append(out, cache->bytes.data, cache->bytes.size);
        return;
    }
    for (; parts; parts &= parts - 1) {
        size_t part = (size_t)__builtin_ctz(parts);
        uint32_t start = part_start(cache, part);
        buffer_append(out, cache->bytes.data + start, cache->ends[part] - start);
    }
}

void self_write(buffer *out, uint32_t field, const player *p, const self_cache *cache, uint32_t parts)
{
    size_t mark = wire_open_long(out, field);
    write_basics(out, p, opponent_in_fight(p));
    wire_list unchanged = {out, SELF_UNCHANGED, 0};
    for (uint32_t left = SELF_ALL_PARTS & ~parts; left; left &= left - 1)
        wire_list_add(&unchanged, (uint64_t)__builtin_ctz(left) + 1);
    wire_list_end(&unchanged);
    write_parts(out, cache, parts);
    wire_close_long(out, mark);
}

static field_set empty_parts(const self_cache *cache, uint32_t parts)
{
    static const uint8_t FIELDS[SELF_PART_COUNT] = {
        [SELF_PART_INVENTORY] = SELF_INVENTORY, [SELF_PART_EQUIPMENT] = SELF_EQUIPMENT,
        [SELF_PART_SKILLS] = SELF_SKILLS,       [SELF_PART_SESSION] = SELF_SESSION,
        [SELF_PART_CLAIMS] = SELF_CLAIMS,       [SELF_PART_STANCE] = SELF_STANCE,
        [SELF_PART_LEGAL] = SELF_LEGAL};
    field_set empty = 0;
    for (; parts; parts &= parts - 1) {
        size_t part = (size_t)__builtin_ctz(parts);
        empty |= (field_set)(part_start(cache, part) == cache->ends[part]) << FIELDS[part];
    }
    return empty;
}

/* Gives those of `parts` that have no splice. */
static uint32_t write_splices(buffer *out, const self_cache *cache, uint32_t parts)
{
    for (uint32_t left = parts; left; left &= left - 1) {
        size_t part = (size_t)__builtin_ctz(left);
        list_splice splice = cache->splices[part];
        if (splice_is_empty(splice))
            continue;
        change_write_added(out, cache->bytes.data + part_start(cache, part), splice);
        size_t mark = wire_open(out, SELF_SPLICES);
        wire_uint(out, SPLICE_PART, part + 1);
        wire_uint(out, SPLICE_START, splice.start);
        wire_uint(out, SPLICE_COUNT, splice.removed);
        wire_close(out, mark);
        parts &= ~(1U << part);
    }
    return parts;
}

void self_write_change(buffer *out, uint32_t field, const player *p, const self_cache *cache, uint32_t parts,
                       buffer *last, buffer *scratch)
{
    buffer_clear(scratch);
    write_basics(scratch, p, opponent_in_fight(p));
    if (!parts && scratch->size == last->size && memcmp(scratch->data, last->data, last->size) == 0)
        return;
    size_t mark = wire_open(out, field);
    field_set cleared = change_write_fields(out, last->data, last->size, scratch->data, scratch->size);
    write_parts(out, cache, last->size ? write_splices(out, cache, parts) : parts);
    if (last->size)
        change_write_cleared(out, SELF_CLEARED, cleared | empty_parts(cache, parts));
    wire_close(out, mark);
    buffer_clear(last);
    buffer_append(last, scratch->data, scratch->size);
}

void self_write_fighter(buffer *out, uint32_t field, const fight *f, int side)
{
    size_t mark = wire_open_long(out, field);
    write_basics(out, f->fighters[side], f->fighters[!side]->body.id);
    for (size_t part = 0; part < COUNT_OF(PARTS); part++)
        PARTS[part].write(out, f->fighters[side]);
    write_legal(out, fight_legal_commands(f, side, UINT64_MAX));
    wire_close_long(out, mark);
}

Pb__Self *self_to_message(const player *p, region *memory)
{
    self_cache cache = {0};
    buffer bytes = {0};
    self_refresh(&cache, p, PART_ALL, &bytes);
    buffer_clear(&bytes);
    write_basics(&bytes, p, opponent_in_fight(p));
    write_parts(&bytes, &cache, SELF_ALL_PARTS);
    Pb__Self *message = message_unpack(&pb__self__descriptor, bytes.data, bytes.size, memory, NULL);
    assert(message);
    buffer_free(&bytes);
    self_cache_free(&cache);
    return message;
}
