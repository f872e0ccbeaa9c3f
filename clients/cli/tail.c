/* tickstone tail: a world's events as they happen. */
#include "clients/cli/stack.h"
#include "clients/cli/url.h"
#include "service/log.h"
#include "service/message_json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    POLL_MS = 150,
    RETRY_MS = 500
};

typedef struct {
    int64_t world, duel, count;
    const char *player;
    setting_list kinds;
} options;

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, world, "world", "1", 1, 1000, "The world to follow"),
    SETTING_TEXT(options, player, "player", "NAME", NULL, "Only events that concern this player"),
    SETTING_INTEGER(options, duel, "duel", NULL, 0, UINT32_MAX, "Only events of this duel"),
    SETTING_LIST(options, kinds, "kind", "KIND", "Only these kinds, such as entityDamaged or chat"),
    SETTING_INTEGER(options, count, "count", NULL, 0, INT32_MAX, "Stop after this many events"),
};

typedef struct {
    const cli_call *call;
    uint32_t epoch, tick;
    int64_t printed;
} follower;

static json_int_t integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static const char *name_of(const json_t *names, json_int_t id)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (integer_at(json_array_get(names, i), "id") == id)
            return json_string_value(json_object_get(json_array_get(names, i), "name"));
    return NULL;
}

static void append_field(buffer *line, const char *key, const json_t *value, const json_t *names)
{
    size_t length = strlen(key);
    bool is_entity = length > 2 && strcmp(key + length - 2, "Id") == 0 && json_is_integer(value);
    const char *name = is_entity ? name_of(names, json_integer_value(value)) : NULL;
    const char *text = json_string_value(value);
    if ((text && !*text) || (is_entity && json_integer_value(value) == 0))
        return;
    buffer_printf(line, " %.*s=", (int)(is_entity ? length - 2 : length), key);
    if (is_entity)
        buffer_printf(line, "%s#%" JSON_INTEGER_FORMAT, name ? name : "", json_integer_value(value));
    else if (text && !strpbrk(text, " \""))
        buffer_append_text(line, text);
    else if (json_object_size(value) == 2 && json_object_get(value, "z"))
        buffer_printf(line, "%" JSON_INTEGER_FORMAT ",%" JSON_INTEGER_FORMAT, integer_at(value, "x"),
                      integer_at(value, "z"));
    else
        json_append_value(line, value);
}

static void print_event(json_t *event, const json_t *names, bool as_json)
{
    buffer line = {0}, printable = {0};
    if (as_json) {
        json_append_value(&printable, event);
    } else {
        buffer_printf(&line, "%7" JSON_INTEGER_FORMAT, integer_at(event, "tick"));
        const char *kind, *key;
        json_t *body, *value;
        json_object_foreach (event, kind, body) {
            if (json_is_object(body))
                buffer_printf(&line, "  %-18s", kind);
            json_object_foreach (body, key, value)
                append_field(&line, key, value, names);
        }
        log_append_printable(&printable, buffer_text(&line));
    }
    puts(buffer_text(&printable));
    buffer_free(&line);
    buffer_free(&printable);
}

static json_t *ask(stack *s, const follower *f, problem *why)
{
    const options *o = f->call->options;
    buffer path = {0}, kinds = {0};
    buffer_printf(&path, "/v1/admin/events?world=%" PRId64 "&after=%" PRIu32 "&duel=%" PRId64, o->world,
                  f->tick, o->duel);
    url_append_query(&path, "player", o->player);
    for (size_t i = 0; i < o->kinds.count; i++)
        buffer_printf(&kinds, "%s%s", i ? "," : "", o->kinds.items[i]);
    url_append_query(&path, "kinds", buffer_text(&kinds));
    json_t *answer = stack_call_json(s, "GET", buffer_text(&path), NULL, why);
    buffer_free(&path);
    buffer_free(&kinds);
    return answer;
}

static bool has_enough(const follower *f)
{
    const options *o = f->call->options;
    return o->count > 0 && f->printed >= o->count;
}

static void take(follower *f, const json_t *answer)
{
    uint32_t epoch = (uint32_t)integer_at(answer, "epoch"), tick = (uint32_t)integer_at(answer, "tick");
    if (epoch != f->epoch) {
        fprintf(stderr, "Following epoch %" PRIu32 " from tick %" PRIu32 ".\n", epoch, tick);
    } else {
        if (json_is_true(json_object_get(answer, "gap")))
            fputs("Some events were left out; a filter would help.\n", stderr);
        const json_t *events = json_object_get(answer, "events");
        for (size_t i = 0; i < json_array_size(events) && !has_enough(f); i++, f->printed++)
            print_event(json_array_get(events, i), json_object_get(answer, "names"), f->call->json);
    }
    f->epoch = epoch;
    f->tick = tick;
}

static int run(const cli_call *call)
{
    problem why;
    stack *s = stack_open(&call->stack, &why);
    if (!s)
        return cli_fail("%s", why.text);
    follower f = {.call = call};
    int status = EXIT_SUCCESS;
    for (bool was_lost = false; !has_enough(&f) && fflush(stdout) == 0;
         usleep((was_lost ? RETRY_MS : POLL_MS) * 1000)) {
        json_t *answer = ask(s, &f, &why);
        /* Once it has worked, it outlives a restart of the world or the gateway. */
        if (!answer && (f.epoch == 0 || stack_last_status(s) / 100 == 4)) {
            status = cli_fail("%s", why.text);
            break;
        }
        if (answer)
            take(&f, answer);
        else if (!was_lost)
            cli_fail("%s; trying again", why.text);
        was_lost = !answer;
        json_decref(answer);
    }
    stack_close(s);
    return status;
}

CLI_COMMAND(tail, .name = "tail", .summary = "Print a world's events as they happen, private ones too",
            CLI_SETTINGS(options, SETTINGS), .has_json = true, .uses_stack = true, .run = run);
