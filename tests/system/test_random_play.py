"""Random players on the real services: in a crowd, with room for one fight, while content is published and the
database fails over and loses commits.

A run fails unless it reaches every command and duel phase of the schema, and every NPC state of the game. The seed
fixes each player's choices, but not their timing. `make random-play` runs this at length."""

import contextlib
import itertools
import json
import os
import random
import re
from collections import Counter

import pytest
from support import ROOT, events_of, message, wait_until
from support.bots import SETBACKS, Bot, playing
from support.postgres import Deployment
from support.stack import write_content

RUNS = int(os.environ.get("TICKSTONE_TEST_RUNS") or 1)
LEAST_TICKS = int(os.environ.get("TICKSTONE_TEST_TICKS") or 0)
SEED = int(os.environ.get("TICKSTONE_TEST_SEED") or random.randrange(10**6))
PLAYERS = 12
TICKS_PER_EDITION = 40
MOST_TICKS = 4000  # to reach everything in, which takes about 300
SETTINGS = {"max_fights": 1, "zone_crowd": 3, "house_duels": 0, "house_agents": 2, "lease_ms": 500}

SWORD_AND_SHIELD = {"bronze_sword", "bronze_kiteshield"}
# Short duels, a bank that overflows, and goblins that live long enough to be seen in each state.
BASE = {
    "rules.json": {
        "duels": {"challengeTicks": 80, "negotiationTicks": 40, "limitTicks": 40, "resultTicks": 5},
        "npcs": {"alertTicks": 5},
        "items": {"bankSlots": 3},
        "combat": {"timeoutTicks": 6},
    },
    "starter.json": {"carried": sorted(SWORD_AND_SHIELD)},
    "npcs.json": [{"id": "goblin", "extends": "goblin", "stats": {"health": 30}}],
    "items/effects.json": [
        {"id": "brew_1", "name": "Brew", "effects": [{"type": "boost", "stats": ["health"], "amount": 5}]},
        {"id": "brew_2", "extends": "brew_1", "leaves": "brew_1"},
        {"id": "sting", "extends": "bronze_dagger", "special": {"energy": 5, "effects": [{"type": "venom"}]}},
    ],
    "combat-spells.json": [
        {
            "id": "spite",
            "extends": "vengeance",
            "level": 1,
            "requirements": {"skills": {"defense": 1}},
            "runes": [],
        }
    ],
}


def changed(item, **fields):
    return {"id": item, "extends": item, **fields}


EDITIONS = {
    "two-handed": {
        "items.json": [changed("bronze_sword", twoHanded=True), changed("cape", equipSlot="amulet")]
    },
    "untradeable": {"items.json": [changed(item, tradeable=False) for item in ("shrimp", "bronze_arrow")]},
    "stackable": {"items.json": [changed(item, stackable=True) for item in ("shrimp", "trout", "bones")]},
    "slots": {"rules.json": {"ruleSet": "osrs", "items": {"inventorySlots": 20}}},
    "map": {
        "world-areas.json": [
            {"id": "pond", "name": "Pond", "bounds": [25, 2, 28, 4], "terrain": [["water", [25, 2, 28, 4]]]}
        ]
    },
}

CROWD = "a zone with more players than it shows"
SHIELD_OFF = "a shield taken off by a publish"
TRADED = "a completed trade"


def everything():
    commands = message("Command").DESCRIPTOR.oneofs_by_name["action"].fields
    phases = message("Duel").DESCRIPTOR.fields_by_name["phase"].enum_type.values
    # The protocol does not have an NPC's states, so they come from the game's own table.
    states = re.findall(r'\[NPC_\w+\] = \{"(\w+)"', (ROOT / "common/game/npc/mind.c").read_text())
    assert "idle" in states
    return {
        *(f"command {field.json_name}" for field in commands),
        *(phase.name for phase in phases if phase.number),
        *(f"NPC state {state}" for state in states),
        CROWD,
        SHIELD_OFF,
        TRADED,
    }


class Player(Bot):
    """Sends every command, and counts what it reaches."""

    def __init__(self, stack, number, seed):
        super().__init__(stack, number, seed)
        self.rival = f"bot{number ^ 1}"
        self.agenda = [self.enlist]  # before challenges take all the room
        self.sent = {}  # the name of each command, by its id
        self.reached = Counter()
        self.durable = Counter()  # the highest reported, by epoch
        self.rolled_back_to = {}  # by epoch
        self.shielded_in = set()  # content versions in which it wore the sword with the shield
        self.shielded = None  # that version, if it did in the last update

    def note(self, update):
        results = update.get("results", [])
        self.reached.update(f"command {self.sent[each['id']]}" for each in results if each["ok"])
        if "self" not in update:
            return
        self.reached.update(each["phase"] for each in events_of([update], "duel"))
        self.reached.update(TRADED for each in events_of([update], "tradeEnded") if each["gave"])
        self.durable[update["epoch"]] = max(self.durable[update["epoch"]], update["durableTick"])
        if update["snapshot"]:
            self.reached["command hello"] += 1
            self.rolled_back_to[update["epoch"]] = update["rolledBackTo"]
        # A fight goes on under the content that it began with.
        worn = set() if "duel" in update else {stack["item"] for stack in update["self"]["equipment"]}
        version = update["contentVersion"]
        if self.shielded not in (None, version) and worn & SWORD_AND_SHIELD == {"bronze_sword"}:
            self.reached[SHIELD_OFF] += 1
        self.shielded = version if worn >= SWORD_AND_SHIELD else None
        self.shielded_in.add(self.shielded)

    def send(self, **command):
        (name,) = command
        number = len(self.sent) + 1
        self.sent[number] = name
        self.player.send({"id": number, **command})

    def give(self, item, quantity=1):
        self.stack.admin("give", name=self.name, item=item, quantity=quantity)

    def plans(self):
        more = [
            self.flee,
            self.talk,
            self.fidget,
            self.dress,
            self.feast,
            self.dabble,
            self.hoard,
            self.enlist,
            self.leave,
        ]
        return [*super().plans(), *more, self.challenge, self.challenge]

    def act(self):
        update = self.player.next()
        if "duel" in update:
            self.duel(update["duel"])
        elif update["self"]["challenges"]:
            self.challenge()
        else:
            for item in sorted(SWORD_AND_SHIELD & {stack["item"] for stack in update["self"]["inventory"]}):
                self.send(equip={"item": item})
            # Each plan takes its turn, so that none is left to luck.
            self.agenda = self.agenda or self.random.sample(self.plans(), len(self.plans()))
            self.agenda.pop()()

    def flee(self):
        self.go(29, 0)
        self.do(attack={"target": self.find("KIND_NPC", contentId="goblin", dead=False)["id"]})
        self.wait(8)
        self.do(move={"x": 8, "z": 0})
        self.wait(10)

    def talk(self):
        self.go(-2, 3)
        self.visit("guide", "talk")
        self.do(choose={"response": self.random.randrange(3)})
        self.do(closeSession={})

    def fidget(self):
        me, coin = self.player.me, self.random.random() < 0.5
        commands = [
            {"move": {"x": me["x"] + self.random.randint(-3, 3), "z": me["z"] + self.random.randint(-3, 3)}},
            {"stop": {}},
            {"chat": {"text": "hello"}},
            {"setStyle": {"style": self.random.choice(me["stance"]["styles"])}},
            {"setAutocast": {"spell": "wind_strike" if coin else ""}},
            {"setPrayer": {"prayer": "thick_skin", "on": coin}},
            {"setRun": {"on": coin}},
            {"setAutoRetaliate": {"on": coin}},
            {"swapSlots": {"first": 0, "second": self.random.randrange(1, 28)}},
            {"setPlan": {"plan": {"approach": "APPROACH_AGGRESSIVE"}} if coin else {}},
        ]
        for command in self.random.sample(commands, 4):
            self.send(**command)

    def dress(self):
        for item in ("cape", *sorted(SWORD_AND_SHIELD)):
            self.give(item)
            self.send(equip={"item": item})
        self.do(unequip={"item": "cape"})

    def feast(self):
        self.give("bones")
        self.give("shrimp")
        self.do(bury={"item": "bones"})
        self.do(eat={"item": "shrimp"})

    def dabble(self):
        for item in ("brew_2", "sting"):
            self.give(item)
        self.do(drink={"item": "brew_2"})
        self.do(cast={"spell": "spite"})
        self.do(equip={"item": "sting"})
        self.do(setSpecial={"on": True})
        self.hunt()

    def hoard(self):
        """More than the inventory and the bank hold."""
        for item in ("salmon", "tuna", "lobster", "shark", "trout"):
            self.give(item, 28)
        self.do(drop={"item": self.carried()})
        self.do(claim={})
        self.suffer()

    def enlist(self):
        self.send(joinQueue={})
        if self.random.random() < 0.5:
            self.do(leaveQueue={})

    def leave(self):
        self.go(0, 0)
        self.do(logout={})

    def challenge(self):
        """It waits in the crowd for its rival's answer."""
        self.go(1, 1)
        for _ in range(10):
            self.do(challenge={"name": self.rival})
            if "duel" in self.player.updates[-1]:
                return

    def duel(self, duel):
        phase, luck = duel["phase"].removeprefix("DUEL_PHASE_"), self.random.random()
        own = next(fighter for fighter in duel["fighters"] if fighter["name"] == self.name)
        if luck < 0.1:
            self.fidget()
        elif phase in ("ANNOUNCEMENT", "COUNTDOWN"):
            self.send(setNonce={"nonce": self.name})
        elif phase == "FIGHTING":
            self.send(**({"forfeit": {}} if luck < 0.13 else {"attack": {"target": duel["opponent"]}}))
        elif luck < 0.12:
            self.send(declineDuel={})
        elif phase == "RULES" and luck < 0.4:
            self.send(setDuelRules={"rules": {"noFood": luck < 0.25}})
        elif phase == "STAKES" and not own["stake"] and luck < 0.8 and self.player.me["inventory"]:
            self.send(setStake={"items": [{"item": self.carried(), "quantity": 1}]})
        elif phase in ("RULES", "STAKES", "CONFIRM"):
            self.send(acceptDuel={"revision": duel["revision"]})


class Operator:
    """Publishes, and looks at what no player is shown."""

    def __init__(self, stack, players, seed):
        self.stack, self.players = stack, players
        self.random = random.Random(seed)
        # A shield comes off only for those who are wearing it just then, so that edition comes more often.
        others = self.random.sample(sorted(EDITIONS.keys() - {"two-handed"}), len(EDITIONS) - 1)
        self.editions = itertools.cycle([*others[:2], "two-handed", *others[2:], "two-handed"])
        self.published = {}  # the edition of each version
        self.base = write_content(stack.folder / "base", BASE)
        self.seen = Counter()
        self.wanted = everything()

    def reached(self):
        return sum((player.reached.copy() for player in self.players), self.seen)

    def missing(self):
        return sorted(self.wanted - self.reached().keys() | EDITIONS.keys() - set(self.published.values()))

    def look(self):
        """Gives the tick."""
        goblins = self.stack.inspect("tick", what="npc", key="goblin")["npcs"]
        self.seen.update(f"NPC state {goblin['state']}" for goblin in goblins if not goblin["dead"])
        zone = self.stack.inspect("tick", what="zone", key="0,0")
        there = [entity for entity in zone["entities"] if entity["kind"] == "KIND_PLAYER"]
        self.seen[CROWD] += zone["hidden"] > 0 and len(there) > SETTINGS["zone_crowd"]
        return zone["tick"]

    def watch(self):
        with contextlib.suppress(*SETBACKS):
            spectator = self.stack.spectator()
            spectator.do(watch={"place": {"x": 0, "z": 0}})
            self.seen["command watch"] += 1
            featured = self.stack.inspect("tick")["duels"]
            spectator.do(watch={"duel": featured[0]["id"]})

    def run_edition(self):
        edition = next(self.editions)
        folder = write_content(self.stack.folder / edition, EDITIONS[edition])
        answer = self.stack.cli("content", "publish", self.base, folder).stdout
        self.published[int(re.search(r"version (\d+)", answer)[1])] = edition
        self.stack.close_sockets()
        self.watch()
        last = self.look() + TICKS_PER_EDITION
        wait_until(lambda: self.look() >= last, f"tick {last}")
        return last

    def fail_over(self, postgres):
        """It loses a publish, and ticks that were reported durable."""
        postgres.stop_replicating()
        last = self.run_edition()
        wait_until(lambda: any(player.durable[1] >= last for player in self.players), "durability")
        postgres.fail_over()
        wait_until(lambda: self.stack.restarts("tick"), "the world to be fenced")
        self.stack.wait_ready()
        lost = max(self.published)
        wait_until(
            lambda: self.stack.inspect("tick")["contentVersion"] > lost, "the content to be stored again"
        )
        self.published[self.stack.inspect("tick")["contentVersion"]] = self.published[lost]


@pytest.fixture
def postgres(template_cluster, tmp_path):
    with contextlib.ExitStack() as cleanup:
        yield Deployment(template_cluster, tmp_path, cleanup)


@pytest.mark.parametrize("run", range(RUNS))
def test_random_play_reaches_everything_and_loses_nothing(postgres, new_stack, run):
    seed = SEED + run
    print(f"seed {seed}")
    stack = new_stack(gateways=2, content=BASE, env=SETTINGS | {"database_url": postgres.url})
    players = [Player(stack, number, seed) for number in range(PLAYERS)]
    operator = Operator(stack, players, seed)
    with playing(players):
        for _ in range(operator.random.randint(2, 4 + LEAST_TICKS // TICKS_PER_EDITION // 2)):
            operator.run_edition()
        operator.fail_over(postgres)
        while (tick := operator.run_edition()) < LEAST_TICKS or operator.missing():
            assert tick < LEAST_TICKS + MOST_TICKS, f"never reached {operator.missing()}"
    print(f"after {tick} ticks: {dict(sorted(operator.reached().items()))}")

    for player in players:
        assert "two-handed" not in {operator.published.get(version) for version in player.shielded_in}
    (kept,) = {tick for player in players for epoch, tick in player.rolled_back_to.items() if epoch > 1}
    assert kept < max(player.durable[1] for player in players)
    assert any("has lost transactions" in line["message"] for line in stack.logs(service="tick-1"))
    services = ("tick", "store", "world", "duel", "gateway-0", "gateway-1")
    assert {name: stack.restarts(name) for name in services if stack.restarts(name)} == {"tick": 1}
    assert not stack.sql("SELECT details FROM audit_events WHERE action = 'BATCH_REJECTED'")
    stack.cli("audit")
    for (duel,) in stack.sql("SELECT id FROM duels"):
        (stack.folder / "replay.json").write_text(json.dumps(stack.get(f"/v1/duels/{duel}/replay")))
        stack.cli("replay", "verify", stack.folder / "replay.json")
