"""Every name that users' programs and files may depend on, as one line each."""

import json
import re
import subprocess
from pathlib import Path

from support import ROOT, cli
from support.settings import programs, settings_of


def _settings():
    for program in programs():
        yield f"program {program}"
        for setting in settings_of(program):
            yield f"flag {program} {setting.flag}"
            yield f"variable {program} {setting.variable}"
            yield from (f"choice {program} {setting.flag} {choice}" for choice in setting.choices)
            if setting.bounds:
                yield "range {} {} {} {}".format(program, setting.flag, *setting.bounds)


def _routes(stack):
    for path, item in stack.get("/v1/openapi.json")["paths"].items():
        for method, operation in item.items():
            route = f"route {method.upper()} {path}"
            yield route
            yield from (f"{route} {each['name']}" for each in operation.get("parameters", []))
    tools = stack.http("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).ok()
    for tool in tools["result"]["tools"]:
        yield f"tool {tool['name']}"
        yield from (f"tool {tool['name']} {name}" for name in tool["inputSchema"].get("properties", {}))


def _error_codes():
    """Another test holds this page to the code."""
    errors = (ROOT / "docs/protocol.md").read_text().partition("\n## Errors\n")[2].partition("\n## ")[0]
    rows = "\n".join(line for line in errors.splitlines() if line.startswith("|"))
    yield from (f"error {code}" for code in re.findall(r"`([a-z_]+)`", rows))


def _keys(schema, definitions, path):
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        others = {key: each for key, each in definitions.items() if key != name}
        yield from _keys(definitions.get(name, {}), others, name)
    for key, each in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from _keys(each, definitions, f"{path}.{key}")
    yield from (f"{path}={choice}" for choice in schema.get("enum", []) if choice is not None)
    inner = [schema.get("items"), schema.get("additionalProperties"), *schema.get("anyOf", [])]
    for each in inner:
        if isinstance(each, dict):
            yield from _keys(each, definitions, path)


def _content(stack):
    for name, schema in stack.get("/v1/content/schemas").items():
        kind = name.removesuffix(".schema.json")
        yield f"file {kind}"
        yield from (f"key {path}" for path in _keys(schema, schema.get("definitions", {}), kind))
    # Users' files refer to these.
    for section, entries in json.loads(cli("content", "bundle").stdout).items():
        if isinstance(entries, list):
            yield from (f"shipped {section} {entry['id']}" for entry in entries if "id" in entry)


def _python():
    command = [ROOT / "build/python/venv/bin/python", "-I", Path(__file__).with_name("python_names.py")]
    yield from subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def surface(stack):
    return sorted({*_settings(), *_routes(stack), *_error_codes(), *_content(stack), *_python()})


def lost(recorded, now):
    """The recorded lines that no longer hold. A range may widen."""
    ranges = {}
    for line in now:
        if line.startswith("range "):
            name, low, high = line.rsplit(" ", 2)
            ranges[name] = (int(low), int(high))

    def is_within_a_range(line):
        name, *ends = line.rsplit(" ", 2)
        return name in ranges and all(ranges[name][0] <= int(end) <= ranges[name][1] for end in ends)

    return [line for line in sorted(set(recorded) - set(now)) if not is_within_a_range(line)]
