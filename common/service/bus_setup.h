/* Making and ending a bus. service.c does this for every service. */
#pragma once

#include "service/bus.h"
#include "service/metrics.h"
#include "service/secrets.h"

#include <uv.h>

typedef int bus_resolver(uv_loop_t *loop, uv_getaddrinfo_t *request, uv_getaddrinfo_cb done, const char *host,
                         const char *port, const struct addrinfo *hints);

/* What these point to must outlive the bus. */
typedef struct {
    uv_loop_t *loop;
    logger *log;
    metrics *metrics;
    const secrets *secrets;
    const char *socket_folder; /* for ipc addresses; made at first use */
    uint32_t timeout_ms;       /* of silence, after which a peer is down */
    uint32_t queue_limit;      /* messages that may wait for one peer */
    Bus__PeerInfo self;
    bus_resolver *resolve; /* NULL for uv_getaddrinfo */
} bus_options;

bus *bus_new(const bus_options *options);
/* `advertised` is the address that peers are told; NULL works it out. Port 0 takes any free one. */
bool bus_listen(bus *b, const char *address, const char *advertised, problem *why);
/* Tells every peer, if it is news. NULL means ready. */
void bus_set_waiting_for(bus *b, const char *what);

/* Fails the open requests. No callback runs after this, though messages can still be sent. */
void bus_stop(bus *b);
/* Says goodbye and closes the handles. Let the loop finish them before bus_free(). */
void bus_close(bus *b);
void bus_free(bus *b);
