/* Reads what must be known before the first file is laid: which parts of the shipped content the folders
 * want, and whether they could be older than some of it. */
#include "content/loader/loader.h"

#include "base/text.h"
#include "content/document.h"

enum {
    PARTS_ALL = 1 << 0 /* the first of shipped_part_names */
};

static const char KEY[] = "shippedContent";

static json_t *parse(const content_file *file)
{
    document_format format;
    problem why;
    return document_format_of(file->path, &format) ? document_parse(file->bytes, file->size, format, &why)
                                                   : NULL;
}

/* A name that is no part gets its fault when the file is laid. Until then it takes nothing away. */
static uint32_t part_named(const json_t *name)
{
    int place = json_is_string(name) ? term_find(shipped_part_names, json_string_value(name)) : -1;
    return place < 0 ? PARTS_ALL : 1U << place;
}

/* A slip in such a file must be a fault. As a note, it would put all the shipped content into the game. */
static bool means_to_choose(const content_file *file, json_t *game)
{
    if (!game)
        return file->size && memmem(file->bytes, file->size, KEY, strlen(KEY));
    const char *key;
    json_t *value;
    json_object_foreach (game, key, value) {
        text_suggestion near = {.wanted = key};
        text_suggest(&near, KEY);
        if (near.best && *key != '_')
            return true;
    }
    return false;
}

static void read_game(load_choices *choices, const content_file *file)
{
    json_t *game = parse(file);
    const json_t *parts = member_for(game, &(field){.name = KEY});
    choices->is_declared |= means_to_choose(file, game);
    if (parts && !json_is_null(parts)) {
        choices->is_declared = true;
        choices->shipped_parts = json_is_array(parts) ? 0 : part_named(parts);
        for (size_t i = 0; i < json_array_size(parts); i++)
            choices->shipped_parts |= part_named(json_array_get(parts, i));
    }
    json_decref(game);
}

load_choices choices_read(const content_files *base, const content_files *over)
{
    load_choices choices = {.shipped_parts = PARTS_ALL, .has_folders = over && over->list.count};
    if (!choices.has_folders)
        return choices;
    vector_each (file, &base->list)
        if (!choices.first_release && strcmp(file->path, FIRST_RELEASE_FILE) == 0)
            choices.first_release = parse(file);
    vector_each (file, &over->list) {
        const file_kind *kind = file_kind_of(file->path);
        choices.has_lenient_folder |= file->lenient;
        if (kind && kind->sections[0] == SECTION_GAME)
            read_game(&choices, file);
    }
    return choices;
}

bool choices_take_all_shipped(const load_choices *choices)
{
    return choices->shipped_parts & PARTS_ALL;
}

bool choices_take_shipped(const load_choices *choices, const file_kind *kind)
{
    int place = term_find(shipped_part_names, kind->name);
    return choices_take_all_shipped(choices) || (place >= 0 && choices->shipped_parts & 1U << place);
}

bool choices_call_new(const load_choices *choices, section_id which, const char *id)
{
    const json_t *ids = json_object_get(choices->first_release, sections[which].name);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *released = json_string_value(json_array_get(ids, i));
        if (released && strcmp(released, id) == 0)
            return false;
    }
    return choices->first_release != NULL;
}
