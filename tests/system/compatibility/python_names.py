"""Prints the installed Python package's public names, flags and result keys. It runs in that package's environment."""

import argparse
import ast
import dataclasses
import dis
import inspect
import json
import re
from contextlib import redirect_stderr, redirect_stdout
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import gymnasium

import tickstone
import tickstone.env
import tickstone.env.v2
import tickstone.local
import tickstone.text
import tickstone.tournament.command
import tickstone.train.__main__
import tickstone.train.weights


def calls(name, function):
    """A line for each way to pass an argument. One that may be left out must stay so, and none may be added."""
    required = []
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"{name}({each.name}=)"
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"{name}({place}: {each.name})"
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            required.append(each.name)
    yield f"{name} requires ({', '.join(required)})"


def members(name, kind):
    found = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("tickstone"):
            found |= vars(base)
            # What __init__ stores on the instance.
            if inspect.isfunction(constructor := vars(base).get("__init__")) and not dataclasses.is_dataclass(
                base
            ):
                stored = (each for each in dis.get_instructions(constructor) if each.opname == "STORE_ATTR")
                # `atexit` is stored on a finalizer.
                found |= {each.argval: None for each in stored if each.argval != "atexit"}
            found |= dict.fromkeys(inspect.get_annotations(base))
    for key, member in found.items():
        if not key.startswith("_") or key in ("__init__", "__call__"):
            yield from names(f"{name}.{key}", member)


def names(name, value):
    yield name
    if inspect.isclass(value):
        yield from members(name, value)
    elif inspect.isfunction(value):
        yield from calls(name, value)
    elif isinstance(value, classmethod | staticmethod):
        yield from calls(name, value.__func__)


def exported():
    public = {
        module: module.__all__ for module in (tickstone, tickstone.env, tickstone.env.v2, tickstone.text)
    }
    public |= {tickstone.local: ["Content", "LocalMatch", "bots"], tickstone.train.weights: ["Weights"]}
    for module, keys in public.items():
        for key in keys:
            yield from (f"python {line}" for line in names(f"{module.__name__}.{key}", getattr(module, key)))
    yield from (f"gymnasium {name}" for name in gymnasium.registry if name.startswith("tickstone/"))


def declared(module, *path):
    """A function's arguments, from the source of a module that needs an extra which this environment lacks."""
    node = ast.parse(Path(find_spec(module).origin).read_text())
    for name in path:
        node = next(each for each in node.body if getattr(each, "name", "") == name)
    name = ".".join([module, *path])
    yield from (f"python {name}({place}: {each.arg})" for place, each in enumerate(node.args.args))
    yield from (f"python {name}({each.arg}=)" for each in node.args.args + node.args.kwonlyargs)


def places():
    """A trained policy goes by their places."""
    placed = {
        "feature": tickstone.env.FEATURES,
        "action": tickstone.env.ACTIONS,
        "feature-v2": tickstone.env.v2.FEATURES,
        "head-v2": tickstone.env.v2.HEADS,
        **{f"choice-v2 {head}": choices for head, choices in tickstone.env.v2.HEADS.items()},
    }
    for kind, entries in placed.items():
        yield from (f"{kind} {place} {entry}" for place, entry in enumerate(entries))


def flags(command, parser):
    for each in parser._actions:
        yield from (f"python-flag {command} {flag}" for flag in each.option_strings)
        if isinstance(each.choices, dict):
            for name, subcommand in each.choices.items():
                yield from flags(f"{command} {name}", subcommand)
        else:
            yield from (f"python-choice {command} {each.dest} {choice}" for choice in each.choices or ())


def variables():
    """Those of a model are written as f"{prefix}URL"."""
    for path in Path(tickstone.__file__).parent.rglob("*.py"):
        text = path.read_text().replace('"{prefix}', '"TICKSTONE_LLM_ALIAS_')
        yield from (f"python-variable {name}" for name in re.findall(r'"(TICKSTONE_[A-Z_]+)"', text))


def json_keys(value, path):
    yield path
    if isinstance(value, list):
        yield from json_keys(value[0], path)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from json_keys(each, f"{path}.{key}")


def tournament():
    """Its flags, and the files, keys and columns that one duel leaves."""
    parser = argparse.ArgumentParser()
    tickstone.tournament.command.add_to(parser)
    yield from flags("tournament", parser)
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()), redirect_stderr(StringIO()) as said:
        given = parser.parse_args(["bot:house", "bot:random", "--duels=1", "--workers=1", f"--out={folder}"])
        assert given.run(given) == 0, said.getvalue()
        out = Path(folder)
        lines = [path.name for path in out.iterdir()]
        lines += json_keys(json.loads((out / "summary.json").read_text()), "summary.json")
        for table in out.glob("*.csv"):
            lines += [f"{table.name} {column}" for column in table.read_text().splitlines()[0].split(",")]
    yield from (f"tournament {line}" for line in lines)


print(
    *exported(),
    *declared("tickstone.env.v2.sb3", "DuelVecEnv", "__init__"),
    *declared("tickstone.inspect_task", "duels"),
    *places(),
    *flags("train", tickstone.train.__main__.make_parser()),
    *variables(),
    *tournament(),
    sep="\n",
)
