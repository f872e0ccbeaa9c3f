/* A client's side of TLS, on bytes alone: the caller moves them to and from its socket. */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"

/* What all connections to one host share. It trusts the system's authorities, or those in SSL_CERT_FILE. */
typedef struct tls_host tls_host;

/* `name` is the host name or address that the certificate must have. */
tls_host *tls_host_new(const char *name, problem *why);
/* Takes NULL too. */
void tls_host_free(tls_host *host);

typedef struct tls_connection tls_connection;

tls_connection *tls_connection_new(const tls_host *host);
/* Takes NULL too. */
void tls_connection_free(tls_connection *connection);

/* Both append to `sealed` what is to go to the peer, and give NULL, or static text on why the connection is
 * over. What is sent before the handshake has ended waits for it. */
const char *tls_send(tls_connection *connection, const void *bytes, size_t size, buffer *sealed);
const char *tls_receive(tls_connection *connection, const void *bytes, size_t size, buffer *plain,
                        buffer *sealed);
