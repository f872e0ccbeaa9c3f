"""Busy players, while each of the six kinds of process is killed, frozen and resumed at random.

Triggers keep every committed version of each character and every death. Afterwards, whatever a player was shown
at or before a tick that was reported durable must be in that history. `make chaos` runs this at length."""

import bisect
import contextlib
import os
import random
import time
from collections import Counter

import pytest
from support import events_of, wait_until
from support.bots import Bot, playing

KILLS = int(os.environ.get("TICKSTONE_TEST_KILLS") or 6)
SEED = int(os.environ.get("TICKSTONE_TEST_SEED") or random.randrange(10**6))
SERVICES = ["tick", "store", "postgres", "gateway", "world", "duel"]
PLAYERS = 8
LONGEST_FREEZE_S = 7 if KILLS > 20 else 1
# Everything that the players are meant to do, as the database shows it.
DEEDS = """
    SELECT reason, sum(created + destroyed)::bigint FROM ledger WHERE item <> 'coins' GROUP BY reason
    UNION ALL SELECT 'death in ' || zone_type, count(*) FROM seen_deaths GROUP BY zone_type
    UNION ALL SELECT 'changes to ' || name, count(*) FROM seen_changes GROUP BY name
    UNION ALL SELECT 'moves by ' || reason, count(*) FROM item_moves WHERE reason = 'trade' GROUP BY reason
    UNION ALL SELECT 'deaths recovered', count(*) FROM audit_events WHERE action = 'DEATH_LOCK_RECONNECT_BLOCK'"""
REQUIRED_DEEDS = {
    "bought",
    "moves by trade",
    "death in safe_area",
    "changes to stashes",
    "changes to graves",
    "changes to ground_items",
}

HISTORY = """
    CREATE TABLE seen_saves (name text, tick bigint, items text[], quantities integer[]);
    CREATE TABLE seen_deaths (name text, tick bigint, zone_type text);
    CREATE TABLE seen_changes (name text);
    CREATE TABLE seen_epochs (epoch bigint, last_tick bigint);
    CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF TG_TABLE_NAME = 'characters' THEN
            INSERT INTO seen_saves VALUES (NEW.name, NEW.saved_tick, NEW.inventory_items || NEW.equipment_items,
                                           NEW.inventory_quantities || NEW.equipment_quantities);
        ELSIF TG_TABLE_NAME = 'death_locks' THEN
            INSERT INTO seen_deaths SELECT name, tick + 1, NEW.zone_type FROM accounts a, worlds
            WHERE a.id = NEW.player_id;
        ELSIF TG_TABLE_NAME = 'worlds' THEN
            INSERT INTO seen_epochs VALUES (OLD.epoch, OLD.tick);
        ELSE
            INSERT INTO seen_changes VALUES (TG_TABLE_NAME);
        END IF;
        RETURN NULL;
    END $$;
    CREATE TRIGGER see AFTER UPDATE OF saved_tick ON characters FOR EACH ROW EXECUTE FUNCTION see();
    CREATE TRIGGER see AFTER INSERT ON death_locks FOR EACH ROW EXECUTE FUNCTION see();
    CREATE TRIGGER see AFTER UPDATE ON worlds FOR EACH ROW WHEN (NEW.epoch <> OLD.epoch) EXECUTE FUNCTION see();
    CREATE TRIGGER see AFTER UPDATE ON stashes FOR EACH ROW WHEN (NEW.items <> OLD.items) EXECUTE FUNCTION see();
    CREATE TRIGGER see AFTER UPDATE OR DELETE ON graves FOR EACH ROW EXECUTE FUNCTION see();
    CREATE TRIGGER see AFTER DELETE ON ground_items FOR EACH ROW EXECUTE FUNCTION see()"""

# A later save writes the whole character again, so the audit alone would seldom notice this.
LOSE_SOME_SAVES = """
    CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
    CREATE TRIGGER lose BEFORE UPDATE OF saved_tick ON characters FOR EACH ROW WHEN (NEW.saved_tick % 5 = 0)
    EXECUTE FUNCTION lose()"""


def held(items, quantities):
    return sorted((item, quantity) for item, quantity in zip(items, quantities, strict=True) if item)


class Witness(Bot):
    """Notes what it is shown."""

    def __init__(self, stack, number):
        super().__init__(stack, number, SEED)
        self.durable = Counter()  # the highest reported, by epoch
        self.shown = []  # (epoch, tick, items), at each change
        self.deaths = []  # (epoch, tick)
        self.trades = []  # (epoch, tick, the other's name)
        self.last = None  # (epoch, tick, dead)

    def note(self, update):
        if "self" not in update:
            return
        me, moment = update["self"], (update["epoch"], update["tick"])
        self.durable[update["epoch"]] = max(self.durable[update["epoch"]], update["durableTick"])
        items = sorted((stack["item"], stack["quantity"]) for stack in me["inventory"] + me["equipment"])
        if not self.shown or self.shown[-1][0] != update["epoch"] or self.shown[-1][2] != items:
            self.shown.append((*moment, items))
        if me["dead"] and self.last == (update["epoch"], update["tick"] - 1, False):
            self.deaths.append(moment)
        self.trades += [(*moment, each["name"]) for each in events_of([update], "tradeEnded") if each["gave"]]
        self.last = (*moment, me["dead"])


def wreak(stack, kills):
    """Each service takes its turn. Some blows fall while another is frozen, or before the last has healed."""
    chance = random.Random(SEED)
    rounds = range(kills // len(SERVICES) + 1)
    victims = [service for _ in rounds for service in chance.sample(SERVICES, len(SERVICES))]
    sleepers = (service for _ in rounds for service in chance.sample(SERVICES, len(SERVICES)))

    def instance(service):
        return f"gateway-{chance.randrange(2)}" if service == "gateway" else service

    for number, victim in enumerate(map(instance, victims[:kills]), 1):
        time.sleep(chance.uniform(0.1, 0.8))
        sleeper = instance(next(sleepers)) if number % 2 else None
        with contextlib.ExitStack() as frozen:
            if sleeper:
                wait_until(lambda: stack.is_ready(sleeper), sleeper)  # noqa: B023
                frozen.enter_context(stack.frozen(sleeper))
                time.sleep(chance.random() ** 3 * LONGEST_FREEZE_S)
            if sleeper == victim:
                frozen.close()
            stack.kill(victim, wait=False)
        print(f"kill {number}: {victim}" + (f", after freezing {sleeper}" if sleeper else ""), flush=True)
        if chance.random() < 0.7:
            stack.wait_ready()


def losses(stack, bots):
    """What was shown, and reported durable, that the database does not have; and how much was compared."""
    durable = Counter()
    for bot in bots:
        durable |= bot.durable
    kept = dict(stack.sql("SELECT * FROM seen_epochs UNION ALL SELECT epoch, tick FROM worlds"))
    lost = [
        f"epoch {epoch} was rolled back past tick {tick}"
        for epoch, tick in durable.items()
        if tick > kept[epoch]
    ]
    deaths = set(stack.sql("SELECT name, tick FROM seen_deaths"))
    saved = set(stack.sql("SELECT name, tick FROM seen_saves"))
    compared = Counter()
    for bot in bots:
        saves = stack.sql(
            "SELECT tick, items, quantities FROM seen_saves WHERE name = %s ORDER BY 1", [bot.name]
        )
        for epoch, tick, items in bot.shown:
            if tick <= durable[epoch]:
                compared["inventories"] += 1
                place = bisect.bisect_right(saves, tick, key=lambda save: save[0])
                if place == 0 or held(*saves[place - 1][1:]) != items:
                    lost.append(f"{bot.name} was shown {items} in tick {tick} of epoch {epoch}")
        for epoch, tick in bot.deaths:
            if tick <= durable[epoch]:
                compared["deaths"] += 1
                if (bot.name, tick) not in deaths:
                    lost.append(f"{bot.name} died in tick {tick} of epoch {epoch}")
        for epoch, tick, other in bot.trades:
            if tick <= durable[epoch]:
                compared["trades"] += 1
                if not {(bot.name, tick), (other, tick)} <= saved:
                    lost.append(f"{bot.name} and {other} were not both saved with their trade in tick {tick}")
    return lost, compared


def run(stack, kills):
    print(f"seed {SEED}")
    stack.sql(HISTORY)
    bots = [Witness(stack, number) for number in range(PLAYERS)]
    with playing(bots):
        wreak(stack, kills)
        stack.wait_ready()
        wait_until(lambda: dict(stack.sql(DEEDS)).keys() >= REQUIRED_DEEDS, "the players to do everything")
    lost, compared = losses(stack, bots)
    print(f"{dict(stack.sql(DEEDS))}\ncompared {dict(compared)}")
    assert compared["inventories"] > PLAYERS
    return lost


@pytest.fixture
def stack(new_stack):
    return new_stack(gateways=2, env={"lease_ms": 500})


def test_items_and_deaths_survive_any_process_dying(stack):
    assert run(stack, KILLS) == []
    wait_until(lambda: not stack.sql("SELECT 1 FROM death_locks"), "every death to be finished")
    stack.cli("audit")


def test_the_run_notices_a_database_that_loses_some_saves(stack):
    stack.sql(LOSE_SOME_SAVES)
    assert any("was shown" in loss for loss in run(stack, 0))
