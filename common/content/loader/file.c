/* Tells what each file is for by its name, and parses it. */
#include "content/loader/loader.h"

#include "base/text.h"
#include "content/assets.h"
#include "content/document.h"

#include <fnmatch.h>

/* Hyperscape's manifests for systems that this game lacks. */
static const char OTHER_SYSTEMS[] =
    "biomes buildings lod-settings music quests recipes skill-unlocks tools vegetation";

static void give_up_on(loader *l, const file_kind *kind, const char *cause)
{
    loader_fault(l, "%s", cause);
    for (size_t i = 0; kind && i < COUNT_OF(kind->sections); i++)
        l->unreadable[kind->sections[i]] = true;
}

/* Where people put things that belong elsewhere. */
static const struct {
    const char *pattern, *advice;
} MISPLACED[] = {
    {"*.tm[xj]", "Tiled maps go in maps/"},
    {"*.character.json", "ElizaOS characters go in agents/"},
    {"characters/", "ElizaOS characters go in agents/"},
    {"combat/", "abilities go in abilities/, and spells in combat-spells/"},
    {"*.glb", "models go in " ASSET_FOLDER "/"},
    {"*.vrm", "models go in " ASSET_FOLDER "/"},
};

static const char *advice_for(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(MISPLACED); i++)
        if (fnmatch(MISPLACED[i].pattern, path, FNM_CASEFOLD) == 0)
            return MISPLACED[i].advice;
    return NULL;
}

static void skip(loader *l, const char *path, region *memory)
{
    text_suggestion near = {.wanted = region_copy(memory, path, strcspn(path, "./"))};
    for (const file_kind *kind = file_kinds; kind->name; kind++)
        text_suggest(&near, kind->name);
    document_format format;
    bool could_be_content = document_format_of(path, &format) || !*file_name_of(path);
    if (!*path) {
        loader_note(l, "holds no content files, such as items.yaml or npcs.json");
    } else if (strcmp(path, ASSET_FOLDER "/") == 0 || strcmp(path, ASSET_FOLDER) == 0 ||
               strcmp(path, "tilesets/") == 0) {
        /* content/assets.h reads the one, and Tiled maps name what they need of the other. */
    } else if (words_have(OTHER_SYSTEMS, near.wanted)) {
        loader_note(l, "skipped: it is for a system that this game lacks");
    } else if (!near.best && advice_for(path)) {
        loader_note(l, "skipped: %s", advice_for(path));
    } else if (!near.best) {
        loader_note(l, "skipped: not a name that content uses");
    } else if (l->laying.lenient || !could_be_content || file_kind_of(near.best)->later) {
        loader_note(l, "skipped: not a name that content uses; did you mean \"%s\"?", near.best);
    } else {
        l->definition = 0;
        give_up_on(l, file_kind_of(near.best),
                   region_printf(memory, "not a name that content uses; did you mean \"%s\"?", near.best));
    }
}

static void note_split_number(void *context, size_t line, const char *list, int size)
{
    loader_note(context,
                "line %zu: %.*s: a comma between digits makes two numbers. For one, write 2500 or 0.5; for "
                "two, put a space after the comma",
                line, LESSER(size, 100), list);
}

static void lay_document(loader *l, const content_file *file, document_format format, region *memory)
{
    const file_kind *kind = file_kind_of(file->path);
    const char *name = file_name_of(file->path);
    problem why;
    json_t *document = document_parse_noting(file->bytes, file->size, format, note_split_number, l, &why);
    if (document)
        layer_add(l, kind, region_copy(memory, name, strcspn(name, ".")), document);
    else
        give_up_on(l, kind, why.text);
    note_unused_keys_of_file(l);
    json_decref(document);
}

static tiled_file as_tiled(const content_file *file)
{
    return (tiled_file){file->path, file->bytes, file->size};
}

static bool is_tiled_map(const content_file *file)
{
    return file_is_in_maps(file->path) && tiled_is_map(as_tiled(file));
}

/* A tileset or a template, or a folder that holds one. The maps that name it read it. */
static bool serves_maps(const tiled_folder *folder, const content_file *file)
{
    size_t length = strlen(file->path);
    if (!length || file->path[length - 1] != '/')
        return (!file_kind_of(file->path) || file_is_in_maps(file->path) ||
                content_file_is_later(file->path)) &&
               tiled_is_tileset_or_template(as_tiled(file));
    for (const content_file *other = folder->first; other < folder->end; other++)
        if (other->size && strncmp(other->path, file->path, length) == 0)
            return true;
    return false;
}

static void lay_file(loader *l, tiled_folder *folder, const content_file *file, region *memory)
{
    const file_kind *kind = file_kind_of(file->path);
    document_format format;
    if (file->failure)
        give_up_on(l, kind, file->failure);
    else if (!kind)
        skip(l, file->path, memory);
    else if (is_tiled_map(file))
        lay_tiled_map(l, folder, file);
    else if (document_format_of(file->path, &format))
        lay_document(l, file, format, memory);
    else if (file->size && !l->laying.lenient)
        give_up_on(l, kind, "expected a name that ends in .json, .yaml or .yml");
    else
        loader_note(l, "skipped: expected a name that ends in .json, .yaml or .yml");
}

/* False if the file is not to be laid. */
static bool begin_file(loader *l, const tiled_folder *folder, const content_file *file, bool shipped,
                       region *memory)
{
    bool is_later = !shipped && content_file_is_later(file->path);
    l->laying = (laid_file){
        .number = l->laying.number + 1,
        .shipped = shipped,
        .lenient = file->lenient,
        .old = !shipped && !l->choices->is_declared && !folder->is_edit,
        .later = is_later && !l->choices->is_declared,
    };
    loader_visit(l, SECTION_NONE, "");
    l->file =
        region_printf(memory, "%s%s%s", file->folder, *file->folder && *file->path ? "/" : "", file->path);
    if (shipped && !file->failure && strcmp(file->path, FIRST_RELEASE_FILE) == 0)
        return false;
    return omissions_begin_file(l, l->laying.later || (file->lenient && (is_later || is_tiled_map(file))));
}

static const char *currency_of(const loader *l)
{
    return text_at(json_object_get(json_object_get(l->own->source.of[SECTION_RULES], ""), "items"),
                   "currency");
}

static void drop_section(loader *l, section_id which)
{
    json_object_update(l->unchosen.of[which], l->own->source.of[which]);
    json_object_clear(l->own->source.of[which]);
}

/* The rules name a currency, so that item stays when the others go. */
static void drop_unchosen(loader *l)
{
    json_t *items = l->own->source.of[SECTION_ITEMS];
    json_t *coins = json_incref(json_object_get(items, currency_of(l)));
    for (const file_kind *kind = file_kinds; kind->name; kind++)
        for (size_t i = 0; i < COUNT_OF(kind->sections); i++)
            if (kind->sections[i] > SECTION_RULES && !choices_take_shipped(l->choices, kind))
                drop_section(l, kind->sections[i]);
    if (!json_object_size(items))
        l->shipped_currency = json_incref(coins);
    json_object_set_new(items, currency_of(l), coins);
}

static void drop_needless_currency(loader *l)
{
    json_t *items = l->own->source.of[SECTION_ITEMS];
    const char *id = text_at(l->shipped_currency, "id");
    if (json_object_get(items, id) == l->shipped_currency && strcmp(id, currency_of(l)) != 0)
        json_object_del(items, id);
}

/* Tiled maps come last, since their objects are told apart by what the folder defines. */
static void lay_folder(loader *l, tiled_folder *folder, bool shipped, region *memory)
{
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++)
        json_object_clear(l->layer.of[which]);
    for (int maps = 0; maps <= 1; maps++)
        for (const content_file *file = folder->first; file < folder->end; file++)
            if (is_tiled_map(file) == maps && !serves_maps(folder, file) &&
                begin_file(l, folder, file, shipped, memory))
                lay_file(l, folder, file, memory);
    tiled_reader_free(&folder->reader);
}

void lay_files(loader *l, const content_files *files, bool shipped)
{
    region memory = {0};
    tiled_folder folder = {0};
    l->unused_keys = json_object();
    for (uint32_t next = 0; next < files->list.count;) {
        folder.first = &files->list.items[next];
        folder.is_edit = next >= files->list.count - files->edits;
        while (next < files->list.count && files->list.items[next].layer == folder.first->layer)
            next++;
        folder.end = files->list.items + next;
        lay_folder(l, &folder, shipped, &memory);
    }
    if (shipped && !choices_take_all_shipped(l->choices))
        drop_unchosen(l);
    if (!shipped && l->shipped_currency)
        drop_needless_currency(l);
    loader_visit(l, SECTION_NONE, "");
    json_decref(l->unused_keys);
    l->unused_keys = NULL;
    region_free(&memory);
}
