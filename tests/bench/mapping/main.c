/* The cost of the generic encodings: an update of 60 entities out, and a command in. */
#include "service/message_json.h"
#include "tickstone/v1/update.pb-c.h"

#include <stdio.h>
#include <time.h>

enum {
    ENTITY_COUNT = 60,
    UPDATE_ROUNDS = 5000,
    COMMAND_ROUNDS = 200000
};

static double cpu_microseconds(void)
{
    return (double)clock() * 1e6 / CLOCKS_PER_SEC;
}

static void measure_update(region *memory)
{
    Pb__Update update = PB__UPDATE__INIT;
    update.entities = region_new(memory, ENTITY_COUNT, sizeof(*update.entities));
    for (uint32_t i = 0; i < ENTITY_COUNT; i++) {
        Pb__Entity *e = update.entities[update.n_entities++] = message_new(&pb__entity__descriptor, memory);
        e->id = 1000 + i;
        e->kind = PB__KIND__KIND_PLAYER;
        e->name = region_printf(memory, "player %u", i);
        e->x = e->z = 3200 + (int32_t)i;
        e->hp = e->max_hp = 99;
    }
    buffer text = {0};
    double started = cpu_microseconds();
    for (int i = 0; i < UPDATE_ROUNDS; i++) {
        buffer_clear(&text);
        message_to_json(&update.base, &text);
    }
    printf("%d entities to JSON (%zu bytes): %.1f us\n", ENTITY_COUNT, text.size,
           (cpu_microseconds() - started) / UPDATE_ROUNDS);
    buffer_free(&text);
}

typedef void *decoder(const ProtobufCMessageDescriptor *, const void *, size_t, region *, problem *);

static void measure_command(const char *encoding, decoder *decode, const void *bytes, size_t size)
{
    region memory = {0};
    int decoded = 0;
    double started = cpu_microseconds();
    for (int i = 0; i < COMMAND_ROUNDS; i++) {
        region_reset(&memory);
        decoded += decode(&pb__command__descriptor, bytes, size, &memory, NULL) != NULL;
    }
    printf("a command from %s: %.2f us\n", encoding, (cpu_microseconds() - started) / decoded);
    region_free(&memory);
}

int main(void)
{
    static const char COMMAND[] = "{\"id\":7,\"move\":{\"x\":3210,\"z\":3220}}";
    region memory = {0};
    buffer packed = {0};
    measure_update(&memory);
    message_pack(message_from_json(&pb__command__descriptor, COMMAND, strlen(COMMAND), &memory, NULL),
                 &packed);
    measure_command("JSON", message_from_json, COMMAND, strlen(COMMAND));
    measure_command("protobuf", message_unpack, packed.data, packed.size);
    buffer_free(&packed);
    region_free(&memory);
    return 0;
}
