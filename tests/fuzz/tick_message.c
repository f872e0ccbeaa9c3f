/* Any run of bus messages into the tick's core, which must go on sending only well-formed ones. The input is
 * a protobuf message whose field numbers say what each field is: see feed(). */
#include "content/load.h"
#include "protocol/wire.h"
#include "services/tick/core.h"
#include "tickstone/bus/v1/store.pb-c.h"

#include <sodium.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    FIELD_TICK = 1,
    FIELD_PEER,
    FIELD_LOADED,
    FIELD_REFUSED,
    FIELD_STOP,
    FIELD_FIRST_MESSAGE,
    STEPS_MAX = 200
};

typedef struct {
    core *core;
    core_time now;
    bus_peer peer;
    uint64_t ticket;
    region memory;
} fixture;

static bool check_unpacks(fixture *f, const ProtobufCMessageDescriptor *type, const void *bytes, size_t size)
{
    if (!message_unpack(type, bytes, size, &f->memory, NULL))
        abort();
    return true;
}

static bool check_sent(void *context, UNUSED bus_peer peer, const ProtobufCMessageDescriptor *type,
                       buffer *body)
{
    return check_unpacks(context, type, body->data, body->size);
}

static void check_reply(void *context, UNUSED bus_origin origin, const ProtobufCMessageDescriptor *type,
                        const void *bytes, size_t size)
{
    check_unpacks(context, type, bytes, size);
}

static void check_failure(UNUSED void *context, UNUSED bus_origin origin, const char *code,
                          const char *message)
{
    if (!*code || !*message)
        abort();
}

static bool check_batch(void *context, const void *bytes, size_t size)
{
    return check_unpacks(context, &bus__batch__descriptor, bytes, size);
}

static void note_ticket(void *context, uint64_t ticket, UNUSED const ProtobufCMessage *request,
                        UNUSED trace_id trace)
{
    ((fixture *)context)->ticket = ticket;
}

static void fixed_bytes(UNUSED void *context, uint8_t *bytes, size_t size)
{
    memset(bytes, 7, size);
}

static const ProtobufCMessageDescriptor *type_of(uint32_t field)
{
    if (field == FIELD_LOADED)
        return &bus__character_loaded__descriptor;
    return field >= FIELD_FIRST_MESSAGE ? core_message_type(field - FIELD_FIRST_MESSAGE) : NULL;
}

static void feed(fixture *f, const wire_field *field)
{
    const ProtobufCMessageDescriptor *type = type_of(field->number);
    const ProtobufCMessage *message =
        type ? message_unpack(type, field->bytes, field->size, &f->memory, NULL) : NULL;
    bool loads = (uint32_t)f->ticket != 0;
    if (field->number == FIELD_TICK) {
        f->now.monotonic_ms += field->value % 100000;
        core_tick(f->core, f->now);
    } else if (field->number == FIELD_PEER) {
        f->peer = 1 + field->value % 2;
        if (field->value > 1)
            core_peer_up(f->core, f->peer, f->peer == 2);
    } else if (field->number == FIELD_REFUSED && loads) {
        core_store_answer(f->core, f->now, f->ticket, NULL, field->value ? "banned" : BUS_UNAVAILABLE, "no");
    } else if (field->number == FIELD_STOP) {
        core_stop(f->core, f->now);
    } else if (field->number == FIELD_LOADED && message && loads) {
        core_store_answer(f->core, f->now, f->ticket, message, NULL, NULL);
    } else if (field->number >= FIELD_FIRST_MESSAGE && message) {
        core_receive(f->core, f->now, (bus_origin){.peer = f->peer, .request_id = 1}, message);
    }
    region_reset(&f->memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const content *shipped;
    /* Loaded characters can add ids, and a full table would change what later inputs do. */
    if (shipped && symbols_count(shipped->symbols) > UINT16_MAX / 2) {
        symbols *table = shipped->symbols;
        content_release(shipped);
        symbols_free(table);
        shipped = NULL;
    }
    if (!shipped) {
        content_report report = {0};
        if (sodium_init() < 0 || !(shipped = content_load_shipped(symbols_new(), NULL, 0, &report)))
            abort();
        content_report_free(&report);
    }
    fixture f = {.peer = 1};
    core_options options = core_default_options();
    options.zone_crowd = 2;
    options.uncommitted_ticks = STEPS_MAX / 2;
    f.core = core_new(&options, &(core_ports){&f, check_sent, check_reply, check_failure, check_batch,
                                              note_ticket, fixed_bytes, NULL});
    core_set_content(f.core, shipped, 1);
    core_store_up(f.core, f.now);
    core_peer_up(f.core, 1, false);
    core_peer_up(f.core, 2, true);
    Bus__IdRange ids = BUS__ID_RANGE__INIT;
    Bus__WorldOpened opened = BUS__WORLD_OPENED__INIT;
    opened.epoch = ids.first = 1;
    ids.count = 256;
    opened.duel_ids = &ids;
    core_store_answer(f.core, f.now, f.ticket, &opened.base, NULL, NULL);

    wire_reader reader = wire_read(data, size);
    wire_field field;
    for (int step = 0; step < STEPS_MAX && wire_next(&reader, &field); step++)
        feed(&f, &field);
    json_decref(core_inspect(f.core));
    core_free(f.core);
    region_free(&f.memory);
    return 0;
}
