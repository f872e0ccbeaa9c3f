/* Account tokens, which store signs in return for a password, and any gateway checks without asking. */
#pragma once

#include "base/text.h"
#include "service/secrets.h"

enum {
    TOKEN_TEXT_BYTES = 112,
    PASSWORD_MIN_BYTES = 8,
    PASSWORD_MAX_BYTES = 1024
};

typedef struct {
    uint32_t account_id;
    uint32_t generation; /* raising the account's generation revokes its older tokens */
    int64_t expires_unix_s;
    char name[ACCOUNT_NAME_MAX + 1];
} token_claims;

/* Writes URL-safe text. */
void token_make(const secrets *s, const token_claims *claims, char out[TOKEN_TEXT_BYTES]);
/* False, with the cause, if `text` is NULL, malformed, signed with another key or expired. */
bool token_check(const secrets *s, const char *text, int64_t now_unix_s, token_claims *claims, problem *why);
/* Whether `password` may replace `old`, which is "" for a new account. */
bool token_check_new_password(const char *password, const char *old, problem *why);
