#include "service/service_private.h"

#include <sodium.h>

static void hash_token(const char *token, uint8_t hash[OPERATOR_HASH_BYTES])
{
    crypto_generichash(hash, OPERATOR_HASH_BYTES, (const uint8_t *)token, strlen(token), NULL, 0);
}

void operator_token_make(char token[NAMED_TOKEN_TEXT_BYTES], uint8_t hash[OPERATOR_HASH_BYTES])
{
    uint8_t key[SECRET_KEY_BYTES];
    size_t prefix_length = strlen(NAMED_TOKEN_PREFIX);
    randombytes_buf(key, sizeof(key));
    memcpy(token, NAMED_TOKEN_PREFIX, sizeof(NAMED_TOKEN_PREFIX));
    sodium_bin2hex(token + prefix_length, NAMED_TOKEN_TEXT_BYTES - prefix_length, key, sizeof(key));
    hash_token(token, hash);
}

static const operator_identity *find_named(const service *s, const uint8_t hash[OPERATOR_HASH_BYTES])
{
    vector_each (known, &s->operators.named)
        if (sodium_memcmp(known->hash, hash, OPERATOR_HASH_BYTES) == 0)
            return known;
    return NULL;
}

bool operators_identify(const service *s, const char *token, operator_identity *out)
{
    *out = (operator_identity){0};
    if (secrets_is_operator(&s->secrets, token)) {
        *out = (operator_identity){.name = STACK_OPERATOR_NAME};
        return true;
    }
    if (!token || strncmp(token, NAMED_TOKEN_PREFIX, strlen(NAMED_TOKEN_PREFIX)) != 0)
        return false;
    uint8_t hash[OPERATOR_HASH_BYTES];
    hash_token(token, hash);
    const operator_identity *named = find_named(s, hash);
    if (named)
        *out = *named;
    return named != NULL;
}

bool operators_include(const service *s, const operator_identity *who)
{
    return strcmp(who->name, STACK_OPERATOR_NAME) == 0 || find_named(s, who->hash);
}

bool operators_are_known(const service *s)
{
    return s->operators.are_known;
}

void operators_follow_access(service *s, void (*take)(void *context, const Bus__AccessLists *lists),
                             void *context)
{
    s->operators.take_access = take;
    s->operators.context = context;
}

void operators_replace(service *s, const Bus__AccessLists *lists)
{
    vector_clear(&s->operators.named);
    for (size_t i = 0; i < lists->n_operators; i++) {
        const Bus__OperatorKey *key = lists->operators[i];
        if (key->hash.len != OPERATOR_HASH_BYTES)
            continue;
        operator_identity *known = vector_push(&s->operators.named);
        text_copy(known->name, sizeof(known->name), key->name);
        known->read_only = key->read_only;
        memcpy(known->hash, key->hash.data, OPERATOR_HASH_BYTES);
    }
    s->operators.are_known = true;
}

static void on_access_lists(void *context, const bus_message *message)
{
    service *s = context;
    if (message->origin.peer != s->store_link) {
        bus_fail(s->bus, message->origin, BUS_BAD_MESSAGE, "only store says who may get in");
        return;
    }
    operators_replace(s, message->body);
    if (s->operators.take_access)
        s->operators.take_access(s->operators.context, message->body);
    Bus__AccessTaken answer = BUS__ACCESS_TAKEN__INIT;
    bus_reply(s->bus, message->origin, &answer.base);
}

static void on_peer_up(void *context, bus_peer peer, UNUSED const Bus__PeerInfo *info)
{
    service *s = context;
    Bus__WatchAccess watch = BUS__WATCH_ACCESS__INIT;
    watch.with_players = s->operators.take_access != NULL;
    if (peer == s->store_link)
        bus_send(s->bus, peer, &watch.base, 0);
}

void operators_follow_store(service *s)
{
    static const bus_handler HANDLERS[] = {{&bus__access_lists__descriptor, on_access_lists, false}};
    bus_handle(s->bus, HANDLERS, COUNT_OF(HANDLERS), s);
    bus_watch(s->bus, &(bus_watcher){.up = on_peer_up, .context = s});
}
