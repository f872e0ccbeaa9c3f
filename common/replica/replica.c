#include "replica/replica.h"

#include "content/load.h"
#include "tickstone/bus/v1/world.pb-c.h"

#include <stdlib.h>

enum {
    HASH_TEXT_BYTES = CONTENT_HASH_BYTES * 2 + 1,
    FETCH_TIMEOUT_MS = 30000
};

struct replica {
    service *service;
    bus_peer world;
    bool without_terrain;
    replica_function *changed;
    void *context;
    symbols *symbols;
    const content *content;
    uint32_t version;
    /* The last bundle that came, good or bad, so that a bad one is not fetched each second. */
    uint32_t seen_version;
    char seen_hash[HASH_TEXT_BYTES];
    bool fetching;
};

static void take_bundle(void *context, const bus_message *message)
{
    replica *r = context;
    logger *log = service_log(r->service);
    r->fetching = false;
    if (message->error_code) {
        log_warning(log, "could not fetch the content: %s", message->error_message);
        return;
    }
    const Bus__ContentBundle *bundle = message->body;
    r->seen_version = bundle->version;
    snprintf(r->seen_hash, sizeof r->seen_hash, "%s", bundle->hash);

    problem why;
    const content *next = content_from_bundle(r->symbols, bundle->json.data, bundle->json.len, &why);
    if (!next) {
        log_error(log, "content version %u cannot be used: %s", bundle->version, why.text);
        return;
    }
    const content *previous = r->content;
    r->content = next;
    r->version = bundle->version;
    log_info(log, "using content version %u", r->version);
    if (r->changed)
        r->changed(r->context, next, r->version);
    content_release(previous);
}

static void take_announcement(void *context, const bus_message *message)
{
    replica *r = context;
    const Bus__ContentAnnouncement *announced = message->body;
    if (message->origin.peer != r->world || r->fetching || announced->version == 0)
        return;
    /* A restored database may reuse a version's number, so the hash counts too. */
    if (announced->version == r->seen_version && strcmp(announced->hash, r->seen_hash) == 0)
        return;
    Bus__GetContent request = BUS__GET_CONTENT__INIT;
    request.without_terrain = r->without_terrain;
    r->fetching = true;
    bus_request(service_bus(r->service), r->world, &request.base,
                &(bus_call){.answer_type = &bus__content_bundle__descriptor,
                            .done = take_bundle,
                            .context = r,
                            .timeout_ms = FETCH_TIMEOUT_MS});
}

replica *replica_new(service *s, bool without_terrain, replica_function *changed, void *context)
{
    static const bus_handler handlers[] = {
        {&bus__content_announcement__descriptor, take_announcement, false}};
    replica *r = memory_new(1, sizeof *r);
    *r = (replica){.service = s,
                   .world = service_connect(s, "world"),
                   .without_terrain = without_terrain,
                   .changed = changed,
                   .context = context,
                   .symbols = symbols_new()};
    bus_handle(service_bus(s), handlers, COUNT_OF(handlers), r);
    return r;
}

void replica_free(replica *r)
{
    if (!r)
        return;
    content_release(r->content);
    symbols_free(r->symbols);
    free(r);
}

const content *replica_content(const replica *r)
{
    return r->content;
}

uint32_t replica_version(const replica *r)
{
    return r->version;
}
