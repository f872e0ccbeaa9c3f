/* Fills structs from resolved trees, by the offsets in the field tables. */
#include "content/loader/loader.h"

#include <math.h>

typedef LIST(uint8_t) any_list;

_Static_assert(sizeof(worn_slot) == sizeof(int32_t), "enums are bound as 32-bit numbers");

/* Each value was in range as written. One that was worked out from others may not be, and a bundle that held
 * it would not load. */
static void check_range(loader *l, const field *f, double value)
{
    if ((value >= f->low && value <= f->high) || loader_entry_is_faulty(l))
        return;
    buffer expected = {0};
    field_describe(f, &expected);
    loader_fault(l, "expected %s, but it works out at %.15g", buffer_text(&expected), value);
    buffer_free(&expected);
}

static int32_t number_of(loader *l, const field *f, const json_t *value)
{
    double number = json_is_number(value) ? json_number_value(value) : f->fallback;
    if (json_is_number(value))
        check_range(l, f, number);
    if (value || f->required)
        number = CLAMPED(number, f->low, f->high);
    return (int32_t)llround(number * (f->scale ? f->scale : 1));
}

static symbol symbol_of(loader *l, const json_t *value)
{
    const char *text = json_string_value(value);
    symbol id = text ? symbols_add(l->content->symbols, text) : SYMBOL_NONE;
    if (text && !id)
        loader_fault(l, "this process has seen too many different ids; restart it");
    return id;
}

static int32_t choices_of(const field *f, const json_t *value)
{
    int32_t bits = 0;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_is_string(json_array_get(value, i)))
            bits |= 1 << term_find(f->choices, json_string_value(json_array_get(value, i)));
    return bits;
}

static void bind_member(loader *l, const field *f, json_t *object, const char *name, void *base)
{
    size_t mark = path_enter(l, name);
    bind_value(l, f, json_object_get(object, name), base);
    path_leave(l, mark);
}

static void bind_group(loader *l, const field *f, json_t *object, void *base)
{
    for (const field *member = f->fields; member->name; member++) {
        if (!member->stored)
            continue;
        bind_member(l, member, object, member->name, base);
        if (!member->fallback || !json_is_object(object) || json_object_get(object, member->name))
            continue;
        if (member->kind == FIELD_NUMBER)
            json_object_set_new(object, member->name, canonical_number(member->fallback));
        else if (member->kind == FIELD_BOOLEAN)
            json_object_set_new(object, member->name, json_true());
    }
}

static any_list list_of(loader *l, const field *f, json_t *value)
{
    size_t count = json_array_size(value);
    if (!count)
        return (any_list){0};
    check_range(l, f, (double)count);
    uint8_t *items = region_new(&l->own->memory, count, f->element_size);
    for (size_t i = 0; i < count; i++) {
        size_t mark = path_enter_index(l, i);
        bind_value(l, f->element, json_array_get(value, i), items + i * f->element_size);
        path_leave(l, mark);
    }
    return (any_list){items, (uint32_t)count};
}

void bind_value(loader *l, const field *f, json_t *value, void *base)
{
    void *place = (uint8_t *)base + f->offset;
    const char *text = json_string_value(value);
    switch (f->kind) {
    case FIELD_NUMBER:
    case FIELD_COORDINATE:
        *(int32_t *)place = number_of(l, f, value);
        break;
    case FIELD_BOOLEAN:
        *(bool *)place = json_is_boolean(value) ? json_is_true(value) : f->fallback != 0;
        break;
    case FIELD_TEXT:
    case FIELD_WORD:
        text = text ? region_copy_text(&l->own->memory, text) : "";
        memcpy(place, (const void *)&text, sizeof text);
        break;
    case FIELD_ID:
        *(symbol *)place = symbol_of(l, value);
        break;
    case FIELD_CHOICE:
        memcpy(place, &(int32_t){text ? term_find(f->choices, text) : (int32_t)f->fallback}, sizeof(int32_t));
        break;
    case FIELD_CHOICES:
        *(int32_t *)place = choices_of(f, value);
        break;
    case FIELD_GROUP:
        bind_group(l, f, value, place);
        break;
    case FIELD_KEYED:
        for (size_t i = 0; f->choices[i]; i++)
            bind_member(l, f->element, value, f->choices[i], (uint8_t *)place + i * f->element_size);
        break;
    case FIELD_LIST: {
        any_list list = list_of(l, f, value);
        memcpy(place, &list, sizeof list);
        break;
    }
    case FIELD_MAP:
    case FIELD_TILES:
        break;
    }
}

rect bounds_in(const json_t *bounds)
{
    rect sides = {0};
    for (const field *side = bounds_fields; side->name; side++)
        *(int32_t *)((uint8_t *)&sides + side->offset) =
            (int32_t)json_integer_value(json_object_get(bounds, side->name));
    return sides;
}

static json_t *bind_entry(loader *l, section_id which, const char *id, void *base)
{
    json_t *source = json_object_get(l->own->source.of[which], id);
    json_t *entry = NULL;
    loader_visit(l, which, id);
    if (json_is_object(source)) {
        /* Nothing changes a map, and its tiles can be many. */
        entry = which == SECTION_MAPS ? json_incref(source) : json_deep_copy(source);
        json_object_set_new(l->resolved.of[which], id, entry);
        resolve_entry(l, which, entry);
    }
    bind_value(l, &sections[which].entry, entry, base);
    return entry;
}

json_t *bind_single(loader *l, section_id which, void *base)
{
    return bind_entry(l, which, "", base);
}

bound_section bind_section(loader *l, section_id which, size_t size, size_t spare)
{
    json_t *entries = l->own->source.of[which];
    size_t count = json_object_size(entries);
    bound_section bound = {
        .items = region_new(&l->own->memory, count + spare + 1, size),
        .entries = (json_t **)region_new(&l->own->memory, count + 1, sizeof(json_t *)),
        .ids = (const char **)region_new(&l->own->memory, count + 1, sizeof(char *)),
    };
    const char **ids = section_ids(entries);
    for (size_t i = 0; i < count; i++) {
        if (!json_is_object(json_object_get(entries, ids[i])))
            continue;
        bound.ids[bound.count] = ids[i];
        bound.entries[bound.count] =
            bind_entry(l, which, ids[i], (uint8_t *)bound.items + bound.count * size);
        bound.count++;
    }
    free((void *)ids);
    return bound;
}
