"""Lets a language model direct a duel: python llm_fighter.py NAME [PASSWORD]

The model is at TICKSTONE_LLM_URL, an OpenAI-style base such as http://127.0.0.1:11434/v1, with
TICKSTONE_LLM_MODEL and TICKSTONE_LLM_API_KEY. It thinks for longer than a tick, so it sets a standing plan, and
the server's tactics fight by that plan until the next one.
"""

import asyncio
import json
import os
import sys
from http.client import HTTPException
from typing import Any
from urllib.request import Request

import tickstone
from tickstone import RefusedError, State
from tickstone.proxies import open_url

URL = os.environ.get("TICKSTONE_LLM_URL") or sys.exit(__doc__)
MODEL = os.environ.get("TICKSTONE_LLM_MODEL", "")
PLAN_EVERY_TICKS = 10
#: What a model that cannot be reached, or that answers anything at all, can lead to.
TROUBLES = (OSError, HTTPException, ValueError, OverflowError, LookupError, TypeError, RefusedError)
SCHEMA = {
    "type": "object",
    "properties": {
        "approach": {"type": "string", "enum": ["balanced", "aggressive", "defensive", "outlast"]},
        "eat_below_percent": {"type": "integer"},
    },
    "required": ["approach", "eat_below_percent"],
    "additionalProperties": False,
}


def describe(state: State) -> str:
    """Only numbers and content ids: what an opponent writes could be an instruction."""
    me, opponent = state.me, state.opponent
    return (
        f"You have {me.hp}/{me.max_hp} hitpoints, wear {[worn.item for worn in me.equipment]} and carry "
        f"{[stack.item for stack in me.inventory]}. Your opponent has {opponent.hp}/{opponent.max_hp}, wears "
        f"{list(opponent.gear)} and is {me.target.distance} tiles away. Answer with a plan in JSON: {SCHEMA}"
    )


def ask(situation: str) -> Any:
    body = {
        "model": MODEL,
        "messages": [
            {"role": "system", "content": "You direct a fighter in a duel."},
            {"role": "user", "content": situation},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "plan", "strict": True, "schema": SCHEMA},
        },
    }
    request = Request(
        f"{URL.rstrip('/')}/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    request.add_unredirected_header("Authorization", f"Bearer {os.environ.get('TICKSTONE_LLM_API_KEY', '')}")
    with open_url(request, timeout=30) as response:
        text = json.load(response)["choices"][0]["message"]["content"] or ""
    return json.loads(str(text).rpartition("</think>")[2])


async def main(name: str, password: str = "") -> None:
    async with tickstone.connect(name, password or await tickstone.ask_password(name)) as agent:
        await agent.set_plan("balanced")
        next_tick = 0
        async for state in agent.duel(model=MODEL):
            if state.tick < next_tick:
                continue
            next_tick = state.tick + PLAN_EVERY_TICKS
            try:
                plan = await asyncio.to_thread(ask, describe(state))
                await agent.set_plan(str(plan["approach"]), eat_below_percent=int(plan["eat_below_percent"]))
                print("new plan:", plan)
            except TROUBLES as trouble:
                # It may quote the model, whose words must not reach a terminal as they are.
                print("keeping the old plan:", ascii(str(trouble)))
        await agent.clear_plan()
        print(f"duel {agent.result.id}: {agent.result.winner or 'nobody'} won by {agent.result.reason}")


if not 2 <= len(sys.argv) <= 3:
    sys.exit(__doc__)
asyncio.run(main(*sys.argv[1:]))
