/* Bus requests that wait for the database, and the errors that their senders get when it cannot serve them.
 */
#pragma once

#include "service/bus.h"
#include "services/store/database/database.h"

/* What every request needs of the service. */
typedef struct {
    bus *bus;
    logger *log;
    bool database_up;
    bool stopping;
} responder;

/* The two errors after which a sender should try again. `what` is a plural, such as "requests". */
void responder_fail_unavailable(const responder *from, bus_origin origin);
void responder_fail_busy(const responder *from, bus_origin origin, const char *what);

typedef struct pending_request pending_request;
typedef void request_function(pending_request *r, const pipeline *s);

struct pending_request {
    const responder *responder;
    void *owner; /* the module that handles it */
    bus_origin origin;
    const void *request; /* a copy */
    region memory;
    request_function *then;
    bool goes_on;
    const ProtobufCMessageDescriptor *answer_type; /* for request_answer_json() */
    const char *error_code, *error_message;        /* likewise, for when there is no row */
    void *data;                                    /* the handler's own, in `memory` */
};

pending_request *request_new(const responder *from, void *owner, const bus_message *message);
/* Takes the pipeline. `then` runs if it succeeds; otherwise the asker hears why. After `then` the request is
 * freed, unless that ran another pipeline or set `goes_on`. */
void request_run(pending_request *r, database *d, pipeline *s, request_function *then);
void request_free(pending_request *r);
/* Answers with the `answer_type` whose JSON is the last statement's first cell. */
void request_answer_json(pending_request *r, const pipeline *s);
/* The whole of a request whose pipeline always gives such a cell. */
void request_ask(const responder *from, const bus_message *message, database *d, pipeline *s,
                 const ProtobufCMessageDescriptor *answer_type);
/* Logs, and answers, that a stored row does not fit its message. */
void request_fail_damaged(pending_request *r, const problem *why);

/* A page of rows, newest first, as a request's `limit` and `cursor` describe it. */
enum {
    PAGE_DEFAULT_ROWS = 50,
    PAGE_MAX_ROWS = 500
};

typedef struct {
    int64_t limit;
    int64_t before; /* the rows' numbers are below this */
} page;

/* Answers with `bad_request` if it returns false. */
bool page_read(bus *b, bus_origin origin, uint32_t limit, const char *cursor, page *out);
