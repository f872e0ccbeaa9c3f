"""Matches when a process dies, and when a limit is reached."""

import signal
from socket import create_connection
from urllib.parse import urlsplit

import pytest
from support import SocketPlayer, wait_until
from support.matches import MatchPlayer

FORFEIT = [{"forfeit": {}}]


@pytest.fixture(scope="module")
def stack(new_module_stack):
    return new_module_stack(
        gateways=2, env={"house_duels": 0, "match_lease_ms": 3000, "invitation_ms": 60000}
    )


def assert_cancelled(stack, player, match, seen):
    assert seen["match"]["over"]
    assert (seen["duel"]["reason"], seen["duel"]["winner"]) == ("cancelled", "")
    record = stack.get(f"/v1/duels/{match}")
    assert (record["reason"], record["rated"], record["fighters"][0]["name"]) == (
        "cancelled",
        False,
        player.name,
    )


def test_a_match_goes_on_when_a_gateway_or_store_is_killed(stack):
    ada, bob = MatchPlayer(stack), MatchPlayer(stack, gateway=1)
    match = ada.start(bob)
    said = [{"chat": {"text": "once"}}]
    lost = ada.send_turn(match, 0, said)
    with stack.held_down("gateway-0"):
        assert lost.exception()
        ada.gateway = 1
        bob.turn(match, 0).ok()
        assert [result["ok"] for result in ada.turn(match, 0, said).ok()["results"]] == [True]

    with stack.held_down("store"):
        hers = ada.send_turn(match, 1)
        assert bob.turn(match, 1).ok()["match"]["turn"] == hers.result().ok()["match"]["turn"] == 2
        hers, his = ada.send_turn(match, 2), bob.send_turn(match, 2, FORFEIT)
        unstored = ada.observe(match).ok()
        assert (unstored["match"]["over"], unstored["duel"]["winner"], unstored["duel"]["secret"]) == (
            False,
            "",
            "",
        )
    stack.wait_ready()
    for player, answer in ((ada, hers), (bob, his)):
        assert answer.result().status in (200, 503)
        assert player.observe(match, 3).ok()["duel"]["winner"] == ada.name
    assert stack.sql("SELECT count(*) FROM duels WHERE id = %s", [match]) == [(1,)]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_host_that_ends_leaves_its_matches_cancelled(stack, how):
    ada, bob = MatchPlayer(stack), MatchPlayer(stack, gateway=1)
    finished, alone, shared = ada.start(), ada.start(label="kept"), ada.start(bob)
    invitation = ada.create(bob.name).ok()["id"]
    ada.turn(finished, 0, FORFEIT).ok()
    waiting = ada.send_turn(shared, 0)
    with stack.held_down("duel", how):
        assert_cancelled(stack, ada, shared, waiting.result().ok())
        assert_cancelled(stack, ada, shared, bob.turn(shared, 0).ok())
        assert_cancelled(stack, ada, alone, ada.observe(alone).ok())
        assert stack.get(f"/v1/duels/{alone}")["label"] == "kept"
        assert bob.observe(invitation).ok()["duel"]["reason"] == "cancelled"
        assert ada.observe(finished).ok()["duel"]["reason"] == "forfeit"
        assert bob.observe(finished).status == 403
        assert ada.matches() == bob.matches() == []
    assert ada.finish(ada.start())["duel"]["reason"] != "cancelled"
    stack.wait_ready()


def leave_calls_waiting(stack, player, match, turn):
    """A WebSocket and an HTTP connection, with calls that a host, store and a retry's timer have yet to end."""
    socket = SocketPlayer(stack.url, greet=False)
    socket.send({"hello": {"token": player.token, "matches": True}})
    later = {"id": match, "after": turn}
    for call in ({"turn": {"id": match, "turn": turn}}, {"observe": later}, {"watch": later}):
        socket.send(call)
    for _ in range(80):
        socket.send({"observe": {"id": 4_000_000_000}})
    url = urlsplit(stack.url)
    plain = create_connection((url.hostname, url.port))
    head = f"GET /v1/matches/{match}?after={turn} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {player.token}"
    plain.sendall(f"{head}\r\n\r\n".encode())
    socket.send({"id": 1, "observe": {"id": match}})
    assert not socket.until(lambda reply: reply["id"] == 1)["update"]["match"]["asked"]
    return socket, plain


def test_calls_that_wait_are_let_go_with_their_client_or_gateway(stack):
    ada, bob = MatchPlayer(stack), MatchPlayer(stack, gateway=1)
    match = ada.start(bob)
    assert ada.observe(match).ok()["match"]["turn"] == 0
    with stack.held_down("store"):
        socket, plain = leave_calls_waiting(stack, ada, match, 0)
        socket.drop()
        plain.close()
        assert bob.turn(match, 0).ok()["match"]["turn"] == 1
    stack.wait_ready()
    # No look-up has stayed counted against the account.
    assert ada.observe(4_000_000_000).status == 404

    socket, plain = leave_calls_waiting(stack, ada, match, 1)
    with plain, stack.held_down("gateway-0", signal.SIGTERM):
        socket.wait_closed()
        assert b'"code":"reconnect"' in plain.makefile("rb").read()
        assert bob.turn(match, 1, FORFEIT).ok()["duel"]["winner"] == ada.name
    stack.wait_ready()


def test_a_host_that_comes_back_after_its_lease_agrees_that_its_matches_are_cancelled(stack):
    ada = MatchPlayer(stack)
    match = ada.start()
    with stack.frozen("duel"):
        wait_until(lambda: stack.http("GET", f"/v1/duels/{match}").status == 200, "the cancellation")
    assert_cancelled(stack, ada, match, ada.finish(match))
    assert stack.http("GET", f"/v1/duels/{match}/replay").status == 404
    wait_until(lambda: stack.inspect("duel")["matches"]["fighting"] == 0, "the host to let go")


def test_the_limits_hold_across_hosts_and_gateways(new_stack):
    limits = {
        "max_matches_per_account": 3,
        "max_matches": 5,
        "max_matches_per_account_hour": 4,
        "max_matches_per_hour": 7,
    }
    stack = new_stack(gateways=2, env=limits | {"match_hosts": 1, "house_duels": 0, "invitation_ms": 60000})
    ada, bob, cat = (MatchPlayer(stack, gateway=number % 2) for number in range(3))

    def refusal(response):
        assert response.status == 429
        return response.error["code"], response.error["message"]

    def end(player, match):
        assert player.turn(match, 0, FORFEIT).ok()["match"]["over"]

    hers = [ada.call("POST", "", {"opponent": "bot:house"}, gateway=i % 2).ok()["id"] for i in range(3)]
    assert refusal(ada.create()) == ("too_many_matches", "the limit is 3 matches at once for one account")
    invitation, his = bob.create(ada.name).ok()["id"], bob.start()
    assert refusal(ada.call("POST", f"/{invitation}/accept"))[0] == "too_many_matches"
    assert refusal(cat.create()) == ("too_many_matches", "the limit is 5 matches at once on this server")

    end(ada, hers[0])
    ada.call("POST", f"/{invitation}/accept").ok()
    end(ada, hers[1])
    assert refusal(ada.create()) == ("rate_limited", "the limit is 4 matches an hour for one account")
    end(bob, his)
    end(cat, cat.start())
    end(cat, cat.start())
    stack.kill("store")
    assert refusal(cat.create()) == ("rate_limited", "the limit is 7 matches an hour on this server")
    stack.sql("UPDATE match_counts SET minute = minute - interval '1 hour'")
    ada.start()


def test_clients_that_never_answer_are_let_go(new_stack):
    stack = new_stack(tick_ms=10, env={"house_duels": 0, "invitation_ms": 100, "hosted_matches": 3})
    ada, bob = MatchPlayer(stack), MatchPlayer(stack)
    held = [ada.start() for _ in range(3)]
    assert ada.create().error["code"] == "busy"
    for match in held:
        ada.turn(match, 0, FORFEIT).ok()
    invitation = ada.create(bob.name).ok()["id"]
    silent = [ada.start(clock=clock, turnMs=50, bankMs=50) for clock in ("lockstep", "realtime")]
    wait_until(lambda: ada.matches() == [], "the matches to end")
    assert [stack.get(f"/v1/duels/{match}")["reason"] for match in silent] == ["timeout"] * 2
    assert bob.observe(invitation, 0).ok()["duel"]["reason"] == "cancelled"
    assert stack.inspect("duel")["matches"]["room"] == 3


def test_a_second_duel_process_of_a_world_hosts_matches_and_stands_by_for_the_schedule(new_stack):
    stack = new_stack(tick_ms=20)
    wait_until(lambda: stack.metrics("duel")["tickstone_duels_started_total"] > 0, "the first to lead")
    second = stack.spawn("duel", "--name=spare").wait_ready()
    ada = MatchPlayer(stack)

    def is_hosted_by_second():
        ada.turn(ada.start(), 0, FORFEIT).ok()
        return second.metrics()['tickstone_matches_ended_total{outcome="finished"}'] > 0

    wait_until(is_hosted_by_second, "a match on the second")
    stack.wait_ticks(5)
    assert second.metrics()["tickstone_duels_running"] == 0
    with stack.held_down("duel"):
        wait_until(lambda: second.metrics()["tickstone_duels_started_total"] > 0, "the second to lead")


def test_hosts_of_one_name_are_listed_and_inspected_apart(new_stack):
    stack = new_stack()
    twin = stack.spawn("duel", "--bus-listen=ipc:twin").wait_ready()

    def ask(path):
        return stack.http("GET", f"/v1/admin/{path}", token=stack.operator_token).ok()

    def both():
        hosts = [each for each in ask("services")["services"] if each["name"] == "duel"]
        return len(hosts) == 2 and hosts

    first, second = wait_until(both, "both hosts")
    assert (first["instance"], second["instance"][:7]) == ("duel-1", "duel-1.")
    pids = [ask(f"inspect?instance={each['instance']}")["service"]["pid"] for each in (first, second)]
    assert pids == [stack.pid("duel"), twin.pid]


def test_maintenance_holds_back_new_matches_and_a_stop_waits_for_the_running_ones(new_stack):
    stack = new_stack(env={"house_duels": 0})
    ada, bob = MatchPlayer(stack), MatchPlayer(stack)
    invitation = ada.create(bob.name).ok()["id"]
    finished, drawn_out = ada.start(), ada.start()
    stack.cli("admin", "maintenance", "on")
    for refused in (ada.create(), bob.call("POST", f"/{invitation}/accept")):
        assert (refused.status, refused.error["code"]) == (503, "maintenance")
    stack.cli("admin", "maintenance", "off")
    ada.turn(ada.start(), 0, FORFEIT).ok()

    stack.cli("admin", "maintenance", "on")
    assert ada.turn(finished, 0, FORFEIT).ok()["duel"]["reason"] == "forfeit"
    said = stack.cli("admin", "maintenance", "stop", "--timeout-seconds", 2).stderr
    assert said.splitlines() == [
        "Waiting for matches to finish.",
        "Matches are still running. The stop cancels them.",
        "Saved and stopped.",
    ]
    assert stack.up.wait() == 0
    assert stack.start().get(f"/v1/duels/{drawn_out}")["reason"] == "cancelled"
