/* One change of content at a time, in steps: fetch a stored version and its assets if it needs one, build on
 * the thread pool, store the result's assets and then itself, and only then serve it. So a refused or failed
 * change alters nothing. */
#include "services/world/world.h"

#include "base/text.h"
#include "services/world/transfer.h"
#include "tickstone/bus/v1/store.pb-c.h"

enum {
    VERIFY_TIMEOUT_MS = 300000, /* it may wait behind audits, and asking again would fill their queue */
    REPLICA_WAIT_MS = 10000,
    NOTE_MAX_CHARACTERS = 200,
};

typedef enum {
    CHANGE_CATCH_UP,
    CHANGE_PUBLISH,
    CHANGE_ROLL_BACK
} change_kind;

typedef struct change {
    world *world;
    change_kind kind;
    bus_origin origin;
    region memory;
    const char *note;
    const Pb__PublishRequest *request;
    const Pb__ContentVersion *stored; /* what was fetched, with `record` */
    const Bus__ContentRecord *record;
    bool restores; /* the database has lost the current version, and `record` is made from that */
    asset_index known;
    transfer transfer;
    uint32_t lost_assets; /* of `record`, which the database does not have whole */
    uint32_t next_version;

    uv_work_t work;
    bool building, abandoned;
    edition *built;
    content_report report;
    content_report undone; /* the edits that changed folders replace at a start */
    buffer differences;

    Pb__PublishResponse answer;
    VECTOR(bus_peer) awaited; /* tick processes that do not use it yet */
    timer *answer_timer;
} change;

static change *begin(world *w, change_kind kind, bus_origin origin)
{
    change *c = memory_new(1, sizeof *c);
    *c = (change){
        .world = w, .kind = kind, .origin = origin, .note = "", .answer = PB__PUBLISH_RESPONSE__INIT};
    w->change = c;
    asset_index_add_set(&c->known, &w->disk.assets);
    if (w->current)
        asset_index_add_set(&c->known, &w->current->assets);
    return c;
}

static void end(change *c)
{
    c->world->change = NULL;
    if (c->answer_timer)
        timer_free(c->answer_timer);
    edition_free(c->built);
    asset_index_free(&c->known);
    asset_index_free(&c->transfer.assets);
    content_report_free(&c->report);
    content_report_free(&c->undone);
    buffer_free(&c->differences);
    vector_free(&c->awaited);
    region_free(&c->memory);
    free(c);
}

static void fail(change *c, const char *code, const char *cause)
{
    world *w = c->world;
    if (c->kind == CHANGE_CATCH_UP)
        log_warning(service_log(w->service), "cannot learn the newest content version yet: %s", cause);
    else
        bus_fail(w->bus, c->origin, code, "%s", cause);
    end(c);
}

static void describe_findings(change *c)
{
    Pb__PublishResponse *out = &c->answer;
    out->faults =
        (Pb__ContentFault **)region_new(&c->memory, c->report.findings.count + 1, sizeof(Pb__ContentFault *));
    out->notes = (const char **)region_new(&c->memory, c->report.findings.count + 1, sizeof(char *));
    vector_each (finding, &c->report.findings) {
        if (finding->fault) {
            Pb__ContentFault *fault = message_new(&pb__content_fault__descriptor, &c->memory);
            fault->file = finding->file;
            fault->entry = finding->entry;
            fault->field = finding->field;
            fault->message = finding->message;
            out->faults[out->n_faults++] = fault;
        } else {
            buffer line = {0};
            content_finding_write(finding, &line);
            out->notes[out->n_notes++] = region_copy_text(&c->memory, buffer_text(&line));
            buffer_free(&line);
        }
    }
}

static void answer(void *context)
{
    change *c = context;
    Pb__PublishResponse *out = &c->answer;
    describe_findings(c);
    out->changes = (const char **)region_new(&c->memory, c->differences.size + 1, sizeof(char *));
    char *rest = region_copy_text(&c->memory, buffer_text(&c->differences));
    for (char *line; (line = strsep(&rest, "\n")) && *line;)
        out->changes[out->n_changes++] = line;
    out->version = c->world->current->version;
    bus_reply(c->world->bus, c->origin, &out->base);
    end(c);
}

/* The answer waits for the running worlds, so that whoever published can use the new content at once. */
static void await_replicas(change *c)
{
    bus *b = c->world->bus;
    for (bus_peer peer = bus_next_peer(b, BUS_NO_PEER); peer; peer = bus_next_peer(b, peer))
        if (strcmp(bus_peer_info(b, peer)->role, "tick") == 0)
            *vector_push(&c->awaited) = peer;
    c->answer_timer = timer_new(service_loop(c->world->service), answer, c);
    timer_start(c->answer_timer, c->awaited.count ? REPLICA_WAIT_MS : 0, 0);
}

void changes_stop_awaiting(world *w, bus_peer peer)
{
    change *c = w->change;
    for (uint32_t i = 0; c && i < c->awaited.count; i++)
        if (c->awaited.items[i] == peer) {
            vector_remove_swap(&c->awaited, i);
            if (!c->awaited.count)
                timer_start(c->answer_timer, 0, 0);
        }
}

static void serve(change *c, uint32_t version)
{
    world *w = c->world;
    c->built->version = version;
    world_adopt(w, c->built);
    c->built = NULL;
    if (c->kind == CHANGE_CATCH_UP) {
        w->unsure = false;
        end(c);
    } else {
        metric_add(w->published, 1);
        await_replicas(c);
    }
}

static void on_stored(void *context, const bus_message *message)
{
    change *c = context;
    const Bus__StoredContent *stored = message->body;
    if (stored && stored->version) {
        serve(c, stored->version->version);
        return;
    }
    /* The commit may have gone through although its answer was lost, or another world service was first. */
    c->world->unsure = true;
    fail(c, BUS_UNAVAILABLE,
         region_printf(&c->memory,
                       "store did not confirm the new version (%s); see `tickstone content versions`",
                       message->error_code ? message->error_message : "no version"));
}

static void on_assets_saved(void *context, const bus_message *failure)
{
    change *c = context;
    world *w = c->world;
    if (failure) {
        fail(c, BUS_UNAVAILABLE,
             region_printf(&c->memory, "store did not take the assets (%s); nothing was changed",
                           failure->error_message));
        return;
    }
    buffer packed = {0};
    edition_pack(c->built, &w->disk, &packed);
    Pb__ContentVersion label = PB__CONTENT_VERSION__INIT;
    label.version = c->next_version;
    label.hash = c->built->hash;
    label.note = c->note;
    Bus__StoredContent request = BUS__STORED_CONTENT__INIT;
    request.version = &label;
    request.lowest_version = w->current ? w->current->version + 1 : 0;
    request.packed = (ProtobufCBinaryData){packed.size, packed.data};
    request.assets = (const char **)region_new(&c->memory, c->built->assets.list.count + 1, sizeof(char *));
    vector_each (each, &c->built->assets.list)
        request.assets[request.n_assets++] = each->data->hash;
    bus_request_for(
        w->bus, c->origin.operator_name, w->store, &request.base,
        &(bus_call){&bus__stored_content__descriptor, on_stored, c, STORE_TIMEOUT_MS, c->origin.trace});
    buffer_free(&packed);
}

static transfer *begin_transfer(change *c, void (*done)(void *context, const bus_message *failure))
{
    asset_index_free(&c->transfer.assets);
    c->transfer = (transfer){
        .bus = c->world->bus, .store = c->world->store, .trace = c->origin.trace, .done = done, .context = c};
    return &c->transfer;
}

static void store_version(change *c, uint32_t version)
{
    c->next_version = version;
    transfer *t = begin_transfer(c, on_assets_saved);
    asset_index_add_set(&t->assets, &c->built->assets);
    if (t->assets.count)
        transfer_save(t);
    else
        on_assets_saved(c, NULL);
}

/* A damaged asset must not keep the game from starting, so the version is served without it. */
static void take_loaded_assets(change *c)
{
    vector_each (each, &c->transfer.assets) {
        if (asset_data_fits_hash(*each)) {
            asset_index_add(&c->known, *each);
            continue;
        }
        c->lost_assets++;
        const char *message = region_printf(&c->memory,
                                            "the asset %s is damaged in the database; delete its rows from "
                                            "asset_pieces, and publish it again",
                                            (*each)->hash);
        content_report_add(&c->report, (content_finding){.message = message});
    }
}

/* On the thread pool. The current edition cannot change meanwhile, since this is the only change. */
static void build(uv_work_t *work)
{
    change *c = work->data;
    const world *w = c->world;
    take_loaded_assets(c);
    if (c->kind == CHANGE_PUBLISH)
        c->built = edition_from_request(&w->disk, w->current, c->request, &c->known, &c->report);
    else if (w->current && c->record)
        c->built = edition_from_record(&w->disk, c->record, &c->known, &c->report);
    else
        c->built = edition_at_start(&w->disk, c->record, &c->known, &c->note, &c->report);
    if (c->built && c->kind == CHANGE_PUBLISH && !c->request->over_current)
        edition_note_undone(&w->disk, w->current, c->built, &c->report);
    if (c->built && !w->current && c->record && sources_have_changed(&w->disk, c->record))
        edition_note_undone_at_start(&w->disk, c->record, c->built, &c->undone);
    if (c->built && w->current) {
        content_write_changes(w->current->content, c->built->content, &c->differences);
        assets_write_changes(&w->current->assets, &c->built->assets, &c->differences);
    }
}

static void finish_catching_up(change *c)
{
    world *w = c->world;
    uint32_t newest = c->stored ? c->stored->version : 0;
    world_log_report(w, &c->undone, LOG_LEVEL_WARNING, LOG_LEVEL_WARNING);
    if (c->report.faults || c->lost_assets)
        world_log_report(w, &c->report, LOG_LEVEL_WARNING, LOG_LEVEL_INFO);
    if (c->lost_assets) {
        c->note = region_printf(&c->memory, "Version %u without the assets that are damaged in the database",
                                newest);
        log_warning(service_log(w->service), "%u assets of content version %u are damaged in the database",
                    c->lost_assets, newest);
    }
    if (!c->built) {
        fail(c, BUS_UNAVAILABLE, "this release cannot load it");
    } else if (c->stored && !c->restores && !c->lost_assets &&
               (w->current || strcmp(c->stored->hash, c->built->hash) == 0)) {
        serve(c, newest);
    } else {
        log_info(service_log(w->service), "storing content version %u: %s", newest + 1, c->note);
        store_version(c, newest + 1);
    }
}

static void on_built(uv_work_t *work, int status UNUSED)
{
    change *c = work->data;
    world *w = c->world;
    c->building = false;
    if (c->abandoned)
        return;
    if (c->kind == CHANGE_CATCH_UP) {
        finish_catching_up(c);
        return;
    }
    bool check_only = c->request && c->request->check_only;
    if (c->built) {
        c->answer.hash = region_copy_text(&c->memory, c->built->hash);
        c->answer.unchanged = strcmp(c->built->hash, w->current->hash) == 0;
    } else if (!check_only && !c->answer.n_missing_assets) {
        metric_add(w->refused, 1);
    }
    if (!c->built || check_only || c->answer.unchanged)
        answer(c);
    else
        store_version(c, w->current->version + 1);
}

static void start_building(change *c)
{
    c->work.data = c;
    c->building = true;
    uv_queue_work(service_loop(c->world->service), &c->work, build, on_built);
}

static void on_assets_loaded(void *context, const bus_message *failure)
{
    if (failure)
        fail(context, failure->error_code, failure->error_message);
    else
        start_building(context);
}

/* Fetches those of the record's assets that are not in memory, and then builds. */
static void load_assets(change *c)
{
    const world *w = c->world;
    transfer *t = begin_transfer(c, on_assets_loaded);
    bool is_used = w->current || !sources_have_changed(&w->disk, c->record);
    for (size_t i = 0; is_used && i < c->record->n_assets; i++) {
        const Bus__AssetRecord *wanted = c->record->assets[i];
        if (asset_index_find(&c->known, wanted->hash))
            continue;
        asset_data *data = asset_data_new(wanted->hash, LESSER(wanted->size, (uint32_t)ASSET_MAX_BYTES));
        asset_index_add(&t->assets, data);
        asset_data_release(data);
    }
    if (t->assets.count)
        transfer_load(t);
    else
        start_building(c);
}

static bool is_current(const world *w, const Pb__ContentVersion *stored)
{
    return stored->version == w->current->version && strcmp(stored->hash, w->current->hash) == 0;
}

/* Its publisher was told that it is in force, and the worlds may hold its items, so it is stored again. */
static void restore_current(change *c)
{
    world *w = c->world;
    log_warning(service_log(w->service),
                "the database has lost content version %u, as after a failover or a restore",
                w->current->version);
    buffer packed = {0};
    edition_pack(w->current, &w->disk, &packed);
    problem why;
    c->record = message_unpack(&bus__content_record__descriptor, packed.data, packed.size, &c->memory, &why);
    buffer_free(&packed);
    c->restores = true;
    c->note = region_printf(&c->memory, "Version %u again, which the database had lost", w->current->version);
    if (c->record)
        start_building(c);
    else
        fail(c, "internal", why.text);
}

static void on_fetched(void *context, const bus_message *message)
{
    change *c = context;
    world *w = c->world;
    const Bus__StoredContent *stored = message->body;
    problem why = {"it has no version"};
    if (message->error_code) {
        if (c->kind != CHANGE_CATCH_UP || strcmp(message->error_code, "not_found") != 0)
            fail(c, message->error_code, message->error_message);
        else if (w->current)
            restore_current(c);
        else
            start_building(c);
        return;
    }
    if (stored->version) {
        c->stored = message_copy(&stored->version->base, &c->memory);
        c->record = message_unpack(&bus__content_record__descriptor, stored->packed.data, stored->packed.len,
                                   &c->memory, &why);
    }
    if (!c->record) {
        fail(c, "internal", region_printf(&c->memory, "the stored content is damaged: %s", why.text));
    } else if (c->kind == CHANGE_ROLL_BACK) {
        c->note = region_printf(&c->memory, "Rolled back to version %u", c->stored->version);
        load_assets(c);
    } else if (w->current && is_current(w, c->stored)) {
        w->unsure = false;
        end(c);
    } else if (w->current && c->stored->version < w->current->version) {
        restore_current(c);
    } else {
        load_assets(c);
    }
}

static void fetch(change *c, uint32_t version, uint32_t before)
{
    Bus__LoadContent request = BUS__LOAD_CONTENT__INIT;
    request.version = version;
    request.before = before;
    bus_request(
        c->world->bus, c->world->store, &request.base,
        &(bus_call){&bus__stored_content__descriptor, on_fetched, c, STORE_TIMEOUT_MS, c->origin.trace});
}

void changes_catch_up(world *w)
{
    if (w->unsure && !w->change && bus_is_ready(w->bus, w->store))
        fetch(begin(w, CHANGE_CATCH_UP, (bus_origin){0}), 0, 0);
}

static void on_verified(void *context, const bus_message *message)
{
    world *w = context;
    bool is_overtaken = w->change || w->verifying != w->current->version;
    w->verifying = 0;
    if (!message->body || is_overtaken || is_current(w, message->body))
        return;
    w->unsure = true;
    changes_catch_up(w);
}

void changes_verify(world *w)
{
    if (w->unsure || w->change || w->verifying || !bus_is_ready(w->bus, w->store))
        return;
    w->verifying = w->current->version;
    Bus__GetNewestContent request = BUS__GET_NEWEST_CONTENT__INIT;
    bus_request(w->bus, w->store, &request.base,
                &(bus_call){&pb__content_version__descriptor, on_verified, w, VERIFY_TIMEOUT_MS, 0});
}

static bool can_change(world *w, const bus_message *message, uint32_t base_version)
{
    if (!world_can_answer(w, message))
        return false;
    if (w->change) {
        bus_fail(w->bus, message->origin, "conflict", "another change of content is under way; try again");
        return false;
    }
    if (base_version && base_version != w->current->version) {
        bus_fail(w->bus, message->origin, "conflict",
                 "this change is based on version %u of the content, but version %u is current", base_version,
                 w->current->version);
        return false;
    }
    return true;
}

/* Adds the uploads that the request names to `known`, and lists those that have not come. */
static void gather_uploads(change *c)
{
    Pb__PublishResponse *out = &c->answer;
    out->missing_assets = (const char **)region_new(&c->memory, c->request->n_files + 1, sizeof(char *));
    for (size_t i = 0; i < c->request->n_files; i++) {
        const Pb__ContentFile *file = c->request->files[i];
        if (!*file->hash || !asset_path_of(file->path) || asset_index_find(&c->known, file->hash))
            continue;
        asset_data *data = uploads_use(&c->world->uploads, file->hash, clock_monotonic_ms());
        if (data)
            asset_index_add(&c->known, data);
        else
            out->missing_assets[out->n_missing_assets++] = file->hash;
    }
}

static void on_publish(void *context, const bus_message *message)
{
    world *w = context;
    const Pb__PublishRequest *request = message->body;
    if (!can_change(w, message, request->base_version))
        return;
    if (text_count_characters(request->note) > NOTE_MAX_CHARACTERS) {
        bus_fail(w->bus, message->origin, "bad_request", "the note is longer than %d characters",
                 NOTE_MAX_CHARACTERS);
        return;
    }
    change *c = begin(w, CHANGE_PUBLISH, message->origin);
    c->request = message_copy(&request->base, &c->memory);
    c->note = c->request->note;
    gather_uploads(c);
    start_building(c);
}

static void on_roll_back(void *context, const bus_message *message)
{
    world *w = context;
    const Pb__RollbackRequest *request = message->body;
    if (!can_change(w, message, request->base_version))
        return;
    if (!request->version && w->current->version == 1) {
        bus_fail(w->bus, message->origin, "not_found", "there is no version before the first");
        return;
    }
    /* The numbers have gaps after a failover. */
    fetch(begin(w, CHANGE_ROLL_BACK, message->origin), request->version,
          request->version ? 0 : w->current->version);
}

void changes_handle(world *w)
{
    static const bus_handler handlers[] = {
        {&pb__publish_request__descriptor, on_publish, false},
        {&pb__rollback_request__descriptor, on_roll_back, false},
    };
    bus_handle(w->bus, handlers, COUNT_OF(handlers), w);
}

void changes_abandon(world *w)
{
    change *c = w->change;
    if (!c)
        return;
    c->abandoned = true;
    if (c->answer_timer)
        timer_stop(c->answer_timer);
    while (c->building)
        uv_run(service_loop(w->service), UV_RUN_ONCE);
    end(c);
}
