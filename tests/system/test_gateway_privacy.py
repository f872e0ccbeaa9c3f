"""What a grave or an inventory holds stays out of MCP and the streams. test_durability.py has the other routes."""

import json

import pytest
from support import quantity_of, wait_until
from support.gateways import event_stream

SECRET = "test_rock"
FOR_LONG = 100000
CONTENT = {
    "items/test.json": [{"id": SECRET, "name": SECRET, "value": 0}],
    "starter.json": {"carried": []},
    "rules.json": {"death": {"graveTicks": FOR_LONG}, "duels": {"limitTicks": 5000}},
}


@pytest.fixture(scope="module")
def stack(new_module_stack):
    return new_module_stack(tick_ms=20, content=CONTENT, env={"house_agents": 0})


def give_secrets(stack, player):
    stack.admin("give", name=player.name, item=SECRET, quantity=9)


def leave_grave(stack, owner, place):
    """Gives the grave's id, with its owner standing on it."""
    stack.admin("teleport", name=owner.name, **place)
    give_secrets(stack, owner)
    tick = stack.admin("damage", name=owner.name, amount=1000)["tick"]
    owner.until(lambda update: update["tick"] > tick and not update["self"]["dead"], "the respawn")
    stack.admin("teleport", name=owner.name, **place)
    wanted = {"kind": "KIND_GRAVE", "name": owner.name}.items()
    return wait_until(lambda: [e["id"] for e in owner.entities.values() if wanted <= e.items()])[0]


def open_and_empty(owner, grave):
    owner.do(interact={"target": grave})
    assert quantity_of(wait_until(lambda: owner.events("corpseLoot"))[-1]["items"], SECRET) == 6
    owner.do(loot={"target": grave})
    return wait_until(lambda: owner.events("corpseEmpty"))[-1]["tick"]


def test_mcp_shows_a_graves_items_to_its_owner_alone(stack):
    def call(player, tool, **arguments):
        params = {"name": tool, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        return stack.http("POST", "/mcp", message, token=player.token).ok()["result"]["content"][0]["text"]

    place = {"x": 0, "z": -42}
    owner, other = stack.socket(), stack.player()
    stack.admin("teleport", name=other.name, **place)
    start = json.loads(call(other, "observe"))["tick"]
    grave = leave_grave(stack, owner, place)
    heard = [call(other, "observe", after=start)]
    assert grave in [entity["id"] for entity in json.loads(heard[0])["nearby"]]
    for action in ("interact", "loot"):
        heard.append(call(other, "act", command={action: {"target": grave}}))
        assert json.loads(heard[-1])["error"]["code"] == "not_yours"
    start = json.loads(call(owner, "observe"))["tick"]
    open_and_empty(owner, grave)
    heard += [call(other, "observe", after=start), call(other, "wait", ticks=1, after=start)]
    assert SECRET in json.dumps(json.loads(call(owner, "observe", after=start))["events"])
    assert SECRET not in "".join(heard)


def test_the_streams_show_neither_a_grave_by_the_arena_nor_a_fighters_inventory(stack):
    owner, fighters, spectator = stack.socket(), [stack.socket(), stack.socket()], stack.spectator()
    for fighter in fighters:
        give_secrets(stack, fighter)
        fighter.do(joinQueue={})
    duel = spectator.until(lambda u: u.get("duel", {}).get("phase") == "DUEL_PHASE_FIGHTING")["duel"]
    with event_stream(stack.url) as events:
        grave = leave_grave(stack, owner, {"x": duel["bounds"]["minX"] - 2, "z": duel["bounds"]["minZ"]})
        assert grave in owner.entities
        assert grave not in spectator.entities, "a view of a fight has nothing of the world"
        heard = [stack.get("/v1/stream/state")]
        last = open_and_empty(owner, grave)
        while heard[-1]["tick"] <= last:
            heard.append(next(events)[1])
    assert all(len(state["entities"]) == 2 for state in heard)
    assert SECRET not in json.dumps(heard)
