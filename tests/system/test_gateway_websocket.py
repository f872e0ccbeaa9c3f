"""WebSockets in both encodings, across gateways and worlds, and through restarts."""

import json
import signal

import pytest
import websockets
from support import HttpPlayer, Refused, SocketPlayer, request, unique_name, wait_until
from support.gateways import extra_gateway, open_request

ENCODINGS = ["json", "proto"]


def error_of(player):
    return player.until(lambda update: "error" in update, "an error")["error"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_snapshot_and_then_one_update_a_tick(stack, encoding):
    player = stack.socket(encoding=encoding)
    x, z = player.me["x"], player.me["z"] - 2
    player.do(move={"x": x, "z": z})
    player.until(lambda _: player.entities[player.me["id"]]["z"] == z)
    ticks = [update["tick"] for update in player.updates]
    assert ticks == list(range(ticks[0], ticks[0] + len(ticks)))
    assert [update["snapshot"] for update in player.updates[:2]] == [True, False]


def test_both_encodings_carry_the_same_updates(stack):
    watchers = [stack.spectator(encoding=encoding) for encoding in ENCODINGS]
    start = max(watcher.do(watch={"place": {"x": 0, "z": 0}})["tick"] for watcher in watchers) + 2
    watchers[0].until(lambda update: update["tick"] >= start)
    end = stack.socket().do(chat={"text": 'héllo "<b>" \\ ☃'})["tick"] + 1
    seen = []
    for watcher in watchers:
        watcher.until(lambda update: update["tick"] > end)
        seen.append([update for update in watcher.updates if start <= update["tick"] <= end])
    assert seen[0] == seen[1]
    assert any("☃" in chat["text"] for chat in watchers[0].events("chat"))


def test_players_on_different_gateways_see_and_fight_each_other(stack):
    ada, bob = stack.socket(gateway=0, encoding="json"), stack.socket(gateway=1, encoding="proto")
    for x, player in enumerate([ada, bob]):
        stack.admin("teleport", name=player.name, x=x, z=67)
    ada.until(lambda _: ada.me["z"] == 67 and bob.me["id"] in ada.entities)
    ada.do(attack={"target": bob.me["id"]})
    for player, foe in [(bob, ada), (ada, bob)]:
        blow = (player.me["id"], foe.me["id"])
        player.until(
            lambda _, p=player, b=blow: (
                b in [(e["entityId"], e["sourceId"]) for e in p.events("entityDamaged")]
            )
        )


@pytest.mark.parametrize(
    ("encoding", "frame", "cause"),
    [
        ("json", "", "JSON"),
        ("json", '{"move":', "JSON"),
        ("json", '{"dance":{}}', "dance"),
        ("json", '{"hello":{}}', "first message"),
        ("json", "[" * 5000, "JSON"),
        ("proto", b"\x1a\x7f", "Command"),
        ("proto", b"\xe2\x12\x00", "field 300"),
        ("proto", b"", "no action"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_message_is_answered_and_the_connection_stays(stack, encoding, frame, cause):
    player = stack.socket(encoding=encoding)
    player.send_raw(frame)
    error = error_of(player)
    assert error["code"] == "bad_command"
    assert cause in error["message"]
    player.do(stop={})


def test_a_bad_command_is_answered_by_its_id(stack):
    with pytest.raises(Refused, match="bad_command"):
        stack.socket().do(dance={})


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("first", "code"),
    [
        ({"hello": {"token": "nonsense"}}, "bad_token"),
        ({"stop": {}}, "no_hello"),
        ({"hello": {"world": 9}}, "not_found"),
    ],
)
def test_a_bad_hello_is_explained_and_closed(stack, encoding, first, code):
    client = stack.spectator(encoding=encoding, greet=False)
    client.send(first)
    assert error_of(client)["code"] == code
    assert client.wait_closed() == (1008, "refused")


def test_an_unknown_subprotocol_is_refused(stack):
    with pytest.raises(websockets.InvalidStatusCode, match="400"):
        stack.spectator(encoding="xml")


def test_a_new_connection_replaces_the_old_and_resumes(stack):
    old = stack.socket(gateway=0)
    old.do(id=7, drop={"item": "coins", "quantity": 1})
    new = stack.socket(old.name, gateway=1)
    assert error_of(old)["code"] == "replaced"
    assert old.wait_closed() == (1000, "ended")
    assert new.me["id"] == old.me["id"]
    assert new.do(id=7, drop={"item": "coins", "quantity": 1})["repeated"]


def test_clients_stay_connected_while_the_tick_restarts(new_stack):
    stack = new_stack(env={"house_duels": 0})
    player, watcher = stack.socket(encoding="proto"), stack.spectator()
    watcher.do(watch={"place": {"x": 0, "z": 0}})
    epoch = player.next()["epoch"]
    with stack.held_down("tick"):
        wait_until(lambda: stack.http("GET", "/readyz").status == 503, "the gateway to notice")
        with pytest.raises(Refused, match="unavailable"):
            player.do(stop={})
        assert stack.http("GET", "/v1/me", token=player.token).status == 503
    assert player.until(lambda update: update["epoch"] > epoch)["snapshot"]
    player.do(stop={})
    watcher.until(
        lambda update: (
            update["epoch"] > epoch and player.name in [e["name"] for e in watcher.entities.values()]
        )
    )


def test_a_stopping_gateway_answers_what_it_has_taken_and_sends_clients_elsewhere(stack):
    gateway = extra_gateway(stack, drain_grace_ms=500)
    name = unique_name()
    old = SocketPlayer(gateway.url, name, stack.account(name))
    poll = f"/v1/me?after={old.next()['tick'] + 50}"
    with open_request(gateway.url, poll, {"Authorization": f"Bearer {old.token}"}) as waiting:
        wait_until(lambda: gateway.metrics()["tickstone_gateway_open_requests"] == 1, "the long poll")
        gateway.process.send_signal(signal.SIGTERM)
        wait_until(lambda: request("GET", gateway.admin_url + "/readyz").status == 503, "readiness to fail")
        assert error_of(old)["code"] == "reconnect"
        assert old.wait_closed() == (1012, "draining")
        assert stack.socket(name, gateway=1).me["id"] == old.updates[0]["self"]["id"]
        assert json.load(waiting.getresponse())["self"]["name"] == name
    assert gateway.wait() == 0


def test_a_character_is_found_in_the_world_that_holds_it(new_stack):
    stack = new_stack(gateways=2, worlds=2, env={"world_timeout_ms": 200, "house_duels": 0})
    wait_until(
        lambda: all(len(stack.inspect(f"gateway-{i}")["worlds"]) == 2 for i in range(2)), "both worlds"
    )
    ada = stack.socket("ada", hello={"world": 2})
    assert HttpPlayer(stack.urls[1], "ada", ada.token).observe()["world"] == 2
    assert stack.admin("give", name="ada", item="coins", quantity=1)["world"] == 2
    with pytest.raises(Refused, match="in_other_world"):
        stack.socket("ada", gateway=1, hello={"world": 1})
    assert stack.player("bob").observe()["world"] == 1

    eager = stack.socket("ada", greet=False)
    with stack.frozen("store"):  # which keeps the gateway looking for the world
        eager.send({"hello": {"token": ada.token}})
        # As protobuf, the command has 8 bytes around its text.
        with pytest.raises(Refused, match="before the first update"):
            eager.do(id=2, chat={"text": "a" * (4097 - 8)})
        eager.send({"id": 1, "chat": {"text": "a" * (4096 - 8)}})
        with pytest.raises(Refused, match="before the first update"):
            eager.do(stop={})
    assert eager.until(lambda update: "error" not in update and update["results"])["results"][0]["id"] == 1
    assert eager.next()["world"] == 2

    with stack.held_down("tick-2"):
        assert eager.wait_closed() == (1013, "unavailable")
        player = HttpPlayer(stack.url, "ada", ada.token)
        wait_until(lambda: player.get("/v1/me").json.get("world") == 1, "the lease to run out")
