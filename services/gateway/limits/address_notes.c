#include "services/gateway/limits/address_notes.h"

#include "base/vector.h"

enum {
    SLOTS = 16384,
    UNSENT_MAX = 20000,
    SEND_AFTER_MS = 250,
    FRESH_MS = 3600000
};

typedef struct {
    uint32_t account;
    uint64_t at_ms;
    char address[ADDRESS_TEXT_BYTES];
} note;

struct address_notes {
    runtime *runtime;
    timer *send_timer;
    VECTOR(uint32_t) accounts;
    VECTOR(const char *) addresses;
    region memory;
    note latest[SLOTS]; /* by account; two that share a slot are only noted more often */
};

static void send_notes(void *context)
{
    address_notes *notes = context;
    runtime *r = notes->runtime;
    Bus__AddressesSeen seen = BUS__ADDRESSES_SEEN__INIT;
    seen.accounts = notes->accounts.items;
    seen.addresses = notes->addresses.items;
    seen.n_accounts = seen.n_addresses = notes->accounts.count;
    if (!bus_send(r->bus, service_connect(r->service, "store"), &seen.base, 0))
        vector_each (account, &notes->accounts)
            notes->latest[*account % SLOTS].account = 0;
    vector_clear(&notes->accounts);
    vector_clear(&notes->addresses);
    region_reset(&notes->memory);
}

address_notes *address_notes_new(runtime *r)
{
    address_notes *notes = memory_new(1, sizeof(*notes));
    notes->runtime = r;
    notes->send_timer = timer_new(r->loop, send_notes, notes);
    return notes;
}

void address_notes_free(address_notes *notes)
{
    timer_free(notes->send_timer);
    vector_free(&notes->accounts);
    vector_free(&notes->addresses);
    region_free(&notes->memory);
    free(notes);
}

void address_notes_add(address_notes *notes, uint32_t account, const char *address)
{
    note *last = &notes->latest[account % SLOTS];
    uint64_t now_ms = clock_monotonic_ms();
    bool is_known =
        last->account == account && now_ms - last->at_ms < FRESH_MS && strcmp(last->address, address) == 0;
    if (is_known || notes->accounts.count == UNSENT_MAX)
        return;
    *last = (note){.account = account, .at_ms = now_ms};
    text_copy(last->address, sizeof(last->address), address);
    *vector_push(&notes->accounts) = account;
    *vector_push(&notes->addresses) = region_copy_text(&notes->memory, address);
    if (!timer_is_running(notes->send_timer))
        timer_start(notes->send_timer, SEND_AFTER_MS, 0);
}
