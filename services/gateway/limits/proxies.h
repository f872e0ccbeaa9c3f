/* Which peers are trusted proxies (--trusted-edge), and so what a client's address is. Names are looked up
 * again and again, since a container's address changes when it restarts. */
#pragma once

#include "service/settings.h"
#include "services/gateway/limits/address.h"

#include <uv.h>

typedef struct proxies proxies;

/* Each of `trusted` is an address, a CIDR range or a DNS name, and must outlive the result. NULL if one is
 * none of these. */
proxies *proxies_new(uv_loop_t *loop, const setting_list *trusted, problem *why);
void proxies_free(proxies *p);

bool proxies_include(const proxies *p, const char *peer);
/* The last address of X-Forwarded-For (which may be NULL) that a trusted proxy vouches for, else `peer`; in
 * the form of address_to_client(). */
void proxies_client_address(const proxies *p, const char *peer, const char *forwarded_for,
                            char out[ADDRESS_TEXT_BYTES]);
/* A new array of the networks that are trusted now. */
json_t *proxies_inspect(const proxies *p);
