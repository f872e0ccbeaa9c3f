"""Answers that anyone may read: compressed, cached, shared among readers, and held to a limit."""

import contextlib
import gzip
import resource
import signal
from pathlib import Path

import psycopg2
import pytest
from support import request, wait_until
from support.gateways import connect, extra_gateway, open_request
from support.history import many_duels, many_items
from support.stack import write_content

HELD = "tickstone_gateway_cache_bytes"
HITS = 'tickstone_gateway_cache_reads_total{result="hit"}'
MISSES = 'tickstone_gateway_cache_reads_total{result="miss"}'
ANSWERED = 'tickstone_gateway_requests_total{status="2xx"}'
ZONES = "/v1/zones?minX=-128&minZ=-128&maxX=127&maxZ=127"
GZIP = {"Accept-Encoding": "gzip"}
MIB = 1 << 20


@pytest.fixture(scope="module")
def stack(new_module_stack):
    return new_module_stack(content=many_items(2000), env={"bus_timeout_ms": 600000})


@pytest.fixture(scope="module")
def duels(stack):
    """The history stands still from here on."""
    ids = many_duels(stack, 500)
    stack.admin("maintenance", on=True)
    watcher = stack.spectator()
    ended = watcher.until(lambda update: not update["duels"], "the last duel to end")["tick"]
    watcher.until(lambda update: update["durableTick"] >= ended, "its commit")
    watcher.drop()
    return ids


@pytest.fixture
def gateway(stack):
    fresh = extra_gateway(stack, max_queries_per_address=5000, max_connections_per_address=5000)
    yield fresh
    assert fresh.stop(signal.SIGTERM) == 0


def stalled_reader(gateway, path):
    connection = connect(gateway.url, receive_bytes=2048)
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
    return connection


@contextlib.contextmanager
def duels_locked(stack):
    with contextlib.closing(psycopg2.connect(stack.database_url)) as blocker:
        blocker.cursor().execute("LOCK duels")
        yield blocker


def wait_for_blocked_query(stack):
    wait_until(lambda: stack.sql("SELECT 1 FROM pg_locks WHERE NOT granted"), "a query to reach the database")


@pytest.mark.parametrize(
    "path",
    [
        "/v1/duels?limit=500",
        "/v1/duels/{}/replay",
        "/v1/leaderboard?limit=500",
        ZONES,
        "/v1/content",
        "/v1/content/schemas",
        "/v1/openapi.json",
        "/three/build/three.module.js",
    ],
)
def test_a_large_answer_is_compressed_and_need_not_be_sent_twice(stack, duels, path):
    path = path.format(duels[0])
    plain, packed = stack.http("GET", path), stack.http("GET", path, headers=GZIP)
    assert (plain.status, plain.headers["Content-Encoding"]) == (200, None)
    assert (packed.headers["Content-Encoding"], packed.headers["Vary"]) == ("gzip", "Accept-Encoding")
    assert gzip.decompress(packed.body) == plain.body
    assert len(packed.body) < len(plain.body) / 3
    assert plain.headers["ETag"] != packed.headers["ETag"]
    assert stack.http("GET", path, headers=GZIP | {"If-None-Match": packed.headers["ETag"]}).status == 304
    head = stack.http("HEAD", path)
    assert (head.body, int(head.headers["Content-Length"])) == (b"", len(plain.body))


def test_what_never_changes_is_read_from_its_source_once(stack, duels, gateway):
    paths = [f"/v1/duels/{duels[0]}/replay", f"/v1/duels/{duels[1]}", ZONES, "/v1/content"]
    first = [request("GET", gateway.url + path).ok() for path in paths]
    with stack.frozen("store"), stack.frozen("world"):
        assert [request("GET", gateway.url + path).ok() for path in paths] == first
    assert (gateway.metrics()[MISSES], gateway.metrics()[HITS]) == (len(paths), len(paths))


def test_an_error_is_not_cached(stack, duels):
    path = f"/v1/duels/{duels[-1] + 1}"
    assert stack.http("GET", path).status == 404
    stack.sql("DELETE FROM replays WHERE duel = %s", [duels[-1]])
    stack.sql("UPDATE duels SET id = id + 1 WHERE id = %s", [duels[-1]])
    assert stack.http("GET", path).status == 200


def test_readers_of_a_list_share_a_query_that_begins_after_they_asked(stack, duels, gateway):
    def sent_to_store():
        return gateway.metrics()["tickstone_gateway_cache_fetches_total"]

    with contextlib.ExitStack() as requests:
        with duels_locked(stack):
            waiting = [requests.enter_context(open_request(gateway.url, "/v1/duels"))]
            wait_for_blocked_query(stack)
            waiting += [requests.enter_context(open_request(gateway.url, "/v1/duels")) for _ in range(50)]
            wait_until(lambda: gateway.metrics()[MISSES] == 51, "the readers")
            # Those who leave take nothing from the others.
            waiting.pop(0).close()
            waiting.pop(0).close()
        assert {each.getresponse().status for each in waiting} == {200}
    assert sent_to_store() == 2


def test_a_list_shows_a_change_at_once(stack, duels):
    for rating in (9000, 9001):
        stack.sql("UPDATE ratings SET rating = %s WHERE name = 'rated1'", [rating])
        assert stack.get("/v1/leaderboard")["agents"][0]["rating"] == rating


def test_zones_follow_a_publish(new_stack):
    stack = new_stack(env={"house_agents": 0})
    path = "/v1/zones?minX=1000&minZ=1000&maxX=1007&maxZ=1007"
    before = stack.get(path)
    road = '[{"id": "road", "name": "Road", "bounds": [1000, 1000, 1003, 1000]}]'
    stack.admin("content", files=[{"path": "world-areas.json", "text": road}])
    after = stack.get(path)
    assert after != before
    content = stack.get("/v1/content")
    with stack.held_down("world"):
        wait_until(lambda: stack.http("GET", "/v1/sight").status == 503, "the link to go down")
        assert (stack.get(path), stack.get("/v1/content")) == (after, content)


def test_a_page_shows_an_edit_at_once_and_has_one_copy_however_it_is_spelt(stack, tmp_path):
    pages = write_content(tmp_path / "clients/web", {"app.js": "1" * MIB})
    gateway = extra_gateway(stack, share_dir=tmp_path)
    for slashes in range(1, 6):
        assert request("GET", gateway.url + "/" * slashes + "app.js").body == b"1" * MIB
    assert MIB < gateway.metrics()[HELD] < 2 * MIB
    (pages / "app.js").write_text("2" * MIB)
    assert request("GET", gateway.url + "/app.js").body == b"2" * MIB
    (pages / "app.js").unlink()
    missing = request("GET", gateway.url + "/app.js")
    assert (missing.status, str(tmp_path) in missing.text) == (404, False)
    gateway.stop()


def test_slow_readers_share_one_copy(gateway):
    def resident_bytes():
        return int(Path(f"/proc/{gateway.pid}/statm").read_text().split()[1]) * 4096

    whole = request("GET", gateway.url + "/v1/content").body
    assert len(whole) > MIB / 2
    before = resident_bytes()
    with contextlib.ExitStack() as connections:
        readers = [connections.enter_context(stalled_reader(gateway, "/v1/content")) for _ in range(300)]
        wait_until(lambda: gateway.metrics()[ANSWERED] == 301, "the answers")
        assert resident_bytes() - before < 300 * len(whole) / 8
        with readers[-1].makefile("rb") as last:
            while last.readline().strip():
                pass
            assert last.read(len(whole)) == whole


def test_when_slow_readers_hold_all_the_memory_only_new_large_queries_wait(stack, gateway):
    # Long names make a page of ratings large enough that the kernel cannot take it whole.
    stack.sql(
        """INSERT INTO ratings (kind, name, rating, deviation, volatility, wins, losses, draws, model)
        SELECT 'model', n || repeat('x', 2000), 5000, 60, 0.06, 1, 1, 1, repeat('y', 2000)
        FROM generate_series(1, 500) AS n"""
    )
    with contextlib.ExitStack() as connections:
        connections.callback(stack.sql, "DELETE FROM ratings WHERE rating = 5000")
        readers = []
        for limit in range(500, 400, -1):
            readers.append(
                connections.enter_context(stalled_reader(gateway, f"/v1/leaderboard?limit={limit}"))
            )
            if readers[-1].recv(12) != b"HTTP/1.1 200":
                break
        assert 60 * MIB < gateway.metrics()[HELD] <= 64 * MIB
        busy = request("GET", f"{gateway.url}/v1/leaderboard?limit={limit}")
        assert (busy.status, busy.error["code"], busy.headers["Retry-After"]) == (503, "busy", "1")
        for path in ["/v1/leaderboard?limit=500", "/v1/leaderboard?limit=1", "/v1/content", "/"]:
            assert request("HEAD", gateway.url + path).status == 200, path
        readers[0].close()
        readers[1].close()
        wait_until(
            lambda: request("HEAD", f"{gateway.url}/v1/leaderboard?limit={limit}").status == 200, "room"
        )


def test_the_queries_that_wait_at_a_gateway(stack, gateway):
    def asking(number):
        return requests.enter_context(open_request(gateway.url, f"/v1/duels/{number}"))

    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with contextlib.ExitStack() as requests:
        with stack.frozen("store"):
            waiting = [asking(4_000_000_000 + n) for n in range(4 + 1024)]
            wait_until(lambda: gateway.metrics()[MISSES] == len(waiting), "the queries")
            busy = asking(1).getresponse()
            assert (busy.status, busy.headers["Retry-After"]) == (503, "1")
            assert request("GET", gateway.url + ZONES).status == 200
            for each in waiting[:-10]:
                each.close()
            wait_until(lambda: gateway.metrics()["tickstone_gateway_open_requests"] == 10, "the leavers")
            waiting.append(asking(3_999_999_999))
            wait_until(lambda: gateway.metrics()["tickstone_gateway_open_requests"] == 11, "a place")
        assert {each.getresponse().status for each in waiting[-11:]} == {404}


def test_a_gateway_that_stops_finishes_sending(gateway):
    with open_request(gateway.url, "/three/build/three.module.js") as connection:
        answer = connection.getresponse()
        gateway.process.send_signal(signal.SIGTERM)
        wait_until(lambda: request("GET", gateway.admin_url + "/readyz").status == 503, "the drain")
        assert len(answer.read()) == int(answer.headers["Content-Length"]) > MIB
    assert gateway.wait() == 0
