/* What happened in a tick. The protocol's Event says what each kind means. */
#pragma once

#include "game/types/command.h"
#include "tickstone/v1/event.fields.h"

typedef enum {
    KIND_PLAYER,
    KIND_NPC,
    KIND_GRAVE,
    KIND_ITEM,
    KIND_OBJECT,
    KIND_COUNT
} entity_kind;

/* In the order of the protocol's Emote. From EMOTE_SWING on, they outrank standing and moving. */
typedef enum {
    EMOTE_IDLE,
    EMOTE_WALK,
    EMOTE_RUN,
    EMOTE_SWING,
    EMOTE_COMBAT,
    EMOTE_RANGE,
    EMOTE_CAST,
    EMOTE_DEATH
} emote;

typedef enum {
    CLOSE_USER_ACTION,
    CLOSE_DISTANCE,
    CLOSE_DISCONNECT,
    CLOSE_NEW_SESSION,
    CLOSE_TARGET_GONE,
    CLOSE_COMBAT,
    CLOSE_REASON_COUNT
} close_reason;

extern const char *const close_reason_names[CLOSE_REASON_COUNT];

/* The number of its field in the protocol's Event, from EVENT_ATTACK on. protocol/events.c shows what
 * `subject` and `other` are in each. */
typedef enum event_field event_kind;

enum {
    EVENT_KIND_LIMIT = 64 /* so that a set of kinds fits one word */
};

/* How a trade ended, as one of its players sees it. */
typedef struct {
    const char *other, *reason;
    item_amounts gave, received;
} trade_outcome;

/* Its texts and lists last as long as the output that holds it. */
typedef struct {
    event_kind kind;
    entity_id recipient; /* the one player who may see it; ENTITY_NONE for everyone near `at` */
    entity_id subject, other;
    tile at; /* where the subject was */
    union {
        struct {
            attack_type type;
            int32_t damage;
            emote emote;
            uint8_t hits;
            bool did_hit, special, on_protection;
            bool hidden; /* the rolls are left out; the attacker has an event of its own with them */
        } attack;
        struct {
            const char *type; /* "arrow", or the spell's element */
            tile to;
            symbol spell, arrow;
            int32_t delay_ms, travel_ms, lands_in_ticks;
        } projectile;
        struct {
            int32_t damage, hp, max_hp;
            attack_type type; /* ATTACK_TYPE_COUNT for an operator's damage */
            bool did_hit;
            const char *effect; /* NULL for an attack's or an operator's damage */
        } damaged;
        struct {
            effect_type type;
            symbol source;
            skill_type skill; /* SKILL_COUNT unless a stat changed */
            int32_t change, ticks;
        } effect;
        const char *status; /* that ended */
        symbol spell;
        struct {
            int32_t hp, max_hp;
        } health;
        emote emote;
        struct {
            tile to;
            int32_t reach;
            attack_type type;
        } follow;
        struct {
            skill_type skill;
            uint32_t amount, total; /* whole points */
        } xp;
        struct {
            int32_t damage_dealt;
            combat_style style;
            attack_type type;
        } kill;
        struct {
            entity_kind kind;
            const char *killed_by;
        } death;
        struct {
            const char *name, *text;
        } chat;
        struct {
            symbol item;
            int32_t healed;
        } ate;
        struct {
            bool is_dead;
            tile death_position;
        } set_dead;
        item_amounts items;
        bool quiet;
        struct {
            skill_type skill;
            int32_t level;
        } level;
        close_reason closed;
        refusal notice;
        struct {
            const char *name;
            uint32_t ticks_left;
        } challenged;
        struct {
            const char *name;
            uint32_t ticks_left;
        } trade_requested;
        const trade_outcome *trade_ended;
        struct {
            uint32_t id;
            duel_phase phase;
            const char *winner; /* "" for none */
            duel_reason reason;
        } duel;
    };
} event;

/* Whether that player sees it, if it is near; with ENTITY_NONE, whether a spectator does. */
static inline bool event_is_for(const event *e, entity_id viewer)
{
    if (e->recipient != ENTITY_NONE)
        return e->recipient == viewer;
    return e->kind != EVENT_ATTACK || !e->attack.hidden || e->subject != viewer;
}
