"""Fights one duel: python duellist.py NAME [PASSWORD]"""

import asyncio
import sys

import tickstone


async def main(name: str, password: str = "") -> None:
    async with tickstone.connect(name, password or await tickstone.ask_password(name)) as agent:
        async for state in agent.duel(role="melee", kit_set="novice"):
            if state.me.hp * 2 < state.me.max_hp and state.can("eat"):
                agent.eat("shrimp")
            agent.attack(state.opponent)
        print(f"duel {agent.result.id}: {agent.result.winner or 'nobody'} won by {agent.result.reason}")


if not 2 <= len(sys.argv) <= 3:
    sys.exit(__doc__)
asyncio.run(main(*sys.argv[1:]))
