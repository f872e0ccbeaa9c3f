"""An Inspect AI task: `inspect eval tickstone/duels --model ...`. It needs the extra `inspect`.

It uses a tournament's seeds, text view and handling of failed turns, so that the two scores can be compared.
"""

import base64
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser, get_model
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, mean, metric, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

from tickstone import local
from tickstone.text import Prompter, UnreadableAnswerError
from tickstone.tournament.entrants import Entrant
from tickstone.tournament.errors import FailedTurnError
from tickstone.tournament.plan import Fixture, Terms, fixtures
from tickstone.tournament.seat import Player, Seat
from tickstone.tournament.venues import LocalVenue
from tickstone.v1.match_pb2 import TurnRequest
from tickstone.v1.update_pb2 import Update

DUELS_MAX = 100_000
#: In effect no limit, since Inspect has its own time limits.
TURN_MS = 24 * 3600 * 1000
#: The model's index among the entrants.
MODEL = 0


class InspectPlayer(Player):
    """Asks the model under evaluation. The sample's messages are the whole duel, though each call has one turn."""

    def __init__(self, content: local.Content, state: TaskState) -> None:
        super().__init__()
        self._prompter = Prompter(content)
        self._state = state

    async def decide(self, observation: Update) -> TurnRequest:
        state, prompt = self._state, self._prompter.prompt(observation)
        messages: list[ChatMessage] = [
            ChatMessageSystem(content=prompt.rules),
            ChatMessageUser(content=prompt.turn),
        ]
        if observation.match.turn == 0:
            state.messages = messages[:1]
        state.output = output = await get_model().generate(messages)
        state.messages += [messages[1], *(choice.message for choice in output.choices[:1])]
        cut_short = not output.empty and output.stop_reason in ("max_tokens", "model_length")
        try:
            return self._prompter.read(output.completion, cut_short=cut_short)
        except UnreadableAnswerError as why:
            raise FailedTurnError("nonsense", str(why)) from None

    async def finish(self, last: Update | None) -> None:
        if last:
            self._state.messages.append(ChatMessageUser(content=self._prompter.prompt(last).turn))


@solver
def fight(opponent: str, kit_set: str, content: Sequence[str]) -> Solver:
    """Fights the sample's duel. Its store gets the result, and the replay in base64."""
    loaded = local.Content(content)
    if kit_set and kit_set not in loaded.kit_sets:
        raise ValueError(f"there is no kit set {kit_set!r}; there are {', '.join(loaded.kit_sets)}")

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        fixture = Fixture(**state.metadata)
        side, player = fixture.sides.index(MODEL), InspectPlayer(loaded, state)
        venue = LocalVenue(_terms(state.model.name, opponent, 0, kit_set), loaded)
        seat = Seat(player, TURN_MS, 0)
        try:
            fought = await venue.fight(fixture, {side: seat})
        finally:
            state.store.set("turns", player.turns.count)
            state.store.set("failed_turns", sum(player.turns.failed.values()))
        state.store.set("points", 0.5 if fought.winner is None else float(fought.winner == side))
        state.store.set("reason", fought.replay.duel.reason)
        state.store.set("replay", base64.b64encode(fought.replay.SerializeToString()).decode())
        await seat.finish(fought.last[side])
        return state

    return solve


@metric
def failed_turns() -> Metric:
    """The share of all turns whose answers could not be read."""

    def share(scores: list[SampleScore]) -> float:
        counts = [each.score.metadata or {} for each in scores]
        turns: int = sum(each.get("turns", 0) for each in counts)
        failed: int = sum(each.get("failed_turns", 0) for each in counts)
        return failed / turns if turns else 0.0

    return share


@scorer(metrics=[mean(), stderr(cluster="round"), failed_turns()])
def points() -> Scorer:
    """1 for a win and 0.5 for a draw. A duel that one of Inspect's limits ended is lost."""

    async def score(state: TaskState, target: Target) -> Score:
        return Score(
            value=state.store.get("points", 0.0),
            explanation=state.store.get("reason", "a limit ended the duel"),
            metadata={key: state.store.get(key, 0) for key in ("turns", "failed_turns")},
        )

    return score


def _terms(model: str, opponent: str, seed: int, kit_set: str) -> Terms:
    entrants = [Entrant(model, "llm", [model]), Entrant(opponent, "bot", [opponent])]
    return Terms(entrants, seed, kit_set, content=[], url="", turn_ms=TURN_MS, bank_ms=0, out="")


@task
def duels(
    opponent: str = "bot:house",
    duels: int = 20,
    seed: int = 1,
    kit_set: str = "",
    content: str | Sequence[str] = (),
) -> Task:
    """Duels against a built-in bot, in pairs that share a seed with the sides swapped."""
    if opponent not in local.bots():
        raise ValueError(f"there is no bot {opponent!r}; there are {', '.join(local.bots())}")
    if not (isinstance(duels, int) and 1 <= duels <= DUELS_MAX):
        raise ValueError(f"duels must be a whole number from 1 to {DUELS_MAX}, not {duels!r}")
    folders = [str(Path(each).resolve()) for each in ([content] if isinstance(content, str) else content)]
    return Task(
        dataset=[
            Sample(f"Duel {fixture.id} against {opponent}", id=fixture.id, metadata=asdict(fixture))
            for fixture in fixtures(_terms("", opponent, seed, kit_set), duels)
        ],
        solver=fight(opponent, kit_set, folders),
        scorer=points(),
    )
