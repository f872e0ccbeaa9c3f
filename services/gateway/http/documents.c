/* What the gateway serves whole, with an ETag: the web pages, the content, its schemas and the OpenAPI
 * description. */
#include "services/gateway/http/private.h"

#include "base/file.h"
#include "base/share.h"
#include "service/message_json.h"
#include "services/gateway/http/openapi.h"
#include "tickstone/bus/v1/world.pb-c.h"

#include <glob.h>
#include <sodium.h>
#include <sys/stat.h>

enum {
    FILE_MAX_BYTES = 8 << 20,
    TAG_HASH_BYTES = 16,
    CONTENT_HASH_TEXT_BYTES = 65,
};

typedef struct {
    buffer body;
    char tag[TAG_HASH_BYTES * 2 + 3];
} document;

struct documents {
    char pages_folder[PATH_MAX]; /* empty if there is none */
    document content, schemas, openapi;
    uint32_t content_version;
    char content_hash[CONTENT_HASH_TEXT_BYTES];
    bool content_is_stale;
};

static const char *const MEDIA_TYPES[][2] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".txt", "text/plain; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".webp", "image/webp"},
    {".ico", "image/x-icon"},
    {".woff2", "font/woff2"},
};

static void make_tag(document *d)
{
    uint8_t hash[TAG_HASH_BYTES];
    char hex[sizeof(hash) * 2 + 1];
    crypto_generichash(hash, sizeof(hash), d->body.data, d->body.size, NULL, 0);
    snprintf(d->tag, sizeof(d->tag), "\"%s\"", sodium_bin2hex(hex, sizeof(hex), hash, sizeof(hash)));
}

static void serve(exchange *e, const document *d, const char *media_type)
{
    const char *known = http_header(e->request, "if-none-match");
    http_add_header(e->request, "ETag", d->tag);
    http_add_header(e->request, "Cache-Control", "no-cache");
    if (known && strstr(known, d->tag))
        exchange_answer(e, 304, NULL, NULL, 0);
    else
        exchange_answer(e, 200, media_type, d->body.data, d->body.size);
}

static void keep_json(document *d, json_t *value)
{
    json_append_value(&d->body, value);
    json_decref(value);
    make_tag(d);
}

static json_t *read_schemas(logger *log)
{
    json_t *schemas = json_object();
    char folder[PATH_MAX], pattern[PATH_MAX + 8];
    glob_t found;
    if (!share_find("schemas", folder, NULL))
        return schemas;
    snprintf(pattern, sizeof(pattern), "%s/*.json", folder);
    if (glob(pattern, 0, NULL, &found) != 0)
        return schemas;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        json_error_t error;
        json_t *schema = json_load_file(found.gl_pathv[i], 0, &error);
        if (schema)
            json_object_set_new(schemas, strrchr(found.gl_pathv[i], '/') + 1, schema);
        else
            log_warning(log, "%s: %s", found.gl_pathv[i], error.text);
    }
    globfree(&found);
    return schemas;
}

/* A restored database can give an old version's number to other content, hence the hash. */
static void announced(void *context, const bus_message *message)
{
    documents *all = context;
    const Bus__ContentAnnouncement *newest = message->body;
    all->content_is_stale =
        newest->version != all->content_version || strcmp(newest->hash, all->content_hash) != 0;
}

static const bus_handler HANDLERS[] = {{.type = &bus__content_announcement__descriptor, .handle = announced}};

documents *documents_new(http_api *api)
{
    documents *all = memory_new(1, sizeof(*all));
    problem why;
    if (!share_find("clients/web", all->pages_folder, &why)) {
        log_warning(api->runtime->log, "no web pages will be served: %s", why.text);
        all->pages_folder[0] = '\0';
    }
    keep_json(&all->schemas, read_schemas(api->runtime->log));
    keep_json(&all->openapi, openapi_describe(api->routes));
    bus_handle(api->runtime->bus, HANDLERS, COUNT_OF(HANDLERS), all);
    return all;
}

void documents_free(documents *all)
{
    buffer_free(&all->content.body);
    buffer_free(&all->schemas.body);
    buffer_free(&all->openapi.body);
    free(all);
}

void documents_handle_schemas(exchange *e)
{
    serve(e, &e->api->documents->schemas, MEDIA_JSON);
}

void documents_handle_openapi(exchange *e)
{
    serve(e, &e->api->documents->openapi, MEDIA_JSON);
}

static void content_came(exchange *e, const bus_message *answer)
{
    documents *all = e->api->documents;
    const Bus__ContentBundle *bundle = answer->body;
    buffer_clear(&all->content.body);
    buffer_append(&all->content.body, bundle->json.data, bundle->json.len);
    make_tag(&all->content);
    all->content_version = bundle->version;
    text_copy(all->content_hash, sizeof(all->content_hash), bundle->hash);
    all->content_is_stale = false;
    documents_handle_content(e);
}

void documents_handle_content(exchange *e)
{
    documents *all = e->api->documents;
    bool stale = all->content_is_stale && bus_is_up(e->runtime->bus, e->upstream->world_service);
    if (all->content.tag[0] && !stale) {
        http_add_header(e->request, "X-Content-Version",
                        region_printf(&e->memory, "%u", all->content_version));
        serve(e, &all->content, MEDIA_JSON);
        return;
    }
    Bus__GetContent request = BUS__GET_CONTENT__INIT;
    request.without_terrain = true;
    exchange_ask(e, e->upstream->world_service, &request.base, &bus__content_bundle__descriptor,
                 content_came);
}

/* No segment may begin with a dot, which rules out both ".." and hidden files. */
static bool is_plain_path(const char *path)
{
    static const char ALLOWED[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
    return path[0] == '/' && path[strspn(path, ALLOWED)] == '\0' && !strstr(path, "/.");
}

static const char *media_type_of(const char *file)
{
    const char *extension = strrchr(file, '.');
    for (size_t i = 0; extension && i < COUNT_OF(MEDIA_TYPES); i++)
        if (strcmp(extension, MEDIA_TYPES[i][0]) == 0)
            return MEDIA_TYPES[i][1];
    return NULL;
}

/* Of the library's files, pages need only the ES modules. */
static bool is_three_module(const char *path)
{
    static const char ADD_ONS[] = "/three/examples/jsm/";
    const char *extension = strrchr(path, '.');
    return strcmp(path, "/three/build/three.module.js") == 0 ||
           (strncmp(path, ADD_ONS, strlen(ADD_ONS)) == 0 && extension && strcmp(extension, ".js") == 0);
}

static const char *find_page(exchange *e)
{
    static const char *const ENDINGS[] = {"", ".html", "/index.html"};
    const char *folder = e->api->documents->pages_folder, *path = e->request->path;
    if (is_three_module(path)) {
        folder = e->runtime->options->three_dir;
        path += strlen("/three");
    }
    if (!folder[0] || !is_plain_path(path))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        const char *file = region_printf(&e->memory, "%s%s%s", folder, path, ENDINGS[i]);
        struct stat status;
        if (media_type_of(file) && stat(file, &status) == 0 && S_ISREG(status.st_mode))
            return file;
    }
    return NULL;
}

void documents_handle_page(exchange *e)
{
    const char *file = find_page(e);
    document page = {0};
    problem why;
    if (!file) {
        exchange_fail(e, "not_found", "there is no page %s", e->request->path);
    } else if (!file_read(file, FILE_MAX_BYTES, &page.body, &why)) {
        log_error(e->runtime->log, "%s", why.text);
        exchange_fail(e, "internal", "the page cannot be read");
    } else {
        make_tag(&page);
        serve(e, &page, media_type_of(file));
    }
    buffer_free(&page.body);
}
