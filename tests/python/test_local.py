"""Matches without a server, and that they are the server's. tests/system/test_python.py supplies the stack."""

import copy
import gc
import json
import os
import pickle
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from test_client import PASSWORD, new_name

from tickstone import RefusedError, local
from tickstone.local import Content, LocalMatch
from tickstone.v1.command_pb2 import Attack, Command, Eat, Forfeit
from tickstone.v1.replay_pb2 import Replay

TICKSTONE = Path(__file__).parents[2] / "build/bin/tickstone"


@pytest.fixture(scope="module")
def content():
    return Content()


def attack(side):
    return [Command(attack=Attack(target=2 - side))]


def post(path, body=None, token=""):
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with urllib.request.urlopen(
        urllib.request.Request(os.environ["TICKSTONE_URL"] + path, data, headers), timeout=60
    ) as answer:
        return json.load(answer)


def without_the_servers_own(seen):
    """A server numbers its content, sets its own pace, times each turn, and keeps ratings."""
    del seen["contentVersion"], seen["tickMs"]
    for key in ("contentVersion", "finishedAt"):
        seen["duel"].pop(key)
    for fighter in seen["duel"]["fighters"]:
        fighter.get("conduct", {}).pop("thinkingMs", None)
        for key in [key for key in fighter if "rating" in key.lower()]:
            del fighter[key]
    return seen


@pytest.mark.parametrize(("kit_set", "bot"), [("novice", "bot:random"), ("pvp", "bot:ladder6")])
def test_a_seed_gives_the_observations_that_a_server_gives(content, kit_set, bot):
    name = new_name()
    token = post("/v1/accounts", {"name": name, "password": PASSWORD})["token"]
    number = post("/v1/matches", {"opponent": bot, "kitSet": kit_set, "seed": 7}, token)["id"]
    match = LocalMatch(content, (name, bot), kit_set=kit_set, seed=7, match_id=number)
    seen = post(f"/v1/matches/{number}", token=token)
    while True:
        assert without_the_servers_own(json.loads(match.observe_json(0))) == without_the_servers_own(seen)
        if match.over:
            break
        commands = [{"attack": {"target": 2}}, {"eat": {"item": "no such food"}}]
        turn = {"turn": match.turn, "commands": commands, "ticks": 1 + match.turn % 5}
        match.play_json(0, json.dumps(turn))
        seen = post(f"/v1/matches/{number}/turn", turn, token)
    assert match.turn > 5
    assert match.result.reason == "kill"


@pytest.mark.parametrize("bot", local.bots())
def test_a_bot_plays_either_side_and_the_replay_verifies(content, bot, tmp_path):
    for sides in ((bot, "bot:house"), ("bot:house", bot)):
        match = LocalMatch(content, sides, kit_set="pvp", seed=3)
        assert match.over
        assert all(fighter.conduct.house_ticks == match.turn for fighter in match.result.fighters)
        assert match.result.winner == match.result.fighters[match.winner].name
        assert match.replay() == LocalMatch(content, sides, kit_set="pvp", seed=3).replay()
    assert len({fighter.name for fighter in match.analysis().fighters}) == 2
    (tmp_path / "duel.replay").write_bytes(match.replay())
    subprocess.run([TICKSTONE, "replay", "verify", tmp_path / "duel.replay"], check=True)


def test_the_stronger_bot_wins_from_either_side_with_the_sides_own_kits(content):
    for seed in range(10):
        first = LocalMatch(content, ("bot:house", "bot:random"), kit_set="pvp", seed=seed)
        second = LocalMatch(content, ("bot:random", "bot:house"), kit_set="pvp", seed=seed)
        assert (first.winner, second.winner) == (0, 1)
        assert [each.kit for each in first.result.fighters] == [each.kit for each in second.result.fighters]


def test_a_tick_waits_for_both_sides_and_shows_neither_the_others_turn(content):
    match = LocalMatch(content, ("ada", "bob"), roles=("melee", "mage"), models=("m1", "m2"), seed=1)
    before = match.observe_bytes(1)
    match.play(0, attack(0), ticks=3, thinking_ms=40)
    assert (match.asked, match.turn, match.observe_bytes(1)) == ((1,), 0, before)
    with pytest.raises(RefusedError, match="no turn to send"):
        match.play(0)
    match.play(1, [Command(eat=Eat(item="no such food")), *attack(1)])
    assert (match.asked, match.turn) == ((1,), 1)
    assert [result.error.code for result in match.observe(1).results] == ["unknown_item", ""]
    with pytest.raises(RuntimeError, match="not over"):
        match.replay()
    match.play(1, [Command(forfeit=Forfeit())], thinking_ms=2)
    assert (match.winner, match.result.reason, match.observe(0).match.over) == (0, "forfeit", True)
    fighters = Replay.FromString(match.replay()).duel.fighters
    assert [(each.role, each.model, each.conduct.thinking_ms) for each in fighters] == [
        ("melee", "m1", 40),
        ("mage", "m2", 2),
    ]


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("", "bad_request", "JSON"),
        ('{"commands":[{"dance":{}}]}', "bad_request", "dance"),
        ('{"turn":9}', "future_turn", "at turn 2"),
        ('{"turn":1}', "stale_turn", "at turn 2"),
        ('{"ticks":100001}', "bad_request", "at most"),
        (" " * 70000, "too_large", "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_turn_leaves_the_side_asked(content, text, code, words):
    match = LocalMatch(content, ("bot:house", "ada"), seed=1)
    match.play(1)
    match.play_json(1, "{}")
    with pytest.raises(RefusedError, match=words) as refused:
        match.play_json(1, text)
    assert (refused.value.code, match.asked, match.turn) == (code, (1,), 2)


@pytest.mark.parametrize(
    ("sides", "terms", "words"),
    [
        (("bot:nobody", "ada"), {}, "there are bot:random, bot:house"),
        (("ada", "bot:nobody"), {}, "there are bot:random, bot:house"),
        (("ada", "ada"), {}, "different names"),
        (("py:agent.py", "ada"), {}, "only ASCII letters"),
        ("ab", {}, "a pair"),
        (("ada", "bob"), {"roles": "melee"}, "roles must be a pair"),
        (("ada", "bob"), {"roles": ("melee", "mage", "mage")}, "roles must be a pair"),
        (("ada", "bob"), {"kit_set": "none"}, "there are .*pvp"),
        (("ada", "bob"), {"kit_set": "novice", "roles": ("", "bard")}, "it has melee"),
    ],
)
def test_bad_terms_say_what_is_allowed(content, sides, terms, words):
    with pytest.raises(ValueError, match=words):
        LocalMatch(content, sides, **terms)


def test_a_match_keeps_its_content_and_only_content_is_copied(content):
    match = LocalMatch(pickle.loads(pickle.dumps(content)), ("ada", "bot:house"), kit_set="novice")
    gc.collect()
    match.play(0, attack(0), ticks=100000)
    assert match.analysis().fighters[0].name == "ada"
    assert {"melee", "mage"} <= set(match.content.kit_sets["novice"])
    with pytest.raises(TypeError):
        copy.copy(match)


def test_a_servers_content_gives_the_same_fight(content):
    served = pickle.loads(pickle.dumps(Content.from_bundle(json.dumps(post("/v1/content")).encode())))
    ours, theirs = (
        LocalMatch(each, ("bot:house", "bot:ladder6"), kit_set="pvp", seed=5) for each in (content, served)
    )
    assert (ours.turn, ours.result.fighters) == (theirs.turn, theirs.result.fighters)
    with pytest.raises(ValueError, match="not valid JSON"):
        Content.from_bundle(b"{")


def test_it_needs_no_numpy():
    subprocess.run(
        [sys.executable, "-c", "import sys, tickstone.local; assert 'numpy' not in sys.modules"], check=True
    )
