"""docs/protocol.md and the reference beside it: the examples run, and the tables are complete."""

import json
import re
import subprocess
import sys

from support import ROOT, message

PAGE = (ROOT / "docs/protocol.md").read_text()
MESSAGES = (ROOT / "docs/reference/messages.md").read_text()


def section(page, title):
    return page.split(f"# {title}\n")[1].split("\n#")[0]


def rows(text):
    """Each table row that begins with code, as the words in backticks of each cell."""
    lines = [line for line in text.splitlines() if re.match(r"\| (`|\d)", line)]
    return [
        [re.findall(r"`([^`]+)`", cell) or [cell.strip()] for cell in line.split("|")[1:-1]] for line in lines
    ]


def run(stack, language, command, **env):
    text = "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL))
    text = text.replace("127.0.0.1:7380", stack.url.removeprefix("http://"))
    env["PATH"] = "/usr/bin:/bin"
    return subprocess.run(
        [*command, text], env=env, stdout=subprocess.PIPE, text=True, timeout=120, check=True
    ).stdout


def test_the_examples_run(stack):
    output = run(stack, "sh", ["sh", "-ec"])
    assert stack.get("/v1/duels?player=pat")["duels"][0]["reason"] != "disconnect"
    assert "\ndata: {" in output
    assert run(stack, "python", [sys.executable, "-c"], TOKEN=stack.account("pat")) == "1 True\n"


def test_every_command_has_an_example_that_is_understood(stack):
    listed = {row[0][0]: row[-1][0] for row in rows(section(MESSAGES, "Commands")) if row[0] != ["hello"]}
    examples = [json.loads(example) for example in listed.values()]
    assert [name for example in examples for name in example] == list(listed)
    actions = {field.json_name for field in message("Command").DESCRIPTOR.oneofs_by_name["action"].fields}
    assert set(listed) == actions - {"hello"}
    examples.sort(key=lambda example: "logout" in example)
    player, spectator = stack.socket(), stack.spectator()
    for number, example in enumerate(examples, 1):
        client = spectator if "watch" in example else player
        client.send(example | {"id": number})
        result = client.until(lambda update: update["results"])["results"][0]
        assert result["ok"] or not re.match("bad_|unknown_(?!target)", result["error"]["code"]), example


def test_every_route_is_listed(stack):
    paths = stack.get("/v1/openapi.json")["paths"]
    assert {row[0][0] for row in rows((ROOT / "docs/reference/routes.md").read_text())} == {
        f"{verb.upper()} {path}" for path in paths for verb in paths[path]
    }


def test_every_event_and_phase_is_listed():
    kinds = message("Event").DESCRIPTOR.oneofs_by_name["kind"].fields
    expected = {kind.json_name: [field.json_name for field in kind.message_type.fields] for kind in kinds}
    listed = {row[0][0]: row[1] for row in rows(section(MESSAGES, "Events"))}
    for name, fields in listed.items():
        if elsewhere := re.match(r"See \[(\w+)\]", fields[0]):
            listed[name] = [row[0][0] for row in rows(section(MESSAGES, elsewhere[1]))]
    assert listed == expected
    phases = message("Duel").DESCRIPTOR.fields_by_name["phase"].enum_type.values
    assert [row[0][0] for row in rows(section(MESSAGES, "DuelPhase"))] == [phase.name for phase in phases[1:]]


def test_every_error_code_is_listed():
    statuses = {(code, row[0][0]) for row in rows(section(PAGE, "Errors")) for code in row[1]}
    table = set(re.findall(r'\{"(\w+)", (\d+)\}', (ROOT / "services/gateway/runtime/errors.c").read_text()))
    assert table
    assert table <= statuses
    refusals = (ROOT / "common/game/types/refusal.h").read_text()
    codes = set(re.findall(r'X\(\w+,\s*\\?\s*"(\w+)"', refusals))
    assert codes
    assert codes - set(re.findall(r"`(\w+)`", section(PAGE, "Errors"))) == set()
