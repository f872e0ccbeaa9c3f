"""A game of one's own: the guide, a bare world, export, the editor's changes, and lenient content."""

import json
import re
import shlex

import models
import pytest
from support import quantity_of, wait_until
from support.programs import ROOT, cli
from support.stack import write_content

pytest_plugins = ["browser"]

BARE = {
    "game.yaml": "{name: <u>Bare</u>, shippedContent: none}",
    "starter.yaml": "spawn: [2, 2]",
    "maps/yard.json": {"bounds": [0, 0, 9, 9], "tiles": [[5, 5, 0x200000]]},
}


def follow_guide(new_stack, folder):
    """Writes each file of the guide and runs each of its commands, none of which may have a note."""
    stack = None
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/your-own-world.md").read_text(), re.M | re.S)
    for language, text in blocks:
        if language != "sh":
            write_content(folder, {re.search(r"my-game/\S+", text.splitlines()[0])[0]: text})
            continue
        for program, *words in map(shlex.split, text.splitlines()):
            assert program == "tickstone"
            if words[0] == "up":
                assert words[1] == "--content"
                stack = new_stack(content=folder / words[2])
                continue
            done = (stack.cli if stack else cli)(*words, cwd=folder)
            assert "note:" not in done.stdout + done.stderr
    return stack


def find(player, content_id):
    seen = player.until(
        lambda update: any(e["contentId"] == content_id for e in update["entities"]), content_id
    )
    return next(entity["id"] for entity in seen["entities"] if entity["contentId"] == content_id)


def test_the_guide_ends_in_a_game_with_a_shop_a_dungeon_and_a_boss(new_stack, tmp_path):
    stack = follow_guide(new_stack, tmp_path)
    served, shipped = stack.get("/v1/content"), json.loads(cli("content", "bundle").stdout)
    assert served["game"] == {"name": "Barrowdeep"}
    shared = {
        entry["id"]
        for section, entries in shipped.items()
        if isinstance(entries, list) and section != "arenas"
        for entry in entries
        if entry["id"] in {own["id"] for own in served[section]}
    }
    assert shared == {"coins", "ladder", "portal"}

    ada = stack.player()
    ada.do(interact={"target": find(ada, "smith"), "option": "store"})
    ada.until(lambda update: update["self"].get("session"), "the shop")
    ada.do(buy={"item": "barrow_blade", "quantity": 1})
    ada.do(equip={"item": "barrow_blade"})
    for skill in ("attack", "strength", "defense"):
        stack.admin("level", name=ada.name, skill=skill, level=99)
    ada.do(interact={"target": find(ada, "ladder")})
    ada.until(lambda update: update["self"]["x"] > 200, "the dungeon")
    ada.do(attack={"target": find(ada, "barrow_king")})
    ada.do(pickUp={"target": find(ada, "coins")})
    ada.until(lambda update: quantity_of(update["self"]["inventory"], "coins") > 100, "the hoard")
    ada.do(interact={"target": find(ada, "ladder")})
    ada.until(lambda update: update["self"]["x"] < 0, "the village")
    wait_until(lambda: stack.get("/v1/duels")["duels"], "a duel of its own house agents")
    stack.cli("audit")


def test_init_overwrites_nothing(tmp_path):
    write_content(tmp_path, {".git/config": "", "mine/npcs.yaml": "[]"})
    assert "already holds npcs.yaml" in cli("content", "init", tmp_path / "mine", status=1).stderr
    (tmp_path / "mine").rename(tmp_path / ".mine")
    cli("content", "init", tmp_path)
    for name in ("duel-arenas", "kits", "agents"):
        (tmp_path / f"{name}.yaml").unlink()
    assert cli("content", "check", tmp_path).stdout.startswith("ok: ")


def test_a_world_with_only_land_runs_and_the_pages_have_its_name(new_stack, visit):
    stack = new_stack(content=BARE)
    ada, bob = stack.player(), stack.player()
    for command in ({"joinQueue": {}}, {"challenge": {"name": bob.name}}):
        assert ada.send(command).error["code"] == "no_duels"
    visitor = visit(stack).register()
    visitor.on_stage("return stage.scene.content.land.surfaceAt(5, 5) === 'rock';")
    assert visitor.page.title() == "Play · <u>Bare</u>"
    for path in ("/", "/stream", "/replay", "/editor", "/console"):
        visitor.open(path)
        if path == "/editor":
            visitor.unlock()
        visitor.sees("<u>Bare</u>", ".brand")
        assert visitor.page.title().endswith("<u>Bare</u>")


def edit(stack, path, entries):
    """As the editor publishes."""
    answer = stack.admin("content", files=[{"path": path, "text": json.dumps(entries)}], overCurrent=True)
    assert not answer["faults"]


def test_a_publish_names_the_edits_that_it_undoes_and_an_export_keeps_them(new_stack, tmp_path):
    stack = new_stack(without=["duel"], content={"items.yaml": "[{id: gem, name: Gem, value: 5}]"})
    stack.wait_ready()
    files = {
        "items.yaml": "[{id: gem, name: Gem, value: 5}]",
        "maps/far.yaml": "{id: _far, bounds: [500, 500, 509, 509], tiles: [[501, 501, 2]]}",
        "models/icons/a gem#1.png": models.png(1, 2, 3),
    }
    mod = write_content(tmp_path / "mod", files)
    assert "undoes" not in stack.cli("content", "publish", mod).stderr
    edit(stack, "npcs.json", [{"id": "goblin", "extends": "goblin", "stats": {"health": 77}}])
    edit(stack, "items.json", [{"id": "gem", "extends": "gem", "value": 9}, {"id": "pearl", "name": "Pearl"}])
    edit(stack, "items.json", [{"id": "dragon_mace", "name": "Mace"}])
    assert any(
        ware["itemId"] == "dragon_mace"
        for each in stack.get("/v1/content")["stores"]
        for ware in each["items"]
    )
    stack.cli("content", "rollback")
    edit(stack, "agents.json", [{"id": "pip", "remove": True}])
    stack.kill("world")
    stack.wait_ready()

    exported = json.loads(stack.cli("content", "export", tmp_path / "out", "--json").stdout)
    assert json.loads(cli("content", "check", tmp_path / "out", "--json").stdout)["hash"] == exported["hash"]
    again = stack.cli("content", "publish", tmp_path / "out")
    assert "already has this content" in again.stdout and "undoes" not in again.stderr
    assert "already holds" in stack.cli("content", "export", mod, status=1).stderr

    # The edit of the gem is now in the files too, beside a change of their own.
    write_content(mod, {"items.yaml": "[{id: gem, name: Jewel, value: 9}]"})
    notes = stack.cli("content", "publish", mod, "--dry-run").stderr
    assert [line for line in notes.splitlines() if "undoes" in line] == [
        "note: item pearl: this undoes an edit, which added it",
        "note: NPC goblin: stats.health: this undoes an edit, which set it to 77; it becomes 5",
        "note: agent pip: this undoes an edit, which removed it",
    ]
    assert stack.cli("content", "publish", mod).stderr == notes
    stack.cli("content", "rollback")

    write_content(stack.folder / "content-0", {"npcs.yaml": "[]"})
    stack.kill("world")
    stack.wait_ready()
    assert any("item pearl: this undoes an edit" in line["message"] for line in stack.logs(level="warning"))


UNTIDY = {"items.yaml": "[{id: gem, name: Gem, sparkle: 3}, {id: dud, name: Dud, value: lots}]"}


def test_each_command_that_reads_content_can_be_lenient_and_says_so(tmp_path):
    folder = write_content(tmp_path, UNTIDY)
    for words in (
        ("content", "check"),
        ("content", "bundle"),
        ("calc", "--content"),
        ("arena", "--duels=1", "--content"),
    ):
        assert "--lenient turns unknown keys" in cli(*words, folder, status=1).stderr
        done = cli(*words, folder, "--lenient")
        assert "item gem: sparkle: skipped: unknown key" in done.stdout + done.stderr
    write_content(folder, {"items.yaml": "[{id: dud, name: Dud, value: lots}]"})
    assert "--lenient" not in cli("content", "check", folder, status=1).stderr


def test_a_lenient_version_can_be_edited_strictly_after_a_restart(new_stack, new_service, tmp_path):
    folder = write_content(tmp_path / "mod", UNTIDY)
    world = new_service("world", "--content", folder)
    assert world.wait() == 1 and "--lenient" in world.output
    stack = new_stack(without=["duel"])
    stack.wait_ready()
    assert "--lenient" in stack.cli("content", "publish", folder, status=1).stderr
    assert "item dud: left out" in stack.cli("content", "publish", folder, "--lenient").stderr
    stack.kill("world")
    stack.wait_ready()
    edit(stack, "items.json", [{"id": "gem", "extends": "gem", "value": 2}])
    typo = [{"path": "items.json", "text": '[{"id": "a", "name": "A", "valeu": 1}]'}]
    refused = stack.http(
        "POST", "/v1/admin/content", {"files": typo, "overCurrent": True}, token=stack.operator_token
    )
    assert [fault["field"] for fault in refused.json["faults"]] == ["valeu"]


def figures_in(weapon):
    """What a later manifest says of a weapon, under the keys of a bundle."""
    same = ("value", "attackSpeed", "attackRange")
    figures = {key: weapon[key] for key in same} | {
        key: weapon[key].lower() for key in ("attackType", "weaponType")
    }
    figures |= {"twoHanded": True} if weapon["equipSlot"] == "2h" else {}
    figures |= (
        {"providesInfinite": weapon["providesInfiniteRunes"]} if "providesInfiniteRunes" in weapon else {}
    )
    figures |= weapon.get("requirements", {}).get("skills", {})
    for key, bonus in weapon["bonuses"].items():
        names = ("attackStab", "attackSlash", "attackCrush") if key == "attack" else (key,)
        figures |= dict.fromkeys(names, bonus) if bonus else {}
    return figures


def test_the_later_manifests_run_and_each_weapon_is_as_written_or_has_a_note(data, new_stack):
    folders = [data / "hyperscape-manifests", data / "hyperscape-later-manifests"]
    assert "--lenient" in cli("content", "check", *folders, status=1).stderr
    notes = json.loads(cli("content", "check", *folders, "--lenient", "--json").stdout)["notes"]
    stack = new_stack(content=folders, start=False)
    stack.arguments.append("--lenient")
    served = stack.start().get("/v1/content")
    items = {item["id"]: item for item in served["items"]}
    weapons = [
        each for each in json.loads((folders[1] / "items/weapons.json").read_text()) if "equipSlot" in each
    ]
    assert len(weapons) == 48
    for weapon in weapons:
        item = items[weapon["id"]]
        found = item | item["bonuses"] | item.get("requirements", {}).get("skills", {})
        noted = " ".join(n["field"] + n["message"] for n in notes if n["entry"] == f"item {weapon['id']}")
        differing = [key for key, figure in figures_in(weapon).items() if found.get(key) != figure]
        assert differing == (["attackRange", "attackType"] if weapon["weaponType"] == "STAFF" else [])
        assert all(key in noted for key in differing)
    assert served["arenas"][0] == {
        "arenaId": 1,
        "center": {"x": 350, "z": 406},
        "size": {"width": 20, "depth": 24},
        "spawnPoints": [{"x": 350, "z": 398}, {"x": 350, "z": 414}],
    }
    ada = stack.player()
    stack.admin("give", name=ada.name, item="bronze_2h_sword", quantity=1)
    ada.do(equip={"item": "bronze_2h_sword"})


@pytest.mark.parametrize("name", ["figure.vrm", "figure.fbx"])
def test_bounds_measures_a_model_or_says_why_not(tmp_path, name):
    done = cli("bounds", write_content(tmp_path, {name: models.figure((1, 0, 0), vrm=1)}))
    assert name in (done.stdout if name.endswith(".vrm") else done.stderr)
