/* What a listening service receives from the bus: a run of envelopes and bodies, each after its length. */
#include "service/bus_private.h"

#include <assert.h>
#include <zmq.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void on_message(void *context, const bus_message *message)
{
    assert(bus_is_up(context, message->origin.peer));
    bus_reply(context, message->origin, message->body);
    bus_request(context, message->origin.peer, message->body,
                &(bus_call){.answer_type = &bus__inspect_answer__descriptor});
}

/* Its socket is bound to nothing, and drops whatever is sent. */
static bus *make_listener(void)
{
    static const bus_handler HANDLERS[] = {{.type = &bus__inspect_request__descriptor, .handle = on_message}};
    bus *b = bus_new(&(bus_options){.loop = uv_default_loop(),
                                    .metrics = metrics_new(),
                                    .timeout_ms = 1000,
                                    .queue_limit = 16,
                                    .self = BUS__PEER_INFO__INIT});
    b->router = bus_socket_open(b, ZMQ_ROUTER, bus_listener_receive, NULL);
    bus_handle(b, HANDLERS, COUNT_OF(HANDLERS), b);
    return b;
}

static bus_frame next_frame(const uint8_t **at, const uint8_t *end)
{
    size_t wanted = *at < end ? *(*at)++ : 0;
    bus_frame frame = {*at, LESSER(wanted, (size_t)(end - *at))};
    *at += frame.size;
    return frame;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bus *b;
    b = b ? b : make_listener();
    b->last_request_id = 0;
    for (const uint8_t *at = data, *end = data + size; at < end;) {
        bus_frame frames[3] = {{at++, 1}};
        frames[1] = next_frame(&at, end);
        frames[2] = next_frame(&at, end);
        bus_listener_receive(b, NULL, frames, COUNT_OF(frames));
    }
    for (bus_peer peer = BUS_NO_PEER; (peer = bus_next_peer(b, peer));)
        bus_contact_down(b, bus_contact_find(b, peer), NULL);
    uv_run(uv_default_loop(), UV_RUN_NOWAIT);
    assert(!b->requests && b->contacts.count == 0 && metric_value(b->peers_up) == 0);
    return 0;
}
