/* The forms in which a session can ask for its updates. Sessions share chunks only with those of their form.
 */
#pragma once

#include "base/vector.h"
#include "game/types/types.h"

/* A form is any combination of these flags. */
enum {
    FORM_PLAIN = 0,
    FORM_DELTAS = 1 << 0, /* only the fields that changed */
    FORM_CROWD = 1 << 1,  /* the nearest players, in place of the first of each zone */
    FORM_BRIEF = 1 << 2,  /* of other people's events, only chat */
    FORM_COUNT = 1 << 3
};

typedef VECTOR(entity_id) id_list;

typedef uint32_t update_form;
/* 1 << form, for each. */
typedef uint32_t form_set;

/* Whether any of them has one of the flags. */
static inline bool forms_have(form_set forms, update_form flags)
{
    for (; forms; forms &= forms - 1)
        if (__builtin_ctz(forms) & flags)
            return true;
    return false;
}

/* Whether a bystander is told of it. */
static inline bool form_tells(update_form form, const event *e)
{
    return !(form & FORM_BRIEF) || e->kind == EVENT_CHAT;
}
