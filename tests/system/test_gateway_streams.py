"""The featured duel as a snapshot and as server-sent events."""

import contextlib
import itertools

import pytest
from support import Refused, SocketPlayer, free_port, request, unique_name, wait_until
from support.bus import StandInWorld
from support.gateways import connect, event_stream, extra_gateway


def test_the_stream_shows_a_fight(stack):
    with event_stream(stack.url) as events:
        states = (state for _, state in itertools.islice(events, 1000))
        state = next(state for state in states if any("entityDamaged" in event for event in state["events"]))
    assert state["duel"]["featured"]
    assert [entity["name"] for entity in state["entities"]] == [
        fighter["name"] for fighter in state["duel"]["fighters"]
    ]
    assert stack.get("/v1/stream/state")["tick"] >= state["tick"]


def test_a_viewer_resumes_on_another_gateway_with_nothing_missed(stack):
    stack.wait_ticks(2)
    with event_stream(stack.urls[0]) as events:
        seen = list(itertools.islice(events, 8))
    with event_stream(stack.urls[1], last_id=seen[2][0]) as events:
        assert list(itertools.islice(events, 5)) == seen[3:]
    with event_stream(stack.urls[1], last_id="nonsense") as events:
        assert next(events)[1]["tick"] >= seen[-1][1]["tick"] - 1


def test_a_delay_holds_the_stream_back(stack):
    gateway = extra_gateway(stack, stream_delay_ticks=5)

    def lag(query):
        url = gateway.url + "/v1/stream/state" + query
        tick = wait_until(lambda: request("GET", url).ok()["tick"], "a tick that is old enough")
        return stack.player("clock").observe()["tick"] - tick

    assert lag("?delayTicks=1") >= 5, "the operator's delay is the least"
    assert lag("?delayTicks=12") >= 12
    with event_stream(gateway.url, last_id="0-0") as events:
        for _, state in itertools.islice(events, 20):
            assert stack.player("clock").observe()["tick"] >= state["tick"] + 5


def test_a_viewer_may_fall_512_ticks_behind(new_service, tmp_path):
    url = f"http://127.0.0.1:{(port := free_port())}"

    def show(*ticks, **update):
        for tick in ticks:
            world.show(tick, **update)
        wait_until(lambda: request("GET", url + "/v1/stream/state").ok()["tick"] == ticks[-1], "the tick")
        return gateway.metrics()["tickstone_gateway_slow_viewers_total"]

    with contextlib.closing(StandInWorld(tmp_path / "data")) as world:
        gateway = new_service("gateway", env={"port": port, "bus_timeout_ms": 600000})
        world.serve_until_watched()
        with event_stream(url) as returning, connect(url) as stalled:
            stalled.sendall(b"GET /v1/stream/events HTTP/1.1\r\nHost: test\r\n\r\n")
            assert stalled.recv(12) == b"HTTP/1.1 200"
            # More than the kernel may hold for a viewer, so that both are behind from here on.
            show(1, duel={"reason": "a" * (1 << 20)})
            assert show(*range(2, 513)) == 0
            assert next(returning)[1]["tick"] == 1
            assert show(513) == 0
            assert [state["tick"] for _, state in itertools.islice(returning, 512)] == list(range(2, 514))
            assert show(514) == 1
            assert next(returning)[1]["tick"] == 514


def test_no_spectator_gets_round_a_delay_by_websocket(stack):
    gateway = extra_gateway(stack, stream_delay_ticks=1)
    with pytest.raises(Refused, match="/v1/stream/events") as refusal:
        SocketPlayer(gateway.url)
    assert refusal.value.code == "forbidden"
    SocketPlayer(gateway.url, token=stack.account(unique_name())).close()
