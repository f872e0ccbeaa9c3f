"""The part of commands.md about `python -m tickstone`, from its argument parser."""

import argparse
import importlib
import sys
from collections.abc import Iterator
from types import ModuleType
from unittest import mock

from support import ROOT

from reference.markdown import codes, prose, sentences, table

TOURNAMENT = "python -m tickstone tournament"


def _tournament_parser() -> argparse.ArgumentParser:
    # An empty package stands in for tickstone/__init__.py, whose imports need the package to be installed.
    package = ModuleType("tickstone")
    package.__path__ = [str(ROOT / "clients/python/src/tickstone")]
    parser = argparse.ArgumentParser(add_help=False)
    with mock.patch.dict(sys.modules, tickstone=package):
        importlib.import_module("tickstone.tournament.command").add_to(parser)
    return parser


def _row(option: argparse.Action) -> list[str]:
    value = "" if option.nargs == 0 else option.metavar or option.dest.upper()
    meaning = (option.help or "") % vars(option)
    return [
        codes([f"{option.option_strings[0]} {value}".strip()]),
        sentences(prose(meaning[:1].upper() + meaning[1:]), "Required" * option.required),
    ]


def tournament_section() -> Iterator[str]:
    """A table, since the layout of argparse's own help differs between versions of Python."""
    parser = _tournament_parser()
    summary, *lists = (parser.description or "").split("\n\n")
    yield f"## {TOURNAMENT}"
    yield f"`{TOURNAMENT} ENTRANT...`: {prose(summary)}"
    yield from (f"```text\n{each}\n```" for each in lists)
    yield "These options cannot be set by variables. [Tournaments](../tournaments.md) says more."
    yield table(["Flag", "Meaning"], (_row(each) for each in parser._actions if each.option_strings))
