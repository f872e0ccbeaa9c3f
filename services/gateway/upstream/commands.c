/* What every transport checks in a command before it goes to a world. */
#include "services/gateway/upstream/upstream.h"

#include "protocol/wire.h"
#include "service/message_json.h"
#include "tickstone/v1/command.fields.h"

enum {
    LISTED_COMMANDS_MAX = 32 /* the most that a world can be set to take in a tick */
};

static uint32_t salvage_id(const void *text, size_t size)
{
    json_t *value = json_loadb(text, size, 0, NULL);
    json_int_t id = json_integer_value(json_object_get(value, "id"));
    json_decref(value);
    return id > 0 && id <= UINT32_MAX ? (uint32_t)id : 0;
}

static uint32_t salvage_packed_id(const void *bytes, size_t size)
{
    wire_reader reader = wire_read(bytes, size);
    for (wire_field field; wire_next(&reader, &field);)
        if (field.number == COMMAND_ID && field.type == WIRE_VARINT)
            return (uint32_t)field.value;
    return 0;
}

static bool check_has_action(const Pb__Command *command, client_error *error)
{
    if (command->action_case != PB__COMMAND__ACTION__NOT_SET)
        return true;
    if (command->base.n_unknown_fields > 0)
        return error_set(error, "bad_command", "unknown command: field %u",
                         command->base.unknown_fields[0].tag);
    return error_set(error, "bad_command", "the command has no action, such as {\"move\":{\"x\":1,\"z\":2}}");
}

void *client_message_read(const ProtobufCMessageDescriptor *type, const void *bytes, size_t size, bool binary,
                          region *memory, uint32_t *id, problem *why)
{
    void *message = binary ? message_unpack(type, bytes, size, memory, why)
                           : message_from_json(type, bytes, size, memory, why);
    if (!message)
        *id = binary ? salvage_packed_id(bytes, size) : salvage_id(bytes, size);
    return message;
}

Pb__Command *command_read(const void *bytes, size_t size, bool binary, region *memory, uint32_t *id,
                          client_error *error)
{
    problem why;
    Pb__Command *command =
        client_message_read(&pb__command__descriptor, bytes, size, binary, memory, id, &why);
    if (!command) {
        error_set(error, "bad_command", "%s", why.text);
        return NULL;
    }
    *id = command->id;
    return check_has_action(command, error) ? command : NULL;
}

const char *action_name(const Pb__Command *command)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&pb__command__descriptor, command->action_case);
    return field ? field->name : "none";
}

bool command_check_playable(const Pb__Command *command, client_error *error)
{
    if (command->action_case == PB__COMMAND__ACTION_HELLO)
        return error_set(error, "bad_command", "hello is only the first message of a WebSocket");
    return check_has_action(command, error);
}

bool command_list_check(const Pb__CommandList *list, client_error *error)
{
    if (list->n_commands == 0 || list->n_commands > LISTED_COMMANDS_MAX)
        return error_set(error, "bad_command", "expected 1 to %d commands, but found %zu",
                         LISTED_COMMANDS_MAX, list->n_commands);
    for (size_t i = 0; i < list->n_commands; i++)
        if (!command_check_playable(list->commands[i], error))
            return false;
    return true;
}
