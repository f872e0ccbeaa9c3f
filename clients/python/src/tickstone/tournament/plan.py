"""What a tournament plays: its terms, and the duels that follow from them."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from tickstone.tournament.command import MODEL_TURN_MS, PROGRAM_TURN_MS
from tickstone.tournament.entrants import Entrant


@dataclass(frozen=True)
class Terms:
    entrants: list[Entrant]
    seed: int
    #: Empty to draw one for each round.
    kit_set: str
    #: Folders to lay over the shipped content.
    content: list[str]
    url: str
    #: 0 for the default of each kind of entrant.
    turn_ms: int
    bank_ms: int
    out: str

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Terms":
        fields = fields | {"entrants": [Entrant(**each) for each in fields["entrants"]]}
        return cls(**fields)

    def turn_ms_of(self, entrant: Entrant) -> int:
        return self.turn_ms or (MODEL_TURN_MS if entrant.kind == "llm" else PROGRAM_TURN_MS)


@dataclass(frozen=True)
class Fixture:
    """A duel to be played. It stays the same when --duels is raised."""

    id: int
    #: From 0. A pairing's two duels of one round share a seed, with the sides swapped.
    round: int
    seed: int
    #: The entrants on the first side and the second, by their places on the command line.
    sides: list[int]

    def agent_seed(self, side: int) -> int:
        """For an entrant's own random choices. It is a hash, and too short to give the duel's seed away."""
        return _hashed(4, "agent", self.seed, side)


def fixtures(terms: Terms, duels: int) -> Iterator[Fixture]:
    """They come round by round, so that all pairs have played about as often if a tournament stops early."""
    pairings = list(combinations(range(len(terms.entrants)), 2))
    for number in range((duels + 1) // 2):
        for index, (a, b) in enumerate(pairings):
            # Six bytes, which a spreadsheet or JavaScript holds exactly.
            seed = _hashed(6, "duel", terms.seed, a, b, number)
            # Drawn, so that an odd duel at the end favours neither.
            sides = [a, b] if _hashed(1, "side", seed) % 2 else [b, a]
            first_id = 2 * (number * len(pairings) + index) + 1
            yield Fixture(first_id, number, seed, sides)
            if 2 * number + 1 < duels:
                yield Fixture(first_id + 1, number, seed, sides[::-1])


def _hashed(size: int, *parts: object) -> int:
    return int.from_bytes(hashlib.sha256(" ".join(map(str, parts)).encode()).digest()[:size])
