/* The numbers, texts and properties of Tiled's tree. */
#include "base/text.h"
#include "content/tiled/private.h"
#include "content/vocabulary.h"

#include <math.h>

static const struct {
    const char *name;
    uint32_t flag;
} FLAG_PROPERTIES[] = {
    {"blocked", FLAG_BLOCKED},       {"water", FLAG_WATER},          {"slope", FLAG_STEEP_SLOPE},
    {"blocksSight", FLAG_BLOCK_LOS}, {"wallNorth", FLAG_WALL_NORTH}, {"wallEast", FLAG_WALL_EAST},
    {"wallSouth", FLAG_WALL_SOUTH},  {"wallWest", FLAG_WALL_WEST},
};

bool tiled_fail_in(problem *why, const char *format, ...)
{
    char place[256];
    TEXT_FORMAT_ARGUMENTS(place, format);
    problem cause = *why;
    return problem_set(why, "%s: %s", place, cause.text);
}

const char *tiled_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

bool tiled_number(const json_t *object, const char *key, double low, double high, double *out, problem *why)
{
    const json_t *value = json_object_get(object, key);
    if (!value)
        return true;
    if (!json_is_number(value) || json_number_value(value) < low || json_number_value(value) > high)
        return problem_set(why, "%s: expected a number from %.10g to %.10g", key, low, high);
    *out = json_number_value(value);
    return true;
}

bool tiled_whole(const json_t *object, const char *key, int32_t low, int32_t high, int32_t *out, problem *why)
{
    double number = *out;
    if (!tiled_number(object, key, low, high, &number, why) || number != floor(number))
        return problem_set(why, "%s: expected a whole number from %d to %d", key, low, high);
    *out = (int32_t)number;
    return true;
}

bool tiled_add_properties(const json_t *owner, json_t *into, problem *why)
{
    json_t *properties = json_object_get(owner, "properties");
    if (json_array_size(properties) + json_object_size(properties) > TILED_PROPERTIES_MAX)
        return problem_set(why, "has more than %d properties", TILED_PROPERTIES_MAX);
    /* Before release 1.2, Tiled wrote them as an object. */
    json_object_update(into, properties);
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *property = json_array_get(properties, i);
        json_t *value = json_object_get(property, "value");
        if (!value)
            return problem_set(why, "its property \"%.60s\" has no value", tiled_text(property, "name"));
        json_object_set_new(into, tiled_text(property, "name"),
                            strcmp(tiled_text(property, "type"), "object") == 0
                                ? json_pack("{sO}", "object", value)
                                : json_incref(value));
    }
    return true;
}

uint32_t tiled_flag_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(FLAG_PROPERTIES); i++)
        if (term_same(FLAG_PROPERTIES[i].name, name))
            return FLAG_PROPERTIES[i].flag;
    return 0;
}

/* A new property in Tiled is text unless one chooses otherwise. Gives 0 or 1, or -1 for neither. */
static int truth_of(const json_t *value)
{
    static const char *const WORDS[] = {"false", "true", "no", "yes", "0", "1", NULL};
    if (json_is_boolean(value))
        return json_is_true(value);
    if (json_is_number(value))
        return json_number_value(value) == 1 ? 1 : json_number_value(value) == 0 ? 0 : -1;
    int place = json_is_string(value) ? term_find(WORDS, json_string_value(value)) : -1;
    return place < 0 ? -1 : place % 2;
}

bool tiled_add_flags(reading *r, const json_t *owner, uint32_t *flags)
{
    json_t *properties = json_object();
    bool is_sound = tiled_add_properties(owner, properties, r->why);
    const char *name;
    json_t *value;
    json_object_foreach (properties, name, value) {
        uint32_t flag = tiled_flag_named(name);
        if (!flag && *name != '_')
            json_object_set_new(r->unread, name, json_true());
        else if (flag && truth_of(value) < 0)
            is_sound = problem_set(r->why, "%s: expected true or false", name);
        else if (truth_of(value) == 1)
            *flags |= flag;
    }
    json_decref(properties);
    return is_sound;
}
