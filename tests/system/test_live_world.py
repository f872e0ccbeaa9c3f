"""Objects, routes and NPCs as a connected client sees them."""

import base64
import struct

import pytest

BLOCKED = 0x200000
CONTENT = {
    "npcs.json": [
        {
            "id": "watchdog",
            "name": "Watchdog",
            "stats": {"level": 1, "health": 50},
            "combat": {"aggression": "always_aggressive", "aggroRange": 3, "leashRange": 6},
            "movement": {"type": "stationary"},
        }
    ],
    "world-areas.json": [
        {"id": "yard", "name": "Yard", "bounds": [2000, 0, 2039, 39], "mobSpawns": [["watchdog", [2030, 30]]]}
    ],
}


@pytest.fixture(scope="module")
def yard(new_module_stack):
    return new_module_stack(content=CONTENT, env={"house_agents": 0})


def player_at(stack, x, z):
    player = stack.socket(hello={"zones": True})
    stack.admin("level", name=player.name, skill="constitution", level=99)
    stack.admin("teleport", name=player.name, x=x, z=z)
    player.until(lambda _: (player.me["x"], player.me["z"]) == (x, z))
    return player


def flags_sent(update, x, z):
    """None unless this update has the tile's zone."""
    for zone in update["zones"]:
        if 0 <= x - zone["x"] < 8 and 0 <= z - zone["z"] < 8:
            return struct.unpack("<64I", base64.b64decode(zone["flags"]))[(z - zone["z"]) * 8 + x - zone["x"]]
    return None


def walk(player, x, z):
    """Gives the tile where the walk ended."""

    def ends(update):
        events = [event["movementEnded"] for event in update["events"] if "movementEnded" in event]
        return [event["position"] for event in events if event["entityId"] == player.me["id"]]

    player.send({"move": {"x": x, "z": z}})
    position = ends(player.until(ends))[0]
    return position["x"], position["z"]


def test_an_object_blocks_routes_and_reaches_clients_until_it_is_removed(yard):
    player = player_at(yard, 2002, 2)
    tree = yard.admin("objects", action="place", object="tree_normal", x=2006, z=2)["id"]
    player.until(lambda update: flags_sent(update, 2006, 2) == BLOCKED)
    yard.admin("objects", action="deplete", id=tree)
    assert walk(player, 2006, 2) == (2005, 2)
    yard.admin("objects", action="remove", id=tree)
    player.until(lambda update: flags_sent(update, 2006, 2) == 0)
    assert walk(player, 2006, 2) == (2006, 2)


def test_an_npc_attacks_a_visitor_and_goes_home_when_it_leaves(yard):
    player = player_at(yard, 2027, 30)
    player.do(setAutoRetaliate={"on": False})
    player.until(lambda _: player.events("attack"))
    dog = player.events("attack")[0]["attackerId"]
    player.do(move={"x": 2018, "z": 30})
    player.until(
        lambda _: any(
            event["entityId"] == dog and event["position"] == {"x": 2030, "z": 30}
            for event in player.events("movementEnded")
        )
    )
