"""A whole run, from random weights to a weights file."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from tickstone.native import Folder
from tickstone.train.league import Chooser, League, Round
from tickstone.train.recipe import Recipe
from tickstone.train.weights import Layer, pack, with_standardising

REPORTS = 20


class Learner(Protocol):
    def version(self) -> Chooser:
        """The policy as it is now, which further learning does not change."""

    def export(self) -> list[Layer]: ...

    def imitate(self, played: Round) -> None:
        """The policy has played, and learns what the teacher would have done in its place."""

    def improve(self, played: Round, share_left: float) -> None:
        """Learns from the rewards. `share_left` falls from 1 towards 0 over the run."""


def train(
    out: Path, recipe: Recipe, learner: Learner, content: Sequence[Folder] = (), threads: int = 1
) -> None:
    """Prints its progress. With each line it replaces the weights file `out`, so a run can be cut short."""
    began = time.monotonic()
    draft = out.with_name(f"{out.name}.new")
    # A place that cannot be written must fail before the work is done.
    out.parent.mkdir(parents=True, exist_ok=True)
    draft.touch()
    draft.unlink()
    league = League(recipe, content, threads)
    rounds = -(-recipe.steps // league.steps_per_round)
    imitating = round(rounds * recipe.imitation_share)

    pairings = [(kit_set, name) for kit_set, counts in recipe.seats.items() for name in counts]
    print("Percent of duels won since the line before")
    print(" " * 25, *(f"{kit_set[:7]:>7}" for kit_set, _ in pairings))
    print(f"{'steps':>11} {'seconds':>7} {'CPU':>5}", *(f"{name:>7}" for _, name in pairings), flush=True)
    for number in range(rounds):
        policy = learner.version()
        if number < imitating:
            learner.imitate(league.play(policy))
        else:
            if (number - imitating) % recipe.rounds_between_versions == 0:
                league.add_version(policy)
            learner.improve(league.play(policy), (rounds - number) / (rounds - imitating))
        if (number + 1) * REPORTS // rounds == number * REPORTS // rounds:
            continue
        draft.write_bytes(pack(with_standardising(learner.export(), league.mean, league.spread)))
        draft.replace(out)
        print(
            f"{(number + 1) * league.steps_per_round:11,} {time.monotonic() - began:7.0f} {time.process_time():5.0f}",
            *(f"{_percent(league.wins[pairing], league.duels[pairing]):>7}" for pairing in pairings),
            flush=True,
        )
        league.wins.clear()
        league.duels.clear()


def _percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.1f}" if whole else "-"
