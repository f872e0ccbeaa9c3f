"""The command line: `python -m tickstone tournament`. Nothing here needs the game library, so that --help always works."""

import argparse
from collections.abc import Callable

from tickstone.tournament.errors import CAUSES

DESCRIPTION = """\
Plays every pair of entrants, rates them with 95% intervals, and writes a report.
Run the same command again to resume it, or with more --duels to extend it.
Defaults are in parentheses.

entrants:
  bot:NAME          a built-in bot, such as bot:house or bot:ladder3
  py:FILE[:OBJECT]  a Python agent
  exec:COMMAND      any program that reads observations and writes turns, as lines of JSON
  llm:ALIAS         the model of TICKSTONE_LLM_ALIAS_URL, _MODEL and _API_KEY"""

PROGRAM_TURN_MS = 2_000
MODEL_TURN_MS = 60_000
DUELS_MAX = 1_000_000
HOUR_MS = 3_600_000


def _number(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isascii() and text.isdigit() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return number


def add_to(parser: argparse.ArgumentParser) -> None:
    parser.description, parser.formatter_class = DESCRIPTION, argparse.RawDescriptionHelpFormatter
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("entrants", nargs="+", metavar="ENTRANT")
    add("--out", required=True, metavar="DIR", help="the folder for the report, the results and the replays")
    add(
        "--duels",
        type=_number(1, DUELS_MAX),
        default=100,
        metavar="N",
        help="how many duels each pair plays (%(default)s)",
    )
    add(
        "--seed",
        type=_number(0, 2**64 - 1),
        metavar="S",
        help="fixes the kits and the dice (a random one, which is kept in DIR)",
    )
    add(
        "--kit-set",
        default="",
        metavar="ID",
        help="novice, veteran, pvp or one of your own (drawn for each seed, as a server draws it: never pvp)",
    )
    where = parser.add_mutually_exclusive_group().add_argument
    where("--url", default="", help="play on this server (none: play on this machine)")
    where(
        "--content",
        action="append",
        default=[],
        metavar="DIR",
        help="a folder to lay over the shipped content; may be repeated",
    )
    add(
        "--turn-ms",
        type=_number(1, HOUR_MS),
        default=0,
        metavar="MS",
        help=f"the time for a turn ({PROGRAM_TURN_MS} for a program, {MODEL_TURN_MS} for a model)",
    )
    add(
        "--bank-ms",
        type=_number(0, HOUR_MS),
        default=10_000,
        metavar="MS",
        help="each side's reserve in a duel, for starting up and for slow turns (%(default)s)",
    )
    add(
        "--workers",
        type=_number(1, 1024),
        metavar="N",
        help="how many cores to use (all)",
    )
    add(
        "--in-flight",
        type=_number(1, 200),
        default=32,
        metavar="N",
        help="how many duels with a model, or on a server, run at once (%(default)s)",
    )
    add(
        "--max-tokens",
        type=_number(0, 10**15),
        metavar="N",
        help="stop when the models have used this many tokens in all (no limit)",
    )
    add(
        "--redo",
        action="append",
        default=[],
        choices=CAUSES,
        metavar="CAUSE",
        help=f"play again each duel in which a turn failed for this cause: {', '.join(CAUSES)}",
    )
    add("--anchor", metavar="ENTRANT", help="rate this entrant 1500 (the mean is 1500)")
    add("--json", action="store_true", help="print summary.json in place of the table")


def _run(arguments: argparse.Namespace) -> int:
    try:
        from tickstone.tournament.main import main
    except ImportError as error:
        raise SystemExit(f"tournament: {error}") from None
    return main(arguments)
