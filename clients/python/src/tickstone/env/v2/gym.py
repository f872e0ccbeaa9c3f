"""Version 2's environments for Gymnasium and PettingZoo."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tickstone.env.batch import DUELS_MAX, Info, check_count
from tickstone.env.gym import ManyDuels, OneDuel
from tickstone.env.parallel import BothSides
from tickstone.env.v2.duels import Duels
from tickstone.env.v2.heads import HEAD_SIZES, split_mask
from tickstone.env.v2.pictures import RENDERING, check_mode, render

Action = NDArray[np.int64]


def duels_for_rows(rows: int, opponent: str | Sequence[str], **options: Any) -> Duels:
    """The rows take the opponents in turn. Two rows against "agent", one after the other, fight each other."""
    check_count("environments", rows, 2 * DUELS_MAX)
    names = [opponent] if isinstance(opponent, str) else list(opponent)
    if not 1 <= len(names) <= rows:
        raise ValueError(f"{rows} rows take from 1 to {rows} opponents, not {len(names)}")
    by_row = (names[row % len(names)] for row in range(rows))
    by_duel = []
    for name in by_row:
        if name == "agent" and next(by_row, "") != "agent":
            raise ValueError("rows against 'agent' fight each other, so they must come in pairs")
        by_duel.append(name)
    return Duels(len(by_duel), by_duel, **options)


class DuelEnv(OneDuel[Duels, Action]):
    """One duel against a built-in bot. It takes the options of `Duels`."""

    metadata = RENDERING

    def __init__(self, opponent: str = "house", *, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = check_mode(render_mode)
        super().__init__(Duels(1, opponent, **options))

    def render(self) -> Any:
        return render(self.duels, 0, self.render_mode) if self.render_mode else None


class DuelVectorEnv(ManyDuels[Duels]):
    """`num_envs` agents, stepped in one call. `opponent` is one for all, or a list that the rows take in turn.

    With `copy=False` the arrays returned are the same ones each time, overwritten by every step.
    """

    metadata = RENDERING

    def __init__(
        self,
        num_envs: int = 1,
        opponent: str | Sequence[str] = "house",
        *,
        copy: bool = True,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = check_mode(render_mode)
        super().__init__(duels_for_rows(num_envs, opponent, **options), copy)

    def render(self) -> Any:
        mode = self.render_mode
        return tuple(render(self.duels, row, mode) for row in range(self.num_envs)) if mode else None

    def _info(self) -> Info:
        info = super()._info()
        if self.duels.teacher:
            info.update(teacher_action=self._out(self.duels.labels), _teacher_action=self._every_row.copy())
        if self.duels.ended.any():
            ended = self.duels.ended.copy()
            results = self.duels.results()
            info.update(result=results | {f"_{key}": ended for key in results}, _result=ended)
        return info


class DuelParallelEnv(BothSides[Duels, Action]):
    """Each agent sees {"observation", "action_mask"}, with a mask for each head. It takes the options of `Duels`."""

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        super().__init__(Duels(1, "agent", **options))
        self.metadata = {"name": "tickstone_fight_v0", **RENDERING}
        self.render_mode = check_mode(render_mode)

    def render(self) -> Any:
        return render(self.duels, 0, self.render_mode) if self.render_mode else None

    def _mask_space(self) -> spaces.Space[Any]:
        return spaces.Tuple(spaces.MultiBinary(size) for size in HEAD_SIZES)

    def _mask(self, row: int) -> Any:
        return split_mask(self.duels.masks[row].copy())
