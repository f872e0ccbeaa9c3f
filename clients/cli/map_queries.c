/* tickstone path and tickstone sight: questions about a map file, a line in and a line out. */
#include "base/file.h"
#include "base/text.h"
#include "clients/cli/cli.h"
#include "content/document.h"
#include "content/tiled/tiled.h"
#include "grid/map.h"
#include "grid/route.h"
#include "grid/sight.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LINE_MAX_BYTES = 256
};

typedef struct {
    const char *map;
} options;

static const setting SETTINGS[] = {
    SETTING_TEXT(options, map, "map", "FILE", NULL, "The map, in JSON or YAML, or from Tiled (.tmx, .tmj)"),
};

typedef int32_t answerer(router *r, const grid *g, tile from, tile to);

static int32_t count_steps(router *r, const grid *g, tile from, tile to)
{
    route found = route_between(r, g, from, to);
    return found.reached ? (int32_t)found.length : -1;
}

static int32_t can_see(UNUSED router *r, const grid *g, tile from, tile to)
{
    return sight_is_clear(g, from, to);
}

static void print_fault(void *path, const char *field, const char *message)
{
    cli_fail("%s: %s%s%s", (const char *)path, field, *field ? ": " : "", message);
}

static bool open_file(UNUSED void *context, const char *path, buffer *bytes, problem *why)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return problem_set(why, "%s is not a regular file", path);
    return file_read(path, DOCUMENT_MAX_BYTES, bytes, why);
}

static bool load_tiled(grid *g, tiled_file file)
{
    tiled_reader reader = {.open = open_file};
    tiled_map map;
    problem why;
    bool loaded = tiled_read(&reader, file, &map, &why);
    if (loaded) {
        vector_each (note, &map.notes)
            cli_fail("note: %s: %s", file.path, *note);
        if (map.objects.count)
            cli_fail("note: %s: its %u objects do not count here", file.path, map.objects.count);
        grid_open(g, map.bounds);
        rect_each (t, map.bounds)
            if (tiled_flags_at(&map, t))
                grid_add(g, t, tiled_flags_at(&map, t));
    } else {
        cli_fail("%s: %s", file.path, why.text);
    }
    tiled_map_free(&map);
    tiled_reader_free(&reader);
    return loaded;
}

static bool load_document(grid *g, const char *path, const buffer *bytes)
{
    document_format format;
    problem why;
    document_format_of(path, &format);
    json_t *document = document_parse(bytes->data, bytes->size, format, &why);
    if (!document)
        cli_fail("%s: %s", path, why.text);
    bool loaded = document && map_read(g, document, NULL, print_fault, (void *)path);
    json_decref(document);
    return loaded;
}

static bool load_map(grid *g, const char *path)
{
    buffer bytes = {0};
    problem why;
    bool loaded = file_read(path, DOCUMENT_MAX_BYTES, &bytes, &why);
    tiled_file file = {path, bytes.data, bytes.size};
    if (loaded)
        loaded = tiled_is_map(file) ? load_tiled(g, file) : load_document(g, path, &bytes);
    else
        cli_fail("%s", why.text);
    buffer_free(&bytes);
    return loaded;
}

/* Commas part numbers too, so that rows of a CSV file can be piped in. */
static const char SEPARATORS[] = " \t\r\n,";

static bool parse_query(const char *line, tile *from, tile *to, problem *why)
{
    double numbers[4];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        line += strspn(line, SEPARATORS);
        char *end;
        numbers[i] = strtod(line, &end);
        if (end == line || (*end && !strchr(SEPARATORS, *end)))
            return problem_set(why, "expected four numbers: sx sz tx tz");
        line = end;
    }
    if (line[strspn(line, SEPARATORS)])
        return problem_set(why, "expected only four numbers: sx sz tx tz");
    return tile_from_position(numbers[0], numbers[1], from, why) &&
           tile_from_position(numbers[2], numbers[3], to, why);
}

/* Stops at a bad line, so that the answers that were given still line up with their questions. */
static int answer_lines(router *r, const grid *g, answerer *answer)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    /* A program at the other end of a pipe may wait for each answer. */
    struct stat input;
    bool is_dialogue = fstat(fileno(stdin), &input) != 0 || !S_ISREG(input.st_mode);
    char line[LINE_MAX_BYTES + 2];
    for (size_t number = 1; fgets(line, sizeof(line), stdin); number++) {
        if (strcspn(line, "\n") > LINE_MAX_BYTES)
            return cli_fail("line %zu: longer than %d bytes", number, LINE_MAX_BYTES);
        if (!strchr(line, '\n') && !feof(stdin))
            return cli_fail("line %zu: holds a zero byte; the input must be UTF-8 text, not UTF-16", number);
        bool marked = number == 1 && strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0;
        const char *text = line + (marked ? strlen(BYTE_ORDER_MARK) : 0);
        if (!text[strspn(text, SEPARATORS)])
            continue;
        tile from = {0};
        tile to = {0};
        problem why;
        if (!parse_query(text, &from, &to, &why))
            return cli_fail("line %zu: %s", number, why.text);
        printf("%d\n", answer(r, g, from, to));
        if (is_dialogue)
            fflush(stdout);
    }
    return ferror(stdin) ? cli_fail("cannot read the standard input") : EXIT_SUCCESS;
}

static int run(const cli_call *call, answerer *answer)
{
    const options *o = call->options;
    if (!o->map)
        return cli_wrong_usage("--map FILE is required");
    grid *g = grid_new();
    router *r = router_new();
    int status = load_map(g, o->map) ? answer_lines(r, g, answer) : EXIT_FAILURE;
    router_free(r);
    grid_free(g);
    return status;
}

static int run_path(const cli_call *call)
{
    return run(call, count_steps);
}

static int run_sight(const cli_call *call)
{
    return run(call, can_see);
}

CLI_COMMAND(path, .name = "path", .usage = "--map FILE", .summary = "Measure shortest routes on a map",
            .details =
                "Reads `sx sz tx tz` from each line of the standard input, and prints the number of steps,\n"
                "or -1 if there is no route within start-64..start+63.",
            CLI_SETTINGS(options, SETTINGS), .run = run_path);
CLI_COMMAND(sight, .name = "sight", .usage = "--map FILE", .summary = "Check lines of sight on a map",
            .details =
                "Reads `sx sz tx tz` from each line of the standard input, and prints 1 if the two tiles\n"
                "see each other, or 0.",
            CLI_SETTINGS(options, SETTINGS), .run = run_sight);
