"""Random players on the shipped map, who go on through crashes and failovers."""

import contextlib
import random
import threading

import websockets

from support.players import SocketPlayer, events_of
from support.waiting import wait_until
from support.web import NO_ANSWER

# What a plan meets when the world has changed under it, or has gone.
SETBACKS = (AssertionError, LookupError, StopIteration, websockets.WebSocketException, *NO_ANSWER)
MARKET = {"x": 0, "z": 12}


class Bot(threading.Thread):
    """Plays until told to rest, and reconnects whenever it must. A subclass has `note`, for each update."""

    def __init__(self, stack, number, seed):
        super().__init__(name=f"bot{number}", daemon=True)
        self.stack, self.token = stack, stack.account(self.name)
        self.random = random.Random(f"{seed} {number}")
        self.player = SocketPlayer(stack.url, self.name, self.token)
        self.resting, self.done = threading.Event(), threading.Event()
        self.alive_at_rest = False
        self.failure = None
        self._noted = 0

    def plans(self):
        return [
            self.hunt,
            self.brawl,
            self.bank,
            self.shop,
            self.barter,
            self.barter,
            self.gather,
            self.gather,
            self.rummage,
            self.suffer,
        ]

    def act(self):
        self.random.choice(self.plans())()

    def run(self):
        try:
            while not self.done.is_set():
                self._take_turn()
            self._note_news()
        except Exception as error:
            self.failure = error

    def _take_turn(self):
        is_closed = self.player.is_closed
        self._note_news()
        try:
            if is_closed:
                self.player = SocketPlayer(self.random.choice(self.stack.urls), self.name, self.token)
                self._noted = 0
            if self.resting.is_set():
                self.alive_at_rest |= not self.player.next()["self"]["dead"]
            elif self.player.me["dead"]:
                self.player.next()
            else:
                self.act()
        except SETBACKS:
            self.done.wait(0.05)

    def _note_news(self):
        for update in self.player.updates[self._noted :]:
            self._noted += 1
            self.note(update)

    def find(self, kind, **fields):
        near = [e for e in self.player.entities.values() if e["kind"] == kind and fields.items() <= e.items()]
        return self.random.choice([e for e in near if e["id"] != self.player.me["id"]])

    def carried(self):
        return self.random.choice(self.player.me["inventory"])["item"]

    def wait(self, ticks):
        for _ in range(ticks):
            self.player.next()

    def send(self, **command):
        self.player.send(command)

    def do(self, **command):
        """It does not wait for the result, which a crash may have taken."""
        self.send(**command)
        self.wait(2)

    def go(self, x, z):
        self.stack.admin("teleport", name=self.name, x=x, z=z)
        self.wait(1)

    def hunt(self):
        self.go(27, 3)
        self.do(attack={"target": self.find("KIND_NPC", contentId="goblin", dead=False)["id"]})
        self.wait(20)

    def brawl(self):
        self.go(0, 68)
        self.wait(5)
        self.do(attack={"target": self.find("KIND_PLAYER")["id"]})
        self.wait(10)
        self.suffer()

    def visit(self, npc, option):
        self.do(interact={"target": self.find("KIND_NPC", contentId=npc)["id"], "option": option})
        self.wait(2)

    def bank(self):
        self.go(8, -7)
        self.visit("bank_clerk", "bank")
        self.do(deposit={"item": self.carried()})
        self.do(withdraw={"item": self.random.choice(self.player.me["session"]["bank"]["items"])["item"]})

    def shop(self):
        self.stack.admin("give", name=self.name, item="coins", quantity=200)
        self.go(-7, -6)
        self.visit("shopkeeper", "store")
        for item in self.random.sample(["shrimp", "bronze_arrow", "shortbow", "cape"], 2):
            self.do(buy={"item": item, "quantity": 10 if item == "bronze_arrow" else 1})
        self.do(sell={"item": self.carried()})

    def barter(self):
        """It waits at the market for whoever else comes there."""
        self.stack.admin("give", name=self.name, item="coins", quantity=20)
        self.go(**MARKET)
        for _ in range(30):
            update = self.player.next()
            if "trade" in update:
                self.haggle(update["trade"])
            elif events_of(self.player.updates[-3:], "tradeEnded"):
                return
            elif asking := update["self"]["tradeRequests"]:
                self.do(trade={"name": asking[0]["name"]})
            else:
                with contextlib.suppress(IndexError):
                    self.send(trade={"target": self.find("KIND_PLAYER", **MARKET)["id"]})
        self.do(declineTrade={})

    def haggle(self, trade):
        luck = self.random.random()
        if luck < 0.04:
            self.send(declineTrade={})
        elif luck < 0.08:
            self.send(drop={"item": self.carried()})
        elif luck < 0.12 or not trade["own"]["items"]:
            self.send(setOffer={"items": [{"item": self.carried(), "quantity": 1}]})
        elif not trade["own"]["accepted"]:
            self.send(acceptTrade={"revision": trade["revision"]})

    def gather(self):
        with contextlib.suppress(IndexError):
            self.do(loot={"target": self.find("KIND_GRAVE", name=self.name)["id"]})
            self.wait(6)
        self.do(pickUp={"target": self.find("KIND_ITEM")["id"]})
        self.wait(4)

    def rummage(self):
        self.do(drop={"item": self.carried(), "quantity": 1})
        self.do(**{self.random.choice(["equip", "eat"]): {"item": self.carried()}})

    def suffer(self):
        place = self.player.me
        self.stack.admin("damage", name=self.name, amount=self.random.choice([4, 99]))
        self.wait(9)
        self.go(place["x"], place["z"])
        self.gather()


@contextlib.contextmanager
def playing(bots):
    """They play throughout the block. After it, each must get back into the world alive."""
    try:
        for bot in bots:
            bot.start()
        yield
        for bot in bots:
            bot.resting.set()
        wait_until(
            lambda: all(bot.alive_at_rest for bot in bots), "every player to be back and alive", timeout=150
        )
    finally:
        for bot in bots:
            bot.done.set()
        for bot in bots:
            if bot.failure:
                raise bot.failure
    for bot in bots:
        bot.join()
        bot.player.drop()
    assert [bot.failure for bot in bots if bot.failure] == []
