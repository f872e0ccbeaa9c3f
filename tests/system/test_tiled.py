"""Tiled maps on the disk: those that Tiled saved itself (see record_tiled.py), real ones, and hostile ones."""

import base64
import json
import random
import shutil
import subprocess
import zlib

import pytest
from support.programs import ROOT, cli
from support.stack import write_content

RECORDED = ROOT / "tests/recorded/tiled"
FORMS = sorted(RECORDED.glob("*.tm[xj]"))
DECLARED = {"game.yaml": "shippedContent: all"}  # without it, a bad map is only left out


def test_one_map_gives_the_same_routes_and_sight_in_each_form():
    dice = random.Random(1)
    questions = "".join(
        " ".join(f"{dice.randint(199, 221)} {dice.randint(-8, 11)}" for _ in "ft") + "\n" for _ in range(1000)
    )
    assert len(FORMS) == 25
    for command in ("path", "sight"):
        wanted = cli(command, "--map", RECORDED / "expected.json", input=questions).stdout
        assert len(set(wanted.split())) > (20 if command == "path" else 1)
        for form in FORMS:
            assert cli(command, "--map", form, input=questions).stdout == wanted, form.name


def test_each_form_gives_the_same_content(tmp_path):
    wanted = json.loads((RECORDED / "expected.json").read_text())
    shutil.copytree(RECORDED, tmp_path / "maps", ignore=shutil.ignore_patterns("*.tm?", "*.json"))
    for number, form in enumerate(FORMS):
        text = form.read_text().replace('"Den"', f'"Den {number}"')
        (tmp_path / "maps" / f"{number}{form.suffix}").write_text(text)
    write_content(tmp_path, DECLARED)
    (tmp_path / "maps/saved-as.json").write_text((RECORDED / "finite-csv.tmj").read_text())
    bundle = json.loads(cli("content", "bundle", tmp_path).stdout)
    assert len(bundle["maps"]) == len(FORMS) + 1
    areas = {area["id"]: area for area in bundle["areas"]}
    for each in bundle["maps"]:
        assert each == wanted | {"id": each["id"]}
        [spawn] = areas[each["id"] + "_map"]["mobSpawns"]
        assert (spawn["id"], spawn["position"]) == ("goblin", {"x": 201, "z": 8})
    dens = [area["bounds"] for name, area in areas.items() if name.startswith("den")]
    assert dens == [{"minX": 202, "maxX": 205, "minZ": 6, "maxZ": 7}] * len(bundle["maps"])


def test_the_real_maps_load_or_are_refused_with_the_cause(data, tmp_path):
    for name, last in (("desert", "39 39"), ("island", "57 46")):
        answer = cli("path", "--map", data / f"tiled/{name}.tmx", input=f"0 0 {last}\n0 0 58 0\n")
        assert answer.stdout.split() == [last.split()[0], "-1"]
    refused = cli("path", "--map", data / "tiled/isometric_grass_and_water.tmx", status=1)
    assert "its orientation is isometric, but only orthogonal maps can be read" in refused.stderr

    shutil.copytree(data / "tiled", tmp_path / "maps", copy_function=shutil.copyfile)
    assert "left out: its orientation is isometric" in cli("content", "bundle", tmp_path).stderr
    write_content(tmp_path, DECLARED)
    assert "isometric" in cli("content", "check", tmp_path, status=1).stdout
    lenient = cli("content", "bundle", "--lenient", tmp_path)
    assert [each["id"] for each in json.loads(lenient.stdout)["maps"]] == ["desert", "island"]
    assert 'object 5 (Exit): skipped: its class is "exit"' in lenient.stderr


def square_map(side, layers, inside=""):
    return f'<map orientation="orthogonal" width="{side}" height="{side}" tilewidth="1" tileheight="1">{inside}{layers}</map>'


def layer(packed, compression="zlib", inside=""):
    text = base64.b64encode(packed).decode()
    return f'<layer>{inside}<data encoding="base64" compression="{compression}">{text}</data></layer>'


def laughs():
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    return f'<!DOCTYPE map [<!ENTITY e0 "ha">{entities}]><map name="&e12;"/>'


def zlib_bomb():
    """A gigabyte, from a block that is packed once."""
    packer = zlib.compressobj()
    first, block = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return square_map(8, layer(first + block * 1024))


def zstd_bomb():
    """A frame of 100,000 blocks that each repeat a byte 128 KiB times."""
    block = (128 << 10 << 3 | 2).to_bytes(3, "little") + b"\0"
    return square_map(8, layer(b"\x28\xb5\x2f\xfd\x00\x50" + block * 100_000 + b"\x01\0\0", "zstd"))


def many_layers():
    return square_map(2048, layer(zlib.compress(bytes(16 << 20))) * 200)


def all_blocked():
    blocked = '<properties><property name="blocked" value="true"/></properties>'
    return square_map(1024, layer(zlib.compress(b"\1\0\0\0" * (1 << 20)), inside=blocked))


HOSTILE = [
    (laughs, "entities"),
    (zlib_bomb, "holds more than the 64 cells of its size"),
    (zstd_bomb, "holds more than the 64 cells of its size"),
    (many_layers, "at most 67108864 cells in all"),
    (all_blocked, "at most 950000 tiles that are not open ground"),
    (lambda: square_map(1_000_000, ""), "too large"),
    (lambda: square_map(8, "<group>" * 100_000), "nested deeper than 32"),
    (lambda: square_map(8, "<a/>" * 500_000), "more elements than 500000"),
]


@pytest.mark.parametrize(("make", "cause"), HOSTILE)
def test_a_hostile_map_is_refused_with_the_cause(tmp_path, make, cause):
    folder = write_content(tmp_path, DECLARED | {"maps/a.tmx": make()})
    assert cause in cli("content", "check", folder, status=1).stdout


def test_a_map_gets_tilesets_from_outside_its_folder_and_no_other_file(stack, tmp_path):
    drawn = (RECORDED / "finite-zlib.tmx").read_text()
    write_content(
        tmp_path,
        {
            "art/dungeon.tsx": (RECORDED / "dungeon.tsx").read_text(),
            "art/private.json": {"password": "made up"},
            "mod/npcs.yaml": "[]",
            "mod/maps/cave.tmx": drawn.replace("dungeon.tsx", "../../art/dungeon.tsx"),
            "mod/maps/greedy.tmx": drawn.replace("dungeon.tsx", "../../art/private.json"),
            "mod/maps/stuck.tmx": drawn.replace("dungeon.tsx", "pipe.tsx"),
        },
    )
    subprocess.run(["mkfifo", tmp_path / "mod/maps/pipe.tsx"], check=True)
    notes = stack.cli("content", "publish", tmp_path / "mod").stderr
    assert "../art/private.json is missing, or is none of Tiled's files" in notes
    assert [each["id"] for each in stack.get("/v1/content")["maps"]] == ["cave"]
    sent = {file["path"] for file in stack.inspect("world")["files"]}
    assert "../art/dungeon.tsx" in sent
    assert "../art/private.json" not in sent
