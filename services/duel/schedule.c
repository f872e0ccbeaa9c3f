#include "services/duel/schedule.h"

#include "game/game.h"
#include "service/message_json.h"
#include "services/duel/ratings.h"
#include "services/duel/watchdog.h"

#include <sodium.h>

/* With nobody else to meet, a rematch is better than no duel. */
enum {
    REMATCH_WAIT_TICKS = 25
};

struct schedule {
    bus *bus;
    logger *log;
    const schedule_settings *settings;
    ratings *ratings;
    watchdog watchdog;
    random_stream random;
    candidates waiting;
    uint32_t starts_under_way;
    uint32_t ticks_since_house_duel;
    region report_memory;
    const Bus__ArenaReport *report; /* the last one */
    metric *started, *refused, *cancelled, *queued, *running;
};

schedule *schedule_new(service *owner, bus_peer store, const schedule_settings *settings)
{
    metrics *registry = service_metrics(owner);
    schedule *s = memory_new(1, sizeof *s);
    *s = (schedule){
        .bus = service_bus(owner),
        .log = service_log(owner),
        .settings = settings,
        .ratings = ratings_new(service_bus(owner), store),
        .started =
            metrics_counter(registry, "tickstone_duels_started_total", NULL, "Scheduled duels announced"),
        .refused = metrics_counter(registry, "tickstone_duel_starts_failed_total", NULL,
                                   "Pairings that the tick process refused or never got"),
        .cancelled = metrics_counter(registry, "tickstone_duels_overdue_total", NULL,
                                     "Duels that the watchdog cancelled"),
        .queued =
            metrics_gauge(registry, "tickstone_duel_queue", NULL, "Players who wait for a scheduled duel"),
        .running = metrics_gauge(registry, "tickstone_duels_running", NULL, "Duels under way"),
    };
    random_seed(&s->random, randombytes_random());
    return s;
}

void schedule_free(schedule *s)
{
    ratings_free(s->ratings);
    vector_free(&s->watchdog.duels);
    vector_free(&s->waiting);
    region_free(&s->report_memory);
    free(s);
}

static void on_started(void *context, const bus_message *message)
{
    schedule *s = context;
    s->starts_under_way--;
    metric_add(message->error_code ? s->refused : s->started, 1);
    if (message->error_code)
        log_warning(s->log, "a duel did not start: %s", message->error_message);
}

static uint32_t house_weight_of(const kit_set_definition *set)
{
    return (uint32_t)(set->house_weight ? set->house_weight : set->weight);
}

static const kit_set_definition *draw_house_kit_set(const content *c, random_stream *r)
{
    const kit_set_definition *chosen = c->kit_sets.items;
    uint32_t total = 0;
    vector_each (set, &c->kit_sets) {
        total += house_weight_of(set);
        if (total > 0 && random_below(r, total) < house_weight_of(set))
            chosen = set;
    }
    return chosen;
}

static void start(schedule *s, bus_peer tick, const content *c, candidate *const pair[2])
{
    Bus__StartDuel request = BUS__START_DUEL__INIT;
    const char *wished = *pair[0]->kit_set ? pair[0]->kit_set : pair[1]->kit_set;
    const kit_set_definition *set = content_kit_set(c, symbols_find(c->symbols, wished));
    if (!set)
        set = pair[0]->house ? draw_house_kit_set(c, &s->random) : fight_draw_kit_set(c, &s->random);
    request.kit_set = symbols_name(c->symbols, set->id);
    Bus__Entrant entrants[2] = {BUS__ENTRANT__INIT, BUS__ENTRANT__INIT};
    for (size_t i = 0; i < 2; i++) {
        entrants[i].account = pair[i]->double_number ? pair[i]->double_number : pair[i]->account;
        entrants[i].role = fight_role(set, symbols_find(c->symbols, pair[i]->role)) ? pair[i]->role : "";
        entrants[i].model = pair[i]->model;
        log_traced(s->log, LOG_LEVEL_DEBUG, pair[i]->trace, "account %u is paired with account %u",
                   pair[i]->account, pair[1 - i]->account);
    }
    request.entrants = (Bus__Entrant *[]){&entrants[0], &entrants[1]};
    request.n_entrants = 2;
    ratings_met(s->ratings, pair[0]->account, pair[1]->account);
    s->starts_under_way++;
    bus_request(s->bus, tick, &request.base,
                &(bus_call){.answer_type = &bus__duel_started__descriptor,
                            .done = on_started,
                            .context = s,
                            .trace = pair[0]->trace});
}

static void gather(schedule *s, const Bus__ArenaReport *report, const idle_agents *house, const content *c)
{
    static const Pb__JoinQueue no_wishes = PB__JOIN_QUEUE__INIT;
    vector_clear(&s->waiting);
    for (size_t i = 0; i < report->n_queue; i++) {
        const Bus__QueueEntry *entry = report->queue[i];
        const Pb__JoinQueue *wishes = entry->wishes ? entry->wishes : &no_wishes;
        const kit_set_definition *set = content_kit_set(c, symbols_find(c->symbols, wishes->kit_set));
        *vector_push(&s->waiting) = (candidate){.account = entry->account,
                                                .waited_ticks = entry->waited_ticks,
                                                .kit_set = wishes->kit_set,
                                                .kit_set_is_by_request = set && set->weight == 0,
                                                .role = wishes->role,
                                                .model = wishes->model,
                                                .trace = entry->trace};
    }
    vector_each (agent, house)
        if (agent->double_number || agent->idle_ticks >= (uint32_t)c->rules.duels.gap_ticks)
            *vector_push(&s->waiting) = (candidate){.account = agent->account,
                                                    .double_number = agent->double_number,
                                                    .waited_ticks = agent->idle_ticks,
                                                    .house = true,
                                                    .kit_set = "",
                                                    .role = "",
                                                    .model = agent->model};
    ratings_fill(s->ratings, &s->waiting);
}

static uint32_t count_outsiders(const Pb__Duel *shown)
{
    uint32_t count = 0;
    for (size_t i = 0; i < shown->n_fighters; i++)
        count += !shown->fighters[i]->house;
    return count;
}

/* Gives what schedule_follow() does. */
static uint32_t start_duels(schedule *s, bus_peer tick, const Bus__ArenaReport *report, const content *c)
{
    const duel_rules *rules = &c->rules.duels;
    int64_t house_duels = 0;
    for (size_t i = 0; i < report->n_duels; i++)
        house_duels += count_outsiders(report->duels[i]) == 0;
    pairing_terms terms = {
        .room = report->room,
        .free_arenas = report->free_arenas,
        .spare_arenas = (uint32_t)rules->free_arenas,
        .spare_house_agents = (uint32_t)rules->free_house_agents,
        /* House duels begin an announcement apart, so that one is about to start whenever the featured ends.
         */
        .house_duel_wanted =
            house_duels < s->settings->house_duels &&
            (house_duels == 0 || s->ticks_since_house_duel >= (uint32_t)rules->announcement_ticks),
        .house_wait_ticks = (uint32_t)s->settings->house_wait_ticks,
        .rematch_wait_ticks = REMATCH_WAIT_TICKS,
    };
    uint32_t paired_doubles = 0;
    for (candidate *pair[2]; pairing_next(&s->waiting, &terms, pair); terms.room--) {
        terms.free_arenas -= terms.free_arenas > 0;
        start(s, tick, c, pair);
        paired_doubles += pair[1]->double_number != 0;
        if (pair[0]->house) {
            terms.house_duel_wanted = false;
            s->ticks_since_house_duel = 0;
        }
    }
    return paired_doubles + pairing_doubles_wanted(&s->waiting, &terms);
}

static void cancel_overdue(schedule *s, bus_peer tick, const Bus__ArenaReport *report)
{
    const Pb__Duel *stuck = watchdog_check(&s->watchdog, report);
    if (!stuck)
        return;
    const ProtobufCEnumValue *phase =
        protobuf_c_enum_descriptor_get_value(&pb__duel_phase__descriptor, stuck->phase);
    log_error(s->log, "duel %u in arena %u is stuck in %s, and is cancelled", stuck->id, stuck->arena,
              phase ? phase->name : "an unknown phase");
    metric_add(s->cancelled, 1);
    Bus__CancelDuel message = BUS__CANCEL_DUEL__INIT;
    message.id = stuck->id;
    message.why = "it outstayed a phase";
    bus_send(s->bus, tick, &message.base, 0);
}

uint32_t schedule_follow(schedule *s, bus_peer tick, const Bus__ArenaReport *report, const content *c,
                         const idle_agents *house)
{
    region_reset(&s->report_memory);
    s->report = message_copy(&report->base, &s->report_memory);
    s->ticks_since_house_duel++;
    metric_set(s->queued, (double)report->n_queue);
    metric_set(s->running, (double)report->n_duels);
    cancel_overdue(s, tick, report);
    gather(s, report, house, c);
    /* A report that crossed a start on its way here still shows that pair as free. */
    if (report->closed || c->kit_sets.count == 0 || s->starts_under_way > 0)
        return 0;
    return start_duels(s, tick, report, c);
}

void schedule_inspect(const schedule *s, json_t *into)
{
    if (!s->report)
        return;
    json_t *report = message_to_json_value(&s->report->base);
    json_object_del(report, "piloted");
    json_object_del(report, "houseFighters");
    json_object_update_new(into, report);
}
