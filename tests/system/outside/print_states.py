"""Prints the state of the Python package's agent after each tick, as a packed Update in hexadecimal."""

import asyncio
import sys

import tickstone
from tickstone.v1.update_pb2 import Update


async def main(url, token):
    async with tickstone.connect(token=token, url=url) as agent:
        async for state in agent.ticks():
            held = Update(
                epoch=state.update.epoch, tick=state.tick, paused=state.update.paused, self=state.me
            )
            held.entities.extend(state.entities.values())
            held.events.extend(state.update.events)
            print(held.SerializeToString().hex(), flush=True)


asyncio.run(main(*sys.argv[1:]))
