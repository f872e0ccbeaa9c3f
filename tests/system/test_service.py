"""What every service has in common, tried on each by itself."""

import json
import signal
import socket

import pytest
from support import ROOT, cli, free_port, request, wait_until

ROLES = ["store", "world", "tick", "duel", "gateway"]


def alone(role):
    """Settings with which a service starts and finds nothing to talk to."""
    return {
        "port": free_port(),
        "database_url": "postgresql:///none?host=/nonexistent",
        "name": f"lone-{role}",
    }


@pytest.mark.parametrize("program", ["tickstone"] + [f"tickstone-{role}" for role in ROLES])
def test_each_program_has_help_and_a_version(program):
    assert cli("--version", program=program).stdout == f"{program} {(ROOT / 'VERSION').read_text().strip()}\n"
    assert cli("--help", program=program).stdout.startswith(f"Usage: {program} ")


@pytest.mark.parametrize("role", ROLES)
def test_a_service_starts_alone_and_shows_itself(role, new_service, tmp_path):
    service = new_service(role, env=alone(role))
    url = service.admin_url
    assert request("GET", url + "/healthz").status == 200
    if role != "world":
        readiness = request("GET", url + "/readyz")
        assert readiness.status == 503
        assert readiness.json["waitingFor"]
        service.wait_for_output("waiting for")
    assert service.metrics()["process_resident_memory_bytes"] > 0

    token = cli("secrets", "token", "--data-dir", tmp_path / "data").stdout.strip()
    for wrong in [None, token[:-1], token + "0"]:
        assert request("GET", url + "/inspect", token=wrong).status == 401
    shown = request("GET", url + "/inspect", token=token)
    assert shown.ok()["service"]["role"] == role
    assert shown.json["service"]["pid"] == service.pid
    assert "/nonexistent" not in json.dumps(shown.json["service"]["settings"])
    for query in ["what=weather", "key=ada", "wat=players"]:
        refused = request("GET", f"{url}/inspect?{query}", token=token)
        assert (refused.status, refused.json["error"]["code"]) == (400, "bad_request")
    if role == "tick":
        assert request("GET", url + "/inspect?what=zone&key=0,0", token=token).status == 503

    assert service.stop() == 0
    assert token not in service.output
    assert all(json.loads(line)["service"] == f"lone-{role}" for line in service.output.splitlines())


def test_wrong_settings_name_the_flag_or_the_variable():
    assert "did you mean --admin-port?" in cli("--admin-prot=1", program="tickstone-world", status=2).stderr
    refused = cli(program="tickstone-world", env={"admin_port": 65536}, status=2)
    assert "TICKSTONE_ADMIN_PORT must be a whole number from 0 to 65535" in refused.stderr


def test_a_taken_admin_port_is_named(new_service):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        service = new_service("world", "--admin-port", port)
        assert service.wait() == 1
    assert f"port {port}: the port is already in use" in service.output


def test_services_that_start_together_agree_on_their_secrets(new_service, tmp_path):
    services = [new_service("gateway", env={"port": free_port()}) for _ in range(4)]
    urls = [service.admin_url for service in services]
    folder = tmp_path / "data/secrets"
    token = (folder / "operator-token").read_text().strip()
    assert [request("GET", url + "/inspect", token=token).status for url in urls] == [200] * 4
    assert {path.stat().st_mode & 0o077 for path in [folder, *folder.iterdir(), tmp_path / "data/bus"]} == {0}


def test_a_tcp_bus_needs_the_same_key_and_outlives_a_restart(new_service, tmp_path):
    listen = f"tcp://127.0.0.1:{free_port()}"
    settings = {"world_address": listen.replace("127.0.0.1", "localhost")}
    world = new_service("world", "--bus-listen", listen)
    stranger = new_service(
        "gateway", "--secrets-dir", tmp_path / "other", env=settings | {"port": free_port()}
    )
    stranger.wait_for_output("same bus-key")
    assert world.metrics()["tickstone_bus_peers"] == 0

    friend = new_service("gateway", env=settings | {"port": free_port()})
    wait_until(lambda: friend.metrics()["tickstone_bus_peers"] == 1)
    world.stop(signal.SIGKILL)
    wait_until(lambda: friend.metrics()["tickstone_bus_peers"] == 0)
    new_service("world", "--bus-listen", listen)
    wait_until(lambda: friend.metrics()["tickstone_bus_peers"] == 1)


def test_the_health_probe_tells_alive_from_ready(new_service):
    port = free_port()
    assert "no answer" in cli("health", "--admin-port", port, status=1).stderr
    url = new_service("store", "--admin-port", port, env=alone("store")).admin_url
    cli("health", "--alive", env={"admin_port": port})
    assert "not ready" in cli("health", url, status=1).stderr
