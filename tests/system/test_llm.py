"""House agents against LLM servers, good and bad: one agent for each, all fighting at once at the real pace."""

import json
import re

import pytest
from mock_llm import TAUNT, is_plan, mock_llm
from support import wait_until

KEY = "sk-0123456789abcdefghij"
SCRIPTED = "From the script."
GOOD = ["picky", "anthropic"]
# Each fault, and what the operator is told.
BAD = {
    "stall": "Timeout",
    "drip": "Timeout",
    "limited": "HTTP 429: Slow down, Bearer ***",
    "hidden_error": "HTTP 200: No credit",
    "null": "empty",
    "reasoning": "only reasoning",
    "bad_utf8": "not UTF-8",
    "huge": "over the limit",
    "markup": "markup",
    "redirect": "HTTP 307",
}


def agent(mode):
    lines = {pool: [SCRIPTED] for pool in ("ownLow", "opponentLow", "ambient")}
    return {
        "id": f"a_{mode}",
        "name": mode,
        "bio": "Bio.",
        "style": "Terse.",
        "provider": mode,
        "taunts": lines,
    }


def providers(stack):
    return {provider["alias"]: provider for provider in stack.inspect("duel")["llm"]}


@pytest.fixture(scope="module")
def server():
    with mock_llm() as running:
        yield running


@pytest.fixture(scope="module")
def arena(new_module_stack, server):
    """The stack, and what each agent had said by the time that each provider had been asked for a taunt."""
    modes = [*GOOD, *BAD]
    rules = {
        "duels": {"announcementTicks": 1, "countdownTicks": 1, "freeArenas": 0, "freeHouseAgents": 0},
        "talk": {"ambientMinTicks": 1, "ambientMaxTicks": 1, "tauntGapMs": 600, "tauntTimeoutMs": 1500},
    }
    env = {
        "house_agents": len(modes),
        "house_duels": 6,
        "llm_plan_timeout_ms": 1500,
        "llm_anthropic_api": "anthropic",
    }
    for mode in modes:
        env |= {
            f"llm_{mode}_url": f"{server.url}/{mode}",
            f"llm_{mode}_api_key": KEY,
            f"llm_{mode}_model": f"m-{mode}",
        }
    content = {"rules.json": rules, "agents.json": {"agents": [agent(mode) for mode in modes]}}
    stack = new_module_stack(tick_ms=600, content=content, env=env)
    said = {mode: set() for mode in modes}

    def all_have_spoken():
        outcomes = {alias: provider["taunts"] for alias, provider in providers(stack).items()}
        for event in stack.get("/v1/admin/events?kinds=chat")["events"]:
            said[event["chat"]["name"]].add(event["chat"]["text"])
        asked = all(
            sum(outcomes[m][end] for end in ("used", "unusable", "error", "timeout"))
            for m in modes
            if m != "limited"
        )
        return asked and all(said.values()) and all(TAUNT in said[mode] for mode in GOOD)

    wait_until(all_have_spoken, "every agent to taunt")
    return stack, said


@pytest.mark.parametrize("mode", BAD)
def test_a_bad_answer_gives_a_scripted_line_and_says_why(arena, mode):
    stack, said = arena
    assert said[mode] == {SCRIPTED}
    wait_until(lambda: BAD[mode] in providers(stack)[mode]["lastError"], f"the error of {mode}")
    provider = providers(stack)[mode]
    assert provider["fallbacks"] > 0
    assert provider["taunts"]["used"] == provider["plans"]["used"] == 0


@pytest.mark.parametrize("mode", GOOD)
def test_a_good_model_taunts_and_plans(arena, mode):
    stack, said = arena
    assert said[mode] <= {TAUNT, SCRIPTED}
    shown = wait_until(
        lambda: next(a for a in stack.inspect("duel")["agents"] if a["name"] == mode and "plan" in a),
        "a plan",
        ignoring=StopIteration,
    )
    assert (shown["plan"]["approach"], shown["plan"]["eatBelowPercent"]) == ("APPROACH_AGGRESSIVE", 15)
    assert shown["model"] == f"m-{mode}"
    assert stack.metrics("duel")[f'tickstone_llm_output_tokens_total{{provider="{mode}"}}'] >= 6


def test_each_api_family_gets_its_own_request(arena, server):
    openai = next(request for request in server.requests["null"] if not is_plan(request))
    assert openai["path"] == "/null/chat/completions"
    assert openai["headers"]["Authorization"] == f"Bearer {KEY}"
    assert (openai["model"], openai["max_tokens"], openai["temperature"]) == ("m-null", 30, 0.9)
    assert openai["messages"][0]["content"].startswith("You are null, a fighter in a duel. Bio.")

    anthropic = server.requests["anthropic"][0]
    assert anthropic["path"] == "/anthropic/messages"
    assert (anthropic["headers"]["x-api-key"], anthropic["headers"]["anthropic-version"]) == (
        KEY,
        "2023-06-01",
    )
    assert "Bio." in anthropic["system"]
    assert anthropic["messages"][0]["role"] == "user"


def test_a_refused_parameter_is_sent_only_once(arena, server):
    assert sum("max_tokens" in request for request in server.requests["picky"]) == 1
    assert sum("temperature" in request for request in server.requests["picky"]) == 2


def test_retry_after_is_honoured_and_no_redirect_is_followed(arena, server):
    assert len(server.requests["limited"]) == 1
    assert "followed" not in server.requests


def test_no_tick_waits_and_no_key_shows(arena):
    stack, _ = arena
    assert stack.metrics("tick")["tickstone_ticks_late_total"] == 0
    shown = (
        json.dumps([stack.inspect("duel"), stack.get("/v1/content"), stack.metrics("duel")]) + stack.up.output
    )
    assert "Slow down" in shown
    assert KEY[:8] not in shown


@pytest.fixture(scope="module")
def hasty(new_module_stack, server):
    """Models that reason or load, asked many times a second."""
    modes = ["thinker", "told", "stubborn", "loader"]
    rules = {
        "duels": {"announcementTicks": 1, "countdownTicks": 1, "freeArenas": 0, "freeHouseAgents": 0},
        "talk": {"ambientMinTicks": 1, "ambientMaxTicks": 1, "tauntGapMs": 600, "tauntTimeoutMs": 1500},
    }
    env = {f"llm_{mode}_url": f"{server.url}/{mode}" for mode in modes} | {
        "house_agents": len(modes),
        "llm_plan_timeout_ms": 0,
        "llm_calls_per_minute": 100000,
        "llm_told_reasoning_effort": "low",
    }
    content = {"rules.json": rules, "agents.json": {"agents": [agent(mode) for mode in modes]}}
    return new_module_stack(content=content, env=env)


def wait_for_taunts(stack, mode, outcome, count=1):
    wait_until(lambda: providers(stack)[mode]["taunts"][outcome] >= count, f"{outcome} taunts of {mode}")


@pytest.mark.parametrize(("mode", "efforts"), [("thinker", [None, "none", "minimal"]), ("told", ["low"] * 3)])
def test_a_model_that_reasons_by_default_is_told_not_to(hasty, server, mode, efforts):
    wait_for_taunts(hasty, mode, "used", 3)
    sent = [request.get("reasoning_effort") for request in server.requests[mode]]
    assert (sent[:3], set(sent[3:]) <= {efforts[-1]}) == (efforts, True)
    assert hasty.metrics("duel")[f'tickstone_llm_unusable_in_row{{provider="{mode}"}}'] == 0


def test_a_model_that_gives_nothing_usable_is_reported_and_rested(hasty, server):
    wait_until(
        lambda: providers(hasty)["stubborn"]["models"][0]["taunt"]["restingMs"], "a rest", ignoring=IndexError
    )
    wait_for_taunts(hasty, "stubborn", "backing_off", 10)
    in_row = hasty.metrics("duel")['tickstone_llm_unusable_in_row{provider="stubborn"}']
    assert 5 <= in_row == providers(hasty)["stubborn"]["taunts"]["unusable"] <= 9
    assert re.search("'stubborn' gave 5 unusable taunts in a row.*spent on reasoning", hasty.up.output)


def test_a_model_loads_however_long_that_takes(hasty, server):
    wait_for_taunts(hasty, "loader", "timeout", 2)
    assert server.loads_given_up == 0
    server.may_load.set()
    wait_for_taunts(hasty, "loader", "used")


def test_a_wrong_url_is_named_at_the_start(new_service):
    duel = new_service("duel", env={"llm_url": "localhost:11434"})
    assert duel.process.wait(30) == 2
    assert "URL of the LLM provider 'default' must be such as" in duel.output
