/* Gathering what a tick gives: changes, the ledger and audit events. */
#include "base/burst.h"
#include "game/state/private.h"

#include <stdarg.h>
#include <stdio.h>

const char *const ledger_reason_names[LEDGER_REASON_COUNT] = {
    [LEDGER_STARTER_KIT] = "starter_kit",
    [LEDGER_OPERATOR] = "operator",
    [LEDGER_DROP] = "drop",
    [LEDGER_BOUGHT] = "bought",
    [LEDGER_SOLD] = "sold",
    [LEDGER_EATEN] = "eaten",
    [LEDGER_SHOT] = "shot",
    [LEDGER_CAST] = "cast",
    [LEDGER_BURIED] = "buried",
    [LEDGER_EXPIRED] = "expired",
    [LEDGER_DRUNK] = "drunk",
    [LEDGER_DIALOGUE] = "dialogue",
    [LEDGER_SPAWN] = "spawn",
};

void ledger_count(game *g, symbol item, ledger_reason reason, int64_t change)
{
    if (change == 0)
        return;
    /* A tick touches few pairs, however many players there are. */
    ledger_entry *entry = NULL;
    vector_each (known, &g->out->ledger) {
        if (known->item == item && known->reason == reason) {
            entry = known;
            break;
        }
    }
    if (!entry) {
        entry = vector_push(&g->out->ledger);
        *entry = (ledger_entry){.item = item, .reason = reason};
    }
    if (change > 0)
        entry->created += (uint64_t)change;
    else
        entry->destroyed += (uint64_t)-change;
}

void ledger_count_use(game *g, const player *p, symbol item, ledger_reason reason, int64_t change)
{
    ledger_count(g, item, reason, change);
    if (g->is_fight)
        *vector_push(&g->out->uses) = (item_use){p->body.id, item, reason, change};
}

void audit_record(game *g, const char *action, const player *p, bool success, const char *details_format, ...)
{
    char details[512];
    va_list arguments;
    va_start(arguments, details_format);
    UNUSED int length = vsnprintf(details, sizeof details, details_format, arguments);
    va_end(arguments);
    assert(length >= 0 && (size_t)length < sizeof details);
    audit_event record = {action, output_text(g, p ? p->name : ""), success, output_text(g, details)};
    *vector_push(&g->out->audits) = record;
}

/* A grave or a ground item marks a change to its record as a change to its inventory. */
static void list_record(game_output *out, entity_change *change)
{
    if (!(change->parts & PART_INVENTORY))
        return;
    change->parts = PART_LOOK;
    if (change->entity->kind == KIND_GRAVE)
        *vector_push(&out->graves) = &as_grave(change->entity)->record;
    else
        *vector_push(&out->ground_items) = &as_ground_item(change->entity)->record;
}

const game_output *output_flush(game *g)
{
    game_output *out = g->out;
    vector_each (change, &out->changes) {
        if (out->changes.items + out->changes.count - change > 2 * PREFETCH_STRIDE)
            __builtin_prefetch(change[2 * PREFETCH_STRIDE].entity);
        entity *e = (entity *)change->entity;
        change->parts = e->changed_parts;
        e->changed_parts = 0;
        entity_change_complete(change);
        if (e->kind == KIND_GRAVE || e->kind == KIND_ITEM)
            list_record(out, change);
    }
    out->tick = g->now;
    out->next_key = g->next_key;

    entity_list emptied = g->gone_before;
    g->gone_before = g->gone;
    g->gone = emptied;
    g->out = &g->outputs[out == &g->outputs[0]];
    output_clear(g->out);
    return out;
}

const game_output *output_finish(game *g)
{
    const game_output *out = output_flush(g);
    g->now++;
    return out;
}

void output_clear(game_output *out)
{
    vector_clear(&out->results);
    vector_clear_after_burst(&out->events);
    vector_clear(&out->changes);
    vector_clear(&out->saves);
    vector_clear(&out->departed);
    vector_clear(&out->graves);
    vector_clear(&out->ground_items);
    vector_clear(&out->spawn_waits);
    vector_clear(&out->ledger);
    vector_clear(&out->uses);
    vector_clear_after_burst(&out->moves);
    vector_clear(&out->audits);
    region_reset(&out->memory);
}

void output_free(game_output *out)
{
    vector_free(&out->results);
    vector_free(&out->events);
    vector_free(&out->changes);
    vector_free(&out->saves);
    vector_free(&out->departed);
    vector_free(&out->graves);
    vector_free(&out->ground_items);
    vector_free(&out->spawn_waits);
    vector_free(&out->ledger);
    vector_free(&out->uses);
    vector_free(&out->moves);
    vector_free(&out->audits);
    region_free(&out->memory);
}
