#include "services/duel/mind.h"

#include "base/text.h"
#include "service/message_json.h"
#include "service/timer.h"
#include "services/duel/plan.h"

#include <sodium.h>

/* Forgotten when a fight ends. */
typedef struct {
    uint32_t duel; /* 0 outside a fight */
    taunt_clock taunts;
    bool taunt_due;
    taunt_pool due_pool;
    bool has_asked_plan;
    tactics_phase planned_phase;
    uint32_t next_plan_tick;
    const Pb__Plan *plan;
} fight_memory;

struct mind {
    const mind_shared *shared;
    mind_command_function *send;
    void *context;
    random_stream random;
    symbol agent;
    uint32_t tick;
    fight_memory fight;
    region plan_memory;
    char last_taunt[TAUNT_BYTES];

    /* The request in flight. */
    bool asking;
    uint32_t asked_duel;
    uint64_t asked_ms;
    taunt_pool asked_pool;
    json_t *asked_choices;
};

mind *mind_new(const mind_shared *shared, mind_command_function *send, void *context)
{
    mind *m = memory_new(1, sizeof *m);
    *m = (mind){.shared = shared, .send = send, .context = context};
    uint8_t key[RANDOM_KEY_BYTES];
    randombytes_buf(key, sizeof key);
    random_key(&m->random, key);
    return m;
}

void mind_free(mind *m)
{
    if (!m)
        return;
    json_decref(m->asked_choices);
    region_free(&m->plan_memory);
    free(m);
}

bool mind_is_asking(const mind *m)
{
    return m->asking;
}

static const content *content_of(const mind *m)
{
    return replica_content(m->shared->content);
}

static void speak(mind *m, const char *line, metric *counter)
{
    if (!*line)
        return;
    text_copy(m->last_taunt, sizeof m->last_taunt, line);
    taunt_clock_spoke(&m->fight.taunts, &content_of(m)->rules, m->tick);
    m->fight.taunt_due = false;
    metric_add(counter, 1);
    Pb__Chat chat = PB__CHAT__INIT;
    chat.text = line;
    Pb__Command order = PB__COMMAND__INIT;
    order.action_case = PB__COMMAND__ACTION_CHAT;
    order.chat = &chat;
    m->send(m->context, &order, 0);
}

static void speak_scripted(mind *m, taunt_pool pool)
{
    const agent_definition *agent = content_agent(content_of(m), m->agent);
    if (agent)
        speak(m, taunt_scripted(agent, pool, &m->random), m->shared->scripted_taunts);
}

static bool on_taunt(void *context, const char *text, problem *why)
{
    mind *m = context;
    m->asking = false;
    char line[TAUNT_BYTES];
    bool fit = text && taunt_from_answer(&content_of(m)->rules.talk, text, line, why);
    if (m->fight.duel != m->asked_duel)
        return fit;
    if (fit)
        speak(m, line, m->shared->model_taunts);
    else
        speak_scripted(m, m->asked_pool);
    return fit;
}

static void adopt(mind *m, const Pb__Plan *plan)
{
    region_reset(&m->plan_memory);
    Pb__SetPlan set_plan = PB__SET_PLAN__INIT;
    m->fight.plan = set_plan.plan = message_copy(&plan->base, &m->plan_memory);
    Pb__Command order = PB__COMMAND__INIT;
    order.action_case = PB__COMMAND__ACTION_SET_PLAN;
    order.set_plan = &set_plan;
    m->send(m->context, &order, (uint32_t)(clock_monotonic_ms() - m->asked_ms));
}

static bool on_plan(void *context, const char *text, problem *why)
{
    mind *m = context;
    m->asking = false;
    region scratch = {0};
    const Pb__Plan *plan =
        text ? plan_from_answer(&content_of(m)->rules.talk, m->asked_choices, text, &scratch, why) : NULL;
    if (plan && m->fight.duel == m->asked_duel)
        adopt(m, plan);
    region_free(&scratch);
    return plan != NULL;
}

static bool ask(mind *m, const agent_definition *agent, llm_question question)
{
    question.alias = agent->provider;
    question.model = agent->model;
    question.context = m;
    m->asked_duel = m->fight.duel;
    m->asked_ms = clock_monotonic_ms();
    m->asking = llm_ask(m->shared->models, &question);
    return m->asking;
}

static void taunt(mind *m, const fight_summary *summary)
{
    const game_rules *rules = &content_of(m)->rules;
    m->fight.taunt_due = false;
    m->asked_pool = m->fight.due_pool;
    taunt_clock_spoke(&m->fight.taunts, rules, m->tick);
    if (!ask(m, summary->agent,
             (llm_question){.purpose = LLM_TAUNT,
                            .prompt = taunt_prompt(&rules->talk, summary, m->asked_pool, &m->random),
                            .timeout_ms = (uint32_t)rules->talk.taunt_timeout_ms,
                            .done = on_taunt}))
        speak_scripted(m, m->asked_pool);
}

static void consider_plan(mind *m, const fight_summary *summary, const Pb__Self *self, const fight_view *view)
{
    fight_memory *fight = &m->fight;
    tactics_phase phase = tactics_phase_of(view, &summary->agent->tactics);
    if (m->shared->plan_timeout_ms == 0 || m->tick < fight->next_plan_tick ||
        (fight->has_asked_plan && phase == fight->planned_phase))
        return;
    const content *c = content_of(m);
    fight->has_asked_plan = true;
    fight->planned_phase = phase;
    fight->next_plan_tick = m->tick + (uint32_t)c->rules.talk.plan_gap_ticks;
    json_decref(m->asked_choices);
    m->asked_choices = plan_choices(c, content_kit_set(c, view->kit_set), self);
    ask(m, summary->agent,
        (llm_question){.purpose = LLM_PLAN,
                       .prompt = plan_prompt(c, summary, self, tactics_phase_names[phase],
                                             attack_type_names[view->opponent.attack], m->asked_choices),
                       .timeout_ms = m->shared->plan_timeout_ms,
                       .done = on_plan});
}

/* Rounded up, so that a milestone is passed only when the exact share has fallen to it. */
static int32_t health_pct(const fighter_look *fighter)
{
    return fighter->max_hp > 0 ? (fighter->hp * 100 + fighter->max_hp - 1) / fighter->max_hp : 100;
}

static const char *opponent_name(const Pb__Duel *duel)
{
    for (size_t i = 0; i < duel->n_fighters; i++)
        if (duel->fighters[i]->id == duel->opponent)
            return duel->fighters[i]->name;
    return "";
}

void mind_observe(mind *m, symbol agent, const Pb__Update *update, const fight_view *view)
{
    uint32_t duel = view->phase == DUEL_PHASE_FIGHTING && update->duel && update->self ? update->duel->id : 0;
    if (duel != m->fight.duel)
        m->fight = (fight_memory){.duel = duel};
    m->agent = agent;
    m->tick = update->tick;
    fight_summary summary = {.agent = content_agent(content_of(m), agent),
                             .own_pct = health_pct(&view->self),
                             .opponent_pct = health_pct(&view->opponent)};
    if (!duel || !summary.agent)
        return;
    summary.opponent_name = opponent_name(update->duel);
    taunt_pool pool = TAUNT_AMBIENT;
    if (taunt_clock_step(&m->fight.taunts, &content_of(m)->rules, m->tick, &summary, &m->random, &pool)) {
        m->fight.taunt_due = true;
        m->fight.due_pool = pool;
    }
    if (!m->asking && m->fight.taunt_due)
        taunt(m, &summary);
    if (!m->asking)
        consider_plan(m, &summary, update->self, view);
}

const Pb__Plan *mind_plan(const mind *m)
{
    return m->fight.plan;
}

void mind_inspect(const mind *m, json_t *into)
{
    json_object_set_new(into, "lastTaunt", json_string(m->last_taunt));
    json_object_set_new(into, "asking", json_boolean(m->asking));
    if (m->fight.plan)
        json_object_set_new(into, "plan", message_to_json_value(&m->fight.plan->base));
}
