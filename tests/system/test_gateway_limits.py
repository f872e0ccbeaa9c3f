"""Each of the gateway's limits, just under and just over."""

import contextlib
import json
import signal

import pytest
import websockets
from support import HttpPlayer, Refused, SocketPlayer, request, unique_name, wait_until
from support.gateways import connect, deaf_socket, event_stream, extra_gateway, open_request


@pytest.fixture
def limited(stack):
    """limited(max_spectators=2) starts a gateway for this test alone."""
    with contextlib.ExitStack() as cleanup:

        def make(**settings):
            gateway = extra_gateway(stack, **settings)
            cleanup.callback(gateway.stop)
            return gateway

        yield make


@contextlib.contextmanager
def all_at_once(gateway):
    """What is sent in the block reaches the gateway in one moment, however slow this machine is."""
    gateway.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        gateway.process.send_signal(signal.SIGCONT)


def statuses_of_a_burst(gateway, paths):
    with contextlib.ExitStack() as requests:
        with all_at_once(gateway):
            waiting = [requests.enter_context(open_request(gateway.url, path)) for path in paths]
        return sorted(each.getresponse().status for each in waiting)


def closed(gateway, cause):
    return gateway.metrics()[f'tickstone_gateway_closed_total{{cause="{cause}"}}']


def assert_limited(answer, code="rate_limited"):
    assert (answer.status, answer.error["code"]) == (429, code)
    assert int(answer.headers["Retry-After"]) >= 1


def test_message_size(stack):
    at_limit = '{"id":1,"stop":{}}'.ljust(65536)
    player = stack.socket()
    assert stack.http("POST", "/v1/me/commands", body=at_limit, token=player.token).status == 200
    over = stack.http("POST", "/v1/me/commands", body=at_limit + " ", token=player.token)
    assert (over.status, over.error["code"]) == (413, "too_large")
    assert stack.http("POST", "/v1/admin/content", body=at_limit + " ", token=player.token).status == 413

    for frames in [at_limit, [at_limit[:5], at_limit[5:]]]:
        player = stack.socket()
        player.send_raw(frames)
        assert player.until(lambda update: update["results"])["results"][0]["ok"]
        with contextlib.suppress(websockets.ConnectionClosed, websockets.InvalidState):
            player.send_raw(frames + (" " if frames == at_limit else [" "]))
        assert player.wait_closed() == (1009, "too_large")
        assert "65536" in player.updates[-1]["error"]["message"]


def test_json_nesting(stack):
    def ping(depth):
        nested = "[" * (depth - 2) + "]" * (depth - 2)
        return stack.http(
            "POST", "/mcp", body='{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":' + nested + "}}"
        )

    assert ping(2048).status == 200
    assert "depth" in ping(2049).error["message"]


def test_commands_a_second(stack, limited):
    gateway = limited(max_commands_per_second=3)
    flooder, bystander = (SocketPlayer(gateway.url, token=stack.account(unique_name())) for _ in range(2))
    with all_at_once(gateway):
        for number in range(1, 5):
            flooder.send({"id": number, "stop": {}})

    def results():
        return {result["id"]: result["ok"] for update in flooder.updates for result in update["results"]}

    wait_until(lambda: len(results()) == 4, "every result")
    assert results() == {1: True, 2: True, 3: True, 4: False}
    with all_at_once(gateway):
        for _ in range(30):
            flooder.send({"stop": {}})
    assert flooder.wait_closed() == (1008, "flood")
    bystander.do(stop={})


def test_a_long_message_counts_as_many_on_every_transport(stack, limited):
    gateway = limited(max_commands_per_second=2, max_requests_per_second=3)
    player = SocketPlayer(gateway.url, token=stack.account(unique_name()))
    player.send_raw('{"id":1,"stop":{}}'.ljust(65536))
    assert player.until(lambda update: update["results"])["results"][0]["ok"]
    answer = request(
        "POST", gateway.url + "/v1/me/commands", body='{"stop":{}}'.ljust(65536), token=player.token
    )
    assert_limited(answer)
    assert "commands" in answer.error["message"]
    assert "requests" in request("GET", gateway.url + "/v1/duels").error["message"]
    assert request("GET", gateway.url + "/readyz").status == 200
    assert request("GET", gateway.url + "/v1/duels", token=stack.operator_token).status == 200


def test_requests_a_second(limited):
    assert statuses_of_a_burst(limited(max_requests_per_second=2), ["/v1/stream/state"] * 3) == [
        200,
        200,
        429,
    ]


def test_queries(stack, limited):
    gateway = limited(max_queries_per_address=2)
    path = "/v1/route?toX=3"
    wait_until(lambda: request("GET", gateway.url + path).status == 200, "the link to world")
    with stack.frozen("world"), open_request(gateway.url, path), open_request(gateway.url, path):
        wait_until(lambda: gateway.metrics()["tickstone_gateway_open_requests"] == 2, "both queries")
        assert_limited(request("GET", gateway.url + path), "too_many_calls")
        assert_limited(request("GET", gateway.url + "/v1/leaderboard"), "too_many_calls")
        by_mcp = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "leaderboard"}}
        assert_limited(request("POST", gateway.url + "/mcp", by_mcp), "too_many_calls")
        assert request("GET", gateway.url + "/v1/stream/state").status == 200
    wait_until(lambda: request("GET", gateway.url + path).status == 200, "room")


def register(gateway, forwarded_for=None):
    headers = {"X-Forwarded-For": forwarded_for} if forwarded_for else {}
    return request(
        "POST", gateway.url + "/v1/accounts", {"name": unique_name(), "password": "12345678"}, headers=headers
    )


def test_registrations_whatever_address_a_stranger_claims(limited):
    gateway = limited(max_registrations_per_hour=2, trusted_edge="192.0.2.0/24")
    assert [register(gateway, f"203.0.113.{host}").status for host in range(2)] == [200, 200]
    assert_limited(register(gateway, "203.0.113.9"))
    assert register(limited(max_registrations_per_hour=0)).error["code"] == "forbidden"


@pytest.mark.parametrize("edge", ["127.0.0.0/8", "localhost"])
def test_behind_the_edge_each_client_has_its_own_limit(stack, limited, edge):
    gateway = limited(max_registrations_per_hour=1, trusted_edge=edge)
    wait_until(
        lambda: request("GET", gateway.admin_url + "/inspect", token=stack.operator_token).json[
            "trustedEdges"
        ]
    )
    assert [register(gateway, f"203.0.113.{host}").status for host in range(2)] == [200, 200]
    assert_limited(register(gateway, "198.51.100.7, 203.0.113.1"))


def test_login_attempts(stack, limited):
    gateway = limited(max_login_failures_per_minute=2, max_logins_per_minute=7)
    name = unique_name()
    stack.http("POST", "/v1/accounts", {"name": name, "password": "12345678"}).ok()

    def log_in(name, password):
        return request("POST", gateway.url + "/v1/tokens", {"name": name, "password": password})

    assert [log_in(name, "12345678").status for _ in range(3)] == [200] * 3
    assert [log_in(each, "guessing").status for each in [name, name.upper()]] == [401, 401]
    assert_limited(log_in(name, "12345678"))
    assert log_in("someone else", "guessing").status == 401
    assert "from one address" in log_in("a third", "guessing").error["message"]


@pytest.mark.parametrize("setting", ["max_connections_per_address", "max_connections"])
def test_connections(limited, setting):
    gateway = limited(**{setting: 2})
    first, _ = SocketPlayer(gateway.url), SocketPlayer(gateway.url)
    with pytest.raises(websockets.InvalidStatusCode, match="429"):
        SocketPlayer(gateway.url)
    assert_limited(request("GET", gateway.url + "/v1/duels"), "too_many_connections")
    first.close()
    wait_until(lambda: request("GET", gateway.url + "/v1/duels").status == 200, "room")


def test_idle_sockets(limited):
    gateway = limited(max_connections_per_address=1)
    with connect(gateway.url), connect(gateway.url) as second, connect(gateway.url) as third:
        assert third.recv(1) == b""
        second.sendall(b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n")
        assert second.recv(12) == b"HTTP/1.1 200"


@pytest.mark.parametrize("setting", ["max_spectators", "max_spectators_per_address"])
def test_spectators(stack, limited, setting):
    gateway = limited(**{setting: 2})
    SocketPlayer(gateway.url)
    with event_stream(gateway.url):
        with pytest.raises(Refused, match="too_many_spectators"):
            SocketPlayer(gateway.url)
        assert_limited(request("GET", gateway.url + "/v1/stream/events"), "too_many_spectators")
        SocketPlayer(gateway.url, token=stack.account(unique_name()))
    wait_until(lambda: gateway.metrics()["tickstone_gateway_stream_viewers"] == 0, "the viewer to leave")
    SocketPlayer(gateway.url)


def test_long_polls(stack, limited):
    gateway = limited(max_waiting_calls=2)
    player = HttpPlayer(gateway.url, "", stack.account(unique_name()))
    poll = (
        gateway.url,
        f"/v1/me?after={player.observe()['tick'] + 150}",
        {"Authorization": f"Bearer {player.token}"},
    )

    def wait_for_polls(count):
        wait_until(
            lambda: gateway.metrics()["tickstone_gateway_open_requests"] == count, f"{count} long polls"
        )

    with open_request(*poll):
        wait_for_polls(1)
        player.observe()
        with open_request(*poll):
            wait_for_polls(2)
            assert_limited(player.get("/v1/me"), "too_many_calls")
        wait_for_polls(1)
        player.observe()


def test_clients_that_never_say_hello_or_fall_silent(limited):
    gateway = limited(hello_timeout_ms=1500, silence_timeout_ms=2000)
    listener, shy = SocketPlayer(gateway.url), SocketPlayer(gateway.url, greet=False)
    with deaf_socket(gateway.url, {}):
        assert shy.wait_closed() == (1008, "no_hello")
        wait_until(lambda: closed(gateway, "silent") == 1, "the silent client to be closed")
    listener.next()
    assert (closed(gateway, "silent"), closed(gateway, "no_hello")) == (1, 1)


def test_a_client_that_stops_reading_is_closed_and_delays_nobody(stack, limited):
    gateway = limited(max_output_bytes=16384)
    reader = SocketPlayer(gateway.url, token=stack.account(unique_name()))
    with deaf_socket(gateway.url, {"token": stack.account(unique_name())}):
        wait_until(lambda: closed(gateway, "slow") == 1, "the slow client to be closed")
        wait_until(
            lambda: gateway.metrics()['tickstone_gateway_websockets{role="none"}'] == 0, "its socket to go"
        )
    reader.next()
    ticks = [update["tick"] for update in reader.updates]
    assert ticks == list(range(ticks[0], ticks[0] + len(ticks)))


def test_stream_delay(stack):
    assert stack.http("GET", "/v1/stream/state?delayTicks=300").status == 200
    assert "300" in json.dumps(stack.http("GET", "/v1/stream/state?delayTicks=301").error)
