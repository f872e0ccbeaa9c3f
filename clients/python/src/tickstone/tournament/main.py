"""One run of the command: check the arguments, play what is left, and write the results."""

import asyncio
import hashlib
import json
import os
import resource
import secrets
import signal
from argparse import Namespace
from collections.abc import Coroutine
from contextlib import closing
from math import comb
from pathlib import Path
from typing import Any

from tickstone import local
from tickstone.api import Api
from tickstone.errors import TickstoneError
from tickstone.native import SHIPPED_CONTENT
from tickstone.tournament import outputs
from tickstone.tournament.command import DUELS_MAX
from tickstone.tournament.entrants import read_entrants
from tickstone.tournament.errors import RunError, UsageError
from tickstone.tournament.identity import identity_of
from tickstone.tournament.journal import Journal, stored_seed, write_whole
from tickstone.tournament.plan import Fixture, Terms, fixtures
from tickstone.tournament.progress import say
from tickstone.tournament.report import report
from tickstone.tournament.results import Results
from tickstone.tournament.runner import Resources, run

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def main(arguments: Namespace) -> int:
    # Each program that runs has three pipes.
    files, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, min(most_files, 8192)), most_files))
    try:
        return _run(arguments)
    except (UsageError, RunError, TickstoneError, OSError) as error:
        say(f"tournament: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def _run(arguments: Namespace) -> int:
    terms = _terms(arguments)
    names = [entrant.name for entrant in terms.entrants]
    if arguments.anchor is not None and arguments.anchor not in names:
        raise UsageError(f"--anchor must be one of the entrants: {', '.join(names)}")
    anchor = None if arguments.anchor is None else names.index(arguments.anchor)
    if (total := comb(len(names), 2) * arguments.duels) > DUELS_MAX:
        raise UsageError(f"that is {total:,} duels in all, and the limit is {DUELS_MAX:,}")
    content, content_hash = _content(terms)
    if terms.kit_set and terms.kit_set not in content.kit_sets:
        raise UsageError(f"there is no kit set {terms.kit_set}; there are {', '.join(content.kit_sets)}")

    with closing(Journal(Path(terms.out), identity_of(terms, content_hash))) as journal:
        left = _left(terms, journal, arguments.duels, set(arguments.redo))
        workers = arguments.workers or len(os.sched_getaffinity(0))
        resources = Resources(workers, arguments.in_flight, arguments.max_tokens)
        stopped, status = "", 0
        try:
            if left and (
                number := asyncio.run(_until_signal(run(terms, content, journal, left, total, resources)))
            ):
                stopped, status = "interrupted", 128 + number
        except (RunError, TickstoneError, OSError) as error:
            if not journal.records:
                raise
            say(f"tournament: {error}")
            stopped, status = "error", 1
        if len(journal.records) < total:
            stopped = stopped or "budget"
        _publish(
            Results(terms, arguments.duels, journal.records, journal.tokens, anchor, stopped), arguments.json
        )
    return status


def _terms(arguments: Namespace) -> Terms:
    try:
        url = Api(arguments.url).url if arguments.url else ""
    except ValueError as error:
        raise UsageError(str(error)) from None
    return Terms(
        entrants=read_entrants(arguments.entrants),
        seed=_seed(arguments),
        kit_set=arguments.kit_set,
        content=arguments.content,
        url=url,
        turn_ms=arguments.turn_ms,
        bank_ms=arguments.bank_ms,
        out=arguments.out,
    )


def _seed(arguments: Namespace) -> int:
    """A new seed is secret, since an entrant that could guess it would know every roll of the dice."""
    seed: int | None = stored_seed(Path(arguments.out)) if arguments.seed is None else arguments.seed
    return secrets.randbits(64) if seed is None else seed


def _content(terms: Terms) -> tuple[local.Content, str]:
    """The content that the duels are played on, and a hash of it."""
    digest = hashlib.sha256()
    try:
        if terms.url:
            bundle = json.dumps(asyncio.run(Api(terms.url).content())).encode()
            digest.update(bundle)
            content = local.Content.from_bundle(bundle)
        else:
            content = local.Content(terms.content)
            for folder in (SHIPPED_CONTENT, *map(Path, terms.content)):
                for path in sorted(folder.rglob("*")):
                    if path.suffix in (".json", ".yaml", ".yml", ".tmx", ".tmj"):
                        digest.update(path.read_bytes())
    except ValueError as error:
        raise UsageError(f"the content does not load: {str(error).strip()}") from None
    return content, digest.hexdigest()[:12]


def _left(terms: Terms, journal: Journal, duels: int, redone_causes: set[str]) -> list[Fixture]:
    planned = list(fixtures(terms, duels))
    if journal.records.keys() - {fixture.id for fixture in planned}:
        raise UsageError(f"{terms.out} has more than {duels} duels for a pair; --duels can only be raised")
    kept = {
        record.id
        for record in journal.records.values()
        if all(redone_causes.isdisjoint(side.turns.failed) for side in record.sides)
    }
    if kept:
        say(f"Resuming: {len(kept):,} of {len(planned):,} duels have been played.")
    return [fixture for fixture in planned if fixture.id not in kept]


async def _until_signal(job: Coroutine[Any, Any, None]) -> int:
    """The number of the signal that stopped it, or 0."""
    task, caught = asyncio.create_task(job), []

    def stop(number: int) -> None:
        caught.append(number)
        task.cancel()

    for number in STOP_SIGNALS:
        # Under nohup, SIGHUP stays ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
    try:
        await task
    except asyncio.CancelledError:
        return caught[0]
    return 0


def _publish(results: Results, as_json: bool) -> None:
    out, summary = Path(results.terms.out), outputs.summary_json(results)
    files = {
        "summary.json": summary,
        "duels.csv": outputs.duels_csv(results),
        "thinking.csv": outputs.thinking_csv(results),
        "report.html": report(results),
    }
    for name, text in files.items():
        write_whole(out / name, text.encode())
    print(summary if as_json else outputs.table(results), end="", flush=True)
    if results.stopped:
        say(results.why_stopped)
    say(f"The report is {out / 'report.html'}")
