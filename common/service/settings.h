/* A program's settings as one table. Each row gives a flag (--tick-ms), a variable (TICKSTONE_TICK_MS), a
 * line of help and limits. A flag beats a variable, which beats the default. An empty variable is unset.
 *
 *     typedef struct { int64_t tick_ms; setting_list content; } options;
 *     static const setting SETTINGS[] = {
 *         SETTING_INTEGER(options, tick_ms, "tick-ms", "600", 1, 60000, "Length of a tick"),
 *         SETTING_LIST(options, content, "content", "DIR", "Content to lay over the shipped set"),
 *     };
 */
#pragma once

#include "base/buffer.h"
#include "base/problem.h"
#include "base/region.h"

#include <jansson.h>

typedef enum {
    SETTING_KIND_TEXT,    /* const char *; NULL when unset and without a default */
    SETTING_KIND_SECRET,  /* as text, but never shown; TICKSTONE_NAME_FILE may name a file that holds it */
    SETTING_KIND_CHOICE,  /* const char *, one of the words of `placeholder`: "json|text" */
    SETTING_KIND_INTEGER, /* int64_t */
    SETTING_KIND_SWITCH,  /* bool: --name, or --name=false */
    SETTING_KIND_LIST,    /* setting_list: a repeated flag, or a variable with commas */
} setting_kind;

typedef struct {
    const char **items;
    size_t count;
} setting_list;

typedef struct {
    const char *name;
    setting_kind kind;
    size_t offset;
    const char *placeholder; /* stands for the value in help: "DIR" */
    const char *fallback;    /* the default, as it would be typed; may be NULL */
    const char *help;
    int64_t low, high;
} setting;

/* A field of the wrong type does not compile. */
#define SETTING_OFFSET(type, field, field_type) \
    _Generic(((type *)0)->field, field_type : offsetof(type, field))
// clang-format off
#define SETTING_TEXT(type, field, name, placeholder, fallback, help) \
    {name, SETTING_KIND_TEXT, SETTING_OFFSET(type, field, const char *), placeholder, fallback, help, 0, 0}
#define SETTING_SECRET(type, field, name, placeholder, help) \
    {name, SETTING_KIND_SECRET, SETTING_OFFSET(type, field, const char *), placeholder, NULL, help, 0, 0}
#define SETTING_CHOICE(type, field, name, choices, fallback, help) \
    {name, SETTING_KIND_CHOICE, SETTING_OFFSET(type, field, const char *), choices, fallback, help, 0, 0}
#define SETTING_INTEGER(type, field, name, fallback, low, high, help) \
    {name, SETTING_KIND_INTEGER, SETTING_OFFSET(type, field, int64_t), "N", fallback, help, low, high}
#define SETTING_SWITCH(type, field, name, help) \
    {name, SETTING_KIND_SWITCH, SETTING_OFFSET(type, field, bool), NULL, NULL, help, 0, 0}
#define SETTING_LIST(type, field, name, placeholder, help) \
    {name, SETTING_KIND_LIST, SETTING_OFFSET(type, field, setting_list), placeholder, NULL, help, 0, 0}
// clang-format on

/* A table and the zeroed struct that it fills. */
typedef struct {
    const setting *rows;
    size_t count;
    void *values;
} setting_group;

typedef enum {
    SETTINGS_READ,
    SETTINGS_WRONG,
    SETTINGS_WANT_HELP,
    SETTINGS_WANT_VERSION
} settings_result;

/* Fills the groups from defaults, variables and `words` (argv without the program's name). Words that are not
 * flags, negative numbers included, go to `arguments`, or are an error if that is NULL. Values live in
 * `memory`, `words` or the environment. */
settings_result settings_read(const setting_group *groups, size_t group_count, char *const *words,
                              size_t word_count, setting_list *arguments, region *memory, problem *why);

void settings_append_help(const setting_group *groups, size_t group_count, buffer *out);
/* A new object of every value by name. A secret shows only whether it is set. */
json_t *settings_to_json(const setting_group *groups, size_t group_count);
