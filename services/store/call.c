/* Requests that wait for the database. */
#include "services/store/state.h"

call *call_new(store *st, const bus_message *message)
{
    call *c = memory_new(1, sizeof(*c));
    c->store = st;
    c->origin = message->origin;
    c->request = message_copy(message->body, &c->memory);
    return c;
}

void call_free(call *c)
{
    region_free(&c->memory);
    free(c);
}

static void on_done(void *context, const script *s)
{
    call *c = context;
    store *st = c->store;
    c->goes_on = false;
    if (st->stopping) {
        /* The bus has failed the request by now. */
    } else if (s->outcome == STORAGE_DONE) {
        c->then(c, s);
    } else {
        /* The cause may name hosts and tables, so only the log has it. */
        log_traced(st->log, LOG_LEVEL_ERROR, c->origin.trace, "%s failed: %s",
                   ((const ProtobufCMessage *)c->request)->descriptor->short_name, s->why.text);
        bus_fail(st->bus, c->origin, STORE_DATABASE_UNAVAILABLE, "the database %s",
                 s->outcome == STORAGE_AWAY ? "is unavailable; try again shortly"
                                            : "refused the request; store's log says why");
    }
    if (!c->goes_on)
        call_free(c);
}

static void refuse(call *c, const char *code, const char *message)
{
    bus_fail(c->store->bus, c->origin, code, "%s; try again shortly", message);
}

void call_run(call *c, database *d, script *s, call_function *then)
{
    /* Inside `then`, the call is on_done()'s to free. */
    bool inside = c->then && !c->goes_on;
    if (c->store->database_up && !database_is_full(d)) {
        c->then = then;
        c->goes_on = true;
        database_run(d, s, on_done, c);
        return;
    }
    if (c->store->database_up)
        refuse(c, STORE_BUSY, "store has too many requests waiting");
    else
        refuse(c, STORE_DATABASE_UNAVAILABLE, "the database is unavailable");
    script_free(s);
    if (!inside)
        call_free(c);
}

const PGresult *call_rows(const script *s)
{
    return script_result(s, s->steps.count - 1);
}

void call_answer_json(call *c, const script *s)
{
    bus *b = c->store->bus;
    if (PQntuples(call_rows(s)) == 0) {
        bus_fail(b, c->origin, c->error_code, "%s", c->error_message);
        return;
    }
    problem why;
    const ProtobufCMessage *answer = cell_message(call_rows(s), 0, 0, c->answer_type, &c->memory, &why);
    if (answer)
        bus_reply(b, c->origin, answer);
    else
        call_refuse_damaged(c, &why);
}

void call_ask(store *st, const bus_message *message, database *d, script *s,
              const ProtobufCMessageDescriptor *answer_type)
{
    call *c = call_new(st, message);
    c->answer_type = answer_type;
    call_run(c, d, s, call_answer_json);
}

void call_refuse_damaged(call *c, const problem *why)
{
    log_error(c->store->log, "a stored row cannot be read: %s", why->text);
    bus_fail(c->store->bus, c->origin, "internal", "the database holds a row that cannot be read: %s",
             why->text);
}
