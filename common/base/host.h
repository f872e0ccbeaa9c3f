/* Tells this machine's own addresses from others. Traffic to them must never go to a proxy, which would see
 * it and could not deliver it. */
#pragma once

#include <stdbool.h>

/* `host` is as in a URL: a name, an IPv4 address, or an IPv6 one with or without its brackets. */
bool host_is_loopback(const char *host);
