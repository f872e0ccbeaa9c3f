#include "services/store/requests/requests.h"

#include "services/store/commits/commits.h"

void responder_fail_unavailable(const responder *from, bus_origin origin)
{
    bus_fail(from->bus, origin, STORE_DATABASE_UNAVAILABLE, "the database is unavailable; try again shortly");
}

void responder_fail_busy(const responder *from, bus_origin origin, const char *what)
{
    bus_fail(from->bus, origin, STORE_BUSY, "store has too many %s waiting; try again shortly", what);
}

pending_request *request_new(const responder *from, void *owner, const bus_message *message)
{
    pending_request *r = memory_new(1, sizeof(*r));
    r->responder = from;
    r->owner = owner;
    r->origin = message->origin;
    r->request = message_copy(message->body, &r->memory);
    return r;
}

void request_free(pending_request *r)
{
    region_free(&r->memory);
    free(r);
}

static void on_done(void *context, const pipeline *s)
{
    pending_request *r = context;
    const responder *from = r->responder;
    r->goes_on = false;
    if (from->stopping) {
        /* The bus has failed the request by now. */
    } else if (s->outcome == DATABASE_DONE) {
        r->then(r, s);
    } else {
        /* The cause may name hosts and tables, so only the log has it. */
        log_traced(from->log, LOG_LEVEL_ERROR, r->origin.trace, "%s failed: %s",
                   ((const ProtobufCMessage *)r->request)->descriptor->short_name, s->why.text);
        bus_fail(from->bus, r->origin, STORE_DATABASE_UNAVAILABLE, "the database %s",
                 s->outcome == DATABASE_AWAY ? "is unavailable; try again shortly"
                                             : "refused the request; store's log says why");
    }
    if (!r->goes_on)
        request_free(r);
}

void request_run(pending_request *r, database *d, pipeline *s, request_function *then)
{
    /* Inside `then`, the request is on_done()'s to free. */
    bool inside = r->then && !r->goes_on;
    if (r->responder->database_up && !database_is_full(d)) {
        s->operator_name = r->origin.operator_name;
        r->then = then;
        r->goes_on = true;
        database_run(d, s, on_done, r);
        return;
    }
    if (r->responder->database_up)
        responder_fail_busy(r->responder, r->origin, "requests");
    else
        responder_fail_unavailable(r->responder, r->origin);
    pipeline_free(s);
    if (!inside)
        request_free(r);
}

void request_answer_json(pending_request *r, const pipeline *s)
{
    bus *b = r->responder->bus;
    if (PQntuples(pipeline_last_result(s)) == 0) {
        bus_fail(b, r->origin, r->error_code, "%s", r->error_message);
        return;
    }
    problem why;
    const ProtobufCMessage *answer =
        cell_message(pipeline_last_result(s), 0, 0, r->answer_type, &r->memory, &why);
    if (answer)
        bus_reply(b, r->origin, answer);
    else
        request_fail_damaged(r, &why);
}

void request_ask(const responder *from, const bus_message *message, database *d, pipeline *s,
                 const ProtobufCMessageDescriptor *answer_type)
{
    pending_request *r = request_new(from, NULL, message);
    r->answer_type = answer_type;
    request_run(r, d, s, request_answer_json);
}

void request_fail_damaged(pending_request *r, const problem *why)
{
    log_error(r->responder->log, "a stored row cannot be read: %s", why->text);
    bus_fail(r->responder->bus, r->origin, "internal", "the database holds a row that cannot be read: %s",
             why->text);
}
