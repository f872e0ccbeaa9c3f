/* What goes to one player alone in a round: the events that concern it, and the entities that a crowd hides
 * from it. Boxes are found by entity id, so posting reads nothing of a player. */
#pragma once

#include "base/prefetch.h"
#include "services/tick/sessions/sessions.h"

enum {
    INBOX_ENTITIES_MAX = 96 /* of a player's attackers, graves and drops */
};

/* Either `event` or `entity`. Places count from 1, so that 0 ends a list. */
typedef struct {
    const event *event;
    const entity *entity;
    tile zone;        /* of the event */
    bool in_chunk;    /* that zone's chunks carry it */
    bool by_player;   /* see event_is_by_player(); only set while there are crowds */
    uint8_t only_for; /* if set, only forms with one of these flags need it */
    uint32_t next;
} inbox_item;

typedef struct {
    entity_id owner;
    uint32_t first, last, entities;
} inbox;

/* Zeroed, it has no boxes. */
typedef struct {
    VECTOR(inbox) boxes; /* by the slot in the owner's id */
    VECTOR(inbox_item) items;
    VECTOR(uint32_t) filled; /* the slots of the boxes that are not empty */
} inboxes;

/* For a player who has entered. */
void inbox_open(inboxes *m, entity_id owner);
/* Does nothing for an id that has no box. */
void inbox_post(inboxes *m, entity_id to, inbox_item item);
void inboxes_clear(inboxes *m);
void inboxes_free(inboxes *m);

/* NULL if it has none. */
static inline inbox *inbox_of(const inboxes *m, entity_id owner)
{
    uint32_t slot = owner & ENTITY_SLOT_MASK;
    return owner && slot < m->boxes.count && m->boxes.items[slot].owner == owner ? &m->boxes.items[slot]
                                                                                 : NULL;
}

static inline const inbox_item *inbox_item_at(const inboxes *m, uint32_t place)
{
    return place ? &m->items.items[place - 1] : NULL;
}

static inline const inbox_item *inbox_first(const inboxes *m, entity_id owner)
{
    const inbox *box = inbox_of(m, owner);
    return box ? inbox_item_at(m, box->first) : NULL;
}

/* In the order of posting. */
#define inbox_each(item, m, owner) \
    for (const inbox_item *item = inbox_first(m, owner); item; (item) = inbox_item_at(m, (item)->next))

PREFETCHER void inbox_prefetch(const inboxes *m, entity_id owner)
{
    if ((owner & ENTITY_SLOT_MASK) < m->boxes.count)
        __builtin_prefetch(&m->boxes.items[owner & ENTITY_SLOT_MASK]);
}

/* The second stage. Most boxes hold a few items that were posted together, or two such groups. */
PREFETCHER void inbox_prefetch_items(const inboxes *m, entity_id owner)
{
    const inbox *box = inbox_of(m, owner);
    if (!box || !box->first)
        return;
    prefetch_bytes(inbox_item_at(m, box->first), 2 * sizeof(inbox_item));
    prefetch_bytes(inbox_item_at(m, GREATER(box->last - 1, 1)), 2 * sizeof(inbox_item));
}
