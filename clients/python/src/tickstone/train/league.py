"""The policy's duels against built-in bots and its own past versions, and what it meets in them."""

import random
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickstone.env.batch import Mask, Observation
from tickstone.env.v2 import Duels
from tickstone.native import Folder
from tickstone.train.recipe import PAST, Recipe

#: About as long as a duel.
SURVEY_TICKS = 200
#: A feature that seldom varies is not scaled up beyond this.
LEAST_SPREAD = 0.15

Actions = NDArray[np.int64]
Floats = NDArray[np.float32]
#: From rows of standardised features and their masks to an action for each, and its log probability.
Chooser = Callable[[Observation, Mask], tuple[Actions, Floats]]


@dataclass
class Round:
    """Each has the shape (tick, duel, …). `features` are standardised, and have one more tick at the end."""

    features: Observation
    masks: Mask
    actions: Actions
    log_chances: Floats
    labels: Actions
    rewards: Floats
    ended: NDArray[np.bool_]

    def advantages(self, values: Floats, discount: float, trace_decay: float) -> Floats:
        """Each step's generalised advantage, given a value for each row of `features`."""
        discounts = np.float32(discount) * ~self.ended
        advantages: Floats = self.rewards + discounts * values[1:] - values[:-1]
        for tick in reversed(range(len(advantages) - 1)):
            advantages[tick] += trace_decay * discounts[tick] * advantages[tick + 1]
        return advantages


class League:
    """It has one batch of duels for each kit set, and numbers their rows as one."""

    def __init__(self, recipe: Recipe, content: Sequence[Folder] = (), threads: int = 1) -> None:
        self._recipe = recipe
        self._random = random.Random(recipe.seed)
        self._versions = deque[Chooser](maxlen=recipe.versions_kept)
        self._batches: list[Duels] = []
        self._pairings: list[tuple[str, str]] = []
        for kit_set, counts in recipe.seats.items():
            opponents = [name for name, count in counts.items() for _ in range(count)]
            seats = ["agent" if name == PAST else name for name in opponents]
            batch = Duels(
                len(seats), seats, kit_set, content=content, threads=threads, teacher=recipe.teacher
            )
            batch.reset(self._random.getrandbits(64))
            self._batches.append(batch)
            self._pairings += [(kit_set, name) for name in opponents]

        # A past version has the row after that of the policy which it fights.
        is_paired = np.array([name == PAST for _, name in self._pairings])
        self._rows = np.arange(len(is_paired)) + is_paired.cumsum() - is_paired
        self._past_rows = self._rows[is_paired] + 1
        #: By kit set and opponent, since they were last cleared.
        self.wins, self.duels = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        self.mean, self.spread = self._survey()

    @property
    def steps_per_round(self) -> int:
        return len(self._rows) * self._recipe.round_ticks

    def add_version(self, version: Chooser) -> None:
        """The teacher plays the part of the past versions until there is one, and is then dismissed."""
        self._versions.append(version)
        for batch in self._batches:
            batch.set_teacher("")

    def play(self, policy: Chooser) -> Round:
        past = self._random.choice(self._versions) if self._versions else None
        seen, ticks = [], []
        for _ in range(self._recipe.round_ticks):
            features, masks, labels = self._features(), self._joined("masks"), self._joined("labels")
            seen.append(features[self._rows])
            own_masks = masks[self._rows]
            actions = labels.copy()
            chosen, log_chances = policy(seen[-1], own_masks)
            actions[self._rows] = chosen
            if past and len(self._past_rows):
                actions[self._past_rows] = past(features[self._past_rows], masks[self._past_rows])[0]
            ticks.append((own_masks, chosen, log_chances, labels[self._rows], *self._step(actions)))
        seen.append(self._features()[self._rows])
        return Round(np.stack(seen), *(np.stack(column) for column in zip(*ticks, strict=True)))

    def _joined(self, array: str) -> NDArray[Any]:
        return np.concatenate([getattr(batch, array) for batch in self._batches])

    def _features(self) -> Observation:
        features = self._joined("observations")
        features -= self.mean
        features /= self.spread
        return features

    def _survey(self) -> tuple[Floats, Floats]:
        """The mean and the spread of each feature while the teacher plays."""
        seen = []
        for _ in range(SURVEY_TICKS):
            seen.append(self._joined("observations")[self._rows])
            self._step(self._joined("labels"))
        self.wins.clear()
        self.duels.clear()
        features = np.concatenate(seen)
        return features.mean(0), features.std(0).clip(LEAST_SPREAD)

    def _damage_leads(self) -> NDArray[np.int32]:
        leads = [batch.scores["damage_dealt"] - batch.scores["damage_taken"] for batch in self._batches]
        return np.asarray(np.concatenate(leads)[self._rows])

    def _step(self, actions: Actions) -> tuple[Floats, NDArray[np.bool_]]:
        """Gives the policy's rewards, and which of its duels ended. Those begin again at once."""
        leads = self._damage_leads()
        for batch in self._batches:
            batch.step(actions[: batch.agents])
            actions = actions[batch.agents :]
        results, ended = self._joined("rewards")[self._rows], self._joined("ended")[self._rows]
        rewards = results + self._recipe.damage_reward * (self._damage_leads() - leads)
        for duel in ended.nonzero()[0]:
            self.duels[self._pairings[duel]] += 1
            self.wins[self._pairings[duel]] += int(results[duel] > 0)
        for batch in self._batches:
            if batch.ended.any():
                batch.reset(mask=batch.ended.copy())
        return rewards.astype(np.float32), ended
