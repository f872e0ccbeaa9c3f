/* Entries that give way: a fault in one leaves it out of the next round, with a note, and does not refuse the
 * content. They are
 *
 *   - those of a lenient folder, and of a file that release 0.1.0 skipped;
 *   - under any folder, the shipped entries that release 0.1.0 lacked;
 *   - all shipped entries, under a folder that is lenient or takes only parts of them.
 *
 * What depended on the entry then has a fault of its own in the next round. */
#include "content/loader/loader.h"

#include <stdio.h>

typedef struct {
    char text[24];
} definition_key;

static definition_key key_of(definition_id definition)
{
    definition_key key;
    (void)snprintf(key.text, sizeof key.text, "%lld", (long long)definition);
    return key;
}

omissions omissions_new(void)
{
    omissions omitted = {.definitions = json_object(), .suspects = json_object()};
    for (section_id which = SECTION_RULES; which < SECTION_COUNT; which++)
        omitted.ids.of[which] = json_object();
    return omitted;
}

void omissions_free(omissions *omitted)
{
    json_decref(omitted->definitions);
    json_decref(omitted->suspects);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        json_decref(omitted->ids.of[i]);
    content_report_free(&omitted->notes);
}

bool omissions_have(const loader *l)
{
    return l->definition && json_object_get(l->omitted->definitions, key_of(l->definition).text);
}

static definition_id definition_at(const loader *l, uint32_t place)
{
    return (definition_id)l->laying.number << 32 | place;
}

/* A later file's entries are one group, and so are the shipped ones of a section. Each is [file, section,
 * id]. */
static void suspect(loader *l)
{
    const char *name = l->laying.shipped ? sections[l->section].name : l->file;
    if (!json_object_get(l->omitted->suspects, name))
        json_object_set_new(l->omitted->suspects, name, json_object());
    json_object_set_new(json_object_get(l->omitted->suspects, name), key_of(l->definition).text,
                        json_pack("[sis]", l->file, (int)l->section, l->id));
}

bool omissions_begin_file(loader *l, bool gives_way)
{
    l->definition = l->laying.itself = gives_way ? definition_at(l, 0) : 0;
    return !omissions_have(l);
}

bool omissions_begin_entry(loader *l)
{
    if (l->laying.whole) {
        l->definition = l->laying.itself;
        return true;
    }
    l->laying.places++;
    l->definition = l->laying.lenient || l->laying.later ? definition_at(l, l->laying.places) : 0;
    /* A shipped entry's id decides whether it gives way, but one that is left out has already been judged. */
    return !l->omitted ||
           !json_object_get(l->omitted->definitions, key_of(definition_at(l, l->laying.places)).text);
}

/* Whether an entry of the section takes up a place or a name that another may want. */
static bool can_crowd(section_id which)
{
    return which == SECTION_STATIONS || which == SECTION_RESOURCES || which == SECTION_AGENTS ||
           which == SECTION_NPCS || which == SECTION_MAPS || which == SECTION_AREAS ||
           which == SECTION_ARENAS;
}

void omissions_name_entry(loader *l)
{
    const load_choices *choices = l->choices;
    bool is_shipped = l->laying.shipped && choices->has_folders;
    bool is_new = is_shipped && choices_call_new(choices, l->section, l->id);
    if (is_new || (is_shipped && (choices->has_lenient_folder || !choices_take_all_shipped(choices))))
        l->definition = definition_at(l, l->laying.places);
    if (l->laying.later || (is_new && can_crowd(l->section)))
        suspect(l);
}

/* A fault may only follow from one that was found before it, so each round acts on its first stage alone.
 * Building has a stage for each section. */
void omissions_add(loader *l, content_finding fault)
{
    omissions *omitted = l->omitted;
    int stage = (int)l->stage + (l->stage == STAGE_BUILDING ? (int)l->section : 0);
    if (omitted->stage && omitted->stage != stage)
        return;
    omitted->stage = stage;
    json_object_set_new(omitted->definitions, key_of(l->definition).text, json_true());
    if (l->section)
        json_object_set_new(omitted->ids.of[l->section], l->id, json_true());
    buffer message = {0};
    buffer_printf(&message, "left out: %s%s%s", fault.field, *fault.field ? ": " : "", fault.message);
    content_report_add(
        &omitted->notes,
        (content_finding){.file = fault.file, .entry = fault.entry, .message = buffer_text(&message)});
    buffer_free(&message);
}

void omissions_add_suspects(omissions *omitted, json_t *group, const content_report *faults)
{
    buffer message = {0};
    vector_each (finding, &faults->findings)
        if (finding->fault && !message.size) {
            buffer_append_text(&message, "left out, since with it there is a fault: ");
            content_finding_write(finding, &message);
        }
    const char *key;
    json_t *place;
    json_object_foreach (group, key, place) {
        const char *id = json_string_value(json_array_get(place, 2));
        json_object_set_new(omitted->ids.of[json_integer_value(json_array_get(place, 1))], id, json_true());
        json_object_set_new(omitted->definitions, key, json_true());
        content_report_add(&omitted->notes,
                           (content_finding){.file = json_string_value(json_array_get(place, 0)),
                                             .entry = id,
                                             .message = buffer_text(&message)});
    }
    buffer_free(&message);
}
