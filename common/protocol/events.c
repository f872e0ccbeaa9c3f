#include "protocol/events.h"

#include "game/duel.h"
#include "protocol/values.h"

enum {
    FIRST_KIND_FIELD = PB__EVENT__KIND_ATTACK,
    NUMBERS_BYTES_MAX = 16 * WIRE_FIELD_MAX
};

_Static_assert(FIRST_KIND_FIELD + EVENT_DUEL == PB__EVENT__KIND_DUEL, "events are in the protocol's order");

const char *event_name(event_kind kind)
{
    static const char *const names[EVENT_KIND_COUNT] = {"attack",        "projectileLaunched",
                                                        "entityDamaged", "healthUpdated",
                                                        "movementEnded", "faceTarget",
                                                        "followTarget",  "combatStarted",
                                                        "combatEnded",   "xpGained",
                                                        "kill",          "entityDeath",
                                                        "chat",          "ate",
                                                        "playerSetDead", "respawned",
                                                        "corpseLoot",    "corpseEmpty",
                                                        "teleported",    "levelUp",
                                                        "sessionClosed", "notice",
                                                        "challenged",    "duel"};
    return names[kind];
}

WIRE_INLINE uint8_t *put_pair(uint8_t *at, const event *e)
{
    return wire_put_uint(wire_put_uint(at, 1, e->subject), 2, e->other);
}

WIRE_INLINE uint8_t *put_amount(uint8_t *at, uint32_t field, int32_t amount)
{
    return wire_put_uint(at, field, (uint32_t)GREATER(amount, 0));
}

/* The fields of a fixed size. */
static uint8_t *put_numbers(uint8_t *at, const event *e)
{
    switch (e->kind) {
    case EVENT_ATTACK:
        at = wire_put_uint(put_pair(at, e), 3, attack_type_to_message(e->attack.type));
        at = put_amount(at, 4, e->attack.damage);
        at = wire_put_uint(at, 5, e->attack.did_hit);
        return wire_put_uint(at, 6, e->attack.emote + 1);
    case EVENT_PROJECTILE_LAUNCHED:
        at = tile_put(put_pair(at, e), 4, e->at);
        at = tile_put(at, 5, e->projectile.to);
        at = put_amount(at, 8, e->projectile.delay_ms);
        at = put_amount(at, 9, e->projectile.travel_ms);
        return put_amount(at, 10, e->projectile.lands_in_ticks);
    case EVENT_ENTITY_DAMAGED:
        at = put_amount(put_pair(at, e), 3, e->damaged.damage);
        at = put_amount(at, 4, e->damaged.hp);
        at = put_amount(at, 5, e->damaged.max_hp);
        at = wire_put_uint(at, 6, attack_type_to_message(e->damaged.type));
        return wire_put_uint(at, 7, e->damaged.did_hit);
    case EVENT_HEALTH_UPDATED:
        at = put_amount(wire_put_uint(at, 1, e->subject), 2, e->health.hp);
        return put_amount(at, 3, e->health.max_hp);
    case EVENT_MOVEMENT_ENDED:
        at = tile_put(wire_put_uint(at, 1, e->subject), 2, e->at);
        return wire_put_uint(at, 3, e->emote + 1);
    case EVENT_FACE_TARGET:
    case EVENT_COMBAT_STARTED:
    case EVENT_CORPSE_LOOT:
    case EVENT_CORPSE_EMPTY:
        return put_pair(at, e);
    case EVENT_FOLLOW_TARGET:
        at = tile_put(put_pair(at, e), 3, e->follow.to);
        at = put_amount(at, 4, e->follow.reach);
        return wire_put_uint(at, 5, attack_type_to_message(e->follow.type));
    case EVENT_COMBAT_ENDED:
    case EVENT_CHAT:
        return wire_put_uint(at, 1, e->subject);
    case EVENT_XP_GAINED:
        at = wire_put_uint(wire_put_uint(at, 1, e->xp.skill + 1), 2, e->xp.amount);
        return wire_put_uint(at, 3, e->xp.total);
    case EVENT_KILL:
        at = put_amount(put_pair(at, e), 3, e->kill.damage_dealt);
        at = wire_put_uint(at, 4, e->kill.style < STYLE_COUNT ? style_to_message(e->kill.style) : 0);
        return wire_put_uint(at, 5, attack_type_to_message(e->kill.type));
    case EVENT_ENTITY_DEATH:
        at = wire_put_uint(wire_put_uint(at, 1, e->subject), 2, e->death.kind + 1);
        return tile_put(wire_put_uint(at, 3, e->other), 5, e->at);
    case EVENT_ATE:
        return put_amount(wire_put_uint(at, 1, e->subject), 3, e->ate.healed);
    case EVENT_PLAYER_SET_DEAD:
        at = wire_put_uint(wire_put_uint(at, 1, e->subject), 2, e->set_dead.is_dead);
        return tile_put(at, 3, e->set_dead.death_position);
    case EVENT_RESPAWNED:
        return tile_put(wire_put_uint(at, 1, e->subject), 2, e->at);
    case EVENT_TELEPORTED:
        return wire_put_uint(tile_put(wire_put_uint(at, 1, e->subject), 2, e->at), 3, e->quiet);
    case EVENT_LEVEL_UP:
        at = wire_put_uint(wire_put_uint(at, 1, e->subject), 2, e->level.skill + 1);
        return put_amount(at, 3, e->level.level);
    case EVENT_SESSION_CLOSED:
        return wire_put_uint(at, 2, e->other);
    case EVENT_CHALLENGED:
        return wire_put_uint(wire_put_uint(at, 1, e->other), 3, e->challenged.ticks_left);
    case EVENT_DUEL:
        return wire_put_uint(wire_put_uint(at, 1, e->duel.id), 2, e->duel.phase);
    case EVENT_NOTICE:
    case EVENT_KIND_COUNT:
        break;
    }
    return at;
}

static void write_texts(buffer *out, const symbols *names, const event *e)
{
    switch (e->kind) {
    case EVENT_PROJECTILE_LAUNCHED:
        wire_text(out, 3, e->projectile.type);
        symbol_write(out, 6, names, e->projectile.spell);
        symbol_write(out, 7, names, e->projectile.arrow);
        break;
    case EVENT_ENTITY_DEATH:
        wire_text(out, 4, e->death.killed_by);
        break;
    case EVENT_CHAT:
        wire_text(out, 2, e->chat.name);
        wire_text(out, 3, e->chat.text);
        break;
    case EVENT_ATE:
        symbol_write(out, 2, names, e->ate.item);
        break;
    case EVENT_CORPSE_LOOT:
        stacks_write(out, 3, names, e->items.items, e->items.count);
        break;
    case EVENT_SESSION_CLOSED:
        wire_text(out, 1, close_reason_names[e->closed]);
        break;
    case EVENT_NOTICE:
        wire_text(out, 1, refusal_code(e->notice));
        wire_text(out, 2, refusal_message(e->notice));
        break;
    case EVENT_CHALLENGED:
        wire_text(out, 2, e->challenged.name);
        break;
    case EVENT_DUEL:
        wire_text(out, 3, e->duel.winner);
        wire_text(out, 4, duel_reason_name(e->duel.reason));
        break;
    default:
        break;
    }
}

void event_write(buffer *out, uint32_t field, const symbols *names, uint32_t tick, const event *e)
{
    size_t whole = wire_open(out, field);
    uint8_t *at = wire_put_uint(buffer_reserve(out, NUMBERS_BYTES_MAX), 1, tick);
    at = wire_put_open(at, FIRST_KIND_FIELD + e->kind);
    size_t kind = (size_t)(at - out->data);
    wire_commit(out, put_numbers(at, e));
    write_texts(out, names, e);
    wire_close(out, kind);
    wire_close(out, whole);
}
