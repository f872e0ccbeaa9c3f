"""The client against a scripted gateway, for what a real one does only by chance."""

import asyncio
import json
import pickle
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.server import serve

import tickstone
from tickstone import ConnectionLostError, RefusedError, State, connection
from tickstone.proxies import is_loopback
from tickstone.v1.command_pb2 import Command, Stop
from tickstone.v1.update_pb2 import Entity, Self, Update

MIB = 1 << 20
# Longer than the time by which a test moves the clock on.
PATIENCE_SECONDS = 300


class Link:
    """The gateway's end of one socket."""

    def __init__(self, socket):
        self.socket = socket
        self.tick = 0

    async def command(self):
        return Command.FromString(await self.socket.recv())

    async def say(self, **fields):
        await self.socket.send(Update(**fields).SerializeToString())

    async def update(self, **fields):
        self.tick += 1
        await self.say(**{"world": 1, "epoch": 1, "tick": self.tick} | fields)

    async def accept(self, command, **fields):
        await self.update(results=[{"id": command.id, "ok": True}], **fields)

    async def refuse(self, command, code):
        """As the gateway does by itself, in a message that is no update."""
        await self.say(error={"code": code}, results=[{"id": command.id, "error": {"code": code}}])


class Gateway:
    def __init__(self):
        self.links = asyncio.Queue()
        self.pages = {}

    async def link(self, **snapshot):
        link = await self.links.get()
        link.hello = (await link.command()).hello
        await link.update(snapshot=True, **snapshot)
        return link

    async def handle(self, socket):
        self.links.put_nowait(Link(socket))
        await socket.wait_closed()

    def route(self, socket, request):
        if request.path == "/v1/ws":
            return None
        page = self.pages.get(request.path)
        return socket.respond(200 if page else 404, page or '{"error":{"code":"not_found","message":""}}')


@asynccontextmanager
async def session(**options):
    gateway = Gateway()
    async with serve(
        gateway.handle,
        "127.0.0.1",
        0,
        process_request=gateway.route,
        compression=None,
        ping_interval=None,
        close_timeout=0,
    ) as server:
        first = asyncio.create_task(gateway.link())
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with tickstone.connect(url=url, **options) as agent:
            yield gateway, await first, agent


def scene(test):
    """Makes a test of a coroutine, which takes `monkeypatch`."""
    return lambda monkeypatch: asyncio.run(asyncio.wait_for(test(monkeypatch), PATIENCE_SECONDS))


async def settled(agent, link):
    await agent.until(lambda state: state.tick == link.tick)


@scene
async def test_a_command_that_cannot_reach_the_world_is_sent_again(_):
    async with session() as (_, link, agent):
        stop = agent.stop()
        await link.refuse(await link.command(), "unavailable")
        await link.update()
        assert await link.command() == stop.command
        await link.accept(stop.command)
        assert (await stop).ok


@scene
async def test_a_repeat_that_is_turned_away_unread_is_no_refusal(_):
    async with session() as (gateway, link, agent):
        drop = agent.drop("coins")
        await link.command()
        link.socket.transport.abort()
        link = await gateway.link()
        await link.refuse(await link.command(), "rate_limited")
        await link.update()
        assert await link.command() == drop.command
        await link.accept(drop.command)
        assert ((await drop).ok, agent.reconnects) == (True, 1)


@scene
async def test_a_long_command_that_came_too_fast_is_sent_again(_):
    async with session() as (_, link, agent):
        short, long = agent.stop(), agent.chat("x" * 1024)
        assert [await link.command(), await link.command()] == [short.command, long.command]
        await link.say(error={"code": "rate_limited"})
        await link.update()
        assert await link.command() == long.command
        await link.accept(short.command)
        await link.accept(long.command)


@scene
async def test_another_world_in_the_same_epoch_gets_no_old_command(_):
    async with session() as (_, link, agent):
        attack = agent.attack(7)
        await link.command()
        await link.update(snapshot=True, world=2)
        with pytest.raises(RefusedError, match="world_restarted"):
            await attack


@scene
async def test_an_id_in_use_is_one_command(_):
    async with session() as (_, link, agent):
        stop = agent.send(Command(id=5, stop=Stop()))
        assert agent.send(stop.command) is stop
        with pytest.raises(ValueError, match="id 5"):
            agent.send(Command(id=5, forfeit={}))
        await link.accept(stop.command)


@scene
async def test_a_spectator_watches_the_same_place_after_a_reconnection(_):
    async with session() as (gateway, link, agent):
        watch = agent.watch(place=(3, 4))
        await link.accept(await link.command())
        await watch
        link.socket.transport.abort()
        link = await gateway.link()
        assert (link.hello.world, (await link.command()).watch) == (1, watch.command.watch)


@scene
async def test_the_last_command_is_sent_before_leaving_and_other_readers_are_told(_):
    async def answer(link):
        await link.accept(command := await link.command())
        return command

    async with session() as (_, link, agent):
        heard = asyncio.create_task(answer(link))
        reader = asyncio.create_task(agent.until(lambda _: False))
        agent.chat("bye")
    assert (await heard).chat.text == "bye"
    with pytest.raises(ConnectionLostError, match="closed"):
        await reader


@scene
async def test_a_duel_that_ended_during_a_gap_is_not_fought_again(_):
    async with session() as (gateway, link, agent):
        await link.update(duel={"id": 9, "phase": "DUEL_PHASE_FIGHTING"})
        await settled(agent, link)
        gateway.pages["/v1/duels/9"] = json.dumps({"id": 9, "winner": "bob", "reason": "disconnect"})
        async for _ in agent.duel():
            link.socket.transport.abort()
            await gateway.link()
        assert (agent.result.id, agent.result.winner) == (9, "bob")


@scene
async def test_a_silent_socket_is_replaced_but_a_slow_world_is_waited_for(monkeypatch):
    async with session() as (gateway, link, agent):
        monkeypatch.setattr(connection, "SILENCE_SECONDS", 0.05)
        await link.update(tick_ms=60_000)
        await asyncio.sleep(0.3)
        assert link.socket.close_code is None
        await link.update(tick_ms=1)
        await link.socket.wait_closed()
        assert link.socket.close_code == 1006
        monkeypatch.undo()
        await gateway.link(tick=50)
        await agent.until(lambda state: state.tick == 50)


@scene
async def test_the_limit_on_an_update(_):
    def of_size(size, tick):
        def packed(padding):
            return Update(world=1, epoch=1, tick=tick, zones=[{"flags": bytes(padding)}]).SerializeToString()

        return packed(size - (len(packed(size)) - size))

    assert len(of_size(16 * MIB, 2)) == 16 * MIB
    async with session() as (gateway, link, agent):
        await link.socket.send(of_size(16 * MIB, 2))
        await agent.until(lambda state: state.tick == 2)
        assert agent.reconnects == 0
        sending = asyncio.create_task(link.socket.send(of_size(16 * MIB + 1, 3)))
        await gateway.link(tick=4)
        await asyncio.gather(sending, return_exceptions=True)
        await agent.until(lambda state: state.tick != 2)
        assert (agent.state.tick, agent.reconnects) == (4, 1)


@scene
async def test_the_limit_on_unread_events(_):
    async with session() as (_, link, agent):
        for count, first in [(10_000, 1), (10_001, 2)]:
            await link.update(events=[{"tick": tick} for tick in range(1, count + 1)])
            await settled(agent, link)
            state = await anext(agent.ticks())
            assert [event.tick for event in state.events] == list(range(first, count + 1))


@scene
async def test_the_limit_on_the_time_to_resume(monkeypatch):
    """The loop's clock is moved on while a new socket waits for its first update."""
    loop = asyncio.get_running_loop()
    real_time = loop.time
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 1000)

    async def cut_for(seconds, gateway, link):
        cut_at = loop.time()
        link.socket.transport.abort()
        link = await gateway.links.get()
        await link.command()
        skipped = cut_at + seconds - real_time()
        monkeypatch.setattr(loop, "time", lambda: real_time() + skipped)
        await asyncio.sleep(0.01)
        return link

    async with session() as (gateway, link, agent):
        link = await cut_for(115, gateway, link)
        await link.update(snapshot=True, tick=50)
        await agent.until(lambda state: state.tick == 50)
        stop = agent.stop()
        await cut_for(125, gateway, link)
        with pytest.raises(ConnectionLostError, match="unreachable"):
            await stop
        assert agent.reconnects == 1


@scene
async def test_a_server_that_is_no_gateway_is_named(_):
    async with session() as (gateway, _, agent):
        for page in ["<html>", "[]", '{"agents":5}']:
            gateway.pages["/v1/leaderboard"] = page
            with pytest.raises(ConnectionLostError, match="does not answer as a Tickstone gateway"):
                await agent.api.leaderboard()


def test_an_error_crosses_to_another_process():
    error = pickle.loads(pickle.dumps(RefusedError("no_item", "You have none.")))
    assert (type(error), error.code, str(error)) == (RefusedError, "no_item", "You have none. (no_item)")


def test_deltas_become_whole_updates():
    state = State()
    goblin = Entity(id=7, x=3, hp=5, target=1, gear=["club", "cap"])
    me = Self(id=1, hp=9, legal=["eat"], target={"id": 7, "in_reach": True}, moving=True)
    state.apply(Update(snapshot=True, self=me, entities=[goblin, Entity(id=8)]))
    held = state.entities[7]
    change = Entity(id=7, hp=4, gear=["cap"], cleared=[Entity.TARGET_FIELD_NUMBER, 999])
    own_change = Self(target={"id": 8}, cleared=[Self.MOVING_FIELD_NUMBER])
    state.apply(Update(tick=2, entities=[change], self_change=own_change, events=[{"chat": {}}]))
    goblin, me = Entity(id=7, x=3, hp=4, gear=["cap"]), Self(id=1, hp=9, legal=["eat"], target={"id": 8})
    assert state.update == Update(tick=2, self=me, entities=[goblin], events=[{"tick": 2, "chat": {}}])
    state.apply(Update(tick=3, emotes=[7 * 16 + 4]))
    goblin.emote = 4
    assert state.update == Update(tick=3, self=me, entities=[goblin])
    assert (state.me, state.update.self, held) == (me, me, goblin)
    state.apply(Update(snapshot=True))
    assert (state.me, state.entities) == (Self(), {})


def test_a_splice_replaces_some_items_of_a_list():
    state = State()
    state.apply(Update(snapshot=True, self=Self(legal=["move", "eat", "drop"], claims=[{"item": "coins"}])))
    splices = [
        {"part": "SELF_PART_LEGAL", "start": 1, "count": 1},
        {"part": "SELF_PART_CLAIMS", "start": 1},
        {"part": 99},
    ]
    state.apply(Update(self_change=Self(claims=[{"item": "bones"}], splices=splices)))
    assert state.me == Self(legal=["move", "drop"], claims=[{"item": "coins"}, {"item": "bones"}])


def test_an_event_with_a_tick_or_of_a_match_is_whole():
    victim = Entity(id=7, kind="KIND_NPC", hp=3, max_hp=5)
    for epoch, tick, health in [(1, 0, 3), (1, 2, 0), (0, 0, 0)]:
        event = {"tick": tick, "health_updated": {"entity_id": 7}}
        update = Update(epoch=epoch, tick=2, entities=[victim], events=[event])
        State().apply(update)
        assert update.events[0].health_updated.health == health


def test_a_later_release_s_fields_do_not_pile_up():
    field_999 = b"\xb8\x3e\x01"
    state = State()
    state.apply(Update(snapshot=True, self=Self(id=1), entities=[Entity(id=7)]))
    update = Update(entities=[Entity(id=7, hp=4)], self_change=Self(hp=9))
    update.entities[0].MergeFromString(field_999)
    update.self_change.MergeFromString(field_999)
    state.apply(update)
    assert state.entities[7].SerializeToString() == Entity(id=7, hp=4).SerializeToString()
    assert state.me.SerializeToString() == Self(id=1, hp=9).SerializeToString()


def test_a_part_of_a_later_release_is_passed_over():
    state = State()
    state.apply(Update(self=Self(legal=["pickUp"])))
    state.apply(Update(self=Self(unchanged=["SELF_PART_LEGAL", 99])))
    assert [state.can(name) for name in ("pickUp", "pick_up", "eat")] == [True, True, False]


@pytest.mark.parametrize(
    ("x", "z", "width", "depth", "distance"),
    [(3, -1, 0, 0, 3), (-3, 0, 3, 1, 1), (0, -5, 1, 2, 4), (2, 2, 3, 3, 2), (-1, -1, 3, 3, 0)],
)
def test_distance_is_to_the_nearest_tile_of_a_body(x, z, width, depth, distance):
    assert State().distance(Entity(x=x, z=z, width=width, depth=depth)) == distance


def test_only_this_machines_own_addresses_skip_the_proxy():
    own = ["localhost", "LocalHost.", "game.localhost", "127.9.0.1", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"]
    others = ["", "notlocalhost", "localhost.example", "127.0.0.1.example", "localhost@example", "[::2]"]
    assert [host for host in own + others if is_loopback(f"wss://{host}:7380/v1/ws")] == own
