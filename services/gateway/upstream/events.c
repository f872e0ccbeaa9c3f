/* What the streams and MCP both need to know about an event. */
#include "services/gateway/upstream/upstream.h"

uint32_t event_subject(const Pb__Event *event)
{
    const ProtobufCFieldDescriptor *kind =
        protobuf_c_message_descriptor_get_field(&pb__event__descriptor, event->kind_case);
    if (!kind || event->kind_case == PB__EVENT__KIND_DUEL)
        return 0;
    const ProtobufCMessage *body = *(const ProtobufCMessage *const *)((const char *)event + kind->offset);
    const ProtobufCFieldDescriptor *first = body->descriptor->fields;
    if (body->descriptor->n_fields == 0 || first->type != PROTOBUF_C_TYPE_UINT32)
        return 0;
    return *(const uint32_t *)((const char *)body + first->offset);
}
