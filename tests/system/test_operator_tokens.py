"""Operators' named tokens, bans for a time and by address, and help for a player who is offline."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import HttpPlayer, Refused, SocketPlayer, cli, quantity_of, request, unique_name, wait_until
from support.gateways import event_stream, extra_gateway, open_request

SERVICES = ["store", "world", "tick-1", "duel-1", "gateway-0", "gateway-1"]


@pytest.fixture(scope="module")
def _shared_stack(new_module_stack):
    stack = new_module_stack(gateways=2, worlds=2, env={"house_agents": 0, "trusted_edge": "127.0.0.1"})

    def linked_worlds():
        return sum(world["linked"] for name in SERVICES[-2:] for world in stack.inspect(name)["worlds"])

    # A gateway is ready as soon as one world is.
    wait_until(lambda: linked_worlds() == 4, "both gateways to reach both worlds")
    return stack


def new_operator(stack, *flags):
    name = unique_name("op")
    return name, stack.cli("tokens", "create", name, *flags).stdout.strip()


def audited(stack, **query):
    found = stack.get(
        "/v1/admin/audit-events?" + "&".join(f"{name}={value}" for name, value in query.items())
    )
    return found["events"][::-1]


def saved(stack, name):
    return stack.get(f"/v1/admin/player?name={name}")


def offline_player(stack, world=1):
    player = stack.socket(hello={"world": world})
    player.do(logout={})
    wait_until(lambda: not saved(stack, player.name)["online"], "the logout")
    return player


def test_the_audit_names_the_operator_in_every_service(stack, tmp_path):
    name, token = new_operator(stack)
    remote = {"data_dir": tmp_path, "url": stack.urls[1], "operator_token": token}
    player, away = stack.player(), offline_player(stack)
    (tmp_path / "rules.yaml").write_text("death: {respawnTicks: 6}")
    for words in (
        ["admin", "give", player.name, "coins"],
        ["admin", "give", away.name, "coins"],
        ["admin", "mute", player.name],
        ["admin", "account", unique_name()],
        ["admin", "account", "--reuse", away.name],
        ["content", "publish", tmp_path],
    ):
        cli(*words, env=remote)
    assert [event["action"] for event in audited(stack, operator=name)] == [
        "OPERATOR_GIVE",
        "OPERATOR_GIVE",
        "OPERATOR_MUTE",
        "OPERATOR_ACCOUNT",
        "OPERATOR_ACCOUNT_TOKEN",
        "CONTENT_PUBLISHED",
    ]
    assert name in stack.cli("admin", "log", "--by", name.upper()).stdout
    stack.admin("kick", name=player.name)
    assert audited(stack, player=player.name)[-1]["operator"] == "operator"


def test_a_token_works_everywhere_at_once_and_ends_everywhere_at_once(stack):
    name, token = new_operator(stack)
    places = [f"{stack.admin_url(each)}/inspect" for each in SERVICES]
    places += [f"{url}/v1/admin/whoami" for url in stack.urls]

    def statuses():
        return {request("GET", place, token=token).status for place in places}

    assert statuses() == {200}
    assert name in stack.cli("tokens", "list").stdout
    assert (
        token
        not in str(stack.sql("TABLE operator_tokens") + stack.sql("TABLE audit_events")) + stack.up.output
    )
    for taken in (name.upper(), "Operator"):
        stack.cli("tokens", "create", taken, status=1)
    assert stack.http("POST", "/v1/admin/tokens", {"name": "second"}, token=token).status == 403
    late = extra_gateway(stack)
    assert request("GET", late.url + "/v1/admin/whoami", token=token).ok()["name"] == name

    stack.cli("tokens", "revoke", name)
    assert statuses() == {401}
    assert (
        "revoked" in cli("admin", "bans", "--url", late.url, env={"operator_token": token}, status=1).stderr
    )
    stack.cli("tokens", "revoke", name, status=1)
    assert json.loads(audited(stack, action="OPERATOR_TOKEN_REVOKED")[-1]["details"])["name"] == name


def test_a_read_only_token_can_change_nothing(stack):
    """The OpenAPI description is made from the table of routes, so this meets every route."""
    _, token = new_operator(stack, "--read-only")
    player = offline_player(stack)
    tables = stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    # These move on by themselves.
    ticking = {"worlds", "characters", "receipts", "account_addresses"}

    def state():
        rows = {table: sorted(map(str, stack.sql(f"SELECT t::text FROM {table} t"))) for (table,) in tables}
        return {table: rows[table] for table in rows.keys() - ticking}, saved(stack, player.name)["inventory"]

    before = state()
    refused, read = [], []
    for path, methods in stack.get("/v1/openapi.json")["paths"].items():
        concrete = path.replace("{id}", "1").replace("{path}", "a.glb")
        for method in methods.keys() - {"get"}:
            answer = stack.http(method.upper(), concrete, {"name": player.name}, token=token)
            assert (answer.status, "read-only" in answer.error["message"]) == (403, True), path
            refused.append(path)
        if "get" in methods and path.startswith("/v1/admin/"):
            wanted = {"name": player.name, "service": "tick"}
            names = [each["name"] for each in methods["get"].get("parameters", [])]
            query = "&".join(f"{name}={wanted[name]}" for name in names if name in wanted)
            answer = stack.http("GET", f"{concrete}?{query}", token=token)
            assert answer.status == 200, path
            assert stack.operator_token not in answer.text
            read.append(path)
    assert {"/v1/admin/give", "/v1/admin/content", "/v1/admin/export", "/v1/accounts"} < set(refused)
    assert {"/v1/admin/ledger", "/v1/admin/items"} < set(read)
    for service in SERVICES:
        for path in ("/healthz", "/readyz", "/metrics", "/inspect"):
            url = stack.admin_url(service) + path
            assert stack.operator_token not in request("GET", url, token=token).text
            assert {request(method, url, {}, token=token).status for method in ("POST", "PUT", "DELETE")} == {
                405
            }
    assert state() == before
    assert "ready" in stack.cli("status", env={"operator_token": token}).stdout


def test_a_ban_and_a_mute_end_by_themselves(stack):
    player = stack.socket(gateway=1)
    stack.cli("admin", "mute", player.name, "spam", "--for", "7d")
    stack.cli("admin", "ban", player.name, "botting", "--for=2w")
    player.wait_closed()
    assert player.updates[-1]["error"]["code"] == "banned"
    assert {request("GET", url + "/v1/account/export", token=player.token).status for url in stack.urls} == {
        403
    }
    days = "round(extract(epoch FROM %s - now()) / 86400)"
    terms = f"SELECT {days % 'muted_until'}, {days % 'banned_until'} FROM accounts WHERE name = %s"
    assert stack.sql(terms, [player.name]) == [(7, 14)]
    assert [
        line.split()[-1] for line in stack.cli("admin", "bans").stdout.splitlines() if player.name in line
    ] == [
        "botting",
        "spam",
    ]

    stack.cli("admin", "ban", player.name, "--for", "1s")
    stack.sql("UPDATE accounts SET muted_until = now() WHERE name = %s", [player.name])
    back = HttpPlayer(stack.url, player.name, player.token)
    wait_until(lambda: back.send({"chat": {"text": "sorry"}}).status == 200, "the ban and the mute to end")
    assert {"BAN_EXPIRED", "MUTE_EXPIRED"} < {event["action"] for event in audited(stack, player=player.name)}

    stack.cli("admin", "ban", player.name, "--for", "1d")
    stack.cli("admin", "ban", player.name)
    assert (saved(stack, player.name)["banned"], saved(stack, player.name)["bannedUntil"]) == (True, "")
    for wrong in ("7", "0d", "-1d", "1.5h", "7 days", "d", "7D"):
        assert "such as 7d" in stack.cli("admin", "ban", player.name, f"--for={wrong}", status=2).stderr
    assert "3650 days" in stack.cli("admin", "ban", player.name, "--for=2000000000w", status=1).stderr


def test_a_ban_of_a_range_keeps_out_its_addresses_and_no_others(stack):
    player = stack.player()

    def status(address, gateway=1):
        headers = {"X-Forwarded-For": address}
        return stack.http("GET", "/v1/me", token=player.token, headers=headers, gateway=gateway).status

    assert status("203.0.113.9") == 200
    wait_until(lambda: saved(stack, player.name)["address"] == "203.0.113.9", "the address to be noted")
    stack.cli("admin", "ban-address", "203.0.113.77/24", "proxy", "--for", "1d")
    stack.cli("admin", "ban-address", "2001:db8:1:2::5")
    assert [status(each) for each in ("203.0.113.9", "::ffff:203.0.113.1", "2001:db8:1:2::6")] == [403] * 3
    assert [status(each, 0) for each in ("203.0.113.9", "203.0.114.1", "2001:db8:1:3::5")] == [403, 200, 200]
    assert "203.0.113.0/24" in stack.cli("admin", "bans").stdout
    assert "exactly" in stack.cli("admin", "unban-address", "203.0.113.9", status=1).stderr
    stack.cli("admin", "unban-address", "2001:db8:1:2::5")
    assert status("2001:db8:1:2::6") == 200
    stack.sql("UPDATE address_bans SET until = now()")
    wait_until(lambda: status("203.0.113.9") == 200, "the ban to end")
    for wrong in ("example", "1.2.3.4/33", "0.0.0.0/0", "::/0", "::/64", "'; --"):
        assert (
            stack.http("POST", "/v1/admin/ban-address", {"address": wrong}, token=stack.operator_token).status
            == 400
        )


def test_a_ban_of_an_address_ends_its_open_connections_but_not_the_operators(stack):
    player, spectator, poller = stack.socket(), stack.spectator(gateway=1), stack.player()
    waiting = open_request(stack.url, "/v1/me?after=4000000000", {"Authorization": f"Bearer {poller.token}"})
    with waiting as poll, event_stream(stack.urls[1]) as events:
        next(events)
        stack.admin("ban-address", address="127.0.0.1")
        try:
            for each in (player, spectator):
                each.wait_closed()
                assert each.updates[-1]["error"] == {"code": "banned", "message": "this address is banned"}
            assert poll.getresponse().status in (200, 403)
            assert len(list(events)) < 1000
            assert (
                stack.http("POST", "/v1/accounts", {"name": "dodger", "password": "12345678"}).status == 403
            )
            assert [stack.http("GET", path).status for path in ("/readyz", "/play")] == [200, 200]
        finally:
            stack.admin("ban-address", address="127.0.0.1", lift=True)


def test_an_offline_player_is_inspected_given_to_and_moved(stack):
    player = offline_player(stack, world=2)
    onlooker = stack.socket(hello={"world": 2})
    stack.admin("ban", name=player.name)
    stack.admin("maintenance", world=2, on=True)
    assert (
        json.loads(stack.cli("admin", "give", player.name.upper(), "lobster", 40, "--json").stdout)["world"]
        == 2
    )
    stack.admin("maintenance", world=2, on=False)
    stack.cli("admin", "teleport", player.name, -3, -4)
    stack.cli("admin", "level", player.name, "attack", 40)
    assert "lobster" in stack.cli("admin", "give", player.name, "lobstr", status=1).stderr
    assert "no player has that name" in stack.cli("admin", "give", "nobody", "coins", status=1).stderr

    wait_until(lambda: not saved(stack, player.name)["online"], "the character to be let go")
    state = json.loads(stack.cli("inspect", "player", player.name).stdout)
    assert quantity_of(state["inventory"] + state["bank"], "lobster") == 40
    assert (state["position"], bool(state["bank"])) == ({"x": -3, "z": -4}, True)
    assert "offline, last saved at -3,-4 in world 2" in stack.cli("admin", "show", player.name).stdout
    assert stack.get(f"/v1/admin/items?name={player.name}&item=lobster")["moves"][0]["reason"] == "operator"
    assert player.name not in str(onlooker.updates)
    with pytest.raises(Refused, match="banned"):
        SocketPlayer(stack.url, player.name, player.token)
    stack.admin("ban", name=player.name, lift=True)
    me = stack.player(player.name).me
    assert (me["x"], me["z"]) == (-3, -4)
    stack.cli("audit")


def test_each_gift_lands_once_while_its_player_comes_and_goes(stack):
    name = unique_name()
    token = stack.account(name)
    chance = random.Random(1)

    def come_and_go():
        for _ in range(8):
            try:
                player = SocketPlayer(stack.url, name, token, hello={"world": chance.choice([1, 2])})
                player.send({"logout": {}})
                player.wait_closed()
            except Refused as refused:
                assert refused.code in ("in_other_world", "logged_out")

    given = 0
    with ThreadPoolExecutor(1) as pool:
        visits = pool.submit(come_and_go)
        while not visits.done() or given < 3:
            gift = {"name": name, "item": "rune_arrow", "quantity": 1}
            answer = stack.http("POST", "/v1/admin/give", gift, token=stack.operator_token, gateway=1)
            assert answer.status == 200 or answer.error["code"] == "in_other_world", answer.text
            given += answer.status == 200
        visits.result()
    assert quantity_of(saved(stack, name)["inventory"], "rune_arrow") == given
    stack.cli("audit")
