"""Portals, gifts and item spawns on the real services, through crashes and publishes."""

import json

import pytest
from support import Refused, quantity_of, wait_until
from support.stack import write_content

CAVE = {
    "id": "cave",
    "name": "Cave",
    "bounds": [500, 500, 509, 509],
    "portals": [["ladder", [505, 505], [2, 2], True]],
    "itemSpawns": [["coins", [505, 503], 1000, 100000], ["cape", [504, 504]]],
    "npcs": [["hermit", [506, 504]]],
}
GREETING = {"id": "hi", "text": "Hello.", "responses": [{"text": "A gift?", "give": ["shark"]}]}
NPCS = [
    {"id": "hermit", "name": "Hermit", "movement": {"type": "stationary"}, "dialogue": {"nodes": [GREETING]}}
]


@pytest.fixture
def stack(new_stack):
    content = {"world-areas.json": [CAVE], "npcs.json": NPCS, "rules.json": {"death": {"graveTicks": 100000}}}
    return new_stack(content=content, env={"house_agents": 0, "lease_ms": 500})


def seen(player, **wanted):
    return [entity for entity in player.observe()["entities"] if wanted.items() <= entity.items()]


def descend(stack):
    player = stack.player()
    (ladder,) = seen(player, contentId="ladder")
    assert ladder["leadsTo"] == {"x": 505, "z": 504}
    player.do(interact={"target": ladder["id"]})
    player.until(lambda update: update["self"]["x"] == 505)
    return player


def greet(player):
    player.do(interact={"target": seen(player, contentId="hermit")[0]["id"]})
    (terms,) = player.me["session"]["dialogue"]["terms"]
    return terms


def settle(player):
    tick = player.observe()["tick"]
    player.until(lambda update: update["durableTick"] >= tick)


def log_out(stack, player):
    player.do(logout={})
    held = "SELECT 1 FROM characters WHERE name = %s AND epoch IS NOT NULL"
    wait_until(lambda: not stack.sql(held, [player.name]), "the last save")


def test_a_crash_gives_no_second_gift_and_fills_no_spawn(stack):
    ada = descend(stack)
    assert "refusal" not in greet(ada)
    ada.do(choose={"response": 0})
    ada.do(pickUp={"target": seen(ada, contentId="coins")[0]["id"]})
    settle(ada)
    stack.kill("tick")

    assert [item["contentId"] for item in seen(ada, kind="KIND_ITEM")] == ["cape"]
    assert greet(ada)["refusal"]["code"] == "already_chosen"
    with pytest.raises(Refused, match="already_chosen"):
        ada.do(choose={"response": 0})
    assert quantity_of(ada.me["inventory"], "shark") == 1
    moves = json.loads(stack.cli("admin", "items", ada.name, "--json").stdout)["moves"]
    assert [(move["item"], move["reason"]) for move in moves] == [("coins", "spawn"), ("shark", "dialogue")]
    stack.cli("audit")


def test_land_that_is_cut_off_or_removed_strands_no_grave_and_no_saved_player(stack):
    ada, bob = descend(stack), descend(stack)
    log_out(stack, bob)
    stack.admin("give", name=ada.name, item="shark", quantity=5)
    stack.admin("damage", name=ada.name, amount=99)
    ada.until(lambda update: not update["self"]["dead"])
    assert seen(ada, kind="KIND_GRAVE") == []

    sealed = {"world-areas.json": [{"id": "cave", "extends": "cave", "portals": []}]}
    stack.cli("content", "publish", "--over-current", write_content(stack.folder / "sealed", sealed))
    ada.until(lambda _: "items_moved" in [notice["code"] for notice in ada.events("notice")])
    settle(ada)
    assert [
        event["player"] for event in stack.get("/v1/admin/audit-events?action=GRAVE_MOVED")["events"]
    ] == [ada.name]
    back = stack.socket(bob.name)
    assert (back.me["x"], back.me["z"]) == (0, 0)
    wait_until(lambda: [notice["code"] for notice in back.events("notice")] == ["land_changed"], "the notice")

    # The grave's new land goes too, while the world is down.
    (grave,) = seen(ada, kind="KIND_GRAVE")
    pond = {"id": "pond", "name": "Pond", "bounds": [0, 0, 0, 0], "terrain": [["water", [0, 0, 0, 0]]]}
    flooded = {"world-areas.json": [pond], "starter.json": {"spawn": [0, 3]}}
    with stack.held_down("tick"):
        stack.cli("content", "publish", "--over-current", write_content(stack.folder / "flooded", flooded))
    stack.wait_ready()
    (moved,) = wait_until(
        lambda: [each for each in seen(ada, kind="KIND_GRAVE") if each["x"] or each["z"]], "a move"
    )
    assert moved["itemCount"] == grave["itemCount"]
    ada.do(loot={"target": moved["id"]})
    ada.until(lambda update: quantity_of(update["self"]["inventory"], "shark") == 5)
    stack.cli("audit")
