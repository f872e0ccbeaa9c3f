/* Tells what each file is for by its name, and parses it. */
#include "content/loader/loader.h"

#include "base/text.h"
#include "content/document.h"

/* Hyperscape's manifests for systems that this game lacks. */
static const char OTHER_SYSTEMS[] =
    "biomes buildings lod-settings music quests recipes skill-unlocks tools vegetation";

static void give_up_on(loader *l, const file_kind *kind, const char *cause)
{
    loader_fault(l, "%s", cause);
    for (size_t i = 0; kind && i < COUNT_OF(kind->sections); i++)
        l->unreadable[kind->sections[i]] = true;
}

static void skip(loader *l, const char *path, region *memory)
{
    text_suggestion near = {.wanted = region_copy(memory, path, strcspn(path, "./"))};
    for (const file_kind *kind = file_kinds; kind->name; kind++)
        text_suggest(&near, kind->name);
    document_format format;
    if (!*path)
        loader_note(l, "holds no content files, such as items.yaml or npcs.json");
    else if (words_have(OTHER_SYSTEMS, near.wanted))
        loader_note(l, "skipped: it is for a system that this game lacks");
    else if (near.best)
        give_up_on(l, file_kind_of(near.best),
                   region_printf(memory, "not a name that content uses; did you mean \"%s\"?", near.best));
    else if (document_format_of(path, &format))
        loader_note(l, "skipped: not a name that content uses");
}

static void lay_file(loader *l, const content_file *file, region *memory)
{
    const file_kind *kind = file_kind_of(file->path);
    document_format format;
    problem why;
    loader_visit(l, SECTION_NONE, "");
    l->file =
        region_printf(memory, "%s%s%s", file->folder, *file->folder && *file->path ? "/" : "", file->path);
    if (file->failure) {
        give_up_on(l, kind, file->failure);
    } else if (!kind) {
        skip(l, file->path, memory);
    } else if (!document_format_of(file->path, &format)) {
        give_up_on(l, kind, "expected a name that ends in .json, .yaml or .yml");
    } else {
        const char *slash = strrchr(file->path, '/');
        const char *name = slash ? slash + 1 : file->path;
        json_t *document = document_parse(file->bytes, file->size, format, &why);
        if (document)
            layer_add(l, kind, region_copy(memory, name, strcspn(name, ".")), document);
        else
            give_up_on(l, kind, why.text);
        json_decref(document);
    }
}

void lay_files(loader *l, const content_files *files)
{
    region memory = {0};
    vector_each (file, &files->list) {
        if (file == files->list.items || file->layer != file[-1].layer)
            for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++)
                json_object_clear(l->layer.of[which]);
        lay_file(l, file, &memory);
    }
    l->file = "";
    region_free(&memory);
}
