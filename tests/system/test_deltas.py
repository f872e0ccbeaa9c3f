"""With deltas, the Python package and the pages hold what whole observations show, whatever the network does."""

import contextlib
import itertools
import json
import random
import re
import subprocess
import threading
import time

import pytest
from support import ROOT, Refused, free_port, unique_name
from support.bus import StandInWorld
from support.players import HttpPlayer, SocketPlayer, decode_update
from support.relay import Relay
from support.waiting import PATIENCE_S

pytest_plugins = ["browser"]

CAVE = {
    "id": "cave",
    "name": "Cave",
    "bounds": [500, 500, 519, 519],
    "portals": [["ladder", [505, 505], [2, 2], True]],
    "mobSpawns": [["goblin", [508, 508], 4, 3]],
}
SPARRING = {
    "id": "sparring",
    "name": "Sparring",
    "weight": 0,
    "levels": 99,
    "roles": [{"id": "archer", "worn": ["shortbow", ["bronze_arrow", 500]], "carried": [["shrimp", 20]]}],
}
SETTINGS = {
    "house_agents": 0,
    "zone_crowd": 4,
    "bus_queue_limit": 16,
    "bus_timeout_ms": 600000,
    "max_output_bytes": 8192,
    "lease_ms": 500,
}
TICKS_COMPARED = 15
SHORT_KINDS = {"attack", "projectileLaunched", "entityDamaged", "healthUpdated", "movementEnded"}


@pytest.fixture(scope="module")
def world(new_module_stack):
    content = {
        "world-areas.json": [CAVE],
        "kits.json": [SPARRING],
        "rules.json": {"duels": {"announcementTicks": 2, "countdownTicks": 1}},
    }
    return new_module_stack(gateways=2, tick_ms=30, content=content, env=SETTINGS)


class PythonClient:
    def __init__(self, url, token):
        program = [ROOT / "build/python/venv/bin/python", ROOT / "tests/system/outside/print_states.py"]
        self._process = subprocess.Popen([*program, url, token], stdout=subprocess.PIPE, text=True)
        self._states = []
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self._process.stdout as lines:
            for line in lines:
                self._states.append(bytes.fromhex(line))

    def take_states(self):
        return [decode_update(self._states.pop(0)) for _ in range(len(self._states))]

    def close(self):
        self._process.terminate()
        self._process.wait()


class PageClient:
    """Applies what the pages' connection hands out as any whole update is applied."""

    SCRIPT = """async (token) => {
      const { Connection } = await import("/src/net/connection.js");
      const { Deltas } = await import("/src/net/deltas.js");
      const { expand } = Deltas.prototype;
      Deltas.prototype.expand = function (message) {
        window.sawChanges ||= message.entities?.some((entity) => !entity.kind);
        return expand.call(this, message);
      };
      const entities = new Map();
      window.states = [];
      new Connection(token, {
        status() {},
        update(update) {
          if (update.snapshot) entities.clear();
          for (const id of update.removed) entities.delete(id);
          for (const entity of update.entities) entities.set(entity.id, entity);
          states.push({ ...update, entities: [...entities.values()] });
        },
      });
    }"""

    def __init__(self, visitor, token):
        self._visitor = visitor.open("/leaderboard")
        visitor.page.evaluate(self.SCRIPT, token)

    def take_states(self):
        return json.loads(self._visitor.page.evaluate("JSON.stringify(states.splice(0).slice(-20))"))

    def close(self):
        assert self._visitor.page.evaluate("window.sawChanges")
        self._visitor.page.goto("about:blank")
        self._visitor.excuse("WebSocket|ERR_")


def by_id(entities):
    return {entity["id"]: entity for entity in entities}


def comparable(update):
    """An observation may have the events of several ticks, and has those of one tick in another order."""
    events = [event for event in update["events"] if event["tick"] == update["tick"]]
    events.sort(key=lambda event: json.dumps(event, sort_keys=True))
    return update["self"], by_id(update["entities"]), events


class Trial:
    """One character: `client` follows it with deltas, while `player` plays and observes it over HTTP."""

    def __init__(self, client, player):
        self.client, self.player = client, player
        self.dice = random.Random(1)

    def act(self):
        seen = self.player.updates[-1]
        me, dice = seen["self"], self.dice
        goblins = [entity["id"] for entity in seen["entities"] if entity["contentId"] == "goblin"]
        command = dice.choice(
            [
                {"move": {"x": me["x"] + dice.randint(-3, 3), "z": me["z"] + dice.randint(-3, 3)}},
                {"attack": {"target": dice.choice(goblins or [1])}},
                {"equip": {"item": dice.choice(["bronze_sword", "shortbow"])}},
                {"unequip": {"item": "bronze_sword"}},
                {"setRun": {"on": dice.random() < 0.5}},
                {"stop": {}},
            ]
        )
        self.player.send(command)

    def act_loudly(self):
        """Deltas alone fill the buffers so slowly that a stalled client may give up before the gateway does."""
        self.act()
        self.player.send({"chat": {"text": "\N{BOW AND ARROW}" * 120}})

    def play_until(self, condition, what, act=None):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting for {what}"
            if self.player.next() and self.dice.random() < 0.25:
                (act or self.act)()

    def shoot_and_eat(self):
        seen = self.player.updates[-1]
        goblins = [
            each["id"] for each in seen["entities"] if each["contentId"] == "goblin" and not each["dead"]
        ]
        self.player.send({"equip": {"item": "shortbow"}})
        self.player.send(
            self.dice.choice([{"attack": {"target": max(goblins, default=1)}}, {"eat": {"item": "shrimp"}}])
        )

    def agrees(self, kinds=frozenset()):
        """Plays until both have shown enough of the same ticks from now on, with events of those kinds."""
        del self.player.updates[:-1]
        held = {}

        def common():
            # A paused world repeats its tick, without the events.
            states = [state for state in self.client.take_states() if not state["paused"]]
            held.update({(state["epoch"], state["tick"]): state for state in states})
            pairs = [(held.get((whole["epoch"], whole["tick"])), whole) for whole in self.player.updates[1:]]
            return [pair for pair in pairs if pair[0]]

        def has_the_kinds():
            return kinds <= {
                kind for _, whole in common() for event in comparable(whole)[2] for kind in event
            }

        self.play_until(has_the_kinds, f"events of {kinds}", self.shoot_and_eat)
        self.play_until(lambda: len(common()) >= TICKS_COMPARED, "the client to keep up")
        for state, whole in common():
            assert comparable(state) == comparable(whole)
            assert all(event["tick"] for event in state["events"])

    def climb(self):
        is_below = self.player.next()["self"]["x"] > 400
        self.player.send({"respawn": {}})
        (ladder,) = [each for each in self.player.next()["entities"] if each["contentId"] == "ladder"]
        self.player.do(interact={"target": ladder["id"]})
        self.player.until(lambda update: (update["self"]["x"] > 400) != is_below, "the other end")


@pytest.mark.parametrize("kind", ["python", pytest.param("page", marks=pytest.mark.browser)])
def test_a_client_with_deltas_holds_the_whole_state(world, request, kind):
    name = unique_name()
    token = world.account(name)
    player = HttpPlayer(world.urls[1], name, token)
    player.next()
    world.admin("level", name=name, skill="constitution", level=99)
    for item, quantity in {"bronze_sword": 1, "shortbow": 1, "bronze_arrow": 500, "shrimp": 5}.items():
        world.admin("give", name=name, item=item, quantity=quantity)
    player.do(equip={"item": "bronze_arrow"})

    def count(service, metric):
        return world.metrics(service)[f"tickstone_{metric}"]

    with Relay(world.urls[0]) as relay:
        client = (
            PythonClient(relay.url, token)
            if kind == "python"
            else PageClient(request.getfixturevalue("visit")(world, relay.url), token)
        )
        with contextlib.closing(client):
            trial = Trial(client, player)
            trial.climb()
            trial.agrees(SHORT_KINDS)

            relay.cut()
            trial.agrees()

            slow = 'gateway_closed_total{cause="slow"}'
            cut_off = count("gateway-0", slow)
            with relay.stalled():
                trial.play_until(
                    lambda: count("gateway-0", "gateway_queued_bytes") > 0, "output to wait", trial.act_loudly
                )
            trial.agrees()
            with relay.stalled():
                trial.play_until(
                    lambda: count("gateway-0", slow) > cut_off, "the gateway to give up", trial.act_loudly
                )
            trial.agrees()

            lost, resyncs = count("tick", "frames_lost_total"), count("gateway-0", "gateway_resyncs_total")
            with world.frozen("gateway-0"):
                trial.play_until(lambda: count("tick", "frames_lost_total") > lost + 5, "frames to be lost")
            trial.agrees()
            assert count("gateway-0", "gateway_resyncs_total") > resyncs

            world.kill("tick")
            player.updates.clear()
            player.next()
            trial.agrees()

            world.admin("teleport", name=name, x=505, z=503)
            trial.climb()
            trial.agrees()


def fields_in_the_manual():
    """The kind and name of each field in the table of short events."""
    section = (ROOT / "docs/updates.md").read_text().split("## Short events")[1].split("\n## ")[0]
    fields, kind = set(), None
    for new_kind, names in re.findall(r"^\| (?:`(\w+)` )?\| (`[^|]*)\|", section, re.MULTILINE):
        kind = new_kind or kind
        fields |= {(kind, name) for name in re.findall(r"`(\w+)`", names)}
    return fields


def fields_left_out(short, whole):
    """Of two updates of one tick."""
    return {
        (kind, name)
        for sent, full in zip(short.get("events", []), whole["events"], strict=True)
        for kind in sent.keys() - {"tick"}
        for name, value in full[kind].items()
        if name not in sent[kind] and value and not str(value).endswith("_UNSPECIFIED")
    }


def expand_with(script, schemas, updates):
    """JavaScript runs in the Node.js that comes with Playwright, which starts much sooner than a browser."""
    is_python = script.endswith(".py")
    (program,) = ROOT.glob(
        "build/python/venv/bin/python"
        if is_python
        else "build/web/venv/lib/*/site-packages/playwright/driver/node"
    )
    given = json.dumps({"schemas": schemas, "updates": updates})
    output = subprocess.check_output(
        [program, ROOT / "tests/system/outside" / script], input=given, text=True
    )
    return [
        decode_update(bytes.fromhex(line)) if is_python else json.loads(line) for line in output.splitlines()
    ]


def outcomes(updates):
    """The events of each update of a fight, and the fighters after it."""
    fighters, each = {}, []
    for update in updates:
        fighters = fighters | by_id(update["entities"])
        for gone in update["removed"]:
            fighters.pop(gone, None)
        each.append((update["events"], fighters))
    return each


def test_both_clients_complete_every_field_that_the_server_leaves_out(world):
    archer, boxer = world.socket(), world.socket()
    for each in (archer, boxer):
        each.do(joinQueue={"kitSet": "sparring"})
    duel = archer.until(lambda update: update.get("duel", {}).get("phase") == "DUEL_PHASE_FIGHTING")["duel"]
    plain, sparse = world.spectator(), world.spectator(hello={"deltas": True})
    for each in (plain, sparse):
        each.do(watch={"duel": duel["id"]})
    first_tick = sparse.next()["tick"]
    boxer.send({"unequip": {"item": "shortbow"}})
    boxer.send({"attack": {"target": archer.me["id"]}})
    shoot, eat = {"attack": {"target": duel["opponent"]}}, {"eat": {"item": "shrimp"}}
    x, z = archer.me["x"], archer.me["z"]
    there, back = {"move": {"x": x, "z": z + 1}}, {"move": {"x": x, "z": z}}
    commands = itertools.cycle([shoot, None, None, None, there, None, eat, None, None, None, back, None])

    wanted, left_out, wholes = fields_in_the_manual(), set(), []
    plain.until(lambda update: update["tick"] == first_tick)
    while not wanted <= left_out or len(wholes) < TICKS_COMPARED:
        if command := next(commands):
            archer.send(command)
        wholes.append(plain.until(lambda _: True))
        assert len(wholes) < 500, f"the server never left out {wanted - left_out}"
        left_out |= fields_left_out(sparse.until(lambda _: True), wholes[-1])
    assert left_out == wanted
    archer.do(forfeit={})

    updates = [update for update in sparse.updates if update["tick"] <= wholes[-1]["tick"]]
    schemas = world.get("/v1/openapi.json")["components"]["schemas"]
    for script in ("expand_updates.py", "expand_updates.mjs"):
        expanded = expand_with(script, schemas, updates)
        assert outcomes(expanded)[-len(wholes) :] == outcomes(wholes), script


def test_the_play_page_shows_more_players_than_a_zone_does(world, visit):
    visitor = visit(world).register()
    me = visitor.me
    others = [world.player() for _ in range(6)]
    for other in others:
        world.admin("teleport", name=other.name, x=me["x"], z=me["z"])
    names = [other.name for other in others]
    visitor.on_stage("return wanted.every((name) => entities.some((each) => each.name === name));", names)
    plain = HttpPlayer(world.url, visitor.name, world.account(visitor.name)).observe()
    assert not set(names) <= {entity["name"] for entity in plain["entities"]}


def test_after_a_lost_frame_only_results_pass_until_the_snapshot(new_service, tmp_path):
    url = f"http://127.0.0.1:{(port := free_port())}"
    with contextlib.closing(StandInWorld(tmp_path / "data")) as world:
        new_service("gateway", env={"port": port, "bus_timeout_ms": 600000})
        world.serve_until_watched()
        spectator = SocketPlayer(url, greet=False)
        spectator.send({"hello": {"deltas": True, "crowd": 7, "briefEvents": True}})
        opened = world.next_opened()
        assert (opened.deltas, opened.crowd, opened.brief_events) == (True, 7, True)

        def show(tick, **update):
            world.show(tick, session=opened.session, **update)

        show(1, snapshot=True, entities=[{"id": 5, "x": 1}])
        show(2, entities=[{"id": 5, "cleared": [4]}])
        show(4, entities=[{"id": 5, "z": 2}], results=[{"id": 9, "ok": True}])
        assert opened.session in [world.next_opened().session for _ in range(2)]
        show(5, entities=[{"id": 5, "z": 3}])
        show(6, snapshot=True)
        spectator.until(lambda update: update.get("tick") == 6)
        assert spectator.updates == [
            {"epoch": 1, "tick": 1, "entities": [{"id": 5, "x": 1}], "snapshot": True},
            {"epoch": 1, "tick": 2, "entities": [{"id": 5, "cleared": [4], "x": 0}]},
            {"results": [{"id": 9, "ok": True}]},
            {"epoch": 1, "tick": 6, "snapshot": True},
        ]
        spectator.close()


@pytest.mark.parametrize("encoding", ["json", "proto"])
@pytest.mark.parametrize(
    ("hello", "reason"),
    [({"crowd": 251}, "at most 250 players"), ({"deltas": True, "matches": True}, "cannot go with")],
)
def test_a_hello_that_asks_too_much_is_refused(world, encoding, hello, reason):
    with pytest.raises(Refused, match=reason):
        world.socket(encoding=encoding, hello=hello)
