#include "services/gateway/limits/address.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

enum {
    MAPPED_BITS = 96,
    ALL_BITS = 128
};

static const network IPV4 = {.bytes = {[10] = 0xff, [11] = 0xff}, .prefix_bits = MAPPED_BITS};

bool address_parse(const char *text, network *out)
{
    *out = IPV4;
    out->prefix_bits = ALL_BITS;
    return inet_pton(AF_INET, text, out->bytes + MAPPED_BITS / 8) == 1 ||
           inet_pton(AF_INET6, text, out->bytes) == 1;
}

bool network_parse(const char *text, network *out)
{
    const char *slash = strchr(text, '/');
    if (!slash)
        return address_parse(text, out);
    char address[ADDRESS_TEXT_BYTES] = {0};
    if ((size_t)(slash - text) >= sizeof(address))
        return false;
    memcpy(address, text, (size_t)(slash - text));
    unsigned skipped = strchr(address, ':') ? 0 : MAPPED_BITS;
    int64_t bits;
    if (!address_parse(address, out) || !text_to_integer(slash + 1, 0, ALL_BITS - skipped, &bits))
        return false;
    out->prefix_bits = skipped + (unsigned)bits;
    return true;
}

bool network_contains(const network *range, const network *address)
{
    unsigned whole = range->prefix_bits / 8, rest = range->prefix_bits % 8;
    return memcmp(range->bytes, address->bytes, whole) == 0 &&
           (rest == 0 || (range->bytes[whole] ^ address->bytes[whole]) >> (8 - rest) == 0);
}

bool network_has_all_of_ipv4(const network *range)
{
    return range->prefix_bits <= MAPPED_BITS && network_contains(range, &IPV4);
}

void network_to_text(const network *range, char out[ADDRESS_TEXT_BYTES])
{
    unsigned skipped = range->prefix_bits >= MAPPED_BITS && network_contains(&IPV4, range) ? MAPPED_BITS : 0;
    inet_ntop(skipped ? AF_INET : AF_INET6, range->bytes + skipped / 8, out, ADDRESS_TEXT_BYTES);
    size_t length = strlen(out);
    if (range->prefix_bits < ALL_BITS)
        snprintf(out + length, ADDRESS_TEXT_BYTES - length, "/%u", range->prefix_bits - skipped);
}

void address_to_client(const network *address, char out[ADDRESS_TEXT_BYTES])
{
    network client = *address;
    if (!network_contains(&IPV4, address)) {
        memset(client.bytes + 8, 0, 8);
        client.prefix_bits = 64;
    }
    network_to_text(&client, out);
}
