/* The operators of a stack: whoever has the token in its secrets folder, and those with a named token. Store
 * keeps the named tokens' hashes, and tells every service of each change. */
#pragma once

#include "base/text.h"
#include "service/service.h"
#include "tickstone/bus/v1/accounts.pb-c.h"

/* How audit events name the stack's own token. */
#define STACK_OPERATOR_NAME "operator"
#define NAMED_TOKEN_PREFIX "tso1."

enum {
    OPERATOR_HASH_BYTES = 32,
    NAMED_TOKEN_TEXT_BYTES = sizeof(NAMED_TOKEN_PREFIX) + 64
};

typedef struct {
    char name[ACCOUNT_NAME_MAX + 1];
    bool read_only;
    uint8_t hash[OPERATOR_HASH_BYTES]; /* of its token */
} operator_identity;

void operator_token_make(char token[NAMED_TOKEN_TEXT_BYTES], uint8_t hash[OPERATOR_HASH_BYTES]);

/* False, with `out` zeroed, unless the token is an operator's. It may be NULL. */
bool operators_identify(const service *s, const char *token, operator_identity *out);
/* Whether an operator who was identified earlier still has a valid token. */
bool operators_include(const service *s, const operator_identity *who);
/* False until store has first listed them. */
bool operators_are_known(const service *s);

/* Has store also send the bans of addresses and the standings of accounts. `take` is called with each
 * message, once its operators are in force. Call it before service_run(). */
void operators_follow_access(service *s, void (*take)(void *context, const Bus__AccessLists *lists),
                             void *context);
/* For store, which reads the lists itself. */
void operators_replace(service *s, const Bus__AccessLists *lists);
