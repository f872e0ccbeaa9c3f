#include "services/tick/mail.h"

void mail_open_box(mail *m, entity_id owner)
{
    uint32_t slot = owner & ENTITY_SLOT_MASK;
    while (m->boxes.count <= slot)
        vector_push(&m->boxes);
    m->boxes.items[slot] = (mailbox){.owner = owner};
}

void mail_post(mail *m, entity_id to, letter item)
{
    mailbox *box = mail_box_of(m, to);
    if (!box || (item.entity && box->entities++ >= MAILED_ENTITIES_MAX))
        return;
    if (!box->first)
        *vector_push(&m->filled) = to & ENTITY_SLOT_MASK;
    *vector_push(&m->letters) = item;
    *(box->last ? &m->letters.items[box->last - 1].next : &box->first) = m->letters.count;
    box->last = m->letters.count;
}

void mail_clear(mail *m)
{
    vector_each (slot, &m->filled)
        m->boxes.items[*slot] = (mailbox){.owner = m->boxes.items[*slot].owner};
    vector_clear(&m->filled);
    vector_clear(&m->letters);
}

void mail_free(mail *m)
{
    vector_free(&m->boxes);
    vector_free(&m->letters);
    vector_free(&m->filled);
}
