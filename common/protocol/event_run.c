#include "protocol/event_run.h"

#include "protocol/events.h"
#include "protocol/values.h"
#include "tickstone/v1/update.fields.h"

/* What a client would work out from something that it may not have. It equals no field's value. */
#define UNKNOWN UINT64_MAX

typedef struct {
    field_set left_out;
    bool must_be_whole; /* a client would take a true zero for a field that was left out */
} shortening;

static void compare(shortening *s, uint32_t field, uint32_t value, uint64_t implied)
{
    s->left_out |= (field_set)(value == implied) << field;
    s->must_be_whole |= value == 0 && implied != 0;
}

/* A tile is written even if it is 0, 0. */
static void compare_position(shortening *s, uint32_t field, tile value, const entity *e)
{
    s->left_out |= (field_set)(e && tile_equals(value, e->at)) << field;
}

static uint32_t amount(int32_t value)
{
    return (uint32_t)GREATER(value, 0);
}

static uint64_t facing_of(const entity *e)
{
    return e ? e->facing : UNKNOWN;
}

static uint64_t attack_type_of(const entity *e)
{
    return e ? attack_type_to_message(e->profile.type) : UNKNOWN;
}

static uint64_t emote_of(const entity *e)
{
    return e ? e->emote + 1U : UNKNOWN;
}

static uint64_t hp_of(const entity *e)
{
    return e ? amount(e->hp) : UNKNOWN;
}

static uint64_t max_hp_of(const entity *e)
{
    return e ? amount(e->max_hp) : UNKNOWN;
}

/* Only players and NPCs show the fields that the table reads. */
static const entity *find_body(const event_run *run, entity_id id)
{
    const entity *e = run->find_held(run->context, id);
    return e && (e->kind == KIND_PLAYER || e->kind == KIND_NPC) ? e : NULL;
}

/* The `attackerId` of the event before. */
static uint64_t attacker_before(const event_run *run)
{
    return run->before && run->before->kind == EVENT_ATTACK ? run->before->subject : UNKNOWN;
}

/* The `entityId` of the event before, or else its `targetId`. A client cannot read a kind that is newer than
 * itself, so no kind can join these, and none of these can gain an `entityId`. */
static uint64_t entity_before(const event_run *run)
{
    switch (run->before ? run->before->kind : EVENT_TICK) {
    case EVENT_ENTITY_DAMAGED:
    case EVENT_HEALTH_UPDATED:
    case EVENT_ATE:
        return run->before->subject;
    case EVENT_ATTACK:
    case EVENT_PROJECTILE_LAUNCHED:
        return run->before->other;
    default:
        return UNKNOWN;
    }
}

static void shorten_attack(shortening *s, const event_run *run, const event *e)
{
    const entity *attacker = find_body(run, e->subject);
    compare(s, ATTACK_MADE_TARGET_ID, e->other, facing_of(attacker));
    compare(s, ATTACK_MADE_ATTACK_TYPE, attack_type_to_message(e->attack.type), attack_type_of(attacker));
    compare(s, ATTACK_MADE_DID_HIT, e->attack.did_hit, e->attack.damage > 0);
    compare(s, ATTACK_MADE_EMOTE, e->attack.emote + 1U, emote_of(attacker));
}

/* Arrows are the last of an entity's `gear`. */
static bool shoots_worn_arrows(const event *e, const entity *attacker)
{
    _Static_assert(SLOT_ARROWS == SLOT_COUNT - 1, "gear is in the order of the slots");
    if (!attacker || attacker->kind != KIND_PLAYER || e->projectile.arrow == SYMBOL_NONE)
        return false;
    item_amount worn = as_player(attacker)->character.equipment[SLOT_ARROWS];
    return worn.quantity > 0 && worn.item == e->projectile.arrow && strcmp(e->projectile.type, "arrow") == 0;
}

static void shorten_projectile(shortening *s, const event_run *run, const event *e)
{
    const entity *attacker = find_body(run, e->subject);
    compare(s, PROJECTILE_LAUNCHED_ATTACKER_ID, e->subject, attacker_before(run));
    compare(s, PROJECTILE_LAUNCHED_TARGET_ID, e->other, facing_of(attacker));
    compare_position(s, PROJECTILE_LAUNCHED_SOURCE_POSITION, e->at, attacker);
    compare_position(s, PROJECTILE_LAUNCHED_TARGET_POSITION, e->projectile.to, find_body(run, e->other));
    if (!e->projectile.type || !*e->projectile.type)
        s->must_be_whole = true;
    else if (shoots_worn_arrows(e, attacker))
        s->left_out |= 1U << PROJECTILE_LAUNCHED_PROJECTILE_TYPE | 1U << PROJECTILE_LAUNCHED_ARROW_ID;
}

static void shorten_damage(shortening *s, const event_run *run, const event *e)
{
    const entity *victim = find_body(run, e->subject);
    compare(s, ENTITY_DAMAGED_ENTITY_ID, e->subject, entity_before(run));
    compare(s, ENTITY_DAMAGED_SOURCE_ID, e->other, facing_of(victim));
    compare(s, ENTITY_DAMAGED_REMAINING_HEALTH, amount(e->damaged.hp), hp_of(victim));
    compare(s, ENTITY_DAMAGED_MAX_HEALTH, amount(e->damaged.max_hp), max_hp_of(victim));
    compare(s, ENTITY_DAMAGED_ATTACK_TYPE, attack_type_to_message(e->damaged.type),
            attack_type_of(find_body(run, e->other)));
    compare(s, ENTITY_DAMAGED_DID_HIT, e->damaged.did_hit, e->damaged.damage > 0);
}

static void shorten_health(shortening *s, const event_run *run, const event *e)
{
    const entity *subject = find_body(run, e->subject);
    compare(s, HEALTH_UPDATED_ENTITY_ID, e->subject, entity_before(run));
    compare(s, HEALTH_UPDATED_HEALTH, amount(e->health.hp), hp_of(subject));
    compare(s, HEALTH_UPDATED_MAX_HEALTH, amount(e->health.max_hp), max_hp_of(subject));
}

static void shorten_stop(shortening *s, const event_run *run, const event *e)
{
    const entity *subject = find_body(run, e->subject);
    compare_position(s, MOVEMENT_ENDED_POSITION, e->at, subject);
    compare(s, MOVEMENT_ENDED_EMOTE, e->emote + 1U, emote_of(subject));
}

/* Clients of every release complete these fields and no others, so none can be added or taken away. */
static void (*const SHORTENERS[EVENT_KIND_LIMIT])(shortening *s, const event_run *run, const event *e) = {
    [EVENT_ATTACK] = shorten_attack,         [EVENT_PROJECTILE_LAUNCHED] = shorten_projectile,
    [EVENT_ENTITY_DAMAGED] = shorten_damage, [EVENT_HEALTH_UPDATED] = shorten_health,
    [EVENT_MOVEMENT_ENDED] = shorten_stop,
};

void event_run_write(event_run *run, const event *e)
{
    shortening s = {.must_be_whole = !run->shortens};
    if (run->shortens && SHORTENERS[e->kind])
        SHORTENERS[e->kind](&s, run, e);
    if (s.must_be_whole)
        event_write(run->out, UPDATE_EVENTS, run->names, run->tick, e);
    else
        event_write_without(run->out, UPDATE_EVENTS, run->names, e, s.left_out);
    run->before = e;
}
