#include "service/secrets.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    TEXT_BYTES = OPERATOR_TOKEN_MAX + 1,
    FILE_MAX_BYTES = 4096,
};

static const char OPERATOR_TOKEN_FILE[] = "operator-token";

static bool read_secret(const char *folder, const char *name, char out[TEXT_BYTES], problem *why)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s", folder, name);
    buffer contents = {0};
    bool read = file_read_value(path, FILE_MAX_BYTES, &contents, why);
    if (read && (contents.size < OPERATOR_TOKEN_MIN || contents.size > OPERATOR_TOKEN_MAX))
        read = problem_set(why, "%s must hold %d to %d characters; delete it to have a new one made", path,
                           OPERATOR_TOKEN_MIN, OPERATOR_TOKEN_MAX);
    if (read)
        memcpy(out, buffer_text(&contents), contents.size + 1);
    buffer_free(&contents);
    return read;
}

static bool read_or_make(const char *folder, const char *name, char out[TEXT_BYTES], problem *why)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s", folder, name);
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        uint8_t key[SECRET_KEY_BYTES];
        char line[2 * SECRET_KEY_BYTES + 1];
        randombytes_buf(key, sizeof(key));
        sodium_bin2hex(line, sizeof(line), key, sizeof(key));
        line[sizeof(line) - 1] = '\n';
        if (!file_replace(path, line, sizeof(line), 0600, why))
            return false;
    }
    return read_secret(folder, name, out, why);
}

/* Hashing lets an operator supply a key as any long text. */
static bool load_key(const char *folder, const char *name, uint8_t key[SECRET_KEY_BYTES], problem *why)
{
    char text[TEXT_BYTES];
    if (!read_or_make(folder, name, text, why))
        return false;
    crypto_generichash(key, SECRET_KEY_BYTES, (const uint8_t *)text, strlen(text), NULL, 0);
    return true;
}

bool secrets_load(const char *folder, secrets *out, problem *why)
{
    if (sodium_init() < 0)
        return problem_set(why, "libsodium could not start");
    if (access(folder, F_OK) != 0 && !file_make_folders(folder, 0700, why))
        return false;
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return problem_set(why, "cannot open the secrets folder %s: %s", folder, strerror(errno));
    flock(lock, LOCK_EX);
    bool loaded = read_or_make(folder, OPERATOR_TOKEN_FILE, out->operator_token, why) &&
                  load_key(folder, "token-key", out->token_key, why) &&
                  load_key(folder, "bus-key", out->bus_secret_key, why);
    close(lock);
    if (loaded)
        crypto_scalarmult_base(out->bus_public_key, out->bus_secret_key);
    return loaded;
}

bool secrets_read_operator_token(const char *folder, char out[OPERATOR_TOKEN_MAX + 1], problem *why)
{
    return read_secret(folder, OPERATOR_TOKEN_FILE, out, why);
}

bool secrets_is_operator(const secrets *s, const char *token)
{
    size_t length = strlen(s->operator_token);
    return token && length > 0 && strlen(token) == length &&
           sodium_memcmp(token, s->operator_token, length) == 0;
}
