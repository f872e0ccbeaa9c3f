/* A client that applies its updates as docs/updates.md says. */
#include "service/message.h"
#include "tests/unit/tick/rig.h"
#include "tickstone/v1/update.fields.h"

static size_t *count_of(void *message, const ProtobufCFieldDescriptor *field)
{
    return (size_t *)((char *)message + field->quantifier_offset);
}

static bool is_list(const ProtobufCFieldDescriptor *field)
{
    return field->label == PROTOBUF_C_LABEL_REPEATED;
}

static bool has_field(void *message, const ProtobufCFieldDescriptor *field)
{
    static const char ZEROS[sizeof(uint64_t)];
    const char *value = (char *)message + field->offset;
    if (is_list(field))
        return *count_of(message, field) > 0;
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return **(const char *const *)value != '\0';
    return memcmp(value, ZEROS, message_field_size(field)) != 0;
}

static void copy_field(void *to, void *from, const ProtobufCFieldDescriptor *field)
{
    memcpy((char *)to + field->offset, (char *)from + field->offset,
           is_list(field) ? sizeof(void *) : message_field_size(field));
    if (is_list(field))
        *count_of(to, field) = *count_of(from, field);
}

static void *merged(const ProtobufCMessage *old, ProtobufCMessage *change, const uint32_t *cleared,
                    size_t cleared_count, region *memory)
{
    const ProtobufCMessageDescriptor *type = old->descriptor;
    void *result = region_copy(memory, old, type->sizeof_message);
    for (const ProtobufCFieldDescriptor *field = type->fields; field < type->fields + type->n_fields; field++)
        if (has_field(change, field) && strcmp(field->name, "cleared") != 0 &&
            strcmp(field->name, "splices") != 0)
            copy_field(result, change, field);
    for (size_t i = 0; i < cleared_count; i++) {
        const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field(type, cleared[i]);
        if (!field || !has_field(result, field) || has_field(change, field))
            ck_abort_msg("field %u of %s is cleared for no reason", cleared[i], type->name);
        copy_field(result, change, field);
    }
    return result;
}

static void forget_entity(viewer *v, entity_id id)
{
    for (uint32_t i = 0; i < v->entities.count; i++)
        if (v->entities.items[i]->id == id)
            vector_remove_swap(&v->entities, i);
}

static uint32_t count_mentions(const Pb__Update *update, entity_id id)
{
    uint32_t count = 0;
    for (size_t i = 0; i < update->n_removed; i++)
        count += update->removed[i] == id;
    for (size_t i = 0; i < update->n_entities; i++)
        count += update->entities[i]->id == id;
    for (size_t i = 0; i < update->n_emotes; i++)
        count += update->emotes[i] / EMOTES_RADIX == id;
    return count;
}

static void apply_change(viewer *v, Pb__Entity *change, region *memory)
{
    const Pb__Entity *old = viewer_entity(v, change->id);
    if (!old || count_mentions(v->update, change->id) != 1)
        ck_abort_msg("session %u cannot apply a change of entity %u at tick %u", v->session, change->id,
                     v->update->tick);
    forget_entity(v, change->id);
    *vector_push(&v->entities) =
        merged(&old->base, &change->base, change->cleared, change->n_cleared, memory);
}

/* Every list of Self that can be spliced is one of pointers. */
static void make_list_whole(Pb__Self *change, const Pb__Splice *splice, Pb__Self *old, region *memory)
{
    const ProtobufCFieldDescriptor *field = protobuf_c_message_descriptor_get_field(
        &pb__self__descriptor, SELF_INVENTORY + splice->part - PB__SELF_PART__SELF_PART_INVENTORY);
    size_t added = *count_of(change, field), end = (size_t)splice->start + splice->count;
    ck_assert(is_list(field) && end <= *count_of(old, field));
    void **before = *(void ***)((char *)old + field->offset);
    void ***after = (void ***)((char *)change + field->offset);
    size_t count = *count_of(old, field) - splice->count + added;
    void **items = region_new(memory, count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = i < splice->start           ? before[i]
                   : i < splice->start + added ? (*after)[i - splice->start]
                                               : before[i - added + splice->count];
    *after = items;
    *count_of(change, field) = count;
}

static void apply_self_change(viewer *v, Pb__Self change, region *memory)
{
    if (v->update->self || !v->self)
        ck_abort_msg("session %u cannot apply a change of its self", v->session);
    for (size_t i = 0; i < change.n_splices; i++)
        make_list_whole(&change, change.splices[i], v->self, memory);
    v->self = merged(&v->self->base, &change.base, change.cleared, change.n_cleared, memory);
}

void viewer_apply(viewer *v, const Pb__Update *update, region *memory)
{
    v->update = update;
    v->updates++;
    if (update->snapshot) {
        vector_clear(&v->entities);
        v->self = NULL;
    }
    for (size_t i = 0; i < update->n_removed; i++)
        forget_entity(v, update->removed[i]);
    for (size_t i = 0; i < update->n_entities; i++) {
        if (!update->entities[i]->kind) {
            apply_change(v, update->entities[i], memory);
            continue;
        }
        forget_entity(v, update->entities[i]->id);
        *vector_push(&v->entities) = update->entities[i];
    }
    for (size_t i = 0; i < update->n_emotes; i++) {
        Pb__Entity change = PB__ENTITY__INIT;
        change.id = update->emotes[i] / EMOTES_RADIX;
        change.emote = update->emotes[i] % EMOTES_RADIX;
        apply_change(v, &change, memory);
    }
    if (update->self_change)
        apply_self_change(v, *update->self_change, memory);
    else if (update->self)
        v->self = update->self;
    for (size_t i = 0; i < update->n_events; i++) {
        if (!update->events[i]->tick)
            viewer_complete_event(v, update->events[i], i ? update->events[i - 1] : NULL, memory);
        *vector_push(&v->events) = update->events[i];
    }
    for (size_t i = 0; i < update->n_results; i++)
        *vector_push(&v->results) = update->results[i];
}

const Pb__Entity *viewer_entity(const viewer *v, entity_id id)
{
    vector_each (e, &v->entities)
        if ((*e)->id == id)
            return *e;
    return NULL;
}

uint32_t viewer_count_events(const viewer *v, Pb__Event__KindCase kind)
{
    uint32_t count = 0;
    vector_each (e, &v->events)
        count += (*e)->kind_case == kind;
    return count;
}

bool viewer_was_sent(const viewer *v, const char *text)
{
    return memmem(v->received.data, v->received.size, text, strlen(text)) != NULL;
}

const char *viewer_error(const viewer *v)
{
    return v->update && v->update->error ? v->update->error->code : "";
}

const char *result_code(const Pb__CommandResult *result)
{
    ck_assert_int_eq(result->ok, result->error == NULL);
    return result->ok ? "" : result->error->code;
}
