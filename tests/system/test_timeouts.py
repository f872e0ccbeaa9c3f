"""Each time-out at its default, just under and just over, in a real program whose clock is held."""

import contextlib
import functools
import json
import re
import select
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg2
import pytest
from mock_llm import is_plan, mock_llm
from support import BIN, Program, SocketPlayer, is_running, request, wait_until
from support.bus import BusPeer
from support.clock import Clocks
from support.gateways import connect, deaf_socket, extra_gateway
from support.stack import write_content
from support.waiting import PATIENCE_S

# How often a gateway looks over its WebSockets, and a bus over its peers.
SWEEP_MS = 500
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n"
PAGE_BYTES = 8 << 20


@pytest.fixture(scope="module")
def clocks(tmp_path_factory):
    return Clocks(tmp_path_factory.mktemp("clocks"))


@pytest.fixture
def own_clocks(tmp_path_factory):
    """For programs beside those of the shared stack."""
    return Clocks(tmp_path_factory.mktemp("clocks"))


@pytest.fixture(scope="module")
def stack(new_module_stack, clocks):
    rules = {
        "duels": {"announcementTicks": 1, "countdownTicks": 1, "freeArenas": 0, "freeHouseAgents": 0},
        "talk": {"ambientMinTicks": 3, "ambientMaxTicks": 3, "tauntHealthPcts": [1]},
    }
    agents = [
        {"id": f"a_{mode}", "name": f"A {n}", "bio": "B", "style": "S", "provider": mode}
        for n, mode in enumerate(["stall", "tongue_tied"])
    ]
    content = {"rules.json": rules, "agents.json": {"agents": agents}}
    stack = new_module_stack(content=content, without=["duel"], env=clocks.env)
    stack.wait_ready()
    return stack


@pytest.fixture
def gateway_clock(stack, clocks):
    with clocks.held("tickstone-gateway", stack.admin_url("gateway")) as clock:
        yield clock


def has_news(connection):
    return bool(select.select([connection], [], [], 0)[0])


def ask(url, method, path, body=None, token=None):
    """A connection on which a request has been sent."""
    text = json.dumps(body) if body else ""
    head = f"Authorization: Bearer {token}\r\n" if token else ""
    head += f"Content-Type: application/json\r\nContent-Length: {len(text)}\r\nConnection: close\r\n"
    connection = connect(url)
    connection.sendall(f"{method} {path} HTTP/1.1\r\nHost: test\r\n{head}\r\n{text}".encode())
    return connection


def read_all(connection):
    with connection.makefile("rb") as stream:
        return stream.read()


# A gateway


@pytest.mark.parametrize(
    ("sent", "limit_ms", "answer"),
    [
        (b"", 10000, b""),
        (HEALTH[:-2], 10000, b"HTTP/1.1 408"),
        (b"POST /v1/tokens HTTP/1.1\r\nContent-Length: 64000\r\n\r\n", 12000, b"HTTP/1.1 408"),
    ],
    ids=["nothing", "head", "body"],
)
def test_a_request_that_does_not_arrive(stack, gateway_clock, sent, limit_ms, answer):
    with connect(stack.url) as connection:
        connection.sendall(sent)
        gateway_clock.assert_ends_after(limit_ms, lambda: has_news(connection))
        assert connection.recv(12) == answer


def test_an_idle_connection(stack, gateway_clock):
    with connect(stack.url) as connection:
        connection.sendall(HEALTH)
        assert connection.recv(4096).startswith(b"HTTP/1.1 200")
        gateway_clock.assert_ends_after(75000, lambda: has_news(connection))
        assert connection.recv(1) == b""


def test_an_answer_that_is_not_read(stack, own_clocks, tmp_path):
    write_content(tmp_path / "clients/web", {"long.js": " " * PAGE_BYTES})
    gateway = extra_gateway(stack, share_dir=tmp_path, **own_clocks.env)
    with own_clocks.held("tickstone-gateway", gateway.admin_url) as clock:

        def size_after(ms):
            with ask(gateway.url, "GET", "/long.js") as connection:
                wait_until(lambda: has_news(connection), "the answer to begin")
                clock.advance(ms)
                return len(read_all(connection))

        size = size_after(0)
        assert size > PAGE_BYTES
        assert size_after(10000 + size // 32 - 1) == size
        assert size_after(10000 + size // 32) < PAGE_BYTES
    gateway.stop()


def closes(stack, cause):
    """A function that tells whether the gateway has closed a WebSocket for this cause since."""
    name = f'tickstone_gateway_closed_total{{cause="{cause}"}}'
    before = stack.metrics("gateway")[name]
    return lambda: stack.metrics("gateway")[name] > before


def test_a_hello_that_does_not_come(stack, gateway_clock):
    shy = SocketPlayer(stack.url, greet=False)
    gateway_clock.assert_ends_after(10001, closes(stack, "no_hello"), SWEEP_MS - 1)
    assert shy.wait_closed() == (1008, "no_hello")


def test_a_silent_websocket(stack, gateway_clock):
    with deaf_socket(stack.url, {}):
        wait_until(lambda: stack.inspect("gateway")["webSockets"]["spectators"], "the hello")
        gateway_clock.advance(30001)  # which brings the ping
        gateway_clock.assert_ends_after(90001, closes(stack, "silent"), SWEEP_MS - 1)


def test_a_websocket_that_does_not_answer_its_close(stack, gateway_clock):
    def open_sockets():
        return stack.inspect("gateway")["webSockets"]["openingOrClosing"]

    wait_until(lambda: not open_sockets(), "earlier sockets to go")
    with deaf_socket(stack.url, {"token": "wrong"}):
        gateway_clock.assert_ends_after(2001, lambda: not open_sockets(), SWEEP_MS - 1)


def test_a_world_that_is_down(stack, clocks):
    with stack.held_down("tick", signal.SIGTERM):
        wait_until(lambda: not stack.inspect("gateway")["worlds"][0]["linked"], "the link to go")
        with clocks.held("tickstone-gateway", stack.admin_url("gateway")) as clock:
            waiting = SocketPlayer(stack.url, greet=False)
            waiting.send({"hello": {}})
            clock.assert_ends_after(30001, closes(stack, "unavailable"), SWEEP_MS - 1)
    assert waiting.wait_closed() == (1013, "unavailable")
    wait_until(lambda: stack.inspect("gateway")["worlds"][0]["linked"], "the link to come back")
    stack.wait_ready()


@pytest.mark.parametrize(
    ("method", "path", "body", "limit_ms"),
    [
        ("GET", "/v1/duels", None, 15000),
        ("POST", "/v1/tokens", {"name": "nobody", "password": "long enough"}, 30000),
        ("GET", "/v1/admin/ledger", None, 120000),
    ],
)
def test_a_service_that_does_not_answer(stack, gateway_clock, method, path, body, limit_ms):
    with stack.frozen("store"), ask(stack.url, method, path, body, stack.operator_token) as connection:
        # The bus looks for overdue requests at most every 10 ms.
        gateway_clock.assert_ends_after(limit_ms, lambda: has_news(connection), 10)
        assert connection.recv(12) == b"HTTP/1.1 504"


def test_the_wait_of_an_mcp_client(stack, gateway_clock):
    player = stack.player()
    player.do(joinQueue={})
    params = {"name": "wait", "arguments": {"until": "fight"}}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    with ask(stack.url, "POST", "/mcp", call, player.token) as connection:
        # In steps that its own polls outlast.
        for step_ms in (0, 10000, 10000, 4999):
            gateway_clock.advance(step_ms)
            stack.wait_ticks(3)
        assert not has_news(connection)
        gateway_clock.skip(1)
        assert b"timedOut" in read_all(connection)
    player.do(leaveQueue={})


@pytest.mark.parametrize(("grace_ms", "is_late"), [(5000, False), (20000, True)])
def test_a_gateways_stop(stack, own_clocks, grace_ms, is_late):
    gateway = extra_gateway(stack, drain_grace_ms=grace_ms, **own_clocks.env)
    watcher = SocketPlayer(gateway.url)
    with own_clocks.held("tickstone-gateway", gateway.admin_url) as clock:
        gateway.process.send_signal(signal.SIGTERM)
        wait_until(lambda: request("GET", gateway.admin_url + "/readyz").status == 503, "the stop to begin")
        clock.advance(min(grace_ms, 10000) - 1)
        assert request("GET", gateway.url + "/v1/worlds").status == 200
        clock.skip(1)
        watcher.wait_closed()
    assert gateway.wait() == 0
    assert ("stopping with work unfinished" in gateway.output) == is_late


# World and duel


def test_a_publish_that_a_world_does_not_take_up(stack, clocks):
    body = {"overCurrent": True, "files": [{"path": "items.yaml", "text": "- {id: gem, name: Gem}"}]}
    version = stack.inspect("world")["version"]

    with (
        clocks.held("tickstone-world", stack.admin_url("world")) as clock,
        stack.frozen("tick"),
        ask(stack.url, "POST", "/v1/admin/content", body, stack.operator_token) as connection,
    ):
        wait_until(lambda: stack.inspect("world")["version"] > version, "the version to be stored")
        clock.assert_ends_after(10000, lambda: not stack.inspect("world")["changing"])
        assert connection.recv(12) == b"HTTP/1.1 200"


def test_a_model_that_does_not_answer(stack, clocks):
    def timeouts(alias, purpose):
        providers = request("GET", duel.admin_url + "/inspect", token=stack.operator_token).ok()["llm"]
        return next(provider[purpose]["timeout"] for provider in providers if provider["alias"] == alias)

    stack.admin("maintenance", on=True)
    with mock_llm() as server:
        env = {"house_agents": 2}
        for mode in ("stall", "tongue_tied"):
            env |= {f"llm_{mode}_url": f"{server.url}/{mode}", f"llm_{mode}_model": "m"}
        duel = stack.spawn("duel", env=env).wait_ready()
        wait_until(lambda: len(stack.inspect("tick")["links"]) == 2, "duel to find the world")
        with clocks.held("tickstone-duel", duel.admin_url) as clock:
            first_ms = clock.now_ms
            stack.admin("maintenance", on=False)
            clock.creep_until(
                lambda: server.requests["stall"] and not all(map(is_plan, server.requests["tongue_tied"])),
                "one agent to wait for a plan, and the other for a taunt",
            )
            last_ms = clock.now_ms
            for alias, purpose, limit_ms in [("tongue_tied", "taunts", 3000), ("stall", "plans", 6000)]:
                has_ended = functools.partial(timeouts, alias, purpose)
                clock.advance(first_ms + limit_ms - 1 - clock.now_ms)
                assert not has_ended()
                # Each new call puts libcurl's one timer off to the next millisecond.
                clock.advance(last_ms + limit_ms - clock.now_ms)
                assert clock.creep_until(has_ended, "the call to be given up") <= 10
        duel.stop()


# Store


@pytest.fixture(scope="module")
def lone_store(new_module_stack, tmp_path_factory):
    """A stack of store and PostgreSQL, and its clocks."""
    clocks = Clocks(tmp_path_factory.mktemp("clocks"))
    stack = new_module_stack(without=["world", "tick", "duel", "gateway"], env=clocks.env)
    stack.wait_ready()
    return stack, clocks


@pytest.mark.parametrize("over", [False, True])
@pytest.mark.parametrize(
    ("table", "kind", "fields", "limit_ms"),
    [
        ("ratings", "GetRatings", {"accounts": [1]}, 15000),
        ("duels", "DuelsRequest", {}, 15000),
        ("death_locks", "DeathLocksRequest", {}, 120000),
        ("characters", "OpenWorld", {"world": 1, "incarnation": 1, "leaseMs": 3000}, 20000),
    ],
)
def test_a_statement_that_does_not_end(lone_store, table, kind, fields, limit_ms, over):
    stack, clocks = lone_store

    def waiting():
        return stack.sql("SELECT count(*) FROM pg_locks WHERE NOT granted")[0][0]

    wait_until(lambda: not waiting(), "earlier statements to end")
    with (
        ThreadPoolExecutor() as background,
        contextlib.closing(BusPeer(stack.data_dir, "store")) as store,
        clocks.held("tickstone-store", stack.admin_url("store")) as clock,
        contextlib.closing(psycopg2.connect(stack.database_url)) as blocker,
    ):
        blocker.cursor().execute(f"LOCK {table}")
        refusal = background.submit(store.refusal, kind, **fields)
        unsure_ms = clock.creep_until(waiting, "the statement to wait")
        clock.advance(limit_ms if over else limit_ms - unsure_ms - 1)
        blocker.rollback()
        assert refusal.result() == ("database_unavailable" if over else None)


def test_a_silent_database(lone_store):
    stack, clocks = lone_store
    with clocks.held("tickstone-store", stack.admin_url("store")) as clock, stack.frozen("postgres"):
        # It counts from the first of its surveys, four a second, that goes unanswered.
        ready = [clock.advance(250) or stack.is_ready("store") for _ in range(13)]
    assert all(ready[:11])
    assert not ready[12]
    stack.wait_ready()


# Every service


@pytest.fixture
def lone_world(new_service, own_clocks, tmp_path):
    """A world service with the default bus time-out, its held clock, and a peer that sends no heartbeats."""
    env = {name: value for name, value in own_clocks.env.items() if name != "bus_timeout_ms"}
    world = new_service("world", env=env)
    world.wait_for_output("started version")
    with (
        own_clocks.held("tickstone-world", world.admin_url) as clock,
        contextlib.closing(BusPeer(tmp_path / "data", "world")) as peer,
    ):
        yield world, clock, peer


def test_a_silent_peer(lone_world):
    world, clock, _ = lone_world
    peers = [clock.advance(SWEEP_MS) or world.metrics()["tickstone_bus_peers"] for _ in range(11)]
    assert peers == [1] * 10 + [0]


def test_a_repeated_warning_is_written_again_after_a_minute(lone_world):
    world, clock, peer = lone_world

    def lines_after(count):
        assert {peer.refusal("DuelsRequest") for _ in range(count)} == {"bad_message"}
        return world.output.count("bad message from")

    assert lines_after(10) == 10
    clock.advance(59999)
    assert lines_after(1) == 10
    clock.advance(1)
    assert lines_after(1) == 11


# The command


def wait_for_turns(pid, count):
    """Until a process with no admin port has slept, and so looked at the time, that often; or has ended."""

    def sleeps():
        status = Path(f"/proc/{pid}/status").read_text()
        return int(re.search(r"^voluntary_ctxt_switches:\s*(\d+)", status, re.MULTILINE)[1])

    enough = sleeps() + count
    wait_until(lambda: not is_running(pid) or sleeps() >= enough, "a few turns")


def test_a_child_of_up_that_does_not_stop(new_stack, own_clocks):
    env = own_clocks.env | {"drain_grace_ms": 600000, "drain_timeout_ms": 600000}
    stack = new_stack(without=["store", "world", "tick", "duel"], env=env)
    gateway = stack.pid("gateway")

    url = stack.admin_url("gateway")
    with own_clocks.held("tickstone") as clock:
        stack.up.process.send_signal(signal.SIGTERM)
        wait_until(lambda: request("GET", url + "/readyz").json["waitingFor"] == "shutdown", "the stop")
        clock.assert_ends_after(40000, lambda: wait_for_turns(stack.up.pid, 3) or not is_running(gateway))
    stack.up.wait()


@pytest.mark.parametrize("over", [False, True])
def test_a_gateway_that_does_not_answer_the_command(own_clocks, tmp_path, over):
    with socket.create_server(("127.0.0.1", 0)) as listener, own_clocks.held("tickstone") as clock:
        listener.settimeout(PATIENCE_S)
        env = {"url": f"http://127.0.0.1:{listener.getsockname()[1]}", "operator_token": "t" * 16}
        command = Program([BIN / "tickstone", "admin", "kick", "ada"], tmp_path / "log", own_clocks.env | env)
        with listener.accept()[0] as connection:
            connection.recv(4096)
            clock.skip(130001 if over else 129999)
            # libcurl looks at the time once more when the head has come.
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n")
            wait_for_turns(command.pid, 1)
            if not over:
                connection.sendall(b"{}")
            assert command.wait() == int(over), command.output
