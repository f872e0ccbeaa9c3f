"""Models in a tournament: calls in flight, tokens, the budget, and a provider's troubles."""

import os
import signal
import threading
from contextlib import ExitStack

import pytest
from model_server import chat, error, model_server
from tournaments import BRAWLER, EATER, Folder, is_running, wait_until

#: One call lasts a good part of a duel.
ATTACK = chat("attack\nwait 20")


@pytest.fixture
def out(tmp_path):
    return Folder(tmp_path / "out")


@pytest.fixture
def model(monkeypatch):
    """Serves llm:big from a script."""
    with ExitStack() as stack:

        def serve(*script):
            server = stack.enter_context(model_server(*script))
            monkeypatch.setenv("TICKSTONE_LLM_BIG_URL", server.url)
            monkeypatch.setenv("TICKSTONE_LLM_BIG_MODEL", "large")
            monkeypatch.setenv("TICKSTONE_LLM_BIG_API_KEY", "a-very-secret-key")
            return server

        yield serve


def test_one_command_ranks_all_four_kinds(out, model):
    server = model(chat("I would rather not."), ATTACK)
    out.run("llm:big", "bot:house", EATER, BRAWLER, duels=1)
    assert all(each["duels"] == 3 and each["low"] < each["high"] for each in out.summary["entrants"])
    big, calls = out.entrant("llm:big"), len(server.requests)
    assert (big["turns"], big["inputTokens"], big["outputTokens"]) == (calls, 7 * calls, 3 * calls)
    assert sum(each["failedTurns"] for each in out.summary["entrants"]) == big["failures"]["nonsense"] == 1
    written = b"".join(path.read_bytes() for path in out.path.rglob("*") if path.is_file())
    assert b"I would rather not." in written
    assert b"a-very-secret-key" not in written


@pytest.mark.parametrize(
    "entrants", [("llm:big", "exec:sh hang.sh"), ("llm:big", "py:hang.py"), ("bot:house", "exec:sh hang.sh")]
)
def test_a_hung_program_does_not_outlive_a_tournament_that_is_killed(out, model, entrants):
    """Against a bot it is the child of a worker, and against a model, of the killed process itself."""
    model(ATTACK)
    out.file("hang.sh", 'sleep 200 & echo "$$ $!" >pids.part; mv pids.part pids; wait')
    out.file("hang.py", "import os; os.system('sh hang.sh')")
    process, pids = out.start(*entrants, "--duels", 1, "--workers", 2), out.path.parent / "pids"
    wait_until(pids.exists)
    os.killpg(process.pid, signal.SIGKILL)
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))
    out.finish(process, -signal.SIGKILL)


def test_many_calls_are_in_flight_at_once(out, model):
    everyone = threading.Barrier(24, timeout=60)

    def when_all_have_asked(_):
        everyone.wait()
        return ATTACK

    model(*[when_all_have_asked] * 24, ATTACK)
    out.run("llm:big", "bot:house", duels=24)
    assert not everyone.broken


def test_the_budget_stops_it_and_a_higher_one_resumes_it(out, model, tmp_path):
    server = model(ATTACK)
    whole = Folder(tmp_path / "whole").run("llm:big", "bot:house", duels=6)
    budget = whole.summary["tokens"] // 2
    server.requests.clear()
    assert "--max-tokens" in out.run("llm:big", "bot:house", "--max-tokens", budget, duels=6).stderr
    assert out.summary["stopped"] == "budget"
    assert 0 < len(out.rows) < 6
    assert budget <= out.summary["tokens"] <= 10 * len(server.requests) <= budget + 50
    server.requests.clear()
    out.run("llm:big", "bot:house", "--max-tokens", budget, duels=6)
    assert not server.requests
    assert out.run("llm:big", "bot:house", "--max-tokens", 10**6, duels=6).rows == whole.rows


def test_a_model_with_other_settings_does_not_resume(out, model, monkeypatch):
    model(ATTACK)
    out.run("llm:big", "bot:house", duels=1)
    monkeypatch.setenv("TICKSTONE_LLM_BIG_TEMPERATURE", "0.5")
    assert "TEMPERATURE of llm:big: null there, 0.5 now" in out.refusal("llm:big", "bot:house")


def test_a_rate_limit_is_not_the_models_time(out, model):
    model(error(429, "slow down", {"Retry-After": "3"}), ATTACK)
    out.run("llm:big", "bot:house", "--turn-ms", 2500, "--bank-ms", 0, duels=1)
    assert out.entrant("llm:big")["failures"]["timeout"] == 0


def test_a_refused_key_stops_it_and_rates_nobody(out, model):
    model(error(401, "wrong key"))
    assert "HTTP 401: wrong key" in out.run("llm:big", "bot:house", status=1).stderr
    assert out.journalled == 0


def test_a_turn_lost_to_the_provider_can_be_played_again(out, model):
    # Both duels ask at once, and a refusal before any answer would stop the tournament.
    model(ATTACK, ATTACK, error(400, "not today"), ATTACK)
    assert out.run("llm:big", "bot:house").entrant("llm:big")["failures"]["provider"] == 1
    assert "Resuming: 1 of 2" in out.run("llm:big", "bot:house", "--redo", "provider").stderr
    assert out.entrant("llm:big")["failedTurns"] == 0
