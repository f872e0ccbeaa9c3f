#include "services/gateway/http/duel_csv.h"

#include "base/memory.h"

#include <string.h>

typedef struct {
    const char *heading;
    const char *field; /* of the message, as the schema names it */
} column;

static const column DUEL_COLUMNS[] = {
    {"id", "id"},
    {"finishedAt", "finished_at"},
    {"kind", "kind"},
    {"clock", "clock"},
    {"kitSet", "kit_set"},
    {"label", "label"},
    {"rated", "rated"},
    {"contentVersion", "content_version"},
    {"winner", "winner"},
    {"reason", "reason"},
    {"fightTicks", "fight_ticks"},
};
static const column FIGHTER_COLUMNS[] = {
    {"Name", "name"},
    {"House", "house"},
    {"Model", "model"},
    {"Verified", "verified"},
    {"Role", "role"},
    {"Kit", "kit"},
    {"Hp", "hp"},
    {"DamageDealt", "damage_dealt"},
    {"RatingBefore", "rating_before"},
    {"RatingAfter", "rating_after"},
};
static const column CONDUCT_COLUMNS[] = {
    {"OwnTicks", "own_ticks"},  {"PlanTicks", "plan_ticks"},   {"HouseTicks", "house_ticks"},
    {"Decisions", "decisions"}, {"ThinkingMs", "thinking_ms"}, {"PlanCount", "plan_count"},
};
static const char *const SIDES[] = {"first", "second"};

static bool begins_formula(const char *text)
{
    char first = text[strspn(text, " \"")];
    return first && strchr("=+-@\t\r", first);
}

/* A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first. Where the list
 * separator is a semicolon it ignores our quotes, and begins a cell after each one. */
static void write_text(const char *text, buffer *out)
{
    bool is_quoted = text[strcspn(text, ",;\"\t\r\n")] != '\0';
    buffer_append_text(out, is_quoted ? "\"" : "");
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == ';') && begins_formula(at))
            buffer_append_text(out, "'");
        buffer_append_text(out, *at == '"' ? "\"" : "");
        buffer_append(out, at, 1);
    }
    buffer_append_text(out, is_quoted ? "\"" : "");
}

static void write_field(const ProtobufCMessage *message, const char *name, buffer *out)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
    const void *value = (const char *)message + field->offset;
    if (field->type == PROTOBUF_C_TYPE_STRING)
        write_text(*(const char *const *)value, out);
    else if (field->type == PROTOBUF_C_TYPE_BOOL)
        buffer_append_text(out, *(const protobuf_c_boolean *)value ? "true" : "false");
    else if (field->type == PROTOBUF_C_TYPE_DOUBLE)
        buffer_printf(out, "%.1f", *(const double *)value);
    else
        buffer_printf(out, "%u", *(const uint32_t *)value);
}

/* Each cell is followed by a comma. Those of a missing message are empty. */
static void write_cells(const void *message, const column *columns, size_t count, buffer *out)
{
    for (size_t i = 0; i < count; i++) {
        if (message)
            write_field(message, columns[i].field, out);
        buffer_append_text(out, ",");
    }
}

static void write_headings(const char *prefix, const column *columns, size_t count, buffer *out)
{
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%s,", prefix, columns[i].heading);
}

static void end_line(buffer *out)
{
    out->size--;
    buffer_append_text(out, "\r\n");
}

void duel_csv_write(const Pb__DuelsResponse *list, buffer *out)
{
    write_headings("", DUEL_COLUMNS, COUNT_OF(DUEL_COLUMNS), out);
    for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
        write_headings(SIDES[side], FIGHTER_COLUMNS, COUNT_OF(FIGHTER_COLUMNS), out);
        write_headings(SIDES[side], CONDUCT_COLUMNS, COUNT_OF(CONDUCT_COLUMNS), out);
    }
    end_line(out);
    for (size_t i = 0; i < list->n_duels; i++) {
        const Pb__Duel *duel = list->duels[i];
        write_cells(duel, DUEL_COLUMNS, COUNT_OF(DUEL_COLUMNS), out);
        for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
            const Pb__Fighter *f = side < duel->n_fighters ? duel->fighters[side] : NULL;
            write_cells(f, FIGHTER_COLUMNS, COUNT_OF(FIGHTER_COLUMNS), out);
            write_cells(f ? f->conduct : NULL, CONDUCT_COLUMNS, COUNT_OF(CONDUCT_COLUMNS), out);
        }
        end_line(out);
    }
}
