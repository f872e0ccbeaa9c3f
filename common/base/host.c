#include "base/host.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* A connection to the address that is all zeros also stays on this machine. */
static bool is_own_ipv4(const unsigned char bytes[4])
{
    return bytes[0] == IN_LOOPBACKNET || memcmp(bytes, "\0\0\0\0", 4) == 0;
}

bool host_is_loopback(const char *host)
{
    char bare[256];
    host += *host == '[';
    size_t length = strcspn(host, "]");
    length -= length > 0 && host[length - 1] == '.';
    if (length >= sizeof(bare))
        return false;
    snprintf(bare, sizeof(bare), "%.*s", (int)length, host);
    struct in6_addr address;
    if (inet_pton(AF_INET, bare, address.s6_addr) == 1)
        return is_own_ipv4(address.s6_addr);
    if (inet_pton(AF_INET6, bare, &address) == 1)
        return IN6_IS_ADDR_LOOPBACK(&address) || IN6_IS_ADDR_UNSPECIFIED(&address) ||
               (IN6_IS_ADDR_V4MAPPED(&address) && is_own_ipv4(address.s6_addr + 12));
    const char *last_dot = strrchr(bare, '.');
    return strcasecmp(last_dot ? last_dot + 1 : bare, "localhost") == 0;
}
