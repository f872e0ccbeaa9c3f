"""Registers, joins the queue and fights one duel, with nothing but the `websockets` package.

python3 examples/agent.py NAME PASSWORD [URL]
"""

import asyncio
import json
import os
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import websockets

DEFAULT_URL = os.environ.get("TICKSTONE_URL", "http://127.0.0.1:7380")
FOODS = ("shark", "swordfish", "lobster", "tuna", "salmon", "trout", "shrimp")


def get_token(url: str, name: str, password: str) -> str:
    body = json.dumps({"name": name, "password": password}).encode()
    reasons = []
    for route in ("/v1/accounts", "/v1/tokens"):
        try:
            return str(json.load(urlopen(url + route, body))["token"])
        except HTTPError as refusal:
            reasons.append(json.load(refusal)["error"]["message"])
        except OSError as error:
            sys.exit(f"cannot reach {url}: {error}")
    sys.exit("; ".join(reasons))


def decide(me: Any, duel: Any) -> list[Any]:
    if not duel:
        return [] if me["queued"] else [{"joinQueue": {}}]
    if duel["phase"] != "DUEL_PHASE_FIGHTING":
        return []
    print(" | ".join(f"{fighter['name']} {fighter['hp']}/{fighter['maxHp']}" for fighter in duel["fighters"]))
    food = [stack["item"] for stack in me["inventory"] if stack["item"] in FOODS]
    hungry = food and me["hp"] * 2 < me["maxHp"] and "eat" in me["legal"]
    return [{"eat": {"item": food[0]}} if hungry else {"attack": {"target": duel["opponent"]}}]


async def main(name: str, password: str, url: str = DEFAULT_URL) -> None:
    if urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1"):
        os.environ["no_proxy"] = "*"  # a proxy cannot reach this machine's loopback
    token = get_token(url, name, password)
    protocols: Any = ["tickstone.v1.json"]
    async with websockets.connect(url.replace("http", "ws", 1) + "/v1/ws", subprotocols=protocols) as socket:
        await socket.send(json.dumps({"hello": {"token": token}}))
        async for message in socket:
            update = json.loads(message)
            if "error" in update:
                sys.exit(update["error"]["message"])
            duel = update.get("duel")
            if duel and duel["reason"]:
                print(f"duel {duel['id']}: {duel['winner'] or 'nobody'} won by {duel['reason']}")
                return
            for command in decide(update["self"], duel):
                await socket.send(json.dumps(command))


if len(sys.argv) not in (3, 4):
    sys.exit(__doc__)
asyncio.run(main(*sys.argv[1:]))
