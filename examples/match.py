"""Registers and fights one lockstep match against the house bot, with nothing but Python's own library.

python3 examples/match.py NAME PASSWORD [URL]
"""

import json
import os
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

DEFAULT_URL = os.environ.get("TICKSTONE_URL", "http://127.0.0.1:7380")
FOODS = ("shark", "swordfish", "lobster", "tuna", "salmon", "trout", "shrimp")


def call(url: str, body: Any = None, token: str = "") -> Any:
    """The answer's JSON, which has `error` if the server refused."""
    data = None if body is None else json.dumps(body).encode()
    try:
        return json.load(urlopen(Request(url, data, {"Authorization": f"Bearer {token}"})))
    except HTTPError as refusal:
        return json.load(refusal)
    except OSError as error:
        sys.exit(f"cannot reach {url}: {error}")


def checked(answer: Any) -> Any:
    return sys.exit(answer["error"]["message"]) if "error" in answer else answer


def decide(observation: Any) -> list[Any]:
    me = observation["self"]
    food = [stack["item"] for stack in me["inventory"] if stack["item"] in FOODS]
    hungry = food and me["hp"] * 2 < me["maxHp"] and "eat" in me["legal"]
    return [{"eat": {"item": food[0]}} if hungry else {"attack": {"target": observation["duel"]["opponent"]}}]


def main(name: str, password: str, url: str = DEFAULT_URL) -> None:
    os.environ["no_proxy"] = os.environ.get("no_proxy", "") + ",127.0.0.1,localhost"
    account = {"name": name, "password": password}
    answer = call(f"{url}/v1/accounts", account)
    if answer.get("error", {}).get("code") == "name_taken":
        answer = call(f"{url}/v1/tokens", account)
    token = checked(answer)["token"]

    match = checked(call(f"{url}/v1/matches", {"opponent": "bot:house"}, token))["id"]
    observation = checked(call(f"{url}/v1/matches/{match}", token=token))
    while not observation["match"]["over"]:
        turn = {"turn": observation["match"]["turn"], "commands": decide(observation)}
        observation = checked(call(f"{url}/v1/matches/{match}/turn", turn, token))
    print(f"duel {match}: {observation['duel']['winner'] or 'nobody'} won by {observation['duel']['reason']}")
    print(f"watch it at {url}/replay?duel={match}")


if len(sys.argv) not in (3, 4):
    sys.exit(__doc__)
main(*sys.argv[1:])
