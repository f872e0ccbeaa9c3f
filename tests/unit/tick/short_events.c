/* A viewer completes short events by the table in docs/updates.md. It aborts if that needs an entity that it
 * lacks. */
#include "service/message_json.h"
#include "tests/unit/tick/rig.h"

/* `implied` is worked out only if it is needed. */
#define FILL(body, field, implied) ((body)->field = (body)->field ? (body)->field : (implied))

static const Pb__Entity *held(const viewer *v, entity_id id)
{
    const Pb__Entity *e = viewer_entity(v, id);
    if (!e)
        ck_abort_msg("session %u lacks entity %u for an event at tick %u", v->session, id, v->update->tick);
    return e;
}

static Pb__Tile *position_of(const Pb__Entity *e, region *memory)
{
    Pb__Tile *position = message_new(&pb__tile__descriptor, memory);
    position->x = e->x;
    position->z = e->z;
    return position;
}

/* All the kinds share one pointer. */
static ProtobufCMessage *body_of(const Pb__Event *e)
{
    return &e->attack->base;
}

static entity_id id_in(const Pb__Event *e, const char *name)
{
    ck_assert(e);
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(body_of(e)->descriptor, name);
    return field ? *(const uint32_t *)((const char *)body_of(e) + field->offset) : ENTITY_NONE;
}

static entity_id entity_in(const Pb__Event *e)
{
    return id_in(e, "entity_id") ? id_in(e, "entity_id") : id_in(e, "target_id");
}

static void complete_attack(const viewer *v, Pb__AttackMade *e)
{
    FILL(e, target_id, held(v, e->attacker_id)->facing);
    FILL(e, attack_type, held(v, e->attacker_id)->attack_type);
    FILL(e, emote, held(v, e->attacker_id)->emote);
    FILL(e, did_hit, e->damage > 0);
}

static void complete_projectile(const viewer *v, Pb__ProjectileLaunched *e, const Pb__Event *before,
                                region *memory)
{
    FILL(e, attacker_id, id_in(before, "attacker_id"));
    FILL(e, target_id, held(v, e->attacker_id)->facing);
    FILL(e, source_position, position_of(held(v, e->attacker_id), memory));
    FILL(e, target_position, position_of(held(v, e->target_id), memory));
    if (*e->projectile_type)
        return;
    const Pb__Entity *attacker = held(v, e->attacker_id);
    e->projectile_type = "arrow";
    e->arrow_id = attacker->gear[attacker->n_gear - 1];
}

static void complete_damage(const viewer *v, Pb__EntityDamaged *e, const Pb__Event *before)
{
    FILL(e, entity_id, entity_in(before));
    FILL(e, source_id, held(v, e->entity_id)->facing);
    FILL(e, remaining_health, held(v, e->entity_id)->hp);
    FILL(e, max_health, held(v, e->entity_id)->max_hp);
    FILL(e, attack_type, held(v, e->source_id)->attack_type);
    FILL(e, did_hit, e->damage > 0);
}

static void complete_health(const viewer *v, Pb__HealthUpdated *e, const Pb__Event *before)
{
    FILL(e, entity_id, entity_in(before));
    FILL(e, health, held(v, e->entity_id)->hp);
    FILL(e, max_health, held(v, e->entity_id)->max_hp);
}

static void complete_stop(const viewer *v, Pb__MovementEnded *e, region *memory)
{
    FILL(e, position, position_of(held(v, e->entity_id), memory));
    FILL(e, emote, held(v, e->entity_id)->emote);
}

static uint64_t fields_in(const ProtobufCMessage *body)
{
    uint64_t fields = 0;
    for (unsigned i = 0; i < body->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &body->descriptor->fields[i];
        fields |= (uint64_t)!message_value_is_zero(field, (const char *)body + field->offset) << field->id;
    }
    return fields;
}

void viewer_complete_event(viewer *v, Pb__Event *e, const Pb__Event *before, region *memory)
{
    uint64_t sent = fields_in(body_of(e));
    e->tick = v->update->tick;
    if (e->kind_case == PB__EVENT__KIND_ATTACK)
        complete_attack(v, e->attack);
    else if (e->kind_case == PB__EVENT__KIND_PROJECTILE_LAUNCHED)
        complete_projectile(v, e->projectile_launched, before, memory);
    else if (e->kind_case == PB__EVENT__KIND_ENTITY_DAMAGED)
        complete_damage(v, e->entity_damaged, before);
    else if (e->kind_case == PB__EVENT__KIND_HEALTH_UPDATED)
        complete_health(v, e->health_updated, before);
    else if (e->kind_case == PB__EVENT__KIND_MOVEMENT_ENDED)
        complete_stop(v, e->movement_ended, memory);
    v->filled_fields[e->kind_case] |= fields_in(body_of(e)) & ~sent;
}
