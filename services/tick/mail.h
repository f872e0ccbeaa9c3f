/* What goes to one player alone in a round: the events that concern it, and the entities that a crowd hides
 * from it. Boxes are found by entity id, so posting reads nothing of a player. */
#pragma once

#include "base/prefetch.h"
#include "game/entity.h"

enum {
    MAILED_ENTITIES_MAX = 96 /* of a player's attackers, graves and drops */
};

/* Either `event` or `entity`. Places count from 1, so that 0 ends a list. */
typedef struct {
    const event *event;
    const entity *entity;
    tile zone;     /* of the event */
    bool in_chunk; /* that zone's chunks carry it */
    uint32_t next;
} letter;

typedef struct {
    entity_id owner;
    uint32_t first, last, entities;
} mailbox;

/* Zeroed, it has no boxes. */
typedef struct {
    VECTOR(mailbox) boxes; /* by the slot in the owner's id */
    VECTOR(letter) letters;
    VECTOR(uint32_t) filled; /* the slots of the boxes that are not empty */
} mail;

/* For a player who has entered. */
void mail_open_box(mail *m, entity_id owner);
/* Does nothing for an id that has no box. */
void mail_post(mail *m, entity_id to, letter item);
void mail_clear(mail *m);
void mail_free(mail *m);

/* NULL if it has none. */
static inline mailbox *mail_box_of(const mail *m, entity_id owner)
{
    uint32_t slot = owner & ENTITY_SLOT_MASK;
    return owner && slot < m->boxes.count && m->boxes.items[slot].owner == owner ? &m->boxes.items[slot]
                                                                                 : NULL;
}

static inline const letter *mail_at(const mail *m, uint32_t place)
{
    return place ? &m->letters.items[place - 1] : NULL;
}

/* In the order of posting; go on with mail_at() of `next`. */
static inline const letter *mail_first(const mail *m, entity_id owner)
{
    const mailbox *box = mail_box_of(m, owner);
    return box ? mail_at(m, box->first) : NULL;
}

PREFETCHER void mail_fetch_box(const mail *m, entity_id owner)
{
    if ((owner & ENTITY_SLOT_MASK) < m->boxes.count)
        __builtin_prefetch(&m->boxes.items[owner & ENTITY_SLOT_MASK]);
}
