"""Trade on the real services: over each kind of client, and through a crash at each step."""

import json
import os
import signal

import pytest
from support import Refused, quantity_of, wait_until

COINS = {"item": "coins", "quantity": 7}
SCIMITAR = {"item": "rune_scimitar", "quantity": 1}


def trade_of(player):
    return player.observe().get("trade")


def steps(ada, bob):
    """Ada's coins for Bob's scimitar."""
    yield lambda: ada.do(trade={"name": bob.name})
    yield lambda: bob.do(trade={"name": ada.name})
    yield lambda: ada.do(setOffer={"items": [COINS]})
    yield lambda: bob.do(setOffer={"items": [SCIMITAR]})
    for player in (ada, bob, ada, bob):
        yield lambda player=player: player.do(acceptTrade={"revision": trade_of(player)["revision"]})


def new_pair(stack):
    ada, bob = stack.player(), stack.player()
    stack.admin("give", name=bob.name, **SCIMITAR)
    return ada, bob


def holdings(*players):
    inventories = [player.me["inventory"] for player in players]
    return [(quantity_of(each, "coins"), quantity_of(each, "rune_scimitar")) for each in inventories]


def test_a_trade_is_shown_to_both_and_to_nobody_else_and_goes_into_the_history(stack):
    ada, bob = new_pair(stack)
    (coins, _), _ = holdings(ada, bob)
    socket, onlooker = stack.socket(bob.name, encoding="proto"), stack.socket()
    ask, ask_back, *rest = steps(ada, bob)
    ask()
    assert [each["name"] for each in bob.me["tradeRequests"]] == [ada.name]
    assert {"trade", "declineTrade"} <= set(bob.me["legal"])
    ask_back()
    ada.do(setOffer={"items": [COINS | {"quantity": 9}]})
    seen = trade_of(bob)["revision"]
    rest[0]()
    with pytest.raises(Refused, match="stale_revision"):
        bob.do(acceptTrade={"revision": seen})
    other = socket.until(lambda update: update.get("trade", {}).get("revision") == seen + 1)["trade"]["other"]
    assert (other["items"], other["withdrawn"]) == ([COINS], [COINS | {"quantity": 2}])
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "observe"}}
    assert (
        '"withdrawn"'
        in stack.http("POST", "/mcp", call, token=bob.token).ok()["result"]["content"][0]["text"]
    )
    last = [step() for step in rest[1:]][-1]

    assert holdings(ada, bob) == [(coins - 7, 1), (coins + 7, 0)]
    assert trade_of(ada) is None
    socket.until(lambda update: update["durableTick"] >= last["tick"])
    (ended,) = socket.events("tradeEnded")
    assert (ended["reason"], ended["gave"], ended["received"]) == ("completed", [SCIMITAR], [COINS])
    assert not any("trade" in update for update in onlooker.updates)
    assert onlooker.events("tradeEnded") + onlooker.events("tradeRequested") == []
    moves = json.loads(stack.cli("admin", "items", ada.name, "--json").stdout)["moves"]
    assert {(move["item"], move["reason"], move["other"]) for move in moves} == {
        ("coins", "trade", bob.name),
        ("rune_scimitar", "trade", bob.name),
    }


def test_a_crash_at_each_step_leaves_a_trade_whole_or_undone(new_stack):
    """One pair stands at each step when the world dies. The last has confirmed, but that was never stored."""
    stack = new_stack(env={"house_agents": 0, "lease_ms": 500})
    pairs = [new_pair(stack) for _ in range(9)]
    before = holdings(*pairs[0])
    *unfinished, stored, unstored = pairs
    for taken, pair in enumerate(unfinished, 1):
        for step in list(steps(*pair))[:taken]:
            step()
    *most, confirm = steps(*unstored)
    for step in most:
        step()
    last = [step() for step in steps(*stored)][-1]
    stored[0].until(lambda update: update["durableTick"] >= last["tick"])
    after = holdings(*stored)
    assert after != before

    with stack.held_down("store"):
        confirm()
        assert holdings(*unstored) == after
        os.kill(stack.pid("tick"), signal.SIGKILL)
    wait_until(lambda: stack.restarts("tick"), "the world to start again")
    stack.wait_ready()
    wait_until(lambda: stored[0].get("/v1/me").status == 200, "the world to be back")
    assert holdings(*stored) == after
    for pair in [*unfinished, unstored]:
        assert holdings(*pair) == before
        assert [trade_of(player) for player in pair] == [None, None]
    stack.cli("audit")
