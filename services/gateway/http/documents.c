/* What the gateway serves whole, with an ETag: the web pages, the content, its schemas and the OpenAPI
 * description. */
#include "services/gateway/http/cache.h"

#include "base/file.h"
#include "base/share.h"
#include "service/message_json.h"
#include "services/gateway/http/openapi.h"
#include "tickstone/bus/v1/world.pb-c.h"

#include <glob.h>
#include <sys/stat.h>

enum {
    FILE_MAX_BYTES = 8 << 20
};

struct documents {
    char pages_folder[PATH_MAX]; /* empty if there is none */
    body *schemas, *openapi;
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

/* Takes the reference to `value`. */
static body *json_body(json_t *value)
{
    body *b = body_new(MEDIA_JSON);
    json_append_value(&b->plain, value);
    json_decref(value);
    body_seal(b);
    return b;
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

documents *documents_new(http_api *api)
{
    documents *all = memory_new(1, sizeof(*all));
    problem why;
    if (!share_find("clients/web", all->pages_folder, &why)) {
        log_warning(api->runtime->log, "no web pages will be served: %s", why.text);
        all->pages_folder[0] = '\0';
    }
    all->schemas = json_body(read_schemas(api->runtime->log));
    all->openapi = json_body(openapi_describe(api->routes));
    return all;
}

void documents_free(documents *all)
{
    body_release(all->schemas);
    body_release(all->openapi);
    free(all);
}

void documents_handle_schemas(exchange *e)
{
    body_serve(e->api->documents->schemas, e, "no-cache");
}

void documents_handle_openapi(exchange *e)
{
    body_serve(e->api->documents->openapi, e, "no-cache");
}

static bool render_content(const void *answer, body *out, UNUSED client_error *error)
{
    const Bus__ContentBundle *bundle = answer;
    buffer_append(&out->plain, bundle->json.data, bundle->json.len);
    out->content_version = bundle->version;
    return true;
}

void documents_handle_content(exchange *e)
{
    Bus__GetContent request = BUS__GET_CONTENT__INIT;
    request.without_terrain = true;
    resource wanted = {.caching = CACHING_PER_CONTENT,
                       .is_essential = true,
                       .answerer = ANSWERED_BY_WORLD,
                       .question = &request.base,
                       .answer_type = &bus__content_bundle__descriptor,
                       .render = render_content};
    cache_serve(e->api->cache, e, &wanted);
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

/* Clients are not told where the files lie. */
static bool read_page(const char *stem, body *out, client_error *error)
{
    static const char *const ENDINGS[] = {"", ".html", "/index.html"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        char file[PATH_MAX];
        struct stat status;
        if (snprintf(file, sizeof(file), "%s%s", stem, ENDINGS[i]) >= PATH_MAX || !media_type_of(file) ||
            stat(file, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        out->media_type = media_type_of(file);
        return file_read(file, FILE_MAX_BYTES, &out->plain, NULL) ||
               error_set(error, "internal", "the page cannot be read, or is over %d MiB",
                         FILE_MAX_BYTES >> 20);
    }
    return error_set(error, "not_found", "there is no such page");
}

/* Each spelling of a path would be cached apart, so runs of slashes become one. */
static const char *join_path(region *memory, const char *folder, const char *path)
{
    char *joined = region_printf(memory, "%s%s", folder, path), *end = joined + 1;
    for (const char *c = end; *c; c++)
        if (*c != '/' || end[-1] != '/')
            *end++ = *c;
    *end = '\0';
    return joined;
}

void documents_handle_page(exchange *e)
{
    const char *folder = e->api->documents->pages_folder, *path = e->request->path;
    if (is_three_module(path)) {
        folder = e->runtime->options->three_dir;
        path += strlen("/three");
    }
    if (!folder[0] || !is_plain_path(path)) {
        exchange_fail(e, "not_found", "there is no such page");
        return;
    }
    resource wanted = {.caching = CACHING_LATEST, .is_essential = true, .read = read_page};
    wanted.path = join_path(&e->memory, folder, path);
    cache_serve(e->api->cache, e, &wanted);
}
