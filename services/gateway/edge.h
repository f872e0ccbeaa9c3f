/* Which peers are the trusted edge, and so what a client's address is. Names are looked up again and again,
 * since a container's address changes when it restarts. */
#pragma once

#include "service/settings.h"
#include "services/gateway/address.h"

#include <uv.h>

typedef struct edge edge;

/* Each of `trusted` is an address, a CIDR range or a DNS name, and must outlive the result. NULL if one is
 * none of these. */
edge *edge_new(uv_loop_t *loop, const setting_list *trusted, problem *why);
void edge_free(edge *e);

bool edge_is_trusted(const edge *e, const char *peer);
/* The last address of X-Forwarded-For (which may be NULL) that a trusted edge vouches for, else `peer`; in
 * the form of address_to_client(). */
void edge_client_address(const edge *e, const char *peer, const char *forwarded_for,
                         char out[ADDRESS_TEXT_BYTES]);
/* A new array of the networks that are trusted now. */
json_t *edge_inspect(const edge *e);
