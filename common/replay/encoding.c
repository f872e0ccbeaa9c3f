#include "replay/encoding.h"

#include "protocol/wire.h"
#include "tickstone/v1/common.fields.h"
#include "tickstone/v1/event.fields.h"
#include "tickstone/v1/replay.fields.h"
#include "tickstone/v1/replay.pb-c.h"
#include "tickstone/v1/update.fields.h"

/* From `engine` on, replays have a message's fields up to `last_field`. A message without a row has none. To
 * put a new field or event into replays, raise FIGHT_ENGINE_VERSION and add rows at the end. Never change a
 * row of a released engine. */
static const struct {
    uint32_t engine;
    const ProtobufCMessageDescriptor *type;
    uint32_t last_field;
} ENCODINGS[] = {
    {1, &pb__entity__descriptor, ENTITY_HOUSE},
    {1, &pb__event__descriptor, EVENT_DUEL},
    {1, &pb__attack_made__descriptor, ATTACK_MADE_EMOTE},
    {1, &pb__projectile_launched__descriptor, PROJECTILE_LAUNCHED_LANDS_IN_TICKS},
    {1, &pb__entity_damaged__descriptor, ENTITY_DAMAGED_DID_HIT},
    {1, &pb__health_updated__descriptor, HEALTH_UPDATED_MAX_HEALTH},
    {1, &pb__movement_ended__descriptor, MOVEMENT_ENDED_EMOTE},
    {1, &pb__face_target__descriptor, FACE_TARGET_TARGET_ID},
    {1, &pb__combat_started__descriptor, COMBAT_STARTED_TARGET_ID},
    {1, &pb__combat_ended__descriptor, COMBAT_ENDED_ENTITY_ID},
    {1, &pb__kill__descriptor, KILL_ATTACK_TYPE},
    {1, &pb__entity_death__descriptor, ENTITY_DEATH_POSITION},
    {1, &pb__chat_said__descriptor, CHAT_SAID_TEXT},
    {1, &pb__ate__descriptor, ATE_HEALED},
    {1, &pb__fighter_start__descriptor, FIGHTER_START_AUTO_RETALIATE},
    {1, &pb__skill_level__descriptor, SKILL_LEVEL_XP},
    {1, &pb__tile__descriptor, TILE_Z},
    {1, &pb__slot_stack__descriptor, SLOT_STACK_QUANTITY},
    {1, &pb__worn_stack__descriptor, WORN_STACK_QUANTITY},
    {2, &pb__entity__descriptor, ENTITY_SPECIAL_ENERGY_SPENT},
    {2, &pb__active_effect__descriptor, ACTIVE_EFFECT_CONTENT_ID},
    {2, &pb__level_boost__descriptor, LEVEL_BOOST_CHANGE},
    {2, &pb__event__descriptor, EVENT_EFFECT_ENDED},
    {2, &pb__attack_made__descriptor, ATTACK_MADE_ON_PROTECTION},
    {2, &pb__entity_damaged__descriptor, ENTITY_DAMAGED_EFFECT},
    {2, &pb__drank__descriptor, DRANK_ITEM},
    {2, &pb__spell_cast__descriptor, SPELL_CAST_SPELL_ID},
    {2, &pb__effect_applied__descriptor, EFFECT_APPLIED_TICKS},
    {2, &pb__effect_ended__descriptor, EFFECT_ENDED_TYPE},
};

static uint32_t last_field_of(uint32_t engine, const ProtobufCMessageDescriptor *type)
{
    for (size_t i = COUNT_OF(ENCODINGS); i-- > 0;)
        if (ENCODINGS[i].type == type && ENCODINGS[i].engine <= engine)
            return ENCODINGS[i].last_field;
    return 0;
}

/* False for an event of a kind that the engine's replays lack. */
static bool copy_fields(uint32_t engine, const ProtobufCMessageDescriptor *type, const uint8_t *packed,
                        size_t size, buffer *out)
{
    uint32_t last_field = last_field_of(engine, type);
    bool has_kind = type != &pb__event__descriptor;
    wire_reader reader = wire_read(packed, size);
    wire_field field;
    for (const uint8_t *start = packed; wire_next(&reader, &field); start = reader.at) {
        if (field.number > last_field)
            continue;
        const ProtobufCFieldDescriptor *known = protobuf_c_message_descriptor_get_field(type, field.number);
        if (field.type != WIRE_BYTES || known->type != PROTOBUF_C_TYPE_MESSAGE) {
            buffer_append(out, start, (size_t)(reader.at - start));
        } else if (last_field_of(engine, known->descriptor)) {
            encoding_write(engine, known->descriptor, field.bytes, field.size, field.number, out);
            has_kind = true;
        }
    }
    return has_kind;
}

void encoding_write(uint32_t engine, const ProtobufCMessageDescriptor *type, const uint8_t *packed,
                    size_t size, uint32_t field, buffer *out)
{
    size_t before = out->size;
    size_t mark = wire_open(out, field);
    if (copy_fields(engine, type, packed, size, out))
        wire_close(out, mark);
    else
        out->size = before;
}
