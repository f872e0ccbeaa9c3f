/* Requests that wait for their answer, and the answering of others' requests. */
#include "service/bus_private.h"

#include "base/text.h"

enum {
    EXPIRY_GRAIN_MS = 10
};

struct bus_open_request {
    uint64_t id;
    bus_peer peer;
    const ProtobufCMessageDescriptor *type;
    bus_call call;
    uint64_t deadline_ms; /* 0 once it is marked as failed */
    UT_hash_handle hh;
};

static void expire_by(bus *b, uint64_t deadline_ms)
{
    if (b->is_stopped || (timer_is_running(b->expiry) && b->next_expiry_ms <= deadline_ms))
        return;
    uint64_t now_ms = clock_monotonic_ms();
    b->next_expiry_ms = deadline_ms;
    timer_start(b->expiry, deadline_ms > now_ms ? deadline_ms - now_ms : 0, 0);
}

static uint64_t request(bus *b, const char *operator_name, bus_peer peer,
                        const ProtobufCMessageDescriptor *type, bus_frame body, const bus_call *call)
{
    bus_open_request *r = memory_new(1, sizeof(*r));
    *r = (bus_open_request){.id = ++b->last_request_id, .peer = peer, .type = type, .call = *call};
    Bus__Envelope envelope = BUS__ENVELOPE__INIT;
    envelope.type = type->name;
    envelope.request_id = r->id;
    envelope.trace = call->trace;
    envelope.operator_ = operator_name;
    if (bus_send_envelope(b, peer, &envelope, body))
        r->deadline_ms =
            clock_monotonic_ms() + (call->timeout_ms ? call->timeout_ms : BUS_REQUEST_TIMEOUT_MS);
    HASH_ADD(hh, b->requests, id, sizeof(r->id), r);
    expire_by(b, r->deadline_ms);
    return r->id;
}

uint64_t bus_request_bytes(bus *b, bus_peer peer, const ProtobufCMessageDescriptor *type, const void *bytes,
                           size_t size, const bus_call *call)
{
    return request(b, "", peer, type, (bus_frame){bytes, size, NULL}, call);
}

uint64_t bus_request_for(bus *b, const char *operator_name, bus_peer peer, const ProtobufCMessage *message,
                         const bus_call *call)
{
    buffer_clear(&b->body);
    message_pack(message, &b->body);
    return request(b, operator_name, peer, message->descriptor, (bus_frame){b->body.data, b->body.size, NULL},
                   call);
}

uint64_t bus_request(bus *b, bus_peer peer, const ProtobufCMessage *message, const bus_call *call)
{
    return bus_request_for(b, "", peer, message, call);
}

static bus_open_request *find(const bus *b, uint64_t id)
{
    bus_open_request *r;
    HASH_FIND(hh, b->requests, &id, sizeof(id), r);
    return r;
}

void bus_cancel(bus *b, uint64_t request_id)
{
    bus_open_request *r = find(b, request_id);
    if (!r)
        return;
    HASH_DEL(b->requests, r);
    free(r);
}

static void complete(bus *b, bus_open_request *r, bus_message answer)
{
    bus_call call = r->call;
    answer.origin = (bus_origin){.peer = r->peer, .trace = call.trace};
    bus_cancel(b, r->id);
    if (call.done)
        call.done(call.context, &answer);
}

void bus_requests_answer(bus *b, const bus_contact *c, const Bus__Envelope *envelope, bus_frame body)
{
    bus_open_request *r = find(b, envelope->reply_to);
    if (!r || r->peer != c->id)
        return;
    const ProtobufCMessageDescriptor *type = r->call.answer_type;
    bus_message answer = {.bytes = body.bytes, .size = body.size};
    problem why;
    if (*envelope->error_code) {
        answer = (bus_message){.error_code = envelope->error_code, .error_message = envelope->error_message};
    } else if (type) {
        if (bus_envelope_is(envelope, type))
            answer.body = message_unpack(type, body.bytes, body.size, &b->scratch, &why);
        else
            problem_set(&why, "expected %s, not %s", type->name, envelope->type);
        if (!answer.body) {
            metric_add(b->refused, 1);
            log_traced(b->options.log, LOG_LEVEL_WARNING, r->call.trace, "bad answer from %s: %s",
                       c->info->name, why.text);
            answer = (bus_message){.error_code = BUS_BAD_MESSAGE, .error_message = why.text};
        }
    }
    complete(b, r, answer);
}

void bus_requests_mark_failed(bus *b, bus_peer peer)
{
    for (bus_open_request *r = b->requests; r; r = r->hh.next)
        if (peer == BUS_NO_PEER || r->peer == peer)
            r->deadline_ms = 0;
    expire_by(b, 0);
}

static void fail(bus *b, bus_open_request *r)
{
    const bus_contact *c = bus_contact_find(b, r->peer);
    const char *name = !c ? "the other service" : c->info ? c->info->name : c->address.host;
    bool timed_out = r->deadline_ms != 0;
    problem why;
    problem_set(&why, timed_out ? "%s did not answer in time" : "%s is not available", name);
    metric_add(b->timeouts, timed_out);
    log_traced(b->options.log, LOG_LEVEL_DEBUG, r->call.trace, "%s failed: %s", r->type->short_name,
               why.text);
    complete(
        b, r,
        (bus_message){.error_code = timed_out ? BUS_TIMEOUT : BUS_UNAVAILABLE, .error_message = why.text});
}

void bus_requests_expire(void *context)
{
    bus *b = context;
    uint64_t now_ms = clock_monotonic_ms(), next_ms = UINT64_MAX;
    /* By id, since a callback may cancel or add requests. */
    VECTOR(uint64_t) due = {0};
    for (bus_open_request *r = b->requests; r; r = r->hh.next) {
        if (r->deadline_ms <= now_ms)
            *vector_push(&due) = r->id;
        else
            next_ms = LESSER(next_ms, r->deadline_ms);
    }
    if (next_ms != UINT64_MAX)
        expire_by(b, GREATER(next_ms, now_ms + EXPIRY_GRAIN_MS));
    for (uint32_t i = 0; i < due.count; i++) {
        bus_open_request *r = find(b, due.items[i]);
        if (r)
            fail(b, r);
    }
    vector_free(&due);
}

void bus_requests_free(bus *b)
{
    while (b->requests)
        bus_cancel(b, b->requests->id);
}

static bool answer(bus *b, bus_origin origin, Bus__Envelope *envelope, const void *bytes, size_t size)
{
    const bus_contact *c = bus_contact_find(b, origin.peer);
    if (!origin.request_id || !c || c->conversation != origin.conversation)
        return false;
    envelope->reply_to = origin.request_id;
    envelope->trace = origin.trace;
    return bus_send_envelope(b, origin.peer, envelope, (bus_frame){bytes, size, NULL});
}

bool bus_reply_bytes(bus *b, bus_origin origin, const ProtobufCMessageDescriptor *type, const void *bytes,
                     size_t size)
{
    Bus__Envelope envelope = BUS__ENVELOPE__INIT;
    envelope.type = type->name;
    return answer(b, origin, &envelope, bytes, size);
}

bool bus_reply(bus *b, bus_origin origin, const ProtobufCMessage *message)
{
    buffer_clear(&b->body);
    message_pack(message, &b->body);
    return bus_reply_bytes(b, origin, message->descriptor, b->body.data, b->body.size);
}

bool bus_fail(bus *b, bus_origin origin, const char *code, const char *format, ...)
{
    char text[4096];
    TEXT_FORMAT_ARGUMENTS(text, format);

    Bus__Envelope envelope = BUS__ENVELOPE__INIT;
    envelope.error_code = code && *code ? code : "internal";
    envelope.error_message = text;
    return answer(b, origin, &envelope, NULL, 0);
}
