/* Packs a replay: runs the finished fight again, and writes its starts and frames. */
#include "protocol/commands.h"
#include "protocol/duel_message.h"
#include "protocol/entities.h"
#include "protocol/events.h"
#include "protocol/values.h"
#include "replay/encoding.h"
#include "replay/frames.h"
#include "service/message.h"
#include "tickstone/v1/replay.fields.h"
#include "tickstone/v1/update.fields.h"

static void write_start_fields(const fighter_start *start, const symbols *names, buffer *out)
{
    const char *spell = symbols_name(names, start->autocast);
    wire_uint(out, FIGHTER_START_ID, start->id);
    wire_bytes(out, FIGHTER_START_NAME, start->name, strlen(start->name));
    tile_write(out, FIGHTER_START_POSITION, start->at);
    for (skill_type which = 0; which < SKILL_COUNT; which++) {
        uint8_t *at = wire_put_open(buffer_reserve(out, (size_t)3 * WIRE_FIELD_MAX), FIGHTER_START_SKILLS);
        uint8_t *end = wire_put_uint(wire_put_uint(at, SKILL_LEVEL_SKILL, which + 1), SKILL_LEVEL_LEVEL,
                                     (uint32_t)start->levels[which]);
        wire_commit(out, wire_put_close(at, end));
    }
    slot_stacks_write(out, FIGHTER_START_INVENTORY, names, start->inventory, INVENTORY_SLOTS_MAX);
    worn_stacks_write(out, FIGHTER_START_EQUIPMENT, names, start->equipment);
    wire_uint(out, FIGHTER_START_STYLE, style_to_message(start->style));
    wire_bytes(out, FIGHTER_START_AUTOCAST, spell, strlen(spell));
    wire_uint(out, FIGHTER_START_DEFENSIVE_AUTOCAST, start->defensive_autocast);
    wire_uint(out, FIGHTER_START_RUNNING, start->running);
    wire_uint(out, FIGHTER_START_AUTO_RETALIATE, start->auto_retaliate);
}

void fighter_start_write(frame_writer *writer, const fight_start *start, int side, const symbols *names,
                         buffer *out)
{
    buffer_clear(&writer->scratch);
    write_start_fields(&start->fighters[side], names, &writer->scratch);
    encoding_write(start->engine, &pb__fighter_start__descriptor, writer->scratch.data, writer->scratch.size,
                   REPLAY_STARTS, out);
}

/* Moves the one field that `scratch` holds to `out`, in the engine's encoding. */
static void take_field(frame_writer *writer, const fight *f, const ProtobufCMessageDescriptor *type,
                       buffer *out)
{
    wire_reader reader = wire_read(writer->scratch.data, writer->scratch.size);
    wire_field field;
    if (wire_next(&reader, &field))
        encoding_write(f->start.engine, type, field.bytes, field.size, field.number, out);
    buffer_clear(&writer->scratch);
}

/* Commands are the fight's inputs, so they are kept whole. */
static void write_input(frame_writer *writer, const fight *f, const fight_input *input, buffer *out)
{
    Pb__ReplayCommand message = PB__REPLAY_COMMAND__INIT;
    message.fighter = input->side;
    message.abandoned = input->absence != DUEL_REASON_NONE;
    message.timed_out = input->absence == DUEL_REASON_TIMEOUT;
    if (!input->absence)
        message.command = command_to_message(f->content, &input->command, &writer->memory);
    buffer_clear(&writer->scratch);
    message_pack(&message.base, &writer->scratch);
    wire_bytes_always(out, REPLAY_FRAME_COMMANDS, writer->scratch.data, writer->scratch.size);
}

void frame_write(frame_writer *writer, const fight *f, uint32_t first_input, buffer *out)
{
    region_reset(&writer->memory);
    wire_uint(out, REPLAY_FRAME_TICK, f->ticks);
    for (uint32_t i = first_input; i < f->inputs.count; i++)
        write_input(writer, f, &f->inputs.items[i], out);
    buffer_clear(&writer->scratch);
    for (uint32_t i = 0; f->output && i < f->output->events.count; i++) {
        const event *e = &f->output->events.items[i];
        /* The fight is over, so an attack is shown as its attacker saw it. */
        if (event_is_for(e, e->kind == EVENT_ATTACK ? e->subject : ENTITY_NONE))
            event_write(&writer->scratch, REPLAY_FRAME_EVENTS, f->content->symbols, f->ticks, e);
        take_field(writer, f, &pb__event__descriptor, out);
    }
    for (int side = 0; side < DUEL_SIDES; side++) {
        size_t begin = out->size;
        entity_write(&writer->scratch, REPLAY_FRAME_ENTITIES, f->game, &f->fighters[side]->body);
        take_field(writer, f, &pb__entity__descriptor, out);
        buffer *last = &writer->looks[side];
        size_t size = out->size - begin;
        if (size > 0 && size == last->size && memcmp(last->data, out->data + begin, size) == 0) {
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

static void write_frames(frame_writer *writer, const fight *fought, buffer *out)
{
    fight *again = fight_new(fought->content, fought->arena, NULL);
    again->recording = true;
    fight_begin(again, &fought->start, fought->key);
    buffer frame = {0};
    for (uint32_t next = 0, first_input = 0;; fight_step(again)) {
        buffer_clear(&frame);
        frame_write(writer, again, first_input, &frame);
        wire_bytes_always(out, REPLAY_FRAMES, frame.data, frame.size);
        if (fight_is_over(again))
            break;
        first_input = again->inputs.count;
        for (; next < fought->inputs.count && fought->inputs.items[next].tick == again->ticks + 1; next++) {
            const fight_input *input = &fought->inputs.items[next];
            if (input->absence)
                fight_abandon(again, input->side, input->absence);
            else
                fight_command(again, input->side, &input->command);
        }
    }
    buffer_free(&frame);
    fight_free(again);
}

void replay_pack(const match *m, const fight *f, uint32_t world, buffer *out)
{
    region memory = {0};
    Pb__Replay head = PB__REPLAY__INIT;
    head.format_version = REPLAY_LAYOUT_VERSION;
    head.engine_version = f->start.engine;
    head.duel = duel_record_message(m, f, &memory);
    head.duel->world = world;
    head.rule_set = f->start.has_rule_set ? rule_set_names[f->start.rule_set] : "";
    head.hidden_rolls = f->start.hidden_rolls;
    head.content = region_copy(&memory, f->excerpt.data, f->excerpt.size);
    message_pack(&head.base, out);
    region_free(&memory);

    frame_writer writer = {0};
    for (int side = 0; side < DUEL_SIDES; side++)
        fighter_start_write(&writer, &f->start, side, f->content->symbols, out);
    write_frames(&writer, f, out);
    frame_writer_free(&writer);
}
