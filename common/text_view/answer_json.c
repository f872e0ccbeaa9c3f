/* An answer in JSON: a turn as the protocol has it, one command, or lines of commands as strings. */
#include "base/text.h"
#include "service/message_json.h"
#include "text_view/private.h"

enum {
    COMMAND_BYTES_MAX = 256 /* packed, so that any answer fits a turn */
};

static const char *const COMMAND_KEYS[] = {"commands", "command", "actions", "action", "answer", NULL};
static const char *const REASONING_KEYS[] = {"reasoning", "reason",      "thought",
                                             "thoughts",  "explanation", NULL};

static bool read_command(draft_turn *draft, const json_t *object, problem *why)
{
    Pb__Command *message = message_from_json_value(&pb__command__descriptor, object, draft->memory, why);
    if (!message)
        return false;
    command_kind kind = (command_kind)message->action_case;
    if (!command_exists(kind) || !command_has(kind, IN_FIGHT))
        return problem_set(why, "that is no command for a fight");
    if (pb__command__get_packed_size(message) > COMMAND_BYTES_MAX)
        return problem_set(why, "a command has at most %d bytes", COMMAND_BYTES_MAX);
    /* The text view shows no entity ids, and there is only one target. */
    const content *c = draft->sight->content;
    uint32_t opponent = draft->sight->view.opponent.id;
    if (kind == COMMAND_ATTACK && !message->attack->target)
        message->attack->target = opponent;
    if (kind == COMMAND_CAST && !message->cast->target &&
        spell_is_attack(content_spell(c, symbols_find(c->symbols, message->cast->spell))))
        message->cast->target = opponent;
    return draft->ticks ? problem_set(why, "wait must be the last command") : draft_add(draft, message, why);
}

static bool read_item(draft_turn *draft, const json_t *item, problem *why)
{
    if (json_is_string(item))
        return line_read(draft, json_string_value(item), why) == LINE_READ;
    return json_is_object(item) ? read_command(draft, item, why)
                                : problem_set(why, "a command is a string or an object");
}

static bool read_items(draft_turn *draft, const json_t *value, problem *why)
{
    if (!json_is_array(value))
        return read_item(draft, value, why);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!read_item(draft, json_array_get(value, i), why))
            return false;
    return true;
}

/* -1 for anything but a whole number, which may be in quotes. */
static int64_t count_in(const json_t *value)
{
    int64_t count = json_is_integer(value) ? json_integer_value(value) : -1;
    if (json_is_string(value) && !text_to_integer(json_string_value(value), 0, INT32_MAX, &count))
        return -1;
    return count;
}

static bool read_turn(draft_turn *draft, json_t *object, problem *why)
{
    const Pb__MatchState *state = draft->sight->update->match;
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (term_find(COMMAND_KEYS, key) >= 0) {
            if (!read_items(draft, value, why))
                return false;
        } else if (strcmp(key, "turn") == 0) {
            if (state && count_in(value) != state->turn)
                return problem_set(why, "this is turn %u", state->turn);
        } else if (strcmp(key, "ticks") != 0 && term_find(REASONING_KEYS, key) < 0) {
            return problem_set(why, "a turn has the keys commands, ticks and reasoning");
        }
    }
    value = json_object_get(object, "ticks");
    return !value || count_in(value) == 0 || draft_wait(draft, count_in(value), why);
}

static bool is_turn(json_t *value)
{
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        if (term_find(COMMAND_KEYS, key) >= 0 || strcmp(key, "ticks") == 0)
            return true;
    }
    return false;
}

size_t answer_read_json(draft_turn *draft, const char *text, size_t size, problem *why)
{
    json_error_t fault;
    json_t *value = json_loadb(text, size, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &fault);
    if (!value)
        return problem_set(why, "it is not valid JSON");
    bool ok = is_turn(value) ? read_turn(draft, value, why) : read_items(draft, value, why);
    json_decref(value);
    return ok ? (size_t)fault.position : 0;
}
