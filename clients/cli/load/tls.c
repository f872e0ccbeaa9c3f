#include "clients/cli/load/tls.h"

#include "base/memory.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

enum {
    RECORD_BYTES = 16384
};

struct tls_host {
    SSL_CTX *context;
    char server_name[256]; /* empty for an address, which the handshake must not name */
};

struct tls_connection {
    SSL *ssl;
    buffer unsent;
};

static const char *last_error(void)
{
    const char *reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return reason ? reason : "TLS failed";
}

static bool require_name(tls_host *host, const char *name)
{
    X509_VERIFY_PARAM *checks = SSL_CTX_get0_param(host->context);
    if (X509_VERIFY_PARAM_set1_ip_asc(checks, name))
        return true;
    ERR_clear_error();
    snprintf(host->server_name, sizeof(host->server_name), "%s", name);
    return X509_VERIFY_PARAM_set1_host(checks, name, 0);
}

tls_host *tls_host_new(const char *name, problem *why)
{
    tls_host *host = memory_new(1, sizeof(*host));
    host->context = SSL_CTX_new(TLS_client_method());
    if (!host->context || !SSL_CTX_set_default_verify_paths(host->context) || !require_name(host, name)) {
        problem_set(why, "cannot prepare TLS for %s: %s", name, last_error());
        tls_host_free(host);
        return NULL;
    }
    SSL_CTX_set_verify(host->context, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_min_proto_version(host->context, TLS1_2_VERSION);
    SSL_CTX_set_mode(host->context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    return host;
}

void tls_host_free(tls_host *host)
{
    if (host)
        SSL_CTX_free(host->context);
    free(host);
}

tls_connection *tls_connection_new(const tls_host *host)
{
    tls_connection *connection = memory_new(1, sizeof(*connection));
    connection->ssl = SSL_new(host->context);
    BIO *in = BIO_new(BIO_s_mem()), *out = BIO_new(BIO_s_mem());
    if (!connection->ssl || !in || !out)
        abort(); /* out of memory */
    SSL_set_bio(connection->ssl, in, out);
    if (*host->server_name)
        SSL_set_tlsext_host_name(connection->ssl, host->server_name);
    SSL_set_connect_state(connection->ssl);
    return connection;
}

void tls_connection_free(tls_connection *connection)
{
    if (!connection)
        return;
    SSL_free(connection->ssl);
    buffer_free(&connection->unsent);
    free(connection);
}

/* After a call that moved no bytes. NULL if it only waits for the peer. */
static const char *failure_of(const tls_connection *connection)
{
    int error = SSL_get_error(connection->ssl, 0);
    if (error == SSL_ERROR_WANT_READ)
        return NULL;
    const char *reason = error == SSL_ERROR_ZERO_RETURN ? "the gateway closed the connection" : last_error();
    long verdict = SSL_get_verify_result(connection->ssl);
    return verdict == X509_V_OK ? reason : X509_verify_cert_error_string(verdict);
}

static const char *seal_unsent(tls_connection *connection, buffer *sealed)
{
    const char *failure = NULL;
    size_t size = 0;
    if (connection->unsent.size > 0) {
        ERR_clear_error(); /* libcurl shares the queue of errors */
        if (SSL_write_ex(connection->ssl, connection->unsent.data, connection->unsent.size, &size))
            buffer_consume(&connection->unsent, size);
        else
            failure = failure_of(connection);
    }
    BIO *out = SSL_get_wbio(connection->ssl);
    size_t waiting = BIO_ctrl_pending(out);
    if (waiting > 0 && BIO_read_ex(out, buffer_reserve(sealed, waiting), waiting, &size))
        sealed->size += size;
    return failure;
}

const char *tls_send(tls_connection *connection, const void *bytes, size_t size, buffer *sealed)
{
    buffer_append(&connection->unsent, bytes, size);
    return seal_unsent(connection, sealed);
}

const char *tls_receive(tls_connection *connection, const void *bytes, size_t size, buffer *plain,
                        buffer *sealed)
{
    size_t moved;
    ERR_clear_error();
    if (size > 0 && !BIO_write_ex(SSL_get_rbio(connection->ssl), bytes, size, &moved))
        return last_error();
    for (uint8_t record[RECORD_BYTES]; SSL_read_ex(connection->ssl, record, sizeof(record), &moved);)
        buffer_append(plain, record, moved);
    const char *failure = failure_of(connection);
    return failure ? failure : seal_unsent(connection, sealed);
}
