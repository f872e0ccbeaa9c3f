"""tickstone path, sight and bounds, and the make rule that keeps model-bounds.json fresh."""

import csv
import json
import os
import struct
import subprocess

import pytest
from support.programs import BIN, ROOT, cli

YARD = {"bounds": {"minX": 0, "minZ": 0, "maxX": 9, "maxZ": 9}, "tiles": [[1, 0, 0x200000], [1, 1, 0x8]]}


@pytest.fixture
def yard(tmp_path):
    path = tmp_path / "yard.json"
    path.write_text(json.dumps(YARD))
    return path


def box_model(width, depth, **more):
    model = more | {
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"min": [0, 0, 0], "max": [width, 1, depth]}],
    }
    text = json.dumps(model).encode()
    return b"glTF" + struct.pack("<III", 2, 20 + len(text), len(text)) + b"JSON" + text


def footprints(manifest):
    return {
        model["assetPath"].removeprefix("asset://models/"): (
            model["footprint"]["width"],
            model["footprint"]["depth"],
        )
        for model in json.loads(manifest)["models"]
    }


def test_path_and_sight_answer_a_line_for_each_line(yard):
    questions = "\ufeff0 0 2 0\r\n\n0,0,0,0\n0\t0\t1 0\n0.5 0.9 0 1e9\n0 5 9 5"
    assert cli("path", "--map", yard, input=questions).stdout.split() == ["5", "0", "-1", "-1", "9"]
    assert cli("sight", "--map", yard, input=questions).stdout.split() == ["0", "1", "1", "0", "1"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0 0 1", "expected four numbers"),
        ("0 0 1 1x", "expected four numbers"),
        ("0 0 1 1 1", "expected only four numbers"),
        ("0 nan 1 1", "z must be a finite number"),
        ("0\0 0 1 1", "holds a zero byte"),
        ("0 0 0 1".ljust(257), "longer than 256 bytes"),
    ],
)
def test_a_bad_line_ends_the_run_and_is_named(yard, line, cause):
    result = cli("path", "--map", yard, input="0 0 0 1".ljust(256) + f"\n{line}\n0 0 0 2\n", status=1)
    assert result.stdout == "1\n"
    assert f"line 2: {cause}" in result.stderr


def test_a_map_may_be_yaml_or_utf_16_and_a_bad_one_is_named(tmp_path):
    path = tmp_path / "yard.yaml"
    path.write_text("bounds: {minX: 0, minZ: 0, maxX: 9, maxZ: 9}\ntiles: [[1, 0, 0x200000]]\n", "utf-16")
    assert cli("path", "--map", path, input="0 0 2 0\n").stdout == "4\n"
    path.write_text("bounds: {minX: 0, minZ: 0, maxX: 9, maxZ: 9}\ntiles: [[10, 0, 8]]\n")
    assert (
        "yard.yaml: tiles[0]: expected a tile within" in cli("path", "--map", path, input="", status=1).stderr
    )
    assert "--map" in cli("sight", input="", status=2).stderr


def test_path_gives_every_lumbridge_length(data):
    with (data / "lumbridge-paths.csv").open() as file:
        rows = list(csv.reader(file))[1:]
    questions = "".join(" ".join(row[:4]) + "\n" for row in rows)
    answers = cli("path", "--map", data / "lumbridge.map.json", input=questions).stdout.split()
    assert len(answers) == 3000
    assert answers == [row[4] for row in rows]


def test_bounds_measures_real_models_and_says_what_it_skips(data):
    result = cli("bounds", data / "models")
    assert footprints(result.stdout) == {
        "base-environment.glb": (1, 1),
        "human_rigged.glb": (2, 1),
        "sword-steel.glb": (1, 2),
    }
    extents = [
        value for model in json.loads(result.stdout)["models"] for value in model["dimensions"].values()
    ]
    assert extents == pytest.approx([0.5, 0.5, 0.5, 1.700, 1.514, 0.288, 0.194, 0.512, 2.000], abs=0.0005)
    assert "emote-idle.glb: it has no mesh" in result.stderr
    assert "basic-tree.glb: it is a Git LFS pointer" in result.stderr


def test_bounds_gives_real_figures_their_size_in_metres(data):
    models = json.loads(cli("bounds", data / "figures").stdout)["models"]
    heights = {model["id"]: model["dimensions"]["y"] for model in models}
    wanted = {"bow-wood": 2, "cryptovoxels": 1.49, "goblin_rigged": 1.5, "knight": 2.47, "vrm1-sample": 1.4}
    assert heights == pytest.approx(wanted, abs=0.02)


def test_bounds_takes_centimetres_and_quantised_positions_to_metres(tmp_path):
    for name, units in (("centimetres.glb", 200), ("quantised.vrm", 16383)):
        node = {"mesh": 0, "scale": [2 / units] * 3}
        (tmp_path / name).write_bytes(box_model(units, units / 2, scenes=[{"nodes": [0]}], nodes=[node]))
    assert footprints(cli("bounds", tmp_path).stdout) == {"centimetres.glb": (2, 1), "quantised.vrm": (2, 1)}


def test_bounds_walks_folders_and_fails_for_a_damaged_model(tmp_path):
    rocks = tmp_path / "rocks"
    rocks.mkdir()
    (rocks / "Big.GLB").write_bytes(box_model(2.5, 1.49))
    (rocks / "cut.glb").write_bytes(box_model(1, 1)[:-1])
    (rocks / "._Big.GLB").write_bytes(b"left by another system")
    (rocks / "loop").symlink_to(tmp_path)
    result = cli("bounds", tmp_path, status=1)
    assert footprints(result.stdout) == {"rocks/Big.GLB": (3, 1)}
    assert json.loads(result.stdout)["models"][0]["id"] == "rocks"
    assert len(result.stderr.splitlines()) == 1
    assert "cut.glb: truncated" in result.stderr
    assert "No such file" in cli("bounds", tmp_path / "absent", status=1).stderr


def test_make_measures_models_again_only_when_they_change(tmp_path):
    models = tmp_path / "models"
    manifest = tmp_path / "model-bounds.json"
    models.mkdir()

    def make():
        """Then dates everything back, so that the next change is newer however soon it comes."""
        program = BIN.relative_to(ROOT) / "tickstone"
        arguments = [
            "models",
            f"CONTENT={tmp_path}",
            f"BUILD={program.parents[1]}",
            f"--assume-old={program}",
        ]
        environment = {"PATH": os.environ["PATH"]}
        result = subprocess.run(
            ["make", *arguments], cwd=ROOT, env=environment, capture_output=True, text=True
        )
        for path in [models, *models.iterdir(), manifest]:
            os.utime(path, (1e9, 1e9))
        return result

    (models / "old oak.glb").write_bytes(box_model(2, 2))
    (models / "rock.glb").write_bytes(box_model(1, 1))
    make()
    assert footprints(manifest.read_text()) == {"old oak.glb": (2, 2), "rock.glb": (1, 1)}
    assert "BOUND" not in make().stdout
    (models / "old oak.glb").write_bytes(box_model(3, 2))
    (models / "rock.glb").unlink()
    make()
    assert footprints(manifest.read_text()) == {"old oak.glb": (3, 2)}
    (models / "old oak.glb").write_bytes(b"glTF")
    assert make().returncode != 0
    assert footprints(manifest.read_text()) == {"old oak.glb": (3, 2)}
