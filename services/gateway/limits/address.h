/* IP addresses and networks. An IPv4 address is held in its IPv6-mapped form. */
#pragma once

#include "services/gateway/limits/limits.h"

typedef struct {
    uint8_t bytes[16];
    unsigned prefix_bits; /* 128 for one address */
} network;

/* One address, in either family. */
bool address_parse(const char *text, network *out);
/* An address or a CIDR range. */
bool network_parse(const char *text, network *out);
bool network_contains(const network *range, const network *address);
bool network_has_all_of_ipv4(const network *range);
void network_to_text(const network *range, char out[ADDRESS_TEXT_BYTES]);
/* What limits are counted by: an IPv4 address, or the /64 of an IPv6 one, since one host can use all of it.
 */
void address_to_client(const network *address, char out[ADDRESS_TEXT_BYTES]);
