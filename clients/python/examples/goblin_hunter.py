"""Hunts goblins, picks up what they drop, and banks it: python goblin_hunter.py NAME [PASSWORD [KILLS]]"""

import asyncio
import sys

import tickstone
from tickstone import Agent, RefusedError, State
from tickstone.v1.common_pb2 import KIND_ITEM
from tickstone.v1.update_pb2 import Entity

FIELDS = (26, 0)
TOWN = (0, 0)
PATIENCE_TICKS = 100


async def walk(agent: Agent, x: int, z: int) -> None:
    await agent.move(x, z)
    await agent.until(lambda state: not state.me.moving)


async def kill(agent: Agent, goblin: Entity) -> bool:
    def over(state: State) -> bool:
        return goblin.dead or goblin.id not in state.entities or state.me.dead

    await agent.attack(goblin)
    first_tick = agent.state.tick
    async for state in agent.ticks():
        if over(state) or state.tick - first_tick > PATIENCE_TICKS:
            break
        if state.me.hp <= 4 and state.can("eat"):
            agent.eat("shrimp")
    return goblin.dead


async def gather(agent: Agent, loot: set[str]) -> None:
    def drop(state: State) -> Entity | None:
        return state.nearest(lambda entity: entity.kind == KIND_ITEM and entity.owner == state.me.name)

    await agent.until(drop, ticks=5)
    while item := drop(agent.state):
        await agent.pick_up(item)
        if not await agent.until(lambda state: item.id not in state.entities, ticks=20):
            return
        loot.add(item.content_id)


async def bank(agent: Agent, loot: set[str]) -> None:
    clerk = agent.state.nearest(lambda entity: entity.content_id == "bank_clerk")
    if not clerk:
        sys.exit("there is no bank clerk near the town's centre")
    await agent.interact(clerk, "bank")
    await agent.until(lambda state: state.me.session.HasField("bank"), ticks=PATIENCE_TICKS)
    for item in loot:
        if agent.state.count(item):
            await agent.deposit(item)
    print("in the bank:", {stack.item: stack.quantity for stack in agent.state.me.session.bank.items})


async def main(name: str, password: str = "", kills: str = "3") -> None:
    async with tickstone.connect(name, password or await tickstone.ask_password(name)) as agent:
        loot: set[str] = set()
        killed = 0
        while True:
            if agent.state.me.dead:  # Its loot is in a grave, so it starts again.
                killed = 0
                await agent.until(lambda state: not state.me.dead)
            try:
                goblin = agent.state.nearest(lambda entity: entity.content_id == "goblin" and not entity.dead)
                if killed >= int(kills):
                    await walk(agent, *TOWN)
                    if not agent.state.me.dead:
                        break
                elif not goblin:
                    await walk(agent, *FIELDS)
                elif await kill(agent, goblin):
                    killed += 1
                    print(f"killed goblin {killed}")
                    await gather(agent, loot)
            except RefusedError as refusal:
                print(refusal)
        await bank(agent, loot)


if not 2 <= len(sys.argv) <= 4:
    sys.exit(__doc__)
asyncio.run(main(*sys.argv[1:]))
