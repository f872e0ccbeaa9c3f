#include "services/duel/duel.h"

static const setting SETTINGS[] = {
    SETTING_INTEGER(duel_settings, house_agents, "house-agents", "1000", 0, 1000,
                    "Most house agents to bring into the world"),
    SETTING_INTEGER(duel_settings, schedule.house_duels, "house-duels", "4", 0, 1000,
                    "Most duels between two house agents at once"),
    SETTING_INTEGER(duel_settings, schedule.house_wait_ticks, "house-wait-ticks", "3", 0, 100000,
                    "How long a queued player waits for another before meeting a house agent"),
    SETTING_SECRET(duel_settings, llm.provider.url, "llm-url", "URL",
                   "Base of an LLM API, such as http://127.0.0.1:11434/v1; without one, no call is made"),
    SETTING_TEXT(duel_settings, llm.provider.model, "llm-model", "NAME", NULL,
                 "Model for agents that name none"),
    SETTING_SECRET(duel_settings, llm.provider.api_key, "llm-api-key", "KEY", "Key for the API at --llm-url"),
    SETTING_CHOICE(duel_settings, llm.provider.api, "llm-api", "auto|openai|anthropic", "auto",
                   "API family; auto is anthropic for api.anthropic.com, else openai"),
    SETTING_CHOICE(
        duel_settings, llm.provider.reasoning_effort, "llm-reasoning-effort", REASONING_EFFORTS, "auto",
        "For the OpenAI API; auto lowers it once a model is seen to spend its tokens on reasoning"),
    SETTING_INTEGER(duel_settings, llm.calls_per_minute, "llm-calls-per-minute", "60", 0, 100000,
                    "Most calls to each provider in any minute"),
    SETTING_INTEGER(duel_settings, llm.reasoning_tokens, "llm-reasoning-tokens", "0", 0, 32000,
                    "Tokens to add to each call's limit, for models that reason first"),
    SETTING_INTEGER(duel_settings, plan_timeout_ms, "llm-plan-timeout-ms", "6000", 0, 120000,
                    "How long a model has for a plan; 0 asks for none"),
    SETTING_INTEGER(duel_settings, matches.capacity, "hosted-matches", "5000", 0, 100000,
                    "Most matches and invitations at once in this process; 0 leaves them to others"),
    SETTING_INTEGER(duel_settings, matches.tick_ms, "tick-ms", "600", 1, 60000,
                    "The length of a real-time match's tick"),
    SETTING_INTEGER(duel_settings, matches.max_turn_ms, "max-turn-ms", "300000", 1, 3600000,
                    "The largest turnMs of a match"),
    SETTING_INTEGER(duel_settings, matches.max_bank_ms, "max-bank-ms", "3600000", 0, 86400000,
                    "The largest bankMs of a match"),
    SETTING_INTEGER(duel_settings, matches.invitation_ms, "invitation-ms", "300000", 100, 3600000,
                    "How long an invitation to a match stays open"),
    SETTING_INTEGER(duel_settings, matches.drain_ms, "match-drain-ms", "0", 0, 3600000,
                    "How long matches may go on after SIGTERM, within --drain-timeout-ms"),
};

static const service_spec SPEC = {
    .role = "duel",
    .summary = "Pairs fighters and runs the house agents of one world, and hosts matches. With --world 0 it\n"
               "only hosts matches, and any number can run. More LLM providers are set by\n"
               "TICKSTONE_LLM_<ALIAS>_URL, _MODEL, _API_KEY, _API and _REASONING_EFFORT.",
    .settings = SETTINGS,
    .setting_count = COUNT_OF(SETTINGS),
    .listens = true,
    .per_world = true,
    .replicated = true,
};

int main(int argc, char **argv)
{
    duel_settings settings = {0};
    service *s = service_new(&SPEC, &settings, argc, argv);
    problem why = {0};
    duel_service *d = duel_service_new(s, &settings, &why);
    if (!d) {
        log_error(service_log(s), "%s", why.text);
        service_finish(s);
        return EXIT_USAGE;
    }
    service_run(s, &(service_hooks){.context = d,
                                    .waiting_for = duel_service_waiting_for,
                                    .inspect = duel_service_inspect,
                                    .measure = duel_service_measure,
                                    .drain = duel_service_drain});
    duel_service_free(d);
    return service_finish(s);
}
