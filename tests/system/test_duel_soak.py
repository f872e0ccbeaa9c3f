"""Scheduled duels in a row on fast ticks, while services are killed. `make soak` runs 1,000."""

import itertools
import json
import os

from support import wait_until
from support.web import NO_ANSWER

DUELS = int(os.environ.get("TICKSTONE_TEST_DUELS", "25"))
DUELS_BETWEEN_KILLS = min(DUELS // 5, 25)
ARENAS = 6


class Regular:
    """An outside agent that queues again and again, and leaves the fighting to a standing plan."""

    def __init__(self, stack, number):
        self.player = stack.player(gateway=number % 2)
        self.home = (number + 1, 2)
        stack.admin("teleport", name=self.player.name, x=self.home[0], z=self.home[1])
        self.own = self.belongings(self.player.me)
        self.commitments = {}
        self.outcomes = {}

    @staticmethod
    def belongings(me):
        return me["inventory"], me["equipment"], me["claims"], me["stance"]["autocast"]

    def look(self, *, queue):
        """Whether it is at rest. Whenever it is outside a duel, it must be at home with its own things."""
        answer = self.player.get("/v1/me")
        if answer.status != 200:
            return False
        me, duel = answer.json["self"], answer.json.get("duel")
        if duel:
            self.commitments[duel["id"]] = duel["commitment"]
            if duel["reason"]:
                self.outcomes[duel["id"]] = (duel["winner"], duel["reason"])
            return False
        assert (me["x"], me["z"]) == self.home
        assert self.belongings(me) == self.own
        if queue and not me["queued"]:
            self.player.send({"setPlan": {"plan": {}}})
            self.player.send({"joinQueue": {}})
        return not me["queued"]


def history(stack):
    duels, cursor = [], ""
    while True:
        page = stack.get(f"/v1/duels?limit=50&cursor={cursor}")
        duels += page["duels"]
        if not (cursor := page["next"]):
            return duels


def test_duels_go_on_through_crashes_and_every_replay_verifies(new_stack, tmp_path):
    stack = new_stack(gateways=2, tick_ms=10, env={"lease_ms": 1000, "max_requests_per_second": 100000})
    regulars = [Regular(stack, number) for number in range(4)]

    def stored():
        return stack.sql("SELECT count(*) FROM duels")[0][0]

    def play_until(condition, what):
        def turn():
            for regular in regulars:
                regular.look(queue=True)
            return condition()

        wait_until(turn, what, ignoring=NO_ANSWER)

    victims = itertools.cycle(["duel", "gateway-0", "tick", "gateway-1"])
    for goal in range(DUELS_BETWEEN_KILLS, DUELS, DUELS_BETWEEN_KILLS):
        play_until(lambda goal=goal: stored() >= goal, f"{goal} duels")
        stack.kill(next(victims))
    last_before = stack.sql("SELECT max(id) FROM duels")[0][0]
    play_until(lambda: stored() >= DUELS, "the last duels")

    def arenas_used_since():
        return {
            duel["arena"] for duel in stack.get("/v1/duels?limit=50")["duels"] if duel["id"] > last_before
        }

    play_until(lambda: len(arenas_used_since()) == ARENAS, "every arena to finish another duel")
    wait_until(lambda: all(regular.look(queue=False) for regular in regulars), "the regulars to come home")
    stack.cli("audit")

    # With no house agents left, the history stands still.
    stack.env["house_agents"] = 0
    stack.restart()
    duels = {duel["id"]: duel for duel in history(stack)}
    assert len(duels) == stored() >= DUELS
    ratings = stack.get("/v1/leaderboard?limit=100")["agents"]
    counted = sum(
        side["damageDealt"] > 0 or side["name"] != duel["winner"]
        for duel in duels.values()
        for side in duel["fighters"]
    )
    assert sum(rating["wins"] + rating["losses"] + rating["draws"] for rating in ratings) == counted
    published = {}
    for regular in regulars:
        assert regular.look(queue=False)
        assert regular.outcomes
        for duel_id, outcome in regular.outcomes.items():
            assert (duels[duel_id]["winner"], duels[duel_id]["reason"]) == outcome
        published |= regular.commitments

    path = tmp_path / "replay.json"
    for duel_id, duel in duels.items():
        replay = stack.get(f"/v1/duels/{duel_id}/replay")
        path.write_text(json.dumps(replay))
        stack.cli("replay", "verify", path, "--commitment", published.get(duel_id, duel["commitment"]))
    replay["frames"][-1]["events"].pop()
    path.write_text(json.dumps(replay))
    assert "event" in stack.cli("replay", "verify", path, status=1).stderr
    kills = sum(duel["reason"] == "kill" for duel in duels.values())
    print(f"{len(duels)} duels, {kills} ended by a kill, all verified")
