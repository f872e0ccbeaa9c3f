"""Scores and ratings, with 95% intervals.

The two duels of a round share their luck, so the round is the unit of evidence, and every variance here is measured
between rounds. Ratings are Bradley and Terry's model with a draw as half a win. Firth's penalty keeps the fit finite
under perfect scores, and the covariance is the sandwich estimate.

Where some entrants took no point from the others, the duels set no upper limit to the gap between them, and the fit's
is only the penalty's. So the scale is fixed within one group, and the far end of each interval outside it is open.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

ANCHOR_RATING = 1500
#: A lead of 400 is odds of 10 to 1.
POINTS_PER_LOGIT = 400 / math.log(10)
#: A measured variance is mixed with this much of the one expected, so that a few like results prove no certainty.
PRIOR_VARIANCE = 1.0
_Z = NormalDist().inv_cdf(0.975)

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Pairing = tuple[int, int]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Rating(Estimate):
    #: The truth may be any amount below `low`, or above `high`.
    open_below: bool
    open_above: bool

    @property
    def is_open(self) -> bool:
        return self.open_below or self.open_above

    @property
    def interval_text(self) -> str:
        if self.open_above:
            return "unknown" if self.open_below else f"{self.low:.0f} or more"
        return f"{self.high:.0f} or less" if self.open_below else f"{self.low:.0f} to {self.high:.0f}"


@dataclass(frozen=True)
class Tally:
    """One pairing's results, for its first entrant."""

    rounds: int
    duels: int
    points: float
    #: The variance of `points`, as the rounds show it. 0 with a single round.
    variance: float

    @classmethod
    def of(cls, rounds: Iterable[list[float]]) -> "Tally":
        """Each round has the points of its one or two duels."""
        totals = [(sum(each), len(each)) for each in rounds]
        points, duels, count = sum(got for got, _ in totals), sum(size for _, size in totals), len(totals)
        squares = sum((got - size * points / duels) ** 2 for got, size in totals)
        return cls(count, duels, points, squares * count / (count - 1) if count > 1 else 0.0)

    @property
    def unpaired_variance(self) -> float:
        """What `variance` would be if each duel were a toss of its own."""
        if self.rounds < 2:
            return 0.0
        return self.points * (self.duels - self.points) / (self.duels - 1)


def score(tally: Tally) -> Estimate:
    """Wilson's interval, for the number of independent duels that would be as good as these."""
    share = tally.points / tally.duels
    reach = _quantile([tally]) ** 2 * _dispersion([tally]) / tally.duels
    middle = (share + reach / 2) / (1 + reach)
    half = math.sqrt(reach * share * (1 - share) + reach**2 / 4) / (1 + reach)
    return Estimate(share, max(min(middle - half, share), 0.0), min(max(middle + half, share), 1.0))


def ratings(tallies: Mapping[Pairing, Tally], anchor: int | None = None) -> dict[int, Rating]:
    """The anchor is rated ANCHOR_RATING, or else the mean of the main group is. Only entrants that duels connect can
    be compared, so those with no connection to the anchor, or to most others, get no rating."""
    members = _connected(tallies, anchor)
    place = {member: index for index, member in enumerate(members)}
    pairings = [pairing for pairing in tallies if pairing[0] in place]
    if not pairings:
        return {}
    played = [tallies[pairing] for pairing in pairings]
    unit = np.eye(len(members))
    # A row for each pairing, which turns strengths into its first entrant's lead.
    leads = np.array([unit[place[a]] - unit[place[b]] for a, b in pairings])
    strengths, inverse = _fit(played, leads)
    # How far a point more in each pairing would move each strength.
    pulls = inverse @ leads.T
    variances = _variances(played, _chances(leads @ strengths))
    scored_on = _scored_on(played, leads)
    base = _main_group(scored_on, strengths) if anchor is None else [place[anchor]]
    strengths, pulls = strengths - strengths[base].mean(), pulls - pulls[base].mean(axis=0)
    values = ANCHOR_RATING + POINTS_PER_LOGIT * strengths
    halves = POINTS_PER_LOGIT * _quantile(played) * np.sqrt(pulls**2 @ variances)
    return {
        member: Rating(
            value,
            value - half,
            value + half,
            open_below=not scored_on[place[member], base].all(),
            open_above=not scored_on[base, place[member]].all(),
        )
        for member, value, half in zip(members, values.tolist(), halves.tolist(), strict=True)
    }


def _scored_on(played: list[Tally], leads: Floats) -> Flags:
    """Whether the row took a point from the column, or from one that did, and so on. It is then not infinitely worse."""
    scored_on = np.eye(leads.shape[1], dtype=bool)
    for tally, a, b in zip(played, leads.argmax(axis=1), leads.argmin(axis=1), strict=True):
        scored_on[a, b], scored_on[b, a] = tally.points > 0, tally.points < tally.duels
    for between in range(len(scored_on)):
        scored_on |= np.outer(scored_on[:, between], scored_on[between])
    return scored_on


def _main_group(scored_on: Flags, strengths: Floats) -> list[int]:
    """The largest group whose members all scored on each other, with ties to the strongest. All, if no two did."""
    groups: list[list[int]] = [np.flatnonzero(row).tolist() for row in scored_on & scored_on.T]
    group = max(groups, key=lambda each: (len(each), round(strengths[each].mean(), 3)))
    return group if len(group) > 1 else list(range(len(strengths)))


def _dispersion(tallies: list[Tally]) -> float:
    """Below 1 where swapping sides cancels luck, and above it where a seed favours one entrant on both sides."""
    measured = sum(tally.variance for tally in tallies)
    return (measured + PRIOR_VARIANCE) / (sum(tally.unpaired_variance for tally in tallies) + PRIOR_VARIANCE)


def _quantile(tallies: list[Tally]) -> float:
    """The 97.5% quantile of Student's t, to the first order. The prior counts as a few rounds."""
    freedom = sum(tally.rounds - 1 for tally in tallies) + 16 * PRIOR_VARIANCE
    return _Z * (1 + (_Z**2 + 1) / (4 * freedom))


def _variances(played: list[Tally], chances: Floats) -> Floats:
    """The variance of each pairing's points. With few rounds it leans from the measured one to the fit's."""
    rounds, duels, measured = np.array([(each.rounds, each.duels, each.variance) for each in played]).T
    expected = duels * chances * (1 - chances)
    evidence = expected * (rounds - 1) / rounds
    trust = evidence / (evidence + 4 * PRIOR_VARIANCE)
    variances: Floats = trust * measured + (1 - trust) * _dispersion(played) * expected
    return variances


def _chances(leads: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(leads / 2)) / 2
    return chances


def _fit(played: list[Tally], leads: Floats) -> tuple[Floats, Floats]:
    """Strengths in logits that sum to 0, by Newton's method, and the inverse of the information there."""
    duels, points = np.array([(each.duels, each.points) for each in played], dtype=float).T

    def information(weights: Floats) -> Floats:
        # Only differences of strength matter. Adding 1 to each cell holds their sum at 0.
        return (leads.T * weights) @ leads + 1

    strengths: Floats = np.zeros(leads.shape[1])
    for _ in range(200):
        chances = _chances(leads @ strengths)
        spread = chances * (1 - chances)
        inverse = np.linalg.inv(information(duels * spread))
        # Firth's penalty gives each pairing its leverage as a number of extra draws.
        draws = duels * spread * ((leads @ inverse) * leads).sum(axis=1)
        surplus = leads.T @ (points + draws / 2 - (duels + draws) * chances)
        steps = np.linalg.solve(information((duels + draws) * spread), surplus)
        if (longest := np.abs(steps).max()) < 1e-5:
            break
        strengths = strengths + steps / max(longest, 1)
    return strengths, inverse


def _connected(pairings: Iterable[Pairing], anchor: int | None) -> list[int]:
    groups: list[set[int]] = []
    for pairing in pairings:
        joined = set(pairing).union(*(group for group in groups if not group.isdisjoint(pairing)))
        groups = [group for group in groups if group.isdisjoint(pairing)] + [joined]
    return sorted(max((group for group in groups if anchor is None or anchor in group), key=len, default=()))
