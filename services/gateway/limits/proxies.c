#include "services/gateway/limits/proxies.h"

#include "base/text.h"
#include "base/vector.h"
#include "service/timer.h"

enum {
    LOOK_UP_EVERY_MS = 2000
};

typedef struct lookup lookup;

typedef struct {
    const char *name; /* NULL for a fixed range */
    VECTOR(network) networks;
    lookup *pending;
} source;

/* Frees itself, since a lookup that has begun cannot be cancelled. */
struct lookup {
    uv_getaddrinfo_t request;
    source *source; /* NULL once the proxies have been freed */
};

struct proxies {
    uv_loop_t *loop;
    timer *timer;
    source *sources;
    size_t source_count;
};

static void looked_up(uv_getaddrinfo_t *request, int status, struct addrinfo *found)
{
    lookup *l = request->data;
    source *s = l->source;
    if (s) {
        s->pending = NULL;
        /* A resolver's hiccup keeps the old addresses; a name that is gone loses them. */
        if (status != UV_EAI_AGAIN)
            vector_clear(&s->networks);
        for (struct addrinfo *each = status == 0 ? found : NULL; each; each = each->ai_next) {
            char text[ADDRESS_TEXT_BYTES];
            network address;
            if (uv_ip_name(each->ai_addr, text, sizeof(text)) == 0 && address_parse(text, &address))
                *vector_push(&s->networks) = address;
        }
    }
    uv_freeaddrinfo(found);
    free(l);
}

static void look_up_names(void *context)
{
    proxies *p = context;
    for (source *s = p->sources; s < p->sources + p->source_count; s++) {
        if (!s->name || s->pending)
            continue;
        lookup *l = memory_new(1, sizeof(*l));
        l->request.data = l;
        l->source = s;
        struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
        if (uv_getaddrinfo(p->loop, &l->request, looked_up, s->name, NULL, &hints) == 0)
            s->pending = l;
        else
            free(l);
    }
}

static bool is_dns_name(const char *text)
{
    static const char ALLOWED[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    return text[strspn(text, ALLOWED)] == '\0' && text[strspn(text, "0123456789.")] != '\0';
}

proxies *proxies_new(uv_loop_t *loop, const setting_list *trusted, problem *why)
{
    proxies *p = memory_new(1, sizeof(*p));
    p->loop = loop;
    p->timer = timer_new(loop, look_up_names, p);
    p->sources = memory_new(trusted->count + 1, sizeof(source));
    p->source_count = trusted->count;
    for (size_t i = 0; i < trusted->count; i++) {
        network range;
        if (network_parse(trusted->items[i], &range)) {
            *vector_push(&p->sources[i].networks) = range;
        } else if (is_dns_name(trusted->items[i])) {
            p->sources[i].name = trusted->items[i];
            timer_start(p->timer, 0, LOOK_UP_EVERY_MS);
        } else {
            problem_set(why, "--trusted-edge: \"%s\" is not an address, a CIDR range or a DNS name",
                        trusted->items[i]);
            proxies_free(p);
            return NULL;
        }
    }
    return p;
}

void proxies_free(proxies *p)
{
    for (source *s = p->sources; s < p->sources + p->source_count; s++) {
        if (s->pending)
            s->pending->source = NULL;
        vector_free(&s->networks);
    }
    timer_free(p->timer);
    free(p->sources);
    free(p);
}

static bool trusts(const proxies *p, const network *address)
{
    for (const source *s = p->sources; s < p->sources + p->source_count; s++)
        vector_each (range, &s->networks)
            if (network_contains(range, address))
                return true;
    return false;
}

bool proxies_include(const proxies *p, const char *peer)
{
    network address;
    return p->source_count > 0 && address_parse(peer, &address) && trusts(p, &address);
}

/* Reads the address that ends at `*end`, and moves `*end` to before it. */
static bool read_last_hop(const char *list, size_t *end, network *out)
{
    while (*end > 0 && strchr(", \t", list[*end - 1]))
        (*end)--;
    size_t stop = *end;
    while (*end > 0 && !strchr(", \t", list[*end - 1]))
        (*end)--;
    char text[ADDRESS_TEXT_BYTES] = {0};
    if (stop - *end >= sizeof(text))
        return false;
    memcpy(text, list + *end, stop - *end);
    return address_parse(text, out);
}

void proxies_client_address(const proxies *p, const char *peer, const char *forwarded_for,
                            char out[ADDRESS_TEXT_BYTES])
{
    network client, earlier;
    if (!address_parse(peer, &client)) {
        text_copy(out, ADDRESS_TEXT_BYTES, peer);
        return;
    }
    /* Each proxy appends the address that it saw, so all before the last trusted one may be made up. */
    size_t end = forwarded_for ? strlen(forwarded_for) : 0;
    while (end > 0 && trusts(p, &client) && read_last_hop(forwarded_for, &end, &earlier))
        client = earlier;
    address_to_client(&client, out);
}

json_t *proxies_inspect(const proxies *p)
{
    json_t *list = json_array();
    for (const source *s = p->sources; s < p->sources + p->source_count; s++) {
        vector_each (range, &s->networks) {
            char text[ADDRESS_TEXT_BYTES];
            network_to_text(range, text);
            json_array_append_new(list, json_string(text));
        }
    }
    return list;
}
