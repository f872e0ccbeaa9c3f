#include "services/duel/host.h"

static const setting SETTINGS[] = {
    SETTING_INTEGER(host_settings, house_agents, "house-agents", "1000", 0, 1000,
                    "Most house agents to bring into the world"),
    SETTING_INTEGER(host_settings, schedule.house_duels, "house-duels", "4", 0, 1000,
                    "Most duels between two house agents at once"),
    SETTING_INTEGER(host_settings, schedule.house_wait_ticks, "house-wait-ticks", "3", 0, 100000,
                    "How long a queued player waits for another before meeting a house agent"),
    SETTING_SECRET(host_settings, llm.provider.url, "llm-url", "URL",
                   "Base of an LLM API, such as http://127.0.0.1:11434/v1; without one, no call is made"),
    SETTING_TEXT(host_settings, llm.provider.model, "llm-model", "NAME", NULL,
                 "Model for agents that name none"),
    SETTING_SECRET(host_settings, llm.provider.api_key, "llm-api-key", "KEY", "Key for that API"),
    SETTING_CHOICE(host_settings, llm.provider.api, "llm-api", "auto|openai|anthropic", "auto",
                   "API family; auto is anthropic for api.anthropic.com, else openai"),
    SETTING_CHOICE(
        host_settings, llm.provider.reasoning_effort, "llm-reasoning-effort", REASONING_EFFORTS, "auto",
        "For the OpenAI API; auto lowers it once a model is seen to spend its tokens on reasoning"),
    SETTING_INTEGER(host_settings, llm.calls_per_minute, "llm-calls-per-minute", "60", 0, 100000,
                    "Most calls to each provider in any minute"),
    SETTING_INTEGER(host_settings, llm.reasoning_tokens, "llm-reasoning-tokens", "0", 0, 32000,
                    "Tokens to add to each call's limit, for models that reason first"),
    SETTING_INTEGER(host_settings, plan_timeout_ms, "llm-plan-timeout-ms", "6000", 0, 120000,
                    "How long a model has for a plan; 0 asks for none"),
};

static const service_spec SPEC = {
    .role = "duel",
    .summary = "Pairs fighters and runs the house agents of one world. More LLM providers are set by\n"
               "TICKSTONE_LLM_<ALIAS>_URL, _MODEL, _API_KEY, _API and _REASONING_EFFORT.",
    .settings = SETTINGS,
    .setting_count = COUNT_OF(SETTINGS),
    .per_world = true,
};

int main(int argc, char **argv)
{
    host_settings settings = {0};
    service *s = service_new(&SPEC, &settings, argc, argv);
    problem why = {0};
    host *h = host_new(s, &settings, &why);
    if (!h) {
        log_error(service_log(s), "%s", why.text);
        service_finish(s);
        return EXIT_USAGE;
    }
    service_run(s, &(service_hooks){.context = h, .waiting_for = host_waiting_for, .inspect = host_inspect});
    host_free(h);
    return service_finish(s);
}
