/* Calls to a running stack's gateway over HTTP, as its operator. */
#pragma once

#include "clients/cli/cli.h"
#include "service/message.h"

/* What `up` keeps in the data folder: a lock, and a JSON record of its gateways and children. */
#define STACK_LOCK_FILE "up.lock"
#define STACK_RECORD_FILE "up.json"

enum {
    STACK_ROLE_COUNT = 5
};
/* The services that make up a stack. */
extern const char *const STACK_ROLES[STACK_ROLE_COUNT];

/* Takes a data folder's lock, which is held until the descriptor that it gives is closed; or gives -1. */
int stack_claim(const char *data_dir, problem *why);
/* A new copy of the record of the `up` that runs there, or NULL. */
json_t *stack_read_record(const char *data_dir);

typedef struct stack stack;

/* Finds the gateway (--url, or the one that `up` runs in --data-dir) and the operator's token. NULL, with
 * advice, if there is none. `options` must outlive the result. */
stack *stack_open(const stack_options *options, problem *why);
/* For calls that need no token. */
stack *stack_open_public(const char *url);
void stack_close(stack *s);

const char *stack_secrets_folder(const stack_options *options, region *memory);
/* What `up` recorded, which the stack owns; NULL when it was found by --url. */
const json_t *stack_record(const stack *s);
/* Reads the record again, since children restart. False if the stack has stopped. */
bool stack_refresh(stack *s, const stack_options *options, problem *why);

/* The stack owns these. */
const char *stack_operator_token(const stack *s);
/* Every gateway that `up` runs, or just --url; such as "http://127.0.0.1:7380". */
size_t stack_gateway_count(const stack *s);
const char *stack_gateway_url(const stack *s, size_t index);

/* For later calls; 130 s at first, and 0 for none. */
void stack_set_timeout(stack *s, uint32_t timeout_ms);

/* `path` starts with '/', or is a whole URL. `body` is JSON, or NULL. Appends the answer to `answer`, and
 * returns true if its status is 2xx; otherwise `why` has the server's message, or why none came. */
bool stack_call_text(stack *s, const char *method, const char *path, const char *body, buffer *answer,
                     problem *why);
/* The same with a new JSON value as the answer, or NULL. */
json_t *stack_call_json(stack *s, const char *method, const char *path, const char *body, problem *why);
/* The same with messages in their JSON mapping. `request` may be NULL. The answer lives in `memory`. */
void *stack_call(stack *s, const char *method, const char *path, const ProtobufCMessage *request,
                 const ProtobufCMessageDescriptor *answer_type, region *memory, problem *why);
/* The HTTP status of the last call; 0 if no answer came. */
long stack_last_status(const stack *s);

/* For a command that makes one call: a POST of `request`, or without one a GET. The answer lives as long as
 * the command. NULL, having said why, if there is none. */
void *stack_ask(const cli_call *call, const char *path, const ProtobufCMessage *request,
                const ProtobufCMessageDescriptor *answer_type);
