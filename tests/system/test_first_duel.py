"""The README's first duel, as written, on the shipped content and on Hyperscape's."""

import json
import os
import re
import subprocess
import sys

from support import ROOT

README = (ROOT / "README.md").read_text()


def start(stack, *command):
    env = os.environ | {"TICKSTONE_URL": stack.url}
    return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def finish(process):
    try:
        output = process.communicate(timeout=120)[0]
    finally:
        process.kill()
    assert process.returncode == 0, output
    return output


def holdings(me):
    return me["inventory"], me["equipment"], me["stance"]["autocast"], (me["x"], me["z"])


def follow_the_readme(stack):
    (script,) = [block for block in re.findall(r"```sh\n(.*?)```", README, re.DOTALL) if "curl" in block]
    listed = finish(start(stack, "sh", "-e", "-c", script))
    (by_curl,) = json.loads(listed[listed.index('{"duels"') :])["duels"]
    printed = finish(
        start(stack, sys.executable, ROOT / "examples/agent.py", "ada", "a long password", stack.url)
    )
    (by_agent,) = stack.get("/v1/duels?player=ada")["duels"]
    assert f"duel {by_agent['id']}: {by_agent['winner'] or 'nobody'} won by {by_agent['reason']}" in printed

    stack.restart()
    untouched = holdings(stack.player().me)
    for name, duel in (("grace", by_curl), ("ada", by_agent)):
        assert sorted(fighter["house"] for fighter in duel["fighters"]) == [False, True]
        assert duel["reason"] in ("kill", "double_kill", "time_limit")
        assert stack.get(f"/v1/duels?player={name}")["duels"] == [duel]
        assert holdings(stack.player(name).me) == untouched
    stack.cli("audit")


def test_a_newcomer_duels_with_curl_and_with_the_example_agent(new_stack):
    follow_the_readme(new_stack(tick_ms=25))


def test_the_same_works_on_hyperscapes_manifests(new_stack, data):
    follow_the_readme(new_stack(tick_ms=25, content=data / "hyperscape-manifests"))
