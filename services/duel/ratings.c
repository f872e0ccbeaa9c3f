#include "services/duel/ratings.h"

#include "tickstone/bus/v1/store.pb-c.h"

enum {
    REMEMBERED_ACCOUNTS = 65536,
    REFRESH_TICKS = 10
};

typedef struct {
    uint32_t account;
    uint32_t last_opponent;
    double rating; /* 0 until store has answered */
} rating_entry;

struct ratings {
    bus *bus;
    bus_peer store;
    bool asking;
    uint32_t ticks_since_asked;
    VECTOR(uint32_t) asked;
    rating_entry
        by_account[REMEMBERED_ACCOUNTS]; /* an account takes the place of any other with its remainder */
};

ratings *ratings_new(bus *b, bus_peer store)
{
    ratings *s = memory_new(1, sizeof *s);
    s->bus = b;
    s->store = store;
    return s;
}

void ratings_free(ratings *s)
{
    vector_free(&s->asked);
    free(s);
}

static rating_entry *entry_for(ratings *s, uint32_t account)
{
    rating_entry *place = &s->by_account[account % REMEMBERED_ACCOUNTS];
    if (place->account != account)
        *place = (rating_entry){.account = account};
    return place;
}

static void on_ratings(void *context, const bus_message *message)
{
    ratings *s = context;
    const Bus__Ratings *answer = message->body;
    s->asking = false;
    for (size_t i = 0; answer && i < LESSER(answer->n_ratings, s->asked.count); i++)
        entry_for(s, s->asked.items[i])->rating = answer->ratings[i];
}

static void ask(ratings *s, const candidates *all)
{
    vector_clear(&s->asked);
    vector_each (c, all)
        *vector_push(&s->asked) = c->account;
    Bus__GetRatings request = BUS__GET_RATINGS__INIT;
    request.accounts = s->asked.items;
    request.n_accounts = s->asked.count;
    s->asking = true;
    s->ticks_since_asked = 0;
    bus_request(s->bus, s->store, &request.base,
                &(bus_call){.answer_type = &bus__ratings__descriptor, .done = on_ratings, .context = s});
}

void ratings_fill(ratings *s, candidates *all)
{
    bool stale = ++s->ticks_since_asked >= REFRESH_TICKS;
    vector_each (c, all) {
        const rating_entry *known = entry_for(s, c->account);
        c->rating = known->rating;
        c->last_opponent = known->last_opponent;
        stale = stale || known->rating == 0;
    }
    if (stale && !s->asking && all->count > 0)
        ask(s, all);
}

void ratings_met(ratings *s, uint32_t first_account, uint32_t second_account)
{
    entry_for(s, first_account)->last_opponent = second_account;
    entry_for(s, second_account)->last_opponent = first_account;
}
