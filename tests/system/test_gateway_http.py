"""The HTTP routes: accounts, playing by plain requests, errors, documents and pages."""

import json
import os
import re
import subprocess
from urllib.parse import urljoin

import pytest
from support import HttpPlayer, unique_name, wait_until
from support.gateways import extra_gateway


def curl(*arguments, body=None):
    done = subprocess.run(
        ["curl", "-sS", "--noproxy", "*", *arguments], input=body, capture_output=True, text=True, check=True
    )
    return done.stdout


def test_a_token_from_one_gateway_plays_on_another(stack):
    account = {"name": unique_name(), "password": "correct horse"}
    stack.http("POST", "/v1/accounts", account).ok()
    token = stack.http("POST", "/v1/tokens", account, gateway=1).ok()["token"]
    here, there = (HttpPlayer(url, account["name"], token) for url in stack.urls)
    start = here.me
    result = there.do(move={"x": start["x"], "z": start["z"] - 1})
    assert here.observe(after=result["tick"] - 1)["self"]["z"] == start["z"] - 1

    again = stack.http("POST", "/v1/accounts", account)
    assert (again.status, again.error["code"]) == (409, "name_taken")
    wrong = stack.http("POST", "/v1/tokens", account | {"password": "wrong horse"})
    assert (wrong.status, wrong.error["code"]) == (401, "bad_credentials")


@pytest.mark.parametrize(
    "options",
    [[], ["-H", "Expect: 100-continue"], ["-H", "Transfer-Encoding: chunked"], ["--http2"], ["--http1.0"]],
    ids=lambda options: " ".join(options) or "plain",
)
def test_plain_curl_plays(stack, options):
    player = stack.player()
    url = stack.url + "/v1/me/commands"
    authorization = f"Authorization: Bearer {player.token}"
    lines = curl(
        *options, "-H", authorization, "-d", '{"stop":{}}', "-w", "%{num_connects}\n", url, url
    ).splitlines()
    assert [json.loads(line)["ok"] for line in lines[::2]] == [True, True]
    assert lines[3] == "0" or "--http1.0" in options, "the connection is kept alive"


@pytest.mark.parametrize(
    ("body", "status", "code", "cause"),
    [
        ("", 400, "bad_command", "JSON"),
        ('{"move":', 400, "bad_command", "JSON"),
        ("{}", 400, "bad_command", "no action"),
        ('{"mvoe":{}}', 400, "bad_command", "mvoe"),
        ('{"move":{"x":"east"}}', 400, "bad_command", "move.x"),
        ('{"move":{},"stop":{}}', 400, "bad_command", "stop"),
        ('{"hello":{}}', 400, "bad_command", "WebSocket"),
        ('{"eat":{"item":"moon"}}', 400, "unknown_item", "item"),
        ('{"forfeit":{}}', 409, "not_in_duel", "duel"),
    ],
)
def test_a_refused_command_names_its_cause(stack, body, status, code, cause):
    answer = stack.http("POST", "/v1/me/commands", body=body, token=stack.account("refused"))
    assert (answer.status, answer.error["code"]) == (status, code)
    assert cause in answer.error["message"]


def test_bad_tokens_are_refused_with_the_cause(stack):
    name = unique_name()
    token = stack.account(name)
    forged = token[:-5] + ("A" if token[-5] != "A" else "B") + token[-4:]
    answers = [
        stack.http("GET", "/v1/me", token=each) for each in [None, "nonsense", forged, stack.operator_token]
    ]
    stack.admin("revoke", name=name)
    answers.append(stack.http("GET", "/v1/me", token=token))
    for answer in answers:
        assert (answer.status, answer.error["code"]) == (401, "bad_token")
        assert answer.headers["WWW-Authenticate"] == "Bearer"
    assert len({answer.error["message"] for answer in answers}) == len(answers)


def test_no_admin_route_works_without_the_operators_token(stack):
    token = stack.account(unique_name())
    paths = {path: item for path, item in stack.get("/v1/openapi.json")["paths"].items() if "/admin/" in path}
    assert len(paths) > 15
    for path, item in paths.items():
        for method in item:
            given = [None, token, stack.operator_token[:-1], stack.operator_token + "x"]
            assert [stack.http(method.upper(), path, token=each).status for each in given] == [
                401,
                403,
                401,
                401,
            ], path
    for path in ["/metrics", "/inspect"]:
        assert stack.http("GET", path, token=stack.operator_token).status == 404


@pytest.mark.parametrize(
    ("method", "path", "status", "cause"),
    [
        ("GET", "/v1/nothing", 404, "/v1/openapi.json"),
        ("DELETE", "/v1/accounts", 405, "POST"),
        ("GET", "/mcp", 405, "POST"),
        ("GET", "/v1/ws", 426, "tickstone.v1.json"),
        ("GET", "/v1/duels/first", 400, "id"),
        ("GET", "/v1/duels/4000000000", 404, "duel"),
        ("GET", "/v1/duels?playr=ada", 400, "playr"),
        ("GET", "/v1/stream/state?world=9", 404, "world 9"),
    ],
)
def test_a_wrong_request_says_what_is_wrong(stack, method, path, status, cause):
    answer = stack.http(method, path)
    assert answer.status == status
    assert cause in answer.error["message"]


def test_the_map_and_the_worlds_can_be_queried(stack):
    assert stack.get("/v1/route?fromX=0&fromZ=0&toX=0&toZ=3")["steps"][-1] == {"x": 0, "z": 3}
    assert stack.get("/v1/sight?fromX=0&fromZ=0&toX=0&toZ=3") == {"inSight": True}
    assert len(stack.get("/v1/zones?minX=0&minZ=0&maxX=15&maxZ=7")["zones"]) == 2
    assert [(world["id"], world["online"]) for world in stack.get("/v1/worlds")["worlds"]] == [(1, True)]
    assert stack.player().observe(zones="true")["zones"]


@pytest.mark.parametrize("service", ["tick", "world", "store", "duel", "gateway", "gateway-1"])
def test_each_service_can_be_inspected_through_a_gateway(stack, service):
    key = "instance" if "-" in service else "service"
    assert stack.get(f"/v1/admin/inspect?{key}={service}")["service"]["name"].startswith(service)
    malformed = f"/v1/admin/inspect?{key}={service}&what=zone&key=north"
    assert stack.http("GET", malformed, token=stack.operator_token).status == 400


def test_content_is_cached_until_it_is_published(stack):
    first = stack.http("GET", "/v1/content")
    assert any(npc["id"] == "goblin" for npc in first.json["npcs"])
    known = {"If-None-Match": first.headers["ETag"]}
    assert stack.http("GET", "/v1/content", headers=known, gateway=1).status == 304

    # Over the limit for anyone but the operator.
    text = json.dumps([{"id": "gremlin", "extends": "goblin"}]) + " " * 100_000
    version = stack.admin("content", files=[{"path": "npcs.json", "text": text}])["version"]
    wait_until(lambda: stack.http("GET", "/v1/content", headers=known).status == 200, "the new content")
    second = stack.http("GET", "/v1/content")
    assert second.headers["X-Content-Version"] == str(version)
    assert any(npc["id"] == "gremlin" for npc in second.json["npcs"])
    assert "npcs.schema.json" in stack.get("/v1/content/schemas")


def test_pages_are_served_safely(stack, tmp_path):
    pages = tmp_path / "clients/web"
    (pages / "console").mkdir(parents=True)
    for name in [
        "index.html",
        "play.html",
        "console/index.html",
        "app.js",
        ".hidden.html",
        "notes.md",
        "../outside.html",
    ]:
        (pages / name).write_text(name)
    url = extra_gateway(stack, share_dir=tmp_path).url
    for path, name in {"/": "index.html", "/play": "play.html", "/console/": "console/index.html"}.items():
        assert curl(url + path) == name
    head = curl("-I", url + "/app.js").lower()
    for header in [
        "content-type: text/javascript",
        "default-src 'none'",
        "nosniff",
        "frame-ancestors 'none'",
        "etag",
    ]:
        assert header in head
    assert "unsafe" not in head
    for path in [
        "/.hidden.html",
        "/notes.md",
        "/../outside.html",
        "/%2e%2e/outside.html",
        "/..%2foutside.html",
    ]:
        assert json.loads(curl("--path-as-is", url + path))["error"]["code"] in (
            "not_found",
            "bad_request",
        ), path


def test_three_js_is_served_with_all_that_its_add_ons_import(stack):
    waiting = ["/three/examples/jsm/loaders/GLTFLoader.js", "/three/examples/jsm/utils/SkeletonUtils.js"]
    found = {}
    while waiting:
        path = waiting.pop()
        answer = found[path] = stack.http("GET", path)
        assert (answer.status, answer.headers["Content-Type"]) == (200, "text/javascript; charset=utf-8"), (
            path
        )
        waiting += {urljoin(path, name) for name in re.findall(r'from "(\.[^"]+)";', answer.text)} - set(
            found
        )
    assert "WebGLRenderer" in found["/three/build/three.module.js"].text
    policy = stack.http("GET", "/").headers["Content-Security-Policy"].split("; ")
    assert [rule.split()[0] for rule in policy if "blob:" in rule] == ["img-src", "connect-src"]


@pytest.mark.parametrize(
    "path",
    [
        "/three/build/three.js",
        "/three/examples/main.css",
        "/three/examples/js/loaders/GLTFLoader.js",
        "/three/examples/jsm/loaders/GLTFLoader.d.ts",
        "/three/examples/jsm/../../three.js",
    ],
)
def test_only_the_modules_of_three_js_are_served(stack, path):
    assert json.loads(curl("--path-as-is", stack.url + path))["error"]["code"] in ("not_found", "bad_request")


def test_without_three_js_all_else_is_served(stack, tmp_path):
    url = extra_gateway(stack, three_dir=tmp_path / "absent").url
    assert json.loads(curl(url + "/three/build/three.module.js"))["error"]["code"] == "not_found"
    assert "<html" in curl(url + "/")


def test_one_id_follows_a_command_through_the_logs(new_stack):
    stack = new_stack(env={"log_level": "debug", "house_duels": 0})
    trace = os.urandom(8).hex()
    answer = stack.http(
        "POST", "/v1/me/commands", {"stop": {}}, token=stack.account("ada"), headers={"X-Trace-Id": trace}
    )
    assert answer.headers["X-Trace-Id"] == trace
    wait_until(
        lambda: {line["service"] for line in stack.logs(trace=trace)} >= {"gateway-0", "tick-1"}, "the logs"
    )
