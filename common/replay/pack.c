#include "protocol/commands.h"
#include "protocol/duel_message.h"
#include "protocol/entities.h"
#include "protocol/events.h"
#include "protocol/values.h"
#include "replay/frames.h"
#include "service/message.h"

/* Field numbers of replay.proto. */
enum {
    REPLAY_STARTS = 5,
    REPLAY_FRAMES = 6
};
enum {
    FRAME_TICK = 1,
    FRAME_COMMANDS,
    FRAME_EVENTS,
    FRAME_ENTITIES
};
enum {
    START_ID = 1,
    START_NAME,
    START_POSITION,
    START_SKILLS,
    START_INVENTORY,
    START_EQUIPMENT,
    START_STYLE,
    START_AUTOCAST,
    START_DEFENSIVE_AUTOCAST,
    START_RUNNING,
    START_AUTO_RETALIATE
};
enum {
    LEVEL_SKILL = 1,
    LEVEL_LEVEL
};

void fighter_start_write(const fighter_start *start, const symbols *names, buffer *out)
{
    const char *spell = symbols_name(names, start->autocast);
    wire_uint(out, START_ID, start->id);
    wire_bytes(out, START_NAME, start->name, strlen(start->name));
    tile_write(out, START_POSITION, start->at);
    for (skill_type which = 0; which < SKILL_COUNT; which++) {
        uint8_t *at = wire_put_open(buffer_reserve(out, (size_t)3 * WIRE_FIELD_MAX), START_SKILLS);
        uint8_t *end = wire_put_uint(wire_put_uint(at, LEVEL_SKILL, which + 1), LEVEL_LEVEL,
                                     (uint32_t)start->levels[which]);
        wire_commit(out, wire_put_close(at, end));
    }
    slot_stacks_write(out, START_INVENTORY, names, start->inventory, INVENTORY_SLOTS_MAX);
    worn_stacks_write(out, START_EQUIPMENT, names, start->equipment);
    wire_uint(out, START_STYLE, style_to_message(start->style));
    wire_bytes(out, START_AUTOCAST, spell, strlen(spell));
    wire_uint(out, START_DEFENSIVE_AUTOCAST, start->defensive_autocast);
    wire_uint(out, START_RUNNING, start->running);
    wire_uint(out, START_AUTO_RETALIATE, start->auto_retaliate);
}

static void write_input(frame_writer *writer, const fight *f, const fight_input *input, buffer *out)
{
    Pb__ReplayCommand message = PB__REPLAY_COMMAND__INIT;
    message.fighter = input->side;
    message.abandoned = input->abandoned;
    if (!input->abandoned)
        message.command = command_to_message(f->content, &input->command, &writer->memory);
    buffer_clear(&writer->scratch);
    message_pack(&message.base, &writer->scratch);
    wire_bytes_always(out, FRAME_COMMANDS, writer->scratch.data, writer->scratch.size);
}

void frame_write(frame_writer *writer, const fight *f, const game_output *step, uint32_t first_input,
                 buffer *out)
{
    region_reset(&writer->memory);
    wire_uint(out, FRAME_TICK, f->ticks);
    for (uint32_t i = first_input; i < f->inputs.count; i++)
        write_input(writer, f, &f->inputs.items[i], out);
    if (step)
        vector_each (e, &step->events)
            if (e->recipient == ENTITY_NONE)
                event_write(out, FRAME_EVENTS, f->content->symbols, f->ticks, e);
    for (int side = 0; side < DUEL_SIDES; side++) {
        size_t begin = out->size;
        entity_write(out, FRAME_ENTITIES, f->game, &f->fighters[side]->body);
        buffer *last = &writer->looks[side];
        size_t size = out->size - begin;
        if (size == last->size && memcmp(last->data, out->data + begin, size) == 0) {
            out->size = begin;
            continue;
        }
        buffer_clear(last);
        buffer_append(last, out->data + begin, size);
    }
}

void frame_writer_free(frame_writer *writer)
{
    for (int side = 0; side < DUEL_SIDES; side++)
        buffer_free(&writer->looks[side]);
    buffer_free(&writer->scratch);
    region_free(&writer->memory);
}

static void write_frames(const fight *fought, buffer *part, buffer *out)
{
    fight *again = fight_new(fought->content, fought->arena, NULL);
    again->recording = true;
    fight_begin(again, &fought->start, fought->key);
    frame_writer writer = {0};
    const game_output *step = NULL;
    for (uint32_t next = 0, first_input = 0;; step = fight_step(again)) {
        buffer_clear(part);
        frame_write(&writer, again, step, first_input, part);
        wire_bytes_always(out, REPLAY_FRAMES, part->data, part->size);
        if (fight_is_over(again))
            break;
        first_input = again->inputs.count;
        for (; next < fought->inputs.count && fought->inputs.items[next].tick == again->ticks + 1; next++) {
            const fight_input *input = &fought->inputs.items[next];
            if (input->abandoned)
                fight_abandon(again, input->side);
            else
                fight_command(again, input->side, &input->command);
        }
    }
    frame_writer_free(&writer);
    fight_free(again);
}

void replay_pack(const duel *d, uint32_t world, buffer *out)
{
    region memory = {0};
    Pb__Replay head = PB__REPLAY__INIT;
    head.format_version = REPLAY_FORMAT_VERSION;
    head.engine_version = FIGHT_ENGINE_VERSION;
    head.duel = duel_record_message(d, &memory);
    head.duel->world = world;
    head.content = region_copy(&memory, d->excerpt.data, d->excerpt.size);
    message_pack(&head.base, out);
    region_free(&memory);

    buffer part = {0};
    for (int side = 0; side < DUEL_SIDES; side++) {
        buffer_clear(&part);
        fighter_start_write(&d->fight->start.fighters[side], d->fight->content->symbols, &part);
        wire_bytes_always(out, REPLAY_STARTS, part.data, part.size);
    }
    write_frames(d->fight, &part, out);
    buffer_free(&part);
}
