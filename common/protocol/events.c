#include "protocol/events.h"

#include "game/game.h"
#include "protocol/values.h"
#include "tickstone/v1/trade.fields.h"

enum {
    NUMBERS_BYTES_MAX = 16 * WIRE_FIELD_MAX
};

const char *event_name(event_kind kind)
{
    static const char *const names[EVENT_KIND_LIMIT] = {
        [EVENT_ATTACK] = "attack",
        [EVENT_PROJECTILE_LAUNCHED] = "projectileLaunched",
        [EVENT_ENTITY_DAMAGED] = "entityDamaged",
        [EVENT_HEALTH_UPDATED] = "healthUpdated",
        [EVENT_MOVEMENT_ENDED] = "movementEnded",
        [EVENT_FACE_TARGET] = "faceTarget",
        [EVENT_FOLLOW_TARGET] = "followTarget",
        [EVENT_COMBAT_STARTED] = "combatStarted",
        [EVENT_COMBAT_ENDED] = "combatEnded",
        [EVENT_XP_GAINED] = "xpGained",
        [EVENT_KILL] = "kill",
        [EVENT_ENTITY_DEATH] = "entityDeath",
        [EVENT_CHAT] = "chat",
        [EVENT_ATE] = "ate",
        [EVENT_PLAYER_SET_DEAD] = "playerSetDead",
        [EVENT_RESPAWNED] = "respawned",
        [EVENT_CORPSE_LOOT] = "corpseLoot",
        [EVENT_CORPSE_EMPTY] = "corpseEmpty",
        [EVENT_TELEPORTED] = "teleported",
        [EVENT_LEVEL_UP] = "levelUp",
        [EVENT_SESSION_CLOSED] = "sessionClosed",
        [EVENT_NOTICE] = "notice",
        [EVENT_CHALLENGED] = "challenged",
        [EVENT_TRADE_REQUESTED] = "tradeRequested",
        [EVENT_TRADE_ENDED] = "tradeEnded",
        [EVENT_DUEL] = "duel",
        [EVENT_DRANK] = "drank",
        [EVENT_SPELL_CAST] = "spellCast",
        [EVENT_EFFECT_APPLIED] = "effectApplied",
        [EVENT_EFFECT_ENDED] = "effectEnded",
    };
    return names[kind];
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
        at = wire_put_uint(wire_put_uint(at, ATTACK_MADE_ATTACKER_ID, e->subject), ATTACK_MADE_TARGET_ID,
                           e->other);
        at = wire_put_uint(at, ATTACK_MADE_ATTACK_TYPE, attack_type_to_message(e->attack.type));
        at = put_amount(at, ATTACK_MADE_DAMAGE, e->attack.damage);
        at = wire_put_uint(at, ATTACK_MADE_DID_HIT, e->attack.did_hit);
        at = wire_put_uint(at, ATTACK_MADE_EMOTE, e->attack.emote + 1);
        at = wire_put_uint(at, ATTACK_MADE_SPECIAL, e->attack.special);
        at = wire_put_uint(at, ATTACK_MADE_HITS, e->attack.hits > 1 ? e->attack.hits : 0);
        at = wire_put_uint(at, ATTACK_MADE_HIDDEN, e->attack.hidden);
        return wire_put_uint(at, ATTACK_MADE_ON_PROTECTION, e->attack.on_protection);
    case EVENT_PROJECTILE_LAUNCHED:
        at = wire_put_uint(wire_put_uint(at, PROJECTILE_LAUNCHED_ATTACKER_ID, e->subject),
                           PROJECTILE_LAUNCHED_TARGET_ID, e->other);
        at = tile_put(at, PROJECTILE_LAUNCHED_SOURCE_POSITION, e->at);
        at = tile_put(at, PROJECTILE_LAUNCHED_TARGET_POSITION, e->projectile.to);
        at = put_amount(at, PROJECTILE_LAUNCHED_DELAY_MS, e->projectile.delay_ms);
        at = put_amount(at, PROJECTILE_LAUNCHED_TRAVEL_DURATION_MS, e->projectile.travel_ms);
        return put_amount(at, PROJECTILE_LAUNCHED_LANDS_IN_TICKS, e->projectile.lands_in_ticks);
    case EVENT_ENTITY_DAMAGED:
        at = wire_put_uint(wire_put_uint(at, ENTITY_DAMAGED_ENTITY_ID, e->subject), ENTITY_DAMAGED_SOURCE_ID,
                           e->other);
        at = put_amount(at, ENTITY_DAMAGED_DAMAGE, e->damaged.damage);
        at = put_amount(at, ENTITY_DAMAGED_REMAINING_HEALTH, e->damaged.hp);
        at = put_amount(at, ENTITY_DAMAGED_MAX_HEALTH, e->damaged.max_hp);
        at = wire_put_uint(at, ENTITY_DAMAGED_ATTACK_TYPE, attack_type_to_message(e->damaged.type));
        return wire_put_uint(at, ENTITY_DAMAGED_DID_HIT, e->damaged.did_hit);
    case EVENT_HEALTH_UPDATED:
        at = put_amount(wire_put_uint(at, HEALTH_UPDATED_ENTITY_ID, e->subject), HEALTH_UPDATED_HEALTH,
                        e->health.hp);
        return put_amount(at, HEALTH_UPDATED_MAX_HEALTH, e->health.max_hp);
    case EVENT_MOVEMENT_ENDED:
        at =
            tile_put(wire_put_uint(at, MOVEMENT_ENDED_ENTITY_ID, e->subject), MOVEMENT_ENDED_POSITION, e->at);
        return wire_put_uint(at, MOVEMENT_ENDED_EMOTE, e->emote + 1);
    case EVENT_FACE_TARGET:
        return wire_put_uint(wire_put_uint(at, FACE_TARGET_ENTITY_ID, e->subject), FACE_TARGET_TARGET_ID,
                             e->other);
    case EVENT_COMBAT_STARTED:
        return wire_put_uint(wire_put_uint(at, COMBAT_STARTED_ENTITY_ID, e->subject),
                             COMBAT_STARTED_TARGET_ID, e->other);
    case EVENT_CORPSE_LOOT:
        return wire_put_uint(wire_put_uint(at, CORPSE_LOOT_CORPSE_ID, e->subject), CORPSE_LOOT_PLAYER_ID,
                             e->other);
    case EVENT_CORPSE_EMPTY:
        return wire_put_uint(wire_put_uint(at, CORPSE_EMPTY_CORPSE_ID, e->subject), CORPSE_EMPTY_PLAYER_ID,
                             e->other);
    case EVENT_FOLLOW_TARGET:
        at = wire_put_uint(wire_put_uint(at, FOLLOW_TARGET_ENTITY_ID, e->subject), FOLLOW_TARGET_TARGET_ID,
                           e->other);
        at = tile_put(at, FOLLOW_TARGET_TARGET_POSITION, e->follow.to);
        at = put_amount(at, FOLLOW_TARGET_ATTACK_RANGE, e->follow.reach);
        return wire_put_uint(at, FOLLOW_TARGET_ATTACK_TYPE, attack_type_to_message(e->follow.type));
    case EVENT_COMBAT_ENDED:
        return wire_put_uint(at, COMBAT_ENDED_ENTITY_ID, e->subject);
    case EVENT_CHAT:
        return wire_put_uint(at, CHAT_SAID_ENTITY_ID, e->subject);
    case EVENT_XP_GAINED:
        at = wire_put_uint(wire_put_uint(at, XP_GAINED_SKILL, e->xp.skill + 1), XP_GAINED_AMOUNT,
                           e->xp.amount);
        return wire_put_uint(at, XP_GAINED_XP, e->xp.total);
    case EVENT_KILL:
        at = wire_put_uint(wire_put_uint(at, KILL_ATTACKER_ID, e->subject), KILL_TARGET_ID, e->other);
        at = put_amount(at, KILL_DAMAGE_DEALT, e->kill.damage_dealt);
        at = wire_put_uint(at, KILL_ATTACK_STYLE,
                           e->kill.style < STYLE_COUNT ? style_to_message(e->kill.style) : 0);
        return wire_put_uint(at, KILL_ATTACK_TYPE, attack_type_to_message(e->kill.type));
    case EVENT_ENTITY_DEATH:
        at = wire_put_uint(wire_put_uint(at, ENTITY_DEATH_ENTITY_ID, e->subject), ENTITY_DEATH_ENTITY_TYPE,
                           e->death.kind + 1);
        return tile_put(wire_put_uint(at, ENTITY_DEATH_KILLER_ID, e->other), ENTITY_DEATH_POSITION, e->at);
    case EVENT_ATE:
        return put_amount(wire_put_uint(at, ATE_ENTITY_ID, e->subject), ATE_HEALED, e->ate.healed);
    case EVENT_PLAYER_SET_DEAD:
        at = wire_put_uint(wire_put_uint(at, PLAYER_SET_DEAD_PLAYER_ID, e->subject), PLAYER_SET_DEAD_IS_DEAD,
                           e->set_dead.is_dead);
        return tile_put(at, PLAYER_SET_DEAD_DEATH_POSITION, e->set_dead.death_position);
    case EVENT_RESPAWNED:
        return tile_put(wire_put_uint(at, RESPAWNED_ENTITY_ID, e->subject), RESPAWNED_POSITION, e->at);
    case EVENT_TELEPORTED:
        return wire_put_uint(
            tile_put(wire_put_uint(at, TELEPORTED_ENTITY_ID, e->subject), TELEPORTED_POSITION, e->at),
            TELEPORTED_QUIET, e->quiet);
    case EVENT_LEVEL_UP:
        at = wire_put_uint(wire_put_uint(at, LEVEL_UP_ENTITY_ID, e->subject), LEVEL_UP_SKILL,
                           e->level.skill + 1);
        return put_amount(at, LEVEL_UP_LEVEL, e->level.level);
    case EVENT_SESSION_CLOSED:
        return wire_put_uint(at, SESSION_CLOSED_TARGET_ID, e->other);
    case EVENT_CHALLENGED:
        return wire_put_uint(wire_put_uint(at, CHALLENGED_CHALLENGER_ID, e->other), CHALLENGED_TICKS_LEFT,
                             e->challenged.ticks_left);
    case EVENT_DUEL:
        return wire_put_uint(wire_put_uint(at, DUEL_CHANGED_ID, e->duel.id), DUEL_CHANGED_PHASE,
                             e->duel.phase);
    case EVENT_DRANK:
        return wire_put_uint(at, DRANK_ENTITY_ID, e->subject);
    case EVENT_SPELL_CAST:
        return wire_put_uint(at, SPELL_CAST_ENTITY_ID, e->subject);
    case EVENT_EFFECT_APPLIED:
        at = wire_put_uint(wire_put_uint(at, EFFECT_APPLIED_ENTITY_ID, e->subject), EFFECT_APPLIED_SOURCE_ID,
                           e->other);
        at = wire_put_uint(at, EFFECT_APPLIED_SKILL, e->effect.skill < SKILL_COUNT ? e->effect.skill + 1 : 0);
        return put_amount(wire_put_sint(at, EFFECT_APPLIED_CHANGE, e->effect.change), EFFECT_APPLIED_TICKS,
                          e->effect.ticks);
    case EVENT_EFFECT_ENDED:
        return wire_put_uint(at, EFFECT_ENDED_ENTITY_ID, e->subject);
    case EVENT_TRADE_REQUESTED:
        return wire_put_uint(wire_put_uint(at, TRADE_REQUESTED_REQUESTER_ID, e->other),
                             TRADE_REQUESTED_TICKS_LEFT, e->trade_requested.ticks_left);
    case EVENT_TRADE_ENDED:
    case EVENT_NOTICE:
    case EVENT_TICK:
        break;
    }
    return at;
}

static void write_texts(buffer *out, const symbols *names, const event *e)
{
    switch (e->kind) {
    case EVENT_PROJECTILE_LAUNCHED:
        wire_text(out, PROJECTILE_LAUNCHED_PROJECTILE_TYPE, e->projectile.type);
        symbol_write(out, PROJECTILE_LAUNCHED_SPELL_ID, names, e->projectile.spell);
        symbol_write(out, PROJECTILE_LAUNCHED_ARROW_ID, names, e->projectile.arrow);
        break;
    case EVENT_ENTITY_DEATH:
        wire_text(out, ENTITY_DEATH_KILLED_BY, e->death.killed_by);
        break;
    case EVENT_CHAT:
        wire_text(out, CHAT_SAID_NAME, e->chat.name);
        wire_text(out, CHAT_SAID_TEXT, e->chat.text);
        break;
    case EVENT_ATE:
        symbol_write(out, ATE_ITEM, names, e->ate.item);
        break;
    case EVENT_CORPSE_LOOT:
        stacks_write(out, CORPSE_LOOT_ITEMS, names, e->items.items, e->items.count);
        break;
    case EVENT_SESSION_CLOSED:
        wire_text(out, SESSION_CLOSED_REASON, close_reason_names[e->closed]);
        break;
    case EVENT_NOTICE:
        wire_text(out, NOTICE_CODE, refusal_code(e->notice));
        wire_text(out, NOTICE_MESSAGE, refusal_message(e->notice));
        break;
    case EVENT_CHALLENGED:
        wire_text(out, CHALLENGED_NAME, e->challenged.name);
        break;
    case EVENT_TRADE_REQUESTED:
        wire_text(out, TRADE_REQUESTED_NAME, e->trade_requested.name);
        break;
    case EVENT_TRADE_ENDED:
        wire_text(out, TRADE_ENDED_NAME, e->trade_ended->other);
        wire_text(out, TRADE_ENDED_REASON, e->trade_ended->reason);
        stacks_write(out, TRADE_ENDED_GAVE, names, e->trade_ended->gave.items, e->trade_ended->gave.count);
        stacks_write(out, TRADE_ENDED_RECEIVED, names, e->trade_ended->received.items,
                     e->trade_ended->received.count);
        break;
    case EVENT_DUEL:
        wire_text(out, DUEL_CHANGED_WINNER, e->duel.winner);
        wire_text(out, DUEL_CHANGED_REASON, duel_reason_name(e->duel.reason));
        break;
    case EVENT_ENTITY_DAMAGED:
        if (e->damaged.effect)
            wire_text(out, ENTITY_DAMAGED_EFFECT, e->damaged.effect);
        break;
    case EVENT_DRANK:
        symbol_write(out, DRANK_ITEM, names, e->ate.item);
        break;
    case EVENT_SPELL_CAST:
        symbol_write(out, SPELL_CAST_SPELL_ID, names, e->spell);
        break;
    case EVENT_EFFECT_APPLIED:
        wire_text(out, EFFECT_APPLIED_TYPE, effect_type_names[e->effect.type]);
        symbol_write(out, EFFECT_APPLIED_CONTENT_ID, names, e->effect.source);
        break;
    case EVENT_EFFECT_ENDED:
        wire_text(out, EFFECT_ENDED_TYPE, e->status);
        break;
    default:
        break;
    }
}

static void write_event(buffer *out, uint32_t field, const symbols *names, uint32_t tick, const event *e,
                        field_set left_out)
{
    size_t whole = wire_open(out, field);
    uint8_t *at = wire_put_uint(buffer_reserve(out, NUMBERS_BYTES_MAX), EVENT_TICK, tick);
    at = wire_put_open(at, e->kind);
    size_t kind = (size_t)(at - out->data);
    wire_commit(out, put_numbers(at, e));
    write_texts(out, names, e);
    if (left_out)
        change_drop_fields(out, kind, left_out);
    wire_close(out, kind);
    wire_close(out, whole);
}

void event_write(buffer *out, uint32_t field, const symbols *names, uint32_t tick, const event *e)
{
    write_event(out, field, names, tick, e, 0);
}

void event_write_without(buffer *out, uint32_t field, const symbols *names, const event *e,
                         field_set left_out)
{
    write_event(out, field, names, 0, e, left_out);
}
