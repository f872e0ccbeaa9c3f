"""Sessions and HTTP play, on the real processes."""

import signal

import pytest
from support import Refused, events_of, quantity_of, wait_until


@pytest.fixture(scope="module")
def stack(new_module_stack):
    stack = new_module_stack(gateways=2, without=["duel"])
    stack.wait_ready()
    return stack


def place_of(entity):
    return entity["x"], entity["z"]


def names_in(entities):
    return {entity["name"] for entity in entities}


def is_in_world(stack, name):
    return any(
        each["stage"] == "playing" for each in stack.inspect("tick", what="players", key=name)["players"]
    )


def test_http_player_walks_and_gets_every_event_once(stack):
    ada = stack.player()
    first = ada.updates[0]
    assert first["snapshot"] and first["self"]["name"] == ada.name and "duel" not in first
    assert ada.name in names_in(first["entities"])
    ada.do(move={"x": 3, "z": -2})
    ada.do(chat={"text": "hello"})
    ada.until(lambda update: place_of(update["self"]) == (3, -2) and not update["self"]["moving"], "arrival")
    assert [event["text"] for event in ada.events("chat") if event["name"] == ada.name] == ["hello"]
    assert not any(update["gap"] for update in ada.updates)
    assert ada.observe(after=first["tick"] - 2)["gap"]


def test_refusals_name_the_cause(stack):
    ada = stack.player()
    with pytest.raises(Refused) as refused:
        ada.do(eat={"item": "lobstre"})
    assert refused.value.code == "unknown_item" and '"lobster"' in refused.value.message
    with pytest.raises(Refused, match="unknown_target"):
        ada.do(attack={"target": 4_000_000})


@pytest.mark.parametrize("encoding", ["json", "proto"])
def test_players_on_two_gateways_see_each_other_come_and_go(stack, encoding):
    ada = stack.socket(encoding=encoding)
    bob = stack.socket(gateway=1)
    bob_id = bob.me["id"]
    bob.do(move={"x": -2, "z": 1})
    wait_until(lambda: bob_id in ada.entities and place_of(ada.entities[bob_id]) == (-2, 1), "bob to be seen")
    ticks = [update["tick"] for update in ada.updates]
    assert ticks == list(range(ticks[0], ticks[-1] + 1))
    bob.do(logout={})
    bob.wait_closed()
    assert bob.updates[-1]["error"]["code"] == "logged_out"
    wait_until(lambda: bob_id not in ada.entities, "bob to go")


def test_a_new_connection_replaces_the_old_and_http_works_beside_it(stack):
    first = stack.socket()
    second = stack.socket(first.name, gateway=1)
    first.wait_closed()
    assert first.updates[-1]["error"]["code"] == "replaced"
    assert second.me["id"] == first.me["id"]
    stack.player(first.name).do(move={"x": 1, "z": 1})
    second.until(lambda update: place_of(update["self"]) == (1, 1), "the move")


def test_a_command_id_is_honoured_across_gateways_and_a_crash(new_stack):
    stack = new_stack(gateways=2, without=["duel"])
    stack.wait_ready()
    ada = stack.player()
    stack.admin("give", name=ada.name, item="coins", quantity=100)
    coins = quantity_of(ada.me["inventory"], "coins")
    drop = {"id": 77, "drop": {"item": "coins", "quantity": 10}}
    first = ada.do(**drop)
    assert stack.player(ada.name, gateway=1).do(**drop) == first | {"repeated": True}
    ada.until(lambda update: update["durableTick"] >= first["tick"], "the drop to be durable")

    watcher = stack.socket()
    stack.kill("tick")
    snapshot = watcher.until(lambda update: update["epoch"] > first["epoch"], "the next epoch")
    assert snapshot["snapshot"] and snapshot["rolledBackTo"] >= first["tick"]
    assert ada.do(**drop) == first | {"repeated": True}
    assert quantity_of(ada.me["inventory"], "coins") == coins - 10


def test_a_gateway_crash_does_not_take_the_player_out(new_stack):
    stack = new_stack(gateways=2, without=["duel"], env={"link_grace_ms": 60000, "presence_ms": 500})
    stack.wait_ready()
    ada = stack.socket()
    stack.kill("gateway-0")
    stack.wait_ticks(5)
    assert stack.socket(ada.name, gateway=1).me["id"] == ada.me["id"]

    silent = stack.player()
    wait_until(lambda: not is_in_world(stack, silent.name), "the silent HTTP player to leave")


def test_a_clean_stop_saves_everyone_and_sockets_carry_on(new_stack):
    stack = new_stack(without=["duel"], env={"lease_ms": 600000})
    stack.wait_ready()
    ada = stack.socket()
    ada.do(move={"x": 2, "z": 3})
    before = ada.until(lambda update: place_of(update["self"]) == (2, 3), "arrival")
    stack.kill("tick", signal.SIGTERM)
    after = ada.until(lambda update: update["epoch"] > before["epoch"], "the next epoch")
    assert place_of(after["self"]) == (2, 3) and after["rolledBackTo"] >= before["tick"]


def test_kick_mute_and_ban_reach_a_player_in_the_world(stack):
    ada = stack.socket()
    stack.admin("kick", name=ada.name.upper(), reason="testing")
    ada.wait_closed()
    assert ada.updates[-1]["error"] == {
        "code": "kicked",
        "message": "An operator has disconnected you: testing",
    }

    ada = stack.socket(ada.name)
    stack.admin("mute", name=ada.name)
    wait_until(lambda: stack.inspect("tick", what="player", key=ada.name)["muted"], "the mute")
    with pytest.raises(Refused, match="muted"):
        ada.do(chat={"text": "hello"})
    stack.admin("ban", name=ada.name)
    ada.wait_closed()
    assert ada.updates[-1]["error"]["code"] == "banned"


def test_operators_see_timings_npcs_and_live_events(stack):
    ada = stack.player()
    start = stack.get("/v1/admin/events")["tick"]
    ada.do(chat={"text": "watched"})
    tail = stack.get(f"/v1/admin/events?after={start}&player={ada.name}&kinds=chat")
    assert [event["text"] for event in events_of([tail], "chat")] == ["watched"]
    assert [entry["name"] for entry in tail["names"]] == [ada.name]

    goblin = next(
        e
        for e in stack.inspect("tick", what="map", key="20,-12,44,12")["entities"]
        if e["contentId"] == "goblin"
    )
    assert goblin["leash"] == 12 and goblin["state"] == "idle" and goblin["threat"] == []
    assert stack.inspect("tick", what="timings")["ticks"][-1]["ms"] > 0
    metrics = stack.metrics("tick")
    assert metrics['tickstone_tick_duration_seconds_count{phase="total"}'] > 0
    assert "tickstone_ticks_late_total" in metrics
