"""tickstone load: its players really play, and come back by themselves."""

import json

import pytest
from support import BIN, Program, wait_until


@pytest.mark.parametrize("options", [["--encoding=proto", "--compact"], ["--encoding=json"]], ids=" ".join)
def test_players_play_and_outlast_a_gateway(new_stack, tmp_path, options):
    stack = new_stack(gateways=2, tick_ms=25, env={"house_duels": 0})
    command = [
        BIN / "tickstone",
        "load",
        "--data-dir",
        stack.data_dir,
        "--players=36",
        "--seconds=300",
        "--json",
    ]
    load = Program([*command, *options], tmp_path / "load.log")
    try:
        load.wait_for_output("36 players are in")
        stack.kill("gateway-1")
        wait_until(
            lambda: sum(stack.inspect(f"gateway-{i}")["webSockets"]["players"] for i in range(2)) == 36,
            "all back",
        )
        stack.wait_ticks(160)
    finally:
        status = load.stop()
    assert status == 0, load.output
    report = json.loads(load.output.splitlines()[-1])
    assert (report["connected"], report["reconnects"]) == (36, 18)
    assert report["played"].pop("refusedCommands") < report["played"]["commands"] / 2
    assert all(report["played"].values()), report["played"]
    assert report["longestOutageMs"] >= report["longestReconnectMs"] > 0
    assert 0 < report["latencyMs"]["p50"] <= report["latencyMs"]["p99"] <= report["latencyMs"]["max"]
    assert report["lateTicks"] is not None
    stack.cli("audit")
