/* A token is a prefix for its kind and, in URL-safe base64: account id (4 bytes), generation (4), expiry (8),
 * all little-endian; the name; and an HMAC-SHA-512-256 of those. */
#include "service/token.h"

#include "base/text.h"

#include <sodium.h>
#include <string.h>

static const char PREFIXES[TOKEN_KIND_COUNT][5] = {"ts1.", "tm1.", "tw1."};

enum {
    PREFIX_LENGTH = sizeof(PREFIXES[0]) - 1,
    GENERATION_OFFSET = 4,
    EXPIRY_OFFSET = 8,
    NAME_OFFSET = 16,
    RAW_MAX_BYTES = NAME_OFFSET + ACCOUNT_NAME_MAX + crypto_auth_BYTES,
    BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
};
_Static_assert(PREFIX_LENGTH + (RAW_MAX_BYTES * 4 + 2) / 3 < TOKEN_TEXT_BYTES, "the longest token fits");

static void put_number(uint8_t *at, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> (8 * i));
}

static uint64_t get_number(const uint8_t *at, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)at[i] << (8 * i);
    return value;
}

/* Each kind is signed with a key of its own, so that changing the prefix gains nothing. */
static void signing_key(const secrets *s, token_kind kind, uint8_t out[crypto_auth_KEYBYTES])
{
    if (kind == TOKEN_ACCOUNT)
        memcpy(out, s->token_key, crypto_auth_KEYBYTES);
    else
        crypto_kdf_derive_from_key(out, crypto_auth_KEYBYTES, kind, "mcp keys", s->token_key);
}

token_kind token_kind_of(const char *text)
{
    for (token_kind kind = 0; text && kind < TOKEN_KIND_COUNT; kind++)
        if (strncmp(text, PREFIXES[kind], PREFIX_LENGTH) == 0)
            return kind;
    return TOKEN_ACCOUNT;
}

void token_make(const secrets *s, token_kind kind, const token_claims *claims, char out[TOKEN_TEXT_BYTES])
{
    uint8_t raw[RAW_MAX_BYTES], key[crypto_auth_KEYBYTES];
    signing_key(s, kind, key);
    size_t signed_size = NAME_OFFSET + strnlen(claims->name, ACCOUNT_NAME_MAX);
    put_number(raw, sizeof(uint32_t), claims->account_id);
    put_number(raw + GENERATION_OFFSET, sizeof(uint32_t), claims->generation);
    put_number(raw + EXPIRY_OFFSET, sizeof(int64_t), (uint64_t)claims->expires_unix_s);
    memcpy(raw + NAME_OFFSET, claims->name, signed_size - NAME_OFFSET);
    crypto_auth(raw + signed_size, raw, signed_size, key);
    memcpy(out, PREFIXES[kind], sizeof(PREFIXES[kind]));
    sodium_bin2base64(out + PREFIX_LENGTH, TOKEN_TEXT_BYTES - PREFIX_LENGTH, raw,
                      signed_size + crypto_auth_BYTES, BASE64);
}

/* libsodium 1.0.18 reads any byte over 127 as '_', which would give one token many spellings. */
bool token_check(const secrets *s, token_kind kind, const char *text, int64_t now_unix_s,
                 token_claims *claims, problem *why)
{
    if (!text || !*text)
        return problem_set(why, "no token was given");
    if (kind == TOKEN_ACCOUNT && token_kind_of(text) != kind)
        return problem_set(why, "this is a key for /mcp, and works nowhere else");
    uint8_t raw[RAW_MAX_BYTES], key[crypto_auth_KEYBYTES];
    signing_key(s, kind, key);
    size_t size = 0;
    if (strncmp(text, PREFIXES[kind], PREFIX_LENGTH) != 0 || !text_is_ascii(text) ||
        sodium_base642bin(raw, sizeof(raw), text + PREFIX_LENGTH, strlen(text) - PREFIX_LENGTH, NULL, &size,
                          NULL, BASE64) != 0 ||
        size < NAME_OFFSET + crypto_auth_BYTES)
        return problem_set(why,
                           "the token is malformed: it is not an account token, or was not copied whole");
    size_t signed_size = size - crypto_auth_BYTES;
    if (crypto_auth_verify(raw + signed_size, raw, signed_size, key) != 0)
        return problem_set(why,
                           "the token's signature is wrong: it was changed, or comes from another server");

    token_claims read = {.account_id = (uint32_t)get_number(raw, sizeof(uint32_t)),
                         .generation = (uint32_t)get_number(raw + GENERATION_OFFSET, sizeof(uint32_t)),
                         .expires_unix_s = (int64_t)get_number(raw + EXPIRY_OFFSET, sizeof(int64_t))};
    memcpy(read.name, raw + NAME_OFFSET, signed_size - NAME_OFFSET);
    if (read.expires_unix_s <= now_unix_s)
        return problem_set(why, "the token has expired; log in again");
    *claims = read;
    return true;
}

bool token_check_new_password(const char *password, const char *old, problem *why)
{
    if (strlen(password) < PASSWORD_MIN_BYTES || strlen(password) > PASSWORD_MAX_BYTES)
        return problem_set(why, "a password has %d to %d bytes", PASSWORD_MIN_BYTES, PASSWORD_MAX_BYTES);
    /* Otherwise a one-time password, which the operator knows, could be made to last. */
    return strcmp(password, old) != 0 || problem_set(why, "the new password must differ from the old one");
}
