/* tickstone bounds: model-bounds.json for a folder of GLB and VRM files. */
#include "base/text.h"
#include "clients/cli/cli.h"
#include "content/format/field.h"
#include "content/glb.h"
#include "grid/tile.h"

#include <errno.h>
#include <fts.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>

/* A VRM file is a GLB file. */
static const char EXTENSIONS[][5] = {".glb", ".vrm"};
static const size_t EXTENSION_LENGTH = sizeof EXTENSIONS[0] - 1;

typedef struct {
    region *memory;
    json_t *models;
    time_t newest;
    bool failed;
} survey;

static json_t *point(double x, double y, double z)
{
    return json_pack("{sfsfsf}", "x", x, "y", y, "z", z);
}

/* A model is named after its folder, so ids can repeat; one at the top is named after its file. */
static json_t *describe(region *memory, const char *relative_path, const glb_bounds *b)
{
    const char *slash = strrchr(relative_path, '/');
    size_t id_length = slash ? (size_t)(slash - relative_path) : strlen(relative_path) - EXTENSION_LENGTH;
    double width = b->max[0] - b->min[0];
    double depth = b->max[2] - b->min[2];
    return json_pack("{ss% ss s{soso} so s{sisi}}", "id", relative_path, id_length, "assetPath",
                     region_printf(memory, "asset://models/%s", relative_path), "bounds", "min",
                     point(b->min[0], b->min[1], b->min[2]), "max", point(b->max[0], b->max[1], b->max[2]),
                     "dimensions", point(width, b->max[1] - b->min[1], depth), "footprint", "width",
                     footprint_tiles(width, 1), "depth", footprint_tiles(depth, 1));
}

static const char *relative_path_of(region *memory, const FTSENT *entry)
{
    const char *path = entry->fts_name;
    for (const FTSENT *above = entry->fts_parent; above->fts_level > FTS_ROOTLEVEL; above = above->fts_parent)
        path = region_printf(memory, "%s/%s", above->fts_name, path);
    return path;
}

static void add_model(survey *s, const FTSENT *entry)
{
    const char *relative_path = relative_path_of(s->memory, entry);
    glb_bounds bounds;
    problem why = {"its name is not UTF-8"};
    glb_outcome outcome = text_is_utf8(relative_path, strlen(relative_path))
                              ? glb_measure_file(entry->fts_path, &bounds, &why)
                              : GLB_REFUSED;
    if (outcome == GLB_MEASURED) {
        json_array_append_new(s->models, describe(s->memory, relative_path, &bounds));
        s->newest = GREATER(s->newest, entry->fts_statp->st_mtime);
    } else {
        cli_fail("%s %s: %s", outcome == GLB_SKIPPED ? "skipped" : "refused", entry->fts_path, why.text);
        s->failed |= outcome == GLB_REFUSED;
    }
}

static bool is_model(const FTSENT *entry)
{
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS) && entry->fts_namelen > EXTENSION_LENGTH; i++)
        if (strcasecmp(entry->fts_name + entry->fts_namelen - EXTENSION_LENGTH, EXTENSIONS[i]) == 0)
            return true;
    return false;
}

static bool is_other_model(const FTSENT *entry)
{
    const char *dot = strrchr(entry->fts_name, '.');
    return dot && words_have("gltf fbx obj dae blend usdz stl", dot + 1);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void walk(survey *s, FTS *tree)
{
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
            cli_fail("cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
            s->failed = true;
        } else if (!S_ISDIR(entry->fts_statp->st_mode) && is_model(entry)) {
            add_model(s, entry);
        } else if (!S_ISDIR(entry->fts_statp->st_mode) && is_other_model(entry)) {
            cli_fail("skipped %s: only .glb and .vrm files can be measured; export it as one",
                     entry->fts_path);
        }
    }
}

static int run(const cli_call *call)
{
    char *folders[] = {region_copy_text(call->memory, call->arguments[0]), NULL};
    struct stat status;
    if (stat(folders[0], &status) != 0)
        return cli_fail("cannot read %s: %s", folders[0], strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return cli_wrong_usage("%s is not a folder; give the folder that holds the models", folders[0]);
    FTS *tree = fts_open(folders, FTS_LOGICAL, by_name);
    if (!tree)
        return cli_fail("cannot read %s: %s", folders[0], strerror(errno));
    survey s = {.memory = call->memory, .models = json_array()};
    walk(&s, tree);
    fts_close(tree);

    /* The newest model's time, not the clock's, so that the same models give the same file. */
    char stamp[64] = "";
    struct tm calendar;
    if (gmtime_r(&s.newest, &calendar))
        strftime(stamp, sizeof(stamp), "%Y-%m-%dT%H:%M:%S.000Z", &calendar);
    json_t *manifest = json_pack("{sssiso}", "generatedAt", stamp, "tileSize", 1, "models", s.models);
    json_dumpf(manifest, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(manifest);
    return s.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

CLI_COMMAND(
    bounds, .name = "bounds", .usage = "DIR",
    .summary = "Print model-bounds.json for the GLB and VRM files under DIR",
    .details = "Models without a mesh and Git LFS pointers are skipped, with a note. A damaged file is left\n"
               "out too, and makes the exit status 1. Hidden files and folders are passed over.",
    .least_arguments = 1, .most_arguments = 1, .run = run);
