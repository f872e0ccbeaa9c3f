"""Records, ratings and the search for duels, with the test in the place of the worlds and the hosts of matches."""

import base64
import csv
import io
import itertools
import json
from urllib.parse import urlencode

import pytest
from google.protobuf import json_format
from support import message, unique_name, wait_until
from support.store import ALONE, World, connect

_ids = itertools.count(1_000_000)


@pytest.fixture(scope="module")
def stack(new_module_stack):
    started = new_module_stack(without=["world", "tick", "duel"], env=ALONE["env"])
    wait_until(lambda: started.http("GET", "/v1/duels").status == 200, "the gateway", ignoring=OSError)
    return started


class Arena:
    """Each has a kit set, and so boards, of its own."""

    def __init__(self, stack, store):
        self.stack, self.store, self.kit_set = stack, store, unique_name("kits")
        self.accounts = {}

    def account(self, *, house=False):
        name = unique_name()
        self.store.ask("ReserveHouseAccounts" if house else "CreateAccountsRequest", names=[name])
        self.accounts[name] = self.stack.sql("SELECT account_named(%s)", [name])[0][0]
        return {"name": name, "damageDealt": 9} | ({"house": True, "model": "house-tactics"} if house else {})

    def veteran(self):
        """An account with an even record against the house."""
        side = self.account()
        for _ in range(3):
            self.win(side, bot())
            self.win(bot(), side)
        return side

    def finished(self, winner, loser, **fields):
        duel = {"id": next(_ids), "fighters": [winner, loser], "winner": winner["name"], "reason": "kill"}
        duel |= {"kind": "match", "clock": "lockstep", "kitSet": self.kit_set, "rated": True} | fields
        replay = json_format.ParseDict({"duel": duel, "content": "{}"}, message("Replay")())
        return {
            "duel": duel,
            "accounts": [self.accounts.get(side["name"], 0) for side in (winner, loser)],
            "replay": base64.b64encode(replay.SerializeToString()).decode(),
        }

    def win(self, winner, loser, **fields):
        return self.store.ask("StoreMatch", finished=self.finished(winner, loser, **fields))

    def board(self, kind="agents", **query):
        rows = self.stack.get("/v1/leaderboard?" + urlencode({"kitSet": self.kit_set} | query))[kind]
        return {row["name"]: row for row in rows}

    def search(self, **query):
        return [duel["id"] for duel in self.stack.get("/v1/duels?" + urlencode(query))["duels"]]


def bot(name="house", rating=1500):
    return {"name": f"bot:{name}", "house": True, "ratingBefore": rating, "damageDealt": 9}


def rank(row):
    return row["rating"] - 2 * row["deviation"]


@pytest.fixture
def arena(stack):
    with connect(stack) as store:
        yield Arena(stack, store)


@pytest.mark.parametrize(("reason", "damage"), [("forfeit", 0), ("timeout", 0), ("forfeit", 1), ("kill", 9)])
def test_twelve_fresh_accounts_lift_nobody_and_sink_no_model(arena, reason, damage):
    farmer, rival, house = arena.account(), arena.veteran(), arena.account(house=True)
    arena.win(rival | {"model": "rival-model"}, house)
    before = arena.board("models")
    for model in ["house-tactics", "rival-model"] * 6:
        fresh = arena.account() | {"model": model, "damageDealt": damage}
        arena.win(farmer | {"damageDealt": damage, "model": "farmed"}, fresh, reason=reason)
        arena.win(house | {"damageDealt": damage}, fresh, reason=reason)

    agents, models = arena.board(), arena.board("models")
    assert next(iter(agents)) == rival["name"]
    for row in (agents.get(farmer["name"]), models.get("farmed"), agents[house["name"]]):
        assert row is None or (row["rating"], row["deviation"]) == (1500, 350)
    assert models["house-tactics"] == before["house-tactics"]
    assert models["rival-model"]["rating"] == before["rival-model"]["rating"] > 1500


def test_a_ring_with_records_lifts_nobody_above_what_it_has_proven(arena):
    ring = [arena.veteran() for _ in range(4)]
    proven = max(map(rank, arena.board().values()))
    farmer = arena.account()
    for loser in ring * 8:
        if loser is not ring[0]:
            arena.win(ring[0], loser)
        record = arena.win(farmer, loser)
    assert max(map(rank, arena.board().values())) == pytest.approx(proven)
    assert record["fighters"][0]["ratingHeld"] in ("at_proven_rank", "opponent_too_weak")


def test_losing_on_purpose_does_not_fatten_the_house_or_a_bot(arena):
    thrower, house = arena.veteran(), arena.account(house=True)
    for _ in range(5):
        assert arena.win(house, thrower)["fighters"][0]["ratingHeld"] == "house"
        assert arena.win(bot("random", 900), thrower)["fighters"][0]["ratingAfter"] == 900
    assert (arena.board()[house["name"]]["rating"], arena.board()[house["name"]]["wins"]) == (1500, 5)
    assert "bot:random" not in arena.board()

    newcomer = arena.account()
    assert arena.win(newcomer, bot("random", 900))["fighters"][0]["ratingHeld"] == "opponent_too_weak"
    assert arena.win(house, arena.account(house=True))["fighters"][0]["ratingAfter"] > 1600


def test_an_unrated_or_cancelled_match_moves_nothing(arena):
    ada = arena.account() | {"model": "m"}
    arena.win(ada, bot(), rated=False, unratedReason="seed")
    cancelled = arena.finished(ada, bot(), reason="cancelled") | {"replay": ""}
    assert arena.store.ask("StoreMatch", finished=cancelled)["unratedReason"] == "cancelled"
    assert (arena.board(), arena.board("models")) == ({}, {})
    assert len(arena.search(player=ada["name"])) == 2


def test_ratings_are_apart_by_kit_set_and_clock_and_together_overall(arena):
    ada, other_set = arena.account(), unique_name("kits")
    arena.win(ada, bot())
    arena.win(ada, bot(), kitSet=other_set)
    last = arena.win(bot(), ada, clock="realtime")["fighters"][1]
    assert last["boardRatingBefore"] == 1500 < last["ratingBefore"]

    def tally(**query):
        row = arena.board(limit=500, **query)[ada["name"]]
        return row["wins"], row["losses"], row["rating"] > 1500

    assert tally(clock="lockstep") == tally(kitSet=other_set) == (1, 0, True)
    assert tally(clock="realtime") == (0, 1, False)
    assert tally(kitSet="") == (2, 1, True)
    boards = arena.stack.get("/v1/leaderboard")["boards"]
    assert [each["clock"] for each in boards if each["kitSet"] == arena.kit_set] == ["lockstep", "realtime"]
    call = {"name": "leaderboard", "arguments": {"kitSet": other_set, "clock": "lockstep", "limit": 5}}
    by_mcp = arena.stack.http(
        "POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    )
    assert [row["name"] for row in json.loads(by_mcp.ok()["result"]["content"][0]["text"])["agents"]] == [
        ada["name"]
    ]
    assert arena.stack.http("GET", "/v1/leaderboard?clock=slow").error["code"] == "bad_request"


def test_only_those_whom_the_operator_vouches_for_count_for_a_verified_model(stack, arena):
    model = unique_name("model")
    ada, pretender = (arena.veteran() | {"model": model} for _ in range(2))
    arena.win(pretender, bot())
    assert [(row["verified"], row["wins"]) for row in arena.board("models").values()] == [(False, 1)]

    stack.cli("admin", "vouch", ada["name"], model, "I run it")
    assert arena.board("models") == {}, "what the claim earned does not carry over"
    assert model in stack.cli("admin", "vouches").stdout
    assert arena.win(ada, bot())["fighters"][0]["verified"]
    earned = arena.board("models")[model]
    assert (earned["verified"], earned["wins"], round(earned["rating"])) == (True, 1, 1675)

    assert not arena.win(bot(), pretender)["fighters"][1]["verified"]
    arena.win(pretender | {"model": "a-claim"}, ada)
    arena.win(pretender | {"model": ""}, ada)
    for _ in range(5):
        arena.win(pretender | {"model": "a-claim"}, bot())
    models = arena.board("models")
    assert models[model] == earned
    assert list(models) == [model, "a-claim"], "claims come last"
    assert rank(models["a-claim"]) > rank(earned)

    stack.cli("admin", "unvouch", ada["name"], model)
    assert not arena.board("models")[model]["verified"]
    log = stack.get(f"/v1/admin/audit-events?player={ada['name']}")["events"]
    assert [event["action"] for event in log if model in event["details"]] == [
        "OPERATOR_UNVOUCH",
        "OPERATOR_VOUCH",
    ]
    for arguments in (
        ["unvouch", ada["name"], model],
        ["vouch", "nobody", model],
        ["vouch", ada["name"], "é"],
    ):
        stack.cli("admin", *arguments, status=1)
    assert stack.http("POST", "/v1/admin/vouch", {"name": ada["name"], "model": model}).status == 401


def test_a_house_agents_model_starts_afresh_whatever_was_claimed_for_it(arena):
    model, claimant = unique_name("model"), arena.veteran()
    house, other = arena.account(house=True), arena.account(house=True)
    world = World(arena.store)
    world.commit(duels=[arena.finished(other, claimant | {"model": model})])
    world.commit(
        duels=[
            arena.finished(other, claimant | {"model": model}),
            arena.finished(house | {"model": model}, other),
        ]
    )
    row = arena.board("models")[model]
    assert (row["verified"], row["wins"], row["losses"], round(row["rating"])) == (True, 1, 0, 1662)


def test_a_match_is_stored_once_however_often_it_comes_and_a_bad_one_spoils_no_other(stack, arena):
    ada = arena.account()
    matches = [arena.finished(ada, bot()) for _ in range(150)]
    nameless = arena.finished(ada, {"name": "no such account"})
    for each in [*matches[:70], nameless, *matches[70:], *matches[::7]]:
        arena.store.send("StoreMatch", {"finished": each})
    late = matches[0] | {"duel": matches[0]["duel"] | {"reason": "cancelled"}}
    assert arena.store.ask("StoreMatch", finished=late)["reason"] == "kill"
    assert arena.store.refusal("StoreMatch", finished=nameless) == "internal"
    assert arena.store.refusal("StoreMatch") == "bad_request"
    assert arena.board()[ada["name"]]["wins"] == len(arena.search(player=ada["name"], limit=500)) == 150
    assert stack.get(f"/v1/duels/{matches[-1]['duel']['id']}/replay")["content"] == "{}"


def test_duels_are_found_by_every_filter_and_any_two_together(stack, arena):
    ada, bob, label, other_set = arena.account(), arena.account(), unique_name("run"), unique_name("kits")
    records = [
        arena.win(ada, bot("ladder3"), label=label),
        arena.win(bob, ada, kitSet=other_set),
        arena.win(bot("ladder3"), bob | {"model": label}),
        arena.win(ada | {"model": label}, bob, label=label),
    ]
    ids = [record["id"] for record in records]
    for duel, day in zip(ids, range(1, 5), strict=True):
        stack.sql("UPDATE duels SET finished_at = %s WHERE id = %s", [f"2001-01-0{day}T00:00:00Z", duel])
    filters = [
        ({"player": ada["name"].upper()}, {0, 1, 3}),
        ({"opponent": bob["name"]}, {1, 2, 3}),
        ({"opponent": "bot:ladder3"}, {0, 2}),
        ({"label": label}, {0, 2, 3}),
        ({"kitSet": arena.kit_set}, {0, 2, 3}),
        ({"until": "2001-01-03"}, {0, 1}),
        ({"since": "2001-01-02T02:00:00+02:00", "until": "2002-01-01"}, {1, 2, 3}),
    ]
    for (first, found), (second, also_found) in itertools.combinations_with_replacement(filters, 2):
        if first is second or not first.keys() & second.keys():
            assert arena.search(**first | second) == [
                ids[i] for i in sorted(found & also_found, reverse=True)
            ]
    assert arena.search(player=ada["name"], opponent=ada["name"]) == arena.search(label="'; --") == []

    page = stack.get(f"/v1/duels?label={label}&limit=2")
    assert arena.search(label=label, cursor=page["next"]) == ids[:1]
    for query in ("since=yesterday", "until=2001-02-30", "format=xml", "label=" + "x" * 257):
        refusal = stack.http("GET", f"/v1/duels?{query}").error
        assert (refusal["code"], query.split("=")[0] in refusal["message"]) == ("bad_request", True)


def test_csv_has_each_duel_and_no_cell_that_a_spreadsheet_would_run(stack, arena):
    ada = arena.account() | {"model": "@SUM(1)", "conduct": {"ownTicks": 4, "thinkingMs": 1200}}
    labels = {"=1+1": "'=1+1", " -2": "' -2", 'a,"b"': 'a,"b"', "x;+1": "x;'+1", "run-1": "run-1"}
    for label in labels:
        arena.win(ada, bot(), label=label)

    def read(query):
        answer = stack.http("GET", f"/v1/duels?format=csv&kitSet={arena.kit_set}&{query}")
        assert answer.headers["Content-Type"] == "text/csv; charset=utf-8"
        return list(csv.DictReader(io.StringIO(answer.text), strict=True)), answer.headers["X-Next-Cursor"]

    newer, cursor = read("limit=3")
    older, end = read(f"cursor={cursor}")
    assert ([row["label"] for row in reversed(newer + older)], end) == (list(labels.values()), None)
    wanted = {
        "firstModel": "'@SUM(1)",
        "firstThinkingMs": "1200",
        "firstRatingBefore": "1500.0",
        "rated": "true",
    }
    assert (wanted | {"secondName": "bot:house", "secondOwnTicks": ""}).items() <= older[-1].items()


def test_only_old_replays_of_unrated_matches_are_forgotten(stack, arena):
    ada, bob = arena.account(), arena.account()
    challenge = arena.finished(ada, bob, kind="challenge", rated=False)
    World(arena.store).commit(duels=[challenge])
    ids = [arena.win(ada, bot(), rated=rated)["id"] for rated in (False, False, True)] + [
        challenge["duel"]["id"]
    ]
    for duel, age in zip(ids, ["72:00", "71:55", "9999:00", "9999:00"], strict=True):
        stack.sql("UPDATE replays SET stored_at = now() - %s::interval WHERE duel = %s", [age, duel])
    stack.kill("store", wait=False)

    def kept():
        return [duel for (duel,) in stack.sql("SELECT duel FROM replays WHERE duel = ANY (%s)", [ids])]

    wait_until(lambda: ids[0] not in kept(), "the replay to go")
    assert sorted(kept()) == sorted(ids[1:])
    assert stack.sql("SELECT count(*) FROM duels WHERE id = ANY (%s)", [ids]) == [(4,)]
