/* Finds the documents of a content folder, in an order that is the same on every machine. */
#include "content/loader/loader.h"

#include "base/file.h"
#include "base/text.h"
#include "content/document.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

enum {
    FOLDER_MAX_DEPTH = 4,
    FOLDER_MAX_FILES = 2000
};

typedef struct {
    loader *loader;
    region memory;
    size_t files, documents;
} folder_walk;

/* Hyperscape's manifests for systems that this game lacks. They are skipped without a guess at a near name.
 */
static const char OTHER_SYSTEMS[] =
    "biomes buildings lod-settings music quests recipes skill-unlocks tools vegetation";

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && entry->d_name[0] != '_';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    int order = strcasecmp((*a)->d_name, (*b)->d_name);
    return order ? order : strcmp((*a)->d_name, (*b)->d_name);
}

static void point_at(folder_walk *walk, const char *path)
{
    size_t capacity = strlen(path) + 1;
    char *valid = region_new(&walk->memory, capacity, 1);
    text_copy(valid, capacity, path);
    loader_visit(walk->loader, SECTION_NONE, "");
    walk->loader->file = valid;
}

static void give_up_on(loader *l, const file_kind *kind, const char *cause)
{
    loader_fault(l, "%s", cause);
    for (size_t i = 0; kind && i < COUNT_OF(kind->sections); i++)
        l->unreadable[kind->sections[i]] = true;
}

static void lay_file(folder_walk *walk, const file_kind *kind, const char *path, const char *stem)
{
    problem why;
    json_t *document = document_read(path, &why);
    walk->documents++;
    if (document) {
        layer_add(walk->loader, kind, stem, document);
    } else {
        /* The finding names the file already. */
        size_t length = strlen(path);
        bool repeats = strncmp(why.text, path, length) == 0 && strncmp(why.text + length, ": ", 2) == 0;
        give_up_on(walk->loader, kind, why.text + (repeats ? length + 2 : 0));
    }
    json_decref(document);
}

static const file_kind *find_kind(loader *l, const char *stem, bool is_folder)
{
    text_suggestion near = {.wanted = stem};
    for (const file_kind *kind = file_kinds; kind->name; kind++) {
        if (term_same(kind->name, stem))
            return kind;
        text_suggest(&near, kind->name);
    }
    if (words_have(OTHER_SYSTEMS, stem))
        loader_note(l, "skipped: it is for a system that this game lacks");
    else if (near.best)
        loader_fault(l, "not a name that content uses; did you mean \"%s\"?", near.best);
    else if (!is_folder)
        loader_note(l, "skipped: not a name that content uses");
    return NULL;
}

static void lay_folder(folder_walk *walk, const file_kind *kind, const char *folder, int depth);

static void lay_path(folder_walk *walk, const file_kind *kind, const char *folder, const char *name,
                     int depth)
{
    const char *path = region_printf(&walk->memory, "%s/%s", folder, name);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool is_folder = exists && S_ISDIR(status.st_mode);
    document_format format;
    if (!is_folder && !document_format_of(name, &format))
        return;
    point_at(walk, path);
    const char *stem = region_copy(&walk->memory, name, strcspn(name, "."));
    if (!kind && !(kind = find_kind(walk->loader, stem, is_folder)))
        return;
    if (is_folder && depth >= FOLDER_MAX_DEPTH)
        give_up_on(walk->loader, kind,
                   region_printf(&walk->memory, "more than %d folders deep", FOLDER_MAX_DEPTH));
    else if (is_folder)
        lay_folder(walk, kind, path, depth + 1);
    else if (exists && !S_ISREG(status.st_mode))
        give_up_on(walk->loader, kind, "not a regular file");
    else
        lay_file(walk, kind, path, stem);
}

static void lay_folder(folder_walk *walk, const file_kind *kind, const char *folder, int depth)
{
    struct dirent **names;
    int count = scandir(folder, &names, is_visible, by_name);
    if (count < 0) {
        give_up_on(walk->loader, kind,
                   region_printf(&walk->memory, "cannot read the folder: %s", strerror(errno)));
        return;
    }
    for (int i = 0; i < count; i++) {
        if (++walk->files <= FOLDER_MAX_FILES)
            lay_path(walk, kind, folder, names[i]->d_name, depth);
        free(names[i]);
    }
    free((void *)names);
}

void folder_lay(loader *l, const char *folder)
{
    folder_walk walk = {.loader = l};
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++)
        json_object_clear(l->layer.of[which]);
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    folder = region_copy(&walk.memory, folder, length);

    uint32_t faults = l->report->faults;
    point_at(&walk, folder);
    lay_folder(&walk, NULL, folder, 0);
    point_at(&walk, folder);
    if (walk.files > FOLDER_MAX_FILES)
        loader_fault(l, "holds more than %d files", FOLDER_MAX_FILES);
    else if (!walk.documents && l->report->faults == faults)
        loader_note(l, "holds no content files, such as items.yaml or npcs.json");
    l->file = "";
    region_free(&walk.memory);
}
