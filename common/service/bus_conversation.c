/* A conversation is one unbroken run of messages with a contact, from its `up` to its `down`. The envelope
 * calls its number `session`. */
#include "service/bus_private.h"

#include <errno.h>

bool bus_envelope_is(const Bus__Envelope *envelope, const ProtobufCMessageDescriptor *type)
{
    return strcmp(envelope->type, type->name) == 0;
}

const Bus__Envelope *bus_read_envelope(bus *b, const bus_frame *frames, size_t count)
{
    region_reset(&b->scratch);
    const Bus__Envelope *envelope = count == 2 ? message_unpack(&bus__envelope__descriptor, frames[0].bytes,
                                                                frames[0].size, &b->scratch, NULL)
                                               : NULL;
    if (envelope) {
        metric_add(b->received, 1);
        metric_add(b->received_bytes, (double)(frames[0].size + frames[1].size));
    } else {
        metric_add(b->refused, 1);
        log_warning(b->options.log, "dropped a bus message that has no valid envelope");
    }
    return envelope;
}

/* Sends even to a contact that is not up. 0, or an errno. */
static int transmit(bus *b, bus_contact *c, Bus__Envelope *envelope, bus_frame body)
{
    envelope->session = c->conversation;
    buffer_clear(&b->envelope);
    message_pack(&envelope->base, &b->envelope);
    const bus_frame frames[] = {
        {c->route, c->route_size, NULL}, {b->envelope.data, b->envelope.size, NULL}, body};
    int error =
        c->is_link ? bus_socket_send(c->dealer, frames + 1, 2) : bus_socket_send(b->router, frames, 3);
    if (error == 0) {
        metric_add(b->sent, 1);
        metric_add(b->sent_bytes, (double)(b->envelope.size + body.size));
    } else if (error != EAGAIN) {
        c->is_lost = true;
    }
    return error;
}

static int transmit_message(bus *b, bus_contact *c, const ProtobufCMessage *message)
{
    Bus__Envelope envelope = BUS__ENVELOPE__INIT;
    envelope.type = message->descriptor->name;
    buffer_clear(&b->body);
    message_pack(message, &b->body);
    return transmit(b, c, &envelope, (bus_frame){b->body.data, b->body.size, NULL});
}

int bus_send_heartbeat(bus *b, bus_contact *c, bool opening)
{
    Bus__Heartbeat heartbeat = BUS__HEARTBEAT__INIT;
    heartbeat.info = &b->options.self;
    heartbeat.opening = opening;
    heartbeat.replaces = opening ? c->last_conversation : 0;
    return transmit_message(b, c, &heartbeat.base);
}

void bus_send_goodbye(bus *b, bus_contact *c)
{
    Bus__Goodbye goodbye = BUS__GOODBYE__INIT;
    transmit_message(b, c, &goodbye.base);
}

bool bus_send_envelope(bus *b, bus_peer peer, Bus__Envelope *envelope, bus_frame body)
{
    bus_contact *c = bus_contact_find(b, peer);
    int error = EHOSTUNREACH;
    if (c && c->is_up && !c->is_lost)
        error = body.size > BUS_MESSAGE_MAX_BYTES ? EMSGSIZE : transmit(b, c, envelope, body);
    if (error == EAGAIN || error == EMSGSIZE) {
        metric_add(b->dropped_full, 1);
        log_traced(b->options.log, LOG_LEVEL_WARNING, envelope->trace, "dropped %s for %s: %s",
                   envelope->type, c->info->name, error == EAGAIN ? "its queue is full" : "it is too large");
    } else if (error) {
        metric_add(b->dropped_down, 1);
    }
    return error == 0;
}

bool bus_send_bytes(bus *b, bus_peer peer, const ProtobufCMessageDescriptor *type, const void *bytes,
                    size_t size, trace_id trace)
{
    Bus__Envelope envelope = BUS__ENVELOPE__INIT;
    envelope.type = type->name;
    envelope.trace = trace;
    return bus_send_envelope(b, peer, &envelope, (bus_frame){bytes, size, NULL});
}

bool bus_send_buffer(bus *b, bus_peer peer, const ProtobufCMessageDescriptor *type, buffer *body)
{
    Bus__Envelope envelope = BUS__ENVELOPE__INIT;
    envelope.type = type->name;
    return bus_send_envelope(b, peer, &envelope, (bus_frame){body->data, body->size, body});
}

bool bus_send(bus *b, bus_peer peer, const ProtobufCMessage *message, trace_id trace)
{
    buffer_clear(&b->body);
    message_pack(message, &b->body);
    return bus_send_bytes(b, peer, message->descriptor, b->body.data, b->body.size, trace);
}

static void take_heartbeat(bus *b, bus_contact *c, bus_frame body)
{
    const Bus__Heartbeat *heartbeat =
        message_unpack(&bus__heartbeat__descriptor, body.bytes, body.size, &b->scratch, NULL);
    if (!heartbeat || !heartbeat->info)
        return;
    if (c->is_link && !c->is_up && !bus_link_accept(c, heartbeat->info))
        return;
    buffer_clear(&b->body);
    message_pack(&heartbeat->info->base, &b->body);
    bool was_up = c->is_up;
    if (was_up && b->body.size > 0 && c->packed_info.size == b->body.size &&
        memcmp(c->packed_info.data, b->body.data, b->body.size) == 0)
        return;
    buffer_clear(&c->packed_info);
    buffer_append(&c->packed_info, b->body.data, b->body.size);
    region_reset(&c->info_memory);
    c->info = message_copy(&heartbeat->info->base, &c->info_memory);
    if (!was_up) {
        c->is_up = true;
        c->attempts = 0;
        metric_add(b->peers_up, 1);
        log_traced(b->options.log, c->last_conversation ? LOG_LEVEL_INFO : LOG_LEVEL_DEBUG, 0, "%s is up",
                   c->info->name);
        c->last_conversation = c->conversation;
        /* The opening heartbeat may have waited for long. */
        if (c->is_link)
            bus_send_heartbeat(b, c, false);
    }
    for (uint32_t i = 0; i < b->watchers.count && c->is_up; i++) {
        bus_watcher w = b->watchers.items[i];
        if (was_up ? w.changed : w.up)
            (was_up ? w.changed : w.up)(w.context, c->id, c->info);
    }
}

static void dispatch(bus *b, const bus_contact *c, const Bus__Envelope *envelope, bus_frame body)
{
    bus_message message = {.origin = {c->id, c->conversation, envelope->request_id, envelope->trace, ""},
                           .bytes = body.bytes,
                           .size = body.size};
    text_copy(message.origin.operator_name, sizeof(message.origin.operator_name), envelope->operator_);
    if (envelope->trace)
        log_traced(b->options.log, LOG_LEVEL_DEBUG, envelope->trace, "%s from %s", envelope->type,
                   c->info->name);
    bus_handler_entry *entry;
    HASH_FIND_STR(b->handlers, envelope->type, entry);
    problem why;
    if (!entry)
        problem_set(&why, "%s does not take %s", b->options.self.name, envelope->type);
    else if (entry->handler->raw || (message.body = message_unpack(entry->handler->type, body.bytes,
                                                                   body.size, &b->scratch, &why))) {
        entry->handler->handle(entry->context, &message);
        return;
    }
    metric_add(b->refused, 1);
    log_traced(b->options.log, LOG_LEVEL_WARNING, envelope->trace, "bad message from %s: %s", c->info->name,
               why.text);
    bus_fail(b, message.origin, BUS_BAD_MESSAGE, "%s", why.text);
}

void bus_deliver(bus *b, bus_contact *c, const Bus__Envelope *envelope, bus_frame body)
{
    c->silent_beats = 0;
    if (bus_envelope_is(envelope, &bus__heartbeat__descriptor))
        take_heartbeat(b, c, body);
    else if (bus_envelope_is(envelope, &bus__goodbye__descriptor))
        bus_contact_down(b, c, NULL);
    else if (c->is_up && envelope->reply_to)
        bus_requests_answer(b, c, envelope, body);
    else if (c->is_up)
        dispatch(b, c, envelope, body);
}

void bus_contact_down(bus *b, bus_contact *c, const char *cause)
{
    bool was_up = c->is_up;
    c->is_up = false;
    if (c->is_link)
        bus_link_hang_up(c, 0);
    if (!was_up)
        return;
    metric_add(b->peers_up, -1);
    metric_add(b->downs, 1);
    if (cause)
        log_warning(b->options.log, "%s is down: %s", c->info->name, cause);
    else
        log_debug(b->options.log, "%s ended the conversation", c->info->name);

    /* Requests fail first, while what their callbacks use has not been torn down by a watcher. */
    bus_requests_mark_failed(b, c->id);
    bus_requests_expire(b);
    for (uint32_t i = 0; i < b->watchers.count; i++) {
        bus_watcher w = b->watchers.items[i];
        if (w.down)
            w.down(w.context, c->id, c->info);
    }
    if (!c->is_link)
        c->is_removed = true;
    else if (!c->is_removed)
        bus_link_attempt(b, c);
    bus_work_soon(b);
}
