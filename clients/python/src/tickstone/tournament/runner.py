"""Hands out the duels that are still to be played.

Local duels between bots and programs go to worker processes, one for each core. Duels that mostly wait, for a model
or a server, run here, many at once. With one core and no such duels, all run here, which saves starting a worker.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial

from tickstone import local
from tickstone.tournament.budget import Budget
from tickstone.tournament.journal import Journal
from tickstone.tournament.plan import Fixture, Terms
from tickstone.tournament.progress import Progress
from tickstone.tournament.records import Record
from tickstone.tournament.referee import referee
from tickstone.tournament.server import server_venue
from tickstone.tournament.venues import LocalVenue, Venue, together
from tickstone.tournament.worker import worker

Play = Callable[[Fixture], Awaitable[Record | None]]


@dataclass(frozen=True)
class Resources:
    """None of these changes a result."""

    workers: int
    in_flight: int
    max_tokens: int | None


async def run(
    terms: Terms,
    content: local.Content,
    journal: Journal,
    left: list[Fixture],
    total: int,
    resources: Resources,
) -> None:
    """Returns when all are played, but for those that the budget of tokens stopped."""
    models = {place for place, entrant in enumerate(terms.entrants) if entrant.kind == "llm"}
    with_models = [fixture for fixture in left if not models.isdisjoint(fixture.sides)]
    without = [fixture for fixture in left if models.isdisjoint(fixture.sides)]
    budget = Budget(journal, resources.max_tokens)
    lanes: list[tuple[Play, Iterator[Fixture]]] = []
    needs_workers = not terms.url and (resources.workers > 1 or bool(with_models))
    async with AsyncExitStack() as stack:
        if with_models or not needs_workers:
            venue: Venue = LocalVenue(terms, content)
            if terms.url:
                venue = await stack.enter_async_context(server_venue(terms, content))
            judge = await stack.enter_async_context(referee(venue, resources.workers, budget.spend))
            lanes += [(partial(budget.play, judge.play), iter(with_models))] * resources.in_flight
        queue = iter(without)
        if needs_workers:
            workers = [await stack.enter_async_context(worker()) for _ in without[: resources.workers]]
            await together(each.prepare(terms) for each in workers)
            lanes += [(each.play, queue) for each in workers]
        else:
            lanes += [(judge.play, queue)] * (resources.in_flight if terms.url else 1)

        progress = Progress(terms, journal, total, len(left))
        showing = asyncio.create_task(progress.show())
        try:
            await together(_drain(play, fixtures, journal, progress) for play, fixtures in lanes)
        finally:
            showing.cancel()
            await asyncio.wait([showing])


async def _drain(play: Play, fixtures: Iterator[Fixture], journal: Journal, progress: Progress) -> None:
    """Lanes share an iterator, so each takes the next duel when it is free."""
    for fixture in fixtures:
        if not (record := await play(fixture)):
            return
        journal.add(record)
        progress.add(record)
        # A duel of two bots never waits, and would hold up Ctrl-C and the progress line.
        await asyncio.sleep(0)
