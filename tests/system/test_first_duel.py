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


def run_shell_of(stack, page):
    (script,) = [block for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL) if "curl" in block]
    return finish(start(stack, "sh", "-e", "-c", script))


def run_example(stack, example, name):
    printed = finish(
        start(stack, sys.executable, ROOT / "examples" / example, name, "a long password", stack.url)
    )
    (duel,) = stack.get(f"/v1/duels?player={name}")["duels"]
    assert f"duel {duel['id']}: {duel['winner'] or 'nobody'} won by {duel['reason']}" in printed
    return duel


def follow_the_readme(stack):
    listed = run_shell_of(stack, README)
    (by_curl,) = json.loads(listed[listed.index('{"duels"') :])["duels"]
    duels = {
        "grace": by_curl,
        "ada": run_example(stack, "match.py", "ada"),
        "lin": run_example(stack, "agent.py", "lin"),
    }
    assert [duel["clock"] for duel in duels.values()] == ["lockstep", "lockstep", "realtime"]
    last = json.loads(run_shell_of(stack, (ROOT / "docs/matches.md").read_text()).splitlines()[-1])
    assert last["match"]["over"]

    stack.restart()
    untouched = holdings(stack.player().me)
    for name, duel in duels.items():
        assert sorted(fighter["house"] for fighter in duel["fighters"]) == [False, True]
        assert duel["reason"] in ("kill", "double_kill", "time_limit")
        assert stack.get(f"/v1/duels?player={name}")["duels"] == [duel]
        assert holdings(stack.player(name).me) == untouched
    stack.cli("audit")


def test_a_newcomer_duels_with_curl_and_with_the_example_agent(new_stack):
    follow_the_readme(new_stack(tick_ms=25))


def test_the_same_works_on_hyperscapes_manifests(new_stack, data):
    follow_the_readme(new_stack(tick_ms=25, content=data / "hyperscape-manifests"))
