"""The queue at its limits, house agents in many duels at once, and what records say of real fights."""

import contextlib
from collections import Counter

from mock_llm import mock_llm
from support import wait_until
from support.clock import Clocks
from support.crowd import Crowd
from support.gateways import extra_gateway
from support.web import request

# No duel gets as far as its fight.
SLOW = {"rules.json": {"duels": {"announcementTicks": 2000}}}
QUICK = {"rules.json": {"duels": {"announcementTicks": 1, "countdownTicks": 1, "resultTicks": 2}}}


def running(stack, query=""):
    return stack.get(f"/v1/duels/running?{query}")


def fight_of(player):
    return player.until(lambda update: update.get("duel", {}).get("phase") == "DUEL_PHASE_FIGHTING")["duel"]


def record_of(stack, duel):
    wait_until(lambda: stack.http("GET", f"/v1/duels/{duel['id']}").status == 200, "the record")
    return stack.get(f"/v1/duels/{duel['id']}")


def side_of(duel, player):
    return next(fighter for fighter in duel["fighters"] if fighter["name"] == player.name)


def test_two_thousand_who_join_in_one_tick_are_all_in_a_duel_within_ten(new_stack, tmp_path):
    clocks = Clocks(tmp_path)
    stack = new_stack(tick_ms=200, env=clocks.env | {"house_duels": 0})
    with (
        contextlib.closing(Crowd(stack, 2000)) as crowd,
        clocks.held("tickstone-tick", stack.admin_url("tick")) as clock,
    ):
        crowd.send(lambda account: {"joinQueue": {"kitSet": ["", "novice", "veteran"][account % 3]}})
        waiting = []
        while len(waiting) < 10 and 0 not in waiting:
            clock.advance(200)
            tick = stack.inspect("tick")["tick"]
            wait_until(lambda tick=tick: stack.inspect("duel")["tick"] == tick, "the duel service")
            waiting.append(crowd.queued())
    assert (waiting[0], waiting[-1]) == (2000, 0), waiting

    fighters, cursor = Counter(), ""
    while not fighters or cursor:
        page = running(stack, f"limit=100&cursor={cursor}")
        fighters.update(
            each["name"] for duel in page["duels"] for each in duel["fighters"] if not each["house"]
        )
        cursor = page["next"]
    assert fighters == Counter(crowd.names)


def test_one_house_agent_fights_everybody_and_goes_on_after_a_restart(new_stack):
    rules = {"duels": {"announcementTicks": 100, "resultTicks": 2}}
    stack = new_stack(tick_ms=20, content={"rules.json": rules}, env={"house_agents": 1})
    players = [stack.player() for _ in range(4)]
    for player in players:
        player.do(joinQueue={"kitSet": "novice"})
        player.until(lambda update: "duel" in update)
    stack.kill("duel")
    records = [record_of(stack, duel) for duel in running(stack)["duels"]]
    assert len(records) == 4
    for record in records:
        house = next(fighter for fighter in record["fighters"] if fighter["house"])
        assert (house["name"], house["model"], house["verified"]) == ("Ash", "house-tactics", True)
        assert house["conduct"]["houseTicks"] == record["fightTicks"]
        assert (house["damageDealt"] > 0, record["reason"] != "disconnect") == (True, True)
    assert len(stack.get("/v1/duels?player=Ash")["duels"]) == 4
    wait_until(lambda: stack.get("/v1/worlds")["worlds"][0]["players"] == 5, "the doubles to leave")


def test_a_waiting_player_is_told_its_place_and_any_running_duel_can_be_found(new_stack):
    stack = new_stack(content=SLOW, env={"house_agents": 0, "max_fights": 7})
    players = [stack.player() for _ in range(17)]
    for player in players:
        player.do(joinQueue={})
        wait_until(lambda: running(stack)["queued"] < 2 or running(stack)["running"] == 7, "the pairing")
    assert [player.me["queuePlace"] for player in players[13:]] == [0, 1, 2, 3]
    players[14].do(leaveQueue={})
    assert [player.me["queuePlace"] for player in players[13:]] == [0, 0, 1, 2]

    watcher = stack.spectator()
    shown = {duel["id"] for duel in watcher.updates[0]["duels"]}
    (unseen,) = (duel for duel in running(stack)["duels"] if duel["id"] not in shown)
    (found,) = running(stack, f"player={unseen['fighters'][1]['name'].upper()}")["duels"]
    watcher.do(watch={"duel": found["id"]})
    assert (watcher.next()["duel"]["id"], found["secret"]) == (unseen["id"], "")

    for query in ("limit=101", "cursor=x"):
        assert stack.http("GET", f"/v1/duels/running?{query}").error["code"] == "bad_request"
    delayed = extra_gateway(stack, stream_delay_ticks=5)
    assert request("GET", delayed.url + "/v1/duels/running").error["code"] == "forbidden"


def test_the_pvp_kits_are_for_the_house_and_for_those_who_ask(new_stack):
    content = QUICK | {"kits.json": {"kitSets": [{"id": "pvp", "extends": "pvp", "houseWeight": 10000}]}}
    stack = new_stack(tick_ms=20, content=content, env={"house_duels": 1, "house_wait_ticks": 50})

    def is_fought(duel):
        return duel["kitSet"] == "pvp" and all(fighter["damageDealt"] > 0 for fighter in duel["fighters"])

    wait_until(lambda: is_fought(stack.get("/v1/stream/state")["duel"]), "blows", ignoring=KeyError)
    asks, does_not = stack.player(), stack.player()
    asks.do(joinQueue={"kitSet": "pvp"})
    does_not.do(joinQueue={})
    first, second = (player.until(lambda update: "duel" in update)["duel"] for player in (asks, does_not))
    assert first["kitSet"] == "pvp" != second["kitSet"]


def test_a_standing_plan_keeps_its_owners_choices_and_the_record_says_who_decided(new_stack):
    stack = new_stack(content=QUICK, env={"house_agents": 0})
    ada, bob = stack.player(), stack.socket()
    ada.do(setPlan={"plan": {"approach": "aggressive"}})
    bob.do(setPlan={"plan": {}})
    for player in (ada, bob):
        player.do(joinQueue={"kitSet": "veteran", "role": "melee", "model": "m"})
    duel = fight_of(ada)
    ada.until(lambda update: update["self"]["stance"]["prayers"], "the plan to pray")
    ada.do(setPrayer={"prayer": ada.me["stance"]["prayers"][0], "on": False})
    ada.do(equip={"item": "rune_2h_sword"})
    ada.do(setStyle={"style": "defensive"})

    def choices():
        me = ada.me
        return me["stance"]["style"], me["stance"]["prayers"], [worn["item"] for worn in me["equipment"]]

    chosen = choices()
    assert (chosen[0], "rune_2h_sword" in chosen[2]) == ("STYLE_DEFENSIVE", True)
    stack.wait_ticks(6)
    assert choices() == chosen
    assert ada.me["target"]["attacking"]
    bob.do(forfeit={})

    record = record_of(stack, duel)
    own, idle = side_of(record, ada), side_of(record, bob)
    assert (own["model"], own["conduct"]["ownTicks"], own["conduct"]["planCount"]) == ("m", 3, 1)
    assert own["conduct"]["planTicks"] == record["fightTicks"] - 3
    assert (idle["model"], idle["conduct"]["houseTicks"]) == ("", record["fightTicks"])
    assert (record["kind"], record["clock"], record["contentVersion"]) == ("scheduled", "realtime", 1)


def test_a_house_agents_model_is_named_only_if_a_plan_of_its_was_followed(new_stack):
    modes = {"Ash": "picky", "Brassjaw": "hidden_error"}
    agents = [{"id": name.lower(), "extends": name.lower(), "provider": mode} for name, mode in modes.items()]
    rules = {"duels": {"announcementTicks": 1, "limitTicks": 40, "freeHouseAgents": 0}}
    with mock_llm() as server:
        env = {"house_agents": 2, "llm_calls_per_minute": 100000}
        for mode in modes.values():
            env |= {f"llm_{mode}_url": f"{server.url}/{mode}", f"llm_{mode}_model": f"m-{mode}"}
        stack = new_stack(
            tick_ms=20, content={"rules.json": rules, "agents.json": {"agents": agents}}, env=env
        )
        record = wait_until(lambda: stack.get("/v1/duels?label=m-picky")["duels"], "a planned duel")[0]
    planned, failed = sorted(record["fighters"], key=lambda fighter: fighter["name"])
    assert (planned["verified"], planned["conduct"]["plans"][0]["plan"]["approach"]) == (
        True,
        "APPROACH_AGGRESSIVE",
    )
    assert planned["conduct"]["planTicks"] + planned["conduct"]["houseTicks"] == record["fightTicks"]
    assert (failed["model"], failed["conduct"]["houseTicks"]) == ("house-tactics", record["fightTicks"])
    models = stack.get("/v1/leaderboard")["models"]
    assert {row["name"]: row["verified"] for row in models} == {"m-picky": True, "house-tactics": True}


def test_a_fresh_account_that_forfeits_at_once_lifts_nobody_and_sinks_no_model(new_stack):
    stack = new_stack(tick_ms=20, content=QUICK, env={"house_agents": 0})
    farmer = stack.player()
    for _ in range(12):
        fresh = stack.player()
        farmer.do(joinQueue={"model": "mine"})
        fresh.do(joinQueue={"model": "house-tactics"})
        duel = fight_of(fresh)
        fresh.do(stop={})
        fresh.do(forfeit={})
        assert side_of(record_of(stack, duel), farmer)["ratingHeld"] == "no_blow"
    board = stack.get("/v1/leaderboard")
    assert board["models"] == []
    assert (len(board["agents"]), max(row["rating"] for row in board["agents"]) < 1500) == (12, True)
