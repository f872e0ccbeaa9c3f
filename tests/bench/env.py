"""Agent-steps a second through the vectorised environment, with random legal actions and observations."""

import time

from tickstone.env import DuelVectorEnv
from tickstone.env.duels import Opponent

AGENTS, STEPS = 256, 8000


def measure(opponent: Opponent) -> None:
    env = DuelVectorEnv(AGENTS, opponent)
    env.reset(seed=1)
    restarts = 0
    started = time.process_time()
    for _ in range(STEPS):
        restarts += int(env.step(env.sample_legal_actions())[2].sum())
    # The step that restarts a duel takes no action, so its time counts and the step does not.
    rate = (AGENTS * STEPS - restarts) / (time.process_time() - started)
    print(f"opponent {opponent:6} {rate:12,.0f} agent-steps a second of one core ({restarts:,} episodes)")


measure("agent")
measure("random")
measure("house")
