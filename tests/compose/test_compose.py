"""docker-compose.yml on a real engine. The tests share one deployment, and follow each other."""

import base64
import contextlib
import hashlib
import json
import re
import ssl
import sys
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from deployment import PROFILES, Deployment, run
from models import png
from support import BIN, ROOT, Program, Refused, SocketPlayer, quantity_of, request, unique_name, wait_until
from support.web import NO_ANSWER

PLAYERS = 300
ICON = png(0, 255, 0)
SERVICES = {"tick", "world", "store", "duel", "gateway"}


@pytest.fixture(scope="module")
def stack():
    deployment = Deployment()
    deployment.compose("build")
    try:
        deployment.up()
        yield deployment
    finally:
        deployment.remove()


@contextlib.contextmanager
def crowd(stack, folder):
    """Players who fight, loot and die through the edge. All must be connected at the end. Gives their report."""
    command = [BIN / "tickstone", "load", f"--players={PLAYERS}", "--seconds=900", "--compact", "--json"]
    load = Program(command, folder / "load.log", {"url": stack.url, "operator_token": stack.operator_token})
    report = {}
    try:
        load.wait_for_output(f"{PLAYERS} players are in")
        yield report
    finally:
        status = load.stop()
    assert status == 0, load.output
    report |= json.loads(load.output.splitlines()[-1])
    print(report)
    stack.cli("audit")


def wait_for_everyone(stack, gateways):
    """How many each gateway has, once all are back and have had some updates."""

    def spread():
        counts = stack.players_by_gateway()
        return len(counts) == gateways and sum(counts) >= PLAYERS and counts

    wait_until(spread, f"every player on {gateways} gateways", ignoring=AssertionError)
    watcher = stack.socket()
    watcher.until(lambda update: update["tick"] > watcher.updates[0]["tick"] + 3)
    watcher.close()
    return wait_until(spread, "every player")


def service_of(container):
    return container["Config"]["Labels"]["com.docker.compose.service"]


def test_an_outside_agent_finishes_a_duel_through_the_edge(stack):
    name = unique_name()
    output = run(sys.executable, ROOT / "examples/agent.py", name, "a long password", stack.url).stdout
    (duel,) = stack.get(f"/v1/duels?player={name}")["duels"]
    assert f"won by {duel['reason']}" in output


def test_a_named_operator_looks_after_an_account_and_bans_an_address_behind_the_edge(stack):
    name = unique_name()
    token = request("POST", stack.url + "/v1/accounts", {"name": name, "password": "a long password"}).ok()[
        "token"
    ]
    as_grace = ["--operator-token", stack.cli("tokens", "create", "grace").strip()]
    stack.cli("admin", "give", name, "lobster", *as_grace)
    player = SocketPlayer(stack.url, name, token)
    address = wait_until(lambda: stack.get(f"/v1/admin/player?name={name}")["address"], "its address")
    stack.cli("admin", "ban-address", address, "--for", "1h", *as_grace)
    player.wait_closed()
    assert request("GET", stack.url + "/v1/worlds").error["code"] == "banned"
    stack.cli("admin", "unban-address", address, *as_grace)
    assert "lobster" in stack.cli("admin", "export", name, *as_grace)
    once = stack.cli("admin", "reset-password", name, *as_grace).strip()
    request("POST", stack.url + "/v1/tokens", {"name": name, "password": once}).ok()
    stack.cli("admin", "erase", name, *as_grace)
    stack.cli("audit")
    assert len(stack.get("/v1/admin/audit-events?operator=grace")["events"]) == 6
    assert "unknown variable" not in stack.compose("logs").stdout


def test_more_hosts_take_matches_and_a_removed_one_cancels_its_own(stack):
    token = stack.account()[1]

    def call(path, body=None):
        return request(
            "GET" if body is None else "POST", f"{stack.url}/v1/matches{path}", body, token=token
        ).ok()

    stack.scale(3, "duel")
    hosts = "/v1/admin/inspect?service=gateway"
    wait_until(lambda: sum(host["linked"] for host in stack.get(hosts)["matchHosts"]) == 3, "three hosts")
    matches = [call("", {"opponent": "bot:house"})["id"] for _ in range(12)]
    assert [call(f"/{match}/turn", {"turn": 0})["match"]["turn"] for match in matches] == [1] * 12
    stack.scale(1, "duel")
    reasons = [call(f"/{match}/turn", {"turn": 1, "ticks": 1000})["duel"]["reason"] for match in matches]
    assert 0 < reasons.count("cancelled") < 12
    assert all(reasons)


def test_the_image_has_what_the_3d_view_needs(stack):
    for path in ("build/three.module.js", "examples/jsm/loaders/GLTFLoader.js"):
        assert request("GET", f"{stack.url}/three/{path}").status == 200


def test_an_asset_is_published_and_served_through_the_edge(stack):
    digest = hashlib.sha256(ICON).hexdigest()
    stack.admin("assets", hash=digest, size=len(ICON), data=base64.b64encode(ICON).decode())
    stack.admin("content", overCurrent=True, files=[{"path": "models/icons/a b.png", "hash": digest}])
    assert request("GET", f"{stack.url}/v1/assets/icons/a%20b.png?v={digest}").body == ICON


def test_only_the_edge_is_published_and_no_service_is_root(stack):
    containers = {service_of(container): container for container in stack.containers()}
    assert set(containers) == SERVICES | {"edge", "postgres"}
    assert [name for name, container in containers.items() if container["HostConfig"]["PortBindings"]] == [
        "edge"
    ]
    assert {containers[name]["Config"]["User"] for name in SERVICES} == {"10001"}
    wait_until(
        lambda: {each["State"]["Health"]["Status"] for each in stack.containers()} == {"healthy"}, "health"
    )
    for path in ("/metrics", "/inspect"):
        assert request("GET", stack.url + path, token=stack.operator_token).status == 404
    for token in (None, stack.account()[1]):
        assert request("POST", stack.url + "/v1/admin/kick", {"name": "ada"}, token=token).status in (
            401,
            403,
        )


def test_the_operator_tools_work_inside(stack):
    status = json.loads(stack.compose("run", "--rm", "-T", "cli", "status", "--json").stdout)
    assert {service["name"] for service in status["services"] if service["ready"]} == SERVICES | {"postgres"}
    for service in SERVICES:
        assert json.loads(stack.cli("inspect", service, "--json"))["service"]
    player = stack.player()
    player.observe()
    stack.cli("admin", "give", player.name, "lobster", "2")
    assert sum(held["item"] == "lobster" for held in player.me["inventory"]) == 2


def test_the_audit_says_which_operator_helped_a_player_who_was_offline(stack):
    token = stack.compose("run", "--rm", "-T", "cli", "tokens", "create", "helpdesk").stdout.strip()
    player = stack.player()
    gift = ["admin", "give", player.name, "shark", "2"]
    stack.compose("run", "--rm", "-T", "-e", f"TICKSTONE_OPERATOR_TOKEN={token}", "cli", *gift)
    (event,) = stack.get(f"/v1/admin/audit-events?player={player.name}&action=OPERATOR_GIVE")["events"]
    assert event["operator"] == "helpdesk"
    (move,) = json.loads(stack.cli("admin", "items", player.name, "--json"))["moves"]
    assert (move["item"], move["quantity"], move["reason"]) == ("shark", 2, "operator")
    assert quantity_of(player.me["inventory"], "shark") == 2


def test_two_match_hosts_both_play_matches(stack):
    def hosts_that_played():
        counts = [
            json.loads(stack.cli("inspect", name, "--json"))["service"]["metrics"][
                "tickstone_match_turns_total"
            ]
            for name in stack.instances("duel")
        ]
        return sum(count > 0 for count in counts)

    def play():
        def post(path, body):
            return request("POST", f"{stack.url}/v1/matches{path}", body, token=token).ok()

        match = post("", {"opponent": "bot:house", "kitSet": "novice"})["id"]
        last = post(f"/{match}/turn", {"turn": 0, "commands": [{"attack": {"target": 2}}], "ticks": 1000})
        assert last["match"]["over"]
        assert stack.get(f"/v1/duels/{match}")["reason"] == last["duel"]["reason"]

    token = stack.account()[1]
    stack.scale(2, "duel")
    wait_until(lambda: len(stack.instances("duel")) == 2, "the second host")
    wait_until(lambda: play() or hosts_that_played() == 2, "a match on each host")
    stack.scale(1, "duel")


def test_limits_go_by_the_address_that_the_edge_saw(stack):
    name, _ = stack.account()
    statuses = [
        request(
            "POST",
            stack.url + "/v1/tokens",
            {"name": name, "password": "a wrong one"},
            headers={"X-Forwarded-For": f"192.0.2.{i}"},
        ).error["code"]
        for i in range(12)
    ]
    assert statuses[0] == "bad_credentials"
    assert statuses[-1] == "rate_limited"


def join(stack):
    """A new player, and the gateway that the edge chose."""
    before = stack.players_by_gateway()
    player = stack.socket()
    return player, [now - then for now, then in zip(stack.players_by_gateway(), before, strict=True)].index(1)


def fight(stack, ada, bob):
    for x, player in enumerate((ada, bob)):
        stack.admin("teleport", name=player.name, x=x, z=65)
    ada.until(lambda _: bob.me["id"] in ada.entities, "the other player")
    ada.do(attack={"target": bob.me["id"]})
    bob.until(
        lambda _: any(hit["sourceId"] == ada.me["id"] for hit in bob.events("entityDamaged")), "the blow"
    )


def cut_off_store(stack, ticks):
    store, network = stack.containers("store")[0]["Id"], f"{stack.project}_backend"
    watcher = stack.socket()
    run("docker", "network", "disconnect", network, store)
    try:
        behind = watcher.until(
            lambda update: update["tick"] - update["durableTick"] >= ticks, "commits to fall behind"
        )
    finally:
        run("docker", "network", "connect", "--alias", "store", network, store)
    caught_up = watcher.until(lambda update: update["durableTick"] >= behind["tick"], "the commits")
    assert caught_up["epoch"] == behind["epoch"]
    watcher.close()


def test_three_hundred_play_on_through_scaling_a_kill_and_a_cut(stack, tmp_path):
    with crowd(stack, tmp_path) as report:
        stack.scale(3)
        wait_for_everyone(stack, 3)
        newcomers = [join(stack) for _ in range(6)]
        by_gateway = {gateway: player for player, gateway in newcomers}
        assert len(by_gateway) == 2, "both new gateways get new players"
        fight(stack, *by_gateway.values())
        for player, _ in newcomers:
            player.close()

        first = min(stack.containers("gateway"), key=lambda container: container["Created"])["Id"]
        run("docker", "kill", first)
        assert min(wait_for_everyone(stack, 2)) > PLAYERS / 5
        run("docker", "start", first)
        wait_for_everyone(stack, 3)
        stack.scale(2)
        assert min(wait_for_everyone(stack, 2)) > PLAYERS / 5
        cut_off_store(stack, ticks=34)  # 20 seconds
        wait_for_everyone(stack, 2)  # each gateway finds store again in its own time
    assert report["reconnects"] > PLAYERS
    assert report["longestOutageMs"] < 5000


def test_down_and_up_loses_nothing(stack, tmp_path):
    with crowd(stack, tmp_path):
        player = stack.player()
        player.do(drop={"item": "coins", "quantity": 7})
        before = player.me["inventory"]
        stack.compose("down")
        stack.up("--scale", "gateway=2")
        wait_for_everyone(stack, 2)
        assert player.me["inventory"] == before


def test_a_backup_from_under_three_hundred_restores_into_new_volumes(stack, tmp_path):
    file = tmp_path / "world.backup"
    with crowd(stack, tmp_path):
        player = stack.player()
        stack.admin("give", name=player.name, item="lobster", quantity=3)
        with file.open("wb") as out:
            stack.compose("run", "--rm", "-T", "cli", "backup", "-", stdout=out)
    later = stack.player()
    refused = stack.restore(file, check=False)
    assert refused.returncode == 1
    assert "the database is not empty" in refused.stderr

    token = stack.operator_token
    stack.compose("down", "--volumes")
    (tmp_path / "cut").write_bytes(file.read_bytes()[:-1])
    assert "cut off or damaged" in stack.restore(tmp_path / "cut", check=False).stderr
    assert "its ledger is exact" in stack.restore(file).stderr
    stack.up("--scale", "gateway=2")
    stack.cli("audit")
    assert stack.operator_token == token
    me = wait_until(lambda: player.me, "an old token to work", ignoring=AssertionError)
    assert quantity_of(me["inventory"], "lobster") == 3
    assert later.get("/v1/me").status == 401
    assert request("GET", f"{stack.url}/v1/assets/icons/a%20b.png").body == ICON
    assert stack.get("/v1/admin/audit-events?action=TIMELINE_BEGUN")["events"]


def test_the_backups_profile_keeps_the_newest(stack, tmp_path):
    old = [tmp_path / f"tickstone-2020-01-0{day}T000000Z.backup" for day in (1, 2)]
    for file in old:
        file.touch()
    stack.env |= {"TICKSTONE_BACKUP_DIR": str(tmp_path), "TICKSTONE_BACKUP_KEEP": "2"}
    stack.compose(*PROFILES, "up", "--detach", "--no-deps", "backups")
    wait_until(lambda: not old[0].exists(), "a backup to take the oldest one's place")
    kept, made = sorted(tmp_path.iterdir())
    assert kept == old[1]
    (event,) = stack.get("/v1/admin/audit-events?action=OPERATOR_BACKUP")["events"]
    assert json.loads(event["details"])["bytes"] == made.stat().st_size
    (container,) = stack.containers("backups")
    run("docker", "exec", container["Id"], "sh", "-c", container["Config"]["Healthcheck"]["Test"][1])
    stack.compose(*PROFILES, "rm", "--stop", "--force", "backups")


def test_one_account_cannot_be_in_two_worlds(stack):
    stack.compose(*PROFILES, "up", "--detach", "--no-recreate", "--no-deps", "tick-2", "duel-2", "prometheus")
    wait_until(
        lambda: [world["online"] for world in stack.get("/v1/worlds")["worlds"]] == [True, True], "world 2"
    )
    ada = wait_until(lambda: stack.socket(hello={"world": 2}), "a place in world 2", ignoring=Refused)
    assert ada.updates[0]["world"] == 2
    with pytest.raises(Refused) as refusal:
        SocketPlayer(stack.url, ada.name, ada.token, hello={"world": 1})
    assert refusal.value.code == "in_other_world"
    ada.drop()


def test_prometheus_finds_every_service_and_runs_the_alerts_and_the_dashboard(stack):
    def api(path):
        return request("GET", f"{stack.prometheus_url}/api/v1/{path}").ok()["data"]

    def scraped():
        return sorted(
            target["labels"]["service"]
            for target in api("targets")["activeTargets"]
            if target["health"] == "up"
        )

    wait_until(
        lambda: scraped() == sorted([*SERVICES, "gateway"]),
        "every target",
        ignoring=(*NO_ANSWER, AssertionError),
    )
    rules = api("rules")["groups"][0]["rules"]
    used = {name for rule in rules for name in re.findall(r"tickstone_\w+", rule["query"])}
    only_with_an_llm = {"tickstone_llm_questions_total", "tickstone_llm_unusable_in_row"}
    assert used - set(api("label/__name__/values")) == only_with_an_llm

    panels = json.loads((ROOT / "deploy/prometheus/grafana-dashboard.json").read_text())["panels"]
    for query in (target["expr"] for panel in panels for target in panel.get("targets", [])):
        path = "query?" + urlencode({"query": query.replace("$__rate_interval", "1m")})
        wait_until(lambda path=path: api(path)["result"] or "_llm_" in path, f"a result of {query}")


def test_one_setting_turns_on_tls(stack, tmp_path):
    pem = tmp_path / "tls.pem"
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    run(
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        pem,
        "-out",
        tmp_path / "cert",
        *subject,
    )
    pem.write_text(pem.read_text() + (tmp_path / "cert").read_text())
    stack.env["TICKSTONE_TLS_PEM"] = str(pem)
    stack.compose("up", "--detach", "--no-deps", "edge")
    trust = ssl.create_default_context(cafile=tmp_path / "cert")
    url = stack.url.replace("http", "https") + "/readyz"
    assert wait_until(lambda: urlopen(url, context=trust), "the edge", ignoring=OSError).status == 200
