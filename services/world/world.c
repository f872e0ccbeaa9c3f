#include "services/world/world.h"

enum {
    ANNOUNCE_EVERY_MS = 1000
};

static void announce_to(world *w, bus_peer peer)
{
    if (!w->current || peer == w->store)
        return;
    Bus__ContentAnnouncement announcement = BUS__CONTENT_ANNOUNCEMENT__INIT;
    announcement.version = w->current->version;
    announcement.hash = w->current->hash;
    bus_send(w->bus, peer, &announcement.base, 0);
}

static void announce(world *w)
{
    for (bus_peer peer = bus_next_peer(w->bus, BUS_NO_PEER); peer; peer = bus_next_peer(w->bus, peer))
        announce_to(w, peer);
}

/* Nothing rests on one announcement arriving, or on one request to store succeeding. */
static void beat(void *context)
{
    world *w = context;
    announce(w);
    changes_catch_up(w);
    changes_verify(w);
    uploads_expire(&w->uploads, clock_monotonic_ms());
}

void world_adopt(world *w, edition *next)
{
    edition_free(w->current);
    w->current = next;
    log_info(service_log(w->service), "serving content version %u (%.12s)", next->version, next->hash);
    announce(w);
}

bool world_can_answer(world *w, const bus_message *message)
{
    if (!w->current)
        bus_fail(w->bus, message->origin, BUS_UNAVAILABLE, "the world service is still waiting for store");
    return w->current != NULL;
}

void world_log_report(world *w, const content_report *report, log_level fault_level, log_level note_level)
{
    buffer line = {0};
    vector_each (finding, &report->findings) {
        buffer_clear(&line);
        content_finding_write(finding, &line);
        log_traced(service_log(w->service), finding->fault ? fault_level : note_level, 0, "content: %s",
                   buffer_text(&line));
    }
    buffer_free(&line);
}

static void send_content(void *context, const bus_message *message)
{
    world *w = context;
    if (!world_can_answer(w, message))
        return;
    Bus__ContentBundle bundle = BUS__CONTENT_BUNDLE__INIT;
    bundle.version = w->current->version;
    bundle.hash = w->current->hash;
    if (((const Bus__GetContent *)message->body)->without_terrain)
        bundle.json = (ProtobufCBinaryData){w->current->public_bundle.size, w->current->public_bundle.data};
    else
        bundle.json.data = (uint8_t *)content_bundle(w->current->content, &bundle.json.len);
    bus_reply(w->bus, message->origin, &bundle.base);
}

static void send_export(void *context, const bus_message *message)
{
    world *w = context;
    if (!world_can_answer(w, message))
        return;
    const edition *e = w->current;
    region memory = {0};
    Pb__ContentExportResponse answer = PB__CONTENT_EXPORT_RESPONSE__INIT;
    answer.version = e->version;
    answer.hash = e->hash;
    answer.bundle = content_bundle(e->content, NULL);
    answer.assets =
        (Pb__ContentFile **)region_new(&memory, e->assets.list.count + 1, sizeof(Pb__ContentFile *));
    vector_each (each, &e->assets.list) {
        Pb__ContentFile *named = message_new(&pb__content_file__descriptor, &memory);
        named->path = region_printf(&memory, ASSET_FOLDER "/%s", each->path);
        named->hash = each->data->hash;
        answer.assets[answer.n_assets++] = named;
    }
    bus_reply(w->bus, message->origin, &answer.base);
    region_free(&memory);
}

/* A replica sends the announcement back once it uses that version. */
static void take_echo(void *context, const bus_message *message)
{
    world *w = context;
    const Bus__ContentAnnouncement *in_use = message->body;
    if (w->current && in_use->version == w->current->version && strcmp(in_use->hash, w->current->hash) == 0)
        changes_stop_awaiting(w, message->origin.peer);
}

static void peer_changed(void *context, bus_peer peer, const Bus__PeerInfo *info UNUSED)
{
    changes_catch_up(context);
    announce_to(context, peer);
}

static void peer_went(void *context, bus_peer peer, const Bus__PeerInfo *info UNUSED)
{
    world *w = context;
    w->unsure |= peer == w->store;
    changes_stop_awaiting(w, peer);
}

static const char *waiting_for(void *context)
{
    return ((world *)context)->current ? NULL : "store";
}

static json_t *inspect(void *context)
{
    const world *w = context;
    json_t *answer =
        json_pack("{sb si}", "changing", w->change != NULL, "uploadedBytes", (int)w->uploads.bytes);
    if (!w->current)
        return answer;
    const content *c = w->current->content;
    size_t bundle_bytes;
    content_bundle(c, &bundle_bytes);
    json_t *files = json_array();
    vector_each (file, &w->current->files.list)
        if (file->size)
            json_array_append_new(files, json_pack("{ss ss si}", "folder", file->folder, "path", file->path,
                                                   "bytes", (int)file->size));
    rect bounds = grid_bounds(c->grid);
    json_object_update_new(
        answer,
        json_pack("{si ss ss si so s{si si si si si si si si si si} s{si si si si si}}", "version",
                  (int)w->current->version, "hash", w->current->hash, "ruleSet", rule_set_names[c->rules.set],
                  "bundleBytes", (int)bundle_bytes, "files", files, "counts", "items", (int)c->items.count,
                  "spells", (int)c->spells.count, "prayers", (int)c->prayers.count, "npcs",
                  (int)c->npcs.count, "stores", (int)c->stores.count, "areas", (int)c->areas.count, "spawns",
                  (int)c->spawns.count, "objects", (int)c->placements.count, "arenas", (int)c->arenas.count,
                  "agents", (int)c->agents.count, "grid", "minX", bounds.min_x, "minZ", bounds.min_z, "maxX",
                  bounds.max_x, "maxZ", bounds.max_z, "bytes", (int)grid_memory_bytes(c->grid)));
    json_object_set_new(answer, "assets",
                        json_pack("{si si}", "files", (int)w->current->assets.list.count, "bytes",
                                  (int)w->current->assets.bytes));
    return answer;
}

static void measure(void *context)
{
    world *w = context;
    metric_set(metrics_gauge(service_metrics(w->service), "tickstone_content_version", NULL,
                             "The content version in force."),
               w->current ? w->current->version : 0);
}

service_hooks world_hooks(world *w)
{
    return (service_hooks){.context = w, .waiting_for = waiting_for, .inspect = inspect, .measure = measure};
}

/* Faults in the operator's folders should stop the start, even while store is away. */
static void read_folders(world *w, const setting_list *folders, bool lenient)
{
    content_report report = {0};
    sources_read(&w->disk, folders->items, folders->count, lenient, &report);
    edition_free(edition_from_sources(&w->disk, &report));
    world_log_report(w, &report, LOG_LEVEL_ERROR, LOG_LEVEL_INFO);
    if (report.faults)
        service_fail(w->service, "the content has %u fault%s; `tickstone content check` lists them%s",
                     report.faults, report.faults == 1 ? "" : "s", content_report_advice(&report));
    content_report_free(&report);
}

world *world_new(service *s, const setting_list *folders, bool lenient)
{
    static const bus_handler handlers[] = {
        {&bus__get_content__descriptor, send_content, false},
        {&pb__content_export_request__descriptor, send_export, false},
        {&bus__content_announcement__descriptor, take_echo, false},
    };
    const char *const publishes = "tickstone_content_publishes_total";
    const char *const help = "Publishes and rollbacks, by how they ended.";
    world *w = memory_new(1, sizeof *w);
    *w = (world){
        .service = s,
        .bus = service_bus(s),
        .store = service_connect(s, "store"),
        .unsure = true,
        .heartbeat = timer_new(service_loop(s), beat, w),
        .router = router_new(),
        .published = metrics_counter(service_metrics(s), publishes, "result=\"stored\"", help),
        .refused = metrics_counter(service_metrics(s), publishes, "result=\"refused\"", help),
    };
    read_folders(w, folders, lenient);
    bus_handle(w->bus, handlers, COUNT_OF(handlers), w);
    changes_handle(w);
    queries_handle(w);
    assets_handle(w);
    bus_watch(w->bus,
              &(bus_watcher){.up = peer_changed, .changed = peer_changed, .down = peer_went, .context = w});
    timer_start(w->heartbeat, ANNOUNCE_EVERY_MS, ANNOUNCE_EVERY_MS);
    return w;
}

void world_free(world *w)
{
    timer_free(w->heartbeat);
    changes_abandon(w);
    edition_free(w->current);
    sources_free(&w->disk);
    uploads_free(&w->uploads);
    router_free(w->router);
    region_free(&w->scratch);
    free(w);
}
