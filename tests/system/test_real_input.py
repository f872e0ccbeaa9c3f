"""Play on Hyperscape's own manifests and on a real collision map."""

import contextlib
import csv
import json
import re
import shutil

import pytest
from support.programs import cli

STOPS_WALKING = 0x00200000 | 0x00800000 | 0x01000000


@pytest.fixture(scope="module")
def real_stack(new_module_stack, data):
    terrain = {"maps/lumbridge.json": (data / "lumbridge.map.json").read_text()}
    return new_module_stack(content=[data / "hyperscape-manifests", terrain], tick_ms=20)


def test_a_player_kills_one_of_the_manifests_goblins(real_stack):
    ada = real_stack.socket()
    for skill in ("attack", "strength"):
        real_stack.admin("level", name=ada.name, skill=f"SKILL_{skill.upper()}", level=40)
    ada.do(move={"x": 3, "z": 3})
    goblins = [entity for entity in ada.entities.values() if entity["contentId"] == "goblin"]
    goblin = min(goblins, key=lambda entity: abs(entity["x"] - 5) + abs(entity["z"] - 5))
    assert max(abs(goblin["x"] - 5), abs(goblin["z"] - 5)) <= 10
    ada.do(attack={"target": goblin["id"]})
    ada.until(lambda _: any(kill["targetId"] == goblin["id"] for kill in ada.events("kill")), "the kill")
    assert any(event["amount"] > 0 for event in ada.events("xpGained"))


def test_a_player_walks_round_the_walls_of_lumbridge(real_stack, data):
    flags = {(x, z): bits for x, z, bits in json.loads((data / "lumbridge.map.json").read_text())["tiles"]}
    with (data / "lumbridge-paths.csv").open() as file:
        routes = [{name: int(value) for name, value in row.items()} for row in csv.DictReader(file)]
    route = next(
        r for r in routes if r["steps"] >= 2 * max(abs(r["sx"] - r["tx"]), abs(r["sz"] - r["tz"])) >= 40
    )

    ada = real_stack.socket()
    ada.do(setRun={"on": False})
    real_stack.admin("teleport", name=ada.name, x=route["sx"], z=route["sz"])
    start = ada.do(move={"x": route["tx"], "z": route["tz"]})["tick"]
    end = ada.until(
        lambda update: (update["self"]["x"], update["self"]["z"]) == (route["tx"], route["tz"]), "arrival"
    )
    walked = [
        (update["self"]["x"], update["self"]["z"])
        for update in ada.updates
        if start <= update["tick"] <= end["tick"]
    ]
    assert len(walked) == route["steps"]
    assert not any(flags.get(step, 0) & STOPS_WALKING for step in walked)


def test_an_agent_duels_a_house_agent_and_keeps_its_own_items(real_stack):
    ada = real_stack.socket()
    own = ada.me
    ada.do(joinQueue={})
    fight = ada.until(
        lambda update: update.get("duel", {}).get("phase") == "DUEL_PHASE_FIGHTING", "the fight"
    )
    ada.do(attack={"target": fight["duel"]["opponent"]})
    after = ada.until(lambda update: "duel" not in update, "the end of the duel")["self"]
    assert (after["inventory"], after["equipment"]) == (own["inventory"], own["equipment"])
    assert [duel["id"] for duel in real_stack.get(f"/v1/duels?player={ada.name}")["duels"]] == [
        fight["duel"]["id"]
    ]


def printed_objects(text):
    """The JSON objects that stand in a document's prose."""
    for start in re.finditer(r"^\{$", text, re.MULTILINE):
        with contextlib.suppress(json.JSONDecodeError):
            yield text[start.start() : json.JSONDecoder().raw_decode(text, start.start())[1]]


@pytest.mark.parametrize(
    ("document", "level", "aggro_range", "leash", "respawn_ticks"),
    [("combat-guide.txt", 20, 4, 42, 25), ("combat-reference.txt", 7, 5, 15, 50)],
)
def test_a_dark_wizard_loads_as_printed(data, tmp_path, document, level, aggro_range, leash, respawn_ticks):
    text = (data.parent / "reference" / document).read_text()
    (tmp_path / "npcs").mkdir()
    (tmp_path / "npcs/wizard.json").write_text(next(o for o in printed_objects(text) if '"dark_wizard"' in o))
    npcs = json.loads(cli("content", "bundle", tmp_path).stdout)["npcs"]
    wizard = next(npc for npc in npcs if npc["id"] == "dark_wizard")
    combat = wizard["combat"]
    assert (wizard["stats"]["level"], combat["aggression"], combat["spellId"]) == (
        level,
        "aggressive",
        "wind_strike",
    )
    assert (combat["aggroRange"], combat["leashRange"], combat["respawnTicks"]) == (
        aggro_range,
        leash,
        respawn_ticks,
    )


def test_a_real_eliza_character_is_a_house_agent(data, tmp_path):
    shutil.copytree(data / "elizaos", tmp_path / "agents")
    character = json.loads((data / "elizaos/example.character.json").read_text())
    agents = json.loads(cli("content", "bundle", tmp_path).stdout)["agents"]
    agent = next(agent for agent in agents if agent["name"] == character["name"])
    assert all(line in agent["bio"] for line in character["bio"])
    assert all(line in agent["style"] for line in character["style"]["all"])
