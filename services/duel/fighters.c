#include "services/duel/fighters.h"

#include "base/text.h"
#include "protocol/tactics_client.h"

#include <sodium.h>
#include <uthash.h>

enum {
    QUIET_TICKS_MAX = 5, /* a session without an update for longer was lost or refused, and is opened again */
    DOUBLE_PATIENCE_TICKS = 30, /* longer than a player waits for a rematch */
};

#define FIRST_DOUBLE_NUMBER (UINT32_C(1) << 31)

typedef struct {
    fighter_sessions *owner;
    uint32_t session;
    uint32_t account;   /* of a double, its own number */
    uint32_t double_of; /* an agent's account, or 0 */
    char name[ACCOUNT_NAME_MAX + 1];
    uint32_t token_generation;
    symbol agent;
    mind *mind; /* NULL for a pilot */
    bool wanted;
    bool present; /* its updates are coming */
    uint32_t quiet_ticks;
    uint32_t duel;
    bool is_fighter; /* by the last report, which may be ahead of its updates */
    uint32_t idle_ticks;
    fight_view view;
    duel_bot house;
    UT_hash_handle by_account, by_session;
} fighter_session;

struct fighter_sessions {
    bus *bus;
    logger *log;
    bus_peer tick;
    const mind_shared *shared;
    VECTOR(fighter_session *) list;
    fighter_session *by_account, *by_session;
    uint32_t last_session;
    uint32_t last_doubled; /* a place in `list` */
    uint32_t last_sequence;
    region scratch;
    buffer joined;
};

static void send_command(void *context, Pb__Command *order, uint32_t thinking_ms)
{
    const fighter_session *s = context;
    Bus__SessionCommand message = BUS__SESSION_COMMAND__INIT;
    message.session = s->session;
    message.command = order;
    message.thinking_ms = thinking_ms;
    bus_send(s->owner->bus, s->owner->tick, &message.base, 0);
}

static void open_session(fighter_session *s)
{
    Bus__Identity identity = BUS__IDENTITY__INIT;
    identity.account = s->account;
    identity.name = s->name;
    identity.double_of = s->double_of;
    identity.token_generation = s->token_generation;
    Bus__OpenSession message = BUS__OPEN_SESSION__INIT;
    message.session = s->session;
    message.role = s->mind ? BUS__SESSION_ROLE__SESSION_ROLE_HOUSE : BUS__SESSION_ROLE__SESSION_ROLE_PILOT;
    message.identity = &identity;
    bus_send(s->owner->bus, s->owner->tick, &message.base, 0);
    s->present = false;
    s->quiet_ticks = 0;
}

static void end_session(const fighter_sessions *all, uint32_t session)
{
    Bus__EndSession message = BUS__END_SESSION__INIT;
    message.session = session;
    bus_send(all->bus, all->tick, &message.base, 0);
}

/* A house agent stays until its duel is over, even if content has dropped it. */
static bool is_needed(const fighter_session *s)
{
    return s->wanted || (s->mind && !s->double_of && s->duel);
}

static fighter_session *find_entry(const fighter_sessions *all, uint32_t account)
{
    fighter_session *s = NULL;
    HASH_FIND(by_account, all->by_account, &account, sizeof account, s);
    return s;
}

static fighter_session *entry_for(fighter_sessions *all, uint32_t account, const char *name, bool house)
{
    fighter_session *s = find_entry(all, account);
    if (s)
        return s;
    s = memory_new(1, sizeof *s);
    *s = (fighter_session){
        .owner = all, .session = ++all->last_session, .account = account, .quiet_ticks = QUIET_TICKS_MAX};
    text_copy(s->name, sizeof s->name, name);
    uint64_t seed;
    randombytes_buf(&seed, sizeof seed);
    duel_bot_begin(&s->house, bot_kind_find("house"), seed);
    if (house)
        s->mind = mind_new(all->shared, send_command, s);
    HASH_ADD(by_account, all->by_account, account, sizeof s->account, s);
    HASH_ADD(by_session, all->by_session, session, sizeof s->session, s);
    return *vector_push(&all->list) = s;
}

static void fight(fighter_session *s, const Pb__Update *update)
{
    fighter_sessions *all = s->owner;
    const content *c = replica_content(all->shared->content);
    s->present = s->present || update->snapshot;
    if (!s->present || !c)
        return;
    s->quiet_ticks = 0;
    s->duel = update->duel ? update->duel->id : 0;
    bool duelling = fight_view_update(&s->view, update, c);
    if (update->paused)
        return;
    if (s->mind)
        mind_observe(s->mind, s->agent, update, &s->view);
    if (!duelling || !update->self)
        return;
    const agent_definition *agent = content_agent(c, s->agent);
    const Pb__Plan *plan = s->mind ? mind_plan(s->mind) : update->self->plan;
    if (!plan && !s->mind)
        return;
    Pb__Command *orders[TACTICS_COMMANDS_MAX];
    uint32_t count = fight_view_decide(&s->house, &s->view, c, agent ? &agent->tactics : &c->rules.tactics,
                                       plan, &all->scratch, orders);
    for (uint32_t i = 0; i < count; i++)
        send_command(s, orders[i], 0);
}

static const Pb__Update *join_update(fighter_sessions *all, const Bus__Frame *frame,
                                     const Bus__Delivery *delivery, problem *why)
{
    buffer_clear(&all->joined);
    buffer_append(&all->joined, frame->header.data, frame->header.len);
    for (size_t i = 0; i < delivery->n_chunks; i++) {
        uint32_t chunk = delivery->chunks[i];
        if (chunk < frame->n_chunks)
            buffer_append(&all->joined, frame->chunks[chunk].data, frame->chunks[chunk].len);
    }
    buffer_append(&all->joined, delivery->own.data, delivery->own.len);
    region_reset(&all->scratch);
    return message_unpack(&pb__update__descriptor, all->joined.data, all->joined.size, &all->scratch, why);
}

static void deliver(fighter_sessions *all, const Bus__Frame *frame, const Bus__Delivery *delivery)
{
    fighter_session *s = NULL;
    HASH_FIND(by_session, all->by_session, &delivery->session, sizeof delivery->session, s);
    if (!s || !is_needed(s)) {
        if (!delivery->closed)
            end_session(all, delivery->session);
        return;
    }
    problem why = {0};
    const Pb__Update *update = join_update(all, frame, delivery, &why);
    if (update && !delivery->closed) {
        fight(s, update);
        return;
    }
    log_debug(all->log, "the session of %s ended: %s", s->name,
              update && update->error ? update->error->message : why.text);
    s->present = false;
}

static void on_frame(void *context, const bus_message *message)
{
    fighter_sessions *all = context;
    const Bus__Frame *frame = message->body;
    bool gap = all->last_sequence != 0 && frame->sequence != all->last_sequence + 1;
    all->last_sequence = frame->sequence;
    vector_each (s, &all->list)
        if (gap && is_needed(*s))
            open_session(*s);
    for (size_t i = 0; i < frame->n_deliveries; i++)
        deliver(all, frame, frame->deliveries[i]);
}

fighter_sessions *fighters_new(service *s, const mind_shared *shared)
{
    static const bus_handler handlers[] = {{.type = &bus__frame__descriptor, .handle = on_frame}};
    fighter_sessions *all = memory_new(1, sizeof *all);
    *all = (fighter_sessions){.bus = service_bus(s), .log = service_log(s), .shared = shared};
    bus_handle(all->bus, handlers, COUNT_OF(handlers), all);
    return all;
}

void fighters_free(fighter_sessions *all)
{
    HASH_CLEAR(by_account, all->by_account);
    HASH_CLEAR(by_session, all->by_session);
    vector_each (s, &all->list) {
        mind_free((*s)->mind);
        free(*s);
    }
    vector_free(&all->list);
    region_free(&all->scratch);
    buffer_free(&all->joined);
    free(all);
}

void fighters_dismiss_house_agents(fighter_sessions *all)
{
    vector_each (s, &all->list)
        if ((*s)->mind && !(*s)->double_of)
            (*s)->wanted = false;
}

void fighters_keep_house_agent(fighter_sessions *all, uint32_t account, const agent_definition *agent)
{
    fighter_session *s = entry_for(all, account, agent->name, true);
    s->agent = agent->id;
    s->wanted = true;
}

void fighters_connect(fighter_sessions *all, bus_peer tick)
{
    all->tick = tick;
    all->last_sequence = 0;
    vector_each (s, &all->list) {
        (*s)->present = false;
        (*s)->quiet_ticks = QUIET_TICKS_MAX;
    }
}

static void follow_pilots(fighter_sessions *all, const Bus__ArenaReport *report)
{
    vector_each (s, &all->list)
        if (!(*s)->mind)
            (*s)->wanted = false;
    for (size_t i = 0; i < report->n_piloted; i++) {
        const Bus__Identity *who = report->piloted[i];
        fighter_session *s = entry_for(all, who->account, who->name, false);
        s->token_generation = who->token_generation;
        s->wanted = true;
    }
}

static fighter_session *entry_for_double(fighter_sessions *all, uint32_t number, uint32_t account,
                                         const char *name)
{
    const fighter_session *original = find_entry(all, account);
    fighter_session *s = entry_for(all, number, name, true);
    s->double_of = account;
    s->agent = original ? original->agent : SYMBOL_NONE;
    s->wanted = true;
    return s;
}

/* The report also brings back the doubles that were fighting when this service restarted. */
static void follow_house_fighters(fighter_sessions *all, const Bus__ArenaReport *report)
{
    vector_each (each, &all->list) {
        fighter_session *s = *each;
        if (s->double_of && (s->is_fighter || s->idle_ticks > DOUBLE_PATIENCE_TICKS))
            s->wanted = false;
        s->is_fighter = false;
    }
    for (size_t i = 0; i < report->n_house_fighters; i++) {
        const Bus__Identity *who = report->house_fighters[i];
        fighter_session *s = who->double_of ? entry_for_double(all, who->account, who->double_of, who->name)
                                            : find_entry(all, who->account);
        if (s)
            s->is_fighter = true;
    }
}

/* A dismissed house agent keeps its entry. So does a double, while a model's answer is on its way there. */
static bool is_finished(const fighter_session *s)
{
    return !s->wanted && (!s->mind || (s->double_of && !mind_is_asking(s->mind)));
}

static void forget_finished(fighter_sessions *all)
{
    for (uint32_t i = all->list.count; i-- > 0;) {
        fighter_session *s = all->list.items[i];
        if (!is_finished(s))
            continue;
        assert(all->by_account && all->by_session);
        end_session(all, s->session);
        HASH_DELETE(by_account, all->by_account, s);
        HASH_DELETE(by_session, all->by_session, s);
        mind_free(s->mind);
        free(s);
        vector_remove_swap(&all->list, i);
    }
}

void fighters_follow(fighter_sessions *all, const Bus__ArenaReport *report)
{
    follow_pilots(all, report);
    follow_house_fighters(all, report);
    forget_finished(all);
    vector_each (each, &all->list) {
        fighter_session *s = *each;
        s->idle_ticks = s->mind && !s->duel && !s->is_fighter ? s->idle_ticks + 1 : 0;
        if (!is_needed(s))
            s->present = false;
        else if (++s->quiet_ticks > QUIET_TICKS_MAX)
            open_session(s);
    }
}

/* Each in turn. NULL if there is none. */
static const fighter_session *next_to_double(fighter_sessions *all)
{
    for (uint32_t tries = 0; tries < all->list.count; tries++) {
        all->last_doubled = (all->last_doubled + 1) % all->list.count;
        const fighter_session *s = all->list.items[all->last_doubled];
        if (s->mind && !s->double_of && s->wanted)
            return s;
    }
    return NULL;
}

void fighters_call_doubles(fighter_sessions *all, uint32_t count)
{
    uint32_t called = 0;
    vector_each (s, &all->list)
        called += (*s)->double_of && (*s)->wanted && !(*s)->is_fighter;
    for (const fighter_session *original; called < count && (original = next_to_double(all));) {
        /* At random, since the tick may still have doubles from before a restart. */
        uint32_t number = FIRST_DOUBLE_NUMBER | randombytes_random();
        if (find_entry(all, number))
            continue;
        open_session(entry_for_double(all, number, original->account, original->name));
        called++;
    }
}

static const char *model_of(const fighter_session *s)
{
    const mind_shared *shared = s->owner->shared;
    const agent_definition *agent = content_agent(replica_content(shared->content), s->agent);
    const char *model = agent ? llm_model_for(shared->models, agent->provider, agent->model) : NULL;
    /* A model that only taunts has no part in the result. */
    return model && shared->plan_timeout_ms > 0 ? model : HOUSE_TACTICS_MODEL;
}

void fighters_list_idle(const fighter_sessions *all, idle_agents *out)
{
    vector_each (each, &all->list) {
        const fighter_session *s = *each;
        if (s->mind && s->wanted && s->present && s->idle_ticks > 0)
            *vector_push(out) = (idle_agent){.account = s->double_of ? s->double_of : s->account,
                                             .double_number = s->double_of ? s->account : 0,
                                             .model = model_of(s),
                                             .idle_ticks = s->idle_ticks};
    }
}

json_t *fighters_inspect(const fighter_sessions *all)
{
    json_t *list = json_array();
    vector_each (each, &all->list) {
        const fighter_session *s = *each;
        if (!is_needed(s))
            continue;
        json_t *entry = json_pack("{s:s, s:b, s:b, s:I}", "name", s->name, "house", s->mind != NULL,
                                  "present", s->present, "duel", (json_int_t)s->duel);
        if (s->mind) {
            json_object_set_new(entry, "model", json_string(model_of(s)));
            json_object_set_new(entry, "double", json_boolean(s->double_of));
            mind_inspect(s->mind, entry);
        }
        json_array_append_new(list, entry);
    }
    return list;
}
