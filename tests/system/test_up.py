"""`tickstone up`: first start, restarts, stopping, and saying why it cannot start."""

import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import BIN, ROOT, Program, cli, free_port, is_running, quantity_of, request, wait_until

SERVICES = ["store", "world", "tick", "duel", "gateway"]


def family_of(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [pid] + [each for child in children for each in family_of(int(child))]


def test_status_lists_every_process_of_several_worlds(new_stack):
    stack = new_stack(worlds=2, gateways=2)
    services = json.loads(stack.cli("status", "--json").stdout)["services"]
    assert sorted(each["name"] for each in services) == sorted(
        ["postgres", "tick", "duel", "gateway", *SERVICES]
    )
    for each in services:
        assert each["ready"]
        assert is_running(each["pid"])
        assert each["name"] == "postgres" or request("GET", each["admin"] + "/healthz").status == 200

    def seen_through_a_gateway():
        listed = json.loads(stack.cli("status", "--json", "--url", stack.urls[1]).stdout)["services"]
        return {each["pid"] for each in listed if each["ready"] and each["name"] != "postgres"}

    wait_until(
        lambda: seen_through_a_gateway() == {each["pid"] for each in services if each["name"] != "postgres"}
    )
    assert [line for line in stack.logs() if line["level"] == "error"] == []


def test_each_child_that_dies_comes_back_and_a_stop_leaves_nothing(new_stack):
    stack = new_stack()
    for service in ["postgres", *SERVICES]:
        stack.kill(service)
        assert stack.restarts(service) >= 1
    assert wait_until(stack.player, ignoring=AssertionError).me["hp"] > 0

    family = family_of(stack.up.pid)
    assert stack.up.stop(signal.SIGINT) == 0
    assert [pid for pid in family if is_running(pid)] == []
    assert "no stack is running" in stack.cli("status", status=1).stderr


def test_killing_up_leaves_nothing_and_it_starts_again(new_stack):
    stack = new_stack()
    player = stack.player()
    stack.admin("give", name=player.name, item="lobster", quantity=1)
    before = player.me["inventory"]
    family = family_of(stack.up.pid)
    stack.up.kill()
    wait_until(lambda: not any(map(is_running, family)), "every child to end")
    assert "no stack is running" in stack.cli("status", status=1).stderr
    stack.start()
    assert wait_until(lambda: player.me, ignoring=AssertionError)["inventory"] == before


def test_a_gift_survives_a_crash(new_stack):
    stack = new_stack()
    ada = stack.player()
    stack.admin("give", name=ada.name, item="rune_scimitar", quantity=1)
    stack.kill("tick")
    assert quantity_of(ada.me["inventory"], "rune_scimitar") == 1


def test_status_says_who_waits_for_what(new_stack):
    stack = new_stack(without=["world"])
    assert "waiting for" in stack.cli("status", "--wait-seconds", 1, status=1).stdout
    stack.spawn("world")
    stack.cli("status", "--wait-seconds", 50)


def test_an_outside_database_is_used_and_its_url_kept_from_the_others(new_stack):
    host = new_stack(without=SERVICES)
    stack = new_stack(env={"database_url": host.database_url})
    stack.account("outsider")
    assert host.sql(
        "select count(*) from pg_tables where schemaname not in ('pg_catalog', 'information_schema')"
    )[0][0]
    assert "postgres" in stack.cli("status", "--wait-seconds", 50).stdout
    assert b"DATABASE_URL" not in Path(f"/proc/{stack.pid('gateway')}/environ").read_bytes()


def test_a_taken_port_or_folder_is_named(new_stack, tmp_path):
    port = free_port(2)
    with socket.create_server(("127.0.0.1", port + 1)):
        refused = cli("up", "--data-dir", tmp_path, "--port", port, "--gateways", 2, status=1)
    assert f"port {port + 1}: the port is already in use; choose another with --port" in refused.stderr
    stack = new_stack(without=SERVICES)
    assert "a stack is already running in" in stack.cli("up", "--port", free_port(), status=1).stderr


def test_a_missing_or_unreachable_postgresql_is_named(new_stack, tmp_path):
    refused = cli("up", "--data-dir", tmp_path, "--port", free_port(), "--postgres-bin", tmp_path, status=1)
    assert "apt install postgresql" in refused.stderr
    stack = new_stack(env={"database_url": f"postgresql:///none?host={tmp_path}"}, without=["duel"])
    stack.up.wait_for_output("No such file or directory")
    assert "waiting for" in stack.cli("status").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"content": {"npcs.json": "[{"}}, "npcs.json"),
        ({"env": {"max_message_bytes": "lots"}}, "TICKSTONE_MAX_MESSAGE_BYTES"),
        ({"env": {"postgres_setting": "no_such_setting=1"}}, "no_such_setting"),
    ],
)
def test_a_child_that_refuses_to_start_stops_all(new_stack, options, cause):
    stack = new_stack(start=False, **options)
    refused = cli("up", *stack.arguments, env=stack.env, status=1)
    assert cause in refused.stderr
    assert "could not start" in refused.stderr


def test_a_service_that_is_not_running_is_listed_through_a_gateway(new_stack):
    stack = new_stack(without=["duel"])
    said = stack.cli("status", "--url", stack.url, "--json").stdout
    (duel,) = (each for each in json.loads(said)["services"] if each["name"] == "duel")
    assert (duel["ready"], duel["waitingFor"]) == (False, "start")
    assert "duel is not running" in stack.cli("inspect", "duel", "--url", stack.url, status=1).stderr


def test_wrong_usage_exits_2_with_advice():
    assert 'did you mean "status"?' in cli("stauts", status=2).stderr
    assert 'did you mean "admin give"?' in cli("admin", "giev", status=2).stderr
    assert "admin teleport" in cli("admin", status=2).stderr
    assert cli("help", "admin", "give").stdout == cli("admin", "give", "--help").stdout
    assert "too few arguments" in cli("admin", "give", "ada", status=2).stderr
    assert "quantity: expected a whole number" in cli("admin", "give", "ada", "coins", "-1", status=2).stderr
    assert "is not a folder" in cli("up", "--content", "/nonexistent", status=2).stderr


def test_a_bad_command_or_token_is_named(stack):
    player = stack.player()
    assert 'did you mean "move"' in player.send({"mvoe": {}}).error["message"]
    assert "move.x" in player.send({"move": {"x": "east"}}).error["message"]
    malformed = stack.http("POST", "/v1/me/commands", body="{", token=player.token)
    assert (malformed.status, "not valid JSON" in malformed.error["message"]) == (400, True)
    forged = stack.http("GET", "/v1/me", token=player.token[:8] + "AAAA" + player.token[12:][::-1])
    assert (forged.status, "token" in forged.error["message"]) == (401, True)


def test_an_installed_copy_runs_by_itself_as_any_user(tmp_path):
    """From nothing: a deep folder that only its owner can enter, no checkout in reach, and no cluster yet."""
    with tempfile.TemporaryDirectory() as top:
        make = [
            "make",
            "install",
            f"BUILD={os.path.relpath(BIN.parent, ROOT)}",
            f"DESTDIR={top}/stage",
            "PREFIX=/opt",
        ]
        sanitized = ["SANITIZE=1"] if BIN.parent.name == "sanitize" else []
        subprocess.run(make + sanitized, cwd=ROOT, check=True, capture_output=True)
        prefix = Path(shutil.move(f"{top}/stage/opt", f"{top}/moved"))
        Path(top).chmod(0o755)

        for user in [None, pwd.getpwnam("nobody")] if os.geteuid() == 0 else [None]:
            home = Path(tempfile.mkdtemp(dir=top, prefix="a long name, with spaces " * 5))
            who = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if user else {}
            if user:
                os.chown(home, user.pw_uid, user.pw_gid)
            url = f"http://127.0.0.1:{(port := free_port())}"
            command = [prefix / "bin/tickstone", "up", "--port", port, "--tick-ms", 20]
            # The usual options name a file in the checkout, which this user may not be able to read.
            up = Program(command, tmp_path / "up.log", env={"LSAN_OPTIONS": ""}, cwd=home, **who)
            try:
                up.wait_for_output(f"{url}/v1/accounts")
                wait_until(
                    lambda url=url: "duel" in request("GET", url + "/v1/stream/state").json, "a duel to begin"
                )
                if (ROOT / "clients/web").exists():
                    assert request("GET", url + "/").status == 200
                assert "ready" in cli("status", cwd=home).stdout
            finally:
                assert up.stop() == 0, up.output
