#include "game/fetch.h"
#include "protocol/duel_message.h"
#include "protocol/saves.h"
#include "protocol/values.h"
#include "replay/replay.h"
#include "service/message_json.h"
#include "services/tick/state.h"

static void write_audit(const core *c, buffer *out, uint32_t tick, const audit_event *audit)
{
    size_t mark = wire_open(out, 11);
    wire_text(out, 2, audit->action);
    wire_text(out, 3, audit->player);
    wire_uint(out, 4, c->options.world);
    wire_uint(out, 5, tick);
    wire_uint(out, 6, audit->success);
    wire_text(out, 7, audit->details);
    wire_close(out, mark);
}

void batch_audit(core *c, const char *action, const char *name, bool success, json_t *details)
{
    assert(json_is_object(details));
    buffer_clear(&c->scratch);
    json_append_value(&c->scratch, details);
    json_decref(details);
    write_audit(c, &c->batch_fields, game_tick(c->game) + 1,
                &(audit_event){action, name, success, buffer_text(&c->scratch)});
}

void batch_trace(core *c, trace_id trace)
{
    wire_uint(&c->batch_fields, 19, trace);
}

void batch_release(core *c, uint32_t account)
{
    size_t list = wire_open(&c->batch_fields, 18);
    wire_varint(&c->batch_fields, account);
    wire_close(&c->batch_fields, list);
}

PREFETCHER void fetch_saves_ahead(const game_output *output, const character_save *save)
{
    if (output->saves.items + output->saves.count - save <= FETCH_TURNS)
        return;
    __builtin_prefetch(&save[FETCH_TURNS].player->host);
    fetch_character(save[FETCH_TURNS].player);
    const presence *middle = save[FETCH_TURNS / 2].player->host;
    if (middle)
        prefetch_bytes(&middle->receipts, sizeof middle->receipts);
    const presence *near = save[1].player->host;
    if (near && near->receipts.unsaved)
        prefetch_bytes(near->receipts.saved.entries.items,
                       near->receipts.saved.entries.count * sizeof(receipt));
}

static void write_characters(core *c, buffer *out)
{
    vector_each (save, &c->output->saves) {
        fetch_saves_ahead(c->output, save);
        presence *p = save->player->host;
        const buffer *packed = NULL;
        if (p && p->receipts.unsaved) {
            buffer_clear(&c->scratch);
            receipts_pack(&p->receipts, (uint32_t)(c->now.unix_ms / 1000), &c->scratch);
            packed = &c->scratch;
        }
        character_write(out, 4, core_symbols(c), save, packed);
        if (save->lock_changed)
            death_lock_change_write(out, 7, core_symbols(c), c->options.world, save->player);
    }
}

static void write_finished_duel(core *c, buffer *out, const duel *d)
{
    region_reset(&c->memory);
    Pb__Duel *record = duel_record_message(d, &c->memory);
    record->world = c->options.world;
    size_t mark = wire_open(out, 10);
    size_t inner = wire_open(out, 1);
    message_pack(&record->base, out);
    wire_close(out, inner);
    inner = wire_open(out, 2);
    for (size_t side = 0; side < DUEL_SIDES; side++)
        wire_varint(out, d->fighters[side].account);
    wire_close(out, inner);
    inner = wire_open(out, 3);
    replay_pack(d, c->options.world, out);
    wire_close(out, inner);
    wire_close(out, mark);
    log_info(c->log, "duel %u between %s and %s ended by %s", d->id, d->fighters[0].name, d->fighters[1].name,
             duel_reason_name(d->result.reason));
}

static void write_duels(core *c, buffer *out)
{
    const duel_output *duels = duels_output(c->game);
    vector_each (escrow, &duels->escrows) {
        size_t mark = wire_open(out, 8);
        wire_uint(out, 1, escrow->duel);
        wire_uint(out, 2, escrow->account);
        stacks_write(out, 3, core_symbols(c), escrow->stake.items, escrow->stake.count);
        wire_close(out, mark);
    }
    vector_each (d, &duels->finished)
        write_finished_duel(c, out, *d);
}

void batch_commit(core *c, bool closing)
{
    const game_output *output = c->output;
    const symbols *names = core_symbols(c);
    buffer *out = commits_begin(&c->commits);
    wire_uint(out, 1, c->options.world);
    wire_uint(out, 2, c->epoch);
    wire_uint(out, 3, output->tick);
    write_characters(c, out);
    vector_each (record, &output->graves)
        grave_write(out, 5, names, *record);
    vector_each (record, &output->ground_items)
        ground_item_write(out, 6, names, *record);
    vector_each (entry, &output->ledger)
        ledger_entry_write(out, 9, names, entry);
    write_duels(c, out);
    buffer_append(out, c->batch_fields.data, c->batch_fields.size);
    buffer_clear(&c->batch_fields);
    vector_each (audit, &output->audits) {
        write_audit(c, out, output->tick, audit);
        /* The database may be what is down. */
        if (strstr(audit->action, "RECONNECT") || !audit->success)
            log_warning(c->log, "%s: %s %s", audit->action, audit->player, audit->details);
    }
    wire_uint(out, 12, output->next_key);
    wire_uint(out, 13, game_count(c->game, KIND_PLAYER));
    wire_uint(out, 14, arena_wants_ids(c));
    wire_uint(out, 15, c->standings_version);
    wire_uint(out, 16, closing);
    wire_uint(out, 17, c->commits.durable_tick);
    metric_add(c->measures.batch_bytes, (double)out->size);
    commits_seal(&c->commits, c->now.monotonic_ms);
}
