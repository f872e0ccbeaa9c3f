"""docs/limits.md against the programs, and the edges of limits that no service's own tests reach.

Limits are tested just under and just over, a setting usually at a lowered value. Time-outs are in test_timeouts.py,
and a world's own waits in tests/unit/tick. These are not tested at their edge:

- 4,000,000 values in the merged content: the same count is tested on one file.
- 262,144 open files: a service takes that or the hard limit, and a gateway outlasts running out at 100.
- The command's 256 MiB and its 5 s to connect: only its 130 s for an answer.
- Python's 2 s wait on leaving: only that commands made just before are sent.
- 16 frames sent without a copy: only that they are used again, and freed when idle.
- Python's 1,048,576 duels: only the check of the count, since that many would not fit in memory.
"""

import contextlib
import itertools
import json
import os
import re
import resource
import signal
import threading

import psycopg2
import pytest
import websockets
from support import ROOT, SocketPlayer, cli, request, unique_name, wait_until
from support.bus import BusPeer
from support.gateways import connect, deaf_socket, extra_gateway
from support.settings import services, settings_of
from support.stack import write_content

PAGE = (ROOT / "docs/limits.md").read_text()
ROWS = [
    [cell.strip() for cell in line.split("|")[1:-1]] for line in PAGE.splitlines() if line.startswith("| ")
]
# The help of these says all there is to say. Any other setting that takes a number is a limit.
NOT_LIMITS = {
    *("--admin-port", "--port", "--world", "--tick-ms", "--threads", "--drain-grace-ms"),
    *("--house-agents", "--house-duels", "--house-wait-ticks", "--password-memory-kib"),
}


def test_the_page_names_each_setting_that_is_a_limit():
    numbers = {setting.flag for program in services() for setting in settings_of(program) if setting.bounds}
    assert set(re.findall(r"`(--[a-z-]+)`", PAGE)) == numbers - NOT_LIMITS


@pytest.fixture(scope="module")
def shipped():
    return json.loads(cli("content", "bundle").stdout)


def test_the_page_has_the_shipped_figures_of_the_rules(shipped):
    named = [
        (found[1], found[2], row[1]) for row in ROWS if (found := re.fullmatch(r"`(\w+)\.(\w+)`", row[0]))
    ]
    assert len(named) >= 8
    for group, key, value in named:
        assert value.startswith(f"{shipped['rules'][group][key]:,}"), key


def faults(folder, files):
    done = cli("content", "check", write_content(folder, files), status=None)
    return done.stdout if done.returncode else ""


KIT_SET = {"name": "K", "roles": [{"id": "melee", "loadouts": [{"id": "bare"}]}]}
SECTIONS = {
    "items": ("items", 20500, lambda n: {"id": f"x{n}", "name": "X", "type": "misc"}),
    "npcs": ("npcs", 10100, lambda n: {"id": f"x{n}", "name": "X"}),
    "stores": ("stores", 1010, lambda n: {"id": f"x{n}", "name": "X", "items": []}),
    "stations": ("stations", 2010, lambda n: {"id": f"x{n}", "name": "X"}),
    "resources": ("gathering", 2000, lambda n: {"id": f"x{n}", "name": "X"}),
    "areas": ("world-areas", 1010, lambda n: {"id": f"x{n}", "name": "X", "bounds": [500, n, 500, n]}),
    "arenas": ("duel-arenas", 64, lambda n: {"arenaId": 100 + n, "center": [500, 30 * n], "size": [20, 24]}),
    "agents": ("agents", 256, lambda n: {"id": f"x{n}", "name": f"X{n}", "bio": "B", "style": "S"}),
    "kitSets": ("kits", 110, lambda n: {"id": f"x{n}"} | KIT_SET),
}


@pytest.mark.parametrize("section", SECTIONS)
def test_entries_in_a_section_of_content(shipped, tmp_path, section):
    file, limit, make = SECTIONS[section]
    entries = [make(n) for n in range(limit + 1 - len(shipped[section]))]
    assert faults(tmp_path, {f"{file}.json": {section: entries[1:]}}) == ""
    assert f"at most {limit}" in faults(tmp_path, {f"{file}.json": {section: entries}})


def test_the_size_of_the_world(tmp_path):
    def world(spawns=(), edge=10000, size=5):
        area = {"id": "far", "name": "Far", "bounds": [9600, 0, edge, 400], "mobSpawns": spawns}
        return faults(
            tmp_path, {"world-areas.json": [area], "npcs.json": [{"id": "big", "name": "B", "size": size}]}
        )

    assert world() == ""
    assert "10000" in world(edge=10001)
    assert "5" in world(size=6)
    areas = json.loads(cli("content", "bundle").stdout)["areas"]
    room = 50000 - sum(
        each["maxCount"] for area in areas for each in area.get("npcs", []) + area.get("mobSpawns", [])
    )
    most = ["chicken", [9800, 200], 100000, 200]
    assert world([most, ["cow", [9800, 200], room, 200]]) == ""
    # The spawns that were added to the shipped world give way to a folder, so one more would still load.
    assert "150000 NPCs" in world([most, ["cow", [9800, 200], 50000, 200]])


def test_folders_within_content(tmp_path):
    assert faults(tmp_path, {"items/a/b/c/x.json": []}) == ""
    assert "4 folders deep" in faults(tmp_path, {"items/a/b/c/d/x.json": []})


def test_faults_listed(tmp_path):
    def report(count):
        return faults(tmp_path, {"items.json": [{"id": f"x{n}", "type": "misc"} for n in range(count)]})

    assert (report(1000).count("missing"), "more faults" in report(1000)) == (1000, False)
    assert (report(1001).count("missing"), "and 1 more faults" in report(1001)) == (1000, True)


def test_the_length_of_the_operators_token(new_service):
    for length in (15, 201):
        refused = new_service("world", env={"operator_token": "t" * length})
        assert (refused.wait() != 0, "16 to 200" in refused.output) == (True, True)
    for length in (16, 200):
        service = new_service("world", env={"operator_token": "t" * length})
        assert request("GET", service.admin_url + "/inspect", token="t" * length).status == 200
        service.stop()


@pytest.mark.parametrize("flag", ["--gateways", "--worlds"])
def test_the_processes_under_up(tmp_path, flag):
    def complaint(count):
        """The last flag is checked after the count, and keeps anything from starting."""
        return cli("up", "--data-dir", tmp_path, flag, count, "--without", "nobody", status=2).stderr

    assert '"nobody"' in complaint(64)
    assert f"{flag} must be a whole number from 1 to 64" in complaint(65)


@pytest.mark.parametrize("over", [0, 1])
def test_the_log_of_postgres(new_stack, over):
    stack = new_stack(start=False, without=["store", "world", "tick", "duel", "gateway"])
    log = stack.data_dir / "postgres.log"
    log.write_bytes(bytes((16 << 20) + over))
    stack.start()
    assert (log.stat().st_size < 16 << 20) == bool(over)


def test_the_peers_of_a_service(new_service, tmp_path):
    world = new_service("world", env={"bus_timeout_ms": 600000})
    world.wait_for_output("started version")
    with contextlib.closing(BusPeer(tmp_path / "data", "world")) as peer:
        # World's own link to store is the first.
        assert all(peer.join() for _ in range(1024 - 2))
        assert not peer.join()


@pytest.fixture(scope="module")
def stack(new_module_stack):
    road = {"id": "road", "name": "Road", "bounds": [1000, 1000, 3000, 1000]}
    return new_module_stack(
        content={"world-areas.json": [road]}, env={"house_agents": 0, "bus_timeout_ms": 600000}
    )


@pytest.mark.parametrize("farthest", [16 * 63, -16 * 64])
def test_the_legs_of_a_route(stack, farthest):
    start = 2000 - farthest // 2
    for distance in (farthest, farthest + (1 if farthest > 0 else -1)):
        route = stack.get(f"/v1/route?fromX={start}&fromZ=1000&toX={start + distance}&toZ=1000")
        assert (route["reached"], len(route["steps"])) == (distance == farthest, abs(farthest))


def test_a_gateway_out_of_open_files_closes_new_connections_and_recovers(stack):
    def open_files():
        return len(os.listdir(f"/proc/{gateway.pid}/fd"))

    def is_served(connection):
        with contextlib.suppress(ConnectionError):
            connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n")
            return connection.recv(12) == b"HTTP/1.1 200"
        return False

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (512, hard))
    try:
        gateway = extra_gateway(stack)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert resource.prlimit(gateway.pid, resource.RLIMIT_NOFILE)[0] == min(hard, 262144)

    player = SocketPlayer(gateway.url, token=stack.account(unique_name()))
    resource.prlimit(gateway.pid, resource.RLIMIT_NOFILE, (100, hard))
    with contextlib.ExitStack() as connections:
        served = sum(is_served(connections.enter_context(connect(gateway.url))) for _ in range(100))
        assert 0 < served < 100
        wait_until(lambda: open_files() == 100, "every file to be in use")
        player.do(stop={})
        epoch = player.next()["epoch"]
        stack.kill("tick", signal.SIGTERM)
    player.until(lambda update: update.get("epoch", 0) > epoch, "the link to the new tick process")
    assert request("GET", gateway.url + "/v1/worlds").status == 200
    player.drop()
    assert gateway.stop() == 0


def test_the_size_of_a_web_page(stack, tmp_path):
    write_content(tmp_path / "clients/web", {"most.js": " " * (8 << 20), "more.js": " " * ((8 << 20) + 1)})
    gateway = extra_gateway(stack, share_dir=tmp_path)
    assert len(request("GET", gateway.url + "/most.js").body) == 8 << 20
    assert request("GET", gateway.url + "/more.js").status == 500
    gateway.stop()


def test_the_operators_bodies(stack):
    for route, body, limit in [
        ("accounts", '{"names":["padded"]}', 1 << 20),
        ("content", '{"checkOnly":true}', 48 << 20),
    ]:
        path, token = f"/v1/admin/{route}", stack.operator_token
        assert stack.http("POST", path, body=body.ljust(limit), token=token).status == 200
        assert stack.http("POST", path, token=token, headers={"Content-Length": limit + 1}).status == 413


@pytest.mark.parametrize(
    ("tool", "argument", "limit"),
    [("wait", "seconds", 25), ("wait", "ticks", 100), ("leaderboard", "limit", 50)],
)
def test_arguments_of_mcp_tools(stack, tool, argument, limit):
    def is_refused(value):
        arguments = ({"ticks": 1, "seconds": 1} if tool == "wait" else {}) | {argument: value}
        call = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
        return stack.http("POST", "/mcp", call, token=stack.account("caller")).ok()["result"]["isError"]

    assert (is_refused(limit), is_refused(limit + 1)) == (False, True)


@pytest.mark.parametrize(
    ("queue", "limit", "table", "kind", "fields"),
    [
        ("reports", 16, "death_locks", "DeathLocksRequest", {}),
        ("reads", 256, "duels", "DuelsRequest", {}),
        ("accounts", 20000, "ratings", "GetRatings", {"accounts": [1]}),
    ],
)
def test_requests_that_wait_for_the_database(stack, queue, limit, table, kind, fields):
    def waiting():
        return stack.inspect("store")["waiting"][queue]

    with (
        contextlib.closing(BusPeer(stack.data_dir, "store")) as store,
        contextlib.closing(psycopg2.connect(stack.database_url)) as blocker,
    ):
        blocker.cursor().execute(f"LOCK {table}")
        for _ in range(2):
            store.send(kind, fields)
        wait_until(
            lambda: stack.sql("SELECT count(*) FROM pg_locks WHERE NOT granted") == [(2,)], "both connections"
        )
        for _ in range(limit):
            store.send(kind, fields)
        assert store.refusal(kind, **fields) == "busy"
        if queue == "reads":
            busy = stack.http("GET", "/v1/duels")
            assert (busy.status, busy.error["code"], busy.headers["Retry-After"]) == (503, "busy", "1")
        assert waiting() == limit
        # Quicker than letting them all run.
        if limit > 1000:
            stack.kill("store", wait=False)
    stack.wait_ready()


def test_lists_without_pages_stop_at_1000_rows(new_stack):
    stack = new_stack(without=["world", "tick", "duel", "gateway"], env={"bus_timeout_ms": 600000})
    wait_until(lambda: stack.is_ready("store"), "store")
    with contextlib.closing(BusPeer(stack.data_dir, "store")) as store:
        for first, last in ((1, 1000), (1001, 1001)):
            stack.sql(
                """CREATE TEMPORARY TABLE new AS SELECT generate_series(%s, %s) AS n;
                INSERT INTO content_versions (version, hash, note, packed) SELECT n, '', '', '' FROM new;
                INSERT INTO accounts (id, name) OVERRIDING SYSTEM VALUE SELECT n, 'p' || n FROM new;
                INSERT INTO characters (account_id, name, world) SELECT n, 'p' || n, 1 FROM new;
                INSERT INTO death_locks (player_id, gravestone_id, position, zone_type, items, kept_items,
                                         killed_by, recovered, created_at)
                SELECT n, '', '{"x": 0, "z": 0}', 'safe_area', '[]', '[]', '', false, to_timestamp(n) FROM new""",
                [first, last],
            )
            versions = [each["version"] for each in store.ask("ContentVersionsRequest")["versions"]]
            assert versions == list(range(last, last - 1000, -1))
            locked = [each["player"] for each in store.ask("DeathLocksRequest")["locks"]]
            assert locked == [f"p{n}" for n in range(1, 1001)]


def test_one_abusive_client_holds_up_no_tick_and_no_other_client(stack):
    """The abuse goes on until the bystander is done, so nothing of the bystander's can have waited for its end."""
    gateway = extra_gateway(stack, max_output_bytes=16384)
    bystander = SocketPlayer(gateway.url, token=stack.account(unique_name()))
    token = stack.account(unique_name())
    is_over = threading.Event()
    statuses = []
    commands = [json.dumps({"move": {"x": 9000 - n, "z": 9000}}) for n in range(200)] + ["{", "[" * 4000]

    def flood_a_socket():
        for _ in itertools.takewhile(lambda _: not is_over.is_set(), range(1000)):
            abuser = SocketPlayer(gateway.url, greet=False)
            with contextlib.suppress(websockets.ConnectionClosed, websockets.InvalidState):
                for frame in [json.dumps({"hello": {"token": token}}), *commands * 10]:
                    abuser.send_raw(frame)
            abuser.drop()

    def flood_http():
        for _ in itertools.takewhile(lambda _: not is_over.is_set(), range(100000)):
            statuses.append(
                request("POST", gateway.url + "/v1/me/commands", body=commands[0], token=token).status
            )

    def closed(cause):
        return gateway.metrics()[f'tickstone_gateway_closed_total{{cause="{cause}"}}']

    floods = [threading.Thread(target=flood) for flood in (flood_a_socket, flood_http)]
    answered = []
    with deaf_socket(gateway.url, {"token": stack.account(unique_name())}):
        for flood in floods:
            flood.start()
        try:

            def has_seen_it_all():
                answered.append(bystander.do(chat={"text": str(len(answered))})["tick"])
                return len(answered) >= 20 and closed("flood") and closed("slow") and 429 in statuses

            wait_until(has_seen_it_all, "each kind of abuse to be turned away")
            assert all(flood.is_alive() for flood in floods)
        finally:
            is_over.set()
            for flood in floods:
                flood.join()

    bystander.drop()
    ticks = [update["tick"] for update in bystander.updates]
    assert ticks == list(range(ticks[0], ticks[0] + len(ticks)))
    assert not any(update["snapshot"] or update["paused"] for update in bystander.updates[1:])
    said = [(event["tick"], event["text"]) for event in bystander.events("chat")]
    assert said == [(tick, str(number)) for number, tick in enumerate(answered)]
