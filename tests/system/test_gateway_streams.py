"""The featured duel as a snapshot and as server-sent events."""

import itertools

from support import request, wait_until
from support.gateways import event_stream, extra_gateway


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
