/* Content versions. They share no queue with public requests, which could keep a world from starting. */
#include "services/store/state.h"

#define VERSION_JSON                                                                    \
    "json_build_object('version', version, 'hash', hash, 'note', note, 'publishedAt', " \
    "rfc3339(published_at))"

/* A failover may have lost pieces of its assets since they were saved. */
static const char STORE_CONTENT[] =
    "WITH stored AS (INSERT INTO content_versions (version, hash, note, packed, assets)"
    "  SELECT greatest($1::bigint, $5::bigint, current_timeline() * $6::bigint + 1), $2, $3, $4, $7::text[]"
    "  WHERE $1 = 1 + (SELECT coalesce(max(version), 0) FROM content_versions)"
    "  AND NOT EXISTS (SELECT FROM missing_assets($7))"
    "  ON CONFLICT DO NOTHING RETURNING version, hash, note, published_at),"
    " audited AS (INSERT INTO audit_events (action, details) SELECT 'CONTENT_PUBLISHED', " VERSION_JSON
    "  FROM stored)"
    " SELECT json_build_object('version', " VERSION_JSON ") FROM stored";

/* Those of a publish that failed, and of versions that an operator has deleted. */
static const char FORGET_UNUSED_ASSETS[] =
    "DELETE FROM asset_pieces WHERE hash IN (SELECT hash FROM asset_pieces EXCEPT SELECT unnest($1::text[])"
    " EXCEPT SELECT unnest(assets) FROM content_versions)";

static const char LOAD_CONTENT[] =
    "SELECT " VERSION_JSON ", packed FROM content_versions"
    " WHERE $1::bigint IN (0, version) AND ($2::bigint = 0 OR version < $2) ORDER BY version DESC LIMIT 1";

static const char READ_NEWEST[] =
    "SELECT coalesce((SELECT " VERSION_JSON " FROM content_versions ORDER BY version DESC LIMIT 1), '{}')";

static const char READ_VERSIONS[] = "SELECT json_build_object('versions', ARRAY(SELECT " VERSION_JSON
                                    " FROM content_versions ORDER BY version DESC LIMIT 1000))";

static void on_store_content(void *context, const bus_message *message)
{
    store *st = context;
    const Bus__StoredContent *request = message->body;
    if (!request->version) {
        bus_fail(st->responder.bus, message->origin, "bad_request", "the content has no version");
        return;
    }
    pipeline *s = pipeline_new();
    pipeline_add(s, "SELECT " LOCK_CONTENT);
    pipeline_add(s, FORGET_UNUSED_ASSETS);
    pipeline_texts(s, request->assets, request->n_assets);
    pipeline_add(s, STORE_CONTENT);
    pipeline_integer(s, request->version->version);
    pipeline_text(s, request->version->hash);
    pipeline_text(s, request->version->note);
    pipeline_bytes(s, request->packed.data, request->packed.len);
    pipeline_integer(s, request->lowest_version);
    pipeline_integer(s, NUMBERS_PER_TIMELINE);
    pipeline_texts(s, request->assets, request->n_assets);
    pending_request *r = request_new(&st->responder, st, message);
    r->answer_type = &bus__stored_content__descriptor;
    r->error_code = "conflict";
    r->error_message = "that is not the next content version, or the database lacks one of its assets";
    request_run(r, st->reports, s, request_answer_json);
}

static void on_content_loaded(pending_request *r, const pipeline *s)
{
    const PGresult *rows = pipeline_last_result(s);
    if (PQntuples(rows) == 0) {
        bus_fail(r->responder->bus, r->origin, "not_found", "no such content version is stored");
        return;
    }
    problem why;
    Bus__StoredContent answer = BUS__STORED_CONTENT__INIT;
    answer.version = cell_message(rows, 0, 0, &pb__content_version__descriptor, &r->memory, &why);
    answer.packed.data = (uint8_t *)PQgetvalue(rows, 0, 1);
    answer.packed.len = (size_t)PQgetlength(rows, 0, 1);
    if (answer.version)
        bus_reply(r->responder->bus, r->origin, &answer.base);
    else
        request_fail_damaged(r, &why);
}

static void on_load_content(void *context, const bus_message *message)
{
    store *st = context;
    const Bus__LoadContent *request = message->body;
    pipeline *s = pipeline_new();
    /* PostgreSQL goes on with the write of a store that has died. Whoever asks what became of that version
     * must wait for its end. */
    pipeline_add(s, "SELECT " LOCK_CONTENT);
    pipeline_add(s, LOAD_CONTENT);
    pipeline_integer(s, request->version);
    pipeline_integer(s, request->before);
    request_run(request_new(&st->responder, st, message), st->reports, s, on_content_loaded);
}

static void on_newest_content(void *context, const bus_message *message)
{
    store *st = context;
    pipeline *s = pipeline_new();
    pipeline_add(s, READ_NEWEST);
    request_ask(&st->responder, message, st->reports, s, &pb__content_version__descriptor);
}

static void on_content_versions(void *context, const bus_message *message)
{
    store *st = context;
    pipeline *s = pipeline_new();
    pipeline_add(s, READ_VERSIONS);
    request_ask(&st->responder, message, st->reports, s, &pb__content_versions_response__descriptor);
}

void content_versions_serve(store *st)
{
    static const bus_handler HANDLERS[] = {
        {&bus__stored_content__descriptor, on_store_content, false},
        {&bus__load_content__descriptor, on_load_content, false},
        {&bus__get_newest_content__descriptor, on_newest_content, false},
        {&pb__content_versions_request__descriptor, on_content_versions, false},
    };
    bus_handle(st->responder.bus, HANDLERS, COUNT_OF(HANDLERS), st);
}
