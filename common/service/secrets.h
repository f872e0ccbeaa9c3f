/* The secrets of one stack, a file each in a private folder. Whichever process comes first makes them. */
#pragma once

#include "base/problem.h"

enum {
    SECRET_KEY_BYTES = 32,
    OPERATOR_TOKEN_MIN = 16,
    OPERATOR_TOKEN_MAX = 200
};

typedef struct {
    char operator_token[OPERATOR_TOKEN_MAX + 1];
    uint8_t token_key[SECRET_KEY_BYTES];      /* signs account tokens */
    uint8_t bus_secret_key[SECRET_KEY_BYTES]; /* CURVE: a TCP peer must hold this key */
    uint8_t bus_public_key[SECRET_KEY_BYTES];
} secrets;

/* Reads the secrets, making the folder and any that are missing. Safe when many processes start together. */
bool secrets_load(const char *folder, secrets *out, problem *why);
/* Reads only the operator's token, and makes nothing. */
bool secrets_read_operator_token(const char *folder, char out[OPERATOR_TOKEN_MAX + 1], problem *why);
/* Compares in constant time. `token` may be NULL. */
bool secrets_is_operator(const secrets *s, const char *token);
