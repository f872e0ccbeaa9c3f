"""An account that plays matches over HTTP."""

from concurrent.futures import ThreadPoolExecutor

from support.players import unique_name
from support.waiting import wait_until

_background = ThreadPoolExecutor(16)


def attack(seen):
    return [{"attack": {"target": seen["duel"]["opponent"]}}]


def course_of(replay):
    """All that happened in a fight, without what tells one duel from another."""
    return [
        frame | {"events": [event for event in frame["events"] if "duel" not in event]}
        for frame in replay["frames"]
    ]


class MatchPlayer:
    """Its calls give the HTTP response, whatever it is."""

    def __init__(self, stack, name=None, *, gateway=0):
        self.stack, self.gateway = stack, gateway
        self.name = name or unique_name()
        self.token = stack.account(self.name)

    def call(self, method, path="", json=None, *, gateway=None):
        gateway = self.gateway if gateway is None else gateway
        return self.stack.http(method, f"/v1/matches{path}", json, token=self.token, gateway=gateway)

    def create(self, opponent="bot:house", **terms):
        return self.call("POST", "", {"opponent": opponent} | terms)

    def start(self, opponent="bot:house", **terms):
        """The id of a match at turn 0. `opponent` is a bot's name, or a MatchPlayer, who accepts."""
        is_bot = isinstance(opponent, str)
        match = self.create(opponent if is_bot else opponent.name, **terms).ok()["id"]
        if not is_bot:
            opponent.call("POST", f"/{match}/accept").ok()
        return match

    def matches(self):
        return self.call("GET").ok()["matches"]

    def observe(self, match, after=None, **options):
        return self.call("GET", f"/{match}" + ("" if after is None else f"?after={after}"), **options)

    def turn(self, match, turn, commands=(), *, gateway=None, **more):
        body = {"turn": turn, "commands": list(commands)} | more
        return self.call("POST", f"/{match}/turn", body, gateway=gateway)

    def send_turn(self, match, *arguments, **options):
        """Returns once the host has the turn. The future gives the response."""
        future = _background.submit(self.turn, match, *arguments, **options)
        wait_until(lambda: future.done() or not self.observe(match).ok()["match"]["asked"], "the turn")
        return future

    def finish(self, match, choose=attack, gateways=None):
        """Plays a turn each tick, on each of `gateways` in turn, and gives the last observation."""
        seen = self.observe(match).ok()
        while not seen["match"]["over"]:
            turn = seen["match"]["turn"]
            gateway = gateways and gateways[turn % len(gateways)]
            seen = self.turn(match, turn, choose(seen), gateway=gateway).ok()
        return seen

    def finish_in_background(self, *arguments):
        return _background.submit(self.finish, *arguments)
